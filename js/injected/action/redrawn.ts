// Finds a field again that its page has drawn anew, or in another row, in answer to input.
import { collapse } from "../model/spelling.js";
import { descendants } from "../model/tree.js";
import { RowWatch } from "./reuse.js";

interface Followed {
  element: Element;
  /** From its parent outwards, each with the place of the next one in it. */
  path: { parent: ParentNode & Node; index: number }[];
  isInRow: boolean;
  identity: string;
  row: RowWatch;
}

const NAMING = ["type", "role", "placeholder", "aria-label"];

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

/** `isInRow` is for a control that may take its row away, so that the next row's stands in its place. */
export function follow(element: Element, { isInRow = false } = {}): void {
  const path: Followed["path"] = [];
  for (let node: Node = element; node.parentNode; node = node.parentNode) {
    let index = 0;
    for (let at = (node as Element).previousElementSibling; at; at = at.previousElementSibling) index++;
    path.push({ parent: node.parentNode, index });
  }
  followed = { element, path, isInRow, identity: identityOf(element, isInRow), row: new RowWatch(element) };
}

/** The element itself, or the one that has replaced it. */
export function presentFormOf(element: Element): Element | undefined {
  if (followed?.element !== element) return element.isConnected ? element : undefined;
  if (element.isConnected) return followed.row.isReused ? followed.row.successor : element;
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
