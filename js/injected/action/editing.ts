// Reads and selects the text of a code editor, a rich text or a field.
import { MODAL_EDITORS } from "../lexicon/classes.js";
import { controlOf, descriptionOf, isEditable, isTextField } from "../model/controls.js";
import { drawnLinesOf, editorAt, editorName, editorOf, editorsOnPage, linesInAll } from "../model/editors.js";
import { hitAt } from "../model/layers.js";
import { serialOf } from "../model/nodes.js";
import { holdsSecret } from "../model/sensitive.js";
import { closest, descendants, focusedElement, isInside, lineageOf } from "../model/tree.js";
import { directionOf, isVisible } from "../model/visibility.js";
import type { EditorView, Passage, PassageHolder, Point, Verdict } from "../types.js";
import { changedPart, onlyPassage } from "./passages.js";

let restoreView: (() => void) | undefined;

export function viewEditor(element: Element): EditorView | null {
  const editor = editorAt(element);
  if (!editor) return null;
  const inAll = linesInAll(editor);
  return {
    serial: serialOf(editor.root),
    name: editorName(editor),
    drawn: drawnLinesOf(editor),
    isExact:
      editor.lines === editor.input &&
      inAll === undefined &&
      !editor.lines.querySelector(":scope > * [contenteditable=false], :scope > * :empty:not(br), :scope > :empty"),
    hasFocus: editor.root.contains(focusedElement()),
    hasModes: editor.root.matches(MODAL_EDITORS) || editor.root.querySelector(MODAL_EDITORS) !== null,
  };
}

export function partlyDrawnEditors(): EditorView[] {
  return editorsOnPage().flatMap((editor) => (linesInAll(editor) === undefined ? [] : (viewEditor(editor.root) ?? [])));
}

/** Gives it the focus for a moment. False where it takes no keys: all of it is then selected. */
export function enterEditor(element: Element): boolean {
  const { root, input, lines } = editorOf(element) ?? { root: element, input: element, lines: element };
  const focused = focusedElement() as HTMLElement | null;
  const scrolled = [...lineageOf(lines, 50), document.documentElement].map((one) => [one, one.scrollTop] as const);
  restoreView = () => {
    if (root.contains(focused)) return;
    (input as HTMLElement).blur();
    focused?.focus({ preventScroll: true });
    for (const [one, top] of scrolled) one.scrollTo({ top, behavior: "instant" });
  };
  (input as HTMLElement).focus({ preventScroll: true });
  if (focusedElement() === input) return true;
  getSelection()?.selectAllChildren(lines);
  return false;
}

export function leaveEditor(): void {
  restoreView?.();
  restoreView = undefined;
}

/** What the editor would copy. It writes into a clipboard of our own, or selects the text in its field. */
export function copyFromEditor(element: Element): string {
  const input = (editorOf(element)?.input ?? element) as HTMLTextAreaElement;
  const clipboardData = new DataTransfer();
  const isLeftToBrowser = input.dispatchEvent(
    new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
  const selected = input.matches("textarea") ? input.value.slice(input.selectionStart, input.selectionEnd) : "";
  return (clipboardData.getData("text/plain") || (isLeftToBrowser ? selected : "")).replace(/\r\n?/g, "\n");
}

function fieldAt(element: Element): Element | undefined {
  const control = controlOf(element);
  if (control.matches("input, textarea")) return isTextField(control) ? control : undefined;
  const host = closest(
    control,
    (one) => (one as HTMLElement).isContentEditable && !one.parentElement?.isContentEditable,
  );
  const inside = host ? [host] : descendants(control).filter((one) => isTextField(one) && isVisible(one, 1));
  return inside.every((one) => inside[0]?.contains(one)) ? inside[0] : undefined;
}

interface Run {
  node: Text;
  start: number;
}

/** The text of a rich text, with a line break between its blocks, and where each of its nodes begins in that. */
function runsIn(host: Element): { text: string; runs: Run[] } {
  const runs: Run[] = [];
  const walker = document.createTreeWalker(host, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  const blockOf = (node: Node) => closest(node, (one) => !/^(inline|contents)/.test(getComputedStyle(one).display));
  let text = "";
  let block: Element | null = null;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node instanceof Element && node.localName === "br") block = null;
    if (!(node instanceof Text) || !node.parentElement?.checkVisibility()) continue;
    const own = blockOf(node);
    if (own !== block && node.data.trim() === "") continue;
    if (own !== block && text !== "") text += "\n";
    block = own;
    runs.push({ node, start: text.length });
    text += node.data.replaceAll("\u00a0", " ");
  }
  return { text, runs };
}

export function holdsField(element: Element): boolean {
  return fieldAt(element) !== undefined;
}

/** The field or rich text that an element stands for, with its text. */
export function readPassages(element: Element): Verdict<PassageHolder> {
  const field = fieldAt(element);
  if (!field) return { refusal: `${descriptionOf(element)} is no text field and no editor` };
  if (holdsSecret(field) || field.matches("[type=password]")) return { refusal: "it holds a password. Use fill" };
  if (!isEditable(field)) return { waiting: `${descriptionOf(field)} is not editable` };
  const isRich = !field.matches("input, textarea");
  const isPlainText = field.getAttribute("contenteditable") === "plaintext-only";
  return {
    value: {
      serial: serialOf(field),
      isRich,
      isPlainText,
      text: isRich ? runsIn(field).text : (field as HTMLInputElement).value,
    },
  };
}

/** For text that is no field's: where a drag over a passage begins and ends. */
export function endsOfPassage(holder: Element, passage: Passage): Verdict<[Point, Point]> {
  const range = rangeOf(holder, passage);
  const start = range?.startContainer.parentElement;
  if (!range || !start) return { waiting: "its text has changed" };
  if (start.closest("a[href], button, label, [draggable=true]") || getComputedStyle(start).userSelect === "none")
    return { refusal: "a drag over that passage would not select it" };
  start.scrollIntoView({ block: "nearest", behavior: "instant" });
  const boxes = [...range.getClientRects()].filter(({ width }) => width > 0);
  const ends = [boxes[0], boxes.at(-1)].map((box, at) => {
    const isLeft = (at === 0) === directionOf(start) > 0;
    return { x: isLeft ? (box?.left ?? 0) + 1 : (box?.right ?? 0) - 1, y: (box?.top ?? 0) + (box?.height ?? 0) / 2 };
  }) as [Point, Point];
  const isReached = (point: Point) => isInside(hitAt(holder, point) ?? null, holder);
  return ends.every(isReached)
    ? { value: ends }
    : { refusal: "that passage is covered, or does not fit on the screen" };
}

function rangeOf(holder: Element, { start, end }: Passage): Range | undefined {
  const { runs } = runsIn(holder);
  const last = runs.findLast((run) => run.start < end) ?? runs[0];
  const first = start === end ? last : runs.find((run) => run.start + run.node.length > start);
  if (!first || !last) return undefined;
  const offsetIn = ({ node, start: own }: Run, place: number) => Math.min(Math.max(place - own, 0), node.length);
  const range = new Range();
  range.setStart(first.node, offsetIn(first, start));
  range.setEnd(last.node, offsetIn(last, end));
  return range;
}

/** With `wanted`, only the words that differ from it. This is decided here, since a text that leaves the page may be masked. */
export function findPassage(
  field: Element,
  words: string,
  wanted: string | null,
): Verdict<Passage & { text: string; after: string }> {
  const before = field.matches("input, textarea") ? (field as HTMLInputElement).value : runsIn(field).text;
  const passage = onlyPassage(before, words);
  if (typeof passage === "string") return { refusal: passage };
  if (wanted === null) return { value: { ...passage, text: words, after: before } };
  const after = before.slice(0, passage.start) + wanted + before.slice(passage.end);
  return { value: { ...changedPart(before, after), after } };
}

/** False for a field that has no selection, such as one for a number or a mail address. */
export function selectPassage(field: Element, { start, end }: Passage): boolean {
  (field as HTMLElement).focus();
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    if (field.selectionStart === null) return false;
    field.setSelectionRange(start, end);
    return true;
  }
  const range = rangeOf(field, { start, end });
  if (!range) return false;
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  range.startContainer.parentElement?.scrollIntoView({ block: "nearest", behavior: "instant" });
  return true;
}

export function isLinkSelected(): boolean {
  const { anchorNode, focusNode } = getSelection() ?? {};
  const link = anchorNode?.parentElement?.closest("a");
  return Boolean(link && link === focusNode?.parentElement?.closest("a"));
}
