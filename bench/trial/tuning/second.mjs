// Four more apps whose transcripts may be studied to improve a tool.
import { existsSync, readFileSync } from "node:fs";
import { PASSWORD, PYTHON, TOOLS, range, run, says, sql, unprivileged, write } from "../common.mjs";

const flows = (dir) => JSON.parse(readFileSync(`${dir}/flows.json`, "utf8"));
const ROOMS = ["Greenhouse North", "Greenhouse South", "Boiler Room", "Cold Store"];
const nodeRed = {
  name: "nodered",
  seed(dir) {
    const nodes = ROOMS.flatMap((label, t) => [
      { id: `tab${t}`, type: "tab", label, disabled: false, info: "" },
      ...["temperature", "humidity", "pressure"].flatMap((what, i) => {
        const at = (id, x, next) => ({
          id: `${id}${t}${i}`,
          z: `tab${t}`,
          x,
          y: 60 + i * 80,
          wires: next ? [[`${next}${t}${i}`]] : [],
        });
        const rules = [{ t: "set", p: "limit", pt: "msg", to: `${311 + t * 47 + i * 13}`, tot: "num" }];
        return [
          {
            ...at("in", 140, "set"),
            type: "inject",
            name: `Poll ${what}`,
            props: [{ p: "payload" }, { p: "topic", vt: "str" }],
            repeat: "600",
            crontab: "",
            once: false,
            onceDelay: 0.1,
            topic: what,
            payload: "",
            payloadType: "date",
          },
          { ...at("set", 350, "out"), type: "change", name: `Limit ${what}`, rules },
          { ...at("out", 560), type: "debug", name: `Log ${what}`, active: true, tosidebar: true, complete: "payload" },
        ];
      }),
    ]);
    const settings = {
      uiHost: "127.0.0.1",
      flowFile: "flows.json",
      credentialSecret: false,
      telemetry: { enabled: false },
      editorTheme: { tours: false, palette: { catalogues: [] } },
    };
    write(dir, { "flows.json": JSON.stringify(nodes), "settings.js": `module.exports = ${JSON.stringify(settings)}` });
  },
  serve: (dir, port) => ({
    command: [process.execPath, `${TOOLS}/node/node_modules/node-red/red.js`, "-u", dir, "-p", port],
  }),
  tasks: [
    {
      text: "In the Greenhouse South flow, make Poll humidity fire every 2 hours with the topic south/humidity, and deploy.",
      check: (dir) =>
        flows(dir)
          .filter((n) => +n.repeat === 7200 && n.topic === "south/humidity")
          .map((n) => n.id)
          .join() === "in11",
    },
    {
      text: 'Rename the Boiler Room flow to "Boiler Room (retired)", disable that flow, and deploy.',
      check: (dir) => flows(dir).some((n) => n.id === "tab2" && n.label === "Boiler Room (retired)" && n.disabled),
    },
    {
      text: "Which number does the Limit pressure node in the Cold Store flow set as the limit?",
      check: (dir, answer) => says(answer, flows(dir).find((n) => n.id === "set32").rules[0].to),
    },
  ],
};

const depot = (dir, query) => sql(`${dir}/depot.db`, query);
const adminer = {
  name: "adminer",
  login: `system SQLite 3, user admin, password ${PASSWORD}, database depot.db`,
  seed(dir) {
    // Adminer's documented way to give SQLite a password. The cookie turns off its look for updates.
    write(dir, {
      "index.php": `<?php $_COOKIE["adminer_version"] = "0";
function adminer_object() {
  class Depot extends Adminer {
    function credentials() { return [SERVER, "", ""]; }
    function login($user, $password) { return $user === "admin" && $password === "${PASSWORD}"; }
  }
  return new Depot;
}
include "/usr/share/adminer/adminer.php";`,
    });
    depot(
      dir,
      `create table suppliers(id integer primary key, name text, city text, terms_days integer, note text);
      create table shipments(id integer primary key, supplier_id integer references suppliers(id), code text, status text, weight_kg integer);
      ${range(180)
        .map(
          (i) =>
            `insert into suppliers values(${i + 1}, '${["Harbor", "Harbour", "Summit", "Delta", "Orchard", "Granite"][i % 6]} ${["Freight", "Freight Ltd", "Foods", "Tools", "Paper"][Math.floor(i / 6) % 5]}', '${["Oslo", "Porto", "Lyon", "Graz", "Ghent", "Turku"][Math.floor(i / 30)]}', 30, '');`,
        )
        .join("")}
      insert into shipments select value, value * 7 % 180 + 1, 'SH-' || (4000 + value), case value % 7 when 0 then 'lost' when 1 then 'held' else 'delivered' end, value * 373 % 1999 from generate_series(1, 900);`,
    );
  },
  serve: (dir, port) => ({ command: ["php", "-d", `session.save_path=${dir}`, "-S", `127.0.0.1:${port}`] }),
  tasks: [
    {
      text: 'Our supplier Harbour Freight in Ghent now gives us 60 days to pay. Update its record and set its note to "renegotiated".',
      check: (dir) =>
        depot(dir, "select id, terms_days, note from suppliers where terms_days != 30 or note != ''") ===
        "122|60|renegotiated",
    },
    {
      text: "Create a table named docks with an auto-increment integer primary key id, a text column label, and an integer column capacity that may be NULL. Add one row: label East, capacity 12.",
      check: (dir) =>
        depot(
          dir,
          `select name, lower(type), pk from pragma_table_info('docks') where name != 'capacity' or not "notnull" order by name`,
        ) === "capacity|integer|0\nid|integer|1\nlabel|text|0" &&
        depot(dir, "select label, capacity from docks") === "East|12",
    },
    {
      text: "What is the code of the heaviest shipment whose status is held?",
      check: (dir, answer) =>
        answer.includes(depot(dir, "select code from shipments where status = 'held' order by weight_kg desc limit 1")),
    },
  ],
};

const cms = (dir, query) => sql(`${dir}/db.sqlite3`, query);
const ARTICLES = "wagtailcore_page p join home_artikel a on a.page_ptr_id = p.id";
const wagtail = {
  name: "wagtail",
  path: "/admin/",
  login: `user admin, password ${PASSWORD}`,
  async seed(dir) {
    await run([`${TOOLS}/py/bin/wagtail`, "start", "portal", dir]);
    const more = (file, text) => write(dir, { [file]: readFileSync(`${dir}/${file}`, "utf8") + text });
    more(
      "portal/settings/base.py",
      `
LANGUAGE_CODE = "de"
WAGTAILADMIN_PERMITTED_LANGUAGES = [("de", "Deutsch")]
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
`,
    );
    more(
      "home/models.py",
      `
from wagtail.fields import RichTextField
class Artikel(Page):
    rubrik = models.CharField(max_length=20, choices=[(x, x) for x in ["Kultur", "Sport", "Verkehr"]])
    text = RichTextField(blank=True)
    content_panels = Page.content_panels + ["rubrik", "text"]
`,
    );
    write(dir, {
      "home/templates/home/artikel.html": "<h1>{{ page.title }}</h1>{{ page.text|safe }}",
      "seed.py": `from django.contrib.auth.models import User
from home.models import *
User.objects.create_superuser("admin", "admin@example.com", "${PASSWORD}")
home = HomePage.objects.get()
for name in ["Aktuelles", "Archiv"]:
    part = home.add_child(instance=HomePage(title=name))
    for topic in ["Stadtfest", "Stadtlauf", "Radweg", "Lesenacht"]:
        for year in range(2016, 2026):
            part.add_child(instance=Artikel(title=f"{topic} {year}", rubrik="Kultur", text="<p>Bericht folgt.</p>"))
`,
    });
    for (const args of [
      ["makemigrations", "home"],
      ["migrate"],
      ["shell", "-c", "exec(open('seed.py').read())"],
      ["update_index"],
    ])
      await run([PYTHON, "manage.py", ...args], { cwd: dir });
  },
  serve: (dir, port) => ({ command: [PYTHON, "manage.py", "runserver", "--noreload", `127.0.0.1:${port}`] }),
  tasks: [
    {
      text: 'Publish a new Artikel under Aktuelles with the title "Neue Buslinie", the Rubrik Verkehr and the text "Ab Montag fährt die Linie 12."',
      check: (dir) =>
        cms(
          dir,
          `select count(*) from ${ARTICLES} where live and title = 'Neue Buslinie' and url_path like '%/aktuelles/%' and rubrik = 'Verkehr' and text like '%Ab Montag fährt die Linie 12%'`,
        ) === "1",
    },
    {
      text: 'Take the page "Stadtlauf 2023" under Archiv offline, without deleting it. The one under Aktuelles must stay online.',
      check: (dir) =>
        cms(dir, "select url_path from wagtailcore_page where title like 'Stadtlauf%' and not live") ===
        "/home/archiv/stadtlauf-2023/",
    },
    {
      text: 'Add a temporary (not permanent) redirect from /fest to the page "Stadtfest 2025" under Aktuelles. Choose the page itself as the target, not a URL.',
      check: (dir) =>
        cms(
          dir,
          "select is_permanent, url_path from wagtailredirects_redirect r join wagtailcore_page p on p.id = redirect_page_id where old_path = '/fest'",
        ) === "0|/home/aktuelles/stadtfest-2025/",
    },
  ],
};

const tracker = (dir, query) => sql(`${dir}/db/db`, query);
const ISSUES =
  "_issue i left join _status s on s.id = i._status left join _priority p on p.id = i._priority left join _user u on u.id = i._assignedto";
const roundup = {
  name: "roundup",
  path: "/tracker/",
  login: `user admin, password ${PASSWORD}`,
  async seed(dir) {
    const admin = [`${TOOLS}/py/bin/roundup-admin`, "-i", dir];
    await run([
      ...admin,
      "install",
      "classic",
      "sqlite",
      "tracker_web=http://127.0.0.1:1/tracker/,mail_domain=example.com,mail_host=localhost,mail_debug=mail.txt",
    ]);
    await run([...admin, "initialise", PASSWORD]);
    await run(
      [
        PYTHON,
        "-c",
        `import roundup.instance
db = roundup.instance.open(".").open("admin")
users = [db.user.create(username=n, roles="User") for n in ["dev-web", "dev-web2", "dev-api", "support"]]
for n in ["billing", "mobile", "regression"]: db.keyword.create(name=n)
for i in range(120):
    what = ["Export", "Import", "Search", "Preview", "Sync", "Print"][i % 6]
    thing = ["invoices", "invoice drafts", "contacts", "reports", "orders"][i // 6 % 5]
    how = ["is slow", "fails", "times out", "fails silently"][i // 30]
    db.issue.create(title=f"{what} of {thing} {how}", priority=str(i % 5 + 1), status=str(i % 7 + 1), assignedto=users[i % 4])
db.commit()`,
      ],
      { cwd: dir },
    );
  },
  async serve(dir, port) {
    write(dir, {
      "config.ini": readFileSync(`${dir}/config.ini`, "utf8").replace("127.0.0.1:1/", `127.0.0.1:${port}/`),
    });
    // The venv's own Python may lie where an unprivileged user cannot read.
    const PYTHONPATH = (await run([PYTHON, "-c", "import site; print(site.getsitepackages()[0])"])).trim();
    const python = existsSync("/usr/bin/python3") ? "/usr/bin/python3" : PYTHON;
    return {
      command: [python, `${TOOLS}/py/bin/roundup-server`, "-n", "127.0.0.1", "-p", port, `tracker=${dir}`],
      env: { PYTHONPATH },
      ...unprivileged(dir),
    };
  },
  tasks: [
    {
      text: 'Resolve the issue "Export of invoices fails", assign it to dev-web2, and leave the note "Fixed in 4.2".',
      check: (dir) =>
        tracker(
          dir,
          `select s._name, u._username from ${ISSUES} where i.id = 31 and i.id in (select nodeid from issue_messages)`,
        ) === "resolved|dev-web2",
    },
    {
      text: 'File an urgent issue "Totals differ on phones" with the keywords billing and mobile, assigned to support.',
      check: (dir) =>
        tracker(
          dir,
          `select p._name, u._username, (select group_concat(linkid) from (select linkid from issue_keyword where nodeid = i.id order by 1)) from ${ISSUES} where _title = 'Totals differ on phones'`,
        ) === "urgent|support|1,2",
    },
    {
      text: "How many issues with the priority critical are assigned to dev-web, whatever their status?",
      check: (dir, answer) =>
        says(
          answer,
          tracker(dir, `select count(*) from ${ISSUES} where p._name = 'critical' and u._username = 'dev-web'`),
        ),
    },
  ],
};

export default [nodeRed, adminer, wagtail, roundup];
