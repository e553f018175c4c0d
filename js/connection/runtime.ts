import { expectFunction, expectOptions, expectString, isObject } from "../arguments.js";
import type { EventStats } from "../native/binding.js";
import { buildError as defaultBuildError, isHardStop } from "./errors.js";
import { drainBuffer, expectLimits } from "./event-buffer.js";
import { type Command, isBrowserCommand, isSessionGone, loseRequests, lost, Requests } from "./requests.js";
import { ROUTER, Router } from "./router.js";
import { Sessions } from "./sessions.js";
import type * as T from "./types.js";

type Send = (method: string, params?: T.Loose, sessionId?: string, timeoutMs?: number) => Promise<T.CdpResponse>;

/** Every function works when destructured. */
export interface BrowserRuntime {
  /** Takes one message from the host. Never throws, whatever the text. */
  handleMessage(message: string | Uint8Array): void;
  /** Takes the matching events, oldest first, and leaves the rest. */
  drainBrowserEvents(filter?: T.EventFilter): T.CdpEvent[];
  /** Returns the function that unsubscribes. */
  subscribeBrowserEvent(method: string, sessionId: string | undefined, listener: T.EventListener): () => boolean;
  /** Resolves with the first matching event that arrives from now on. */
  waitForBrowserEvent(match: T.EventListener | T.EventMatch, timeoutMs?: number): Promise<T.CdpEvent>;
  eventStats(): EventStats;
  /** Sends a command as it is, and resolves with the whole response. */
  rawCdp: Send;
  /** Like `rawCdp`, but a page command without a session goes to the current tab. */
  browserCdp: Send;
  ensureSession(): Promise<string>;
  invalidateSession(): void;
  setPreferredTarget(targetId: string | null | undefined): void;
  clearPreferredTarget(): void;
  pendingDialog(sessionId?: string | null): Record<string, T.Loose> | null;
  isHardStop(error: unknown): boolean;
  isBrowserRuntime(): boolean;
  browserEgo(): T.EgoHost;
  browserSnapshotRefsToRefMap(refMap: RefMap, refs?: readonly unknown[] | null): void;
}

export interface RefMap {
  clear(): unknown;
  add(ref: string, backendNodeId: T.Loose, role: T.Loose, name: T.Loose, nth: undefined): unknown;
}

const DEFAULT_WAIT_MS = 10_000;
const CONNECTION_LOST = new Set<unknown>([
  "EGO_CDP_CHANNEL_UNAVAILABLE",
  "EGO_BROWSER_UNAVAILABLE",
  "EGO_TASK_HOST_DISCONNECTED",
]);

export function createBrowserRuntime(options: T.RuntimeOptions = {}): BrowserRuntime {
  return assemble(options).runtime;
}

/** The runtime, and the inner parts that our SDK also needs. */
export function assemble(options: T.RuntimeOptions) {
  expectOptions("options", options);
  expectLimits(options);
  const ownState: T.RuntimeState = { sessionId: null, sessionInflight: null, defaultTimeout: DEFAULT_WAIT_MS };
  const {
    state = () => ownState,
    host = () => (globalThis as { ego?: T.EgoHost }).ego,
    buildError = defaultBuildError,
  } = options;
  for (const [name, value] of Object.entries({ state, host, buildError })) expectFunction(name, value);

  const requests = new Requests(timeoutError);
  const sessions = new Sessions({ state, host: browserEgo, send, buildError, lose });
  const router = new Router(options, {
    methods: Sessions.methods,
    onEvent: (event) => sessions.follow(event),
    onResponse: (response) => requests.settle(response),
  });
  const handleMessage = Object.assign((message: string | Uint8Array) => router.handle(message), { [ROUTER]: router });

  function timeoutError(text: string, sessionId?: string): Error {
    const dialog = sessions.dialog(sessionId);
    if (!dialog) return lost("timeout", new Error(text));
    return lost(
      "timeout",
      new Error(`${text} (a JavaScript ${dialog.type ?? "modal"} dialog is open and blocks the page)`),
    );
  }

  function lose(sessionId: string, cause: "detached" | "crashed"): void {
    loseRequests(requests, sessionId, cause);
    if (cause !== "crashed") return;
    // After this message, as a waiter may be waiting for the crash itself.
    const waiters = router.waiters(sessionId);
    queueMicrotask(() => waiters.forEach((waiter) => waiter.reject(new Error("the wait ended: the tab crashed"))));
  }

  /** Only our own host says which request it has refused. */
  function onSendError(message: string, code?: string, id?: number): void {
    const refused = id === undefined ? requests.pending() : requests.withId(id);
    const waiting = [...refused, ...(CONNECTION_LOST.has(code) ? router.waiters() : [])];
    if (waiting.length === 0) return;
    const error = buildError({ error: message, error_code: code });
    for (const one of waiting) one.reject(error);
  }

  function isBrowserRuntime(): boolean {
    return typeof host()?.sendCDPMessage === "function";
  }

  function browserEgo(): T.EgoHost {
    const ego = host();
    if (!ego) throw new Error("browser runtime is not available");
    return ego;
  }

  function bind(ego: T.EgoHost): T.EgoHost {
    ego.onCDPMessage = handleMessage;
    ego.onSendCDPMessageError = onSendError;
    return ego;
  }

  function listen(): void {
    const ego = host();
    if (ego) bind(ego);
  }

  function send(command: Command): Promise<T.CdpResponse> {
    return requests.send(() => bind(browserEgo()), command);
  }

  async function sendToPage(command: Command): Promise<T.CdpResponse> {
    const { method, params = {}, sessionId } = command;
    const { cdpOverride } = state();
    if (cdpOverride) return cdpOverride(method, params, sessionId as string | undefined);
    if (sessionId !== undefined || isBrowserCommand(method)) return send(command);
    const attached = await sessions.ensure();
    try {
      return await send({ ...command, sessionId: attached });
    } catch (error) {
      if (!isSessionGone(error)) throw error;
      sessions.invalidate();
      return send({ ...command, sessionId: await sessions.ensure() });
    }
  }

  const runtime: BrowserRuntime = {
    handleMessage,
    isHardStop,
    isBrowserRuntime,
    browserEgo,
    drainBrowserEvents: (filter = {}) => drainBuffer(router.buffer, filter),
    eventStats: () => router.buffer.stats(),
    rawCdp: (method, params, sessionId, timeoutMs) => send({ method, params, sessionId, timeoutMs }),
    browserCdp: (method, params, sessionId, timeoutMs) => sendToPage({ method, params, sessionId, timeoutMs }),
    ensureSession: () => sessions.ensure(),
    invalidateSession: () => sessions.invalidate(),
    pendingDialog: (sessionId) => sessions.dialog(sessionId),
    subscribeBrowserEvent(method, sessionId, listener) {
      listen();
      return router.subscribe({ method: expectString("method", method), sessionId }, listener);
    },
    waitForBrowserEvent(match, timeoutMs = state().defaultTimeout ?? DEFAULT_WAIT_MS) {
      listen();
      const wanted = typeof match === "function" ? { predicate: match } : match;
      return router.wait(wanted, timeoutMs, () => timeoutError("page.waitForEvent timed out", wanted.sessionId));
    },
    setPreferredTarget(targetId) {
      state().preferredTargetId = targetId || null;
    },
    clearPreferredTarget() {
      state().preferredTargetId = null;
    },
    browserSnapshotRefsToRefMap(refMap, refs) {
      refMap.clear();
      for (const ref of refs ?? []) {
        if (!isObject(ref) || ref.backendNodeId == null) continue;
        refMap.add(String(ref.backendNodeId), ref.backendNodeId, ref.role, ref.name, undefined);
      }
    },
  };
  return { runtime, state, sendToPage, sessions };
}

/** What the engine needs of a browser: requests, events, and the state of the current tab. */
export type CdpConnection = ReturnType<typeof assemble>;

/** The connection to `globalThis.ego`, which is read at every use. */
export const defaults = assemble({});
