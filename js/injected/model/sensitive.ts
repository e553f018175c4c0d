// Which fields are sensitive, and which hold a stored secret.
import { isSensitiveName } from "../../sensitive.js";
import { cached } from "./cache.js";
import { labelBeside, labelsOfControl } from "./labels.js";
import { focusedElement, shadowOf } from "./tree.js";

const TEXT_FIELDS =
  "textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=submit], [type=button], [type=file], [type=range])";
const FEWEST_BOXES = 4;
const MOST_FIELDS = 60;

/** With the name that each had. A password stays one when the page shows it as text. */
const known = new Map<Element, string>();

/** The keeper marks the field that it has typed a secret into. */
function secretNameOf(field: Element): string {
  return (field as HTMLElement).style?.getPropertyValue("--ego-native-secret") ?? "";
}

export function holdsSecret(field: Element): boolean {
  return secretNameOf(field) !== "" && (field as HTMLInputElement).value !== "";
}

/** A field's value as a script may know it. */
export function shownValueOf(field: Element): string {
  return holdsSecret(field) ? `[secret ${secretNameOf(field)}]` : (field as HTMLInputElement).value;
}

/** One of the boxes of a code. */
function isBox(field: HTMLInputElement): boolean {
  const row = field.maxLength === 1 && field.parentElement?.parentElement;
  return row ? row.querySelectorAll("input[maxlength='1']").length >= FEWEST_BOXES : false;
}

function labelsOf(field: HTMLInputElement): (string | null | undefined)[] {
  const tied = [...labelsOfControl(field), ...(field.ariaLabelledByElements ?? [])].map((label) => label.textContent);
  return tied.length > 0 || field.ariaLabel ? [...tied, field.ariaLabel] : [labelBeside(field)?.text];
}

/** Whatever language its label is in. */
function isCardNumber(value: string): boolean {
  const digits = bare(value);
  if (!/^(4\d{15}|5[1-5]\d{14}|3[47]\d{13})$/.test(digits)) return false;
  const weighed = [...digits].toReversed().map((digit, at) => Number(digit) * (1 + (at % 2)));
  return weighed.reduce((sum, one) => sum + (one > 9 ? one - 9 : one), 0) % 10 === 0;
}

function showsSigns(field: HTMLInputElement): boolean {
  if (field.type === "password" || secretNameOf(field) || isCardNumber(field.value)) return true;
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"))) return true;
  const purpose = field.getAttribute("autocomplete") ?? "";
  if (field.type === "search" || /postal-code|username|email|cc-(name|exp)/.test(purpose)) return false;
  const isTelling = (name?: string | null) => isSensitiveName(name ?? "");
  return (
    [purpose, field.name, field.id, field.placeholder].some(isTelling) ||
    isBox(field) ||
    labelsOf(field).some(isTelling)
  );
}

export function isSensitive(element: Element): boolean {
  const field = element as HTMLInputElement;
  if (!field.matches(TEXT_FIELDS)) return hidesFocus(field);
  if (known.get(field) === field.name + field.id) return true;
  if (!showsSigns(field)) return false;
  if (known.size >= MOST_FIELDS) known.delete(known.keys().next().value as Element);
  known.set(field, field.name + field.id);
  return true;
}

/** The focus is in a closed shadow root, on a field of which nothing is known. */
function hidesFocus(host: HTMLElement): boolean {
  const takesFocus = host.tabIndex >= 0 || host.hasAttribute("tabindex") || host.isContentEditable;
  return host === focusedElement() && !takesFocus && !shadowOf(host) && !host.matches("body, html, dialog");
}

/** The name and the value of each, but for the value of a stored secret. */
export function sensitiveFields(): [string, string][] {
  const first = Array.prototype.slice.call(document.querySelectorAll("input:not([type=hidden])"), 0, MOST_FIELDS);
  const fields = [...new Set<HTMLInputElement>([...known.keys(), ...first, focusedElement()])];
  return fields
    .filter((field) => field?.matches(TEXT_FIELDS) && isSensitive(field))
    .map((field) => [field.name, holdsSecret(field) ? "" : field.value]);
}

function bare(text: string): string {
  return text.replace(/[\s-]/g, "");
}

const heldValues = cached(() => {
  const fields = [...known.keys()].filter((field) => field.isConnected) as HTMLInputElement[];
  return new Map(fields.filter(({ value }) => /\d{3}/.test(value)).map((field) => [bare(field.value), field]));
});

/** The field whose value is all that `text` says, as a card's preview repeats its number and its code. */
export function fieldRepeatedBy(text: string): Element | undefined {
  return heldValues().size > 0 && text.length < 100 ? heldValues().get(bare(text)) : undefined;
}

export function withoutRepeatedField(text: string): string {
  const field = fieldRepeatedBy(text);
  return field ? (holdsSecret(field) ? shownValueOf(field) : "[hidden]") : text;
}
