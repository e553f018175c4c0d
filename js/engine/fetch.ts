// Requests that are made from a page, with its cookies, and the same from Node.
import { TimeoutError } from "../cdp/errors.js";
import { Operation } from "../cdp/operation.js";
import { printable } from "../core.js";
import { charsetOf, decodeBody } from "./charset.js";
import { evaluate } from "./evaluate.js";
import type { Page } from "./page.js";
import { recorded } from "./recording.js";
import { literal } from "./source.js";
import { isRedirect, isWrite, problemOf, sendAsStep, type Sending, USUAL_REDIRECTS } from "./way-out.js";
import type { Incoming } from "./wire.js";

export interface Fetched {
  ok: boolean;
  status: number;
  statusText: string;
  url: string;
  headers: Record<string, string>;
  /** In base64, if bytes were asked for. */
  body: string;
}

type Outcome = Fetched | { problem: string; isLate: boolean };

/** Runs in the page, as source text. Text leaves the page as text, so that the hub can hide the secrets in it. */
async function readInPage(response: Response, findCharset: typeof charsetOf | undefined): Promise<string> {
  // The browser would keep no copy of a body that is read as a Blob.
  const bytes = new Uint8Array(await response.arrayBuffer());
  const [blob, head] = [new Blob([bytes]), bytes.subarray(0, 1024)];
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    const text = () => reader.result as string;
    reader.addEventListener("load", () => resolve(findCharset ? text() : text().replace(/^data:.*,|^data:$/, "")));
    reader.addEventListener("error", () => reject(reader.error));
    if (findCharset) reader.readAsText(blob, findCharset(response.headers.get("content-type"), head));
    else reader.readAsDataURL(blob);
  });
}

/** Runs in the page, as source text. */
async function request(
  read: (response: Response) => Promise<string>,
  address: string,
  init: RequestInit,
  ms: number,
): Promise<Outcome> {
  const late = AbortSignal.timeout(ms);
  try {
    const response = await fetch(address, {
      ...init,
      signal: init.signal ? AbortSignal.any([init.signal, late]) : late,
    });
    const { ok, status, statusText, url } = response;
    const body = await read(response);
    return { ok, status, statusText, url, headers: Object.fromEntries(response.headers), body };
  } catch (error) {
    const { message, cause } = error as Error & { cause?: Error };
    return { problem: cause?.message || message, isLate: late.aborted };
  }
}

function settle(outcome: Outcome): Fetched {
  if (!("problem" in outcome)) return outcome;
  throw outcome.isLate ? new TimeoutError("timed out") : new FetchError(printable(outcome.problem));
}

/** The request got no response. */
export class FetchError extends Error {}

export const builtInFetch = globalThis.fetch;

type Tab = Pick<Sending, "hub" | "target">;

async function answerTo(asked: Request, tab: Tab, signal: AbortSignal, ms: number): Promise<Incoming> {
  const { method, headers, redirect } = asked;
  const url = new URL(asked.url);
  // These need no network.
  if (/^(data|blob):$/.test(url.protocol)) {
    const local = await builtInFetch(asked);
    const body = Buffer.from(await local.arrayBuffer());
    return { url: url.href, status: local.status, statusText: local.statusText, headers: local.headers, body };
  }
  const body = asked.body ? Buffer.from(await asked.arrayBuffer()) : undefined;
  const maxRedirects = redirect === "follow" ? USUAL_REDIRECTS : 0;
  const response = await sendAsStep(
    { method, url, headers, body },
    { ...tab, maxRedirects, signal, approvalMs: ms * 0.9 },
  );
  if (redirect === "error" && isRedirect(response)) throw new Error("unexpected redirect");
  return response;
}

/** By the tab's way, but without its cookies. */
export async function fetchInNode(tab: Tab, address: string, init: RequestInit, ms: number): Promise<Fetched> {
  const late = AbortSignal.timeout(ms);
  try {
    const signal = init.signal ? AbortSignal.any([init.signal, late]) : late;
    const { url, status, statusText, headers, body } = await answerTo(new Request(address, init), tab, signal, ms);
    const text = decodeBody(body, headers.get("content-type"));
    return {
      ok: status >= 200 && status < 300,
      status,
      statusText,
      url,
      headers: Object.fromEntries(headers),
      body: text,
    };
  } catch (error) {
    return settle({ problem: problemOf(error), isLate: late.aborted });
  }
}

export async function fetchInPage(
  page: Page,
  url: string,
  init: RequestInit,
  ms: number,
  asBytes = false,
): Promise<Fetched> {
  const headers = [...new Headers(init.headers)];
  const isForm = init.body instanceof URLSearchParams;
  if (isForm) headers.unshift(["content-type", "application/x-www-form-urlencoded"]);
  const portable = {
    ...init,
    headers: Object.fromEntries(headers),
    body: isForm ? String(init.body) : init.body,
    signal: undefined,
  };
  const read = `(response) => (${readInPage})(response, ${asBytes ? undefined : charsetOf})`;
  const source = `(${request})(${read}, ...${literal([url, portable, ms])})`;
  const send = async () => settle((await evaluate(page, source, new Operation(ms + 1000))) as Outcome);
  if (!isWrite(init.method)) return send();
  return recorded(page, { call: "fetch", value: `${init.method?.toUpperCase()} ${url.split(/[?#]/)[0]}` }, (step) => {
    step?.replayAs({ obstacle: "the script sent this request itself, and its body is not recorded" });
    return send();
  });
}
