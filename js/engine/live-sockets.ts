// A page's WebSockets as they open, with Playwright's methods.
import type { EventEmitter } from "node:events";
import { SOCKET_EVENTS } from "./history/sockets.js";
import type { Page } from "./page.js";
import { printingAs } from "./printing.js";

/** Its events are `framesent`, `framereceived`, `socketerror` and `close`. */
export interface LiveSocket extends EventEmitter {
  url(): string;
  isClosed(): boolean;
  waitForEvent(event: string, options?: Accepts | { predicate?: Accepts; timeout?: number }): Promise<unknown>;
}

type Accepts = (payload: unknown) => unknown;

const BINARY = 2;

function socketAt(url: string, usualTimeout: number): LiveSocket {
  const events = process.getBuiltinModule("node:events");
  const emitter = new events.EventEmitter();
  let isClosed = false;
  emitter.once("close", () => (isClosed = true));
  const waitForEvent: LiveSocket["waitForEvent"] = async (event, given = {}) => {
    const { predicate = () => true, timeout = usualTimeout } =
      typeof given === "function" ? { predicate: given } : given;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), timeout);
    try {
      for await (const [payload] of events.on(emitter, event, { signal: late.signal }))
        if (await predicate(payload)) return payload;
    } catch (error) {
      throw late.signal.aborted ? new Error(`the WebSocket had no ${event} within ${timeout} ms`) : error;
    } finally {
      clearTimeout(timer);
    }
  };
  return printingAs(Object.assign(emitter, { url: () => url, isClosed: () => isClosed, waitForEvent }), () => ({
    url,
  }));
}

/** It goes on until the session ends: whoever has been given a socket expects its frames. */
export function followSockets(page: Page): void {
  const open = new Map<string, LiveSocket>();
  page.network.enable();
  page.session.on(SOCKET_EVENTS, ({ method, params }) => {
    const { requestId } = params;
    if (method === "Network.webSocketCreated" && page.events.has("websocket")) {
      open.set(requestId, socketAt(params.url, page.browser.usualOperation().timeout));
      page.events.emit("websocket", open.get(requestId) as LiveSocket);
    }
    const socket = open.get(requestId);
    if (method === "Network.webSocketFrameError") socket?.emit("socketerror", params.errorMessage);
    if (method === "Network.webSocketClosed" && open.delete(requestId)) socket?.emit("close", socket);
    if (method !== "Network.webSocketFrameSent" && method !== "Network.webSocketFrameReceived") return;
    const { opcode, payloadData } = params.response;
    const payload = opcode === BINARY ? Buffer.from(payloadData, "base64") : payloadData;
    socket?.emit(method === "Network.webSocketFrameSent" ? "framesent" : "framereceived", { payload });
  });
}
