// How far a heading, a term or a plain title reaches.
import { PASSING_CLASS } from "../lexicon/classes.js";
import { cached } from "../model/cache.js";
import { classesOf, isOneOfSeveral, neighboursOf, RECORDS } from "../model/records.js";
import { HEADINGS } from "../model/roles.js";
import { levelOf } from "../model/states.js";
import { ownTextOf } from "../model/text.js";
import { lineageOf, precedes } from "../model/tree.js";
import { isRendered } from "../model/visibility.js";
import { CONTROLS, DEEPEST_IN_RECORD } from "./record-bounds.js";
import { rowOf } from "./things.js";

const headingsIn = cached((part: Element) => [...part.querySelectorAll(HEADINGS)].filter(isRendered));

/** What stands under one heading, or above the page's own, owns nothing under the next. A tab does own its panel. */
export function isInEarlierSection(owner: Element, thing: Element, shared: Element): boolean {
  const headings = headingsIn(shared);
  const own = headings.findLast((one) => precedes(one, owner));
  const endsIt = (one: Element) =>
    levelOf(one) <= (own ? levelOf(own) : 1) && precedes(owner, one) && precedes(one, thing) && !one.contains(thing);
  return headings.some(endsIt) && !owner.closest("[role=tab], [aria-current]") && rowOf(owner) !== rowOf(thing);
}

/** A text that stands alone on the first line of a block, and is set apart from all the others. */
export function isTitleLine(text: Element, block: Element): boolean {
  return (
    block.firstElementChild === text &&
    text.matches("b, strong") &&
    text.nextElementSibling?.localName === "br" &&
    (!ownTextOf(block) || block.closest(RECORDS) !== null) &&
    block.querySelectorAll(text.localName).length === 1
  );
}

/** Where plain titles and their controls take turns, as in a form or an accordion, each title has what stands before the next. */
export function isUnderOtherTitle(title: Element, part: Element, shared: Element): boolean {
  if (!isPlainTitle(title) || shared.matches(RECORDS) || standOnOneLine(title, part)) return false;
  let nearest: Element | null = part;
  while (nearest && !(isPlainTitle(nearest) && lookOfTitle(nearest) === lookOfTitle(title)))
    nearest = nearest.previousElementSibling;
  const kindsIn = (card: Element) => [...card.children].map((one) => `${one.localName} ${one.classList[0]}`).join();
  const isLikeCard = (other: Element) => kindsIn(other) === kindsIn(shared);
  return nearest !== null && nearest !== title && nearest !== part && !neighboursOf(shared).some(isLikeCard);
}

function standOnOneLine(one: Element, other: Element): boolean {
  const [own, others] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return own.top < others.bottom - 1 && others.top < own.bottom - 1 && rowOf(one) === rowOf(other);
}

const isPlainTitle = cached((one: Element) => {
  const holdsControl = (part: Element | null) => Boolean(part?.querySelector(CONTROLS) || part?.matches(CONTROLS));
  return one.textContent.trim() !== "" && !holdsControl(one) && holdsControl(one.nextElementSibling);
});

/** The title of the open section may have a further class, and another weight. */
const lookOfTitle = cached((title: Element) => {
  const { font, fontSize } = getComputedStyle(title);
  const classes = classesOf(title).filter((name) => !PASSING_CLASS.test(name));
  return [title.localName, ...classes, classes.length > 0 ? fontSize : font].join(" ");
});

/** Where headings follow each other in one part, each has what stands between it and the next. */
export function isUnder(heading: Element, thing: Element, shared: Element): boolean {
  const { hasRivals, next } = rivalsIn(shared)(heading);
  return !hasRivals || (precedes(heading, thing) && !(next && precedes(next, thing)));
}

const rivalsIn = cached((part: Element) =>
  cached((heading: Element) => {
    const isRival = (one: Element) => one !== heading && levelOf(one) <= levelOf(heading);
    const all = headingsIn(part);
    const next = all.slice(all.indexOf(heading) + 1).find((one) => isRival(one) && precedes(heading, one));
    return { hasRivals: all.some(isRival), next };
  }),
);

/** In a card, a value may name the whole card. */
export function areOfTwoTerms(one: Element, other: Element): boolean {
  const termOf = (part: Element) => {
    let term: Element | null = part;
    while (term && !term.matches("dt:not(dt + dt)")) term = term.previousElementSibling;
    return term;
  };
  if (!one.matches("dt, dd") || !other.matches("dt, dd") || termOf(one) === termOf(other)) return false;
  return one.matches("dt") || !lineageOf(one.parentElement, DEEPEST_IN_RECORD).some(isOneOfSeveral);
}
