// The texts that an action has brought onto the page, the most telling first.
import type { News } from "../../../host/protocol.js";
import { MESSAGES, TOOLTIPS } from "../../lexicon/classes.js";
import { PASSING_TEXT } from "../../lexicon/words.js";
import { typedValues } from "../../model/input.js";
import { collapse } from "../../model/spelling.js";
import { sourceTextOf } from "../../model/text.js";
import { NOT_TEXT } from "../../model/tree.js";
import { isVisible } from "../../model/visibility.js";

/** These come and go by themselves, or with the pointer. */
const PASSING = `${TOOLTIPS}, [role=progressbar], [role=listbox], [role=menu], time, option, textarea`;
const MOST_CHANGES = 100;
const MOST_TEXTS = 300;
const MOST_PLAIN_TEXTS = 6;
const LONGEST_TEXT = 160;
const SHORTEST_ECHO = 4;
const MOST_SEARCHED = 20_000;
/** The lowest rank of a text. */
const PLAIN = 4;
const MESSAGE = 1;
const SENTENCE = 2.5;

let changes: Node[] = [];
let hasBeenRead = false;

export function noteNews({ type, target, addedNodes, removedNodes, oldValue }: MutationRecord): void {
  if (changes.length >= MOST_CHANGES) changes.shift();
  if (type === "characterData" && target.nodeValue !== oldValue) changes.push(target);
  // A framework may put in a copy of what it takes out.
  const isCopy =
    addedNodes.length === 1 && addedNodes[0] instanceof Text && addedNodes[0].data === removedNodes[0]?.nodeValue;
  if (type === "childList" && !isCopy) changes.push(...[...addedNodes].slice(-10));
  if (type === "attributes" && (target as Element).matches(MESSAGES)) changes.push(target);
}

function holdersOfText(roots: Node[]): Element[] {
  const holders = new Set<Element>();
  for (const root of roots.filter((node) => node.isConnected).toReversed()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (
      let node = root instanceof Text ? root : walker.nextNode();
      node && holders.size < MOST_TEXTS;
      node = walker.nextNode()
    ) {
      const holder = node.parentElement;
      if (holder && !NOT_TEXT.has(holder.localName) && node.nodeValue?.trim()) holders.add(holder);
    }
  }
  return [...holders];
}

function isSeen(element: Element): boolean {
  return isVisible(element, 4) && !element.closest(PASSING) && !element.matches(":read-write");
}

/** "admin" is not repeated by "administration". */
function holdsWhole(text: string, value: string): boolean {
  const at = text.indexOf(value);
  return at >= 0 && !/[a-z]/i.test(`${text[at - 1] ?? ""}${text[at + value.length] ?? ""}`);
}

/** The first place that repeats each of `values`, the longest first. */
function echoesOf(values: string[]): Node[] {
  const sought = [...new Set(values.map(collapse))].filter((value) => value.length >= SHORTEST_ECHO);
  const echoes = new Map<string, Node>();
  const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  for (let left = MOST_SEARCHED; echoes.size < sought.length && left > 0 && texts.nextNode(); left--) {
    const { parentElement: holder, nodeValue } = texts.currentNode;
    const value = sought.find((one) => !echoes.has(one) && holdsWhole(nodeValue ?? "", one));
    if (value && holder && isSeen(holder)) echoes.set(value, texts.currentNode);
  }
  return [...echoes].toSorted(([one], [other]) => other.length - one.length).map(([, node]) => node);
}

/** A server tells of a save in a sentence near the top, which no class need mark. */
function firstSentence(): Node | undefined {
  const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  for (let left = MOST_TEXTS; left > 0 && texts.nextNode(); left--) {
    const { parentElement: holder, nodeValue } = texts.currentNode;
    const isOwn =
      holder && !holder.closest("a, button, label, td, li, nav, header, footer, aside, head, script, style");
    if (isOwn && /\p{L} \S*\p{L}[.!](\s|$)|\p{L}[。！]/u.test(nodeValue ?? "") && isSeen(holder))
      return texts.currentNode;
  }
  return undefined;
}

/** Of a document that is new: its messages, what it repeats of the text `typedBefore` it, and its heading. */
export function takeNews(typedBefore: string[] = []): News[] {
  const isNew = !hasBeenRead && document.readyState !== "loading";
  if (!isNew && changes.length === 0) return [];
  const ofNewDocument = isNew ? [...document.querySelectorAll(`${MESSAGES}, h1`)].slice(0, 20).toReversed() : [];
  const sentence = isNew ? firstSentence() : undefined;
  const echoes = isNew ? echoesOf(typedBefore) : [];
  const holders = holdersOfText([
    ...changes,
    ...ofNewDocument,
    ...(sentence ? [sentence] : []),
    ...echoes.toReversed(),
  ]);
  [changes, hasBeenRead] = [[], hasBeenRead || isNew];
  const typed = typedValues();
  const rankOf = (holder: Element, text: string) => {
    // A class on a whole page or form does not make each text in it a message.
    if ((holder.closest(MESSAGES)?.textContent?.length ?? Infinity) < 6 * LONGEST_TEXT) return MESSAGE;
    if (holder === sentence?.parentElement) return SENTENCE;
    if (typed.some((value) => text.includes(value))) return 0;
    if (echoes.some((echo) => echo.parentElement === holder)) return 2;
    return holder.closest("h1, h2, h3, [role=heading]") ? 3 : PLAIN;
  };
  const ranked = holders
    .map((holder) => ({
      holder,
      text: (holder.textContent?.length ?? 0) > 6 * LONGEST_TEXT ? "" : collapse(sourceTextOf(holder)),
    }))
    .filter(({ text }) => text.length <= LONGEST_TEXT && /\p{L}.*\p{L}/u.test(text) && !PASSING_TEXT.test(text))
    .map(({ holder, text }) => ({ holder, text, rank: rankOf(holder, text) }))
    .filter(({ rank, holder }) => (rank < PLAIN || holders.length <= MOST_PLAIN_TEXTS) && isSeen(holder))
    .toSorted((one, other) => one.rank - other.rank);
  const hasMarked = ranked.some(({ rank }) => rank === MESSAGE);
  // Where nothing is marked as a message, a sentence or the only new text is one.
  const isMessage = (rank: number) =>
    rank === MESSAGE || (!hasMarked && (rank === SENTENCE || (!isNew && holders.length === 1)));
  return ranked
    .filter(
      ({ text }, at) =>
        !ranked.some((other, place) => other.text.includes(text) && (other.text !== text || place < at)),
    )
    .slice(0, 3)
    .map(({ text, rank }) => ({ text, isMessage: isMessage(rank) }));
}
