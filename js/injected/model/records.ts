// Which record a thing belongs to: the row, card or entry that is one of several like it.
import { cached } from "./cache.js";
import { CELLS } from "./tables.js";
import { childCountOf, closest, lineageOf } from "./tree.js";
import { inDrawnOrder } from "./visibility.js";

export const RECORDS = "tr, li, article, [role=row], [role=listitem], [role=article], [role=option], [role=treeitem]";
/** No record reaches past one of these. */
export const PAGE_PARTS = "body, main, dialog, [role=main], [role=dialog], [role=alertdialog]";
const HIGHEST_RECORD = 12;
const HIGHEST_ENTRY = 3;
const MOST_COMPARED = 12;

/** By tag and first class, as the items of one component are. */
export function isSameKind(one: Element, other: Element | null): other is Element {
  return other !== null && one.localName === other.localName && classesOf(one)[0] === classesOf(other)[0];
}

export function haveSameParts(one: Element, other: Element): boolean {
  const partsOf = (item: Element) => [...item.children].map(({ localName }) => localName).join();
  const count = one.childElementCount;
  return count > 0 && count === other.childElementCount && partsOf(one) === partsOf(other);
}

/** An element's own list is slow to read. */
export const classesOf = cached((element: Element): string[] => element.getAttribute("class")?.match(/\S+/g) ?? []);

function shareAClass(one: Element, other: Element): boolean {
  return classesOf(one).some((name) => classesOf(other).includes(name));
}

/** Whether two siblings are built from one template. A class for a state may come first. */
export function areAlike(one: Element, other: Element | null): other is Element {
  if (other?.localName !== one.localName) return false;
  if (classesOf(one)[0] !== classesOf(other)[0])
    return haveSameParts(one, other) && (shareAClass(one, other) || !classesOf(one)[0] || !classesOf(other)[0]);
  return (
    classesOf(one).length > 0 ||
    (other.childElementCount === one.childElementCount &&
      other.firstElementChild?.localName === one.firstElementChild?.localName)
  );
}

/** For the children of what is known to be a list. One card of it may be a link. */
export function mayBeAlike(one: Element, other: Element): boolean {
  if (one.localName !== other.localName) return shareAClass(one, other) && haveSameParts(one, other);
  return classesOf(one)[0] === classesOf(other)[0] || shareAClass(one, other) || haveSameParts(one, other);
}

/** The nearest one that is declared, also from inside a shadow root. */
export function recordOf(element: Element): Element | null {
  return closest(element, (one) => one.matches(RECORDS));
}

export const isOneOfSeveral = cached(
  (element: Element) =>
    element.matches(RECORDS) ||
    areAlike(element, element.nextElementSibling) ||
    areAlike(element, element.previousElementSibling),
);

/** The nearest like siblings. A divider or a heading may stand between two records. */
export const neighboursOf = cached((record: Element): readonly Element[] =>
  (["nextElementSibling", "previousElementSibling"] as const).flatMap((way) => {
    const near = [record[way], record[way]?.[way]];
    return near.find((other) => other && mayBeAlike(record, other)) ?? [];
  }),
);

/** The controls in a record that could be its counterpart to `control`. */
export function counterpartsIn(record: Element, control: Element): Element[] {
  if (record.localName === control.localName && mayBeAlike(record, control)) return [record];
  return Array.prototype.slice.call(record.getElementsByTagName(control.localName), 0, MOST_COMPARED);
}

/** A side bar and the part beside it both have buttons of one style, and are no two records for that. */
const isPane = cached((part: Element) => {
  const isBeside = (other: Element) =>
    Math.abs(other.clientWidth - part.clientWidth) > part.clientWidth / 4 ||
    (childCountOf(part.parentElement) === 2 && other.getBoundingClientRect().top === part.getBoundingClientRect().top);
  return part.clientHeight > innerHeight / 2 && neighboursOf(part).every(isBeside);
});

/** From the inside out: each element that is declared a record, or has a like sibling with such a control. */
export function* recordsAround(control: Element): Generator<Element> {
  for (const holder of lineageOf(control, HIGHEST_RECORD)) {
    if (holder.matches(PAGE_PARTS)) return;
    const isStyledAlike = (one: Element) =>
      (classesOf(one)[0] !== undefined && shareAClass(one, control)) ||
      (areAlike(holder, holder.nextElementSibling ?? holder.previousElementSibling) && isSameKind(one, control));
    const isCounterpart = (one: Element) =>
      holder === control || one.textContent === control.textContent || (isStyledAlike(one) && !isPane(holder));
    const holdsOne = (other: Element) => counterpartsIn(other, control).some(isCounterpart);
    if (holder.matches(RECORDS) || (!holder.matches(CELLS) && neighboursOf(holder).some(holdsOne))) yield holder;
  }
}

/** In a flat grid a record has no element of its own. Each is then a run of cells around one of several equal ones. */
export const flatRecordsIn = cached((grid: Element): Element[][] => {
  const cells = [...grid.children];
  const controls = cells.filter((cell) => cell.matches("button, a, input") || cell.querySelector("button, a, input"));
  const last = controls.at(-1);
  const isTwin = (cell: Element) => last && isSameKind(last, cell) && cell.textContent === last.textContent;
  const twins = new Set(controls.filter(isTwin));
  const places = cells.flatMap((cell, at) => (twins.has(cell) ? at : []));
  const [first = 0, second = first] = places;
  const width = second - first;
  if (width < 2 || places.some((place, at) => place !== first + at * width)) return [];
  const after = Math.min(cells.length - 1 - (places.at(-1) as number), width - 1);
  const before = Math.min(width - 1 - after, first);
  return places.map((place) => cells.slice(place - before, place - before + width));
});

/** A virtual list may keep its rows in any order, and place them by their styles. */
export function inListOrder(rows: Element[]): Element[] {
  const last = rows.at(-1);
  return last && getComputedStyle(last).position === "absolute" ? inDrawnOrder(rows) : rows;
}

/** A link that is all of one entry, among entries that are links too. */
export function isMenuLink(element: Element): boolean {
  const link = element.closest("a[href]");
  if (!link) return false;
  const isAllOf = (outer: Element, inner: Element | null) => outer.textContent.trim() === inner?.textContent.trim();
  const entry = lineageOf(link, HIGHEST_ENTRY).findLast((one) => isAllOf(one, link)) ?? link;
  const isLink = (one: Element | null) =>
    one?.localName === entry.localName && (one.matches("a[href]") || isAllOf(one, one.querySelector("a[href]")));
  return entry.matches("li, a") && [entry.previousElementSibling, entry.nextElementSibling].some(isLink);
}
