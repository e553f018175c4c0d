// What lies over the page, and what is under it.
import { hitAt } from "../action/actionability.js";
import { closest, collapse, descriptionOf, isInside } from "./tree.js";
import { overlaps, viewport } from "../views/outline/clipping.js";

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

function hitOnMiddle(element: Element): Element | null {
  const { x, y, width, height } = element.getBoundingClientRect();
  return hitAt(document, { x: x + width / 2, y: y + height / 2 }) ?? null;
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

/** The layer, if one lies over the page's own `content`, or hides it from assistive technology. */
export function findOverlay(content: Element[]): Overlay | undefined {
  const layer = frontLayer();
  if (!layer) return undefined;
  const dialog = [
    ...document.querySelectorAll("[aria-modal=true], [role=dialog], [role=alertdialog], dialog[open]"),
  ].findLast((one) => one.checkVisibility({ visibilityProperty: true }));
  const outside = content.filter(
    (element) => !isInside(element, layer) && !(dialog && isInside(element, dialog)) && !isInside(layer, element),
  );
  const seen = outside.filter((element) => overlaps(element.getBoundingClientRect(), viewport()));
  const sample = seen.slice(0, SAMPLED_CONTROLS);
  if (!dialog && sample.filter((element) => isInside(hitOnMiddle(element), layer)).length <= sample.length / 2)
    return undefined;
  const parts = new Set(dialog ? [layer, dialog] : [layer]);
  for (const element of seen) {
    const panel = closest(element, isPlaced);
    if (panel && !parts.has(panel) && !isInside(layer, panel) && isInside(hitOnMiddle(element), panel))
      parts.add(panel);
  }
  return { title: titleOf(dialog ?? [...parts].find((part) => part.textContent?.trim()) ?? layer), parts: [...parts] };
}

export function titleOf(layer: Element): string {
  const title = layer.ariaLabel ?? (layer.querySelector("h1, h2, h3, h4, h5, h6") ?? layer).textContent;
  return collapse(title ?? "").slice(0, 60) || descriptionOf(layer);
}
