/** Text as people save it: UTF-8 or UTF-16 with any byte order mark, and any line ends. */
export function decodeText(bytes: Uint8Array): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}

export function readText(path: string): string {
  return decodeText(process.getBuiltinModule("node:fs").readFileSync(path));
}
