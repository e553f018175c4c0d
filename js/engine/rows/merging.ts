// Joins the overlapping readings of a list that is scrolled: each row once, identical ones included.
import type { DrawnRow } from "../../injected/views/rows/reading.js";

/** A reading begins this far above the last row, so that it overlaps though rows have shifted. */
const OVERLAP_PX = 400;
const SAME_PLACE_PX = 2;

export function textOf({ fields }: DrawnRow): string {
  return JSON.stringify(fields);
}

export function signature(some: DrawnRow[]): string {
  return some.map(textOf).join();
}

/** Whether a reading has rows above all that were collected. */
export function beginsEarlier([first]: DrawnRow[], [known]: DrawnRow[]): boolean {
  return Boolean(first && known && first.top < known.top - SAME_PLACE_PX && textOf(first) !== textOf(known));
}

export class Collected {
  rows: DrawnRow[] = [];
  #texts: string[] = [];

  /** From where the next reading is needed. */
  get from(): number | undefined {
    const last = this.rows.at(-1);
    return last && last.top - OVERLAP_PX;
  }

  /** Whether the page's own numbers say that rows lie between ours and these. */
  leavesGap([first]: DrawnRow[]): boolean {
    return (first?.index ?? 0) > (this.rows.at(-1)?.index ?? Infinity) + 1;
  }

  /** Returns how many rows are new. */
  add(reading: DrawnRow[]): number {
    const before = this.rows.length;
    const texts = reading.map(textOf);
    const start = this.#byIndex(reading) ?? this.#byOverlap(reading, texts) ?? this.#byPlace(reading);
    for (const [offset, row] of reading.entries()) {
      if (start + offset < 0) continue;
      this.rows[start + offset] = row;
      this.#texts[start + offset] = texts[offset] as string;
    }
    return this.rows.length - before;
  }

  /** Each of these gives the place of the reading's first row among ours. */
  #byIndex(reading: DrawnRow[]): number | undefined {
    const [first, last] = [reading[0]?.index, this.rows.at(-1)?.index];
    const isNumbered = reading.every(({ index }, offset) => first !== undefined && index === first + offset);
    if (first === undefined || last === undefined || !isNumbered) return undefined;
    const start = Math.min(this.rows.length - 1 - (last - first), this.rows.length);
    // Some lists number only the rows that they draw.
    const known = this.rows[start];
    const hasMoved =
      known &&
      textOf(known) !== textOf(reading[0] as DrawnRow) &&
      Math.abs(known.top - (reading[0]?.top ?? 0)) > SAME_PLACE_PX;
    return hasMoved ? undefined : start;
  }

  /** Identical rows overlap in several ways. Where they are tells which is right. */
  #byOverlap(reading: DrawnRow[], texts: string[]): number | undefined {
    const [first] = reading;
    if (!first) return this.rows.length;
    const distance = (start: number) => {
      const { top, left } = this.rows[start] as DrawnRow;
      return Math.abs(top - first.top) + Math.abs(left - first.left) / 1000;
    };
    const overlaps = (start: number) =>
      texts.every((text, offset) => start + offset >= this.#texts.length || text === this.#texts[start + offset]);
    const earliest = Math.max(this.rows.length - 2 * reading.length - 100, 0);
    const starts = this.#texts.slice(earliest).flatMap((text, at) => (text === texts[0] ? earliest + at : []));
    return starts.toSorted((a, b) => distance(a) - distance(b)).find(overlaps);
  }

  /** Rows whose text has changed, such as a price that ticks, are still where they were. */
  #byPlace(reading: DrawnRow[]): number {
    const last = this.rows.at(-1);
    const isKnown = ({ top, left }: DrawnRow) =>
      last !== undefined && (top < last.top - SAME_PLACE_PX || (top <= last.top + SAME_PLACE_PX && left <= last.left));
    const known = reading.filter(isKnown).length;
    // A list that a script moves has all its rows in the same places, so they can only be new ones.
    return known === reading.length && !this.#sharesText(reading) ? this.rows.length : this.rows.length - known;
  }

  #sharesText(reading: DrawnRow[]): boolean {
    const firstCells = new Set(this.rows.slice(-reading.length).map(({ fields }) => fields[0]?.[1]));
    return reading.some(({ fields }) => firstCells.has(fields[0]?.[1]));
  }
}

/** A time such as "just now" may tick while more rows load. */
function isSameRow({ fields: before }: DrawnRow, { fields: now }: DrawnRow): boolean {
  const isKept = before.map(([, text], at) => text === now[at]?.[1]);
  const firstTelling = before.findIndex(([, text]) => !/^(\[[x ]])?$/.test(text));
  return isKept[firstTelling] !== false && isKept.filter(Boolean).length * 2 >= isKept.length;
}

/** What a click on "next" has added: all of a new page, or the end of a list that has grown. */
export function addedRows(previous: DrawnRow[], present: DrawnRow[]): DrawnRow[] {
  const hasGrown =
    present.length > previous.length && previous.every((row, at) => isSameRow(row, present[at] as DrawnRow));
  return hasGrown ? present.slice(previous.length) : present;
}

/** Whether a page begins with all that several pages have given, as the one behind a "Show all" does. */
export function restatesAll(read: DrawnRow[], previous: DrawnRow[], present: DrawnRow[]): boolean {
  return (
    previous.length > 0 &&
    read.length > previous.length &&
    present.length >= read.length &&
    read.every((row, at) => isSameRow(row, present[at] as DrawnRow)) &&
    new Set(read.map(textOf)).size > 1
  );
}

/** Tells rows that come again from rows that are merely alike. */
export class Recurrences {
  readonly #known = new Set<string>();
  /** Each row with the one after it. */
  readonly #pairs = new Set<string>();
  #rows = 0;
  #longestPage = 0;

  add(page: DrawnRow[]): void {
    const texts = page.map(textOf);
    for (const text of texts) this.#known.add(text);
    for (const pair of pairsOf(texts)) this.#pairs.add(pair);
    this.#rows += page.length;
    this.#longestPage = Math.max(this.#longestPage, page.length);
  }

  /** A total that one page reaches is about that page, or about something else. */
  exceeds(total: number | undefined, more = 0): boolean {
    return total !== undefined && total > this.#longestPage && this.#rows + more > total;
  }

  lacksAny(page: DrawnRow[]): boolean {
    return page.some((row) => !this.#known.has(textOf(row)));
  }

  areIn(page: DrawnRow[], total: number | undefined): boolean {
    const texts = page.map(textOf);
    const known = texts.filter((text) => this.#known.has(text));
    if (known.length === 0) return false;
    if (this.exceeds(total, page.length)) return true;
    if (total !== undefined && total >= this.#rows + page.length) return false;
    const holdsAll = this.#known.size > 1 && known.length >= this.#rows && new Set(known).size === this.#known.size;
    if (holdsAll && page.length > this.#longestPage) return true;
    // Among rows that all differ, two in the same order are no chance.
    return this.#known.size === this.#rows && pairsOf(texts).some((pair) => this.#pairs.has(pair));
  }
}

function pairsOf(texts: string[]): string[] {
  return texts.slice(1).map((text, at) => `${texts[at]}${text}`);
}
