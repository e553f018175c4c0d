// Sends input, and then waits for the navigation that it starts, if it starts one.
import { type CdpEvent, isSessionGone } from "../../core.js";
import { Deadline, type TimeoutOptions } from "../deadline.js";
import { runtime } from "../host.js";
import { trafficOf } from "../page/traffic.js";
import { isDocumentGone, isSessionLost, isTimeout } from "../poll.js";
import { DIALOG_OPENING, onUnblockedPage, type Session } from "../session.js";

export type SendInput = (method: string, params: object) => Promise<unknown>;

export interface GestureOptions extends TimeoutOptions {
  /** Do not wait for a navigation that the input starts. */
  noWaitAfter?: boolean;
}

/** A navigation that is asked for may never start. */
const TIME_TO_START_MS = 500;
const ENDINGS = ["Page.frameStoppedLoading", "Page.navigatedWithinDocument", "Page.downloadWillBegin"];

/**
 * `lookBack` is a round trip through the page, after which any navigation has been announced.
 * Its answer is lost when the page leaves, closes or opens a dialog.
 */
export async function gesture<T>(
  page: Session,
  options: GestureOptions,
  work: (send: SendInput) => Promise<unknown>,
  lookBack: (signal: AbortSignal) => Promise<T> = (signal) =>
    page.send("Runtime.evaluate", { expression: "0" }, signal),
): Promise<T | undefined> {
  trafficOf(page);
  const leaving = new AbortController();
  let stage: "idle" | "asked" | "started" | "over" = "idle";
  const follow = ({ method, params }: CdpEvent) => {
    const isTop = params.frameId === page.targetId;
    if (method === "Page.frameRequestedNavigation" && isTop && params.disposition === "currentTab") stage = "asked";
    else if (method === "Page.frameStartedLoading" && isTop) stage = "started";
    else if (stage === "idle") return;
    else if (method === DIALOG_OPENING || method === "Page.domContentEventFired" || (isTop && ENDINGS.includes(method)))
      stage = "over";
    leaving.abort(null);
  };
  const unsubscribe = runtime.subscribeBrowserEvent("Page.*", page.id, follow);
  try {
    const seen = await page.untilDialog(async (blocked) => {
      await work((method, params) => page.send(method, params, blocked));
      return lookBack(AbortSignal.any([blocked, leaving.signal])).catch((error: unknown) => {
        if (error !== null && !isDocumentGone(error) && !isSessionLost(error) && !isTimeout(error)) throw error;
        return undefined;
      });
    });
    if (options.noWaitAfter || page.dialog) return seen;
    const deadline = new Deadline(options);
    const outlast = (now: string, limit: Deadline) =>
      stage === now && page.watch(["Page.*"], () => stage !== now, limit);
    await outlast("asked", deadline.atMost(TIME_TO_START_MS));
    await outlast("started", deadline);
    return seen;
  } catch (error) {
    // The input itself may close the tab.
    if (isSessionGone(error) || !isSessionLost(error)) throw error;
    return undefined;
  } finally {
    unsubscribe();
  }
}

/** For the keyboard and the mouse, which need no element. */
export async function gestureOnPage(work: (send: SendInput) => Promise<unknown>): Promise<void> {
  await onUnblockedPage((page) => gesture(page, {}, work));
}
