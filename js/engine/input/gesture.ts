// Sends input, and then waits for the navigation that it starts, if it starts one.
import { DocumentGoneError, SessionLostError, TimeoutError } from "../../cdp/errors.js";
import { ABANDONED, type Operation } from "../../cdp/operation.js";
import type { Event, Session } from "../../cdp/session.js";
import type { Page } from "../page.js";
import { beginAction, endAction } from "../settling.js";
import type { World } from "../world.js";

export interface GestureOptions {
  /** Do not wait for a navigation that the input starts. */
  noWaitAfter?: boolean;
}

interface Details extends GestureOptions {
  /** The document that takes the input, if that is known. */
  world?: World;
}

/** A navigation that is asked for may never start. */
const TIME_TO_START_MS = 500;
const FOLLOWED = [
  "Page.frameRequestedNavigation", "Page.frameStartedLoading", "Page.frameStoppedLoading", "Page.navigatedWithinDocument",
  "Page.downloadWillBegin", "Page.javascriptDialogOpening", "Page.domContentEventFired",
] as const; // prettier-ignore

type Stage = "idle" | "asked" | "started" | "over";

function stageAfter(stage: Stage, { method, params }: Event<(typeof FOLLOWED)[number]>, top: string): Stage {
  if ("frameId" in params && params.frameId !== top && method !== "Page.javascriptDialogOpening") return stage;
  if (method === "Page.frameRequestedNavigation") return params.disposition === "currentTab" ? "asked" : stage;
  if (method === "Page.frameStartedLoading") return "started";
  return stage === "idle" ? stage : "over";
}

function roundTrip(session: Session) {
  return async (operation: Operation) => void (await session.send("Runtime.evaluate", { expression: "0" }, operation));
}

/**
 * `lookBack` is a round trip through the page, after which any navigation has been announced.
 * Its answer is lost when the page leaves, closes or opens a dialog.
 */
export async function gesture<T = undefined>(
  page: Page,
  operation: Operation,
  options: Details,
  work: (operation: Operation) => Promise<unknown>,
  lookBack: (operation: Operation) => Promise<T | undefined> = roundTrip(page.session),
): Promise<T | undefined> {
  const { session } = page;
  page.network.enable();
  const leaving = new AbortController();
  let stage: Stage = "idle";
  const stop = session.on(FOLLOWED, (event) => {
    stage = stageAfter(stage, event, page.targetId);
    if (stage !== "idle") leaving.abort(ABANDONED);
  });
  const held = new AbortController();
  page.events.onNavigationHeld = () => {
    leaving.abort(ABANDONED);
    held.abort(ABANDONED);
  };
  const leave = (now: Stage, limit: Operation) =>
    stage === now && session.waitFor(FOLLOWED, () => stage !== now, limit.until(held.signal));
  try {
    const seen = await page.untilDialog(operation, async (bounded) => {
      await beginAction(page, options.world?.frame ?? page.frames.top, bounded);
      await work(bounded);
      return lookBack(bounded.until(leaving.signal)).catch((error: unknown) => {
        const isLost = error === ABANDONED || error instanceof DocumentGoneError || error instanceof SessionLostError;
        if (!isLost && !(error instanceof TimeoutError)) throw error;
        return undefined;
      });
    });
    if (options.noWaitAfter || page.dialog) return seen;
    await leave("asked", operation.atMost(TIME_TO_START_MS));
    await leave("started", operation);
    return seen;
  } catch (error) {
    if (error === ABANDONED && held.signal.aborted) return undefined;
    // The input itself may close the tab, or make the page leave.
    if (
      (error instanceof SessionLostError && error.mayHaveRun) ||
      (error instanceof DocumentGoneError && stage !== "idle")
    )
      return undefined;
    throw error;
  } finally {
    page.events.onNavigationHeld = undefined;
    endAction(page);
    stop();
  }
}
