import { installEgoSdk } from "ego-native/sdk";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openPipeHost } from "../../examples/pipe-host.mjs";
import { BROWSER, describeInBrowser, drive, useSite } from "../support/browser.js";

describeInBrowser("on a host written in JS", () => {
  const site = useSite();
  let host;
  beforeAll(async () => void (host = await openPipeHost(BROWSER)));
  afterAll(() => host.close());

  test("the runtime subscribes, buffers and re-attaches", async () => {
    const { cdp, open, evaluate, subscribeBrowserEvent, drainBrowserEvents, ensureSession } = drive(host);
    const heard = [];
    subscribeBrowserEvent("Runtime.consoleAPICalled", undefined, ({ params }) => heard.push(params.args[0].value));
    await cdp("Runtime.enable");
    await open(site.add(`<script>console.log("\\ud83d"); console.log("é")</script>`));
    expect(heard).toEqual(["\ud83d", "é"]);
    expect(drainBrowserEvents({ method: "Runtime.consoleAPICalled" })).toHaveLength(2);
    await cdp("Target.detachFromTarget", { sessionId: await ensureSession() });
    expect(await evaluate("1 + 1")).toBe(2);
  });

  test("the SDK drives a page", async () => {
    globalThis.ego = host;
    const { page } = installEgoSdk({}, { cliLog: console.log });
    await page.goto(site.add(`<button onclick="document.title = 'clicked'">Go</button>`));
    await page.getByRole("button", { name: "Go" }).click();
    expect(await page.title()).toBe("clicked");
  });
});
