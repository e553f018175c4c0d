// What the guards and the record add, in percent. Two browsers take turns, since the difference is below the noise of a run.
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "ego-native/chromium";
import { helpersFor } from "ego-native/sdk";
import { openSite } from "../../examples/site.mjs";
import { check, finish, median, size } from "../measure.mjs";
import { openRealPages } from "../real-pages.mjs";
import { TOOLS } from "./tools.mjs";

const WARM_UP = 5;

async function addedBy(jobs, pauseMs) {
  const times = [[], []];
  for (let run = 0; run < WARM_UP + size; run++) {
    for (const side of run % 2 ? [0, 1] : [1, 0]) {
      await sleep(pauseMs);
      const began = performance.now();
      await jobs[side]();
      if (run >= WARM_UP) times[side].push(performance.now() - began);
    }
  }
  return 100 * (median(times[0]) / median(times[1]) - 1);
}

async function ofGuards() {
  const site = await openRealPages();
  const hosts = [await launch({ allowHosts: [new URL(site.origin).host], writes: "deny" }), await launch()];
  const pages = hosts.map((host) => helpersFor(host).page);
  const open = (page) => async () =>
    check((await page.goto(`${site.origin}/python/tutorial/controlflow.html`)).loaded, "a navigation");
  const added = await addedBy(pages.map(open), 100);
  for (const host of hosts) await host.close();
  site.close();
  return added;
}

async function ofRecord() {
  const site = await openSite();
  const tools = [TOOLS.native("--keeper=recorded"), TOOLS.native("--keeper=plain", "--no-history")];
  const order = (tool) => async () => check((await tool.form(site.origin)).includes("Thanks, Ada"), "the form");
  const added = await addedBy(tools.map(order), 600);
  for (const name of ["recorded", "plain"]) await TOOLS.native(`--keeper=${name}`).stop();
  site.close();
  return added;
}

finish({ guards: await ofGuards(), record: await ofRecord() });
