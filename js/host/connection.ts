import { addon, type EgoHost, isFailure, notify, type Route, ROUTER, type Router } from "../core.js";
import type { HostClient } from "../native/binding.js";
import type { Calls, Failure, Note, Ready, TabEvent } from "./protocol.js";

export type { Failure };

type Callbacks = Pick<EgoHost, "onCDPMessage" | "onSendCDPMessageError">;

const FOREVER_MS = 2 ** 31 - 1;
/** Chromium leaves some commands unanswered, and a foreign runtime cannot tell us that it gave up. */
const COMMAND_TIMEOUT_MS = 30_000;

export function toError({ error, error_code }: Failure): Error {
  return Object.assign(new Error(error), { error_code });
}

/** Throws the failure that a call resolves with. */
export async function succeed<T>(call: Promise<T | Failure>): Promise<T> {
  const result = await call;
  if (isFailure(result)) throw toError(result as Failure);
  return result as T;
}

/** The JS end of a native client: delivers its messages, and keeps Node alive while one is awaited. */
export class Connection {
  callbacks: Callbacks = {};
  /** The space that this script works in. The hub keeps no selection: each call and command names its space. */
  selectedSpace: number | undefined;
  /** How many calls and commands there have been. */
  sent = 0;
  onTabEvent: ((target: string, event: TabEvent) => void) | undefined;
  ready: Promise<Ready>;
  readonly closed: Promise<string>;
  #native: HostClient | undefined;
  #onReady!: (note: Note & { note: "ready" }) => void;
  #onClosed!: (failure: Failure) => void;
  #ending: Failure | undefined;
  readonly #calls = new Map<number, (outcome: unknown) => void>();
  #lastCall = 0;
  readonly #keepAlive: NodeJS.Timeout;
  #unanswered = 0;
  #commandTimer: NodeJS.Timeout | undefined;
  #awaitsCommands = true;

  constructor(plan: object) {
    this.#native = new (addon().HostClient)(JSON.stringify(plan), () => this.#deliverNext());
    this.#keepAlive = setInterval(() => {}, FOREVER_MS);
    const ended = new Promise<Failure>((resolve) => (this.#onClosed = resolve));
    this.closed = ended.then((failure) => failure.error);
    this.ready = new Promise((resolve, reject) => {
      this.#onReady = resolve;
      void ended.then((failure) => reject(toError(failure)));
    });
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  sendCommand(text: string): void {
    if (this.#ending) {
      throw toError({ error: this.#ending.error, error_code: "EGO_CDP_CHANNEL_UNAVAILABLE" });
    }
    try {
      this.#native?.sendCdp(text, this.selectedSpace);
      this.sent++;
    } catch (error) {
      throw Object.assign(new TypeError((error as Error).message), { error_code: "EGO_INVALID_ARGUMENT" });
    }
    // Our own runtime holds a timer for each request.
    if (this.#router() || !this.#awaitsCommands) return;
    this.#unanswered++;
    this.#commandTimer = this.#commandTimer?.refresh() ?? setTimeout(() => this.#forgetCommands(), COMMAND_TIMEOUT_MS);
  }

  /** Resolves with the result or with a failure. */
  call<Name extends keyof Calls>(call: Name, args: Calls[Name]["arguments"]): Promise<Calls[Name]["reply"] | Failure> {
    if (this.#ending) return Promise.resolve({ ...this.#ending });
    this.#native?.sendRequest(JSON.stringify({ id: ++this.#lastCall, call, ...args }));
    this.sent++;
    this.#keepAlive.ref();
    return new Promise((resolve) => this.#calls.set(this.#lastCall, resolve as (outcome: unknown) => void));
  }

  /** Makes this a new client that keeps its session on a tab. False if the hub cannot. */
  async renew(): Promise<boolean> {
    const ready = await this.call("renew", {});
    if (!ready || isFailure(ready)) return false;
    this.ready = Promise.resolve(ready as Ready);
    this.selectedSpace = undefined;
    return true;
  }

  /** From now on, only the timers of the runtime on top keep Node alive for a CDP command. */
  stopAwaitingCommands(): void {
    this.#awaitsCommands = false;
    this.#forgetCommands();
  }

  async close(): Promise<void> {
    this.#ending ??= { error: "the host was closed", error_code: "EGO_TASK_HOST_DISCONNECTED" };
    this.#keepAlive.ref();
    this.#native?.close();
    await this.closed;
  }

  /** The router behind `onCDPMessage`, if that is our runtime's and shares this copy of the addon. */
  #router(): Router | undefined {
    const router = (this.callbacks.onCDPMessage as { [ROUTER]?: Router } | null | undefined)?.[ROUTER];
    return router?.buffer instanceof addon().EventBuffer ? router : undefined;
  }

  #deliverNext(): void {
    const router = this.#router();
    const next = this.#native?.next(router?.buffer);
    if (!next) return;
    const [text, route] = next;
    if (route === false) return this.#follow(JSON.parse(text) as Note);
    // The host writes every response with its id first.
    if (this.#unanswered > 0 && text.startsWith('{"id":')) this.#countAnswer();
    if (route) return router?.dispatch(text, route as Route);
    const { onCDPMessage } = this.callbacks;
    if (typeof onCDPMessage === "function") onCDPMessage(text);
  }

  #follow(note: Note): void {
    switch (note.note) {
      case "ready":
        this.#relax();
        return this.#onReady(note);
      case "reply":
      case "failed":
        this.#calls.get(note.id)?.(note.note === "reply" ? note.value : note.failure);
        this.#calls.delete(note.id);
        return this.#relax();
      case "refused":
        this.#countAnswer();
        return this.#reportRefusal(note.failure, note.id);
      case "tab":
        return this.onTabEvent?.(note.target, note.event);
      case "notice":
        return notify(note.text);
      case "closed":
        return this.#end(note.failure);
    }
  }

  #end(failure: Failure): void {
    this.#native?.close();
    this.#native = undefined;
    this.#ending = failure;
    clearInterval(this.#keepAlive);
    this.#forgetCommands();
    for (const resolve of this.#calls.values()) resolve({ ...failure });
    this.#calls.clear();
    this.#onClosed(failure);
    this.#reportRefusal(failure);
  }

  #reportRefusal({ error, error_code }: Failure, id?: number): void {
    const { onSendCDPMessageError } = this.callbacks;
    if (typeof onSendCDPMessageError === "function") onSendCDPMessageError(error, error_code, id);
  }

  #relax(): void {
    if (this.#calls.size === 0 && !this.#ending) this.#keepAlive.unref();
  }

  #countAnswer(): void {
    if (--this.#unanswered <= 0) this.#forgetCommands();
  }

  #forgetCommands(): void {
    clearTimeout(this.#commandTimer);
    this.#commandTimer = undefined;
    this.#unanswered = 0;
  }
}
