// Calls that overlap, and rounds that repeat each other, agree about each piece of state.
import { launch } from "ego-native/chromium";
import { helpersFor } from "ego-native/sdk";
import { expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";

describeInBrowser("state with one owner", () => {
  const site = useSite();
  const { ask, round, command } = useKeeper();

  test("session cookies outlast the last space", async () => {
    const url = site.add("page");
    for (const close of ["task.close()", "page.close()"]) {
      await round(
        `const task = await taskSpace("only"); await page.goto("${url}"); await page.evaluate("document.cookie = 'by=${close}'"); await ${close}`,
      );
      expect(
        await ask(
          `const task = await taskSpace("next"); await page.goto("${url}"); return page.evaluate("document.cookie").finally(task.close)`,
        ),
      ).toBe(`by=${close}`);
    }
    expect(await ask("return taskSpaces.list()")).toEqual([]);
  });

  test("parallel calls for one name share a space", async () => {
    const count = (options) =>
      ask(`return new Set((await Promise.all([1, 2, 3].map(() => taskSpace(${options})))).map(({ id }) => id)).size`);
    expect([await count(`"twin"`), await count(`"apart", { isolated: true }`)]).toEqual([1, 1]);
  });

  test("parallel emulations keep each other", async () => {
    expect(
      await ask(`await taskSpace("emulated"); await Promise.all([{ colorScheme: "dark" }, { reducedMotion: "reduce" }, { locale: "de" }, { userAgent: "Agent" }].map((one) => page.emulate(one)));
        await page.goto("${site.add("page")}");
        return page.evaluate("[matchMedia('(prefers-color-scheme: dark) and (prefers-reduced-motion)').matches, navigator.language, navigator.userAgent]")`),
    ).toEqual([true, "de", "Agent"]);
  });

  test.each([
    `other.cdp("Target.getTargets")`,
    "other.cookies()",
    "other.storageState()",
    "other.waitForControl()",
    "other.handOff()",
    "other.finish()",
    "other.close()",
    "taskSpaces.complete(other.id, { keep: false })",
  ])("%s leaves the global page where it is", async (call) => {
    const title =
      await ask(`const other = await taskSpace(${JSON.stringify(call)}); await page.goto("${site.add("<title>Other</title>")}");
      await taskSpace("mine"); await page.goto("${site.add("<title>Mine</title>")}"); await ${call}; return page.title()`);
    expect(title).toBe("Mine");
  });

  test("an init script that every round adds runs once", async () => {
    const script = `await taskSpace("init"); await page.addInitScript("window.runs = (window.runs ?? 0) + 1"); await page.goto("${site.add("page")}"); return page.evaluate("runs")`;
    expect([await ask(script), await ask(script), await ask(script)]).toEqual([1, 1, 1]);
  });

  test.each(["page.reload()", "page.goto(url).then(({ loaded }) => loaded)"])(
    "%s revives a tab that crashed in an earlier script",
    async (call) => {
      const start = `const url = "${site.add("<title>Alive</title>")}"; await taskSpace("crash");`;
      await round(`${start} await page.goto(url); await cdp("Page.crash").catch(() => {})`);
      expect(await ask(`${start} return [await ${call}, await page.title()]`)).toEqual([true, "Alive"]);
    },
  );

  test("a RegExp that backtracks without end is answered or refused", async () => {
    const find = (pattern) =>
      command([
        "-e",
        `await taskSpace("slow"); await page.setContent("<p>${"many words in a row ".repeat(9)}</p>"); console.log(await page.snapshot({ find: ${pattern} }))`,
      ]);
    expect((await find(/(\w+\s?)+: \d+/)).stdout).toBe("[no match]\n");
    expect((await find(/^(\w+\s?(?=.))+\1:/)).stderr).toContain("backtracks too much");
  });

  test("one process drives two browsers", async () => {
    const hosts = await Promise.all([launch(), launch()]);
    const pages = hosts.map((host) => helpersFor(host).page);
    await Promise.all(pages.map((page, index) => page.goto(site.add(`<title>${index}</title>`))));
    expect(await Promise.all(pages.map((page) => page.title()))).toEqual(["0", "1"]);
    await Promise.all(hosts.map((host) => host.close()));
  });
});
