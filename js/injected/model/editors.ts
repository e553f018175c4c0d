// Code editors, which draw some of their lines beside a field that holds none, or stale ones.
import { CODE_EDITORS, CODE_INPUTS, CODE_LINES, CODE_ROWS, EDITOR_PANELS, TERMINALS } from "../lexicon/classes.js";
import { cached } from "./cache.js";
import { labelBeside, labelsOfControl } from "./labels.js";
import { nameOf } from "./names.js";
import { collapse } from "./spelling.js";
import { lineageOf, parentOf } from "./tree.js";
import { isVisible } from "./visibility.js";

export interface Editor {
  root: Element;
  /** It holds the lines that are drawn. */
  lines: Element;
  /** It takes the keys. */
  input: Element;
}

const HIGHEST_ROOT = 4;
const LARGEST_UNSEEN_PX = 2;
const LEAST_GAP_PX = 8;
const LEAST_UNMARKED_GAP_PX = 300;
/** A taller box is only a canvas to place things on. */
const TALLEST_CONTENT_PX = 1e6;

/** Empty room that stands for lines. A line that is empty has a break in it. */
function isGap(part: Element): boolean {
  return !part.firstChild && part.localName === "div" && part.clientHeight > LEAST_GAP_PX;
}

function isMonospace(element: Element): boolean {
  return /mono|courier|consol|menlo/i.test(getComputedStyle(element).fontFamily);
}

/** The innermost element that has most of the text, in lines. */
function linesIn(holder: Element): Element {
  const length = (one: Element) => (one.matches("textarea, style") ? 0 : (one.textContent?.length ?? 0));
  const parts = [...holder.children];
  const total = parts.reduce((sum, part) => sum + length(part), 0);
  const main = parts.find((part) => length(part) > total * 0.6 && part.querySelector(":scope > :is(div, pre)"));
  return main ? linesIn(main) : holder;
}

function byStructure(input: Element): Editor | undefined {
  if (input.hasAttribute("contenteditable"))
    return [...input.children].some((part) => isGap(part) && part.clientHeight > LEAST_UNMARKED_GAP_PX)
      ? { root: input, lines: input, input }
      : undefined;
  const { width, height } = input.getBoundingClientRect();
  const isUnseen = Math.min(width, height) <= LARGEST_UNSEEN_PX || getComputedStyle(input).opacity === "0";
  if (!isUnseen || !input.checkVisibility() || input.closest(`${TERMINALS}, [role=grid]`)) return undefined;
  const clips = (one: Element) => getComputedStyle(one).overflowY !== "visible" && isVisible(one, 12);
  const root = lineageOf(parentOf(input), HIGHEST_ROOT).find(clips);
  const lines = root && linesIn(root);
  return root && lines && lines !== root && isMonospace(lines) ? { root, lines, input } : undefined;
}

const unmarkedEditors = cached((): Editor[] =>
  [...document.querySelectorAll("textarea, [contenteditable]:not([contenteditable=false])")].flatMap((input) =>
    input.closest(CODE_EDITORS) ? [] : (byStructure(input) ?? []),
  ),
);

const markedEditor = cached((root: Element): Editor => {
  const lines = root.querySelector(CODE_LINES) ?? root;
  const input = CODE_INPUTS.map((selector) => root.querySelector(selector)).find((one) => one !== null);
  return { root, lines, input: input ?? lines };
});

/** The editor that an element is a part of. The fields of its panels stand for themselves. */
export function editorOf(element: Element): Editor | undefined {
  if (element.matches("input") || element.closest(EDITOR_PANELS)) return undefined;
  const root = element.closest(CODE_EDITORS);
  return root ? markedEditor(root) : unmarkedEditors().find((editor) => editor.root.contains(element));
}

/** The same, also for the element that an app has put around it. */
export function editorAt(element: Element): Editor | undefined {
  const inner = element.matches(":read-write")
    ? undefined
    : [...element.children].slice(0, 3).map(editorOf).find(Boolean);
  return editorOf(element) ?? inner;
}

export function editorWithRoot(element: Element): Editor | undefined {
  return element.matches(CODE_EDITORS) ? markedEditor(element) : unmarkedEditors().find(({ root }) => root === element);
}

export function editorsOnPage(): Editor[] {
  const marked = [...document.querySelectorAll(CODE_LINES)].flatMap((lines) => editorOf(lines) ?? []);
  return [...marked, ...unmarkedEditors()].filter(({ root }) => isVisible(root, 1));
}

export function editorName({ root, input }: Editor): string {
  // It may stand in for a field of a form, which has kept its label.
  const field = root.previousElementSibling?.matches("textarea") ? root.previousElementSibling : undefined;
  const label = field && labelsOfControl(field)[0]?.textContent;
  return collapse(label ?? "") || labelBeside(root)?.text || nameOf(input, "textbox").text;
}

function rowsOf({ lines }: Editor): Element[] {
  const rows = [...lines.children].filter((row) => !isGap(row));
  return rows.toSorted((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
}

export function drawnLinesOf(editor: Editor): string[] {
  const textOf = (row: Element) => (row.querySelector(CODE_ROWS) ?? row).textContent ?? "";
  return rowsOf(editor).map((row) => textOf(row).replaceAll("\u00a0", " ").replaceAll("\u200b", ""));
}

/** About how many lines it has in all, if it draws only some. */
export function linesInAll(editor: Editor): number | undefined {
  const { root, lines, input } = editor;
  const rows = rowsOf(editor).map((row) => row.getBoundingClientRect());
  const [first, last] = [rows[0], rows.at(-1)];
  const height = rows.reduce((least, row) => Math.min(least, row.height || Infinity), Infinity);
  if (!first || !last || height === Infinity) return undefined;
  if (lines === input) {
    const room = [...lines.children].filter(isGap).reduce((sum, gap) => sum + gap.clientHeight, 0);
    return room > 0 ? rows.length + Math.round(room / height) : undefined;
  }
  const boxes = [...root.querySelectorAll("div")].map((part) => part.getBoundingClientRect());
  const content = boxes.reduce(
    (tallest, box) => (box.height > tallest.height && box.height < TALLEST_CONTENT_PX ? box : tallest),
    first,
  );
  const goesOn = last.bottom > root.getBoundingClientRect().bottom - height && content.bottom > last.bottom + height;
  return goesOn || first.top - content.top > height ? Math.round(content.height / height) : undefined;
}
