// What was typed and pressed in this document. A change that input explains is no change of meaning.
import { collapse, parentOf } from "./tree.js";
import { isSensitive } from "./sensitive.js";

interface Edit {
  former: Set<string>;
  latest: string;
}

const LONGEST_TEXT = 200;
const MOST_FORMER_TEXTS = 50;
const HIGHEST_RECORD = 10;

const edits = new WeakMap<Element, Edit>();
const editsInside = new WeakMap<Element, Set<Edit>>();
const pressed = new WeakSet<EventTarget>();
let lastTyped = "";

/** Never that of a sensitive field. */
export function typedTextOf(field: Element): string {
  const { value = field.textContent } = field as HTMLInputElement;
  return isSensitive(field) ? "" : collapse(String(value).slice(0, LONGEST_TEXT));
}

function followTyping(event: Event): void {
  const [field] = event.composedPath();
  if (!(field instanceof Element)) return;
  const edit = edits.get(field) ?? { former: new Set(), latest: "" };
  edits.set(field, edit);
  if (event.type === "input") lastTyped = edit.latest = typedTextOf(field);
  else if (edit.former.size < MOST_FORMER_TEXTS) edit.former.add(typedTextOf(field));
  let holder: Element | null = field;
  for (let level = 0; holder && level < HIGHEST_RECORD; level++, holder = parentOf(holder))
    editsInside.set(holder, (editsInside.get(holder) ?? new Set()).add(edit));
}

function followPress(event: Event): void {
  for (const target of event.composedPath()) pressed.add(target);
}

/** Adding a listener again changes nothing, and `document.open()` removes them all. */
export function followInput(): void {
  addEventListener("beforeinput", followTyping, true);
  addEventListener("input", followTyping, true);
  addEventListener("click", followPress, true);
}

/** Of the fields in `record` whose new text is among `texts`. */
export function formerTextsIn(record: Element, texts: string[]): string[] {
  const shown = [...(editsInside.get(record) ?? [])].filter(({ latest }) => latest === "" || texts.includes(latest));
  return shown.flatMap(({ former }) => [...former]);
}

export function wasPressed(element: Element): boolean {
  return pressed.has(element);
}

export function forgetPress(element: Element): void {
  pressed.delete(element);
}

export function lastTypedText(): string {
  return lastTyped;
}
