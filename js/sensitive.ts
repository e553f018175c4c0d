// Whether a name says that its value is sensitive. The keeper owns the patterns, and reads names in the same way.
import { HARMLESS, SENSITIVE } from "./host/sensitive-names.js";

const LONGEST_NAME = 200;

/** In lower case, with a blank between them. */
export function wordsOf(name: string): string {
  return (name.slice(0, LONGEST_NAME).match(/[A-Z]+[a-z]*|[a-z]+|\d+/g) ?? []).join(" ").toLowerCase();
}

export function isSensitiveName(name: string): boolean {
  const words = wordsOf(name);
  return SENSITIVE.test(words) && !HARMLESS.test(words);
}
