// A press that the browser keeps from the page must not pass for a click.
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";

describeInBrowser("a press that the page does not hear", () => {
  const { server, show } = useSdk();
  const BUTTON = '<button onclick="document.title += 1">Add</button>';

  test("fails while the browser asks for a request's login, and works once that is sent", async () => {
    const guarded = server.add(({ headers }, response) =>
      response.writeHead(headers.authorization ? 200 : 401, { "www-authenticate": 'Basic realm="stock"' }).end(),
    );
    await show(`${BUTTON}<script>fetch("${guarded}")</script>`);
    // The prompt opens some time after the answer. Until then, each click that passes must count.
    let passed = 0;
    const click = () => page.click("button").then(() => void passed++, String);
    await expect.poll(click).toMatch("the page did not get the press");
    expect(await page.title()).toHaveLength(passed);
    await page.setExtraHTTPHeaders({ authorization: "Basic YTpi" });
    await page.reload();
    await page.click("button");
    expect(await page.title()).toBe("1");
  });

  test("is no fault in a frame's element, or where scripts are disabled", async () => {
    await show(
      `<iframe id=plain srcdoc="Text"></iframe><iframe id=mute sandbox srcdoc="<input type=checkbox>"></iframe>`,
    );
    await page.click("#plain");
    const box = page.frameLocator("#mute").locator("input");
    await box.click();
    expect(await box.isChecked()).toBe(true);
  });
});
