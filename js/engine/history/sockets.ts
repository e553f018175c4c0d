// Puts the browser's events about WebSockets together, each as one request with its messages.
import type { Protocol } from "../../cdp/protocol.js";
import type { Event } from "../../cdp/session.js";
import type { Exchange } from "./exchanges.js";

export const SOCKET_EVENTS = [
  "Network.webSocketCreated", "Network.webSocketWillSendHandshakeRequest", "Network.webSocketHandshakeResponseReceived",
  "Network.webSocketFrameSent", "Network.webSocketFrameReceived", "Network.webSocketFrameError", "Network.webSocketClosed",
] as const; // prettier-ignore
export type SocketEvent = Event<(typeof SOCKET_EVENTS)[number]>;

/** As Chromium writes them into a HAR. */
export interface SocketMessage {
  type: "send" | "receive";
  /** In seconds since 1970. */
  time: number;
  /** 1 for text, and 2 for bytes, whose `data` is in base64. */
  opcode: number;
  data: string;
}

export function isSocketEvent(event: { method: string }): event is SocketEvent {
  return event.method.startsWith("Network.webSocket");
}

export class SocketLog {
  readonly #open = new Map<string, Exchange>();
  readonly #tell: (socket: Exchange) => void;

  constructor(tell: (socket: Exchange) => void) {
    this.#tell = tell;
  }

  follow({ method, params }: SocketEvent): void {
    const { requestId } = params;
    if (method === "Network.webSocketCreated") {
      const sent = {
        requestId,
        type: "WebSocket" as const,
        timestamp: 0,
        wallTime: Date.now() / 1000,
        request: { url: params.url },
      };
      const socket = { sent, messages: [] };
      this.#open.set(requestId, socket);
      return this.#tell(socket);
    }
    const socket = this.#open.get(requestId);
    if (!socket) return;
    const { sent } = socket;
    const { timestamp } = params;
    if (method === "Network.webSocketWillSendHandshakeRequest") {
      Object.assign(sent, { timestamp, wallTime: params.wallTime, request: { ...sent.request, ...params.request } });
    } else if (method === "Network.webSocketHandshakeResponseReceived") {
      socket.response = { ...params.response, url: sent.request.url } as Protocol.Network.Response;
    } else if (method === "Network.webSocketFrameError") {
      socket.ending = { requestId, timestamp, type: "WebSocket", errorText: params.errorMessage };
    } else if (method === "Network.webSocketClosed") {
      socket.ending ??= { requestId, timestamp, encodedDataLength: 0 };
    } else {
      const { opcode, payloadData: data } = params.response;
      const type = method === "Network.webSocketFrameSent" ? "send" : "receive";
      socket.messages?.push({ type, time: sent.wallTime + timestamp - sent.timestamp, opcode, data });
    }
  }
}
