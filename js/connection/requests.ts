import { expectDelay, expectString, isObject } from "../arguments.js";
import type { CdpResponse, EgoHost } from "./types.js";

export interface Command {
  method: string;
  params?: unknown;
  sessionId?: string | null;
  timeoutMs?: number;
  /** Stops the wait for an answer, and with it the timer that keeps Node alive. */
  signal?: AbortSignal;
}

interface Pending {
  method: string;
  sessionId: string | undefined;
  resolve(response: CdpResponse): void;
  reject(error: unknown): void;
}

export const DEFAULT_TIMEOUT_MS = 15_000;
const answeredByBrowser = new WeakSet<object>();

/** Whether the command is the browser's own, which needs no tab's session. */
export function isBrowserCommand(method: string): boolean {
  return /^(Target|Browser)\./.test(method);
}

/** Whether the browser refused the command, so that it is known not to have run. */
export function isBrowserRefusal(error: unknown): error is Error {
  return isObject(error) && answeredByBrowser.has(error);
}

export function isSessionGone(error: unknown): boolean {
  return isBrowserRefusal(error) && /Session (with given id )?not found|Target closed|No session/i.test(error.message);
}

export type Loss = "timeout" | "detached" | "crashed";
const losses = new WeakMap<object, Loss>();

/** Notes why a command or a wait got no answer. */
export function lost(loss: Loss, error: Error): Error {
  losses.set(error, loss);
  return error;
}

export function lossOf(error: unknown): Loss | undefined {
  return isObject(error) ? losses.get(error) : undefined;
}

/** Fails the commands on a session that can no longer answer. */
export function loseRequests(requests: Requests, sessionId: string, cause: "detached" | "crashed"): void {
  const what = cause === "crashed" ? "the tab crashed" : "its session was detached";
  for (const request of requests.pending(sessionId))
    request.reject(lost(cause, new Error(`${request.method} got no answer: ${what}. It may already have run.`)));
}

/** Matches responses to the commands that wait for them. */
export class Requests {
  readonly #pending = new Map<unknown, Pending>();
  readonly #timeoutError: (text: string, sessionId?: string) => Error;
  #lastId = 0;

  constructor(timeoutError: (text: string, sessionId?: string) => Error) {
    this.#timeoutError = timeoutError;
  }

  send(bindHost: () => Pick<EgoHost, "sendCDPMessage">, command: Command): Promise<CdpResponse> {
    return new Promise((resolve, reject) => {
      const { method, params = {}, timeoutMs = DEFAULT_TIMEOUT_MS, signal } = command;
      const sessionId = command.sessionId || undefined;
      const host = bindHost();
      const delay = expectDelay("timeoutMs", timeoutMs);
      signal?.throwIfAborted();
      const id = ++this.#lastId;
      const text = JSON.stringify({ id, method: expectString("method", method), params, sessionId });

      const end = () => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        this.#pending.delete(id);
      };
      const fail = (error: unknown) => {
        end();
        reject(error);
      };
      const succeed = (response: CdpResponse) => {
        end();
        resolve(response);
      };
      const abort = () => fail(signal?.reason);
      const timer = setTimeout(() => fail(this.#timeoutError(`CDP request timed out: ${method}`, sessionId)), delay);
      signal?.addEventListener("abort", abort);
      this.#pending.set(id, { method, sessionId, resolve: succeed, reject: fail });
      try {
        host.sendCDPMessage(text);
      } catch (error) {
        fail(error);
      }
    });
  }

  settle(response: CdpResponse): void {
    const pending = this.#pending.get(response.id);
    if (!pending) return;
    const failure: unknown = response.error;
    if (!failure) return pending.resolve(response);
    const { message, code, data } = isObject(failure) ? failure : ({ message: failure } as Record<string, unknown>);
    const text = typeof message === "string" ? message : `${pending.method} failed`;
    const error = Object.assign(new Error(text), { code, data, method: pending.method });
    answeredByBrowser.add(error);
    pending.reject(error);
  }

  withId(id: number): Pending[] {
    return [this.#pending.get(id) ?? []].flat();
  }

  /** Those on `sessionId`, or all. */
  pending(sessionId?: string): Pending[] {
    return [...this.#pending.values()].filter((request) => !sessionId || request.sessionId === sessionId);
  }
}
