// What lies in front: dialogs, the layers over a page, and what takes a press at a point.
import { MESSAGES } from "../lexicon/classes.js";
import type { Needs, Point } from "../types.js";
import { descriptionOf } from "./controls.js";
import { HEADINGS } from "./roles.js";
import { collapse } from "./spelling.js";
import { closest, isInside, openModal, parentOf, shadowOf } from "./tree.js";
import { isInViewport, isVisible } from "./visibility.js";

export const DIALOGS = "dialog[open], [aria-modal=true], [role=dialog], [role=alertdialog]";
const MENUS = "[role=menu], [role=listbox]";
const SAMPLED_CONTROLS = 16;
const LEAST_COVERAGE = 0.8;

export interface Overlay {
  /** Its name. */
  title: string;
  /** The layer, its dialog, and whatever else is drawn above it. */
  parts: Element[];
}

export function isPlaced(element: Element): boolean {
  return /fixed|absolute/.test(getComputedStyle(element).position);
}

/** A bar or a frozen column, from under which scrolling brings things out. */
export function isPinned(element: Element): boolean {
  return /fixed|sticky/.test(getComputedStyle(element).position);
}

export function openDialogs(): Element[] {
  return [...document.querySelectorAll(DIALOGS)].filter((one) => one.checkVisibility({ visibilityProperty: true }));
}

export function hitAt(near: Node, { x, y }: Point): Element | undefined {
  if (!near.isConnected) return undefined;
  const root = near.getRootNode() as Document | ShadowRoot;
  // Slotted text counts as its shadow host, so look at what is under that.
  const hit = root.elementsFromPoint(x, y).find((one) => one !== (root as ShadowRoot).host);
  return (hit && shadowOf(hit)?.elementFromPoint(x, y)) || hit;
}

/** The same, through all shadow roots under it. */
export function innermostHitAt(near: Node, point: Point): Element | undefined {
  let hit = hitAt(near, point);
  for (const seen = new Set<Element>(); hit && !seen.has(hit);) {
    seen.add(hit);
    hit = shadowOf(hit)?.elementFromPoint(point.x, point.y) ?? hit;
  }
  return hit;
}

export function hitOnMiddle(element: Element, near: Node = element): Element | null {
  const { x, y, width, height } = element.getBoundingClientRect();
  return hitAt(near, { x: x + width / 2, y: y + height / 2 }) ?? null;
}

/** The placed element that fills the viewport, if the page has one in front. */
export function frontLayer(): Element | null {
  const fillsViewport = (element: Element) => {
    const { width, height } = element.getBoundingClientRect();
    return width * height >= innerWidth * innerHeight * LEAST_COVERAGE && isPlaced(element);
  };
  const layerAt = (x: number) => closest(document.elementFromPoint(x, innerHeight / 2), fillsViewport);
  return layerAt(innerWidth / 2) ?? layerAt(2) ?? layerAt(innerWidth - 20);
}

/** A popover may make the rest of the page inert, and draw nothing over it. */
function overlayOfInertPage(content: Element[]): Overlay | undefined {
  const isInert = (one: Element) => one.closest("[inert]") !== null;
  const popups = document.querySelector("[inert]") ? [...openDialogs(), ...document.querySelectorAll(MENUS)] : [];
  const popup = popups.findLast((one) => !isInert(one) && isVisible(one) && closest(one, isPlaced));
  const live = popup ? content.filter((one) => !isInert(one)) : [];
  if (!popup || live.length === content.length) return undefined;
  const isOutermost = (one: Element) => parentOf(one)?.querySelector("[inert]") !== null;
  const parts = new Set([popup, ...live].map((one) => closest(one, isOutermost) ?? one));
  // An inert part among others that take input, such as a carousel's next slide, makes no modal.
  const isOfPage = (one: Element) => !closest(one, isPlaced) && !one.closest(MESSAGES);
  return live.some(isOfPage) ? undefined : { title: titleOf(popup), parts: [...parts] };
}

/** The layer, if one lies over the page's own `content`, or hides it from assistive technology. */
export function findOverlay(content: Element[]): Overlay | undefined {
  const layer = frontLayer();
  if (!layer) return overlayOfInertPage(content);
  const dialog = openDialogs().at(-1);
  const outside = content.filter(
    (element) => !isInside(element, layer) && !(dialog && isInside(element, dialog)) && !isInside(layer, element),
  );
  const seen = outside.filter(isInViewport);
  const sample = seen.slice(0, SAMPLED_CONTROLS);
  if (
    !dialog &&
    sample.filter((element) => isInside(hitOnMiddle(element, document), layer)).length <= sample.length / 2
  )
    return undefined;
  const parts = new Set(dialog ? [layer, dialog] : [layer]);
  for (const element of seen) {
    const panel = closest(element, isPlaced);
    if (panel && !parts.has(panel) && !isInside(layer, panel) && isInside(hitOnMiddle(element, document), panel))
      parts.add(panel);
  }
  return { title: titleOf(dialog ?? [...parts].find((part) => part.textContent?.trim()) ?? layer), parts: [...parts] };
}

export function titleOf(layer: Element): string {
  const title = layer.ariaLabel ?? (layer.querySelector(HEADINGS) ?? layer).textContent;
  return collapse(title ?? "").slice(0, 60) || descriptionOf(layer);
}

/** Whether a cover keeps a person from the whole page, as a modal does, and not just from a part of it. */
export function blocksPage(cover: Element, target: Element, kind: NonNullable<Needs["notUnder"]>): boolean {
  const modal = openModal();
  if (modal) return !isInside(target, modal);
  const layer = frontLayer();
  if (layer && isInside(target, layer)) return false;
  const dialogs = openDialogs().filter((one) => isVisible(one) && !isInside(target, one));
  if (dialogs.some((dialog) => dialog.ariaModal === "true" && (layer || isInside(cover, dialog)))) return true;
  return layer !== null && (kind === "layer" || dialogs.length > 0);
}
