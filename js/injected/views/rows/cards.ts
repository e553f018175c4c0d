// Finds the like items of a list, and names the texts in each.
import { STYLING_CLASS } from "../../lexicon/classes.js";
import { plainCellsOf } from "../../model/plain-columns.js";
import { mayBeAlike } from "../../model/records.js";
import { HEADINGS } from "../../model/roles.js";
import { collapse, withoutGlyphs } from "../../model/spelling.js";
import { contentOf, faceOf, innerTextOf, seenTextOf } from "../../model/text.js";
import { childCountOf, childrenOf, descendants, lineageOf, NOT_TEXT, outermost } from "../../model/tree.js";
import { isRendered } from "../../model/visibility.js";
import { ratingIn, STARS } from "./cells.js";

/** A text of a card, by what the markup calls it. One that may change its place from card to card has its holder. */
type Run = [name: string, text: string, holder?: Element];

const ITEMS = "li, article, [role=listitem], [role=article], [role=option], [role=treeitem]";
/** The block of a BEM name, and the hash of a CSS module. */
const AFFIXES = /^.*__|--\w*[A-Z]\w*$/g;
const LEAST_SHARE = 0.5;
const DEEPEST_LIST = 8;
const LONGEST_FORM = 40;

function textLength(element: Element): number {
  const lengthOf = (one: Element) => collapse(one.textContent).length;
  return [...element.querySelectorAll("script, style")].reduce(
    (rest, code) => rest - lengthOf(code),
    lengthOf(element),
  );
}

function isShownPart(part: Element): boolean {
  return !NOT_TEXT.has(part.localName) && isRendered(part);
}

function elementsIn(parent: Element): Element[] {
  return childrenOf(parent).filter((child): child is Element => child instanceof Element && isShownPart(child));
}

/** The children that are like the middle one: a heading comes first, and a pager last. */
function likeChildren(parent: Element): Element[] {
  const children = elementsIn(parent);
  const models = [children[children.length >> 1], children[0], children.at(-1)].filter((one) => one !== undefined);
  const groups = models.map((model) => children.filter((child) => mayBeAlike(child, model)));
  return groups.toSorted((a, b) => b.length - a.length)[0] ?? [];
}

/** A selector for what all of the items have in common. */
export function shapeOf(items: Element[]): string | undefined {
  const [first] = items;
  const shared = [...(first?.classList ?? [])].filter((name) => items.every((item) => item.classList.contains(name)));
  const tag = items.every(({ localName }) => localName === first?.localName) ? first?.localName : undefined;
  return shared.length > 0 ? [tag ?? "", ...shared].map(CSS.escape).join(".") : undefined;
}

/** `shape` is that of an earlier page's items. With it, a lone item is not taken for a list of its own parts. */
export function cardsIn(list: Element, shape: string | undefined): Element[] {
  const shaped = shape ? outermost(list, shape).filter(isRendered) : [];
  if (shaped.length === 1) return shaped;
  const whole = textLength(list);
  const holdsMost = (items: Element[]) => items.reduce((sum, item) => sum + textLength(item), 0) >= whole * LEAST_SHARE;
  const declared = outermost(list, ITEMS).filter(isRendered);
  if (list.matches("ul, ol, [role=list], [role=feed], [role=listbox]") && declared.length > 0) return declared;
  for (let at: Element | undefined = list, depth = 0; at && depth < DEEPEST_LIST; depth++) {
    const items = likeChildren(at).filter((item) => textLength(item) > 0 || item.querySelector("img"));
    if (items.length > 1 && holdsMost(items)) return flattened(items);
    if (at !== list && at.matches(ITEMS)) return [at];
    at = elementsIn(at).find((child) => holdsMost([child]));
  }
  return declared.length > 0 ? declared : shaped;
}

/** Cards may stand in rows, or in groups, of their own. */
function flattened(items: Element[]): Element[] {
  const inner = items.map(likeChildren);
  const [model, second] = inner[0] ?? [];
  const isCard = (one: Element) => model !== undefined && mayBeAlike(one, model) && runsOf(one).length > 1;
  const holdsOnlyCards = (item: Element, index: number) =>
    inner[index]?.length === item.childElementCount && inner[index].every(isCard);
  return second && model?.classList[0] && items.every(holdsOnlyCards) ? inner.flat() : items;
}

function fieldNameOf(part: Element, card: Element): string {
  for (let at: Element | null = part; at && at !== card; at = at.parentElement) {
    const term = at.localName === "dd" ? at.previousElementSibling : null;
    if (term?.localName === "dt") return collapse(innerTextOf(term)).replace(/:$/, "");
    const declared = ["itemprop", "data-field", "data-label"].map((name) => at?.getAttribute(name)).find(Boolean);
    const named = declared ?? [...at.classList].find((name) => !STYLING_CLASS.test(name))?.replace(AFFIXES, "");
    if (named) return named;
    if (at.matches(HEADINGS)) return "title";
    if (at.localName === "time") return "time";
    if (at.matches("img, svg")) return "image";
    if (childCountOf(at.parentElement) > 1) break;
  }
  return "text";
}

/** In a table of plain boxes, a cell keeps its place when it is empty, or the next ones would slip into its column. */
export function runsOf(card: Element): Run[] {
  const cells = plainCellsOf(card);
  if (!cells) return runsIn(card, card);
  const names = cells.map(({ cell }) => fieldNameOf(cell, card));
  const read = cells.map(({ cell }) => (isShownPart(cell) ? runsIn(cell, card) : []));
  const isUnnamed = (at: number) => (run: Run) => run[0] === names[at] || run[0] === "text";
  return cells.flatMap(({ cell, header }, at): Run[] => {
    const [name, runs] = [names[at] as string, read[at] as Run[]];
    const title = header && seenTextOf(header);
    if (title) return [[title, seenTextOf(cell)]];
    const own = runs.filter(isUnnamed(at)).map(([, text]) => text);
    const hasLater = names.some((other, later) => later > at && other === name && read[later]?.some(isUnnamed(later)));
    const isNeeded = own.length > 0 || (hasLater && !cell.querySelector("button, input"));
    return [...(isNeeded ? [[name, own.join(" ")] as Run] : []), ...runs.filter((run) => !isUnnamed(at)(run))];
  });
}

function runsIn(scope: Element, card: Element): Run[] {
  const fields: Run[] = [];
  const hasStars = scope.querySelector(STARS) !== null;
  const visit = (element: Element) => {
    if (element.localName === "dt") return;
    const face = (hasStars ? ratingIn(element) : undefined) ?? faceOf(element);
    const content = face === undefined ? contentOf(element, getComputedStyle(element), true) : [face];
    const parts = content.filter((part): part is Element => part instanceof Element && isShownPart(part));
    const ownText = collapse(withoutGlyphs(content.filter((part) => typeof part === "string").join(" ")));
    const isApart = (part: Element) =>
      getComputedStyle(part).display !== "inline" || fieldNameOf(part, element) !== "text";
    // A price may style its whole part and its decimals apart.
    const isNumber = /^[.,]$/.test(ownText) && /^[^\s\d]*\d[\d.,]*\d[^\s\d]*$/.test(seenTextOf(element));
    const isOneRun = isNumber || (ownText !== "" && !parts.some(isApart));
    if (ownText !== "")
      fields.push([
        fieldNameOf(element, card),
        isOneRun && face === undefined ? seenTextOf(element) : ownText,
        element,
      ]);
    if (!isOneRun) parts.forEach(visit);
  };
  visit(scope);
  return fields;
}

/** What tells a text from the others of its name in a card. */
export function traitsOf([, text, holder]: Run, card: Element): string[] {
  if (!holder) return [];
  const { fontSize, fontWeight, fontStyle, color } = getComputedStyle(holder);
  const path = lineageOf(holder, DEEPEST_LIST).filter((one) => one !== card && card.contains(one));
  const form = text
    .slice(0, LONGEST_FORM)
    .replace(/\p{L}[\p{L} ]*/gu, "a")
    .replace(/\d[\d.,]*/g, "9");
  return [
    path.map(({ localName }) => localName).join(),
    holder.getAttribute("class") ?? "",
    fontSize,
    fontWeight + fontStyle,
    color,
    form,
  ];
}

export function linkOf(card: Element): string | undefined {
  const link = [card, ...descendants(card)].find((one) =>
    one.matches("a[href]:not([href^='#'], [href^='javascript:'])"),
  );
  return link instanceof HTMLAnchorElement ? link.href : undefined;
}
