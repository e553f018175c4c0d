// What `rows()` reads of a table or a list, as it is drawn now.
import { groupBy } from "../../../grouping.js";
import { CURRENT_PARTS } from "../../lexicon/classes.js";
import { LEADS_ON, PAGER, saysBusy, SUMS } from "../../lexicon/words.js";
import { descriptionOf } from "../../model/controls.js";
import { hasPaneBeside, keepsRoomForColumns, sidewaysScrollerOf } from "../../model/grids.js";
import { isPinned } from "../../model/layers.js";
import { gridRowsOf } from "../../model/plain-columns.js";
import { inListOrder, mayBeAlike } from "../../model/records.js";
import { roleOf } from "../../model/roles.js";
import { seenNameOf } from "../../model/seen-names.js";
import { shownValueOf } from "../../model/sensitive.js";
import { collapse } from "../../model/spelling.js";
import {
  CELLS,
  columnIndexOf,
  isCopyOfHeader,
  layOut,
  plainRowsUnder,
  rowIndexOf,
  ROWS,
  rowsIn,
  rowsOfSumsUnder,
  tableOf,
  type TableRow,
  TABLES,
  withTwin,
} from "../../model/tables.js";
import { seenTextOf } from "../../model/text.js";
import { closest, focusedElement, isInside, outermost, parentOf } from "../../model/tree.js";
import { directionOf, isRendered } from "../../model/visibility.js";
import type { Point, Verdict } from "../../types.js";
import { cardsIn, linkOf, runsOf, shapeOf, traitsOf } from "./cards.js";
import { cellText, headerText } from "./cells.js";
import { COLUMN_MARK, type Fields, numbered } from "./names.js";
import { isUsableControl, keepsRoomForMore, pagerControl, type Paging, pagingOf } from "./pager.js";
import { placeAsideOf } from "./pointer.js";
import { isOfOtherTable, statedTotal } from "./total.js";

export interface DrawnRow {
  fields: Fields;
  /** For each field of a card: its name before it was numbered, and how it looks. */
  kinds?: { name: string; traits: string[] }[];
  /** It ends a table, and says that it is a sum. */
  isSum?: boolean;
  /** Its place in the whole list, where the page says so. */
  index?: number;
  /** Where it is in what scrolls. */
  top: number;
  left: number;
}

export interface RowsReading {
  rows: DrawnRow[];
  footers: Fields[];
  /** How many rows the page says that there are. */
  total?: number;
  /** It has columns that are not drawn, or more than are read. */
  lacksColumns?: boolean;
  /** Scrolling sideways draws other columns. Each name then ends in `COLUMN_MARK` and what tells its column from a namesake. */
  scrollsSideways?: boolean;
  shape?: string;
  /** The locator names only some of the list's rows. */
  isPart?: boolean;
  /** What a table says in place of rows. */
  message?: string;
  isBusy?: boolean;
  /** The pointer rests on a row, which may show other texts meanwhile. There it would rest on none. */
  placeAside?: Point;
  /** These two are only in a reading from the list's start. */
  paging?: Paging;
  isVirtual?: boolean;
}

export interface RowsRequest {
  /** Rows above this have been read already. */
  from?: number;
  shape?: string;
  most: number;
  /** `scrollRows` is to go on from this reading. */
  scrolls: boolean;
  /** The caller expects more rows than are drawn. */
  isLong: boolean;
  /** It is being scrolled sideways, and at some places it draws all columns. */
  isAcross: boolean;
}

interface Source {
  items: Element[];
  /** Also those that the locator leaves out. */
  all: Element[];
  message?: string;
  read(item: Element): Pick<DrawnRow, "fields" | "kinds">;
  footers: Fields[];
  table?: Element;
  headRows: number;
  lacksColumns?: boolean;
  sideways?: Element;
}

/** More are a list of their own. */
const MOST_PINNED_ROWS = 10;
const PAGE_NUMBER = /\bpage\s+\d+|\b\d{1,9} ?(\/|of) ?\d+/i;

/** One cell across the table that holds nothing but buttons, or the links of a pager. */
function isToolbar({ cells }: TableRow): boolean {
  const [cell] = cells;
  if (!cell || cells.length < 2 || cells.some((other) => other !== cell)) return false;
  const controls = outermost(cell, "button, input, select, a, [role=button]");
  const rest = controls.reduce((text, control) => text.replace(seenTextOf(control), ""), seenTextOf(cell));
  const isTool = (one: Element) =>
    one.localName !== "a" || /^[\d\W]*$/.test(one.textContent) || LEADS_ON().test(seenTextOf(one));
  // The title of a group may be a button that folds it.
  return controls.length > 1 && controls.some(isTool) && !/\p{L}/u.test(rest) && !cell.querySelector("[aria-expanded]");
}

/** Blank rows at the end only fill the table's height. One with an index may be a record that has yet to load. */
function fillersAmong(rows: TableRow[]): TableRow[] {
  const isBlank = ({ element }: TableRow) => !element.textContent.trim() && !element.querySelector(":not(td, div)");
  const end = rows.slice(rows.findLastIndex((row) => !isBlank(row)) + 1);
  return end.filter(({ element }) => element.childElementCount > 1 && rowIndexOf(element) === undefined);
}

function tableSource(
  tables: Element[],
  sums: Element[],
  isWanted: (row: Element) => boolean,
  across: Element | undefined,
): Source {
  const { rows, isCut } = layOut([
    ...tables.flatMap(rowsIn),
    ...(tables[0] && !tables[1] ? plainRowsUnder(tables[0]) : []),
    ...sums,
  ]);
  for (const row of rows) if (sums.includes(row.element)) row.part = "foot";
  const heads = rows.filter(({ part }) => part === "head");
  const width = rows[0]?.cells.length ?? 0;
  // A title over the whole table is no part of each column's name.
  const naming = heads.filter(
    ({ cells }) => heads.length === 1 || width === 1 || new Set(cells).size > 1 || cells === heads.at(-1)?.cells,
  );
  const titles = Array.from({ length: width }, (_, column) =>
    [...new Set(naming.map(({ cells }) => cells[column]))]
      .map((cell) => (cell ? headerText(cell) : ""))
      .filter(Boolean)
      .join(" / "),
  );
  const sideways = across ?? sidewaysScrollerOf(tables.at(-1) as Element);
  const indexOf = (column: number) => columnIndexOf(heads.at(-1)?.cells[column] ?? document.body) || "";
  const names = sideways
    ? titles.map((title, column) => title + COLUMN_MARK + indexOf(column))
    : numbered(titles.map((title, column) => [title || `column ${column + 1}`, ""])).map(([name]) => name);
  const read = ({ cells }: TableRow): Fields =>
    cells.flatMap((cell, column) => {
      if (sideways && !(cell && titles[column])) return [];
      const text = cell ? cellText(cell) : "";
      return text === "" && heads.length > 0 && !titles[column] ? [] : [[names[column] as string, text]];
    });
  // Each group of rows may have the header again, and so may the foot.
  const repeatsHeader = ({ part, cells }: TableRow) =>
    part !== "head" &&
    heads.length > 0 &&
    cells.some((cell) => cell?.matches("th, [role=columnheader]")) &&
    cells.every((cell, column) => (cell ? headerText(cell) : "") === titles[column]);
  for (const row of rows.filter(repeatsHeader)) row.part = "head";
  const toolbars = [rows.find(({ part }) => part === "body"), rows.at(-1)].filter((row) => row && isToolbar(row));
  const others = new Set([...toolbars, ...fillersAmong(rows)]);
  const wanted = rows.filter((row) => isWanted(row.element) && !others.has(row));
  const body = new Map(wanted.filter(({ part }) => part === "body").map((row) => [row.element, row]));
  // One cell across the table says that there is nothing to show, or after the rows, that the rest has failed.
  const last = [...body.values()].at(-1);
  const said =
    last && width > 1 && new Set(last.cells).size === 1 ? collapse(last.element.textContent ?? "") : undefined;
  const isMessage = said !== undefined && (body.size === 1 || last?.cells[0]?.role === "alert" || saysBusy(said));
  if (isMessage && last) body.delete(last.element);
  const isRow = (row: TableRow) => row.part === "body" && !others.has(row) && !(isMessage && row === last);
  // A grid that draws only the columns in view has headers for more cells than any row holds.
  const lacksCells = body.size > 0 && Boolean(titles.at(-1)) && [...body.values()].every(({ cells }) => !cells.at(-1));
  const table = tables.at(-1) as Element;
  // Two tables side by side are no panes of one if each has its own header.
  const isPiece =
    table.localName === "table" && (keepsRoomForColumns(table) || (!table.querySelector("th") && hasPaneBeside(table)));
  return {
    items: [...body.keys()],
    all: rows.filter(isRow).map(({ element }) => element),
    message: isMessage ? said.slice(0, 200) : undefined,
    read: (item) => ({ fields: read(body.get(item) as TableRow) }),
    footers: wanted.filter(({ part }) => part === "foot").map(read),
    table,
    headRows: heads.length,
    sideways,
    lacksColumns:
      isCut ||
      isPiece ||
      (sideways
        ? body.size > 0 && !titles.some(Boolean)
        : Number(tables[0]?.ariaColCount) > width || (lacksCells && table.localName !== "table")),
  };
}

function cardSource(items: Element[], all = items): Source {
  const read = (card: Element) => {
    const [runs, href] = [runsOf(card), linkOf(card)];
    if (href) runs.push(["href", href]);
    return {
      fields: numbered(runs.map(([name, text]) => [name, text])),
      kinds: runs.map((run) => ({ name: run[0], traits: traitsOf(run, card) })),
    };
  };
  return { items, all, read, footers: [], headRows: 0 };
}

/** Each row is known by its first cell. */
function gridSource({ rows, hasHeader }: { rows: Element[][]; hasHeader: boolean }): Source {
  const titles = (rows[0] ?? []).map((cell, at) => (hasHeader && headerText(cell)) || `column ${at + 1}`);
  const body = new Map(rows.slice(Number(hasHeader)).map((cells) => [cells[0] as Element, cells]));
  const read = (first: Element) => ({
    fields: numbered((body.get(first) ?? []).map((cell, at) => [titles[at] as string, cellText(cell)])),
  });
  return { items: [...body.keys()], all: [...body.keys()], read, footers: [], headRows: Number(hasHeader) };
}

function holdsLooseCells(row: Element): boolean {
  return row.matches(ROWS) && row.childElementCount > 1 && outermost(row, CELLS).length === 0 && seenTextOf(row) !== "";
}

/** A grid keeps the row with the focus, however far it is from those that it draws. */
function withoutKeptRow(items: Element[]): Element[] {
  const focused = focusedElement()?.closest(ROWS);
  const own = focused && rowIndexOf(focused);
  if (typeof own !== "number" || items.length < 3) return items;
  const indexes = new Set(items.map(rowIndexOf));
  return indexes.has(own - 1) || indexes.has(own + 1) ? items : items.filter((item) => rowIndexOf(item) !== own);
}

function sourceOf(matches: Element[], shape: string | undefined, across: Element | undefined): Source | string {
  const [first, second] = matches as [Element, ...Element[]];
  const own = first.matches(`${TABLES}, ${ROWS}, tbody, [role=rowgroup]`) ? tableOf(first) : null;
  if (own) {
    const tables = withTwin(own);
    const sums = rowsOfSumsUnder(tables);
    const pieces = [...tables, ...sums.map(tableOf)];
    if (matches.some((one) => !pieces.includes(tableOf(one))))
      return `it matches ${new Set(matches.map(tableOf)).size} tables. Name one of them`;
    const given = new Set(matches);
    return tableSource(tables, sums, (row) => first === own || closest(row, (one) => given.has(one)) !== null, across);
  }
  if (matches.some((one) => one.matches(TABLES))) return "it matches a table and something else. Name one of them";
  if (second) {
    const named = matches.filter(isRendered);
    const siblings = [...(first.parentElement?.children ?? [])].filter(
      (one) => mayBeAlike(one, first) && isRendered(one),
    );
    return cardSource(named, siblings.length > named.length ? siblings : named);
  }
  const inside = outermost(first, TABLES).filter((one) => isRendered(one) && !isCopyOfHeader(one));
  const lengthOf = (some: Element[]) => some.reduce((sum, one) => sum + collapse(one.textContent ?? "").length, 0);
  const cards = () => cardsIn(first, shape);
  const isInCard = (table: Element) =>
    cards().some((card) => card !== table && card.contains(table)) && cards().length > 2;
  if (inside[0] && (lengthOf(inside) * 2 >= lengthOf([first]) || !isInCard(inside[0]))) {
    const tables = withTwin(inside[0]);
    const sums = rowsOfSumsUnder(tables);
    if (inside.length > tables.length + Number(sums.length > 0))
      return `it holds ${inside.length} tables. Name one of them`;
    return tableSource(tables, sums, () => true, across);
  }
  if (outermost(first, ROWS).length > 0) return tableSource([first], [], () => true, across);
  const grid = gridRowsOf(first);
  if (grid) return gridSource(grid);
  const items = cards();
  if (items.length > 0 || !first.textContent?.trim()) return cardSource(items);
  if (first.matches("li, article, [role=listitem]") || (shape && first.matches(shape))) return cardSource([first]);
  return `${descriptionOf(first)} is no table, and holds no like items. Name the items themselves`;
}

function scrollerOf(item: Element): Element {
  const scrolls = (one: Element) =>
    one !== document.body &&
    one.scrollHeight > one.clientHeight + 8 &&
    one.clientHeight > 0 &&
    !/visible|clip/.test(getComputedStyle(one).overflowY);
  const bodyScrolls =
    document.body.scrollHeight > document.body.clientHeight + 8 &&
    getComputedStyle(document.documentElement).overflowY !== "visible";
  return (
    closest(parentOf(item), scrolls) ??
    (bodyScrolls ? document.body : null) ??
    document.scrollingElement ??
    document.documentElement
  );
}

/** Rows in a pane that stays above or below those that scroll. Each reading would find them at another place. */
function pinnedAmong(rows: Element[]): { above: Element[]; below: Element[]; others: Element[] } {
  const groups = [...groupBy(rows, (row) => [parentOf(row)]).values()];
  const first = groups.length > 1 ? groups.toSorted((one, other) => other.length - one.length)[0]?.[0] : undefined;
  if (!first) return { above: [], below: [], others: rows };
  const scroller = scrollerOf(first);
  const stays = ([row]: Element[]) => {
    const pane = closest(parentOf(row as Element), (one) => isInside(first, one) || isPinned(one));
    return !isInside(row as Element, scroller) || !isInside(first, pane as Element);
  };
  const pinned = new Set(groups.filter(stays).flat());
  if (pinned.size > MOST_PINNED_ROWS) return { above: [], below: [], others: rows };
  const isAbove = (row: Element) => rows.indexOf(row) < rows.indexOf(first);
  return {
    above: [...pinned].filter(isAbove),
    below: [...pinned].filter((row) => !isAbove(row)),
    others: rows.filter((row) => !pinned.has(row)),
  };
}

function originOf(scroller: Element): number {
  return scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
}

/** The last row of the latest reading, from which scrolling goes on. */
let lastRead: Element | undefined;
let lastPlace: { top: number; text: string | null } | undefined;
let lastSideways: Element | undefined;
let lastTable: Element | undefined;

/** A list that drops its first rows as it adds others moves all that it keeps. */
function driftOfLastRead(shift: number): number {
  const isKept = lastRead?.isConnected && lastRead.textContent === lastPlace?.text;
  return lastRead && lastPlace && isKept
    ? Math.min(lastRead.getBoundingClientRect().top + shift - lastPlace.top, 0)
    : 0;
}

export function readRows(
  matches: Element[],
  { from = -Infinity, shape, most, scrolls, isLong, isAcross }: RowsRequest,
): Verdict<RowsReading> {
  const source = sourceOf(matches, shape, isAcross ? lastSideways : undefined);
  if (typeof source === "string") return { refusal: source };
  if (source.table && source.all.length === 0 && rowsIn(source.table).some(holdsLooseCells))
    return {
      refusal: "its cells stand in no rows, and so cannot be read as a table. A look shows those that are drawn",
    };
  const { above, below, others } = pinnedAmong(source.table ? source.items : []);
  const items = inListOrder(source.table ? withoutKeptRow(others) : source.items);
  const last = (items.at(-1) ?? matches[0]) as Element;
  [lastSideways, lastTable] = [source.sideways, source.table];
  const scroller = scrollerOf(last);
  const shift = scroller.scrollTop - originOf(scroller);
  const start = from + driftOfLastRead(shift);
  if (scrolls)
    [lastRead, lastPlace] = [last, { top: last.getBoundingClientRect().top + shift, text: last.textContent }];
  const rows: DrawnRow[] = [];
  for (const item of from === -Infinity ? [...above, ...items] : items) {
    const { top, left, height } = item.getBoundingClientRect();
    if (height > 0 && top + shift < start) continue;
    const { fields, kinds } = source.read(item);
    // A virtual table pads itself with rows that have nothing in them.
    const isBare = item.childElementCount < Math.min(fields.length, 2) || (item.localName === "tr" && height <= 1);
    const isSpacer = isBare && fields.every(([, text]) => text === "");
    const isSum = source.table && item === last && SUMS.test(fields.find(([, text]) => /\p{L}/u.test(text))?.[1] ?? "");
    if (!isSpacer) rows.push({ fields, kinds, isSum, index: rowIndexOf(item), top: top + shift, left });
    if (rows.length >= most) break;
  }
  const { lacksColumns, table, headRows, all, message } = source;
  const footers = [...below.map((row) => source.read(row).fields), ...source.footers];
  const isPart = all.length > source.items.length;
  const list = table ?? (items.length > 0 ? parentOf(last) : last) ?? document.body;
  const isFromStart = from === -Infinity;
  const paging = isFromStart ? pagingOf(list, all) : undefined;
  const isVirtual = isFromStart ? keepsRoomForMore(isPart ? inListOrder(all) : items, scroller) : undefined;
  const hasMore = isLong || isVirtual || paging?.more !== undefined;
  const total = isPart ? undefined : statedTotal(list, items, headRows + footers.length, hasMore);
  const isBusy = list.ariaBusy === "true" || parentOf(last)?.ariaBusy === "true";
  const nextShape = table ? undefined : (shapeOf(items) ?? shape);
  return {
    value: {
      rows,
      footers,
      total,
      lacksColumns,
      scrollsSideways: source.sideways !== undefined,
      shape: nextShape,
      isPart,
      message,
      isBusy,
      placeAside: placeAsideOf(items, scroller),
      paging,
      isVirtual,
    },
  };
}

export function placeOfRows(): number {
  return lastRead?.isConnected ? scrollerOf(lastRead).scrollTop : 0;
}

/** "on" brings the last row that was read to the top, so that the next reading overlaps. False when nothing moved. */
export function scrollRows(to: number | "on" | "back" | "end"): boolean {
  if (!lastRead?.isConnected) return false;
  const scroller = scrollerOf(lastRead);
  const before = scroller.scrollTop;
  const toLast = lastRead.getBoundingClientRect().top - originOf(scroller) - scroller.clientHeight / 8;
  const tops = {
    on: before + Math.max(toLast, scroller.clientHeight / 4),
    back: before - scroller.clientHeight / 2,
    end: before + scroller.clientHeight * 0.8,
  };
  scroller.scrollTo({ top: typeof to === "number" ? to : tops[to], behavior: "instant" });
  return Math.abs(scroller.scrollTop - before) >= 1;
}

/** The same across the columns of the latest reading. Returns where it was, or null when nothing moved. */
export function scrollColumns(to: number | "on"): number | null {
  if (!lastSideways) return null;
  const { scrollLeft: before, clientWidth } = lastSideways;
  const onward = before + clientWidth * 0.6 * directionOf(lastSideways);
  lastSideways.scrollTo({ left: to === "on" ? onward : to, behavior: "instant" });
  return Math.abs(lastSideways.scrollLeft - before) >= 1 ? before : null;
}

function textBesideRows(node: Node): string {
  if (!(node instanceof Element)) return node.textContent ?? "";
  return node.matches(`${TABLES}, ${ROWS}, article, script, style`)
    ? ""
    : [...node.childNodes].map(textBesideRows).join("");
}

export interface PagerReading {
  isUsable: boolean;
  state: string;
  name: string;
  isPager: boolean;
  /** It is not of the table that was read last. */
  isForeign: boolean;
}

/** Whether a button leads to another page, and whatever near it tells one page from the next. */
export function readPager(next: Element): PagerReading {
  const isUsable = isUsableControl(next);
  const name = seenNameOf(next, roleOf(next)).text || seenTextOf(next);
  let pager = next;
  for (
    let level = 0, outer = parentOf(pager);
    level < 3 && outer && (outer.textContent?.length ?? 0) < 300;
    level++, outer = parentOf(pager)
  )
    pager = outer;
  const current = [...pager.querySelectorAll(`[aria-current], input, ${CURRENT_PARTS}`)];
  const marks = current.map((one) => (one instanceof HTMLInputElement ? shownValueOf(one) : one.textContent));
  // A pager may have no element of its own.
  const places = [pager.previousElementSibling, pager.nextElementSibling].map(
    (beside) => beside && PAGE_NUMBER.exec(textBesideRows(beside))?.[0],
  );
  const state = [isUsable, next.getAttribute("href"), textBesideRows(pager), marks, places];
  const [own] = pagerControl("on");
  const isForeign =
    lastTable?.isConnected === true && own !== next && isOfOtherTable(next, lastTable, own !== undefined);
  return { isUsable, state: JSON.stringify(state), name, isPager: PAGER().test(name), isForeign };
}
