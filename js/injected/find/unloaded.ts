// Tables whose other rows are not on the page at all: on later pages, or loaded as the table is scrolled.
import { scrollsDown } from "../model/grids.js";
import { serialOf } from "../model/nodes.js";
import { rowsIn, TABLES } from "../model/tables.js";
import { closest, outermost, parentOf } from "../model/tree.js";
import { isRendered } from "../model/visibility.js";
import type { Serial } from "../types.js";
import { pagingOf } from "../views/rows/pager.js";

const MOST_UNCOUNTED_ROWS = 2;
const MOST_TABLES = 5;
const LEAST_LOADED_ROWS = 20;

function shownTables(): Element[] {
  return outermost(document.documentElement, TABLES).filter(isRendered).slice(0, MOST_TABLES);
}

export function hasPagedTable(): boolean {
  return shownTables().some((table) => {
    const { more, page = 0, pages = 0 } = pagingOf(table, rowsIn(table));
    return more !== undefined || pages > 1 || page > 1;
  });
}

/** Whether a table says that it has more rows than it holds, as one that is drawn on a canvas does. */
export function hasPartlyHeldTable(): boolean {
  // Libraries do not agree on whether headers and footers count.
  return shownTables().some((table) => Number(table.ariaRowCount) > rowsIn(table).length + MOST_UNCOUNTED_ROWS);
}

/** The boxes that scroll nothing but a long table. Only scrolling one tells whether it loads more. */
export function tableScrollers(): Serial[] {
  return shownTables().flatMap((table) => {
    const scroller = table.localName === "table" && closest(parentOf(table), scrollsDown);
    const isOwn = scroller && !scroller.contains(document.body) && scroller.scrollHeight < table.clientHeight * 1.1;
    return isOwn && rowsIn(table).length >= LEAST_LOADED_ROWS ? serialOf(scroller) : [];
  });
}

/** Changes when rows are added at its end. */
export function endOfTable(scroller: Element): string {
  const rows = scroller.querySelectorAll("tbody > tr");
  return `${rows.length} ${rows[rows.length - 1]?.firstElementChild?.textContent}`;
}
