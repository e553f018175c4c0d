// What the live view calls in a page, for the parts of a browser that a picture of the page leaves out.
import { addFilePart, setFiles } from "./action/choices.js";
import { announce, paste } from "./action/fields.js";
import { COPY_EVENTS } from "./copy-watch.js";
import { closest, focusedElement, noteShadowNodes } from "./model/tree.js";
import { isVisible } from "./model/visibility.js";

export interface ListedOption {
  value: string;
  label: string;
  group: string;
  selected: boolean;
  disabled: boolean;
}

export type Picker =
  | { kind: "list" | "suggestions"; options: ListedOption[] }
  | { kind: "value"; field: { type: string; value: string; min: string; max: string; step: string } };

const WITH_PICKER =
  "input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=color])";
const MOST_SUGGESTIONS = 200;

let offered: { field: HTMLSelectElement | HTMLInputElement; labels: string; wasVisible: boolean } | undefined;

function holdsFocus(): boolean {
  return !focusedElement()?.matches("iframe, frame") && (window.parent === window || document.hasFocus());
}

function optionsOf(select: HTMLSelectElement): ListedOption[] {
  return [...select.options]
    .filter((option) => getComputedStyle(option).display !== "none")
    .map((option) => ({
      value: String(option.index),
      label: option.label,
      group: option.closest("optgroup")?.label ?? "",
      selected: option.selected,
      disabled: option.matches(":disabled"),
    }));
}

function suggestionsOf({ list, value: typed }: HTMLInputElement): ListedOption[] {
  const fits = ({ value, label, disabled }: HTMLOptionElement) =>
    !disabled && value !== typed && `${value} ${label}`.toLowerCase().includes(typed.toLowerCase());
  return [...(list?.options ?? [])]
    .filter(fits)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ value, label }) => ({
      value,
      label: label && label !== value ? `${value} (${label})` : value,
      group: "",
      selected: false,
      disabled: false,
    }));
}

function labelsOf(field: Element): string {
  return field instanceof HTMLSelectElement ? [...field.options].map(({ label }) => label).join("\n") : "";
}

function pickerOf(field: Element | null, isOpen: boolean): Picker | undefined {
  if (field instanceof HTMLSelectElement) {
    const isInPage = field.multiple || field.size > 1 || getComputedStyle(field).appearance === "base-select";
    return isOpen && !isInPage ? { kind: "list", options: optionsOf(field) } : undefined;
  }
  if (!(field instanceof HTMLInputElement)) return undefined;
  const { type, value, min, max, step } = field;
  if (field.matches(WITH_PICKER)) return isOpen ? { kind: "value", field: { type, value, min, max, step } } : undefined;
  const options = type === "range" || field.readOnly ? [] : suggestionsOf(field);
  return options.length > 0 ? { kind: "suggestions", options } : undefined;
}

/** What the browser has just opened in a window of its own. A script can open it for a field without the focus. */
function openPicker(): Picker | null {
  const open = CSS.supports("selector(:open)") ? ":open" : ":hover";
  const field = document.querySelector(`:is(select, ${WITH_PICKER})${open}`) ?? focusedElement();
  const picker = pickerOf(field, field?.matches(open) ?? false);
  if (picker && field)
    offered = { field: field as HTMLInputElement, labels: labelsOf(field), wasVisible: isVisible(field) };
  return picker ?? null;
}

function isPickerCurrent(): boolean {
  if (!offered) return false;
  const { field, labels, wasVisible } = offered;
  return field.isConnected && !field.disabled && isVisible(field) === wasVisible && labelsOf(field) === labels;
}

function choose(value: string): void {
  if (!offered || !isPickerCurrent()) throw new Error("the field has changed");
  const { field } = offered;
  if (value === (field instanceof HTMLSelectElement ? String(field.selectedIndex) : field.value)) return;
  if (field instanceof HTMLSelectElement) field.selectedIndex = Number(value);
  else field.value = value;
  announce(field);
}

/** What the page has copied since this was last asked. */
function takeCopied(): string | null {
  let copied: string | null = null;
  const hear = (event: Event) => (copied = String((event as CustomEvent).detail));
  addEventListener(COPY_EVENTS.answer, hear);
  dispatchEvent(new Event(COPY_EVENTS.ask));
  removeEventListener(COPY_EVENTS.answer, hear);
  return copied;
}

/** Whether a finger that starts here means to drag something, and not to scroll. */
function takesDrag(x: number, y: number, isSideways: boolean): boolean {
  const hit = document.elementFromPoint(x, y);
  const isHandle = (one: Element) => {
    const { cursor, touchAction } = getComputedStyle(one);
    return (
      one.matches("input[type=range], [role=slider], [draggable=true]") ||
      /grab|move|resize/.test(cursor) ||
      touchAction === "none"
    );
  };
  const scrollsSideways = (one: Element) =>
    one.scrollWidth > one.clientWidth + 1 &&
    (one === document.scrollingElement || /auto|scroll/.test(getComputedStyle(one).overflowX));
  return closest(hit, isHandle) !== null || (isSideways && !closest(hit, scrollsSideways));
}

const functions = {
  holdsFocus,
  noteShadowNodes,
  /** What has the focus, if that may be within it. */
  focusedHost: () => (focusedElement()?.matches("body, a, button, input, select, textarea") ? null : focusedElement()),
  wantedFiles: ({ accept, webkitdirectory }: HTMLInputElement) => ({ accept, webkitdirectory }),
  openPicker,
  isPickerCurrent,
  choose,
  takeCopied,
  takesDrag,
  paste,
  addFilePart,
  setFiles,
};

export type ViewLibrary = typeof functions;

Object.assign(globalThis, { egoNative: functions });
