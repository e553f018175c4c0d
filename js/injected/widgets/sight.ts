// Whether an element can be seen, for popups that close by fading or by folding to nothing.
import { childrenOf, collapse, parentOf } from "../model/tree.js";

/** For one reading of the page. */
export class Sight {
  readonly #folded = new Map<Element, boolean>();

  has(element: Element): boolean {
    const parent = parentOf(element);
    if (element instanceof HTMLSlotElement) return parent !== null && this.has(parent);
    if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
    const { width, height, right } = element.getBoundingClientRect();
    return Math.min(width, height) > 1 && right > -innerWidth && !this.#isFolded(parent);
  }

  #isFolded(element: Element | null): boolean {
    if (!element || element === document.body) return false;
    let isFolded = this.#folded.get(element);
    if (isFolded === undefined) {
      const { overflow, display, position } = getComputedStyle(element);
      const clips = overflow !== "visible" && display !== "contents" && display !== "inline";
      isFolded =
        (clips && Math.min(element.clientWidth, element.clientHeight) <= 1) ||
        (position !== "fixed" && this.#isFolded(parentOf(element)));
      this.#folded.set(element, isFolded);
    }
    return isFolded;
  }
}

/** The text that is in the element itself, and not in another inside it. */
export function ownTextOf(element: Element): string {
  return collapse(
    childrenOf(element)
      .map((child) => (child instanceof Text ? child.data : ""))
      .join(""),
  );
}
