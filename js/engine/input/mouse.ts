import { type Operation } from "../../cdp/operation.js";
import type { Protocol } from "../../cdp/protocol.js";
import { expectCount, expectDelay, expectOneOf } from "../../core.js";
import type { Point } from "../../injected/types.js";
import type { Page } from "../page.js";

export type Button = "left" | "right" | "middle";

export interface ButtonOptions {
  button?: Button;
  clickCount?: number;
  /** Presses once, as the last click of `clickCount`. */
  lastClickOnly?: boolean;
  /** The time between the press and the release. */
  delay?: number;
}

type MouseEvent = Protocol.Input.DispatchMouseEventRequest;

const BUTTON_BITS: Record<Button, number> = { left: 1, right: 2, middle: 4 };
const DRAG_STEPS = 5;

export function checkButtonOptions({ button = "left", clickCount = 1, delay = 0 }: ButtonOptions) {
  return {
    button: expectOneOf("That is an unsupported mouse button: button", button, ["left", "right", "middle"]),
    clickCount: expectCount("clickCount", clickCount, 1),
    delay: expectDelay("delay", delay),
  };
}

export class Mouse {
  position: Point = { x: 0, y: 0 };
  readonly #page: Page;
  readonly #held = new Set<Button>();

  constructor(page: Page) {
    this.#page = page;
  }

  get isPressed(): boolean {
    return this.#held.size > 0;
  }

  #send(type: MouseEvent["type"], details: Partial<MouseEvent>, operation: Operation): Promise<unknown> {
    const buttons = [...this.#held].reduce((bits, one) => bits | BUTTON_BITS[one], 0);
    const [button = "none" as const] = this.#held;
    const state = {
      ...this.position,
      button,
      buttons,
      force: buttons ? 0.5 : 0,
      modifiers: this.#page.keyboard.modifiers,
    };
    return this.#page.session.send("Input.dispatchMouseEvent", { type, ...state, ...details }, operation);
  }

  async #awaitFrames(count: number, operation: Operation): Promise<void> {
    await (await this.#page.frames.top.world(operation)).awaitFrames(count, operation);
  }

  async move(to: Point, steps: number, operation: Operation): Promise<void> {
    const from = this.position;
    for (let left = expectCount("steps", steps, 1) - 1; left >= 0; left--) {
      if (left < steps - 1) operation.expectTimeLeft(() => `the pointer had ${left + 1} of ${steps} steps to go`);
      this.position = { x: to.x + ((from.x - to.x) * left) / steps, y: to.y + ((from.y - to.y) * left) / steps };
      await this.#send("mouseMoved", {}, operation);
    }
  }

  set(isDown: boolean, options: ButtonOptions, operation: Operation): Promise<unknown> {
    const { button, clickCount } = checkButtonOptions(options);
    if (isDown) this.#held.add(button);
    else this.#held.delete(button);
    return this.#send(isDown ? "mousePressed" : "mouseReleased", { button, clickCount }, operation);
  }

  /** Without a delay all events go at once: a move alone would wait for the next frame. */
  async click(point: Point, options: ButtonOptions, operation: Operation): Promise<void> {
    const { button, clickCount: clicks, delay } = checkButtonOptions(options);
    const events: Promise<unknown>[] = [this.move(point, 1, operation)];
    for (let clickCount = options.lastClickOnly ? clicks : 1; clickCount <= clicks; clickCount++) {
      events.push(this.set(true, { button, clickCount }, operation));
      try {
        if (delay > 0) await Promise.allSettled(events).then(() => operation.pause(delay));
      } finally {
        const release = this.set(false, { button, clickCount }, operation);
        // A pause that was cut short is the error to tell.
        release.catch(() => {});
        events.push(release);
      }
    }
    await Promise.all(events);
  }

  /** The button is held at `from`, and released whatever happens on the way. */
  async holding(
    from: Point,
    options: ButtonOptions,
    operation: Operation,
    meanwhile: () => Promise<unknown>,
  ): Promise<void> {
    await Promise.all([this.move(from, 1, operation), this.set(true, options, operation)]);
    await meanwhile().finally(() => this.set(false, options, operation));
  }

  /** A page learns where a drag is only from the move after the one that got there. */
  async dragTo(to: Point, steps: number | undefined, operation: Operation): Promise<void> {
    await this.move(to, steps ?? DRAG_STEPS, operation);
    await this.move(to, 1, operation);
    // A marker of the place may be drawn under the pointer. It takes one move to enter that, and another to be over it.
    await this.#awaitFrames(2, operation);
    await this.move(to, 2, operation);
  }

  async wheel(deltaX: number, deltaY: number, operation: Operation): Promise<void> {
    // A wheel scrolls what was last drawn, which for a new page may be nothing yet.
    await this.#awaitFrames(2, operation);
    await this.#send("mouseWheel", { deltaX, deltaY }, operation);
    // The page learns of the scroll some frames later.
    await this.#awaitFrames(4, operation);
  }
}
