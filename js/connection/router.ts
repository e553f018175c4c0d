import { expectDelay, expectFunction } from "../arguments.js";
import type { EventBuffer as NativeBuffer } from "../native/binding.js";
import { warnOfThrow } from "./errors.js";
import { filterArguments, openBuffer, parseMessage } from "./event-buffer.js";
import type { CdpEvent, CdpResponse, EventFilter, EventLimits, EventListener, EventMatch } from "./types.js";

/** A message that needs JS: `true` for a response, or the ids of those who want the event. */
export type Route = true | number[];

/** Set on `handleMessage`. Our own host finds the router there, and feeds it bytes. */
export const ROUTER = Symbol.for("ego-native.router");

export interface Bookkeeper {
  /** The events that the runtime itself follows. */
  methods: string[];
  onEvent(event: CdpEvent): void;
  onResponse(response: CdpResponse): void;
}

interface Waiter {
  sessionId: string | undefined;
  offer: EventListener;
  reject(error: unknown): void;
}

const BOOKKEEPER = 0;

/** Calls, in order, those whom the native buffer names for a message. */
export class Router {
  readonly #limits: EventLimits;
  readonly #bookkeeper: Bookkeeper;
  readonly #subscribers = new Map<number, EventListener>();
  readonly #waiters = new Map<number, Waiter>();
  #buffer: NativeBuffer | undefined;
  #route: ((message: string) => Route | undefined) | undefined;
  #lastId = BOOKKEEPER;

  constructor(limits: EventLimits, bookkeeper: Bookkeeper) {
    this.#limits = limits;
    this.#bookkeeper = bookkeeper;
  }

  get buffer(): NativeBuffer {
    if (!this.#buffer) {
      this.#buffer = openBuffer(this.#limits);
      this.#buffer.addInterest(BOOKKEEPER, this.#bookkeeper.methods);
    }
    return this.#buffer;
  }

  handle(message: string | Uint8Array): void {
    if (typeof message === "string") {
      const route = (this.#route ??= this.buffer.router())(message);
      if (route) this.dispatch(message, route);
    } else if (message instanceof Uint8Array) {
      const route = this.buffer.routeBytes(message);
      if (route) this.dispatch(new TextDecoder().decode(message), route);
    } else {
      this.buffer.countMalformed();
    }
  }

  dispatch(text: string, route: Route): void {
    const message = parseMessage<CdpEvent & CdpResponse>(this.buffer, text);
    if (!message) return;
    if (route === true) return this.#bookkeeper.onResponse(message);

    if (route[0] === BOOKKEEPER) this.#bookkeeper.onEvent(message);
    const isFrame = message.method === "Page.screencastFrame";
    let heard = false;
    for (const id of route) {
      const listener = this.#subscribers.get(id);
      if (!listener) continue;
      heard = true;
      try {
        const outcome = listener(message);
        if (outcome instanceof Promise) outcome.catch((error) => warnOfThrow("an event listener", error));
      } catch (error) {
        warnOfThrow("an event listener", error);
      }
    }
    if (!(heard && isFrame)) this.buffer.store(text);
    for (const id of route) this.#waiters.get(id)?.offer(message);
  }

  subscribe(filter: EventFilter, listener: EventListener): () => boolean {
    expectFunction("listener", listener);
    const id = this.#register(filter);
    this.#subscribers.set(id, listener);
    return () => {
      this.buffer.removeInterest(id);
      return this.#subscribers.delete(id);
    };
  }

  wait(match: EventMatch, timeoutMs: number, timeoutError: () => Error): Promise<CdpEvent> {
    return new Promise((resolve, reject) => {
      const { predicate = () => true, signal, sessionId } = match;
      expectFunction("predicate", predicate);
      const delay = expectDelay("timeoutMs", timeoutMs);
      signal?.throwIfAborted();
      const id = this.#register(match);
      const end = () => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        this.buffer.removeInterest(id);
        this.#waiters.delete(id);
      };
      const fail = (error: unknown) => {
        end();
        reject(error);
      };
      const offer = (event: CdpEvent) => {
        try {
          if (!predicate(event)) return;
          end();
          resolve(event);
        } catch (error) {
          fail(error);
        }
      };
      const abort = () => fail(signal?.reason);
      const timer = setTimeout(() => fail(timeoutError()), delay);
      signal?.addEventListener("abort", abort);
      this.#waiters.set(id, { sessionId, offer, reject: fail });
    });
  }

  /** Those on `sessionId`, or all. */
  waiters(sessionId?: string): Waiter[] {
    return [...this.#waiters.values()].filter((waiter) => !sessionId || waiter.sessionId === sessionId);
  }

  #register(filter: EventFilter): number {
    this.buffer.addInterest(this.#lastId + 1, ...filterArguments(filter));
    return ++this.#lastId;
  }
}
