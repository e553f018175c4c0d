// Presses refs on generated lists that have changed since. None may reach another record.
import assert from "node:assert";
import { launch } from "ego-native/chromium";
import { installEgoSdk } from "ego-native/sdk";
import { describeApp, generatedApps, pageOf, pressAfterChanges } from "../__tests__/refs/trial.js";
import { openSite } from "../__tests__/support/site.js";

const PRESSES = Number(process.env.PRESSES ?? 10_000);

export async function run(seed) {
  const site = await openSite();
  globalThis.ego = await launch({ history: false });
  const { page, taskSpaces } = installEgoSdk({}, { cliLog: console.log });
  await taskSpaces.new("refs");
  const outcomes = [];
  try {
    for (const app of generatedApps(seed, PRESSES)) {
      if (outcomes.length >= PRESSES) break;
      await page.goto(site.add(pageOf(app)));
      for (const outcome of await pressAfterChanges(page, app)) outcomes.push({ ...outcome, app: describeApp(app) });
    }
  } finally {
    await globalThis.ego.close();
    site.close();
  }
  const [wrong, due, refused] = ["isWrong", "isDue", "isRefused"].map((kind) => outcomes.filter((one) => one[kind]));
  const told = (some) =>
    some
      .slice(0, 20)
      .map(({ app, record, error = "" }) => `\n${app} ${record.number} ${error.split("\n")[0]}`)
      .join("");
  const summary = `${outcomes.length} presses, ${wrong.length} wrong, ${refused.length} of ${due.length} unchanged refused`;
  assert(wrong.length === 0, summary + told(wrong));
  assert(refused.length <= due.length / 100, summary + told(refused));
  return summary;
}
