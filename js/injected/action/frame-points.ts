// Carries a point from a frame's viewport into that of the document around it, through any CSS transform.
import type { Point } from "../types.js";

const MOST_CORRECTIONS = 12;
const CLOSE_ENOUGH = 0.05;
/** The step over which a slope is measured. */
const STEP = 2;

/** No API maps a point through an element's transforms, but the offset of an event maps one back. */
function intoFrame(owner: Element, { x, y }: Point): Point {
  const event = new PointerEvent("ego-native-point", { clientX: x, clientY: y });
  owner.dispatchEvent(event);
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const zoom = owner.currentCSSZoom ?? 1;
  return { x: event.offsetX / zoom - parseFloat(paddingLeft), y: event.offsetY / zoom - parseFloat(paddingTop) };
}

/** By Newton's method, which takes one step unless there is perspective. */
export function outOfFrame(owner: Element, inner: Point): Point {
  const box = owner.getBoundingClientRect();
  let { x, y } = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  for (let left = MOST_CORRECTIONS; left > 0; left--) {
    const reached = intoFrame(owner, { x, y });
    const [offX, offY] = [inner.x - reached.x, inner.y - reached.y];
    if (Math.hypot(offX, offY) < CLOSE_ENOUGH) break;
    const [right, down] = [intoFrame(owner, { x: x + STEP, y }), intoFrame(owner, { x, y: y + STEP })];
    const slopes = [right.x - reached.x, right.y - reached.y, down.x - reached.x, down.y - reached.y, 0, 0];
    const correction = new DOMMatrix(slopes).inverse().transformPoint({ x: offX * STEP, y: offY * STEP });
    if (!Number.isFinite(correction.x + correction.y)) break;
    [x, y] = [x + correction.x, y + correction.y];
  }
  return { x: Math.round(x * 64) / 64, y: Math.round(y * 64) / 64 };
}

export function leadsIntoFrame(owner: Element, outer: Point, inner: Point): boolean {
  const { x, y } = intoFrame(owner, outer);
  return Math.hypot(x - inner.x, y - inner.y) < 1;
}
