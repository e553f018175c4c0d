import { expectDelay, expectOptions, expectString } from "../core.js";
import { Deadline } from "./deadline.js";
import { callSource, evaluateIn } from "./remote.js";
import { onUnblockedPage } from "./session.js";

export type FetchOptions = RequestInit & {
  /** In seconds. 20 by default. */
  timeout?: number;
};

const DEFAULT_SECONDS = 20;
const builtInFetch = globalThis.fetch;

/** Runs in Node and, as source text, in the page. */
async function fetchText(
  request: typeof fetch,
  url: string,
  init: RequestInit,
  ms: number,
): Promise<{ text?: string; problem?: string }> {
  const late = AbortSignal.timeout(ms);
  try {
    const response = await request(url, { ...init, signal: init.signal ? AbortSignal.any([init.signal, late]) : late });
    const text = await response.text();
    return response.ok ? { text } : { problem: `HTTP ${response.status} ${JSON.stringify(text.slice(0, 200))}` };
  } catch (error) {
    const { message, cause } = error as Error & { cause?: Error };
    return { problem: late.aborted ? `timed out after ${ms / 1000} s` : cause?.message || message };
  }
}

function fetcher(run: (url: string, init: RequestInit, ms: number) => ReturnType<typeof fetchText>) {
  return async (url: string | URL, options: FetchOptions = {}): Promise<string> => {
    expectOptions("options", options);
    const { timeout = DEFAULT_SECONDS, ...init } = options;
    const address = url instanceof URL ? url.href : expectString("url", url);
    const { text, problem } = await run(
      address,
      init,
      Math.ceil(expectDelay("timeout", expectDelay("timeout", timeout) * 1000)),
    );
    if (text === undefined) throw new Error(`${init.method ?? "GET"} ${address} failed: ${problem}`);
    return text;
  };
}

function fetchInPage(url: string, init: RequestInit, ms: number) {
  const headers = [...new Headers(init.headers)];
  const isForm = init.body instanceof URLSearchParams;
  if (isForm) headers.unshift(["content-type", "application/x-www-form-urlencoded"]);
  const portable = {
    ...init,
    headers: Object.fromEntries(headers),
    body: isForm ? String(init.body) : init.body,
    signal: undefined,
  };
  return onUnblockedPage((page) => {
    const call = callSource(`(...args) => (${fetchText})(fetch, ...args)`, url, portable, ms);
    return evaluateIn(page.within(new Deadline({ timeout: ms + 1000 })), call);
  });
}

/** Still the standard `fetch`, with two helpers that return the body's text. */
export const fetchHelper = Object.assign((...args: Parameters<typeof fetch>) => builtInFetch(...args), {
  server: fetcher((...args) => fetchText(builtInFetch, ...args)),
  browser: fetcher(fetchInPage),
});
