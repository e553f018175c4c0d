import { type Operation, sleep, type TimeoutOptions } from "../../cdp/operation.js";
import { expectDelay, expectOneOf, isObject, quote } from "../../core.js";
import { sourceFor, waitForFunction } from "../../engine/evaluate.js";
import { expectWaitUntil, LOAD_STATES, type LoadState, reach, type WaitUntil } from "../../engine/navigation.js";
import type { Page } from "../../engine/page.js";
import { settle, waitMsOf } from "../../engine/settling.js";
import { urlMatcher } from "../../url-match.js";
import { type Binding, enter } from "../binding.js";

export type PageCode<R, Arg> = string | ((arg: Arg) => R);
type LoadOptions = TimeoutOptions & {
  /** For `networkidle`, how long no request may be open. 500 by default. */
  idleMs?: number;
};
type PollOptions = TimeoutOptions & {
  /** Milliseconds between tries. */
  polling?: number | "raf";
};

/** On a timeout, ego-lite 1 answers false. */
export async function settleWait(
  { style }: Binding,
  page: Page,
  operation: Operation,
  what: string,
  hasHappened: boolean,
): Promise<boolean> {
  if (!hasHappened && style.throws) throw await page.timeoutError(operation, what);
  return hasHappened;
}

async function reachSettled(page: Page, waitMs: number, operation: Operation): Promise<boolean> {
  page.browser.needHub('waitForLoadState("settled")');
  const cause = await settle(page, waitMs);
  if (cause) operation.waitingFor = `it is still loading: ${cause}`;
  return cause === null;
}

export function waitCalls(binding: Binding) {
  function waitForLoadState(
    state: LoadState | "settled" | LoadOptions = "load",
    options: LoadOptions = {},
  ): Promise<boolean> {
    if (isObject(state)) return waitForLoadState("load", state);
    return enter(binding, "wait", options, async (page, operation) => {
      const idleMs = options.idleMs === undefined ? undefined : expectDelay("idleMs", options.idleMs);
      const wanted = expectOneOf("state", state, [...LOAD_STATES, "settled"] as const);
      const hasLoaded =
        wanted === "settled"
          ? await reachSettled(page, waitMsOf(options), operation)
          : await reach(page, wanted, operation, undefined, idleMs);
      return settleWait(binding, page, operation, `page.waitForLoadState(${state})`, hasLoaded);
    });
  }

  function waitForURL(
    url: string | RegExp | ((url: URL) => unknown),
    options: TimeoutOptions & { waitUntil?: WaitUntil } = {},
  ): Promise<boolean> {
    return enter(binding, "wait", options, async (page, operation) => {
      const matches = typeof url === "function" ? (href: string) => url(new URL(href)) : urlMatcher(url);
      const accepts = async (href: string) => {
        if (await matches(href)) return true;
        for (const popup of binding.unhandledPopups?.() ?? [])
          if (await matches(popup.url)) throw openedInPopup(popup.label, popup.url);
        return false;
      };
      return settleWait(
        binding,
        page,
        operation,
        "page.waitForURL",
        await reach(page, expectWaitUntil(options.waitUntil), operation, accepts),
      );
    });
  }

  /** Resolves with the first truthy value. */
  function waitForValue<R, Arg = undefined>(
    code: PageCode<R, Arg>,
    arg?: Arg | PollOptions,
    options?: PollOptions,
  ): Promise<Awaited<R> | false> {
    const keys = isObject(arg) && options === undefined ? Object.keys(arg) : [];
    if (keys.length > 0 && keys.every((key) => key === "timeout" || key === "polling"))
      return waitForValue(code, undefined, arg as PollOptions);
    return enter(binding, "wait", options ?? {}, async (page, operation) => {
      const { polling = "raf" } = options ?? {};
      const outcome = await waitForFunction(
        page,
        sourceFor(code, arg),
        polling === "raf" ? 0 : expectDelay("polling", polling),
        operation,
      );
      return (
        (await settleWait(binding, page, operation, "page.waitForFunction", outcome !== undefined)) && outcome?.value
      );
    }) as Promise<Awaited<R> | false>;
  }

  return {
    waitForLoadState,
    waitForURL,
    waitForFunction: waitForValue,
    waitForTimeout: async (ms: number) => sleep(expectDelay("ms", ms)),
    setDefaultTimeout: (ms: number) => void (binding.timeouts.defaultTimeout = expectDelay("ms", ms)),
    setDefaultNavigationTimeout: (ms: number) => void (binding.timeouts.navigationTimeout = expectDelay("ms", ms)),
  };
}

function openedInPopup(label: string | null, url: string): Error {
  const message = `this page is not at that URL: ${quote(url)} opened in the popup ${label}. Go on with task.page(${quote(String(label))})`;
  return Object.assign(new Error(message), { code: "EGO_URL_OPENED_IN_POPUP" });
}
