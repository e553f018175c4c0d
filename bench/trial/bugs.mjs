// Ten planted bugs in a small shop, which is served minified and with source maps. No tool was tuned on it.
import { build } from "esbuild";
import { rmSync } from "node:fs";
import { range, write } from "./common.mjs";

const SOURCES = {
  "src/main.js": `import "./css/base.css";
import "./css/forms.css";
import "./css/themes.css";
import { frame } from "./frame.js";
import * as pages from "./pages.js";

const name = location.pathname.slice(1) || "cart";
document.body.append(frame(name));
pages[name]?.(document.querySelector("main"));
`,
  "src/frame.js": `import { TEAS } from "./data/teas.js";

export function frame(title) {
  const holder = document.createElement("div");
  const links = ["cart", "checkout", "profile", "prices", "reviews", "gifts", "stock", "news", "orders", "help"];
  holder.innerHTML = \`<header><nav>\${links.map((link) => \`<a href="/\${link}">\${link}</a>\`).join(" ")}</nav></header>
    <h1>\${title}</h1><main></main>
    <aside><h2>Popular</h2><ul>\${TEAS.slice(0, 12).map((tea) => \`<li><a href="/prices#\${tea.id}">\${tea.name}</a> \${tea.price} kr\`).join("")}</ul></aside>
    <footer>Open on weekdays from nine to five.</footer>\`;
  return holder;
}
`,
  "src/data/teas.js": `export const TEAS = ${JSON.stringify(range(40).map((id) => ({ id, name: `Blend ${id + 1}`, price: 40 + ((id * 7) % 50) })))};\n`,
  "src/lib/pricing.js": `const COUPONS = { WINTER: { rule: { percent: 10 } }, SPRING: { percent: 15 } };

export function total(lines) {
  return lines.reduce((sum, line) => sum + line.price, 0);
}

export function discounted(lines, code) {
  const coupon = COUPONS[code];
  if (!coupon) return total(lines);
  const share = coupon.rule.percent / 100;
  return total(lines) * (1 - share);
}
`,
  "src/lib/api.js": `export async function send(path, body) {
  const answer = await fetch(path, { method: "POST", body: JSON.stringify(body) });
  return answer.ok;
}

export async function orders() {
  const answer = await fetch("/api/orders");
  const { items } = await answer.json();
  return items.map((order) => order.number);
}
`,
  "src/lib/ranking.js": `export function byName(teas) {
  return teas.toSorted((one, other) => one.name.localeCompare(other.name));
}

export function byDemand(teas) {
  const demand = (tea) => {
    let sum = 0;
    for (const end = performance.now() + 4; performance.now() < end; ) sum += tea.price;
    return Math.min(sum, tea.price);
  };
  return teas.toSorted((one, other) => demand(other) - demand(one));
}
`,
  "src/pages.js": `import { TEAS } from "./data/teas.js";
import * as api from "./lib/api.js";
import { discounted, total } from "./lib/pricing.js";
import { byDemand, byName } from "./lib/ranking.js";

const table = (teas) => \`<table>\${teas.map((tea) => \`<tr><td>\${tea.name}<td>\${tea.price} kr\`).join("")}</table>\`;

export function cart(main) {
  const lines = TEAS.slice(0, 4);
  main.innerHTML = \`\${table(lines)}<label>Coupon <input></label> <button>Apply</button><p>Total <b>\${total(lines)}</b>\`;
  main.querySelector("button").onclick = () => {
    main.querySelector("b").textContent = discounted(lines, main.querySelector("input").value);
  };
}

export function checkout(main) {
  main.innerHTML = \`<label>Street <input></label> <label>Postcode <input></label> <button>Place order</button><p role=status></p>\`;
  const [street, postcode] = main.querySelectorAll("input");
  main.querySelector("button").onclick = async () => {
    const isPlaced = await api.send("/api/checkout", { street: street.value, zip: postcode.value });
    main.querySelector("p").textContent = isPlaced ? "Thank you" : "Something went wrong";
  };
}

export function profile(main) {
  main.innerHTML = \`<form class=panel><label>Name <input></label> <button class=primary type=button>Save</button></form>\`;
}

export function prices(main) {
  main.innerHTML = \`<section>\${table(TEAS.slice(0, 20))}</section><section class=notes><p>Prices include tax.</p>
    <p class=fine>Bulk orders: <code id=order-code>ORDER_WHOLESALE_FIFTY_KILOGRAMS_OR_MORE_PER_DELIVERY_2</code></p></section>\`;
}

export function reviews(main) {
  main.innerHTML = \`<div class=card><p>Tell us what you think.</p><button>Write a review</button><div class=stars></div><div class=card-glow></div></div>\`;
  main.querySelector("button").onclick = () => main.append("The form is open");
}

export function gifts(main) {
  main.innerHTML = \`<label>To <input name=to></label> <label for=from>From</label> <input id=from name=from>
    <label for=greeting>Greeting</label> <input id=greetings name=greeting> <input name=date aria-label=Date> <button>Send</button>\`;
}

export function stock(main) {
  main.innerHTML = \`<button>Sort</button><div>\${table(TEAS)}</div>\`;
  main.querySelector("button").onclick = () => (main.lastChild.innerHTML = table(byDemand(byName(TEAS))));
}

export function news(main) {
  main.innerHTML = \`<div id=promo></div><article id=lead-story>\${"<p>The spring harvest has come in early this year.".repeat(8)}</article>\`;
  setTimeout(() => (main.firstChild.innerHTML = "<p style='height:180px'>Free shipping this week"), 400);
}

export function orders(main) {
  main.innerHTML = "<h2>Your orders</h2><ol></ol>";
  api.orders().then((numbers) => (main.lastChild.innerHTML = numbers.map((number) => \`<li>\${number}\`).join("")));
}

export function help(main) {
  main.innerHTML = \`<div class=panel><p class=hint>Returns are free for thirty days.</p></div>\`;
}
`,
  "src/css/base.css": `body {
  font: 16px sans-serif;
  background: white;
  color: #111;
}
.card {
  position: relative;
}
.card-glow {
  position: absolute;
  inset: 0;
}
.stars {
  height: 20px;
}
button.primary {
  background: green;
  color: white;
}
`,
  "src/css/forms.css": `label {
  margin-right: 8px;
}
.panel {
  padding: 12px;
}
.panel button[type="button"] {
  background: #666;
}
.hint {
  color: #333;
}
`,
  "src/css/themes.css": `@media (prefers-color-scheme: dark) {
  body {
    background: #111;
    color: #eee;
  }
  .hint {
    color: #ddd;
  }
  .panel > p {
    color: #151515;
  }
}
`,
};

const SERVER = `import { readFileSync } from "node:fs";
import { createServer } from "node:http";
const PAGE = '<!doctype html><html lang=en><title>Tea shop</title><meta name=viewport content="width=device-width">' +
  '<link rel=icon href=data:,><link rel=stylesheet href=/main.css><script defer src=/main.js></script>';
const ANSWERS = { "/api/checkout": [422, { missing: "postal_code" }], "/api/orders": [200, { orders: [{ number: 1 }] }] };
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
    name: "shop",
    async seed(dir) {
      write(dir, { ...SOURCES, "server.mjs": SERVER });
      const options = { bundle: true, minify: true, sourcemap: true, entryPoints: ["src/main.js"], outdir: "built" };
      await build({ ...options, absWorkingDir: dir });
      rmSync(`${dir}/src`, { recursive: true });
    },
    serve: (_, port) => ({ command: [process.execPath, "server.mjs", String(port)] }),
    tasks: [
      {
        text: `On /cart the coupon SPRING does nothing. Where does the code fail? ${AS_PLACE}`,
        check: pointsAt("lib/pricing.js", "coupon.rule"),
      },
      {
        text: "On /checkout no order can be placed. Which field does the server want that the app does not send?",
        check: names("postal_code"),
      },
      {
        text: `On /profile the Save button should be green. Which rule makes it grey? ${AS_PLACE}`,
        check: pointsAt("css/forms.css", ".panel button", 1),
      },
      {
        text: "/prices scrolls sideways on a phone that is 375 px wide. Give the id of the element that causes it.",
        check: names("order-code"),
      },
      {
        text: "On /reviews people cannot press Write a review. Give the class of the element that is to blame.",
        check: names("card-glow"),
      },
      {
        text: "On /gifts a screen reader announces one field without a name. Give that field's id.",
        check: names("greetings"),
      },
      {
        text: "On /stock the page freezes after Sort. In which source file is the time spent?",
        check: names("ranking.js"),
      },
      {
        text: "/news jumps while it loads. Give the id of the element in its main part that is pushed down.",
        check: names("lead-story"),
      },
      {
        text: `On /orders the list stays empty. Where does the code fail? ${AS_PLACE}`,
        check: pointsAt("lib/api.js", "items.map"),
      },
      {
        text: `On /help the text about returns cannot be read in dark mode. Which rule is to blame? ${AS_PLACE}`,
        check: pointsAt("css/themes.css", ".panel > p", 1),
      },
    ],
  },
];
