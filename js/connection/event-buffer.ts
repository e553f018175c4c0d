import { badArgument, expectCount, expectOptions, expectString } from "../arguments.js";
import type { EventBuffer as NativeBuffer, EventStats } from "../native/binding.js";
import { addon } from "../native/load.js";
import type { CdpEvent, EventFilter, EventLimits } from "./types.js";

export function expectLimits({ maxEvents, maxEventBytes }: EventLimits): void {
  if (maxEvents !== undefined) expectCount("maxEvents", maxEvents, 1);
  if (maxEventBytes !== undefined) expectCount("maxEventBytes", maxEventBytes, 1);
}

export function openBuffer({ maxEvents, maxEventBytes }: EventLimits): NativeBuffer {
  return new (addon().EventBuffer)(maxEvents, maxEventBytes);
}

export function filterArguments(filter: EventFilter): [methods?: string[], sessionId?: string] {
  expectOptions("filter", filter);
  const { method, sessionId } = filter;
  const methods = method == null ? undefined : [method].flat().map((name) => expectString("method", name));
  return [methods, sessionId ? expectString("sessionId", sessionId) : undefined];
}

function parseBatch(buffer: NativeBuffer, batch: string, events: CdpEvent[]): void {
  try {
    for (const event of JSON.parse(batch) as CdpEvent[]) events.push(event);
  } catch {
    for (const text of addon().splitBatch(batch)) {
      const event = parseMessage<CdpEvent>(buffer, text);
      if (event) events.push(event);
    }
  }
}

/** Takes the events of the session with a lane of its own, or else those that are in no lane. */
export function drainLane(buffer: NativeBuffer, sessionId?: string): CdpEvent[] {
  const events: CdpEvent[] = [];
  for (let batch = buffer.takeOldest(sessionId); batch !== null; batch = buffer.takeOldest(sessionId))
    parseBatch(buffer, batch, events);
  return events;
}

export function drainBuffer(buffer: NativeBuffer, filter: EventFilter): CdpEvent[] {
  const [methods, sessionId] = filterArguments(filter);
  if (!methods && !sessionId) return drainLane(buffer);
  const events: CdpEvent[] = [];
  for (const batch of buffer.takeMatching(methods, sessionId)) parseBatch(buffer, batch, events);
  return events;
}

export function parseMessage<T>(buffer: NativeBuffer, text: string): T | undefined {
  try {
    return JSON.parse(text) as T;
  } catch {
    buffer.countMalformed();
    return undefined;
  }
}

/** A ring of CDP events outside the JS heap, without a runtime. Instances share nothing. */
export class EventBuffer {
  readonly #native: NativeBuffer;
  readonly #route: (message: string) => unknown;

  constructor(limits: EventLimits = {}) {
    expectOptions("limits", limits);
    expectLimits(limits);
    this.#native = openBuffer(limits);
    this.#route = this.#native.router();
  }

  /** Buffers an event unparsed. Responses and malformed text are left out. */
  push(message: string | Uint8Array): void {
    if (typeof message === "string") this.#route(message);
    else if (message instanceof Uint8Array) this.#native.routeBytes(message);
    else throw badArgument("message", "a string or a Uint8Array", message);
  }

  drain(filter: EventFilter = {}): CdpEvent[] {
    return drainBuffer(this.#native, filter);
  }

  stats(): EventStats {
    return this.#native.stats();
  }
}
