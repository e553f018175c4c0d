// Puts the browser's network events together into requests, and gives them Playwright's methods.
import type { Protocol } from "../../cdp/protocol.js";
import type { Event } from "../../cdp/session.js";
import { printingAs } from "../printing.js";

export const ENDINGS = ["Network.loadingFinished", "Network.loadingFailed"] as const;
export const EXCHANGE_EVENTS = ["Network.requestWillBeSent", "Network.responseReceived", ...ENDINGS] as const;
export type ExchangeEvent = Event<
  (typeof EXCHANGE_EVENTS)[number] | "Network.requestWillBeSentExtraInfo" | "Network.responseReceivedExtraInfo"
>;
export type Stage = "request" | "response" | "requestfailed" | "requestfinished";

export const HIDDEN = "[hidden]";
const SECRET_HEADER = /^((set-)?cookie2?|(proxy-)?authorization|x-[\w-]*(api-?key|token|auth[\w-]*))$/;

/** One request and what came of it. Each step of a redirect is one. */
export interface Exchange {
  sent: Pick<Protocol.Network.RequestWillBeSentEvent, "requestId" | "type" | "timestamp" | "wallTime"> & {
    request: Partial<Protocol.Network.Request>;
  };
  response?: Protocol.Network.Response;
  ending?: Protocol.Network.LoadingFinishedEvent | Protocol.Network.LoadingFailedEvent;
  isRedirect?: boolean;
  /** As they went over the wire, with the cookies. */
  wireRequestHeaders?: Protocol.Network.Headers;
  wireResponseHeaders?: Protocol.Network.Headers;
}

export interface Reading {
  body(exchange: Exchange): Promise<Buffer>;
  showsSecrets: boolean;
}

export class ExchangeLog {
  readonly #open = new Map<string, Exchange>();
  readonly #tell: (stage: Stage, exchange: Exchange) => void;

  constructor(tell: (stage: Stage, exchange: Exchange) => void) {
    this.#tell = tell;
  }

  follow({ method, params }: ExchangeEvent): void {
    const { requestId } = params;
    const exchange = this.#open.get(requestId);
    if (method === "Network.requestWillBeSent") {
      if (exchange && params.redirectResponse)
        this.#tell("response", Object.assign(exchange, { response: params.redirectResponse, isRedirect: true }));
      this.#open.set(requestId, { sent: params });
      this.#tell("request", this.#open.get(requestId) as Exchange);
    } else if (method === "Network.responseReceived") {
      // Its request may have begun before anybody listened.
      const answered = exchange ?? {
        sent: {
          requestId,
          type: params.type,
          timestamp: params.timestamp,
          wallTime: Date.now() / 1000,
          request: { url: params.response.url },
        },
      };
      this.#open.set(requestId, Object.assign(answered, { response: params.response }));
      this.#tell("response", answered);
    } else if (exchange && (method === "Network.loadingFinished" || method === "Network.loadingFailed")) {
      this.#open.delete(requestId);
      this.#tell(
        "errorText" in params ? "requestfailed" : "requestfinished",
        Object.assign(exchange, { ending: params }),
      );
    }
  }
}

/** The exchanges among recorded events, in the order in which they began. */
export function exchangesIn(events: ExchangeEvent[]): Exchange[] {
  const all = new Set<Exchange>();
  const log = new ExchangeLog((_, exchange) => all.add(exchange));
  const wire = new Map<string, Protocol.Network.Headers[]>();
  for (const event of events) {
    if (event.method !== "Network.requestWillBeSentExtraInfo" && event.method !== "Network.responseReceivedExtraInfo")
      log.follow(event);
    else
      wire.set(event.method + event.params.requestId, [
        ...(wire.get(event.method + event.params.requestId) ?? []),
        event.params.headers,
      ]);
  }
  for (const exchange of all) {
    exchange.wireRequestHeaders = wire.get(`Network.requestWillBeSentExtraInfo${exchange.sent.requestId}`)?.shift();
    exchange.wireResponseHeaders = wire.get(`Network.responseReceivedExtraInfo${exchange.sent.requestId}`)?.shift();
  }
  return [...all];
}

export function headersOf(headers: Protocol.Network.Headers = {}, showsSecrets = true): Record<string, string> {
  const shown = (name: string, value: string) => [name, !showsSecrets && SECRET_HEADER.test(name) ? HIDDEN : value];
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => shown(name.toLowerCase(), value)));
}

export function failureOf({ ending }: Exchange): string | undefined {
  if (!ending || !("errorText" in ending)) return undefined;
  const cause = ending.corsErrorStatus
    ? `CORS: ${ending.corsErrorStatus.corsError}`
    : ending.blockedReason && `blocked: ${ending.blockedReason}`;
  return cause && !/^blocked: (other|inspector)/.test(cause)
    ? `${ending.errorText} (${cause})`.trim()
    : ending.errorText;
}

export function hasFailed(exchange: Exchange): boolean {
  return failureOf(exchange) !== undefined || (exchange.response?.status ?? 0) >= 400;
}

/** Without the password that it may carry, and without the bulk of a `data:` URL. */
export function shownUrl(url = ""): string {
  return url.startsWith("data:") && url.length > 60 ? `${url.slice(0, 60)}…` : url.replace(/^(\w+:\/\/)[^/?#]*@/, "$1");
}

/** What a request and its response have in common. */
function headerMethods(
  given: Protocol.Network.Headers | undefined,
  wire: Protocol.Network.Headers | undefined,
  showsSecrets: boolean,
) {
  return {
    headers: () => headersOf(showsSecrets ? (wire ?? given) : given, showsSecrets),
    /** With cookies and credentials. */
    allHeaders: async () => headersOf(wire ?? given),
    headerValue: async (name: string): Promise<string | null> => headersOf(wire ?? given)[name.toLowerCase()] ?? null,
  };
}

export interface Request extends ReturnType<typeof headerMethods> {
  url(): string;
  method(): string;
  resourceType(): string;
  isNavigationRequest(): boolean;
  postData(): string | null;
  postDataJSON(): unknown;
  failure(): { errorText: string } | null;
  response(): Promise<Response | null>;
}

export interface Response extends ReturnType<typeof headerMethods> {
  url(): string;
  status(): number;
  statusText(): string;
  ok(): boolean;
  request(): Request;
  body(): Promise<Buffer>;
  text(): Promise<string>;
  json<T>(): Promise<T>;
}

export function requestOf(exchange: Exchange, reading: Reading): Request {
  const { request, type = "Other" } = exchange.sent;
  const postData = () => request.postData ?? null;
  const isForm = () => headersOf(request.headers)["content-type"]?.includes("x-www-form-urlencoded");
  const methods: Request = {
    ...headerMethods(request.headers, exchange.wireRequestHeaders, reading.showsSecrets),
    url: () => request.url ?? "",
    method: () => request.method ?? "GET",
    resourceType: () => type.toLowerCase(),
    isNavigationRequest: () => type === "Document",
    postData,
    postDataJSON: () =>
      isForm() ? Object.fromEntries(new URLSearchParams(postData() ?? "")) : JSON.parse(postData() ?? "null"),
    failure: () => (failureOf(exchange) === undefined ? null : { errorText: failureOf(exchange) as string }),
    response: async () => (exchange.response ? responseOf(exchange, reading) : null),
  };
  return printingAs(methods, () => ({
    method: methods.method(),
    url: shownUrl(request.url),
    type: type.toLowerCase(),
    status: exchange.response?.status,
    failure: failureOf(exchange),
  }));
}

export function responseOf(exchange: Exchange, reading: Reading): Response {
  const { url, status, statusText, headers } = exchange.response as Protocol.Network.Response;
  const text = async () => new TextDecoder().decode(await reading.body(exchange));
  const methods: Response = {
    ...headerMethods(headers, exchange.wireResponseHeaders, reading.showsSecrets),
    url: () => url,
    status: () => status,
    statusText: () => statusText,
    ok: () => status >= 200 && status < 300,
    request: () => requestOf(exchange, reading),
    body: () => reading.body(exchange),
    text,
    json: async () => JSON.parse(await text()),
  };
  return printingAs(methods, () => ({ url: shownUrl(url), status }));
}
