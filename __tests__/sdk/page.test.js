import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { folderWith } from "../support/process.js";
import { egoLitePage, useSdk } from "../support/sdk.js";

const sizeOf = (png) => [16, 20].map((at) => readFileSync(png).readUInt32BE(at));

describeInBrowser("page", () => {
  const { show, server } = useSdk({ args: ["--force-device-scale-factor=2"] });
  const never = () => server.add(() => {});

  test("goto and reload say whether the page loaded, in ego-lite's dialect", async () => {
    const page = egoLitePage();
    const final = server.add("<title>Final</title>");
    expect(await show(`<script>location.replace("${final}")</script>`)).toEqual({
      navigation: expect.objectContaining({ frameId: expect.any(String) }),
      loaded: true,
    });
    expect([await page.title(), (await page.goto(`${final}#part`)).loaded, await page.reload({ settle: 1 })]).toEqual([
      "Final",
      true,
      true,
    ]);
    expect((await page.goto(final, { waitUntil: "commit" })).loaded).toBe(false);
    const stuck = server.add(`<img src="${never()}">`);
    expect((await page.goto(stuck, { timeout: 300 })).loaded).toBe(false);
    expect((await page.goto(stuck, { waitUntil: "domcontentloaded" })).loaded).toBe(true);
    expect([await page.waitForLoadState("domcontentloaded"), await page.waitForLoadState({ timeout: 200 })]).toEqual([
      true,
      false,
    ]);
    expect(await page.goto(server.add((request) => request.socket.destroy()))).toMatchObject({
      navigation: { errorText: "net::ERR_EMPTY_RESPONSE" },
      loaded: false,
    });
    expect((await page.goto(never(), { timeout: 100 })).loaded).toBe(false);
    await expect(page.goto("example.test")).rejects.toThrow("not a whole URL");
  });

  test("the error page of a failed goto does not pass for the next one's page", async () => {
    const broken = server.add((request) => request.socket.destroy());
    for (let round = 0; round < 5; round++) {
      const next = server.add(`<title>Page ${round}</title>`);
      await expect(page.goto(broken)).rejects.toThrow("ERR_EMPTY_RESPONSE");
      expect([(await page.goto(next)).loaded, await page.title()]).toEqual([true, `Page ${round}`]);
    }
  });

  test("goto leaves a page that objects or shows a dialog, and reports one that blocks the load", async () => {
    await show(`<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>`);
    await page.locator("button").click();
    expect(
      (await page.goto(server.add("<title>Asks</title><script>alert(1)</script>"), { timeout: 600_000 })).loaded,
    ).toBe(false);
    expect([(await page.info()).dialog.type, await page.title()]).toEqual(["alert", "Asks"]);
    expect((await show("<title>Next</title>")).loaded).toBe(true);
    expect(await page.info()).toEqual({
      url: await page.url(),
      title: "Next",
      w: 1280,
      h: expect.any(Number),
      sx: 0,
      sy: 0,
      pw: 1280,
      ph: expect.any(Number),
    });
  });

  test("evaluate", async () => {
    const arg = JSON.parse('{"__proto__": 1, "text": "\\"`${x}\\u2028😀"}');
    const method = {
      double(n) {
        return n * 2;
      },
    }.double;
    const calls = [
      [[async (given) => Object.entries(given), arg], Object.entries(arg)],
      [
        [(given) => given.map(String), [NaN, 1n, /a/g, undefined]],
        ["NaN", "1", "/a/g", "undefined"],
      ],
      [[method, 2], 4],
      [[() => undefined], null],
      [["0 / 0"], NaN],
      [["2n ** 64n"], 2n ** 64n],
      [["{ a: 1 }"], { a: 1 }],
      [["const a = 1; return a + 1 // why"], 2],
      [["await Promise.resolve(3)"], 3],
      [["(n) => n + 1", 1], 2],
      [["var b = 'return'; b"], "return"],
    ];
    for (const [args, expected] of calls) expect(await page.evaluate(...args)).toEqual(expected);
    await expect(page.evaluate("1;\n  null.x")).rejects.toThrow(/TypeError: Cannot read[^]*:2:8/);
    await expect(page.evaluate("1 +")).rejects.toThrow("SyntaxError");
    await expect(page.evaluate(() => Promise.reject("plain"))).rejects.toThrow('"plain"');
    await expect(page.evaluate((x) => x, { fn() {} })).rejects.toThrow("must be data");
  });

  test("screenshots are in CSS pixels", async () => {
    await show(
      `<style>html { scrollbar-width: none }</style><body style="margin: 0; height: 2000px"><p style="margin: 0; width: 30px; height: 40px">`,
    );
    const [{ w, h }, path] = [await page.info(), join(folderWith(), "new/folder/a.png")];
    expect(sizeOf(await page.screenshot())).toEqual([w, h]);
    expect([await page.screenshot({ path, fullPage: true }), sizeOf(path)]).toEqual([path, [w, 2000]]);
    expect(sizeOf(await page.screenshot({ clip: { x: 1, y: 2, width: 10, height: 20 } }))).toEqual([10, 20]);
    expect(sizeOf(await page.locator("p").screenshot())).toEqual([30, 40]);
  });

  test("waits for elements and conditions give false on timeout, in ego-lite's dialect", async () => {
    const page = egoLitePage();
    await show("<p hidden>a</p><i>b</i>");
    page.setDefaultTimeout(100);
    const early = [
      page.waitForSelector("p"),
      page.waitForSelector("p", { state: "visible" }),
      page.locator("i").waitFor({ state: "hidden" }),
      page.waitForFunction(() => 0),
    ];
    expect(await Promise.all(early)).toEqual([true, false, false, false]);
    const timeout = 30_000;
    const late = Promise.all([
      page.waitForSelector("p", { state: "visible", timeout }),
      page.locator("i").waitFor({ state: "detached", timeout }),
      page.waitForFunction(() => ((window.isAsked = true), window.answer), { timeout }),
      page.waitForFunction((n) => window.answer?.n === n, 7, { timeout, polling: 10 }),
    ]);
    await page.waitForFunction("window.isAsked");
    await show("<p>a</p><script>answer = { n: 7 }</script>");
    expect(await late).toEqual([true, true, { n: 7 }, true]);
  });

  test("waitForURL follows a route change and a navigation", async () => {
    await show(`<script>setTimeout(() => history.pushState(0, "", "/app/item?id=1"), 200)</script>`);
    expect(
      await Promise.all(["**/app/*", /id=1$/, (url) => url.searchParams.has("id")].map((url) => page.waitForURL(url))),
    ).toEqual([true, true, true]);
    await expect(page.waitForURL(`${server.origin}/*`, { timeout: 100 })).rejects.toThrow("timed out");
    const next = server.add(`<img src="${server.addLate("", 300)}">`);
    await page.evaluate((url) => void setTimeout(() => (location.href = url), 100), next);
    expect([await page.waitForURL(next), await page.evaluate("document.readyState")]).toEqual([true, "complete"]);
  });

  test("networkidle counts a request that began before the wait", async () => {
    await show(
      `<button onclick="fetch('${server.addLate("late", 700)}').then((r) => r.text()).then((text) => (document.title = text))">Go</button>`,
    );
    await page.locator("button").click();
    expect([await page.waitForLoadState("networkidle", { idleMs: 100 }), await page.title()]).toEqual([true, "late"]);
    await show(`<iframe src="${server.addElsewhere("framed")}"></iframe>`);
    expect(await page.waitForLoadState("networkidle", { idleMs: 50 })).toBe(true);
    await page.evaluate((url) => void fetch(url), never());
    await expect(page.waitForLoadState("networkidle", { timeout: 700, idleMs: 500 })).rejects.toThrow("still open");
  });

  test("requests and responses", async () => {
    const api = server.add((request, response) => request.pipe(response.writeHead(201, { "X-Kind": "echo" })), "/api");
    await show("");
    const [request, response] = await Promise.all([
      page.waitForRequest("**/api"),
      page.waitForResponse(async (one) => one.request().method() === "POST"),
      page.evaluate((url) => fetch(url, { method: "POST", body: '{"a":"é"}' }).then((answer) => answer.text()), api),
    ]);
    expect([request.url(), request.postDataJSON(), request.resourceType()]).toEqual([api, { a: "é" }, "fetch"]);
    expect([
      response.url(),
      response.status(),
      response.ok(),
      response.headers()["x-kind"],
      await response.json(),
    ]).toEqual([api, 201, true, "echo", { a: "é" }]);
    await expect(page.waitForResponse(/none/, { timeout: 50 })).rejects.toThrow("page.waitForResponse timed out");
    expect(await page.drainEvents({ method: "Network.responseReceived" })).toContainEqual(
      expect.objectContaining({ params: expect.objectContaining({ type: "Fetch" }) }),
    );
  });

  test("a download", async () => {
    const url = server.addFile("data.csv", "a,b");
    await show(`<a href="${url}">Get</a>`);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.locator("a").click({ timeout: 600_000 }),
    ]);
    const copy = join(folderWith(), "new/copy.csv");
    await download.saveAs(copy);
    expect([
      download.url(),
      download.suggestedFilename(),
      await download.failure(),
      readFileSync(copy, "utf8"),
    ]).toEqual([url, "data.csv", null, "a,b"]);
    await expect(page.waitForEvent("download", { timeout: 50 })).rejects.toThrow("timed out");
  });

  test("a wait ends when its tab closes", async () => {
    await browser.openOrReuseTab(server.add("second"));
    const waits = Promise.allSettled([page.waitForSelector("none"), page.waitForRequest(/none/)]);
    await page.title();
    await browser.closeTab();
    for (const { reason } of await waits) expect(reason.message).toContain("the tab was closed");
  });

  test("fetch, from Node and from the page", async () => {
    const echo = server.add((request, response) =>
      response.end(`${request.method} ${request.headers.cookie} ${request.headers["x-a"]}`),
    );
    await show(`<script>document.cookie = "who=me"</script>`);
    const options = { method: "POST", headers: { "x-a": "1" }, body: "b" };
    expect([await fetch.server(echo, options), await fetch.browser(new URL(echo).pathname, options)]).toEqual([
      "POST undefined 1",
      "POST who=me 1",
    ]);
    expect((await fetch(echo)).status).toBe(200);
    for (const from of [fetch.server, fetch.browser]) {
      await expect(from(`${server.origin}/missing`)).rejects.toThrow("HTTP 404");
      await expect(from(never(), { timeout: 0.05 })).rejects.toThrow("timed out after 0.05 s");
    }
  });
});
