// One HTTP exchange from Node, by the way that the hub has named. Node's `fetch` takes no proxy and no certificate setting.
import type { Agent, ClientRequest, IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { Passage, PassageProxy } from "../host/protocol.js";

export interface Outgoing {
  method: string;
  url: URL;
  headers: Headers;
  body: Buffer | undefined;
}

export interface Incoming {
  url: string;
  status: number;
  statusText: string;
  headers: Headers;
  body: Buffer;
}

/** As in Chromium. */
const LARGEST_HEAD = 256 << 10;
/** Shorter than most servers keep a connection. */
const IDLE_MS = 4000;
const agents: Record<string, Agent> = {};

const http = () => process.getBuiltinModule("node:http");
const net = () => process.getBuiltinModule("node:net");

/** Rejects on an error, and when the signal ends the wait. */
async function eventOf<T extends unknown[]>(source: Socket | ClientRequest, name: string, signal: AbortSignal) {
  return (await process.getBuiltinModule("node:events").once(source, name, { signal })) as T;
}

function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, "");
}

function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === "https:" ? 443 : 80));
}

function tlsOptions(host: string, { ignoresHttpsErrors }: Passage) {
  return { servername: net().isIP(host) ? "" : host, ...(ignoresHttpsErrors && { rejectUnauthorized: false }) };
}

function secured(socket: Socket, host: string, passage: Passage): Socket {
  return process.getBuiltinModule("node:tls").connect({ socket, host, ...tlsOptions(host, passage) });
}

function authorizationOf({ authorization }: PassageProxy): Record<string, string> {
  return authorization ? { "proxy-authorization": authorization } : {};
}

async function passSocks(socket: Socket, { scheme }: PassageProxy, url: URL, signal: AbortSignal): Promise<void> {
  const read = async (count: number): Promise<Buffer> => {
    for (;;) {
      const bytes: Buffer | null = socket.read(count);
      if (bytes?.length === count) return bytes;
      if (bytes || socket.destroyed) throw new Error("the proxy closed the connection");
      await Promise.race([eventOf(socket, "readable", signal), eventOf(socket, "close", signal)]);
    }
  };
  const refused = () => new Error("the proxy refused the connection");
  const port = [portOf(url) >> 8, portOf(url) & 255];
  if (scheme === "socks4") {
    const { address } = await process.getBuiltinModule("node:dns").promises.lookup(hostOf(url), 4);
    socket.write(Buffer.from([4, 1, ...port, ...address.split(".").map(Number), 0]));
    if ((await read(8))[1] !== 90) throw refused();
    return;
  }
  socket.write(Buffer.from([5, 1, 0]));
  if ((await read(2))[1] !== 0) throw refused();
  const name = Buffer.from(hostOf(url));
  socket.write(Buffer.from([5, 1, 0, 3, name.length, ...name, ...port]));
  const [, status, , kind, length = 0] = await read(5);
  if (status !== 0) throw refused();
  // The rest of the proxy's own address, and its port.
  await read(kind === 1 ? 5 : kind === 4 ? 17 : length + 2);
}

async function passConnect(socket: Socket, proxy: PassageProxy, url: URL, signal: AbortSignal): Promise<void> {
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = { host: path, connection: "keep-alive", ...authorizationOf(proxy) };
  const asking = http().request({ method: "CONNECT", path, headers, createConnection: () => socket });
  const [{ statusCode }] = await eventOf<[IncomingMessage]>(asking.end(), "connect", signal);
  if (statusCode !== 200) throw new Error(`the proxy answered ${statusCode}`);
}

/** The options of a request that goes through `proxy`. */
async function byProxy(proxy: PassageProxy, url: URL, passage: Passage, signal: AbortSignal) {
  const plain = net().connect({ host: proxy.host, port: proxy.port, noDelay: true, signal });
  // Whoever waits for the socket hears of its error.
  await eventOf(
    plain.on("error", () => {}),
    "connect",
    signal,
  ).catch((error: Error) => Promise.reject(new Error(`the proxy cannot be reached: ${error.message}`)));
  const socket = proxy.scheme === "https" ? secured(plain, proxy.host, passage) : plain;
  const isSecure = url.protocol === "https:";
  if (proxy.scheme.startsWith("socks")) await passSocks(socket, proxy, url, signal);
  else if (isSecure) await passConnect(socket, proxy, url, signal);
  else
    return {
      createConnection: () => socket,
      path: url.origin + url.pathname + url.search,
      more: authorizationOf(proxy),
    };
  return { createConnection: () => (isSecure ? secured(socket, hostOf(url), passage) : socket), more: {} };
}

function directly(url: URL, passage: Passage) {
  const { Agent } = url.protocol === "https:" ? process.getBuiltinModule("node:https") : http();
  const host = hostOf(url);
  return {
    agent: (agents[url.protocol] ??= new Agent({ keepAlive: true, timeout: IDLE_MS })),
    protocol: url.protocol,
    // A browser takes every name under `localhost` for this machine, and the system may not.
    host: host.endsWith(".localhost") ? "localhost" : host,
    port: portOf(url),
    ...tlsOptions(host, passage),
    more: {},
  };
}

function decompressed(body: Buffer, encodings: string | null): Buffer {
  if (!encodings || body.length === 0) return body;
  const zlib = process.getBuiltinModule("node:zlib");
  return encodings.split(",").reduceRight((bytes, encoding) => {
    const name = encoding.trim().toLowerCase();
    if (name === "br") return zlib.brotliDecompressSync(bytes);
    const lenient = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
    // Some servers leave out the head of zlib's format.
    if (name === "deflate" && (bytes.readUInt8() & 15) !== 8) return zlib.inflateRawSync(bytes, lenient);
    return /^(x-gzip|gzip|deflate)$/.test(name) ? zlib.unzipSync(bytes, lenient) : bytes;
  }, body);
}

export async function exchange(outgoing: Outgoing, passage: Passage, signal: AbortSignal): Promise<Incoming> {
  const { method, url, body } = outgoing;
  const { more, ...way } = passage.proxy ? await byProxy(passage.proxy, url, passage, signal) : directly(url, passage);
  const request = http().request({
    method,
    path: url.pathname + url.search,
    maxHeaderSize: LARGEST_HEAD,
    signal,
    ...way,
    headers: {
      accept: "*/*",
      ...passage.headers,
      ...Object.fromEntries(outgoing.headers),
      ...more,
      ...(body && { "content-length": body.length }),
      host: url.host,
      "accept-encoding": outgoing.headers.has("range") ? "identity" : "gzip, deflate, br",
    },
  });
  // A later error also ends the response.
  request.on("error", () => {}).end(body);
  const [response] = await eventOf<[IncomingMessage]>(request, "response", signal);
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(response.headersDistinct))
    for (const value of values) headers.append(name, value);
  return {
    url: url.href,
    status: response.statusCode ?? 0,
    statusText: response.statusMessage ?? "",
    headers,
    body: decompressed(Buffer.concat(await response.toArray()), headers.get("content-encoding")),
  };
}
