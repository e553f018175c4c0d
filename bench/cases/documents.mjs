// A grid, an editor and a PDF, each read whole at `size` tenths of its largest size; in seconds.
import { launch } from "ego-native/chromium";
import { installEgoSdk } from "ego-native/sdk";
import { installComponents, serveApp } from "../../__tests__/support/components.js";
import { openSite } from "../../__tests__/support/site.js";
import { check, finish, subject } from "../measure.mjs";

const share = subject === "a tenth" ? 0.1 : 1;
const [rows, lines, pages] = [100_000 * share, 10_000 * share, 500 * share];
installComponents();
const host = (globalThis.ego = await launch());
const [{ page }, site] = [installEgoSdk({}, { cliLog: console.log }), await openSite()];
async function secondsOf(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

await page.setViewportSize({ width: 800, height: 4000 });
await page.goto(`${await serveApp(site, "tabulator.js")}?rows=${rows}&months=1&height=4000`);
const grid = await secondsOf(async () =>
  check((await page.locator("#box").rows({ scroll: true, limit: rows + 1 })).length === rows, "the rows"),
);

await page.setViewportSize(null);
await page.goto(`${await serveApp(site, "monaco.js")}?lines=${lines}`);
await page.look();
const editor = await secondsOf(async () =>
  check((await page.do(`replace Source v${lines - 3} last; get Source`)).includes('\\"last\\"'), "the text"),
);

const paragraphs = (number) => `<p>Page ${number} has words that go on and on, in line after line.`.repeat(25);
await page.setContent(
  Array.from({ length: pages }, (_, at) => `<div style="break-before:page">${paragraphs(at + 1)}</div>`).join(""),
);
const file = await page.pdf({ timeout: 120_000 });
const pdf = await secondsOf(async () =>
  check((await page.do(`read ${file} --out ${file}.md`)).includes("wrote"), "the PDF"),
);

finish({ grid, editor, pdf });
await host.close();
site.close();
