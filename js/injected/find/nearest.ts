// For a selector that matches nothing: the elements that were probably meant, each with a selector that works.
import { descriptionOf } from "../model/controls.js";
import { nameOf } from "../model/names.js";
import { serialOf } from "../model/nodes.js";
import { ACTIONABLE_ROLES, canonicalRole, roleOf } from "../model/roles.js";
import { seenNameOf } from "../model/seen-names.js";
import { collapse } from "../model/spelling.js";
import { ownTextOf } from "../model/text.js";
import { descendants, NOT_TEXT, parentOf } from "../model/tree.js";
import { isVisible } from "../model/visibility.js";
import type { Mention, Pattern, Query } from "../types.js";
import { LEAST_LIKENESS, similarity } from "./patterns.js";
import { runQueries } from "./query.js";
import { byCss } from "./selectors.js";

const MOST_SHOWN = 5;

export function nearestMatches(queries: Query[]): Mention[] {
  const failing = queries.find((_, index) => runQueries([document], queries.slice(0, index + 1)).length === 0);
  const scored = failing
    ? descendants(document).map((element) => ({ element, score: likeness(element, failing) }))
    : [];
  const best = scored
    .filter(({ element, score }) => score >= LEAST_LIKENESS && !element.matches("[type=hidden]"))
    .toSorted((a, b) => b.score - a.score);
  return best.slice(0, MOST_SHOWN).map(({ element }) => ({
    serial: serialOf(element),
    words: `${selectorFor(element)}  ${descriptionOf(element)}${isVisible(element) ? "" : " (hidden)"}`,
  }));
}

function likeness(element: Element, query: Query): number {
  if (NOT_TEXT.has(element.localName) || element.closest("head")) return 0;
  const role = roleOf(element);
  const likenessOfName = (pattern: Pattern) => similarity(seenNameOf(element, role).text || ownText(element), pattern);
  switch (query.kind) {
    case "role": {
      const hasRole = role === canonicalRole(query.role);
      if (!query.name) return Number(hasRole);
      return hasRole || ACTIONABLE_ROLES.has(role) ? likenessOfName(query.name) * (hasRole ? 1 : 0.8) : 0;
    }
    case "text":
    case "hasText":
      return similarity(ownText(element), query.pattern);
    case "label":
      return ACTIONABLE_ROLES.has(role) ? likenessOfName(query.pattern) : 0;
    case "attribute":
      return similarity(element.getAttribute(query.name) ?? "", query.pattern);
    case "href":
      return similarity(element.getAttribute("href") ?? "", { text: query.source, exact: true });
    case "css": {
      const wanted = [...query.source.matchAll(/[#.]([\w-]+)|=["']?([^"'\]]+)/g)].at(-1);
      const pattern = { text: wanted?.[1] ?? wanted?.[2] ?? "", exact: true };
      const names = ["id", "name", "data-testid", "aria-label", "placeholder"].map(
        (one) => element.getAttribute(one) ?? "",
      );
      return Math.max(...[...names, ...element.classList].map((text) => similarity(text, pattern)));
    }
    default:
      return 0;
  }
}

/** The text of an element that has some of its own, and not only that of its children. */
function ownText(element: Element): string {
  return ownTextOf(element) ? (element.textContent ?? "") : "";
}

function selectorFor(element: Element): string {
  const findsOnlyIt = (query: Query) => {
    const found = runQueries([document], [query]);
    return found.length === 1 && found[0] === element;
  };
  const role = roleOf(element);
  const name = nameOf(element, role).text;
  if (role && name && findsOnlyIt({ kind: "role", role, name: { text: name, exact: true }, states: {} }))
    return `loc=role:${role}[name=${JSON.stringify(name)}]`;
  const text = collapse(ownText(element));
  if (text && findsOnlyIt({ kind: "text", pattern: { text, exact: true } })) return `text=${JSON.stringify(text)}`;
  return cssPathTo(element);
}

function cssPathTo(element: Element): string {
  const id = `#${CSS.escape(element.id)}`;
  if (element.id && byCss(document, id).length === 1) return id;
  const named = `${element.localName}[name=${JSON.stringify(element.getAttribute("name"))}]`;
  if (/^[\w.[\]-]+$/.test(element.getAttribute("name") ?? "") && byCss(document, named).length === 1) return named;
  const parent = element.parentElement ?? parentOf(element);
  const place = [...(element.parentNode?.children ?? [])].indexOf(element) + 1;
  return parent && element !== document.body
    ? `${cssPathTo(parent)} > ${element.localName}:nth-child(${place})`
    : element.localName;
}
