// The part of the page that is in the viewport, and that no container clips.
import { descendants, parentOf } from "../../model/tree.js";
import { type Rect, viewport } from "../../model/visibility.js";

/** The area in which content shows, and the wider one for content that is positioned absolutely. */
export interface Clip {
  flow: Rect;
  absolute: Rect;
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
