// The tree as it is drawn, across shadow boundaries.
import { cached } from "./cache.js";

/** No view reads what is nested deeper. */
export const DEEPEST = 1200;
export const NOT_TEXT = new Set(["head", "script", "style", "noscript", "template"]);
const VERY_MANY_ELEMENTS = 8000;

const closedRoots = new WeakMap<Element, ShadowRoot>();
const closedSlots = new WeakMap<Node, HTMLSlotElement>();

/** The browser gives us nodes from inside closed roots, and through those we can reach the roots. */
export function noteShadowNodes(...inside: Node[]): void {
  for (const node of inside) {
    const root = node.getRootNode();
    if (!(root instanceof ShadowRoot)) continue;
    closedRoots.set(root.host, root);
    for (const slot of root.querySelectorAll("slot"))
      for (const child of slot.assignedNodes()) closedSlots.set(child, slot);
  }
}

/** In the tree of `near`. An element that has left its document has no such tree, and its id names nothing. */
export function elementWithId(id: string, near: Node): Element | null {
  const root = near.getRootNode();
  return root instanceof Document || root instanceof ShadowRoot ? root.getElementById(id) : null;
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** The element that a node is drawn in. */
export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? closedSlots.get(node) ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** The nodes that are drawn in an element. */
export function childrenOf(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  const children: Node[] = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function closest(node: Node | null, isIt: (element: Element) => boolean): Element | null {
  let at = node instanceof Element ? node : node && parentOf(node);
  while (at && !isIt(at)) at = parentOf(at);
  return at;
}

/** The element and those around it, from the inside out, without the body. */
export function lineageOf(element: Element | null, most: number): Element[] {
  const lineage: Element[] = [];
  for (let at = element; at && at !== document.body && lineage.length < most; at = parentOf(at)) lineage.push(at);
  return lineage;
}

export function isInside(node: Node | null, ancestor: Node): boolean {
  return closest(node, (element) => element === ancestor) !== null;
}

/** In document order, through shadow roots. */
export function descendants(scope: ParentNode, found: Element[] = []): Element[] {
  const ownRoot = scope instanceof Element && shadowOf(scope);
  if (ownRoot) descendants(ownRoot, found);
  const all = scope.querySelectorAll("*");
  // A list's own iterator is several times slower.
  for (let at = 0, count = all.length; at < count; at++) {
    const element = all[at] as Element;
    found.push(element);
    const root = shadowOf(element);
    if (root) descendants(root, found);
  }
  return found;
}

/** Also what its slots show, which is not among its own descendants. */
export function drawnDescendants(scope: Element): Element[] {
  return childrenOf(scope).flatMap((child) => (child instanceof Element ? [child, ...drawnDescendants(child)] : []));
}

/** The outermost matches, through shadow roots and slots. */
export function outermost(scope: Element, selector: string, found: Element[] = []): Element[] {
  for (const child of childrenOf(scope)) {
    if (!(child instanceof Element)) continue;
    if (child.matches(selector)) found.push(child);
    else outermost(child, selector, found);
  }
  return found;
}

/** Whether a match is drawn in the element, through shadow roots and slots. */
export function holds(scope: Element, selector: string): boolean {
  return childrenOf(scope).some(
    (child) => child instanceof Element && (child.matches(selector) || holds(child, selector)),
  );
}

/** Reading all of such a document takes a time that is felt. */
export function isVeryLarge(): boolean {
  return document.getElementsByTagName("*").length > VERY_MANY_ELEMENTS;
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused && shadowOf(focused)?.activeElement) focused = shadowOf(focused)?.activeElement ?? null;
  return focused;
}

/** The topmost dialog that makes the rest of the page inert. */
export function openModal(): Element | undefined {
  // The browser keeps this collection up to date, where a selector would search the whole page at each call.
  const modals = [...document.getElementsByTagName("dialog")].filter((dialog) => dialog.matches(":modal"));
  return modals.findLast((modal) => isInside(focusedElement(), modal)) ?? modals.at(-1);
}

function pathTo(node: Node): Node[] {
  const path: Node[] = [];
  for (let at: Node | null = node; at; at = parentOf(at)) path.push(at);
  return path.toReversed();
}

/** An element also precedes what it holds. */
export function precedes(one: Node, other: Node): boolean {
  const position = one.compareDocumentPosition(other);
  if (!(position & Node.DOCUMENT_POSITION_DISCONNECTED)) return (position & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  // Across shadow roots, the browser's own answer is by chance.
  const [ownPath, otherPath] = [pathTo(one), pathTo(other)];
  const fork = ownPath.findIndex((node, at) => node !== otherPath[at]);
  const [own, others] = [ownPath[fork], otherPath[fork]];
  // Where one path ends, its node holds the other.
  if (!own || !others) return !own;
  return fork > 0 && own.getRootNode() === others.getRootNode() && precedes(own, others);
}

/** The browser counts anew each time, which is quadratic when each child of a long list asks. */
export const childCountOf = cached((parent: Element | null) => parent?.childElementCount ?? 0);
