import type { CdpEvent, Loose } from "../../core.js";
import { Deadline, type TimeoutOptions } from "../deadline.js";
import { subscribeToEach } from "../host.js";
import { prepare, type Session } from "../session.js";
import { REQUEST_ENDINGS, REQUEST_SENT } from "./traffic.js";
import { urlMatcher } from "./url-match.js";

export type Request = ReturnType<typeof makeRequest>;
export type Response = ReturnType<typeof makeResponse>;
type Match<T> = string | RegExp | ((candidate: T) => unknown);

const RESPONSE_RECEIVED = "Network.responseReceived";

function lowerCased(headers: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

function makeRequest({ request, type }: Loose) {
  const postData = (): string | null => request.postData ?? null;
  const isForm = () => lowerCased(request.headers)["content-type"]?.includes("x-www-form-urlencoded");
  return {
    url: (): string => request.url,
    method: (): string => request.method ?? "GET",
    headers: () => lowerCased(request.headers),
    resourceType: () => String(type ?? "other").toLowerCase(),
    postData,
    postDataJSON: (): Loose =>
      isForm() ? Object.fromEntries(new URLSearchParams(postData() ?? "")) : JSON.parse(postData() ?? "null"),
  };
}

function makeResponse(response: Loose, request: Request, body: () => Promise<Buffer>) {
  const text = async () => new TextDecoder().decode(await body());
  return {
    url: (): string => response.url,
    status: (): number => response.status,
    statusText: (): string => response.statusText,
    ok: () => response.status >= 200 && response.status < 300,
    headers: () => lowerCased(response.headers),
    request: () => request,
    body,
    text,
    json: async (): Promise<Loose> => JSON.parse(await text()),
  };
}

/** Listens from now on for the end of a response, which may come before anybody asks for the body. */
function bodyOf(page: Session, requestId: string): { read(): Promise<Buffer>; drop(): void } {
  let ending: CdpEvent | undefined;
  const drop = subscribeToEach(REQUEST_ENDINGS, page.id, (event) => {
    if (event.params.requestId !== requestId) return;
    ending = event;
    drop();
  });
  async function read(): Promise<Buffer> {
    const deadline = new Deadline({});
    if (!ending) await page.watch(REQUEST_ENDINGS, () => ending, deadline);
    if (!ending) throw new Error(`the response's body did not end within ${deadline.ms} ms`);
    if (ending.params.errorText) throw new Error(`the response's body did not arrive: ${ending.params.errorText}`);
    const { body, base64Encoded } = await page.send("Network.getResponseBody", { requestId });
    return Buffer.from(body, base64Encoded ? "base64" : "utf8");
  }
  return { read, drop };
}

/** `candidateIn` sees each event at once, while a caller's predicate may take its time. */
async function waitFor<T extends { url(): string }>(
  what: string,
  match: Match<T>,
  options: TimeoutOptions,
  candidateIn: (event: CdpEvent, page: Session) => { candidate: T; drop?(): void } | undefined,
): Promise<T> {
  const deadline = new Deadline(options);
  const matchesUrl = typeof match === "function" ? undefined : urlMatcher(match);
  const accepts = async (candidate: T) =>
    matchesUrl ? matchesUrl(candidate.url()) : (match as (one: T) => unknown)(candidate);
  const over = new AbortController();
  try {
    return await new Promise<T>((resolve, reject) => {
      const consider = (event: CdpEvent, page: Session) => {
        const found = candidateIn(event, page);
        if (found) accepts(found.candidate).then((isIt) => (isIt ? resolve(found.candidate) : found.drop?.()), reject);
      };
      const timedOut = () => reject(new Error(`page.${what} timed out after ${deadline.ms} ms`));
      prepare(async (page) => {
        await page.send("Network.enable");
        page
          .watch([REQUEST_SENT, RESPONSE_RECEIVED], (event) => consider(event, page), deadline, over.signal)
          .then(timedOut, reject);
      }).catch(reject);
    });
  } finally {
    over.abort(null);
  }
}

export function waitForRequest(match: Match<Request>, options: TimeoutOptions = {}): Promise<Request> {
  return waitFor("waitForRequest", match, options, ({ method, params }) =>
    method === REQUEST_SENT ? { candidate: makeRequest(params) } : undefined,
  );
}

export function waitForResponse(match: Match<Response>, options: TimeoutOptions = {}): Promise<Response> {
  const requests = new Map<string, Request>();
  return waitFor("waitForResponse", match, options, ({ method, params }, page) => {
    const { requestId, response = params.redirectResponse } = params;
    const request = requests.get(requestId) ?? makeRequest({ request: { url: response?.url }, type: params.type });
    if (method === RESPONSE_RECEIVED) {
      requests.delete(requestId);
      const { read, drop } = bodyOf(page, requestId);
      return { candidate: makeResponse(response, request, read), drop };
    }
    requests.set(requestId, makeRequest(params));
    return (
      response && {
        candidate: makeResponse(response, request, () => Promise.reject(new Error("a redirect has no body"))),
      }
    );
  });
}
