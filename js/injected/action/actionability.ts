// Decides whether an element is ready for input, and where to point at it.
import { STATE_CLASSES } from "../lexicon/classes.js";
import { descriptionOf, isCheckable, isEnabled } from "../model/controls.js";
import { boxOf } from "../model/field-box.js";
import { labelsOfControl } from "../model/labels.js";
import { blocksPage, hitAt, isPinned } from "../model/layers.js";
import { RECORDS } from "../model/records.js";
import { closest, lineageOf, parentOf } from "../model/tree.js";
import { drawnElementOf, drawnHolderOf, isRendered, isVisible, overlaps } from "../model/visibility.js";
import type { Actionability, Needs, Point, Verdict } from "../types.js";
import { leadsIntoFrame } from "./frame-points.js";
import { innerControlAt } from "./inner-controls.js";
import { obstacleOf } from "./obstacles.js";
import { coverAt, coverOf, isOnScreen, pointOn } from "./pointing.js";
import { guardPress, type Hold } from "./press-guard.js";

/** The inline styles by which scripts move things. */
const MOVING_STYLE = /(^|[\s;])(transform|translate|left|top|right|bottom|inset|margin[\w-]*)\s*:/;

const WIDEST_SWITCH = 240;
const SIDES = ["bottom", "right", "left", "top"] as const;
const MOST_BARS = 6;
const CLEARANCE = 16;
const DIMMED = 0.7;
const HIGHEST_BUTTON = 3;

const REUSED = "the page has given the element to something else";

const seenMoving = new WeakSet<Element>();

export function checkActionability(given: Element, needs: Needs, hold: Hold): Verdict<Actionability> {
  const element = needs.whole ? given : standInFor(given);
  if (!isVisible(element))
    return { waiting: `${descriptionOf(element)} is not visible`, obstacle: obstacleOf(element, undefined) };
  if (needs.enabled && !needs.force && (!isEnabled(element) || (needs.ownPart && looksDisabled(element))))
    return { waiting: `${descriptionOf(element)} is not enabled` };
  const placeBefore = placeOf(element);
  const isClear = bringIntoView(element, needs);
  const place = placeOf(element);
  if (
    hold.check() !== "holds" ||
    (needs.textBeforeScroll !== undefined && needs.textBeforeScroll !== textAround(given))
  )
    return { waiting: REUSED };
  // A virtual list gives its nodes to other rows when it is scrolled, a frame later.
  if (place !== placeBefore && needs.lastPlace === undefined && !needs.inFrame)
    return { value: { place, wasMoving: seenMoving.has(element), textBeforeScroll: textAround(given) } };
  if (needs.still && !needs.force) {
    // The browser routes input to a frame by what was last drawn, and a scroll takes some frames to get there.
    if (needs.lastPlace === undefined && (needs.inFrame || mayBeMoving(element)))
      return { value: { place, wasMoving: seenMoving.has(element) } };
    if (needs.lastPlace !== undefined && needs.lastPlace !== place) {
      seenMoving.add(element);
      return { waiting: `${descriptionOf(element)} is not still: it keeps moving` };
    }
    seenMoving.delete(element);
  }
  const reason = !isClear && obstacleTo(element, needs);
  const point = pointOn(element, needs);
  if (reason) {
    const cover = isOnScreen(point) ? hitAt(element, point) : undefined;
    return { waiting: `${descriptionOf(element)} ${reason}`, obstacle: obstacleOf(element, cover) };
  }
  if (needs.inFrame && !leadsIntoFrame(element, point, needs.inFrame))
    return { waiting: `${descriptionOf(element)} is turned so that no point in it can be aimed at` };
  const inner = needs.ownPart && !needs.force && innerControlAt(element, point);
  if (inner)
    return { refusal: `a press on it would go to ${descriptionOf(inner)}, which is in it. Name one of its controls` };
  if (needs.guard) guardPress(element, point, hold, () => missAt(element, point, needs), needs);
  return { value: point };
}

/** By its pointer, or by a class that dims it. A button in a dimmed row is not meant by that row's class. */
function looksDisabled(element: Element): boolean {
  const { cursor } = getComputedStyle(element);
  const isDimmed = (one: Element) =>
    STATE_CLASSES.disabled.test(one.getAttribute("class") ?? "") && Number(getComputedStyle(one).opacity) < DIMMED;
  const parts = element.closest("a[href], button, input, label") ? [element] : lineageOf(element, HIGHEST_BUTTON);
  return (
    cursor === "not-allowed" || (cursor !== "pointer" && parts.some((one) => !one.matches(RECORDS) && isDimmed(one)))
  );
}

function missAt(element: Element, point: Point, { force }: Needs): string | null {
  const miss = !element.isConnected ? "keeps being replaced" : force ? null : coverAt(element, point);
  if (miss) seenMoving.add(element);
  return miss;
}

/** A control that is hidden behind its styled label, or inside its widget, is pressed through that. */
function standInFor(element: Element): Element {
  if (element.matches("input[role=combobox]") && isRendered(element) && !isVisible(element)) return boxOf(element);
  const holder = element.matches("[role=combobox], [aria-haspopup], [type=radio], [type=checkbox]")
    ? drawnHolderOf(element)
    : undefined;
  const isOwnHolder = holder?.querySelectorAll("input").length === 1 && holder.clientHeight <= WIDEST_SWITCH / 4;
  if (holder && isOwnHolder && !(isCheckable(element) && labelsOfControl(element).length > 0)) return holder;
  if (!isCheckable(element) && !element.matches("button[aria-checked]")) return element;
  if (isVisible(element, 2) && isOnScreen(pointOn(element, {})) && !coverOf(element)) return element;
  const isOnlyHidden = isRendered(element) && !isVisible(element, 2);
  return (
    [...labelsOfControl(element), ...untiedLabelOver(element)].find((label) => isVisible(label)) ??
    (isOnlyHidden ? drawnBoxOf(element) : null) ??
    element
  );
}

/** A script may tie a box to the label that draws it. */
function untiedLabelOver(box: Element): Element[] {
  const next = box.nextElementSibling;
  const isUntied = next instanceof HTMLLabelElement && !next.control;
  return isUntied && overlaps(box.getBoundingClientRect(), next.getBoundingClientRect()) ? [next] : [];
}

/** The small element around a hidden checkbox, which draws it, or the row that a hidden radio button chooses. */
function drawnBoxOf(checkbox: Element): Element | null {
  const wrapper = parentOf(checkbox);
  if (!wrapper || wrapper === document.body || wrapper.querySelectorAll("input, button, a, select").length > 1)
    return null;
  if (checkbox.matches("[type=radio]") && wrapper.matches(RECORDS)) return wrapper;
  const { width, height } = wrapper.getBoundingClientRect();
  return isVisible(wrapper) && width <= WIDEST_SWITCH && height <= WIDEST_SWITCH / 4 ? wrapper : null;
}

/** True if it has seen that nothing is in the way. */
function bringIntoView(element: Element, needs: Needs): boolean {
  // A frame cannot tell whether it is in view itself.
  if ((window.parent !== window || needs.whole) && !needs.inFrame)
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  for (const block of ["center", "end", "start"] as const) {
    if (!obstacleTo(element, needs)) return true;
    drawnElementOf(element).scrollIntoView({ block, inline: "center", behavior: "instant" });
    // A virtual list takes no input until its scrolling has paused.
    if (getComputedStyle(element).pointerEvents === "none" && isOnScreen(pointOn(element, needs)))
      return !obstacleTo(element, needs);
  }
  const { x, y } = pointOn(element, needs);
  if (!isOnScreen({ x, y })) scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: "instant" });
  return !obstacleTo(element, needs) || SIDES.some((side) => scrollFromUnderBars(element, needs, side));
}

/** Moves the element out on one side of the frozen columns or sticky bars over it. If that fails, nothing has moved. */
function scrollFromUnderBars(element: Element, needs: Needs, side: (typeof SIDES)[number]): boolean {
  const axis = side === "left" || side === "right" ? "left" : "top";
  const canScroll = (one: Element) =>
    (axis === "left" ? one.scrollWidth > one.clientWidth : one.scrollHeight > one.clientHeight) &&
    /auto|scroll/.test(getComputedStyle(one).overflow);
  const scroller = closest(parentOf(element), canScroll) ?? document.scrollingElement ?? document.documentElement;
  const start = { left: scroller.scrollLeft, top: scroller.scrollTop };
  for (let left = MOST_BARS; left > 0; left--) {
    const point = pointOn(element, needs);
    const bar = closest(hitAt(element, point) ?? null, isPinned);
    if (!bar) break;
    const edge = bar.getBoundingClientRect()[side] + (side === axis ? -CLEARANCE : CLEARANCE);
    scroller.scrollBy({ [axis]: (axis === "left" ? point.x : point.y) - edge, behavior: "instant" });
    if (!obstacleTo(element, needs)) return true;
  }
  scroller.scrollTo({ ...start, behavior: "instant" });
  return false;
}

function textAround(element: Element): string {
  return (element.closest(RECORDS) ?? element).textContent?.slice(0, 200) ?? "";
}

function placeOf(element: Element): string {
  return JSON.stringify(drawnElementOf(element).getBoundingClientRect());
}

/** When this is wrong, the guard still keeps the press from landing on anything else. */
function mayBeMoving(element: Element): boolean {
  const isAnimated = document.getAnimations().some((animation) => animation.playState === "running");
  return (
    isAnimated ||
    seenMoving.has(element) ||
    closest(element, (one) => MOVING_STYLE.test(one.getAttribute("style") ?? "")) !== null
  );
}

function obstacleTo(element: Element, needs: Needs): string | null {
  const point = pointOn(element, needs);
  if (!isOnScreen(point)) return "is outside the viewport";
  const cover = (needs.uncovered || needs.notUnder) && !needs.force ? coverAt(element, point) : null;
  if (!cover || !needs.notUnder) return cover;
  return blocksPage(hitAt(element, point) ?? element, element, needs.notUnder) ? cover : null;
}

export function isInPlainView(element: Element): boolean {
  return isVisible(element) && standInFor(element) === element && !obstacleTo(element, { uncovered: true });
}
