// Searches the rows that a grid or a long list does not draw, by scrolling through it.
import { saysBusy } from "../lexicon/words.js";
import { editorOf } from "../model/editors.js";
import { entriesIn, GRIDS, keepsRoomForColumns, rowsInAll, sidewaysScrollerOf, virtualLists } from "../model/grids.js";
import { elementOf, serialOf } from "../model/nodes.js";
import { collapse } from "../model/spelling.js";
import { columnHeaderOf, rowIndexOf, wholeRowsOf } from "../model/tables.js";
import { innerTextOf, seenTextOf } from "../model/text.js";
import { focusedElement, isInside, openModal } from "../model/tree.js";
import type { Serial } from "../types.js";
import { headerText } from "../views/rows/cells.js";
import { fitOf, isWholeName, plainOf } from "./phrases.js";

export interface UndrawnRow {
  /** Its place among all rows. Where the page gives none, it is measured, and may be off by a little. */
  key: number;
  isMeasured: boolean;
  texts: string[];
  /** The words are all that one of its cells says, or a control's name. */
  isWhole: boolean;
  /** Where to scroll the list, for the words to be in its middle. */
  top: number;
  left: number;
}

export interface LongList {
  serial: Serial;
  /** About so many. */
  rows: number;
}

/** What one screen of a list holds. */
export interface Screen {
  hits: UndrawnRow[];
  keys: number[];
}

export type Wording = { words: string } | { source: string; flags: string };

/** So much of a screen may be a header, or a margin. */
const MOST_UNDRAWN_SHARE = 0.3;

function gridOf(scroller: Element): Element | null {
  return scroller.closest(GRIDS) ?? scroller.querySelector(GRIDS);
}

const sideways = new WeakMap<Element, Element | undefined>();

/** With `around`, only the one that has that element in a row, unless something is being typed or chosen there. */
export function longLists(around: Serial | null): LongList[] {
  const element = around === null ? undefined : elementOf(around);
  const isBusy = element?.matches(":read-write") && element === focusedElement();
  if (isBusy || element?.closest("[role=columnheader], thead")) return [];
  const isWanted = (one: Element) =>
    !editorOf(one) && (openModal()?.contains(one) ?? true) && (!element || gridOf(one)?.contains(element));
  return virtualLists()
    .filter(isWanted)
    .map((scroller) => {
      const grid = gridOf(scroller);
      const table = scroller.querySelector("table");
      sideways.set(
        scroller,
        (grid && sidewaysScrollerOf(grid)) || (table && keepsRoomForColumns(table) ? scroller : undefined),
      );
      return { serial: serialOf(scroller), rows: rowsInAll(scroller) ?? entriesIn(scroller).length };
    });
}

export function placeInList(scroller: Element): { top: number; left: number } {
  return { top: scroller.scrollTop, left: sideways.get(scroller)?.scrollLeft ?? 0 };
}

export function scrollList(scroller: Element, top: number, left: number): void {
  scroller.scrollTo({ top, behavior: "instant" });
  sideways.get(scroller)?.scrollTo({ left, behavior: "instant" });
}

/** False at the end. Down, the last row that is drawn comes to the top. */
export function advanceList(scroller: Element, way: "down" | "right"): boolean {
  const before = placeInList(scroller);
  const tops = entriesIn(scroller).map((row) => row.getBoundingClientRect());
  // A grid may keep the row with the focus, far from the others.
  const last =
    tops.findLast(({ top }, at) => top - (tops[at - 1]?.bottom ?? top) < scroller.clientHeight / 4)?.top ?? 0;
  const down = Math.max(
    last - scroller.getBoundingClientRect().top - scroller.clientHeight / 8,
    scroller.clientHeight / 2,
  );
  const right = (sideways.get(scroller)?.clientWidth ?? 0) * 0.6;
  scrollList(scroller, before.top + (way === "down" ? down : 0), before.left + (way === "right" ? right : 0));
  const after = placeInList(scroller);
  return Math.abs(after.top - before.top) + Math.abs(after.left - before.left) >= 1;
}

const lastTexts = new WeakMap<Element, string>();

/** A grid's cells may be slots, whose text is not their own. */
function textIn(part: Element): string {
  return part.querySelector("slot") ? innerTextOf(part) : part.textContent;
}

/** `unsteady` is also a list that never stands still, or never fills its box. */
export type Drawing = "drawn" | "unsteady" | "unloaded";

/** A list may draw its cells over several frames, only once scrolling has paused, or when its server has answered. */
export function drawingOfList(scroller: Element): Drawing {
  const text = textIn(gridOf(scroller) ?? scroller);
  const hasChanged = lastTexts.get(scroller) !== text;
  lastTexts.set(scroller, text);
  const view = scroller.getBoundingClientRect();
  const rows = entriesIn(scroller)
    .map((row) => ({ words: collapse(textIn(row)), box: row.getBoundingClientRect() }))
    .filter(({ box }) => box.bottom > view.top);
  const shown = rows.filter(({ box }) => box.top < view.bottom);
  // One empty row may be a separator.
  const isAwaited = ({ words }: { words: string }, at: number) =>
    words ? saysBusy(words) : shown[at + 1]?.words === "";
  const room = scroller.clientHeight * MOST_UNDRAWN_SHARE;
  const hasGap = shown.some(({ box }, at) => (rows[at + 1]?.box.top ?? view.bottom) - box.bottom > room);
  // A footer may take the room after the last row.
  const isAtEnd = scroller.scrollTop + scroller.clientHeight > scroller.scrollHeight - room;
  if (rows.length === 0 || shown.some(isAwaited) || (hasGap && !isAtEnd)) return "unloaded";
  const isFull = !hasGap && (shown[0]?.box.top ?? view.bottom) - view.top <= room && shown.every(({ words }) => words);
  return isFull && !hasChanged ? "drawn" : "unsteady";
}

function rowsOn(scroller: Element): { key: number; isMeasured: boolean; top: number; cells: Element[] }[] {
  const grid = gridOf(scroller);
  const cellsBy = new Map((grid ? wholeRowsOf(grid) : []).map(({ element, cells }) => [element, cells]));
  const origin = scroller.getBoundingClientRect().top - scroller.scrollTop;
  return entriesIn(scroller).map((row) => ({
    key: rowIndexOf(row) ?? Math.round((row.getBoundingClientRect().top - origin) / (row.clientHeight || 1)),
    isMeasured: rowIndexOf(row) === undefined,
    top: Math.max(row.getBoundingClientRect().top - origin - scroller.clientHeight / 2, 0),
    cells: cellsBy.get(row) ?? (row.childElementCount > 1 ? [...row.children] : [row]),
  }));
}

/** A look prints these too, as in "Select order 13". */
function labelsIn(cell: Element): string[] {
  return [...cell.querySelectorAll("[aria-label]")].map((control) => control.ariaLabel ?? "");
}

export function searchScreen(scroller: Element, wording: Wording): Screen {
  const rows = rowsOn(scroller);
  const words = "words" in wording ? plainOf(wording.words) : "";
  const pattern = "source" in wording ? new RegExp(wording.source, wording.flags.replace(/[gy]/g, "")) : undefined;
  const hits = rows.flatMap(({ key, isMeasured, top, cells }) => {
    const texts = cells.map(seenTextOf);
    const isWhole =
      !pattern && [...texts, ...cells.flatMap(labelsIn)].some((text) => isWholeName(plainOf(text), words));
    const line = texts.filter(Boolean).join(" ");
    const fits = pattern ? [line, ...texts].some((text) => pattern.test(text)) : isWhole || fitOf(plainOf(line), words);
    return fits ? { key, isMeasured, texts, isWhole, top, left: placeInList(scroller).left } : [];
  });
  return { hits, keys: rows.map(({ key }) => key) };
}

export function keyOfRowWith(scroller: Element, part: Serial): number | null {
  const element = elementOf(part);
  const holdsIt = (cell: Element) => isInside(element, cell) || isInside(cell, element);
  return rowsOn(scroller).find(({ cells }) => cells.some(holdsIt))?.key ?? null;
}

/** The cell of a row that is under the header with these words, if both are drawn. */
export function cellUnder(scroller: Element, key: number, header: string): Serial | null {
  const isUnder = (cell: Element) => {
    const own = columnHeaderOf(cell);
    return own && isWholeName(plainOf(headerText(own)), plainOf(header));
  };
  const [only, second] =
    rowsOn(scroller)
      .find((row) => row.key === key)
      ?.cells.filter(isUnder) ?? [];
  if (!only || second) return null;
  only.scrollIntoView({ block: "nearest", inline: "center", behavior: "instant" });
  return serialOf(only);
}
