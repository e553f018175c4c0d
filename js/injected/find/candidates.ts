// For words that name no one thing: what the agent may have meant, each with the words that find it alone.
import { cached } from "../model/cache.js";
import { descriptionOf } from "../model/controls.js";
import { serialOf } from "../model/nodes.js";
import { collapse, withoutGlyphs } from "../model/spelling.js";
import { innerTextOf } from "../model/text.js";
import { closest, openModal } from "../model/tree.js";
import { drawnElementOf, isVisible } from "../model/visibility.js";
import type { Mention, Query, TargetPart, Wanted } from "../types.js";
import { regionOf, shortTextOf } from "../views/identity/surroundings.js";
import { sharedPartOf } from "./belonging.js";
import { type Match, matchOn } from "./matches.js";
import { openersFor } from "./openers.js";
import { inSmallestParts } from "./pairing.js";
import { LEAST_LIKENESS, similarity } from "./patterns.js";
import { fitOf, plainOf } from "./phrases.js";
import { isAtHand, otherNamesOf, SERVES, type Thing, thingsByElement } from "./things.js";
import { WordSearch } from "./words.js";

export interface Explanation {
  problem: string;
  candidates: Mention[];
  /** How many more there are. */
  others: number;
  /** It is there, behind a dialog or in something closed. */
  isOutOfReach?: boolean;
}

const MOST_LISTED = 10;
const MOST_OWNERS_TRIED = 8;
const LONGEST_OWNER = 40;
const NOUNS: Record<Wanted, string> = {
  control: "nothing", anything: "nothing", text: "nothing", value: "nothing",
  field: "no field", box: "no checkbox or switch", choice: "no dropdown", file: "no file input", list: "no table or list",
  passage: "no field or text", part: "no heading, editor or part of the page",
}; // prettier-ignore

function printedNameOf({ line }: Thing): string {
  const name = collapse(withoutGlyphs(line.name || (line.role === "combobox" ? "" : (line.summary ?? ""))));
  return name.length > LONGEST_OWNER
    ? `${name
        .slice(0, LONGEST_OWNER)
        .replace(/\s+\S*$/, "")
        .toWellFormed()}…`
    : name;
}

function thingFor(element: Element): Thing | undefined {
  const own = closest(element, (one) => thingsByElement().has(one));
  return thingsByElement().get(own ?? element);
}

/** What some names find, if that is one thing. Like entries are tried by the same names. */
function onlyMatchFinder(search: WordSearch, wanted: Wanted): (names: string[]) => Element | undefined {
  const find = cached((names: string) => {
    const [only, second] = search.find(
      names.split("\n").map((words) => ({ words })),
      wanted,
    );
    return second ? undefined : only?.element;
  });
  return (names) => find(names.join("\n"));
}

function mentionOf(element: Element, search: WordSearch, onlyMatchOf: ReturnType<typeof onlyMatchFinder>): Mention {
  const [serial, thing] = [serialOf(element), thingFor(element)];
  if (!thing || (!isVisible(drawnElementOf(element)) && thing.element !== element))
    return { serial, words: descriptionOf(element) };
  const { role, row } = thing.line;
  const name = thing.element === element ? printedNameOf(thing) || role : shortTextOf(element).slice(0, LONGEST_OWNER);
  const before = search.things.slice(0, search.things.indexOf(thing));
  const onLine = search.things.filter((other) => other.line.row === row && other !== thing);
  const over = before.filter(({ line }) => /^(heading|group|dialog|region|tab)$/.test(line.role)).toReversed();
  const owners = [...onLine.slice(0, 5), ...over.slice(0, 2), ...before.slice(-3).toReversed()].map(printedNameOf);
  const tried = [...new Set(owners)].filter((owner) => owner.length > 1 && owner !== name).slice(0, MOST_OWNERS_TRIED);
  const path = [[name], ...tried.map((owner) => [owner, name]), [`${role} ${name}`]].find(
    (names) => onlyMatchOf(names) === element,
  );
  const kind = /^(text|generic|clickable)$/.test(role) || thing.element !== element ? "" : `${role} `;
  const part = regionOf(element).part === "content" ? "" : " in the site's menu";
  const near = tried[0] ? ` near ${JSON.stringify(tried[0])}` : "";
  return {
    serial,
    words: path ? kind + JSON.stringify(path.join(" >> ")) : kind + JSON.stringify(name) + (part || near),
  };
}

/** No view reads the page behind a `<dialog>` that is modal. */
function isOnlyBehindModal(parts: TargetPart[]): boolean {
  const modal = openModal();
  const isIn = (holder: Element) => (part: TargetPart) =>
    part.words !== undefined && fitOf(plainOf(innerTextOf(holder)), plainOf(part.words)) !== undefined;
  return modal !== undefined && parts.length > 0 && parts.every(isIn(document.body)) && !parts.some(isIn(modal));
}

/** Those in the smallest part of the page that an owner shares with any. */
function nearestTo(owners: Match[] | undefined, things: Thing[]): Thing[] {
  if (!owners) return things;
  const matches = things.map(({ element }) => matchOn("name", element));
  const pairs = inSmallestParts(owners, matches, (owner, { element }) => sharedPartOf(owner, element));
  const nearest = new Set(pairs.map(({ match }) => match.element));
  return things.filter(({ element }) => nearest.has(element));
}

export function explainWords(parts: TargetPart[], wanted: Wanted, select: (query: Query) => Element[]): Explanation {
  const search = new WordSearch(select);
  const listing = (problem: string, elements: Element[], kind = wanted): Explanation => {
    const onlyMatchOf = onlyMatchFinder(search, kind);
    return {
      problem,
      candidates: elements.slice(0, MOST_LISTED).map((element) => mentionOf(element, search, onlyMatchOf)),
      others: Math.max(elements.length - MOST_LISTED, 0),
    };
  };
  const elementsOf = (found: { element: Element }[]) => [...new Set(found.map(({ element }) => element))];
  const matches = elementsOf(search.find(parts, wanted));
  if (matches.length > 1) {
    // Where not all can be listed, those with the least besides the words are the likeliest.
    const lengthOf = (element: Element) => (thingsByElement().get(element)?.name ?? shortTextOf(element)).length;
    const listed = matches.length > MOST_LISTED ? matches.toSorted((a, b) => lengthOf(a) - lengthOf(b)) : matches;
    return listing(`it fits ${matches.length} things. Name one`, listed);
  }
  if (new WordSearch(select, true).find(parts, wanted).length > matches.length || isOnlyBehindModal(parts)) {
    const inFront = search.things.filter(({ line }) => line.actionable);
    return { ...listing("it is behind a dialog, which has", elementsOf(inFront), "control"), isOutOfReach: true };
  }
  const failing = parts.findIndex(
    (_, at) => at < parts.length - 1 && search.ownersOf(parts.slice(0, at + 1))?.length === 0,
  );
  const [part, kind] = failing < 0 ? [parts.at(-1), wanted] : [parts[failing], "text" as const];
  const owners = search.ownersOf(parts.slice(0, failing < 0 ? -1 : failing));
  const problem = `${NOUNS[kind]} ${owners ? "there " : ""}${part ? `is called ${JSON.stringify(part.words ?? "so")}` : "is the page's main one"}`;
  const asked = part?.alternatives ?? [part?.words ?? ""];
  const openers = openersFor(asked, kind).filter(
    (one) => !owners || owners.some(({ element }) => sharedPartOf(element, one)),
  );
  if (openers.length > 0)
    return { ...listing(`${problem} in sight. To bring it out, first click`, openers, "control"), isOutOfReach: true };
  const likenessOf = (name: string) => asked.map((text) => similarity(name, { text, exact: true }));
  const likeness = (thing: Thing) => Math.max(...[thing.name, ...otherNamesOf(thing)].flatMap(likenessOf));
  const similar = nearestTo(
    owners,
    search.things.filter(
      (thing) =>
        likeness(thing) >= LEAST_LIKENESS &&
        (thing.line.actionable || kind === "text" || kind === "value") &&
        isAtHand(thing),
    ),
  )
    .toSorted((one, other) => likeness(other) - likeness(one))
    .slice(0, 4);
  // A few fields, or a row's controls, are soon listed. A page's links are in the look.
  const takesAny = /^(control|anything|text|value)$/.test(kind);
  const serving =
    (takesAny && !owners) || failing >= 0
      ? []
      : nearestTo(
          owners,
          search.things.filter((thing) => SERVES[takesAny ? "control" : kind](thing) && isAtHand(thing)),
        );
  const offered = elementsOf([...similar, ...serving]);
  return listing(
    offered.length > 0 ? `${problem}. There is` : problem,
    offered,
    serving.length > 0 && !takesAny ? kind : "control",
  );
}
