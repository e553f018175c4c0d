// Decides whether an element is ready for input, and where to point at it.
import {
  closest,
  descriptionOf,
  isCheckable,
  isEnabled,
  isRendered,
  isVisible,
  parentOf,
  shadowOf,
} from "../model/tree.js";
import { leadsIntoFrame, outOfFrame } from "./frame-points.js";
import { blocksPage, obstacleOf } from "./obstacles.js";
import { guardPress, type Meaning } from "./press-guard.js";
import { RECORDS } from "../model/records.js";
import type { Actionability, Attempt, Needs, Point } from "../types.js";
import { boxOf, isOwnFace } from "../model/field-box.js";

const RECEIVERS = "button, a, [role=button], [role=link]";
/** These take a press that passes through a part of them. */
const ITEMS = "[role^=menuitem], [role=option], [role=tab], [role=treeitem], label, summary";
/** The inline styles by which scripts move things. */
const MOVING_STYLE = /(^|[\s;])(transform|translate|left|top|right|bottom|inset|margin[\w-]*)\s*:/;

const WIDEST_SWITCH = 240;

const REUSED = "the page has given the element to something else";

const seenMoving = new WeakSet<Element>();

export function checkActionability(given: Element, needs: Needs, meaning: Meaning): Attempt<Actionability> {
  const element = needs.whole ? given : standInFor(given);
  if (!isVisible(element))
    return { waiting: `${descriptionOf(element)} is not visible`, obstacle: obstacleOf(element, undefined) };
  if (needs.enabled && !needs.force && !isEnabled(element))
    return { waiting: `${descriptionOf(element)} is not enabled` };
  const placeBefore = placeOf(element);
  const isClear = bringIntoView(element, needs);
  const place = placeOf(element);
  if (
    meaning.check() !== "holds" ||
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
    const cover = inViewport(point) ? hitAt(element, point) : undefined;
    return { waiting: `${descriptionOf(element)} ${reason}`, obstacle: obstacleOf(element, cover) };
  }
  if (needs.inFrame && !leadsIntoFrame(element, point, needs.inFrame))
    return { waiting: `${descriptionOf(element)} is turned so that no point in it can be aimed at` };
  if (needs.guard) guardPress(element, point, meaning, () => missAt(element, point, needs));
  return { value: point };
}

function missAt(element: Element, point: Point, { force }: Needs): string | null {
  const miss = !element.isConnected ? "keeps being replaced" : force ? null : coverAt(element, point);
  if (miss) seenMoving.add(element);
  return miss;
}

/** A control that is hidden behind its styled label, or inside its widget, is pressed through that. */
function standInFor(element: Element): Element {
  if (element.matches("input[role=combobox]") && isRendered(element) && !isVisible(element)) return boxOf(element);
  if (!isCheckable(element)) return element;
  const { width, height } = element.getBoundingClientRect();
  const isReachable =
    isVisible(element) && Math.min(width, height) > 2 && inViewport(pointOn(element, {})) && !coverOf(element);
  if (isReachable) return element;
  const isOnlyHidden = isRendered(element) && Math.min(width, height) <= 2;
  return [...(element.labels ?? [])].find(isVisible) ?? (isOnlyHidden ? drawnBoxOf(element) : null) ?? element;
}

/** The small element around a hidden checkbox, which draws it. */
function drawnBoxOf(checkbox: Element): Element | null {
  const wrapper = parentOf(checkbox);
  if (!wrapper || wrapper === document.body || wrapper.querySelectorAll("input, button, a, select").length > 1)
    return null;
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
    element.scrollIntoView({ block, inline: "center", behavior: "instant" });
  }
  const { x, y } = pointOn(element, needs);
  if (!inViewport({ x, y })) scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: "instant" });
  return false;
}

function textAround(element: Element): string {
  return (element.closest(RECORDS) ?? element).textContent?.slice(0, 200) ?? "";
}

function placeOf(element: Element): string {
  return JSON.stringify(element.getBoundingClientRect());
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

function inViewport({ x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

function obstacleTo(element: Element, needs: Needs): string | null {
  const point = pointOn(element, needs);
  if (!inViewport(point)) return "is outside the viewport";
  const cover = (needs.uncovered || needs.notUnder) && !needs.force ? coverAt(element, point) : null;
  if (!cover || !needs.notUnder) return cover;
  return blocksPage(hitAt(element, point) ?? element, element, needs.notUnder) ? cover : null;
}

export function isInPlainView(element: Element): boolean {
  return isVisible(element) && standInFor(element) === element && !obstacleTo(element, { uncovered: true });
}

/** What would take a press on the element's middle, as the page stands. */
export function coverOf(element: Element): string | null {
  const point = pointOn(element, {});
  return inViewport(point) ? coverAt(element, point) : null;
}

export function hitAt(near: Node, { x, y }: Point): Element | undefined {
  const root = near.getRootNode() as Document | ShadowRoot;
  // Slotted text counts as its shadow host, so look at what is under that.
  const hit = root.elementsFromPoint(x, y).find((one) => one !== (root as ShadowRoot).host);
  return (hit && shadowOf(hit)?.elementFromPoint(x, y)) || hit;
}

function pointOn(element: Element, { position, inFrame }: Needs): Point {
  if (inFrame) return outOfFrame(element, inFrame);
  const whole = element.getBoundingClientRect();
  if (position) return { x: whole.x + element.clientLeft + position.x, y: whole.y + element.clientTop + position.y };
  // The middle of a link that wraps may lie between its lines.
  let box = [...element.getClientRects()].find((rect) => rect.width > 0 && rect.height > 0);
  if (!box) {
    const contents = new Range();
    contents.selectNodeContents(element);
    box = contents.getBoundingClientRect();
  }
  const middle = { x: middleOf(box.left, box.right, innerWidth), y: middleOf(box.top, box.bottom, innerHeight) };
  // A press on a link in a label would follow the link, and leave the control as it is.
  const link = element.localName === "label" && hitAt(element, middle)?.closest("a[href], button");
  return link && element.contains(link) ? { x: box.left + Math.min(4, box.width / 2), y: middle.y } : middle;
}

/** Of the part that is in view, if a part is. */
function middleOf(start: number, end: number, limit: number): number {
  const [from, to] = [Math.max(start, 0), Math.min(end, limit)];
  return to - from >= Math.min(end - start, 2) ? (from + to) / 2 : (start + end) / 2;
}

function coverAt(element: Element, point: Point): string | null {
  if (element === document.body || element === document.documentElement) return null;
  const hit = hitAt(element, point);
  if (!hit) return "is covered";
  const passesThrough = getComputedStyle(element).pointerEvents === "none";
  const receiver = element.closest(RECEIVERS) ?? (passesThrough && element.closest(ITEMS)) ?? element;
  const reaches = (one: Element) =>
    one === receiver || one === element || (one instanceof HTMLLabelElement && one.control === element);
  const isOwnControl = element instanceof HTMLLabelElement && element.control === hit;
  return isOwnControl || closest(hit, reaches) || isOwnFace(hit, element)
    ? null
    : `is covered by ${descriptionOf(hit)}, which intercepts pointer events`;
}
