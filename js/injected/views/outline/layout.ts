// Which nodes a person reads as one line: those in one run of text, side by side, or in one row or card.
import { serialOf } from "../../model/nodes.js";
import { cellsWithGapOf, isRowUnderHeader } from "../../model/plain-columns.js";
import { isOneOfSeveral, RECORDS } from "../../model/records.js";
import { isCardInStack } from "../../model/stacks.js";
import { parentOf } from "../../model/tree.js";
import { directionOf } from "../../model/visibility.js";
import type { Line } from "./lines.js";

const MOST_PARTS_OF_A_CARD = 16;
export const LONGEST_CARD = 400;
const MOST_LINES_OF_A_ROW = 150;
/** A taller box is a column, whatever stands beside it. */
const TALLEST_LINE = 72;

interface Place {
  /** The element whose box stands for the node. */
  box: Element;
  flow: number;
  card?: Element;
}

export class Layout {
  readonly #lines: Line[];
  readonly #places: Place[] = [];
  /** Links and buttons that hold no more than their name, and so are no cards of their own. */
  readonly #plainControls = new Set<Element>();
  #flow = 0;

  constructor(lines: Line[]) {
    this.#lines = lines;
  }

  /** Text does not run on across a block's edge. */
  breakFlow(): void {
    this.#flow++;
  }

  /** For the line that was added last. */
  place(box: Element): void {
    this.#places[this.#lines.length - 1] = { box, flow: this.#flow };
  }

  /** Call when an element has been walked. `first` is the index of its first line. */
  close(element: Element, first: number): void {
    const count = this.#lines.length - first;
    if (count < 2 || count > MOST_LINES_OF_A_ROW) return;
    const places = this.#places.slice(first, this.#lines.length);
    const inner = new Set(places.flatMap(({ card }) => card ?? []));
    const parts = [...inner].filter((card) => !this.#plainControls.has(card));
    const holdsRecords = [...inner].filter((card) => card.matches(RECORDS)).length > 1;
    const isOneRecord = () => (parts.length < 3 && !parts.some(isCardInStack)) || isRowUnderHeader(element);
    const isRow = element.matches("tr, [role=row]");
    if (!holdsRecords && (isRow || (this.#isCard(element, first) && isOneRecord()))) {
      for (const place of places) place.card = element;
      if (!isRow) this.#numberColumns(element, first);
    }
    const [own, ...rest] = this.#lines.slice(first);
    if (
      own?.actionable &&
      places[0]?.box === element &&
      rest.every(({ name = "", actionable }) => !actionable && own.name?.includes(name.trim()))
    )
      this.#plainControls.add(element);
  }

  /** Past an empty cell of a table of plain boxes, a text would seem to be in that cell's column. */
  #numberColumns(row: Element, first: number): void {
    const cells = cellsWithGapOf(row);
    if (!cells) return;
    for (const [at, line] of this.#lines.slice(first).entries()) {
      const { box } = this.#places[first + at] as Place;
      const column = cells.findIndex((cell) => cell.contains(box));
      if (column > 0) line.column = column;
      // Its class would read as its text.
      if (box === cells[column] && showsNothing(box)) line.name = "";
    }
  }

  #isCard(element: Element, first: number): boolean {
    const isControl = this.#lines[first]?.actionable && this.#places[first]?.box === element;
    if (!isOneOfSeveral(element) && !isControl) return false;
    const lines = this.#lines.slice(first);
    const parts = lines.filter((line, at) => isPart(line) && !repeatsNameOf(lines[at - 1], line));
    return (
      parts.length <= MOST_PARTS_OF_A_CARD &&
      parts.reduce((length, { name = "" }) => length + name.length, 0) <= LONGEST_CARD &&
      !lines.some(({ role, level }) => /^(table|grid|navigation|main|dialog|iframe|unread)$/.test(role) || level === 1)
    );
  }

  /** Numbers the lines of the page, and the runs of text in them. */
  finish(): void {
    let row = 0;
    let previous: { place: Place; line: Line } | undefined;
    let waiting: Line[] = [];
    for (const [index, line] of this.#lines.entries()) {
      const place = this.#places[index] as Place;
      if (!isPart(line) && !place.card) {
        waiting.push(line);
        continue;
      }
      const repeatsName = repeatsNameOf(previous?.line, line);
      if (!previous || !(repeatsName || areOneLine(previous.place, place))) row++;
      for (const one of [...waiting, line]) one.row = row;
      line.flow = place.flow;
      // Paragraphs are prose, and no list.
      if (place.card?.parentElement && !place.card.matches("p, section"))
        [line.record, line.list] = [serialOf(place.card), serialOf(place.card.parentElement)];
      waiting = [];
      if (!repeatsName) previous = { place, line };
    }
    for (const one of waiting) one.row = row + 1;
  }
}

function showsNothing(cell: Element): boolean {
  const hasIcon =
    getComputedStyle(cell, "::before").content !== "none" || getComputedStyle(cell).backgroundImage !== "none";
  return !cell.firstElementChild && !cell.textContent.trim() && !cell.matches("[aria-label], [title]") && !hasIcon;
}

function isPart({ role, name, actionable }: Line): boolean {
  return role !== "" && Boolean(actionable || name);
}

function repeatsNameOf(outer: Line | undefined, { role, name = "", depth }: Line): boolean {
  return (
    role === "text" && outer !== undefined && outer.depth < depth && Boolean(outer.name && outer.name.includes(name))
  );
}

/** As the entries of a menu, a pager or a row of tabs are. */
function areInOneBar(before: Element, after: Element): boolean {
  const [one, other] = [before.getBoundingClientRect(), after.getBoundingClientRect()];
  const isSmall = (box: DOMRect) => box.height <= TALLEST_LINE && box.width < innerWidth / 4;
  const isLevel = isSmall(one) && isSmall(other) && Math.abs(one.top - other.top) < one.height / 2;
  return isLevel && (other.left - one.left) * directionOf(parentOf(after) ?? after) > 0;
}

function areOneLine(before: Place, after: Place): boolean {
  if (before.card || after.card)
    return before.card === after.card || areInOneBar(before.card ?? before.box, after.card ?? after.box);
  if (before.box === after.box) return before.flow === after.flow;
  const [one, other] = [before.box.getBoundingClientRect(), after.box.getBoundingClientRect()];
  const isSmall = Math.max(one.height, other.height) <= TALLEST_LINE;
  if (before.flow === after.flow)
    return isSmall || before.box.contains(after.box) || after.box.contains(before.box) || other.top < one.bottom;
  const isLevel = Math.abs(one.top + one.bottom - other.top - other.bottom) < Math.max(one.height, other.height);
  return (
    isSmall &&
    isLevel &&
    (directionOf(parentOf(after.box) ?? after.box) > 0 ? other.right > one.left : other.left < one.right)
  );
}
