// Reads and sets form controls.
import { collapse, controlOf, isEditable, nextChange, sketch } from "./dom.js";
import type { OptionWish, Verdict } from "./types.js";

export function takeFocus(element: Element): Verdict<null> {
  const control = controlOf(element) as HTMLElement;
  let host = control;
  while (host.parentElement?.isContentEditable) host = host.parentElement;
  host.focus();
  const hasFocus = (host.getRootNode() as Document).activeElement === host;
  return hasFocus ? { value: null } : { waiting: `${sketch(control)} does not take the focus` };
}

/** A field that gains the focus takes new text at its end. Keys for the body go to the page as a whole. */
export function focusForKeys(element: Element): Verdict<null> {
  const hadFocus = controlOf(element).matches(":focus");
  if (element === document.body && !document.body.isContentEditable) {
    (document.activeElement as HTMLElement | null)?.blur();
    return { value: null };
  }
  const focus = takeFocus(element);
  if (!hadFocus && controlOf(element).matches(":read-write"))
    getSelection()?.modify("move", "forward", "documentboundary");
  return focus;
}

/** Selects what the field holds, and says whether its value can be typed or has to be set. */
export function openField(element: Element, value: string): Verdict<"type" | "set"> {
  const field = controlOf(element) as HTMLInputElement;
  const isNoText = /^(checkbox|radio|file|button|submit|reset|image)$/.test(field.type);
  if (!field.isContentEditable && (isNoText || !field.matches("input, textarea"))) {
    return { refusal: `${sketch(field)} is not a text field` };
  }
  if (!isEditable(field)) return { waiting: `${sketch(field)} is not editable` };
  const isPicker = /^(color|date|datetime-local|month|range|time|week)$/.test(field.type);
  if (isPicker || field.type === "number") {
    const trial = field.cloneNode() as HTMLInputElement;
    trial.value = value;
    if (trial.value.toLowerCase() !== value.toLowerCase())
      return { refusal: `${sketch(field)} does not accept that value` };
  }
  const focus = takeFocus(field);
  if (!("value" in focus)) return focus;
  if (field.matches("input, textarea")) field.select();
  else getSelection()?.selectAllChildren(field);
  return { value: isPicker ? "set" : "type" };
}

export function announce(control: Element): void {
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Through the prototype, past the setter with which a framework hides changes from itself. */
export function setValue([element]: Element[], value: string): void {
  const field = controlOf(element as Element);
  Reflect.set(HTMLInputElement.prototype, "value", value, field);
  announce(field);
}

export function readValue(element: Element): Verdict<string> {
  const field = controlOf(element) as HTMLInputElement;
  return field.matches("input, textarea, select")
    ? { value: field.value }
    : { refusal: `${sketch(field)} is not a form field` };
}

export function readChecked(element: Element): Verdict<boolean> {
  const box = controlOf(element) as HTMLInputElement;
  if (box.matches("input:is([type=checkbox], [type=radio])")) return { value: box.checked };
  const owner = box.closest("[aria-checked]");
  return owner
    ? { value: owner.ariaChecked === "true" }
    : { refusal: `${sketch(box)} is not a checkbox or a radio button` };
}

/** A framework may set the state a little after the click. An element that has gone counts as changed. */
export async function awaitChecked([element]: Element[], wanted: boolean): Promise<boolean> {
  for (const end = performance.now() + 1000; performance.now() < end; await nextChange()) {
    if (!element?.isConnected) return true;
    const state = readChecked(element);
    if ("value" in state && state.value === wanted) return true;
  }
  return false;
}

export function findOptions(element: Element, wishes: OptionWish[]): Verdict<{ index: number; value: string }[]> {
  const select = controlOf(element);
  if (!(select instanceof HTMLSelectElement)) return { refusal: `${sketch(select)} is not a <select>` };
  if (wishes.length > 1 && !select.multiple) return { refusal: `${sketch(select)} takes only one option` };
  const [options, chosen] = [[...select.options], [] as HTMLOptionElement[]];
  for (const wish of wishes) {
    const isIt = ({ value, label, index }: HTMLOptionElement, by: OptionWish) =>
      (by.value ?? value) === value && collapse(by.label ?? label) === collapse(label) && (by.index ?? index) === index;
    const ways =
      wish.valueOrLabel === undefined ? [wish] : [{ value: wish.valueOrLabel }, { label: wish.valueOrLabel }];
    const option = ways.flatMap((way) => options.filter((one) => isIt(one, way)))[0];
    const wanted = JSON.stringify(wish.valueOrLabel ?? wish);
    if (!option)
      return {
        waiting: `there is no option ${wanted} among ${JSON.stringify(options.slice(0, 20).map((one) => one.label))}`,
      };
    if (option.matches(":disabled")) return { waiting: `the option ${wanted} is not enabled` };
    chosen.push(option);
  }
  return { value: chosen.map(({ index, value }) => ({ index, value })) };
}

export function chooseOptions([element]: Element[], indexes: number[]): void {
  const select = controlOf(element as Element) as HTMLSelectElement;
  select.focus();
  select.selectedIndex = -1;
  for (const option of select.options) if (indexes.includes(option.index)) option.selected = true;
  announce(select);
}

export function checkFileInput(element: Element, count: number): Verdict<null> {
  const input = controlOf(element) as HTMLInputElement;
  if (!input.matches("input[type=file]")) return { refusal: `${sketch(input)} is not a file input` };
  return count > 1 && !input.multiple ? { refusal: `${sketch(input)} takes only one file` } : { value: null };
}

export function setFiles([element]: Element[], files: { name: string; type: string; base64: string }[]): void {
  const [input, transfer] = [controlOf(element as Element) as HTMLInputElement, new DataTransfer()];
  for (const { name, type, base64 } of files) {
    transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }));
  }
  input.files = transfer.files;
  announce(input);
}
