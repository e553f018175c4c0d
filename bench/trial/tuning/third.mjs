// Four apps with large forms and grids, whose transcripts may be studied to improve a tool.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { PASSWORD, range, run, says, sql, TOOLS, write } from "../common.mjs";

const VENV = `${TOOLS}/py-third`;
const MEDIAWIKI = `${TOOLS}/mediawiki/usr/share/mediawiki`;
const REDMINE = "/usr/share/redmine";

// Debian keeps one version of a package, so these are not pinned: bookworm has Redmine 5.0 and MediaWiki 1.39.
async function installFromDebian() {
  if (existsSync(MEDIAWIKI) && existsSync(REDMINE)) return;
  const apt = ["apt-get", "-o", "DPkg::Lock::Timeout=300"];
  const php = ["php-cli", "php-sqlite3", "php-mbstring", "php-xml", "php-intl"];
  // None of these starts a service.
  await run([...apt, "install", "-y", "--no-install-recommends", "sqlite3", ...php, "redmine", "redmine-sqlite"], {
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  });
  // Installing MediaWiki would bring a web server, so it is only unpacked.
  const cwd = `${TOOLS}/mediawiki`;
  mkdirSync(cwd, { recursive: true });
  await run([...apt, "download", "mediawiki", "mediawiki-classes"], { cwd });
  for (const file of readdirSync(cwd).filter((name) => name.endsWith(".deb"))) {
    await run(["dpkg-deb", "-x", file, "."], { cwd });
    rmSync(`${cwd}/${file}`);
  }
}

async function installFromPyPI() {
  if (existsSync(`${VENV}/bin/mlflow`)) return;
  await run(["python3", "-m", "venv", VENV]);
  await run([`${VENV}/bin/pip`, "install", "fava==1.30.16", "beancount==3.2.3", "mlflow==3.1.4", "sqlalchemy<2.1"]);
}

export async function install() {
  await Promise.all([installFromDebian(), installFromPyPI()]);
}

const tracker = (dir, query) => sql(`${dir}/redmine.db`, query);
const ruby = (dir, script, ...args) => ({
  command: ["ruby", `${dir}/${script}`, ...args],
  env: { ...process.env, RAILS_ENV: "production", RAILS_SERVE_STATIC_FILES: "1", INSTANCE_DIR: dir },
});
const redmine = {
  name: "redmine",
  login: `user admin, password ${PASSWORD}`,
  async seed(dir) {
    write(dir, {
      "config/database.yml": `production:
  adapter: sqlite3
  database: <%= ENV["INSTANCE_DIR"] %>/redmine.db
  timeout: 5000
`,
      "config/secret_key.txt": "trial".repeat(16),
      "log/production.log": "",
      "tmp/.keep": "",
      "files/.keep": "",
      // Debian's Redmine keeps an instance's data under Redmine.root.
      "boot.rb": `Dir.chdir "${REDMINE}"
require "${REDMINE}/lib/redmine/multi_tenancy"
def Redmine.root = Pathname.new(ENV["INSTANCE_DIR"])
require "${REDMINE}/config/environment"
`,
      "serve.rb": `webrick = Gem::Specification.find_by_name("webrick").full_require_paths
require_relative "boot"
$LOAD_PATH.concat(webrick) # Bundler hides what the Gemfile does not name.
Rack::Handler::WEBrick.run(Rails.application, Host: "127.0.0.1", Port: ARGV[0], AccessLog: [])
`,
      "seed.rb": `require_relative "boot"
ActiveRecord::Base.connection.migration_context.migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
ActionMailer::Base.perform_deliveries = false
Redmine::DefaultData::Loader.load("en")
Setting.notified_events = []
Setting.login_required = "1"
admin = User.current = User.find_by_login("admin")
admin.update!(password: "${PASSWORD}", must_change_passwd: false)
users = %w[dev-web dev-web2 dev-api dev-mobile support support-night support-weekend qa-web qa-api].map do |login|
  User.create!(login: login, firstname: login, lastname: "team", mail: "#{login}@example.com")
end
["Booking Portal", "Booking Portal Legacy", "Booking API"].each do |name|
  project = Project.create!(name: name, identifier: name.parameterize)
  users.first(4).each { |user| Member.create!(project: project, user: user, roles: [Role.find_by_name("Developer")]) }
  versions = %w[3.1 3.1.1 3.2].map { |number| project.versions.create!(name: number) }
  categories = %w[Payments Calendar Emails].map { |area| project.issue_categories.create!(name: area) }
  (name == "Booking Portal" ? 72 : 18).times do |i|
    thing = ["Refund form", "Date picker", "Reminder mail", "Invoice export", "Week view", "Welcome mail"][i % 6]
    fault = ["ignores the time zone", "ignores the language", "times out", "shows the wrong currency"][i / 6 % 4]
    issue = Issue.create!(
      project: project, author: admin, subject: "#{thing} #{fault} for #{%w[guests members agencies][i / 24]}",
      tracker: Tracker.find_by_name(i % 5 == 4 ? "Support" : "Bug"), category: categories[i % 3],
      fixed_version: versions[[0, 1, 0, 2, 0, 1, 0][i % 7]], start_date: "2025-03-03")
    issue.update_columns(status_id: IssueStatus.find_by_name("Closed").id) if i % 11 == 0
  end
end
ActiveRecord::Base.connection.execute("create table seeded as select id, fixed_version_id version, tracker_id = 1 and status_id = 1 and category_id = 1 and fixed_version_id = 1 moves from issues")
`,
    });
    const { command, env } = ruby(dir, "seed.rb");
    await run(command, { env });
  },
  serve: (dir, port) => ruby(dir, "serve.rb", port),
  tasks: [
    {
      text: 'In the project Booking Portal, set the issue "Date picker ignores the language for members" to In Progress, assign it to dev-web, make it due on 15 April 2025, and log 2.5 hours of Development on it with the comment "Reproduced".',
      check: (dir) =>
        tracker(
          dir,
          "select subject, s.name, login, due_date, hours, a.name, comments from time_entries join issues i on i.id = issue_id join issue_statuses s on s.id = status_id join users u on u.id = assigned_to_id join enumerations a on a.id = activity_id",
        ) === "Date picker ignores the language for members|In Progress|dev-web|2025-04-15|2.5|Development|Reproduced",
    },
    {
      text: "In the project Booking Portal, move all open issues of the tracker Bug in the category Payments from the target version 3.1 to 3.2. Leave every other issue where it is.",
      check: (dir) =>
        tracker(
          dir,
          "select sum(fixed_version_id is not iif(moves, 3, version)) from seeded left join issues using (id)",
        ) === "0",
    },
    {
      text: "Make support-night and qa-api members of the project Booking API with the role Reporter, and remove dev-web2 from that project.",
      check: (dir) =>
        tracker(
          dir,
          "select login, r.name from members m join users u on u.id = user_id join member_roles on member_id = m.id join roles r on r.id = role_id where project_id = 3 order by 1",
        ) === "dev-api|Developer\ndev-mobile|Developer\ndev-web|Developer\nqa-api|Reporter\nsupport-night|Reporter",
    },
  ],
};

const wiki = (dir, query) => sql(`${dir}/data/wiki.sqlite`, query);
const printer = (i, toner, budget) => `Der Drucker steht neben der Teeküche.
== Gerät ==
* Inventarnummer: ${7100 + i * 13}
* Toner: ${toner}
== Kosten ==
* Jahresbudget: ${budget} Euro
[[Kategorie:Drucker]]`;
const wikiEnv = (dir) => ({ ...process.env, MW_CONFIG_FILE: `${dir}/LocalSettings.php` });
const mediawiki = {
  name: "mediawiki",
  path: "/index.php",
  login: `user Admin, password ${PASSWORD}`,
  async seed(dir) {
    const script = (name, ...args) =>
      run(["php", `${MEDIAWIKI}/maintenance/${name}.php`, ...args], { env: wikiEnv(dir) });
    const database = ["--dbtype=sqlite", "--dbname=wiki", `--dbpath=${dir}/data`];
    await script("install", ...database, `--confpath=${dir}`, "--lang=de", `--pass=${PASSWORD}`, "Hauswiki", "Admin");
    write(dir, {
      "LocalSettings.php": `<?php
$wgSitename = "Hauswiki";
$wgLanguageCode = "de";
$wgServer = "http://127.0.0.1:" . ($_SERVER["SERVER_PORT"] ?? 80);
$wgScriptPath = "";
$wgUsePathInfo = false;
$wgDBtype = "sqlite";
$wgDBname = "wiki";
$wgSQLiteDataDir = __DIR__ . "/data";
$wgCacheDirectory = __DIR__ . "/cache";
$wgObjectCaches[CACHE_DB] = ["class" => SqlBagOStuff::class, "server" => [
  "type" => "sqlite", "dbname" => "wikicache", "tablePrefix" => "", "dbDirectory" => $wgSQLiteDataDir,
  "variables" => ["synchronous" => "OFF"], "trxMode" => "IMMEDIATE", "flags" => 0]];
$wgSecretKey = "${"trial".repeat(13)}";
$wgPingback = false;
$wgEnableEmail = false;
$wgJobRunRate = 0;
$wgGroupPermissions["*"]["edit"] = false;
$wgLogos = ["1x" => "/resources/assets/change-your-logo.svg"];
$wgExtensionDirectory = "$IP/extensions-core";
$wgExtensionAssetsPath = "/extensions-core";
wfLoadSkin("Vector");
wfLoadExtension("WikiEditor");
`,
    });
    const users = ["Haustechnik", "Einkauf", "Support", "Buchhaltung", "Empfang"];
    for (const user of users) await script("createAndPromote", user, PASSWORD);
    const pages = range(36).map((i) => {
      const title = `Drucker Haus ${["A", "B", "B2", "C"][i % 4]} Etage ${[1, 2, 3, 4, 5, 6, 10, 11, 12][Math.floor(i / 4)]}`;
      // The budget changes in every other revision, and the toner in the rest.
      const revisions = range(6).map(
        (n) => `<revision><timestamp>2025-0${n + 1}-${10 + (i % 18)}T09:00:00Z</timestamp>
<contributor><username>${users[(i + n) % 5]}</username></contributor><comment>Aktualisiert</comment>
<model>wikitext</model><format>text/x-wiki</format>
<text>${printer(i, `TK-${510 + Math.ceil(n / 2) * 10}`, 800 + i * 17 + Math.floor(n / 2) * 145)}</text></revision>`,
      );
      return `<page><title>${title}</title><ns>0</ns>${revisions.join("")}</page>`;
    });
    write(dir, {
      "pages.xml": `<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">${pages.join("")}</mediawiki>`,
    });
    await script("importDump", `${dir}/pages.xml`);
    await script("runJobs");
  },
  serve: (dir, port) => ({
    command: ["php", "-d", "opcache.enable_cli=1", "-S", `127.0.0.1:${port}`, "-t", MEDIAWIKI],
    env: { ...wikiEnv(dir), PHP_CLI_SERVER_WORKERS: "2" },
  }),
  tasks: [
    {
      text: 'On the page "Drucker Haus B Etage 11", change the toner to TK-590 and keep the rest. Save it as a minor edit with the summary "Neuer Toner".',
      check: (dir) =>
        wiki(
          dir,
          "select rev_minor_edit, comment_text, old_text from page join revision on rev_id = page_latest join revision_comment_temp on revcomment_rev = rev_id join comment on comment_id = revcomment_comment_id join slots on slot_revision_id = rev_id join content on content_id = slot_content_id join text on content_address = 'tt:' || old_id where page_title = 'Drucker_Haus_B_Etage_11'",
        )
          .replace(/\/\*.*?\*\/ */, "")
          .replace(/\n+/g, "\n") === `1|Neuer Toner|${printer(29, "TK-590", 1583)}`,
    },
    {
      text: 'The printer with the inventory number 7334 has moved. Rename its page to "Drucker Lager" without leaving a redirect, then protect the page so that only administrators can edit it.',
      check: (dir) =>
        wiki(
          dir,
          "select page_title, pr_level from page left join page_restrictions on pr_page = page_id and pr_type = 'edit' where page_title in ('Drucker_Lager', 'Drucker_Haus_B2_Etage_5')",
        ) === "Drucker_Lager|sysop",
    },
    {
      text: 'Which user last changed the yearly budget on the page "Drucker Haus C Etage 1", and what was the budget just before that change?',
      check: (dir, answer) => /support/i.test(answer) && says(answer, 996),
    },
  ],
};

const PAYEES = ["City Rail", "City Rail Cargo", "Harbour Hotel", "Harbour Hostel", "Paper Depot", "Cloud Hosting"];
const EXPENSES = ["Travel:Train", "Freight", "Travel:Hotel", "Travel:Hotel", "Office:Supplies", "Office:Software"];
const PAYMENTS = range(240).map((i) => ({
  date: new Date(Date.UTC(2024, 0, 2 + i * 3)).toISOString().slice(0, 10),
  payee: PAYEES[i % 6],
  narration: `Invoice ${4000 + i}`,
  tag: ["fair", "fair-prep", "clients", "internal", "fair"][i % 5],
  account: `Expenses:${EXPENSES[i % 6]}`,
  amount: (2000 + ((i * 7919) % 30011)) / 100,
}));
const transactions = (dir) =>
  readFileSync(`${dir}/books.beancount`, "utf8")
    .split(/\n(?=\d{4}-)/)
    .map((entry) => entry.replace(/\s+/g, " "));
const fava = {
  name: "fava",
  seed(dir) {
    const accounts = [
      "Assets:Bank:Checking",
      "Assets:Bank:Savings",
      "Liabilities:Card",
      "Income:Sales",
      ...new Set(
        [...EXPENSES, "Travel:Meals", "Office:Equipment", "Office:Equipment-Rental"].map((name) => `Expenses:${name}`),
      ),
    ];
    const entries = [
      'option "title" "Studio books"\noption "operating_currency" "EUR"',
      ...accounts.map((account) => `2024-01-01 open ${account} EUR`),
      '2024-01-01 * "Agency" "Retainer"\n  Assets:Bank:Checking  60000.00 EUR\n  Income:Sales',
      ...PAYMENTS.map(
        ({ date, payee, narration, tag, account, amount }) =>
          `${date} * "${payee}" "${narration}" #${tag}\n  ${account}  ${amount.toFixed(2)} EUR\n  Assets:Bank:Checking`,
      ),
    ];
    writeFileSync(`${dir}/books.beancount`, `${entries.join("\n\n")}\n`);
  },
  serve: (dir, port) => ({ command: [`${VENV}/bin/fava`, "-H", "127.0.0.1", "-p", port, "books.beancount"] }),
  tasks: [
    {
      text: 'Record a transaction on 28 December 2025 with the payee Harbour Hotel and the narration "Year-end workshop": 180.00 EUR for the hotel and 42.50 EUR for meals, both travel expenses, paid with the card.',
      check(dir) {
        const [entry, ...more] = transactions(dir).filter((text) => text.includes("Year-end workshop"));
        const parts = [
          /^2025-12-28 \* "Harbour Hotel" "Year-end workshop"/,
          /Expenses:Travel:Hotel 180(\.00?)? EUR/,
          /Expenses:Travel:Meals 42\.50? EUR/,
          /Liabilities:Card( -222\.50? EUR| ?$| Expenses)/,
        ];
        return !more.length && parts.every((part) => part.test(entry));
      },
    },
    {
      text: "The first payment to Paper Depot in October 2024 was booked as office supplies, but it was office equipment. Correct its account, and change nothing else.",
      check(dir) {
        const all = transactions(dir);
        const wrong = PAYMENTS.find(({ date, payee }) => date.startsWith("2024-10") && payee === "Paper Depot");
        return PAYMENTS.every((payment) => {
          const account = payment === wrong ? "Expenses:Office:Equipment" : payment.account;
          const entry = all.find((text) => text.includes(`"${payment.narration}"`));
          return entry?.startsWith(payment.date) && entry.includes(`${account} ${payment.amount.toFixed(2)} EUR`);
        });
      },
    },
    {
      text: "How much did we spend on hotels for the fair (the tag fair) in the first half of 2025?",
      check(dir, answer) {
        const hotels = PAYMENTS.filter(
          ({ date, tag, account }) => /^2025-0[1-6]/.test(date) && tag === "fair" && account.endsWith("Hotel"),
        );
        return says(answer, hotels.reduce((sum, { amount }) => sum + amount, 0).toFixed(2));
      },
    },
  ],
};

const lab = (dir, query) => sql(`${dir}/mlflow.db`, query);
const MLFLOW_ENV = { ...process.env, MLFLOW_DISABLE_TELEMETRY: "true", PATH: `${VENV}/bin:${process.env.PATH}` };
const mlflow = {
  name: "mlflow",
  async seed(dir) {
    write(dir, {
      "seed.py": `from pathlib import Path
from mlflow import MlflowClient
from mlflow.entities import Metric, Param
client = MlflowClient("sqlite:///mlflow.db", "sqlite:///mlflow.db")
for e, name in enumerate(["churn", "churn-eu", "churn-eu-archive"]):
    experiment = client.create_experiment(name, f"mlflow-artifacts:/{name}")
    model = client.create_registered_model(f"{name}-scorer").name
    for i in range([20, 60, 20][e]):
        start = 1740000000000 + i * 3600000
        run = client.create_run(experiment, start, {"mlflow.user": "ml-team"}, f"sweep-{101 + i}").info
        params = {"optimizer": ["adam", "adamw", "sgd"][i % 3], "batch_size": [32, 64, 128, 256][i % 4], "seed": 5000 + i * 37 + e}
        loss = Metric("val_loss", (200 + (i * 173 + e * 59) % 499) / 1000, start, 0)
        client.log_batch(run.run_id, [loss], [Param(key, str(value)) for key, value in params.items()])
        client.set_terminated(run.run_id, "FAILED" if i % 13 == 6 else "FINISHED", start + 600000)
        if i % 7 == 2:
            folder = Path("mlartifacts", name, run.run_id, "artifacts/model")
            folder.mkdir(parents=True)
            (folder / "MLmodel").write_text("flavors: {}")
            client.create_model_version(model, f"{run.artifact_uri}/model", run.run_id, tags={"review": "passed" if i in (9, 23, 37) else "rejected"})
`,
    });
    await run([`${VENV}/bin/python`, "seed.py"], { cwd: dir, env: MLFLOW_ENV });
  },
  serve: (dir, port) => ({
    command: [
      `${VENV}/bin/mlflow`,
      "server",
      "--backend-store-uri=sqlite:///mlflow.db",
      "--workers=1",
      `--port=${port}`,
    ],
    env: MLFLOW_ENV,
  }),
  tasks: [
    {
      text: "In the experiment churn-eu, take the runs with the optimizer adamw and the batch size 64. Which seed did the one with the lowest val_loss use?",
      check: (dir, answer) =>
        says(
          answer,
          lab(
            dir,
            "select s.value from runs join params o using (run_uuid) join params b using (run_uuid) join params s using (run_uuid) join latest_metrics m using (run_uuid) where experiment_id = 2 and o.value = 'adamw' and b.value = '64' and s.key = 'seed' order by m.value limit 1",
          ),
        ),
    },
    {
      text: 'In the experiment churn-eu, rename the run sweep-112 to "baseline-march" and give it the tag owner with the value data-platform.',
      check: (dir) =>
        lab(
          dir,
          "select name, t.value, p.value from runs join tags t using (run_uuid) join params p using (run_uuid) where t.key = 'owner' and p.key = 'seed'",
        ) === "baseline-march|data-platform|5408",
    },
    {
      text: 'Of the registered model churn-eu-scorer, give the newest version that passed review (see its tags) the alias champion and the description "Approved for production".',
      check: (dir) =>
        lab(
          dir,
          "select name, version, alias, trim(description) from registered_model_aliases join model_versions using (name, version)",
        ) === "churn-eu-scorer|6|champion|Approved for production",
    },
  ],
};

export default [redmine, mediawiki, fava, mlflow];
