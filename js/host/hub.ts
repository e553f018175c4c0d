// What our own host offers the SDK beyond the `ego` object.
import { buildError, isFailure } from "../core.js";
import type { Operation } from "../cdp/operation.js";
import type { Connection } from "./connection.js";
import type { Calls, Ready, TabEvent } from "./protocol.js";

export const HUB = Symbol.for("ego-native.hub");

export class HubClient {
  readonly ready: Ready;
  /** Whether our SDK works on this host, and so resolves its refs. */
  hasEngine = false;
  readonly #connection: Connection;

  constructor(connection: Connection, ready: Ready) {
    this.#connection = connection;
    this.ready = ready;
  }

  get selectedSpace(): number | undefined {
    return this.#connection.selectedSpace;
  }

  /** What `send` sends before its first wait goes to that space. */
  inSpace<T>(id: number, send: () => T): T {
    const { selectedSpace } = this.#connection;
    this.#connection.selectedSpace = id;
    try {
      return send();
    } finally {
      this.#connection.selectedSpace = selectedSpace;
    }
  }

  /** Rejects on failure, and marks a hard stop as it does. */
  ask<Name extends keyof Calls>(
    name: Name,
    args: Calls[Name]["arguments"],
    operation?: Operation,
  ): Promise<Calls[Name]["reply"]> {
    const answer = this.#connection.call(name, args).then((result) => {
      if (isFailure(result)) throw buildError(result);
      return result as Calls[Name]["reply"];
    });
    return operation ? operation.race(answer) : answer;
  }

  /** For a call whose refusal also meets the call that follows. */
  tell<Name extends keyof Calls>(name: Name, args: Calls[Name]["arguments"]): void {
    void this.#connection.call(name, args);
  }

  listen(listener: (target: string, event: TabEvent) => void): void {
    this.#connection.onTabEvent = listener;
  }
}

export function hubOf(host: object): HubClient | undefined {
  return (host as { [HUB]?: HubClient })[HUB];
}
