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
