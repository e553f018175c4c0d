// Finds the cells and the header of a table that is made of plain boxes, by how they line up.
import { cached } from "./cache.js";
import { isSameKind, neighboursOf } from "./records.js";
import { lineageOf } from "./tree.js";
import { directionOf, isRendered } from "./visibility.js";

const LEAST_CELLS = 3;
const HIGHEST_LIST = 10;
/** A virtual list is wrapped many times, so the first level beyond these that follows something counts too. */
const NEAR_LEVELS = 4;
const MOST_BEFORE = 3;
/** Such as a spacer or a handle. */
const MOST_ODD_PARTS = 2;
/** A scroll bar beside the rows shifts them against their header. */
const LEAST_OVERLAP = 0.7;
const LEAST_SHARE_UNDER_HEADERS = 0.75;

const boxOf = cached((cell: Element) => cell.getBoundingClientRect());

/** The children of the element, or of its only child, and so on. */
function partsOf(row: Element): Element[] {
  let holder = row;
  while (holder.childElementCount === 1) holder = holder.firstElementChild as Element;
  return [...holder.children];
}

function isNumber(cell: Element): boolean {
  return /^[^\p{L}\d]*\d\P{L}*$/u.test(cell.textContent);
}

function standSideBySide(cells: Element[]): boolean {
  const isApart = (own: DOMRect, next?: DOMRect) => !next || next.left >= own.right - 1 || next.right <= own.left + 1;
  return cells.length >= LEAST_CELLS && cells.map(boxOf).every((box, at, boxes) => isApart(box, boxes[at + 1]));
}

function standInColumns(cells: Element[], others: Element[]): boolean {
  const isInLine = (own: DOMRect, other: DOMRect) =>
    Math.abs(own.left - other.left) < 3 && Math.abs(own.width - other.width) < 3;
  return (
    cells.length === others.length && cells.every((cell, at) => isInLine(boxOf(cell), boxOf(others[at] as Element)))
  );
}

function isOver(header: Element, cell: Element): boolean {
  const [above, own] = [boxOf(header), boxOf(cell)];
  const overlap = Math.min(above.right, own.right) - Math.max(above.left, own.left);
  return overlap > Math.max(above.width, own.width) * LEAST_OVERLAP;
}

/** The part of `line` over each cell. A row of sums, or one of the list before, is no header. */
function headersIn(line: Element[], cells: Element[]): (Element | undefined)[] | undefined {
  const [above, row] = [line[0]?.parentElement, cells[0]?.parentElement as Element];
  if (!above || Math.abs(line.length - cells.length) > MOST_ODD_PARTS || isSameKind(above, row) || line.some(isNumber))
    return undefined;
  if (standInColumns(cells, line)) return line;
  const headers = cells.map((cell) => line.find((header) => isOver(header, cell)));
  const count = headers.filter(Boolean).length;
  return count > LEAST_CELLS && count >= cells.length * LEAST_SHARE_UNDER_HEADERS ? headers : undefined;
}

/** Undefined unless its parts stand side by side, each in one column with those of the next row or the header. */
export const plainCellsOf = cached((row: Element): { cell: Element; header?: Element }[] | undefined => {
  const cells = partsOf(row);
  if (!standSideBySide(cells)) return undefined;
  const headers = candidatesAbove(row.parentElement ?? row)
    .map((line) => headersIn(line, cells))
    .find(Boolean);
  const isRow = headers || neighboursOf(row).some((other) => standInColumns(cells, partsOf(other)));
  return isRow ? cells.map((cell, at) => ({ cell, header: headers?.[at] })) : undefined;
});

export function isRowUnderHeader(row: Element): boolean {
  return plainCellsOf(row)?.some(({ header }) => header) ?? false;
}

/** The cells of a row under a header, if a column with a name is empty in it. */
export function cellsWithGapOf(row: Element): Element[] | undefined {
  const isEmpty = (cell: Element) => !cell.textContent.trim() && !cell.querySelector("input, select, img, svg, button");
  const parts = partsOf(row);
  if (parts.length < LEAST_CELLS || !parts.some(isEmpty)) return undefined;
  return plainCellsOf(row)?.some(({ cell, header }) => header?.textContent.trim() && isEmpty(cell)) ? parts : undefined;
}

/** A header is the first child of a list, if it is unlike the rows, or stands just before the list. */
const candidatesAbove = cached((list: Element): Element[][] => {
  const first = list.firstElementChild;
  const rows = first && list.childElementCount > 2 && neighboursOf(first).length === 0 ? [first] : [];
  const holders = lineageOf(list, HIGHEST_LIST).filter((one, at) => at < NEAR_LEVELS || one.previousElementSibling);
  for (const holder of holders.slice(0, NEAR_LEVELS + 1)) {
    let before = holder.previousElementSibling;
    for (let left = MOST_BEFORE; before && left > 0; left--, before = before.previousElementSibling) rows.push(before);
  }
  return rows.map(partsOf);
});

/**
 * The rows of a CSS grid whose children are cells, and whether the first is a header. Undefined for a grid of cards, or of
 * texts that are all of one kind.
 */
export function gridRowsOf(grid: Element): { rows: Element[][]; hasHeader: boolean } | undefined {
  const { display, gridTemplateColumns } = getComputedStyle(grid);
  const width = gridTemplateColumns
    .replace(/\[.*?]/g, "")
    .trim()
    .split(/\s+/).length;
  const cells = [...grid.children].filter(isRendered);
  if (!display.endsWith("grid") || width < 2 || cells.length < 2 * width || cells.length % width !== 0)
    return undefined;
  if (cells.some((cell) => cell.childElementCount > 1 || cell.querySelector(":scope > * > * ~ *"))) return undefined;
  const rows = Array.from({ length: cells.length / width }, (_, at) => cells.slice(at * width, (at + 1) * width));
  const [top, ...others] = rows as [Element[], ...Element[][]];
  const leftOf = (cell: Element) => Math.round(cell.getBoundingClientRect().left);
  const isInOrder = (row: Element[]) =>
    row.every((cell, at) => at === 0 || (leftOf(cell) - leftOf(row[at - 1] as Element)) * directionOf(grid) > 0);
  const isEmpty = (cell: Element) => !cell.textContent.trim() && !cell.firstElementChild;
  const isOfNumbers = top.map((_, at) =>
    others.every((row) => isNumber(row[at] as Element) || isEmpty(row[at] as Element)),
  );
  const looksOf = (cell: Element) =>
    `${cell.localName} ${getComputedStyle(cell).fontWeight} ${getComputedStyle(cell).backgroundColor}`;
  const isSetApart = top.every((cell, at) => others.every((row) => looksOf(row[at] as Element) !== looksOf(cell)));
  const hasHeader = !top.some(isNumber) && (isSetApart || isOfNumbers.includes(true));
  const isTable = hasHeader || cells.some(isEmpty) || new Set(isOfNumbers).size > 1;
  return isTable && rows.every(isInOrder) ? { rows, hasHeader } : undefined;
}
