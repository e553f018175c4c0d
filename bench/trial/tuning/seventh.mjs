import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname } from "node:path";
import { freePort, PASSWORD, pick, pip, range, run, same, says, sql, TOOLS, unprivileged, write } from "../common.mjs";

const HOUSE_VENV = `${TOOLS}/py-unseen-a`;
const PRINTER_VENV = `${TOOLS}/py-unseen-b`;
const DEBIAN = `${TOOLS}/debian-unseen-a`;
const ROUNDCUBE = `${DEBIAN}/usr/share/roundcube`;
const WORDPRESS = `${DEBIAN}/usr/share/wordpress`;

// Debian keeps one version of a package, so these are not pinned: bookworm has Roundcube 1.6 and WordPress 6.1.
// Installing them would bring a web server and start services, so they are only unpacked, with all that they link to.
const UNPACKED =
  `dovecot-core dovecot-imapd roundcube-core roundcube-sqlite3 wordpress wordpress-theme-twentytwentythree
  libjs-bootstrap4 libjs-codemirror libjs-cropper libjs-jquery libjs-jquery-minicolors libjs-jquery-ui libjs-jstimezonedetect
  libjs-popper.js libjs-underscore php-auth-sasl php-getid3 php-mail-mime php-masterminds-html5 php-net-smtp php-net-socket
  php-pear`.split(/\s+/);

async function installFromDebian() {
  if (existsSync(`${DEBIAN}/done`)) return;
  const apt = ["apt-get", "-o", "DPkg::Lock::Timeout=300", "install", "-y", "--no-install-recommends"];
  await run([...apt, "--no-upgrade", "sqlite3", "php-cli", "php-sqlite3", "php-mbstring", "php-xml", "php-intl"]);
  const cwd = `${DEBIAN}/downloads`;
  mkdirSync(`${cwd}/partial`, { recursive: true });
  await run([...apt, "--download-only", "--reinstall", "-o", `Dir::Cache::archives=${cwd}`, ...UNPACKED]);
  for (const file of readdirSync(cwd).filter((name) => name.endsWith(".deb")))
    await run(["dpkg-deb", "-x", file, DEBIAN], { cwd });

  // WordPress's own SQLite driver, which its makers ship in this package, saves a database server.
  await run(["npm", "pack", "@wp-playground/cli@3.1.56"], { cwd });
  await run(["tar", "xzf", "wp-playground-cli-3.1.56.tgz"], { cwd });
  await run(["python3", "-m", "zipfile", "-e", "package/sqlite-database-integration.zip", DEBIAN], { cwd });
  // The driver reads a field that only later versions of WordPress have.
  const driver = "plugin-sqlite-database-integration/wp-includes/sqlite/class-wp-sqlite-db.php";
  write(DEBIAN, { [driver]: read(`${DEBIAN}/${driver}`).replace(/private(?= \$allow_unsafe_unquoted)/, "protected") });
  write(WORDPRESS, {
    "wp-config.php": `<?php require getenv("SITE") . "/config.php";\nrequire_once ABSPATH . "wp-settings.php";\n`,
    "wp-content/db.php": `<?php define("DB_ENGINE", "sqlite");
require "${DEBIAN}/plugin-sqlite-database-integration/wp-includes/sqlite/db.php";\n`,
  });
  rmSync(cwd, { recursive: true });
  write(DEBIAN, { done: "" });
}

export async function install() {
  await Promise.all([
    installFromDebian(),
    pip(PRINTER_VENV, "octoprint==1.11.8"),
    pip(
      HOUSE_VENV,
      "homeassistant==2024.3.3",
      // It would fetch these by itself when it starts.
      "home-assistant-frontend==20240307.0",
      "fnv-hash-fast==0.5.0",
      "ical==7.0.3",
      "janus==1.0.0",
      "josepy==1.14.0",
      "numpy==1.26.0",
      "hassil==1.6.1",
      "home-assistant-intents==2024.3.12",
      "mutagen==1.47.0",
      "pyturbojpeg==1.7.1",
      "pillow==10.2.0",
      "psutil-home-assistant==0.0.1",
      "securetar==2024.2.1",
      "sqlalchemy==2.0.27",
    ),
  ]);
}

const read = (file) => readFileSync(file, "utf8");
const records = (file, query) => JSON.parse(sql(file, `.mode json\n${query};`) || "[]");
const readYaml = (file) =>
  JSON.parse(
    execFileSync(`${PRINTER_VENV}/bin/python`, [
      "-c",
      "import json, sys, yaml; print(json.dumps(yaml.safe_load(open(sys.argv[1])), sort_keys=True))",
      file,
    ]),
  );
// A list of several numbers does not count as naming the right one.
const saysOnly = (answer, number) => answer.match(/\d+([.,]\d+)*/g)?.length === 1 && says(answer, number);
const phpServer = (port, root, ...settings) => [
  "php",
  ...["opcache.enable_cli=1", "display_errors=0", ...settings].flatMap((setting) => ["-d", setting]),
  "-S",
  `127.0.0.1:${port}`,
  "-t",
  root,
];

const SENDERS = ["Spedition West", "Kaffeerösterei Süd", "Gewerbeverein", "Glaserei am Markt", "Papierhaus Nordost"];
const SUBJECTS = [
  "Terminvorschlag",
  "Lieferung",
  "Rechnung",
  "Rückfrage",
  "Öffnungszeiten",
  "Bestellung",
  "Preisliste",
];
const POWER = [212, 187, 243, 169, 158, 131];
const MAILS = [
  ...range(120).map((i) => ({
    from: pick(SENDERS, i),
    subject: `${pick(SUBJECTS, i)} ${3100 + i * 7}`,
    date: new Date(Date.UTC(2023, 8, 1 + i * 5)).toISOString().slice(0, 10),
    body: `anbei die Angaben zum Vorgang ${3100 + i * 7}. Bei Fragen melden Sie sich gern.`,
  })),
  ...[
    ["2023-11-20", "Rechnung 8140"],
    ["2024-01-16", "Rechnung 8233"],
    ["2024-03-05", "Frühjahrskatalog"],
    ["2024-04-22", "Rechnung 8391"],
    ["2024-08-09", "Rechnung 8502"],
    ["2024-09-12", "Lieferverzögerung"],
    ["2024-12-03", "Rechnung 8677"],
    ["2025-02-11", "Rechnung 8745"],
  ].map(([date, subject]) => ({ from: "Papierhaus Nord", subject, date, body: "vielen Dank für Ihr Vertrauen." })),
  ...[
    ["2024-05-06", "Faltblätter", "A-311"],
    ["2024-10-14", "Faltblätter", "A-358"],
    ["2024-11-25", "Visitenkarten", "A-372"],
    ["2025-01-20", "Plakate", "A-390"],
  ].map(([date, goods, offer]) => ({
    from: "Druckerei am Kanal",
    subject: "Unser Angebot",
    date,
    body: `im Anhang finden Sie unser Angebot für Ihre ${goods}.`,
    attachment: `Angebot-${offer}.txt`,
  })),
  ...["Januar", "Februar", "März", "April", "Mai", "Juni"].flatMap((month, i) =>
    Object.entries({ Strom: POWER[i], Wasser: 41 + i * 3 }).map(([kind, amount]) => ({
      folder: "Buchhaltung.Nebenkosten",
      from: "Stadtwerke",
      subject: `Abrechnung ${kind} ${month} 2024`,
      date: `2024-0${i + 2}-04`,
      body: `für ${kind} im ${month} berechnen wir Ihnen ${amount} Euro.`,
    })),
  ),
  {
    folder: "Buchhaltung.Nebenkosten",
    from: "Stadtwerke",
    subject: "Korrektur einer Abrechnung",
    date: "2024-05-21",
    body: "ein Zählerstand war falsch. Für Strom im März 2024 berechnen wir Ihnen nun 198 Euro.",
  },
].map((mail, id) => ({ folder: "", ...mail, id }));
const CONTACTS = ["Einkauf", "Versand", "Empfang"].flatMap((team, i) =>
  ["Filiale Altstadt", "Filiale Hafen", "Filiale Hafenstraße", "Zentrale"].map((site, j) => ({
    name: `${team} ${site}`,
    email: `stelle${21 + i * 4 + j}@example.com`,
  })),
);
const encoded = (text) => `=?UTF-8?B?${Buffer.from(text).toString("base64")}?=`;
function mailSource({ id, from, subject, date, body, attachment }) {
  const text = `Content-Type: text/plain; charset=UTF-8
Content-Transfer-Encoding: 8bit

Guten Tag,

${body}

Freundliche Grüße
${from}
`;
  const withAttachment = `Content-Type: multipart/mixed; boundary=part

--part
${text}
--part
Content-Type: text/plain
Content-Disposition: attachment; filename="${attachment}"

Preis je 1000: ${id} Euro
--part--
`;
  return `From: ${encoded(from)} <${from.toLowerCase().replace(/[^a-z]/g, "")}@example.org>
To: buero@example.com
Subject: ${encoded(subject)}
Date: ${new Date(`${date}T10:00Z`).toUTCString()}
Message-ID: <${id}@example.org>
MIME-Version: 1.0
${attachment ? withAttachment : text}`;
}
const maildir = (folder) => (folder ? `mail/.${folder}` : "mail");
const mailsIn = (dir, folder) =>
  ["cur", "new"]
    .map((part) => `${dir}/${maildir(folder)}/${part}`)
    .filter(existsSync)
    .flatMap((path) => readdirSync(path).map((file) => read(`${path}/${file}`)));
const roundcube = {
  name: "roundcube",
  login: `user buero@example.com, password ${PASSWORD}`,
  seed(dir) {
    const folders = ["Drafts", "Sent", "Trash", "Buchhaltung", "Buchhaltung.Nebenkosten", "Projekte"];
    for (const folder of ["", ...folders])
      for (const part of ["cur", "new", "tmp"]) mkdirSync(`${dir}/${maildir(folder)}/${part}`, { recursive: true });
    for (const mail of MAILS)
      write(`${dir}/${maildir(mail.folder)}/cur`, {
        [`${Date.parse(mail.date) / 1000}.${mail.id}.seed:2,S`]: mailSource(mail),
      });
    write(dir, {
      "mail/subscriptions": `${folders.join("\n")}\n`,
      "prepend.php": `<?php define("INSTALL_PATH", __DIR__ . "/www/");\n`,
      "www/index.php": read(`${ROUNDCUBE}/index.php`),
      "www/config/defaults.inc.php": read(`${DEBIAN}/etc/roundcube/defaults.inc.php`),
      "www/config/mimetypes.php": read(`${DEBIAN}/etc/roundcube/mimetypes.php`),
      "www/config/config.inc.php": `<?php
$home = dirname(__DIR__, 2);
$config = [
  "db_dsnw" => "sqlite:///$home/roundcube.db",
  "imap_host" => "127.0.0.1:" . getenv("IMAP_PORT"),
  "imap_auth_type" => "IMAP",
  "des_key" => "only-for-this-trial-0123",
  "language" => "de_DE",
  "log_dir" => $home,
  "temp_dir" => $home,
  "session_lifetime" => 120,
  "enable_spellcheck" => false,
  "plugins" => ["undelivered"],
];
`,
      "www/plugins/undelivered/undelivered.php": `<?php
// Mail is filed as sent, and goes nowhere.
class undelivered extends rcube_plugin {
  function init() {
    $this->add_hook("message_before_send", fn($args) => ["abort" => true, "result" => true] + $args);
  }
}
`,
    });
    for (const name of ["program", "skins", "plugins/filesystem_attachments", "plugins/jqueryui"])
      symlinkSync(`${ROUNDCUBE}/${name}`, `${dir}/www/${name}`);
    const contacts = CONTACTS.map(
      ({ name, email }) => `insert into contacts (user_id, name, email, words, vcard) values
        (1, '${name}', '${email}', lower(' ${name} ${email}'), 'BEGIN:VCARD\nVERSION:3.0\nFN:${name}\nEMAIL:${email}\nEND:VCARD');`,
    );
    sql(
      `${dir}/roundcube.db`,
      `${read(`${ROUNDCUBE}/SQL/sqlite.initial.sql`)}
      insert into users (user_id, username, mail_host, language) values (1, 'buero@example.com', '127.0.0.1', 'de_DE');
      insert into identities (user_id, standard, name, email) values (1, 1, 'Büro', 'buero@example.com');
      ${contacts.join("\n")}`,
    );
  },
  async serve(dir, port) {
    const imapPort = await freePort();
    const libraries = readdirSync(`${DEBIAN}/usr/lib`).filter((name) => /^dovecot$|-linux-/.test(name));
    const options = {
      env: {
        USER: "buero",
        HOME: `${dir}/mail`,
        LD_LIBRARY_PATH: libraries.map((name) => `${DEBIAN}/usr/lib/${name}`).join(":"),
      },
      ...unprivileged(`${dir}/mail`),
    };
    write(dir, {
      "dovecot.conf": `ssl = no
base_dir = ${dir}/mail
mail_location = maildir:${dir}/mail
mail_plugin_dir = ${DEBIAN}/usr/lib/dovecot/modules
stats_writer_socket_path =
`,
      // Dovecot's login service works only where it is installed, so this takes the login and hands over to its IMAP service.
      "imap.mjs": `import { spawn } from "node:child_process";
import { createServer } from "node:net";
const options = ${JSON.stringify(options)};
createServer((socket) => {
  socket.on("error", () => {});
  socket.write("* OK Ready\\r\\n");
  socket.on("data", (line) => {
    const [tag, command, , password] = String(line).replaceAll('"', "").trim().split(" ");
    if (command === "CAPABILITY") return socket.write("* CAPABILITY IMAP4rev1\\r\\n" + tag + " OK Done\\r\\n");
    if (password !== "${PASSWORD}") return socket.end(tag + " NO Wrong password\\r\\n");
    const args = ["-f", "service=imap", "-m", "imap", "-c", "dovecot.conf", "-e", "${DEBIAN}/usr/lib/dovecot/imap"];
    spawn("${DEBIAN}/usr/bin/doveconf", args, { ...options, env: { ...options.env, IMAPLOGINTAG: tag }, stdio: [socket, socket, "inherit"] });
    socket.destroy();
  });
}).listen(${imapPort}, "127.0.0.1");
`,
    });
    const php = phpServer(
      port,
      "www",
      `auto_prepend_file=${dir}/prepend.php`,
      `include_path=.:${DEBIAN}/usr/share/php`,
    );
    return {
      command: ["sh", "-c", '"$0" imap.mjs & exec "$@"', process.execPath, ...php],
      env: { ...process.env, IMAP_PORT: imapPort, PHP_CLI_SERVER_WORKERS: 3 },
    };
  },
  tasks: [
    {
      text: 'Make a mail folder "Papierhaus" inside Buchhaltung, and move the invoices (Rechnung) that Papierhaus Nord sent in 2024 from the inbox into it. All other mail stays where it is.',
      check(dir) {
        const idsIn = (folder) =>
          mailsIn(dir, folder)
            .map((source) => Number(source.match(/^Message-ID: <(\d+)@/m)?.[1]))
            .toSorted((a, b) => a - b);
        const invoices = MAILS.filter(
          ({ from, subject, date }) =>
            from === "Papierhaus Nord" && subject.startsWith("Rechnung") && date.startsWith("2024"),
        ).map(({ id }) => id);
        const others = MAILS.filter(({ folder, id }) => !folder && !invoices.includes(id)).map(({ id }) => id);
        return same(idsIn("Buchhaltung.Papierhaus"), invoices) && same(idsIn(""), others);
      },
    },
    {
      text: 'Forward the most recent offer for leaflets (Faltblätter) from Druckerei am Kanal, with its attachment, to the purchasing team (Einkauf) of Filiale Hafen, who are in the address book. Add the line "Bitte bis Freitag bestellen."',
      check(dir) {
        const sent = mailsIn(dir, "Sent").map((source) => source.replace(/=\r?\n/g, ""));
        if (sent.length !== 1) return false;
        const { email } = CONTACTS.find(({ name }) => name === "Einkauf Filiale Hafen");
        const [head] = sent[0].split(/\r?\n\r?\n/);
        return (
          same([...new Set(head.match(/stelle\d+@example\.com/g))], [email]) &&
          /filename="?Angebot-A-358\.txt/.test(sent[0]) &&
          /Bitte\s+bis\s+Freitag\s+bestellen/.test(sent[0])
        );
      },
    },
    {
      text: "How many euros in all did the Stadtwerke charge us for electricity (Strom) for February, March and April 2024? If they corrected a bill later, the corrected amount counts. Answer with the number only.",
      check: (dir, answer) => saysOnly(answer, POWER[1] + 198 + POWER[3]),
    },
  ],
};

const CROPS = ["Tomatoes", "Beans", "Squash", "Herbs", "Berries", "Potatoes", "Leeks", "Apples"];
const ANGLES = [
  "first steps",
  "what went wrong",
  "a good year",
  "on a small plot",
  "after the frost",
  "your questions",
];
const paragraphs = (...texts) =>
  texts.map((text) => `<!-- wp:paragraph -->\n<p>${text}</p>\n<!-- /wp:paragraph -->`).join("\n\n");
const POSTS = [
  ...range(48).map((i) => ({
    title: `${pick(CROPS, i)}: ${pick(ANGLES, i / 8)}`,
    status: "publish",
    date: new Date(Date.UTC(2022, 5, 3 + ((i * 11) % 48) * 21)).toISOString().slice(0, 10),
    category: pick(["Growing", "Kitchen", "Growing", "News", "Growing"], i),
    tag: pick(["compost", "watering", "pests", "compost bins"], i + i / 8),
    content: paragraphs(`Notes from the plots about ${pick(CROPS, i).toLowerCase()}.`),
  })),
  ...[
    ["Seed swap", "publish", "2023-02-10"],
    ["Seed swap", "draft", "2024-01-15"],
    ["Seed swap helpers wanted", "draft", "2024-01-18"],
  ].map(([title, status, date]) => ({
    title,
    status,
    date,
    category: "News",
    tag: "seeds",
    content: paragraphs(
      "Bring your spare seeds in labelled envelopes.",
      "We meet in the tool shed at noon.",
      "Tea is free.",
    ),
  })),
];
// The fees of a half and a full plot and the key deposit, in each version of a page from the oldest on.
const FEES = {
  "Plot fees": [
    [31, 54, 10],
    [34, 58, 10],
    [34, 63, 10],
    [37, 63, 10],
    [37, 71, 10],
    [37, 71, 15],
    [39, 71, 15],
  ],
  "Plot fees for schools": [
    [12, 22, 5],
    [12, 26, 5],
  ],
};
const PAGES = Object.entries(FEES).map(([title, versions]) => ({
  title,
  versions: versions.map(([half, full, key]) =>
    paragraphs(
      `A half plot costs ${half} euros a year.`,
      `A full plot costs ${full} euros a year.`,
      `The key deposit is ${key} euros.`,
    ),
  ),
}));
function postsOf(dir) {
  const terms = (taxonomy) => `(select group_concat(name) from (select name from wp_term_relationships
    join wp_term_taxonomy using (term_taxonomy_id) join wp_terms using (term_id)
    where object_id = ID and taxonomy = '${taxonomy}' order by name))`;
  return records(
    `${dir}/site.db`,
    `select post_status status, post_date date, post_content content, comment_status comments,
      ${terms("category")} categories, ${terms("post_tag")} tags
    from wp_posts where post_type = 'post' and post_status != 'auto-draft' order by ID limit ${POSTS.length}`,
  );
}
const wordpress = {
  name: "wordpress",
  login: `user office, password ${PASSWORD}`,
  path: "/wp-admin/",
  async seed(dir) {
    write(dir, {
      "data.json": JSON.stringify({ POSTS, PAGES }),
      "config.php": `<?php
define("DB_NAME", "site");
define("DB_DIR", __DIR__);
define("DB_FILE", "site.db");
define("WP_HOME", getenv("SITE_URL"));
define("WP_SITEURL", WP_HOME);
define("WP_HTTP_BLOCK_EXTERNAL", true);
define("DISABLE_WP_CRON", true);
define("DISALLOW_FILE_MODS", true);
$table_prefix = "wp_";
// It must not ask any host for anything, or send mail.
require_once ABSPATH . "wp-includes/plugin.php";
add_filter("pre_http_request", fn() => new WP_Error("offline", "This site is offline."));
add_filter("pre_wp_mail", fn() => true);
// Its pages name pictures on another host. This keeps a browser from asking for them.
header("Content-Security-Policy: img-src 'self' data: blob:");
`,
      "seed.php": `<?php
define("WP_INSTALLING", true);
require "${WORDPRESS}/wp-load.php";
require ABSPATH . "wp-admin/includes/upgrade.php";
function wp_install_defaults() { wp_insert_term("Uncategorized", "category"); }
$site = wp_install("Allotment Society", "office", "office@example.com", false, "", "${PASSWORD}");
wp_set_current_user($site["user_id"]);
update_option("show_avatars", 0);
update_option("admin_email_lifespan", PHP_INT_MAX);
update_option("permalink_structure", "");
foreach (["Growing", "Kitchen", "News", "Soil care", "Soil tests"] as $name) wp_create_category($name);
$data = json_decode(file_get_contents("data.json"));
foreach ($data->POSTS as $post)
  wp_insert_post(["post_title" => $post->title, "post_status" => $post->status, "post_date" => "$post->date 10:00:00",
    "post_content" => $post->content, "post_category" => [get_cat_ID($post->category)], "tags_input" => [$post->tag]]);
foreach ($data->PAGES as $page) {
  $id = wp_insert_post(["post_type" => "page", "post_title" => $page->title, "post_status" => "publish", "post_date" => "2018-01-05 10:00:00"]);
  foreach ($page->versions as $i => $content) {
    wp_update_post(["ID" => $id, "post_content" => $content]);
    $dates = array_fill_keys(["post_date", "post_date_gmt", "post_modified", "post_modified_gmt"], (2018 + $i) . "-01-05 10:00:00");
    $wpdb->update($wpdb->posts, $dates, ["ID" => max(array_keys(wp_get_post_revisions($id)))]);
  }
}
`,
    });
    await run(["php", "seed.php"], { cwd: dir, env: { ...process.env, SITE: dir, SITE_URL: "http://127.0.0.1" } });
  },
  serve: (dir, port) => ({
    command: phpServer(port, WORDPRESS),
    env: { ...process.env, SITE: dir, SITE_URL: `http://127.0.0.1:${port}`, PHP_CLI_SERVER_WORKERS: 3 },
  }),
  tasks: [
    {
      text: 'Our posts from 2023 that have the tag "compost" should also be in the category Soil care, and should no longer accept comments. They keep the categories they have.',
      check(dir) {
        const posts = postsOf(dir);
        return POSTS.every(({ tag, date, category }, i) =>
          same(
            [posts[i]?.categories, posts[i]?.comments],
            tag === "compost" && date.startsWith("2023") ? [`${category},Soil care`, "closed"] : [category, "open"],
          ),
        );
      },
    },
    {
      text: 'The announcement "Seed swap" that is still a draft says that we meet in the tool shed, but it will be the village hall. Correct that, add the tag "events", and schedule the post for 3 March 2035 at 9:30 in the morning.',
      check(dir) {
        const posts = postsOf(dir);
        const words = (html) => html.replace(/<[^>]*>|&nbsp;|\s/g, "").toLowerCase();
        return POSTS.every(({ title, status, content, tag }, i) => {
          const post = posts[i];
          if (!post) return false;
          const found = [post.status, post.tags, words(post.content)];
          if (title !== "Seed swap" || status !== "draft") return same(found, [status, tag, words(content)]);
          return (
            same(found, ["future", "events,seeds", words(content.replace("tool shed", "village hall"))]) &&
            post.date.startsWith("2035-03-03 09:30")
          );
        });
      },
    },
    {
      text: 'The page "Plot fees" has been edited several times. What did it give as the yearly fee for a full plot before that fee was raised to what it is now? Leave the page as it is. Answer with the number only.',
      check: (dir, answer) =>
        saysOnly(answer, 63) &&
        sql(
          `${dir}/site.db`,
          "select post_content from wp_posts where post_type = 'page' and post_title = 'Plot fees'",
        ) === PAGES[0].versions.at(-1),
    },
  ],
};

const AREAS = ["Kitchen", "Living room", "Hallway", "Garage", "Garden", "Garden shed", "Guest room", "Study"];
const slug = (name) => name.toLowerCase().replaceAll(" ", "_");
const SWITCHES = [
  ...AREAS.flatMap((area) => ["light", "heater", "socket"].map((kind) => ({ name: `${area} ${kind}`, area }))),
  { name: "Pond pump", area: "Garden" },
  { name: "Pond pump standby", area: "Garden" },
  { name: "Sewing lamp", area: "Guest room" },
  { name: "Printer plug", area: "Guest room" },
  { name: "Printer plug old", area: "Garage" },
];
const AUTOMATIONS = [
  ["Early start", "06:10:00", "turn_on", "Kitchen heater"],
  ["Evening routine", "21:45:00", "turn_off", "Garden light"],
  ["Morning routine", "07:20:00", "turn_on", "Pond pump"],
  ["Save power", "22:15:00", "turn_off", "Pond pump standby"],
  ["Quiet hours", "21:30:00", "turn_off", "Pond pump"],
].map(([alias, at, service, target], i) => ({
  id: `${1700000000000 + i}`,
  alias,
  trigger: [{ platform: "time", at }],
  condition: [],
  action: [{ service: `input_boolean.${service}`, target: { entity_id: `input_boolean.${slug(target)}` } }],
}));
const CALENDARS = ["Household", "Household bills", "Club"];
const storage = (key, data) => ({
  [`.storage/${key}`]: JSON.stringify({ version: 1, key, data }),
});
const stored = (dir, key) => JSON.parse(read(`${dir}/.storage/${key}`)).data;
const homeAssistant = {
  name: "home-assistant",
  login: `user owner, password ${PASSWORD}`,
  async seed(dir) {
    write(dir, {
      "data.json": JSON.stringify({ AREAS, SWITCHES: SWITCHES.map((item) => ({ ...item, id: slug(item.name) })) }),
      "automations.yaml": JSON.stringify(AUTOMATIONS),
      "configuration.yaml": `homeassistant:
  name: Home
  time_zone: UTC
  country: IE
  unit_system: metric
http:
  server_host: 127.0.0.1
  server_port: !env_var PORT
frontend:
config:
history:
logbook:
automation: !include automations.yaml
`,
      ...storage("input_boolean", { items: SWITCHES.map(({ name }) => ({ id: slug(name), name })) }),
      ...storage("core.config_entries", {
        entries: CALENDARS.map((name) => ({
          entry_id: slug(name),
          version: 1,
          domain: "local_calendar",
          title: name,
          data: { calendar_name: name, storage_key: slug(name) },
          source: "user",
        })),
      }),
      ".storage/onboarding": JSON.stringify({
        version: 4,
        key: "onboarding",
        data: { done: ["user", "core_config", "analytics", "integration"] },
      }),
      "seed.py": `import asyncio, json, os
from homeassistant import auth, core
from homeassistant.helpers import area_registry, device_registry, entity_registry
async def seed():
    data = json.load(open("data.json"))
    hass = core.HomeAssistant(os.getcwd())
    for registry in area_registry, device_registry, entity_registry:
        await registry.async_load(hass)
    areas = {name: area_registry.async_get(hass).async_create(name).id for name in data["AREAS"]}
    entities = entity_registry.async_get(hass)
    for s in data["SWITCHES"]:
        entity = entities.async_get_or_create("input_boolean", "input_boolean", s["id"], suggested_object_id=s["id"], original_name=s["name"])
        entities.async_update_entity(entity.entity_id, area_id=areas[s["area"]])
    hass.auth = await auth.auth_manager_from_config(hass, [{"type": "homeassistant"}], [])
    provider = hass.auth.auth_providers[0]
    await provider.async_initialize()
    await provider.async_add_auth("owner", "${PASSWORD}")
    user = await hass.auth.async_create_user("Owner", group_ids=["system-admin"])
    await hass.auth.async_link_user(user, await provider.async_get_or_create_credentials({"username": "owner"}))
    await hass.async_stop(force=True)
asyncio.run(seed())
`,
      "serve.py": `import sys
from homeassistant.__main__ import main
import homeassistant.bootstrap
from homeassistant.components import http
from homeassistant.components.network import util
from homeassistant.helpers import entity_registry
# It would look for its route to the internet.
util.async_get_source_ip = lambda target: "127.0.0.1"
# The checks read its files, which it would write only after a while.
entity_registry.SAVE_DELAY = 0
# Its pages name pictures on another host. This keeps a browser from asking for them.
async def confine(request, response):
    response.headers["Content-Security-Policy"] = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
setup_headers = http.setup_headers
def setup_more_headers(app, *options):
    setup_headers(app, *options)
    app.on_response_prepare.append(confine)
http.setup_headers = setup_more_headers
sys.exit(main())
`,
    });
    await run([`${HOUSE_VENV}/bin/python`, "seed.py"], { cwd: dir });
  },
  serve: (dir, port) => ({
    command: [`${HOUSE_VENV}/bin/python`, "serve.py", "--config", dir, "--skip-pip"],
    env: { ...process.env, PORT: port },
  }),
  tasks: [
    {
      text: 'One of my automations switches the pond pump (not the standby one) off in the evening. Make it run at 22:40 instead, and rename it to "Pond pump off".',
      check(dir) {
        const essence = ({ id, alias, trigger, action }) => [
          id,
          alias,
          trigger.map(({ at }) => at),
          action.map(({ service, target }) => [service, [target?.entity_id].flat()]),
        ];
        const wanted = AUTOMATIONS.map((automation) =>
          automation.alias === "Quiet hours"
            ? { ...automation, alias: "Pond pump off", trigger: [{ at: "22:40:00" }] }
            : automation,
        );
        return same(readYaml(`${dir}/automations.yaml`).map(essence), wanted.map(essence));
      },
    },
    {
      text: 'I have set up a new room. Create the area "Craft room", and move the sewing lamp and the printer plug that are now in the guest room into it.',
      check(dir) {
        const areas = new Map(stored(dir, "core.area_registry").areas.map(({ id, name }) => [id, name.toLowerCase()]));
        const { entities } = stored(dir, "core.entity_registry");
        return SWITCHES.every(
          ({ name, area }) =>
            areas.get(entities.find(({ unique_id }) => unique_id === slug(name))?.area_id) ===
            (["Sewing lamp", "Printer plug"].includes(name) ? "craft room" : area.toLowerCase()),
        );
      },
    },
    {
      text: 'Put "Recycling pickup" in my Household calendar as an all-day event that repeats every second week on Tuesday, 6 times in all, starting on the first Tuesday of next month.',
      check(dir) {
        const [events, ...others] = CALENDARS.map((name) => {
          const file = `${dir}/.storage/local_calendar.${slug(name)}.ics`;
          return (existsSync(file) && read(file).match(/BEGIN:VEVENT.*?END:VEVENT/gs)) || [];
        });
        if (events.length !== 1 || others.flat().length > 0) return false;
        const field = (name) => events[0].match(new RegExp(`^${name}[^:]*:(.*)$`, "m"))?.[1].trim() ?? "";
        const day = (name) => new Date(field(name).replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3"));
        // Next month is counted from when the event was made.
        const [, year, month] = field("DTSTAMP").match(/^(\d{4})(\d\d)/);
        const start = range(7)
          .map((i) => new Date(Date.UTC(year, month, 1 + i)))
          .find((date) => date.getUTCDay() === 2);
        const rule = field("RRULE")
          .split(";")
          .filter((part) => part !== "BYDAY=TU");
        return (
          field("SUMMARY") === "Recycling pickup" &&
          same([day("DTSTART"), day("DTEND")], [start, new Date(+start + 86_400_000)]) &&
          same(rule.toSorted(), ["COUNT=6", "FREQ=WEEKLY", "INTERVAL=2"])
        );
      },
    },
  ],
};

const PARTS = ["base", "lid", "hinge", "clip", "knob", "foot"];
const JOBS = ["orders/lamp", "orders/lamp-mini", "orders/planter", "spares"].flatMap((folder, n) =>
  PARTS.flatMap((part, i) =>
    ["pla", "petg"]
      .filter((_, j) => (i + j + n) % 3 !== 1)
      .map((material, j) => ({
        path: `${folder}/${part}-${material}.gcode`,
        metres: 2 + ((i * 7 + j * 11 + n * 5) % 19),
      })),
  ),
);
const PROFILES = [
  ["_default", "Bench 1", "Cube 200", 200, 0.4],
  ["bench_2", "Bench 2", "Cube 300", 300, 0.4],
  ["bench_3", "Bench 3", "Cube 300 Pro", 300, 0.4],
  ["bench_4", "Bench 4", "Cube 200", 200, 0.6],
].map(([id, name, model, size, nozzle]) => ({ id, name, model, size, nozzle }));
const MEMBERS = range(14).map((i) => ({
  name: `member${101 + i}`,
  active: i % 5 !== 3,
  groups: [pick(["course_spring", "users", "course_autumn", "users"], i)],
}));
const PRINTER_GROUPS = { course_spring: "Spring course", course_autumn: "Autumn course", night: "Night access" };
const octoprintCommand = (dir, ...words) => [`${PRINTER_VENV}/bin/octoprint`, "--basedir", dir, ...words];
const octoprint = {
  name: "octoprint",
  login: `user workshop, password ${PASSWORD}`,
  async seed(dir) {
    // JSON is YAML too.
    const files = {
      "config.yaml": {
        appearance: { name: "Makerspace", defaultLanguage: "en" },
        // It must neither look for printers nor ask or report to any host.
        server: {
          firstRun: false,
          onlineCheck: { enabled: false },
          pluginBlacklist: { enabled: false },
          seenWizards: { corewizard: 4 },
        },
        serial: { blacklistedPorts: ["*"] },
        plugins: {
          _disabled:
            "achievements announcements classicwebcam discovery errortracking file_check health_check pluginmanager softwareupdate tracking".split(
              " ",
            ),
        },
      },
      "groups.yaml": {
        _version: 2,
        groups: Object.fromEntries(
          Object.entries(PRINTER_GROUPS).map(([key, name]) => [
            key,
            { name, description: "", permissions: ["STATUS"], subgroups: [], default: false },
          ]),
        ),
      },
      "users.yaml": Object.fromEntries(
        MEMBERS.map(({ name, active, groups }) => [name, { active, groups, password: "", permissions: [], roles: [] }]),
      ),
    };
    for (const { id, name, model, size, nozzle } of PROFILES)
      files[`printerProfiles/${id}.profile`] = {
        id,
        name,
        model,
        color: "default",
        heatedBed: true,
        heatedChamber: false,
        volume: {
          width: size,
          depth: size,
          height: size,
          formFactor: "rectangular",
          origin: "lowerleft",
          custom_box: false,
        },
        extruder: {
          count: 1,
          nozzleDiameter: nozzle,
          offsets: [[0, 0]],
          sharedNozzle: false,
          defaultExtrusionLength: 5,
        },
        axes: Object.fromEntries([..."xyze"].map((axis) => [axis, { speed: 3000, inverted: false }])),
      };
    for (const [name, value] of Object.entries(files)) write(dir, { [name]: JSON.stringify(value) });
    for (const { path, metres } of JOBS) {
      const moves = range(metres * 10).map((i) => `G1 X${20 + (i % 2) * 90} Y${20 + i / 2} E100 F600`);
      write(`${dir}/uploads`, { [path]: `G21\nG90\nM83\nG28\nG1 Z0.2\n${moves.join("\n")}\n` });
    }
    // What it would work out by itself at every start, with a process for each file.
    for (const folder of new Set(JOBS.map(({ path }) => dirname(path)))) {
      const analyses = JOBS.filter(({ path }) => dirname(path) === folder).map(({ path, metres }) => [
        basename(path),
        {
          analysis: {
            estimatedPrintTime: metres * 1130,
            dimensions: { width: 90, depth: metres * 5, height: 0.2 },
            printingArea: { minX: 20, maxX: 110, minY: 20, maxY: 20 + metres * 5, minZ: 0, maxZ: 0.2 },
            filament: { tool0: { length: metres * 1000, volume: 0 } },
          },
        },
      ]);
      write(`${dir}/uploads/${folder}`, { ".metadata.json": JSON.stringify(Object.fromEntries(analyses)) });
    }
    await run(octoprintCommand(dir, "user", "add", "workshop", "--password", PASSWORD, "--admin"));
  },
  serve: (dir, port) => ({
    command: octoprintCommand(dir, "serve", "--host", "127.0.0.1", "--port", port, "--iknowwhatimdoing"),
  }),
  tasks: [
    {
      text: "How many metres of filament does it take to print each PETG part of the lamp order (not the mini lamp) once? Answer with the number only.",
      check: (dir, answer) =>
        saysOnly(
          answer,
          JOBS.filter(({ path }) => /^orders\/lamp\/.*petg/.test(path)).reduce((all, { metres }) => all + metres, 0),
        ),
    },
    {
      text: "Our Cube 300 (not the Pro) has been rebuilt: it now has a 0.8 mm nozzle and a heated chamber, and prints up to 380 mm high. Update its printer profile.",
      check: (dir) =>
        PROFILES.every(({ id, name, model, size, nozzle }) => {
          const file = `${dir}/printerProfiles/${id}.profile`;
          if (!existsSync(file)) return false;
          const { volume, extruder, heatedChamber, ...profile } = readYaml(file);
          return same(
            [profile.name, volume.width, volume.depth, volume.height, extruder.nozzleDiameter, heatedChamber],
            [name, size, size, ...(model === "Cube 300" ? [380, 0.8, true] : [size, nozzle, false])],
          );
        }),
    },
    {
      text: "The spring course is over. Take those of its members whose accounts are active out of that group and make them operators instead. Deactivated accounts stay as they are.",
      check(dir) {
        const users = readYaml(`${dir}/users.yaml`);
        return MEMBERS.every(({ name, active, groups }) =>
          same(
            [users[name]?.active, users[name]?.groups],
            [active, active && groups.includes("course_spring") ? ["users"] : groups],
          ),
        );
      },
    },
  ],
};

export default [roundcube, wordpress, homeAssistant, octoprint];
