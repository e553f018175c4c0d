// What `expect` can ask of an element.
import { readChecked } from "../action/choices.js";
import { controlOf, isEditable, isEnabled } from "../model/controls.js";
import { descriptionFor, nameOf } from "../model/names.js";
import { roleOf } from "../model/roles.js";
import { shownValueOf } from "../model/sensitive.js";
import { collapse } from "../model/spelling.js";
import { innerTextOf, sourceTextOf } from "../model/text.js";
import { focusedElement } from "../model/tree.js";
import { isVisible } from "../model/visibility.js";

export type Observed = string | string[] | boolean | number | null;

function shareInView(element: Element): number {
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  const overlap = (start: number, end: number, limit: number) => Math.max(Math.min(end, limit) - Math.max(start, 0), 0);
  return (overlap(left, right, innerWidth) * overlap(top, bottom, innerHeight)) / (width * height || 1);
}

function valueOf(element: Element): string | null {
  const field = controlOf(element) as HTMLInputElement;
  return field.matches("input, textarea, select") ? shownValueOf(field) : null;
}

const ASPECTS = {
  attached: () => true,
  visible: (element) => isVisible(element),
  enabled: isEnabled,
  editable: isEditable,
  focused: (element) => focusedElement() === element || (element.getRootNode() as Document).activeElement === element,
  empty: (element) =>
    (element.matches("input, textarea") ? valueOf(element) : collapse(element.textContent ?? "")) === "",
  checked(element) {
    const verdict = readChecked(element);
    return "value" in verdict ? verdict.value : null;
  },
  indeterminate: (element) => element.matches(":indeterminate, [aria-checked=mixed]"),
  inView: shareInView,
  text: sourceTextOf,
  innerText: innerTextOf,
  value: valueOf,
  values: (element) =>
    element instanceof HTMLSelectElement ? [...element.selectedOptions].map(({ value }) => value) : null,
  attribute: (element, name) => element.getAttribute(name),
  css: (element, name) => getComputedStyle(element).getPropertyValue(name),
  role: (element) => roleOf(element).replace(/^image$/, "img"),
  name: (element) => nameOf(element, roleOf(element), { isSource: true }).text,
  description: (element) => descriptionFor(element, roleOf(element)),
} satisfies Record<string, (element: Element, name: string) => Observed>;

export type Aspect = keyof typeof ASPECTS;

export function inspect(element: Element, aspect: Aspect, name: string): Observed {
  return ASPECTS[aspect](element, name);
}
