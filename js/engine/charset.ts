// A body's text, in the charset that it declares. Node's own TextDecoder gets several wrong, windows-1252 among them.
// The library is imported at once, since a bundler cannot put a later import into one file.
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";

const UTF_8 = /^utf-?8$/i;
/** A declaration in the markup must come this early. */
const HEAD = 1024;

/** By the header, else by the markup, else UTF-8. It also runs in a page, as source text. */
export function charsetOf(contentType: string | null | undefined, head: Uint8Array): string {
  const type = contentType ?? "";
  const named = /;\s*charset\s*=\s*["']?([\w.:-]+)/i.exec(type)?.[1];
  if (named) return named;
  const start = String.fromCharCode(...head).replace(/<!--[^]*?(-->|$)/g, "");
  const inHtml = /html/i.test(type) ? /<meta\s[^>]*?charset\s*=\s*["']?([\w.:-]+)/i.exec(start)?.[1] : undefined;
  const inXml = /xml/i.test(type) ? /^<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)/.exec(start)?.[1] : undefined;
  // Markup that could be read as ASCII is not UTF-16, whatever it says.
  return (inXml ?? inHtml)?.replace(/^utf-16.*/i, "") || "utf-8";
}

/** As in a browser, a byte order mark outranks the declaration, and an unknown charset counts as UTF-8. */
export function decodeBody(bytes: Uint8Array, contentType: string | null | undefined): string {
  return legacyHookDecode(bytes, normalizeEncoding(charsetOf(contentType, bytes.subarray(0, HEAD))) ?? "utf-8");
}

function isAscii(text: string): boolean {
  return Buffer.byteLength(text) === text.length;
}

function charsetOfText(text: string, contentType: string | undefined): string {
  return charsetOf(contentType, Buffer.from(text.slice(0, HEAD)));
}

function encode(text: string, charset: string): Buffer | undefined {
  if (charset === "utf-16le") return Buffer.from(text, "utf16le");
  if (charset === "utf-16be") return Buffer.from(text, "utf16le").swap16();
  const createEncoder = /^(big5|euc-|gb|iso-2022|shift_jis)/.test(charset)
    ? createMultibyteEncoder
    : createSinglebyteEncoder;
  try {
    return Buffer.from(createEncoder(charset)(text));
  } catch {
    return undefined;
  }
}

/** The bytes of a body that the browser has decoded. Where its charset cannot hold it, they are UTF-8 with its mark. */
export function encodeBody(text: string, contentType = ""): Buffer {
  const label = charsetOfText(text, contentType);
  const charset = normalizeEncoding(label);
  if (charset && charset !== "utf-8") return encode(text, charset) ?? Buffer.from(`\ufeff${text}`);
  // The browser takes plain text that declares no known charset for windows-1252, also where it is UTF-8.
  const wasGuessed = /^text\/(?!html|xml|javascript)/i.test(contentType) && !/utf-?8/i.test(contentType);
  const original = wasGuessed && !isAscii(text) ? encode(text, "windows-1252") : undefined;
  return original && process.getBuiltinModule("node:buffer").isUtf8(original) ? original : Buffer.from(text);
}

/** A script's text is sent as UTF-8, so a type under which it would be read otherwise is corrected. */
export function labelledAsUtf8(contentType: string, text: string): string {
  const isGuessed = !isAscii(text) && /^text\/[^;]*$/i.test(contentType);
  if (UTF_8.test(charsetOfText(text, contentType)) && !isGuessed) return contentType;
  return `${contentType.replace(/;\s*charset\s*=[^;]*/i, "")}; charset=utf-8`;
}
