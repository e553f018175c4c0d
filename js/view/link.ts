// The connection to the keeper, which comes back by itself.
import type { ProtocolMapping } from "../cdp/protocol.js";
import type { Calls, TabEvent } from "../host/protocol.js";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
export type PageEvent = {
  [Method in keyof Events]: { method: Method; params: Events[Method][0]; sessionId?: string };
}[keyof Events];

interface Incoming {
  id?: number;
  note?: string;
  history?: boolean;
  target?: string;
  value?: unknown;
  result?: unknown;
  error?: { message: string };
  failure?: { error: string };
  event?: TabEvent;
}

interface Listener {
  onConnection(isUp: boolean): void;
  onEvent(event: PageEvent): void;
  onTabEvent(event: TabEvent, target: string): void;
}

const RETRY_MS = 1000;
/** Counted one by one, so that a pause of the view itself is not taken for the keeper's silence. */
const SILENT_SECONDS = 8;
const [CDP, CONTROL] = ["c", "n"];

export class Link {
  isUp = false;
  /** Why the keeper has ended this view. */
  ending: string | undefined;
  keepsRecord = true;
  readonly #listener: Listener;
  readonly #pending = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  #socket: WebSocket | undefined;
  #lastId = 0;
  #received = 0;

  constructor(listener: Listener) {
    this.#listener = listener;
    this.#connect();
  }

  call<Name extends keyof Calls>(call: Name, args: Calls[Name]["arguments"]): Promise<Calls[Name]["reply"]> {
    this.#expectAnswer();
    return this.#ask(CONTROL, { call, ...args });
  }

  send<Method extends keyof Commands>(
    sessionId: string | undefined,
    method: Method,
    params?: Commands[Method]["paramsType"][0],
  ): Promise<Commands[Method]["returnType"]> {
    return this.#ask(CDP, { sessionId, method, params });
  }

  #ask<T>(kind: string, message: object): Promise<T> {
    return new Promise((resolve, reject) => {
      if (!this.isUp) throw new Error("The view is disconnected.");
      const id = ++this.#lastId;
      this.#pending.set(id, { resolve, reject });
      this.#socket?.send(kind + JSON.stringify({ id, ...message }));
    });
  }

  /** A connection that stalls does not close by itself. */
  #expectAnswer(seconds = SILENT_SECONDS): void {
    const [socket, received] = [this.#socket, this.#received];
    setTimeout(() => {
      if (this.#received !== received || this.#socket !== socket) return;
      if (seconds > 1) this.#expectAnswer(seconds - 1);
      else this.#drop(socket);
    }, 1000);
  }

  #connect(): void {
    const socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
    this.#socket = socket;
    socket.addEventListener(
      "message",
      ({ data }) => socket === this.#socket && this.#receive(JSON.parse(data.slice(1))),
    );
    socket.addEventListener("close", () => this.#drop(socket));
    this.#expectAnswer();
  }

  #drop(socket: WebSocket | undefined): void {
    if (!socket || socket !== this.#socket) return;
    this.#socket = undefined;
    socket.close();
    for (const { reject } of this.#pending.values()) reject(new Error("The view is disconnected."));
    this.#pending.clear();
    this.#listener.onConnection((this.isUp = false));
    if (!this.ending) setTimeout(() => this.#connect(), RETRY_MS);
  }

  #receive(message: Incoming): void {
    const { id, note, event, error, failure } = message;
    this.#received++;
    if (note === "ready") {
      this.keepsRecord = message.history !== false;
      return this.#listener.onConnection((this.isUp = true));
    }
    if (note === "closed") {
      this.ending = failure?.error ?? "it was stopped";
      return this.#drop(this.#socket);
    }
    if (event) return this.#listener.onTabEvent(event, message.target ?? "");
    if (id === undefined) return note ? undefined : this.#listener.onEvent(message as PageEvent);
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (error || failure) pending?.reject(new Error(error?.message ?? failure?.error));
    else pending?.resolve((note ? message.value : message.result) as never);
  }
}

/** For a command whose tab may close or change hands meanwhile, which the view then shows by itself. */
export function ignore(): undefined {
  return undefined;
}
