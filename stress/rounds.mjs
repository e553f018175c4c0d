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

export async function run() {
  const [site, host, samples] = [await openSite(), await attach(), []];
  const keeper = statusOf(host.pid, "PPid");
  try {
    for (let round = 0; round < ROUNDS; round++) {
      const { stderr } = await start([CLI], { input: script(site.origin, round) }).done;
      assert.match(stderr, /^\d+\n$/);
      // The keeper needs a moment to see that its client has gone.
      await sleep(50);
      samples.push({ ...resourcesOf(keeper), sessions: Number(stderr) });
    }
    return `${ROUNDS} rounds; ${expectFlat("the keeper", samples)}`;
  } finally {
    await start([CLI, "stop"]).done;
    site.close();
  }
}
