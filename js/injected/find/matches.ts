// How well a thing fits some words, and which of several that fit remain.
import { ACTION_ATTRIBUTE } from "../lexicon/classes.js";
import { controlOf, FIELDS, isCheckable, isGroupOfChoices } from "../model/controls.js";
import { labelsOfControl } from "../model/labels.js";
import { selectBehind } from "../model/replaced-selects.js";
import { FIELD_ROLES, HEADINGS } from "../model/roles.js";
import { DEEPEST, isInside, lineageOf, parentOf, precedes } from "../model/tree.js";
import { drawnHolderOf, isVisible } from "../model/visibility.js";
import type { Wanted } from "../types.js";
import { plainHrefOf } from "../views/identity/reading.js";
import { regionOf } from "../views/identity/surroundings.js";
import { rowOf, SERVES, thingsByElement } from "./things.js";

export interface Match {
  element: Element;
  /** The lower, the better. */
  rank: number;
}

/** What a match rests on, the best first. Its place in this list is the match's rank. */
export const GROUNDS = [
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

/** More matches than this are not compared with each other. */
export const MOST_RIVALS = 20;
/** Beside a field of its name, as "Search" is, such a button holds no value. */
const BUTTONS = "button:not([aria-pressed], [aria-haspopup], [role]), input[type=submit]";
const HIGHEST_CAPTION = 3;
const FIELDS_OF_A_LONG_FORM = 4;
/** Room for what is in front to come first. */
export const STEP = 2;
/** From this rank on, a match has only some words of a name. */
export const LOOSE = GROUNDS.indexOf("words of a name") * STEP;

export function matchOn(ground: Ground, element: Element): Match {
  return { element, rank: GROUNDS.indexOf(ground) * STEP };
}

/** A long form may have the very same button above its fields, or beside the first, and below them. */
function sendOneForm(elements: Element[]): boolean {
  const [top, bottom, third] = elements as HTMLButtonElement[];
  if (!top?.form || top.form !== bottom?.form || third || top.type !== "submit" || !top.isEqualNode(bottom))
    return false;
  const fields = [...top.form.querySelectorAll(FIELDS)].filter((one) => isVisible(one));
  const outside = fields.filter((field) => !(precedes(top, field) && precedes(field, bottom)));
  const isBesideFirst = outside.length === 1 && outside[0] === fields[0] && fields.length > FIELDS_OF_A_LONG_FORM;
  return (fields.length > 0 && outside.length === 0) || isBesideFirst;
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

export function bestOf(matches: Match[]): Match[] {
  const least = matches.reduce((best, { rank }) => Math.min(best, rank), Infinity);
  const best = new Set(matches.filter(({ rank }) => rank === least).map(({ element }) => element));
  // An entry and the link in it are one thing, and so are two links to one address.
  const outer = new Set(
    [...best].flatMap((element) => lineageOf(parentOf(element), DEEPEST).filter((one) => best.has(one))),
  );
  // So are a radio button and the button in its label.
  const isBehindButton = (one: Element) =>
    isCheckable(one) && labelsOfControl(one).some((label) => best.has(label.querySelector("button") as Element));
  // And a hidden box and the one that is drawn beside it or around it.
  const isBehindBox = (one: Element) => {
    const box = controlOf(one);
    if (!isCheckable(box) || isVisible(box, 2)) return false;
    const drawn = box.parentElement?.closest("[aria-checked]") ?? box.parentElement?.querySelector("[aria-checked]");
    return drawn !== one && best.has(drawn as Element);
  };
  // And a hidden `<select>` and the widget that is drawn for it.
  const replaced = new Set<Element | undefined>(best.size < MOST_RIVALS ? [...best].map(selectBehind) : []);
  // And the parts of a widget that keeps its input out of sight.
  const keepers =
    best.size < MOST_RIVALS ? [...best].filter((one) => one.matches("input[aria-haspopup]") && drawnHolderOf(one)) : [];
  const isPartOfWidget = (one: Element) =>
    keepers.some((input) => input !== one && isInside(one, drawnHolderOf(input) as Element));
  const elements = [...best].filter(
    (one) => !outer.has(one) && !isBehindButton(one) && !isBehindBox(one) && !replaced.has(one) && !isPartOfWidget(one),
  );
  const addresses = new Set(elements.length < 10 ? elements.map(plainHrefOf) : []);
  const areOne = (addresses.size === 1 && !addresses.has("")) || sendOneForm(elements) || openOneRecord(elements);
  return (areOne ? elements.slice(0, 1) : elements).map((element) => ({
    element,
    rank: least,
  }));
}

/** A filter's label may stand over a dropdown of operators and the field that follows it. */
function fieldAfterOperator({ element, rank }: Match): Match[] {
  const [, field, third] = element.parentElement?.querySelectorAll(FIELDS) ?? [];
  const thing = field && !third && field !== element ? thingsByElement().get(field) : undefined;
  const isFree = thing && thing.line.nameFrom !== "label" && field?.localName === "input" && SERVES.field(thing);
  return isFree && rank >= STEP ? [{ element: field, rank }] : [];
}

/** The heading or the wrapper of a field may take a press, and so have the field's name. */
function withoutCaptions(matches: Match[]): Match[] {
  const roleOf = ({ element }: Match) => thingsByElement().get(element)?.line.role ?? "";
  const fields = matches.length < MOST_RIVALS ? matches.filter((match) => FIELD_ROLES.test(roleOf(match))) : [];
  const labels = (field: Element, caption: Element) =>
    labelsOfControl(field).some((label) => isInside(label, caption)) ||
    lineageOf(parentOf(caption), HIGHEST_CAPTION).some((holder) => isInside(field, holder));
  const isCaption = (match: Match) =>
    /^(heading|generic|clickable)$/.test(roleOf(match)) && fields.some(({ element }) => labels(element, match.element));
  return matches.filter((match) => !isCaption(match));
}

/** A slider may have a box beside it, with its name and its number. */
function numberOfSlider(matches: Match[]): Match | undefined {
  const [one, other] = matches.length === 2 ? matches.map(({ element }) => thingsByElement().get(element)?.line) : [];
  const areOne = one?.value !== undefined && one.value === other?.value && one.name === other.name;
  const roles = [one?.role, other?.role];
  return areOne && roles.includes("slider") ? matches[roles.indexOf("spinbutton")] : undefined;
}

/** Where words fit several kinds of thing equally, the step says which it can mean. */
export function narrowedByStep(all: Match[], wanted: Wanted): Match[] {
  const matches = wanted === "value" ? withoutCaptions(all) : all;
  // A menu or a table of contents may name a form's fields again, and holds no value.
  const mayHoldValue = ({ element }: Match) => regionOf(element).part !== "menu" && !element.closest("a[href^='#']");
  // The chips of a dropdown may be a list with its label.
  const boxes = matches.filter(({ element }) => element.role === "combobox");
  const isChips = ({ element }: Match) =>
    element.role === "listbox" && rowOf(element) === rowOf(boxes[0]?.element ?? element);
  if (/^(choice|value)$/.test(wanted) && boxes.length === 1 && matches.length === 2 && matches.some(isChips))
    return boxes;
  const number = /^(field|value)$/.test(wanted) ? numberOfSlider(matches) : undefined;
  if (number) return [number];
  const holders = wanted === "value" ? matches.filter(({ element }) => !element.matches(BUTTONS)) : [];
  if (holders.length === 1 && holders[0]?.element.matches(FIELDS)) return holders;
  const typed = wanted === "field" ? matches.filter(({ element }) => element.localName !== "select") : [];
  if (wanted === "field" && typed.length === 0) typed.push(...matches.flatMap(fieldAfterOperator));
  const groups = matches.map(({ element }) => element).filter((one) => one.role && isGroupOfChoices(one));
  const isOwnLabel = ({ element }: Match) =>
    groups.length === 1 && (element.localName === "label" || element.id === groups[0]?.getAttribute("aria-labelledby"));
  const countsItsPart = ({ element }: Match) => element.matches(HEADINGS) && /\(\d+\)\s*$/.test(element.textContent);
  const isLikely = (match: Match) => mayHoldValue(match) && !isOwnLabel(match) && !countsItsPart(match);
  const likelier = wanted === "value" ? matches.filter(isLikely) : typed;
  return likelier.length > 0 ? likelier : matches;
}
