// The requests that have failed while a list was paged or scrolled, and that may have been for its rows.
import { type Exchange, failureOf } from "../history/exchanges.js";
import type { Page } from "../page.js";

export interface Failure {
  /** Such as "GET https://shop.example/orders answered HTTP 429". */
  words: string;
  /** The tab itself was sent there. */
  isNavigation: boolean;
  /** It reads from the page's own site, or has worked before. */
  looksLikeData: boolean;
}

function siteOf(url: string): string {
  return URL.parse(url)?.hostname.split(".").slice(-2).join(".") ?? "";
}

export class Failures {
  readonly stop: () => void;
  /** By endpoint, since the last rows came. */
  readonly #recent = new Map<string, Failure>();
  /** Rows have come although these failed, as they do when a tracker is blocked. */
  readonly #harmless = new Set<string>();
  readonly #working = new Set<string>();

  constructor(page: Page) {
    this.stop = page.network.listen((stage, exchange) => {
      if (stage === "response" || stage === "requestfailed") this.#note(exchange, page.targetId);
    });
  }

  get latest(): Failure | undefined {
    const all = [...this.#recent.values()];
    return all.find(({ isNavigation }) => isNavigation) ?? all.at(-1);
  }

  #note(exchange: Exchange, top: string): void {
    const { sent, response } = exchange;
    const failure = failureOf(exchange);
    if (!["Document", "Fetch", "XHR"].includes(sent.type ?? "") || failure === "net::ERR_ABORTED") return;
    // A query may hold a token.
    const address = (sent.request.url ?? "").replace(/[?#].*/s, "").replace(/\/\/[^/]*@/, "//");
    const endpoint = address.replace(/\d+(?=\/?$)/, "");
    const status = response?.status ?? 0;
    const outcome = status >= 400 ? `answered HTTP ${status}` : failure && `failed with ${failure}`;
    const isOwnRead =
      sent.request.method === "GET" && "documentURL" in sent && siteOf(String(sent.documentURL)) === siteOf(address);
    if (!outcome) {
      this.#working.add(endpoint);
      this.#recent.delete(endpoint);
    } else if (!this.#harmless.has(endpoint))
      this.#recent.set(endpoint, {
        words: `${sent.request.method ?? "GET"} ${address} ${outcome}`,
        isNavigation: sent.type === "Document" && "frameId" in sent && sent.frameId === top,
        looksLikeData: isOwnRead || this.#working.has(endpoint),
      });
  }

  /** A whole page of rows has come, so what failed was not for them. */
  forgetAll(): void {
    for (const endpoint of this.#recent.keys()) this.#forget(endpoint);
  }

  /** Scrolling has brought rows, which may have been loaded before the request for more failed. */
  forgetUnrelated(): void {
    for (const [endpoint, { looksLikeData }] of this.#recent) if (!looksLikeData) this.#forget(endpoint);
  }

  #forget(endpoint: string): void {
    this.#harmless.add(endpoint);
    this.#recent.delete(endpoint);
  }
}
