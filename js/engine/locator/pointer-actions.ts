import type { Operation } from "../../cdp/operation.js";
import { expectNumber } from "../../core.js";
import type { Attempt, Needs, Point } from "../../injected/types.js";
import { gesture, type GestureOptions } from "../input/gesture.js";
import { keyFor } from "../input/keyboard.js";
import { type ButtonOptions, checkButtonOptions } from "../input/mouse.js";
import type { Element } from "../world.js";
import { act, actionablePoint, type Check, passOn, refuse, type Subject } from "./act.js";
import { wordsIn } from "./targets.js";
import { toggleTo } from "./toggle.js";

export interface PointerOptions extends GestureOptions {
  /** From the element's top left corner. By default, its middle. */
  position?: Point;
  /** Keys to hold, such as `["Shift"]`. */
  modifiers?: string[];
  /** Do not wait for the element to be enabled, still and uncovered. */
  force?: boolean;
  /** Only waits until it could be done. */
  trial?: boolean;
}
export type ClickOptions = PointerOptions & ButtonOptions & { steps?: number };
export type DragOptions = ClickOptions & { sourcePosition?: Point; targetPosition?: Point };

/** What the page has heard of a call's press, whose element slipped away. */
const heardOf = new WeakMap<Subject, string[]>();

function needsOf({ position, force }: PointerOptions, more: Needs = {}): Needs {
  const offset = position && { x: expectNumber("position.x", position.x), y: expectNumber("position.y", position.y) };
  return { still: true, uncovered: true, force: Boolean(force), position: offset, ...more };
}

function meansOwnPart({ chain }: Subject, { position }: PointerOptions): boolean {
  return !position && (wordsIn(chain) !== undefined || chain.steps.at(-1)?.kind === "ref");
}

function withPosition(subject: Subject, { position }: PointerOptions): Subject {
  return position ? { ...subject, isAtPosition: true } : subject;
}

function actionable(needs: Needs): Check<Point> {
  return (element, operation) => actionablePoint(element, needs, operation);
}

function withModifiers(
  { page }: Subject,
  { modifiers = [] }: PointerOptions,
  work: (operation: Operation) => Promise<unknown>,
) {
  return (operation: Operation) => page.keyboard.holding(modifiers.map(keyFor), operation, () => work(operation));
}

export async function press(
  subject: Subject,
  point: Point,
  { world }: Element,
  options: ClickOptions,
): Promise<Attempt<void>> {
  const { page, operation } = subject;
  const work = withModifiers(subject, options, async (bounded) => {
    const heard = heardOf.get(subject);
    if (heard) await world.call(bounded, "resumePress", heard);
    if (options.steps !== undefined) await page.mouse.move(point, options.steps, bounded);
    await page.mouse.click(point, options, bounded);
  });
  const verdict = await gesture(page, operation, { ...options, world }, work, (bounded) =>
    world.call(bounded, "endGuard"),
  );
  if (verdict && "refusal" in verdict) throw refuse("click", subject, verdict.refusal);
  if (verdict && "heard" in verdict) heardOf.set(subject, verdict.heard);
  if (verdict && "waiting" in verdict) return verdict;
  heardOf.delete(subject);
  return { value: undefined };
}

async function tryOut(subject: Subject, verb: string, options: PointerOptions, more: Needs = {}): Promise<void> {
  await act(subject, verb, actionable(needsOf(options, more)), passOn);
}

export function click(subject: Subject, options: ClickOptions): Promise<void> {
  checkButtonOptions(options);
  if (options.trial) return tryOut(subject, "click", options, { enabled: true });
  const needs = needsOf(options, { enabled: true, guard: true, ownPart: meansOwnPart(subject, options) });
  return act(
    withPosition(subject, options),
    "click",
    actionable(needs),
    (point, element) => press(subject, point, element, options),
    needs.position ? undefined : (world, search, bounded) => world.call(bounded, "findAndAim", search, needs),
  );
}

export function hover(subject: Subject, options: PointerOptions): Promise<void> {
  if (options.trial) return tryOut(subject, "hover over", options);
  const { page, operation } = subject;
  const move = (point: Point, { world }: Element) =>
    gesture(
      page,
      operation,
      { ...options, world },
      withModifiers(subject, options, (bounded) => page.mouse.move(point, 1, bounded)),
    );
  return act(withPosition(subject, options), "hover over", actionable(needsOf(options)), async (point, element) =>
    passOn(await move(point, element)),
  );
}

export function setChecked(subject: Subject, wanted: boolean, options: PointerOptions): Promise<void> {
  return toggleTo(subject, wanted, {
    needs: needsOf(options, { enabled: true, guard: !options.trial, ownPart: meansOwnPart(subject, options) }),
    press: options.trial ? undefined : (point, element) => press(subject, point, element, options),
  });
}

/** Scrolls to the element, and returns a point on it. */
export function pointOn(subject: Subject, verb: string, options: PointerOptions): Promise<Point> {
  return act(withPosition(subject, options), verb, actionable(needsOf(options)), passOn);
}

/** Words mean a column by its header. A selector means the element itself. */
async function positionOfDrop(source: Subject, destination: Subject): Promise<Point | undefined> {
  if (!wordsIn(destination.chain)) return undefined;
  const elementOf = (subject: Subject, verb: string) => act({ ...subject, step: undefined }, verb, passOn, passOn);
  const [to, from] = [await elementOf(destination, "drag to"), await elementOf(source, "drag")];
  if (to.world !== from.world) return undefined;
  return (await to.world.call(source.operation, "offsetOfDrop", to.serial, from.serial)) ?? undefined;
}

export async function dragTo(source: Subject, destination: Subject, options: DragOptions): Promise<void> {
  const { page, operation } = source;
  const { force, sourcePosition, steps } = options;
  const targetPosition = options.targetPosition ?? (await positionOfDrop(source, destination));
  // A missing destination must not leave the button down on the source.
  await pointOn(destination, "drag to", { force, position: options.targetPosition });
  const pointOnSource = () => pointOn(source, "drag", { force, position: sourcePosition });
  const first = await pointOnSource();
  if (options.trial) return;
  // What the pointer leaves or reaches may open or close something, which moves the source.
  await page.mouse.move(first, 1, operation);
  const from = await pointOnSource();
  const drag = (bounded: Operation) =>
    page.mouse.holding(from, options, bounded, async () => {
      // The drag has to begin before the destination is scrolled into view.
      await page.mouse.move({ x: from.x + 5, y: from.y + 5 }, 2, bounded);
      // Forced, since what is dragged may cover it by now.
      await page.mouse.dragTo(
        await pointOn(destination, "drag to", { force: true, position: targetPosition }),
        steps,
        bounded,
      );
    });
  await gesture(page, operation, options, withModifiers(source, options, drag));
}
