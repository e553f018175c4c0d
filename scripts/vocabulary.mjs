// @ts-check
// Writes src/tokens/vocabulary.bin: the sorted FNV-1a hashes of the tokens of o200k_base that are not Latin text.
// The vocabulary is OpenAI's (MIT), as the package gpt-tokenizer ships it.
import { writeFileSync } from "node:fs";
import tokens from "gpt-tokenizer/bpeRanks/o200k_base";

/** The first byte, in UTF-8, of the characters after the Latin letters. */
const FIRST_LEAD_BYTE = 0xc9;

const hashes = tokens
  .map((token) => (typeof token === "string" ? Buffer.from(token) : Buffer.from(token)))
  .filter((bytes) => bytes.some((byte) => byte >= FIRST_LEAD_BYTE) || (bytes[0] ?? 0) >> 6 === 2)
  .map((bytes) => bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0, 0x811c9dc5))
  .toSorted((a, b) => a - b);
const file = Buffer.alloc(hashes.length * 4);
hashes.forEach((hash, index) => file.writeUInt32BE(hash, index * 4));
writeFileSync(new URL("../src/tokens/vocabulary.bin", import.meta.url), file);
