// Answers a page's requests in its server's place: the hub does for a fixed answer, and this script for a handler.
import type { Operation } from "../cdp/operation.js";
import type { Protocol } from "../cdp/protocol.js";
import { badArgument, expectCount, expectOneOf, expectOptions, expectString, warnOfThrow } from "../core.js";
import type { HubClient } from "../host/hub.js";
import type { Pattern, RequestAnswer } from "../host/protocol.js";
import { headersOf, type Request, requestOf } from "./history/exchanges.js";
import { countListeners } from "./listening.js";
import type { Page } from "./page.js";
import { urlPattern } from "./url-match.js";

export type UrlMatch = string | RegExp | ((url: URL) => unknown);

export interface Fulfilment {
  status?: number;
  headers?: Record<string, string>;
  contentType?: string;
  body?: string | Uint8Array;
  json?: unknown;
  /** A file that holds the body. */
  path?: string;
}

export interface Overrides {
  url?: string;
  method?: string;
  headers?: Record<string, string>;
  postData?: string | Uint8Array;
}

export interface Route {
  request(): Request;
  fulfill(response?: Fulfilment): Promise<void>;
  continue(overrides?: Overrides): Promise<void>;
  abort(errorCode?: string): Promise<void>;
  /** Leaves the request to an earlier route. */
  fallback(): Promise<void>;
}

export type RouteHandler = (route: Route, request: Request) => unknown;
export type RouteAnswer = RouteHandler | (Fulfilment & { abort?: boolean });

const ANSWER_KEYS = ["abort", "status", "headers", "contentType", "body", "json", "path"];
const ABORT_REASONS = [
  "Failed", "Aborted", "TimedOut", "AccessDenied", "ConnectionClosed", "ConnectionReset", "ConnectionRefused",
  "ConnectionAborted", "ConnectionFailed", "NameNotResolved", "InternetDisconnected", "AddressUnreachable",
  "BlockedByClient", "BlockedByResponse",
]; // prettier-ignore

/** A popup inherits its opener's routes, so handlers are numbered across all pages of a browser. */
export type Handlers = Map<number, { match: UrlMatch; handler: RouteHandler }>;

export class Routes {
  readonly #page: Page;
  /** The numbers of the handlers that keep a waiting script alive. */
  readonly #awaited = new Set<number>();

  constructor(page: Page) {
    this.#page = page;
  }

  get #hub(): HubClient {
    return this.#page.browser.needHub("page.route");
  }

  async add(match: UrlMatch, given: RouteAnswer, operation: Operation): Promise<void> {
    const { routeHandlers } = this.#page.browser;
    if (typeof match === "function" && typeof given !== "function")
      throw badArgument("the URL of a route that outlasts the script", "a glob or a RegExp", match);
    const answer = typeof given === "function" ? { handler: routeHandlers.size } : { fixed: fixedAnswer(given) };
    const pattern = partsOf(match);
    if (typeof given === "function") {
      this.#awaited.add(routeHandlers.size);
      routeHandlers.set(routeHandlers.size, { match, handler: given });
      countListeners(1);
    }
    await operation.race(this.#hub.ask("route", { target: this.#page.targetId, route: { pattern, answer } }));
  }

  /** Without a `match`, all of them. */
  async remove(match: UrlMatch | undefined, handler: RouteHandler | undefined, operation: Operation): Promise<void> {
    const isMeant = ([, one]: [number, { match: UrlMatch; handler: RouteHandler }]) =>
      String(one.match) === String(match) && (handler ?? one.handler) === one.handler;
    const removals =
      handler || typeof match === "function"
        ? [...this.#page.browser.routeHandlers].filter(isMeant).map(([number]) => ({ handler: number }))
        : [{ pattern: match === undefined ? undefined : partsOf(match) }];
    for (const removal of removals)
      await operation.race(this.#hub.ask("unroute", { target: this.#page.targetId, ...removal }));
    if (match === undefined) this.forgetHandlers();
    else this.forgetHandlers([...this.#page.browser.routeHandlers].filter(isMeant).map(([number]) => number));
  }

  forgetHandlers(numbers = [...this.#awaited]): void {
    for (const number of numbers) if (this.#awaited.delete(number)) countListeners(-1);
  }

  receive(number: number, { requestId, request: asked, resourceType }: Protocol.Fetch.RequestPausedEvent): void {
    const sent = { requestId, request: asked, type: resourceType, timestamp: 0, wallTime: 0 };
    const request = requestOf(
      { sent },
      { showsSecrets: true, body: () => Promise.reject(new Error("the request has no response yet")) },
    );
    let isAnswered = false;
    const answer = async (given?: RequestAnswer) => {
      if (isAnswered) throw new Error("this route has been handled already");
      isAnswered = true;
      // The tab may have closed meanwhile.
      await this.#hub.ask("answerRequest", { target: this.#page.targetId, requestId, answer: given }).catch(() => {});
    };
    const route: Route = {
      request: () => request,
      fulfill: async (response = {}) => answer(fulfilment(response)),
      continue: async (overrides = {}) => answer(continuation(overrides)),
      abort: async (errorCode) => answer(abortion(errorCode)),
      fallback: () => answer(),
    };
    const handle = async () => {
      const { match, handler } = this.#page.browser.routeHandlers.get(number) ?? {};
      return handler && (typeof match !== "function" || match(new URL(asked.url)))
        ? handler(route, request)
        : route.fallback();
    };
    handle().catch((error: unknown) => {
      warnOfThrow("a route's handler", error);
      return isAnswered ? undefined : route.abort();
    });
  }
}

function partsOf(match: UrlMatch): Pattern {
  const { source, flags } = typeof match === "function" ? /^/ : urlPattern(match);
  return { source, flags };
}

function fixedAnswer(given: Fulfilment & { abort?: boolean }): RequestAnswer {
  expectOptions("a route's answer", given);
  for (const key of Object.keys(given)) expectOneOf("each member of a route's answer", key, ANSWER_KEYS);
  return given.abort ? abortion() : fulfilment(given);
}

function abortion(errorCode = "failed"): RequestAnswer {
  const errorReason = ABORT_REASONS.find((reason) => reason.toLowerCase() === String(errorCode).toLowerCase());
  if (!errorReason) throw badArgument("errorCode", `one of ${ABORT_REASONS.join(", ").toLowerCase()}`, errorCode);
  return { abort: { reason: errorReason } };
}

function fulfilment(response: Fulfilment): RequestAnswer {
  expectOptions("the response", response);
  const { status = 200, headers = {}, contentType, json, path } = response;
  if (expectCount("status", status, 100) > 599) throw badArgument("status", "an HTTP status", status);
  const body =
    json !== undefined
      ? JSON.stringify(json)
      : path
        ? process.getBuiltinModule("node:fs").readFileSync(path)
        : (response.body ?? "");
  const isJson = json !== undefined || path?.endsWith(".json");
  const type = contentType ?? (isJson ? "application/json" : undefined);
  const responsePhrase = process.getBuiltinModule("node:http").STATUS_CODES[status] ?? "Unknown";
  const responseHeaders = entriesOf({ ...(type && { "content-type": type }), ...headersOf(headers) });
  return { fulfill: { status, phrase: responsePhrase, headers: responseHeaders, body: base64Of("body", body) } };
}

function continuation({ url, method, headers, postData }: Overrides): RequestAnswer {
  const body = postData === undefined ? null : base64Of("postData", postData);
  return { continue: { url: url ?? null, method: method ?? null, headers: headers ? entriesOf(headers) : null, body } };
}

function base64Of(name: string, data: unknown): string {
  return (data instanceof Uint8Array ? Buffer.from(data) : Buffer.from(expectString(name, data))).toString("base64");
}

/** The browser would refuse a bad header only when the request comes, and leave it hanging. */
export function entriesOf(headers: Record<string, string>): { name: string; value: string }[] {
  const { validateHeaderName, validateHeaderValue } = process.getBuiltinModule("node:http");
  return Object.entries(headers).map(([name, value]) => {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return { name, value: String(value) };
  });
}
