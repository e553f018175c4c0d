// Whether a text fits what a selector asks for.
import { collapse } from "../model/spelling.js";
import type { Pattern } from "../types.js";

export function fits(text: string | null, pattern: Pattern): boolean {
  if (text === null) return false;
  if ("source" in pattern) {
    const expression = new RegExp(pattern.source, pattern.flags);
    return plain(text).search(expression) >= 0 || text.search(expression) >= 0;
  }
  const [found, wanted] = [plain(text), plain(pattern.text)];
  const spell = (some: string) => (pattern.ignoreCase ? some.toLowerCase() : some);
  return pattern.exact ? spell(found) === spell(wanted) : spell(found).includes(spell(wanted));
}

/** Without soft hyphens and spaces of no width, which nobody sees. */
function plain(text: string): string {
  return collapse(text.replace(/[\u00ad\u200b]/g, ""));
}

/** The shown spelling takes styles to find, so it is tried only where it can match. */
export function fitsEitherSpelling(spell: (shown: boolean) => string, pattern: Pattern): boolean {
  const source = spell(false);
  if (fits(source, pattern)) return true;
  const bare = (text: string) => text.replace(/[\^_~()]/g, "");
  const mayFit =
    "source" in pattern
      ? fits(source, { source: pattern.source, flags: `${pattern.flags.replace("i", "")}i` })
      : fits(bare(source).toUpperCase(), { text: bare(pattern.text).toUpperCase(), exact: pattern.exact });
  return mayFit && fits(spell(true), pattern);
}

export const LEAST_LIKENESS = 0.45;
const LONGEST_TEXT = 120;

/** From 0 to 1, whatever the case: one text holds the other, or they share pairs of letters. */
export function similarity(text: string, pattern: Pattern): number {
  const found = collapse(text).toLowerCase();
  const wanted = collapse(
    "text" in pattern ? pattern.text : pattern.source.replace(/\\.|[^\p{L}\p{N}]/gu, " "),
  ).toLowerCase();
  if (!found || !wanted || found.length > LONGEST_TEXT) return 0;
  const [shorter, longer] = found.length < wanted.length ? [found, wanted] : [wanted, found];
  if (longer.includes(shorter) && shorter.length > 2) return 0.6 + (0.4 * shorter.length) / longer.length;
  const pairs = Array.from({ length: shorter.length - 1 }, (_, at) => shorter.slice(at, at + 2));
  return (2 * pairs.filter((pair) => longer.includes(pair)).length) / (shorter.length + longer.length - 2 || 1);
}
