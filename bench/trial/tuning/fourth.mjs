import { once } from "node:events";
import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import {
  answers,
  freePort,
  launch,
  PASSWORD,
  pick,
  pip,
  range,
  run,
  same,
  says,
  sql,
  TOOLS,
  write,
} from "../common.mjs";

const VENV = `${TOOLS}/py-fourth`;
// Label Studio needs another Django than Oscar gets, and Actual needs Node.js 22.
const STUDIO = `${TOOLS}/py-label-studio`;
const NODE = `${TOOLS}/node-22`;
const ACTUAL = `${TOOLS}/actual`;

async function installActual() {
  if (existsSync(`${ACTUAL}/package-lock.json`)) return;
  if (!existsSync(`${NODE}/bin/node`))
    await run(["micromamba", "create", "-y", "-p", NODE, "-c", "conda-forge", "nodejs=22.22.3"]);
  write(ACTUAL, { "package.json": '{ "private": true }' });
  await run([`${NODE}/bin/npm`, "install", "@actual-app/sync-server@26.9.0", "@actual-app/api@26.9.0"], {
    cwd: ACTUAL,
    env: { ...process.env, PATH: `${NODE}/bin:${process.env.PATH}`, npm_config_nodedir: NODE },
  });
}

export async function install() {
  const oscar = [
    "django-oscar==4.0",
    "django==5.2.20",
    "django-treebeard==4.7.1",
    "sorl-thumbnail==13.5.1",
    "whoosh==2.7.4",
  ];
  await Promise.all([pip(STUDIO, "label-studio==1.21.0"), pip(VENV, "calibreweb==0.6.25", ...oscar), installActual()]);
}

const day = (year, n) => new Date(Date.UTC(year, 0, n)).toISOString().slice(0, 10);

// Both Django apps name scripts on other hosts that they work without. This keeps a browser from asking for them.
const OFFLINE = `def middleware(get_response):
    def respond(request):
        response = get_response(request)
        response["Content-Security-Policy"] = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
        return response
    return respond
`;
const django = (venv, dir, ...args) => ({
  command: [`${venv}/bin/python`, ...args],
  cwd: dir,
  env: { ...process.env, DJANGO_SETTINGS_MODULE: "trial_settings", PYTHONPATH: dir },
});
const runserver = (venv, dir, port, ...more) =>
  django(venv, dir, "-m", "django", "runserver", "--noreload", ...more, `127.0.0.1:${port}`);
const finish = ({ command, ...options }) => run(command, options);

const TOPICS = ["Billing", "Delivery", "Delivery damage", "Returns", "Account"];
const COMPLAINTS = [
  "I was charged twice for",
  "I am still waiting for",
  "The box was crushed when I got",
  "I would like to send back",
  "My account no longer shows",
];
const TICKETS = range(90).map((i) => ({
  data: {
    ticket: `T-${2100 + i}`,
    channel: pick(["email", "chat", "chat-test", "phone", "email-test", "chat", "email"], i),
    text: `${pick(COMPLAINTS, i)} order ${58000 + i * 37} from last week. My customer number is ${58011 + i * 37}.`,
  },
  topic: i % 3 === 0 ? pick(TOPICS, i) : null,
}));
const studio = (dir, query) => sql(`${dir}/label_studio.sqlite3`, query);
const labelStudio = {
  name: "label-studio",
  login: `email admin@example.com, password ${PASSWORD}`,
  path: "/user/login/",
  async seed(dir) {
    const choices = (values) => values.map((value) => `    <Choice value="${value}"/>`).join("\n");
    write(dir, {
      "offline.py": OFFLINE,
      "tickets.json": JSON.stringify(TICKETS),
      "config.xml": `<View>
  <Header value="$ticket"/>
  <Labels name="entity" toName="text">
    <Label value="Order number"/>
    <Label value="Customer number"/>
  </Labels>
  <Text name="text" value="$text" granularity="word"/>
  <Header value="Topic"/>
  <Choices name="topic" toName="text" choice="single-radio">
${choices(TOPICS)}
  </Choices>
  <Header value="Urgency"/>
  <Choices name="urgency" toName="text" choice="single-radio">
${choices(["Low", "Normal", "High"])}
  </Choices>
</View>`,
      "trial_settings.py": `import os, sys, importlib.util
sys.path.insert(0, importlib.util.find_spec("label_studio").submodule_search_locations[0])
os.environ.update(LABEL_STUDIO_BASE_DATA_DIR=os.path.dirname(__file__), SENTRY_DSN="", FRONTEND_SENTRY_DSN="", COLLECT_ANALYTICS="false")
from core.settings.base import *
LATEST_VERSION_CHECK = False  # The next import reads it, and then resets it.
from label_studio.core.settings.label_studio import *
LATEST_VERSION_CHECK = False
MIDDLEWARE.insert(0, "offline.middleware")
`,
      "seed.py": `import json, django
django.setup()
from django.core.management import call_command
call_command("migrate", verbosity=0)
from organizations.models import Organization
from projects.models import Project
from rest_framework.test import APIClient
from users.models import User
user = User.objects.create_user(email="admin@example.com", password="${PASSWORD}", username="admin")
user.active_organization = Organization.create_organization(created_by=user, title="Support")
user.save()
client = APIClient()
client.force_authenticate(user)
def post(path, body):
    response = client.post(path, body, format="json")
    assert response.status_code == 201, response.content
    return response.json()
tickets = json.load(open("tickets.json"))
for title, count in [("Support tickets EU", 90), ("Support tickets EU (pilot)", 60), ("Support tickets US", 30)]:
    project = post("/api/projects/", {"title": title, "label_config": open("config.xml").read()})["id"]
    post(f"/api/projects/{project}/import", [
        {"data": t["data"], "annotations": [{"completed_by": user.id, "result": [
            {"from_name": "topic", "to_name": "text", "type": "choices", "value": {"choices": [t["topic"]]}}]}] if t["topic"] else []}
        for t in tickets[:count]])
`,
    });
    await finish(django(STUDIO, dir, "seed.py"));
  },
  serve: (dir, port) => runserver(STUDIO, dir, port),
  tasks: [
    {
      text: "In the project Support tickets EU, annotate the ticket about order 59739: the topic is Delivery damage and the urgency is High. Also mark the order's number in the text as Order number, and submit.",
      check(dir) {
        const results = studio(
          dir,
          "select c.result from task_completion c join task t on t.id = task_id where t.project_id = 1 and t.data ->> 'ticket' = 'T-2147' and not was_cancelled",
        );
        if (!results || results.includes("\n")) return false;
        const parts = JSON.parse(results).map(({ value }) =>
          value.labels ? `${value.labels}:${value.text.replace(/order/, "").trim()}` : `${value.choices}`,
        );
        return same(parts.toSorted(), ["Delivery damage", "High", "Order number:59739"]);
      },
    },
    {
      text: "Test messages got into the project Support tickets EU. Delete its tasks from the channels chat-test and email-test, but keep those that somebody has already annotated.",
      check: (dir) =>
        studio(dir, "select data ->> 'ticket' from task where project_id = 1 order by 1") ===
          TICKETS.filter(({ data, topic }) => topic || !data.channel.endsWith("-test"))
            .map(({ data }) => data.ticket)
            .join("\n") && studio(dir, "select count(*) from task where project_id > 1") === "90",
    },
    {
      text: 'In the project Support tickets US, annotators need one more topic to choose from: Warranty. Add it, and have the instruction "Use Warranty only after 30 days." shown to them before they start labeling.',
      check(dir) {
        const [config, instruction, shown] = JSON.parse(
          studio(
            dir,
            "select json_array(label_config, expert_instruction, show_instruction) from project where id = 3",
          ),
        );
        const values = (name) =>
          [...(config.match(`name="${name}"[^]*?</Choices>`)?.[0] ?? "").matchAll(/value="(.*?)"/g)]
            .map(([, value]) => value)
            .toSorted();
        return (
          same(values("topic"), [...TOPICS, "Warranty"].toSorted()) &&
          same(values("urgency"), ["High", "Low", "Normal"]) &&
          instruction?.trim() === "Use Warranty only after 30 days." &&
          shown === 1
        );
      },
    },
  ],
};

const SHOPS = [
  ["Corner Market", "Groceries"],
  ["Corner Market Cafe", "Eating out"],
  ["Fuel Stop", "Fuel"],
  ["Fuel Stop Wash", "Fuel"],
  ["Garden Centre", "Household"],
  ["Garden Centre Online", "Household"],
  ["City Pharmacy", "Health"],
];
const SPENDING = range(280).map((i) => ({
  id: `00000000-0000-4000-8000-${String(i).padStart(12, "0")}`,
  account: pick(["Joint Checking", "Joint Card", "Personal Card"], i),
  date: day(2025, 2 + Math.floor(i * 1.29)),
  payee: pick(SHOPS, i)[0],
  category: pick(SHOPS, i)[1],
  amount: -(2500 + ((i * 7919) % 9001)),
  notes: `Receipt ${7000 + i}`,
}));
// The server keeps the budget as it was uploaded, and each later change of a cell as a protobuf of four strings.
function cellOf(hex) {
  const bytes = Buffer.from(hex, "hex");
  const fields = [];
  for (let at = 0; at < bytes.length;) {
    const field = bytes[at++] >> 3;
    let length = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      more = bytes[at] > 127;
      length |= (bytes[at++] & 127) << shift;
    }
    fields[field - 1] = bytes.toString("utf8", at, (at += length));
  }
  return fields;
}
function budget(dir, query) {
  const tables = new Set(["transactions", "rules", "payees", "payee_mapping", "categories"]);
  const changes = readdirSync(`${dir}/user-files`)
    .filter((name) => /^group-.*\.sqlite$/.test(name))
    .flatMap((name) =>
      sql(`${dir}/user-files/${name}`, "select hex(content) from messages_binary order by timestamp").split("\n"),
    )
    .map(cellOf)
    .filter(([table]) => tables.has(table))
    .map(([table, row, column, value]) => {
      const text = `'${value.slice(2).replaceAll("'", "''")}'`;
      return `insert or ignore into ${table} (id) values ('${row}');
update ${table} set "${column}" = ${{ 0: "null", N: value.slice(2), S: text }[value[0]]} where id = '${row}';`;
    });
  return sql(`${dir}/seeded.sqlite`, `begin;\n${changes.join("\n")}\n${query};\nrollback;`);
}
const actual = {
  name: "actual",
  login: `password ${PASSWORD}; the budget is Household`,
  async seed(dir) {
    write(dir, {
      "cache/.keep": "",
      "spending.json": JSON.stringify(SPENDING),
      "seed.cjs": `const api = require("@actual-app/api");
const spending = require("./spending.json");
(async () => {
  const [serverURL, password] = process.argv.slice(2);
  const headers = { "content-type": "application/json" };
  await fetch(serverURL + "/account/bootstrap", { method: "POST", headers, body: JSON.stringify({ password }) });
  await api.init({ dataDir: "cache", serverURL, password });
  await api.runImport("Household", async () => {
    const ids = {};
    const group_id = await api.createCategoryGroup({ name: "Everyday" });
    for (const name of ["Groceries", "Eating out", "Fuel", "Car care", "Car insurance", "Household", "Garden", "Garden furniture", "Health", "Gifts"])
      ids[name] = await api.createCategory({ name, group_id });
    for (const name of new Set(spending.map((t) => t.payee))) ids[name] = await api.createPayee({ name });
    for (const name of new Set(spending.map((t) => t.account))) {
      const account = await api.createAccount({ name });
      const own = spending.filter((t) => t.account === name);
      await api.addTransactions(account, [
        { date: "2025-01-01", amount: 900000, notes: "Opening balance" },
        ...own.map((t) => ({ ...t, account, payee: ids[t.payee], category: ids[t.category] })),
      ]);
    }
  });
  await api.shutdown();
})();
`,
    });
    const port = await freePort();
    const server = launch(actual.serve(dir, port), dir);
    const ended = once(server, "exit");
    server.ref();
    try {
      await answers(`http://127.0.0.1:${port}/`);
      await run([`${NODE}/bin/node`, "seed.cjs", `http://127.0.0.1:${port}`, PASSWORD], {
        cwd: dir,
        env: { ...process.env, NODE_PATH: `${ACTUAL}/node_modules` },
      });
    } finally {
      server.kill();
      await ended;
    }
    const folder = readdirSync(`${dir}/cache`).find((name) => name !== ".keep");
    cpSync(`${dir}/cache/${folder}/db.sqlite`, `${dir}/seeded.sqlite`);
    rmSync(`${dir}/cache`, { recursive: true });
  },
  serve: (dir, port) => ({
    command: [`${NODE}/bin/node`, `${ACTUAL}/node_modules/.bin/actual-server`],
    env: { ...process.env, ACTUAL_DATA_DIR: dir, ACTUAL_HOSTNAME: "127.0.0.1", ACTUAL_PORT: port },
  }),
  tasks: [
    {
      text: "The Corner Market purchase that we paid with the Joint Card in June 2025 included a present for 18.50. Split it so that this part counts as Gifts and the rest stays Groceries.",
      check(dir) {
        const { id, amount } = SPENDING.find(
          ({ account, payee, date }) =>
            account === "Joint Card" && payee === "Corner Market" && date.startsWith("2025-06"),
        );
        return (
          budget(
            dir,
            `select name, amount from transactions t left join categories c on c.id = category where parent_id = '${id}' and not t.tombstone order by 1`,
          ) === `Gifts|-1850\nGroceries|${amount + 1850}`
        );
      },
    },
    {
      text: "Move everything we bought at Garden Centre (the shop itself, not its online store) from April to September 2025 to the category Garden, whichever account paid for it. Leave the other months as they are.",
      check(dir) {
        const moves = ({ payee, date }) => payee === "Garden Centre" && /^2025-0[4-9]/.test(date);
        const rows = budget(
          dir,
          "select t.id, name, amount from transactions t join categories c on c.id = category where name in ('Household', 'Garden') and not t.tombstone order by 1",
        );
        return same(
          rows.split("\n"),
          SPENDING.filter(({ category }) => category === "Household").map(
            (entry) => `${entry.id}|${moves(entry) ? "Garden" : "Household"}|${entry.amount}`,
          ),
        );
      },
    },
    {
      text: "Set up a rule for the future: a transaction with the payee Fuel Stop Wash in the account Personal Card gets the category Car care. Do not change the existing transactions.",
      check(dir) {
        const named = (column) =>
          `(select group_concat(part, ', ') from (select (value ->> 'op') || ' ' || coalesce(name, '?') part from json_each(${column}) left join (select id key_id, name from payees union select id, name from accounts union select id, name from categories) on key_id = value ->> 'value' order by 1))`;
        return (
          budget(
            dir,
            `select conditions_op, ${named("conditions")}, ${named("actions")} from rules where not tombstone`,
          )
            .replaceAll("oneOf", "is")
            .split("\n")
            .includes("and|is Fuel Stop Wash, is Personal Card|set Car care") &&
          budget(
            dir,
            "select count(*) from transactions join categories c on c.id = category where name = 'Car care'",
          ) === "0"
        );
      },
    },
  ],
};

const REGIONS = ["Asturias", "Cantabria", "Galicia", "Navarra", "Aragón", "Extremadura", "Murcia"];
const BOOKS = range(126).map((i) => ({
  id: i + 1,
  title: `${pick(["Guía de aves", "Guía de aves marinas", "Rutas a pie", "Rutas en bici", "Cocina", "Atlas"], i)} de ${pick(REGIONS, i / 6)} (${1 + Math.floor(i / 42)}.ª edición)`,
  author: pick(["Sociedad Ornitológica", "Club de Montaña", "Escuela de Oficios"], i / 2),
  tag: pick(["Naturaleza", "Naturaleza", "Senderismo", "Ciclismo", "Gastronomía", "Mapas"], i),
  publisher: pick(
    ["Ediciones Faro", "Ediciones Faro Norte", "Editorial Brújula", "Ediciones Faro", "Libros del Valle"],
    i,
  ),
  date: `${2004 + Math.floor(i / 42) * 7 + ((i * 5) % 7)}-0${1 + (i % 9)}-15`,
  stars: 1 + ((i * 3 + Math.floor(i / 4)) % 5),
  shelfmark: 3000 + ((i * 389) % 997),
}));
const library = (dir, query) => sql(`${dir}/library/metadata.db`, query);
const calibre = (dir, port, ...args) => ({
  command: [`${VENV}/bin/cps`, "-i", "127.0.0.1", "-o", `${dir}/calibre-web.log`, ...args],
  cwd: dir,
  env: { ...process.env, CALIBRE_DBPATH: dir, CACHE_DIR: `${dir}/cache`, CALIBRE_PORT: port },
});
const calibreWeb = {
  name: "calibre-web",
  login: `user admin, password ${PASSWORD}`,
  async seed(dir) {
    write(dir, {
      "library/.keep": "",
      "books.json": JSON.stringify(BOOKS),
      // The library is made from Calibre-Web's own models, so Calibre is not needed.
      "seed.py": `import json, uuid, calibreweb
from datetime import datetime
from pathlib import Path
from cps import config_sql, db, ub
from sqlalchemy import Float, create_engine
from sqlalchemy.orm import Session
from werkzeug.security import generate_password_hash
ub.init_db("app.db")
config_sql.load_configuration(ub.session, config_sql.get_encryption_key(".")[0])
ub.session.query(ub.User).filter_by(name="admin").update({"locale": "es", "password": generate_password_hash("${PASSWORD}")})
ub.session.commit()
engine = create_engine("sqlite:///library/metadata.db").execution_options(schema_translate_map={"calibre": None})
db.Books.__table__.c.series_index.type = Float()  # As Calibre has it.
db.Base.metadata.create_all(engine)
session = Session(engine, autoflush=False)
session.add(db.Library_Id(uuid=str(uuid.uuid4())))
made = {}
def one(model, *args):
    if (model, args) not in made:
        made[model, args] = model(*args)
    return [made[model, args]]
for b in json.load(open("books.json")):
    added = datetime(2025, 1 + b["id"] * 7 % 12, 1 + b["id"] % 28)
    path = f"{b['author']}/{b['title']} ({b['id']})"
    Path("library", path).mkdir(parents=True)
    book = db.Books(b["title"], b["title"], b["author"], added, datetime.fromisoformat(b["date"]), 1.0, added, path, None, [], [])
    book.id, book.uuid = b["id"], str(uuid.uuid4())
    session.add(book)
    book.authors = one(db.Authors, b["author"], b["author"])
    book.tags = one(db.Tags, b["tag"])
    book.publishers = one(db.Publishers, b["publisher"], b["publisher"])
    book.ratings = one(db.Ratings, b["stars"] * 2)
    book.languages = one(db.Languages, "spa")
    book.comments = [db.Comments(f"<p>Ejemplar de consulta. Signatura {b['shelfmark']}.</p>", b["id"])]
session.commit()
`,
    });
    await finish({ ...calibre(dir, 1), command: [`${VENV}/bin/python`, "seed.py"] });
  },
  serve(dir, port) {
    sql(
      `${dir}/app.db`,
      `update settings set config_calibre_dir = '${dir}/library', config_port = ${port}, config_default_locale = 'es', config_ratelimiter = 0`,
    );
    return calibre(dir, port);
  },
  tasks: [
    {
      text: 'The second edition of "Rutas en bici de Navarra" is volume 4 of the series "Caminos del Norte". Record that, give it five stars, and add the tag Préstamo to the one it has.',
      check(dir) {
        const { id, title } = BOOKS.find((book) => book.title.startsWith("Rutas en bici de Navarra (2"));
        return (
          library(
            dir,
            "select b.id, title, s.name, series_index + 0.0, r.rating, t.name from books b join books_series_link sl on sl.book = b.id join series s on s.id = series join books_ratings_link rl on rl.book = b.id join ratings r on r.id = rl.rating join books_tags_link tl on tl.book = b.id join tags t on t.id = tag order by t.name",
          ) === ["Ciclismo", "Préstamo"].map((tag) => `${id}|${title}|Caminos del Norte|4.0|10|${tag}`).join("\n")
        );
      },
    },
    {
      text: 'Make a public shelf called "Salida de primavera" with all our books tagged Naturaleza that have at least four stars and came out in 2015 or later, and no others.',
      check: (dir) =>
        sql(
          `${dir}/app.db`,
          "select book_id from book_shelf_link l join shelf s on s.id = l.shelf where name = 'Salida de primavera' and is_public order by 1",
        ) ===
        BOOKS.filter(({ tag, stars, date }) => tag === "Naturaleza" && stars >= 4 && date >= "2015")
          .map(({ id }) => id)
          .join("\n"),
    },
    {
      text: "Of our atlases from the publisher Ediciones Faro (not Faro Norte), which came out most recently? Tell me only its shelfmark, the Signatura in its description.",
      check(dir, answer) {
        const [latest, ...others] = BOOKS.filter(
          ({ tag, publisher }) => tag === "Mapas" && publisher === "Ediciones Faro",
        ).toSorted((a, b) => b.date.localeCompare(a.date));
        return says(answer, latest.shelfmark) && !others.some(({ shelfmark }) => says(answer, shelfmark));
      },
    },
  ],
};

const TEAS = range(72).map((i) => ({
  title: `${pick(["Thé vert menthe", "Thé vert menthe bio", "Thé vert jasmin", "Thé noir bergamote", "Thé noir fumé", "Thé noir fumé bio", "Infusion verveine", "Infusion tilleul"], i)}, ${pick(["vrac", "boîte", "sachets"], i / 8)} ${pick([100, 250, 500], i / 24)} g`,
  category: pick(["Thés > Thés verts", "Thés > Thés noirs", "Infusions"], (i % 8) / 3),
  sku: `TH-${400 + i}`,
  price: ((450 + Math.floor(i / 24) * 600 + ((i * 131) % 397)) / 100).toFixed(2),
}));
const ORDERS = range(70).map((i) => ({
  number: 200100 + i * 3,
  customer: pick(["cafe-gare", "cafe-gare-sud", "hotel-port", "salon-halles", "cantine"], i),
  date: day(2025, 6 + i * 4),
  status: pick(["Expédiée", "Expédiée", "Annulée", "Expédiée"], i),
  lines: [
    { tea: pick([26, 2, 50, 34, 25, 26], i), quantity: 2 + ((i * 5) % 11) },
    { tea: 3 + (i % 3) * 8, quantity: 1 + (i % 4) },
  ],
}));
const shop = (dir, query) => sql(`${dir}/shop.db`, query);
const oscar = {
  name: "oscar",
  login: `email admin@example.com, password ${PASSWORD}`,
  async seed(dir) {
    write(dir, {
      "offline.py": OFFLINE,
      "shop.json": JSON.stringify([TEAS, ORDERS]),
      "trial_settings.py": `from pathlib import Path
import oscar
from oscar.defaults import *
HERE = Path(__file__).parent
SECRET_KEY = "${"trial".repeat(10)}"
ALLOWED_HOSTS = ["127.0.0.1"]
INSTALLED_APPS = oscar.INSTALLED_APPS + ["sorl.thumbnail"]
SITE_ID = 1
ROOT_URLCONF = "trial_urls"
LANGUAGE_CODE = "fr"
LANGUAGES = [("fr", "Français")]
TIME_ZONE = "UTC"
STATIC_URL = "/static/"
MEDIA_URL = "/media/"
MEDIA_ROOT = HERE / "media"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": HERE / "shop.db"}}
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": str(HERE / "index")}}
HAYSTACK_SIGNAL_PROCESSOR = "haystack.signals.BaseSignalProcessor"
AUTHENTICATION_BACKENDS = ["oscar.apps.customer.auth_backends.EmailBackend"]
MIDDLEWARE = [
    "offline.middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "oscar.apps.basket.middleware.BasketMiddleware",
]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": [
    "django.template.context_processors.request",
    "django.template.context_processors.i18n",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
    "oscar.apps.search.context_processors.search_form",
    "oscar.apps.checkout.context_processors.checkout",
    "oscar.apps.communication.notifications.context_processors.notifications",
    "oscar.core.context_processors.metadata",
]}}]
OSCAR_SHOP_NAME = "Comptoir des thés"
OSCAR_DEFAULT_CURRENCY = "EUR"
OSCAR_INITIAL_ORDER_STATUS = OSCAR_INITIAL_LINE_STATUS = "En attente"
OSCAR_ORDER_STATUS_PIPELINE = {"En attente": ("Expédiée", "Annulée"), "Expédiée": (), "Annulée": ()}
`,
      "trial_urls.py": `from django.apps import apps
from django.conf import settings
from django.urls import include, path, re_path
from django.views.static import serve
urlpatterns = [
    path("i18n/", include("django.conf.urls.i18n")),
    re_path("^media/(?P<path>.*)", serve, {"document_root": settings.MEDIA_ROOT}),
    path("", include(apps.get_app_config("oscar").urls[0])),
]
`,
      "seed.py": `import json, shutil, django
from decimal import Decimal
django.setup()
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.staticfiles import finders
from django.core.management import call_command
call_command("migrate", verbosity=0)
from oscar.apps.address.models import Country
from oscar.apps.basket.models import Basket
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.apps.catalogue.models import Product, ProductClass
from oscar.apps.partner.models import Partner
from oscar.apps.partner.strategy import Default
from oscar.test.factories import create_order
settings.MEDIA_ROOT.mkdir()
shutil.copy(finders.find("oscar/img/image_not_found.jpg"), settings.MEDIA_ROOT)
User.objects.create_superuser("admin", "admin@example.com", "${PASSWORD}")
for code, name in [("FR", "France"), ("BE", "Belgique"), ("LU", "Luxembourg"), ("CH", "Suisse")]:
    Country.objects.create(iso_3166_1_a2=code, printable_name=name, name=name, is_shipping_country=True)
kind, _ = [ProductClass.objects.create(name=name) for name in ["Thé et infusion", "Accessoire"]]
partner, _, _ = [Partner.objects.create(name=name) for name in ["Entrepôt Lyon", "Entrepôt Lille", "Entrepôt Lille Sud"]]
for name in ["Accessoires > Théières", "Accessoires > Théières en fonte", "Accessoires > Tasses"]:
    create_from_breadcrumbs(name)
teas, orders = json.load(open("shop.json"))
products = []
for tea in teas:
    product = Product.objects.create(title=tea["title"], upc=tea["sku"], product_class=kind)
    product.categories.add(create_from_breadcrumbs(tea["category"]))
    product.stockrecords.create(partner=partner, partner_sku=tea["sku"], price=Decimal(tea["price"]), num_in_stock=500)
    products.append(product)
for order in orders:
    user, _ = User.objects.get_or_create(username=order["customer"], email=order["customer"] + "@example.com")
    basket = Basket.objects.create(owner=user)
    basket.strategy = Default()
    for line in order["lines"]:
        basket.add_product(products[line["tea"]], line["quantity"])
    create_order(order["number"], basket, user, status=order["status"], date_placed=order["date"] + "T10:00Z").lines.update(status=order["status"])
call_command("rebuild_index", interactive=False, verbosity=0)
`,
    });
    await finish(django(VENV, dir, "seed.py"));
  },
  serve: (dir, port) => runserver(VENV, dir, port, "--insecure"),
  tasks: [
    {
      text: "Order from the shop three of the organic mint green tea (menthe bio), loose (vrac) in 250 g, and one verveine infusion in the 100 g boîte. Have it sent to Service Accueil (as first and last name), 12 rue des Halles, 1000 Bruxelles, Belgium. The shop asks for no payment.",
      check: (dir) =>
        shop(
          dir,
          "select partner_sku, quantity, first_name, last_name, lower(line1), postcode, line4, country_id from order_order o join order_line l on l.order_id = o.id join order_shippingaddress a on a.id = shipping_address_id where o.status = 'En attente' order by 1",
        ) ===
        ["TH-414|1", "TH-425|3"]
          .map((line) => `${line}|Service|Accueil|12 rue des halles|1000|Bruxelles|BE`)
          .join("\n"),
    },
    {
      text: 'In the shop\'s dashboard, add the accessory "Théière noire 0,8 l" with the description "Filtre inox inclus." to the category for cast-iron teapots (en fonte). Entrepôt Lille has 14 of them under the SKU AC-081, and the price is 39.90 euros.',
      check: (dir) =>
        /^Accessoire\|Théières en fonte\|Entrepôt Lille\|AC-081\|14\|39\.9\|EUR\|(<p>)?Filtre inox inclus\.(<\/p>)?$/.test(
          shop(
            dir,
            "select k.name, c.name, w.name, partner_sku, num_in_stock, price, price_currency, p.description from catalogue_product p join catalogue_productclass k on k.id = product_class_id join catalogue_productcategory pc on pc.product_id = p.id join catalogue_category c on c.id = category_id join partner_stockrecord s on s.product_id = p.id join partner_partner w on w.id = partner_id where title = 'Théière noire 0,8 l'",
          ),
        ),
    },
    {
      text: 'How many units of "Thé vert jasmin, vrac 250 g" has the customer cafe-gare@example.com ordered in all, leaving out cancelled orders? The orders are in the shop\'s dashboard. Answer with the number only.',
      check(dir, answer) {
        const units = ORDERS.filter(({ customer, status }) => customer === "cafe-gare" && status !== "Annulée")
          .flatMap(({ lines }) => lines)
          .filter(({ tea }) => TEAS[tea].title === "Thé vert jasmin, vrac 250 g")
          .reduce((sum, { quantity }) => sum + quantity, 0);
        return says(answer, units);
      },
    },
  ],
};

export default [labelStudio, actual, calibreWeb, oscar];
