// `size` orders entered into a form, by `repeat --each` or by a script that a person would write; in milliseconds for each.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openShop } from "../../__tests__/routines/shop.js";
import { openSite } from "../../__tests__/support/site.js";
import { check, finish, size, subject } from "../measure.mjs";
import { CLIENTS } from "./clients.mjs";
import { TOOLS } from "./tools.mjs";

const site = await openSite();
const shop = openShop(site);
const rows = Array.from({ length: size }, (_, at) => [`S-${at}`, String(at + 1)]);

/** Of the process that runs the rows. */
function residentMB(runs) {
  const [, pid] = /\.(\d+)\.lock/.exec(readdirSync(runs).join());
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

async function ours() {
  const { run, stop } = TOOLS.native();
  const home = process.env.EGO_NATIVE_HOME;
  await run("forget");
  await run("--space=o", "do", `open ${site.origin}/new; fill Article TEA-7; fill Count 3; click Save`);
  await run("learn", "o", "order", "sku=TEA-7", "qty=3");
  writeFileSync(join(home, "rows.csv"), ["sku,qty", ...rows].join("\n"));
  const sizes = [];
  shop.orders = [];
  shop.answer = () => {
    if ([size / 2, size - 1].includes(shop.orders.length))
      sizes.push(residentMB(join(home, `ego-native-${process.getuid()}`, "outputs/runs")));
    return [201];
  };
  return { work: () => run("--space=o", "repeat", "order", "--each", "rows.csv", "--again"), close: stop, sizes };
}

async function byHand() {
  const { page, close } = await CLIENTS[subject]();
  await page.goto(`${site.origin}/new`);
  async function work() {
    for (const [sku, qty] of rows) {
      await page.goto(`${site.origin}/new`);
      await page.getByLabel("Article").fill(sku);
      await page.getByLabel("Count").fill(qty);
      const answer = page.waitForResponse("**/orders");
      await page.getByRole("button", { name: "Save" }).click();
      check((await answer).ok(), "the save");
      await page.getByText(/Order \d+ saved/).waitFor();
    }
  }
  return { work, close, sizes: [] };
}

const { work, close, sizes } = await (subject === "native" ? ours() : byHand());
const began = performance.now();
await work();
const row = (performance.now() - began) / size;
check(shop.orders.join() === rows.join(), "each row once");
finish({ row, halfwayMB: sizes[0], endMB: sizes[1] });
await close();
site.close();
