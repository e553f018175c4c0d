// How well some words fit a name. Case, spacing and kinds of quotes do not count, and a part of a word never fits.
import { escapeForPattern } from "../../record/volatile.js";
import { collapse, withoutGlyphs } from "../model/spelling.js";

/** The best first: the whole name, the name without signs or a count around it, and whole words within it. */
export type Fit = "whole" | "nearly" | "words";

const ELLIPSIS_AT_END = /(?<=\S.)\.{3}$/;
const AROUND_A_NAME = /^[^\p{L}\p{N}]+|( \(?\d+\+?\)?)?[^\p{L}\p{N}+#]*$/gu;
/** Longer texts are searched only around the words. */
const REACH = 40;

let segmenter: Intl.Segmenter | undefined;

export function plainOf(text: string): string {
  const unified = withoutGlyphs(text)
    .normalize("NFKC")
    .replace(/[\u00ad\u200b-\u200f\u2066-\u2069]|~~/g, "");
  const quotes = /\p{L}/u.test(unified) ? /["`‘’‚“”„«»]/g : /["‘’“”]/g;
  return collapse(unified.replace(quotes, "'")).toLowerCase();
}

function holdsWords(text: string, words: string): boolean {
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
    // Segmenting is slow, and spaces need none.
    if ((text[at - 1] ?? " ") === " " && (text[at + words.length] ?? " ") === " ") return true;
    segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
    const from = Math.max(at - REACH, 0);
    // For a reader, an underscore separates words as a space does.
    const near = `${text.slice(from, at + words.length + REACH).replaceAll("_", " ")} `;
    const segments = segmenter.segment(near);
    const isEdge = (place: number) => segments.containing(place - from)?.index === place - from;
    if (isEdge(at) && isEdge(at + words.length)) return true;
  }
  return false;
}

/** Both are plain. A look ends a text that it has clipped with an ellipsis. */
export function fitOf(name: string, words: string): Fit | undefined {
  if (name === "" || words === "") return undefined;
  if (name === words) return "whole";
  if (name.length < words.length + REACH) {
    const tight = (text: string) => text.replace(/(?<=\p{L})_(?=\p{L})|(?<!\d) | (?!\d)/gu, "");
    const core = name.replace(AROUND_A_NAME, "");
    if (tight(name) === tight(words) || core === words || name === words.replace(/ ?[:*]+$/, "")) return "nearly";
  }
  const start = words.replace(ELLIPSIS_AT_END, "");
  return holdsWords(name, words) || (start !== words && name.startsWith(start)) ? "words" : undefined;
}

/** Whether the words are all of the name, apart from signs or a count around it. Both are plain. */
export function isWholeName(name: string, words: string): boolean {
  const fit = fitOf(name, words);
  return fit === "whole" || fit === "nearly";
}

/** Whether the words stand only within a longer identifier, as "build-2" does in "build-2-old". Both are plain. */
export function isOnlyInIdentifier(name: string, words: string): boolean {
  if (!/\S[-_]\S/.test(words)) return false;
  const places = [...name.matchAll(new RegExp(escapeForPattern(words), "g"))].map(({ index }) => index);
  const isJoined = (at: number) =>
    /[\p{L}\p{N}][-_]$/u.test(name.slice(0, at)) || /^[-_][\p{L}\p{N}]/u.test(name.slice(at + words.length));
  return places.length > 0 && places.every(isJoined);
}
