// Requests that are made from a page, with its cookies, and the same from Node.
import { TimeoutError } from "../cdp/errors.js";
import { Operation } from "../cdp/operation.js";
import { printable } from "../core.js";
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

/** Runs in Node and, as source text, in the page. */
async function request(
  send: typeof fetch,
  address: string,
  init: RequestInit,
  ms: number,
  asBytes: boolean,
): Promise<Outcome> {
  const late = AbortSignal.timeout(ms);
  const toBase64 = (blob: Blob) =>
    new Promise<string>((resolve, reject) => {
      const reader = new FileReader();
      reader.addEventListener("load", () => resolve((reader.result as string).replace(/^data:.*,|^data:$/, "")));
      reader.addEventListener("error", () => reject(reader.error));
      reader.readAsDataURL(blob);
    });
  try {
    const response = await send(address, {
      ...init,
      signal: init.signal ? AbortSignal.any([init.signal, late]) : late,
    });
    const { ok, status, statusText, url } = response;
    const body = asBytes ? await toBase64(await response.blob()) : await response.text();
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
  return settle(await request(builtInFetch, url, init, ms, false));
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
  const source = `(${request})(fetch, ...${literal([url, portable, ms, asBytes])})`;
  return settle((await evaluate(page, source, new Operation(ms + 1000))) as Outcome);
}
