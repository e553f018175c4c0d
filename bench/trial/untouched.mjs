// The half that nothing is tuned on. Whoever works on a tool should not read it.
import { createHash, pbkdf2Sync } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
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
} from "./common.mjs";

const PRETALX_VENV = `${TOOLS}/py-unseen-c`;
const AIRFLOW_VENV = `${TOOLS}/py-unseen-d`;
const DEBIAN = `${TOOLS}/debian-unseen-b`;
const DOKUWIKI = `${DEBIAN}/usr/share/dokuwiki`;

// Debian keeps one version of a package, so these are not pinned: bookworm has DokuWiki 2022-07-31 and qBittorrent 4.5.
// They are only unpacked, so that no web server comes with them and no service starts.
const WIKI_PACKAGES =
  `dokuwiki libjs-jquery libjs-jquery-cookie libjs-jquery-ui libphp-simplepie php-geshi php-phpseclib
  php-random-compat`.split(/\s+/);

async function installFromDebian() {
  if (existsSync(`${DEBIAN}/done`)) return;
  rmSync(DEBIAN, { recursive: true, force: true });
  const apt = ["apt-get", "-o", "DPkg::Lock::Timeout=300", "install", "-y", "--no-install-recommends"];
  await run([...apt, "--no-upgrade", "sqlite3", "gettext", "php-cli", "php-mbstring", "php-xml"]);
  const cwd = `${DEBIAN}/downloads`;
  mkdirSync(`${cwd}/partial`, { recursive: true });
  const torrentPackages = ["qbittorrent-nox", "libqt5sql5-sqlite"];
  await run([...apt, "--download-only", "--reinstall", "-o", `Dir::Cache::archives=${cwd}`, ...torrentPackages]);
  await run(["apt-get", "download", ...WIKI_PACKAGES], { cwd });
  for (const file of readdirSync(cwd).filter((name) => name.endsWith(".deb")))
    await run(["dpkg-deb", "-x", file, DEBIAN], { cwd });

  // Debian's DokuWiki names the places where it would be installed.
  for (const name of ["tpl", "plugins"]) {
    rmSync(`${DOKUWIKI}/lib/${name}`);
    cpSync(`${DEBIAN}/var/lib/dokuwiki/lib/${name}`, `${DOKUWIKI}/lib/${name}`, { recursive: true });
  }
  // The first two would talk to other hosts.
  for (const name of ["extension", "popularity", "testing"])
    rmSync(`${DOKUWIKI}/lib/plugins/${name}`, { recursive: true });
  const files = await run(["grep", "-rlE", "--include=*.php", "'/(usr/share|etc/dokuwiki)/", DOKUWIKI]);
  for (const file of files.trim().split("\n"))
    write("", { [file]: read(file).replace(/'(?=\/(usr\/share|etc\/dokuwiki)\/)/g, `'${DEBIAN}`) });
  const preload = read(`${DOKUWIKI}/inc/preload.php`);
  write(DOKUWIKI, {
    "inc/preload.php": preload.replace("<?php", `<?php define("DOKU_CONF", getenv("SITE") . "/conf/");`),
  });
  rmSync(cwd, { recursive: true });
  write(DEBIAN, { done: "" });
}

const pretalxEnv = (dir) => ({
  ...process.env,
  PRETALX_DATA_DIR: dir,
  PRETALX_FILESYSTEM_STATIC: `${PRETALX_VENV}/static`,
  PRETALX_LANGUAGE_CODE: "de",
  PRETALX_TIME_ZONE: "UTC",
});

async function buildPretalx() {
  if (existsSync(`${PRETALX_VENV}/built`)) return;
  const python = `${PRETALX_VENV}/bin/python`;
  // It compiles the translations below the current folder.
  const cwd = (await run([python, "-c", "import pretalx; print(pretalx.__path__[0])"])).trim();
  mkdirSync(`${PRETALX_VENV}/data`, { recursive: true });
  await run([python, "-m", "pretalx", "rebuild"], { cwd, env: pretalxEnv(`${PRETALX_VENV}/data`) });
  write(PRETALX_VENV, { built: "" });
}

export async function install() {
  await Promise.all([
    Promise.all([installFromDebian(), pip(PRETALX_VENV, "pretalx==2024.3.1", "Django==5.1.15")]).then(buildPretalx),
    pip(
      AIRFLOW_VENV,
      "apache-airflow==3.1.8",
      "apache-airflow-providers-standard==1.23.0",
      "fastapi==0.117.1",
      "pydantic==2.14.4",
      "sqlalchemy==2.1.10",
    ),
  ]);
}

const read = (file) => readFileSync(file, "utf8");
const records = (file, query) => JSON.parse(sql(file, `.mode json\n${query};`) || "[]");
const rows = (file, query) => records(file, query).map(Object.values);
const sum = (numbers) => numbers.reduce((all, number) => all + number, 0);
// A list of several numbers does not count as naming the right one.
const saysOnly = (answer, number) => answer.match(/\d+([.,]\d+)*/g)?.length === 1 && says(answer, number);

const ROOMS = ["Grande salle", "Petite salle", "Studio danse", "Studio musique", "Foyer", "Atelier décors", "Loges"];
const FIRMS = [
  ["Ascenseurs du Rhône", "04 65 71 20 14"],
  ["Clim Services", "04 65 71 33 80"],
  ["Clim Services Industrie", "04 65 71 33 08"],
  ["Sécurité Incendie Sud", "04 65 71 47 52"],
  ["Vitrerie des Quais", "04 65 71 58 61"],
];
const pageId = (title) =>
  title
    .normalize("NFD")
    .replace(/[^\w ]/g, "")
    .toLowerCase()
    .replaceAll(" ", "_");
const firmRow = ([name, phone]) => `| ${name} | ${phone} |`;
const wikiPage = (title, ...parts) => `====== ${title} ======\n\n${parts.join("\n\n")}\n`;
const firmTable = (firms) => `===== Dépannage =====\n\n^ Prestataire ^ Téléphone ^\n${firms.map(firmRow).join("\n")}`;
const CLOSING = [
  "Faire le tour des loges.",
  "Éteindre les gradateurs.",
  "Baisser le rideau de fer.",
  "Allumer la servante.",
  "Fermer le quai de chargement.",
  "Activer l'alarme.",
];
// The versions of each page, from the oldest on.
const WIKI = {
  ...Object.fromEntries(
    ROOMS.map((room, i) => [
      `salles:${pageId(room)}`,
      [
        wikiPage(
          room,
          `===== Accueil =====\n\nCapacité : ${20 + ((i * 53) % 170)} personnes. La clé n° ${11 + i} est à la billetterie.`,
          firmTable([FIRMS[pick([1, 0, 2, 1, 4, 2, 0], i)], FIRMS[3]]),
        ),
      ],
    ]),
  ),
  "procedures:canicule": [
    wikiPage(
      "Canicule",
      "Fermer les volets dès 9 h et distribuer de l'eau au public.",
      `Si la température dépasse 28 °C en salle, appeler Clim Services au ${FIRMS[1][1]}.`,
    ),
  ],
  ...Object.fromEntries(
    Object.entries({
      "Fermeture du soir": [
        [0, 1, 5],
        [0, 1, 2, 5],
        [0, 1, 2, 3, 5],
        [0, 1, 2, 3, 4, 5],
        [0, 1, 3, 4, 5],
        [0, 3, 5],
        [3, 0, 5],
      ],
      "Fermeture annuelle": [
        [0, 2, 4, 5],
        [0, 4, 5],
      ],
    }).map(([title, versions]) => [
      `procedures:${pageId(title)}`,
      versions.map((steps) => wikiPage(title, steps.map((step) => `  - ${CLOSING[step]}`).join("\n"))),
    ]),
  ),
  ...Object.fromEntries(
    [2021, 2022, 2023].map((year) => [
      `archives:prestataires_${year}`,
      [wikiPage(`Prestataires ${year}`, firmTable(FIRMS))],
    ]),
  ),
  ...Object.fromEntries(
    ["technique:lumiere", "technique:son", "technique:son_tournee", "billetterie", "reunions"].flatMap((space) =>
      ["Inventaire", "Planning", "Consignes", "Budget"].map((title) => [
        `${space}:${pageId(title)}`,
        [wikiPage(`${title} (${space.split(":").at(-1).replace("_", " ")})`, "À relire au début de chaque saison.")],
      ]),
    ),
  ),
};
const WIKI_USERS = [
  ["direction", "Direction", "admin,user"],
  ...range(24).map((i) => [
    `poste${10 + i}`,
    `${pick(["Régie", "Accueil", "Stage", "Billetterie"], i)} ${1 + Math.floor(i / 4)}`,
    `user,${pick(["regie", "accueil", "stagiaires", "accueil"], i)}`,
  ]),
];
const RULES = [
  "* @ALL 0",
  "* @user 1",
  "billetterie:* @accueil 4",
  "technique:* @regie 8",
  "technique:lumiere:* @stagiaires 2",
];
const pageFile = (dir, id) => `${dir}/data/pages/${id.replaceAll(":", "/")}.txt`;
const squeezed = (text) => text.replace(/\s+/g, " ").trim();
const pageIs = (dir, id, text) => existsSync(pageFile(dir, id)) && squeezed(read(pageFile(dir, id))) === squeezed(text);
const settingLines = (file) =>
  read(file)
    .split("\n")
    .filter((line) => line.trim() && !line.startsWith("#"));
const dokuwiki = {
  name: "dokuwiki",
  login: `user direction, password ${PASSWORD}`,
  path: "/doku.php?do=login",
  async seed(dir) {
    cpSync(`${DEBIAN}/var/lib/dokuwiki/data`, `${dir}/data`, { recursive: true });
    const hash = createHash("md5").update(PASSWORD).digest("hex");
    const start = wikiPage(
      "Théâtre des Quais",
      "Bienvenue sur le wiki de l'équipe. Les salles, les procédures et les archives figurent dans le plan du site.",
    );
    write(dir, {
      "data.json": JSON.stringify({ ...WIKI, start: [start] }),
      "conf/local.php": `<?php
$conf["title"] = "Théâtre des Quais";
$conf["lang"] = "fr";
$conf["license"] = "";
$conf["useacl"] = 1;
$conf["superuser"] = "@admin";
$conf["autopasswd"] = 0;
$conf["disableactions"] = "register,resendpwd";
`,
      // It must not ask any host for anything.
      "conf/local.protected.php": `<?php
$conf["savedir"] = dirname(__DIR__) . "/data";
$conf["updatecheck"] = 0;
$conf["dnslookups"] = 0;
`,
      "conf/acl.auth.php": `${RULES.map((rule) => rule.replaceAll(" ", "\t")).join("\n")}\n`,
      "conf/users.auth.php": WIKI_USERS.map(
        ([login, name, groups]) => `${login}:${hash}:${name}:${login}@example.com:${groups}\n`,
      ).join(""),
      "seed.php": `<?php
define("DOKU_INC", "${DOKUWIKI}/");
define("NOSESSION", 1);
require DOKU_INC . "inc/init.php";
$n = 0;
foreach (json_decode(file_get_contents("data.json"), true) as $id => $versions) {
  foreach ($versions as $i => $text) {
    $time = 1704100000 + $n++ * 3700 + $i * 2500000;
    io_saveFile(wikiFN($id), $text);
    io_saveFile(wikiFN($id, $time), $text);
    $change = strlen($text) - strlen($versions[$i - 1] ?? "");
    $line = [$time, "127.0.0.1", $i ? "E" : "C", $id, "poste" . (10 + $n % 7), $i ? "mise à jour" : "créée", "", $change];
    io_saveFile(metaFN($id, ".changes"), implode("\\t", $line) . "\\n", true);
  }
  clearstatcache();
  idx_addPage($id);
}
`,
    });
    await run(["php", "seed.php"], { cwd: dir, env: { ...process.env, SITE: dir } });
    rmSync(`${dir}/data/cache`, { recursive: true });
    mkdirSync(`${dir}/data/cache`);
  },
  serve(dir, port) {
    // A page whose file is newer than its last change counts as edited from outside.
    for (const id of [...Object.keys(WIKI), "start"]) {
      const changes = settingLines(`${dir}/data/meta/${id.replaceAll(":", "/")}.changes`);
      const time = Number(changes.at(-1).split("\t")[0]);
      utimesSync(pageFile(dir, id), time, time);
    }
    return {
      command: [
        "php",
        ...[
          "opcache.enable_cli=1",
          "display_errors=0",
          "sendmail_path=true",
          `session.save_path=${dir}/data/tmp`,
        ].flatMap((setting) => ["-d", setting]),
        "-S",
        `127.0.0.1:${port}`,
        "-t",
        DOKUWIKI,
      ],
      env: { ...process.env, SITE: dir, PHP_CLI_SERVER_WORKERS: 3 },
    };
  },
  tasks: [
    {
      text: "Clim Services has a new phone number, 04 65 71 90 27. Put it in wherever the wiki gives their old one, except in the archives. Clim Services Industrie is another firm.",
      check: (dir) =>
        Object.entries(WIKI).every(
          ([id, versions]) =>
            // These two belong to another task.
            id.startsWith("procedures:fermeture") ||
            pageIs(
              dir,
              id,
              id.startsWith("archives:") ? versions[0] : versions[0].replace(FIRMS[1][1], "04 65 71 90 27"),
            ),
        ),
    },
    {
      text: "The checklist for closing up in the evening has lost some steps. Bring back the most recent version of it that still included lowering the safety curtain (rideau de fer).",
      check: (dir) =>
        pageIs(dir, "procedures:fermeture_du_soir", WIKI["procedures:fermeture_du_soir"][3]) &&
        pageIs(dir, "procedures:fermeture_annuelle", WIKI["procedures:fermeture_annuelle"][1]),
    },
    {
      text: 'Let the interns (stagiaires) edit and create pages, but not upload files, in the sound section (son) of "technique", though not in the one for touring. Also, the account named "Stage 6" has joined the stage crew: move it from the interns to the group regie.',
      check(dir) {
        const rules = settingLines(`${dir}/conf/acl.auth.php`).map(squeezed);
        const users = settingLines(`${dir}/conf/users.auth.php`).map((line) => line.split(":"));
        const essence = (login, name, groups) => `${login} ${name} ${groups.split(",").toSorted()}`;
        return (
          same(rules.toSorted(), [...RULES, "technique:son:* @stagiaires 4"].toSorted()) &&
          same(
            users.map(([login, , name, , groups]) => essence(login, name, groups)).toSorted(),
            WIKI_USERS.map(([login, name, groups]) =>
              essence(login, name, name === "Stage 6" ? "user,regie" : groups),
            ).toSorted(),
          )
        );
      },
    },
  ],
};

const TOPICS = [
  "Wärmepumpen",
  "Balkonkraftwerke",
  "Lastenräder",
  "Regenwasser",
  "Dachbegrünung",
  "Nahwärme",
  "Carsharing",
  "Stadtbäume",
];
const TOPIC_TRACKS = ["Energie", "Energie", "Verkehr", "Stadtgrün", "Stadtgrün", "Energie", "Verkehr", "Stadtgrün"];
const ASPECTS = [
  "für Einsteiger",
  "in der Praxis",
  "richtig planen",
  "gemeinsam finanzieren",
  "im Quartier",
  "nach fünf Jahren",
  "und das Recht",
];
const SPEAKERS = [
  "Bürgerenergie Nord",
  "Radverein Mitte",
  "Grünflächenamt",
  "Hochschule am See",
  "Baugenossenschaft Ost",
];
const PROPOSALS = range(56).map((i) => ({
  title: `${pick(TOPICS, i)} ${pick(ASPECTS, i / 8)}`,
  track: pick(TOPIC_TRACKS, i),
  type: i >= 16 && (i + Math.floor(i / 8)) % 3 !== 0 ? "Workshop" : "Vortrag",
  state: i < 16 ? "confirmed" : i % 13 === 3 ? "withdrawn" : "submitted",
  speaker: pick(SPEAKERS, i),
  scores: pick(
    [
      [2, 2, 2],
      [1, 1, 0],
      [2, 1, 2],
      [1, 1, 1],
      [2, 2, 2],
      [0, 1, 0],
      [2, 2, 1],
    ],
    i,
  ),
  slot: i < 6 ? [pick(["Saal 1", "Saal 2", "Seminarraum"], i), `2035-06-${i < 3 ? 14 : 15} 09:00:00`] : [null, null],
}));
const pretalx = {
  name: "pretalx",
  login: `user programm@example.com, password ${PASSWORD}`,
  path: "/orga/",
  async seed(dir) {
    write(dir, {
      "data.json": JSON.stringify({ PROPOSALS, SPEAKERS }),
      // Mail goes nowhere.
      "trial_settings.py": `from pretalx.settings import *
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
`,
      "seed.py": `import datetime as dt, json, django
django.setup()
from django.core.management import call_command
from django.utils import translation
from django_scopes import scope, scopes_disabled
from pretalx.common.models.settings import GlobalSettings
from pretalx.event.models import Event, Organiser, Team
from pretalx.person.models import SpeakerProfile, User
from pretalx.schedule.models import Room
from pretalx.submission.models import Question, Review, Submission, SubmissionType, Track
call_command("migrate", verbosity=0)
translation.activate("de")
data = json.load(open("data.json"))
settings = GlobalSettings().settings
settings.update_check_enabled = False
settings.update_check_ack = True
def account(name, box, password=None):
    return User.objects.create_user(name=name, email=f"{box}@example.com", password=password, locale="de", timezone="UTC")
organiser = Organiser.objects.create(name="Klimabündnis", slug="klima")
rights = dict(can_change_event_settings=True, can_change_submissions=True, can_change_teams=True)
team = Team.objects.create(organiser=organiser, name="Programm", all_events=True, **rights)
team.members.add(account("Programmbüro", "programm", "${PASSWORD}"))
jury = [account(f"Jury {n}", f"jury{n}") for n in (1, 2, 3)]
Team.objects.create(organiser=organiser, name="Jury", all_events=True, is_reviewer=True).members.add(*jury)
with scopes_disabled():
    event = Event.objects.create(name="Klimatage 2035", slug="klimatage", organiser=organiser, is_public=True,
        date_from=dt.date(2035, 6, 14), date_to=dt.date(2035, 6, 15), timezone="UTC", email="programm@example.com",
        locale="de", locale_array="de", content_locale_array="de")
with scope(event=event):
    event.build_initial_data()
    types = {"Vortrag": event.cfp.default_type}
    types["Workshop"] = SubmissionType.objects.create(event=event, name="Workshop", default_duration=90)
    colours = {"Energie": "#b3541e", "Verkehr": "#1e5ab3", "Stadtgrün": "#2a7d2e"}
    tracks = {name: Track.objects.create(event=event, name=name, color=colour) for name, colour in colours.items()}
    rooms = {name: Room.objects.create(event=event, name=name, position=i) for i, name in enumerate(["Saal 1", "Saal 2", "Seminarraum"])}
    speakers = {name: account(name, f"stelle{i}") for i, name in enumerate(data["SPEAKERS"])}
    for name, user in speakers.items():
        SpeakerProfile.objects.create(user=user, event=event, biography=f"{name} ist seit Jahren dabei.")
    Question.objects.create(event=event, question="Verpflegung für Teilnehmende", variant="string", target="submission")
    category = event.score_categories.first()
    for p in data["PROPOSALS"]:
        proposal = Submission.objects.create(event=event, title=p["title"], submission_type=types[p["type"]],
            track=tracks[p["track"]], state=p["state"], content_locale="de", abstract=f"Erfahrungen zum Thema {p['title']}.")
        proposal.speakers.add(speakers[p["speaker"]])
        for user, score in zip(jury, p["scores"]):
            review = Review.objects.create(submission=proposal, user=user, text="Gelesen.")
            review.scores.add(category.scores.get(value=score))
            review.save()
        proposal.update_talk_slots()
        room, start = p["slot"]
        if room:
            start = dt.datetime.fromisoformat(start + "+00:00")
            proposal.slots.update(room=rooms[room], start=start, end=start + dt.timedelta(minutes=30))
`,
      "serve.py": `import sys
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
run("127.0.0.1", int(sys.argv[1]), get_wsgi_application(), threading=True)
`,
    });
    const env = { ...pretalxEnv(dir), DJANGO_SETTINGS_MODULE: "trial_settings" };
    await run([`${PRETALX_VENV}/bin/python`, "seed.py"], { cwd: dir, env });
  },
  serve: (dir, port) => ({
    command: [`${PRETALX_VENV}/bin/python`, "serve.py", port],
    env: { ...pretalxEnv(dir), DJANGO_SETTINGS_MODULE: "trial_settings", PRETALX_SITE_URL: `http://127.0.0.1:${port}` },
  }),
  tasks: [
    {
      text: "Accept the undecided workshops in the Energie track whose median review score is 2. Leave all other proposals as they are.",
      check: (dir) =>
        same(
          rows(`${dir}/db.sqlite3`, "select title, state, pending_state from submission_submission order by id"),
          PROPOSALS.map(({ title, state, type, track, scores }) => [
            title,
            same([state, type, track, scores.toSorted()[1]], ["submitted", "Workshop", "Energie", 2])
              ? "accepted"
              : state,
            null,
          ]),
        ),
    },
    {
      text: "Put the confirmed talk on cargo bikes (Lastenräder) that is not yet in the schedule into Saal 2 on the second day of the conference, from 11:00 to 11:30. Do not release the schedule.",
      check(dir) {
        const file = `${dir}/db.sqlite3`;
        const slots = rows(
          file,
          `select title, room.name, start, "end" from schedule_talkslot join schedule_room room on room.id = room_id
          left join submission_submission s on s.id = submission_id where start is not null order by s.id`,
        );
        const wanted = [
          ...PROPOSALS.filter(({ slot }) => slot[0]).map(({ title, slot }) => [title, ...slot]),
          ["Lastenräder in der Praxis", "Saal 2", "2035-06-15 11:00:00"],
        ].map((slot) => [...slot, slot[2].replace(":00:", ":30:")]);
        return same(slots, wanted) && sql(file, "select count(*) from schedule_schedule") === "1";
      },
    },
    {
      text: 'We need to know what our speakers eat. Ask each speaker (not each proposal) the mandatory question "Verpflegung", where they pick exactly one of "vegan", "vegetarisch" and "alles".',
      check(dir) {
        const file = `${dir}/db.sqlite3`;
        const german = (text) => (text.startsWith("{") ? JSON.parse(text).de : text);
        const questions = rows(
          file,
          "select question, variant, target, question_required, active from submission_question order by id",
        );
        const options = rows(file, "select answer from submission_answeroption where question_id > 1");
        return (
          same(
            questions.map(([question, ...rest]) => [german(question), ...rest]),
            [
              ["Verpflegung für Teilnehmende", "string", "submission", "optional", 1],
              ["Verpflegung", "choices", "speaker", "required", 1],
            ],
          ) && same(options.map(([answer]) => german(answer)).toSorted(), ["alles", "vegan", "vegetarisch"])
        );
      },
    },
  ],
};

const REGIONS = ["north", "northeast", "south", "west"];
const DAGS = [
  "orders_import",
  "orders_export",
  "stock_sync",
  "invoice_report",
  "returns_import",
  "price_feed",
  "churn_model",
].flatMap((job, i) =>
  REGIONS.map((region, j) => ({
    id: `${job}_${region}`,
    owner: pick(["finance", "logistics", "finance-ops"], i + j),
    tags: [region, pick(["warehouse-v1", "warehouse-v2", "warehouse-v1", "lake", "warehouse-v2"], i * 4 + j)],
    paused: (i * 4 + j) % 9 === 7,
  })),
);
const RUNS = ["orders_import_north", "orders_import_northeast", "orders_export_north", "returns_import_north"].flatMap(
  (dag, n) =>
    range(14).map((i) => ({
      dag,
      day: `2025-03-${String(i + 1).padStart(2, "0")}`,
      failed: [
        [3, "validate"],
        [6, "extract"],
        [8, "validate"],
        [12, "validate"],
      ].find(([day]) => day === (i + n) % 14)?.[1],
      total: 4100 + ((i * 397 + n * 151) % 900),
      rejected: 23 + ((i * 41 + n * 29) % 170),
    })),
);
const airflowEnv = (dir) => ({ ...process.env, AIRFLOW_HOME: dir, PYTHONWARNINGS: "ignore" });
const airflow = {
  name: "airflow",
  login: `user operator, password ${PASSWORD}`,
  async seed(dir) {
    write(dir, {
      "data.json": JSON.stringify({ DAGS, RUNS }),
      "simple_auth_manager_passwords.json.generated": JSON.stringify({ operator: PASSWORD }),
      // No scheduler is started, so nothing ever runs.
      "airflow.cfg": `[core]
load_examples = False
simple_auth_manager_users = operator:admin
fernet_key = ${Buffer.alloc(32, "trial").toString("base64")}
[api]
secret_key = only-for-this-trial
[api_auth]
jwt_secret = ${"only-for-this-trial-".repeat(4)}
`,
      "dags/pipelines.py": `import datetime, json, os
from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Param
for d in json.load(open(os.environ["AIRFLOW_HOME"] + "/data.json"))["DAGS"]:
    params = {}
    if d["id"].startswith("invoice_report"):
        params = {
            "month": Param("2025-03", type="string", title="Month", description="As YYYY-MM"),
            "format": Param("pdf", enum=["pdf", "csv", "xlsx"], title="File format"),
            "include_cancelled": Param(False, type="boolean", title="Include cancelled invoices"),
            "minimum": Param(0, type="integer", title="Smallest amount in euros"),
        }
    with DAG(d["id"], schedule="0 4 * * *", start_date=datetime.datetime(2025, 3, 1), tags=d["tags"], params=params,
             default_args={"owner": d["owner"]}, is_paused_upon_creation=d["paused"]) as dag:
        extract, validate, load = (BashOperator(task_id=name, bash_command="true") for name in ("extract", "validate", "load"))
        extract >> validate >> load
    globals()[d["id"]] = dag
`,
      "seed.py": `import datetime as dt, json, os
from airflow.models.serialized_dag import SerializedDagModel
from airflow.utils.session import create_session
from airflow.utils.state import DagRunState
from airflow.utils.types import DagRunTriggeredByType, DagRunType
STEPS = ["extract", "validate", "load"]
with create_session() as session:
    for r in json.load(open("data.json"))["RUNS"]:
        at = dt.datetime.fromisoformat(r["day"] + "T04:00:00+00:00")
        run = SerializedDagModel.get_dag(r["dag"], session=session).create_dagrun(
            run_id="scheduled__" + at.isoformat(), logical_date=at, data_interval=(at, at), run_after=at,
            run_type=DagRunType.SCHEDULED, triggered_by=DagRunTriggeredByType.TIMETABLE, state=DagRunState.RUNNING, session=session)
        broken = STEPS.index(r["failed"]) if "failed" in r else len(STEPS)
        for ti in run.get_task_instances(session=session):
            n = STEPS.index(ti.task_id)
            ti.state = "success" if n < broken else "failed" if n == broken else "upstream_failed"
            if n > broken:
                continue
            ti.try_number, ti.duration = 1, 50
            ti.start_date = at + dt.timedelta(minutes=n)
            ti.end_date = ti.start_date + dt.timedelta(seconds=50)
            lines = [("info", f"Starting {ti.task_id} for {r['day']}")]
            if n == broken == 0:
                lines.append(("error", "The source did not answer within 45 seconds"))
            else:
                lines += [("info", f"Batch {k + 1} of 12 read") for k in range(12)]
                lines.append(("error", f"Rejected {r['rejected']} of {r['total']} rows, which is over the limit of 20")
                             if n == broken else ("info", f"Done with {r['total']} rows"))
            folder = f"logs/dag_id={r['dag']}/run_id={run.run_id}/task_id={ti.task_id}"
            os.makedirs(folder)
            with open(folder + "/attempt=1.log", "w") as log:
                for k, (level, event) in enumerate(lines):
                    stamp = (ti.start_date + dt.timedelta(seconds=k)).isoformat()
                    print(json.dumps({"timestamp": stamp, "level": level, "event": event, "logger": "task"}), file=log)
        run.state = DagRunState.FAILED if "failed" in r else DagRunState.SUCCESS
        run.queued_at, run.start_date, run.end_date = at, at, at + dt.timedelta(minutes=3)
        session.flush()
`,
    });
    const options = { cwd: dir, env: airflowEnv(dir) };
    await run([`${AIRFLOW_VENV}/bin/airflow`, "db", "migrate"], options);
    await run([`${AIRFLOW_VENV}/bin/airflow`, "dags", "reserialize"], options);
    await run([`${AIRFLOW_VENV}/bin/python`, "seed.py"], options);
    rmSync(`${dir}/logs/dag_processor`, { recursive: true, force: true });
  },
  serve: (dir, port) => ({
    command: [
      `${AIRFLOW_VENV}/bin/airflow`,
      "api-server",
      "--host",
      "127.0.0.1",
      "--port",
      port,
      "--workers",
      "1",
      "--apps",
      "core",
    ],
    env: airflowEnv(dir),
  }),
  tasks: [
    {
      text: "The orders import for the north region has failed a few times. How many rows did its validation reject in those runs altogether? Answer with the number only.",
      check: (dir, answer) =>
        saysOnly(
          answer,
          sum(
            RUNS.filter(({ dag, failed }) => dag === "orders_import_north" && failed === "validate").map(
              ({ rejected }) => rejected,
            ),
          ),
        ),
    },
    {
      text: "Start one run of the invoice report for the northeast region: for November 2024, as an Excel file, with cancelled invoices included and only amounts from 250 euros up. It is fine if the run stays queued.",
      check(dir) {
        const runs = records(`${dir}/airflow.db`, "select dag_id, conf from dag_run where run_type != 'scheduled'");
        if (runs.length !== 1 || runs[0].dag_id !== "invoice_report_northeast") return false;
        const conf = JSON.parse(runs[0].conf) ?? {};
        return same([conf.month, conf.format, conf.include_cancelled, conf.minimum], ["2024-11", "xlsx", true, 250]);
      },
    },
    {
      text: "The old warehouse is being shut down. Pause every pipeline tagged warehouse-v1 that is owned by finance (not finance-ops), and no others.",
      check: (dir) =>
        same(
          rows(`${dir}/airflow.db`, "select dag_id from dag where is_paused order by dag_id").flat(),
          DAGS.filter(({ paused, owner, tags }) => paused || (owner === "finance" && tags.includes("warehouse-v1")))
            .map(({ id }) => id)
            .toSorted(),
        ),
    },
  ],
};

const MIB = 1 << 20;
const TORRENTS = ["Aerial survey", "Aerial survey previews", "Lidar scan", "River gauges", "Street maps"].flatMap(
  (series, i) =>
    ["coast", "valley", "uplands"].flatMap((area, j) =>
      [2022, 2023, 2024].map((year, k) => ({
        name: `${series} ${area} ${year}`,
        category: pick(["Imagery", "Imagery", "Terrain", "Hydrology", "Maps"], i),
        tags: [pick(["mirror", "checked", "mirror-candidate", "checked"], i + j * 2 + k)],
        files: ["east", "west"].flatMap((side, n) =>
          ["index.csv", "tiles.zip", "tiles-raw.zip"].map((file, m) => ({
            path: [side, file],
            length: (m ? 9 + ((i * 31 + j * 17 + k * 43 + n * 7 + m * 13) % 90) : 1) * MIB,
          })),
        ),
      })),
    ),
);
function bencode(value) {
  if (typeof value === "number") return `i${value}e`;
  if (typeof value === "string") return `${value.length}:${value}`;
  if (Array.isArray(value)) return `l${value.map(bencode).join("")}e`;
  return `d${Object.keys(value)
    .toSorted()
    .map((key) => bencode(key) + bencode(value[key]))
    .join("")}e`;
}
function bdecode(text) {
  let at = 0;
  function next() {
    const kind = text[at];
    if (kind === "l" || kind === "d") {
      const items = [];
      for (at++; text[at] !== "e";) items.push(kind === "l" ? next() : [next(), next()]);
      at++;
      return kind === "l" ? items : Object.fromEntries(items);
    }
    const end = text.indexOf(kind === "i" ? "e" : ":", at);
    const number = Number(text.slice(kind === "i" ? at + 1 : at, end));
    at = end + 1 + (kind === "i" ? 0 : number);
    return kind === "i" ? number : text.slice(end + 1, at);
  }
  return next();
}
const infoOf = ({ name, files }) => ({
  name,
  files,
  private: 1,
  "piece length": MIB,
  pieces: "x".repeat((20 * sum(files.map(({ length }) => length))) / MIB),
});
function savedTorrent(dir, torrent) {
  const hash = createHash("sha1")
    .update(bencode(infoOf(torrent)))
    .digest("hex");
  const file = `${dir}/qBittorrent/data/BT_backup/${hash}.fastresume`;
  return existsSync(file) ? bdecode(readFileSync(file, "latin1")) : undefined;
}
const TORRENT_CONFIG = "qBittorrent/config/qBittorrent.conf";
const qbittorrent = {
  name: "qbittorrent",
  login: `user archive, password ${PASSWORD}`,
  async seed(dir) {
    const salt = Buffer.alloc(16, "trial");
    const secret = [salt, pbkdf2Sync(PASSWORD, salt, 100_000, 64, "sha512")].map((bytes) => bytes.toString("base64"));
    write(dir, {
      // It must not look for peers or ask any host for anything, and the torrents name no tracker.
      [TORRENT_CONFIG]: String.raw`[LegalNotice]
Accepted=true
[Meta]
MigrationVersion=4
[BitTorrent]
Session\DHTEnabled=false
Session\LSDEnabled=false
Session\PeXEnabled=false
Session\Interface=lo
Session\InterfaceName=lo
Session\InterfaceAddress=127.0.0.1
Session\Port=1
[Network]
PortForwardingEnabled=false
[Preferences]
Connection\ResolvePeerCountries=false
General\Locale=en
WebUI\Address=127.0.0.1
WebUI\UseUPnP=false
WebUI\Username=archive
WebUI\Password_PBKDF2="@ByteArray(${secret.join(":")})"
`,
    });
    const port = await freePort();
    const server = launch(await this.serve(dir, port), dir);
    const ended = once(server, "exit");
    try {
      await answers(`http://127.0.0.1:${port}/`);
      const headers = {};
      const post = (path, body) => fetch(`http://127.0.0.1:${port}/api/v2/${path}`, { method: "POST", headers, body });
      const login = await post("auth/login", new URLSearchParams({ username: "archive", password: PASSWORD }));
      [headers.cookie] = login.headers.get("set-cookie").split(";");
      for (const torrent of TORRENTS) {
        const form = new FormData();
        form.set("torrents", new Blob([bencode({ info: infoOf(torrent) })]), "seed.torrent");
        form.set("category", torrent.category);
        form.set("tags", torrent.tags.join());
        form.set("paused", "true");
        await post("torrents/add", form);
      }
      for (let i = 0; !TORRENTS.every((torrent) => savedTorrent(dir, torrent)); i++) {
        if (i === 100) throw new Error("qBittorrent has not saved the torrents.");
        await sleep(300);
      }
    } finally {
      server.ref();
      server.kill();
      await ended;
    }
  },
  async serve(dir, port) {
    const config = read(`${dir}/${TORRENT_CONFIG}`).replace(/(?<=Session\\Port=)\d+/, await freePort());
    write(dir, { [TORRENT_CONFIG]: config });
    const libraries = `${DEBIAN}/usr/lib/${readdirSync(`${DEBIAN}/usr/lib`).find((name) => name.includes("-linux-"))}`;
    return {
      command: [
        `${DEBIAN}/usr/bin/qbittorrent-nox`,
        `--profile=${dir}`,
        "--relative-fastresume",
        `--webui-port=${port}`,
      ],
      env: { ...process.env, LD_LIBRARY_PATH: libraries, QT_PLUGIN_PATH: `${libraries}/qt5/plugins` },
    };
  },
  tasks: [
    {
      text: 'Make a category "Cold storage" and put into it all the torrents from 2022 that have the tag "checked". The others keep their categories.',
      check: (dir) =>
        TORRENTS.every((torrent) => {
          const { name, category, tags } = torrent;
          const saved = savedTorrent(dir, torrent);
          return same(
            [saved?.["qBt-category"], saved?.["qBt-tags"]],
            [name.endsWith("2022") && tags.includes("checked") ? "Cold storage" : category, tags],
          );
        }),
    },
    {
      text: "From the 2023 aerial survey of the valley (not the previews) I do not want the raw tiles, so keep those files from downloading. Its index for the west side should have the highest priority. Leave the torrent paused.",
      check: (dir) =>
        TORRENTS.every((torrent) => {
          const saved = savedTorrent(dir, torrent);
          if (!saved?.paused || saved.auto_managed) return false;
          // qBittorrent writes 1 for a normal priority, and its library 4.
          const priorities = range(6)
            .map((i) => saved.file_priority?.[i] ?? 1)
            .map((n) => (n === 4 ? 1 : n));
          return same(
            priorities,
            torrent.name === "Aerial survey valley 2023" ? [1, 1, 0, 7, 1, 0] : [1, 1, 1, 1, 1, 1],
          );
        }),
    },
    {
      text: "The office needs the line during working hours. On weekdays from 07:30 to 18:15, downloads should be limited to 800 KiB/s and uploads to 150 KiB/s. At all other times there should be no limit.",
      check(dir) {
        const config = read(`${dir}/${TORRENT_CONFIG}`);
        // 07:30 and 18:15, as Qt writes them.
        const times = [String.raw`@Variant(\0\0\0\xf\x1\x9b\xfc\xc0)`, String.raw`@Variant(\0\0\0\xf\x3\xea\x80\xa0)`];
        const setting = (name) => config.match(new RegExp(`^\\w+\\\\${name}=(.*)$`, "m"))?.[1] ?? "0";
        return same(
          [
            "AlternativeGlobalDLSpeedLimit",
            "AlternativeGlobalUPSpeedLimit",
            "GlobalDLSpeedLimit",
            "GlobalUPSpeedLimit",
            "BandwidthSchedulerEnabled",
            "days",
            "start_time",
            "end_time",
          ].map(setting),
          ["800", "150", "0", "0", "true", "Weekday", ...times],
        );
      },
    },
  ],
};

export default [dokuwiki, pretalx, airflow, qbittorrent];
