// Finds a field again that its page has drawn anew, or in another row, in answer to input.
import { FIELDS } from "../model/controls.js";
import { isOneOfSeveral, RECORDS } from "../model/records.js";
import { collapse } from "../model/spelling.js";
import { CELLS } from "../model/tables.js";
import { descendants, lineageOf } from "../model/tree.js";

interface Followed {
  element: Element;
  /** From its parent outwards, each with the place of the next one in it. */
  path: { parent: ParentNode & Node; index: number }[];
  isInRow: boolean;
  identity: string;
  list?: List;
}

/** The row of a field, and what it and its neighbours said before the input. */
interface List {
  row: Element;
  own: string;
  others: Set<string>;
}

const NAMING = ["type", "role", "placeholder", "aria-label"];

const HIGHEST_ROW = 10;
const MOST_ROWS = 500;

/** Actions take turns, so only the latest one's element is needed. */
let followed: Followed | undefined;

function rowTextOf(element: Element): string {
  const own = collapse(element.textContent ?? "");
  for (let row = element.parentElement; row; row = row.parentElement) {
    const text = collapse(row.textContent ?? "");
    if (text !== own) return text;
  }
  return own;
}

function identityOf(element: Element, isInRow: boolean): string {
  const name = element.getAttribute("name") ?? element.id;
  const row = isInRow ? [element.id || rowTextOf(element), element.getAttribute("value")] : [];
  return JSON.stringify([element.localName, name, NAMING.map((one) => element.getAttribute(one)), row]);
}

/** Without the field at that place, which the input changes. */
function sayingOf(row: Element, place: number): string {
  const values = [...row.querySelectorAll(FIELDS)].map((one, at) =>
    at === place ? "" : (one as HTMLInputElement).value,
  );
  return collapse(`${row.textContent} ${values.join(" ")}`);
}

function placeIn(row: Element, field: Element): number {
  return [...row.querySelectorAll(FIELDS)].indexOf(field);
}

function rowsBeside(row: Element): Element[] {
  const rows = [...(row.parentElement?.children ?? [])];
  const start = Math.max(rows.indexOf(row) - MOST_ROWS / 2, 0);
  return rows.slice(start, start + MOST_ROWS).filter((one) => one !== row);
}

function listAround(field: Element): List | undefined {
  const holders = lineageOf(field.parentElement, HIGHEST_ROW);
  const isRow = (one: Element) =>
    !one.matches(CELLS) && isOneOfSeveral(one) && sayingOf(one, placeIn(one, field)) !== "";
  const row = holders.find((one) => one.matches(RECORDS)) ?? holders.find(isRow);
  const place = row ? placeIn(row, field) : -1;
  if (!row || place < 0) return undefined;
  return { row, own: sayingOf(row, place), others: new Set(rowsBeside(row).map((one) => sayingOf(one, place))) };
}

/** A list that sorts by the field may give its node to a neighbour. The record is then in the row that was no other's. */
function formInList(field: Element, { row, own, others }: List): Element | undefined {
  const place = placeIn(row, field);
  const now = sayingOf(row, place);
  if (place < 0 || now === own || !others.has(now)) return field;
  const [only, second] = rowsBeside(row).filter((one) => !others.has(sayingOf(one, place)));
  return second ? undefined : only?.querySelectorAll(FIELDS)[place];
}

/** `isInRow` is for a control that may take its row away, so that the next row's stands in its place. */
export function follow(element: Element, { isInRow = false } = {}): void {
  const path: Followed["path"] = [];
  for (let node: Node = element; node.parentNode; node = node.parentNode) {
    let index = 0;
    for (let at = (node as Element).previousElementSibling; at; at = at.previousElementSibling) index++;
    path.push({ parent: node.parentNode, index });
  }
  followed = { element, path, isInRow, identity: identityOf(element, isInRow), list: listAround(element) };
}

/** The element itself, or the one that has replaced it. */
export function presentFormOf(element: Element): Element | undefined {
  if (followed?.element !== element) return element.isConnected ? element : undefined;
  if (element.isConnected) return followed.list ? formInList(element, followed.list) : element;
  const { path, isInRow, identity } = followed;
  const kept = path.findIndex(({ parent }) => parent.isConnected);
  const holder = path[kept]?.parent;
  if (!holder) return undefined;
  const isTwin = (one: Element) => one.localName === element.localName && identityOf(one, isInRow) === identity;
  let inPlace: ParentNode | undefined = holder;
  for (const { index } of path.slice(0, kept + 1).toReversed()) inPlace = inPlace?.children[index];
  if (inPlace instanceof Element && isTwin(inPlace)) return inPlace;
  const [only, second] = element.id || element.hasAttribute("name") ? descendants(holder).filter(isTwin) : [];
  return second ? undefined : only;
}
