// What the other in-page files share.
import type { Attempt, Verdict } from "./types.js";

export function collapse(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The parent across a shadow boundary. */
export function parentOf(node: Node): Node | null {
  return node instanceof ShadowRoot ? node.host : node.parentNode;
}

export function isInside(node: Node | null, ancestor: Node): boolean {
  for (let at = node; at; at = parentOf(at)) if (at === ancestor) return true;
  return false;
}

export function isVisible(element: Element): boolean {
  if (getComputedStyle(element).display === "contents") {
    return [...element.childNodes].some((child) =>
      child instanceof Element ? isVisible(child) : collapse(child.textContent ?? ""),
    );
  }
  const { width, height } = element.getBoundingClientRect();
  return (
    (element === document.body || (width > 0 && height > 0)) && element.checkVisibility({ visibilityProperty: true })
  );
}

/** A label stands for its control. */
export function controlOf(element: Element): Element {
  return element.matches("input, textarea, select, button, a")
    ? element
    : (element.closest("label")?.control ?? element);
}

export function isEnabled(element: Element): boolean {
  const control = controlOf(element);
  return !control.matches(":disabled") && !control.closest('[aria-disabled="true"], button:disabled');
}

export function isEditable(element: Element): boolean {
  const control = controlOf(element) as HTMLInputElement;
  const isField = control.matches("input, textarea, select") || control.isContentEditable;
  return isField && isEnabled(control) && !control.readOnly && control.ariaReadOnly !== "true";
}

/** Never with its value, which may be a password. */
export function sketch(element: Element): string {
  const names = ["id", "class", "name", "type", "href", "aria-label"].filter((name) => element.hasAttribute(name));
  const attributes = names.map((name) => ` ${name}=${JSON.stringify(element.getAttribute(name)?.slice(0, 60))}`);
  const text = element.matches("textarea") ? "" : collapse(element.textContent ?? "").slice(0, 60);
  return `<${element.localName}${attributes.join("")}>${JSON.stringify(text).slice(1, -1)}`;
}

/** A frame that is out of view draws nothing, so a timer stands behind. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, 100);
  });
}

/** Styles and shadow trees change without an event, so a timer stands behind here too. */
export function nextChange(): Promise<void> {
  return new Promise<void>((resolve) => {
    const stop = new AbortController();
    const observer = new MutationObserver(() => void nextFrame().then(end));
    const timer = setTimeout(end, 100);
    function end() {
      stop.abort();
      observer.disconnect();
      clearTimeout(timer);
      resolve();
    }
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of ["DOMContentLoaded", "load", "transitionend", "animationend"]) addEventListener(type, end, stop);
    (window as { navigation?: EventTarget }).navigation?.addEventListener("currententrychange", end, stop);
  });
}

export async function afterChange(reason: string): Promise<Attempt<never>> {
  await nextChange();
  return { waiting: reason };
}

export async function reachState(elements: Element[], state: string): Promise<Attempt<null>> {
  const isThere = elements.some((element) => (state.endsWith("tached") ? element.isConnected : isVisible(element)));
  return isThere === (state === "attached" || state === "visible")
    ? { value: null }
    : afterChange(`it is not ${state}`);
}

/** Locators are strict: `check` runs only when exactly one element matches. */
export async function withOnly<Args extends unknown[], T>(
  elements: Element[],
  check: (element: Element, ...args: Args) => Verdict<T> | Promise<Verdict<T>>,
  args: Args,
): Promise<Verdict<T>> {
  const [element] = elements;
  if (elements.length > 1) {
    const shown = elements.slice(0, 10).map((one, index) => `\n  ${index}: ${sketch(one)}`);
    const advice = "Narrow it, or use first(), nth() or filter()";
    return { refusal: `it matched ${elements.length} elements. ${advice}:${shown.join("")}` };
  }
  if (!element) return afterChange("no element matches");
  if (!element.isConnected) return { waiting: "the element keeps being replaced" };
  const verdict = await check(element, ...args);
  return "waiting" in verdict && element.isConnected ? afterChange(verdict.waiting) : verdict;
}
