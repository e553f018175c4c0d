// Where a drag has to end.
import { CELLS, columnHeaderOf } from "../model/tables.js";
import { closest } from "../model/tree.js";
import type { Point } from "../types.js";

const BELOW_EDGE = 16;

/**
 * A board's header takes no card, which would stay in the last column that it has crossed. So this gives the way from the
 * header's corner to the top of its column's cell in the card's row. Null where it is no such drag.
 */
export function offsetIntoColumn(destination: Element, source: Element): Point | null {
  const [header, own] = [destination, source].map((one) => closest(one, (holder) => holder.matches(CELLS)));
  const cell = header && [...(own?.parentElement?.children ?? [])].find((one) => columnHeaderOf(one) === header);
  if (!cell) return null;
  const [from, to] = [destination.getBoundingClientRect(), cell.getBoundingClientRect()];
  return { x: to.x + to.width / 2 - from.x, y: to.y + Math.min(BELOW_EDGE, to.height / 2) - from.y };
}
