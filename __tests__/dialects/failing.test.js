// The global `page` throws where ego-lite's answers with a value.
import { expect, test } from "vitest";
import { installEgoSdk } from "ego-native/sdk";
import { describeInBrowser } from "../support/browser.js";
import { CLI, start } from "../support/process.js";
import { egoLitePage, useSdk, watchNotices } from "../support/sdk.js";

const soon = { timeout: 50 };
const WAITS = [
  (on) => on.waitForSelector("text=Saved", soon),
  (on) => on.locator("h1").waitFor(soon),
  (on) => on.waitForURL("**/other", soon),
  (on) => on.waitForFunction("false", soon),
];

describeInBrowser("the global page", () => {
  const { server, show } = useSdk();

  test("throws when a wait runs out, and waits for what is visible", async () => {
    await show("<p hidden>Later</p>");
    for (const wait of WAITS) {
      await expect(wait(page)).rejects.toThrow("timed out");
      expect(await wait(egoLitePage())).toBe(false);
    }
    await expect(page.waitForSelector("p", soon)).rejects.toThrow("not visible");
    expect([await egoLitePage().waitForSelector("p", soon), await waitForElement("p")]).toEqual([true, true]);
  });

  test("throws when the tab does not get where it was sent", async () => {
    watchNotices();
    const broken = server.add(({ socket }) => socket.destroy());
    for (const url of [
      server.add((_, response) => response.writeHead(204).end()),
      broken,
      server.addFile("a.txt", "a"),
    ]) {
      await expect(page.goto(url)).rejects.toThrow(/failed|download/);
      expect([await egoLitePage().goto(url), await gotoAndWait(url)]).toMatchObject([
        { loaded: false },
        { loaded: false },
      ]);
    }
    await expect(
      browser.openOrReuseTab(server.add(`<img src="${server.add(() => {})}">`), { timeout: 500 }),
    ).rejects.toThrow("timed out");
  });

  test("matches a text in any case", async () => {
    await show("<li>Assam<li>Sencha, Sold Out");
    const left = (on) => on.locator("li").filter({ hasNotText: "sold out" }).count();
    expect([await left(page), await left(egoLitePage())]).toEqual([1, 2]);
  });

  test("does nothing with an option that it would not heed", async () => {
    await show(`<button onclick="document.title = 'pressed'">Go</button>`);
    await expect(page.click("button", { buton: "right" })).rejects.toThrow(/option buton.*It has .*button/);
    expect(() => page.getByRole("button", { hasText: "Stop" })).toThrow("option hasText");
    expect(await page.title()).toBe("");
    await page.click("button", { scroll: "auto", signal: undefined });
    expect(await page.title()).toBe("pressed");
  });

  test("has ego-lite's contract under nodejs alone", async () => {
    const run = (...args) =>
      start([CLI, ...args, "--once", "-e", 'console.log(await page.waitForSelector("p", { timeout: 0 }))']).done;
    expect([await run("nodejs"), await run()]).toMatchObject([{ code: 0, stdout: "false\n" }, { code: 1 }]);
    expect(() => installEgoSdk({}, { dialect: "other" })).toThrow("one of ego-native, ego-lite");
  });
});
