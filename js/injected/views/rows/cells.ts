// The text that `rows()` gives for a cell.
import { RANGE_AT_END, SAYS_RANGE } from "../../lexicon/words.js";
import { switchPositionIn } from "../../model/appearance.js";
import { columnHeaderOf } from "../../model/tables.js";
import { boxDrawnBy, CHECKABLES, FIELDS, isCheckable, isTextField } from "../../model/controls.js";
import { iconAloneIn, iconNameOf } from "../../model/icons.js";
import { labelsOfControl } from "../../model/labels.js";
import { isPlaced } from "../../model/layers.js";
import { roleOf } from "../../model/roles.js";
import { seenNameOf } from "../../model/seen-names.js";
import { collapse, isLigature } from "../../model/spelling.js";
import { valueOf } from "../../model/states.js";
import { innerTextOf, ownTextOf, seenTextOf, seenTextWithout, tickOf } from "../../model/text.js";
import { closest, descendants, outermost } from "../../model/tree.js";
import { isInSight, isRendered, isUnseenText } from "../../model/visibility.js";

const BOXES = `${CHECKABLES}, button[aria-checked]`;
const TOOLS = "a, button, [role=button]";
const MENU_SIGN = /^[⋮⋯︙] ?| ?[⋮⋯︙]$/g;
export const STARS = "input[type=radio], [role=radio]";

/** Stars are radio buttons whose names only a screen reader is told. The chosen one is the value. */
export function ratingIn(cell: Element): string | undefined {
  const stars = cell.childElementCount > 0 ? [...cell.querySelectorAll(STARS)] : [];
  const isWritten = (part: Element) => /[\p{L}\p{N}]/u.test(ownTextOf(part)) && isInSight(part);
  if (stars.length < 3 || [cell, ...descendants(cell)].some(isWritten)) return undefined;
  const chosen = stars.findLast((star) => tickOf(star) === "[x]");
  const isNamed = (star: Element) => /\d/.test(seenNameOf(star, "radio").text);
  return stars.every(isNamed) ? (chosen ? seenNameOf(chosen, "radio").text : "") : undefined;
}

/** A box's label may be all the text of its cell: one that nobody sees, or the same in each row. */
function stateOfLabelledBox(cell: Element, text: string): string | undefined {
  const [box, second] = cell.childElementCount > 0 ? outermost(cell, BOXES) : [];
  const [label] = box && !second ? labelsOfControl(box) : [];
  if (!box || !label || text.replace(tickOf(box), "").trim() !== seenTextOf(label).replace(tickOf(box), "").trim())
    return undefined;
  const isWritten = (part: Element) => ownTextOf(part) !== "" && isInSight(part) && !isUnseenText(part);
  if (![label, ...descendants(label)].some(isWritten)) return tickOf(box);
  const row = cell.parentElement;
  const inNextRow = (row?.nextElementSibling ?? row?.previousElementSibling)?.children[
    [...(row?.children ?? [])].indexOf(cell)
  ];
  return !label.contains(box) && inNextRow && seenTextOf(inNextRow) === text ? `${tickOf(box)} ${text}` : undefined;
}

/** A grid gives the cell that is chosen a button for its menu. */
function withoutMenuSign(cell: Element, text: string): string {
  const rest = text.replace(MENU_SIGN, "");
  const isMenu = (button: Element) => /^[⋮⋯︙]$/.test(button.textContent.trim());
  return rest && rest !== text && [...cell.querySelectorAll("button, [role=button]")].some(isMenu) ? rest : text;
}

/** The icons that clear a field or open its list are no part of its value. */
function fieldAmongIcons(cell: Element): Element | undefined {
  const [field, second] = cell.querySelector("button") ? cell.querySelectorAll(FIELDS) : [];
  const isWritten = (part: Element) => ownTextOf(part) !== "" && isInSight(part);
  const isAlone = field && !second && isTextField(field) && ![cell, ...descendants(cell)].some(isWritten);
  return isAlone ? field : undefined;
}

/** A cell's editor may lie over its text. */
function editorOver(cell: Element): Element | undefined {
  const field = cell.lastElementChild;
  if (!field?.matches("input, textarea") || !isTextField(field) || !isPlaced(field)) return undefined;
  return field.clientWidth > cell.clientWidth * 0.8 && isInSight(field) ? field : undefined;
}

/** A row's tools wait for the pointer, faded out or parked off the page, and may tell a screen reader more than they show. */
function unseenToolsIn(cell: Element): Element[] {
  const tools = cell.childElementCount > 0 ? [...cell.querySelectorAll(TOOLS)] : [];
  const isFaded = (part: Element) => getComputedStyle(part).opacity === "0";
  const isParked = (part: Element) =>
    getComputedStyle(part).position !== "static" &&
    Math.abs(part.getBoundingClientRect().left - cell.getBoundingClientRect().left) > 2 * innerWidth;
  return tools.flatMap((tool) => {
    const holder = closest(tool, (one) => one === cell || isFaded(one) || isParked(one));
    return holder && holder !== cell ? holder : descendants(tool).filter(isUnseenText);
  });
}

export function cellText(cell: Element): string {
  const rating = ratingIn(cell);
  if (rating !== undefined) return rating;
  const [holder, unseen] = [fieldAmongIcons(cell) ?? editorOver(cell) ?? cell, unseenToolsIn(cell)];
  const text = (unseen.length > 0 && seenTextWithout(unseen, holder)) || seenTextOf(holder);
  // A space without width only gives an empty cell its height.
  if (/\P{Cf}/u.test(text)) return stateOfLabelledBox(cell, text) ?? withoutMenuSign(cell, text);
  // A link that goes nowhere opens an editor for what it shows.
  const editor = cell.childElementCount === 1 ? cell.querySelector(":scope > a[href='#']") : null;
  const icon = iconAloneIn(editor ?? cell);
  if (icon) return iconNameOf(icon);
  // A cell without text may still hold a state.
  const stateOf = (part: Element) =>
    isCheckable(part) || part.hasAttribute("aria-checked") ? tickOf(part) : (valueOf(part, roleOf(part)) ?? "");
  // A drawn box may keep a native one inside.
  const isOwn = (part: Element) =>
    isRendered(part) && !(isCheckable(part) && part.parentElement?.closest("[role=checkbox], [role=switch]"));
  const parts = [cell, ...descendants(cell)].filter(isOwn).map((part) => boxDrawnBy(part) ?? part);
  const states = collapse(parts.map(stateOf).join(" ")) || switchPositionIn(cell);
  const isDrawing = cell.firstElementChild !== null && !cell.querySelector("a, button, input, [role=button]");
  return states || (isDrawing ? collapse(cell.ariaLabel ?? "") : "");
}

/** Without a filter's options, what only a screen reader is told, such as "sorted ascending", the arrow that says the same, a tool that is one sign, or which rows are shown. */
export function headerText(cell: Element): string {
  const parts = descendants(cell);
  const unseen = parts.filter(isUnseenText);
  const without = (some: Element[], whole: string) =>
    collapse(some.reduce((rest, part) => rest.replace(collapse(innerTextOf(part)), ""), whole));
  const isIcon = (part: Element) =>
    isLigature(ownTextOf(part), getComputedStyle(part)) || (part.ariaHidden === "true" && !isInSight(part));
  const filters = parts.filter((part) => part.localName === "select" || isIcon(part));
  const text = without(filters, collapse(innerTextOf(cell).replace(/[\p{Private_Use}▲▼△▽▴▾↑↓↕⇅]/gu, "")));
  const ranges = parts.filter((part) => SAYS_RANGE.test(ownTextOf(part)));
  return withoutSignTools(without([...unseen, ...ranges], text).replace(RANGE_AT_END, ""), parts) || text;
}

/** Some show only while the pointer rests on the header, which would give its column two names. */
function withoutSignTools(text: string, parts: Element[]): string {
  const tools = parts.filter((part) => part.matches("a, button")).map((tool) => collapse(innerTextOf(tool)));
  const words = text.split(" ").filter((word) => /[\p{L}\p{N}]/u.test(word) || !tools.includes(word));
  return words.join(" ") || text;
}

/** Its own text, and the name that `rows` gives its column where other headers stand over it. */
export function namesOfHeader(header: Element): string[] {
  const { left, right } = header.getBoundingClientRect();
  const isOver = (cell: Element) => {
    const box = cell.getBoundingClientRect();
    return box.left <= left + 1 && box.right >= right - 1;
  };
  const texts = [headerText(header)];
  for (let row = header.parentElement?.previousElementSibling; row; row = row.previousElementSibling)
    texts.unshift(...[...row.children].filter(isOver).map(headerText).filter(Boolean));
  return [texts.at(-1) as string, texts.join(" / ")];
}

/** Empty outside a table that has headers. */
export function columnNameOf(element: Element): string {
  const header = columnHeaderOf(element);
  return header ? headerText(header) : "";
}
