// Requests that Node makes with a tab's cookies, as Playwright's `page.request` does. No CORS check applies.
import { TimeoutError } from "../cdp/errors.js";
import type { Operation } from "../cdp/operation.js";
import { unlessRefused } from "../cdp/session.js";
import { expectCount, expectString, isHardStop, isObject, printable } from "../core.js";
import { decodeBody } from "./charset.js";
import { shownUrl } from "./history/exchanges.js";
import type { Page } from "./page.js";
import { printingAs } from "./printing.js";
import { type CookieJar, problemOf, sendAsStep, USUAL_REDIRECTS } from "./way-out.js";
import type { Incoming } from "./wire.js";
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

async function keepCookies({ session }: Page, { url, headers }: Incoming, operation: Operation): Promise<void> {
  const cookies = parseSetCookie(headers.getSetCookie(), { decodeValues: false });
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

function cookiesOf(page: Page, operation: Operation): CookieJar {
  return {
    async read(url) {
      const { cookies } = await page.session.send("Network.getCookies", { urls: [url] }, operation);
      // They come in no order, and a server expects those of longer paths first.
      cookies.sort((one, other) => other.path.length - one.path.length || one.name.localeCompare(other.name));
      return cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
    },
    keep: (response) => keepCookies(page, response, operation),
  };
}

export async function requestAsPage(
  page: Page,
  address: string,
  given: ApiRequest,
  operation: Operation,
): Promise<ApiResponse> {
  const { browser, targetId } = page;
  const { targetInfo } = await browser.session.send("Target.getTargetInfo", { targetId }, operation);
  if (!URL.canParse(expectString("url", address), targetInfo.url))
    throw new TypeError(`${printable(address)} is not a whole URL`);
  const url = new URL(address, targetInfo.url);
  const { params = {}, maxRedirects = USUAL_REDIRECTS } = given;
  const query = typeof params === "string" || params instanceof URLSearchParams ? params : textsOf(params);
  for (const [name, value] of new URLSearchParams(query)) url.searchParams.append(name, value);
  const headers = new Headers();
  // Our own host knows the tab's.
  if (!browser.hub)
    headers.set("user-agent", (await browser.session.send("Browser.getVersion", {}, operation)).userAgent);
  for (const [name, value] of Object.entries(given.headers ?? {}))
    if (value !== undefined && !name.startsWith(":")) headers.set(name, value);
  const [method, content] = [(given.method ?? "GET").toUpperCase(), bodyOf(given, headers)];
  const encoded = new Response(content);
  if (content instanceof FormData) headers.set("content-type", encoded.headers.get("content-type") ?? "");
  const body = content === undefined ? undefined : Buffer.from(await encoded.arrayBuffer());
  const ms = Math.ceil(operation.isStrict ? operation.left : operation.answerTimeout);
  const sending = {
    hub: browser.hub,
    target: targetId,
    cookies: cookiesOf(page, operation),
    maxRedirects: expectCount("maxRedirects", maxRedirects, 0),
    signal: AbortSignal.timeout(ms),
    approvalMs: ms * 0.9,
  };
  const what = `${method} ${shownUrl(url.href)}`;
  const response = await sendAsStep({ method, url, headers, body }, sending).catch((error: unknown) => {
    if (isHardStop(error)) throw error;
    if (sending.signal.aborted) throw new TimeoutError(`${what} timed out after ${operation.timeout} ms`, true);
    throw new Error(`${what} failed: ${problemOf(error)}`);
  });
  if (given.failOnStatusCode && response.status >= 400)
    throw new Error(`${what} failed: ${response.status} ${response.statusText}`);
  return apiResponseOf(response);
}

function apiResponseOf({ url, status, statusText, headers, body: bytes }: Incoming): ApiResponse {
  const cookies = headers.getSetCookie();
  const text = async () => decodeBody(bytes, headers.get("content-type"));
  const methods: ApiResponse = {
    url: () => url,
    status: () => status,
    statusText: () => statusText,
    ok: () => status >= 200 && status < 300,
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
