// Takes the focus from a field for a moment, so that its page says what it makes of the text.
import { TAGS_FIELD_CLASS } from "../lexicon/classes.js";
import { ADDS_OR_SEEKS, MAIN_ACTION, REMOVAL } from "../lexicon/words.js";
import { DRAWN_FILTERS } from "../model/controls.js";
import { boxOf } from "../model/field-box.js";
import { countOfPresses, fieldTextOf, lastTypedField } from "../model/input.js";
import { DIALOGS, innermostHitAt, isPlaced } from "../model/layers.js";
import { referredBy } from "../model/names.js";
import { serialOf } from "../model/nodes.js";
import { selectBehind } from "../model/replaced-selects.js";
import { HEADINGS } from "../model/roles.js";
import { isOtherNumber } from "../model/spelling.js";
import { ownTextOf } from "../model/text.js";
import { closest, descendants, focusedElement, isInside, lineageOf, parentOf, precedes } from "../model/tree.js";
import { isVisible } from "../model/visibility.js";
import type { Serial } from "../types.js";
import { keepsOldValue } from "./kept-values.js";
import { presentFormOf } from "./redrawn.js";

const HIGHEST_CHIP = 4;
const LEAST_DAYS = 12;
const HIGHEST_MONTH = 5;
const FARTHEST_CALENDAR = 120;
const DAYS_OF_EVERY_MONTH = Array.from({ length: 19 }, (_, at) => at + 10).join("");
const SUGGESTING = "[role=combobox], [aria-autocomplete], [aria-expanded], [list]";

const FILTERS = `input:is([role=combobox], [aria-autocomplete=list], [aria-autocomplete=both], [role=combobox] *), ${DRAWN_FILTERS}`;
const LIST_GAP = 16;

const DROPPED =
  "the field that was filled drops the text when it is left, so this was not pressed. It may want more digits, or one of its suggestions";
const NOT_TAKEN =
  "the field that was filled shows the text, but its form would send the value that it had before, so this was not pressed. Empty it and use type, or choose with select";
const NO_TAG_YET =
  "the text in the field for tags has not become a tag, so this was not pressed. Press Enter in that field, or choose with select. To go on as it is, click again";

/** With `needsTab` it has stayed, since a picker that was not opened takes a date only from the keys. */
type Leaving = "stayed" | "forGood" | "forNow" | "needsTab";

/** These have been seen without the focus. An inline editor opens with the focus, and ends with its loss. */
const rested = new WeakSet<Element>();

/** Left ahead of a press. Its page may drop the text only when something else takes the focus. */
let leftEarly: { field: Element; presses: number } | undefined;

export function noteIfResting(field: Element): void {
  if (focusedElement() !== field) rested.add(field);
}

function isPartOfForm({ labels, form }: HTMLInputElement): boolean {
  return (
    Boolean(labels?.length) || (form !== null && form.querySelectorAll("input, textarea, select, button").length > 1)
  );
}

/** A filter may be placed over the text in its box, which makes no layer. */
function isInOtherLayer(element: Element, field: Element): boolean {
  const own = closest(isPlaced(field) ? boxOf(field) : field, isPlaced);
  return isVisible(element) && closest(element, isPlaced) !== own;
}

function isGridOfDaysOpen(field: Element): boolean {
  return [...document.querySelectorAll("table, [role=grid]")].some(
    (one) => one.querySelectorAll("td, [role=gridcell]").length >= LEAST_DAYS && isInOtherLayer(one, field),
  );
}

/** Whatever its markup, a calendar counts the days, in a popup at its field. */
function isMonthOpenAt(field: Element): boolean {
  const own = field.getBoundingClientRect();
  const isNear = ({ top, bottom, left, right }: DOMRect) =>
    Math.max(top - own.bottom, own.top - bottom, left - own.right, own.left - right) < FARTHEST_CALENDAR;
  const days = document.evaluate(
    "//*[text()[normalize-space()='28']]",
    document,
    null,
    XPathResult.ORDERED_NODE_SNAPSHOT_TYPE,
  );
  for (let index = 0; index < days.snapshotLength; index++) {
    const day = days.snapshotItem(index) as Element;
    if (!isInOtherLayer(day, field)) continue;
    for (const at of lineageOf(parentOf(day), HIGHEST_MONTH))
      if (at.textContent?.replace(/\s/g, "").includes(DAYS_OF_EVERY_MONTH) && isNear(at.getBoundingClientRect()))
        return true;
  }
  return false;
}

/** Where a press does nothing. The dialog's own element may be the backdrop, which closes it. */
export function titleOfDialogAround(part: Element): Element | undefined {
  const dialog = closest(part, (one) => one.matches(DIALOGS));
  const titles = dialog ? [...referredBy(dialog, "labelledby"), ...dialog.querySelectorAll(HEADINGS)] : [];
  return titles.find((title) => isInside(title, dialog as Element) && !title.closest("a, button, label"));
}

/** Some calendars and lists close only at a press elsewhere, and then put back a text that they cannot read. That must not be the press on Save. */
function pressBeside(field: HTMLInputElement, hasRested: boolean): void {
  const place =
    field.form ?? (!hasRested ? undefined : closest(field, isPlaced) ? titleOfDialogAround(field) : document.body);
  for (const type of ["mousedown", "mouseup"])
    place?.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, composed: true }));
}

/** A popover closes when the focus leaves it, so the focus goes where a press on its background would put it. */
export function takeFocusFrom(field: HTMLElement): void {
  const holder = closest(parentOf(boxOf(field)), (one) => one.matches("[tabindex='-1']:not(main, [role=main])"));
  if (holder instanceof HTMLElement && closest(holder, isPlaced)) holder.focus({ preventScroll: true });
  if (focusedElement() === field) field.blur();
}

/**
 * Leaves a field with an open calendar, and with `mayDecide` also a form's field that offers no suggestions.
 * A grid of days would open again with the focus, and cover the next field, so that one is left for good.
 */
export function leaveField(element: Element, isDate: boolean, mayDecide: boolean): Leaving {
  const field = element as HTMLInputElement;
  if (focusedElement() !== field) return "stayed";
  const isForGood = isDate && isGridOfDaysOpen(field);
  const [hasRested, isInForm] = [rested.has(field), isPartOfForm(field)];
  const isSafe =
    (mayDecide && hasRested && isInForm && !field.matches(SUGGESTING)) ||
    ((hasRested || isInForm) && isMonthOpenAt(field));
  const isInClosedPicker =
    isDate && hasRested && parentOf(field)?.closest("[aria-haspopup=dialog][aria-expanded=false]");
  if (!isForGood && !isSafe) return isInClosedPicker ? "needsTab" : "stayed";
  if (isForGood) pressBeside(field, hasRested);
  takeFocusFrom(field);
  return isForGood ? "forGood" : "forNow";
}

export function returnToField(field: Element): void {
  (presentFormOf(field) as HTMLElement | undefined)?.focus();
}

/** The dropdown's field that has the focus. It may keep typed text only until it is left. */
export function focusedDropdownField(): Serial | null {
  const field = focusedElement();
  const isFilter = field?.matches(FILTERS) || (field?.localName === "input" && selectBehind(field));
  return field && (isFilter || hasListOpen(field)) ? serialOf(field) : null;
}

/** Whatever its markup, a list of suggestions hangs from its field's box, and begins where that does. */
function hasListOpen(field: Element): boolean {
  if (!(field instanceof HTMLInputElement) || field.type !== "text" || !rested.has(field)) return false;
  const { left, top, bottom } = boxOf(field).getBoundingClientRect();
  return [bottom + LIST_GAP, top - LIST_GAP].some((y) => {
    const layer = closest(innermostHitAt(field, { x: left + LIST_GAP, y }) ?? null, isPlaced);
    return layer && !isInside(field, layer) && Math.abs(layer.getBoundingClientRect().left - left) < LIST_GAP;
  });
}

/** It is a part of the field's widget, or one of its suggestions. */
function belongsTo(field: Element, next: Element): boolean {
  return (
    isInside(next, boxOf(field)) ||
    isInOtherLayer(next, field) ||
    next.closest("[role=option], [role=listbox], [role=menu], [role=tree], [role=grid], li") !== null
  );
}

/** Leaves it as a press on `next` would, unless that belongs to it. */
export function leaveFor(field: Element, next: Element | null): boolean {
  if (next && belongsTo(field, next)) return false;
  pressBeside(field as HTMLInputElement, rested.has(field));
  takeFocusFrom(field as HTMLElement);
  leftEarly = { field, presses: countOfPresses() };
  return true;
}

/** Its form gets only the tags, and a text becomes one by a key. */
function isFieldOfTags(field: HTMLInputElement): boolean {
  const box = boxOf(field);
  const isMarked = lineageOf(field, HIGHEST_CHIP).some(
    (one) => isInside(one, box) && TAGS_FIELD_CLASS.test(one.getAttribute("class") ?? ""),
  );
  const isRemover = (part: Element) =>
    precedes(part, field) && (REMOVAL.test(part.ariaLabel ?? "") || /^[×✕✖]$/.test(ownTextOf(part)));
  const isSearch = field.matches("[type=search]:not([role=combobox]), :is(search, [role=search]) *");
  return !field.name && !isSearch && (isMarked || descendants(box).some(isRemover));
}

function sendsForm(button: Element): boolean {
  const text = button.textContent.trim() || (button as HTMLInputElement).value;
  const { type, form } = button as HTMLButtonElement;
  return !ADDS_OR_SEEKS.test(text) && (MAIN_ACTION.test(text) || (type === "submit" && Boolean(form)));
}

/** The result says why the press on a button must not go on, once the field that was just filled has been left for it. */
export function watchTypedText(pressed: Element): () => string | undefined {
  const field = lastTypedField();
  const button = pressed.closest("button, [type=submit], [role=button]");
  const isInUse = field === focusedElement() || (field === leftEarly?.field && leftEarly?.presses === countOfPresses());
  const isFollowed = field instanceof HTMLInputElement && isInUse && rested.has(field);
  if (!isFollowed || !field.value.trim() || !button || belongsTo(field, pressed)) return () => undefined;
  const text = field.value.trim();
  const needsKey = sendsForm(button) && isFieldOfTags(field);
  // A field for tags makes a chip of it.
  const isBeside = () =>
    lineageOf(field, HIGHEST_CHIP)
      .at(-1)
      ?.textContent.includes(text.split(/[,;]/)[0] ?? "");
  return () => {
    if (!isVisible(field)) return undefined;
    if (field.value === "") return isBeside() ? undefined : DROPPED;
    if (isOtherNumber(text, field.value))
      return `the field that was filled holds ${fieldTextOf(field) || "another number"} once it is left, so this was not pressed. To go on with that, click again`;
    if (needsKey) return NO_TAG_YET;
    return sendsForm(button) && keepsOldValue(field) ? NOT_TAKEN : undefined;
  };
}
