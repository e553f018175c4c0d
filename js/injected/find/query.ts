// Runs a chain of queries in this document.
import { choicesIn } from "../model/controls.js";
import { labelsOfControl } from "../model/labels.js";
import { descriptionFor, nameOf, referredBy } from "../model/names.js";
import { elementOf } from "../model/nodes.js";
import { canonicalRole, DATE_ROLES, FIELD_ROLES, roleOf } from "../model/roles.js";
import { hintFor, seenNameOf } from "../model/seen-names.js";
import { withoutGlyphs } from "../model/spelling.js";
import { levelOf, statesOf } from "../model/states.js";
import { sourceTextOf, spelledTextOf } from "../model/text.js";
import { descendants, isInside, parentOf, shadowOf } from "../model/tree.js";
import { isExposed, isRendered, isVisible } from "../model/visibility.js";
import type { Pattern, Query } from "../types.js";
import { pagerControl } from "../views/rows/pager.js";
import { elementOfRef } from "../views/identity/refs.js";
import { walkAsSeen } from "../views/outline/walk.js";
import { fits, fitsEitherSpelling } from "./patterns.js";
import { byCss, byXpath, runsOf, type Scope } from "./selectors.js";
import { isUsable } from "./usable.js";
import { WordSearch } from "./words.js";

/** The snapshot gives these by how an element looks and behaves, so only a walk like its own can find them. */
const SEEN_ROLES = new Set(["clickable", "scrollable", "dot"]);
const MANY_CANDIDATES = 300;
const STATES = ["checked", "disabled", "expanded", "pressed", "selected"] as const;

export function runQueries(scopes: Scope[], queries: Query[]): Element[] {
  let found = scopes as Element[];
  for (const query of queries) {
    const keep = (test: (element: Element) => boolean, wanted: boolean) => found.filter((one) => test(one) === wanted);
    if (query.kind === "nth") found = found.slice(query.index, query.index + 1 || undefined);
    else if ("left" in query) found = combine(found, query);
    else if (query.kind === "visible") found = keep((one) => isVisible(one), query.wanted);
    else if (query.kind === "pager") found = pagerControl(query.to);
    else if (query.kind === "usable") found = keep(isUsable, true);
    else if (query.kind === "hasText") found = keep((one) => holdsText(one, query.pattern), query.wanted);
    else if (query.kind === "has") found = keep((one) => runQueries([one], query.inner).length > 0, query.wanted);
    else found = [...new Set(found.flatMap((outer) => search(outer, query)))];
  }
  return found;
}

function combine(scopes: Scope[], { kind, left, right }: Extract<Query, { left: Query[] }>): Element[] {
  const first = runQueries(scopes, left);
  if (kind === "orElse" && first.length > 0) return first;
  const second = new Set(runQueries(scopes, right));
  if (kind === "and") return first.filter((one) => second.has(one));
  if (first.length === 0) return [...second];
  for (const one of first) second.add(one);
  return descendants(document).filter((one) => second.has(one));
}

function search(scope: Scope, query: Query): Element[] {
  switch (query.kind) {
    case "css":
      return byCss(scope, query.source);
    case "choices":
      return scope instanceof Element ? choicesIn(scope) : [];
    case "xpath":
      return byXpath(scope, query.source);
    case "ref": {
      const element = elementOfRef(query.number);
      return element && (scope === document || isInside(parentOf(element), scope)) ? [element] : [];
    }
    case "words": {
      const matches = new WordSearch((inner) => runQueries([document], [inner])).find(query.parts, query.wanted);
      return matches.map(({ element }) => element).filter((one) => scope === document || isInside(one, scope));
    }
    case "href":
      return descendants(scope).filter((element) => leadsTo(element, query.source));
    case "attribute":
      return descendants(scope).filter((element) => fits(element.getAttribute(query.name), query.pattern));
    case "label": {
      const labelled = descendants(scope).filter((element) => isLabelled(element, query.pattern));
      return labelled.length > 0 ? labelled : descendants(scope).filter((one) => isSeenAsLabelled(one, query.pattern));
    }
    case "role":
      if (SEEN_ROLES.has(query.role)) return withSeenRole(scope, query);
      return withRole(scope, query);
    case "text": {
      const holdsIt = (element: Element) =>
        holdsText(element, query.pattern) && !element.closest("head, script, style, noscript");
      const inner = (element: Element) => [...(shadowOf(element)?.children ?? []), ...element.children];
      const candidates = scope instanceof Element ? [scope, ...descendants(scope)] : descendants(scope);
      const isOwnRun = (element: Element) =>
        query.ofRuns && element.childElementCount > 0 && runsOf(element).some((run) => fits(run, query.pattern));
      return candidates.filter((element) => (holdsIt(element) && !inner(element).some(holdsIt)) || isOwnRun(element));
    }
    default:
      return [];
  }
}

function withSeenRole(scope: Scope, { role, name }: Query & { kind: "role" }): Element[] {
  const root = scope instanceof Element ? scope : document.documentElement;
  return walkAsSeen(root)
    .lines.filter((line) => line.role === role && (!name || fits(line.name || (line.summary ?? ""), name)))
    .map((line) => elementOf(line.serial))
    .filter((element) => element !== scope);
}

function textOf(element: Element, shown: boolean): string {
  return shown ? spelledTextOf(element) : sourceTextOf(element);
}

function holdsText(element: Element, pattern: Pattern): boolean {
  return fitsEitherSpelling((shown) => textOf(element, shown), pattern);
}

function leadsTo(element: Element, href: string): boolean {
  if (!(element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement)) return false;
  return element.href !== "" && [element.href, element.pathname + element.search + element.hash].includes(href);
}

function isLabelled(element: Element, pattern: Pattern): boolean {
  const sources = referredBy(element, "labelledby");
  // A control's own text, such as a select's options, is no part of the label around it.
  const labelText = (label: Element, shown: boolean) =>
    textOf(label, shown).replace(label.contains(element) ? textOf(element, shown) : "", "");
  return (
    fits(element.getAttribute("aria-label"), pattern) ||
    Boolean(
      sources.length > 0 &&
      fitsEitherSpelling((shown) => sources.map((source) => textOf(source, shown)).join(" "), pattern),
    ) ||
    labelsOfControl(element).some((label) => fitsEitherSpelling((shown) => labelText(label, shown), pattern))
  );
}

/** A look names a field by the label beside it, which the page has not tied to it. */
function isSeenAsLabelled(element: Element, pattern: Pattern): boolean {
  const role = roleOf(element);
  if (!FIELD_ROLES.test(role) || !isRendered(element)) return false;
  const { text, from } = seenNameOf(element, role);
  return from === "label" && fits(text, pattern);
}

function withRole(scope: Scope, query: Query & { kind: "role" }): Element[] {
  const wanted = canonicalRole(query.role);
  const isWanted = (role: string) => (role || "generic") === wanted || (wanted === "textbox" && DATE_ROLES.has(role));
  const candidates = descendants(scope).filter((element) => isWanted(roleOf(element)));
  const fitting = (some: Element[]) => some.filter((element) => fitsRoleQuery(element, query));
  const words =
    query.name && "text" in query.name ? (query.name.text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []) : [];
  const [longest] = words.toSorted((one, other) => other.length - one.length);
  // Naming takes styles. Among very many, a name that only a style sheet gives counts if no other fits.
  const likely =
    longest && candidates.length > MANY_CANDIDATES
      ? fitting(candidates.filter((one) => mayBeNamedBy(one, longest)))
      : [];
  const found = likely.length > 0 ? likely : fitting(candidates);
  const { name } = query;
  if (found.length > 0 || !name || !("text" in name) || !/^(button|link)$/.test(wanted)) return found;
  // A look gives a control without a name a hint for one.
  const isHinted = (one: Element) => !withoutGlyphs(nameOf(one, wanted).text) && hintFor(one) === name.text;
  return candidates.filter(
    (one) => !one.textContent?.match(/\w/) && isHinted(one) && fitsRoleQuery(one, { ...query, name: undefined }),
  );
}

function mayBeNamedBy(element: Element, word: string): boolean {
  const markup = element.outerHTML.toLowerCase();
  const isNamedFromElsewhere = /aria-(labelledby|owns)|<(input|select|textarea|slot|\w+-)|\u00ad|\u200b/.test(markup);
  return (
    isNamedFromElsewhere ||
    markup.includes(word) ||
    Boolean(element.textContent?.toLowerCase().includes(word)) ||
    labelsOfControl(element).length > 0 ||
    shadowOf(element) !== undefined
  );
}

function fitsRoleQuery(element: Element, { name, description, states }: Query & { kind: "role" }): boolean {
  const role = roleOf(element);
  if (!states.includeHidden && !isExposed(element)) return false;
  const spell = (shown: boolean) => nameOf(element, role, { isSource: !shown }).text;
  if (name && !fitsEitherSpelling(spell, name) && !fits(withoutGlyphs(seenNameOf(element, role).text), name))
    return false;
  if (description && !fits(descriptionFor(element, role), description)) return false;
  // What cannot be expanded is not collapsed either.
  if (states.expanded === false && element.ariaExpanded !== "false" && role !== "DisclosureTriangle") return false;
  if (states.level !== undefined && levelOf(element) !== states.level) return false;
  return STATES.every(
    (state) => states[state] === undefined || statesOf(element, role, true).includes(state) === states[state],
  );
}
