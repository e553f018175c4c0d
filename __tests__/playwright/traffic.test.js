// What a page sends by other ways than its own requests is routed and recorded too.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk } from "../support/sdk.js";
import { addPages } from "./site.js";

describeInBrowser("a page's traffic", () => {
  const { server, show } = useSdk();
  beforeAll(() => addPages(server));
  const get = (url) =>
    page.evaluate(
      (to) =>
        fetch(to).then(
          (response) => response.text(),
          () => "failed",
        ),
      url,
    );
  const entries = async () => JSON.parse(readFileSync(await page.har(), "utf8")).log.entries;

  test("routes, headers, offline and the history hold behind a service worker", async () => {
    const worker = `onactivate = (event) => event.waitUntil(clients.claim());
      onfetch = (event) => event.respondWith(fetch(event.request.url.replace("/stock", "/upstream")))`;
    server.add((_, response) => response.setHeader("content-type", "text/javascript").end(worker), "/app/worker.js");
    await page.goto(server.add("<script>navigator.serviceWorker.register('worker.js')</script>", "/app/"));
    await page.waitForFunction("navigator.serviceWorker.controller");
    await page.route("**/mocked", { body: "mock" });
    await page.setExtraHTTPHeaders({ a: "1" });
    expect([await get("/mocked"), JSON.parse(await get("/echo")).headers.a]).toEqual(["mock", "1"]);
    await get("/stock");
    expect(await page.problems()).toContain("/upstream: HTTP 404");
    await page.emulate({ offline: true });
    expect(await get("/echo")).toBe("failed");
  });

  test("a routed request has its response, also when the route sees it before the page announces it", async () => {
    await show("Busy");
    const responses = [];
    await page.route("**/echo?*", (route, request) => {
      responses.push(request.response());
      return route.continue();
    });
    await page.evaluate(async () => {
      const all = Array.from({ length: 20 }, (_, at) => fetch(`/echo?${at}`));
      for (const end = Date.now() + 300; Date.now() < end;);
      await Promise.all(all);
    });
    expect((await Promise.all(responses)).map((response) => response.status())).toEqual(Array(20).fill(200));
  });

  test("page.request sends the cookies of longer paths first", async () => {
    await show("Cookies");
    await page.evaluate(() => {
      for (const cookie of ["a=wide; path=/", "z=narrow; path=/echo", "b=wide; path=/"]) document.cookie = cookie;
    });
    const { headers } = await (await page.request.get(`${server.origin}/echo`)).json();
    expect(headers.cookie).toMatch(/^z=narrow; .*a=wide; .*b=wide/);
  });

  test.each(["prefetch", "prerender"])("a speculative %s does not pass a route", async (kind) => {
    let asked = 0;
    const url = server.add((_, response) => response.setHeader("content-type", "text/html").end(`real ${++asked}`));
    await page.route(url, { body: "mock", contentType: "text/html" });
    await show(
      `<script type="speculationrules">{ "${kind}": [{ "urls": ["${url}"] }] }</script><a href="${url}">Go</a>`,
    );
    await page.waitForLoadState("networkidle");
    await page.click("a");
    expect([await page.innerText("body"), asked]).toEqual(["mock", 0]);
  });

  test("a WebSocket and its messages are in requests() and in the HAR", async () => {
    await show("");
    await page.evaluate(
      (url) => new Promise((done) => (new WebSocket(url).onmessage = ({ target }) => done(target.send("hi")))),
      server.origin.replace("http", "ws"),
    );
    const socket = async () => (await page.requests()).find((one) => one.resourceType() === "websocket");
    await expect
      .poll(async () => (await socket()).messages())
      .toMatchObject([
        { type: "receive", data: "hello" },
        { type: "send", data: "hi" },
      ]);
    expect((await entries()).at(-1)).toMatchObject({ response: { status: 101 }, _webSocketMessages: { length: 2 } });
  });

  test("a HAR has the whole size of a compressed response and of a long request", async () => {
    await show("");
    await get(
      server.add((_, response) => response.setHeader("content-encoding", "gzip").end(gzipSync("a".repeat(50_000)))),
    );
    await page.evaluate(
      "fetch('/echo', { method: 'POST', body: 'x'.repeat(200000) }).then((response) => response.text())",
    );
    const [zipped, long] = (await entries()).slice(-2);
    expect([zipped.response.content.size, long.request.bodySize, long.request.postData.text.length]).toEqual([
      50_000, 200_000, 200_000,
    ]);
  });

  test("emulation keeps the client hints", async () => {
    const hints = async () => {
      await show("");
      const { headers } = JSON.parse(await get("/echo"));
      return [
        /Chromium/.test(headers["sec-ch-ua"]),
        headers["sec-ch-ua-mobile"],
        await page.evaluate("navigator.userAgentData.mobile"),
      ];
    };
    await page.emulate({ locale: "de-DE" });
    expect(await hints()).toEqual([true, "?0", false]);
    await page.emulate({ device: "Galaxy S9+" });
    expect(await hints()).toEqual([true, "?1", true]);
  });
});
