import { expectBoolean, expectNumber } from "../../core.js";
import { endGuard } from "../in-page/aim.js";
import { awaitChecked, readChecked } from "../in-page/fields.js";
import type { Attempt, Needs, Point } from "../in-page/types.js";
import { gesture, type GestureOptions, type SendInput } from "../input/gesture.js";
import { holding, keyFor } from "../input/keyboard.js";
import { type ButtonOptions, clickAt, type LabelOptions, moveTo, setButton, showLabel } from "../input/mouse.js";
import { isDocumentGone } from "../poll.js";
import { currentSession } from "../session.js";
import { act, aimAt, type Found, inPage, onOnly, passOn } from "./act.js";
import type { Target } from "./selector.js";

export interface PointerOptions extends GestureOptions, LabelOptions {
  /** From the element's top left corner. By default, its middle. */
  position?: Point;
  /** Keys to hold, such as `["Shift"]`. */
  modifiers?: string[];
  /** Do not wait for the element to be enabled, still and uncovered. */
  force?: boolean;
}
export type ClickOptions = PointerOptions & ButtonOptions;
export type DragOptions = PointerOptions & { sourcePosition?: Point; targetPosition?: Point; steps?: number };

const DRAG_STEPS = 5;

function needsOf({ position, force }: PointerOptions, more: Needs = {}): Needs {
  const offset = position && { x: expectNumber("position.x", position.x), y: expectNumber("position.y", position.y) };
  return { still: true, uncovered: true, force: Boolean(force), position: offset, ...more };
}

function withModifiers({ modifiers = [] }: PointerOptions, work: (send: SendInput) => Promise<unknown>) {
  return (send: SendInput) => holding(send, modifiers.map(keyFor), () => work(send));
}

function readyToPress(found: Found, options: PointerOptions) {
  return aimAt(found, needsOf(options, { enabled: true, guard: true }));
}

async function press(point: Point, { page, elements }: Found, options: ClickOptions): Promise<Attempt<void>> {
  const work = withModifiers(options, (send) => clickAt(send, point, options));
  const miss: string | null | undefined = await gesture(page, options, work, (signal) =>
    elements.call(inPage(endGuard), [], signal),
  );
  return miss ? { waiting: miss } : { value: undefined };
}

export async function click(target: Target, options: ClickOptions): Promise<void> {
  await showLabel(options);
  await act(
    target,
    "click",
    options,
    (found) => readyToPress(found, options),
    (point, found) => press(point, found, options),
  );
}

export async function hover(target: Target, options: PointerOptions): Promise<void> {
  await showLabel(options);
  const move = async (point: Point, { page }: Found) =>
    passOn(
      await gesture(
        page,
        options,
        withModifiers(options, (send) => moveTo(send, point)),
      ),
    );
  await act(target, "hover over", options, (found) => aimAt(found, needsOf(options)), move);
}

export async function setChecked(target: Target, wanted: boolean, options: PointerOptions): Promise<void> {
  const verb = expectBoolean("checked", wanted) ? "check" : "uncheck";
  await showLabel(options);
  const check = async (found: Found) => {
    const state = await onOnly(found.elements, readChecked);
    if (!("value" in state)) return state;
    return state.value === wanted ? { value: null } : readyToPress(found, options);
  };
  await act<Point | null, void>(target, verb, options, check, async (point, found) => {
    const outcome = point ? await press(point, found, options) : { value: undefined };
    if (!point || "waiting" in outcome || (await comesToBe(found, wanted))) return outcome;
    throw new Error(`cannot ${verb} ${target.name}: a click did not change its state`);
  });
}

async function comesToBe({ page, elements }: Found, wanted: boolean): Promise<boolean> {
  try {
    return Boolean(page.dialog) || (await elements.call(inPage(awaitChecked), [wanted]));
  } catch (error) {
    if (isDocumentGone(error)) return true;
    throw error;
  }
}

export async function dragTo(source: Target, destination: Target, options: DragOptions): Promise<void> {
  await showLabel(options);
  const pointOn = (target: Target, verb: string, force?: boolean, position?: Point) =>
    act(target, verb, options, (found) => aimAt(found, needsOf({ force, position })), passOn);
  // A missing destination must not leave the button down on the source.
  await pointOn(destination, "drag to", options.force, options.targetPosition);
  const from = await pointOn(source, "drag", options.force, options.sourcePosition);
  const drag = async (send: SendInput) => {
    await Promise.all([moveTo(send, from), setButton(send, true)]);
    try {
      // The drag has to begin before the destination is scrolled into view.
      await moveTo(send, { x: from.x + 5, y: from.y + 5 }, 2);
      // Forced, since what is dragged may cover it by now.
      const to = await pointOn(destination, "drag to", true, options.targetPosition);
      await moveTo(send, to, options.steps ?? DRAG_STEPS);
      await moveTo(send, to);
    } finally {
      await setButton(send, false);
    }
  };
  await gesture(await currentSession(), options, withModifiers(options, drag));
}
