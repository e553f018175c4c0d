// Puts the browser's network events together into requests.
import type { Protocol } from "../../cdp/protocol.js";
import type { Event } from "../../cdp/session.js";
import { HIDDEN, isSecretName, withoutSecretParameters } from "./hiding.js";
import { isSocketEvent, type SocketEvent, SocketLog, type SocketMessage } from "./sockets.js";

export const ENDINGS = ["Network.loadingFinished", "Network.loadingFailed"] as const;
export const EXCHANGE_EVENTS = ["Network.requestWillBeSent", "Network.responseReceived", ...ENDINGS] as const;
export type ExchangeEvent = Event<
  (typeof EXCHANGE_EVENTS)[number] | "Network.requestWillBeSentExtraInfo" | "Network.responseReceivedExtraInfo"
>;
export type Stage = "request" | "response" | "requestfailed" | "requestfinished";

/** How a text ends that was too long for the history. */
export const CUT = /… \[(\d+) more bytes\]$/;
/** These only speak of credentials. */
const HARMLESS_HEADER = /^(access-control-|:)|authenticate$/;

/** One request and what came of it. Each step of a redirect is one. */
export interface Exchange {
  sent: Pick<Protocol.Network.RequestWillBeSentEvent, "requestId" | "type" | "timestamp" | "wallTime"> & {
    initiator?: Protocol.Network.Initiator;
    request: Partial<Protocol.Network.Request>;
  };
  response?: Protocol.Network.Response;
  /** The hub adds `dataLength`, the size of the body after decompression. */
  ending?: (Protocol.Network.LoadingFinishedEvent & { dataLength?: number }) | Protocol.Network.LoadingFailedEvent;
  isRedirect?: boolean;
  redirectedFrom?: Exchange;
  redirectedTo?: Exchange;
  /** For a WebSocket. */
  messages?: SocketMessage[];
  /** As they went over the wire, with the cookies. */
  wireRequestHeaders?: Protocol.Network.Headers;
  wireResponseHeaders?: Protocol.Network.Headers;
}

export interface Reading {
  body(exchange: Exchange): Promise<Buffer>;
  /** Resolves once a request that is still out has its response, or with `ending`, has ended. */
  awaiting?(exchange: Exchange, part: "response" | "ending"): Promise<void>;
  showsSecrets: boolean;
}

export class ExchangeLog {
  readonly #open = new Map<string, Exchange>();
  readonly #tell: (stage: Stage, exchange: Exchange) => void;
  readonly #begun: Exchange | undefined;

  constructor(tell: (stage: Stage, exchange: Exchange) => void, begun?: Exchange) {
    this.#tell = tell;
    this.#begun = begun;
    if (begun) this.#open.set(begun.sent.requestId, begun);
  }

  follow({ method, params }: ExchangeEvent): void {
    const { requestId } = params;
    const exchange = this.#open.get(requestId);
    if (method === "Network.requestWillBeSent") {
      // A route can see a request before the page announces it. That late event begins no other exchange.
      if (exchange && exchange === this.#begun && params.redirectResponse?.url !== exchange.sent.request.url) return;
      const begun: Exchange = { sent: params, redirectedFrom: params.redirectResponse && exchange };
      if (exchange && params.redirectResponse) {
        Object.assign(exchange, { response: params.redirectResponse, isRedirect: true, redirectedTo: begun });
        this.#tell("response", exchange);
      }
      this.#open.set(requestId, begun);
      this.#tell("request", begun);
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
export function exchangesIn(events: (ExchangeEvent | SocketEvent)[]): Exchange[] {
  const all = new Set<Exchange>();
  const log = new ExchangeLog((_, exchange) => all.add(exchange));
  const wire = new Map<string, Protocol.Network.Headers[]>();
  const sockets = new SocketLog((exchange) => all.add(exchange));
  for (const event of events) {
    if (isSocketEvent(event)) sockets.follow(event);
    else if (
      event.method !== "Network.requestWillBeSentExtraInfo" &&
      event.method !== "Network.responseReceivedExtraInfo"
    )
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
  const isSecret = (name: string) =>
    (isSecretName(name) || /^x-.*(auth|-key$)/.test(name)) && !HARMLESS_HEADER.test(name);
  const shown = (name: string, value: string) => [
    name,
    showsSecrets ? value : isSecret(name) ? HIDDEN : withoutSecretParameters(value),
  ];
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
