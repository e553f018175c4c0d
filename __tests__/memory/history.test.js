import { readFileSync } from "node:fs";
import { join } from "node:path";
import { har } from "har-validator";
import { expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";

describeInBrowser("a tab's history, read in a later command", () => {
  const site = useSite();
  const { ask, round, command } = useKeeper();
  const visit = (html) => round(`await page.goto("${site.add(html)}", { waitUntil: "networkidle" })`);
  const TEXTS = (options) => `return (await page.consoleMessages(${options})).map((message) => message.text())`;

  test("problems names each kind once, briefly", async () => {
    const blocked = site.addElsewhere("no CORS");
    await visit(`<meta http-equiv="content-security-policy" content="img-src 'none'"><img src="/a.png">
      <script>for (let n = 0; n < 3; n++) console.error("again"); fetch("/gone"); fetch("${blocked}").catch(() => {})</script>\n<script>null.size</script>`);
    const text = await round("console.log(await page.problems())");
    for (const part of [
      /TypeError.*size.*:3/,
      /again.*3|3.*again/,
      /404.*\/gone|\/gone.*404/,
      /CORS/,
      /CSP|Content Security/,
    ])
      expect(text).toMatch(part);
    expect(text.length).toBeLessThan(1000);
    expect(await ask("return (await page.pageErrors()).map((error) => error.name)")).toEqual(["TypeError"]);
  });

  test("messages are since the last navigation, by level, and are not consumed", async () => {
    await visit(`<script>console.log("earlier")</script>`);
    await visit(`<script>console.log("plain", 1); console.warn("careful")</script>`);
    expect([await ask(TEXTS("")), await ask(TEXTS('{ level: "warning" }'))]).toEqual([
      ["plain 1", "careful"],
      ["careful"],
    ]);
    expect(await ask(TEXTS("{ all: true }"))).toEqual(expect.arrayContaining(["earlier", "careful"]));
  });

  test("frames and workers are included", async () => {
    const worker = site.add((_, response) =>
      response.setHeader("content-type", "text/javascript").end("console.log('worker')"),
    );
    await visit(
      `<iframe src="${site.addElsewhere("<script>console.log('frame')</script>")}"></iframe><script>new Worker("${worker}")</script>`,
    );
    await expect.poll(async () => (await ask(TEXTS(""))).toSorted()).toEqual(["frame", "worker"]);
  });

  test("requests have bodies, and hide secrets unless asked", async () => {
    const [api, path] = [site.add((_, response) => response.end('{"n":1}')), join(folderWith(), "page.har")];
    await visit(
      `<script>document.cookie = "id=" + "sec" + "ret"; fetch("${api}", { headers: { authorization: "sec" + "ret" } }).then((r) => r.text()); fetch("/gone").then((r) => r.text())</script>`,
    );
    expect(
      await ask(`const [request] = await page.requests({ url: "${api}" }); return (await request.response()).json()`),
    ).toEqual({ n: 1 });
    expect(await ask(`return (await page.requests({ failed: true })).map((request) => request.url())`)).toContain(
      `${site.origin}/gone`,
    );
    const printed = await round(
      `const all = await page.requests(); console.log(all, all.map((one) => one.headers())); await page.har({ path: "${path}" })`,
    );
    expect(printed + readFileSync(path, "utf8")).not.toContain("secret");
    await round(`await page.har({ path: "${path}", secrets: true, bodies: true })`);
    expect(JSON.stringify(await har(JSON.parse(readFileSync(path, "utf8"))))).toContain("id=secret");
  });

  test("a noisy tab drops its own messages, says how many, and evicts nothing of another's", async () => {
    await visit(`<script>console.log("quiet")</script>`);
    const noise = `await taskSpace("noisy"); await page.evaluate(() => { for (let n = 0; n < 12000; n++) console.log(n + "x".repeat(999)) }); await page.consoleMessages()`;
    expect((await command(["-e", noise])).stderr).toMatch(/\d+.*dropped|dropped.*\d+/);
    expect(await ask(TEXTS(""))).toEqual(["quiet"]);
  });

  test("networkidle knows of a request from an earlier command", async () => {
    const held = [];
    await round(
      `await page.goto("${site.add(`<script>fetch("${site.add((_, response) => held.push(response))}").then((r) => r.text())</script>`)}")`,
    );
    await expect(ask(`return page.waitForLoadState("networkidle", { timeout: 1000, idleMs: 50 })`)).rejects.toThrow(
      "still open",
    );
    held[0].end();
    expect(await ask(`return page.waitForLoadState("networkidle")`)).toBe(true);
  });

  test("listeners hear their events, and keep no finished script alive", async () => {
    const url = site.add(
      `<script>console.log(1); console.log(2); fetch("${site.add((request) => request.destroy())}").catch(() => {}); alert("a"); null.x</script>`,
    );
    const script = `const heard = new Set(), logs = []; const unheard = () => heard.add("removed");
      for (const kind of ["pageerror", "request", "response", "requestfailed"]) page.on(kind, () => heard.add(kind));
      page.on("dialog", (dialog) => dialog.accept()); page.once("console", (message) => logs.push(message.text())); page.on("request", unheard); page.off("request", unheard);
      await page.goto("${url}", { waitUntil: "networkidle" }); return [[...heard].sort(), logs]`;
    expect(await ask(script)).toEqual([["pageerror", "request", "requestfailed", "response"], ["1"]]);
  });

  test("a script may await its listener", async () => {
    await visit("<script>setInterval(() => console.log('tick'), 700)</script>");
    expect(await ask(`return (await new Promise((heard) => page.on("console", heard))).text()`)).toBe("tick");
  });

  test("nothing is recorded while the user has the tab", async () => {
    const held = [];
    const gate = site.add((_, response) => held.push(response));
    const url = site.add(
      `<script>fetch("${gate}").then(() => { console.log("private"); fetch("${gate}?private") })</script>`,
    );
    await round(`const task = await taskSpace("theirs"); await page.goto("${url}"); await task.handOff()`);
    held[0].end();
    await expect.poll(() => held.length).toBe(2);
    expect(
      await round(
        `await takeOverTaskSpace("theirs"); console.log(await page.consoleMessages({ all: true }), await page.requests({ all: true }))`,
      ),
    ).not.toContain("private");
  });

  test("--no-history says so, and listeners still work", async () => {
    const script = `page.on("request", (request) => console.log(request.method())); await page.goto("${site.add('<link rel="icon" href="data:,">')}"); await page.problems()`;
    expect(await command(["--once", "--no-history", "-e", script])).toMatchObject({
      stdout: "GET\n",
      stderr: expect.stringContaining("--no-history"),
    });
  });
});
