// A row, a card or a tab may have a control of its own in its middle, which a press on the whole must not reach.
import { hasActionAttribute } from "../model/clickable.js";
import { isCheckable, isTextField } from "../model/controls.js";
import { innermostHitAt } from "../model/layers.js";
import { ACTIONABLE_ROLES, roleOf } from "../model/roles.js";
import { ownTextOf, seenTextOf } from "../model/text.js";
import { childrenOf, closest, descendants, drawnDescendants, isInside, parentOf } from "../model/tree.js";
import { contentBoxOf, isVisible } from "../model/visibility.js";
import type { Point } from "../types.js";

const MOST_TEXTS = 20;

/** A press on a text field only puts the caret there, and goes on to what is around it. */
function takesPressForItself(element: Element): boolean {
  const startsPointer = () =>
    getComputedStyle(element).cursor === "pointer" &&
    getComputedStyle(parentOf(element) ?? element).cursor !== "pointer";
  return (
    !isTextField(element) && (ACTIONABLE_ROLES.has(roleOf(element)) || hasActionAttribute(element) || startsPointer())
  );
}

/** As the link of a menu's entry does, the input of a drawn box, or the only thing in a wrapper. */
function standsFor(inner: Element, whole: Element): boolean {
  if (isCheckable(inner) && whole.hasAttribute("aria-checked")) return true;
  const [text, all] = [seenTextOf(inner), seenTextOf(whole)];
  const isTitle = text !== "" && all.startsWith(text);
  if (isTitle && ACTIONABLE_ROLES.has(roleOf(whole))) return true;
  const isRival = (one: Element) =>
    !isInside(one, inner) && !isInside(inner, one) && takesPressForItself(one) && isVisible(one);
  return text === all && !descendants(whole).some(isRival);
}

/** The control in `whole` that would take a press at the point, and is another thing than `whole`. */
export function innerControlAt(whole: Element, point: Point): Element | undefined {
  // A label is there to pass the press on.
  if (whole.localName === "label") return undefined;
  const hit = innermostHitAt(whole, point);
  if (!hit || hit === whole || !isInside(hit, whole)) return undefined;
  const inner = closest(hit, (one) => one === whole || takesPressForItself(one));
  return inner && inner !== whole && !standsFor(inner, whole) ? inner : undefined;
}

/** The middles of its first texts, where a person would press. */
export function pointsOnTexts(whole: Element): Point[] {
  const holders = [whole, ...drawnDescendants(whole)].filter((one) => ownTextOf(one) !== "").slice(0, MOST_TEXTS);
  return holders
    .flatMap(childrenOf)
    .filter((node) => node instanceof Text && node.data.trim() !== "")
    .map(contentBoxOf)
    .map(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }));
}
