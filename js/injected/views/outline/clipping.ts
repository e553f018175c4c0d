// What of the page can be seen: the part that no container clips, in the order in which it is drawn.
import { childrenOf, descendants, parentOf } from "../../model/tree.js";

export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The area in which content shows, and the wider one for content that is positioned absolutely. */
export interface Clip {
  flow: Rect;
  absolute: Rect;
}

export function viewport(): Rect {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

export function overlaps(box: Rect, area: Rect): boolean {
  const isOpen = area.right > area.left && area.bottom > area.top;
  return isOpen && box.left < area.right && box.top < area.bottom && box.right > area.left && box.bottom > area.top;
}

/** The area in which the element itself shows. */
export function areaFor(style: CSSStyleDeclaration, outer: Clip): Rect {
  const { position } = style;
  return position === "fixed" ? viewport() : position === "absolute" ? outer.absolute : outer.flow;
}

export function clipInside(element: Element, style: CSSStyleDeclaration, box: Rect, outer: Clip): Clip {
  if (
    style.display === "inline" ||
    style.display === "contents" ||
    element === document.body ||
    element === document.documentElement
  )
    return outer;
  const flow = { ...areaFor(style, outer) };
  if (style.overflowX !== "visible")
    Object.assign(flow, { left: Math.max(flow.left, box.left), right: Math.min(flow.right, box.right) });
  if (style.overflowY !== "visible")
    Object.assign(flow, { top: Math.max(flow.top, box.top), bottom: Math.min(flow.bottom, box.bottom) });
  return { flow, absolute: style.position === "static" && style.transform === "none" ? outer.absolute : flow };
}

/** The elements that hold one which is placed apart from the flow, and so may show anywhere. */
export function findHoldersOfPlaced(root: Element): Set<Element> {
  const holders = new Set<Element>();
  for (const element of descendants(root)) {
    if (getComputedStyle(element).position === "static") continue;
    for (let at = parentOf(element); at && !holders.has(at); at = parentOf(at)) holders.add(at);
  }
  return holders;
}

/** Whether all that flows in the element is more than a screen away. */
export function isFarFromView(element: Element, { top, bottom }: Rect): boolean {
  return (
    bottom > top && (top > 2 * innerHeight || (bottom < -innerHeight && top + element.scrollHeight < -innerHeight))
  );
}

export function textBox(node: Text): Rect {
  const range = new Range();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

export function isLayoutTable(table: HTMLTableElement): boolean {
  if (table.caption || table.tHead || table.querySelector(":scope > * > tr > th")) return false;
  return table.querySelector("table") !== null || (table.rows.length < 2 && (table.rows[0]?.cells.length ?? 0) < 2);
}

/** A virtualised list reuses its rows, and puts them in order only by their positions. */
export function drawnChildren(element: Element, style: CSSStyleDeclaration): Node[] {
  if (element instanceof HTMLDetailsElement && !element.open)
    return [...element.querySelectorAll(":scope > summary")].slice(0, 1);
  if (style.display !== "inline" && style.contentVisibility === "hidden") return [];
  const children = childrenOf(element);
  const isPlaced = (child: Element | null) => child !== null && getComputedStyle(child).position === "absolute";
  if (element.childElementCount < 2 || !isPlaced(element.firstElementChild) || ![...element.children].every(isPlaced))
    return children;
  if (children.some((child) => child instanceof Text && child.data.trim() !== "")) return children;
  const placed = children
    .filter((child) => child instanceof Element)
    .map((child) => ({ child, box: child.getBoundingClientRect() }));
  return placed
    .toSorted((a, b) => Math.round(a.box.top - b.box.top) || a.box.left - b.box.left)
    .map(({ child }) => child);
}
