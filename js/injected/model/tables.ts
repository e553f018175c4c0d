// The rows and cells of a `<table>` or an ARIA grid.
import { HEADER_CLASS, INDEX_ATTRIBUTES } from "../lexicon/classes.js";
import { FILTERING } from "../lexicon/words.js";
import { cached } from "./cache.js";
import { CHECKABLES } from "./controls.js";
import { resolveSpans, type Spanning } from "./spans.js";
import { closest, descendants, isInside, lineageOf, outermost, parentOf } from "./tree.js";
import { isRendered, isVisible } from "./visibility.js";

const DECLARED_TABLES = "[role=table], [role=grid], [role=treegrid]";
/** A grid may own its rows from afar, and leave them in tables that have no role. */
const HOLDERS_OF_ROWS = `table:has(> * > [role=row]):not(:is(${DECLARED_TABLES}) *)`;
export const TABLES = `table:not([role=presentation], [role=none]), ${DECLARED_TABLES}, ${HOLDERS_OF_ROWS}`;
export const ROWS = "tr, [role=row]";
export const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const MOST_SUMS = 2;
const TABLES_OF_A_FROZEN_GRID = 4;
const MOST_COPIED_ROWS = 5;
const FILTERS = "input:not([type=checkbox], [type=hidden]), select";

export interface TableRow {
  element: Element;
  /** By column. One that spans is there several times. */
  cells: (Element | undefined)[];
  part: "head" | "body" | "foot";
}

export function rowIndexOf(row: Element): number | undefined {
  const index = parseInt(INDEX_ATTRIBUTES.map((name) => row.getAttribute(name)).find((text) => text !== null) ?? "");
  return Number.isNaN(index) ? undefined : index;
}

/** A grid may put its headers into an element that it does not call a row. */
function looseHeadsIn(table: Element): Element[] {
  const headers = table.localName === "table" ? [] : [...table.querySelectorAll("[role=columnheader]")];
  const loose = headers.filter((header) => !header.closest(ROWS) && tableOf(header) === table && isRendered(header));
  return [...new Set(loose.flatMap((header) => header.parentElement ?? []))];
}

export function rowsIn(table: Element): Element[] {
  const declared = outermost(table, ROWS).filter((row) => isRendered(row) && row.ariaHidden !== "true");
  const rows = [...looseHeadsIn(table), ...declared];
  // A grid may draw its header first, though it comes last.
  const headerAt = table.localName === "table" ? 0 : rows.findIndex((row) => row.querySelector("[role=columnheader]"));
  const isOnTop = headerAt > 0 && rows.slice(headerAt).every((row) => isHeading(row, cellsOf(row)));
  return isOnTop ? [...rows.slice(headerAt), ...rows.slice(0, headerAt)] : rows;
}

function cellsOf(row: Element): Element[] {
  const cells = row.matches(ROWS) ? outermost(row, CELLS) : [...row.children];
  return cells.filter((cell) => getComputedStyle(cell).display !== "none");
}

/** A virtual body may be plain elements under a table of headers. Its rows are those whose parts line up with them. */
export function plainRowsUnder(header: Element): Element[] {
  const last = rowsIn(header).at(-1);
  const lefts = (row: Element) => cellsOf(row).map((cell) => cell.getBoundingClientRect().left);
  const columns = last && isHeading(last, cellsOf(last)) ? lefts(last) : [];
  const linesUp = (row: Element) =>
    row.childElementCount === columns.length &&
    lefts(row).every((left, at) => Math.abs(left - (columns[at] ?? 0)) < 20);
  const body = header.nextElementSibling ?? header.parentElement?.nextElementSibling;
  const first = columns.length > 1 && body ? descendants(body).find(linesUp) : undefined;
  return [...(first?.parentElement?.children ?? [])].filter(linesUp);
}

export function plainCellsUnder(header: Element): Element[] {
  const [table, row] = [tableOf(header), closest(header, (one) => one.matches(ROWS))];
  const column = row ? cellsOf(row).indexOf(header) : -1;
  return table ? plainRowsUnder(table).flatMap((one) => one.children[column] ?? []) : [];
}

const mendedIndexes = new WeakMap<Element, number>();

/** From 1, and 0 where the page gives none. */
export function columnIndexOf(cell: Element): number {
  return mendedIndexes.get(cell) ?? Number(cell.ariaColIndex);
}

/** A grid may number its headers from the first that it draws. The cell under each has the true number. */
function mendIndexes(headers: Element[], cells: Element[]): void {
  const boxes = cells.map((cell) => cell.getBoundingClientRect());
  for (const header of headers) {
    const { left, width } = header.getBoundingClientRect();
    const under = cells.filter(
      (_, at) => Math.abs((boxes[at] as DOMRect).left - left) + Math.abs((boxes[at] as DOMRect).width - width) < 4,
    );
    const own = under.find((cell) => cell.ariaColIndex === header.ariaColIndex) ?? under.at(-1);
    mendedIndexes.set(header, Number((own?.ariaColIndex ? own : header).ariaColIndex));
  }
}

function spanOf(cell: Element): Spanning<Element> {
  const { colSpan, rowSpan } = cell as Partial<HTMLTableCellElement>;
  const start = columnIndexOf(cell) - 1;
  return {
    cell,
    columns: Number(cell.ariaColSpan) || (colSpan ?? 1),
    rows: Number(cell.ariaRowSpan) || (rowSpan ?? 1) || Infinity,
    start: start >= 0 ? start : undefined,
  };
}

/** Older pages make a header of plain cells. Bold alone may mark a record, such as an unread one. */
function isStyledAsHeading(row: Element, cells: Element[]): boolean {
  const rows = row.previousElementSibling || row.localName !== "tr" ? undefined : row.closest("table")?.rows;
  if (rows?.[0] !== row) return false;
  const named = cells.filter((cell) => cell.textContent.trim());
  // A header that stays while its body scrolls is a table of its own.
  if (rows.length === 1) return named.length > 1 && cells.every((cell) => HEADER_CLASS.test(cell.className));
  const isMarked = (cell: Element) =>
    HEADER_CLASS.test(`${cell.className} ${cell.parentElement?.className}`) &&
    Number(getComputedStyle(cell.querySelector("b, strong") ?? cell).fontWeight) >= 600;
  const below = [...(row.nextElementSibling?.children ?? [])];
  return named.length > 1 && named.every(isMarked) && below.length > 0 && !below.some(isMarked);
}

/** Also a plain cell that only its style makes one. */
export function isColumnHeader(cell: Element): boolean {
  const row = cell.parentElement;
  return cell.localName === "td" && row !== null && isStyledAsHeading(row, cellsOf(row));
}

function isHeader(cell: Element): boolean {
  return cell.matches("th:not([scope^=row], [role=rowheader]), [role=columnheader]");
}

function namesColumns(cells: Element[]): boolean {
  const [first, ...others] = cells;
  const isNameOfBoxes = first && !others.some(isHeader) && others.some((cell) => cell.querySelector(CHECKABLES));
  return !isNameOfBoxes && cells.some(isHeader) && cells.every((cell) => isHeader(cell) || !cell.textContent?.trim());
}

/** Right under the names, with fields that say that they filter, or in one holder with the names and apart from the records. */
function isRowOfFilters(row: Element): boolean {
  const above = row.previousElementSibling;
  // The first cell may hold the box that selects all.
  const hasHeader =
    row.localName === "tr"
      ? [0, 1].some((at) => above?.children[at]?.matches("th, [role=columnheader]"))
      : above?.querySelector("[role=columnheader]");
  if (!above || !hasHeader || !namesColumns(cellsOf(above))) return false;
  // A filter may have a hidden label, or options.
  const isWritten = (part: Element) =>
    [...part.childNodes].some((node) => node instanceof Text && node.data.trim() !== "") &&
    !part.closest("select") &&
    isVisible(part, 1);
  if ([row, ...descendants(row)].some(isWritten)) return false;
  const fields = [...row.querySelectorAll<HTMLInputElement>(FILTERS)];
  if (fields.length > 0 && fields.every((one) => FILTERING.test(`${one.ariaLabel} ${one.placeholder}`))) return true;
  const isLast = row.localName !== "tr" && !row.nextElementSibling;
  const rows = isLast ? outermost(tableOf(row) ?? row, ROWS) : [];
  return rows.some((one) => parentOf(one) !== parentOf(row) && one.querySelector("[role=gridcell]"));
}

function isHeading(row: Element, cells: Element[]): boolean {
  return (
    parentOf(row)?.localName === "thead" || isStyledAsHeading(row, cells) || namesColumns(cells) || isRowOfFilters(row)
  );
}

/** A row of a grid, whose cells may stand in several pieces. */
export interface WholeRow {
  element: Element;
  pieces: Element[];
  cells: Element[];
  isHeading: boolean;
}

/** Of a cell and its frozen copy, the one that shows counts. */
function withoutCopies(cells: Element[]): Element[] {
  const hasIndexes = cells.every((cell) => cell.ariaColIndex);
  const placeOf = (cell: Element) =>
    hasIndexes ? columnIndexOf(cell) : Math.round(cell.getBoundingClientRect().left / 4);
  const hidden = cells.filter((cell) => getComputedStyle(cell).visibility !== "visible");
  const byPlace = new Map(
    [...hidden, ...cells.filter((cell) => !hidden.includes(cell))].map((cell) => [placeOf(cell), cell]),
  );
  return [...byPlace].toSorted(([one], [other]) => one - other).map(([, cell]) => cell);
}

/** Pinned columns put each row into several containers, and frozen ones are copies in other tables. */
function joinPieces(rows: Element[]): WholeRow[] {
  const whole = new Map<unknown, WholeRow>();
  for (const element of rows) {
    const cells = cellsOf(element);
    const isHead = isHeading(element, cells);
    const isLooseHead = isHead && !element.matches(ROWS);
    const key = element.ariaRowIndex || isLooseHead ? `${element.ariaRowIndex} ${isHead}` : element;
    const known = whole.get(key);
    // Some lists give several rows one index.
    const isPiece = known?.pieces.every((piece) => parentOf(piece) !== parentOf(element));
    if (known && isPiece) {
      const shows = getComputedStyle(known.element).visibility === "visible";
      if (!shows) known.element = element;
      known.pieces.push(element);
      known.cells.push(...cells);
    } else if (cells.length > 0)
      whole.set(known ? element : key, { element, pieces: [element], cells, isHeading: isHead });
  }
  const joined = [...whole.values()];
  const [head, body] = [joined.findLast((row) => row.isHeading), joined.find((row) => !row.isHeading)];
  if (head?.cells[0]?.ariaColIndex && body) mendIndexes(head.cells, body.cells);
  for (const row of joined)
    if (row.pieces.length > 1 || row.cells[0]?.ariaColIndex) row.cells = withoutCopies(row.cells);
  const indexOf = ({ element, isHeading: isHead }: WholeRow) => Number(element.ariaRowIndex) - Number(isHead) / 2;
  const isNumbered = [...whole.keys()].every((key) => typeof key === "string");
  return isNumbered ? joined.toSorted((one, other) => indexOf(one) - indexOf(other)) : joined;
}

export const wholeRowsOf = cached((table: Element) => joinPieces(rowsIn(table)));

/** A grid that draws only some cells of a row, and numbers none, still puts each under its header. */
function spansOf({ element, cells }: WholeRow, headers: Element[]): Spanning<Element>[] {
  const spans = cells.map(spanOf);
  if (cells.length >= headers.length || element.localName === "tr" || cells[0]?.ariaColIndex) return spans;
  const columnOf = (cell: Element) =>
    headers.findIndex((one) => Math.abs(one.getBoundingClientRect().left - cell.getBoundingClientRect().left) < 4);
  const columns = cells.map(columnOf);
  return columns.includes(-1) ? spans : spans.map((span, at) => ({ ...span, start: columns[at] }));
}

export function layOut(rows: Element[]): { rows: TableRow[]; isCut: boolean } {
  const whole = joinPieces(rows);
  const [head, second] = whole.filter((row) => row.isHeading);
  const headers = head && !second && !head.cells[0]?.ariaColIndex ? head.cells : [];
  const groupOf = (row: Element) => (row.localName === "tr" ? parentOf(row) : null);
  const { grid, isCut } = resolveSpans(
    whole.map((row) => ({ cells: spansOf(row, headers), group: groupOf(row.element) })),
  );
  // A grid may put its sums after the group of its rows.
  const lastGrouped = whole.findLastIndex((row) => !row.isHeading && row.element.closest("[role=rowgroup]"));
  const hasSums = lastGrouped >= 0 && whole.length - 1 - lastGrouped <= MOST_SUMS;
  let isInHead = true;
  const laidOut = whole.map(({ element, cells, isHeading: isHead }, index): TableRow => {
    // After the columns have their names, one wide header begins a group of rows.
    const namesGroup =
      index > 0 &&
      cells.length === 1 &&
      grid[index]?.every((cell) => cell === cells[0]) &&
      parentOf(element)?.localName !== "thead";
    isInHead &&= isHead && !namesGroup;
    const isFoot =
      parentOf(element)?.localName === "tfoot" || (hasSums && index > lastGrouped && element.localName !== "tr");
    return { element, cells: grid[index] ?? [], part: isInHead ? "head" : isFoot ? "foot" : "body" };
  });
  return { rows: laidOut, isCut };
}

export function tableOf(part: Element): Element | null {
  return closest(part, (one) => one.matches(TABLES));
}

function leftOf(element: Element): number {
  return element.getBoundingClientRect().left;
}

/** The piece of the row that frozen columns keep in a table beside its own. */
export function pieceBeside(row: Element): Element | undefined {
  const table = tableOf(row);
  const { top, height } = row.getBoundingClientRect();
  const isLevel = (one: Element) => {
    const box = one.getBoundingClientRect();
    return Math.abs(box.top - top) < 2 && Math.abs(box.height - height) < 2;
  };
  const holder = lineageOf(table && parentOf(table), 3).find((one) => outermost(one, TABLES).length > 1);
  const twins = (holder ? outermost(holder, TABLES) : []).filter((one) => one !== table && table && touch(one, table));
  return twins.flatMap(rowsIn).find(isLevel);
}

/** Side by side, by the boxes that clip them. */
function touch(one: Element, other: Element): boolean {
  const [a, b] = [one, other].map((table) => (parentOf(table) ?? table).getBoundingClientRect()) as [DOMRect, DOMRect];
  return Math.min(Math.abs(a.right - b.left), Math.abs(b.right - a.left)) < 4;
}

/** So that the header can stay while the body scrolls, some libraries draw them as two tables. */
export function withTwin(table: Element): Element[] {
  const kindOf = (one: Element) => {
    const rows = rowsIn(one);
    const heads = [rows[0], rows.at(-1)].map((row) => row !== undefined && isHeading(row, outermost(row, CELLS)));
    return heads[0] ? (heads[1] ? "head" : "whole") : "body";
  };
  if (kindOf(table) === "whole") return [table];
  for (const holder of lineageOf(parentOf(table), 6)) {
    const tables = outermost(holder, TABLES).filter(isRendered);
    // Frozen columns are two more, at the side.
    const isInLine = (one: Element) => Math.abs(leftOf(one) - leftOf(table)) < 4;
    const inLine = tables.length === TABLES_OF_A_FROZEN_GRID ? tables.filter(isInLine) : [];
    const [first, second] = inLine.length === 2 ? inLine.toSorted((one) => (kindOf(one) === "head" ? -1 : 1)) : tables;
    if (first && second) {
      const isAligned = Math.abs(first.getBoundingClientRect().width - second.getBoundingClientRect().width) < 30;
      const isPair = isAligned && kindOf(first) === "head" && kindOf(second) === "body";
      return isPair && (table === first || table === second) ? [first, second] : [table];
    }
  }
  return [table];
}

/** A table may lay a copy of its header over its own, which stays as the rows scroll. */
export function isCopyOfHeader(table: Element): boolean {
  const heads = table.querySelectorAll(ROWS).length <= MOST_COPIED_ROWS ? rowsIn(table) : [];
  const last = heads.at(-1);
  if (!last || !isHeading(last, outermost(last, CELLS))) return false;
  const own = table.getBoundingClientRect();
  const liesOver = (room: Element) => {
    const { top, bottom } = room.getBoundingClientRect();
    return !isInside(table, room) && own.bottom > top + 1 && own.top < bottom;
  };
  const isOriginal = (other: Element) => {
    // A virtual table's own box scrolls away, and another is pulled up out of its holder.
    if (Math.abs(leftOf(other) - own.left) >= 4 || !lineageOf(other, 3).some(liesOver)) return false;
    const rows = rowsIn(other);
    return rows.length > heads.length && heads.every((row, at) => row.textContent === rows[at]?.textContent);
  };
  return lineageOf(parentOf(table), 6).some((holder) => outermost(holder, TABLES).some(isOriginal));
}

/** Where the header and the body are two tables, the footer is a third. */
export function rowsOfSumsUnder([head, body]: Element[]): Element[] {
  const holder = head && body && closest(body, (one) => one.contains(head));
  const [, , foot, further] = holder ? outermost(holder, TABLES).filter(isRendered) : [];
  const rows = foot && !further ? rowsIn(foot) : [];
  const widthOf = (table: Element | undefined) => table?.getBoundingClientRect().width ?? 0;
  const hasHeader = rows.some((row) => isHeading(row, outermost(row, CELLS)));
  return !hasHeader && Math.abs(widthOf(foot) - widthOf(head)) < 30 ? rows : [];
}

/** The header over each cell of a table. */
const headersIn = cached((table: Element) => {
  const { rows } = layOut(withTwin(table).flatMap(rowsIn));
  const heads = rows.filter(({ part }) => part === "head");
  // A row of filters may stand under the names.
  const isName = (cell: Element | undefined) => cell?.textContent?.trim() && !cell.querySelector(FILTERS);
  const names = heads.filter(({ cells }) => cells.filter(isName).length * 2 >= cells.length);
  const head = (names.at(-1) ?? heads.at(-1))?.cells ?? [];
  const body = rows.filter(({ part }) => part !== "head");
  return new Map(body.flatMap(({ cells }) => cells.map((cell, column) => [cell, head[column]] as const)));
});

export function columnHeaderOf(element: Element): Element | undefined {
  const cell = closest(element, (one) => one.matches(CELLS));
  const table = cell && tableOf(cell);
  return (table && headersIn(table).get(cell)) ?? undefined;
}

export function isLayoutTable(table: HTMLTableElement): boolean {
  if (table.caption || table.tHead || table.querySelector(":scope > * > tr > th")) return false;
  return table.querySelector("table") !== null || (table.rows.length < 2 && (table.rows[0]?.cells.length ?? 0) < 2);
}

/** For a list that says that it holds only some of its entries. */
export function partHeld(list: Element): string | undefined {
  const entries = list.hasAttribute("aria-rowcount") ? outermost(list, ROWS) : list.querySelectorAll("[aria-setsize]");
  const total = Number(list.ariaRowCount ?? entries[0]?.ariaSetSize);
  const held = new Set([...entries].map((entry) => entry.ariaRowIndex ?? entry)).size;
  return total > held ? `${held} of ${total} rows` : total === -1 ? `${held} rows of more` : undefined;
}

const shiftsIn = cached((table: Element) => {
  const shifts = new Map<Element, number>();
  for (const { element, cells } of table.querySelector("[rowspan]") ? layOut(rowsIn(table)).rows : []) {
    const distinct = [...new Set(cells)];
    const isFromAbove = (cell: Element | undefined) => cell !== undefined && !element.contains(cell);
    for (const [at, cell] of distinct.entries())
      if (cell && !isFromAbove(cell)) shifts.set(cell, distinct.slice(0, at).filter(isFromAbove).length);
  }
  return shifts;
});

/** How many cells of earlier rows reach down into its row, before it. */
export function shiftOf(cell: Element): number {
  const table = tableOf(cell);
  return (table && shiftsIn(table).get(cell)) ?? 0;
}
