// The global `browser`: the tabs of the selected task space.
import { Operation, sleep, type TimeoutOptions } from "../cdp/operation.js";
import {
  badArgument,
  expectDelay,
  expectOneOf,
  expectOptions,
  expectString,
  isObject,
  printable,
  quote,
  withPreface,
} from "../core.js";
import type { Driver } from "../engine/driver.js";
import { reach } from "../engine/navigation.js";
import { recorded } from "../engine/recording.js";
import type { Tab } from "../host/types.js";
import { place } from "../report/phrases.js";
import { withAdvice } from "../advice.js";
import type { Style } from "./binding.js";

type TabOrId = string | { targetId: string };

export interface OpenOptions extends TimeoutOptions {
  match?: keyof typeof MATCHERS;
  /** Whether to wait for the load. By default only a new tab's is awaited. */
  wait?: boolean;
  /** A pause afterwards. */
  settle?: number;
}

const INTERNAL_PAGE = /^(about|chrome[\w-]*|devtools):/;
const MATCHERS = {
  exact: (url: URL) => url.href,
  origin: (url: URL) => (url.origin === "null" ? url.href : url.origin),
  "origin+path": (url: URL) => url.protocol + url.host + url.pathname,
  includes: undefined,
};

export type BrowserApi = ReturnType<typeof makeBrowserApi>;

export function makeBrowserApi(driver: Driver, style: Style) {
  async function listTabs(options: { includeChrome?: boolean } = {}): Promise<Tab[]> {
    expectOptions("options", options);
    const tabs = await driver.browser.listTabs();
    return options.includeChrome === false ? tabs.filter((tab) => !INTERNAL_PAGE.test(tab.url)) : tabs;
  }

  async function idOf(call: string, tab: TabOrId): Promise<string> {
    const id: unknown = isObject(tab) ? tab.targetId : tab;
    if (typeof id !== "string" || id === "")
      throw withPreface(`${call} requires a targetId`, badArgument("tab", "a tab or its targetId", tab));
    const tabs = await listTabs();
    if (tabs.some((one) => one.targetId === id)) return id;
    const listed = tabs.map(({ targetId, title, url }) => `\n  ${targetId} ${quote(title)} ${printable(url)}`);
    throw new Error(
      `${call} target not found, as there is no such tab. tab not found: ${id}. The tabs are:${listed.join("")}`,
    );
  }

  async function switchTab(tab: TabOrId): Promise<string> {
    const targetId = await idOf("switchTab", tab);
    await driver.browser.activate(targetId, driver.browser.usualOperation());
    return targetId;
  }

  async function closeTab(tab?: TabOrId): Promise<string> {
    const targetId = tab === undefined ? (await driver.browser.currentTab()).targetId : await idOf("closeTab", tab);
    await driver.browser.closeTab(targetId, driver.browser.usualOperation());
    return targetId;
  }

  async function openOrReuseTab(url: string, options: OpenOptions = {}): Promise<Tab & { reused: boolean }> {
    expectString("url", url);
    expectOptions("options", options);
    const browser = driver.browser;
    const operation = new Operation(options.timeout ?? style.navigationMs);
    const key =
      MATCHERS[expectOneOf("match", options.match ?? "exact", Object.keys(MATCHERS) as (keyof typeof MATCHERS)[])];
    const matches = (tab: Tab) =>
      key
        ? URL.canParse(tab.url) && URL.canParse(url) && key(new URL(tab.url)) === key(new URL(url))
        : tab.url.includes(url);
    const candidates = (await listTabs()).filter(matches);
    const existing = candidates.find((tab) => tab.active) ?? candidates[0];
    if (!existing && !URL.canParse(url)) throw badArgument("url", "a whole URL, as no open tab matches it", url);
    const { targetId } = existing ?? (await browser.ask<{ targetId: string }>("createTab", url));
    if (existing) await browser.activate(targetId, operation);
    else browser.setCurrent(targetId);
    const page = browser.page(targetId);
    if (!existing && url !== "about:blank") page.awaitedUrl = url;
    const load = async () => {
      const isLate = (options.wait ?? !existing) && !(await reach(page, "load", operation));
      if (isLate && style.throws)
        throw await page.timeoutError(operation, `browser.openOrReuseTab(${quote(place(url))})`);
    };
    await (existing ? load() : recorded(page, { call: "goto", value: url }, load));
    if (options.settle) await sleep(expectDelay("settle", options.settle));
    return {
      ...((await listTabs()).find((tab) => tab.targetId === targetId) ?? (await browser.currentTab())),
      reused: Boolean(existing),
    };
  }

  /** Switches to a tab with a real page, if need be. Null when there is none. */
  async function ensureRealTab(): Promise<Tab | null> {
    const [first] = await listTabs({ includeChrome: false });
    if (!first) return null;
    const current = await driver.browser.currentTab();
    if (!INTERNAL_PAGE.test(current.url)) return current;
    await switchTab(first);
    return first;
  }

  /** The id of a frame of the current tab that another process draws, for `evaluate(text, id)`. */
  async function iframeTarget(urlPart: string): Promise<string | null> {
    expectString("urlPart", urlPart);
    const browser = driver.browser;
    const operation = driver.browser.usualOperation();
    const own = new Set((await (await browser.currentPage(operation)).frames.children(operation)).map(({ id }) => id));
    const { targetInfos } = await browser.session.send("Target.getTargets", {}, operation);
    return targetInfos.find(({ targetId, url }) => own.has(targetId) && url.includes(urlPart))?.targetId ?? null;
  }

  const currentTab = async () => driver.browser.currentTab();

  return withAdvice("browser", {
    listTabs,
    currentTab,
    closeTab,
    openOrReuseTab,
    switchTab,
    ensureRealTab,
    iframeTarget,
  });
}
