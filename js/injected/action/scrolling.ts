// The step `scroll`: moves the part of the page that a person's wheel would.
import { openDialogs } from "../model/layers.js";
import { elementOf } from "../model/nodes.js";
import { closest, descendants, openModal } from "../model/tree.js";
import { isInViewport } from "../model/visibility.js";
import type { Serial } from "../types.js";

export type Way = "down" | "up" | "left" | "right" | "top" | "bottom";

/** Some of the last screen stays in view. */
const PAGE_SHARE = 0.85;

function canScroll(element: Element, isSideways: boolean): boolean {
  const { overflowX, overflowY } = getComputedStyle(element);
  const room = isSideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
  return room > 8 && (element === document.scrollingElement || /auto|scroll/.test(isSideways ? overflowX : overflowY));
}

/** Around the element or in it. Without one, the largest that is in front. */
function scrollerFor(element: Element | undefined, isSideways: boolean): Element | undefined {
  const scrolls = (one: Element) => canScroll(one, isSideways);
  const around = element && closest(element, (one) => one !== document.documentElement && scrolls(one));
  if (around) return around;
  const areaOf = (one: Element) => one.clientWidth * one.clientHeight;
  const front = element ?? openModal() ?? openDialogs().findLast((one) => one.ariaModal === "true");
  const inside = [...(front ? [front] : []), ...descendants(front ?? document)].filter(
    (one) => scrolls(one) && (one === document.scrollingElement || isInViewport(one)),
  );
  return (
    inside.toSorted((one, other) => areaOf(other) - areaOf(one))[0] ?? closest(front ?? null, scrolls) ?? undefined
  );
}

/** Null where nothing scrolls by itself, and else whether it has moved. */
export function scrollPart(serial: Serial | null, way: Way): boolean | null {
  const isSideways = way === "left" || way === "right";
  const scroller = scrollerFor(serial === null ? undefined : elementOf(serial), isSideways);
  if (!scroller) return null;
  const { scrollTop, scrollLeft, scrollHeight, clientHeight, clientWidth } = scroller;
  const page = (isSideways ? clientWidth : clientHeight) * PAGE_SHARE;
  const distance = { down: page, right: page, up: -page, left: -page, bottom: scrollHeight, top: -scrollHeight }[way];
  scroller.scrollBy({ [isSideways ? "left" : "top"]: distance, behavior: "instant" });
  return scroller.scrollTop !== scrollTop || scroller.scrollLeft !== scrollLeft;
}
