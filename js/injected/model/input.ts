// What was typed and pressed in this document. A change that our own input explains is no change of identity.
import { isTextField } from "./controls.js";
import { isSensitive } from "./sensitive.js";
import { collapse } from "./spelling.js";

interface Edit {
  /** What the field held when its ref was last printed. */
  original: string;
  typed?: string;
}

const LONGEST_TEXT = 200;
const MOST_TYPED = 20;

const edits = new WeakMap<Element, Edit>();
/** The number of the latest press that went through each node. */
const presses = new WeakMap<EventTarget, number>();
let pressCount = 0;
let hasTyped = false;
let lastField: Element | undefined;
let earlierValues: string[] = [];

/** Never that of a sensitive field. */
export function fieldTextOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label }) => label).join();
  const { value = field.textContent } = field as HTMLInputElement;
  return value && !isSensitive(field) ? collapse(String(value).slice(0, LONGEST_TEXT)) : "";
}

function followTyping(event: Event): void {
  const [field] = event.composedPath();
  if (!(field instanceof Element) || !(isTextField(field) || field.localName === "select")) return;
  const edit = edits.get(field) ?? { original: fieldTextOf(field) };
  edits.set(field, edit);
  if (event.type !== "input") return;
  edit.typed = fieldTextOf(field);
  hasTyped = true;
  if (!isTextField(field)) return;
  if (field !== lastField) earlierValues = typedValues().slice(-MOST_TYPED);
  lastField = field;
}

function followPress(event: Event): void {
  pressCount++;
  for (const target of event.composedPath()) presses.set(target, pressCount);
}

/** Adding a listener again changes nothing, and `document.open()` removes them all. */
export function followInput(): void {
  for (const type of ["focusin", "beforeinput", "input"]) addEventListener(type, followTyping, true);
  for (const type of ["pointerdown", "click"]) addEventListener(type, followPress, true);
}

/** What the field held before our typing, as long as it holds that typing, perhaps in its own format. */
export function untypedTextOf(field: Element): string {
  const [text, edit] = [fieldTextOf(field), edits.get(field)];
  const bare = (some: string) => some.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  return edit?.typed !== undefined && bare(edit.typed) === bare(text) ? edit.original : text;
}

/** A picker or a list of suggestions may have filled it since. */
export function unfocusedTextOf(field: Element): string {
  return edits.get(field)?.original ?? fieldTextOf(field);
}

export function forgetEdit(field: Element): void {
  edits.delete(field);
}

export function hasHadTyping(): boolean {
  return hasTyped;
}

export function lastTypedField(): Element | undefined {
  return lastField;
}

/** A text of the page that repeats one of these is no coincidence. */
export function typedValues(): string[] {
  const latest = lastField ? fieldTextOf(lastField) : "";
  return latest.length > 1 && !earlierValues.includes(latest) ? [...earlierValues, latest] : earlierValues;
}

export function countOfPresses(): number {
  return pressCount;
}

/** Whether a press has gone through the node since there had been `count` presses. */
export function wasPressedSince(count: number, node: Node | null | undefined): boolean {
  return node != null && (presses.get(node) ?? 0) > count;
}

/** A press is counted as the pointer goes down, and again as it clicks. */
export function wasJustPressed(node: Node | null | undefined): boolean {
  return wasPressedSince(Math.max(pressCount - 2, 0), node);
}
