// Which option a choice means, and whether a widget shows it.
import { fitOf, plainOf } from "../../injected/find/phrases.js";
import type { OptionChoice } from "../../injected/types.js";
import { alternativesIn } from "../locator/targets.js";

export interface Candidate {
  label: string;
  title?: string;
  name?: string;
  value?: string;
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
  const matches = ways.map((way) => allowed.filter(way)).find((some) => some.length > 0) ?? [];
  // A list may repeat its favourites at the top.
  return matches.filter((one, at) => matches.findIndex(({ label: other }) => other === one.label) === at);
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
  return texts.some((text) => /^\+\s*\d+( ?\.{3}| more)?$|\d+ (\w+ )?selected/i.test(text));
}
