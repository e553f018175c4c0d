// A step's target: a ref, a selector, or the words that a look prints.
import { badArgument, expectString } from "../../core.js";
import type { Query, TargetPart, Wanted } from "../../injected/types.js";
import { chainOf, type SelectorChain, type Step } from "./selector.js";

const ONLY_A_SELECTOR =
  /^((@|ref=|aria-ref=)\d+$|nth=-?\d+$|visible=(true|false)$|\(*\/\/|\.{1,2}\/|\.\.$|\/html|(xpath|text|css|role|id|loc|data-test(-?id)?)=|(css|href|role):\S)/;
const TAGS =
  "a|article|aside|body|button|canvas|details|dialog|div|form|h[1-6]|iframe|img|input|label|li|main|nav|ol|option|p|section|select|span|summary|svg|table|tbody|td|textarea|th|tr|ul";
/** It may yet match, however still the page is, and so is waited for as any selector is. */
const LIKE_A_SELECTOR = new RegExp(
  `^([#.][a-z_]|\\[|(${TAGS}|[a-z]+-[a-z-]+(?=[#.[:]))([#.[:]\\S|$| *[>+~] | (${TAGS})\\b))`,
);
const JOINT = /\s+>>\s+/;

/** No argument of a command can hold it. */
const AS_WORDS = "\0";

/** A part of a target that is only words, whatever they hold. */
export function wordsTarget(part: TargetPart): string {
  return AS_WORDS + JSON.stringify(part).replaceAll(">", "\\u003e");
}

/** As in `Save|Submit`. With spaces around it, the sign is the edge of a cell. */
export function alternativesIn(text: string): string[] | undefined {
  const alternatives = text.split(/(?<=[^\s|])\|(?=[^\s|=])/);
  return alternatives.length > 1 ? alternatives : undefined;
}

function partOf(text: string): TargetPart {
  if (text.startsWith(AS_WORDS)) return JSON.parse(text.slice(1));
  // A look prints a name with its ref after it, and a ref says more.
  const ref = /(?:^|\s)(@\d+)$/.exec(text)?.[1];
  if (ref || ONLY_A_SELECTOR.test(text)) return { selector: chainOf(ref ?? text, true).steps[0] as Query };
  const quoted = /^(["'])([^]+)\1$/.exec(text)?.[2];
  if (quoted !== undefined) return { words: quoted };
  return {
    words: text,
    selector: /[a-z]/i.test(text) ? { kind: "css", source: text } : undefined,
    alternatives: alternativesIn(text),
  };
}

/** `A >> B|A >> C` is `A >> B|C`, and `A >> C|B >> C` is `A|B >> C`. */
export function partsIn(text: string): string[] {
  const [first = [], ...others] = (alternativesIn(text) ?? [text]).map((chain) => chain.split(JOINT));
  const chains = [first, ...others];
  const differing = first.flatMap((part, at) => (others.some((chain) => chain[at] !== part) ? at : []));
  const areParallel = first.length > 1 && others.every(({ length }) => length === first.length);
  if (!areParallel || differing.length !== 1) return text.split(JOINT);
  return first.map((part, at) => (at === differing[0] ? chains.map((chain) => chain[at]).join("|") : part));
}

export function targetOf(given: string): SelectorChain {
  const text = expectString("target", given).trim();
  if (text === "") throw badArgument("target", "some words, a selector or a ref", given);
  const texts = partsIn(text);
  const parts = texts.map(partOf);
  const isSelector = (part: TargetPart) => part.words === undefined || (!part.fit && LIKE_A_SELECTOR.test(part.words));
  const shown = texts.map((one, at) => (parts[at]?.fit ? parts[at].words : one)).join(" >> ");
  const [only, second] = parts;
  if (only?.selector && only.words === undefined && !second) return { steps: [only.selector], name: text };
  if (text.startsWith("text=") || (second && parts.every(isSelector))) return chainOf(text, true);
  const index = parts.at(-1)?.selector?.kind === "nth" && parts.length > 1 ? [parts.pop()?.selector as Step] : [];
  const name = parts.every(isSelector) ? text : JSON.stringify(shown);
  return { steps: [{ kind: "words", parts, wanted: "anything" }, ...index], name };
}

/** The page's main table or list. */
export const MAIN_LIST: SelectorChain = { steps: [{ kind: "words", parts: [], wanted: "list" }], name: "the page" };

/** The words of a chain that is nothing but a target in words. */
export function wordsIn({ steps }: SelectorChain): (Query & { kind: "words" }) | undefined {
  const [first, second] = steps;
  return first?.kind === "words" && (!second || second.kind === "nth") ? first : undefined;
}

export function mayYetMatch({ parts }: Query & { kind: "words" }): boolean {
  return parts.length === 1 && !parts[0]?.fit && LIKE_A_SELECTOR.test(parts[0]?.words ?? "");
}

/** The same target, among the things that a call can work on. */
export function narrowed(chain: SelectorChain, wanted: Wanted | undefined): SelectorChain {
  const words = wanted && wordsIn(chain);
  return words ? { ...chain, steps: [{ ...words, wanted }, ...chain.steps.slice(1)] } : chain;
}
