// Which label a control has.
import { cached } from "./cache.js";
import { isCheckable } from "./controls.js";
import { isRowUnderHeader, plainCellsOf } from "./plain-columns.js";
import { isSameKind } from "./records.js";
import { FIELD_ROLES, roleOf } from "./roles.js";
import { collapse } from "./spelling.js";
import { childCountOf, elementWithId, holds, lineageOf } from "./tree.js";
import { isVisible } from "./visibility.js";

const CONTROLS =
  "input:not([type=hidden]), select, textarea, button, a[href], [role=combobox], [role=switch], [role=slider]";
const EDITORS = "iframe, [contenteditable]:not([contenteditable=false])";
const BOXES = "[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch]";
const DEEPEST_IN_LABEL = 3;
const LONGEST_RUN = 100;
const LONGEST_LABEL = 60;
const HIGHEST_WRAPPER = 7;
const MOST_COLUMNS_OF_A_FORM = 4;

export interface Label {
  text: string;
  /** It is a `<label>`, and so says more than a placeholder does. */
  isDeclared: boolean;
}

/** An element's own `labels` searches the whole page, which is too slow to ask of each one. */
const labelsIn = cached((root: Node) => {
  const index = new Map<Element, HTMLLabelElement[]>();
  for (const label of (root as ParentNode).querySelectorAll("label")) {
    // A widget that stands for a `<select>` may have taken over its label.
    const widget = !label.control && label.htmlFor ? elementWithId(label.htmlFor, label) : null;
    const control = widget?.role === "combobox" ? widget : label.control;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  return index;
});

export function labelsOfControl(control: Element): HTMLLabelElement[] {
  return (("labels" in control || control.role === "combobox") && labelsIn(control.getRootNode()).get(control)) || [];
}

/** The one field that the element is the declared label of, or a part of that label. */
export function fieldLabelledBy(element: Element): Element | undefined {
  const label = lineageOf(element, DEEPEST_IN_LABEL).find((one) => one.localName === "label");
  const root = label?.getRootNode() as ParentNode | undefined;
  const named = label?.id ? [...(root?.querySelectorAll(`[aria-labelledby~="${CSS.escape(label.id)}"]`) ?? [])] : [];
  const [field, second] = named.filter((one) => FIELD_ROLES.test(roleOf(one)) && isVisible(one));
  return second ? undefined : field;
}

/** The text that a person takes for a field's label, where the page has not tied the two together. */
export function labelBeside(field: Element): Label | undefined {
  const role = roleOf(field);
  for (const at of lineageOf(field, HIGHEST_WRAPPER)) {
    // In a table of data, the cell before is a value.
    if (at.matches("td, [role=gridcell], [role=cell]") && childCountOf(at.parentElement) !== 2) return undefined;
    if (at.matches("tr, li, form, [role=row], [role=listitem]")) return undefined;
    if (isOfPlainTable(at)) return undefined;
    const before = neighbour(at, "previousSibling");
    const after = /^(checkbox|radio|switch)$/.test(role) ? labelIn(neighbour(at, "nextSibling"), field) : undefined;
    const earlier = labelIn(before, field);
    if (earlier && after) return { before: earlier, after, neither: undefined }[sideOfLabels(at, role)];
    const label = earlier ?? after;
    if (label || (before instanceof Element && holdsControl(before))) return label;
  }
  return undefined;
}

/** A row of boxes or its cell, before which stands another row or a value. A form has fewer columns. */
function isOfPlainTable(part: Element): boolean {
  const isLong = (row: Element | null): row is Element => childCountOf(row) > MOST_COLUMNS_OF_A_FORM;
  const row = part.parentElement;
  return (isLong(part) && plainCellsOf(part) !== undefined) || (isLong(row) && isRowUnderHeader(row));
}

/** Where boxes and texts take turns, the ends of the run tell which text is whose. */
function sideOfLabels(box: Element, role: string): "before" | "after" | "neither" {
  const [start, end] = (["previousSibling", "nextSibling"] as const).map((direction) => {
    let [last, isBox, length]: [Node, boolean, number] = [box, true, 0];
    for (let next = neighbour(last, direction); next && length < LONGEST_RUN; next = neighbour(last, direction)) {
      const holdsBox = next instanceof Element && (next.matches(BOXES) || holds(next, BOXES));
      if (holdsBox === isBox || (!holdsBox && next instanceof Element && holdsControl(next))) break;
      [last, isBox, length] = [next, holdsBox, length + 1];
    }
    return { isBox, length };
  }) as [{ isBox: boolean; length: number }, { isBox: boolean; length: number }];
  if (start.isBox !== end.isBox) return start.isBox ? "after" : "before";
  if (role !== "switch") return "after";
  return start.length + end.length === 2 ? "before" : "neither";
}

/** An editor stands in for a hidden field, whose label is then its own. It may be the whole of a frame. */
export function labelOfEditor(editor: Element): string | undefined {
  let holder = (frameOf(editor) ?? editor).parentElement;
  for (let left = HIGHEST_WRAPPER; holder && left > 0; left--, holder = holder.parentElement) {
    const [field, second] = holder.querySelectorAll("textarea");
    if (second || holder.querySelectorAll(EDITORS).length > 1) break;
    const label = field && !field.checkVisibility() && field.labels[0];
    if (label) return collapse(label.textContent ?? "");
    if (field) break;
  }
  return undefined;
}

export function titleOfEditor(editor: Element): string | undefined {
  return frameOf(editor)?.getAttribute("title") ?? undefined;
}

function frameOf(editor: Element): Element | null {
  return editor === document.body ? window.frameElement : null;
}

function holdsControl(element: Element): boolean {
  const controls = `${CONTROLS}, ${EDITORS}`;
  return element.matches(controls) || element.querySelector(controls) !== null || holds(element, controls);
}

function neighbour(element: Node, direction: "previousSibling" | "nextSibling"): Node | null {
  const isBlank = (node: Node) =>
    node instanceof Comment || (!node.textContent?.trim() && !(node instanceof Element && holdsControl(node)));
  let node = element[direction];
  while (node && isBlank(node)) node = node[direction];
  return node;
}

function labelIn(node: Node | null, field: Element): Label | undefined {
  const text = collapse(node?.textContent?.slice(0, 500) ?? "");
  if (text.length > LONGEST_LABEL || !/\p{L}/u.test(text)) return undefined;
  if (!(node instanceof Element)) return { text, isDeclared: false };
  if (holdsControl(node) || node.matches("h1, h2, script, style") || !isVisible(node)) return undefined;
  // A box may lie under the label that draws it.
  const drawsBox = node.localName === "label" && isCheckable(field) && field.nextElementSibling === node;
  if (!drawsBox && !isBeside(node, field)) return undefined;
  // A label with a value beside it is that value's.
  const label = node.matches("label") ? node : node.querySelector("label");
  const hasValue = label !== null && isSameKind(node, node.nextElementSibling) && collapse(label.textContent) !== text;
  return { text, isDeclared: label !== null && !hasValue };
}

/** On its line or over it. What covers the field is the widget's own placeholder or value. */
function isBeside(element: Element, field: Element): boolean {
  const [one, other] = [element.getBoundingClientRect(), field.getBoundingClientRect()];
  const isInColumn = one.left < other.right - 2 && one.right > other.left + 2;
  const isOnLine = one.top < other.bottom - 2 && one.bottom > other.top + 2;
  // The text before a row's checkbox may be the end of the row above.
  return isInColumn !== isOnLine || (!isOnLine && !(isCheckable(field) && other.width > 2));
}
