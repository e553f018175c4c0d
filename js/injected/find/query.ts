// Runs a chain of queries in this document.
import { labelBeside } from "../beside.js";
import { descendants, isInside, isVisible, parentOf, shadowOf } from "../model/tree.js";
import { labelsOfControl } from "../model/labels.js";
import { descriptionFor, nameOf, referredBy } from "../model/names.js";
import { elementOf } from "../model/nodes.js";
import { elementOfRef } from "../views/identity/refs.js";
import { canonicalRole, DATE_ROLES, isExposed, roleOf } from "../model/roles.js";
import { byCss, byXpath, ownTextsOf, type Scope } from "./selectors.js";
import { Walk } from "../views/outline/walk.js";
import { levelOf, statesOf } from "../model/states.js";
import { fits, fitsEitherSpelling, Texts } from "../model/text.js";
import type { Pattern, Query } from "../types.js";
import { isUsable } from "./usable.js";

/** The snapshot gives these by how an element looks and behaves, so only a walk like its own can find them. */
const SEEN_ROLES = new Set(["clickable", "scrollable", "dot"]);
const MANY_CANDIDATES = 300;
const STATES = ["checked", "disabled", "expanded", "pressed", "selected"] as const;

export function runQueries(scopes: Scope[], queries: Query[], texts = new Texts()): Element[] {
  let found = scopes as Element[];
  for (const query of queries) {
    const keep = (test: (element: Element) => boolean, wanted: boolean) => found.filter((one) => test(one) === wanted);
    if (query.kind === "nth") found = found.slice(query.index, query.index + 1 || undefined);
    else if ("left" in query) found = combine(found, query, texts);
    else if (query.kind === "visible") found = keep(isVisible, query.wanted);
    else if (query.kind === "usable") found = keep(isUsable, true);
    else if (query.kind === "hasText") found = keep((one) => holdsText(one, query.pattern, texts), query.wanted);
    else if (query.kind === "has")
      found = keep((one) => runQueries([one], query.inner, texts).length > 0, query.wanted);
    else found = [...new Set(found.flatMap((outer) => search(outer, query, texts)))];
  }
  return found;
}

function combine(scopes: Scope[], { kind, left, right }: Extract<Query, { left: Query[] }>, texts: Texts): Element[] {
  const first = runQueries(scopes, left, texts);
  if (kind === "orElse" && first.length > 0) return first;
  const second = new Set(runQueries(scopes, right, texts));
  if (kind === "and") return first.filter((one) => second.has(one));
  if (first.length === 0) return [...second];
  for (const one of first) second.add(one);
  return descendants(document).filter((one) => second.has(one));
}

function search(scope: Scope, query: Query, texts: Texts): Element[] {
  switch (query.kind) {
    case "css":
      return byCss(scope, query.source, texts);
    case "xpath":
      return byXpath(scope, query.source);
    case "ref": {
      const element = elementOfRef(query.number);
      return element && (scope === document || isInside(parentOf(element), scope)) ? [element] : [];
    }
    case "href":
      return descendants(scope).filter((element) => leadsTo(element, query.source));
    case "attribute":
      return descendants(scope).filter((element) => fits(element.getAttribute(query.name), query.pattern));
    case "label":
      return descendants(scope).filter((element) => isLabelled(element, query.pattern, texts));
    case "role":
      if (SEEN_ROLES.has(query.role)) return withSeenRole(scope, query);
      return withRole(scope, query);
    case "text": {
      const holdsIt = (element: Element) =>
        holdsText(element, query.pattern, texts) && !element.closest("head, script, style, noscript");
      const inner = (element: Element) => [...(shadowOf(element)?.children ?? []), ...element.children];
      const candidates = scope instanceof Element ? [scope, ...descendants(scope)] : descendants(scope);
      const isOwnRun = (element: Element) =>
        query.ofRuns && element.childElementCount > 0 && ownTextsOf(element).some((run) => fits(run, query.pattern));
      return candidates.filter((element) => (holdsIt(element) && !inner(element).some(holdsIt)) || isOwnRun(element));
    }
    default:
      return [];
  }
}

function withSeenRole(scope: Scope, { role, name }: Query & { kind: "role" }): Element[] {
  const root = scope instanceof Element ? scope : document.documentElement;
  const walk = new Walk(
    { viewportOnly: false, asSeen: true, withRows: false, forLook: false, withLocators: false },
    root,
  );
  walk.start(root, undefined);
  return walk.lines
    .filter((line) => line.role === role && (!name || fits(line.name || (line.summary ?? ""), name)))
    .map((line) => elementOf(line.serial))
    .filter((element) => element !== scope);
}

function holdsText(element: Element, pattern: Pattern, texts: Texts): boolean {
  return fitsEitherSpelling((shown) => texts.of(element, shown), pattern);
}

function leadsTo(element: Element, href: string): boolean {
  if (!(element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement)) return false;
  return element.href !== "" && [element.href, element.pathname + element.search + element.hash].includes(href);
}

function isLabelled(element: Element, pattern: Pattern, texts: Texts): boolean {
  const sources = referredBy(element, "labelledby");
  // A control's own text, such as a select's options, is no part of the label around it.
  const textOf = (label: Node, shown: boolean) =>
    texts.of(label, shown).replace(label.contains(element) ? texts.of(element, shown) : "", "");
  return (
    fits(element.getAttribute("aria-label"), pattern) ||
    Boolean(
      sources.length > 0 &&
      fitsEitherSpelling((shown) => sources.map((source) => texts.of(source, shown)).join(" "), pattern),
    ) ||
    labelsOfControl(element).some((label) => fitsEitherSpelling((shown) => textOf(label, shown), pattern))
  );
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
  return likely.length > 0 ? likely : fitting(candidates);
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
  // The compact snapshot leaves the glyphs of icon fonts out of a name.
  const spell = (shown: boolean) => nameOf(element, role, shown).text;
  const withoutGlyphs = () => spell(true).replace(/\p{Private_Use}/gu, "");
  // It also names a field by the label beside it.
  const beside = () =>
    element.matches("input, select, textarea") && !spell(false) ? (labelBeside(element)?.text ?? null) : null;
  if (name && !fitsEitherSpelling(spell, name) && !fits(withoutGlyphs(), name) && !fits(beside(), name)) return false;
  if (description && !fits(descriptionFor(element, role), description)) return false;
  // What cannot be expanded is not collapsed either.
  if (states.expanded === false && element.ariaExpanded !== "false" && role !== "DisclosureTriangle") return false;
  if (states.level !== undefined && levelOf(element) !== states.level) return false;
  return STATES.every(
    (state) => states[state] === undefined || statesOf(element, role, true).includes(state) === states[state],
  );
}
