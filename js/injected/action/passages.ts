// Finds a passage by its words. This touches no page.
import { quote } from "../../printable.js";
import type { Passage } from "../types.js";

const MOST_LISTED = 5;
const AROUND = 20;
const WORD = /[\p{L}\p{N}_]/u;
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

function isWithinWord(text: string, place: number): boolean {
  return [text[place - 1], text[place]].every((sign = "") => WORD.test(sign) && !UNSPACED.test(sign));
}

/** The one passage that has the words, as they are or else with other spaces and quotes. Without one, it says why. */
export function onlyPassage(text: string, words: string): Passage | string {
  const exact = words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const loose = exact.replace(/\s+/g, "\\s+").replace(/['‘’]/g, "['‘’]").replace(/["“”]/g, '["“”]');
  const passagesOf = (source: string) =>
    [...text.matchAll(new RegExp(source, "g"))].map(({ index, 0: found }) => ({
      start: index,
      end: index + found.length,
    }));
  const isWhole = ({ start, end }: Passage) => !isWithinWord(text, start) && !isWithinWord(text, end);
  const ways = [exact, loose].map(passagesOf);
  const found = ways.map((some) => some.filter(isWhole)).find(({ length }) => length > 0) ?? [];
  const [only, second] = found;
  if (only && !second) return only;
  const listed = (only ? found : (ways[1] as Passage[])).slice(0, MOST_LISTED).map(({ start, end }) => {
    const line = text.slice(0, start).split("\n").length;
    return `\n  line ${line}: ${quote(text.slice(Math.max(start - AROUND, 0), end + AROUND).toWellFormed())}`;
  });
  if (only) return `${quote(words)} is there ${found.length} times. Give more words around one:${listed.join("")}`;
  return listed.length > 0
    ? `${quote(words)} is only a part of a word. Give all of that:${listed.join("")}`
    : `${quote(words)} is not in its text`;
}

/** The whole words of `before` that differ in `after`, with the text that takes their place. */
export function changedPart(before: string, after: string): Passage & { text: string } {
  const most = Math.min(before.length, after.length);
  let [start, kept] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (kept < most - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  const isInside = (text: string, place: number) =>
    isWithinWord(text, place) || /[\udc00-\udfff]/.test(text[place] ?? "");
  while (isInside(before, start) || isInside(after, start)) start--;
  while (isInside(before, before.length - kept) || isInside(after, after.length - kept)) kept--;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}
