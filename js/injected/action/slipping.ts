// A press may move its own target: the field that it leaves hides a hint or redraws its form, or the first click of two
// brings up a toolbar. The rest of the press would then go to what has come in its place.
import { closest, lineageOf } from "../model/tree.js";
import { isVisible, overlaps } from "../model/visibility.js";
import type { Point } from "../types.js";
import { coverAt } from "./pointing.js";

/** These act on a whole click. An option may act on the button's way down, and then vanish by right. */
const CLICKED = "button, a[href], input, label, summary, [role=button], [role=checkbox], [role=switch]";
const HIGHEST_REDRAWN = 30;

function isAt(element: Element, { x, y }: Point): boolean {
  return overlaps(element.getBoundingClientRect(), new DOMRect(x - 0.5, y - 0.5, 1, 1));
}

function likenessOf(control: Element): string {
  return [control.role, control.getAttribute("name"), control.ariaLabel, control.textContent].join();
}

/** The result tells whether the control was taken out when the field was left, and drawn anew. */
function watchRedrawing(control: Element, signal: AbortSignal): () => boolean {
  let before: { holders: Element[]; likeness: string; kin: Set<Element> } | undefined;
  const note = () => {
    if (!control.isConnected || before) return;
    const kin = new Set(document.getElementsByTagName(control.localName));
    before = { holders: lineageOf(control, HIGHEST_REDRAWN), likeness: likenessOf(control), kin };
  };
  for (const type of ["change", "blur"]) addEventListener(type, note, { capture: true, signal });
  return () => {
    const holder = control.isConnected
      ? undefined
      : before && (before.holders.find((one) => one.isConnected) ?? document.body);
    const kin = [...(holder?.querySelectorAll(control.localName) ?? [])];
    // One that was there already is another row's.
    return kin.some((one) => !before?.kin.has(one) && likenessOf(one) === before?.likeness && isVisible(one));
  };
}

/** The result tells whether an event of the press misses an element that is still there to take it. */
export function watchSlipping(element: Element, point: Point, signal: AbortSignal): (event: Event) => boolean {
  const control = closest(element, (one) => one.matches(CLICKED));
  const isRedrawn = control ? watchRedrawing(control, signal) : () => false;
  const wasAtPoint = isAt(element, point);
  return (event) => {
    if (!element.isConnected) return event.type === "pointerup" && isRedrawn();
    if (!wasAtPoint || event.composedPath().includes(element) || isAt(element, point)) return false;
    return isVisible(element) && coverAt(element, point) !== null;
  };
}
