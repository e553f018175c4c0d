// What the step `get` answers: a control's value or state, a cell's text, or the value beside a label.
import { fitOf, plainOf } from "../find/phrases.js";
import { PLACEHOLDERS } from "../lexicon/classes.js";
import { switchPositionOf } from "../model/appearance.js";
import { controlOf, FIELDS, isCheckable, isTextField } from "../model/controls.js";
import { boxOf } from "../model/field-box.js";
import { isOneOfSeveral, neighboursOf } from "../model/records.js";
import { selectBehind } from "../model/replaced-selects.js";
import { HEADINGS, roleOf } from "../model/roles.js";
import { seenNameOf } from "../model/seen-names.js";
import { holdsSecret, isSensitive } from "../model/sensitive.js";
import { collapse, isLigature } from "../model/spelling.js";
import { isMixed, valueOf } from "../model/states.js";
import { CELLS, columnHeaderOf, tableOf } from "../model/tables.js";
import { innerTextOf, ownTextOf, seenTextOf, tickOf } from "../model/text.js";
import { childrenOf, closest, descendants, lineageOf, parentOf } from "../model/tree.js";
import { isInSight, isRendered, isVisible } from "../model/visibility.js";
import type { Verdict } from "../types.js";
import { cellText } from "./rows/cells.js";

const HIGHEST_LABEL = 3;
const LONGEST_GROUP = 200;
const TALLEST_SETTING = 100;
const DROPDOWN_FIELDS = "input:is([role=combobox], [aria-autocomplete], [aria-haspopup])";
const CHOICES = "input[type=radio]:not([role=radio] *), [role=radio], [aria-pressed]";
const REMOVERS = /[×✕✖]/g;

function valueOfControl(element: Element): string | undefined {
  const control = controlOf(element);
  if (isCheckable(control) || control.hasAttribute("aria-checked"))
    return isMixed(control) ? "partly checked" : tickOf(control) === "[x]" ? "checked" : "not checked";
  if (control.hasAttribute("aria-pressed")) return control.ariaPressed === "true" ? "pressed" : "not pressed";
  if (control.role === "radiogroup") return chosenIn(control);
  if (control instanceof HTMLSelectElement) return valueOfSelect(control);
  const behind = isTextField(control) && !isVisible(control, 2) ? selectBehind(control) : undefined;
  if (behind) return valueOfSelect(behind);
  if ((control as HTMLElement).isContentEditable) return innerTextOf(control);
  if (isTextField(control) && isSensitive(control) && !holdsSecret(control))
    return (control as HTMLInputElement).value && "[filled]";
  return valueOf(control, roleOf(control)) ?? (isTextField(control) ? "" : switchPositionOf(control));
}

/** A library that draws the dropdown may leave its options without a text, or with markup. */
function valueOfSelect(select: HTMLSelectElement): string {
  const labels = [...select.selectedOptions].map(({ label }) => label);
  const widget = isInSight(select) && select.ariaHidden !== "true" ? null : select.nextElementSibling;
  const isUnshown = [...select.selectedOptions].some(({ label, value }) => value !== "" && /^$|^<[^]*>$/.test(label));
  return widget && isUnshown ? collapse(seenTextOf(widget).replace(REMOVERS, " ")) : labels.join(", ");
}

/** Undefined unless the element holds a set of choices, and no other text. */
function chosenIn(group: Element): string | undefined {
  const choices = [...group.querySelectorAll(CHOICES)];
  const names = choices.map((one) => seenNameOf(one, roleOf(one)).text);
  const rest = names.reduce((text, name) => text.replace(name, ""), seenTextOf(group));
  if (choices.length < 2 || (group.role !== "radiogroup" && /\p{L}/u.test(rest.replaceAll("[x]", ""))))
    return undefined;
  const isChosen = (one: Element) => one.ariaPressed === "true" || tickOf(one) === "[x]";
  const chosen = names.filter((_, at) => isChosen(choices[at] as Element));
  // A rating checks all its stars up to the chosen one.
  return new Set(names).size === 1 && chosen.length > 1 ? `${chosen.length} of ${names.length}` : chosen.join(", ");
}

/** A field for tags is empty, and what it holds stands before it in its list. */
function chipsBefore(field: Element): string {
  const item =
    field.matches("input") && field.parentElement?.matches("li:last-child") ? field.parentElement : undefined;
  const chips = [...(item?.parentElement?.children ?? [])].filter((one) => one !== item);
  const isChip = (one: Element) =>
    !one.querySelector("input, select, textarea") && one.querySelector("a, button, [role=button]");
  return chips.every(isChip) && item?.textContent?.trim() === ""
    ? chips.map((one) => collapse(seenTextOf(one).replace(REMOVERS, ""))).join(", ")
    : "";
}

/** The same for the filter of a dropdown, whose box shows what is chosen. */
function chipsInBoxOf(field: Element): string {
  const isFilter =
    field.matches(DROPDOWN_FIELDS) || (field.matches("input") && getComputedStyle(field).cursor === "pointer");
  const parts = isFilter ? descendants(boxOf(field)) : [];
  const isChip = (part: Element) =>
    /[\p{L}\p{N}]/u.test(ownTextOf(part)) &&
    isInSight(part) &&
    !isLigature(ownTextOf(part), getComputedStyle(part)) &&
    !part.closest(`label:not(:has(input)), legend, [role=option], [aria-live], ${PLACEHOLDERS}`);
  return parts.filter(isChip).map(ownTextOf).join(", ");
}

function thumbsIn(holder: Element): Element[] {
  return descendants(holder).filter((one) => roleOf(one) === "slider");
}

function valuesOfThumbs(thumbs: Element[]): string {
  return thumbs.map((one) => valueOf(one, "slider")).join(" – ");
}

function isChoiceBeside(choice: Element): boolean {
  const startsPointer = getComputedStyle(parentOf(choice) ?? choice).cursor !== "pointer";
  return startsPointer && neighboursOf(choice).some((other) => getComputedStyle(other).cursor === "pointer");
}

/** Both values of a slider with two thumbs, unless the words are the name of only one. */
function endsOfRange(control: Element, words: string): string | undefined {
  const track =
    roleOf(control) === "slider"
      ? lineageOf(parentOf(control), HIGHEST_LABEL).find((one) => thumbsIn(one).length > 1)
      : undefined;
  const thumbs = track && !/\p{L}/u.test(plainOf(seenTextOf(track)).replace(plainOf(words), "")) ? thumbsIn(track) : [];
  const [first, second] = thumbs.map((one) => one.getBoundingClientRect());
  const named = thumbs.filter((one) => fitOf(plainOf(seenNameOf(one, "slider").text), plainOf(words)) === "whole");
  const isOnOneTrack = first && second && (Math.abs(first.top - second.top) < 2 || !thumbs[0]?.matches("input"));
  return thumbs.length === 2 && isOnOneTrack && (named.length !== 1 || !thumbs[0]?.ariaLabel)
    ? valuesOfThumbs(thumbs)
    : undefined;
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
  const ends = words === null ? undefined : endsOfRange(controlOf(element), words);
  if (ends) return { value: ends };
  if (own !== undefined) return { value: own || chipsBefore(controlOf(element)) || chipsInBoxOf(controlOf(element)) };
  const inside = words === null ? undefined : valueAfterOwnText(element, words);
  if (inside !== undefined) return { value: inside };
  const fit = words === null ? undefined : fitOf(plainOf(text), plainOf(words));
  const [, name = "", rest] = /^([^:]+):\s+(.+)$/s.exec(text) ?? [];
  if (rest && words !== null && fitOf(plainOf(name), plainOf(words)) === "whole") return { value: rest };
  if (!fit || (fit !== "whole" && /\d/.test(text))) return { value: text };
  if (fit === "words") return { value: text };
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
  const beside = valueBeside(element, text);
  const state = stateOfSwitchWith(element);
  const parts = [beside, state].filter((part) => part !== undefined);
  return parts.length > 0 ? { value: parts.filter(Boolean).join(" · ") } : { refusal: "no value stands beside it" };
}

/** A label may be a bare text in the element that holds its control. */
function valueAfterOwnText(holder: Element, words: string): string | undefined {
  const part = holder.childElementCount === 1 ? holder.firstElementChild : null;
  if (!part || !/whole|nearly/.test(fitOf(plainOf(ownTextOf(holder)), plainOf(words)) ?? "")) return undefined;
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

/** A setting may have a description under its name, and its switch at the end of the line. */
function stateOfSwitchWith(label: Element): string | undefined {
  const group = lineageOf(parentOf(label), HIGHEST_LABEL).find((one) => one.querySelector(`${FIELDS}, [role=switch]`));
  const [only, second] = group?.querySelectorAll(`${FIELDS}, [role=switch]`) ?? [];
  const isOneLine = (group?.getBoundingClientRect().height ?? 0) < TALLEST_SETTING;
  return only?.role === "switch" && !second && isOneLine ? valueOfControl(only) : undefined;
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
  return own
    .map(cellText)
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
    const chosen = part && textOfNode(label) === text ? chosenIn(part) : undefined;
    if (chosen !== undefined) return chosen;
    const thumbs = part && !textOfNode(part) && textOfNode(label) === text ? thumbsIn(part) : [];
    if (thumbs.length > 0) return valuesOfThumbs(thumbs);
    // The next chip or tab is no value of this one.
    if (getComputedStyle(label).cursor === "pointer" && !label.closest(`a, label, ${CELLS}`) && isChoiceBeside(label))
      return undefined;
    const isBlank = part && !part.hasChildNodes() && before.length + after.length === 0;
    if (
      isBlank &&
      (text.endsWith(":") || (part.localName === label.localName && isOneOfSeveral(parentOf(label) ?? label)))
    )
      return "";
    const next = siblings.slice(at + 1).find(textOfNode);
    // A setting's key may stand over its label.
    const field = next instanceof HTMLLabelElement ? next.control : null;
    const ofField = field?.getAttribute("name")?.includes(text) ? valueOfControl(field) : undefined;
    if (ofField !== undefined) return ofField;
    if (label.matches(`${CELLS}, dt`) && after.length === 0 && label.nextElementSibling) return "";
    if (label.matches("dt") && label.nextElementSibling?.matches("dd")) return textOfNode(label.nextElementSibling);
    if (before.length + after.length === 0) continue;
    const isDeclared = label.matches(`dt, label, ${HEADINGS}`) || text.endsWith(":");
    if (label.matches(CELLS) && after.length > 0) return textOfCellsAfter(label);
    if (after[0] && (isDeclared || before.length + after.length === 1)) return after[0].replace(/^:\s*/, "");
    // A figure may stand over its label. Among more, the agent must see which is whose.
    const group = [...before.slice(-1), ...(before.length + after.length > 1 ? [text, ...after.slice(0, 1)] : [])];
    return group.map((one) => one.slice(0, LONGEST_GROUP).toWellFormed()).join(" · ");
  }
  return undefined;
}
