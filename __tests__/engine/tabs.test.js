import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { useSdk } from "../support/sdk.js";

describeInBrowser("each tab has its own state", () => {
  const { server, show } = useSdk();
  const { ask, command } = useKeeper();

  test("the snapshot and the title are of one tab after another is opened behind the SDK's back", async () => {
    await show("<title>First</title><h1>First</h1>");
    await cdp("Target.createTarget", { url: server.add("<title>Second</title><h1>Second</h1>") });
    await expect.poll(async () => (await browser.listTabs()).map(({ title }) => title)).toContain("Second");
    expect(await page.snapshot()).toContain(`"${await page.title()}"`);
  });

  test("a key held in one tab is not held in another", async () => {
    await show("<input>");
    await page.keyboard.down("Shift");
    await browser.openOrReuseTab(server.add("<input>"));
    await page.locator("input").pressSequentially("abc");
    expect(await page.inputValue("input")).toBe("abc");
  });

  test("switching back and forth does not multiply events", async () => {
    await show("one");
    const [first, second] = [await browser.currentTab(), await browser.openOrReuseTab(server.add("two"))];
    for (const tab of [first, second, first, second, first]) {
      await browser.switchTab(tab);
      await cdp("Network.enable");
    }
    const url = server.add("data");
    await page.evaluate((address) => fetch(address).then((response) => response.text()), url);
    const sent = await page.drainEvents({ method: "Network.requestWillBeSent" });
    expect(sent.filter(({ params }) => params.request.url === url)).toHaveLength(1);
  });

  test("a handed-off tab refuses whichever space is selected, and only its own command fails", async () => {
    const script = `const held = await taskSpace("held"); const { targetId } = await browser.currentTab();
      const { sessionId } = await cdp("Target.attachToTarget", { targetId, flatten: true });
      await held.handOff(); await taskSpace("free"); await page.title();
      const outcomes = await Promise.allSettled([page.evaluate("new Promise((done) => setTimeout(done, 200, 7))"), cdp("Runtime.evaluate", { expression: "1" }, sessionId)]);
      console.error(outcomes[0].value, outcomes[1].reason.error_code)`;
    expect((await command([], { input: script })).stderr).toContain("7 EGO_TASK_SPACE_USER_IN_CONTROL");
  });

  test("closing the last tab ends the space, and the next error says so", async () => {
    const said = await ask(
      `await taskSpaces.new("brief"); await browser.closeTab(); return page.title().catch((error) => error.message)`,
    );
    expect(said).toMatch(/last tab.*(taskSpace|useOrCreate)/s);
  });

  test.each([
    "var parent = 1, top = 2",
    "function Text() {} function Node() {}",
    "JSON.stringify = Array.from = document.querySelectorAll = null",
  ])("a page's own `%s` breaks nothing, and evaluate still sees the page's globals", async (code) => {
    await show(`<button onclick="mark = 'clicked'">Go</button><script>var mark</script><script>${code}</script>`);
    await page.getByText("Go").click();
    expect([await page.evaluate("mark"), await page.snapshot()]).toEqual([
      "clicked",
      expect.stringContaining('button "Go"'),
    ]);
  });
});
