// The one way out for a request that we send for a script: it goes as the tab's own do, and each redirect is judged anew.
import { messageOf, printable } from "../core.js";
import type { HubClient } from "../host/hub.js";
import type { Passage } from "../host/protocol.js";
import { exchange, type Incoming, type Outgoing } from "./wire.js";

export interface CookieJar {
  /** The value of the `Cookie` header. */
  read(url: string): Promise<string>;
  keep(response: Incoming): Promise<void>;
}

export interface Sending {
  /** Undefined on a host other than ours, which has no guards. */
  hub: HubClient | undefined;
  /** Without one, the selected space's active tab. */
  target: string | undefined;
  cookies?: CookieJar;
  /** With 0, a redirect is the response. */
  maxRedirects: number;
  signal: AbortSignal;
  /** How long a person has to approve it. */
  approvalMs: number;
}

export const USUAL_REDIRECTS = 20;
const LONGEST_SHOWN_BODY = 16 << 20;
const MASK = /(\[|%5B)secret( |\+|%20)[\w-]+(\]|%5D)/;
const UNGUARDED: Passage = { headers: {}, ignoresHttpsErrors: false, proxy: null };
/** These describe a connection or a body that is not the one that Node sends. */
const OF_THE_WIRE = ["host", "connection", "content-length", "transfer-encoding", "keep-alive", "upgrade"];

export function isRedirect({ status, headers }: Incoming): boolean {
  return [301, 302, 303, 307, 308].includes(status) && headers.has("location");
}

/** A name with several addresses fails with an error for each, and no message of its own. */
export function problemOf(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}

async function clear({ method, url, headers, body }: Outgoing, { hub, target, approvalMs }: Sending): Promise<Passage> {
  if (!/^https?:$/.test(url.protocol)) throw new Error(`only http: and https: can be requested, not ${url.protocol}`);
  if (!hub) return UNGUARDED;
  const write = {
    method,
    url: url.origin + url.pathname + url.search,
    contentType: headers.get("content-type") ?? "",
    body: (hub.ready.guards.length > 0 && body?.toString("utf8", 0, LONGEST_SHOWN_BODY)) || "",
    isCut: (body?.length ?? 0) > LONGEST_SHOWN_BODY,
  };
  return hub.ask("clearRequest", { space: hub.selectedSpace, target, write, waitMs: Math.ceil(approvalMs) });
}

function redirected({ method, url, headers: earlier, body }: Outgoing, { status, headers: told }: Incoming): Outgoing {
  // Node reads a header as Latin-1, and a browser this one as UTF-8.
  const next = new URL(Buffer.from(told.get("location") ?? "", "latin1").toString(), url);
  const headers = new Headers(earlier);
  headers.delete("cookie");
  if (next.origin !== url.origin) headers.delete("authorization");
  const becomesGet = status === 303 ? method !== "HEAD" : status < 303 && method === "POST";
  if (becomesGet) headers.delete("content-type");
  return { method: becomesGet ? "GET" : method, url: next, headers, body: becomesGet ? undefined : body };
}

/** The script has only the mask of a secret, and the server would take that for the value. */
function expectNoMask({ url, headers, body }: Outgoing): void {
  const [mask] = MASK.exec([url.href, ...headers.values(), body?.toString("latin1")].join("\n")) ?? [];
  if (mask)
    throw new Error(
      `it holds the mask ${printable(mask)}, so it was not sent. Let the page send it, as route.continue() does`,
    );
}

export async function sendOut(first: Outgoing, sending: Sending): Promise<Incoming> {
  expectNoMask(first);
  if (process.permission)
    throw new Error("a confined script (--confine) opens no connection. Use fetch() inside page.evaluate()");
  const { cookies, maxRedirects, signal } = sending;
  for (let outgoing = first, left = maxRedirects; ; left--) {
    const passage = await clear(outgoing, sending);
    const { href, username, password } = outgoing.url;
    const headers = new Headers(outgoing.headers);
    for (const name of OF_THE_WIRE) headers.delete(name);
    const cookie = !headers.has("cookie") && (await cookies?.read(href));
    if (cookie) headers.set("cookie", cookie);
    if (username && !headers.has("authorization"))
      headers.set("authorization", `Basic ${btoa(unescape(`${username}:${password}`))}`);
    signal.throwIfAborted();
    const response = await exchange({ ...outgoing, headers }, passage, signal);
    await cookies?.keep(response);
    if (!isRedirect(response) || maxRedirects === 0) return response;
    if (left === 0) throw new Error("too many redirects");
    outgoing = redirected(outgoing, response);
  }
}

export function isWrite(method = "GET"): boolean {
  return !/^(GET|HEAD|OPTIONS)$/i.test(method);
}

/** For a request of the script's own. A write is a step of the record. */
export async function sendAsStep(outgoing: Outgoing, sending: Sending): Promise<Incoming> {
  const { method, url } = outgoing;
  const { hub, target } = sending;
  const record = (status: number | null, error: string | null) =>
    isWrite(method) &&
    hub?.tell("recordWrite", {
      space: hub.selectedSpace,
      target,
      sent: { method, url: url.origin + url.pathname, status, error },
    });
  try {
    const response = await sendOut(outgoing, sending);
    record(response.status, null);
    return response;
  } catch (error) {
    record(null, problemOf(error));
    throw error;
  }
}
