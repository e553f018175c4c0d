// Whether B belongs to A, as in `A >> B`: they share a row, a card, a section or a toolbar.
import { PASSING_CLASS } from "../lexicon/classes.js";
import { cached } from "../model/cache.js";
import { FIELDS } from "../model/controls.js";
import { wasJustPressed } from "../model/input.js";
import { isPlaced } from "../model/layers.js";
import { isRowUnderHeader } from "../model/plain-columns.js";
import {
  areAlike,
  classesOf,
  counterpartsIn,
  flatRecordsIn,
  haveSameParts,
  isOneOfSeveral,
  isSameKind,
  mayBeAlike,
  neighboursOf,
  RECORDS,
} from "../model/records.js";
import { HEADINGS } from "../model/roles.js";
import { areInOneRun, areTwoCards, isCardInStack } from "../model/stacks.js";
import { levelOf } from "../model/states.js";
import { CELLS, columnHeaderOf, ROWS } from "../model/tables.js";
import { ownTextOf } from "../model/text.js";
import { childCountOf, closest, isInside, lineageOf, parentOf, precedes } from "../model/tree.js";
import { isRendered } from "../model/visibility.js";
import { isInPopup, rowOf } from "./things.js";

const HIGHEST_OWNER = 40;
const NAMED_GROUPS = ":is([role=group], [role=region]):is([aria-label], [aria-labelledby])";
const CONTROLS = "button, input, select, textarea, [role=button], [tabindex]";

/** The smallest part of the page that holds both, if the thing belongs to its owner. */
export function sharedPartOf(owner: Element, thing: Element): Element | undefined {
  if (isInside(thing, owner)) return isOfInnerRecord(thing, owner) ? undefined : owner;
  const around = lineageOf(owner, HIGHEST_OWNER);
  const shared = closest(thing, (one) => one === document.body || around.includes(one));
  if (!shared) return undefined;
  const own = shared === document.body ? around : around.slice(0, around.indexOf(shared));
  const other = closest(thing, (one) => parentOf(one) === shared);
  // A row's menu may be drawn at the end of the page.
  const isInMenu = closest(thing, (one) => one.matches(`[role=menu], [role=listbox]`)) !== null;
  const isApart = () => shared === document.body || closest(thing, (one) => one === shared || isPlaced(one)) !== shared;
  if (isInMenu && isInPopup(thing) && !isInPopup(owner) && isApart())
    return wasJustPressed(own.find(isOneOfSeveral) ?? parentOf(owner)) ? shared : undefined;
  const header = closest(owner, (one) => one.matches(CELLS));
  if (header && columnHeaderOf(thing) === header) return shared;
  const heading = own.find((one) => one.matches(HEADINGS));
  if (heading && !isUnder(heading, thing, shared)) return undefined;
  if (own.some((one) => isRecordApart(one, owner, thing, other))) return undefined;
  const branch = own.at(-1);
  if (isOfInnerRecord(thing, shared)) return undefined;
  const isInRun = branch && other ? areInOneRun(branch, other, shared) : undefined;
  if (isInRun === false) return undefined;
  if (heading || owner.closest("legend, caption, summary, figcaption")) return shared;
  if (other && !isOneOfSeveral(shared) && isInEarlierSection(owner, thing, shared)) return undefined;
  if (branch && isTitleLine(branch, shared)) return shared;
  if (branch && other && isUnderOtherTitle(branch, other, shared)) return undefined;
  const isFlat = (one: Element | null | undefined) => one && getComputedStyle(one).display.startsWith("inline");
  const holdsManyLines =
    shared.matches("body, main, [role=main]") ||
    flatRecordsIn(shared).length > 0 ||
    (isFlat(branch) && isFlat(other) && shared.querySelector("br"));
  return !holdsManyLines || isInRun || rowOf(owner) === rowOf(thing) || branch?.nextElementSibling === other
    ? shared
    : undefined;
}

/** A reply within a comment has tools such as a comment has for itself. */
function isOfInnerRecord(thing: Element, record: Element): boolean {
  const innerOf = (control: Element, outer: Element) => {
    const inner = closest(parentOf(control), (one) => one === outer || isNestedLike(one, outer));
    return inner === outer ? null : inner;
  };
  const inner = thing !== record && thing.matches(`a, ${CONTROLS}`) && innerOf(thing, record);
  if (!inner) return false;
  const hasOwn = (outer: Element, tool: Element) =>
    counterpartsIn(outer, tool).some((one) => saysSame(one, tool) && one !== outer && !innerOf(one, outer));
  const isSharedTool = (tool: Element) => tool.textContent.trim() !== "" && hasOwn(record, tool);
  const isTitle = inner.textContent.trim().startsWith(thing.textContent.trim());
  return (
    neighboursOf(record).some((other) => hasOwn(other, thing)) ||
    (!isTitle && counterpartsIn(inner, thing).some(isSharedTool))
  );
}

function isNestedLike(inner: Element, outer: Element): boolean {
  return (
    isSameKind(outer, inner) && (outer.matches(RECORDS) || isCardInStack(outer)) && inner.className === outer.className
  );
}

function saysSame(one: Element, other: Element): boolean {
  return one.textContent.trim() === other.textContent.trim() && one.ariaLabel === other.ariaLabel;
}

const headingsIn = cached((part: Element) => [...part.querySelectorAll(HEADINGS)].filter(isRendered));

/** What stands under one heading, or above the page's own, owns nothing under the next. A tab does own its panel. */
function isInEarlierSection(owner: Element, thing: Element, shared: Element): boolean {
  const headings = headingsIn(shared);
  const own = headings.findLast((one) => precedes(one, owner));
  const endsIt = (one: Element) =>
    levelOf(one) <= (own ? levelOf(own) : 1) && precedes(owner, one) && precedes(one, thing) && !one.contains(thing);
  return headings.some(endsIt) && !owner.closest("[role=tab], [aria-current]") && rowOf(owner) !== rowOf(thing);
}

/** A text that stands alone on the first line of a block, and is set apart from all the others. */
function isTitleLine(text: Element, block: Element): boolean {
  return (
    block.firstElementChild === text &&
    text.matches("b, strong") &&
    text.nextElementSibling?.localName === "br" &&
    !ownTextOf(block) &&
    block.querySelectorAll(text.localName).length === 1
  );
}

/** Where plain titles and their controls take turns, as in a form or an accordion, each title has what stands before the next. */
function isUnderOtherTitle(title: Element, part: Element, shared: Element): boolean {
  if (!isPlainTitle(title) || shared.matches(RECORDS) || standOnOneLine(title, part)) return false;
  let nearest: Element | null = part;
  while (nearest && !(isPlainTitle(nearest) && lookOfTitle(nearest) === lookOfTitle(title)))
    nearest = nearest.previousElementSibling;
  const kindsIn = (card: Element) => [...card.children].map((one) => `${one.localName} ${one.classList[0]}`).join();
  const isLikeCard = (other: Element) => kindsIn(other) === kindsIn(shared);
  return nearest !== null && nearest !== title && nearest !== part && !neighboursOf(shared).some(isLikeCard);
}

function standOnOneLine(one: Element, other: Element): boolean {
  const [own, others] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return own.top < others.bottom - 1 && others.top < own.bottom - 1 && rowOf(one) === rowOf(other);
}

const isPlainTitle = cached((one: Element) => {
  const holdsControl = (part: Element | null) => Boolean(part?.querySelector(CONTROLS) || part?.matches(CONTROLS));
  return one.textContent.trim() !== "" && !holdsControl(one) && holdsControl(one.nextElementSibling);
});

/** The title of the open section may have a further class, and another weight. */
const lookOfTitle = cached((title: Element) => {
  const { font, fontSize } = getComputedStyle(title);
  const classes = classesOf(title).filter((name) => !PASSING_CLASS.test(name));
  return [title.localName, ...classes, classes.length > 0 ? fontSize : font].join(" ");
});

/** As two steps of a wizard are, or two branches of a tree. */
function areTwoNamedGroups(part: Element, thing: Element, other: Element | null): boolean {
  const isNamedGroup = (one: Element) => one.matches(NAMED_GROUPS) && one.role === part.role;
  const group = isNamedGroup(part) && other && closest(thing, (one) => one === other || isNamedGroup(one));
  return Boolean(group && isNamedGroup(group) && group !== thing && !other?.parentElement?.closest(RECORDS));
}

/** Where headings follow each other in one part, each has what stands between it and the next. */
function isUnder(heading: Element, thing: Element, shared: Element): boolean {
  const { hasRivals, next } = rivalsIn(shared)(heading);
  return !hasRivals || (precedes(heading, thing) && !(next && precedes(next, thing)));
}

const rivalsIn = cached((part: Element) =>
  cached((heading: Element) => {
    const isRival = (one: Element) => one !== heading && levelOf(one) <= levelOf(heading);
    const all = headingsIn(part);
    const next = all.slice(all.indexOf(heading) + 1).find((one) => isRival(one) && precedes(heading, one));
    return { hasRivals: all.some(isRival), next };
  }),
);

/** A card whose title is a control: one that opens the card's body, or one such as the next card has too. */
function isCardTitledBy(part: Element, owner: Element, thing: Element): boolean {
  const title = owner.closest("button, a, summary, [role=button], [aria-expanded]");
  if (!title || title === part || !part.contains(title) || rowOf(owner) === rowOf(thing)) return false;
  const body = closest(title, (one) => one === part || one.nextElementSibling !== null);
  // The head of an open card may have other tools beside its title.
  const isOnlyHead = title.ariaExpanded === "true" && part.clientHeight < 2 * title.getBoundingClientRect().height;
  if (title.matches("summary, [aria-expanded]:not([aria-haspopup])") && body !== part && !isOnlyHead) return true;
  const isLikeTitle = (one: Element) => mayBeAlike(title, one) && !one.contains(thing);
  return (
    title.querySelector(HEADINGS) !== null &&
    neighboursOf(part).some((card) => counterpartsIn(card, title).some(isLikeTitle))
  );
}

/** Whether `part`, which holds the owner and not the thing, is a record of its own. `other` is the thing's own branch. */
function isRecordApart(part: Element, owner: Element, thing: Element, other: Element | null): boolean {
  if (part.matches(RECORDS)) {
    // A row's details may be in the next row, and a cell may span several.
    const isDetail = part.nextElementSibling === other && other?.childElementCount === 1 && part.childElementCount > 1;
    const spans = owner.closest<HTMLTableCellElement>("td, th")?.rowSpan ?? 1;
    const below =
      part instanceof HTMLTableRowElement && other instanceof HTMLTableRowElement ? other.rowIndex - part.rowIndex : -1;
    const isSamePiece = part.ariaRowIndex !== null && thing.closest(ROWS)?.ariaRowIndex === part.ariaRowIndex;
    const isHead = part.matches("thead > *") && !(thing.matches(FIELDS) && !part.closest("table")?.contains(thing));
    const isTitle = isHead || (childCountOf(part.parentElement) === 1 && part.localName === "li");
    return !(isDetail && part.matches(ROWS)) && !(below > 0 && below < spans) && !isSamePiece && !isTitle;
  }
  if (part.matches(CELLS)) return false;
  if (isRowUnderHeader(part) && isOneOfSeveral(part) && rowOf(owner) !== rowOf(thing)) return true;
  if (isCardTitledBy(part, owner, thing) || areTwoNamedGroups(part, thing, other)) return true;
  const siblings = [part.previousElementSibling, part.nextElementSibling].filter((one) => areAlike(part, one));
  const card = other && closest(thing, (one) => one === other || areTwoCards(part, one));
  if (card && areTwoCards(part, card)) return true;
  const isOfLikeSibling = other?.parentElement === part.parentElement && areAlike(part, other);
  // Cards that take a press are each named by all of their texts, and so may be the owner or the thing.
  const isWholeCard = part === owner || (other === thing && areAlike(part, thing));
  const isInRun = (sibling: Element) => siblings.length + neighboursOf(sibling).length > 2;
  const isLikeCard = (sibling: Element) => haveSameParts(part, sibling) || isInRun(sibling);
  if (isWholeCard && part.childElementCount > 1 && rowOf(owner) !== rowOf(thing) && siblings.some(isLikeCard))
    return true;
  // The parts of one card may be built alike too, but then only one of them says something.
  const saysAsMuch = (sibling: Element) =>
    counterpartsIn(sibling, owner).some((one) => ownTextOf(one) !== "" && !one.closest("button, a")) ||
    (part === owner && ownTextOf(sibling) !== "") ||
    (owner.closest("a") !== null && sibling.querySelector("a") !== null) ||
    (part.querySelector(FIELDS) !== null && sibling.querySelector(FIELDS) !== null && owner.matches(CONTROLS));
  const holdsSuchThing = (one: Element) =>
    counterpartsIn(one, thing).length > 0 && (!mayBeAlike(one, thing) || (thing.hasAttribute("role") && one !== thing));
  return (
    rowOf(owner) !== rowOf(thing) &&
    [...siblings, ...(isOfLikeSibling && siblings.length > 0 ? [other] : [])].some(
      (one) => saysAsMuch(one) && (holdsSuchThing(one) || holdsSuchThing(part)),
    )
  );
}
