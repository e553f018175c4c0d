// Whether B belongs to A, as in `A >> B`: they share a row, a card, a section or a toolbar.
import { wasJustPressed } from "../model/input.js";
import { isPlaced } from "../model/layers.js";
import { flatRecordsIn, isOneOfSeveral } from "../model/records.js";
import { HEADINGS } from "../model/roles.js";
import { areInOneRun, entriesUnder, isPastEntry } from "../model/stacks.js";
import { CELLS, columnHeaderOf, ROWS } from "../model/tables.js";
import { closest, isInside, lineageOf, parentOf } from "../model/tree.js";
import { plainOf } from "./phrases.js";
import { DEEPEST_IN_RECORD, isOfInnerRecord, isRecordApart } from "./record-bounds.js";
import { areOfTwoTerms, isInEarlierSection, isTitleLine, isUnder, isUnderOtherTitle } from "./sections.js";
import { isInPopup, rowOf, thingsByElement } from "./things.js";

const HIGHEST_OWNER = 40;

/** The smallest part of the page that holds both, if the thing belongs to its owner. */
export function sharedPartOf(owner: Element, thing: Element): Element | undefined {
  if (isInside(thing, owner)) return isOfInnerRecord(thing, owner, owner) ? undefined : owner;
  const around = lineageOf(owner, HIGHEST_OWNER);
  const shared = closest(thing, (one) => one === document.body || around.includes(one));
  if (!shared) return undefined;
  const own = shared === document.body ? around : around.slice(0, around.indexOf(shared));
  const other = closest(thing, (one) => parentOf(one) === shared);
  // A row's menu may be drawn at the end of the page.
  const isInMenu = closest(thing, (one) => one.matches(`[role=menu], [role=listbox]`)) !== null;
  const isApart = () => shared === document.body || closest(thing, (one) => one === shared || isPlaced(one)) !== shared;
  if (isInMenu && isInPopup(thing) && !isInPopup(owner) && isApart())
    return wasJustPressed(own.find(isOneOfSeveral) ?? parentOf(owner)) ? shared : undefined;
  const header = closest(owner, (one) => one.matches(CELLS));
  if (header && columnHeaderOf(thing) === header) return shared;
  const heading = own.find((one) => one.matches(HEADINGS));
  if (heading && !isUnder(heading, thing, shared)) return undefined;
  const branch = own.at(-1);
  if (branch && other && isSubentry(owner, branch, thing, other)) return shared;
  if (own.some((one) => isRecordApart(one, owner, thing, other))) return undefined;
  if (lineageOf(shared, DEEPEST_IN_RECORD).some((record) => isOfInnerRecord(thing, record, shared))) return undefined;
  if (branch && other && ((!heading && isPastEntry(branch, other)) || areOfTwoTerms(branch, other))) return undefined;
  const isInRun = branch && other ? areInOneRun(branch, other, shared) : undefined;
  if (isInRun === false) return undefined;
  if (heading || owner.closest("legend, caption, summary, figcaption")) return shared;
  if (other && !isOneOfSeveral(shared) && isInEarlierSection(owner, thing, shared)) return undefined;
  if (branch && isTitleLine(branch, shared)) return shared;
  if (branch && other && isUnderOtherTitle(branch, other, shared)) return undefined;
  const isFlat = (one: Element | null | undefined) => one && getComputedStyle(one).display.startsWith("inline");
  const holdsManyLines =
    shared.matches("body, main, [role=main]") ||
    flatRecordsIn(shared).length > 0 ||
    (isFlat(branch) && isFlat(other) && shared.querySelector("br"));
  return !holdsManyLines || isInRun || rowOf(owner) === rowOf(thing) || branch?.nextElementSibling === other
    ? shared
    : undefined;
}

/** In a flat tree or menu, an entry owns those under it, but not their tools: each must be called by all that it says. */
function isSubentry(owner: Element, entry: Element, thing: Element, other: Element): boolean {
  const isWhole = (part: Element, whole: Element) =>
    (thingsByElement().get(part)?.name || plainOf(part.textContent)) === plainOf(whole.textContent);
  const areEntries = entry.localName === other.localName && !entry.matches(`${ROWS}, ${CELLS}`);
  return areEntries && isWhole(thing, other) && isWhole(owner, entry) && entriesUnder(entry).has(other);
}
