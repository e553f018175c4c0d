import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk, watchNotices } from "../support/sdk.js";

describeInBrowser("no call surprises silently", () => {
  const { server, show } = useSdk();

  test("goto and reload tell a bad status", async () => {
    const notices = watchNotices();
    expect((await show("fine")).status).toBe(200);
    expect(notices()).toBe("");
    expect(await page.goto(`${server.origin}/absent`)).toMatchObject({ status: 404 });
    await page.reload();
    expect(notices().match(/HTTP 404/g)).toHaveLength(2);
  });

  test("goto tells that it left unsaved changes", async () => {
    const notices = watchNotices();
    await show(`<input><script>onbeforeunload = (event) => event.preventDefault()</script>`);
    await page.click("input");
    await show("next");
    expect(notices()).toMatch(/unsaved/);
  });

  test("fill replaces the text of an editor", async () => {
    await show(`<div contenteditable><p>old</p><p>text</p></div>`);
    await page.fill("div", "new");
    expect((await page.innerText("div")).trim()).toBe("new");
  });

  test("evaluate keeps the value of what JSON would empty", async () => {
    const value = await page.evaluate(() => [
      new Date(5),
      new Map([[1, 2]]),
      new Set([3]),
      /a/g,
      new RangeError("no"),
      new DOMRect(1, 2, 3, 4),
      new Uint8Array([7]),
    ]);
    expect(value).toMatchObject([
      new Date(5),
      new Map([[1, 2]]),
      new Set([3]),
      /a/g,
      { name: "RangeError", message: "no" },
      { x: 1, bottom: 6 },
      new Uint8Array([7]),
    ]);
  });

  test("a popup is listed with the URL that it is loading", async () => {
    const url = server.add(() => {});
    await show(`<a href="${url}" target="_blank">Open</a>`);
    await page.click("a");
    await expect.poll(async () => (await browser.listTabs()).map((tab) => tab.url)).toContain(url);
  });

  test("history, content and dialogs need no cdp", async () => {
    await show("<title>One</title>");
    await show("<title>Two</title>");
    await page.goBack();
    expect([await page.title(), (await page.goForward()) && (await page.title()), await page.goForward()]).toEqual([
      "One",
      "Two",
      null,
    ]);
    await page.setContent(`<button onclick="this.textContent = prompt('Name?')">Ask</button>`);
    expect(await page.click("button")).toMatchObject({ dialog: { type: "prompt", message: "Name?" } });
    await page.acceptDialog("Ada");
    expect(await page.content()).toContain(">Ada</button>");
  });

  test.each([
    ["a bad date", () => page.fill("input", "25/12/2026"), /YYYY-MM-DD|\d{4}-\d\d-\d\d/],
    ["files for a button", () => page.setInputFiles("button", import.meta.filename), /waitForFileChooser/],
    ["a method of Puppeteer's", () => page.$eval("input", (input) => input.value), /locator/],
  ])("%s is an error that says what to do", async (_, call, advice) => {
    await show(`<input type="date"><button>Upload</button>`);
    await expect((async () => call())()).rejects.toThrow(advice);
  });

  test("a body that the browser has not kept is an error, not an empty text", async () => {
    const url = server.add((_, response) => response.end("content"));
    await show("page");
    const coming = page.waitForResponse(url);
    await page.evaluate(`fetch("${url}").then((response) => response.blob()).then(() => 0)`);
    await expect((await coming).text()).rejects.toThrow(/Blob.*page\.fetch/);
  });

  test("a large response body can be read", async () => {
    const url = server.add((_, response) => response.end("x".repeat(30 << 20)));
    await show("page");
    const coming = page.waitForResponse(url);
    await page.evaluate(
      (address) =>
        fetch(address)
          .then((response) => response.text())
          .then(() => 0),
      url,
    );
    expect((await (await coming).text()).length).toBe(30 << 20);
  });
});
