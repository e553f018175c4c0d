import { type CdpConnection, type CdpEvent, isBrowserRefusal, isSessionGone, lossOf } from "../core.js";
import { DocumentGoneError, SessionLostError, TabClosedError, TimeoutError } from "./errors.js";
import { ABANDONED, Operation } from "./operation.js";
import type { ProtocolMapping } from "./protocol.js";

export type Method = keyof ProtocolMapping.Commands;
export type Params<M extends Method> =
  | NonNullable<ProtocolMapping.Commands[M]["paramsType"][0]>
  | (undefined extends ProtocolMapping.Commands[M]["paramsType"][0] ? Record<string, never> : never);
export type Result<M extends Method> = ProtocolMapping.Commands[M]["returnType"];
export type EventName = keyof ProtocolMapping.Events;
/** One of the named events, told apart by its `method`. */
export type Event<E extends EventName> = E extends unknown
  ? { method: E; params: ProtocolMapping.Events[E][0] }
  : never;

/** The browser's words for it. */
const DOCUMENT_GONE =
  /context was destroyed|Cannot find (default execution )?context|navigated or closed|find object with given id|Promise was collected|same JavaScript world|No frame (for|with) given id|Execution was terminated/i;
/** Our host's code for a command whose session went before it was answered. */
const DETACHED_CODE = -32099;

/** A session on a tab or a frame, or without an id, on the browser. */
export class Session {
  readonly id: string | undefined;
  readonly connection: CdpConnection;
  isLost = false;
  readonly #stops = new Set<() => unknown>();
  readonly #lossListeners = new Set<() => void>();

  constructor(connection: CdpConnection, id?: string) {
    this.connection = connection;
    this.id = id;
    if (id === undefined) return;
    this.#stops.add(
      this.connection.runtime.subscribeBrowserEvent(
        "Target.detachedFromTarget",
        undefined,
        ({ params }) => params.sessionId === id && this.lose(),
      ),
    );
  }

  async send<M extends Method>(method: M, params: Params<M>, operation: Operation): Promise<Result<M>> {
    const { answerTimeout: timeoutMs, signal } = operation;
    try {
      return (await this.connection.sendToPage({ method, params, sessionId: this.id ?? null, timeoutMs, signal }))
        .result;
    } catch (error) {
      throw this.#typed(error);
    }
  }

  /** Sends without waiting, so that no timer keeps Node alive for the answer. */
  tell<M extends Method>(method: M, params: Params<M>): void {
    const answer = new AbortController();
    this.send(method, params, new Operation(0, answer.signal)).catch(() => {});
    answer.abort(ABANDONED);
  }

  /** Returns the function that stops listening. The loss of the session does that too. */
  on<E extends EventName>(methods: readonly E[], listener: (event: Event<E>) => unknown): () => void {
    const stops = methods.map((method) =>
      this.connection.runtime.subscribeBrowserEvent(method, this.id, (event) => listener(event as Event<E>)),
    );
    const stop = () => {
      for (const one of stops) one();
      this.#stops.delete(stop);
    };
    this.#stops.add(stop);
    return stop;
  }

  onLost(listener: () => void): void {
    this.#lossListeners.add(listener);
  }

  lose(): void {
    this.isLost = true;
    for (const stop of this.#stops) stop();
    for (const listener of this.#lossListeners) listener();
    this.#lossListeners.clear();
  }

  /** Whether `isAwaited` accepts an event in time. Rejects when the tab or the browser goes. */
  waitFor<E extends EventName>(
    methods: readonly E[],
    isAwaited: (event: Event<E>) => unknown,
    operation: Operation,
  ): Promise<boolean> {
    const predicate = (event: CdpEvent) => {
      if (event.method === "Target.detachedFromTarget" && event.params.sessionId === this.id)
        throw new SessionLostError(true);
      if (this.id !== undefined && event.sessionId !== this.id) return false;
      if (this.id !== undefined && event.method === "Inspector.targetCrashed") throw new Error("the tab has crashed");
      return methods.includes(event.method as E) && isAwaited(event as Event<E>);
    };
    const match = {
      method: [...methods, "Inspector.targetCrashed", "Target.detachedFromTarget"],
      signal: operation.signal,
      predicate,
    };
    const seen = this.isLost
      ? Promise.reject(new TabClosedError())
      : this.connection.runtime.waitForBrowserEvent(match, operation.left);
    const outcome = seen.then(
      () => true,
      (error: unknown) => (operation.signal?.aborted || lossOf(error) === "timeout" ? false : Promise.reject(error)),
    );
    // The caller may be busy with the command that causes the event.
    outcome.catch(() => {});
    return outcome;
  }

  #typed(error: unknown): unknown {
    if (lossOf(error) === "timeout") return new TimeoutError((error as Error).message);
    if (isSessionGone(error)) {
      this.lose();
      return new SessionLostError(false);
    }
    if (lossOf(error) === "detached" || (isBrowserRefusal(error) && "code" in error && error.code === DETACHED_CODE))
      return new SessionLostError(true);
    return isBrowserRefusal(error) && DOCUMENT_GONE.test(error.message)
      ? new DocumentGoneError(`the page navigated meanwhile (${error.message})`)
      : error;
  }
}

/** For a command whose refusal is an answer. */
export function unlessRefused(error: unknown): undefined {
  if (!isBrowserRefusal(error)) throw error;
  return undefined;
}
