import { expectDelay, expectOptions } from "../core.js";
import { state } from "./host.js";

export interface TimeoutOptions {
  /** In milliseconds. 0 tries once. */
  timeout?: number;
}

export class Deadline {
  readonly ms: number;
  readonly #end: number;

  constructor(options: TimeoutOptions, fallback = state().defaultTimeout) {
    expectOptions("options", options);
    this.ms = expectDelay("timeout", options.timeout ?? fallback);
    this.#end = Date.now() + this.ms;
  }

  get left(): number {
    return Math.max(this.#end - Date.now(), 0);
  }

  /** A deadline that comes after `ms`, or with this one if that is sooner. */
  atMost(ms: number): Deadline {
    return new Deadline({ timeout: Math.min(ms, this.left) });
  }
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
