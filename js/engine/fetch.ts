// Requests that are made from a page, with its cookies, and the same from Node.
import { TimeoutError } from "../cdp/errors.js";
import { Operation } from "../cdp/operation.js";
import { printable } from "../core.js";
import { charsetOf, decodeBody } from "./charset.js";
import { evaluate } from "./evaluate.js";
import type { Page } from "./page.js";
import { literal } from "./source.js";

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

async function readInNode(response: Response): Promise<string> {
  return decodeBody(new Uint8Array(await response.arrayBuffer()), response.headers.get("content-type"));
}

/** Runs in Node and, as source text, in the page. */
async function request(
  send: typeof fetch,
  read: (response: Response) => Promise<string>,
  address: string,
  init: RequestInit,
  ms: number,
): Promise<Outcome> {
  const late = AbortSignal.timeout(ms);
  try {
    const response = await send(address, {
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

export async function fetchInNode(url: string, init: RequestInit, ms: number): Promise<Fetched> {
  return settle(await request(builtInFetch, readInNode, url, init, ms));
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
  const source = `(${request})(fetch, ${read}, ...${literal([url, portable, ms])})`;
  return settle((await evaluate(page, source, new Operation(ms + 1000))) as Outcome);
}
