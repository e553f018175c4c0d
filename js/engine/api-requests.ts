// Requests that Node makes with a tab's cookies, as Playwright's `page.request` does. No CORS check applies.
import { TimeoutError } from "../cdp/errors.js";
import type { Operation } from "../cdp/operation.js";
import { unlessRefused } from "../cdp/session.js";
import { expectCount, expectString, isObject, messageOf, printable } from "../core.js";
import { decodeBody } from "./charset.js";
import { builtInFetch } from "./fetch.js";
import { shownUrl } from "./history/exchanges.js";
import type { Page } from "./page.js";
import { printingAs } from "./printing.js";
import { parse as parseSetCookie } from "set-cookie-parser";

type Fields = Record<string, string | number | boolean>;
type FilePart = { name: string; mimeType: string; buffer: Uint8Array<ArrayBuffer> };

export interface ApiRequest {
  method?: string;
  params?: Fields | URLSearchParams | string;
  headers?: Record<string, string | undefined>;
  /** Anything but text or bytes is sent as JSON. */
  data?: unknown;
  form?: Fields | FormData;
  multipart?: Record<string, Fields[string] | FilePart> | FormData;
  failOnStatusCode?: boolean;
  maxRedirects?: number;
}

export interface ApiResponse {
  url(): string;
  status(): number;
  statusText(): string;
  ok(): boolean;
  headers(): Record<string, string>;
  headersArray(): { name: string; value: string }[];
  body(): Promise<Buffer>;
  text(): Promise<string>;
  json<T>(): Promise<T>;
  dispose(): Promise<void>;
}

const USUAL_REDIRECTS = 20;
const LONGEST_SHOWN_BODY = 64 << 10;
/** These describe a connection or a body that is not the one that Node sends. */
const OF_THE_WIRE = /^(host|connection|content-length|transfer-encoding|keep-alive|upgrade|accept-encoding)$/i;

function textsOf(fields: Fields | FormData): string[][] {
  return (fields instanceof FormData ? [...fields] : Object.entries(fields)).map(([name, value]) => [
    name,
    String(value),
  ]);
}

function bodyOf({ data, form, multipart }: ApiRequest, headers: Headers): BodyInit | undefined {
  if ([data, form, multipart].filter((one) => one !== undefined).length > 1)
    throw new TypeError("only one of data, form and multipart can be given");
  if (multipart instanceof FormData) return multipart;
  if (multipart) {
    const parts = new FormData();
    for (const [name, value] of Object.entries(multipart))
      parts.append(
        name,
        isObject(value) ? new File([value.buffer], value.name, { type: value.mimeType }) : String(value),
      );
    return parts;
  }
  if (data === undefined && !form) return undefined;
  const isRaw = typeof data === "string" || data instanceof Uint8Array;
  const type = form ? "application/x-www-form-urlencoded" : isRaw ? "application/octet-stream" : "application/json";
  if (!headers.has("content-type")) headers.set("content-type", type);
  return form ? String(new URLSearchParams(textsOf(form))) : isRaw ? Buffer.from(data) : JSON.stringify(data);
}

async function keepCookies({ session }: Page, url: string, response: Response, operation: Operation): Promise<void> {
  const cookies = parseSetCookie(response.headers.getSetCookie(), { decodeValues: false });
  for (const { name, value, domain, path, secure, httpOnly, sameSite, maxAge, expires } of cookies) {
    const ends = maxAge === undefined ? expires?.getTime() : Date.now() + maxAge * 1000;
    const cookie = {
      name, value, url, secure, httpOnly,
      path: path ?? (new URL(url).pathname.replace(/\/[^/]*$/, "") || "/"),
      domain: domain && `.${domain.replace(/^\./, "")}`,
      expires: ends === undefined ? undefined : Math.max(ends / 1000, 1),
      sameSite: (["Strict", "Lax", "None"] as const).find((one) => one.toLowerCase() === sameSite?.toLowerCase()),
    }; // prettier-ignore
    const isOwn = !cookie.domain || `.${new URL(url).hostname}`.endsWith(cookie.domain);
    if (isOwn) await session.send("Network.setCookie", cookie, operation).catch(unlessRefused);
  }
}

interface Outgoing {
  method: string;
  url: string;
  headers: Headers;
  body: BodyInit | undefined;
}

/** The request leaves from Node, but with a tab's logins, so the tab's guards count for it. */
async function checkWithGuards(
  { browser, targetId }: Page,
  { method, url, headers, body }: Outgoing,
  operation: Operation,
) {
  if (process.permission)
    throw new Error("a confined script (--confine) opens no connection. Use fetch() inside page.evaluate()");
  if (!browser.hub?.ready.guards.length) return;
  const isForm = body instanceof FormData;
  const text = isForm ? String(new URLSearchParams(textsOf(body))) : String(body ?? "");
  const contentType = isForm ? "application/x-www-form-urlencoded" : (headers.get("content-type") ?? "");
  const write = {
    method,
    url,
    contentType,
    body: text.slice(0, LONGEST_SHOWN_BODY),
    isCut: text.length > LONGEST_SHOWN_BODY,
  };
  await browser.hub.ask("checkRequest", { target: targetId, write, waitMs: Math.ceil(operation.answerTimeout * 0.9) });
}

export async function requestAsPage(
  page: Page,
  address: string,
  given: ApiRequest,
  operation: Operation,
): Promise<ApiResponse> {
  const { session, browser, targetId } = page;
  const [{ targetInfo }, { userAgent }] = await Promise.all([
    browser.session.send("Target.getTargetInfo", { targetId }, operation),
    browser.session.send("Browser.getVersion", {}, operation),
  ]);
  if (!URL.canParse(expectString("url", address), targetInfo.url))
    throw new TypeError(`${printable(address)} is not a whole URL`);
  let url = new URL(address, targetInfo.url);
  const { params = {}, maxRedirects = USUAL_REDIRECTS } = given;
  const query = typeof params === "string" || params instanceof URLSearchParams ? params : textsOf(params);
  for (const [name, value] of new URLSearchParams(query)) url.searchParams.append(name, value);
  const headers = new Headers({ "user-agent": userAgent });
  for (const [name, value] of Object.entries(given.headers ?? {}))
    if (value !== undefined && !OF_THE_WIRE.test(name)) headers.set(name, value);
  let [method, body] = [(given.method ?? "GET").toUpperCase(), bodyOf(given, headers)];
  const signal = AbortSignal.timeout(Math.ceil(operation.isStrict ? operation.left : operation.answerTimeout));
  const fail = (error: unknown): never => {
    const what = `${method} ${shownUrl(url.href)}`;
    if (signal.aborted) throw new TimeoutError(`${what} timed out after ${operation.timeout} ms`, true);
    throw new Error(`${what} failed: ${messageOf((error as Error).cause ?? error)}`);
  };
  for (let left = expectCount("maxRedirects", maxRedirects, 0); ; left--) {
    await checkWithGuards(page, { method, url: url.href, headers, body }, operation).catch(fail);
    const { cookies } = await session.send("Network.getCookies", { urls: [url.href] }, operation);
    // They come in no order, and a server expects those of longer paths first.
    cookies.sort((one, other) => other.path.length - one.path.length || one.name.localeCompare(other.name));
    const sent = new Headers(headers);
    if (cookies.length > 0 && !sent.has("cookie"))
      sent.set("cookie", cookies.map(({ name, value }) => `${name}=${value}`).join("; "));
    const response = await builtInFetch(url, { method, headers: sent, body, signal, redirect: "manual" }).catch(fail);
    await keepCookies(page, url.href, response, operation);
    const location = [301, 302, 303, 307, 308].includes(response.status) && response.headers.get("location");
    const bytes = Buffer.from(await response.arrayBuffer().catch(fail));
    if (!location || maxRedirects === 0) {
      if (given.failOnStatusCode && response.status >= 400)
        fail(new Error(`${response.status} ${response.statusText}`));
      return apiResponseOf(response, url.href, bytes);
    }
    if (left === 0) fail(new Error("too many redirects"));
    const next = new URL(location, url);
    headers.delete("cookie");
    if (next.origin !== url.origin) headers.delete("authorization");
    if (response.status === 303 || (response.status < 303 && method === "POST")) {
      [method, body] = ["GET", undefined];
      headers.delete("content-type");
    }
    url = next;
  }
}

function apiResponseOf({ status, statusText, ok, headers }: Response, url: string, bytes: Buffer): ApiResponse {
  const cookies = headers.getSetCookie();
  const text = async () => decodeBody(bytes, headers.get("content-type"));
  const methods: ApiResponse = {
    url: () => url,
    status: () => status,
    statusText: () => statusText,
    ok: () => ok,
    headers: () => ({
      ...Object.fromEntries(headers),
      ...(cookies.length > 0 && { "set-cookie": cookies.join("\n") }),
    }),
    headersArray: () => [...headers].map(([name, value]) => ({ name, value })),
    body: async () => bytes,
    text,
    json: async () => JSON.parse(await text()),
    dispose: async () => {},
  };
  return printingAs(methods, () => ({ url: shownUrl(url), status }));
}
