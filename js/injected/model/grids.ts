// What a grid or a long list does not draw, and what reaches across its cells.
import { cached } from "./cache.js";
import { moreToWheel } from "./clickable.js";
import { isTextField } from "./controls.js";
import { inListOrder } from "./records.js";
import { collapse } from "./spelling.js";
import { CELLS, columnHeaderOf, ROWS, rowsIn, tableOf, wholeRowsOf, withTwin } from "./tables.js";
import { innerTextOf } from "./text.js";
import { childCountOf, closest, descendants, lineageOf, outermost, parentOf } from "./tree.js";
import { isRendered, isVisible } from "./visibility.js";

export const GRIDS = "[role=grid], [role=treegrid], [role=table]";
const ENTRIES = `${ROWS}, li, [role=listitem], [role=option], [role=treeitem], [role=article]`;
/** Less room than this may be a margin or a scroll bar. */
const LEAST_ROOM_PX = 40;
const LEAST_UNDRAWN_PX = 200;
const LEAST_ROWS = 3;
const SAMPLED_ROWS = 20;
const LONGEST_CELL_NAME = 30;

/** A grid's cell that shows a field only once it is opened. */
export function isEditableCell(element: Element): boolean {
  return (
    element.matches("[role=gridcell], :is([role=grid], [role=treegrid]) td, td[tabindex]") &&
    element.ariaReadOnly !== "true" &&
    !descendants(element).some((part) => isTextField(part) && isVisible(part, 1))
  );
}

export function scrollsDown(one: Element): boolean {
  return (
    one.clientHeight > 0 &&
    one.scrollHeight > one.clientHeight + 8 &&
    /auto|scroll/.test(getComputedStyle(one).overflowY)
  );
}

function isFilled(part: Element): boolean {
  return Boolean(part.textContent?.trim() || part.querySelector("a, button, input, img, svg"));
}

function scrollsSideways(one: Element): boolean {
  return one.scrollWidth > one.clientWidth + LEAST_ROOM_PX && /auto|scroll/.test(getComputedStyle(one).overflowX);
}

/** In the order in which they are drawn. A row in several pieces is there once. */
export function entriesIn(scroller: Element): Element[] {
  const grid = scroller.closest(GRIDS) ?? scroller.querySelector(GRIDS);
  const rows = grid ? wholeRowsOf(grid).filter(({ isHeading }) => !isHeading) : [];
  if (rows.length > 0) return rows.map(({ element }) => element);
  // A virtual table pads itself with empty rows.
  const declared = outermost(scroller, ENTRIES).filter(
    (one) => isRendered(one) && (one.localName !== "tr" || isFilled(one)),
  );
  if (declared.length >= LEAST_ROWS) return inListOrder(declared);
  let holder = scroller;
  while (holder.childElementCount < LEAST_ROWS && holder.lastElementChild) holder = holder.lastElementChild;
  return inListOrder([...holder.children].filter((one) => one.textContent?.trim()));
}

/** About how many rows it has in all, if it draws only some. */
export function rowsInAll(scroller: Element): number | undefined {
  const entries = entriesIn(scroller);
  const boxes = entries.map((one) => one.getBoundingClientRect());
  const [first, last] = [boxes[0], boxes.at(-1)];
  if (!first || !last || entries.length < LEAST_ROWS) return undefined;
  // A grid may keep the row with the focus, far from the others, and a table its header.
  const heights = boxes.reduce((sum, { height }) => sum + height, 0);
  // The small gaps between a table's rows are part of what it has drawn.
  const padding = boxes
    .map(({ top }, at) => top - (boxes[at - 1]?.bottom ?? top))
    .reduce((sum, gap) => sum + (gap >= LEAST_UNDRAWN_PX ? gap : 0), 0);
  const span = last.bottom - first.top - (entries[0]?.localName === "tr" ? padding : 0);
  const drawn = scroller.closest(GRIDS) ? heights : span;
  const lengthOf = (some: Element[]) => some.reduce((sum, one) => sum + (one.textContent?.trim().length ?? 0), 0);
  const isList = scroller.closest(GRIDS) !== null || lengthOf(entries) * 2 > lengthOf([scroller]);
  const room = scroller.scrollHeight - drawn;
  if (!isList || drawn * 2 < scroller.clientHeight || room < Math.max(scroller.clientHeight / 2, 150)) return undefined;
  return Math.round((scroller.scrollHeight / drawn) * entries.length);
}

/** The scrollers of the lists that draw only the rows, or only the columns, in view. */
export const virtualLists = cached((): Element[] => {
  const all = descendants(document);
  const scrolls = (one: Element) =>
    one.scrollHeight > one.clientHeight && (scrollsDown(one) || moreToWheel(one, getComputedStyle(one)).length > 0);
  const scrollers = all.filter((one) => one.firstElementChild && one.childElementCount < 500 && scrolls(one));
  const innermost = scrollers.filter((one) => !scrollers.some((other) => other !== one && one.contains(other)));
  const hasText = (one: Element) => one.textContent.trim() !== "" || one.querySelector("slot") !== null;
  const long = innermost.filter((one) => hasText(one) && isVisible(one, 1) && rowsInAll(one) !== undefined);
  const lists = [...long, ...all.flatMap((one) => (one.matches(GRIDS) && sidewaysScrollerOf(one)) || [])];
  // A grid's frozen parts scroll along with it.
  return lists.filter(
    (one, at) => lists.findIndex((other) => (other.closest(GRIDS) ?? other) === (one.closest(GRIDS) ?? one)) === at,
  );
});

/** What scrolls a grid sideways, if it draws only the columns in view. */
export function sidewaysScrollerOf(grid: Element): Element | undefined {
  const cells = wholeRowsOf(grid).findLast(({ isHeading }) => !isHeading)?.cells ?? [];
  const scroller = closest(parentOf(cells[cells.length >> 1] ?? grid), scrollsSideways);
  if (!scroller || scroller === document.documentElement || grid.localName === "table") return undefined;
  const drawn = cells.reduce(
    (width, cell) => width + (scroller.contains(cell) ? cell.getBoundingClientRect().width : 0),
    0,
  );
  const boxes = cells.map((cell) => cell.getBoundingClientRect());
  const gaps = boxes.slice(1).map((box, at) => box.left - (boxes[at]?.right ?? 0));
  const spacing = Math.max(Math.min(...gaps, LEAST_ROOM_PX), 0) * cells.length;
  const frozen = cells.some((cell) => !scroller.contains(cell)) ? 0 : spacing;
  return drawn + frozen + LEAST_ROOM_PX < scroller.scrollWidth ? scroller : undefined;
}

/** Whether a plain table is all that a scroller holds, and leaves room beside its cells for columns that are not drawn. */
export function keepsRoomForColumns(table: Element): boolean {
  const scroller = closest(parentOf(table), scrollsSideways);
  if (!scroller || scroller === document.documentElement || !scrollsDown(scroller)) return false;
  if (scroller.textContent?.trim() !== table.textContent?.trim()) return false;
  const cells = withTwin(table)
    .flatMap((one) => rowsIn(one).slice(0, SAMPLED_ROWS))
    .flatMap((row) => [...row.children]);
  const boxes = cells.filter(isFilled).map((cell) => cell.getBoundingClientRect());
  const drawn = Math.max(...boxes.map(({ right }) => right)) - Math.min(...boxes.map(({ left }) => left));
  return boxes.length > 0 && drawn + LEAST_UNDRAWN_PX < scroller.scrollWidth;
}

/** Whether its rows go on in another table, which scrolls along with it, as frozen columns do. */
export function hasPaneBeside(table: Element): boolean {
  const paneOf = (one: Element) =>
    closest(parentOf(one), (outer) => outer.scrollHeight > outer.clientHeight + LEAST_ROOM_PX);
  const [own, row] = [paneOf(table), rowsIn(table).findLast(isFilled)];
  const holder = lineageOf(own, 4).at(-1);
  if (!own || !row || !holder) return false;
  const goesOnIn = (other: Element) =>
    Math.abs(other.getBoundingClientRect().top - row.getBoundingClientRect().top) < 2 &&
    [...other.children].some((cell) => !row.textContent?.includes(cell.textContent?.trim() ?? ""));
  return [...holder.querySelectorAll("table")].some((other) => {
    const pane = paneOf(other);
    return pane && pane !== own && Math.abs(pane.scrollHeight - own.scrollHeight) < 4 && rowsIn(other).some(goesOnIn);
  });
}

function shortNameOf(cell: Element): string {
  const label = cell.ariaLabel ?? cell.querySelector("[aria-label]")?.ariaLabel;
  const own = label ?? innerTextOf(cell).trim().split("\n")[0];
  const header = columnHeaderOf(cell);
  return collapse(own || (header ? innerTextOf(header) : "")).slice(0, LONGEST_CELL_NAME);
}

/** For what is drawn from one cell across the next ones, such as an event of three days. */
export function reachOf(element: Element, cell: Element): string | undefined {
  const box = element.getBoundingClientRect();
  const own = cell.getBoundingClientRect();
  if (box.width < own.width * 1.4 || box.height > own.height) return undefined;
  const row = closest(cell, (one) => one.matches(ROWS));
  const covered = (row ? outermost(row, CELLS) : []).filter((one) => {
    const { left, right } = one.getBoundingClientRect();
    return box.left < (left + right) / 2 && box.right > (left + right) / 2;
  });
  const last = covered.at(-1);
  if (!last || covered.length < 2 || !covered.includes(cell)) return undefined;
  return `over ${covered.length} columns, to ${JSON.stringify(shortNameOf(last))}`;
}

/** The same for a cell that spans some of its table's columns. */
export function reachOfCell(cell: Element): string | undefined {
  const count = Number(cell.ariaColSpan) || (cell as HTMLTableCellElement).colSpan;
  const header = count > 1 && childCountOf(cell.parentElement) !== 1 && tableOf(cell) && columnHeaderOf(cell);
  const isAsWide = header && header.getBoundingClientRect().width > cell.getBoundingClientRect().width - 4;
  const name = header && !isAsWide && collapse(innerTextOf(header)).slice(0, LONGEST_CELL_NAME);
  return name ? `over ${count} columns, to ${JSON.stringify(name)}` : undefined;
}
