// Where the row, card or group of an owner ends.
import { FIELDS } from "../model/controls.js";
import { isRowUnderHeader } from "../model/plain-columns.js";
import {
  areAlike,
  counterpartsIn,
  haveSameParts,
  isOneOfSeveral,
  isSameKind,
  mayBeAlike,
  neighboursOf,
  RECORDS,
} from "../model/records.js";
import { HEADINGS } from "../model/roles.js";
import { areTwoCards, isCardInStack } from "../model/stacks.js";
import { CELLS, ROWS } from "../model/tables.js";
import { ownTextOf } from "../model/text.js";
import { childCountOf, closest, isInside, parentOf } from "../model/tree.js";
import { rowOf } from "./things.js";

export const CONTROLS = "button, input, select, textarea, [role=button], [tabindex]";
/** How far a post or a card may wrap what it holds. */
export const DEEPEST_IN_RECORD = 3;
const NAMED_GROUPS = ":is([role=group], [role=region]):is([aria-label], [aria-labelledby])";

/** Whether `part`, which holds the owner and not the thing, is a record of its own. `other` is the thing's own branch. */
export function isRecordApart(part: Element, owner: Element, thing: Element, other: Element | null): boolean {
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

/** As two steps of a wizard are, or two branches of a tree. */
function areTwoNamedGroups(part: Element, thing: Element, other: Element | null): boolean {
  const isNamedGroup = (one: Element) => one.matches(NAMED_GROUPS) && one.role === part.role;
  const group = isNamedGroup(part) && other && closest(thing, (one) => one === other || isNamedGroup(one));
  return Boolean(group && isNamedGroup(group) && group !== thing && !other?.parentElement?.closest(RECORDS));
}

/** A reply within a comment has tools such as a comment has for itself. */
export function isOfInnerRecord(thing: Element, record: Element, shared: Element): boolean {
  const innerOf = (control: Element, outer: Element) => {
    const inner = closest(parentOf(control), (one) => one === outer || isNestedLike(one, outer));
    return inner === outer ? null : inner;
  };
  const inner = thing !== record && thing.matches(`a, ${CONTROLS}`) && innerOf(thing, record);
  if (!inner || isInside(shared, inner)) return false;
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
