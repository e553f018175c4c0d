// Tells which elements a script, and not their tag or role, makes something to act on.
import { ACTION_ATTRIBUTE, APP_ROOTS } from "../lexicon/classes.js";
import { isCheckable } from "./controls.js";
import { isSameKind } from "./records.js";
import { ACTIONABLE_ROLES, isFocusable } from "./roles.js";
import { hasArea, isRendered } from "./visibility.js";

/** Why an element can be acted on, weakest first. */
export type Affordance = "listens" | "points" | "drags" | "scrolls";

const OTHER_EVENTS = /^(?![^]*(click|mouse|pointer)\S*->)[^]*->/;
const LEAST_SCROLL = 8;
const LEAST_LIST_ROW = 20;

export function hasActionAttribute(element: Element): boolean {
  // As in `data-action="keydown->menu#close"`, a value may name events other than a press.
  const isForPress = (name: string) =>
    ACTION_ATTRIBUTE.test(name) && !OTHER_EVENTS.test(element.getAttribute(name) ?? "");
  return element.hasAttributes() && element.getAttributeNames().some(isForPress);
}

/** By its tag, its role or its `tabindex`. */
export function isNativelyActionable(element: Element, role: string): boolean {
  if (ACTIONABLE_ROLES.has(role)) return true;
  return (
    !/^(iframe|dialog|alertdialog)$/.test(role) &&
    !element.matches("html, body:not([contenteditable])") &&
    isFocusable(element)
  );
}

/** The directions in which a container has more to show. */
export function moreToScroll(element: Element, style: CSSStyleDeclaration): string[] {
  if (
    style.display === "inline" ||
    !/auto|scroll/.test(style.overflow) ||
    element.matches("textarea, select, input, html, body")
  )
    return [];
  const { scrollTop, scrollLeft, scrollHeight, scrollWidth, clientHeight, clientWidth } = element;
  const vertical = { above: scrollTop, below: scrollHeight - clientHeight - scrollTop };
  const left = style.direction === "rtl" ? scrollWidth - clientWidth + scrollLeft : scrollLeft;
  const sideways = { left, right: scrollWidth - clientWidth - left };
  const room = { ...(style.overflowY !== "hidden" && vertical), ...(style.overflowX !== "hidden" && sideways) };
  return clientHeight > 0
    ? Object.entries(room)
        .filter(([, pixels]) => pixels >= LEAST_SCROLL)
        .map(([direction]) => direction)
    : [];
}

/** The same for a list that clips what it holds, and scrolls by a script of its own. */
export function moreToWheel(element: Element, style: CSSStyleDeclaration): string[] {
  if (style.overflowY !== "hidden" || element.childElementCount === 0 || element === document.body) return [];
  const { scrollTop, scrollHeight, clientHeight } = element;
  if (clientHeight < 2 * LEAST_LIST_ROW || scrollHeight < clientHeight + LEAST_LIST_ROW) return [];
  const entries = [...element.querySelectorAll(":scope > *, :scope > * > *")].slice(0, 4);
  if (
    !entries.some(
      (entry) =>
        entry.childElementCount > 1 &&
        [entry, entry.children[0] as Element].some((one) => getComputedStyle(one).position === "absolute"),
    )
  )
    return [];
  return [
    scrollTop >= LEAST_SCROLL ? "above" : [],
    scrollHeight - clientHeight - scrollTop >= LEAST_SCROLL ? "below" : [],
  ].flat();
}

/** For an element that listens. A list does so for its items. */
export function delegatesOf(element: Element): Element[] {
  const items =
    element instanceof HTMLTableElement
      ? [...element.tBodies].flatMap((body) => [...body.rows])
      : [...element.children];
  const [first] = items;
  // A row that listens does so for itself.
  if (first?.matches("td, th, [role=cell], [role=gridcell]")) return [];
  const isItem = (item: Element) =>
    item.matches("li, tr") || item.getAttributeNames().some((name) => /^data-(?!v-)/.test(name));
  const isList =
    items.length > 1 &&
    items.every((item) => isSameKind(item, first ?? null)) &&
    (items.every(isItem) || (items.length > 2 && Boolean(first?.className)));
  return isList ? items : [];
}

/** The checkbox or radio button that has no box, and can be reached only through this label. */
export function hiddenControlOf(element: Element): HTMLInputElement | undefined {
  const control = element instanceof HTMLLabelElement ? element.control : null;
  const isChoice = isCheckable(control) || (control instanceof HTMLInputElement && control.type === "file");
  return isChoice && (!isRendered(control) || control.ariaHidden === "true")
    ? (control as HTMLInputElement)
    : undefined;
}

/**
 * Runs in the page's own world, as source text, on an element or a document. Returns the elements whose handlers a
 * framework keeps for itself: React's props, the properties of Svelte, Solid and Inferno, and jQuery's selectors.
 * @standalone
 */
export function findDelegatedHandlers(scope: ParentNode): Element[] {
  type Handlers = Record<string, { selector?: string }[] | undefined>;
  const { jQuery } = window as { jQuery?: { _data?(node: unknown, key: string): Handlers | undefined } };
  const found: Element[] = [];
  // Here the page's named elements hide the members of its forms and of its document.
  const member = <Name extends keyof Document>(node: Node, name: Name): Document[Name] =>
    Reflect.get(Object.getPrototypeOf(node), name, node);
  const select = (node: ParentNode, selector: string) => member(node, "querySelectorAll").call(node, selector);
  const all = select(scope, "*");
  const withData: ParentNode[] = [document, member(document, "documentElement"), member(document, "body")];
  // A list's own iterator is several times slower.
  for (let at = 0, count = all.length; at < count; at++) {
    const element = all[at] as Element;
    for (const key of Object.keys(element)) {
      const props = key.startsWith("__reactProps$")
        ? (Reflect.get(element, key) as Record<string, unknown>)
        : undefined;
      const handles = props
        ? props.onClick || props.onMouseDown || props.onPointerDown || props.onDoubleClick
        : /^(__|\$\$)(click|mousedown|pointerdown)$|^\$EV$/.test(key);
      if (handles) found.push(element);
      if (key.startsWith("jQuery")) withData.push(element);
    }
  }
  for (const holder of withData) {
    for (const { selector } of jQuery?.["_data"]?.(holder, "events")?.click ?? []) {
      try {
        if (selector) found.push(...select(holder, selector.replace(/^\s*>/, ":scope >")));
      } catch {
        // jQuery has selectors of its own.
      }
    }
  }
  // The browser gives a node's id only once in a list.
  return [...new Set(found)];
}

/** Not a wrapper whose controls are all that it holds, nor the root that listens for a whole application. */
export function isWorthARef(
  element: Element,
  affordance: Affordance,
  holdsControls: boolean,
  hasOwnText: boolean,
): boolean {
  if (affordance === "scrolls" || affordance === "drags") return true;
  if (!hasArea(element) || (holdsControls && !hasOwnText)) return false;
  const { width, height } = element.getBoundingClientRect();
  const isLarge = width * height > (innerWidth * innerHeight) / 2;
  const isRoot = element.matches(APP_ROOTS);
  return affordance !== "listens" || !(isRoot || (isLarge && (holdsControls || element.childElementCount > 0)));
}
