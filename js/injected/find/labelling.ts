// Whether a text stands for a field, a box or a list that the page has not tied to it.
import { cached } from "../model/cache.js";
import { FIELD_ROLES, HEADINGS } from "../model/roles.js";
import { isOneOfSeveral, isSameKind, recordOf } from "../model/records.js";
import { closest, isInside, lineageOf, precedes } from "../model/tree.js";
import type { Wanted } from "../types.js";
import { rowOf, type Thing, thingsByElement, thingsOnPage } from "./things.js";

/** A record may wrap what it holds. */
export const HIGHEST_WRAPPER = 2;

function isBetween(element: Element, one: Element, other: Element): boolean {
  const isApart = [one, other].every((end) => !isInside(element, end) && !isInside(end, element));
  return isApart && precedes(one, element) === precedes(element, other);
}

function shareARecord(text: Element, field: Element): boolean {
  const shared = closest(field, (one) => isInside(text, one));
  return lineageOf(shared, HIGHEST_WRAPPER).some(isOneOfSeveral);
}

const countsOfNames = cached(() => {
  const counts = new Map<string, number>();
  for (const { line, name } of thingsOnPage()) {
    const key = `${line.role} ${name}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
});

/** One that has a label of its own is not that of another text, unless both are on one line of a record. */
export function isFreeFor(texts: Element[], { element, name, line }: Thing, wanted: Wanted): boolean {
  // "On" and "Off" are on every switch.
  const isCaption = () => (countsOfNames().get(`${line.role} ${name}`) ?? 0) > 1;
  const isLabelled = line.nameFrom === "label" || (wanted === "box" && line.nameFrom === "contents" && !isCaption());
  const record = (wanted === "box" && recordOf(element)) || closest(element, isOneOfSeveral);
  const isInRecord = (text: Element) => rowOf(text) === line.row && record && isInside(text, record);
  return !name || !isLabelled || texts.some(isInRecord);
}

/** On its line, or with no other field between them. A box that has a name, or lies beyond a button, must share the text's record. */
export function standsWith(text: Element, field: Element, wanted: Wanted): boolean {
  const isOnLine = rowOf(text) === rowOf(field);
  const record = recordOf(field);
  if (isOnLine && (wanted === "box" ? record && isInside(text, record) : !text.closest(HEADINGS))) return true;
  const between = thingsOnPage().filter(({ element, line }) => line.actionable && isBetween(element, text, field));
  // A label may follow its field, but only at once.
  if (wanted !== "box" && precedes(field, text) && !isInside(field, text))
    return between.length === 0 && !text.closest("a, button, [role=button]");
  // A title does not reach past the label of the field under it.
  const isLabelBetween = ({ element }: Thing) => element.localName === "label" && isBetween(element, text, field);
  if (wanted !== "box")
    return (
      !between.some(({ line }) => FIELD_ROLES.test(line.role)) &&
      !(text.closest(HEADINGS) && thingsOnPage().some(isLabelBetween))
    );
  if (between.some(({ line }) => /^(checkbox|radio|switch)$/.test(line.role))) return false;
  if (isOnLine) return true;
  const isControl = Boolean(thingsByElement().get(text)?.line.actionable);
  return shareARecord(text, field) || (between.length === 0 && !isControl && !thingsByElement().get(field)?.name);
}

/** Where titles and their parts follow each other, each has only the part after it. */
export function isTitleOf(text: Element, list: Element): boolean {
  const title = closest(text, (one) => Boolean(one.parentElement?.contains(list)));
  const siblings = [...(title?.parentElement?.children ?? [])].filter((one) => title && isBetween(one, title, list));
  const isRival = (one: Element) =>
    title && isSameKind(title, one) && one.childElementCount === title.childElementCount;
  return !siblings.some(isRival) || siblings.every(isRival);
}
