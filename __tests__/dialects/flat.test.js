import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith, LAUNCHER, start } from "../support/process.js";

describeInBrowser("the flat helpers", () => {
  const site = useSite();
  const { ask, round, home } = useKeeper();
  const on = (html, body) => ask(`await useOrCreateTaskSpace("flat"); await gotoAndWait("${site.add(html)}"); ${body}`);

  test("fill, press and read", async () => {
    const html = `<form onsubmit="document.title = q.value; return false"><input id="q" value="old"></form>`;
    expect(
      await on(
        html,
        `await fillInput("#q", "te"); await typeText("a"); await pressKey("Enter"); return [(await pageInfo()).title, await js("q.value.length")]`,
      ),
    ).toEqual(["tea", 3]);
  });

  test("a target is a selector, a point, or a point in an element", async () => {
    const html = `<body style="margin: 0" onclick="(window.at ??= []).push(event.clientX)"><p style="margin: 0 0 0 100px; width: 100px; height: 50px">x</p>`;
    const clicks = `for (const target of ["p", [7, 7], { x: 9, y: 9 }, { selector: "p", x: 5, y: 5 }]) await click(target); return js("at")`;
    expect(await on(html, clicks)).toEqual([150, 7, 9, 105]);
  });

  test("times are seconds, and a wait answers false", async () => {
    const html = `<script>setTimeout(() => document.body.append(document.createElement("hr")), 300)</script>`;
    expect(
      await on(
        html,
        `return [await waitForElement("hr", { timeout: 20 }), await waitForElement("nav", { timeout: 0.1 })]`,
      ),
    ).toEqual([true, false]);
  });

  test("scrolling goes on until a condition holds", async () => {
    const result = await on(
      `<p style="height: 9000px">`,
      `return scrollToBottomUntil(async () => (await js("scrollY")) >= 1000, { step: 500, wait: 0 })`,
    );
    expect(result).toMatchObject({ done: true, steps: 2 });
  });

  test("the lists are arrays, and still have the host's shape", async () => {
    const [tabs, inner, spaces, innerSpaces] = await on(
      "x",
      `const [tabs, spaces] = [await listTabs(), await listTaskSpaces()]; return [tabs, tabs.tabs, spaces, spaces.taskSpaces]`,
    );
    expect([tabs.length, spaces[0].name]).toEqual([1, "flat"]);
    expect([inner, innerSpaces]).toMatchObject([[{ targetId: tabs[0].targetId }], spaces]);
  });

  test("a script may declare the name of a helper", async () => {
    expect(await round(`const page = 1, wait = 2; function click() { return 3 } cliLog(page + wait + click())`)).toBe(
      "6\n",
    );
  });

  test("a link named ego-browser runs them", async () => {
    const link = join(folderWith(), "ego-browser");
    symlinkSync(LAUNCHER, link);
    const { stdout } = await start(["nodejs"], {
      node: link,
      env: { EGO_NATIVE_HOME: home },
      input: `cliLog((await useOrCreateTaskSpace("linked")).name)`,
    }).done;
    expect(stdout).toBe("linked\n");
  });

  test("fill can append, and sends change", async () => {
    expect(
      await on(
        `<input value="a" onchange="document.title = value">`,
        `await page.locator("input").fill("b", { clearFirst: false }); return page.title()`,
      ),
    ).toBe("ab");
  });

  test("waitForSelector accepts several matches, unless it is strict", async () => {
    expect(await on("<p>a<p>b", `return page.waitForSelector("p")`)).toBe(true);
    expect(
      await on("<p>a<p>b", `return page.waitForSelector("p", { strict: true }).catch((error) => error.message)`),
    ).toMatch(/2 elements/);
  });

  test("waitForElement fails on several matches", async () => {
    expect(await on("<p>a<p>b", `return waitForElement("p").catch((error) => error.message)`)).toMatch(/2 elements/);
  });

  test("a cross-site frame has a target to run code in", async () => {
    const html = `<iframe src="${site.addElsewhere("<title>Inner</title>")}"></iframe>`;
    expect(await on(html, `return js("document.title", await iframeTarget("localhost"))`)).toBe("Inner");
  });

  test("a screencast is a video, or an error that names ffmpeg", async () => {
    const path = join(folderWith(), "film.webm");
    const film = `await page.screencast.start({ path: "${path}", size: { width: 320, height: 200 } }); await wait(0.5); await page.screencast.stop(); return 0`;
    await on("<marquee>moving</marquee>", film);
    expect(
      execFileSync("ffprobe", ["-v", "error", "-show_entries", "stream=width", "-of", "csv", path], {
        encoding: "utf8",
      }),
    ).toContain("320");
    await expect(ask(`process.env.PATH = "/missing"; ${film}`)).rejects.toThrow(/ffmpeg/);
  });
});
