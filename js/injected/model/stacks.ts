// Records that no element declares, and that a person knows by their titles: cards in a column, or runs between rules.
import { cached } from "./cache.js";
import { channelsOf } from "./colors.js";
import { groupBy } from "../../grouping.js";
import { areAlike, isOneOfSeveral, mayBeAlike, neighboursOf } from "./records.js";
import { CELLS, ROWS } from "./tables.js";
import { closest, precedes } from "./tree.js";
import { directionOf } from "./visibility.js";

const NO_TITLE = "button, label, select, textarea, [role=button]";
const RULES = "hr, [role=separator]";
const LEAST_INDENT = 8;
const BOLD = 600;
/** So many runs that begin alike are a list, however plain their titles. */
const FEWEST_PLAIN_RUNS = 3;

/** The holders of its first two texts. */
const firstTextsOf = cached((part: Element): Element[] => {
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  const holders: Element[] = [];
  while (holders.length < 2 && walker.nextNode()) {
    const { nodeValue, parentElement } = walker.currentNode;
    if (nodeValue?.trim() && parentElement?.checkVisibility()) holders.push(parentElement);
  }
  return holders;
});

/** Equal for two titles that look alike. Empty for a control's text. */
function lookOf(title: Element | undefined): string {
  if (!title || title.closest(NO_TITLE)) return "";
  const { fontSize, fontWeight } = getComputedStyle(title);
  return `${title.localName} ${fontSize} ${fontWeight}`;
}

function isBold(title: Element): boolean {
  return Number(getComputedStyle(title).fontWeight) >= BOLD;
}

function hasFrame(box: Element): boolean {
  const style = getComputedStyle(box);
  if (style.display.startsWith("inline")) return false;
  const widths = [style.borderTopWidth, style.borderRightWidth, style.borderBottomWidth, style.borderLeftWidth];
  return style.boxShadow !== "none" || (!widths.includes("0px") && channelsOf(style.borderTopColor)[3] !== 0);
}

/** How its title looks, if it has a frame, or a bold title on a line over its other texts. */
const cardLookOf = cached((part: Element): string => {
  const [title, next] = firstTextsOf(part);
  if (!title) return "";
  const isOverNext = next && next.getBoundingClientRect().top >= title.getBoundingClientRect().bottom - 1;
  const isFramed = () => hasFrame(closest(title, (one) => one === part || hasFrame(one)) ?? part);
  return (isBold(title) && isOverNext) || isFramed() ? lookOf(title) : "";
});

/** Whether a card like it stands above or below it, with a title of its own. */
export const isCardInStack = cached((part: Element): boolean => {
  const isStacked = (other: Element) => {
    const [own, others] = [part.getBoundingClientRect(), other.getBoundingClientRect()];
    return others.top >= own.bottom - 1 || others.bottom <= own.top + 1;
  };
  const twins = neighboursOf(part).filter(isStacked);
  return twins.length > 0 && cardLookOf(part) !== "" && twins.some((twin) => cardLookOf(twin) === cardLookOf(part));
});

/** Whether the two are like cards of a board or a list, in one stack or in two. */
export function areTwoCards(one: Element, other: Element): boolean {
  if (!areAlike(one, other) || !(isCardInStack(one) || isCardInStack(other))) return false;
  return cardLookOf(one) === cardLookOf(other);
}

/** Whether a sibling is another entry of the same list, or stands beyond the next one. */
export function isPastEntry(entry: Element, other: Element): boolean {
  const next = entry.nextElementSibling;
  // A plain label and its hint have one text each.
  const isBeyondNext = next && precedes(next, other) && [entry, next].every((one) => firstTextsOf(one).length > 1);
  return areTwoEntries(entry, other) || Boolean(isBeyondNext && areTwoEntries(entry, next));
}

/** Whether two siblings each begin with a title of one look, in a list. The cells of one record may do so too. */
function areTwoEntries(one: Element, other: Element): boolean {
  const list = one.parentElement;
  if (!list || one.matches(`${ROWS}, ${CELLS}`) || !mayBeAlike(one, other) || isRecordItself(list)) return false;
  const [own, others] = [one, other].map((entry) => lookOf(firstTextsOf(entry)[0]));
  return own !== "" && own === others && !firstTextsOf(other)[0]?.closest("a");
}

function isRecordItself(part: Element): boolean {
  let outer = part;
  while (outer.parentElement?.childElementCount === 1 && !isOneOfSeveral(outer)) outer = outer.parentElement;
  return isOneOfSeveral(outer) || outer.matches(CELLS);
}

/** In a flat list: the later entries that are set in under `head`, or that follow it as links follow a header. */
export const entriesUnder = cached((head: Element): Set<Element> => {
  const entries = new Set<Element>();
  const [title] = firstTextsOf(head);
  if (!title) return entries;
  const startOf = ({ left, right }: DOMRect) => (directionOf(head) > 0 ? left : -right);
  const above = title.getBoundingClientRect();
  const isHeader = !title.closest("a") && lookOf(title) !== "";
  for (let entry = head.nextElementSibling; entry; entry = entry.nextElementSibling) {
    const [text] = firstTextsOf(entry);
    if (!text) continue;
    const box = text.getBoundingClientRect();
    const isUnder = startOf(box) > startOf(above) + LEAST_INDENT || (isHeader && text.closest("a, button"));
    if (!isUnder || box.top < above.bottom - 1) break;
    entries.add(entry);
  }
  return entries;
});

/** For each child, the title of its run between two rules. Empty unless the runs begin alike. */
const runTitlesIn = cached((list: Element): Map<Element, Element> => {
  const titles = new Map<Element, Element>();
  if (!list.querySelector(RULES)) return titles;
  let title: Element | undefined;
  for (const child of list.children) {
    const isRule = !child.textContent.trim() && (child.matches(RULES) || child.querySelector(RULES) !== null);
    title = isRule ? undefined : (title ?? firstTextsOf(child)[0]);
    if (title) titles.set(child, title);
  }
  const byLook = groupBy([...new Set(titles.values())], (one) => [lookOf(one)]);
  const isBoldTitle = (one: Element) => isBold(one) && !isOneOfSeveral(list);
  const isOfList = (one: Element) =>
    lookOf(one) !== "" && (byLook.get(lookOf(one))?.length ?? 0) >= (isBoldTitle(one) ? 2 : FEWEST_PLAIN_RUNS);
  return new Map([...titles].filter(([, own]) => isOfList(own)));
});

/** For two children of `list`. Undefined unless both are in runs between rules. */
export function areInOneRun(one: Element, other: Element, list: Element): boolean | undefined {
  const [own, others] = [one, other].map((child) => runTitlesIn(list).get(child));
  return own && others ? own === others : undefined;
}
