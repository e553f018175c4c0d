// Answers a page's requests in its server's place: the hub does for a fixed answer, and this script for a handler.
import { Operation } from "../cdp/operation.js";
import type { Protocol } from "../cdp/protocol.js";
import { badArgument, expectCount, expectOneOf, expectOptions, expectString, isObject, warnOfThrow } from "../core.js";
import type { HubClient } from "../host/hub.js";
import type { Changes, Pattern, RequestAnswer } from "../host/protocol.js";
import { expectKnownOptions } from "../options.js";
import { type ApiResponse, requestAsPage } from "./api-requests.js";
import { labelledAsUtf8 } from "./charset.js";
import { headersOf } from "./history/exchanges.js";
import { type Request, requestOf } from "./history/requests.js";
import { countListeners } from "./listening.js";
import type { Page } from "./page.js";
import { urlPattern } from "../url-match.js";
import mime from "mime/lite";

export type UrlMatch = string | RegExp | ((url: URL) => unknown);

export interface Fulfilment {
  status?: number;
  headers?: Record<string, string>;
  contentType?: string;
  body?: string | Uint8Array;
  json?: unknown;
  /** A file that holds the body. */
  path?: string;
  /** What `route.fetch()` gave. The other members take the place of its own. */
  response?: ApiResponse;
}

export interface Overrides {
  url?: string;
  method?: string;
  /** One that is undefined is left out. */
  headers?: Record<string, string | undefined>;
  postData?: string | Uint8Array | object;
}

export interface Route {
  request(): Request;
  fulfill(response?: Fulfilment): Promise<void>;
  continue(overrides?: Overrides): Promise<void>;
  abort(errorCode?: string): Promise<void>;
  /** Leaves the request to an earlier route. */
  fallback(overrides?: Overrides): Promise<void>;
  /** Makes the request from Node, so that its response can be changed. */
  fetch(options?: Overrides & { maxRedirects?: number; timeout?: number }): Promise<ApiResponse>;
}

export type RouteHandler = (route: Route, request: Request) => unknown;
export type RouteAnswer = RouteHandler | (Fulfilment & { abort?: boolean });

const ANSWER_KEYS = ["abort", "status", "headers", "contentType", "body", "json", "path"];
/** The browser sets these itself, and never sends a request that was given one. */
const BROWSERS_OWN =
  /^(host|connection|content-length|cookie2|keep-alive|te|trailer|transfer-encoding|upgrade|proxy-.*)$/i;
const ABORT_REASONS = [
  "Failed", "Aborted", "TimedOut", "AccessDenied", "ConnectionClosed", "ConnectionReset", "ConnectionRefused",
  "ConnectionAborted", "ConnectionFailed", "NameNotResolved", "InternetDisconnected", "AddressUnreachable",
  "BlockedByClient", "BlockedByResponse",
]; // prettier-ignore

/** A popup inherits its opener's routes, so handlers are numbered across all pages of a browser. */
export type Handlers = Map<number, { match: UrlMatch; handler: RouteHandler; timesLeft: number }>;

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

  async add(match: UrlMatch, answer: RouteAnswer, times: number | undefined, operation: Operation): Promise<void> {
    if (times !== undefined) expectCount("times", times, 1);
    // Only a script can count.
    const given = times === undefined || typeof answer === "function" ? answer : handlerFor(answer);
    const { routeHandlers } = this.#page.browser;
    if (typeof match === "function" && typeof given !== "function")
      throw badArgument("the URL of a route that outlasts the script", "a glob or a RegExp", match);
    const sent =
      typeof given === "function" ? { handler: routeHandlers.size } : { fixed: await fixedAnswer(this.#hub, given) };
    const pattern = partsOf(match);
    if (typeof given === "function") {
      this.#awaited.add(routeHandlers.size);
      routeHandlers.set(routeHandlers.size, { match, handler: given, timesLeft: times ?? Infinity });
      countListeners(1);
    }
    await operation.race(this.#hub.ask("route", { target: this.#page.targetId, route: { pattern, answer: sent } }));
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

  receive(number: number, paused: Protocol.Fetch.RequestPausedEvent, changes: Changes): void {
    const { requestId, networkId = requestId, resourceType } = paused;
    const asked = withChanges(paused.request, changes);
    const sent = { requestId: networkId, request: asked, type: resourceType, timestamp: 0, wallTime: 0 };
    const page = this.#page;
    const { network, browser, targetId } = page;
    const { timeout } = browser.usualOperation();
    const request = requestOf(
      { sent },
      {
        showsSecrets: true,
        body: (exchange) => network.bodyOf(exchange, timeout),
        awaiting: (exchange, part) => network.awaiting(exchange, part, timeout),
      },
    );
    let isAnswered = false;
    const answer = async (given?: RequestAnswer, passedOn?: Changes) => {
      if (isAnswered) throw new Error("this route has been handled already");
      isAnswered = true;
      // The tab may have closed meanwhile.
      await this.#hub
        .ask("answerRequest", { target: targetId, requestId, answer: given, changes: passedOn })
        .catch(() => {});
    };
    const route: Route = {
      request: () => request,
      fulfill: async (response = {}) => answer(await fulfilment(this.#hub, response)),
      continue: async (overrides = {}) => answer({ continue: changesOf("route.continue", overrides) }),
      abort: async (errorCode) => answer(abortion(errorCode)),
      fallback: async (overrides = {}) => answer(undefined, changesOf("route.fallback", overrides)),
      async fetch(options = {}) {
        expectKnownOptions("route.fetch", [options]);
        const { url = asked.url, method = asked.method, postData, maxRedirects } = options;
        const { cookie: _, ...own } = request.headers();
        const sending = {
          method,
          headers: options.headers ?? own,
          data: postData ?? request.postDataBuffer() ?? undefined,
          maxRedirects,
        };
        return requestAsPage(page, url, sending, new Operation(options.timeout ?? timeout));
      },
    };
    const handle = async () => {
      const entry = browser.routeHandlers.get(number);
      if (!entry || entry.timesLeft === 0 || (typeof entry.match === "function" && !entry.match(new URL(asked.url))))
        return route.fallback();
      if (--entry.timesLeft === 0) this.forgetHandlers([number]);
      return entry.handler(route, request);
    };
    handle().catch((error: unknown) => {
      warnOfThrow("a route's handler", error);
      return isAnswered ? undefined : route.abort();
    });
  }
}

function withChanges(
  request: Protocol.Network.Request,
  { url, method, headers, body }: Changes,
): Protocol.Network.Request {
  return {
    ...request,
    url: url ?? request.url,
    method: method ?? request.method,
    headers: headers ? Object.fromEntries(headers.map(({ name, value }) => [name, value])) : request.headers,
    ...(body !== null && { postData: Buffer.from(body, "base64").toString(), postDataEntries: [{ bytes: body }] }),
  };
}

function partsOf(match: UrlMatch): Pattern {
  const { source, flags } = typeof match === "function" ? /^/ : urlPattern(match);
  return { source, flags };
}

async function fixedAnswer(hub: HubClient, given: Fulfilment & { abort?: boolean }): Promise<RequestAnswer> {
  expectOptions("a route's answer", given);
  for (const key of Object.keys(given)) expectOneOf("each member of a route's answer", key, ANSWER_KEYS);
  const { abort, ...response } = given;
  return abort ? abortion() : fulfilment(hub, response);
}

function handlerFor({ abort, ...response }: Fulfilment & { abort?: boolean }): RouteHandler {
  return (route) => (abort ? route.abort() : route.fulfill(response));
}

function abortion(errorCode = "failed"): RequestAnswer {
  const errorReason = ABORT_REASONS.find((reason) => reason.toLowerCase() === String(errorCode).toLowerCase());
  if (!errorReason) throw badArgument("errorCode", `one of ${ABORT_REASONS.join(", ").toLowerCase()}`, errorCode);
  return { abort: { reason: errorReason } };
}

async function fulfilment(hub: HubClient, given: Fulfilment): Promise<RequestAnswer> {
  expectOptions("the response", given);
  expectKnownOptions("route.fulfill", [given]);
  const { response, contentType, json, path } = given;
  const { status = response?.status() ?? 200, headers = response?.headers() ?? {} } = given;
  if (expectCount("status", status, 100) > 599) throw badArgument("status", "an HTTP status", status);
  if (path) await hub.ask("checkFile", { path: process.getBuiltinModule("node:path").resolve(path) });
  const body =
    json !== undefined
      ? JSON.stringify(json)
      : path
        ? process.getBuiltinModule("node:fs").readFileSync(path)
        : (given.body ?? (await response?.body()) ?? "");
  const byPath = path && (mime.getType(path) ?? "application/octet-stream");
  const type = json === undefined ? byPath : "application/json";
  const all: Record<string, string> = {
    ...(type && { "content-type": type }),
    ...headersOf(headers),
    ...(contentType && { "content-type": contentType }),
  };
  if (typeof body === "string" && all["content-type"]) all["content-type"] = labelledAsUtf8(all["content-type"], body);
  // A body that was fetched is no longer compressed, and may have been changed.
  const listed = Object.entries(all).filter(
    ([name]) => !response || !/^(content-encoding|content-length|transfer-encoding)$/.test(name),
  );
  const responseHeaders = listed.flatMap(([name, values]) =>
    (name === "set-cookie" ? values.split("\n") : [values]).flatMap((value) => entriesOf({ [name]: value })),
  );
  const phrase = process.getBuiltinModule("node:http").STATUS_CODES[status] ?? "Unknown";
  return { fulfill: { status, phrase, headers: responseHeaders, body: base64Of("body", body) } };
}

function changesOf(call: string, overrides: Overrides): Changes {
  expectOptions("overrides", overrides);
  expectKnownOptions(call, [overrides]);
  const { url, method, headers, postData } = overrides;
  const data = isObject(postData) && !(postData instanceof Uint8Array) ? JSON.stringify(postData) : postData;
  const kept = Object.entries(headers ?? {}).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && !BROWSERS_OWN.test(entry[0]),
  );
  return {
    url: url ?? null,
    method: method ?? null,
    headers: headers ? entriesOf(Object.fromEntries(kept)) : null,
    body: data === undefined ? null : base64Of("postData", data),
  };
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
