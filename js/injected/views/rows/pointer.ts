// A row under the pointer may show its tools in the place of a date, so a list is read with the pointer beside it.
import { innermostHitAt } from "../../model/layers.js";
import { closest, isInside } from "../../model/tree.js";
import type { Point } from "../../types.js";

const MARGIN = 4;
const REACTS = "a, button, input, select, textarea, nav, [role=button], [role=menu], [role=menuitem], [aria-haspopup]";

/** Undefined unless the pointer is on one of the rows. It stays near them, so that a popup which holds them stays open. */
export function placeAsideOf(rows: Element[], scroller: Element): Point | undefined {
  const hovered = rows.find((row) => row.matches(":hover"));
  if (!hovered) return undefined;
  const row = hovered.getBoundingClientRect();
  const view = scroller === document.scrollingElement ? undefined : scroller.getBoundingClientRect();
  const [first = row, last = row] = [rows[0], rows.at(-1)].map((one) => one?.getBoundingClientRect());
  const [x, y] = [Math.min(row.x + row.width / 2, innerWidth / 2), row.y + row.height / 2];
  const places = [
    { x: Math.min(row.right, view?.right ?? row.right) + MARGIN, y },
    { x: Math.max(row.left, view?.left ?? row.left) - MARGIN, y },
    { x, y: Math.max(first.top, view?.top ?? 0) - MARGIN },
    { x, y: Math.min(last.bottom, view?.bottom ?? innerHeight) + MARGIN },
  ];
  const own = new Set(rows);
  const hits = places.map((place) => innermostHitAt(document, place));
  const isFree = (hit?: Element) => hit && !closest(hit, (one) => own.has(one) || one.matches(REACTS));
  const onBackground = hits.findIndex((hit) => hit && isFree(hit) && isInside(hovered, hit));
  return places[onBackground >= 0 ? onBackground : hits.findIndex(isFree)];
}
