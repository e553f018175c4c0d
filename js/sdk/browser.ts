import { badArgument, expectOneOf, expectOptions, expectString, isObject } from "../core.js";
import type { Tab } from "../host/types.js";
import { Deadline, type TimeoutOptions } from "./deadline.js";
import { askHost, retarget, runtime, state } from "./host.js";
import { reach } from "./page/load-waits.js";
import { NAVIGATION_TIMEOUT_MS } from "./page/navigation.js";

type TabOrId = string | { targetId: string };

export interface OpenOptions extends TimeoutOptions {
  match?: keyof typeof MATCHERS;
  /** Whether to wait for the load. By default only a new tab's is awaited. */
  wait?: boolean;
}

const INTERNAL_PAGE = /^(about|chrome[\w-]*|devtools):/;
const MATCHERS = {
  exact: (url: URL) => url.href,
  origin: (url: URL) => (url.origin === "null" ? url.href : url.origin),
  "origin+path": (url: URL) => url.protocol + url.host + url.pathname,
  includes: undefined,
};

async function listTabs(options: { includeChrome?: boolean } = {}): Promise<Tab[]> {
  expectOptions("options", options);
  const listed = await askHost("listTabs");
  const tabs: Tab[] = listed.tabs ?? listed.targetInfos ?? [];
  return options.includeChrome === false ? tabs.filter((tab) => !INTERNAL_PAGE.test(tab.url)) : tabs;
}

export async function currentTab(): Promise<Tab> {
  const tabs = await listTabs();
  const current =
    tabs.find((tab) => tab.targetId === state().preferredTargetId) ?? tabs.find((tab) => tab.active) ?? tabs.at(-1);
  if (!current) throw new Error("this task space has no tab");
  return current;
}

async function idOf(tab: TabOrId): Promise<string> {
  const id: unknown = isObject(tab) ? tab.targetId : tab;
  if (typeof id !== "string") throw badArgument("tab", "a tab or its targetId", tab);
  const tabs = await listTabs();
  if (tabs.some((one) => one.targetId === id)) return id;
  const listed = tabs.map(({ targetId, title, url }) => `\n  ${targetId} ${JSON.stringify(title)} ${url}`);
  throw new Error(`tab not found: ${id}. The tabs are:${listed.join("")}`);
}

async function activate(targetId: string): Promise<string> {
  await runtime.browserCdp("Target.activateTarget", { targetId });
  if (state().sessionTargetId === targetId) runtime.setPreferredTarget(targetId);
  else retarget(targetId);
  return targetId;
}

async function closeTab(tab?: TabOrId): Promise<string> {
  const targetId = tab === undefined ? (await currentTab()).targetId : await idOf(tab);
  await runtime.browserCdp("Target.closeTarget", { targetId });
  if (state().sessionTargetId === targetId) runtime.invalidateSession();
  if (state().preferredTargetId === targetId) runtime.clearPreferredTarget();
  return targetId;
}

async function openOrReuseTab(url: string, options: OpenOptions = {}): Promise<Tab & { reused: boolean }> {
  expectString("url", url);
  const deadline = new Deadline(options, NAVIGATION_TIMEOUT_MS);
  const key =
    MATCHERS[expectOneOf("match", options.match ?? "exact", Object.keys(MATCHERS) as (keyof typeof MATCHERS)[])];
  const matches = (tab: Tab) =>
    key
      ? URL.canParse(tab.url) && URL.canParse(url) && key(new URL(tab.url)) === key(new URL(url))
      : tab.url.includes(url);
  const candidates = (await listTabs()).filter(matches);
  const existing = candidates.find((tab) => tab.active) ?? candidates[0];
  if (existing) await activate(existing.targetId);
  else if (URL.canParse(url)) retarget((await askHost("createTab", url)).targetId);
  else throw badArgument("url", "a whole URL, as no open tab matches it", url);
  // A new tab shows a blank page, fully loaded, until its own arrives.
  const hasArrived = (shown: string) => shown !== "about:blank" || url === shown;
  if (options.wait ?? !existing) await reach("load", deadline, hasArrived);
  return { ...(await currentTab()), reused: Boolean(existing) };
}

/** The tabs of the selected task space. */
export const browser = {
  listTabs,
  currentTab,
  closeTab,
  openOrReuseTab,
  switchTab: async (tab: TabOrId) => activate(await idOf(tab)),
};
