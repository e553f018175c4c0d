import { expectCount, expectDelay, expectNumber, expectOneOf, expectOptions, expectString } from "../../core.js";
import { sleep } from "../deadline.js";
import { askHost, runtime } from "../host.js";
import { nextFrame } from "../in-page/dom.js";
import type { Point } from "../in-page/types.js";
import { gestureOnPage, type SendInput } from "./gesture.js";
import { heldModifiers } from "./keyboard.js";

type Button = "left" | "right" | "middle";

export interface LabelOptions {
  /** Says what the agent is doing, in the list of task spaces. */
  label?: string;
}

export interface ButtonOptions extends LabelOptions {
  button?: Button;
  clickCount?: number;
  /** The time between the press and the release. */
  delay?: number;
}

const BUTTON_BITS: Record<Button, number> = { left: 1, right: 2, middle: 4 };

let pointer: Point = { x: 0, y: 0 };
const held = new Set<Button>();

export async function showLabel(options: LabelOptions): Promise<void> {
  expectOptions("options", options);
  if (options.label == null || !runtime.browserEgo().setAgentTaskState) return;
  await askHost("setAgentTaskState", expectString("label", options.label));
}

function mouseEvent(send: SendInput, type: string, details?: object): Promise<unknown> {
  const [buttons, [button = "none"]] = [[...held].reduce((bits, one) => bits | BUTTON_BITS[one], 0), held];
  const force = buttons ? 0.5 : 0;
  return send("Input.dispatchMouseEvent", {
    type,
    ...pointer,
    button,
    buttons,
    force,
    modifiers: heldModifiers(),
    ...details,
  });
}

export async function moveTo(send: SendInput, to: Point, steps = 1): Promise<void> {
  const from = pointer;
  for (let left = expectCount("steps", steps, 1) - 1; left >= 0; left--) {
    pointer = { x: to.x + ((from.x - to.x) * left) / steps, y: to.y + ((from.y - to.y) * left) / steps };
    await mouseEvent(send, "mouseMoved");
  }
}

export function setButton(send: SendInput, isDown: boolean, options: ButtonOptions = {}): Promise<unknown> {
  const { button, clickCount } = checked(options);
  if (isDown) held.add(button);
  else held.delete(button);
  return mouseEvent(send, isDown ? "mousePressed" : "mouseReleased", { button, clickCount });
}

/** Without a delay all events go at once: a move alone would wait for the next frame. */
export async function clickAt(send: SendInput, point: Point, options: ButtonOptions): Promise<void> {
  const { button, clickCount: clicks, delay } = checked(options);
  const events: Promise<unknown>[] = [moveTo(send, point)];
  for (let clickCount = 1; clickCount <= clicks; clickCount++) {
    events.push(setButton(send, true, { button, clickCount }));
    if (delay > 0) await Promise.allSettled(events).then(() => sleep(delay));
    events.push(setButton(send, false, { button, clickCount }));
  }
  await Promise.all(events);
}

function checked({ button = "left", clickCount = 1, delay = 0 }: ButtonOptions) {
  return {
    button: expectOneOf("button", button, ["left", "right", "middle"]),
    clickCount: expectCount("clickCount", clickCount, 1),
    delay: expectDelay("delay", delay),
  };
}

async function withLabel(options: LabelOptions, work: (send: SendInput) => Promise<unknown>): Promise<void> {
  await showLabel(options);
  await gestureOnPage(work);
}

const at = (x: number, y: number) => ({ x: expectNumber("x", x), y: expectNumber("y", y) });

export const mouse = {
  click: (x: number, y: number, options: ButtonOptions = {}) =>
    withLabel(options, (send) => clickAt(send, at(x, y), options)),
  dblclick: (x: number, y: number, options: ButtonOptions = {}) =>
    withLabel(options, (send) => clickAt(send, at(x, y), { ...options, clickCount: 2 })),
  move: (x: number, y: number, options: LabelOptions & { steps?: number } = {}) =>
    withLabel(options, (send) => moveTo(send, at(x, y), options.steps)),
  down: (options: ButtonOptions = {}) => withLabel(options, (send) => setButton(send, true, options)),
  up: (options: ButtonOptions = {}) => withLabel(options, (send) => setButton(send, false, options)),
  wheel: (deltaX: number, deltaY: number, options: LabelOptions = {}) =>
    withLabel(options, async (send) => {
      await mouseEvent(send, "mouseWheel", {
        deltaX: expectNumber("deltaX", deltaX),
        deltaY: expectNumber("deltaY", deltaY),
      });
      // The page learns of the scroll some frames later.
      await send("Runtime.evaluate", { expression: `(${nextFrame})().then(${nextFrame})`, awaitPromise: true });
    }),
};
