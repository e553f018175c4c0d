// One action and one look on each slow page, by each tool's default way: how often the look shows the result, and when.
import { openSite } from "../../__tests__/support/site.js";
import { serveSlowPages, SLOW_PAGES, slowPage } from "../../__tests__/support/slow-pages.js";
import { check, finish, median, size, subject } from "../measure.mjs";
import { LOOKERS } from "./lookers.mjs";

const [tool, site] = [await LOOKERS[subject](), await openSite()];
serveSlowPages(site);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function clickAndLook(html) {
  await tool.open(site.add(html));
  // As long as a model takes to answer, at the least.
  await pause(600);
  const began = performance.now();
  const isRight = /\bDone\b/.test(await tool.clickAndLook("#go"));
  const ms = performance.now() - began;
  // After a look that came too early, the page's own navigation would replace the next page.
  if (!isRight) await pause(600);
  return { isRight, ms };
}

try {
  let right = 0;
  for (const { html } of SLOW_PAGES) right += Number((await clickAndLook(html)).isRight);
  const timed = [];
  for (let run = 0; run < size; run++) timed.push(await clickAndLook(slowPage("ask(300).then(done)", false)));
  check(right > 0, "no look was right");
  // A time counts only where the look was right.
  const request = timed.every(({ isRight }) => isRight) ? median(timed.map(({ ms }) => ms)) : 0;
  finish({ right, request });
} finally {
  await tool.stop();
  site.close();
}
