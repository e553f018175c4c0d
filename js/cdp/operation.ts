import { expectDelay } from "../core.js";
import { TimeoutError } from "./errors.js";

/** Even the last try before a deadline gets this long for its answer. */
const SHORTEST_TIMEOUT_MS = 1000;

/** The reason of an abort that only means that nobody waits for the answer any more. */
export const ABANDONED = Symbol("abandoned");

export interface TimeoutOptions {
  /** In milliseconds. 0 tries once. */
  timeout?: number;
}

/** One call from a script, from its first line to its last: its deadline, and what it has been waiting for. */
export class Operation {
  readonly timeout: number;
  readonly signal: AbortSignal | undefined;
  /** The latest reason for which it could not go on. */
  waitingFor: string | undefined;
  readonly #end: number;

  constructor(timeout: number, signal?: AbortSignal) {
    this.timeout = expectDelay("timeout", timeout);
    this.signal = signal;
    this.#end = performance.now() + this.timeout;
  }

  get left(): number {
    return Math.max(this.#end - performance.now(), 0);
  }

  /** How long one answer may take. */
  get answerTimeout(): number {
    return Math.max(this.left, SHORTEST_TIMEOUT_MS);
  }

  /** A part of this operation, which ends after `ms` if that is sooner. */
  atMost(ms: number): Operation {
    return new Operation(Math.min(ms, this.left), this.signal);
  }

  /** The same deadline, for commands that are given up when `signal` aborts. */
  until(signal: AbortSignal): Operation {
    return new Operation(this.left, this.signal ? AbortSignal.any([this.signal, signal]) : signal);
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
