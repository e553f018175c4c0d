// Finds the row or card that a control belongs to, and what tells it from the others.
import { childrenOf, collapse, parentOf } from "./tree.js";
import { NOT_TEXT } from "./text.js";
import { typedTextOf } from "./input.js";

export const RECORDS = "tr, li, article, [role=row], [role=listitem], [role=article], [role=option], [role=treeitem]";
const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const PAGE_PARTS = "body, main, dialog, [role=main], [role=dialog], [role=alertdialog]";
/** What these say changes with the record's state, or belongs to other records. */
const NO_PART_OF_A_RECORD =
  "button, select, time, svg, ul, ol, [hidden], [role=button], [role=menu], [role=listbox], [role=group] [role=treeitem], [role=tooltip], [role=status], [role=alert]";
const TICKING =
  /\b(\d+|an?|a few|less than an?) ?(s|m|h|d|sec|min|hr|second|minute|hour|day)s?\.?( ago|$)|\bjust now\b|\b\d+:\d\d:\d\d\b/gi;
const MOST_TEXTS = 30;
const LONGEST_TEXT = 200;
const HIGHEST_RECORD = 12;

interface Text {
  text: string;
  holder: Element;
}

export interface RecordOf {
  /** The nearest of several like things that the control is, or is in. */
  item: Element | undefined;
  /** The nearest of those that has text beside the control's own. */
  record: Element | undefined;
  texts: string[];
  marks: string[];
}

export function isLike(one: Element, other: Element | null): other is Element {
  return other !== null && one.localName === other.localName && one.classList[0] === other.classList[0];
}

/** For one reading of the page: each record is read once, however many controls it has. */
export class Records {
  readonly #texts = new Map<Element, Text[]>();
  readonly #spanning = new Map<Element | null, Map<Element, string>>();
  readonly #counts = new Map<Element | null, Map<string, number>>();

  /** With `ownsText`, what is in the control is its name, and so no text of the record. */
  of(control: Element, ownsText: boolean): RecordOf {
    let item: Element | undefined;
    let at: Element | null = control;
    for (let level = 0; at && level < HIGHEST_RECORD && !at.matches(PAGE_PARTS); level++, at = parentOf(at)) {
      if (!isRecord(at, control)) continue;
      item ??= at;
      const others = this.#textsOf(at).filter(({ holder }) => !(ownsText && control.contains(holder)));
      if (others.length === 0 && !at.matches(RECORDS)) continue;
      const texts = others.map(({ text }) => text);
      const counts = this.#countsBeside(at);
      return { item, record: at, texts, marks: texts.filter((text) => counts.get(text) === 1) };
    }
    return { item, record: undefined, texts: [], marks: [] };
  }

  #textsOf(record: Element): Text[] {
    let texts = this.#texts.get(record);
    if (!texts) {
      texts = collect(record, []);
      // A row is only itself under the cell that it shares with those above.
      const shared = record.localName === "tr" ? this.#spanningIn(record.parentElement).get(record) : undefined;
      if (shared && texts[0]) texts[0].text = `${shared} ${texts[0].text}`;
      this.#texts.set(record, texts);
    }
    return texts;
  }

  /** For each row, the text of the first cell that reaches down into it. */
  #spanningIn(rows: Element | null): Map<Element, string> {
    let spanning = this.#spanning.get(rows);
    if (spanning) return spanning;
    this.#spanning.set(rows, (spanning = new Map()));
    for (const cell of rows?.querySelectorAll<HTMLTableCellElement>(":scope > tr > [rowspan]:first-child") ?? []) {
      const text = cell.rowSpan > 1 ? collect(cell, [])[0]?.text : undefined;
      if (!text) continue;
      let row = cell.parentElement?.nextElementSibling;
      for (let left = cell.rowSpan - 1; row && left > 0; left--, row = row.nextElementSibling)
        if (!spanning.has(row)) spanning.set(row, text);
    }
    return spanning;
  }

  /** In how many records of the list each text is. */
  #countsBeside(record: Element): Map<string, number> {
    const list = record.parentElement;
    let counts = this.#counts.get(list);
    if (!counts) {
      this.#counts.set(list, (counts = new Map()));
      for (const sibling of list?.children ?? [record])
        for (const text of new Set(this.#textsOf(sibling).map((one) => one.text)))
          counts.set(text, (counts.get(text) ?? 0) + 1);
    }
    return counts;
  }
}

function isRecord(element: Element, control: Element): boolean {
  if (element.matches(RECORDS)) return true;
  if (element.matches(CELLS)) return false;
  const holdsLikeControl = (sibling: Element | null) => {
    if (!isLike(element, sibling)) return false;
    if (element === control) return true;
    const isTwin = (one: Element) =>
      element.className ? isLike(control, one) : one.textContent?.split(" ")[0] === control.textContent?.split(" ")[0];
    return Array.prototype.slice.call(sibling.getElementsByTagName(control.localName), 0, 10).some(isTwin);
  };
  return holdsLikeControl(element.nextElementSibling) || holdsLikeControl(element.previousElementSibling);
}

function collect(element: Element, texts: Text[]): Text[] {
  const add = (text: string, holder: Element) => {
    const lasting = collapse(text.slice(0, LONGEST_TEXT).replace(TICKING, ""));
    if (/[\p{L}\p{N}]/u.test(lasting)) texts.push({ text: lasting, holder });
  };
  if (element.matches("input, textarea")) {
    if (element.matches(":read-write, [readonly]")) add(typedTextOf(element), element);
    return texts;
  }
  if (element instanceof HTMLImageElement) add(element.alt, element);
  for (const child of childrenOf(element)) {
    if (texts.length >= MOST_TEXTS) break;
    if (child.nodeType === Node.TEXT_NODE) add(child.nodeValue ?? "", element);
    else if (child instanceof Element && !NOT_TEXT.has(child.localName) && !child.matches(NO_PART_OF_A_RECORD))
      collect(child, texts);
  }
  return texts;
}
