// Readies an element for the keyboard.
import type { Needs } from "../../injected/types.js";
import type { GestureOptions } from "../input/gesture.js";
import type { World } from "../world.js";
import { act, actionablePoint, type Check, passOn, type Subject } from "./act.js";
import type { VerifyOptions } from "./read-back.js";

export interface FieldOptions extends GestureOptions, VerifyOptions {
  /** Do not wait for the element to be enabled and uncovered. */
  force?: boolean;
}
export type KeyOptions = FieldOptions & {
  /** The time between a key's press and its release. */
  delay?: number;
};

/** Keys need no line of sight, so the element may be moving, or under a popup. A modal does keep them out. */
export function needsOfKeys({ passesLayers }: Subject, { force }: FieldOptions): Needs {
  return { enabled: true, notUnder: passesLayers ? "dialog" : "layer", force: Boolean(force) };
}

export function whenUsable<T>(subject: Subject, options: FieldOptions, next: Check<T>): Check<T> {
  return async (element, operation) => {
    const usable = await actionablePoint(element, needsOfKeys(subject, options), operation);
    return "value" in usable ? next(element, operation) : usable;
  };
}

/** Runs `work` once the element has the focus. */
export async function withKeyboard(
  subject: Subject,
  options: FieldOptions,
  work: (world: World) => Promise<unknown>,
): Promise<void> {
  const check = whenUsable(subject, options, ({ world, serial }, bounded) =>
    world.call(bounded, "focusForKeys", serial, subject.lenient),
  );
  await act(subject, "type into", check, async (_, { world }) => passOn(await work(world)));
}
