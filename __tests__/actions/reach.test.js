// A ref that is offered can be used, and no call succeeds wrongly.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

const TARGET = `<button onclick="document.title = event.isTrusted">Edit</button>`;
const failureOf = (call) =>
  call.then(
    () => "",
    ({ message }) => message,
  );

describeInBrowser("reaching an element", () => {
  const { show } = useSdk();

  test.each([
    [
      "parked off the screen",
      `<style>span { position: relative; left: -9999em } li:hover span { left: 0 }</style><ul><li>Post <span>${TARGET}</span></ul>`,
    ],
    [
      "two menus deep",
      `<style>li ul { display: none } li:hover > ul { display: block }</style><ul><li>A<ul><li>B<ul><li>${TARGET}</ul></ul></ul>`,
    ],
    ["shown by a script", `<ul><li onmouseenter="lastChild.hidden = false">Post <span hidden>${TARGET}</span></ul>`],
  ])("a control that a hover reveals: %s", async (_, html) => {
    await show(`<p>Top</p>${html}`);
    await page.click("button");
    expect(await page.title()).toBe("true");
  });

  test("the pointer leaves a tooltip that it holds open", async () => {
    await show(
      `<style>b:not(:hover) i { display: none }</style><p>Top</p><b>Help<i style="position: absolute; left: 0; width: 200px; height: 90px">Tip</i></b><p>${TARGET}`,
    );
    await page.hover("b");
    await page.click("button");
    expect(await page.title()).toBe("true");
  });

  test("a field is pressed through its own placeholder", async () => {
    await show(
      `<div style="position: relative; border: 1px solid" onclick="document.title = 'open'"><input role="combobox"><span style="position: absolute; inset: 0">Choose</span></div>`,
    );
    await page.click("input");
    expect(await page.title()).toBe("open");
  });

  test("fill passes a popup, but not a modal", async () => {
    await show(`<input><div id="over" style="position: fixed; top: 0; width: 300px; height: 200px"></div>`);
    await page.fill("input", "a");
    await page.evaluate("over.style = 'position: fixed; inset: 0'");
    expect(await failureOf(page.fill("input", "b", { timeout: 300 }))).toContain("is covered by");
    expect(await page.inputValue("input")).toBe("a");
  });

  test("an error gives refs for the cover's buttons and for the nearest matches", async () => {
    await show(
      `${TARGET}<div style="position: fixed; inset: 0">Cookies <button style="margin: 90px" onclick="parentNode.remove()">Accept</button></div>`,
    );
    const covered = await failureOf(page.click("text=Edit", { timeout: 300 }));
    expect(covered).toMatch(/The cover is @\d+/);
    await page.click(/"Accept" (@\d+)/.exec(covered)[1]);
    await page.click(/@\d+/.exec(await failureOf(page.click("text=Edits", { timeout: 300 })))[0]);
    expect(await page.title()).toBe("true");
  });

  test("getByRole finds the roles that only the snapshot has", async () => {
    await show(`<div style="cursor: pointer">Open</div><canvas><table role="grid"><tr><td>1</table></canvas>`);
    expect(await page.getByRole("clickable", { name: "Open" }).count()).toBe(1);
    expect(await page.getByRole("gridcell").count()).toBe(1);
  });

  test("no name of a field, image or frame hides a member from us", async () => {
    await show("");
    const names = await page.evaluate(() => {
      const all = new Set(["egoNative", "loadEgoNative"]);
      for (const node of [document, document.createElement("form")]) for (const name in node) all.add(name);
      return [...all];
    });
    const each = (markup) => names.map(markup).join("");
    await show(`<form><label>Kids <input id="kids"></label><select><option>a<option>b</select><button type="button">Book</button>
      <table><tr><th>N<tr><td>1</table>${each((name) => `<input type="hidden" name="${name}">`)}</form>
      ${each((name) => `<img name="${name}">`)}<iframe name="activeElement"></iframe>`);
    await page.getByLabel("Kids").fill("2");
    await page.getByText("Book").click();
    await page.selectOption("form select", "b");
    await page.getByRole("form").hover();
    expect(await page.snapshot({ compact: true })).toMatch(/Kids @\d+ value="2"/);
    expect(await page.markdown()).toContain("Book");
    expect(await page.locator("form").rows()).toEqual([{ N: "1" }]);
    expect(await page.look()).toContain("Book");
  });
});

describeInBrowser("wrong successes", () => {
  const { show, server } = useSdk();

  test("a busy frame is not an empty one", async () => {
    const inner = server.addElsewhere(
      `<p id="spinner">Wait</p><script>onmessage = () => { for (const end = Date.now() + 3000; Date.now() < end; ); }</script>`,
    );
    await show(`<iframe src="${inner}"></iframe>`);
    await page.locator("#spinner").waitFor();
    await page.evaluate("frames[0].postMessage(0, '*')");
    await expect(page.locator("#spinner").waitFor({ state: "hidden", timeout: 1500 })).rejects.toThrow("is busy");
    expect(await page.locator("#spinner").count()).toBe(1);
  });

  test("a timeout that is given bounds typing, and a default one does not", async () => {
    await show("<input>");
    const slowly = (options) => page.locator("input").pressSequentially("x".repeat(40), { delay: 30, ...options });
    expect(await failureOf(slowly({ timeout: 300 }))).toMatch(
      /timed out after 300 ms, because (only \d+ of 40|a delay)/,
    );
    await page.locator("input").clear();
    page.setDefaultTimeout(300);
    await slowly();
    expect(await page.inputValue("input")).toHaveLength(40);
  });

  test("a timeout lists what was waited for", async () => {
    await show(`<script>setTimeout(() => (document.body.innerHTML = "<button disabled>Go</button>"), 700)</script>`);
    expect(await failureOf(page.click("button", { timeout: 2000 }))).toMatch(
      /is not enabled\nEarlier.*\n {2}no element matches/,
    );
  });

  test("a crash is not a close", async () => {
    await show("");
    const closing = failureOf(page.waitForEvent("close"));
    await page.title();
    page.cdp("Page.crash").catch(() => {});
    expect(await closing).toContain("crashed");
  });

  test("goto of an attachment says that it is a download", async () => {
    expect(await failureOf(page.goto(server.addFile("a.txt", "a")))).toMatch(/^(?!.*failed).*started a download/);
  });
});
