// A Page: one tab, which a script holds by its label.
import { expectCount, quote } from "../../core.js";
import { type Browser, currentBrowser } from "../../engine/browser.js";
import type { Hub, PageRecord } from "../../host/hub.js";
import { instrument } from "../../sdk/wrap.js";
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

export function hub(): Hub {
  return currentBrowser().needHub("a Page with a label");
}

export function pageBudget(): number {
  const given = process.env.EGO_BROWSER_PAGE_BUDGET;
  return given ? expectCount("EGO_BROWSER_PAGE_BUDGET", /^\d+$/.test(given) ? Number(given) : given, 1) : USUAL_BUDGET;
}

export function unhandledPages(): UnhandledPages {
  const browser = currentBrowser();
  const unhandled = unhandledByBrowser.get(browser) ?? new UnhandledPages();
  unhandledByBrowser.set(browser, unhandled);
  browser.onPopup ??= (popup, opener) => unhandled.add(popup, opener.targetId);
  return unhandled;
}

/** The other dialects go on in the tab that a Page has last worked in. */
export function makeCurrent({ spaceId, targetId }: PageRecord): void {
  const browser = currentBrowser();
  if (browser.spaces.selectedId === spaceId && browser.isCurrent(browser.page(targetId))) return;
  // A refusal of either also meets the call that follows.
  if (browser.spaces.selectedId !== spaceId) browser.spaces.select({ id: spaceId }).catch(() => {});
  hub()
    .askTab(targetId, "activate", {})
    .catch(() => {});
  browser.setCurrent(targetId);
}

export function makePage(space: SpaceName, label: string, known?: PageRecord): Page {
  const binding: Binding = {
    style: PAGE_STYLE,
    timeouts: {},
    async page(operation, kind) {
      const record = await operation.race(hub().ask("findPage", { label }, space.id));
      Object.assign(handle, { targetId: record.targetId, openedBy: record.openedBy });
      unhandledPages().markUsed(record.targetId, label);
      if (kind !== "glance") makeCurrent(record);
      const page = currentBrowser().page(record.targetId);
      await page.attach(operation);
      return page;
    },
    popup: (record) => makePage(space, record.label ?? record.targetId, record),
    unhandledPopups: () => unhandledPages().openedBy(space.id, label),
    handled: (popup) => unhandledPages().markUsed((popup as Page).targetId as string, (popup as Page).label),
    heading: async () => headingOf(space, label, await hub().ask("listPages", {}, space.id)),
    async close({ browser, targetId }, operation) {
      // A space ends with its last tab.
      if ((await hub().ask("listPages", {}, space.id)).length === 1)
        await hub().ask("createTab", { url: "about:blank" }, space.id);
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
