// A request and its response, with Playwright's methods.
import type { Protocol } from "../../cdp/protocol.js";
import { withAdvice } from "../../advice.js";
import { decodeBody } from "../charset.js";
import { printingAs } from "../printing.js";
import { type Exchange, failureOf, headersOf, type Reading, shownUrl } from "./exchanges.js";
import type { SocketMessage } from "./sockets.js";

/** What a request and its response have in common. */
function headerMethods(
  given: Protocol.Network.Headers | undefined,
  wire: Protocol.Network.Headers | undefined,
  showsSecrets: boolean,
) {
  const listed = () =>
    Object.entries(wire ?? given ?? {}).flatMap(([name, values]) =>
      values.split("\n").map((value) => ({ name, value })),
    );
  return {
    headers: () => headersOf(showsSecrets ? (wire ?? given) : given, showsSecrets),
    /** With cookies and credentials. */
    allHeaders: async () => headersOf(wire ?? given),
    headersArray: async () => listed(),
    headerValue: async (name: string): Promise<string | null> => headersOf(wire ?? given)[name.toLowerCase()] ?? null,
    headerValues: async (name: string) => headersOf(wire ?? given)[name.toLowerCase()]?.split("\n") ?? [],
  };
}

export interface Request extends ReturnType<typeof headerMethods> {
  url(): string;
  method(): string;
  resourceType(): string;
  isNavigationRequest(): boolean;
  postData(): string | null;
  postDataBuffer(): Buffer | null;
  postDataJSON(): unknown;
  failure(): { errorText: string } | null;
  /** Waits for it, if the request is still out. */
  response(): Promise<Response | null>;
  existingResponse(): Response | null;
  redirectedFrom(): Request | null;
  redirectedTo(): Request | null;
  /** Those of a WebSocket. */
  messages(): SocketMessage[];
}

export interface Response extends ReturnType<typeof headerMethods> {
  url(): string;
  status(): number;
  statusText(): string;
  ok(): boolean;
  fromServiceWorker(): boolean;
  request(): Request;
  finished(): Promise<Error | null>;
  body(): Promise<Buffer>;
  text(): Promise<string>;
  json<T>(): Promise<T>;
}

function bytesOf({ postData, postDataEntries }: Partial<Protocol.Network.Request>): Buffer | null {
  if (postDataEntries) return Buffer.concat(postDataEntries.map(({ bytes = "" }) => Buffer.from(bytes, "base64")));
  return postData === undefined ? null : Buffer.from(postData);
}

export function requestOf(exchange: Exchange, reading: Reading): Request {
  const { request, type = "Other" } = exchange.sent;
  const postData = () => request.postData ?? null;
  const isForm = () => headersOf(request.headers)["content-type"]?.includes("x-www-form-urlencoded");
  const existingResponse = () => (exchange.response ? responseOf(exchange, reading) : null);
  const methods: Request = {
    ...headerMethods(request.headers, exchange.wireRequestHeaders, reading.showsSecrets),
    url: () => request.url ?? "",
    method: () => request.method ?? "GET",
    resourceType: () => type.toLowerCase(),
    isNavigationRequest: () => type === "Document",
    postData,
    postDataBuffer: () => bytesOf(request),
    postDataJSON: () =>
      isForm() ? Object.fromEntries(new URLSearchParams(postData() ?? "")) : JSON.parse(postData() ?? "null"),
    failure: () => (failureOf(exchange) === undefined ? null : { errorText: failureOf(exchange) as string }),
    async response() {
      await reading.awaiting?.(exchange, "response");
      return existingResponse();
    },
    existingResponse,
    redirectedFrom: () => (exchange.redirectedFrom ? requestOf(exchange.redirectedFrom, reading) : null),
    redirectedTo: () => (exchange.redirectedTo ? requestOf(exchange.redirectedTo, reading) : null),
    messages: () => exchange.messages ?? [],
  };
  return printingAs(withAdvice("request", methods), () => ({
    method: methods.method(),
    url: shownUrl(request.url),
    type: type.toLowerCase(),
    status: exchange.response?.status,
    failure: failureOf(exchange),
    messages: exchange.messages?.length,
  }));
}

export function responseOf(exchange: Exchange, reading: Reading): Response {
  const { url, status, statusText, headers, fromServiceWorker } = exchange.response as Protocol.Network.Response;
  const text = async () => decodeBody(await reading.body(exchange), headersOf(headers)["content-type"]);
  const methods: Response = {
    ...headerMethods(headers, exchange.wireResponseHeaders, reading.showsSecrets),
    url: () => url,
    status: () => status,
    statusText: () => statusText,
    ok: () => status >= 200 && status < 300,
    fromServiceWorker: () => Boolean(fromServiceWorker),
    request: () => requestOf(exchange, reading),
    async finished() {
      await reading.awaiting?.(exchange, "ending");
      const failure = failureOf(exchange);
      return failure === undefined ? null : new Error(failure);
    },
    body: () => reading.body(exchange),
    text,
    json: async () => JSON.parse(await text()),
  };
  return printingAs(withAdvice("response", methods), () => ({ url: shownUrl(url), status }));
}
