// The rows and cells of a `<table>` or an ARIA grid.
import { INDEX_ATTRIBUTES } from "../lexicon/classes.js";
import { resolveSpans, type Spanning } from "./spans.js";
import { closest, descendants, lineageOf, outermost, parentOf } from "./tree.js";
import { isRendered } from "./visibility.js";

export const TABLES = "table:not([role=presentation], [role=none]), [role=table], [role=grid], [role=treegrid]";
export const ROWS = "tr, [role=row]";
export const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";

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

export function rowsIn(table: Element): Element[] {
  const rows = outermost(table, ROWS).filter((row) => isRendered(row) && row.ariaHidden !== "true");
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

function spanOf(cell: Element): Spanning<Element> {
  const { colSpan, rowSpan } = cell as Partial<HTMLTableCellElement>;
  const start = Number(cell.ariaColIndex) - 1;
  return {
    cell,
    columns: Number(cell.ariaColSpan) || (colSpan ?? 1),
    rows: Number(cell.ariaRowSpan) || (rowSpan ?? 1) || Infinity,
    start: start >= 0 ? start : undefined,
  };
}

function isHeading(row: Element, cells: Element[]): boolean {
  const isHeader = (cell: Element) => cell.matches("th:not([scope^=row], [role=rowheader]), [role=columnheader]");
  return (
    parentOf(row)?.localName === "thead" ||
    (cells.some(isHeader) && cells.every((cell) => isHeader(cell) || !cell.textContent?.trim()))
  );
}

export function layOut(rows: Element[]): { rows: TableRow[]; isCut: boolean } {
  // A grid with pinned columns has each row in several pieces.
  const pieces = new Map<unknown, { element: Element; cells: Element[] }>();
  for (const element of rows) {
    const cells = cellsOf(element);
    const key =
      cells[0]?.ariaColIndex && element.ariaRowIndex
        ? `${element.ariaRowIndex} ${cells[0].role === "columnheader"}`
        : element;
    const known = pieces.get(key);
    if (known) known.cells.push(...cells);
    else if (cells.length > 0) pieces.set(key, { element, cells });
  }
  const whole = [...pieces.values()];
  const groupOf = (row: Element) => (row.localName === "tr" ? parentOf(row) : null);
  const { grid, isCut } = resolveSpans(
    whole.map(({ element, cells }) => ({ cells: cells.map(spanOf), group: groupOf(element) })),
  );
  let isInHead = true;
  const laidOut = whole.map(({ element, cells }, index): TableRow => {
    // After the columns have their names, one wide header begins a group of rows.
    const namesGroup =
      index > 0 &&
      cells.length === 1 &&
      grid[index]?.every((cell) => cell === cells[0]) &&
      parentOf(element)?.localName !== "thead";
    isInHead &&= isHeading(element, cells) && !namesGroup;
    const isFoot = parentOf(element)?.localName === "tfoot";
    return { element, cells: grid[index] ?? [], part: isInHead ? "head" : isFoot ? "foot" : "body" };
  });
  return { rows: laidOut, isCut };
}

export function tableOf(part: Element): Element | null {
  return closest(part, (one) => one.matches(TABLES));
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
    const [first, second] = outermost(holder, TABLES).filter(isRendered);
    if (first && second) {
      const isAligned = Math.abs(first.getBoundingClientRect().width - second.getBoundingClientRect().width) < 30;
      const isPair = isAligned && kindOf(first) === "head" && kindOf(second) === "body";
      return isPair && (table === first || table === second) ? [first, second] : [table];
    }
  }
  return [table];
}

export function isLayoutTable(table: HTMLTableElement): boolean {
  if (table.caption || table.tHead || table.querySelector(":scope > * > tr > th")) return false;
  return table.querySelector("table") !== null || (table.rows.length < 2 && (table.rows[0]?.cells.length ?? 0) < 2);
}

/** For a list that says that it holds only some of its entries. */
export function partHeld(list: Element): string | undefined {
  const entries = list.querySelectorAll(list.hasAttribute("aria-rowcount") ? "[role=row], tr" : "[aria-setsize]");
  const total = Number(list.ariaRowCount ?? entries[0]?.ariaSetSize);
  const held = new Set([...entries].map((entry) => entry.ariaRowIndex ?? entry)).size;
  return total > held ? `${held} of ${total} rows` : total === -1 ? `${held} rows of more` : undefined;
}
