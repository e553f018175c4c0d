// Sets a slider or a spin button that a script draws: by dragging if it is far, and then by keys.
import { OutOfTimeError } from "../../cdp/errors.js";
import type { Serial } from "../../injected/types.js";
import type { RangeReading } from "../../injected/action/range.js";
import { actionablePoint, refuse } from "../locator/act.js";
import type { Hands } from "./hands.js";

const REACTION_MS = 300;
/** Further than this, a drag is quicker, and tells the page of fewer values on the way. */
const MOST_KEYS = 15;
const MOST_KEYS_AT_ONCE = 100;
const MOST_DRAGS = 8;

function isSame(one: number, other: number): boolean {
  return Math.abs(one - other) <= 1e-9 * Math.max(1, Math.abs(one));
}

export async function setRange(hands: Hands, serial: Serial, value: string): Promise<void> {
  const range = new DrawnRange(hands, serial);
  const { now: before, min = -Infinity, max = Infinity, track } = await range.read();
  const wanted = value.trim() === "" ? NaN : Number(value);
  const refusal = (reason: string) => refuse("fill", hands.subject, reason);
  if (track && Number.isNaN(before)) throw refusal("that slider does not tell its value. Move it with press or drag");
  if (!(wanted >= min && wanted <= max)) {
    const bounds = `${min > -Infinity ? ` from ${min}` : ""}${max < Infinity ? ` up to ${max}` : ""}`;
    throw refusal(`it does not accept that value. It takes a number${bounds}`);
  }
  const passed = await range.moveTo(wanted);
  if (isSame(range.now, wanted)) return;
  const nearest = [...new Set(passed)].toSorted((a, b) => a - b).join(" or ");
  if (!Number.isNaN(before)) await range.moveTo(before);
  throw refusal(`it does not stop at ${wanted}, only at ${nearest}. It holds ${range.now}`);
}

class DrawnRange {
  now = NaN;
  readonly #hands: Hands;
  readonly #serial: Serial;
  #keys = { up: "ArrowUp", down: "ArrowDown" };

  constructor(hands: Hands, serial: Serial) {
    this.#hands = hands;
    this.#serial = serial;
  }

  async read(): Promise<RangeReading> {
    const reading = await this.#hands.world.call(this.#hands.operation, "readRange", this.#serial);
    // JSON has no NaN.
    this.now = reading.now ?? NaN;
    return { ...reading, now: this.now };
  }

  /** Returns by how much the value has changed. */
  async #press(towards: number, times: number): Promise<number> {
    const { world, operation } = this.#hands;
    const before = this.now;
    await world.call(operation, "takeFocus", this.#serial);
    await this.#hands.key(towards < before ? this.#keys.down : this.#keys.up, times);
    await this.#hands.watch(
      () => this.read(),
      ({ now }) => !Object.is(now, before),
      REACTION_MS,
    );
    return this.now - before;
  }

  /** Returns the values around `wanted` at which it has stopped. */
  async moveTo(wanted: number): Promise<number[]> {
    const reading = await this.read();
    if (isSame(this.now, wanted)) return [];
    if (reading.track?.x) this.#keys = { up: "ArrowRight", down: "ArrowLeft" };
    if (Number.isNaN(this.now)) await this.#press(wanted, 1);
    const direction = Math.sign(wanted - this.now);
    let step = direction === 0 ? 0 : await this.#press(wanted, 1);
    // It may run from right to left, and stand at its end.
    if (direction !== 0 && Math.sign(step) !== direction) {
      this.#keys = { up: this.#keys.down, down: this.#keys.up };
      step = await this.#press(wanted, 1);
    }
    const stepsLeft = () => Math.abs((wanted - this.now) / step);
    if (reading.track && (step === 0 || stepsLeft() > MOST_KEYS)) await this.#drag(reading, wanted, Math.abs(step));
    while (step !== 0 && !Number.isNaN(step) && !isSame(this.now, wanted)) {
      if (this.#hands.operation.left === 0) throw new OutOfTimeError(`it had only come to ${this.now}`);
      const before = this.now;
      const times = Math.min(Math.max(Math.floor(stepsLeft() + 1e-6), 1), MOST_KEYS_AT_ONCE);
      const change = await this.#press(wanted, times);
      const hasPassed = !isSame(this.now, wanted) && before < wanted !== this.now < wanted;
      if (change === 0 || (hasPassed && times === 1)) return [before, this.now];
      // Its steps may differ in size.
      step = hasPassed ? change : change / times;
    }
    return [this.now];
  }

  /** Each move corrects the last one by what the slider has made of it. */
  async #drag({ track, min = 0, max = 100 }: RangeReading, wanted: number, step: number): Promise<void> {
    const { world, operation, subject } = this.#hands;
    const { mouse } = subject.page;
    const grip = await actionablePoint({ world, serial: this.#serial }, { uncovered: true }, operation);
    if (!("value" in grip) || !track) return;
    const { x, y } = grip.value;
    await this.#hands.do((bounded) =>
      mouse.holding({ x, y }, {}, bounded, async () => {
        const moveTo = async (share: number) => {
          await mouse.move({ x: x + track.x * share, y: y + track.y * share }, 1, bounded);
          await world.awaitFrames(2, bounded);
          await this.read();
        };
        let [share, slope] = [0, max - min];
        await moveTo(share);
        for (let left = MOST_DRAGS; left > 0 && Math.abs(wanted - this.now) > step / 2; left--) {
          const [before, move] = [this.now, (wanted - this.now) / slope];
          await moveTo((share += move));
          if (this.now === before && Math.abs(move) < 0.01) break;
          if (this.now !== before && this.now > min && this.now < max) slope = (this.now - before) / move;
        }
      }),
    );
    await this.read();
  }
}
