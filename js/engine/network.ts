// A page's requests as they happen, and whether any is open.
import { TimeoutError } from "../cdp/errors.js";
import { ABANDONED, Operation } from "../cdp/operation.js";
import type { Event, Session } from "../cdp/session.js";
import type { OpenRequest } from "../host/protocol.js";
import { encodeBody } from "./charset.js";
import { ENDINGS, type Exchange, EXCHANGE_EVENTS, ExchangeLog, headersOf, type Stage } from "./history/exchanges.js";
import { exchanges } from "./history/history.js";
import type { Page } from "./page.js";

const IDLE_MS = 500;
const TRAFFIC = ["Network.requestWillBeSent", ...ENDINGS, "Page.frameNavigated", "Page.frameDetached"] as const;
/** What chunks and compression may add to a body that is empty. */
const MOST_FRAMING_BYTES = 64;
const LARGEST_BODY = 128 << 20;
const NETWORK_ON = { maxResourceBufferSize: LARGEST_BODY, maxTotalBufferSize: 2 * LARGEST_BODY };

export class Network {
  readonly #page: Page;
  #enabledOn: Session | undefined;
  /** Where the host does not know which requests are open, they are followed from the first call that may cause one. */
  #traffic: Traffic | undefined;

  constructor(page: Page) {
    this.#page = page;
  }

  enable(): void {
    const { session, browser, targetId } = this.#page;
    if (this.#enabledOn === session) return;
    this.#enabledOn = session;
    if (!browser.hub?.ready.history) this.#traffic = new Traffic(session);
    if (browser.hub) browser.hub.tell("shareNetwork", { target: targetId, session: session.id as string });
    else session.tell("Network.enable", NETWORK_ON);
  }

  /** Returns the function that stops listening. */
  listen(listener: (stage: Stage, exchange: Exchange) => void): () => void {
    const log = new ExchangeLog(listener);
    this.enable();
    return this.#page.session.on(EXCHANGE_EVENTS, (event) => log.follow(event));
  }

  async becomesIdle(operation: Operation, idleMs = IDLE_MS): Promise<boolean> {
    const { session, browser, targetId } = this.#page;
    this.enable();
    const traffic = this.#traffic ?? new Traffic(session);
    try {
      if (!this.#traffic)
        await traffic.addEarlier(operation.race(browser.needHub("history").ask("openRequests", { target: targetId })));
      operation.waitingFor = "requests are still open";
      for (;;) {
        if (traffic.isBusy && !(await session.waitFor(TRAFFIC, () => !traffic.isBusy, operation))) return false;
        const hasTime = operation.left >= idleMs;
        if (!traffic.isBusy && !(await session.waitFor(TRAFFIC, () => traffic.isBusy, operation.atMost(idleMs))))
          return hasTime;
      }
    } finally {
      if (!this.#traffic) traffic.stop();
    }
  }

  /** Until a request that is still out has its response, or has ended. */
  async awaiting(exchange: Exchange, part: "response" | "ending", timeout: number): Promise<void> {
    const hasIt = () => exchange[part] ?? exchange.ending ?? exchange.isRedirect;
    if (hasIt() || exchange.messages) return;
    const operation = new Operation(timeout);
    const session = await this.#page.attach(operation);
    const { requestId } = exchange.sent;
    const log = new ExchangeLog(() => {}, exchange);
    const abandoned = new AbortController();
    this.enable();
    const arrival = session.waitFor(
      EXCHANGE_EVENTS,
      (event) => {
        if (event.params.requestId === requestId) log.follow(event);
        return hasIt();
      },
      operation.until(abandoned.signal),
    );
    // It may have come while nobody listened.
    const recorded = this.#page.browser.hub?.ready.history ? await exchanges(this.#page, true, operation) : [];
    const { response, ending, isRedirect } =
      recorded.find(({ sent }) => sent.requestId === requestId && sent.request.url === exchange.sent.request.url) ?? {};
    if (!hasIt()) Object.assign(exchange, { response: response ?? exchange.response, ending, isRedirect });
    if (hasIt()) abandoned.abort(ABANDONED);
    if (!(await arrival) && !hasIt()) throw new TimeoutError(`the request was still out after ${timeout} ms`);
  }

  /** Waits for the end of the response first. */
  async bodyOf(exchange: Exchange, timeout: number): Promise<Buffer> {
    const operation = new Operation(timeout);
    const { requestId } = exchange.sent;
    if (exchange.isRedirect) throw new Error("a redirect has no body");
    const session = await this.#page.attach(operation);
    const read = () => session.send("Network.getResponseBody", { requestId }, operation);
    if (!exchange.ending) {
      this.enable();
      const isItsEnd = ({ params }: Event<(typeof ENDINGS)[number]>) =>
        params.requestId === requestId && (exchange.ending = params);
      const abandoned = new AbortController();
      const ended = session.waitFor(ENDINGS, isItsEnd, operation.until(abandoned.signal));
      // It may have ended while nobody listened.
      const isOver = await this.#hasEnded(exchange);
      if (isOver) abandoned.abort(ABANDONED);
      if (!(await ended) && !isOver) throw new TimeoutError(`the response's body did not end within ${timeout} ms`);
    }
    if (exchange.ending && "errorText" in exchange.ending)
      throw new Error(`the response's body did not arrive: ${exchange.ending.errorText}`);
    const { body, base64Encoded } = await read().catch((cause: unknown) => {
      if (!(cause instanceof Error) || !/evicted|No (resource|data) /.test(cause.message)) throw cause;
      throw new Error(
        "the browser does not have that response's body: it is over 128 MiB, or the page has navigated or loaded much since. Request it again with page.fetch(url, { saveAs })",
      );
    });
    if (body === "" && hadBody(exchange))
      throw new Error(
        "the page read that response as a Blob, of which the browser keeps no copy. Request it again with page.fetch(url)",
      );
    // The browser hands over what it takes for text decoded.
    return base64Encoded
      ? Buffer.from(body, "base64")
      : encodeBody(body, headersOf(exchange.response?.headers)["content-type"]);
  }

  async #hasEnded({ sent }: Exchange): Promise<boolean> {
    if (this.#traffic) return !this.#traffic.isOpen(sent.requestId);
    const open = await this.#page.browser.needHub("history").ask("openRequests", { target: this.#page.targetId });
    return !open.some((request) => request.requestId === sent.requestId);
  }
}

function hadBody({ sent, response, ending }: Exchange): boolean {
  if (!response || sent.request.method === "HEAD") return false;
  const length = Object.entries(response.headers).find(([name]) => name.toLowerCase() === "content-length")?.[1];
  const received = ending && "encodedDataLength" in ending ? ending.encodedDataLength - response.encodedDataLength : 0;
  const isEncoded = Object.keys(response.headers).some((name) => name.toLowerCase() === "content-encoding");
  return received > MOST_FRAMING_BYTES || (Number(length) > 0 && !isEncoded && response.status === 200);
}

class Traffic {
  readonly stop: () => void;
  readonly #open = new Map<string, OpenRequest>();
  #ended: Set<string> | undefined;

  constructor(session: Session) {
    this.stop = session.on(TRAFFIC, (event) => this.#follow(event));
  }

  /** A stream never ends, a worker's script ends in another session, and an icon is the browser's own request. */
  get isBusy(): boolean {
    for (const { loaderId, type } of this.#open.values())
      if (loaderId && type !== "EventSource" && type !== "Other") return true;
    return false;
  }

  isOpen(requestId: string): boolean {
    return this.#open.has(requestId);
  }

  async addEarlier(earlier: Promise<OpenRequest[]>): Promise<void> {
    const ended = (this.#ended = new Set());
    for (const request of await earlier) if (!ended.has(request.requestId)) this.#open.set(request.requestId, request);
    this.#ended = undefined;
  }

  #follow({ method, params }: Event<(typeof TRAFFIC)[number]>): void {
    if (method === "Network.requestWillBeSent") {
      const { requestId, loaderId, frameId, type } = params;
      this.#open.set(requestId, { requestId, loaderId, frameId: frameId ?? null, type: type ?? null });
    } else if ("requestId" in params) {
      this.#open.delete(params.requestId);
      this.#ended?.add(params.requestId);
    } else {
      // The end of a request is not always announced once its document has gone.
      const hasGone = (request: OpenRequest) =>
        "frame" in params
          ? !params.frame.parentId && request.loaderId !== params.frame.loaderId
          : request.frameId === params.frameId;
      for (const [id, request] of this.#open) if (hasGone(request)) this.#open.delete(id);
    }
  }
}
