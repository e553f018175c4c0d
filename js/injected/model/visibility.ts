// What is visible. Each test asks more than the one before: rendered, visible, in sight.
import { TEXT_COPIES } from "../lexicon/classes.js";
import { cached } from "./cache.js";
import { childrenOf, closest, descendants, isInside, openModal, parentOf } from "./tree.js";

const MOST_SKIP_LINKS = 4;
const CLIPPED_AWAY = /^rect\(([01]px,? ?){4}\)$/;

export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Whether it takes part in the layout and may be seen, whatever its size. */
export function isRendered(element: Element): boolean {
  const style = getComputedStyle(element);
  const hasNoBox = style.display === "contents" || element.matches("select option, select optgroup, area");
  const parent = hasNoBox && parentOf(element);
  if (parent) return style.visibility === "visible" && !element.hasAttribute("hidden") && isRendered(parent);
  return style.visibility === "visible" && (element.checkVisibility() || isCanvasFallback(element));
}

/** What is in a canvas has no box, and stands for what is drawn on it. */
function isCanvasFallback(element: Element): boolean {
  const canvas = element.parentElement?.closest("canvas");
  if (!canvas?.checkVisibility()) return false;
  return closest(element, (one) => one === canvas || getComputedStyle(one).display === "none") === canvas;
}

/** An area of an image map has no box of its own. */
export function drawnElementOf(element: Element): Element {
  const map = element.localName === "area" && element.closest("map");
  const root = element.getRootNode() as Document;
  return (map && root.querySelector(`img[usemap="#${CSS.escape(map.name || map.id)}"]`)) || element;
}

/** As Playwright means it: rendered, with a box of more than `leastSize` each way. A straight stroke has no such box. */
export function isVisible(element: Element, leastSize = 0): boolean {
  if (getComputedStyle(element).display === "contents") {
    const shows = (child: Node) => (child instanceof Element ? isVisible(child) : Boolean(child.textContent?.trim()));
    return isRendered(element) && childrenOf(element).some(shows);
  }
  const { width, height } = drawnElementOf(element).getBoundingClientRect();
  const size = element instanceof SVGElement && element.ownerSVGElement ? width + height : Math.min(width, height);
  return (element === document.body || size > leastSize) && isRendered(element);
}

/** As a person means it: neither faded out, nor folded to nothing, nor parked far off. It may be scrolled away. */
export function isInSight(element: Element, leastSize = 1): boolean {
  const parent = parentOf(element);
  if (element instanceof HTMLSlotElement) return parent !== null && isInSight(parent, leastSize);
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const { width, height, right } = element.getBoundingClientRect();
  return Math.min(width, height) > leastSize && right > -innerWidth && !isFoldedAway(element);
}

/** A text for screen readers: in a box of one pixel, or clipped to nothing. */
export function isUnseenText(element: Element): boolean {
  const isClipped = CLIPPED_AWAY.test(getComputedStyle(element).clip) && isRendered(element);
  return isClipped || (isVisible(element) && !isVisible(element, 1));
}

/** A widget may keep its input in a box of one pixel, for keys and screen readers. What is around that draws it. */
export function drawnHolderOf(input: Element): Element | undefined {
  const box = /^(input|select)$/.test(input.localName) ? input.parentElement : null;
  const isHiding =
    box?.childElementCount === 1 &&
    box.clientWidth <= 1 &&
    box.clientHeight <= 1 &&
    box.textContent.trim() === input.textContent.trim();
  return (isHiding && getComputedStyle(box).position === "absolute" && box.parentElement) || undefined;
}

/** As a menu is that a style sheet closes by its height, or moves off the screen. */
export function isFoldedAway(element: Element): boolean {
  const fold = closest(element, (one) => foldOf(one) !== undefined && (one !== element || foldOf(one) !== "shut"));
  return fold !== null && (foldOf(fold) === "shut" || (foldOf(fold) === "parked" && !isInViewport(element)));
}

/** A panel that is folded or clipped to nothing, or parked beside the screen, with nothing in it that is placed outside of it. */
export function isShutAway(element: Element, style: CSSStyleDeclaration, box: Rect): boolean {
  const isFlat = box.right === box.left || box.bottom === box.top;
  if (!isFlat && box.right > 0 && box.left < innerWidth)
    return element.firstElementChild !== null && style.clipPath !== "none" && isFadedOut(element);
  if (!element.firstElementChild || foldOf(element) !== (isFlat ? "shut" : "parked")) return false;
  const escapes = (part: Element) => {
    const { position } = getComputedStyle(part);
    const isFree = position === "fixed" || (position === "absolute" && (!isFlat || style.position === "static"));
    return isFree && isInViewport(part) && isVisible(part);
  };
  return !descendants(element).some(escapes);
}

/** What is fixed to the screen is clipped by nothing around it. */
const foldOf = cached((element: Element): "shut" | "parked" | "fixed" | undefined => {
  if (element === document.body || element === document.documentElement) return undefined;
  const { overflowX, overflowY, display, position } = getComputedStyle(element);
  const isShut =
    (overflowY !== "visible" && element.clientHeight <= 1) || (overflowX !== "visible" && element.clientWidth <= 1);
  if (isShut && display !== "contents" && display !== "inline" && element instanceof HTMLElement) return "shut";
  return position === "fixed" ? (isInViewport(element) ? "fixed" : "parked") : undefined;
});

export function viewport(): Rect {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

export function overlaps(box: Rect, area: Rect): boolean {
  const isOpen = area.right > area.left && area.bottom > area.top;
  return isOpen && box.left < area.right && box.top < area.bottom && box.right > area.left && box.bottom > area.top;
}

export function isInViewport(element: Element): boolean {
  return overlaps(element.getBoundingClientRect(), viewport());
}

/** Also through a child that reaches out of it. */
export function hasArea(element: Element): boolean {
  return [element, ...element.children].some((part) => {
    const { width, height } = part.getBoundingClientRect();
    return part instanceof SVGElement ? width + height > 0 : width * height > 0;
  });
}

export function isInert(element: Element): boolean {
  const modal = openModal();
  return closest(element, (one) => one.hasAttribute("inert")) !== null || Boolean(modal && !isInside(element, modal));
}

/** Whether assistive technology is told of it, which is what `getByRole` goes by. */
export function isExposed(element: Element): boolean {
  return isRendered(element) && !closest(element, (one) => one.ariaHidden === "true") && !isInert(element);
}

/** For what the page withholds from assistive technology: whether a person reads it all the same. */
export function isOnlyForTheEye(element: Element): boolean {
  const hasContent = element.textContent?.trim() || (element.hasAttribute("inert") && element.childElementCount > 0);
  if (element instanceof SVGElement || !hasContent || element.matches(TEXT_COPIES)) return false;
  const { left, right } = element.getBoundingClientRect();
  return right > 0 && left < innerWidth && isInSight(element, 2);
}

/** Those that lead past a site's menus come first on the page. */
const skipLinks = cached(() => {
  const first: HTMLAnchorElement[] = Array.prototype.slice.call(document.links, 0, MOST_SKIP_LINKS);
  return new Set<Element>(first.filter((link) => /^#[^/!]/.test(link.getAttribute("href") ?? "") && link.text?.trim()));
});

/** A skip link or a log of announcements that nobody sees, or the place where an editor catches what is pasted. */
export function isOnlyForReaders(element: Element): boolean {
  const isSkipLink = element.localName === "a" && skipLinks().has(element);
  const isCatcher = element.hasAttribute("contenteditable") && element.getAttribute("tabindex") === "-1";
  if (isCatcher) return element.getBoundingClientRect().right < -innerWidth;
  if (!isSkipLink && element.role !== "log") return false;
  const { bottom, right } = element.getBoundingClientRect();
  return !isInSight(element) || (isSkipLink && Math.min(bottom + scrollY, right + scrollX) <= 0);
}

/** The nodes that show in an element, in their order on the screen: a virtual list places its rows by their styles. */
export function drawnChildrenOf(element: Element, style: CSSStyleDeclaration): Node[] {
  if (element instanceof HTMLDetailsElement && !element.open)
    return [...element.querySelectorAll(":scope > summary")].slice(0, 1);
  const children = childrenOf(element);
  if (element instanceof SVGElement && !element.matches("text, tspan, textPath"))
    return children.filter((child) => child instanceof Element);
  if (style.display === "inline") return children;
  if (style.contentVisibility === "hidden") return [];
  const isAbsolute = (child: Element | null) => child !== null && getComputedStyle(child).position === "absolute";
  const arePlaced =
    element.childElementCount > 1 && isAbsolute(element.firstElementChild) && [...element.children].every(isAbsolute);
  return arePlaced && !children.some((child) => child instanceof Text && child.data.trim() !== "")
    ? inDrawnOrder(children.filter((child) => child instanceof Element))
    : children;
}

export function inDrawnOrder(elements: Element[]): Element[] {
  const placed = elements.map((element) => ({ element, box: element.getBoundingClientRect() }));
  const forward = elements[0] ? directionOf(elements[0]) : 1;
  return placed
    .toSorted((a, b) => Math.round(a.box.top - b.box.top) || (a.box.left - b.box.left) * forward)
    .map(({ element }) => element);
}

/** 1 where text runs to the right, and -1 where it runs to the left. */
export function directionOf(element: Element): number {
  return getComputedStyle(element).direction === "rtl" ? -1 : 1;
}

export function contentBoxOf(node: Node): DOMRect {
  const contents = new Range();
  contents.selectNodeContents(node);
  return contents.getBoundingClientRect();
}

/** As a menu is that a style sheet closes by its opacity. */
export function isFadedOut(element: Element): boolean {
  return getComputedStyle(element).pointerEvents === "none" && !element.checkVisibility({ opacityProperty: true });
}

/** Smaller ones are icons and sparklines. */
export function isLargeCanvas(element: Element): element is HTMLCanvasElement {
  return element instanceof HTMLCanvasElement && element.clientWidth >= 200 && element.clientHeight >= 100;
}
