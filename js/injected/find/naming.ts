// What one part of a target fits by itself: by a name, a text, or as a selector.
import { escapeForPattern } from "../../record/volatile.js";
import { isNativelyActionable } from "../model/clickable.js";
import { isCheckable, RADIOS } from "../model/controls.js";
import { groupBy } from "../../grouping.js";
import { labelsOfControl } from "../model/labels.js";
import { isMenuLink } from "../model/records.js";
import { FIELD_ROLES, HEADINGS, roleOf } from "../model/roles.js";
import { collapse } from "../model/spelling.js";
import { ownTextOf, sourceTextOf } from "../model/text.js";
import { closest, descendants, lineageOf, parentOf } from "../model/tree.js";
import { isVisible } from "../model/visibility.js";
import type { Query, TargetPart, Wanted } from "../types.js";
import { columnNameOf } from "../views/rows/cells.js";
import { LOOSE, type Match, matchOn, MOST_RIVALS } from "./matches.js";
import { fitOf, isOnlyInIdentifier, isWholeName, plainOf } from "./phrases.js";
import { isAtHand, isOnlyHinted, markupNamesOf, otherNamesOf, SERVES, type Thing, thingsByElement } from "./things.js";
import { isUsable } from "./usable.js";

const HIGHEST_PANE = 8;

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
  const isWhole = (holder: Element) => fit !== "words" || isWholeName(plainOf(sourceTextOf(holder)), words);
  return holders.map((holder) => matchOn(isWhole(holder) ? "text" : "words of a text", holder));
}

/** Words that go across several cells or links of one line. */
function lineMatches(things: Thing[], words: string): Match[] {
  const rows = groupBy(things, ({ name, line }) => (name ? [line.row] : []));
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

/** An identifier that stands by itself in one name is not meant as the start of a longer one in another. */
function withoutLongerIdentifiers(matches: Match[], words: string): Match[] {
  const isLonger = ({ element, rank }: Match) =>
    rank >= LOOSE && isOnlyInIdentifier(thingsByElement().get(element)?.name ?? plainOf(element.textContent), words);
  const others = matches.length > 1 ? matches.filter((match) => !isLonger(match)) : [];
  return others.length > 0 ? others : matches;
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
  const controls = matches.filter(({ element }) => thingsByElement().get(element)?.line.actionable);
  // A page's title often repeats the link that leads to it.
  const isTitle = ({ element }: Match) =>
    !thingsByElement().get(element)?.line.actionable &&
    element.closest(`${HEADINGS}, label, legend, caption`) !== null &&
    !element.closest("a, button, [role=button]");
  // A tab or a menu's link may have the name of a figure, and has no value.
  const isTab = ({ element }: Match) => /^(tab|menuitem)$/.test(roleOf(element)) || isMenuLink(element);
  const hasText = wanted === "value" && matches.some((match) => match.rank < LOOSE && !isTab(match));
  // A bar or an icon whose tooltip has the words among others has no value either.
  const isBlank = ({ element, rank }: Match) =>
    rank >= LOOSE && element.matches("a, button") && !element.textContent.trim();
  const areAllBlank = wanted === "value" && matches.every(isBlank);
  // Nor has a pane that merely begins with such a text.
  const isPane = ({ element, rank }: Match) =>
    rank >= LOOSE && matches.some((other) => other.element !== element && element.contains(other.element));
  // The radio buttons of a question have its name only in their markup.
  const isAnswer = ({ element }: Match) => element.matches(RADIOS) && isOnlyHinted(element);
  const hasQuestion = wanted === "value" && !matches.every(isAnswer);
  const hasNoValue = (match: Match) =>
    (hasQuestion && isAnswer(match)) ||
    (hasText && isTab(match)) ||
    (isBlank(match) && !areAllBlank) ||
    (matches.length < MOST_RIVALS && isPane(match));
  // A pane that takes a press has the words of the controls in it, which are not its own.
  const panes = new Set(controls.flatMap(({ element }) => lineageOf(parentOf(element), HIGHEST_PANE)));
  const isAroundControl = ({ element, rank }: Match) => rank >= LOOSE && panes.has(element);
  const isLeftOut = (match: Match) =>
    wanted === "control"
      ? (controls.length > 0 && isTitle(match)) || isAroundControl(match)
      : wanted === "value" && hasNoValue(match);
  const kept = withoutLongerIdentifiers(
    matches.filter((match) => !isLeftOut(match)),
    words,
  );
  return kept.length === 0 && takesText && words.includes(" ") ? lineMatches(things, words) : kept;
}

export function namedByAny({ words = "", alternatives = [] }: TargetPart, wanted: Wanted, things: Thing[]): Match[] {
  const literal = namedBy(words, wanted, things);
  if (literal.length > 0) return literal;
  const byEach = alternatives.map((one) => namedBy(one, wanted, things));
  const matches = byEach.flat();
  if (!/^(field|choice)$/.test(wanted)) return matches;
  // "Password or token" has both words of `Password|Token`, and is as likely as the field that is called "Token".
  const least = Math.min(...matches.map(({ rank }) => rank));
  const isRival = (element: Element) =>
    alternatives.filter((one) => fitOf(thingsByElement().get(element)?.name ?? "", plainOf(one)) === "words").length >
    1;
  return matches.map((match) => (isRival(match.element) ? { ...match, rank: least } : match));
}

export function fitsAsAsked(
  { element, rank }: Match,
  { fit = "words", pieces = [], spelled = [], column }: TargetPart,
): boolean {
  if (column !== undefined && !isWholeName(plainOf(columnNameOf(element)), plainOf(column))) return false;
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

export function selectedBy(
  { selector, words }: TargetPart,
  isLast: boolean,
  select: (query: Query) => Element[],
): Match[] {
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
