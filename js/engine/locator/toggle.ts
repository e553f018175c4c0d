// `check` and `uncheck`: presses a checkbox if need be, and reads it afterwards.
import { DocumentGoneError, SessionLostError } from "../../cdp/errors.js";
import { Operation, sleep } from "../../cdp/operation.js";
import { expectBoolean } from "../../core.js";
import type { Attempt, Needs, Point } from "../../injected/types.js";
import type { Element } from "../world.js";
import { act, actionablePoint, type Check, passOn, refuse, type Subject } from "./act.js";

interface Pressing {
  needs: Needs;
  /** A trial has none. */
  press?: (point: Point, element: Element) => Promise<Attempt<void>>;
}

/** A framework may take this long to show the new state of a checkbox. */
const CHECKING_MS = 1000;

export function toggleTo(subject: Subject, wanted: boolean, { needs, press }: Pressing): Promise<void> {
  const verb = expectBoolean("checked", wanted) ? "check" : "uncheck";
  let toggler: number | undefined;
  const check: Check<Point | null> = async (element, operation) => {
    const state = await element.world.call(operation, "readChecked", element.serial);
    if (!("value" in state)) return state;
    if (state.value === wanted) return { value: null };
    const { world } = element;
    const serial = needs.position ? element.serial : await world.call(operation, "togglerOf", element.serial);
    toggler = serial;
    return actionablePoint({ world, serial }, needs, operation);
  };
  return act(subject, verb, check, async (point, element) => {
    if (!press) return passOn(undefined);
    if (point && toggler !== undefined && toggler !== element.serial)
      subject.step?.byHand({ call: "click" }, (await subject.step.sight({ ...element, serial: toggler })).sighting);
    const outcome = point ? await press(point, element) : { value: undefined };
    if (!point || "waiting" in outcome || subject.page.dialog || (await reachesState(element, wanted))) return outcome;
    throw refuse(verb, subject, "a click did not change its state");
  });
}

/** An element that has gone since has taken the click. */
async function reachesState({ world, serial }: Element, wanted: boolean): Promise<boolean> {
  try {
    for (const operation = new Operation(CHECKING_MS); operation.left > 0; await sleep(20)) {
      const state = await world.call(operation, "readChecked", serial);
      if (!("value" in state) || state.value === wanted) return true;
    }
    return false;
  } catch (error) {
    if (error instanceof DocumentGoneError || error instanceof SessionLostError) return true;
    throw error;
  }
}
