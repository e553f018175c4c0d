// The tree as it is drawn, across shadow boundaries, and what can be said of any element.

const VERY_MANY_ELEMENTS = 8000;

const closedRoots = new WeakMap<Element, ShadowRoot>();
const closedSlots = new WeakMap<Node, HTMLSlotElement>();

export function collapse(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** The browser gives us nodes from inside closed roots, and through those we can reach the roots. */
export function noteShadowNodes(...inside: Node[]): void {
  for (const node of inside) {
    const root = node.getRootNode();
    if (!(root instanceof ShadowRoot)) continue;
    closedRoots.set(root.host, root);
    for (const slot of root.querySelectorAll("slot"))
      for (const child of slot.assignedNodes()) closedSlots.set(child, slot);
  }
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** The element that a node is drawn in. */
export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? closedSlots.get(node) ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** The nodes that are drawn in an element. */
export function childrenOf(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  const children: Node[] = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function closest(node: Node | null, isIt: (element: Element) => boolean): Element | null {
  let at = node instanceof Element ? node : node && parentOf(node);
  while (at && !isIt(at)) at = parentOf(at);
  return at;
}

export function isInside(node: Node | null, ancestor: Node): boolean {
  return closest(node, (element) => element === ancestor) !== null;
}

/** In document order, through shadow roots. */
export function descendants(scope: ParentNode, found: Element[] = []): Element[] {
  const ownRoot = scope instanceof Element && shadowOf(scope);
  if (ownRoot) descendants(ownRoot, found);
  const all = scope.querySelectorAll("*");
  // A list's own iterator is several times slower.
  for (let at = 0, count = all.length; at < count; at++) {
    const element = all[at] as Element;
    found.push(element);
    const root = shadowOf(element);
    if (root) descendants(root, found);
  }
  return found;
}

/** Reading all of such a document takes a time that is felt. */
export function isVeryLarge(): boolean {
  return document.getElementsByTagName("*").length > VERY_MANY_ELEMENTS;
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused && shadowOf(focused)?.activeElement) focused = shadowOf(focused)?.activeElement ?? null;
  return focused;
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

export function isVisible(element: Element): boolean {
  if (getComputedStyle(element).display === "contents") {
    const shows = (child: Node) =>
      child instanceof Element ? isVisible(child) : collapse(child.textContent ?? "") !== "";
    return isRendered(element) && childrenOf(element).some(shows);
  }
  const { width, height } = element.getBoundingClientRect();
  return (element === document.body || (width > 0 && height > 0)) && isRendered(element);
}

/** A label stands for its control. */
export function controlOf(element: Element): Element {
  return element.matches("input, textarea, select, button, a")
    ? element
    : (element.closest("label")?.control ?? element);
}

export function isCheckable(element: Element | null): element is HTMLInputElement {
  return element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
}

export function isEnabled(element: Element): boolean {
  const control = controlOf(element);
  return (
    !control.matches(":disabled") && !closest(control, (one) => one.matches('[aria-disabled="true"], button:disabled'))
  );
}

export function isEditable(element: Element): boolean {
  const control = controlOf(element) as HTMLInputElement;
  const isField = control.matches("input, textarea, select") || control.isContentEditable;
  return isField && isEnabled(control) && !control.readOnly && control.ariaReadOnly !== "true";
}

/** The topmost dialog that makes the rest of the page inert. */
export function openModal(): Element | undefined {
  // The browser keeps this collection up to date, where a selector would search the whole page at each call.
  const modals = [...document.getElementsByTagName("dialog")].filter((dialog) => dialog.matches(":modal"));
  return modals.findLast((modal) => isInside(focusedElement(), modal)) ?? modals.at(-1);
}

/** Never with its value, which may be a password. */
export function descriptionOf(element: Element): string {
  const names = ["id", "class", "name", "type", "href", "aria-label"].filter((name) => element.hasAttribute(name));
  const attributes = names.map((name) => ` ${name}=${JSON.stringify(element.getAttribute(name)?.slice(0, 60))}`);
  const isButton = element.matches("input[type=submit], input[type=button], input[type=reset]");
  const own = isButton ? element.getAttribute("value") : element.matches("textarea") ? "" : element.textContent;
  const text = collapse(own?.slice(0, 2000) ?? "").slice(0, 60);
  return `<${element.localName}${attributes.join("")}>${JSON.stringify(text).slice(1, -1)}`;
}
