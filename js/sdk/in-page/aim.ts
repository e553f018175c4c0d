// Decides whether an element is ready for input, and where to point at it.
import { isEnabled, isVisible, nextFrame, parentOf, sketch } from "./dom.js";
import type { Attempt, Needs, Point } from "./types.js";

type Guarded = Element & Record<symbol, (() => string | null) | undefined>;

export async function aim(element: Element, needs: Needs): Promise<Attempt<Point & { framed: boolean }>> {
  const framed = window.parent !== window;
  if (!isVisible(element)) return { waiting: `${sketch(element)} is not visible` };
  if (needs.enabled && !needs.force && !isEnabled(element)) return { waiting: `${sketch(element)} is not enabled` };
  // A frame cannot tell whether it is in view itself.
  if ((framed || needs.whole) && !needs.inFrame)
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });

  const obstacle = () => obstacleTo(element, needs);
  for (const block of ["center", "end", "start"] as const) {
    if (obstacle()) element.scrollIntoView({ block, inline: "center", behavior: "instant" });
  }
  if (!inViewport(pointOn(element, needs))) {
    const { x, y } = pointOn(element, needs);
    scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: "instant" });
  }
  if (needs.still && !needs.force && !(await holdsStill(element)))
    return { waiting: `${sketch(element)} is not still: it keeps moving` };
  // The browser routes input by what was last drawn, and a scroll takes some frames to get there.
  if (needs.still && needs.inFrame) await nextFrame().then(nextFrame);
  if (!element.isConnected) return { waiting: "the element keeps being replaced" };
  const reason = obstacle();
  if (reason) return { waiting: `${sketch(element)} ${reason}` };
  const point = pointOn(element, needs);
  if (needs.guard && !needs.force) guardPress(element, point);
  return { value: { ...point, framed } };
}

export function inViewport({ x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}

export function obstacleTo(element: Element, needs: Needs): string | null {
  const point = pointOn(element, needs);
  if (!inViewport(point)) return "is outside the viewport";
  return needs.uncovered && !needs.force ? coverAt(element, point) : null;
}

export function pointOn(element: Element, { position, inFrame }: Needs): Point {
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
  return { x: middleOf(box.left, box.right, innerWidth), y: middleOf(box.top, box.bottom, innerHeight) };
}

/** Of the part that is in view, if a part is. */
export function middleOf(start: number, end: number, limit: number): number {
  const [from, to] = [Math.max(start, 0), Math.min(end, limit)];
  return to - from >= Math.min(end - start, 2) ? (from + to) / 2 : (start + end) / 2;
}

export function outOfFrame(owner: Element, { x, y }: Point): Point {
  const [box, style] = [owner.getBoundingClientRect(), getComputedStyle(owner)];
  // `offsetWidth` is rounded, and knows nothing of transforms.
  const { offsetWidth } = owner as HTMLElement;
  const scale = Math.abs(box.width - offsetWidth) < 1 ? 1 : box.width / offsetWidth;
  return {
    x: box.x + (owner.clientLeft + parseFloat(style.paddingLeft) + x) * scale,
    y: box.y + (owner.clientTop + parseFloat(style.paddingTop) + y) * scale,
  };
}

export function coverAt(element: Element, { x, y }: Point): string | null {
  if (element === document.body || element === document.documentElement) return null;
  const root = element.getRootNode() as Document | ShadowRoot;
  // Slotted text counts as its shadow host, so look at what is under that.
  const hit = root.elementsFromPoint(x, y).find((one) => one !== (root as ShadowRoot).host);
  if (!hit) return "is covered";
  const receiver = element.closest("button, a, [role=button], [role=link]") ?? element;
  for (let at: Node | null = hit; at; at = (at as Element).assignedSlot ?? parentOf(at)) {
    if (at === receiver || (at instanceof HTMLLabelElement && at.control === element)) return null;
  }
  return `is covered by ${sketch(hit)}`;
}

/** An element that was seen moving has to rest for longer than a frame. */
export async function holdsStill(element: Element): Promise<boolean> {
  const marks = element as Element & Record<symbol, boolean | undefined>;
  const moved = Symbol.for("ego-native.moved");
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const before = place();
  await Promise.all([nextFrame(), new Promise((resolve) => setTimeout(resolve, marks[moved] ? 100 : 17))]);
  if (element.getAnimations().some((animation) => animation.playState === "running")) await nextFrame().then(nextFrame);
  marks[moved] = place() !== before;
  return !marks[moved];
}

/** The page can change between our look and the press. A press that would hit something else is swallowed. */
export function guardPress(element: Element, point: Point): void {
  const [stop, key] = [new AbortController(), Symbol.for("ego-native.guard")];
  endGuard([element]);
  let miss: string | null | undefined;
  const watch = (event: Event) => {
    const { clientX, clientY, isTrusted } = event as MouseEvent;
    if (!isTrusted || Math.hypot(clientX - point.x, clientY - point.y) > 2) return;
    if (miss === undefined) miss = element.isConnected ? coverAt(element, point) : "keeps being replaced";
    if (!miss) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of [
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
    "dblclick",
    "auxclick",
    "contextmenu",
  ]) {
    addEventListener(type, watch, { capture: true, signal: stop.signal });
  }
  // The script may never come back, and the user's own clicks must get through.
  setTimeout(() => miss || stop.abort(), 2000);
  setTimeout(() => stop.abort(), 10_000);
  (element as Guarded)[key] = () => {
    stop.abort();
    delete (element as Guarded)[key];
    return miss ? `${sketch(element)} ${miss}` : null;
  };
}

/** Returns why the press was swallowed, if it was. */
export function endGuard([element]: Element[]): string | null {
  return (element as Guarded)[Symbol.for("ego-native.guard")]?.() ?? null;
}
