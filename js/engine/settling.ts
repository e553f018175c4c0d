// Lets a read wait for what the last action has started. The hub decides what that is, from what it is told here.
import { Operation, sleep, type TimeoutOptions } from "../cdp/operation.js";
import { expectBoolean, notify } from "../core.js";
import { PROBE_EVENTS, watchTimers } from "../injected/action/activity/timer-probe.js";
import type { Frame } from "./frames.js";
import type { Page } from "./page.js";
import { noteFields } from "./secrets.js";

export interface SettleOptions extends TimeoutOptions {
  /** False reads the page as it is now. */
  wait?: boolean;
}

const USUAL_WAIT_MS = 5000;
/** Reading has this long, however short the wait before it was. */
const LEAST_READ_MS = 1000;
/** A long document may be built piece by piece, whenever the page has nothing else to do. */
const BUILDING_PAUSE_MS = 200;
/** Our own reading of a large page holds that up too. */
const LATEST_GROWTH_MS = 1500;
const MOST_BUILDING_MS = 8000;
export const PROBE = `(${watchTimers})(${JSON.stringify(PROBE_EVENTS)})`;

const warnedOf = new WeakMap<Page, string>();
let retriedReads = 0;

/** Resolves once the page watches its timers. A page that cannot be reached fails the action itself, which says why. */
export async function beginAction(page: Page, frame: Frame, operation: Operation): Promise<void> {
  const { hub } = page.browser;
  if (!hub) return;
  hub.tell("beginAction", { target: page.targetId, frame: frame.id });
  await Promise.allSettled([
    frame.session.send("Runtime.evaluate", { expression: PROBE, silent: true }, operation),
    frame
      .inWorld(operation, (world) => world.call(operation, "beginAction"))
      .then((fields) => noteFields(page, fields)),
  ]);
}

export function endAction(page: Page): void {
  page.browser.hub?.tell("endAction", { target: page.targetId });
}

export function waitMsOf({ wait, timeout }: SettleOptions): number {
  return wait === undefined || expectBoolean("wait", wait) ? Math.ceil(timeout ?? USUAL_WAIT_MS) : 0;
}

/** Resolves with what is still going on after `waitMs`, in words. */
export async function settle(page: Page, waitMs: number): Promise<string | null> {
  return page.browser.hub?.ask("settle", { target: page.targetId, waitMs }) ?? null;
}

/** Waits as `options` ask, and returns the operation for the read that follows. */
export async function settleForRead(page: Page, options: SettleOptions, operation: Operation): Promise<Operation> {
  const waitMs = waitMsOf(options);
  if (waitMs === 0 || !page.browser.hub) return operation;
  const cause = await settle(page, waitMs);
  if (cause) notify(`[still loading: ${cause}]`);
  const ms = Math.max(operation.isStrict ? operation.left : operation.timeout, LEAST_READ_MS);
  return operation.isStrict ? Operation.strict(Math.ceil(ms)) : new Operation(ms);
}

/** For a read of the whole page, which would end where the page has got to. */
export async function awaitBuilt(page: Page, operation: Operation): Promise<void> {
  if (page.dialog) return;
  const time = operation.atMost(Math.min(MOST_BUILDING_MS, operation.left / 2));
  const countNow = async () =>
    (await page.frames.top.openWorld?.call(operation, "countOfElementsIfGrowing", LATEST_GROWTH_MS).catch(() => 0)) ??
    0;
  for (let [before, count] = [0, await countNow()]; count > before; [before, count] = [count, await countNow()]) {
    if (time.left <= 0)
      throw new Error(
        "cannot read the whole page: it is still growing. Read it again later. For what it holds now, use look, or page.markdown({ wait: false }) in a script",
      );
    await sleep(BUILDING_PAUSE_MS);
  }
}

/** For a read that is tried again until it is right, and so cannot be too early. */
export function quietly<T>(read: () => Promise<T>): Promise<T> {
  retriedReads++;
  return read().finally(() => retriedReads--);
}

/** Passes on the result of a read that answers at once. A loop of them is warned once. */
export async function warnIfEarly<T>(page: Page, value: T): Promise<T> {
  if (retriedReads > 0) return value;
  const request = await page.browser.hub?.ask("unanswered", { target: page.targetId });
  if (request && warnedOf.get(page) !== request) {
    warnedOf.set(page, request);
    notify(`this was read while ${request} is still out. look() or waitForLoadState("settled") waits for it`);
  }
  return value;
}
