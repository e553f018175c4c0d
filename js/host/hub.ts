// What our own host offers the SDK beyond the `ego` object.
import { buildError, isFailure } from "../core.js";
import type { Operation } from "../cdp/operation.js";
import type { Protocol } from "../cdp/protocol.js";
import type { Connection } from "./connection.js";
import type { Snapshot, TaskSpace, TaskSpaceIdentity } from "./types.js";

export const HUB = Symbol.for("ego-native.hub");

export interface Ready {
  /** Null for a browser that we only connected to. */
  pid: number | null;
  /** Of the process that holds the hub. */
  holder: number;
  headless: boolean;
  history: boolean;
  world: string;
}

export interface PageRecord {
  targetId: string;
  spaceId: number;
  label: string | null;
  openedBy: "agent" | "unknown";
  opener: string | null;
  url: string;
  title: string;
  crashed: boolean;
  active?: boolean;
}

export interface SpaceDetails extends TaskSpace {
  isolated: boolean;
  ageMs: number;
  idleMs: number;
  pages: PageRecord[];
}

export type TabEvent =
  | { kind: "popup"; page: PageRecord }
  | { kind: "requestPaused"; handler: number; paused: Protocol.Fetch.RequestPausedEvent }
  | { kind: "pointer"; x: number; y: number; pressed: boolean };

export interface OpenRequest {
  requestId: string;
  loaderId?: string | null;
  frameId?: string | null;
  type?: string | null;
}

/** A command that the hub sends to a tab, and to each frame and popup that it gets later. */
export interface Setting {
  key?: string;
  method: string;
  params: object;
  resets?: boolean;
}

/** Each call's arguments and result. */
interface Calls {
  activeTab: [object, { targetId: string; spaceId: number }];
  latestTab: [object, string | null];
  createTab: [{ url: string }, { targetId: string }];
  createTaskSpace: [{ name: string; profileId?: string; isolated: boolean }, TaskSpaceIdentity];
  describeTaskSpaces: [object, { taskSpaces: SpaceDetails[] }];
  describeStorage: [object, { context: string | null; origins: string[] }];
  listPages: [object, PageRecord[]];
  newPage: [{ budget: number }, PageRecord];
  findPage: [{ label: string }, PageRecord];
  adoptPage: [{ target: string; label?: string; budget: number }, PageRecord];
  releasePage: [{ label: string }, PageRecord];
  snapshot: [{ target: string; options: object; library: string }, Snapshot];
  handOffTaskSpace: [object, string];
  takeOverTaskSpace: [object, string];
  closeTaskSpace: [object, string];
  openView: [{ port?: number; page: string }, string];
  closeView: [object, boolean];
}

interface TabCalls {
  activate: [object, null];
  diagnose: [object, string];
  isRefSpent: [{ number: number }, boolean];
  revealShadowRoots: [{ frame: string }, null];
  history: [
    { topics: ("console" | "errors" | "network")[]; all: boolean },
    { dropped: number; events: { method: string; params: unknown }[] },
  ];
  openRequests: [object, OpenRequest[]];
  settings: [object, Record<string, Record<string, unknown> | undefined>];
  configure: [{ settings: Setting[] }, null];
  route: [{ route: { pattern: RegExpParts; answer: object } }, null];
  unroute: [{ pattern?: RegExpParts; handler?: number }, null];
  answerRequest: [{ requestId: string; method?: string; params?: object }, null];
}

export interface RegExpParts {
  source: string;
  flags: string;
}

export class Hub {
  readonly ready: Ready;
  /** Whether our SDK works on this host, and so resolves its refs. */
  hasEngine = false;
  readonly #connection: Connection;

  constructor(connection: Connection, ready: Ready) {
    this.#connection = connection;
    this.ready = ready;
  }

  /** Rejects on failure, and marks a hard stop as it does. */
  ask<Name extends keyof Calls>(name: Name, args: Calls[Name][0], inSpace?: number): Promise<Calls[Name][1]> {
    return this.#call(name, { ...args, inSpace });
  }

  askTab<Name extends keyof TabCalls>(
    target: string,
    name: Name,
    args: TabCalls[Name][0],
    operation?: Operation,
  ): Promise<TabCalls[Name][1]> {
    const answer = this.#call<TabCalls[Name][1]>("tab", { target, ask: { call: name, ...args } });
    return operation ? operation.race(answer) : answer;
  }

  listen(listener: (target: string, event: TabEvent) => void): void {
    this.#connection.onTabEvent = listener;
  }

  async #call<T>(name: string, args: object): Promise<T> {
    const result: unknown = await this.#connection.call(name, args);
    if (isFailure(result)) throw buildError(result);
    return result as T;
  }
}

export function hubOf(host: object): Hub | undefined {
  return (host as { [HUB]?: Hub })[HUB];
}
