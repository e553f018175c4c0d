import { expectDelay, expectOneOf, isObject } from "../../core.js";
import { Deadline, type TimeoutOptions } from "../deadline.js";
import { nextChange, nextFrame } from "../in-page/dom.js";
import { poll } from "../poll.js";
import { callSource, evaluateIn } from "../remote.js";
import { onPage } from "../session.js";
import { withLibrary } from "../source.js";
import { expectWaitUntil, LOAD_STATES, type WaitUntil } from "./navigation.js";
import { trafficOf } from "./traffic.js";
import { urlMatcher } from "./url-match.js";

type LoadState = (typeof LOAD_STATES)[number];
export type LoadOptions = TimeoutOptions & {
  /** For `networkidle`, how long no request may be open. 500 by default. */
  idleMs?: number;
};

function standing(): { url: string; parsed: boolean; loaded: boolean } {
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const loaded = document.readyState === "complete";
  const parsed = loaded || (timing ? timing.domContentLoadedEventEnd > 0 : document.readyState === "interactive");
  return { url: location.href, parsed, loaded };
}

/** Waits until the page is at an accepted URL, and then until it has loaded that far. */
export async function reach(
  until: WaitUntil,
  deadline: Deadline,
  accepts: (url: string) => unknown = () => true,
  idleMs?: number,
): Promise<boolean> {
  let isThere = false;
  const outcome = await poll(deadline, async (page) => {
    trafficOf(page);
    const { url, parsed, loaded } = await evaluateIn(page, callSource(standing));
    isThere ||= Boolean(await accepts(url));
    if (isThere && (until === "commit" || (until === "domcontentloaded" ? parsed : loaded))) return { value: null };
    if (deadline.left > 0) await evaluateIn(page, callSource(withLibrary(nextChange, { nextFrame })));
    return { waiting: until };
  });
  if ("waiting" in outcome) return false;
  return until !== "networkidle" || onPage((page) => trafficOf(page).becomesIdle(deadline, idleMs));
}

export async function waitForLoadState(
  state: LoadState | LoadOptions = "load",
  options: LoadOptions = {},
): Promise<boolean> {
  if (isObject(state)) return waitForLoadState("load", state);
  const deadline = new Deadline(options);
  const idleMs = options.idleMs === undefined ? undefined : expectDelay("idleMs", options.idleMs);
  return reach(expectOneOf("state", state, LOAD_STATES), deadline, undefined, idleMs);
}

export async function waitForURL(
  url: string | RegExp | ((url: URL) => unknown),
  options: TimeoutOptions & { waitUntil?: WaitUntil } = {},
): Promise<boolean> {
  const accepts = typeof url === "function" ? (href: string) => url(new URL(href)) : urlMatcher(url);
  const deadline = new Deadline(options);
  return reach(expectWaitUntil(options.waitUntil), deadline, accepts);
}
