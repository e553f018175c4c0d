// What the guards and the record add, in percent. The browsers take turns, since the difference is below the noise of a run.
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "ego-native/chromium";
import { helpersFor } from "ego-native/sdk";
import { openSite } from "../../examples/site.mjs";
import { check, finish, median, size } from "../measure.mjs";
import { openRealPages } from "../real-pages.mjs";
import { TOOLS } from "./tools.mjs";

const WARM_UP = 5;

/** What each job adds to the first one. */
async function addedBy(jobs, pauseMs) {
  const times = jobs.map(() => []);
  for (let run = 0; run < WARM_UP + size; run++) {
    for (let turn = 0; turn < jobs.length; turn++) {
      const side = (run + turn) % jobs.length;
      await sleep(pauseMs);
      const began = performance.now();
      await jobs[side]();
      if (run >= WARM_UP) times[side].push(performance.now() - began);
    }
  }
  const [plain, ...others] = times.map(median);
  return others.map((ms) => 100 * (ms / plain - 1));
}

async function ofGuards() {
  const site = await openRealPages();
  const allowHosts = [new URL(site.origin).host];
  const browsers = [];
  for (const options of [{}, {}, { allowHosts }, { allowHosts, writes: "deny" }]) browsers.push(await launch(options));
  const helpers = browsers.map((browser) => helpersFor(browser));
  const open =
    ({ page }) =>
    async () =>
      check((await page.goto(`${site.origin}/python/tutorial/controlflow.html`)).loaded, "a navigation");
  // The floor for a guard on writes: Chromium's interception is on, and matches no request.
  await open(helpers[1])();
  await helpers[1].cdp("Fetch.enable", { patterns: [{ urlPattern: "none://" }] });
  const [interception, hosts, guards] = await addedBy(helpers.map(open), 300);
  for (const browser of browsers) await browser.close();
  site.close();
  return { interception, hosts, guards };
}

async function ofRecord() {
  const site = await openSite();
  const tools = [TOOLS.native("--keeper=plain", "--no-history"), TOOLS.native("--keeper=recorded")];
  const order = (tool) => async () => check((await tool.form(site.origin)).includes("Thanks, Ada"), "the form");
  const [added] = await addedBy(tools.map(order), 600);
  for (const name of ["recorded", "plain"]) await TOOLS.native(`--keeper=${name}`).stop();
  site.close();
  return added;
}

finish({ ...(await ofGuards()), record: await ofRecord() });
