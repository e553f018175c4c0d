// How many rows a page says that a list has.
import { closest, parentOf } from "../dom.js";

const NUMBER = String.raw`(\d{1,3}(?:[,. \u00a0]\d{3})+|\d+)`;
const THINGS = "(?:results?|items?|rows?|entries|records?|matches|products|orders|users)";
const STATEMENTS = [
  String.raw`\d\s*(?:[-–—]|to)\s*[\d,.]+\s+(?:of|/)\s+(?:about )?${NUMBER}`,
  String.raw`(?:showing|loaded|displaying)\s+[\d,.]+\s+of\s+${NUMBER}`,
  String.raw`^total:?\s+${NUMBER}(?:\s+${THINGS})?$`,
  String.raw`(?:^|of\s+)${NUMBER}\s+${THINGS}(?: found| in total| total)?\.?$`,
].map((source) => new RegExp(source, "i"));
const HIGHEST_HOLDER = 7;
const LONGEST_STATEMENT = 80;

function statedIn(element: Element, list: Element): number | undefined {
  if (element === list || element.matches("table, [role=grid], script, style") || !element.checkVisibility())
    return undefined;
  const text = element.contains(list) ? "" : (element.textContent ?? "").trim();
  const stated = text.length <= LONGEST_STATEMENT && STATEMENTS.map((one) => one.exec(text)?.[1]).find(Boolean);
  // The text of several elements may run together into another number.
  for (const child of [...element.children].slice(0, 50)) {
    const inner = statedIn(child, list);
    if (inner !== undefined) return inner;
  }
  return stated ? Number(stated.replace(/\D/g, "")) : undefined;
}

/** `otherRows` are the headers and footers, which `aria-rowcount` counts too. */
export function statedTotal(list: Element, items: Element[], otherRows: number): number | undefined {
  const declared = Number(closest(list, (one) => one.hasAttribute("aria-rowcount"))?.ariaRowCount) - otherRows;
  if (declared > items.length) return declared;
  if (Number(items[0]?.ariaSetSize) > items.length) return Number(items[0]?.ariaSetSize);
  for (let holder = parentOf(list), level = 0; holder && level < HIGHEST_HOLDER; holder = parentOf(holder), level++) {
    // Further out, a statement may be about another table.
    if (level > 0 && holder.querySelectorAll("tbody, [role=grid]").length > 1) break;
    const stated = statedIn(holder, list);
    if (stated !== undefined) return stated;
  }
  return undefined;
}
