import { readFileSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";

describeInBrowser("settings that last", () => {
  const site = useSite();
  const keeper = useKeeper();
  let space = 0;
  beforeEach(() => {
    space++;
    return () => keeper.command(["close", `space ${space}`]);
  });
  const ask = (body) =>
    keeper.ask(`await taskSpace("space ${space}"); return (await (async () => { ${body} })()) ?? null`);
  const FITS = '<meta name="viewport" content="width=device-width">';

  test("a phone stays a phone over three rounds, screenshots included", async () => {
    await ask(`await page.emulate({ device: "iPhone 15" })`);
    const shot = readFileSync(await ask(`await page.goto("${site.add(FITS)}"); return page.screenshot()`));
    const FACTS = `return page.evaluate("[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent)]")`;
    expect([shot.readUInt32BE(16), await ask(FACTS)]).toEqual([393, [393, 3, true, true]]);
    await ask(`await page.emulate(null)`);
    expect(await ask(FACTS)).toEqual([1280, 1, false, false]);
  });

  test("each member lasts, and leaves the others", async () => {
    await ask(`await page.goto("${site.add("x")}"); await page.setViewportSize({ width: 500, height: 400 });
      await page.emulate({ colorScheme: "dark", locale: "de-DE", timezoneId: "Asia/Tokyo", geolocation: { latitude: 1, longitude: 2 } })`);
    await ask(`await page.emulate({ reducedMotion: "reduce", offline: true })`);
    const facts =
      await ask(`return page.evaluate(async () => [innerWidth, matchMedia("(prefers-color-scheme: dark) and (prefers-reduced-motion)").matches,
      navigator.language, new Date().getTimezoneOffset(), await fetch("/").then(() => "online", () => "offline"),
      await new Promise((done) => navigator.geolocation.getCurrentPosition(({ coords }) => done(coords.longitude), (error) => done(error.message)))])`);
    expect(facts).toEqual([500, true, "de-DE", -540, "offline", 2]);
  });

  test.each([`{ device: "Toaster" }`, `{ timezoneId: "Mars/Olympus" }`, `{ colorscheme: "dark" }`])(
    "%s is refused by name",
    async (wanted) => {
      await expect(ask(`await page.emulate(${wanted})`)).rejects.toThrow(/Toaster|Mars|colorscheme/);
    },
  );

  test("they reach a popup and a cross-site frame before its first request", async () => {
    const heard = [];
    const child = (request, response) => {
      heard.push(`${request.headers["x-mark"]} ${request.headers["user-agent"]}`);
      response
        .setHeader("content-type", "text/html")
        .end(
          `<script>fetch("${site.add((inner, answer) => answer.end(void heard.push(inner.url.split("?")[1])))}?" + window.planted, { mode: "no-cors" })</script>`,
        );
    };
    await ask(
      `await page.setExtraHTTPHeaders({ "x-mark": "set" }); await page.emulate({ userAgent: "Agent" }); await page.addInitScript((value) => (window.planted = value), "early")`,
    );
    await ask(`await page.goto("${site.add(`<iframe src="${site.addElsewhere(child)}"></iframe><a target="_blank" href="${site.add(child)}">a</a><button onclick="window.open('${site.add(child)}')">b</button>`)}");
      await page.click("a"); await page.click("button")`);
    await expect.poll(() => heard.toSorted()).toEqual([...Array(3).fill("early"), ...Array(3).fill("set Agent")]);
  });

  test("a mock is answered while no script runs, until it is removed", async () => {
    const held = [];
    const [gate, api] = [
      site.add((_, response) => held.push(response)),
      site.add((_, response) => response.end("real"), "/api/user"),
    ];
    const url = site.add(
      `<script>fetch("${gate}").then(() => fetch("${api}")).then(async (r) => fetch("${gate}?" + r.status + (await r.json()).name))</script>`,
    );
    await ask(
      `await page.route("**/api/user", { status: 201, json: { name: "Ada" } }); await page.route(/ads/, { abort: true }); await page.goto("${url}")`,
    );
    await expect.poll(() => held.length).toBe(1);
    held[0].end();
    await expect.poll(() => held[1]?.req.url).toMatch(/\?201Ada$/);
    expect(
      await ask(
        `await page.unroute("**/api/user"); return [(await page.fetch("${api}")).body, await page.evaluate("fetch('/ads').then(() => 'sent', () => 'aborted')")]`,
      ),
    ).toEqual(["real", "aborted"]);
  });

  test("a handler fulfils, changes or aborts, and leaves nothing hanging when its script ends", async () => {
    const echo = site.add((request, response) => response.end(request.headers["x-added"] ?? "plain"), "/echo");
    const script = `await page.goto("${site.add("x")}"); let seen;
      await page.route("**/echo?*", (route) => ({ a: () => route.fulfill({ body: "made" }), b: () => route.continue({ headers: { "x-added": "added" } }), c: () => route.abort(), d: () => seen() })[route.request().url().at(-1)]());
      const texts = await page.evaluate(() => Promise.all([..."abc"].map((key) => fetch("${echo}?" + key).then((r) => r.text(), () => "aborted"))));
      await Promise.all([new Promise((done) => (seen = done)), page.evaluate("window.left = fetch('${echo}?d').then((r) => r.text()); 0")]); return texts`;
    expect(await ask(script)).toEqual(["made", "added", "aborted"]);
    expect(await ask(`return page.evaluate("left")`)).toBe("plain");
  });

  test("a PDF is saved", async () => {
    const path = await ask(
      `await page.goto("${site.add("<h1>Paper</h1>")}"); return page.pdf({ format: "A4", landscape: true })`,
    );
    expect(readFileSync(path, "latin1")).toMatch(/^%PDF[^]*MediaBox \[0 0 84\d[.\d]* 59\d/);
  });
});
