// Ten planted bugs in a small booking desk, which is served minified and with source maps. No tool was tuned on it.
import { build } from "esbuild";
import { rmSync } from "node:fs";
import { range, write } from "./common.mjs";

const SOURCES = {
  "src/main.js": `import "./styles/layout.css";
import "./styles/widgets.css";
import "./styles/legacy.css";
import { ROOMS } from "./model/rooms.js";
import * as views from "./views.js";

const name = location.pathname.slice(1) || "book";
const links = Object.keys(views).map((view) => \`<a href="/\${view}">\${view}</a>\`);
const free = ROOMS.slice(0, 10).map((room) => \`<li><a href="/rooms#\${room.id}">\${room.name}</a>, \${room.seats} seats\`);
document.body.innerHTML = \`<nav>\${links.join(" ")}</nav><h1>\${name}</h1><main></main><aside><h2>Free now</h2><ul>\${free.join("")}</ul></aside>\`;
views[name]?.(document.querySelector("main"));
`,
  "src/model/rooms.js": `export const ROOMS = ${JSON.stringify(range(30).map((id) => ({ id, name: `Room ${101 + id}`, seats: 2 + ((id * 5) % 14) })))};\n`,
  "src/model/times.js": `export function minutesOf(time) {
  const [, hours, minutes] = /^(\\d\\d):(\\d\\d)$/.exec(time);
  return Number(hours) * 60 + Number(minutes);
}

export function lengthOf(from, to) {
  return minutesOf(to) - minutesOf(from);
}
`,
  "src/model/settings.js": `const DEFAULTS = { language: "en", reminders: true };

export function saveSettings(settings) {
  localStorage.settings = { ...DEFAULTS, ...settings };
}

export function loadSettings() {
  return { ...DEFAULTS, ...JSON.parse(localStorage.settings ?? "{}") };
}
`,
  "src/model/search.js": `function distance(one, other) {
  if (!one || !other) return one.length + other.length;
  const kept = distance(one.slice(1), other.slice(1)) + Number(one[0] !== other[0]);
  return Math.min(kept, distance(one.slice(1), other) + 1, distance(one, other.slice(1)) + 1);
}

export function nearest(rooms, words) {
  return rooms.map((room) => [distance(room.name, words), room]).sort(([one], [other]) => one - other)[0][1];
}
`,
  "src/net/client.js": `export async function call(method, path, body) {
  const answer = await fetch("/api" + path, { method, body: JSON.stringify(body) });
  return { ok: answer.ok, data: await answer.json() };
}
`,
  "src/views.js": `import { ROOMS } from "./model/rooms.js";
import { nearest } from "./model/search.js";
import { loadSettings, saveSettings } from "./model/settings.js";
import { lengthOf } from "./model/times.js";
import { call } from "./net/client.js";

const rows = (rooms) => rooms.map((room) => \`<tr><td>\${room.name}<td>\${room.seats}\`).join("");
const press = (main, work) => (main.querySelector("button").onclick = work);

export function book(main) {
  main.innerHTML = \`<label>From <input value=9:30></label> <label>To <input value=11:00></label> <button>Check</button><output></output>\`;
  const [from, to] = main.querySelectorAll("input");
  press(main, () => (main.lastChild.value = lengthOf(from.value, to.value) + " minutes"));
}

export function invite(main) {
  main.innerHTML = \`<label>Guest <input></label> <button>Invite</button><p role=status></p>\`;
  press(main, async () => {
    const { ok } = await call("POST", "/invitations", { guest: main.querySelector("input").value, role: "visitor" });
    main.lastChild.textContent = ok ? "Invited" : "Please try again";
  });
}

export function settings(main) {
  main.innerHTML = \`<label><input type=checkbox checked> Reminders</label> <button>Save</button><p role=status></p>\`;
  press(main, () => {
    saveSettings({ reminders: main.querySelector("input").checked });
    main.lastChild.textContent = "Saved in " + loadSettings().language;
  });
}

export function rooms(main) {
  main.innerHTML = \`<div class=toolbar><button>Print</button><button class=secondary>Export</button></div><table>\${rows(ROOMS)}</table>\`;
}

export function floor(main) {
  main.innerHTML = \`<p>Ground floor</p><figure><div class=legend>Free · Taken</div><div class=floor-plan></div></figure>\`;
}

export function cancel(main) {
  main.innerHTML = \`<section class=notice><h2>Cancel your booking?</h2><p class=warning>This cannot be undone.</p><button>Cancel booking</button></section>\`;
}

export function guests(main) {
  const line = (name, label) => \`<li>\${name} <button id=remove-\${name.toLowerCase()} \${label}><span aria-hidden=true>×</span></button>\`;
  main.innerHTML = \`<ul>\${line("Ada", 'aria-label="Remove Ada"')}\${line("Grace", 'aria-lable="Remove Grace"')}\${line("Linus", 'title="Remove Linus"')}</ul>\`;
}

export function find(main) {
  main.innerHTML = \`<label>Room <input value="Room 1177"></label> <button>Find</button><output></output>\`;
  press(main, () => (main.lastChild.value = nearest(ROOMS, main.querySelector("input").value).name));
}

export function prices(main) {
  const card = (name, price) => \`<div class=price-card><h3>\${name}</h3><p class=amount>\${price}</p></div>\`;
  main.innerHTML = card("Hour", "90 kr") + card("Day", "600 kr") + card("Year", "1 250 000 kr with tax") + card("Week", "2 500 kr");
}

export function today(main) {
  main.innerHTML = \`<h2>Today</h2><table><tbody></tbody></table>\`;
  call("GET", "/bookings").then(({ data }) => {
    const lines = data.map((booking) => \`<tr><td>\${booking.room.name}<td>\${booking.owner.name}\`);
    main.querySelector("tbody").innerHTML = lines.join("");
  });
}
`,
  "src/styles/layout.css": `body {
  font: 16px sans-serif;
}
figure {
  margin: 0;
}
.floor-plan {
  min-width: 560px;
  height: 200px;
  background: #dde;
}
.price-card {
  display: inline-block;
  width: 110px;
  overflow: hidden;
  white-space: nowrap;
}
`,
  "src/styles/widgets.css": `.toolbar button {
  display: inline-block;
}
.notice .warning {
  color: #b00020;
  font-weight: bold;
}
`,
  "src/styles/legacy.css": `h2 {
  margin: 8px 0;
}
.toolbar > .secondary {
  display: none;
}
section p {
  color: #444 !important;
}
`,
};

const SERVER = `import { readFileSync } from "node:fs";
import { createServer } from "node:http";
const PAGE = '<!doctype html><html lang=en><title>Booking desk</title><meta name=viewport content="width=device-width">' +
  '<link rel=icon href=data:,><link rel=stylesheet href=/main.css><script defer src=/main.js></script>';
const ANSWERS = {
  "/api/invitations": [400, { error: "role must be one of: host, attendee" }],
  "/api/bookings": [200, [{ room: { name: "Room 101" }, owner: { name: "Ada" } }, { room: { name: "Room 102" }, owner: null }]],
};
const TYPES = { js: "text/javascript", css: "text/css", map: "application/json" };
createServer(({ url }, response) => {
  const [status, json] = ANSWERS[url] ?? [];
  const [, ending] = /^\\/main\\.(?:\\w+\\.)?(js|css|map)$/.exec(url) ?? [];
  response.writeHead(status ?? 200, { "content-type": json ? TYPES.map : (TYPES[ending] ?? "text/html") });
  response.end(json ? JSON.stringify(json) : ending ? readFileSync("built" + url) : PAGE);
}).listen(process.argv[2], "127.0.0.1");
`;

const names = (words) => (_, answer) => answer.includes(words);

/** The answer must give a line from the one that has `code` to `more` lines further on. */
function pointsAt(file, code, more = 0) {
  const first = SOURCES[`src/${file}`].split("\n").findIndex((line) => line.includes(code)) + 1;
  const place = new RegExp(`${file.split("/").at(-1)}:(\\d+)`);
  return (_, answer) => range(more + 1).includes(place.exec(answer)?.[1] - first);
}

const AS_PLACE = "Answer with the source file and line, as FILE:LINE.";

export default [
  {
    name: "desk",
    async seed(dir) {
      write(dir, { ...SOURCES, "server.mjs": SERVER });
      const options = { bundle: true, minify: true, sourcemap: true, entryPoints: ["src/main.js"], outdir: "built" };
      await build({ ...options, absWorkingDir: dir });
      rmSync(`${dir}/src`, { recursive: true });
    },
    serve: (_, port) => ({ command: [process.execPath, "server.mjs", String(port)] }),
    tasks: [
      {
        text: `On /book the button Check does nothing. Where does the code fail? ${AS_PLACE}`,
        check: pointsAt("model/times.js", ".exec(time)"),
      },
      {
        text: "On /invite no guest can be invited. Which values would the server accept in the field that it refuses?",
        check: names("attendee"),
      },
      {
        text: `On /settings, Save shows no message. Where does the code throw? ${AS_PLACE}`,
        check: pointsAt("model/settings.js", "JSON.parse"),
      },
      {
        text: `On /rooms the button Export is missing. Which rule hides it? ${AS_PLACE}`,
        check: pointsAt("styles/legacy.css", ".secondary", 1),
      },
      {
        text: "/floor scrolls sideways on a phone that is 375 px wide. Give the class of the element that causes it.",
        check: names("floor-plan"),
      },
      {
        text: `On /cancel the warning should be red. Which rule makes it grey? ${AS_PLACE}`,
        check: pointsAt("styles/legacy.css", "section p", 1),
      },
      {
        text: "On /guests a screen reader announces one button without a name. Give that button's id.",
        check: names("remove-grace"),
      },
      {
        text: "On /find the page freezes after Find. In which source file is the time spent?",
        check: names("search.js"),
      },
      {
        text: "On /prices one price is cut off. Give the heading of its card.",
        check: names("Year"),
      },
      {
        text: `On /today the table stays empty. Where does the code fail? ${AS_PLACE}`,
        check: pointsAt("views.js", "booking.owner"),
      },
    ],
  },
];
