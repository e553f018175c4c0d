// Tells whether a list that sorts or filters in answer to our input has given a control's node to another row.
import { FIELDS } from "../model/controls.js";
import { isOneOfSeveral, RECORDS } from "../model/records.js";
import { collapse } from "../model/spelling.js";
import { CELLS } from "../model/tables.js";
import { lineageOf } from "../model/tree.js";

const HIGHEST_ROW = 12;
const MOST_ROWS = 500;

function rowsBeside(row: Element): Element[] {
  const rows = [...(row.parentElement?.children ?? [])];
  const start = Math.max(rows.indexOf(row) - MOST_ROWS / 2, 0);
  return rows.slice(start, start + MOST_ROWS).filter((one) => one !== row);
}

/** Without the value of the field at that place, which the input changes. */
function sayingOf(row: Element, place: number): string {
  const fields = [...row.querySelectorAll<HTMLInputElement>(FIELDS)].filter((_, at) => at !== place);
  return collapse(`${row.textContent} ${fields.map(({ value }) => value).join(" ")}`);
}

/** A control's row and its neighbours, as they were before the input. */
export class RowWatch {
  readonly #control: Element;
  readonly #row: Element | undefined;
  readonly #place: number;
  readonly #own: string;
  readonly #others: Set<string>;

  constructor(control: Element) {
    const placeIn = (row: Element) => [...row.querySelectorAll(FIELDS)].indexOf(control);
    const isRow = (one: Element) => !one.matches(CELLS) && isOneOfSeveral(one) && sayingOf(one, placeIn(one)) !== "";
    const holders = lineageOf(control.parentElement, HIGHEST_ROW);
    const row = holders.find((one) => one.matches(RECORDS)) ?? holders.find(isRow);
    this.#control = control;
    this.#row = row;
    this.#place = row ? placeIn(row) : -1;
    this.#own = row ? sayingOf(row, this.#place) : "";
    this.#others = new Set((row ? rowsBeside(row) : []).map((one) => sayingOf(one, this.#place)));
  }

  /** Its row now says what a neighbour said. */
  get isReused(): boolean {
    const now = this.#row && sayingOf(this.#row, this.#place);
    return now !== undefined && now !== this.#own && this.#others.has(now);
  }

  /** The control of the row that now says what its own did. */
  get successor(): Element | undefined {
    if (!this.#row) return undefined;
    const [only, second] = rowsBeside(this.#row).filter((one) => sayingOf(one, this.#place) === this.#own);
    const likeControls = (row: Element) => [...row.getElementsByTagName(this.#control.localName)];
    return only && !second ? likeControls(only)[likeControls(this.#row).indexOf(this.#control)] : undefined;
  }
}
