// Where a drag has to end.
import { areAlike, isSameKind } from "../model/records.js";
import { CELLS, columnHeaderOf } from "../model/tables.js";
import { closest, isInside, parentOf } from "../model/tree.js";
import type { Point } from "../types.js";

const BELOW_EDGE = 16;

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

/**
 * A board's header takes no card, which would stay in the last column that it has crossed. So this gives the way from the
 * header's corner to the top of its column's cell in the card's row. Null where it is no such drag.
 */
export function offsetIntoColumn(destination: Element, source: Element): Point | null {
  const [header, own] = [destination, source].map((one) => closest(one, (holder) => holder.matches(CELLS)));
  const cell = header
    ? [...(own?.parentElement?.children ?? [])].find((one) => columnHeaderOf(one) === header)
    : listUnderTitle(destination, source);
  if (!cell) return null;
  const [from, to] = [destination.getBoundingClientRect(), cell.getBoundingClientRect()];
  return { x: to.x + to.width / 2 - from.x, y: to.y + Math.min(BELOW_EDGE, to.height / 2) - from.y };
}
