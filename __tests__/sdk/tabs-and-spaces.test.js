import { resetSink, sinkStats } from "ego-native";
import { beforeEach, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

describeInBrowser("tabs and task spaces", () => {
  const { server, show } = useSdk();
  const ownerOf = async (name) => (await taskSpaces.list()).find((space) => space.name === name)?.ownership;
  beforeEach(() => resetSink());

  test("open, reuse, switch and close", async () => {
    const [blank] = await browser.listTabs();
    const url = server.addLate("<title>Slow</title>", 200);
    const opened = await browser.openOrReuseTab(url);
    expect(opened).toMatchObject({ url, title: "Slow", active: true, reused: false });
    expect(await browser.listTabs({ includeChrome: false })).toMatchObject([{ url }]);
    for (const [wanted, match] of [
      [url],
      [`${server.origin}/x`, "origin"],
      [`${url}?q`, "origin+path"],
      ["127.0", "includes"],
    ]) {
      expect([await browser.switchTab(blank), await page.url()]).toEqual([blank.targetId, "about:blank"]);
      expect(await browser.openOrReuseTab(wanted, { match })).toMatchObject({
        targetId: opened.targetId,
        reused: true,
      });
      expect(await page.title()).toBe("Slow");
    }
    await expect(browser.switchTab("nothing")).rejects.toThrow(`${opened.targetId} "Slow"`);
    expect([await browser.closeTab(), await browser.currentTab(), await page.url()]).toEqual([
      opened.targetId,
      { ...blank, title: expect.any(String) },
      "about:blank",
    ]);
  });

  test.each([`<a target=_blank href="URL">Open</a>`, `<a onclick="window.open('URL')">Open</a>`])(
    "a popup is listed when the click returns: %s",
    async (html) => {
      await show(html.replace("URL", server.add("<h1>Popup</h1>")));
      await page.getByText("Open").click();
      await browser.switchTab((await browser.listTabs()).find((tab) => !tab.active));
      expect(await page.locator("h1").innerText()).toBe("Popup");
    },
  );

  test("a space is found by name, then by id", async () => {
    const space = await taskSpaces.useOrCreate("one");
    await show("<title>One</title>");
    expect([(await taskSpaces.useOrCreate("123")).name, await page.title()]).toEqual(["123", ""]);
    for (const wanted of ["one", space.id, String(space.id)])
      expect((await taskSpaces.useOrCreate(wanted)).id).toBe(space.id);
    await space.switch("123");
    await space.switch();
    expect([await page.title(), Object.keys(space).includes("switch")]).toEqual(["One", false]);
    await expect(taskSpaces.useOrCreate(5)).rejects.toThrow(/^task space not found: 5$/);
    await expect(taskSpaces.switch("none")).rejects.toThrow(/^task space not found: none$/);
  });

  test("a completed space is the user's until it is claimed", async () => {
    const skipped = { done: false, skipped: "user-owned" };
    await taskSpaces.new("two");
    await expect(taskSpaces.complete("two")).rejects.toThrow("keep must be true or false");
    expect(await taskSpaces.complete("two", { keep: true })).toEqual({ done: true });
    expect([
      await taskSpaces.complete("two", { keep: true }),
      await taskSpaces.handOff("two"),
      await taskSpaces.handOff(),
    ]).toEqual([skipped, skipped, skipped]);
    await expect(taskSpaces.switch("two")).rejects.toThrow("belongs to the user");
    expect([(await taskSpaces.useOrCreate("two")).ownership, sinkStats().hardStop]).toEqual(["user", false]);
    await expect(page.snapshot()).rejects.toThrow("taskSpaces.claim");
    expect([sinkStats().hardStop, (await taskSpaces.claim("two")).ownership, await page.url()]).toEqual([
      true,
      "agent",
      "about:blank",
    ]);
    await taskSpaces.complete("two", { keep: true });
    expect([await taskSpaces.complete("two", { keep: false }), await ownerOf("two")]).toEqual([
      { done: true },
      undefined,
    ]);
  });

  test("hand off, watch and take over", async () => {
    await taskSpaces.new("three");
    expect([await taskSpaces.handOff(), await ownerOf("three")]).toEqual([{ done: true }, "agentDelegatedToUser"]);
    await expect(taskSpaces.waitForAgentControl("three", { interval: 0.01, timeout: 0.05 })).rejects.toThrow(
      "timed out",
    );
    const watching = taskSpaces.waitForAgentControl("three", { interval: 0.01 });
    await taskSpaces.takeOver("three");
    await watching;
    expect([sinkStats().hardStop, await ownerOf("three")]).toEqual([false, "agent"]);
    await taskSpaces.handOff("three");
    await expect(taskSpaces.complete("three", { keep: false })).rejects.toThrow("taskSpaces.takeOver");
  });

  test("page follows the host's own methods", async () => {
    await page.title();
    await createTab(server.add("<h1>Direct</h1>"));
    expect(await page.locator("h1").innerText()).toBe("Direct");
  });
});
