// Which of several matches a person could use now, if only after scrolling or hovering.
import { coverOf } from "../action/pointing.js";
import { isEnabled } from "../model/controls.js";
import { blocksPage, frontLayer, hitOnMiddle, isPinned } from "../model/layers.js";
import { closest, isInside } from "../model/tree.js";
import { isFadedOut, isFoldedAway, isInert, isVisible } from "../model/visibility.js";

/** What a bar or the edge of a scroller hides is only scrolled away, and is as good a match as the one in sight. */
function isCoveredForGood(element: Element): boolean {
  const hit = hitOnMiddle(element);
  if (!hit) return blocksPage(frontLayer() ?? element, element, "dialog");
  if (!coverOf(element)) return false;
  if (blocksPage(hit, element, "layer")) return true;
  const { x, y, width, height } = element.getBoundingClientRect();
  const under = (element.getRootNode() as Document).elementsFromPoint(x + width / 2, y + height / 2);
  const bar = closest(hit, isPinned);
  return under.includes(element) && (bar === null || isInside(element, bar));
}

export function isUsable(element: Element): boolean {
  if (!isVisible(element) || !isEnabled(element) || isInert(element)) return false;
  // What takes a press where it stands is not folded away, whatever is around it.
  if (isInside(hitOnMiddle(element), element)) return true;
  return !isFoldedAway(element) && !isFadedOut(element) && !isCoveredForGood(element);
}
