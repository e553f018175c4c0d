// Reads what the records of a list say.
import { GENERATED_ID } from "../../lexicon/classes.js";
import { cached } from "../../model/cache.js";
import { isTextField } from "../../model/controls.js";
import { fieldTextOf } from "../../model/input.js";
import { flatRecordsIn, inListOrder, mayBeAlike, RECORDS } from "../../model/records.js";
import { collapse } from "../../model/spelling.js";
import { generatedText, mayGenerateText } from "../../model/style-rules.js";
import { ROWS, tableOf, TABLES } from "../../model/tables.js";
import { childrenOf, DEEPEST, NOT_TEXT, outermost } from "../../model/tree.js";
import type { Evidence, Fact } from "./identity.js";

/** These come and go with the pointer, or say nothing of the record. */
const NO_EVIDENCE = "[hidden], [role=menu], [role=listbox], [role=tooltip], [role=alert]";
const BUTTONS = "button, [role=button]";
const NESTED_LISTS = `ul, ol, [role=group], [role=list], [role=status], ${TABLES}`;
const MOST_FACTS = 30;
const MOST_KEYS = 6;

export interface HeldFact extends Fact {
  holder: Element;
}

interface HeldEvidence extends Evidence {
  facts: HeldFact[];
}

export interface ListReading {
  list: Evidence[];
  places: Map<Element, number>;
}

/** For one reading of the page: each list is read once, however many controls it has. */
export class EvidenceReader {
  readonly #textOf: (field: Element) => string;
  readonly #records = new Map<Element, HeldEvidence>();
  readonly #lists = new Map<Element, ListReading[]>();

  /** `textOf` reads a text field. */
  constructor(textOf: (field: Element) => string) {
    this.#textOf = textOf;
  }

  of(record: Element): HeldEvidence {
    let evidence = this.#records.get(record);
    if (!evidence) this.#records.set(record, (evidence = this.ofParts(partsOf(record), record)));
    return evidence;
  }

  ofParts(parts: Element[], record?: Element): HeldEvidence {
    const evidence: HeldEvidence = { facts: [], keys: {} };
    for (const { name, value } of record?.attributes ?? [])
      if (name.startsWith("data-") || (name === "id" && !GENERATED_ID.test(value))) evidence.keys[name] = value;
    for (const part of parts) this.#collect(part, evidence, false, 0);
    return evidence;
  }

  listAround(record: Element): ListReading {
    const parent = record.parentElement ?? record;
    const lists = this.#lists.get(parent) ?? [];
    let reading = lists.find(({ places }) => places.has(record));
    if (!reading) {
      const isDeclared = record.matches(RECORDS);
      const isMember = (one: Element) =>
        one === record || ((isDeclared ? isSameRole(one, record) : mayBeAlike(record, one)) && one.hasChildNodes());
      const members = inListOrder([...(record.parentNode?.children ?? [record])].filter(isMember));
      // Only the result is kept, so that a ref holds on to no node.
      const list = members.map((member) => withoutHolders(this.of(member)));
      reading = { list, places: new Map(members.map((member, at) => [member, at])) };
      this.#lists.set(parent, [...lists, reading]);
    }
    return reading;
  }

  flatListIn(grid: Element): ListReading {
    if (!this.#lists.get(grid)?.some(({ places }) => places.has(grid))) {
      const records = flatRecordsIn(grid);
      const places = new Map(records.flatMap((cells, at) => cells.map((cell) => [cell, at] as const))).set(grid, -1);
      const list = records.map((cells) => withoutHolders(this.ofParts(cells)));
      this.#lists.set(grid, [...(this.#lists.get(grid) ?? []), { list, places }]);
    }
    return this.#lists.get(grid)?.find(({ places }) => places.has(grid)) as ListReading;
  }

  #collect(element: Element, evidence: HeldEvidence, isInButton: boolean, depth: number): void {
    const { facts, keys } = evidence;
    const isControl = isInButton || element.matches(BUTTONS) || undefined;
    const add = (text: string) =>
      /[\p{L}\p{N}]/u.test(text) && facts.push({ text: collapse(text), isControl, holder: element });
    const key = keyAttributeOf(element);
    const count = key ? Object.keys(keys).filter((name) => name.startsWith(key)).length : 0;
    if (key && count < MOST_KEYS) keys[`${key} ${count}`] = element.getAttribute(key)?.slice(-200) ?? "";
    if (
      element.localName === "select" ||
      (element.matches("input, textarea, [contenteditable]") && isTextField(element))
    ) {
      const held = fieldTextOf(element);
      return void facts.push({
        text: this.#textOf === fieldTextOf ? held : this.#textOf(element),
        held,
        holder: element,
      });
    }
    if (element instanceof HTMLImageElement) add(element.alt);
    if (mayGenerateText(element, false)) add(generatedText(element, "::before") + generatedText(element, "::after"));
    for (const child of childrenOf(element)) {
      if (facts.length >= MOST_FACTS || depth > DEEPEST) break;
      if (child instanceof Text) add(child.data);
      if (!(child instanceof Element) || NOT_TEXT.has(child.localName) || child.matches(NO_EVIDENCE)) continue;
      // The entries of a tree are records of their own.
      if (facts.length === 0 || !child.matches(NESTED_LISTS))
        this.#collect(child, evidence, Boolean(isControl), depth + 1);
    }
  }
}

function keyAttributeOf(element: Element): string | undefined {
  const { localName } = element;
  if (localName === "input")
    return element.matches("[type=checkbox][value], [type=radio][value]") ? "value" : undefined;
  return localName === "img" ? "src" : localName === "a" && element.hasAttribute("href") ? "href" : undefined;
}

function isSameRole(one: Element, other: Element): boolean {
  return one.localName === other.localName && one.role === other.role;
}

function withoutHolders({ facts, keys }: HeldEvidence): Evidence {
  return { facts: facts.map(({ text, isControl, held }) => ({ text, isControl, held })), keys };
}

/** A row is only itself with the cell that it shares with those above, and with its pieces in a grid's pinned columns. */
function partsOf(record: Element): Element[] {
  const grid = record.hasAttribute("aria-rowindex") ? tableOf(record) : null;
  if (grid) return piecesIn(grid).get(record.ariaRowIndex) ?? [record];
  const shared = record.localName === "tr" && record.parentElement && spansIn(record.parentElement).get(record);
  return shared ? [shared, record] : [record];
}

const piecesIn = cached((grid: Element) => {
  const pieces = new Map<string | null, Element[]>();
  for (const row of outermost(grid, ROWS)) pieces.set(row.ariaRowIndex, [...(pieces.get(row.ariaRowIndex) ?? []), row]);
  return pieces;
});

/** For each row, the first cell that reaches down into it. */
const spansIn = cached((rows: Element) => {
  const spans = new Map<Element, Element>();
  for (const cell of rows.querySelectorAll<HTMLTableCellElement>(":scope > tr > [rowspan]:first-child")) {
    let row = cell.parentElement?.nextElementSibling;
    for (let left = cell.rowSpan - 1; row && left > 0; left--, row = row.nextElementSibling)
      if (!spans.has(row)) spans.set(row, cell);
  }
  return spans;
});
