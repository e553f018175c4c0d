// Keeps the matches that belong to an earlier part of the target, or to a label.
import { PAGERS } from "../lexicon/classes.js";
import { isOneOfSeveral, isSameKind } from "../model/records.js";
import { HEADINGS } from "../model/roles.js";
import { CELLS, columnHeaderOf, ROWS, TABLES } from "../model/tables.js";
import { closest, isInside, lineageOf, precedes } from "../model/tree.js";
import type { Wanted } from "../types.js";
import { sharedPartOf } from "./belonging.js";
import { HIGHEST_WRAPPER, isTitleOf, standsWith } from "./labelling.js";
import { LOOSE, type Match, matchOn, MOST_RIVALS } from "./matches.js";
import { inSmallestParts, type Pair } from "./pairing.js";
import { isInPopup } from "./things.js";

const HIGHEST_CARD = 8;

function isCellByColumn({ element, rank }: Match): boolean {
  return element.matches(CELLS) && rank === matchOn("another name", element).rank;
}

/** Those that belong to one of `owners`, each with the part of the page that they share. */
export function ownedBy(owners: Match[], matches: Match[]): Match[] {
  // A whole name's own row or section must not be passed over for a part that merely has those words.
  const ranks = [...new Set(owners.map(({ rank }) => rank >= LOOSE))].toSorted();
  const wholes = owners.filter(({ rank }) => rank < LOOSE);
  const hasTitle = wholes.some(({ element }) => element.closest(`${HEADINGS}, legend, caption`));
  // Nor its own card for another one, such as "Sencha Premium", because it lacks what is sought.
  const aroundWholes = wholes.slice(0, MOST_RIVALS).flatMap(({ element }) => lineageOf(element, HIGHEST_CARD));
  const isLikeOwnCard = (card: Element) =>
    aroundWholes.some(
      (own) =>
        isSameKind(own, card) &&
        (own.className ? own.className === card.className : own.parentNode === card.parentNode),
    );
  const isApart = (part: Element) =>
    wholes.some(({ element }) => isInside(element, part)) ||
    isLikeOwnCard(part) ||
    (hasTitle && !isInPopup(part) && !lineageOf(part, HIGHEST_WRAPPER).some(isOneOfSeveral) && !part.matches(ROWS));
  for (const isLoose of ranks) {
    const some = owners.filter(({ rank }) => rank >= LOOSE === isLoose);
    const partOf = (owner: Element, match: Match) => {
      // The cell that names a row is also that row's cell of its column.
      const isOwner = match.element === owner && matches.length > 1 && !isCellByColumn(match);
      const part = isOwner ? undefined : sharedPartOf(owner, match.element);
      return part && isLoose && isApart(part) ? undefined : part;
    };
    let smallest: Pair[] = [];
    for (const rank of new Set(matches.map((match) => match.rank).toSorted((one, other) => one - other))) {
      const ofRank = matches.filter((match) => match.rank === rank);
      smallest = inSmallestParts(some, ofRank, partOf);
      if (smallest.length > 0) break;
    }
    const withLine = new Set(smallest.flatMap(({ part, isOnLine }) => (isOnLine ? part : [])));
    const nearest = smallest.filter(({ part, isOnLine }) => isOnLine || !withLine.has(part));
    if (nearest.length > 0 || some.some(({ element }) => closest(element, (one) => one.matches(ROWS))))
      return nearest.map(({ match }) => match);
  }
  return [];
}

/** For a filter in a second row of the head. */
export function columnHeaderAbove(field: Element): Element | undefined {
  const cell = field.closest<HTMLTableCellElement>("th, td");
  const above = cell?.parentElement?.previousElementSibling;
  return cell && above?.childElementCount === cell.parentElement?.childElementCount
    ? above?.children[cell.cellIndex]
    : undefined;
}

/** A caption may stand below its list, but a list below the text comes first. A pager may be a list too. */
function underTitle(texts: Match[], lists: Match[]): Match[] {
  const later = lists.filter((list) => texts.some(({ element }) => precedes(element, list.element)));
  const meant = later.length > 0 ? later : lists;
  return meant.length > 1 ? meant.filter(({ element }) => !element.closest(PAGERS) || element.matches(TABLES)) : meant;
}

/** A text labels the field in the next cell first, and else one that stands with it. */
export function labelledBy(texts: Match[], matches: Match[], wanted: Wanted): Match[] {
  const isNear = wanted === "list" ? isTitleOf : standsWith;
  const near = () => matches.filter((match) => texts.some(({ element }) => isNear(element, match.element, wanted)));
  if (wanted === "list") return underTitle(texts, near());
  // A row with one header is a record, all of whose fields are that header's.
  const headers = texts.flatMap(({ element }) => element.closest("tr:has(> th ~ th) > th") ?? []);
  const inNextCell = matches.filter(({ element }) => headers.some((one) => one.nextElementSibling?.contains(element)));
  if (inNextCell.length > 0) return inNextCell;
  const isFilterOfColumn = ({ element }: Match) =>
    element.closest("thead") && texts.some((text) => columnHeaderAbove(element)?.contains(text.element));
  if (matches.some(isFilterOfColumn)) return matches.filter(isFilterOfColumn);
  const isInColumn = ({ element }: Match) => texts.some((text) => columnHeaderOf(element)?.contains(text.element));
  if (wanted !== "box" && matches.some(isInColumn)) return matches.filter(isInColumn);
  const [label, second] = texts.map(({ element }) => element.closest("label"));
  const following =
    label && second === undefined ? matches.filter(({ element }) => label.nextElementSibling?.contains(element)) : [];
  if (following.length === 1 && wanted !== "box") return following;
  return matches.length === 1 || (matches.length < MOST_RIVALS && near().length === 0) ? near() : matches;
}
