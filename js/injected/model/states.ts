// What a snapshot says of an element beside its role and name. Only words from this file reach a line's marks.
import { MIXED_CLASS } from "../lexicon/classes.js";
import { isCheckable, isEnabled } from "./controls.js";
import { holdsSecret, isSensitive, shownValueOf } from "./sensitive.js";

const DRAWN_BOXES = ":is([role=switch], [role=checkbox], [role=radio])[aria-checked]";
const SORT_ORDERS = ["ascending", "descending", "other"];
const CURRENT_KINDS = ["page", "step", "location", "date", "time"];
const RANGE_ROLES = ["slider", "spinbutton", "progressbar", "meter", "scrollbar"];

/** What `aria-checked` said when the browser last changed a box by itself. */
const declaredAtChange = new WeakMap<Element, string | null>();

function noteChange({ target }: Event): void {
  if (target instanceof Element) declaredAtChange.set(target, target.ariaChecked);
}

/** Safe to repeat, which is needed since new content ends all listeners. */
export function followChanges(): void {
  addEventListener("change", noteChange, { capture: true });
}

/** An app that cancels the click keeps its state in `aria-checked`. One that never updates that is not believed. */
export function isTicked(box: HTMLInputElement): boolean {
  // A widget may keep a box that is never drawn nor changed, only so that a label reaches it.
  const widget = box.checkVisibility() ? null : box.parentElement?.closest(DRAWN_BOXES);
  if (widget) return widget.ariaChecked === "true";
  const declared = box.ariaChecked;
  const isKeptUp = (declared === "true" || declared === "false") && declaredAtChange.get(box) !== declared;
  return isKeptUp ? declared === "true" : box.checked;
}

export function isMixed(box: Element): boolean {
  if (!isCheckable(box) || box.type !== "checkbox") return box.ariaChecked === "mixed";
  const isDrawnSo = !box.checked && MIXED_CLASS.test(box.parentElement?.getAttribute("class") ?? "");
  return box.indeterminate || box.ariaChecked === "mixed" || isDrawnSo;
}

/** What a slider or a spin button can be set to. */
export function rangeOf(element: Element): { min?: number; max?: number } {
  const isRange = element.matches("input[type=range]");
  const bound = (name: string, usual: number) => {
    const given = parseFloat(element.getAttribute(`aria-value${name}`) ?? element.getAttribute(name) ?? "");
    if (Number.isNaN(given)) return isRange || element.role === "slider" ? usual : undefined;
    // Libraries say "no bound" with the largest number.
    return Math.abs(given) < Number.MAX_SAFE_INTEGER ? given : undefined;
  };
  return { min: bound("min", 0), max: bound("max", 100) };
}

export function statesOf(element: Element, role: string, isActionable: boolean): string[] {
  const states: string[] = [];
  const add = (state: string, value: unknown) => {
    if (value === true || value === "true") states.push(state);
    else if (value === "mixed") states.push(`${state}=mixed`);
  };
  const field = element.matches("input, textarea, select") ? (element as HTMLInputElement) : undefined;
  add("checked", isMixed(element) ? "mixed" : isCheckable(element) ? isTicked(element) : element.ariaChecked);
  add("pressed", element.ariaPressed);
  add("selected", element instanceof HTMLOptionElement ? element.selected : element.ariaSelected);
  add("expanded", role === "DisclosureTriangle" ? element.parentElement?.hasAttribute("open") : element.ariaExpanded);
  add("disabled", isActionable && !isEnabled(element));
  add("required", field?.required || element.ariaRequired);
  add("readonly", isActionable && (field?.readOnly || element.ariaReadOnly));
  add("invalid", isInvalid(element, field));
  add("filled", Boolean(field?.value) && isSensitive(element) && (field?.type === "password" || !holdsSecret(element)));
  const { ariaSort, ariaCurrent } = element;
  if (ariaSort && SORT_ORDERS.includes(ariaSort)) states.push(`sort=${ariaSort}`);
  if (ariaCurrent && ariaCurrent !== "false")
    states.push(CURRENT_KINDS.includes(ariaCurrent) ? `current=${ariaCurrent}` : "current");
  return states;
}

/** A required field that nobody has touched yet is empty, and not wrong. */
function isInvalid(element: Element, field: HTMLInputElement | undefined): boolean {
  const given = element.getAttribute("aria-invalid");
  if (given) return given !== "false";
  return Boolean(
    field?.willValidate && !field.validity.valid && (!field.validity.valueMissing || field.matches(":user-invalid")),
  );
}

export function levelOf(element: Element): number {
  const level = Number(element.ariaLevel ?? /^h(\d)$/.exec(element.localName)?.[1]);
  return Number.isInteger(level) && level >= 1 && level <= 9 ? level : 2;
}

/** A spin button may update `aria-valuenow` only when it loses the focus. */
function isAheadOfAria(element: Element): boolean {
  if (!(element instanceof HTMLInputElement) || element.ariaValueText || !/^(text|number)$/.test(element.type))
    return false;
  return /^-?\d+$/.test(element.value) && Number(element.value) !== Number(element.ariaValueNow);
}

/** Never that of a sensitive field. */
export function valueOf(element: Element, role: string): string | undefined {
  if (RANGE_ROLES.includes(role) && (element.ariaValueText ?? element.ariaValueNow) && !isAheadOfAria(element))
    return element.ariaValueText ?? element.ariaValueNow ?? "";
  if (element instanceof HTMLSelectElement)
    return (role === "combobox" && element.selectedOptions[0]?.label) || undefined;
  if (element instanceof HTMLMeterElement || (element instanceof HTMLProgressElement && element.position >= 0))
    return String(element.value);
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return undefined;
  if (element.type === "file")
    return [...((element as HTMLInputElement).files ?? [])].map((file) => file.name).join(", ") || "No file chosen";
  if (holdsSecret(element)) return shownValueOf(element);
  if (!element.value || role === "button" || isCheckable(element)) return undefined;
  return isSensitive(element) ? undefined : element.value;
}
