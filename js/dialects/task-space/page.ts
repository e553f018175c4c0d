// A Page: one tab, which a script holds by its label.
import { expectCount, quote } from "../../core.js";
import type { Browser } from "../../engine/browser.js";
import type { Driver } from "../../engine/driver.js";
import type { HubClient } from "../../host/hub.js";
import type { PageRecord } from "../../host/protocol.js";
import { instrument } from "../wrap.js";
import { type Binding, PAGE_STYLE } from "../binding.js";
import { pageApi, type PageApi } from "../page/page.js";
import { UnhandledPages } from "./unhandled.js";

export interface Page extends PageApi {
  label: string;
  spaceId: number;
  /** These two are known once the Page has been used. */
  targetId: string | undefined;
  openedBy: PageRecord["openedBy"] | undefined;
}

export interface SpaceName {
  id: number;
  name: string;
}

const USUAL_BUDGET = 8;
const LONGEST_TITLE = 40;
const unhandledByBrowser = new WeakMap<Browser, UnhandledPages>();

export function hubFor({ browser }: Driver): HubClient {
  return browser.needHub("a Page with a label");
}

export function pageBudget(): number {
  const given = process.env.EGO_BROWSER_PAGE_BUDGET;
  return given ? expectCount("EGO_BROWSER_PAGE_BUDGET", /^\d+$/.test(given) ? Number(given) : given, 1) : USUAL_BUDGET;
}

export function unhandledPages({ browser }: Driver): UnhandledPages {
  const unhandled = unhandledByBrowser.get(browser) ?? new UnhandledPages();
  unhandledByBrowser.set(browser, unhandled);
  browser.onPopup ??= (popup, opener) => unhandled.add(popup, opener.targetId);
  return unhandled;
}

/** The other dialects go on in the tab that a Page has last worked in. */
export function makeCurrent(driver: Driver, { spaceId, targetId }: PageRecord): void {
  const { browser } = driver;
  if (browser.spaces.selectedId === spaceId && browser.isCurrent(browser.page(targetId))) return;
  if (browser.spaces.selectedId !== spaceId) void browser.spaces.select({ id: spaceId });
  hubFor(driver).tell("activate", { target: targetId });
  browser.setCurrent(targetId);
}

export function makePage(driver: Driver, space: SpaceName, label: string, known?: PageRecord): Page {
  const hub = () => hubFor(driver);
  const binding: Binding = {
    driver,
    style: PAGE_STYLE,
    timeouts: {},
    async page(operation, kind) {
      const record = await operation.race(hub().ask("findPage", { label, space: space.id }));
      Object.assign(handle, { targetId: record.targetId, openedBy: record.openedBy });
      unhandledPages(driver).markUsed(record.targetId, label);
      if (kind !== "passive") makeCurrent(driver, record);
      const page = driver.browser.page(record.targetId);
      await page.attach(operation);
      return page;
    },
    popup: (record) => makePage(driver, space, record.label ?? record.targetId, record),
    unhandledPopups: () => unhandledPages(driver).openedBy(space.id, label),
    handled: (popup) => unhandledPages(driver).markUsed((popup as Page).targetId as string, (popup as Page).label),
    heading: async () => headingOf(space, label, await hub().ask("listPages", { space: space.id })),
    async close({ browser, targetId }, operation) {
      // A space ends with its last tab.
      if ((await hub().ask("listPages", { space: space.id })).length === 1)
        await hub().ask("createTab", { url: "about:blank", space: space.id });
      await browser.closeTab(targetId, operation);
    },
  };
  const identity = { label, spaceId: space.id, targetId: known?.targetId, openedBy: known?.openedBy };
  const handle: Page = Object.assign(Object.create(instrument(pageApi(binding), "page")), identity);
  return handle;
}

function headingOf(space: SpaceName, label: string, tabs: PageRecord[]): string {
  const titleOf = (tab?: PageRecord) => quote((tab?.title || tab?.url || "untitled").slice(0, LONGEST_TITLE));
  const pages = tabs.filter((tab) => tab.label !== null);
  const listed = pages.map((tab) => `${tab.label}${tab.label === label ? "*" : ""} ${titleOf(tab)}`).join(", ");
  const budget = pages.length >= pageBudget() - 1 ? ` | budget ${pages.length}/${pageBudget()}` : "";
  const counts = `${pages.length} managed, ${tabs.length - pages.length} untracked`;
  return `[${label} ${titleOf(pages.find((tab) => tab.label === label))} | space ${quote(space.name)}(${space.id}): ${counts} — ${listed}${budget}]`;
}
