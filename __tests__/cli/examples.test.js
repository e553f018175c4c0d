import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSite } from "../../examples/site.mjs";
import { describeInBrowser } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { ROOT, start } from "../support/process.js";

const cwd = join(ROOT, "examples");
const { command, round } = useKeeper();

async function expectTour(env, heard) {
  const { stdout, code } = await start(["tour.mjs"], { cwd, env }).done;
  expect([code, stdout]).toEqual([0, expect.stringMatching(heard)]);
  expect(stdout).toMatch(/prints only:\n\nThe user has control/);
  expect(stdout).not.toMatch(/never shown|Nor is/);
}

test("without a browser, the task of npm start fails, and says how to get one", async () => {
  const { stdout, stderr, code } = await start(["rounds.mjs"], { cwd, env: { EGO_NATIVE_CHROMIUM: "/missing" } }).done;
  expect([code, stdout, stderr]).toEqual([1, "", expect.stringContaining("`ego-native install`")]);
});

test.each([[[]], [["compact", "showTokens"]], [["verbose"]], [["json"]]])(
  "the manual shows the agent loop's real output for %j",
  async (modes) => {
    const { stdout } = await start(["agent-loop.mjs", ...modes], { cwd }).done;
    const untimed = (text) => text.replace(/\(\d+ms\)/g, "");
    const shown = `$ ${["node examples/agent-loop.mjs", ...modes].join(" ")} | cat\n${stdout}`;
    expect(untimed(readFileSync(join(ROOT, "docs/reporter.md"), "utf8"))).toContain(untimed(shown));
  },
);

describeInBrowser("on a browser", () => {
  test("the tour", () => expectTour({}, /heard 2001 console messages/));

  test("npm start does its task, and is quiet in a pipe", async () => {
    const { stdout, stderr, code } = await start(["rounds.mjs"], { cwd }).done;
    expect([code, stderr, stdout.includes("\x1b")]).toEqual([0, "", false]);
    expect(stdout).toMatch(/Thanks, Ada[^]*TypeError[^]*The user has control[^]*Sencha \| 5/);
  });

  test("the form, the hand-off and the site tool", async () => {
    const site = await openSite();
    onTestFinished(site.close);
    const run = async (file) => (await command([file], { cwd, env: { SITE: site.origin } })).stdout;
    expect(await run("form.js")).toBe('heading "Thanks, Ada" [level=1]\ntext "Sencha is on its way."\n');
    expect(JSON.parse(await run("site-tool.js"))).toEqual(["Login bug on Safari", "Export bug: empty CSV"]);
    expect([await run("hand-off-1.js"), await run("hand-off-2.js")]).toEqual([
      expect.stringContaining("Please sign in"),
      "You are not signed in yet.\n",
    ]);
    // In the user's place.
    await round(
      `await taskSpaces.takeOver("orders"); await page.getByRole("button").click(); await taskSpaces.handOff()`,
    );
    expect(await run("hand-off-2.js")).toContain('cell "Sencha"');
  });
});
