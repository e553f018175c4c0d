// `page.keyboard` and `page.mouse`.
import { type Operation, sleep } from "../../cdp/operation.js";
import { badArgument, expectDelay, expectNumber, expectString, isObject } from "../../core.js";
import { gesture } from "../../engine/input/gesture.js";
import { chordOf, keyFor } from "../../engine/input/keyboard.js";
import { type ButtonOptions, checkButtonOptions } from "../../engine/input/mouse.js";
import { pointOn } from "../../engine/locator/pointer-actions.js";
import { chainOf } from "../../engine/locator/selector.js";
import type { Page } from "../../engine/page.js";
import type { Point } from "../../injected/types.js";
import type { Binding } from "../binding.js";
import { acting, type ActionOptions, type Receipt, receiptOf } from "./acting.js";
import { type StepCall, replayedOptions, type StepRecorder } from "../../engine/recording.js";

/** A point in the viewport, an element, or a point from an element's corner. */
export type MouseTarget = string | [number, number] | Point | { selector: string; x?: number; y?: number };
export type MouseOptions = ButtonOptions & ActionOptions & { steps?: number };
type KeyOptions = ActionOptions & { delay?: number };
type PointArguments = [x: number, y: number, options?: MouseOptions] | [target: MouseTarget, options?: MouseOptions];

/** Input waits for no element, so a short default for actions is not meant for it. */
const INPUT_MS = 10_000;

export function offset(name: string, value: unknown): number {
  return expectNumber(`That is an invalid mouse offset: ${name}`, value);
}

export function parseTarget(target: unknown): Point | { selector: string; position?: Point } {
  if (typeof target === "string") return { selector: target };
  const { selector, x, y } = Array.isArray(target)
    ? { selector: undefined, x: target[0], y: target[1] }
    : isObject(target)
      ? target
      : ({} as Record<string, unknown>);
  if (typeof selector !== "string")
    return {
      x: expectNumber("That is an invalid mouse target: x", x),
      y: expectNumber("That is an invalid mouse target: y", y),
    };
  if (x === undefined && y === undefined) return { selector };
  return {
    selector,
    position: {
      x: offset("x", x ?? 0),
      y: offset("y", y ?? 0),
    },
  };
}

function locate(
  { style: { lenient } }: Binding,
  page: Page,
  given: unknown,
  operation: Operation,
): Promise<Point> | Point {
  const target = parseTarget(given);
  if (!("selector" in target)) return target;
  return pointOn({ page, operation, lenient, chain: chainOf(target.selector, lenient) }, "point at", {
    position: target.position,
    force: true,
  });
}

/** Only ego-lite 1 has no receipts. */
export async function sendInput(
  binding: Binding,
  kind: "press" | "other",
  stepCall: StepCall,
  options: ActionOptions,
  work: (page: Page, operation: Operation, step: StepRecorder | undefined) => Promise<unknown>,
): Promise<Receipt | undefined> {
  const defaultTimeout = Math.max(binding.timeouts.defaultTimeout ?? 0, INPUT_MS);
  const effects = await acting(
    { ...binding, timeouts: { defaultTimeout } },
    kind,
    stepCall,
    options,
    async (page, operation, step, turn) => {
      await turn.keep(operation, stepCall.call);
      if (stepCall.call.startsWith("keyboard.") && !page.dialog) await step?.noteFocusedTarget();
      return page.once(operation, () => gesture(page, operation, {}, (bounded) => work(page, bounded, step)));
    },
  );
  return binding.style.throws ? receiptOf(effects) : undefined;
}

export function keyboardCalls(binding: Binding) {
  return {
    /** Takes a chord too, such as `Control+A`. */
    press: (key: string, options: KeyOptions = {}) =>
      sendInput(binding, "press", { call: "keyboard.press", value: key }, options, ({ keyboard }, operation) =>
        keyboard.press(chordOf(key), options.delay ?? 0, operation),
      ),
    down: (key: string) =>
      sendInput(binding, "other", { call: "keyboard.down", value: key }, {}, ({ keyboard }, operation) =>
        keyboard.set(keyFor(key), true, operation),
      ),
    up: (key: string) =>
      sendInput(binding, "other", { call: "keyboard.up", value: key }, {}, ({ keyboard }, operation) =>
        keyboard.set(keyFor(key), false, operation),
      ),
    type: (text: string, options: KeyOptions = {}) =>
      sendInput(binding, "other", { call: "keyboard.type", value: text }, options, ({ keyboard }, operation) =>
        keyboard.type(expectString("text", text), options.delay ?? 0, operation),
      ),
    /** Inserts text without key events. */
    insertText: (text: string) =>
      sendInput(binding, "other", { call: "keyboard.insertText", value: text }, {}, ({ keyboard }, operation) =>
        keyboard.insert(expectString("text", text), operation),
      ),
    async paste(content: string | { text: string; html?: string }) {
      const { text, html } = isObject(content) ? content : { text: content, html: undefined };
      const markup = html === undefined ? null : expectString("html", html);
      return sendInput(binding, "other", { call: "keyboard.paste", value: text }, {}, ({ keyboard }, operation) =>
        keyboard.paste(expectString("text", text), markup, operation),
      );
    },
  };
}

export function mouseCalls(binding: Binding) {
  const atPoint =
    (
      call: "click" | "dblclick" | "hover",
      work: (page: Page, point: Point, options: MouseOptions, operation: Operation) => Promise<void>,
    ) =>
    async (...args: PointArguments) => {
      const [target, options = {}] =
        typeof args[0] === "number" ? [args.slice(0, 2), args[2]] : [args[0], args[1] as MouseOptions | undefined];
      const stepCall = { call: call === "hover" ? "mouse.move" : `mouse.${call}` };
      return sendInput(
        binding,
        call === "hover" ? "other" : "press",
        stepCall,
        options,
        async (page, operation, step) => {
          const point = await locate(binding, page, target, operation);
          const [kept = {}] = replayedOptions(options);
          // During a drag, what is under the pointer is not what the move is about.
          if (call === "hover") step?.replayAs({ args: [point.x, point.y, kept] });
          else await step?.noteTargetAt(call, point, kept);
          await work(page, point, options, operation);
        },
      );
    };
  return {
    click: atPoint("click", ({ mouse }, point, options, operation) => mouse.click(point, options, operation)),
    dblclick: atPoint("dblclick", ({ mouse }, point, options, operation) =>
      mouse.click(point, { ...options, clickCount: 2 }, operation),
    ),
    move: atPoint("hover", ({ mouse }, point, { steps = 1 }, operation) => mouse.move(point, steps, operation)),
    down: (options: MouseOptions = {}) =>
      sendInput(binding, "other", { call: "mouse.down" }, options, ({ mouse }, operation) =>
        mouse.set(true, options, operation),
      ),
    up: (options: MouseOptions = {}) =>
      sendInput(binding, "other", { call: "mouse.up" }, options, ({ mouse }, operation) =>
        mouse.set(false, options, operation),
      ),
    wheel: (deltaX: number, deltaY: number, options: ActionOptions & Partial<Point> = {}) =>
      sendInput(
        binding,
        "other",
        { call: "mouse.wheel", args: [deltaX, deltaY] },
        options,
        async ({ mouse }, operation) => {
          const { x = mouse.position.x, y = mouse.position.y } = options;
          mouse.position = { x: offset("x", x), y: offset("y", y) };
          await mouse.wheel(offset("deltaX", deltaX), offset("deltaY", deltaY), operation);
        },
      ),
    /** `delay` is a pause at each point. */
    async drag(path: MouseTarget[], options: MouseOptions = {}) {
      if (!Array.isArray(path) || path.length < 2) throw badArgument("the path of a drag", "at least two points", path);
      const { button } = checkButtonOptions(options);
      return sendInput(binding, "other", { call: "mouse.drag" }, options, async (page, operation, step) => {
        const points: Point[] = [];
        for (const target of path) points.push(await locate(binding, page, target, operation));
        step?.replayAs({ args: [points] });
        await page.mouse.holding(points[0] as Point, { button }, operation, async () => {
          for (const point of points.slice(1)) {
            await page.mouse.dragTo(point, options.steps ?? (points.length > 2 ? 1 : undefined), operation);
            if (options.delay) await sleep(expectDelay("delay", options.delay));
          }
        });
      });
    },
  };
}
