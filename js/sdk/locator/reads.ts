import { expectOneOf, type Loose } from "../../core.js";
import { Deadline, type TimeoutOptions } from "../deadline.js";
import { outOfFrame } from "../in-page/aim.js";
import { isVisible, reachState } from "../in-page/dom.js";
import type { Box, Point, Verdict } from "../in-page/types.js";
import { capture, type ScreenshotOptions } from "../page/screenshot.js";
import type { Handle } from "../remote.js";
import { functionSource } from "../source.js";
import { act, aimAt, attempt, type Found, inPage, onOnly, passOn } from "./act.js";
import { frameOwner } from "./frames.js";
import type { Target } from "./selector.js";

export type ElementState = "attached" | "detached" | "visible" | "hidden";
export type WaitOptions = TimeoutOptions & { state?: ElementState };

/** Waits for the one element, and reads it. `reader` runs in the page. */
export function read<Args extends unknown[], T>(
  target: Target,
  options: TimeoutOptions,
  reader: (element: Element, ...args: Args) => Verdict<T>,
  ...args: Args
): Promise<T> {
  return act(target, "read", options, ({ elements }) => onOnly(elements, reader, ...args), passOn);
}

/** Reads whatever matches now. `reader` runs in the page. */
export function readAll<T>(target: Target, reader: (elements: HTMLElement[]) => T): Promise<T> {
  return act(target, "read", {}, async ({ elements }) => passOn<T>(await elements.call(reader)), passOn);
}

export function isShown(target: Target): Promise<boolean> {
  const look = async ({ elements }: Found): Promise<Verdict<boolean>> => {
    const isThere = await elements.call((all: Element[]) => all.some((element) => element.isConnected));
    return isThere ? onOnly(elements, (element) => ({ value: isVisible(element) })) : { value: false };
  };
  return act(target, "read", {}, look, passOn);
}

/** The caller's function runs once, since it may have effects. */
export function evaluate(target: Target, code: unknown, arg: unknown, options: TimeoutOptions): Promise<Loose> {
  const onFirst = `([element], arg) => ${functionSource("fn", code)}(element, arg)`;
  const exists = ({ elements }: Found) => onOnly(elements, () => ({ value: null }));
  return act(target, "evaluate on", options, exists, async (_, { elements }) =>
    passOn(await elements.call(onFirst, [arg])),
  );
}

export function evaluateAll(target: Target, code: unknown, arg: unknown): Promise<Loose> {
  const source = functionSource("fn", code);
  return act(
    target,
    "evaluate on",
    {},
    () => passOn(null),
    async (_, { elements }) => passOn(await elements.call(source, [arg])),
  );
}

/** Any match will do, and for `hidden` and `detached`, none may be left. */
export async function waitFor(target: Target, options: WaitOptions): Promise<boolean> {
  const deadline = new Deadline(options);
  const state = expectOneOf("state", options.state ?? "attached", ["attached", "detached", "visible", "hidden"]);
  const check = ({ elements }: Found) => elements.call(inPage(reachState), [state]);
  return "value" in (await attempt(target, "wait for", deadline, check, passOn));
}

export function boundingBox(target: Target, options: TimeoutOptions): Promise<Box | null> {
  return act(target, "measure", options, measure, passOn);
}

export async function scrollIntoViewIfNeeded(target: Target, options: TimeoutOptions): Promise<void> {
  await act(target, "scroll to", options, (found) => aimAt(found, { whole: true }), passOn);
}

export function screenshot(target: Target, options: TimeoutOptions & Pick<ScreenshotOptions, "path">): Promise<string> {
  const check = async (found: Found) => {
    const ready = await aimAt(found, { still: true, whole: true });
    return "value" in ready ? measure(found) : ready;
  };
  return act(target, "take a screenshot of", options, check, async (clip, { page }) =>
    clip ? passOn(await capture(page, { path: options.path, clip })) : { waiting: "the element is not visible" },
  );
}

/** In the top page's viewport. */
async function measure({ page, elements }: Found): Promise<Verdict<Box | null>> {
  const verdict = await onOnly(elements, (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const corners = [
      { x: left, y: top },
      { x: right, y: bottom },
    ];
    return { value: isVisible(element) ? corners : null };
  });
  if (!("value" in verdict)) return verdict;
  if (!verdict.value) return { value: null };
  let [corners, holder]: [Point[], Handle] = [verdict.value, elements];
  while (await holder.call(() => window.parent !== window)) {
    holder = await frameOwner(page, holder, elements.group);
    corners = await holder.call(`([owner], points) => points.map((point) => ${inPage(outOfFrame)}(owner, point))`, [
      corners,
    ]);
  }
  const [start, end] = corners as [Point, Point];
  return { value: { ...start, width: end.x - start.x, height: end.y - start.y } };
}
