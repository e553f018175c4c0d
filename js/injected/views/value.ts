// What the step `get` answers: a control's value or state, a cell's text, or the value beside a label.
import { fitOf, isWholeName, plainOf } from "../find/phrases.js";
import { CHECKABLES, controlOf, FIELDS, isCheckable, RADIOS } from "../model/controls.js";
import { fieldLabelledBy, labelBeside } from "../model/labels.js";
import { isMenuLink, isOneOfSeveral, neighboursOf, recordOf } from "../model/records.js";
import { HEADINGS } from "../model/roles.js";
import { collapse } from "../model/spelling.js";
import { CELLS, columnHeaderOf, tableOf } from "../model/tables.js";
import { ownTextOf, seenTextOf, tickOf } from "../model/text.js";
import {
  childCountOf,
  childrenOf,
  closest,
  descendants,
  isInside,
  lineageOf,
  outermost,
  parentOf,
} from "../model/tree.js";
import { isInSight, isRendered } from "../model/visibility.js";
import type { Verdict } from "../types.js";
import {
  chipsBefore,
  chipsInBoxOf,
  chosenIn,
  endsOfRange,
  faceOfDropdown,
  nameOfChoice,
  stateDrawnIn,
  thumbsIn,
  unshownChoicesOf,
  valueOfControl,
  valuesOfThumbs,
} from "./control-value.js";
import { cellText } from "./rows/cells.js";

const HIGHEST_LABEL = 3;
const LONGEST_GROUP = 200;
const TALLEST_SETTING = 100;
const TALLEST_ENTRY = 150;

function isChoiceBeside(choice: Element): boolean {
  const startsPointer = getComputedStyle(parentOf(choice) ?? choice).cursor !== "pointer";
  return startsPointer && neighboursOf(choice).some((other) => getComputedStyle(other).cursor === "pointer");
}

function holdsDropdown(part: Element): boolean {
  return [part, ...descendants(part)].some((one) =>
    one.matches(":is([role=combobox], [aria-haspopup=listbox]):not(input)"),
  );
}

function textOfNode(node: Node): string {
  return node instanceof Element
    ? (node.matches(CELLS) ? cellText : seenTextOf)(node)
    : node instanceof Text
      ? collapse(node.data)
      : "";
}

/** `words` are those that found the element, if it is to be taken for a label. */
export function readValueNamed(element: Element, words: string | null): Verdict<string> {
  if (controlOf(element).matches("textarea") && !isRendered(controlOf(element)))
    return { refusal: "its field is hidden, and may hold an old text. Name the editor that shows it" };
  const [own, text] = [valueOfControl(element), textOfNode(element)];
  const labelled = words !== null && own === undefined ? fieldLabelledBy(element) : undefined;
  if (labelled && !isInside(element, labelled)) return readValueNamed(labelled, null);
  const ends = words === null ? undefined : endsOfRange(controlOf(element), words);
  if (ends) return { value: ends };
  const shown = own === "" ? chipsBefore(controlOf(element)) || chipsInBoxOf(controlOf(element)) : own;
  const held = unshownChoicesOf(controlOf(element), shown ?? text) ?? shown;
  if (held !== undefined) return { value: held };
  const face = faceOfDropdown(element);
  if (face !== undefined) return { value: face };
  // A custom element may tell its state only to the page's own scripts.
  const isMute =
    /^(radiogroup|slider)$/.test(element.role ?? "") ||
    (controlOf(element) !== element && !textOfNode(controlOf(element)));
  if (isMute && !controlOf(element).matches("button"))
    return { refusal: "its control does not tell what it holds. A screenshot shows it" };
  const inside = words === null ? undefined : valueAfterOwnText(element, words);
  if (inside !== undefined) return { value: inside };
  const fit = words === null ? undefined : fitOf(plainOf(text), plainOf(words));
  const [, name = "", rest] = /^([^:]+):\s+(.+)$/s.exec(text) ?? [];
  if (rest && words !== null && fitOf(plainOf(name), plainOf(words)) === "whole") return { value: rest };
  if (!fit || (fit !== "whole" && /\d/.test(text))) return { value: text };
  if (fit === "words") return { value: text };
  const entry = element.closest("[role=treeitem], [role=option]");
  if (entry?.hasAttribute("aria-checked")) return readValueNamed(entry.querySelector(CHECKABLES) ?? entry, null);
  const cell = closest(element, (one) => one.matches(CELLS));
  const table = cell && tableOf(cell);
  const under = cell && cellUnderLabel(cell);
  if (under) return { value: cellText(under) };
  const column = table ? [...table.querySelectorAll(CELLS)].filter((one) => columnHeaderOf(one) === cell) : [];
  if (column.length > 1)
    return { refusal: `it is a column of ${column.length} rows. Name one, as in "ROW >> ${text}", or use rows` };
  if (column[0]) return { value: cellText(column[0]) };
  if (cell?.parentElement && isRowOfHeaders(cell.parentElement))
    return { refusal: `it is the header of a column. Name a row, as in "ROW >> ${text}", or use rows` };
  if (!cell && element.closest("[role=grid], [role=treegrid]")?.querySelector("[role=gridcell]"))
    return { refusal: "it is the header of a grid whose cells stand in no rows. A screenshot shows them" };
  const below = cell ? undefined : boxUnderLabel(element);
  if (below) return { value: textOfNode(below) };
  const beside = isMenuLink(element) && fit === "whole" ? undefined : valueBeside(element, text);
  const state = stateOfSwitchWith(element);
  const parts = [beside, state].filter((part) => part !== undefined);
  return parts.length > 0 ? { value: parts.filter(Boolean).join(" · ") } : { refusal: "no value stands beside it" };
}

/** A label may be a bare text in the element that holds its control. */
function valueAfterOwnText(holder: Element, words: string): string | undefined {
  const part = holder.childElementCount === 1 ? holder.firstElementChild : null;
  if (!part || !isWholeName(plainOf(ownTextOf(holder)), plainOf(words))) return undefined;
  const thumbs = thumbsIn(part);
  return thumbs.length > 0 ? valuesOfThumbs(thumbs) : chosenIn(part);
}

function isRowOfHeaders({ children }: Element): boolean {
  return children.length > 1 && [...children].every((cell) => cell.matches("th, [role=columnheader]"));
}

/** In a table whose rows of labels and of values take turns. */
function cellUnderLabel(cell: Element): Element | undefined {
  const row = cell.parentElement;
  const values = row?.nextElementSibling;
  if (!row || !values || !isRowOfHeaders(row) || isRowOfHeaders(values)) return undefined;
  const others = [row.previousElementSibling?.previousElementSibling, values.nextElementSibling];
  const takesTurns = others.some((other) => other?.querySelector("th") && !other.querySelector("td"));
  return takesTurns && values.childElementCount === row.childElementCount
    ? values.children[[...row.children].indexOf(cell)]
    : undefined;
}

/** The same for plain boxes: a line of labels in one style, over a line of values in another. */
function boxUnderLabel(label: Element): Element | undefined {
  const box = lineageOf(label, HIGHEST_LABEL).find((one) => childCountOf(one.parentElement) > 1);
  const [labels, values] = [box?.parentElement, box?.parentElement?.nextElementSibling].map((row) => [
    ...(row?.children ?? []),
  ]) as [Element[], Element[]];
  const under = values[labels.indexOf(box as Element)];
  if (!box || !under || labels.length !== values.length || textOfNode(box) !== textOfNode(label)) return undefined;
  const styleOf = (part: Element) => {
    const { font, color } = getComputedStyle([part, ...descendants(part)].find((one) => ownTextOf(one)) ?? part);
    return `${font} ${color}`;
  };
  const isOver = (one: Element, at: number) => {
    const [above, own] = [one, values[at] as Element].map((part) => part.getBoundingClientRect()) as [DOMRect, DOMRect];
    return (
      Math.abs(above.left - own.left) < 3 &&
      own.top >= above.bottom - 1 &&
      Math.abs(above.top - box.getBoundingClientRect().top) < 3
    );
  };
  const isLabel = (one: Element, at: number) =>
    styleOf(one) === styleOf(label) && styleOf(values[at] as Element) !== styleOf(label) && !/\d/.test(one.textContent);
  return labels.every(isOver) && labels.every(isLabel) ? under : undefined;
}

/** A setting may have a description under its name, and its switch at the end of the line. */
function stateOfSwitchWith(label: Element): string | undefined {
  const group = lineageOf(parentOf(label), HIGHEST_LABEL).find((one) => one.querySelector(`${FIELDS}, [role=switch]`));
  const [only, second] = group?.querySelectorAll(`${FIELDS}, [role=switch]`) ?? [];
  const isOneLine = (group?.getBoundingClientRect().height ?? 0) < TALLEST_SETTING;
  return only?.role === "switch" && !second && isOneLine ? valueOfControl(only) : undefined;
}

/** Links and buttons beside a field only help to fill it. */
function valueInCell(cell: Element): string {
  const [field, second] = [...cell.querySelectorAll(FIELDS)].filter((one) => isInSight(one));
  const isSaid = (one: Element) => ownTextOf(one) !== "" && !one.closest("a, button, select, textarea");
  const isAlone = field && !second && !isCheckable(field) && ![cell, ...descendants(cell)].some(isSaid);
  return (isAlone ? valueOfControl(field) : undefined) ?? cellText(cell);
}

/** An entry of a list may have a subtitle under its name, and its value at the end of the line. */
function textAtEndOfEntry(title: Element): string {
  const [entry, block] = [recordOf(title), parentOf(title)];
  if (!entry || !block || entry.getBoundingClientRect().height > TALLEST_ENTRY || !title.matches(HEADINGS)) return "";
  const part = lineageOf(block, HIGHEST_LABEL).find((one) => one.nextElementSibling && isInside(parentOf(one), entry));
  const end = part?.nextElementSibling;
  const isOnLine = part && end && end.getBoundingClientRect().top < part.getBoundingClientRect().bottom;
  return end && isOnLine && !end.matches("a, button") ? textOfNode(end) : "";
}

/** Up to the next cell that is a label too. An empty one keeps its place. */
function textOfCellsAfter(label: Element): string {
  const cells = [...(label.parentElement?.children ?? [])];
  const later = cells.slice(cells.indexOf(label) + 1);
  const isLikeLabel = (one: Element | undefined) =>
    one?.localName === label.localName && one.className === label.className;
  const isLabel = (one: Element, at: number) =>
    at > 0 && ((one.localName === "th" && later[at - 1]?.localName === "td") || cellText(one).endsWith(":"));
  const end = isLikeLabel(later[1]) && !isLikeLabel(later[0]) ? 1 : later.findIndex(isLabel);
  const own = end < 0 ? later : later.slice(0, end);
  const answers = own.flatMap((cell) => (seenTextOf(cell) ? [] : outermost(cell, RADIOS)));
  if (answers.length > 1 && answers.length === own.length && answers.every(nameOfChoice))
    return answers
      .filter((one) => tickOf(one) === "[x]")
      .map(nameOfChoice)
      .join(", ");
  return own
    .map(valueInCell)
    .join(" | ")
    .replace(/( \| )+$/, "")
    .trimStart();
}

function valueBeside(element: Element, text: string): string | undefined {
  for (const label of lineageOf(element, HIGHEST_LABEL + 1)) {
    const siblings = childrenOf(parentOf(label) ?? label);
    const texts = siblings.map(textOfNode);
    const at = siblings.indexOf(label);
    const [before, after] = [texts.slice(0, at), texts.slice(at + 1)].map((some) =>
      some.filter((one) => /[^\s:]/.test(one)),
    ) as [string[], string[]];
    const part = label.nextElementSibling;
    const isOnlyLabel = textOfNode(label) === text;
    const chosen = part && isOnlyLabel ? (chosenIn(part) ?? stateDrawnIn(part)) : undefined;
    if (chosen !== undefined) return chosen;
    if (part && !textOfNode(part) && isOnlyLabel && holdsDropdown(part)) return "";
    const thumbs = part && !textOfNode(part) && isOnlyLabel ? thumbsIn(part) : [];
    if (thumbs.length > 0) return valuesOfThumbs(thumbs) || undefined;
    const [box, otherBox] = part && isOnlyLabel ? part.querySelectorAll(FIELDS) : [];
    if (box && !otherBox && isCheckable(box) && labelBeside(box.closest("label") ?? box)?.text === text)
      return valueOfControl(box);
    // What it labels is drawn, and what comes after that is another's.
    const isLabel = label.matches("label") || (element.matches("label") && isOnlyLabel);
    if (isLabel && part?.firstElementChild && !textOfNode(part) && isInSight(part)) return undefined;
    // The next chip or tab is no value of this one.
    if (getComputedStyle(label).cursor === "pointer" && !label.closest(`a, label, ${CELLS}`) && isChoiceBeside(label))
      return undefined;
    const isBlank = part && !part.hasChildNodes() && before.length + after.length === 0;
    if (
      isBlank &&
      (text.endsWith(":") || (part.localName === label.localName && isOneOfSeveral(parentOf(label) ?? label)))
    )
      return "";
    // A setting's key may stand over its label.
    const field = siblings.slice(at + 1).find((one) => one instanceof HTMLLabelElement)?.control;
    const ofField = field?.getAttribute("name")?.includes(text) ? valueOfControl(field) : undefined;
    if (ofField !== undefined) return ofField;
    if (label.matches(`${CELLS}, dt`) && after.length === 0 && label.nextElementSibling) return "";
    if (label.matches("dt") && label.nextElementSibling?.matches("dd")) return textOfNode(label.nextElementSibling);
    if (before.length + after.length === 0) continue;
    const isDeclared = label.matches(`dt, label, ${HEADINGS}`) || text.endsWith(":");
    if (label.matches(CELLS) && after.length > 0) return textOfCellsAfter(label);
    if (after[0] && (isDeclared || before.length + after.length === 1))
      return [after[0].replace(/^:\s*/, ""), textAtEndOfEntry(label)].filter(Boolean).join(" · ");
    // A figure may stand over its label. Among more, the agent must see which is whose.
    const group = [...before.slice(-1), ...(before.length + after.length > 1 ? [text, ...after.slice(0, 1)] : [])];
    return group.map((one) => one.slice(0, LONGEST_GROUP).toWellFormed()).join(" · ");
  }
  return undefined;
}
