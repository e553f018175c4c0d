// Four apps whose transcripts may be studied to improve a tool.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import {
  answers,
  freePort,
  launch,
  PASSWORD,
  PYTHON,
  range,
  run,
  says,
  sql,
  TOOLS,
  unprivileged,
  write,
} from "../common.mjs";

const shop = (dir, query) => sql(`${dir}/db.sqlite3`, query);
const django = {
  name: "django",
  path: "/admin/",
  login: `user admin, password ${PASSWORD}`,
  async seed(dir) {
    await run([PYTHON, "-m", "django", "startproject", "store", dir]);
    write(dir, {
      "store/settings.py": `${readFileSync(`${dir}/store/settings.py`, "utf8")}\nINSTALLED_APPS += ["shop"]\n`,
      "shop/__init__.py": "",
      "shop/models.py": `from django.db import models as m
def choice(*names): return m.CharField(max_length=20, choices=[(n, n) for n in names], default=names[0])
class Named(m.Model):
    name = m.CharField(max_length=80)
    def __str__(self): return self.name
    class Meta: abstract = True; ordering = ["name"]
class Customer(Named): pass
class Product(Named):
    category = choice("Tea", "Coffee", "Cocoa")
    price = m.DecimalField(max_digits=7, decimal_places=2)
    active = m.BooleanField(default=True)
class Order(m.Model):
    customer = m.ForeignKey(Customer, m.CASCADE)
    status = choice("New", "Paid", "Shipped")
    gift_wrap = m.BooleanField(default=False)
class Line(m.Model):
    order = m.ForeignKey(Order, m.CASCADE)
    product = m.ForeignKey(Product, m.CASCADE)
    quantity = m.PositiveIntegerField(default=1)
`,
      "shop/admin.py": `from django.contrib import admin
from .models import *
class Lines(admin.TabularInline): model = Line; extra = 0; autocomplete_fields = ["product"]
admin.site.register(Customer, search_fields=["name"])
admin.site.register(Product, search_fields=["name"], list_display=["name", "category", "price", "active"], list_filter=["category", "active"], list_per_page=50)
admin.site.register(Order, search_fields=["customer__name"], list_display=["id", "customer", "status"], list_filter=["status"], list_per_page=50, inlines=[Lines], autocomplete_fields=["customer"])
`,
      "seed.py": `from django.contrib.auth.models import User
from shop.models import *
User.objects.create_superuser("admin", "admin@example.com", "${PASSWORD}")
for a in ["Corner", "Garden", "Station", "Market", "River", "Riverside"]:
    for b in ["Cafe", "Cafe East", "Bakery", "Hotel", "Deli"]: Customer.objects.create(name=f"{a} {b}")
for a, category in [("Sencha", "Tea"), ("Assam", "Tea"), ("Oolong", "Tea"), ("Espresso", "Coffee"), ("Mocha", "Coffee"), ("Criollo", "Cocoa")]:
    for b in ["Classic", "Organic", "Reserve", "Organic Reserve", "Decaf"]:
        for size in [50, 100, 250, 500]: Product.objects.create(name=f"{a} {b} {size} g", category=category, price=size / 20)
for i in range(90):
    order = Order.objects.create(customer_id=i % 30 + 1, status=["Shipped", "New", "Paid"][i // 30])
    for j in range(3): Line.objects.create(order=order, product_id=(i * 7 + j * 41) % 120 + 1, quantity=j + 1)
`,
    });
    for (const args of [["makemigrations", "shop"], ["migrate"], ["shell", "-c", "exec(open('seed.py').read())"]])
      await run([PYTHON, "manage.py", ...args], { cwd: dir });
  },
  serve: (dir, port) => ({ command: [PYTHON, "manage.py", "runserver", "--noreload", `127.0.0.1:${port}`] }),
  tasks: [
    {
      text: "Change the price of Oolong Reserve 250 g to 14.90 and mark it as not active.",
      check: (dir) =>
        shop(dir, "select name, price, active from shop_product where not active or price = 14.9") ===
        "Oolong Reserve 250 g|14.9|0",
    },
    {
      text: "River Cafe has one order that is still New. Add 4 of Mocha Organic 100 g to it, tick gift wrap, and set it to Paid.",
      check: (dir) =>
        shop(
          dir,
          "select status, gift_wrap, count(*), sum(name = 'Mocha Organic 100 g' and quantity = 4) from shop_order o join shop_line on order_id = o.id join shop_product p on p.id = product_id where o.id = 51",
        ) === "Paid|1|4|1",
    },
    {
      text: "Delete all the Criollo Decaf products, in every size, and no other product. Their order lines may go with them.",
      check: (dir) => shop(dir, "select count(*), sum(name like 'Criollo Decaf%') from shop_product") === "116|0",
    },
  ],
};

const GITEA = `${TOOLS}/gitea/bin/gitea`;
const forge = (dir, query) => sql(`${dir}/data/gitea.db`, query);
const gitea = {
  name: "gitea",
  login: `user maintainer, password ${PASSWORD}`,
  async seed(dir) {
    const port = await freePort();
    const server = gitea.serve(dir, port);
    const { command: _, ...options } = server;
    const cli = (...args) => run([GITEA, ...args], { ...options, cwd: dir });
    await cli("migrate");
    for (const name of ["maintainer", "tester", "tester2"])
      await cli(
        "admin",
        "user",
        "create",
        "--username",
        name,
        "--password",
        PASSWORD,
        "--email",
        `${name}@example.com`,
        "--must-change-password=false",
      );
    const token = (await cli("admin", "user", "generate-access-token", "-u", "maintainer", "--scopes", "all", "--raw"))
      .trim()
      .split("\n")
      .at(-1);
    const child = launch(server, dir);
    const ended = once(child, "exit");
    async function post(path, body) {
      const headers = { authorization: `token ${token}`, "content-type": "application/json" };
      const response = await fetch(`http://127.0.0.1:${port}/api/v1/${path}`, {
        method: "POST",
        headers,
        body: JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    }
    try {
      await answers(`http://127.0.0.1:${port}/`);
      for (const name of ["webshop", "webshop-api", "webshop-docs"])
        await post("user/repos", { name, auto_init: true, readme: "Default" });
      const repo = "repos/maintainer/webshop";
      for (const name of ["bug", "bug-upstream", "feature", "urgent"])
        await post(`${repo}/labels`, { name, color: "#336699" });
      for (const title of ["v1.1", "v1.2", "v1.2.1"]) await post(`${repo}/milestones`, { title });
      for (const i of range(60)) {
        const title = `${["Cart", "Checkout", "Search", "Login", "Wishlist"][i % 5]} ${["is slow", "loses state", "shows wrong total", "is blank"][Math.floor(i / 5) % 4]} on ${["Safari", "Firefox", "mobile Safari"][Math.floor(i / 20)]}`;
        await post(`${repo}/issues`, { title, body: "Seen on the staging site." });
      }
    } finally {
      child.ref();
      child.kill();
      await ended;
    }
  },
  serve(dir, port) {
    write(dir, {
      "custom/conf/app.ini": `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`,
    });
    const env = { HOME: dir, USER: "gitea", GITEA_WORK_DIR: dir, PATH: `${TOOLS}/gitea/bin:/usr/bin:/bin` };
    return { command: [GITEA, "web"], env, ...unprivileged(dir) };
  },
  tasks: [
    {
      text: 'In the webshop repository, open an issue "Coupon field rejects lowercase" with the labels bug and urgent and the milestone v1.2.',
      check: (dir) =>
        forge(
          dir,
          "select m.name, l.name from issue i join milestone m on m.id = milestone_id join issue_label x on x.issue_id = i.id join label l on l.id = label_id where i.name = 'Coupon field rejects lowercase' order by 2",
        ) === "v1.2|bug\nv1.2|urgent",
    },
    {
      text: 'In the webshop repository, assign the issue "Checkout loses state on Safari" to yourself, comment "Fixed by the new cookie settings", and close it.',
      check: (dir) =>
        forge(
          dir,
          "select distinct i.name from issue i join comment c on c.issue_id = i.id join issue_assignees a on a.issue_id = i.id where is_closed and a.assignee_id = 1 and c.content like '%Fixed by the new cookie settings%'",
        ) === "Checkout loses state on Safari",
    },
    {
      text: "Give the user tester2 read-only access to the webshop-api repository as a collaborator.",
      check: (dir) =>
        forge(
          dir,
          "select r.name, u.name, mode from collaboration join repository r on r.id = repo_id join user u on u.id = user_id",
        ) === "webshop-api|tester2|1",
    },
  ],
};

function tiddler(dir, title) {
  const files = readdirSync(`${dir}/tiddlers`).map((name) => readFileSync(`${dir}/tiddlers/${name}`, "utf8"));
  return files.find((text) => text.split("\n").includes(`title: ${title}`)) ?? "";
}
const tagged = (text, tag) => new RegExp(`^tags: .*\\b${tag}\\b`, "m").test(text);
const TIDDLYWIKI = [process.execPath, `${TOOLS}/node/node_modules/tiddlywiki/tiddlywiki.js`];
const tiddlywiki = {
  name: "tiddlywiki",
  async seed(dir) {
    await run([...TIDDLYWIKI, dir, "--init", "server"]);
    write(dir, {
      "tiddlers/default.tid": "title: $:/DefaultTiddlers\n\nWelcome",
      "tiddlers/welcome.tid": "title: Welcome\n\nNotes of the project teams.",
    });
    for (const i of range(90)) {
      const title = `${["Apollo", "Apollo II", "Borealis", "Cascade", "Cascade Lite"][i % 5]} meeting week ${Math.floor(i / 5) + 1}`;
      write(dir, {
        [`tiddlers/${title}.tid`]: `title: ${title}\ntags: Meeting Open\nmodified: 20250301120000000\n\nWe agreed on a budget of ${1000 + i * 37} euros.`,
      });
    }
  },
  serve: (dir, port) => ({ command: [...TIDDLYWIKI, dir, "--listen", `port=${port}`] }),
  tasks: [
    {
      text: 'Create a note "Release checklist" with the text "Tag, build, announce", the tags Process and Open, and a field named owner with the value platform.',
      check(dir) {
        const text = tiddler(dir, "Release checklist");
        return (
          tagged(text, "Process") &&
          tagged(text, "Open") &&
          /^owner: platform$/m.test(text) &&
          text.includes("Tag, build, announce")
        );
      },
    },
    {
      text: 'In the note "Cascade meeting week 12", replace the tag Open with Done, and add the sentence "Approved by finance." after the existing text.',
      check(dir) {
        const text = tiddler(dir, "Cascade meeting week 12");
        return (
          tagged(text, "Done") &&
          tagged(text, "Meeting") &&
          !tagged(text, "Open") &&
          /3146 euros\.\s*Approved by finance/.test(text)
        );
      },
    },
    {
      text: 'Delete the note "Apollo II meeting week 1", and tell me which budget it named.',
      check: (dir, answer) =>
        says(answer, 1037) && !tiddler(dir, "Apollo II meeting week 1") && !!tiddler(dir, "Apollo meeting week 1"),
    },
  ],
};

const rides = (dir, query) => sql(`${dir}/bikes.db`, query);
const datasette = {
  name: "datasette",
  seed(dir) {
    const names = ["Mill", "Park", "Canal", "Castle", "Bridge", "Abbey"].flatMap((a) =>
      ["Road", "Road East", "Square", "Lane", "Gate"].map((b) => `${a} ${b}`),
    );
    rides(
      dir,
      `create table stations(id integer primary key, name text, district text, docks integer);
      create table trips(id integer primary key, station_id integer references stations(id), day text, bike text, rider text, seconds integer);
      ${names.map((name, i) => `insert into stations values(${i + 1}, '${name}', '${["North", "South", "East", "West"][i % 4]}', ${10 + ((i * 7) % 31)});`).join("")}
      insert into trips select value, value * value % 10007 % 30 + 1, date('2025-01-01', (value * 31 % 365) || ' days'), 'B' || (1000 + value * 17 % 701),
        case value * 13 % 997 % 4 when 0 then 'tourist' when 1 then 'casual' else 'member' end, 60 + value * 7919 % 100003 from generate_series(1, 100000);
      create index by_station on trips(station_id);`,
    );
  },
  serve: (dir, port) => ({
    command: [
      PYTHON,
      "-m",
      "datasette",
      "bikes.db",
      "-p",
      port,
      "--setting",
      "sql_time_limit_ms",
      "10000",
      "--setting",
      "facet_time_limit_ms",
      "5000",
    ],
  }),
  tasks: [
    {
      text: "How many trips did tourists start at the station Canal Road?",
      check: (dir, answer) =>
        says(answer, rides(dir, "select count(*) from trips where station_id = 11 and rider = 'tourist'")),
    },
    {
      text: "Which bike made the longest trip by a member on 14 July 2025?",
      check: (dir, answer) =>
        answer.includes(
          rides(
            dir,
            "select bike from trips where day = '2025-07-14' and rider = 'member' order by seconds desc limit 1",
          ),
        ),
    },
    {
      text: "Of the stations in the West district, take the one with the most docks. How many trips started there in March 2025?",
      check: (dir, answer) =>
        says(
          answer,
          rides(
            dir,
            "select count(*) from trips where day like '2025-03%' and station_id = (select id from stations where district = 'West' order by docks desc limit 1)",
          ),
        ),
    },
  ],
};

export default [django, gitea, tiddlywiki, datasette];
