// Writes requests as HAR 1.2: http://www.softwareishard.com/blog/har-12-spec/
import type { Protocol } from "../../cdp/protocol.js";
import { addon } from "../../core.js";
import { decodeBody } from "../charset.js";
import { CUT, type Exchange, failureOf, headersOf, type Reading, shownUrl } from "./exchanges.js";
import { HIDDEN, isSecretParameter, withoutSecretParameters, withoutSecretValues } from "./hiding.js";

const TEXT_TYPES = /^text\/|json|xml|javascript|urlencoded/;

export async function toHar(exchanges: Exchange[], reading: Reading, withBodies: boolean): Promise<object> {
  const entries = [];
  for (const exchange of exchanges.filter(({ sent }) => !/^(data|blob):/.test(sent.request.url ?? ""))) {
    const body =
      withBodies && exchange.ending && !exchange.messages
        ? await reading.body(exchange).catch(() => undefined)
        : undefined;
    entries.push(await entryOf(exchange, reading.showsSecrets, body));
  }
  return { log: { version: "1.2", creator: { name: "ego-native", version: addon().version() }, entries } };
}

async function entryOf(exchange: Exchange, showsSecrets: boolean, body: Buffer | undefined) {
  const { sent, response, ending } = exchange;
  const { method = "GET", url = "", postData } = sent.request;
  const asked = headersOf(exchange.wireRequestHeaders ?? sent.request.headers);
  const answered = headersOf(exchange.wireResponseHeaders ?? response?.headers);
  const listed = (headers: Record<string, string>) =>
    Object.entries(headersOf(headers, showsSecrets)).flatMap(([name, values]) =>
      values.split("\n").map((value) => ({ name, value })),
    );
  const cookies = (pairs: string[] = []) =>
    pairs
      .map((pair) => /^\s*([^=;]*)=?([^;]*)/.exec(pair) ?? [])
      .map(([, name = "", value = ""]) => ({ name, value: showsSecrets ? value : HIDDEN }));
  const shownText = (text: string) => (showsSecrets ? text : withoutSecretValues(text));
  const shownAddress = (address: string) => (showsSecrets ? address : withoutSecretParameters(shownUrl(address)));
  const httpVersion = response?.protocol?.toUpperCase().replace(/^H(\d)/, "HTTP/$1") ?? "HTTP/1.1";
  const mimeType = answered["content-type"] ?? response?.mimeType ?? "x-unknown";
  const size =
    ending && "encodedDataLength" in ending
      ? Math.max(ending.encodedDataLength - (response?.encodedDataLength ?? 0), 0)
      : -1;
  const text =
    body &&
    (TEXT_TYPES.test(mimeType)
      ? { text: shownText(decodeBody(body, mimeType)) }
      : { text: body.toString("base64"), encoding: "base64" });
  const timings = timingsOf(exchange, response?.timing);
  return {
    startedDateTime: new Date(sent.wallTime * 1000).toISOString(),
    time: timings.send + timings.wait + timings.receive,
    request: {
      method,
      url: shownAddress(url),
      httpVersion,
      cookies: cookies(asked.cookie?.split(";")),
      headers: listed(asked),
      queryString: [...(URL.canParse(url) ? new URL(url).searchParams : [])].map(([name, value]) => ({
        name,
        value: !showsSecrets && isSecretParameter(name) ? HIDDEN : shownText(value),
      })),
      postData:
        postData === undefined ? undefined : { mimeType: asked["content-type"] ?? "", text: shownText(postData) },
      headersSize: -1,
      bodySize: Number(asked["content-length"] ?? sizeOf(postData ?? "")),
    },
    response: {
      status: response?.status ?? 0,
      statusText: response?.statusText ?? "",
      httpVersion,
      cookies: cookies(answered["set-cookie"]?.split("\n")),
      headers: listed(answered),
      content: {
        size: body?.length ?? (ending && "dataLength" in ending ? ending.dataLength : undefined) ?? Math.max(size, 0),
        mimeType,
        ...text,
      },
      redirectURL: shownAddress(answered.location ?? ""),
      headersSize: -1,
      bodySize: size,
      comment: failureOf(exchange),
    },
    cache: {},
    timings,
    ...(exchange.messages && {
      _resourceType: "websocket",
      _webSocketMessages: exchange.messages.map((one) => ({ ...one, data: shownText(one.data) })),
    }),
  };
}

function sizeOf(text: string): number {
  return Buffer.byteLength(text.replace(CUT, "")) + Number(CUT.exec(text)?.[1] ?? 0);
}

function timingsOf({ sent, ending }: Exchange, timing: Protocol.Network.ResourceTiming | undefined) {
  const span = (from: number, to: number) => Math.max(Math.round((to - from) * 1000) / 1000, 0);
  const start = sent.timestamp * 1000;
  const answered = timing ? timing.requestTime * 1000 + timing.receiveHeadersEnd : start;
  return { send: 0, wait: span(start, answered), receive: ending ? span(answered, ending.timestamp * 1000) : 0 };
}
