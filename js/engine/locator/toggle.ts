// `check` and `uncheck`: presses a checkbox if need be, and reads it afterwards.
import type { Operation } from "../../cdp/operation.js";
import { expectBoolean } from "../../core.js";
import type { Attempt, Needs, Point } from "../../injected/types.js";
import type { Element } from "../world.js";
import { act, actionablePoint, type Check, passOn, refuse, type Subject } from "./act.js";
import { lastingChoice } from "./read-back.js";

interface Pressing {
  needs: Needs;
  /** A trial has none. */
  press?: (point: Point, element: Element) => Promise<Attempt<void>>;
}

export async function toggleTo(subject: Subject, wanted: boolean, pressing: Pressing): Promise<void> {
  // From its mixed state, a box may first go to the other one.
  if (!(await pressOnce(subject, wanted, pressing, true))) await pressOnce(subject, wanted, pressing, false);
}

/** False if it was mixed, and is now the opposite of what is wanted. */
function pressOnce(subject: Subject, wanted: boolean, { needs, press }: Pressing, isFirst: boolean): Promise<boolean> {
  const verb = expectBoolean("checked", wanted) ? "check" : "uncheck";
  let toggler: number | undefined;
  let wasMixed = false;
  const check: Check<Point | null> = async (element, operation) => {
    const state = await element.world.call(operation, "readToggle", element.serial);
    if (!("value" in state)) return state;
    wasMixed = isFirst && state.value === "mixed";
    if (state.value === wanted) return { value: null };
    const { world } = element;
    const own = await world.call(operation, "togglerOf", element.serial);
    const serial = needs.position ? element.serial : own;
    toggler = serial;
    return actionablePoint({ ...element, serial }, needs, operation);
  };
  return act(subject, verb, check, async (point, element) => {
    if (!press) return passOn(true);
    if (point && toggler !== undefined && toggler !== element.serial)
      subject.step?.byHand(
        { call: "click" },
        (await subject.step.describe({ ...element, serial: toggler })).description,
      );
    const outcome = point ? await press(point, element) : { value: undefined };
    if ("waiting" in outcome) return outcome;
    if (!point) return { value: true };
    const { world, serial } = element;
    const read = (operation: Operation) => world.call(operation, "isStillChecked", serial);
    const hasMoved = (state: boolean | "mixed") => state === wanted || (wasMixed && state !== "mixed");
    const state = (await lastingChoice(subject, world, read, hasMoved)) ?? wanted;
    if (hasMoved(state)) return { value: state === wanted };
    throw refuse(
      verb,
      subject,
      `a click did not change its state, or the page set it back: it is ${state === "mixed" ? "partly " : wanted ? "not " : ""}checked. To press it whatever comes of that, use click()`,
    );
  });
}
