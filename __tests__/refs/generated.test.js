import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";
import { describeApp, generatedApps, pageOf, pressAfterChanges } from "./trial.js";

describeInBrowser("on generated lists", () => {
  const { show } = useSdk();

  test("no ref reaches another record, and hardly one is refused whose record is unchanged", async () => {
    const outcomes = [];
    for (const app of generatedApps(Number(process.env.SEED ?? 1), 80)) {
      await show(pageOf(app));
      for (const outcome of await pressAfterChanges(page, app)) outcomes.push({ ...outcome, app: describeApp(app) });
    }
    const due = outcomes.filter(({ isDue }) => isDue);
    expect(outcomes.filter(({ isWrong }) => isWrong)).toEqual([]);
    expect(due.length).toBeGreaterThan(100);
    expect(outcomes.length - due.length).toBeGreaterThan(50);
    expect(due.filter(({ isRefused }) => isRefused).slice(Math.floor(due.length / 100))).toEqual([]);
  }, 180_000);
});
