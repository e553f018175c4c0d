// Finds the cells and the header of a table that is made of plain boxes, by how they line up.
import { cached } from "./cache.js";
import { isSameKind, neighboursOf } from "./records.js";
import { lineageOf } from "./tree.js";
import { directionOf, isRendered } from "./visibility.js";

const LEAST_CELLS = 3;
const HIGHEST_HEADER = 4;
const MOST_BEFORE = 3;

/** The children of the element, or of its only child, and so on. */
function partsOf(row: Element): Element[] {
  let holder = row;
  while (holder.childElementCount === 1) holder = holder.firstElementChild as Element;
  return [...holder.children];
}

function isNumber(cell: Element): boolean {
  return /^[^\p{L}\d]*\d\P{L}*$/u.test(cell.textContent);
}

function standInColumns(cells: Element[], others: Element[]): boolean {
  const isOver = (cell: Element, at: number) => {
    const [own, other] = [cell, others[at] as Element].map((one) => one.getBoundingClientRect()) as [DOMRect, DOMRect];
    const next = cells[at + 1]?.getBoundingClientRect();
    const isApart = !next || next.left >= own.right - 1 || next.right <= own.left + 1;
    return isApart && Math.abs(own.left - other.left) < 3 && Math.abs(own.width - other.width) < 3;
  };
  return cells.length >= LEAST_CELLS && cells.length === others.length && cells.every(isOver);
}

/** A row of sums, or one of the list before, is no header. */
function mayName(headers: Element[], cells: Element[]): boolean {
  const [line, row] = [headers[0]?.parentElement, cells[0]?.parentElement] as [Element, Element];
  return !isSameKind(line, row) && !headers.some(isNumber);
}

/** Undefined unless its parts stand side by side, each in one column with those of the next row or the header. */
export function plainCellsOf(row: Element): { cell: Element; header?: Element }[] | undefined {
  const cells = partsOf(row);
  const headers = candidatesAbove(row.parentElement ?? row).find(
    (others) => standInColumns(cells, others) && mayName(others, cells),
  );
  const isRow = headers || neighboursOf(row).some((other) => standInColumns(cells, partsOf(other)));
  return isRow ? cells.map((cell, at) => ({ cell, header: headers?.[at] })) : undefined;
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
  for (const holder of lineageOf(list, HIGHEST_HEADER)) {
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
