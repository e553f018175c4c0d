// @ts-check
// Records what the in-page library says of a page before and after a change, for the hub's golden tests.
import { writeFileSync } from "node:fs";
import { launch } from "ego-native/chromium";
import { helpersFor } from "ego-native/sdk";

const row = (/** @type {number} */ number) => `<tr><td>Order ${number}<td>${number * 7} EUR<td><button>Refund</button>`;
const PAGE = `<title>Orders</title><nav><a href=/>Home</a> <a href=/orders>Orders</a></nav>
  <main><h1>Orders</h1><label>Search <input value=tea></label><p id=count>30 open</p>
  <table><thead><tr><th>Name<th>Total<th></thead><tbody id=orders>${Array.from({ length: 30 }, (_, at) => row(at + 1)).join("")}</table>
  <h2>Notes</h2><p>Refunds take three days.</p></main>`;
const CHANGE = `count.textContent = "29 open"; orders.rows[1].remove(); orders.innerHTML += ""`;

const host = await launch();
const { page } = helpersFor(host);
await page.goto(`data:text/html,${encodeURIComponent(PAGE)}`);
const { frameTree } = await page.cdp("Page.getFrameTree");
const { executionContextId } = await page.cdp("Page.createIsolatedWorld", { frameId: frameTree.frame.id });
const library = await (await import("./bundle.mjs")).injected("js/injected/library.ts");

async function outline() {
  const request = { root: null, measures: true, asSeen: true, withRows: true, forLook: true, viewportOnly: false };
  const expression = `(${JSON.parse(library)})().capture(${JSON.stringify(request)})`;
  const { result } = await page.cdp("Runtime.evaluate", {
    expression,
    contextId: executionContextId,
    returnByValue: true,
  });
  return JSON.stringify({ ...result.value, identity: "one", url: "http://shop.test/orders" });
}

const before = await outline();
await page.evaluate(CHANGE);
writeFileSync("src/host/snapshot/golden/outlines.jsonl", `${before}\n${await outline()}\n`);
await host.close();
