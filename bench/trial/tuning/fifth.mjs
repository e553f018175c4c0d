import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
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

const VENV = `${TOOLS}/py-fifth-a`;
// One app needs a newer SQLAlchemy than another allows.
const SECOND_VENV = `${TOOLS}/py-fifth-b`;

export async function install() {
  await Promise.all([
    pip(
      VENV,
      "Trac==1.6",
      "setuptools==65.5.0",
      "babel==2.19.0",
      "ihatemoney==7.2.1",
      "jupyterlab==4.7.0",
      "ipykernel==7.4.0",
    ),
    pip(SECOND_VENV, "prefect==3.10.0", "fastapi==0.165.2", "sqlalchemy==2.1.10"),
  ]);
}

const day = (n) => new Date(Date.UTC(2025, 0, n)).toISOString().slice(0, 10);
const sum = (numbers) => numbers.reduce((all, number) => all + number, 0);
const rows = (file, query) => JSON.parse(sql(file, `.mode json\n${query};`) || "[]");
// The apps in German and Dutch write a decimal comma, and an answer may copy it.
const saysDecimal = (answer, number) => says(answer.replace(/,(?=\d{1,2}\b)/g, "."), number);

const COMPONENTS = ["Kasse", "Kasse Mobil", "Lager", "Lager-Import", "Webshop"];
const MILESTONES = ["2.3", "2.4", "2.4.1", "2.5"];
const SUBJECTS = {
  Fehler: ["Suche findet keine Umlaute", "Export bricht ab", "Summe falsch gerundet", "Anmeldung läuft zu früh ab"],
  Wunsch: ["Filter merken", "Export als Tabelle", "Größere Schrift"],
  Aufgabe: ["Hilfetexte prüfen", "Testdaten erneuern"],
};
const BRANCHES = ["Bremen", "Kassel", "Ulm", "Erfurt", "Trier", "Passau", "Kiel", "Gera", "Hof", "Celle", "Fulda"];
const PRINTER_REPORTS = {
  17: ["Bondrucker druckt jeden Bon doppelt", "Nach einer Barzahlung kommen zwei Bons.", true],
  41: ["Bon kommt zweimal aus dem Drucker", "Nach jeder Kartenzahlung wird der Bon zweimal gedruckt.", false],
  66: ["Bondrucker druckt leeren Bon", "Nach einer Kartenzahlung bleibt der Bon leer.", false],
  93: ["Doppelter Bon bei Gutscheinen", "Wird ein Gutschein eingelöst, kommen zwei Bons.", false],
  128: ["Doppelter Bon an Kasse 3", "Der Drucker gibt bei Kartenzahlung zwei gleiche Bons aus.", false],
};
const TICKETS = range(160).map((i) => {
  const type = pick(["Fehler", "Wunsch", "Fehler", "Aufgabe", "Fehler", "Fehler", "Wunsch"], i);
  const resolution = pick(["", "fixed", "", "", "fixed", "", "wontfix", "", "", "fixed", ""], i);
  const ticket = {
    id: i + 1,
    type,
    component: pick(COMPONENTS, i),
    milestone: pick(["2.4", "2.3", "2.4", "2.5"], i / 5 + (i % 3)),
    summary: `${pick(SUBJECTS[type], i / 3)} (Filiale ${pick(BRANCHES, i / 2)})`,
    description: `Gemeldet aus der Filiale ${pick(BRANCHES, i / 2)}.`,
    priority: pick(["normal", "niedrig", "normal", "hoch"], i / 2),
    status: resolution ? "closed" : pick(["new", "assigned", "accepted", "reopened"], i / 3),
    resolution,
    reporter: pick(["hotline", "filialleitung", "einkauf"], i),
    owner: pick(["entwicklung", "betrieb"], i),
    stunden: String(2 + ((i * 7) % 19)),
  };
  if (!PRINTER_REPORTS[ticket.id]) return ticket;
  const [summary, description, closed] = PRINTER_REPORTS[ticket.id];
  return {
    ...ticket,
    summary,
    description,
    type: "Fehler",
    component: "Kasse",
    milestone: "2.5",
    priority: "normal",
    status: closed ? "closed" : "new",
    resolution: closed ? "fixed" : "",
  };
});
const tracker = (dir, query) => rows(`${dir}/env/db/trac.db`, query);
const trac = {
  name: "trac",
  async seed(dir) {
    write(dir, {
      "tickets.json": JSON.stringify(TICKETS),
      "seed.py": `import json, os
from datetime import datetime, timedelta, timezone
from trac.env import Environment
from trac.perm import PermissionSystem
from trac.ticket.model import Ticket
from trac.wiki.model import WikiPage
env = Environment(os.path.abspath("env"), create=True, options=[
    ("project", "name", "Filialsoftware"),
    ("header_logo", "src", ""),
    ("trac", "database", "sqlite:db/trac.db"),
    ("trac", "default_language", "de"),
    ("ticket", "default_type", "Fehler"),
    ("ticket", "default_priority", "normal"),
    ("ticket-custom", "stunden", "text"),
    ("ticket-custom", "stunden.label", "Aufwand (Stunden)"),
])
PermissionSystem(env).grant_permission("anonymous", "TRAC_ADMIN")
with env.db_transaction as db:
    for table in ["component", "milestone", "version"]:
        db(f"delete from {table}")
    db("delete from enum where type in ('priority', 'ticket_type')")
    for name in ${JSON.stringify(COMPONENTS)}:
        db("insert into component (name) values (%s)", [name])
    for name in ${JSON.stringify(MILESTONES)}:
        db("insert into milestone (name, due, completed) values (%s, 0, 0)", [name])
    for kind, names in [("priority", ["kritisch", "hoch", "normal", "niedrig"]), ("ticket_type", ["Fehler", "Wunsch", "Aufgabe"])]:
        for rank, name in enumerate(names, 1):
            db("insert into enum (type, name, value) values (%s, %s, %s)", [kind, name, rank])
page = WikiPage(env, "WikiStart")
page.text = "= Filialsoftware =\\nFehler und Wünsche zu Kasse, Lager und Webshop."
page.save("betrieb", "")
for values in json.load(open("tickets.json")):
    ticket = Ticket(env)
    ticket.populate(values)
    ticket.insert(datetime(2025, 1, 6, 9, tzinfo=timezone.utc) + timedelta(days=2 * values["id"]))
`,
    });
    await run([`${VENV}/bin/python`, "seed.py"], { cwd: dir });
  },
  serve: (dir, port) => ({ command: [`${VENV}/bin/tracd`, "-s", "-b", "127.0.0.1", "-p", port, `${dir}/env`] }),
  tasks: [
    {
      text: 'Release 2.4 goes out without the remaining checkout fixes. Move all bugs (Fehler) of the component Kasse that are planned for 2.4 and not closed yet to 2.4.1, with the comment "Verschoben wegen Inventur" on each. Kasse Mobil is not affected.',
      check(dir) {
        const moves = ({ type, component, milestone, status }) =>
          type === "Fehler" && component === "Kasse" && milestone === "2.4" && status !== "closed";
        const now = tracker(
          dir,
          "select milestone, status, exists (select 1 from ticket_change where ticket = id and field = 'comment' and newvalue like '%Verschoben wegen Inventur%') commented from ticket order by id",
        );
        return TICKETS.every((ticket, i) =>
          moves(ticket)
            ? same(now[i], { milestone: "2.4.1", status: ticket.status, commented: 1 })
            : now[i]?.milestone === ticket.milestone,
        );
      },
    },
    {
      text: "Two open tickets report the same thing: the receipt (Bon) is printed twice after a card payment (Kartenzahlung). Close the newer one as a duplicate, with a comment that gives the number of the older one, and raise the older one to the highest priority.",
      check(dir) {
        const comments = tracker(dir, "select newvalue from ticket_change where ticket = 128 and field = 'comment'");
        return (
          comments.some(({ newvalue }) => says(newvalue, 41)) &&
          same(
            tracker(
              dir,
              `select id, status, coalesce(resolution, '') resolution, priority from ticket where id in (${Object.keys(PRINTER_REPORTS)}) order by id`,
            ).map(Object.values),
            [
              [17, "closed", "fixed", "normal"],
              [41, "new", "", "kritisch"],
              [66, "new", "", "normal"],
              [93, "new", "", "normal"],
              [128, "closed", "duplicate", "normal"],
            ],
          )
        );
      },
    },
    {
      text: "How many hours of effort are recorded in all on the tickets of the component Lager (without Lager-Import) that were closed as fixed? Answer with the number only.",
      check: (dir, answer) =>
        says(
          answer,
          sum(
            TICKETS.filter(({ component, resolution }) => component === "Lager" && resolution === "fixed").map(
              ({ stunden }) => +stunden,
            ),
          ),
        ),
    },
  ],
};

const STUDIOS = ["Atelier Noord", "Atelier Noordoost", "Atelier Zuid", "Drukkerij", "Houtwerkplaats", "Fotostudio"];
const COSTS = ["Koffie", "Koffiefilters", "Schoonmaak", "Schoonmaakmiddelen", "Printpapier", "Lunch", "Afvalzakken"];
const BILLS = [
  ...range(150).map((i) => ({
    what: pick(COSTS, i),
    date: day(3 + Math.floor(i * 2.4)),
    payer: pick(STUDIOS.slice(0, 5), i + Math.floor(i / 11)),
    amount: (650 + ((i * 7919) % 5003)) / 100,
    owers: i % 4 ? STUDIOS : STUDIOS.slice(0, 4),
  })),
  ...[
    ["Reparatie verwarming", "2025-02-11", "Drukkerij", 184.5],
    ["Reparatie verwarming", "2025-02-13", "Drukkerij", 184.5],
    ["Reparatie verwarming zolder", "2025-02-20", "Drukkerij", 96],
    ["Reparatie verwarming", "2025-11-18", "Drukkerij", 184.5],
  ].map(([what, date, payer, amount]) => ({ what, date, payer, amount, owers: STUDIOS })),
];
const billsOf = (dir) =>
  rows(
    `${dir}/budget.db`,
    `select what, date, name payer, amount, bill_type type,
      (select json_group_array(name) from billowers join person on id = person_id where bill_id = b.id) owers
    from bill b join person p on p.id = payer_id order by date, b.id`,
  ).map((bill) => ({ ...bill, owers: JSON.parse(bill.owers).toSorted() }));
const iHateMoney = {
  name: "ihatemoney",
  login: `project werfhuis, private code ${PASSWORD}`,
  path: "/authenticate?project_id=werfhuis",
  async seed(dir) {
    write(dir, {
      "bills.json": JSON.stringify(BILLS),
      "settings.cfg": `import os
SQLALCHEMY_DATABASE_URI = "sqlite:///" + os.path.abspath("budget.db")
SECRET_KEY = "${"trial".repeat(10)}"
SESSION_COOKIE_SECURE = False
ACTIVATE_DEMO_PROJECT = False
MAIL_SUPPRESS_SEND = True
`,
      "site_app.py": `import os
from flask import session
from ihatemoney.currency_convertor import CurrencyConverter
from ihatemoney.run import create_app
os.environ["IHATEMONEY_SETTINGS_FILE_PATH"] = os.path.abspath("settings.cfg")
# Otherwise it asks another host for exchange rates.
CurrencyConverter.get_rates = lambda self: {"EUR": 1.0, "XXX": 1.0}
app = create_app()
# It has no setting for the language, only the choice of each visitor.
def dutch():
    session.setdefault("lang", "nl")
app.before_request_funcs.setdefault(None, []).insert(0, dutch)
`,
      "seed.py": `import json
from datetime import date
from site_app import app
from ihatemoney.models import Bill, Person, Project, db
from werkzeug.security import generate_password_hash
with app.test_request_context():
    project = Project(id="werfhuis", name="Het Werfhuis", password=generate_password_hash("${PASSWORD}"), contact_email="beheer@example.com", default_currency="XXX")
    members = {name: Person(name=name, project=project) for name in ${JSON.stringify(STUDIOS)}}
    db.session.add_all([project, *members.values()])
    db.session.commit()
    for b in json.load(open("bills.json")):
        db.session.add(Bill(amount=b["amount"], date=date.fromisoformat(b["date"]), what=b["what"], payer_id=members[b["payer"]].id,
            owers=[members[name] for name in b["owers"]], original_currency="XXX", project_default_currency="XXX"))
    db.session.commit()
`,
    });
    await run([`${VENV}/bin/python`, "seed.py"], { cwd: dir });
  },
  serve: (dir, port) => ({
    command: [`${VENV}/bin/flask`, "--app", "site_app", "run", "--host", "127.0.0.1", "--port", port],
  }),
  tasks: [
    {
      text: 'A new tenant, Keramiek, has joined our shared building and counts double when costs are split. Add them, then record that they paid 312.40 for "Afzuiginstallatie" on 9 December 2025, to be shared only by themselves, Houtwerkplaats and Atelier Noord.',
      check: (dir) =>
        sql(`${dir}/budget.db`, "select name, weight from person where weight != 1") === "Keramiek|2.0" &&
        same(
          billsOf(dir)
            .filter(({ what }) => /afzuiginstallatie/i.test(what))
            .map(({ date, payer, amount, type, owers }) => [date, payer, amount, type, owers]),
          [["2025-12-09", "Keramiek", 312.4, "EXPENSE", ["Atelier Noord", "Houtwerkplaats", "Keramiek"]]],
        ),
    },
    {
      text: "The heating repair (Reparatie verwarming) of February 2025 was entered twice. Remove the later of the two entries. In the one that stays, the amount should be 148.50, and Fotostudio should not share in it.",
      check(dir) {
        const bills = billsOf(dir);
        const repairs = bills.filter(({ what }) => what.startsWith("Reparatie"));
        const everyone = STUDIOS.toSorted();
        return (
          bills.filter(({ what }) => COSTS.includes(what)).length === 150 &&
          same(
            repairs.map(({ date, payer, amount, owers }) => [date, payer, amount, owers]),
            [
              ["2025-02-11", "Drukkerij", 148.5, everyone.filter((name) => name !== "Fotostudio")],
              ["2025-02-20", "Drukkerij", 96, everyone],
              ["2025-11-18", "Drukkerij", 184.5, everyone],
            ],
          )
        );
      },
    },
    {
      text: "How much has Atelier Noord paid in all for the cleaning (Schoonmaak), not counting cleaning supplies? Answer with the amount only.",
      check: (dir, answer) =>
        saysDecimal(
          answer,
          sum(
            BILLS.filter(({ what, payer }) => what === "Schoonmaak" && payer === "Atelier Noord").map(
              ({ amount }) => amount,
            ),
          ).toFixed(2),
        ),
    },
  ],
};

const DEPLOYMENTS = [
  ["sync-orders", "eu-nightly"],
  ["sync-orders", "eu-nightly-staging"],
  ["sync-orders", "us-nightly"],
  ["sync-refunds", "eu-nightly"],
  ["sync-refunds", "us-nightly"],
  ["export-stock", "warehouse-leeds"],
  ["export-stock", "warehouse-leeds-test"],
].map(([flow, name]) => ({ flow, name }));
const RUNS = range(126).map((i) => ({
  ...pick(DEPLOYMENTS, i),
  title: `${pick(["amber", "brisk", "calm", "dusty", "eager", "fancy", "gentle", "hazy", "icy", "jolly", "keen"], i)}-${pick(["otter", "heron", "lynx", "gecko", "marten", "puffin", "bison", "newt", "stoat", "crane", "tapir", "finch", "koala"], i)}`,
  state: pick(["Completed", "Failed", "Completed", "Crashed", "Completed", "Failed", "Completed", "Cancelled"], i),
  minutesAgo: (126 - i) * 60,
  batch: 41000 + ((i * 7919) % 8999),
}));
const PARAMETERS = { batch_size: 500, dry_run: false, target: "warehouse" };
const CRON = { cron: "0 2 * * *", timezone: "UTC" };
const orchestrator = (dir, query) => rows(`${dir}/prefect.db`, query);
const prefect = {
  name: "prefect",
  async seed(dir) {
    write(dir, {
      // A bulk change sends its requests at once. On SQLite most would fail, unless each first waits for the write lock.
      "site_app.py": `from prefect.server.api.server import create_app
from prefect.server.database.configurations import AioSqliteConfiguration
begin = AioSqliteConfiguration.begin_transaction
AioSqliteConfiguration.begin_transaction = lambda self, session, with_for_update=False: begin(self, session, True)
app = create_app(webserver_only=True)
`,
    });
    const port = await freePort();
    const server = launch(prefect.serve(dir, port), dir);
    const ended = once(server, "exit");
    server.ref();
    async function post(path, body) {
      const response = await fetch(`http://127.0.0.1:${port}/api/${path}/`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${path}: ${text}`);
      return text && JSON.parse(text);
    }
    try {
      await answers(`http://127.0.0.1:${port}/api/health`);
      const ids = {};
      for (const { flow, name } of DEPLOYMENTS) {
        const { id: flow_id } = await post("flows", { name: flow });
        const { id: deployment_id } = await post("deployments", {
          flow_id,
          name,
          entrypoint: `flows.py:${flow.replace("-", "_")}`,
          parameters: PARAMETERS,
          parameter_openapi_schema: {
            title: "Parameters",
            type: "object",
            properties: {
              batch_size: { title: "batch_size", type: "integer", position: 0 },
              dry_run: { title: "dry_run", type: "boolean", position: 1 },
              target: { title: "target", type: "string", position: 2 },
            },
          },
          schedules: [{ active: true, schedule: CRON }],
        });
        ids[`${flow}/${name}`] = { flow_id, deployment_id };
      }
      for (const { flow, name, title, state, batch } of RUNS) {
        const { id } = await post("flow_runs", {
          ...ids[`${flow}/${name}`],
          name: title,
          parameters: PARAMETERS,
          state: { type: state.toUpperCase(), name: state },
        });
        const lines = [
          [20, "Connected to the source database."],
          ...range(12).map((n) => [20, `Batch ${batch - 14 + n} written.`]),
          [30, `Batch ${batch - 2} timed out, trying again.`],
          [20, `Batch ${batch - 2} written.`],
          [20, `Batch ${batch - 1} written.`],
          state === "Failed" ? [40, `Batch ${batch} rejected: unknown currency.`] : [20, `Batch ${batch} written.`],
          [20, `Finished in state ${state}.`],
        ];
        await post(
          "logs",
          lines.map(([level, message], n) => ({
            name: "prefect.flow_runs",
            flow_run_id: id,
            level,
            message,
            timestamp: new Date(Date.UTC(2025, 0, 1, 0, 0, n)),
          })),
        );
      }
    } finally {
      server.kill();
      await ended;
    }
  },
  serve(dir, port) {
    // The pages show the last days by default, so the runs are dated back from each start.
    if (existsSync(`${dir}/prefect.db`))
      sql(
        `${dir}/prefect.db`,
        `begin;
${RUNS.map(({ title, minutesAgo }) => `update flow_run set start_time = datetime('now', '-${minutesAgo} minutes') || '.000000' where name = '${title}';`).join("\n")}
update flow_run set created = start_time, expected_start_time = start_time, total_run_time = '1970-01-01 00:00:20.000000',
  end_time = datetime(start_time, '+20 seconds') || '.000000';
update flow_run set state_timestamp = end_time;
update flow_run_state set timestamp = (select end_time from flow_run where id = flow_run_id);
update log set timestamp = (select datetime(start_time, strftime('+%S seconds', timestamp)) || '.000000' from flow_run where id = flow_run_id);
commit;`,
      );
    return {
      command: [`${SECOND_VENV}/bin/uvicorn`, "site_app:app", "--host", "127.0.0.1", "--port", port],
      env: {
        ...process.env,
        DO_NOT_TRACK: "1",
        PREFECT_HOME: dir,
        PREFECT_SERVER_ANALYTICS_ENABLED: "false",
        PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: "false",
        PREFECT_SERVER_UI_API_URL: "/api",
      },
    };
  },
  tasks: [
    {
      text: "The nightly EU sync of refunds should no longer run at 2:00 UTC every day, but at 4:30 Berlin time from Monday to Friday. Also lower the deployment's own default batch size to 200. Leave the other deployments as they are.",
      check(dir) {
        const deployments = orchestrator(
          dir,
          `select f.name flow, d.name, d.parameters, schedule from deployment d join flow f on f.id = flow_id
          join deployment_schedule on deployment_id = d.id where active and not paused`,
        );
        return (
          deployments.length === DEPLOYMENTS.length &&
          deployments.every(({ flow, name, parameters, schedule }) => {
            const { cron, timezone } = JSON.parse(schedule);
            const { batch_size, dry_run, target } = JSON.parse(parameters);
            if (dry_run || target !== PARAMETERS.target) return false;
            return flow === "sync-refunds" && name === "eu-nightly"
              ? batch_size === 200 &&
                  timezone === "Europe/Berlin" &&
                  /^30 0?4 \* \* (1-5|1,2,3,4,5|mon-fri|mon,tue,wed,thu,fri)$/i.test(cron?.trim())
              : batch_size === PARAMETERS.batch_size && same({ cron, timezone }, CRON);
          })
        );
      },
    },
    {
      text: "Clean up after the test of the Leeds stock export: delete every run of the deployment warehouse-leeds-test that failed or crashed. Keep all other runs.",
      check: (dir) =>
        same(
          orchestrator(dir, "select name from flow_run where state_type != 'SCHEDULED' order by name").map(
            ({ name }) => name,
          ),
          RUNS.filter(({ name, state }) => name !== "warehouse-leeds-test" || !["Failed", "Crashed"].includes(state))
            .map(({ title }) => title)
            .toSorted(),
        ),
    },
    {
      text: "The last time that the nightly US sync of orders failed (crashes do not count), which batch was rejected? Answer with its number only.",
      check(dir, answer) {
        const { batch } = RUNS.findLast(
          ({ flow, name, state }) => flow === "sync-orders" && name === "us-nightly" && state === "Failed",
        );
        return says(answer, batch) && !RUNS.some((other) => other.batch !== batch && says(answer, other.batch));
      },
    },
  ],
};

const SAMPLES = range(96).map((i) => ({
  site: pick(["Mill Weir", "Mill Weir Outflow", "Harbour", "Old Ford"], i),
  date: day(4 + i * 3),
  nitrate: 18 + ((i * 37) % 45),
}));
const FIELD_SHEETS = ["harbour", "harbour-east", "old-ford"].flatMap((site) =>
  ["2024-10", "2024-11", "2024-12", "2025-01", "2025-02"].map((month) => `${site}_${month}.csv`),
);
const CALIBRATIONS = range(44).map((i) => ({
  date: day(6 + i * 7),
  probe: pick(["pH-2", "pH-1", "pH-2b", "pH-3"], i),
  slope: (9300 + ((i * 211) % 677)) / 100,
  accepted: i < 32 ? i % 7 !== 3 : i % 4 !== 0,
}));
const markdown = (source) => ({ cell_type: "markdown", metadata: {}, source });
const code = (source, text) => ({
  cell_type: "code",
  metadata: {},
  source,
  execution_count: null,
  outputs: text ? [{ output_type: "stream", name: "stdout", text }] : [],
});
const notebook = (cells) =>
  JSON.stringify({
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { kernelspec: { name: "python3", display_name: "Python 3 (ipykernel)", language: "python" } },
    cells: cells.map((cell, i) => ({ id: `cell-${i}`, ...cell })),
  });
const exceedances = (site, limit) =>
  `${site}: ${SAMPLES.filter((sample) => sample.site === site && sample.nitrate > limit).length} samples above ${limit} mg/l\n`;
const REPORT = notebook([
  markdown("# Nitrate report\n\nCounts the samples of one site that exceed the limit."),
  code('SITE = "Harbour"\nLIMIT = 50  # mg/l'),
  code('import csv\n\nwith open("../data/samples.csv") as file:\n    samples = list(csv.DictReader(file))'),
  markdown("## Result"),
  code(
    'high = [s for s in samples if s["site"] == SITE and int(s["nitrate"]) > LIMIT]\nprint(f"{SITE}: {len(high)} samples above {LIMIT} mg/l")',
    exceedances("Harbour", 50),
  ),
]);
const sheetOf = (name) => `sheet,temperature\n${name},${4 + FIELD_SHEETS.indexOf(name)}\n`;
const textOf = (file) => (existsSync(file) && statSync(file).isFile() ? readFileSync(file, "utf8") : "");
const cellsOf = (file) => JSON.parse(textOf(file) || "{}").cells ?? [];
const joined = (lines) => [lines].flat().join("");
const jupyterLab = {
  name: "jupyterlab",
  login: `token ${PASSWORD}`,
  path: "/login",
  seed(dir) {
    write(`${dir}/files`, {
      "data/samples.csv": `site,date,nitrate\n${SAMPLES.map((sample) => `${Object.values(sample)}\n`).join("")}`,
      "reports/nitrate-report.ipynb": REPORT,
      "reports/nitrate-report-draft.ipynb": notebook([markdown("# Nitrate report (draft)"), code("LIMIT = 45")]),
      "reports/nitrite-report.ipynb": notebook([markdown("# Nitrite report"), code("LIMIT = 0.5  # mg/l")]),
      ...Object.fromEntries(FIELD_SHEETS.map((name) => [`field-sheets/${name}`, sheetOf(name)])),
      "archive/README.md": "One folder for each site and year.\n",
      "archive/old-ford-2023/old-ford_2023-12.csv": "sheet,temperature\nold-ford_2023-12.csv,5\n",
      "lab/calibration-log-2024.ipynb": notebook([
        markdown("# Calibration log 2024"),
        markdown("## 2024-12-09, probe pH-2\n\nSlope 91.07 %. Accepted."),
      ]),
      "lab/calibration-log-2025.ipynb": notebook([
        markdown("# Calibration log 2025"),
        ...CALIBRATIONS.flatMap(({ date, probe, slope, accepted }) => [
          markdown(`## ${date}, probe ${probe}`),
          code(`calibrate("${probe}", "${date}")`, `Buffers: 4.01, 7.00, 10.01\nSlope: ${slope.toFixed(2)} %\n`),
          markdown(accepted ? "Accepted." : "Rejected: the reading drifted."),
        ]),
      ]),
    });
    write(dir, {
      "config/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings":
        '{ "fetchNews": "false", "checkForUpdates": false }',
    });
  },
  serve: (dir, port) => ({
    command: [
      `${VENV}/bin/jupyter-lab`,
      "--allow-root",
      "--no-browser",
      "--ip=127.0.0.1",
      `--port=${port}`,
      `--IdentityProvider.token=${PASSWORD}`,
      `--ServerApp.root_dir=${dir}/files`,
      "--ServerApp.terminals_enabled=False",
      "--FileContentsManager.delete_to_trash=False",
      "--LabApp.extension_manager=readonly",
      "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ],
    env: {
      ...process.env,
      PATH: `${VENV}/bin:${process.env.PATH}`,
      JUPYTER_CONFIG_DIR: `${dir}/config`,
      JUPYTER_DATA_DIR: `${dir}/data`,
      IPYTHONDIR: `${dir}/ipython`,
    },
  }),
  tasks: [
    {
      text: "I need the nitrate report (not the draft) for the site Mill Weir with a limit of 40 mg/l. Make a copy of it called nitrate-mill-weir.ipynb in the same folder, set those two values there, run it and save it with its result. The original must keep its values.",
      check(dir) {
        const copy = cellsOf(`${dir}/files/reports/nitrate-mill-weir.ipynb`);
        const original = cellsOf(`${dir}/files/reports/nitrate-report.ipynb`);
        const sources = (cells) => cells.map(({ source }) => joined(source)).join("\n");
        return (
          /SITE\s*=\s*["']Mill Weir["']/.test(sources(copy)) &&
          /LIMIT\s*=\s*40\b/.test(sources(copy)) &&
          copy.some(({ outputs }) => outputs?.some(({ text }) => joined(text) === exceedances("Mill Weir", 40))) &&
          sources(original).includes('SITE = "Harbour"\nLIMIT = 50')
        );
      },
    },
    {
      text: "Tidy up the field sheets: move those of the site harbour (not harbour-east) from 2024 into a new folder harbour-2024 inside the archive. All others stay where they are.",
      check(dir) {
        const moves = (name) => name.startsWith("harbour_2024");
        const holds = (folder, names) =>
          names.every((name) => textOf(`${folder}/${name}`) === sheetOf(name)) &&
          readdirSync(folder).filter((name) => name.endsWith(".csv")).length === names.length;
        return (
          holds(`${dir}/files/archive/harbour-2024`, FIELD_SHEETS.filter(moves)) &&
          holds(
            `${dir}/files/field-sheets`,
            FIELD_SHEETS.filter((name) => !moves(name)),
          )
        );
      },
    },
    {
      text: "According to the lab's calibration log, what was the slope in the most recent calibration of the probe pH-2 that was accepted? Answer with the number only.",
      check(dir, answer) {
        const { slope } = CALIBRATIONS.findLast(({ probe, accepted }) => probe === "pH-2" && accepted);
        return says(answer, slope) && !CALIBRATIONS.some((other) => other.slope !== slope && says(answer, other.slope));
      },
    },
  ],
};

export default [trac, iHateMoney, prefect, jupyterLab];
