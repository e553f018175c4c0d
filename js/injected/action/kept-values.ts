// A widget may show a text in its field, and keep what its form sends in a hidden one.
import { boxOf } from "../model/field-box.js";
import { selectBehind } from "../model/replaced-selects.js";

/** As they were before the first text since the widget last took one. */
const earlier = new WeakMap<Element, { text: string; kept: string }>();

function keptValueOf(field: Element): string | undefined {
  const select = selectBehind(field);
  if (select) return select.multiple ? undefined : select.value;
  const box = field.matches("[role=combobox]") ? boxOf(field) : field;
  const [hidden, second] = box.querySelectorAll<HTMLInputElement>("input[type=hidden]");
  return (!second && hidden?.value) || undefined;
}

/** Call before a text goes in. */
export function noteKeptValue(field: HTMLInputElement): void {
  // A form sends the text of a field that has a name.
  const kept = field.localName === "input" && !field.name ? keptValueOf(field) : undefined;
  if (kept !== undefined && earlier.get(field)?.kept === kept) return;
  // A hidden input beside an empty field may have nothing to do with it.
  if (kept === undefined || (field.value === "" && !selectBehind(field))) earlier.delete(field);
  else earlier.set(field, { text: field.value, kept });
}

/** It shows a new text, and its form would still send the old value. Ask once the field has been left. */
export function keepsOldValue(field: Element): boolean {
  const [before, { value }] = [earlier.get(field), field as HTMLInputElement];
  if (!before || value === "" || value === before.text || value === before.kept) return false;
  return keptValueOf(field) === before.kept && selectBehind(field)?.selectedOptions[0]?.label !== value;
}
