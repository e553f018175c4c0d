// What the live view calls in a page, for the parts of a browser that a picture of the page leaves out.
import { addFilePart, setFiles } from "./controls.js";
import { focusedElement } from "./dom.js";
import { announce, paste } from "./fields.js";

export interface ListedOption {
  index: number;
  label: string;
  group: string;
  selected: boolean;
  disabled: boolean;
}

let listed: HTMLSelectElement | undefined;

function holdsFocus(): boolean {
  return !focusedElement()?.matches("iframe, frame") && (window.parent === window || document.hasFocus());
}

/** The options of a `<select>` that has just opened its list, which the browser draws in a window of its own. */
function openList(): ListedOption[] | null {
  const select = focusedElement();
  if (!(select instanceof HTMLSelectElement) || select.multiple || select.size > 1) return null;
  const isOpen = select.matches(CSS.supports("selector(:open)") ? ":open" : ":hover");
  if (!isOpen || getComputedStyle(select).appearance === "base-select") return null;
  listed = select;
  return [...select.options]
    .filter((option) => getComputedStyle(option).display !== "none")
    .map((option) => ({
      index: option.index,
      label: option.label,
      group: option.closest("optgroup")?.label ?? "",
      selected: option.selected,
      disabled: option.matches(":disabled"),
    }));
}

function choose(index: number): void {
  if (!listed || listed.selectedIndex === index) return;
  listed.selectedIndex = index;
  announce(listed);
}

function selectedText(): string {
  const field = focusedElement();
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return String(getSelection());
  return field.type === "password" ? "" : field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0);
}

const functions = { holdsFocus, openList, choose, selectedText, paste, addFilePart, setFiles };

export type ViewLibrary = typeof functions;

Object.assign(globalThis, { egoNative: functions });
