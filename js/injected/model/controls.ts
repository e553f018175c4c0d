// What can be said of a control by its markup alone.
import { collapse } from "./spelling.js";
import { closest, holds, outermost } from "./tree.js";

export const RADIOS = "input[type=radio]:not([role=radio] *), [role=radio]";
export const CHOICES = `${RADIOS}, [aria-pressed]`;
export const CHECKABLES = "input[type=checkbox], input[type=radio]";
export const FIELDS = "input:not([type=hidden], [type=submit]), select, textarea";
export const SUGGESTING = "[role=combobox], [aria-autocomplete]";
/** A line that takes text as an input would, and offers suggestions. */
export const DRAWN_FILTERS =
  "[contenteditable][aria-multiline=false]:is([aria-autocomplete=list], [aria-autocomplete=both])";

const PERMALINK_SIGN = /^\s*[¶§#🔗]\s*$/u;

/** The sign beside a heading that links to that heading. */
export function isPermalink(element: Element): boolean {
  return element.matches("a[href^='#']:not([href='#'])") && PERMALINK_SIGN.test(element.textContent);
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

/** A script may hide a box that has no label, and draw another right after it. */
export function boxDrawnBy(element: Element): HTMLInputElement | undefined {
  const box = element.previousElementSibling;
  const isHidden = isCheckable(box) && !box.checkVisibility() && !box.labels?.length;
  const isPlain = isHidden && element.matches("div, span, i") && !element.role;
  return isPlain && getComputedStyle(element).cursor === "pointer" ? box : undefined;
}

/** Its radio buttons, or else its buttons that stay pressed. */
export function choicesIn(group: Element): Element[] {
  const radios = outermost(group, RADIOS);
  return radios.length > 0 ? radios : outermost(group, CHOICES);
}

export function isGroupOfChoices(element: Element): boolean {
  return element.role === "radiogroup" || (element.matches("fieldset, [role=group]") && holds(element, CHOICES));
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

export function isTextField(element: Element): boolean {
  const { type, isContentEditable } = element as HTMLInputElement;
  if (!element.matches("input, textarea")) return Boolean(isContentEditable);
  return !/^(checkbox|radio|file|button|submit|reset|image|hidden)$/.test(type);
}

/** Never with its value, which may be a password. */
export function descriptionOf(element: Element): string {
  const names = ["id", "class", "name", "type", "href", "aria-label"].filter((name) => element.hasAttribute(name));
  const attributes = names.map((name) => ` ${name}=${JSON.stringify(element.getAttribute(name)?.slice(0, 60))}`);
  const isButton = element.matches("input[type=submit], input[type=button], input[type=reset]");
  const own = isButton
    ? element.getAttribute("value")
    : element.matches("textarea, html, body")
      ? ""
      : element.textContent;
  const text = collapse(own?.slice(0, 2000) ?? "").slice(0, 60);
  return `<${element.localName}${attributes.join("")}>${JSON.stringify(text).slice(1, -1)}`;
}
