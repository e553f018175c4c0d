// Which option a choice means, and whether a widget shows it.
import { labelIn, listOfPaths, meantBy, type Namesake, withoutRepeats } from "../../injected/find/namesakes.js";
import { fitOf, plainOf } from "../../injected/find/phrases.js";
import type { OptionChoice } from "../../injected/types.js";
import { alternativesIn } from "../locator/targets.js";

export interface Candidate extends Namesake {
  title?: string;
  name?: string;
}

const BETWEEN_PARTS = / [-–—/|·>›»] |[,:] | ?[()<>] ?|(?<=\p{L}{3})\/(?=\p{L}{3})/u;

function plain(text: string): string {
  return text.normalize().replace(/\s+/g, " ").trim();
}

function folded(text: string): string {
  return plain(text).toLowerCase();
}

export function wordsFor({ valueOrLabel, label, value, index }: OptionChoice): string {
  return JSON.stringify(valueOrLabel ?? label ?? value ?? { index });
}

/** The options of the best way in which any matches. A part of a label never does: "Ire" is not "Ireland". */
export function matchesOf<T extends Candidate>(choice: OptionChoice, options: T[], firstIndex = 0): T[] {
  const matches = withoutRepeats(literalMatchesOf(choice, options, firstIndex));
  const path = choice.valueOrLabel;
  if (matches.length > 0 || path === undefined || labelIn(path) === path) return matches;
  return meantBy(path, literalMatchesOf({ label: labelIn(path) }, options, firstIndex));
}

export function severalFit(choice: OptionChoice, matches: Candidate[]): string {
  return `${wordsFor(choice)} fits several options. Give one of ${listOfPaths(matches)}`;
}

function literalMatchesOf<T extends Candidate>(choice: OptionChoice, options: T[], firstIndex: number): T[] {
  const label = choice.valueOrLabel ?? choice.label;
  const value = choice.valueOrLabel ?? choice.value;
  const allowed = options.filter(
    (one, at) => (choice.index ?? at + firstIndex) === at + firstIndex && (choice.value ?? one.value) === one.value,
  );
  if (label === undefined) return allowed.slice(0, 1);
  const ways: ((one: T) => boolean)[] = [
    (one) => plain(one.label) === plain(label),
    (one) => choice.label === undefined && one.value === value,
    (one) => plain(one.title ?? "") === plain(label),
    (one) => [one.label, one.title ?? "", one.name ?? ""].some((text) => folded(text) === folded(label)),
  ];
  return ways.map((way) => allowed.filter(way)).find((some) => some.length > 0) ?? [];
}

/** What a step's words may stand for: "Ada" for "Ada King" or "Sales / Ada", but never "Paid" for "Not paid". */
export function fullLabelOf(given: string, labels: string[]): string | undefined {
  const meant = new Set(alternativesIn(given)?.flatMap((one) => fullLabelOf(one, labels) ?? []));
  if (meant.size > 0) return meant.size === 1 ? [...meant][0] : undefined;
  const words = plainOf(given);
  const fitting = (fit: RegExp) => [...new Set(labels.filter((one) => fit.test(fitOf(plainOf(one), words) ?? "")))];
  const [only, second] = [/whole/, /nearly/, /words/].map(fitting).find((some) => some.length > 0) ?? [];
  if (only === undefined || second !== undefined) return undefined;
  const label = plainOf(only);
  const beginsWithThem = label.startsWith(`${words} `);
  return beginsWithThem || label.split(BETWEEN_PARTS).includes(words) || fitOf(label, words) !== "words"
    ? only
    : undefined;
}

/** `texts` may each be one value, or several with commas between them. */
export function isAmong({ label, title }: Candidate, texts: string[]): boolean {
  const names = [label, title ?? label].map(folded);
  const lists = [...texts, texts.join(" ")].map((text) => `, ${folded(text).replace(/\s*[,;:]\s*/g, ", ")}, `);
  return names.some((name) => lists.some((list) => list.includes(`, ${name.replace(/\s*[,;:]\s*/g, ", ")}, `)));
}

/** As in "+2" or "3 selected". */
export function countsMore(texts: string[]): boolean {
  return texts.some((text) => /^\+\s*\d+( ?\.{3}| more)?$|^\d+ items$|\d+ (\w+ )?selected/i.test(text));
}
