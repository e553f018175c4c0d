// Where a drag has to end.
import { areAlike, isSameKind } from "../model/records.js";
import { CELLS, columnHeaderOf } from "../model/tables.js";
import { closest, isInside, parentOf } from "../model/tree.js";
import type { Point } from "../types.js";

const BELOW_EDGE = 16;
/** A tree takes the middle half of an entry for "into". */
const PAST_MIDDLE = 0.15;

/** On a board of plain boxes: the part of the title's column that is like the one which holds the card in its own. */
function listUnderTitle(title: Element, card: Element): Element | undefined {
  const board = closest(title, (one) => isInside(card, one));
  const [column, own] = [title, card].map((part) => closest(part, (one) => parentOf(one) === board));
  if (!column || !own || !areAlike(column, own)) return undefined;
  const [head, ownList] = [title, card].map((part) =>
    closest(part, (one) => [column, own].includes(parentOf(one) as Element)),
  );
  // The first card of a column without a title is meant as that card.
  if (head !== column.firstElementChild || !ownList || isSameKind(ownList, head ?? null)) return undefined;
  return [...column.children].find((one) => isSameKind(ownList, one));
}

/** A sortable list makes room only once the middle of an entry has been passed. */
function offsetPastMiddle(destination: Element, source: Element): Point | null {
  const list = closest(destination, (one) => isInside(source, one));
  const [entry, own] = [destination, source].map((part) => closest(part, (one) => parentOf(one) === list));
  if (entry !== destination || own !== source || !isSameKind(entry, own)) return null;
  const [from, to] = [source.getBoundingClientRect(), destination.getBoundingClientRect()];
  const shareOf = (way: number) => 0.5 + PAST_MIDDLE * Math.sign(Math.round(way));
  return { x: to.width * shareOf(to.x - from.x), y: to.height * shareOf(to.y - from.y) };
}

/**
 * A board's header takes no card, which would stay in the last column that it has crossed. So this gives the way from the
 * header's corner to the top of its column's cell in the card's row. Null where the destination's middle will do.
 */
export function offsetOfDrop(destination: Element, source: Element): Point | null {
  const [header, own] = [destination, source].map((one) => closest(one, (holder) => holder.matches(CELLS)));
  const cell = header
    ? [...(own?.parentElement?.children ?? [])].find((one) => columnHeaderOf(one) === header)
    : listUnderTitle(destination, source);
  if (!cell) return offsetPastMiddle(destination, source);
  const [from, to] = [destination.getBoundingClientRect(), cell.getBoundingClientRect()];
  return { x: to.x + to.width / 2 - from.x, y: to.y + Math.min(BELOW_EDGE, to.height / 2) - from.y };
}
