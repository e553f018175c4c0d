// Whether a text stands for a field, a box or a list that the page has not tied to it.
import { cached } from "../model/cache.js";
import { FIELD_ROLES } from "../model/roles.js";
import { isOneOfSeveral, isSameKind, RECORDS } from "../model/records.js";
import { closest, lineageOf, precedes } from "../model/tree.js";
import type { Wanted } from "../types.js";
import { rowOf, type Thing, thingsByElement, thingsOnPage } from "./things.js";

/** A record may wrap what it holds. */
export const HIGHEST_WRAPPER = 2;

function isBetween(element: Element, one: Element, other: Element): boolean {
  const isApart = [one, other].every((end) => !end.contains(element) && !element.contains(end));
  return isApart && precedes(one, element) === precedes(element, other);
}

function shareARecord(text: Element, field: Element): boolean {
  const shared = closest(field, (one) => one.contains(text));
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
  const record = (wanted === "box" && element.closest(RECORDS)) || closest(element, isOneOfSeveral);
  const isInRecord = (text: Element) => rowOf(text) === line.row && record?.contains(text);
  return !name || !isLabelled || texts.some(isInRecord);
}

/** On its line, or with no other field between them. A box that has a name, or lies beyond a button, must share the text's record. */
export function standsWith(text: Element, field: Element, wanted: Wanted): boolean {
  const isOnLine = rowOf(text) === rowOf(field);
  if (isOnLine && (wanted !== "box" || field.closest(RECORDS)?.contains(text))) return true;
  const between = thingsOnPage().filter(({ element, line }) => line.actionable && isBetween(element, text, field));
  // A label may follow its field, but only at once.
  if (wanted !== "box" && precedes(field, text) && !text.contains(field))
    return between.length === 0 && !text.closest("a, button, [role=button]");
  if (wanted !== "box") return !between.some(({ line }) => FIELD_ROLES.test(line.role));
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
