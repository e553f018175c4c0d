// How many rows a page says that a list has.
import { DOUBTFUL_TOTALS, TOTALS } from "../../lexicon/words.js";
import { isCopyOfHeader, ROWS, TABLES, withTwin } from "../../model/tables.js";
import { closest, parentOf, precedes } from "../../model/tree.js";

const NOT_ABOUT_LIST = "table, [role=grid], script, style, aside, a, button, body > header, [role=banner]";
const HIGHEST_HOLDER = 7;
const LONGEST_STATEMENT = 80;

function otherTablesIn(holder: Element, list: Element): Element[] {
  const others = [...holder.querySelectorAll(TABLES)].filter(
    (one) => !one.contains(list) && !list.contains(one) && one.checkVisibility() && one.textContent.trim() !== "",
  );
  const own = others.length > 0 && list.matches(TABLES) ? withTwin(list) : [];
  return others.filter((one) => !own.includes(one) && !isCopyOfHeader(one));
}

/** From the inside out. Further out, a statement or a pager may be another table's. */
export function holdersOf(list: Element): Element[] {
  const holders: Element[] = [];
  for (let holder = parentOf(list); holder && holders.length < HIGHEST_HOLDER; holder = parentOf(holder)) {
    if (holders.length > 0 && otherTablesIn(holder, list).length > 0) break;
    holders.push(holder);
    if (holder === document.body) break;
  }
  return holders;
}

/** Where tables stand side by side in one holder, each has what follows it, and the first also what comes before. */
export function belongsTo(list: Element, holder: Element): (element: Element) => boolean {
  const others = otherTablesIn(holder, list);
  return (element) =>
    others.every((other) => (precedes(list, other) ? !precedes(other, element) : precedes(list, element)));
}

/** Whether a pager's button stands with another table. In one holder with both, a lone pager may turn the whole page. */
export function isOfOtherTable(control: Element, list: Element, hasOwnPager: boolean): boolean {
  // A pager may itself be laid out by a table.
  const holdsRecords = (table: Element) => table.querySelectorAll(ROWS).length > (table.contains(control) ? 2 : 1);
  const holder = closest(control, (one) => one.contains(list) || [...one.querySelectorAll(TABLES)].some(holdsRecords));
  if (!holder || list.contains(control)) return false;
  return !holder.contains(list) || (hasOwnPager && !belongsTo(list, holder)(control));
}

function statedIn(
  element: Element,
  list: Element,
  isOwn: (one: Element) => boolean,
  statements: RegExp[],
): number | undefined {
  const isAround = element.contains(list);
  if (element === list || (!isAround && element.matches(NOT_ABOUT_LIST)) || !element.checkVisibility())
    return undefined;
  const text = isAround ? "" : (element.textContent ?? "").trim();
  const stated = text.length <= LONGEST_STATEMENT && statements.map((one) => one.exec(text)?.[1]).find(Boolean);
  // The text of several elements may run together into another number.
  for (const child of [...element.children].slice(0, 50)) {
    const inner = statedIn(child, list, isOwn, statements);
    if (inner !== undefined) return inner;
  }
  return stated && isOwn(element) ? Number(stated.replace(/\D/g, "")) : undefined;
}

/** `otherRows` are the headers and footers, which `aria-rowcount` counts too. `isLong` is for a list that is known to have more. */
export function statedTotal(list: Element, items: Element[], otherRows: number, isLong = false): number | undefined {
  const declared = Number(closest(list, (one) => one.hasAttribute("aria-rowcount"))?.ariaRowCount) - otherRows;
  if (declared > items.length) return declared;
  if (Number(items[0]?.ariaSetSize) > items.length) return Number(items[0]?.ariaSetSize);
  const statements = isLong ? [...TOTALS, ...DOUBTFUL_TOTALS] : TOTALS;
  for (const holder of holdersOf(list)) {
    const stated = statedIn(holder, list, belongsTo(list, holder), statements);
    if (stated !== undefined) return stated;
  }
  return undefined;
}
