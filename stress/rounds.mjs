// Many scripts through one keeper, some of which are killed.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { attach } from "ego-native/chromium";
import { CLI, start } from "../__tests__/support/process.js";
import { openSite } from "../examples/site.mjs";
import { expectFlat, resourcesOf, SESSION_COUNTER, statusOf } from "./resources.mjs";

const ROUNDS = 500;

const script = (origin, round) => `
  const scratch = await taskSpaces.new("scratch");
  await taskSpaces.complete(scratch.id, { keep: false });
  await taskSpaces.useOrCreate("lasting");
  await cdp("Page.addScriptToEvaluateOnNewDocument", ${JSON.stringify(SESSION_COUNTER)});
  await page.goto("${origin}");
  await page.getByLabel("Name").fill("round ${round}");
  if (!(await page.snapshot()).includes("round ${round}")) throw new Error("the field is not filled");
  console.error(await page.evaluate("sessions"));
  ${round % 10 === 9 ? 'process.kill(process.pid, "SIGKILL")' : ""}`;

// A tab's history grows up to its cap, so memory can be flat only from then on.
const fillHistory = (origin) => `
  await taskSpaces.useOrCreate("lasting");
  await page.goto("${origin}");
  const hasFirstRequest = async () => (await page.requests({ all: true })).some((one) => one.url().endsWith("?first"));
  await page.evaluate(() => fetch("/?first").then((response) => response.text()));
  if (!(await hasFirstRequest())) throw new Error("the history is not kept");
  while (await hasFirstRequest()) {
    await page.evaluate(async () => {
      for (let n = 0; n < 200; n++) await (await fetch("/")).text();
    });
  }`;

export async function run() {
  const [site, host, samples] = [await openSite(), await attach(), []];
  const keeper = statusOf(host.pid, "PPid");
  try {
    const filled = await start([CLI], { input: fillHistory(site.origin) }).done;
    assert.equal(filled.code, 0, filled.stderr);
    for (let round = 0; round < ROUNDS; round++) {
      const { stderr } = await start([CLI], { input: script(site.origin, round) }).done;
      assert.match(stderr, /^\d+\n$/);
      // The keeper needs a moment to see that its client has gone.
      await sleep(50);
      samples.push({ ...resourcesOf(keeper), sessions: Number(stderr) });
    }
    return `${ROUNDS} rounds; ${expectFlat("the keeper", samples)}`;
  } finally {
    await start([CLI, "forget"]).done;
    site.close();
  }
}
