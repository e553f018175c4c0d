// Where to point at an element, and what would take a press there.
import { descriptionOf } from "../model/controls.js";
import { isOwnFace } from "../model/field-box.js";
import { hitAt } from "../model/layers.js";
import { closest } from "../model/tree.js";
import { contentBoxOf, drawnElementOf } from "../model/visibility.js";
import type { Needs, Point } from "../types.js";
import { outOfFrame } from "./frame-points.js";
import { innerControlAt, pointsOnTexts } from "./inner-controls.js";

const RECEIVERS = "button, a, [role=button], [role=link]";
/** These take a press that passes through a part of them. */
const ITEMS = "[role^=menuitem], [role=option], [role=tab], [role=treeitem], label, summary";
/** The places that are tried along a stroke and across a shape, from the middle out. */
const SHARES = [0.5, 0.35, 0.65, 0.2, 0.8, 0.08, 0.92];
const MOST_STROKES = 4;

export function isOnScreen({ x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

/** What would take a press on the element, as the page stands. */
export function coverOf(element: Element): string | null {
  const point = pointOn(element, {});
  return isOnScreen(point) ? coverAt(element, point) : null;
}

export function pointOn(element: Element, { position, inFrame, ownPart }: Needs): Point {
  if (inFrame) return outOfFrame(element, inFrame);
  const whole = element.getBoundingClientRect();
  if (position) return { x: whole.x + element.clientLeft + position.x, y: whole.y + element.clientTop + position.y };
  const box = boxToPress(element);
  const middle = { x: middleOf(box.left, box.right, innerWidth), y: middleOf(box.top, box.bottom, innerHeight) };
  if (element instanceof SVGElement || element.localName === "area") {
    const reaches = (point: Point) => isOnScreen(point) && !coverAt(element, point);
    return (!reaches(middle) && pointsOnShape(element, box).find(reaches)) || middle;
  }
  // Only the words of a wide header may sort its column.
  const isHeader = ownPart && element.matches("th, [role=columnheader]");
  if (ownPart && (isHeader || innerControlAt(element, middle) || (isOnScreen(middle) && coverAt(element, middle)))) {
    const isOwn = (point: Point) => isOnScreen(point) && !coverAt(element, point) && !innerControlAt(element, point);
    return [...pointsOnTexts(element), ...pointsAcross(box)].find(isOwn) ?? middle;
  }
  // A press on a link in a label would follow the link, and leave the control as it is.
  const link = element.localName === "label" && hitAt(element, middle)?.closest("a[href], button");
  return link && element.contains(link) ? { x: box.left + Math.min(4, box.width / 2), y: middle.y } : middle;
}

function boxToPress(element: Element): DOMRect {
  if (element instanceof SVGElement) return element.getBoundingClientRect();
  if (element instanceof HTMLAreaElement) return boxOfArea(element);
  // The middle of a link that wraps may lie between its lines.
  return [...element.getClientRects()].find((rect) => rect.width > 0 && rect.height > 0) ?? contentBoxOf(element);
}

function boxOfArea(area: HTMLAreaElement): DOMRect {
  const picture = drawnElementOf(area).getBoundingClientRect();
  const coords = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const [x = 0, y = 0, radius = 0] = coords;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : coords;
  if (corners.length < 4) return picture;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, at) => at % 2 === axis)) as [number[], number[]];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(picture.x + left, picture.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

function pointsAcross({ x, y, width, height }: DOMRect): Point[] {
  return SHARES.flatMap((right) => SHARES.map((down) => ({ x: x + width * right, y: y + height * down })));
}

/** The middle of an arc's or a ring's box is beside it. */
function pointsOnShape(shape: Element, box: DOMRect): Point[] {
  const strokes = [shape, ...shape.children].filter((one) => one instanceof SVGGeometryElement).slice(0, MOST_STROKES);
  const along = strokes.flatMap((stroke) =>
    SHARES.map((share) =>
      stroke.getPointAtLength(stroke.getTotalLength() * share).matrixTransform(stroke.getScreenCTM() ?? undefined),
    ),
  );
  const across = pointsAcross(box);
  const isFilled = strokes.every((stroke) => getComputedStyle(stroke).fill !== "none");
  return (isFilled ? [...across, ...along] : [...along, ...across]).map((point) => ({ x: point.x, y: point.y }));
}

/** Of the part that is in view, if a part is. */
function middleOf(start: number, end: number, limit: number): number {
  const [from, to] = [Math.max(start, 0), Math.min(end, limit)];
  return to - from >= Math.min(end - start, 2) ? (from + to) / 2 : (start + end) / 2;
}

export function coverAt(element: Element, point: Point): string | null {
  if (element === document.body || element === document.documentElement) return null;
  const hit = element.localName === "area" ? document.elementFromPoint(point.x, point.y) : hitAt(element, point);
  if (!hit) return "is covered";
  const passesThrough = getComputedStyle(element).pointerEvents === "none";
  const receiver = element.closest(RECEIVERS) ?? (passesThrough && element.closest(ITEMS)) ?? element;
  const reaches = (one: Element) =>
    one === receiver || one === element || (one instanceof HTMLLabelElement && one.control === element);
  const isOwnControl = element instanceof HTMLLabelElement && element.control === hit;
  const root = element.getRootNode();
  const isOwnHost =
    passesThrough && root instanceof ShadowRoot && root.elementFromPoint(point.x, point.y) === root.host;
  return isOwnControl || isOwnHost || closest(hit, reaches) || isOwnFace(hit, element)
    ? null
    : `is covered by ${descriptionOf(hit)}, which intercepts pointer events`;
}
