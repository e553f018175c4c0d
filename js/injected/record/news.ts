// The texts that an action has brought onto the page, the most telling first.
import { collapse, isVisible } from "../dom.js";
import { NOT_TEXT, Texts } from "../text.js";
import { typedValues } from "./typed.js";

const MESSAGES =
  "[role=alert], [role=status], [class*=toast i], [class*=snack i], [class*=flash i], [class*=success i], [class*=error i], .alert";
const HEADINGS = "h1, h2, h3, [role=heading]";
/** These come and go by themselves, or with the pointer. */
const PASSING =
  "[role=tooltip], [class*=tooltip i], [role=progressbar], [role=listbox], [role=menu], time, option, textarea";
const BUSY_WORDS = /…|\.\.\.|\b(loading|saving|running|please wait|press enter)\b/i;
const MOST_CHANGES = 100;
const MOST_TEXTS = 300;
const MOST_PLAIN_TEXTS = 6;
const LONGEST_TEXT = 160;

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
  const { width, height } = element.getBoundingClientRect();
  return (
    Math.min(width, height) > 4 && isVisible(element) && !element.closest(PASSING) && !element.matches(":read-write")
  );
}

/** Of a document that is new, its messages and its heading. */
export function takeNews(): string[] {
  const isNew = !hasBeenRead && document.readyState !== "loading";
  if (!isNew && changes.length === 0) return [];
  const ofNewDocument = isNew ? [...document.querySelectorAll(`${MESSAGES}, h1`)].slice(0, 20).toReversed() : [];
  const holders = holdersOfText([...changes, ...ofNewDocument]);
  [changes, hasBeenRead] = [[], hasBeenRead || isNew];
  const [texts, typed] = [new Texts(), typedValues()];
  const rankOf = (holder: Element, text: string) => {
    // A class on a whole page or form does not make each text in it a message.
    if ((holder.closest(MESSAGES)?.textContent?.length ?? Infinity) < 6 * LONGEST_TEXT) return 1;
    if (typed.some((value) => text.includes(value))) return 0;
    return holder.closest(HEADINGS) ? 2 : 3;
  };
  const ranked = holders
    .map((holder) => ({
      holder,
      text: (holder.textContent?.length ?? 0) > 6 * LONGEST_TEXT ? "" : collapse(texts.of(holder)),
    }))
    .filter(({ text }) => text.length <= LONGEST_TEXT && /\p{L}.*\p{L}/u.test(text) && !BUSY_WORDS.test(text))
    .map(({ holder, text }) => ({ holder, text, rank: rankOf(holder, text) }))
    .filter(({ rank, holder }) => (rank < 3 || holders.length <= MOST_PLAIN_TEXTS) && isSeen(holder))
    .toSorted((one, other) => one.rank - other.rank)
    .map(({ text }) => text);
  return [...new Set(ranked)]
    .filter((text) => !ranked.some((other) => other !== text && other.includes(text)))
    .slice(0, 3);
}
