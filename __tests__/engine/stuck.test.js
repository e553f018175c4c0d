import { expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";

describeInBrowser("whatever a round leaves behind, the next one works", () => {
  const site = useSite();
  const { ask, round, command } = useKeeper();
  const failure = (call) => `return ${call}.then(() => "no failure", (error) => error.message)`;
  const STUCK = {
    "a silent server": () => [`await page.goto("${site.add(() => {})}", { timeout: 300 }).catch(() => {})`, /server/],
    "an endless loop": () => [
      `await page.goto("${site.add("loop")}"); await page.evaluate("for (;;);", undefined, { timeout: 1 }).catch(() => {})`,
      /busy/,
    ],
  };

  test.each(Object.keys(STUCK))("after %s, calls say so in time, and goto recovers the tab", async (name) => {
    const [script, cause] = STUCK[name]();
    const space = `await taskSpace("${name}");`;
    await round(space + script);
    for (const call of ["page.snapshot({ timeout: 500 })", 'page.click("p", { timeout: 500 })'])
      expect(await ask(space + failure(call))).toMatch(cause);
    expect(
      await ask(`${space} return [(await page.goto("${site.add("<title>Back</title>")}")).loaded, await page.title()]`),
    ).toEqual([true, "Back"]);
  });

  test("goto gets past an open beforeunload prompt", async () => {
    const url = site.add(`<a href="/away">Away</a><script>onbeforeunload = (event) => event.preventDefault()</script>`);
    expect(await ask(`await taskSpace("prompt"); await page.goto("${url}"); return page.click("a")`)).toMatchObject({
      dialog: { type: "beforeunload" },
    });
    expect(
      await ask(
        `await taskSpace("prompt"); await page.goto("${site.add("<title>Next</title>")}"); return page.title()`,
      ),
    ).toBe("Next");
  });

  test("a busy cross-site frame is marked, and the rest is given", async () => {
    const frame = site.addElsewhere(`<script>onload = () => setTimeout(() => { for (;;); })</script>`);
    const text =
      await round(`const task = await taskSpace("frame"); await page.goto("${site.add(`<h1>Rest</h1><iframe src="${frame}"></iframe>`)}", { settle: 300 });
      console.log(await page.snapshot()); await task.close()`);
    expect(text).toMatch(/heading "Rest"[^]*iframe \[not responding]/);
  });

  test("a popup's alert is named as what blocks its opener", async () => {
    const url = site.add(
      `<button onclick="const popup = window.open(); setTimeout(() => popup.alert('Hi'), 300)">Go</button>`,
    );
    const script = `await taskSpace("alert"); await page.goto("${url}"); await page.click("button");
      while (await page.evaluate("true", undefined, { timeout: 500 }).catch(() => false));`;
    expect(await ask(`${script} return page.snapshot({ timeout: 1000 }).catch((error) => error.message)`)).toMatch(
      /alert.*Hi/,
    );
  });

  test("a drag that was left open does not swallow clicks", async () => {
    const url = site.add(
      `<p draggable="true" style="margin: 0; height: 80px">Drag</p><button onclick="document.title = 'hit'">Go</button>`,
    );
    await round(
      `await taskSpace("drag"); await page.goto("${url}"); await page.mouse.move(20, 20); await page.mouse.down(); await page.mouse.move(300, 300, { steps: 5 })`,
    );
    expect(await ask(`await taskSpace("drag"); await page.click("button"); return page.title()`)).toBe("hit");
  });

  test("a frozen browser is named by every command", async () => {
    const pid = await ask("return ego.pid");
    process.kill(pid, "SIGSTOP");
    try {
      const results = await Promise.all([
        command(["doctor"]),
        command(["spaces"]),
        command(["-e", 'await taskSpace("x")']),
      ]);
      for (const { stdout, stderr } of results) expect(stdout + stderr).toMatch(/frozen/);
    } finally {
      process.kill(pid, "SIGCONT");
    }
  });
});
