// Runs each snippet on Playwright and on both of our dialects. Ours must do the same, or say that it does not.
import { expect as playwrightExpect } from "@playwright/test";
import fs from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BROWSER, describeInBrowser } from "../support/browser.js";
import { folderWith, ROOT } from "../support/process.js";
import { useSdk, watchNotices } from "../support/sdk.js";
import { addPages } from "./site.js";
import { ACTING } from "./snippets/acting.js";
import { EXPECTING } from "./snippets/expecting.js";
import { FINDING } from "./snippets/finding.js";
import { NETWORK } from "./snippets/network.js";

const SNIPPETS = [...FINDING, ...ACTING, ...EXPECTING, ...NETWORK];
const AsyncFunction = (async () => {}).constructor;
/** An error or a notice that says what to write instead. */
const ADVICE = /does not exist here|Write await|Write expect|does not have the option|Narrow it|must be one of/;
/** The first column of the manual's table: code that differs on purpose. */
const ON_PURPOSE = [
  ...fs
    .readFileSync(join(ROOT, "docs/playwright.md"), "utf8")
    .split("## What differs on purpose")[1]
    .matchAll(/^\| `(.+?)` \|/gm),
].map(([, code]) => code);

function helpersFor(page, base, folder) {
  const get = (url, init = {}) =>
    page.evaluate(
      ([to, how]) =>
        fetch(to, how).then(
          (response) => response.text(),
          () => "failed",
        ),
      [url, init],
    );
  const pixelOf = async (png) => {
    const picture = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const pen = new OffscreenCanvas(5, 5).getContext("2d");
    pen.drawImage(picture, 0, 0);
    return [...pen.getImageData(3, 3, 1, 1).data];
  };
  return {
    page,
    base,
    folder,
    fs,
    get,
    elsewhere: base.replace("127.0.0.1", "localhost"),
    soon: { timeout: 150 },
    sent: async (init) => JSON.parse(await get("/echo", init)),
    ids: (locator) => locator.evaluateAll((all) => all.map(({ id }) => id)),
    log: () => page.evaluate("log"),
    keys: () =>
      page.evaluate(
        "void addEventListener('keydown', ({ key, code, keyCode, location }) => log.push([key, code, keyCode, location].join()))",
      ),
    pixel: (path) => page.evaluate(pixelOf, fs.readFileSync(path, "base64")),
    holds: async (assertion) =>
      Promise.resolve()
        .then(assertion)
        .then(
          () => true,
          () => false,
        ),
  };
}

/** A tab is slow to open, so only a snippet whose effects outlast a load gets one of its own. */
const LASTING =
  /page\.(on|once|addInitScript|set[VE]|emulate|context|clock|keyboard\.down)|\/login|popup|grantPermissions/;
/** Playwright's `goto` fails before the error page has arrived, which then interrupts the next load in that tab. */
const FAILS_TO_LOAD = 'goto("http://127.0.0.1:1/")';
const onlyReads = (snippet) => FINDING.includes(snippet) || snippet.startsWith("const actual");

describeInBrowser("beside Playwright", () => {
  const { server } = useSdk(undefined, { spacePerTest: false });
  const shared = new Map();
  const usedRows = new Set();
  let playwright;
  let spaces = 0;
  beforeAll(async () => {
    addPages(server);
    playwright = await chromium.launch({ executablePath: BROWSER });
  });
  afterAll(() => playwright.close());

  const newSpace = () => taskSpace(`snippet ${spaces++}`, { isolated: true });
  const OPENERS = {
    async playwright() {
      const opened = await playwright.newPage();
      opened.setDefaultTimeout(5000);
      return { page: opened, expect: playwrightExpect, close: () => opened.close() };
    },
    async "the global page"() {
      const task = await newSpace();
      return { page, expect: globalThis.expect, close: task.close, select: () => taskSpaces.switch(task.id) };
    },
    async "a Page"() {
      const task = await newSpace();
      return { page: await task.newPage(), expect: globalThis.expect, close: task.close };
    },
  };

  async function outcomeOf(snippet, side) {
    const hasOwnTab = LASTING.test(snippet) || snippet.includes(FAILS_TO_LOAD);
    const opened = (!hasOwnTab && shared.get(side)) || (await OPENERS[side]());
    if (!hasOwnTab) shared.set(side, opened);
    await opened.select?.();
    if (!opened.isFresh) await opened.page.goto(`${server.origin}/shop`);
    opened.isFresh = onlyReads(snippet);
    const helpers = { ...helpersFor(opened.page, server.origin, folderWith()), expect: opened.expect };
    try {
      return { value: await new AsyncFunction(...Object.keys(helpers), snippet)(...Object.values(helpers)) };
    } catch (error) {
      return { threw: error.message };
    } finally {
      if (hasOwnTab) await opened.close();
      else if (snippet.includes("page.route(")) await opened.page[side === "playwright" ? "unrouteAll" : "unroute"]();
    }
  }

  test("there are at least 300 snippets", () => expect(new Set(SNIPPETS).size).toBeGreaterThanOrEqual(300));

  test.each(SNIPPETS)("%s", async (snippet) => {
    const notices = watchNotices();
    const theirs = await outcomeOf(snippet, "playwright");
    for (const side of ["the global page", "a Page"]) {
      const before = notices().length;
      const ours = await outcomeOf(snippet, side);
      const isTold = ADVICE.test(`${ours.threw} ${notices().slice(before)}`);
      const isSame =
        "threw" in theirs ? "threw" in ours : "value" in ours && JSON.stringify(ours) === JSON.stringify(theirs);
      const row = ON_PURPOSE.find((code) => snippet.includes(code));
      if (!isSame && !isTold && row) usedRows.add(row);
      else if (!isSame && !isTold) expect({ side, ...ours }).toEqual({ side, ...theirs });
    }
  });

  test("each difference that the manual lists is one", () =>
    expect([...usedRows].toSorted()).toEqual(ON_PURPOSE.toSorted()));
});
