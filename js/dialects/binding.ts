// What makes one set of methods serve both the global `page` and a Page: which tab it means, and its defaults.
import { Operation, type TimeoutOptions } from "../cdp/operation.js";
import { expectOptions } from "../core.js";
import type { Browser } from "../engine/browser.js";
import type { Driver } from "../engine/driver.js";
import type { Page } from "../engine/page.js";
import { settleForRead, type SettleOptions } from "../engine/settling.js";
import type { PageRecord } from "../host/protocol.js";
import type { PageApi } from "./page/page.js";

/** A `call` is not a wait, and a `passive` one does not even make its tab the current one. */
export type CallKind = "action" | "wait" | "navigation" | "call" | "passive";

/** How a dialect's pages differ. The manual's table of differences follows this. */
export interface Style {
  actionMs: number;
  navigationMs: number;
  /** A wait or a navigation that fails throws, where ego-lite 1 answers false. */
  throws: boolean;
  /** Text matches in any case and a name in part. A selector action takes the usable match, or a wrapper's control. */
  lenient: boolean;
  /** A selector action types under a layer that covers the page, unless that holds a dialog. */
  passesLayers: boolean;
  awaitedState: "attached" | "visible";
  scope: "full_page" | "only_within_viewport";
  /** A snapshot gives each link a locator, and not only its URL. */
  linkLocators: boolean;
  /** The result of a navigation has `navigation` and `loaded`. */
  tellsLoaded: boolean;
}

export const GLOBAL_STYLE: Style = {
  actionMs: 10_000,
  navigationMs: 20_000,
  throws: true,
  lenient: true,
  passesLayers: false,
  awaitedState: "visible",
  scope: "full_page",
  linkLocators: false,
  tellsLoaded: true,
};
export const PAGE_STYLE: Style = {
  ...GLOBAL_STYLE,
  actionMs: 3000,
  navigationMs: 15_000,
  passesLayers: true,
  scope: "only_within_viewport",
  linkLocators: true,
  tellsLoaded: false,
};
/** Of the flat helpers, and of the global `page` in ego-lite's scripts. */
export const EGO_LITE_STYLE: Style = { ...GLOBAL_STYLE, throws: false, lenient: false, awaitedState: "attached" };

const WAIT_MS = 10_000;
const CALL_MS = 15_000;

export interface Binding {
  driver: Driver;
  style: Style;
  /** Holds what `setDefaultTimeout` was given. */
  timeouts: { defaultTimeout?: number; navigationTimeout?: number };
  /** The tab, attached. */
  page(operation: Operation, kind: CallKind): Promise<Page>;
  /** It is not tied to one tab. */
  followsCurrentTab?: boolean;
  popup(record: PageRecord): PageApi;
  /** Popups of this page that the script has not used. */
  unhandledPopups?(): PageRecord[];
  /** The script has been given this popup. */
  handled?(popup: PageApi): void;
  /** A first line for snapshots. */
  heading?(): Promise<string>;
  close?(page: Page, operation: Operation): Promise<void>;
}

export function operationFor({ style, timeouts }: Binding, kind: CallKind, options: TimeoutOptions): Operation {
  expectOptions("options", options);
  const { defaultTimeout, navigationTimeout } = timeouts;
  const usual = {
    action: defaultTimeout ?? style.actionMs,
    wait: defaultTimeout ?? WAIT_MS,
    navigation: navigationTimeout ?? style.navigationMs,
    call: Math.max(defaultTimeout ?? 0, CALL_MS),
    passive: defaultTimeout ?? WAIT_MS,
  };
  return options.timeout == null ? new Operation(usual[kind]) : Operation.strict(options.timeout);
}

/** The start of every call. Its time runs from here, attaching included. */
export async function enter<T>(
  binding: Binding,
  kind: CallKind,
  options: TimeoutOptions,
  work: (page: Page, operation: Operation) => Promise<T> | T,
): Promise<T> {
  const operation = operationFor(binding, kind, options);
  const { prepared } = binding.driver.browser;
  if (prepared) await prepared;
  return work(await binding.page(operation, kind), operation);
}

/** The start of a read that first waits for what the last action has started. */
export function enterSettled<T>(
  binding: Binding,
  kind: CallKind,
  options: SettleOptions,
  work: (page: Page, operation: Operation) => Promise<T>,
): Promise<T> {
  return enter(binding, kind, options, async (page, operation) =>
    work(page, await settleForRead(page, options, operation)),
  );
}

/** For a read that waits. The last action may yet close the tab, as a popup's Save does: then the next one is meant. */
export function enterOutlasting<T>(
  binding: Binding,
  options: TimeoutOptions,
  work: (page: Page) => Promise<T>,
): Promise<T> {
  return enter(binding, "call", options, (page) =>
    work(page).catch(async (error: unknown) => {
      if (!binding.followsCurrentTab || !(await page.hasClosed())) throw error;
      return enter(binding, "call", options, work).catch(() => Promise.reject(error));
    }),
  );
}

/** Says what the agent is doing, in the list of task spaces and in the live view. */
export async function showLabel(browser: Browser, { label }: { label?: string }): Promise<void> {
  if (label != null && browser.host.setAgentTaskState) await browser.ask("setAgentTaskState", label);
}

/** Waits until the page has done what the last action has started. */
export async function awaitSettled(binding: Binding): Promise<void> {
  await enterSettled(binding, "wait", {}, async () => {});
}
