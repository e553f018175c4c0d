// Which of several matches a person could use now, if only after scrolling or hovering.
import { coverOf, hitAt } from "../action/actionability.js";
import { closest, isEnabled, isInside, isVisible, parentOf } from "../model/tree.js";
import { blocksPage } from "../action/obstacles.js";
import { frontLayer } from "../model/layers.js";

const isPinned = (element: Element) => /fixed|sticky/.test(getComputedStyle(element).position);

function isOffScreen(element: Element): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight;
}

/** As a menu is that a style sheet closes by its height, its opacity or a move off the screen. */
function isFoldedAway(element: Element): boolean {
  const drawer = closest(element, (one) => getComputedStyle(one).position === "fixed");
  if (drawer && isOffScreen(drawer) && isOffScreen(element)) return true;
  if (getComputedStyle(element).pointerEvents === "none" && !element.checkVisibility({ opacityProperty: true }))
    return true;
  const isShut = (one: Element) => {
    const { overflowX, overflowY } = getComputedStyle(one);
    const { width, height } = one.getBoundingClientRect();
    return one !== document.body && ((overflowY !== "visible" && height < 1) || (overflowX !== "visible" && width < 1));
  };
  return closest(parentOf(element), (one) => one !== document.documentElement && isShut(one)) !== null;
}

/** What a bar or the edge of a scroller hides is only scrolled away, and is as good a match as the one in sight. */
function isCoveredForGood(element: Element): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  const middle = { x: x + width / 2, y: y + height / 2 };
  const hit = hitAt(element, middle);
  if (!hit) return blocksPage(frontLayer() ?? element, element, "dialog");
  if (!coverOf(element)) return false;
  if (blocksPage(hit, element, "layer")) return true;
  const isUnderHit = (element.getRootNode() as Document).elementsFromPoint(middle.x, middle.y).includes(element);
  const bar = closest(hit, isPinned);
  return isUnderHit && (bar === null || isInside(element, bar));
}

export function isUsable(element: Element): boolean {
  const isLive = isVisible(element) && isEnabled(element) && !closest(element, (one) => one.hasAttribute("inert"));
  if (!isLive) return false;
  // What takes a press where it stands is not folded away, whatever is around it.
  const { x, y, width, height } = element.getBoundingClientRect();
  if (isInside(hitAt(element, { x: x + width / 2, y: y + height / 2 }) ?? null, element)) return true;
  return !isFoldedAway(element) && !isCoveredForGood(element);
}
