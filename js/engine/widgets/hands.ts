// The steps that a person takes on a widget, as real input.
import { type Operation, sleep } from "../../cdp/operation.js";
import type { Point, Serial } from "../../injected/types.js";
import { gesture, type GestureOptions } from "../input/gesture.js";
import { chordOf } from "../input/keyboard.js";
import { actionablePoint, type Subject } from "../locator/act.js";
import { press } from "../locator/pointer-actions.js";
import type { World } from "../world.js";

/** A widget takes many steps, so a default timeout is stretched to this. */
const LEAST_MS = 10_000;
const LOOK_EVERY_MS = 15;
/** An option may be replaced, or scrolled away, before the click lands. */
const CLICK_RETRY_MS = 1500;
export const BEING_REPLACED = "being replaced";
const MOST_RECORDED_KEYS = 8;

export class Hands {
  readonly subject: Subject;
  readonly world: World;
  readonly operation: Operation;
  readonly #options: GestureOptions;

  constructor(subject: Subject, world: World, options: GestureOptions) {
    this.operation = subject.operation.atLeast(LEAST_MS);
    this.subject = { ...subject, operation: this.operation };
    this.world = world;
    this.#options = { noWaitAfter: options.noWaitAfter };
  }

  async do(work: (operation: Operation) => Promise<unknown>): Promise<void> {
    await gesture(this.subject.page, this.operation, { ...this.#options, world: this.world }, work);
  }

  key(chord: string, times = 1): Promise<void> {
    const { keyboard } = this.subject.page;
    for (let left = Math.min(times, MOST_RECORDED_KEYS); left > 0; left--)
      this.subject.step?.byHand({ call: "keyboard.press", args: [chord] });
    return this.do(async (operation) => {
      for (let left = times; left > 0; left--) await keyboard.press(chordOf(chord), 0, operation);
    });
  }

  /** Returns why it could not, if it could not. */
  async click(serial: Serial, position?: Point): Promise<string | undefined> {
    const element = { world: this.world, serial };
    const needs = { still: true, uncovered: true, guard: true, position };
    for (const trying = this.operation.atMost(CLICK_RETRY_MS); ; await sleep(LOOK_EVERY_MS)) {
      const point = await actionablePoint(element, needs, this.operation);
      const described =
        "value" in point ? await this.subject.step?.describe(element, position !== undefined) : undefined;
      const outcome = "value" in point ? await press(this.subject, point.value, element, this.#options) : point;
      if ("value" in outcome)
        return (
          this.subject.step?.byHand({ call: "click", args: position && [{ position }] }, described?.description) ??
          undefined
        );
      const reason = "waiting" in outcome ? outcome.waiting : outcome.refusal;
      if (trying.left === 0 || reason.includes(BEING_REPLACED)) return reason;
    }
  }

  /** Tells the record of a move that is made by other means. */
  async note(call: string, serial: Serial, ...args: unknown[]): Promise<void> {
    const { step } = this.subject;
    step?.byHand({ call, args }, (await step.describe({ world: this.world, serial })).description);
  }

  /** Reads until `isAwaited` accepts a reading or `ms` have passed, and returns the last one. */
  async watch<T>(read: () => Promise<T>, isAwaited: (reading: T) => unknown, ms: number): Promise<T> {
    for (const waiting = this.operation.atMost(ms); ; await sleep(LOOK_EVERY_MS)) {
      const reading = await read();
      if (waiting.left === 0 || isAwaited(reading)) return reading;
    }
  }
}
