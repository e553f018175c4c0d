// The parts of a text that change while the thing stays the same: clocks and amounts. `Intl` knows their words.
import { SHORT_WHILE_AGO } from "../../lexicon/words.js";

interface Patterns {
  clock: RegExp;
  months: Set<string>;
}

const UNITS = ["second", "minute", "hour", "day", "week", "month", "year"] as const;
/** Each stands for a plural form in some language. */
const COUNTS = [1, 2, 5, 21];
const STOPWATCH = String.raw`\b\d+:\d\d:\d\d\b`;
/** A short number alone, in brackets, after a colon or in "2 / 5"; money; a decimal; a percentage. */
const AMOUNT =
  /^\W*\d{1,3}\W*$|\(\d{1,3}\+?\)|(?<=: ?)-?\d{1,3}(?!\d)|\d{1,3} ?\/ ?\d{1,3}(?![\d/])|\p{Sc} ?-?\d[\d.,]*|\d[\d.,]* ?[\p{Sc}%]|(?<![\d.,])\d+[.,]\d\d?(?![\d.,])/gu;
/** As in "3 items" and "1 to 10 of 57". */
const COUNT = /(?<![\p{L}\d#.,-])\d{1,3}(?:(?: ?[-–] ?| \p{Ll}{1,3} )\d{1,5})*(?:(?<=\D\d+)(?!\d)| ?(\p{L}+))/gu;

const byLanguage = new Map<string, Patterns>();

function patternsOf(language: string): Patterns {
  const phrases = new Set<string>();
  const months = new Set<string>();
  for (const locale of new Set([language, "en"])) {
    for (const style of ["long", "short"] as const) {
      const format = new Intl.RelativeTimeFormat(locale, { style });
      for (const unit of UNITS)
        for (const count of COUNTS) phrases.add(format.format(-count, unit)).add(format.format(count, unit));
      const month = new Intl.DateTimeFormat(locale, { month: style });
      for (let at = 0; at < 12; at++)
        months.add(
          month
            .format(new Date(2001, at, 15))
            .toLowerCase()
            .replace(".", ""),
        );
    }
  }
  const sources = [...phrases].map((phrase) => phrase.replace(/[.()]/g, "\\$&?").replace(/\p{Nd}+/gu, "\\p{Nd}+"));
  const longestFirst = [...new Set(sources)].toSorted((one, other) => other.length - one.length);
  return { clock: new RegExp([...longestFirst, SHORT_WHILE_AGO().source, STOPWATCH].join("|"), "giu"), months };
}

function patternsFor(language: string): Patterns {
  // A page may declare what is no language at all.
  const locale = /^[a-z]{2,3}(?=-|$)/i.exec(language)?.[0] ?? "en";
  if (!byLanguage.has(locale)) byLanguage.set(locale, patternsOf(locale));
  return byLanguage.get(locale) as Patterns;
}

export function withoutClocks(text: string, language: string): string {
  return text.replace(patternsFor(language).clock, "⏱");
}

const MOST_REMEMBERED = 5000;
/** The same few texts stand before many controls. */
const amountless = new Map<string, string>();

/** "Inbox (3)" stays the inbox, but "Order 3" does not stay that order, nor "3 mars" that day. */
export function withoutAmounts(text: string, language: string): string {
  const key = `${language}\n${text}`;
  if (amountless.size >= MOST_REMEMBERED) amountless.clear();
  if (!amountless.has(key)) amountless.set(key, maskAmounts(text, language));
  return amountless.get(key) as string;
}

function maskAmounts(text: string, language: string): string {
  const timeless = withoutClocks(text, language);
  if (!/\d/.test(timeless)) return timeless;
  const asCount = (whole: string, word: string | undefined) => {
    if (word === undefined) return /\d\D+\d/.test(whole) ? "#" : whole;
    // Only German counts things with a capital letter. The word's ending may be that of a plural.
    const isName = /^\p{Lu}/u.test(word) && !language.startsWith("de");
    return isName || patternsFor(language).months.has(word.toLowerCase()) ? whole : `# ${word.slice(0, 3)}`;
  };
  return timeless.replace(AMOUNT, "#").replace(COUNT, asCount);
}

export function withoutDigits(text: string): string {
  return text.replace(/\d+/g, "#");
}
