import { expectDelay } from "../core.js";
import { OutOfTimeError, TimeoutError } from "./errors.js";

/** Even the last try before a deadline gets this long for its answer. */
const SHORTEST_TIMEOUT_MS = 1000;

/** A step that is under way at a hard deadline gets this long to end. */
const GRACE_MS = 250;
const MOST_REASONS = 5;

/** The reason of an abort that only means that nobody waits for the answer any more. */
export const ABANDONED = Symbol("abandoned");

export const TRIES_ONCE = "timeout: 0 tries once, where Playwright waits without end. To wait, give a time";

export interface TimeoutOptions {
  /** In milliseconds. 0 tries once. */
  timeout?: number;
}

/** One call from a script, from its first line to its last: its deadline, and what it has been waiting for. */
export class Operation {
  readonly timeout: number;
  readonly signal: AbortSignal | undefined;
  readonly #end: number;
  /** No answer is awaited after this. Only a timeout that a call was given sets it. */
  #hardEnd = Infinity;
  #waitingFor: string | undefined;
  readonly #reasons = new Set<string>();

  constructor(timeout: number, signal?: AbortSignal) {
    this.timeout = expectDelay("timeout", timeout);
    this.signal = signal;
    this.#end = performance.now() + this.timeout;
  }

  /** For a timeout that a call was given. It bounds the whole call, where a default bounds each wait. */
  static strict(timeout: number): Operation {
    const operation = new Operation(timeout);
    if (timeout > 0) operation.#hardEnd = Math.max(operation.#end + GRACE_MS, performance.now() + SHORTEST_TIMEOUT_MS);
    return operation;
  }

  get isStrict(): boolean {
    return this.#hardEnd !== Infinity;
  }

  /** The latest reason for which it could not go on. */
  get waitingFor(): string | undefined {
    return this.#waitingFor;
  }

  set waitingFor(reason: string | undefined) {
    this.#waitingFor = reason;
    if (reason !== undefined && this.#reasons.size < MOST_REASONS) this.#reasons.add(reason);
  }

  get earlierReasons(): string[] {
    return [...this.#reasons].filter((reason) => reason !== this.#waitingFor);
  }

  get left(): number {
    return Math.max(this.#end - performance.now(), 0);
  }

  /** How long one answer may take. */
  get answerTimeout(): number {
    return Math.max(Math.min(Math.max(this.left, SHORTEST_TIMEOUT_MS), this.#hardEnd - performance.now()), 1);
  }

  /** A part of this operation, which ends after `ms` if that is sooner. */
  atMost(ms: number): Operation {
    return this.#part(Math.min(ms, this.left), this.signal);
  }

  /** For work that needs `ms`, however little of a default timeout is left. */
  atLeast(ms: number): Operation {
    return this.isStrict || this.left >= ms ? this : this.#part(ms, this.signal);
  }

  #part(ms: number, signal: AbortSignal | undefined): Operation {
    const part = new Operation(ms, signal);
    part.#hardEnd = this.#hardEnd;
    return part;
  }

  /** For each step of work that takes many. `progress` says how far it has come. */
  expectTimeLeft(progress: () => string): void {
    if (this.isStrict && this.left === 0) throw new OutOfTimeError(progress());
  }

  /** A pause that is part of the work. */
  async pause(ms: number): Promise<void> {
    const isCut = this.isStrict && ms > this.left;
    await sleep(isCut ? this.left : ms);
    if (isCut) throw new OutOfTimeError(`a delay of ${ms} ms was not over`);
  }

  /** The same deadline, for commands that are given up when `signal` aborts. */
  until(signal: AbortSignal): Operation {
    return this.#part(this.left, this.signal ? AbortSignal.any([this.signal, signal]) : signal);
  }

  /** Bounds work that has no deadline of its own. */
  async race<T>(work: Promise<T>): Promise<T> {
    const outcome = await settledWithin(work, this.answerTimeout);
    if (!outcome)
      throw new TimeoutError(
        `the browser did not answer in ${this.timeout} ms. \`ego-native doctor\` tells whether it is frozen`,
      );
    return outcome.value;
  }
}

/** Undefined when `ms` pass first. */
export function settledWithin<T>(work: Promise<T>, ms: number): Promise<{ value: T } | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    work.then((value) => resolve({ value }), reject).finally(() => clearTimeout(timer));
  });
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
