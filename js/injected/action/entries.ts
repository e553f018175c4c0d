// A field that a step has set, followed until its form is sent.
import { controlOf, isTextField, RADIOS, SUGGESTING } from "../model/controls.js";
import { isEditableCell } from "../model/grids.js";
import { RECORDS } from "../model/records.js";
import { isRendered } from "../model/visibility.js";
import type { Contents } from "../types.js";
import { readValueNamed } from "../views/value.js";
import { readContents } from "./contents.js";
import { presentFormOf } from "./redrawn.js";
import { RowWatch } from "./reuse.js";

export interface EntryReading {
  /** As the step `get` would say it. */
  shown: string;
  /** Only of a field that takes typed text. */
  contents?: Contents;
  /** It holds what the page made of the text as the field was left. */
  isAsLeft?: boolean;
  /** What was typed may only lead to a choice, which then stands in its place. */
  isFilter?: boolean;
}

interface Entry {
  field: Element;
  row: RowWatch;
  rowName: string;
  textAsLeft?: string;
}

const SEARCHES = "[type=search], [role=searchbox], :is(search, [role=search]) *";

const entries = new WeakMap<Element, Entry>();

/** A virtual list may give a row's nodes to any other row. */
function rowNameOf(field: Element): string {
  const row = field.closest(RECORDS);
  const first = [...(row?.children ?? [])].find((part) => !part.contains(field) && part.textContent.trim());
  return `${row?.ariaRowIndex} ${first?.textContent}`;
}

/** A page may put a text into its own format when the field is left. */
function noteTextAsLeft(entry: Entry): void {
  const note = () => (entry.textAsLeft = (entry.field as HTMLInputElement).value);
  // The window hears it after the page's own listeners, and a framework draws in a microtask.
  addEventListener("focusout", () => queueMicrotask(note), { once: true });
}

/** Null for what cannot be followed. */
export function beginEntry(element: Element, isTyped: boolean): EntryReading | null {
  const field = controlOf(presentFormOf(element) ?? element);
  const takesText = isEditableCell(field) || (isTextField(field) && !field.matches(SEARCHES));
  // A radio button is left by right when another is chosen.
  if (field.matches(RADIOS) || (isTyped && !takesText)) return null;
  const entry = { field, row: new RowWatch(field), rowName: rowNameOf(field) };
  entries.set(element, entry);
  if (isTyped && field.matches(":focus")) noteTextAsLeft(entry);
  return readEntry(element, isTyped);
}

function successorOf(field: Element): Element | undefined {
  const name = field.getAttribute("name");
  const [only, second] = name ? document.getElementsByName(name) : [];
  return document.getElementById(field.id) ?? (second ? undefined : only);
}

/** Null once the field has gone, is hidden, or belongs to another row. */
export function readEntry(element: Element, isTyped: boolean): EntryReading | null {
  const entry = entries.get(element);
  const field = entry && (entry.field.isConnected ? entry.field : successorOf(entry.field));
  if (!field || !isRendered(field) || entry.row.isReused || rowNameOf(field) !== entry.rowName) return null;
  const shown = readValueNamed(field, null);
  if (!("value" in shown)) return null;
  const ofCell = isEditableCell(field) && { text: shown.value, isSecret: false };
  const contents = (isTyped && (ofCell || readContents(field))) || undefined;
  const isFilter = isTyped && field.matches(SUGGESTING);
  const isAsLeft = Boolean(entry.textAsLeft) && contents?.text === entry.textAsLeft;
  return { shown: shown.value, contents, isAsLeft, isFilter };
}
