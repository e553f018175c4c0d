import { beforeAll, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useSdk, watchNotices } from "../support/sdk.js";
import { serveSlowPages, SLOW_PAGES, slowPage } from "../support/slow-pages.js";

const inSlices = (count) => `const { port1, port2 } = new MessageChannel(); let left = ${count};
  port1.onmessage = () => { for (const end = Date.now() + 5; Date.now() < end; ); left-- ? port2.postMessage(0) : done() };
  port2.postMessage(0)`;

describeInBrowser("reading waits for the last action", () => {
  const { server, show } = useSdk();
  beforeAll(() => serveSlowPages(server));

  async function press(html) {
    await show(html);
    await page.waitForFunction("socket.readyState === 1");
    // A long poll that begins with the page cannot be told from a slow request.
    await page.look({ timeout: 600 });
    await page.click("#go");
  }

  test.each(SLOW_PAGES)("one look is right after $name", async ({ html }) => {
    await press(html);
    const text = await page.look();
    expect(text).toContain("Done");
    expect(text).not.toContain("still loading");
  });

  test.each([
    ["frames in a row", "requestAnimationFrame(() => requestAnimationFrame(done))"],
    [
      "frames after an answer that has been shown",
      `ask(20).then(() => { document.body.append("Received");
        let left = 6; (function draw() { left-- ? requestAnimationFrame(draw) : done() })() })`,
    ],
    ["an animation by script", "let left = 20; (function draw() { left-- ? requestAnimationFrame(draw) : done() })()"],
    ["a view transition", "document.startViewTransition(() => {}).finished.then(done)"],
    ["a rendering in slices", inSlices(3)],
    ["a long rendering in slices", inSlices(60)],
    ["a request, and a long rendering in slices", `ask(100).then(() => { ${inSlices(60)} })`],
    ["a delayed task", "scheduler.postTask(done, { delay: 150 })"],
    ["a signal's timeout", "(window.signal = AbortSignal.timeout(150)).onabort = done"],
    [
      "a worker's slow answer",
      `const worker = new Worker(URL.createObjectURL(new Blob(["onmessage = () => setTimeout(postMessage, 80, 0)"])));
      worker.onmessage = done; worker.postMessage(0)`,
    ],
    ["a part that comes into view", "new IntersectionObserver(() => ask(100).then(done)).observe(out)"],
  ])("one look is right after %s, which no timer tells of", async (_, work) => {
    await press(slowPage(work, false));
    expect(await page.look()).toContain("Done");
  });

  test("a page keeps the browser's own functions during an action, and what it puts in their place", async () => {
    const work = `window.seen = [Worker.prototype.postMessage === own]; IDBFactory.prototype.open = done; indexedDB.open()`;
    await press(`${slowPage(work, false)}<script>window.own = Worker.prototype.postMessage</script>`);
    expect(await page.look()).toContain("Done");
    const isPlain = 'Object.getOwnPropertyDescriptor(Worker.prototype, "postMessage").value === own';
    expect(await page.evaluate(`[...seen, ${isPlain}, IDBFactory.prototype.open === done]`)).toEqual([
      true,
      true,
      true,
    ]);
  });

  test("a timer is followed though the page stalls while it sets it", async () => {
    const stalls = `<script>const set = setTimeout; window.setTimeout = (work, ms) => {
      const id = set(work, ms);
      if (ms === 200) for (const end = Date.now() + 40; Date.now() < end; );
      return id;
    }</script>`;
    await press(slowPage("setTimeout(() => setTimeout(() => done(), 250), 200)", false) + stalls);
    expect(await page.look()).toContain("Done");
  });

  test("a timer that other work holds up is still followed", async () => {
    const holdUp =
      "window.other = AbortSignal.timeout(150); other.onabort = () => { const end = Date.now() + 300; while (Date.now() < end); }";
    await press(slowPage(`${holdUp}; setTimeout(() => setTimeout(() => done(), 250), 200)`, false));
    expect(await page.look()).toContain("Done");
  });

  test.each([
    ["draws", "(function draw() { requestAnimationFrame(draw) })()"],
    ["has tasks", inSlices(Infinity)],
  ])("a page that %s for ever does not use up the wait", async (_, work) => {
    await press(slowPage(`done(); ${work}`, false));
    expect(await page.look({ timeout: 600_000 })).toContain("Done");
  });

  test("a dead button changes nothing", async () => {
    await press(slowPage("", false));
    expect(await page.look()).toBe("[no changes]");
  });

  test.each(["snapshot", "markdown"])("%s waits too, unless told not to", async (read) => {
    await press(slowPage("ask(1500).then(done)", false));
    expect(await page[read]({ wait: false })).toContain("Ready");
    expect(await page[read]()).toContain("Done");
  });

  test("a request that never ends is named, and waited for once", async () => {
    const notices = watchNotices();
    await press(slowPage("fetch('/hold')", false));
    await page.locator("p").count();
    expect(notices()).toContain("GET /hold is still out");
    expect(await page.look({ timeout: 300 })).toBe("[still loading: GET /hold]");
    // A second wait would last past the test's own end.
    expect(await page.look({ timeout: 600_000 })).toBe("[still loading: GET /hold]");
  });

  test("settled is a load state", async () => {
    await press(slowPage("setTimeout(() => ask(200).then(done), 200)", true));
    expect(await page.waitForLoadState("settled")).toBe(true);
    expect(await page.innerText("#out")).toBe("Done");
  });

  test("the page has its own timers back afterwards", async () => {
    await show(`${slowPage("done()", false)}<script>window.original = setTimeout</script>`);
    await page.click("#go");
    await page.look();
    expect(await page.evaluate("original === setTimeout")).toBe(true);
  });
});
