// What was typed and pressed in this document. A change that our own input explains is no change of identity.
import { isTextField, SUGGESTING } from "./controls.js";
import { isSensitive } from "./sensitive.js";
import { collapse, isSameButForFormat } from "./spelling.js";
import { closest, DEEPEST, focusedElement, lineageOf } from "./tree.js";

interface Edit {
  /** What the field held when its ref was last printed. */
  original: string;
  typed?: string;
}

/** The latest text that one field has taken, with the nodes that were around it then. */
interface Typing {
  path: EventTarget[];
  text: string;
  number: number;
}

const LONGEST_TEXT = 200;
const MOST_TYPED = 20;

const edits = new WeakMap<Element, Edit>();
/** The number of the latest press that went through each node. */
const presses = new WeakMap<EventTarget, number>();
let pressCount = 0;
let typings: Typing[] = [];
let lastField: Element | undefined;
let earlierValues: string[] = [];

/** Never that of a sensitive field. */
export function fieldTextOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label }) => label).join();
  const { value = field.textContent } = field as HTMLInputElement;
  return value && !isSensitive(field) ? collapse(String(value).slice(0, LONGEST_TEXT)) : "";
}

function noteTyping(path: EventTarget[], text: string): void {
  const latest = { path, text, number: countOfTypings() + 1 };
  typings = [...typings.filter((one) => one.path[0] !== path[0]), latest].slice(-MOST_TYPED);
}

/** A dropdown that a script draws has taken this option, which no event of the browser tells. */
export function noteChoice(dropdown: Element, label: string): void {
  noteTyping(lineageOf(dropdown, DEEPEST), collapse(label));
}

function followTyping(event: Event): void {
  const path = event.composedPath();
  const [field] = path;
  if (!(field instanceof Element) || !(isTextField(field) || field.localName === "select")) return;
  const edit = edits.get(field) ?? { original: fieldTextOf(field) };
  edits.set(field, edit);
  if (event.type !== "input") return;
  edit.typed = fieldTextOf(field);
  noteTyping(path, edit.typed);
  if (!isTextField(field)) return;
  if (field !== lastField) earlierValues = typedValues().slice(-MOST_TYPED);
  lastField = field;
}

/** The list of a field that is open may be anywhere in the page, and have no roles. */
function followSuggestion(pressed: EventTarget | undefined): void {
  const field = focusedElement();
  if (!(pressed instanceof Element) || !field?.matches(SUGGESTING) || !field.closest("[aria-expanded=true]")) return;
  const layer = closest(pressed, (one) => /absolute|fixed/.test(getComputedStyle(one).position));
  const option = pressed.closest<HTMLElement>("[role=option]") ?? (pressed as HTMLElement);
  // An option may give details after its name.
  if (layer && !layer.contains(field)) noteChoice(field, option.innerText?.trim().split("\n")[0] ?? "");
}

function followPress(event: Event): void {
  if (event.type === "pointerdown") followSuggestion(event.composedPath()[0]);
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
  return edit?.typed !== undefined && isSameButForFormat(edit.typed, text) ? edit.original : text;
}

/** A picker or a list of suggestions may have filled it since. */
export function unfocusedTextOf(field: Element): string {
  return edits.get(field)?.original ?? fieldTextOf(field);
}

export function forgetEdit(field: Element): void {
  edits.delete(field);
}

export function hasHadTyping(): boolean {
  return typings.length > 0;
}

export function countOfTypings(): number {
  return typings.at(-1)?.number ?? 0;
}

/** What the fields in a node have taken since there had been `count` typings. */
export function typedSince(count: number, node: Node): string[] {
  return typings
    .filter(({ number, text, path }) => number > count && text && path.includes(node))
    .map(({ text }) => text);
}

export function fieldsTypedInSince(count: number): Element[] {
  return typings.flatMap(({ number, path: [field] }) => (number > count && field instanceof Element ? field : []));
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
