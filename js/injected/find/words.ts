// Finds what a step's words name. All that fit equally well are returned, so that the caller never has to guess.
import { escapeForPattern } from "../../record/volatile.js";
import { ACTION_ATTRIBUTE } from "../lexicon/classes.js";
import { isNativelyActionable } from "../model/clickable.js";
import { FIELDS, isCheckable } from "../model/controls.js";
import { isEditableCell, virtualLists } from "../model/grids.js";
import { labelsOfControl } from "../model/labels.js";
import { elementOf } from "../model/nodes.js";
import { gridRowsOf, isRowUnderHeader } from "../model/plain-columns.js";
import { RECORDS } from "../model/records.js";
import { FIELD_ROLES, HEADINGS, roleOf } from "../model/roles.js";
import { collapse } from "../model/spelling.js";
import { columnHeaderOf, plainCellsUnder, ROWS, TABLES } from "../model/tables.js";
import { ownTextOf, sourceTextOf } from "../model/text.js";
import { closest, DEEPEST, descendants, isInside, lineageOf, parentOf, precedes } from "../model/tree.js";
import { isVisible } from "../model/visibility.js";
import type { Query, TargetPart, Wanted } from "../types.js";
import { plainHrefOf } from "../views/identity/reading.js";
import { regionOf } from "../views/identity/surroundings.js";
import { cardsIn, runsOf, shapeOf } from "../views/rows/cards.js";
import { columnNameOf, headerText } from "../views/rows/cells.js";
import { sharedPartOf } from "./belonging.js";
import { isFreeFor, isTitleOf, standsWith } from "./labelling.js";
import { fitOf, plainOf } from "./phrases.js";
import {
  isAtHand,
  isInPopup,
  markupNamesOf,
  otherNamesOf,
  rowOf,
  SERVES,
  type Thing,
  thingsByElement,
  thingsOnPage,
} from "./things.js";
import { isUsable } from "./usable.js";

export interface Match {
  element: Element;
  /** The lower, the better. */
  rank: number;
}

/** What a match rests on, the best first. Its place in this list is the match's rank. */
const GROUNDS = [
  "selector",
  "name",
  "nearly the name",
  "another name",
  "name of a field",
  "text",
  "tag",
  "words of a name",
  "words of a text",
  "words of a line",
  "markup",
  "role",
  "tag in capitals",
] as const;
type Ground = (typeof GROUNDS)[number];

const MOST_RIVALS = 20;
const LEAST_CARDS = 3;
const LONGEST_CARD = 1000;
/** Room for what is in front to come first. */
const STEP = 2;
/** From this rank on, a match has only some words of a name. */
const LOOSE = GROUNDS.indexOf("words of a name") * STEP;

function matchOn(ground: Ground, element: Element): Match {
  return { element, rank: GROUNDS.indexOf(ground) * STEP };
}

/** A long form may have the very same button above its fields and below them. */
function sendOneForm(elements: Element[]): boolean {
  const [top, bottom, third] = elements as HTMLButtonElement[];
  if (!top?.form || top.form !== bottom?.form || third || top.type !== "submit" || !top.isEqualNode(bottom))
    return false;
  const fields = [...top.form.querySelectorAll(FIELDS)].filter((one) => isVisible(one));
  return fields.length > 0 && fields.every((field) => precedes(top, field) && precedes(field, bottom));
}

/** A card's picture and its title may each be a link to it, which a script then opens. */
function openOneRecord([picture, title, third]: Element[]): boolean {
  if (!(picture instanceof HTMLAnchorElement && title instanceof HTMLAnchorElement) || third) return false;
  const isAddress = /^(?!#|javascript:)./.test(picture.getAttribute("href") ?? "");
  const handlersOf = ({ attributes }: Element) =>
    [...attributes].flatMap(({ name, value }) => (ACTION_ATTRIBUTE.test(name) ? `${name}=${value}` : [])).join();
  return (
    isAddress &&
    picture.href === title.href &&
    handlersOf(picture) === handlersOf(title) &&
    rowOf(picture) === rowOf(title)
  );
}

function bestOf(matches: Match[]): Match[] {
  const least = matches.reduce((best, { rank }) => Math.min(best, rank), Infinity);
  const best = new Set(matches.filter(({ rank }) => rank === least).map(({ element }) => element));
  // An entry and the link in it are one thing, and so are two links to one address.
  const outer = new Set(
    [...best].flatMap((element) => lineageOf(parentOf(element), DEEPEST).filter((one) => best.has(one))),
  );
  // So are a radio button and the button in its label.
  const isBehindButton = (one: Element) =>
    isCheckable(one) && labelsOfControl(one).some((label) => best.has(label.querySelector("button") as Element));
  const elements = [...best].filter((element) => !outer.has(element) && !isBehindButton(element));
  const addresses = new Set(elements.length < 10 ? elements.map(plainHrefOf) : []);
  const areOne = (addresses.size === 1 && !addresses.has("")) || sendOneForm(elements) || openOneRecord(elements);
  return (areOne ? elements.slice(0, 1) : elements).map((element) => ({
    element,
    rank: least,
  }));
}

/** The innermost elements that have the words. A run of text may go through several. */
function holdersOfWords({ element, line }: Thing, words: string): Element[] {
  const isBlock = (one: Element) => !/^(inline|contents)$/.test(getComputedStyle(one).display);
  const isControl = (one: Element) => Boolean(thingsByElement().get(one)?.line.actionable);
  const block = (line.role === "text" && closest(element, (one) => isBlock(one) || isControl(one))) || element;
  const holds = (one: Element) => fitOf(plainOf(sourceTextOf(one)), words) !== undefined;
  const inlineIn = (outer: Element): Element[] =>
    [...outer.children].filter((one) => !isBlock(one) && !isControl(one) && holds(one) && isVisible(one));
  const innermost = (outer: Element): Element[] =>
    inlineIn(outer).length > 0 ? inlineIn(outer).flatMap(innermost) : [outer];
  return innermost(block);
}

/** The head of a card that opens may hold a status or a count beside its title, each in an element of its own. */
function isTitleOfFold(control: Element, words: string): boolean {
  const isHead = control.matches(`summary, [aria-expanded]:not([aria-haspopup]), :has(${HEADINGS})`);
  return isHead && descendants(control).some((one) => plainOf(ownTextOf(one)) === words && isVisible(one, 1));
}

function controlMatch(thing: Thing, words: string, wanted: Wanted): Match | undefined {
  const { element, line, name } = thing;
  const fit = fitOf(name, words);
  const others = [...otherNamesOf(thing), name && `${line.role.toLowerCase()} ${name}`].map((other) =>
    fitOf(other, words),
  );
  // A field's name is a text on the page too, which a click or a drag would rather mean.
  const isByLabel = line.nameFrom === "label" && FIELD_ROLES.test(line.role);
  if (isByLabel && wanted === "anything" && fit !== "words") return fit && matchOn("tag", element);
  const isTied = isCheckable(element) && labelsOfControl(element).length > 0;
  if (isByLabel && wanted === "control" && !isTied && fit !== "words")
    return fit && matchOn("name of a field", element);
  if (fit === "whole" || fit === "nearly") return matchOn(fit === "whole" ? "name" : "nearly the name", element);
  if (others.some((other) => other === "whole" || other === "nearly")) return matchOn("another name", element);
  if (line.role.toLowerCase() === words) return matchOn(name ? "role" : "another name", element);
  if (fit && isTitleOfFold(element, words)) return matchOn("text", element);
  const afterRole = words.startsWith(`${line.role.toLowerCase()} `) ? words.slice(line.role.length + 1) : "";
  if (fit || fitOf(name, afterRole) || others.slice(0, -1).some(Boolean)) return matchOn("words of a name", element);
  const takesField = /^(field|choice|box)$/.test(wanted);
  return takesField && markupNamesOf(element).includes(words) ? matchOn("markup", element) : undefined;
}

function textMatches(thing: Thing, words: string): Match[] {
  const fit = fitOf(thing.name, words);
  if (!fit) return [];
  const holders =
    thing.line.role === "text" || thing.line.nameFrom === "contents" ? holdersOfWords(thing, words) : [thing.element];
  const isWhole = (holder: Element) =>
    (fit !== "words" ? fit : fitOf(plainOf(sourceTextOf(holder)), words)) !== "words";
  return holders.map((holder) => matchOn(isWhole(holder) ? "text" : "words of a text", holder));
}

/** Words that go across several cells or links of one line. */
function lineMatches(things: Thing[], words: string): Match[] {
  const rows = new Map<number | undefined, Thing[]>();
  for (const thing of things)
    if (thing.name) (rows.get(thing.line.row) ?? rows.set(thing.line.row, []).get(thing.line.row))?.push(thing);
  const wanted = words.replace(/ [|·] /g, " ");
  return [...rows.values()].flatMap((row) => {
    const parts = row.filter(({ name }, at) => name !== row[at - 1]?.name);
    const fitsFrom = (at: number, end?: number) =>
      fitOf(
        parts
          .slice(at, end)
          .map(({ name }) => name)
          .join(" "),
        wanted,
      );
    // Words that one thing has alone have been weighed with that thing.
    const at = fitsFrom(0) ? parts.findLastIndex((_, from) => fitsFrom(from)) : -1;
    const first = at >= 0 && !fitsFrom(at, at + 1) ? parts[at] : undefined;
    return first && isAtHand(first) ? matchOn("words of a line", first.element) : [];
  });
}

function namedBy(text: string, wanted: Wanted, things: Thing[]): Match[] {
  const words = plainOf(text);
  const takesText = /^(control|anything|text|value)$/.test(wanted);
  const matches = things.flatMap((thing): Match[] => {
    const { actionable, role } = thing.line;
    const isControl = actionable || wanted === "list" || wanted === "part";
    const found = isControl
      ? (SERVES[wanted](thing) && controlMatch(thing, words, wanted)) || []
      : takesText
        ? textMatches(thing, words)
        : [];
    const own = [found].flat();
    // A <select> is worked by `select`.
    const isOption = role === "option" && thing.element.closest("select:not([multiple], [size])");
    return own.length > 0 && !isOption && isAtHand(thing) ? own : [];
  });
  const hasControl = matches.some(({ element }) => thingsByElement().get(element)?.line.actionable);
  // A page's title often repeats the link that leads to it.
  const isTitle = ({ element }: Match) =>
    !thingsByElement().get(element)?.line.actionable &&
    element.closest(`${HEADINGS}, label, legend, caption`) !== null &&
    !element.closest("a, button, [role=button]");
  // A tab may have the name of a figure, and has no value.
  const isTab = ({ element }: Match) => /^(tab|menuitem)$/.test(roleOf(element));
  const hasText = matches.some((match) => match.rank < LOOSE && !isTab(match));
  // A bar or an icon whose tooltip has the words among others has no value either.
  const isBlank = ({ element, rank }: Match) =>
    rank >= LOOSE && element.matches("a, button") && !element.textContent.trim();
  const areAllBlank = wanted === "value" && matches.every(isBlank);
  // Nor has a pane that merely begins with such a text.
  const isPane = ({ element, rank }: Match) =>
    rank >= LOOSE && matches.some((other) => other.element !== element && element.contains(other.element));
  const hasNoValue = (match: Match) =>
    (hasText && isTab(match)) || (isBlank(match) && !areAllBlank) || (matches.length < MOST_RIVALS && isPane(match));
  const isLeftOut = (match: Match) =>
    wanted === "control" ? hasControl && isTitle(match) : wanted === "value" && hasNoValue(match);
  const kept = matches.filter((match) => !isLeftOut(match));
  return kept.length === 0 && takesText && words.includes(" ") ? lineMatches(things, words) : kept;
}

function namedByAny({ words = "", alternatives = [] }: TargetPart, wanted: Wanted, things: Thing[]): Match[] {
  const literal = namedBy(words, wanted, things);
  return literal.length > 0 ? literal : alternatives.flatMap((one) => namedBy(one, wanted, things));
}

/** A filter's label may stand over a dropdown of operators and the field that follows it. */
function fieldAfterOperator({ element, rank }: Match): Match[] {
  const [, field, third] = element.parentElement?.querySelectorAll(FIELDS) ?? [];
  const thing = field && !third && field !== element ? thingsByElement().get(field) : undefined;
  const isFree = thing && thing.line.nameFrom !== "label" && field?.localName === "input" && SERVES.field(thing);
  return isFree && rank >= STEP ? [{ element: field, rank }] : [];
}

/** Where words fit several kinds of thing equally, the step says which it can mean. */
function narrowedByStep(matches: Match[], wanted: Wanted): Match[] {
  // A menu or a table of contents may name a form's fields again, and holds no value.
  const mayHoldValue = ({ element }: Match) => regionOf(element).part !== "menu" && !element.closest("a[href^='#']");
  const typed = wanted === "field" ? matches.filter(({ element }) => element.localName !== "select") : [];
  if (wanted === "field" && typed.length === 0) typed.push(...matches.flatMap(fieldAfterOperator));
  const groups = matches.filter(({ element }) => element.role === "radiogroup");
  const isOwnLabel = ({ element }: Match) => element.localName === "label" && groups.length === 1;
  const likelier = wanted === "value" ? matches.filter((match) => mayHoldValue(match) && !isOwnLabel(match)) : typed;
  return likelier.length > 0 ? likelier : matches;
}

function fitsAsAsked(
  { element, rank }: Match,
  { fit = "words", pieces = [], spelled = [], column }: TargetPart,
): boolean {
  if (column !== undefined && !/whole|nearly/.test(fitOf(plainOf(columnNameOf(element)), plainOf(column)) ?? ""))
    return false;
  if (fit !== "whole") return fit === "words" || rank < LOOSE;
  const thing = thingsByElement().get(element);
  const texts = [thing?.line.name, sourceTextOf(element), element.getAttribute("title")].map((text) =>
    collapse(text ?? ""),
  );
  const names = [
    ...texts.map(plainOf),
    ...(thing ? [`${thing.line.role.toLowerCase()} ${thing.name}`, ...otherNamesOf(thing)] : []),
  ];
  const whole = new RegExp(`^${escapeForPattern(plainOf(pieces.join("\0"))).replaceAll("\0", "\\d+")}$`);
  return (
    names.some((name) => whole.test(name)) &&
    spelled.every((value) => texts.some((text) => text.includes(collapse(value))))
  );
}

function selectedBy({ selector, words }: TargetPart, isLast: boolean, select: (query: Query) => Element[]): Match[] {
  let found: Element[] = [];
  try {
    found = selector ? select(selector) : [];
  } catch (error) {
    // Most words are no valid selector.
    if (words === undefined) throw error;
  }
  const usable = isLast && found.length > 1 ? found.filter(isUsable) : [];
  if (usable.length > 0) found = usable;
  if (words === undefined || /^[^A-Z].*[#.[:>+~,]|^[#.[]/.test(words))
    return found.map((element) => matchOn("selector", element));
  if (words === words.toLowerCase())
    return found.filter((one) => !one.closest("head")).map((element) => matchOn("tag", element));
  return found
    .filter((one) => isNativelyActionable(one, roleOf(one)))
    .map((element) => matchOn("tag in capitals", element));
}

/** Those that belong to one of `owners`, each with the part of the page that they share. */
function ownedBy(owners: Match[], matches: Match[]): Match[] {
  // A whole name's own row must not be passed over for a row that merely has those words.
  const ranks = [...new Set(owners.map(({ rank }) => rank >= LOOSE))].toSorted();
  const wholes = owners.filter(({ rank }) => rank < LOOSE);
  for (const isLoose of ranks) {
    const some = owners.filter(({ rank }) => rank >= LOOSE === isLoose);
    const pairs = some.flatMap(({ element: owner }) =>
      matches.flatMap((match) => {
        const part = match.element === owner && matches.length > 1 ? undefined : sharedPartOf(owner, match.element);
        if (part && isLoose && wholes.some(({ element }) => isInside(element, part))) return [];
        return part ? { match, part, isOnLine: rowOf(owner) === rowOf(match.element) } : [];
      }),
    );
    const least = Math.min(...pairs.map(({ match }) => match.rank));
    const best = pairs.filter(({ match }) => match.rank === least);
    const smallest = best.filter(
      ({ part }) => !best.some((other) => other.part !== part && isInside(other.part, part)),
    );
    const nearest = smallest.filter(
      ({ part, isOnLine }) => isOnLine || !smallest.some((other) => other.part === part && other.isOnLine),
    );
    if (nearest.length > 0 || some.some(({ element }) => closest(element, (one) => one.matches(ROWS))))
      return nearest.map(({ match }) => match);
  }
  return [];
}

function columnHeaderAbove(field: Element): Element | undefined {
  const cell = field.closest<HTMLTableCellElement>("th, td");
  const above = cell?.parentElement?.previousElementSibling;
  return cell && above?.childElementCount === cell.parentElement?.childElementCount
    ? above?.children[cell.cellIndex]
    : undefined;
}

/** A text labels the field in the next cell first, and else one that stands with it. */
function labelledBy(texts: Match[], matches: Match[], wanted: Wanted): Match[] {
  const isNear = wanted === "list" ? isTitleOf : standsWith;
  const near = () => matches.filter((match) => texts.some(({ element }) => isNear(element, match.element, wanted)));
  if (wanted === "list") return near();
  // A row with one header is a record, all of whose fields are that header's.
  const headers = texts.flatMap(({ element }) => element.closest("tr:has(> th ~ th) > th") ?? []);
  const inNextCell = matches.filter(({ element }) => headers.some((one) => one.nextElementSibling?.contains(element)));
  if (inNextCell.length > 0) return inNextCell;
  const isFilterOfColumn = ({ element }: Match) =>
    element.closest("thead") && texts.some((text) => columnHeaderAbove(element)?.contains(text.element));
  if (matches.some(isFilterOfColumn)) return matches.filter(isFilterOfColumn);
  const [label, second] = texts.map(({ element }) => element.closest("label"));
  const following =
    label && second === undefined ? matches.filter(({ element }) => label.nextElementSibling?.contains(element)) : [];
  if (following.length === 1 && wanted !== "box") return following;
  return matches.length === 1 || (matches.length < MOST_RIVALS && near().length === 0) ? near() : matches;
}

/** The tables of plain boxes that have a header, or else the page's content, if it is mostly cards. */
function undeclaredLists(things: Thing[]): Element[] {
  const rows = new Set(things.flatMap(({ line }) => (line.record === undefined ? [] : elementOf(line.record))));
  const underHeader = [...rows].filter(isRowUnderHeader);
  if (underHeader.length > 1) return [...new Set(underHeader.flatMap((row) => row.parentElement ?? []))];
  const content = document.querySelector("main, [role=main]") ?? document.body;
  const cards = cardsIn(content, undefined);
  const isRecord = (card: Element) =>
    card.textContent.length < LONGEST_CARD && !card.closest("form") && runsOf(card).length > 1;
  return cards.length >= LEAST_CARDS && shapeOf(cards) && cards.every(isRecord) ? [content] : [];
}

export class WordSearch {
  readonly #select: (query: Query) => Element[];
  readonly #withCovered: boolean;

  /** `select` runs a selector. What is behind a modal is out, unless `withCovered`. */
  constructor(select: (query: Query) => Element[], withCovered = false) {
    this.#select = select;
    this.#withCovered = withCovered;
  }

  get things(): Thing[] {
    return this.#withCovered ? thingsOnPage() : thingsOnPage().filter(({ isCovered }) => !isCovered);
  }

  find(parts: TargetPart[], wanted: Wanted): Match[] {
    if (wanted === "passage") return this.#holdersOfPassage(parts);
    if (parts.length === 0) return bestOf(this.#mainOne(wanted));
    const [last, owners] = [parts.at(-1) as TargetPart, this.ownersOf(parts.slice(0, -1))];
    const found = this.#fitting(last, wanted, owners, true);
    const fallback = found.length === 0 || (found[0]?.rank ?? 0) >= LOOSE;
    const byOwner =
      fallback && last.words !== undefined ? this.#ofNamedRow(last, wanted, owners, found.length > 0) : [];
    const inFront = ({ element, rank }: Match) => ({ element, rank: rank + Number(rank > 0 && !isInPopup(element)) });
    const all = byOwner.length > 0 ? byOwner : found;
    const ranked =
      all.length > 1 && all.length < 500
        ? all.map(inFront)
        : all.map(({ element, rank }) => ({ element, rank: rank + Number(rank > 0) }));
    return narrowedByStep(bestOf(ranked), wanted);
  }

  /** A field, or else a text. A row that repeats the text is as likely as the text itself, though it can be pressed. */
  #holdersOfPassage(parts: TargetPart[]): Match[] {
    const fields = this.find(parts, "field");
    if (fields.length > 0) return fields;
    const texts = this.#fitting(parts.at(-1) as TargetPart, "text", this.ownersOf(parts.slice(0, -1)), true);
    return bestOf(
      texts
        .filter(({ element }) => !element.matches(FIELDS))
        .map(({ element, rank }) => ({ element, rank: rank === 0 ? 0 : rank < LOOSE ? LOOSE - 1 : LOOSE })),
    );
  }

  /** Undefined without any parts. */
  ownersOf(parts: TargetPart[]): Match[] | undefined {
    return parts.reduce<Match[] | undefined>((owners, part) => this.#naming(part, owners), undefined);
  }

  /** A row may have its name only in a field. */
  #naming(part: TargetPart, owners: Match[] | undefined): Match[] {
    const texts = this.#fitting(part, "text", owners, false);
    if (texts.length > 0 || part.words === undefined || part.fit) return texts;
    const holdsIt = ({ line }: Thing) =>
      line.role === "textbox" && plainOf(line.value ?? "") === plainOf(part.words ?? "");
    const fields = this.things.filter(holdsIt).map(({ element }) => matchOn("text", element));
    return owners ? ownedBy(owners, fields) : fields;
  }

  #fitting(part: TargetPart, wanted: Wanted, owners: Match[] | undefined, isLast: boolean): Match[] {
    const selected = selectedBy(part, isLast && !owners, this.#select);
    const needsWords = part.words !== undefined && selected[0]?.rank !== 0;
    const matches = needsWords
      ? [...selected, ...namedByAny(part, wanted, this.things).filter((match) => fitsAsAsked(match, part))]
      : selected;
    if (!owners) return matches.toSorted((a, b) => a.rank - b.rank);
    return ownedBy(owners, needsWords ? [...matches, ...this.#inColumn(plainOf(part.words ?? ""), wanted)] : matches);
  }

  /** `Ada >> Town` is also the cell of that column, or the field in it. */
  #inColumn(words: string, wanted: Wanted): Match[] {
    const isHeader = ({ line, name }: Thing) =>
      line.role === "columnheader" &&
      /whole|nearly/.test(fitOf(name || plainOf(headerText(elementOf(line.serial))), words) ?? "");
    const headers = new Set(this.things.filter(isHeader).map(({ element }) => element));
    const isWanted = (thing: Thing) =>
      /^(control|anything|text|value)$/.test(wanted)
        ? /cell|rowheader/.test(thing.line.role) || (wanted === "control" && thing.line.actionable)
        : SERVES[wanted](thing) || (wanted === "field" && isEditableCell(thing.element));
    const inColumn =
      headers.size > 0
        ? this.things.filter((thing) => isWanted(thing) && headers.has(columnHeaderOf(thing.element) as Element))
        : [];
    const plainCells = wanted === "value" ? [...headers].flatMap(plainCellsUnder) : [];
    return [...inColumn.map(({ element }) => element), ...plainCells].map((one) => matchOn("another name", one));
  }

  /** `check Ada` means the box in Ada's row, and `fill Town` the field that stands with that text. */
  #ofNamedRow(part: TargetPart, wanted: Wanted, owners: Match[] | undefined, hasLooseName: boolean): Match[] {
    if (/^(control|anything|text|value|part)$/.test(wanted)) return [];
    const named = wanted === "box" ? this.#naming(part, owners) : this.#fitting(part, "text", owners, false);
    const whole = named.filter(({ rank }) => rank < GROUNDS.indexOf("tag") * STEP);
    const texts = hasLooseName ? whole : named;
    const serving = this.things.filter((thing) => SERVES[wanted](thing) && isAtHand(thing));
    const inside = serving.filter(
      ({ element }) => wanted === "list" && texts.some((text) => isInside(text.element, element)),
    );
    const holders = texts.map(({ element }) => element);
    // A button that stays pressed goes only by its own name.
    const isFree = (thing: Thing) =>
      wanted === "list" || (isFreeFor(holders, thing, wanted) && !thing.element.hasAttribute("aria-pressed"));
    const owned = ownedBy(
      texts,
      serving.filter(isFree).map(({ element }) => matchOn("text", element)),
    );
    const near = labelledBy(texts, owned, wanted);
    if (near.length > 0 || inside.length > 0)
      return near.length > 0 ? near : inside.map(({ element }) => matchOn("words of a text", element));
    if (hasLooseName) return [];
    if (wanted === "list")
      return holders.flatMap(({ nextElementSibling: next }) => (next && gridRowsOf(next) ? matchOn("text", next) : []));
    // What names a row of dropdowns, such as the link that removes a filter, is no dropdown itself.
    const inRow = ({ element }: Thing) =>
      holders.some((text) => text.closest(RECORDS)?.contains(element) && rowOf(text) === rowOf(element));
    const ofRow = wanted === "choice" ? serving.filter(inRow) : [];
    if (ofRow.length > 1) return ofRow.map(({ element }) => matchOn("words of a line", element));
    // A dropdown or a drop zone that a script draws may be any control.
    return /^(choice|file)$/.test(wanted) ? this.#drawnControlFor(part, owners, texts) : [];
  }

  #drawnControlFor(part: TargetPart, owners: Match[] | undefined, texts: Match[]): Match[] {
    const isControl = (element: Element) =>
      Boolean(thingsByElement().get(element)?.line.actionable) && !element.matches("a[href]:not([href^='#'])");
    const named = this.#fitting(part, "control", owners, true).filter(({ element }) => isControl(element));
    const following = texts.flatMap(({ element }) => {
      const next = element.closest("label")?.nextElementSibling;
      return next && isVisible(next) ? matchOn("text", next) : [];
    });
    const showing = texts.flatMap(({ element }) => {
      const control = closest(element, isControl);
      return control ? matchOn("text", control) : [];
    });
    return [named, following].find((found) => found.length > 0) ?? showing;
  }

  /** Without words: the list that has the most in it. */
  #mainOne(wanted: Wanted): Match[] {
    const lists = this.things.filter((thing) => SERVES[wanted](thing) && regionOf(thing.element).part === "content");
    const tables = lists.filter(({ element }) => element.matches(TABLES) && !element.parentElement?.closest(TABLES));
    const declared = (tables.length > 0 ? tables : lists).map(({ element }) => element);
    const isApart = (one: Element) => !declared.some((other) => other.contains(one) || one.contains(other));
    const drawn = tables.length === 0 && wanted === "list" ? virtualLists().filter(isApart) : [];
    const undeclared = declared.length + drawn.length === 0 && wanted === "list" ? undeclaredLists(this.things) : [];
    const sizes = [...declared, ...drawn, ...undeclared].map((element) => ({
      element,
      size: [...element.querySelectorAll("select")].reduce(
        (size, options) => size - collapse(options.textContent).length,
        collapse(element.textContent).length,
      ),
    }));
    const largest = Math.max(...sizes.map(({ size }) => size));
    return sizes.filter(({ size }) => size * 3 > largest).map(({ element }) => matchOn("name", element));
  }
}
