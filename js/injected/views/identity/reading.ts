// Reads a control's identity from the page.
import { CODE_LINES } from "../../lexicon/classes.js";
import { DECISION, PAGER } from "../../lexicon/words.js";
import { switchPositionOf } from "../../model/appearance.js";
import { cached } from "../../model/cache.js";
import { hasActionAttribute, moreToScroll } from "../../model/clickable.js";
import { isCheckable, isPermalink, isTextField } from "../../model/controls.js";
import { fieldTextOf, unfocusedTextOf, untypedTextOf } from "../../model/input.js";
import { labelBeside } from "../../model/labels.js";
import { nameOf } from "../../model/names.js";
import {
  counterpartsIn,
  isOneOfSeveral,
  isSameKind,
  mayBeAlike,
  neighboursOf,
  PAGE_PARTS,
  RECORDS,
  recordsAround,
} from "../../model/records.js";
import { FIELD_ROLES, roleOf } from "../../model/roles.js";
import { hintFor, seenNameOf } from "../../model/seen-names.js";
import { collapse, withoutGlyphs } from "../../model/spelling.js";
import { CELLS, ROWS } from "../../model/tables.js";
import { innerTextOf } from "../../model/text.js";
import { childCountOf, closest, descendants, lineageOf, parentOf, precedes } from "../../model/tree.js";
import { EvidenceReader, type HeldFact } from "./evidence.js";
import type { Identity } from "./identity.js";
import { leadsOf, regionOf, shortTextOf } from "./surroundings.js";
import { withoutDigits } from "./wording.js";

const LIST_WIDGETS = `[role=listbox], [role=grid], [role=tree], [role=menu], [role=tabpanel], ${CODE_LINES}`;
const POPUPS = "[role=listbox], [role=menu], [role=tooltip]";
const STATES = ["aria-checked", "aria-pressed", "aria-expanded"];
/** Each heading of a long document may have one. */
const MOST_OUTER_TEXTS = 8;
const LONGEST_SURROUNDINGS = 2000;
const HIGHEST_FLAT_CELL = 3;
const HIGHEST_PANE = 3;
const TALLEST_GROUP = 60;
const NO_PEERS = { names: [], index: -1, areStacked: false };

/** For one reading of the page, so that what many controls share is read once. */
export class IdentityReader {
  readonly #evidence: EvidenceReader;
  readonly #isUntyped: boolean;
  readonly #address = location.pathname + (/^#!?\/.*/.exec(location.hash)?.[0] ?? "") + location.search;
  readonly #language = document.documentElement.lang;
  readonly #textsBefore = cached((inner: Element) => cached((outer: Element) => this.#readTextsBefore(inner, outer)));
  readonly #plainFactsOf = cached((record: Element) =>
    this.#evidence
      .of(record)
      .facts.filter(({ holder, isControl }) => !isControl && !holder.closest("thead, label") && !isTextField(holder)),
  );

  /** With `isUntyped`, each field reads as it did before our typing. */
  constructor(isUntyped = false) {
    this.#isUntyped = isUntyped;
    this.#evidence = new EvidenceReader(isUntyped ? untypedTextOf : fieldTextOf);
  }

  /** A filter may have left a record without neighbours, so `like` tells where a printed identity had its record. */
  read(element: Element, role = roleOf(element), given = lastingNameOf(element, role), like?: Identity): Identity {
    const name = withoutGlyphs(given).trim();
    const hint = name || holdsContent(element) || element.textContent?.trim() ? "" : withoutDigits(hintFor(element, 1));
    const href = plainHrefOf(element);
    const { titles, depth, part } = regionOf(element);
    const isPager = name.length < 30 && PAGER().test(name || hint) && !isRepeatedInList(element);
    const isOfSite = part === "menu" || role === "tab" || (part === "frame" && !DECISION.test(name));
    const identity: Identity = {
      role,
      name: name || hint,
      isUnnamed: name === "",
      href,
      place: String(depth),
      state: isCheckable(element)
        ? String(element.checked)
        : STATES.map((one) => element.getAttribute(one)).join("") || (!name && switchPositionOf(element)) || "",
      peers: NO_PEERS,
      titles,
      leads: [],
      address: this.#address,
      language: this.#language,
      scope: isPager ? "pager" : isOfSite ? "navigation" : "content",
    };
    if (href || isPager || holdsContent(element)) return identity;
    const isHeader = element.closest("thead, [role=columnheader]") !== null;
    if (isHeader || (like && !like.record) || !this.#addRecord(identity, element, like?.record?.height)) {
      const { item, peers } = peersOf(element);
      const beside = isTextField(element) || isHeader ? [] : leadsOf(element, true);
      const isTwin = (other: Element | null) => isSameKind(item, other) && other.textContent === item.textContent;
      const hasTwins =
        [item.previousElementSibling, item.nextElementSibling].some(isTwin) && identity.scope === "content";
      identity.peers = peers;
      identity.leads = [
        ...this.#firstValueOfForm(element, name),
        ...beside,
        ...(hasTwins && (item.textContent?.trim() || identity.isUnnamed) ? textAround(parentOf(item) ?? item) : []),
      ];
    }
    identity.titles = [...identity.titles, ...(isHeader ? [] : columnOf(element))];
    return identity;
  }

  #addRecord(identity: Identity, control: Element, height: number | undefined): boolean {
    const lineage = lineageOf(control, 13);
    const isOwn = ({ text, holder }: HeldFact) => identity.name.includes(text) && (text !== "" || holder === control);
    // The rows of a form differ in what they ask for, and not in whom they are about.
    const isFormField = !identity.isUnnamed && control.matches("select, textarea, input") && !isCheckable(control);
    const isTelling = (record: Element) =>
      !(isFormField && !record.matches(RECORDS) && !isRepeatedInList(control)) &&
      !this.#isGroupInBar(record, control) &&
      this.#evidence.of(record).facts.some((fact) => !isOwn(fact) && !(control.contains(fact.holder) && identity.name));
    const around = [...recordsAround(control)];
    let record = around.find(isTelling);
    if (height !== undefined && height >= 0 && lineage[height] !== record) record = lineage[height];
    const cell = record ? undefined : lineage.slice(0, HIGHEST_FLAT_CELL).find((one) => this.#isFlatCell(one));
    const own = record ?? cell;
    if (!own) return false;
    const { list, places } = cell
      ? this.#evidence.flatListIn(cell.parentElement as Element)
      : this.#evidence.listAround(own);
    identity.record = { list, index: places.get(own) ?? 0, height: cell ? -1 : lineage.indexOf(own) };
    identity.place = placeIn(own, control);
    const outer = around.filter((one) => one !== own && one.contains(own));
    identity.titles = [...regionOf(own).titles, ...outer.flatMap((one) => this.#textsBefore(own)(one))];
    identity.leads = cell ? [] : leadsOfList(own.parentElement ?? own);
    return true;
  }

  /** Some buttons that stand side by side with others, and of which none is there twice, are no record. */
  #isGroupInBar(group: Element, control: Element): boolean {
    const isOfControl = ({ text, isControl }: HeldFact) => isControl || text === "";
    if (group.matches(RECORDS) || !this.#evidence.of(group).facts.every(isOfControl)) return false;
    const own = group.getBoundingClientRect();
    const isOnLine = (other: Element) => Math.abs(other.getBoundingClientRect().top - own.top) < own.height / 2;
    return own.height < TALLEST_GROUP && neighboursOf(group).every(isOnLine) && !hasNamesakeBeside(group, control);
  }

  #isFlatCell(cell: Element): boolean {
    const grid = cell.parentElement;
    return (
      grid !== null && childCountOf(grid) > 3 && !grid.matches(ROWS) && this.#evidence.flatListIn(grid).places.has(cell)
    );
  }

  /** What an outer record says before the list in it. */
  #readTextsBefore(inner: Element, outer: Element): string[] {
    const list = inner.parentElement as Element;
    const isBefore = ({ holder }: HeldFact) =>
      !precedes(inner, holder) &&
      (list === outer
        ? !mayBeAlike(inner, lineageOf(holder, 13).find((one) => one.parentElement === list) ?? list)
        : !list.contains(holder));
    const texts: string[] = [];
    for (const fact of this.#plainFactsOf(outer))
      if (texts.length < MOST_OUTER_TEXTS && isBefore(fact)) texts.push(fact.text);
    return texts;
  }

  /** A form that is used again for another record shows that in its first field. */
  #firstValueOfForm(control: Element, name: string): string[] {
    const paneAround = () => lineageOf(parentOf(control), HIGHEST_PANE).find((one) => firstFieldOf(one));
    const form = control.closest("form, dialog, [role=dialog]") ?? (DECISION.test(name) ? paneAround() : undefined);
    const field = form && firstFieldOf(form);
    const text = field && (this.#isUntyped ? unfocusedTextOf(field) : fieldTextOf(field));
    return text ? [text] : [];
  }
}

const firstFieldOf = cached((form: Element) => [...form.querySelectorAll("input, textarea")].find(isTextField));
const leadsOfList = cached((list: Element) =>
  leadsOf(list.matches("tbody") ? (list.parentElement ?? list) : list, false),
);

/** Its kind, and its number among those of its kind in the record. */
function placeIn(record: Element, control: Element): string {
  const isInShadow = control.getRootNode() !== record.getRootNode();
  return placesIn(record)(isInShadow ? "*" : control.localName).get(control) ?? "";
}

/** A record may be a whole chapter, so only one tag is counted. With `*`, all are, through shadow roots. */
const placesIn = cached((record: Element) =>
  cached((tag: string) => {
    const [places, counts] = [new Map<Element, string>(), new Map<string, number>()];
    for (const part of [record, ...(tag === "*" ? descendants(record) : record.querySelectorAll(CSS.escape(tag)))]) {
      const kind = `${part.localName} ${part.localName === "div" || part.localName === "span" ? part.classList[0] : ""}`;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      places.set(part, `${tag === "*" ? "inner " : ""}${kind} ${counts.get(kind)}`);
    }
    return places;
  }),
);

/** A list of suggestions comes and goes with the focus. */
function withoutPopups(holder: Element): string {
  const popups = [...holder.querySelectorAll(POPUPS)];
  return popups.reduce((text, popup) => text.replace(popup.textContent, ""), holder.textContent);
}

/** Controls that nothing tells apart may have their names in a column or a layer beside their own. */
const textAround = cached((list: Element): string[] => {
  const own = list.textContent ?? "";
  const holder = closest(list, (one) => (one.textContent?.trim().length ?? 0) > own.trim().length);
  const text =
    holder && !holder.matches(PAGE_PARTS)
      ? withoutPopups(holder)
      : [list.previousElementSibling, list.nextElementSibling]
          .map((one) => (one?.matches("script") ? "" : one?.textContent))
          .join("");
  return text?.trim() ? [collapse(text.replace(own, "").slice(0, LONGEST_SURROUNDINGS))] : [];
});

/** Where a row repeats a control, each belongs to the top of its column. */
function columnOf(control: Element): string[] {
  const cell = control.closest<HTMLTableCellElement>("td, th");
  const isRepeated = (other: Element | null | undefined) =>
    other?.textContent === cell?.textContent && other?.querySelector(control.localName);
  if (!cell || ![cell.previousElementSibling, cell.nextElementSibling].some(isRepeated)) return [];
  const top = cell.closest("table")?.rows[0]?.cells[cell.cellIndex];
  return top && top !== cell ? [shortTextOf(top)] : [];
}

function peersOf(control: Element): { item: Element; peers: Identity["peers"] } {
  // An entry of a list may wrap its control.
  const item = lineageOf(control, 3).find((one) => childCountOf(one.parentElement) !== 1) ?? control;
  const { names, places, areStacked } = itemsIn(item.parentElement ?? item)(item.localName);
  return { item, peers: { names, index: places.get(item) ?? -1, areStacked } };
}

const itemsIn = cached((list: Element) =>
  cached((tag: string) => {
    const items = [...list.children].filter(({ localName }) => localName === tag);
    const [first, second] = items.slice(0, 2).map((item) => item.getBoundingClientRect());
    const isList = items.length > 1 && items.every((item) => isOneOfSeveral(item));
    const areStacked = Boolean(items[0]?.matches(RECORDS) || (isList && first && second && second.top >= first.bottom));
    return { names: items.map(shortTextOf), places: new Map(items.map((item, at) => [item, at])), areStacked };
  }),
);

/** Whether the next record has a control that says the same, as "Edit" and a row's arrow do. */
function isRepeatedInList(control: Element): boolean {
  return lineageOf(parentOf(control), 4).some((holder) => !holder.matches(CELLS) && hasNamesakeBeside(holder, control));
}

function hasNamesakeBeside(holder: Element, control: Element): boolean {
  const saysSame = (one: Element) =>
    one.textContent === control.textContent &&
    one.ariaLabel === control.ariaLabel &&
    fieldNameOf(one) === fieldNameOf(control);
  return neighboursOf(holder).some((other) => counterpartsIn(other, control).some(saysSame));
}

function fieldNameOf(element: Element): string {
  return element.matches("input, select, textarea") ? seenNameOf(element, roleOf(element)).text : "";
}

/** A scrolling container, an editor or a list box stays itself, whatever it holds. */
const holdsContent = cached(
  (element: Element) =>
    element.matches(LIST_WIDGETS) ||
    (element.childElementCount > 0 &&
      !element.matches("a, button") &&
      element.clientHeight > 0 &&
      (element.scrollHeight > element.clientHeight + 8 || moreToScroll(element, getComputedStyle(element)).length > 0)),
);

/** Empty for a row or card that is its own control, since the texts of a record say more. */
export function lastingNameOf(element: Element, role: string): string {
  if (holdsContent(element) || (element as HTMLElement).isContentEditable) return element.ariaLabel ?? "";
  if (role === "row") return "";
  const name = withoutGlyphs(nameOf(element, role, { evenIfHidden: true }).text).trim();
  if (name) return role === "columnheader" ? seenNameOf(element, role).text : name;
  if (FIELD_ROLES.test(role)) return labelBeside(element)?.text ?? "";
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT, (node) => (node.nodeValue?.trim() ? 1 : 3));
  if (!texts.nextNode() || !texts.nextNode()) return shortTextOf(element);
  const isRecord = isOneOfSeveral(element) && !element.closest("thead, [role=columnheader]");
  return isRecord ? "" : collapse(innerTextOf(element).slice(0, LONGEST_SURROUNDINGS));
}

/** A link that only leads somewhere is the same wherever it stands. One that each row has may be an action. */
export function plainHrefOf(element: Element): string {
  if (!(element instanceof HTMLAnchorElement)) return "";
  const given = element.getAttribute("href")?.trim() ?? "";
  const isIdle = /^(#[!/]?|javascript:.*|)$/s.test(given) || (/^#[^!/]/.test(given) && hasActionAttribute(element));
  if (!isIdle && isPermalink(element)) return element.href;
  const isAction =
    (given.startsWith("#") || element.search !== "" || hasActionAttribute(element) || /^\D*$/.test(given)) &&
    element.closest("p") === null &&
    isRepeatedInList(element);
  return isIdle || isAction ? "" : element.href;
}
