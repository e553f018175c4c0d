// Serves pages that packages install, for the benchmark of snapshots.
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { peer } from "./measure.mjs";

const FOLDERS = {
  admin: join(import.meta.dirname, "peers/node_modules/admin-lte"),
  swagger: join(import.meta.dirname, "peers/node_modules/swagger-ui-dist"),
  python: process.env.PYTHON_DOCS ?? "/usr/share/doc/python3/html",
};
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};

export const LARGE_PAGE = "/python/library/stdtypes.html";
export const APP_PAGES = [
  "/admin/index.html",
  "/admin/pages/tables/data.html",
  "/admin/pages/forms/advanced.html",
  "/admin/pages/mailbox/mailbox.html",
  "/admin/pages/calendar.html",
  "/swagger/index.html",
];
export const PAGES = [...APP_PAGES, "/python/tutorial/controlflow.html", LARGE_PAGE];

/** Runs in each page. `markScripted` numbers the visible elements that only a listener or a pointer cursor makes clickable. */
function watchListeners() {
  // admin-lte greets each visitor with one.
  window.alert = () => {};
  const listening = new WeakSet();
  const { addEventListener } = EventTarget.prototype;
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    if (this instanceof Element && /^(click|mousedown|pointerdown)$/.test(type)) listening.add(this);
    return addEventListener.call(this, type, ...rest);
  };
  const CONTROL =
    "a[href], button, input, select, textarea, label, summary, [role=button], [role=option], [role=combobox]";
  const points = (element) => getComputedStyle(element).cursor === "pointer";
  const isScripted = (element) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    element.getBoundingClientRect().width > 0 &&
    !element.closest(CONTROL) &&
    !element.querySelector(CONTROL) &&
    (listening.has(element) || (points(element) && !points(element.parentElement)));
  window.markScripted = () =>
    [...document.body.querySelectorAll("*")]
      .filter(isScripted)
      .map((element, n) => element.setAttribute("data-scripted", `scripted-${n}`)).length;
}

function swaggerSetUp() {
  const operation = (verb, thing) => ({
    tags: [thing],
    summary: `${verb} one of the ${thing}`,
    responses: { 200: { description: "Done" } },
  });
  const paths = ["orders", "customers", "teas", "invoices", "stores"].map((thing) => [
    `/${thing}/{id}`,
    { get: operation("Read", thing), put: operation("Replace", thing), delete: operation("Remove", thing) },
  ]);
  const spec = { openapi: "3.0.0", info: { title: "Tea shop", version: "1" }, paths: Object.fromEntries(paths) };
  return `onload = () => SwaggerUIBundle({ dom_id: "#swagger-ui", validatorUrl: null, spec: ${JSON.stringify(spec)} })`;
}

/** admin-lte's own build copies its plugins out of other packages, by this list. */
function fileFor(folder, name) {
  const copies = folder === "admin" ? peer("admin-lte/build/npm/Plugins.js") : [];
  const sources = copies
    .filter(({ to }) => name.startsWith(to))
    .flatMap(({ from, to }) =>
      [FOLDERS.admin, join(import.meta.dirname, "peers")].map((base) => join(base, from, name.slice(to.length))),
    );
  return [...sources, join(FOLDERS[folder] ?? "/missing", name)].find((path) =>
    statSync(path, { throwIfNoEntry: false })?.isFile(),
  );
}

export async function openRealPages() {
  if (!existsSync(FOLDERS.python)) throw new Error("Install python3-doc, or set PYTHON_DOCS to Python's HTML docs");
  const server = createServer((request, response) => {
    const [, folder, ...rest] = new URL(request.url, "http://site").pathname.split("/");
    const path = fileFor(folder, rest.join("/"));
    if (!path) return response.writeHead(404).end();
    // Their fonts are on other hosts, which no run should wait for.
    response.writeHead(200, {
      "content-type": TYPES[extname(path)] ?? "",
      "content-security-policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:",
    });
    if (path.endsWith("swagger-initializer.js")) return response.end(swaggerSetUp());
    if (!path.endsWith(".html")) return response.end(readFileSync(path));
    response.end(readFileSync(path, "utf8").replace("<head>", () => `<head><script>(${watchListeners})()</script>`));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
