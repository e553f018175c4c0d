import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { PASSWORD, pick, pip, range, run, same, says, sql, TOOLS, write } from "../common.mjs";

const VENV = `${TOOLS}/py-held-out-a`;
const SECOND_VENV = `${TOOLS}/py-held-out-b`;
const CLIENT = `${TOOLS}/node-held-out`;
const CONDA = `${TOOLS}/conda-held-out`;

async function installOthers() {
  // The client's page expects its libraries in its own folder.
  if (!existsSync(`${CLIENT}/package-lock.json`))
    await run([
      "npm",
      "install",
      "--prefix",
      CLIENT,
      "--install-strategy=shallow",
      "--ignore-scripts",
      "tryton-sao@8.0.11",
    ]);
  if (!existsSync(`${CONDA}/bin/syncthing`))
    await run(["micromamba", "create", "-y", "-p", CONDA, "-c", "conda-forge", "syncthing=2.0.15"]);
  await pip(
    SECOND_VENV,
    "trytond==8.0.12",
    "trytond_company==8.0.1",
    "trytond_country==8.0.0",
    "trytond_currency==8.0.0",
    "trytond_party==8.0.4",
    "trytond_product==8.0.2",
    "proteus==8.0.0",
    "optuna==5.1.0",
    "optuna-dashboard==0.21.0",
  );
}

export async function install() {
  await Promise.all([pip(VENV, "pretix==2026.10.1", "django==5.2.20"), installOthers()]);
}

const rows = (file, query) => JSON.parse(sql(file, `.mode json\n${query};`) || "[]").map(Object.values);
// A list of several numbers does not count as naming the right one.
const saysOnly = (answer, number) => answer.match(/\d+/g)?.length === 1 && says(answer, number);

const EVENTS = {
  lantern: "Lantern Festival",
  "lantern-preview": "Lantern Festival Preview",
  regatta: "Harbour Regatta",
  forum: "Makers Forum",
  "forum-spring": "Makers Forum Spring Edition",
};
const PASSES = { "Day pass": 18, "Day pass (reduced)": 11, "Weekend pass": 42, "Weekend pass (reduced)": 27 };
const MEALS = ["Standard", "Vegetarian", "Vegan", "Vegan, gluten-free"];
const PLACES = ["Hilltop", "Quayside", "Northgate", "Old Town", "Meadow", "Station Road", "Lakeside"];
const BODIES = ["School", "Library", "Choir", "Rowing Club", "Clinic"];
const ORDERS = [
  ...range(210).map((i) => ({
    event: pick(["regatta", "forum", "regatta", "forum", "forum-spring", "lantern"], i),
    company: `${pick(PLACES, i)} ${pick(BODIES, i / 7)}`,
    status: pick(["p", "p", "n", "p", "p", "c", "p", "n", "p", "p", "p"], i),
    tickets: range(1 + ((i * 3) % 5) / 2).map((j) => [
      pick(Object.keys(PASSES), i / 4 + j),
      pick(MEALS, ((i * 7 + j * 3) % 13) / 2),
    ]),
  })),
  ...[
    ["Riverside Library", "c", "Weekend pass", 3],
    ["Riverside Library", "n", "Weekend pass", 3],
    ["Riverside Library Friends", "n", "Weekend pass", 3],
    ["Riverside Library", "n", "Day pass", 7],
    ["Riverside Library", "p", "Day pass", 2],
  ].map(([company, status, pass, count]) => ({
    event: "regatta",
    company,
    status,
    tickets: range(count).map(() => [pass, "Standard"]),
  })),
].map((order, i) => ({
  ...order,
  code: range(5)
    .map((j) => pick("ABCDEFGHJKLMNPQRSTUVWXYZ379", createHash("sha256").update(`${i}`).digest()[j]))
    .join(""),
}));
const shop = (dir, query) => rows(`${dir}/db.sqlite3`, query);
const shopEnv = (dir, port = 80) => ({
  ...process.env,
  DJANGO_SETTINGS_MODULE: "trial_settings",
  PYTHONPATH: dir,
  PRETIX_CONFIG_FILE: `${dir}/pretix.cfg`,
  PRETIX_PRETIX_DATADIR: dir,
  PRETIX_PRETIX_URL: `http://127.0.0.1:${port}`,
});
const pretix = {
  name: "pretix",
  login: `email office@example.com, password ${PASSWORD}`,
  path: "/control/",
  async seed(dir) {
    write(dir, {
      "data.json": JSON.stringify({ EVENTS, PASSES, MEALS, ORDERS }),
      "pretix.cfg": "[django]\ndebug = false\n",
      "trial_settings.py": `from pretix.settings import *
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
DATABASES["default"]["OPTIONS"].update(timeout=30, transaction_mode="IMMEDIATE")
# Its migrations take minutes, so the tables are made from the models.
MIGRATION_MODULES = type("Without", (), {"__contains__": lambda *_: True, "__getitem__": lambda *_: None})()
`,
      "serve.py": `import sys
from django.conf import settings
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from django.views.static import serve
from django.contrib.staticfiles.handlers import StaticFilesHandler
class Collected(StaticFilesHandler):
    def serve(self, request):
        return serve(request, self.file_path(request.path), settings.STATIC_ROOT)
run("127.0.0.1", int(sys.argv[1]), Collected(get_wsgi_application()), threading=True)
`,
      "seed.py": `import django, json
from datetime import datetime, timedelta, timezone
from decimal import Decimal
django.setup()
from django.core.management import call_command
from django.core.management.commands.migrate import Command
from django.db import transaction
from django_scopes import scopes_disabled
from pretix.base.models import *
call_command(Command(), run_syncdb=True, skip_checks=True, verbosity=0)
data = json.load(open("data.json"))
with scopes_disabled(), transaction.atomic():
    organizer = Organizer.objects.create(name="Harbour Arts Trust", slug="harbour")
    team = Team.objects.create(organizer=organizer, name="Office", all_events=True, all_event_permissions=True, all_organizer_permissions=True)
    team.members.add(User.objects.create_user("office@example.com", "${PASSWORD}"))
    for n, (slug, name) in enumerate(data["EVENTS"].items()):
        start = datetime(2035, 9 - n, 14, 10, tzinfo=timezone.utc)
        event = Event.objects.create(organizer=organizer, slug=slug, name=name, currency="EUR", date_from=start, live=True, plugins="pretix.plugins.banktransfer")
        event.settings.locales = ["en"]
        items = {name: event.items.create(name=name, default_price=price, admission=True, position=i) for i, (name, price) in enumerate(data["PASSES"].items())}
        event.quotas.create(name="Visitors", size=500).items.set(items.values())
        question = event.questions.create(question="Lunch", type="C")
        question.items.set(items.values())
        meals = {name: question.options.create(answer=name, position=i) for i, name in enumerate(data["MEALS"])}
        Voucher.objects.create(event=event, code="STEWARDS", price_mode="percent", value=50, max_usages=10, item=items["Day pass"])
        for i, o in enumerate(data["ORDERS"]):
            if o["event"] != slug:
                continue
            total = Decimal(sum(data["PASSES"][name] for name, _ in o["tickets"]))
            order = Order.objects.create(event=event, code=o["code"], status=o["status"], total=total, locale="en",
                email=o["company"].lower().replace(" ", "-") + "@example.com", sales_channel=organizer.sales_channels.get(identifier="web"),
                datetime=datetime(2025, 3, 1, 9, tzinfo=timezone.utc) + timedelta(hours=17 * (i * 37 % 215)), expires=start)
            InvoiceAddress.objects.create(order=order, is_business=True, company=o["company"], name_parts={"_scheme": "full", "full_name": o["company"]})
            for j, (name, meal) in enumerate(o["tickets"], 1):
                position = OrderPosition.objects.create(order=order, item=items[name], price=Decimal(data["PASSES"][name]), positionid=j)
                position.answers.create(question=question, answer=meal).options.add(meals[meal])
            if o["status"] == "p":
                order.payments.create(provider="manual", amount=total, state="confirmed", payment_date=order.datetime)
            order.create_transactions(is_new=True)
`,
    });
    await run([`${VENV}/bin/python`, "seed.py"], { cwd: dir, env: shopEnv(dir) });
  },
  serve: (dir, port) => ({ command: [`${VENV}/bin/python`, "serve.py", port], env: shopEnv(dir, port) }),
  tasks: [
    {
      text: 'Riverside Library has paid at the counter for its three weekend passes for the Harbour Regatta. Mark that order as paid, and put the internal comment "Receipt 5521" on it.',
      check: (dir) =>
        same(
          shop(dir, "select code, status, comment from pretixbase_order")
            .map(([code, status, comment]) => [code, status, /receipt 5521/i.test(comment)])
            .toSorted(),
          ORDERS.map(({ code, status }, i) => (i === 211 ? [code, "p", true] : [code, status, false])).toSorted(),
        ),
    },
    {
      text: "For the Lantern Festival (not its preview), create the voucher code NEIGHBOURS. It gives 15 percent off the regular weekend pass only, can be used 40 times, and is valid until 31 August 2035 at 18:00.",
      check(dir) {
        const vouchers = shop(
          dir,
          `select code, slug, i.name, price_mode, value, max_usages, substr(valid_until, 1, 16)
          from pretixbase_voucher v join pretixbase_event e on e.id = v.event_id left join pretixbase_item i on i.id = item_id order by v.id`,
        );
        return same(vouchers, [
          ...Object.keys(EVENTS).map((slug) => ["STEWARDS", slug, "Day pass", "percent", 50, 10, null]),
          ["NEIGHBOURS", "lantern", "Weekend pass", "percent", 15, 40, "2035-08-31 18:00"],
        ]);
      },
    },
    {
      text: "The caterer of the Makers Forum (not the spring edition) asks how many vegan lunches to prepare, the gluten-free ones included. Count only tickets in orders that are paid. Answer with the number only.",
      check: (dir, answer) =>
        saysOnly(
          answer,
          ORDERS.filter(({ event, status }) => event === "forum" && status === "p")
            .flatMap(({ tickets }) => tickets)
            .filter(([, meal]) => meal.startsWith("Vegan")).length,
        ),
    },
  ],
};

const TRADES = ["Cartonajes", "Envases", "Transportes", "Panadería", "Hostal", "Cafetería", "Almacenes", "Bodegas"];
const LANDMARKS = ["del Puerto", "del Valle", "La Vega", "El Faro", "del Sur", "La Sierra", "El Molino", "La Plaza"];
const CITIES = ["Valencia", "Burgos", "Palencia", "Valencia", "Teruel", "Cuenca", "Valencia de Alcántara"];
const GROUPS = ["Proveedor de embalaje", "Cliente", "Proveedor de transporte", "Proveedor de embalaje", "Cliente"];
const PARTIES = [
  ...range(64).map((i) => ({
    name: `${pick(TRADES, i)} ${pick(LANDMARKS, i / 8)}`,
    group: pick(GROUPS, i),
    addresses: [[`Calle Mayor ${i + 2}`, `${20100 + i * 311}`, pick(CITIES, i)]],
  })),
  ...[
    ["Talleres del Norte", ["Calle del Río 4", "24001", "León"]],
    ["Talleres del Norte", ["Plaza del Mercado 1", "42002", "Soria"], ["Camino del Puente 12", "26006", "Logroño"]],
    ["Talleres del Noroeste", ["Camino del Puente 21", "26006", "Logroño"]],
  ].map(([name, ...addresses]) => ({ name, group: "Cliente", addresses })),
].map((party, i) => ({ ...party, phone: `910 000 ${100 + i}` }));
const PRODUCTS = ["Harina de trigo", "Harina de centeno", "Harina de espelta", "Sémola", "Azúcar", "Sal marina"].map(
  (name, i) => ({ name, code: `MP-${110 + i}`, price: (1.2 + i * 0.35).toFixed(2) }),
);
const erp = (dir, query) => rows(`${dir}/erp.sqlite`, query);
const erpEnv = (dir) => ({ ...process.env, TRYTOND_CONFIG: `${dir}/trytond.conf`, TRYTOND_DATABASE__PATH: dir });
const tryton = {
  name: "tryton",
  login: `user admin, password ${PASSWORD}`,
  async seed(dir) {
    write(dir, {
      "data.json": JSON.stringify({ PARTIES, PRODUCTS }),
      "erp.sqlite": "",
      password: PASSWORD,
      "trytond.conf": `[database]\nuri = sqlite://\n[web]\nroot = ${CLIENT}/node_modules/tryton-sao\n`,
      "seed.py": `import json, os
from decimal import Decimal
from proteus import Model, config
session = config.set_trytond("sqlite:///erp", config_file=os.environ["TRYTOND_CONFIG"])
data = json.load(open("data.json"))
def make(model, **values):
    record = Model.get(model)(**values)
    record.save()
    return record
find = lambda model, field, value: Model.get(model).find([(field, "=", value)])[0]
company = make("company.company", party=make("party.party", name="Obrador Central"), currency=make("currency.currency", name="Euro", code="EUR", symbol="€"))
user = find("res.user", "login", "admin")
user.companies.append(company)
user.company = company
user.language = find("ir.lang", "code", "es")
while user.actions:
    user.actions.pop()
user.save()
for item in Model.get("ir.module.config_wizard.item").find():
    item.state = "done"
    item.save()
session._context = {**Model.get("res.user").get_preferences(True, {}), "language": "en"}
groups = {name: make("party.category", name=name).id for name in ${JSON.stringify([...new Set(GROUPS)])}}
Model.get("party.party")._proxy.create([{
    "name": p["name"],
    "categories": [("add", [groups[p["group"]]])],
    "addresses": [("create", [{"street_unstructured": street, "postal_code": code, "city": city} for street, code, city in p["addresses"]])],
    "contact_mechanisms": [("create", [{"type": "phone", "value": p["phone"]}])],
} for p in data["PARTIES"]], session.context)
kinds = [make("product.category", name=name).id for name in ["Materias primas", "Materias primas ecológicas", "Embalaje"]]
for p in data["PRODUCTS"]:
    template = make("product.template", name=p["name"], code=p["code"], type="goods", default_uom=find("product.uom", "symbol", "kg"), list_price=Decimal(p["price"]))
    template.categories.append(Model.get("product.category")(kinds[0]))
    template.save()
`,
    });
    const options = { cwd: dir, env: { ...erpEnv(dir), TRYTONPASSFILE: `${dir}/password` } };
    const setup = "-d erp -u party product company --activate-dependencies -l es --email admin@example.com";
    await run([`${SECOND_VENV}/bin/trytond-admin`, ...setup.split(" ")], options);
    await run([`${SECOND_VENV}/bin/python`, "seed.py"], options);
  },
  serve: (dir, port) => ({
    command: [`${SECOND_VENV}/bin/trytond`, "-d", "erp"],
    env: { ...erpEnv(dir), TRYTOND_WEB__LISTEN: `127.0.0.1:${port}` },
  }),
  tasks: [
    {
      text: "Our customer Talleres del Norte has moved its Logroño branch to Avenida de la Estación 30, 26500 Calahorra. Correct that address; any other address of theirs stays as it is.",
      check: (dir) =>
        same(
          erp(
            dir,
            `select p.name, trim(street_unstructured), postal_code, city from party_address a join party_party p on p.id = party
            where a.active and p.active and city != '' order by p.id, a.id`,
          ),
          PARTIES.flatMap(({ name, addresses }) =>
            addresses.map((address) =>
              address[0] === "Camino del Puente 12"
                ? [name, "Avenida de la Estación 30", "26500", "Calahorra"]
                : [name, ...address],
            ),
          ),
        ),
    },
    {
      text: 'Add the product "Harina de espelta ecológica" with the code MP-240. It is goods, measured in kilograms, with a list price of 3.85 euros, and belongs only in the category of organic raw materials (Materias primas ecológicas).',
      check: (dir) =>
        same(
          erp(
            dir,
            `select t.name, t.code, t.type, u.symbol,
              (select printf('%.2f', cast(list_price as text)) from product_list_price where template = t.id and list_price is not null),
              (select group_concat(c.name) from "product_template-product_category" join product_category c on c.id = category where template = t.id)
            from product_template t join product_uom u on u.id = default_uom where t.active order by t.id`,
          ),
          [
            ...PRODUCTS.map(({ name, code, price }) => [name, code, "goods", "kg", price, "Materias primas"]),
            ["Harina de espelta ecológica", "MP-240", "goods", "kg", "3.85", "Materias primas ecológicas"],
          ],
        ),
    },
    {
      text: "What is the phone number of our one transport supplier (category Proveedor de transporte) whose name begins with Envases and who is in Burgos? Answer with the number only.",
      check: (dir, answer) =>
        same(
          PARTIES.filter(
            ({ name, group, addresses }) =>
              name.startsWith("Envases") && group === "Proveedor de transporte" && addresses[0][2] === "Burgos",
          ).map(({ phone }) => phone.replace(/\D/g, "")),
          [answer.replace(/\D/g, "")],
        ),
    },
  ],
};

const DEVICES = ["Backup box", "Reception PC", "Reception PC 2", "Reception tablet", "Van tablet", "Van tablet spare"];
const FOLDERS = [
  ["Bookings", "office/bookings", 12, [0, 1, 3]],
  ["Bookings archive", "office/bookings-archive", 31, [0, 3]],
  ["Drawings", "workshop/drawings", 18, [0]],
  ["Drawings (clients)", "clients/drawings", 9, [0, 5]],
  ["Drawings (print)", "workshop/drawings-print", 14, [0]],
  ["Letters", "office/letters", 26, [1]],
  ["Manuals", "field/manuals", 47, [0, 4, 5]],
  ["Price lists", "office/prices", 7, [0, 2]],
  ["Routes", "field/routes", 23, [4]],
  ["Site photos", "field/photos", 68, [0, 4]],
  ["Site photos 2024", "field/photos-2024", 55, [0, 5]],
].map(([label, path, files, shared], i) => ({
  id: `f${(46656 + i * 7919).toString(36)}-${(1679616 + i * 104729).toString(36)}`,
  label,
  path,
  files,
  devices: shared.map((n) => DEVICES[n]),
}));
// The older form of an ID, which has no check characters.
const deviceId = (name) =>
  `${[...createHash("sha512").update(name).digest().subarray(0, 51)].map((n) => pick("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", n)).join("")}A`;
function syncConfig(dir) {
  const xml = readFileSync(`${dir}/state/config.xml`, "utf8").replace(/<defaults>.*<\/defaults>/s, "");
  const names = new Map([...xml.matchAll(/<device id="([^"]+)" name="([^"]*)"/g)].map(([, id, name]) => [id, name]));
  const folders = FOLDERS.map(({ id, path }) => {
    const text = xml.match(new RegExp(`<folder id="${id}".*?</folder>`, "s"))?.[0] ?? "";
    const ignores = `${dir}/${path}/.stignore`;
    return {
      devices: [...text.matchAll(/<device id="([^"]+)"/g)]
        .map(([, device]) => names.get(device))
        .filter((name) => DEVICES.includes(name))
        .toSorted(),
      versioning: text.match(/<versioning type="(\w+)"/)?.[1],
      keep: text.match(/key="keep" val="(\d+)"/)?.[1],
      ignores: existsSync(ignores) ? readFileSync(ignores, "utf8").split(/\s+/).filter(Boolean) : [],
    };
  });
  return { devices: [...names.values()].filter((name) => DEVICES.includes(name)).toSorted(), folders };
}
const syncthing = {
  name: "syncthing",
  async seed(dir) {
    await run([`${CONDA}/bin/syncthing`, "generate", "--home", `${dir}/state`, "--no-port-probing"]);
    const generated = readFileSync(`${dir}/state/config.xml`, "utf8");
    // It must neither look for other devices nor report to any host.
    const options = {
      listenAddress: "tcp://127.0.0.1:0",
      globalAnnounceEnabled: false,
      localAnnounceEnabled: false,
      relaysEnabled: false,
      natEnabled: false,
      crashReportingEnabled: false,
      startBrowser: false,
      setLowPriority: false,
      urAccepted: -1,
      autoUpgradeIntervalH: 0,
      stunKeepaliveStartS: 0,
      releasesURL: "",
    };
    write(dir, {
      "state/config.xml": `${generated.match(/<configuration[^>]*>/)[0]}
${FOLDERS.map(
  ({ id, label, path, devices }) =>
    `<folder id="${id}" label="${label}" path="~/${path}" type="sendreceive" rescanIntervalS="3600" fsWatcherEnabled="false">${devices.map((name) => `<device id="${deviceId(name)}"></device>`).join("")}</folder>`,
).join("\n")}
<device id="${generated.match(/<device id="([^"]+)"/)[1]}" name="Office server"></device>
${DEVICES.map((name) => `<device id="${deviceId(name)}" name="${name}"><address>dynamic</address></device>`).join("\n")}
<gui enabled="true" tls="false"></gui>
<options>${Object.entries(options)
        .map(([key, value]) => `<${key}>${value}</${key}>`)
        .join("")}</options>
</configuration>
`,
    });
    for (const { label, path, files } of FOLDERS)
      write(`${dir}/${path}`, {
        ".stfolder/marker": "",
        ...Object.fromEntries(range(files).map((i) => [`${i + 1}.txt`, `${label}\n`.repeat(40 + i)])),
      });
    write(dir, { "workshop/drawings/.stignore": "Thumbs.db\n" });
  },
  serve: (dir, port) => ({
    command: [
      `${CONDA}/bin/syncthing`,
      "serve",
      `--home=${dir}/state`,
      `--gui-address=127.0.0.1:${port}`,
      "--no-browser",
      "--no-upgrade",
    ],
    env: { ...process.env, HOME: dir },
  }),
  tasks: [
    {
      text: "Reception PC has been replaced by Reception PC 2. Share everything that the old one gets with the new one too, which keeps what it already has, and then remove the old device.",
      check(dir) {
        const { devices, folders } = syncConfig(dir);
        return (
          same(devices, DEVICES.filter((name) => name !== "Reception PC").toSorted()) &&
          same(
            folders.map((folder) => folder.devices),
            FOLDERS.map((folder) =>
              folder.devices.map((name) => (name === "Reception PC" ? "Reception PC 2" : name)).toSorted(),
            ),
          )
        );
      },
    },
    {
      text: "For the folder that is stored in workshop/drawings, keep the last 8 versions of each file, and stop syncing files that match *.bak, in addition to what it already ignores.",
      check: (dir) =>
        syncConfig(dir).folders.every(({ versioning, keep, ignores }, i) =>
          FOLDERS[i].path === "workshop/drawings"
            ? versioning === "simple" && keep === "8" && same(ignores.toSorted(), ["*.bak", "Thumbs.db"])
            : !versioning && ignores.length === 0,
        ),
    },
    {
      text: "How many files are there in all in the folders that are shared with the van tablet (not the spare one)? Answer with the number only.",
      check: (dir, answer) =>
        saysOnly(
          answer,
          FOLDERS.filter(({ devices }) => devices.includes("Van tablet")).reduce((all, { files }) => all + files, 0),
        ),
    },
  ],
};

const STUDIES = [
  ["churn-forest", 24],
  ["churn-forest-v2", 70],
  ["churn-forest-v2-smoke", 6],
  ["demand-net", 40],
  ["demand-net-weekly", 90],
  ["demand-net-weekly-old", 30],
  ["route-solver-a", 12],
  ["route-solver-b", 35],
  ["route-solver-c", 19],
].map(([name, count], n) => ({
  name,
  trials: range(count).map((i) => ({
    value: (1200 + (((i + 3) * 7919 + n * 613) % 4001)) / 10000,
    failed: i % 13 === 7,
    params: {
      sampling: pick(["uniform", "stratified", "weighted"], i + n + i / 7),
      depth: 2 + ((i * 5 + n) % 11),
      rate: (1 + ((i * 37 + n) % 97)) / 1000,
    },
  })),
}));
const ranked = (study) =>
  STUDIES.find(({ name }) => name === study)
    .trials.map((trial, number) => ({ ...trial, number }))
    .filter(({ failed }) => !failed)
    .toSorted((a, b) => a.value - b.value);
const lab = (dir, query) => rows(`${dir}/studies.db`, query);
const optunaDashboard = {
  name: "optuna",
  async seed(dir) {
    write(dir, {
      "studies.json": JSON.stringify(STUDIES),
      "seed.py": `import json, optuna
from optuna.distributions import *
from optuna.trial import TrialState, create_trial
storage = optuna.storages.RDBStorage("sqlite:///studies.db")
space = {"sampling": CategoricalDistribution(["uniform", "stratified", "weighted"]), "depth": IntDistribution(2, 12), "rate": FloatDistribution(0.001, 0.1)}
for s in json.load(open("studies.json")):
    optuna.create_study(storage=storage, study_name=s["name"], direction="minimize").add_trials(
        create_trial(params=t["params"], distributions=space, **({"state": TrialState.FAIL} if t["failed"] else {"value": t["value"]}))
        for t in s["trials"])
`,
      "serve.py": `import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server
from optuna_dashboard import wsgi
dashboard = wsgi("sqlite:///studies.db")
# Its page names fonts on another host. This keeps a browser from asking for them.
POLICY = ("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
def app(environ, start):
    head = []
    body = dashboard(environ, lambda status, headers, *rest: head.extend([status, headers]))
    status, headers = head
    # Its page reads every reply as JSON, and would take an empty one for a failure.
    if status.startswith("204"):
        status, headers, body = "200 OK", [("Content-Type", "application/json")], [b"{}"]
    start(status, [*headers, POLICY])
    return body
class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
make_server("127.0.0.1", int(sys.argv[1]), app, Server).serve_forever()
`,
    });
    await run([`${SECOND_VENV}/bin/python`, "seed.py"], { cwd: dir });
  },
  serve: (dir, port) => ({ command: [`${SECOND_VENV}/bin/python`, "serve.py", port] }),
  tasks: [
    {
      text: "Of the three route-solver studies, rename the one with the most trials to route-solver-final, and delete the one with the fewest.",
      check: (dir) =>
        same(
          lab(dir, "select study_name, count(trial_id) from studies left join trials using (study_id) group by 1"),
          STUDIES.filter(({ name }) => name !== "route-solver-a")
            .map(({ name, trials }) => [name === "route-solver-b" ? "route-solver-final" : name, trials.length])
            .toSorted(([a], [b]) => (a < b ? -1 : 1)),
        ),
    },
    {
      text: 'In the study churn-forest-v2, save the note "Chosen for rollout" on the best trial (on that trial, not on the study as a whole).',
      check(dir) {
        const notes = lab(
          dir,
          `select study_name, number, trim(json_extract(value_json, '$')) from study_system_attributes a join studies using (study_id)
          left join trials t on a.key = 'dashboard:' || t.trial_id || ':note_str:0' where a.key like '%note_str%' and value_json != '""'`,
        );
        return same(notes, [["churn-forest-v2", ranked("churn-forest-v2")[0].number, "Chosen for rollout"]]);
      },
    },
    {
      text: "In the study demand-net-weekly, which completed trial has the lowest objective value among those with weighted sampling and a depth of at most 5? Answer with the trial's number only.",
      check: (dir, answer) =>
        saysOnly(
          answer,
          ranked("demand-net-weekly").find(({ params }) => params.sampling === "weighted" && params.depth <= 5).number,
        ),
    },
  ],
};

export default [pretix, tryton, syncthing, optunaDashboard];
