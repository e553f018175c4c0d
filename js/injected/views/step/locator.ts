// The locator that a person would write for an element, checked to find it and nothing else.
import type { Finder, Words } from "../../../record/replay.js";
import { escapeForPattern, isStable, stableParts } from "../../../record/volatile.js";
import { runQueries } from "../../find/query.js";
import { GENERATED_ID, PASSING_CLASS } from "../../lexicon/classes.js";
import { GENERIC_ACTION } from "../../lexicon/words.js";
import { typedValues } from "../../model/input.js";
import { labelsOfControl } from "../../model/labels.js";
import { nameOf } from "../../model/names.js";
import { roleOf } from "../../model/roles.js";
import { collapse } from "../../model/spelling.js";
import { sourceTextOf } from "../../model/text.js";
import { closest, lineageOf, NOT_TEXT, parentOf } from "../../model/tree.js";
import { isRendered, isVisible } from "../../model/visibility.js";
import type { Pattern, Query } from "../../types.js";

const LONGEST_NAME = 100;
const DEEPEST_SCOPE = 14;
const MOST_KEYS = 3;
const HIGHEST_PLAIN_PART = 4;
const MADE_UP = new RegExp(`${GENERATED_ID.source}|\\d{3}|[\\da-f]{6}|\\d[a-z]+\\d|[_-]\\d+$`, "i");
const RECORD_ROLES = new Set(["row", "listitem", "article"]);
const PART_ROLES = new Set([...RECORD_ROLES, "dialog", "alertdialog", "group", "region", "navigation", "main", "tabpanel", "listbox", "menu", "banner", "radiogroup", "table"]); // prettier-ignore

function patternOf(words: Words): Pattern {
  return typeof words === "string" ? { text: words, exact: true } : { source: words.source, flags: "" };
}

function queryOf(finder: Finder): Query {
  switch (finder.by) {
    case "role": {
      const name = finder.name === undefined ? undefined : patternOf(finder.name);
      return { kind: "role", role: finder.role, name, states: { includeHidden: true } };
    }
    case "label":
    case "text":
      return { kind: finder.by, pattern: patternOf(finder.text) };
    case "css":
      return { kind: "css", source: finder.css };
    case "up":
      return { kind: "xpath", source: `ancestor::*[${finder.levels}]` };
    case "holding":
      return { kind: "has", inner: [{ kind: "text", pattern: patternOf(finder.text) }], wanted: true };
    case "placeholder":
    case "title":
    case "altText":
    case "testId": {
      const name = { placeholder: "placeholder", title: "title", altText: "alt", testId: "data-testid" }[finder.by];
      return { kind: "attribute", name, pattern: patternOf(finder.text) };
    }
    default:
      return { kind: "visible", wanted: true };
  }
}

/** Playwright also finds by role what is behind a modal dialog. */
function countsByRole(element: Element): boolean {
  return isRendered(element) && !closest(element, (one) => one.ariaHidden === "true");
}

class Search {
  readonly #element: Element;
  readonly #typed = typedValues();
  readonly #isAtPosition: boolean;

  constructor(element: Element, isAtPosition: boolean) {
    this.#element = element;
    this.#isAtPosition = isAtPosition;
  }

  #matches(finders: Finder[], within: (Element | Document)[] = [document]): Element[] {
    let found = within as Element[];
    for (const finder of finders) {
      found = runQueries(found, [queryOf(finder)]);
      if (finder.by === "role") found = found.filter(countsByRole);
    }
    return found;
  }

  /** With a pattern in place of what changes from run to run, and of the glyphs of icon fonts. */
  #words(given: string | null | undefined): Words[] {
    const text = collapse(given ?? "");
    if (!/[\p{L}\p{N}\p{S}\p{P}]/u.test(text) || text.length > LONGEST_NAME) return [];
    const parts = stableParts(text, this.#typed);
    if (parts.length === 1 && !/\p{Private_Use}/u.test(text)) return [text];
    const source = parts.map((part) => escapeForPattern(part).replace(/ ?\p{Private_Use}+ ?/gu, "\\W*")).join(".+");
    return /\p{L}{2}/u.test(parts.join(" ")) ? [{ source: `^\\s*${source}\\s*$` }, text] : [text];
  }

  /** The role as Playwright spells it, if it has it. */
  #role(element: Element): string | undefined {
    const role = roleOf(element);
    const isOwnReading =
      /^(|none|generic|iframe|paragraph)$|[A-Z]/.test(role) || element.matches("[type=password], [type=file], svg");
    return isOwnReading ? undefined : role === "image" ? "img" : role;
  }

  #names(element: Element): Finder[] {
    const role = this.#role(element);
    const by = (kind: "label" | "placeholder" | "text" | "title" | "altText" | "testId", text: string | null) =>
      this.#words(text).map((words): Finder => ({ by: kind, text: words }));
    const [label] = element.matches("select, textarea") ? [] : labelsOfControl(element);
    const hasOwnText =
      !element.matches("input, select, textarea, :read-write") && (element.textContent?.length ?? 0) < 4 * LONGEST_NAME;
    return [
      ...(role
        ? this.#words(nameOf(element, roleOf(element), { isSource: true }).text).map((name): Finder => ({
            by: "role",
            role,
            name,
          }))
        : []),
      ...by("label", element.ariaLabel ?? (label ? sourceTextOf(label) : null)),
      ...by("placeholder", element.getAttribute("placeholder")),
      ...by("testId", element.getAttribute("data-testid")),
      ...by("altText", element.getAttribute("alt")),
      ...by("title", element.getAttribute("title")),
      ...(hasOwnText ? by("text", sourceTextOf(element)) : []),
    ];
  }

  #kinds(element: Element): Finder[] {
    const { id, localName, classList } = element;
    const tag = CSS.escape(localName);
    const attributes = ["name", "data-test", "data-cy", "data-qa", "data-action", "type", "href", "src"].flatMap(
      (name) => {
        const value = element.getAttribute(name);
        return value && value.length < LONGEST_NAME && isStable(value) && !MADE_UP.test(value)
          ? `${tag}[${name}="${value.replace(/["\\\n]/g, CSS.escape)}"]`
          : [];
      },
    );
    const classes = [...classList].filter(
      (name) => /^[a-z][\w-]+$/i.test(name) && !MADE_UP.test(name) && !PASSING_CLASS.test(name),
    );
    const role = this.#role(element);
    const selectors = [...(id && !MADE_UP.test(id) ? [`#${CSS.escape(id)}`] : []), ...attributes];
    return [
      ...selectors.map((css): Finder => ({ by: "css", css })),
      ...(role ? [{ by: "role" as const, role }] : []),
      ...[...classes.slice(0, 3).map((name) => `.${name}`), tag].map((css): Finder => ({ by: "css", css })),
    ];
  }

  /** A text finds the innermost element that has it, which a click may as well go to, unless it has a position. */
  #isIt(finder: Finder, found: Element): boolean {
    return found === this.#element || (finder.by === "text" && !this.#isAtPosition && this.#element.contains(found));
  }

  #unique(finders: Finder[], scope: Finder[] = [], within?: Element[]): Finder[] | undefined {
    for (const finder of finders) {
      const found = this.#matches([finder], within);
      const [only, second] = found.length > 1 ? found.filter((one) => isVisible(one)) : found;
      if (only && !second && this.#isIt(finder, only))
        return [...scope, finder, ...(found.length > 1 ? [{ by: "visible" as const }] : [])];
    }
    return undefined;
  }

  /** The texts by which a person tells a part of the page from others like it. */
  #keysOf(part: Element): string[] {
    const keys: string[] = [];
    const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    for (let left = 60; left > 0 && keys.length < MOST_KEYS && walker.nextNode(); left--) {
      const holder = walker.currentNode.parentElement;
      const text = collapse(walker.currentNode.nodeValue ?? "");
      const isOfControl =
        holder?.closest("button, option") || this.#element.contains(holder) || NOT_TEXT.has(holder?.localName ?? "");
      if (holder && !isOfControl && /\p{L}.*[\p{L}\d]/u.test(text) && text.length <= 60 && isStable(text, this.#typed))
        if (collapse(sourceTextOf(holder)) === text && isVisible(holder)) keys.push(text);
    }
    return keys;
  }

  /** Ways to name a part of the page around the element. */
  *#scopes(part: Element, needsKey: boolean): Generator<Finder[]> {
    const role = this.#role(part);
    const kinds = this.#kinds(part).filter(
      (kind) => kind.by !== "css" || /^[#.]/.test(kind.css) || part.matches("form, tr, li"),
    );
    const testId = this.#names(part).filter(({ by }) => by === "testId");
    const kind =
      role && PART_ROLES.has(role)
        ? { by: "role" as const, role }
        : (testId[0] ?? kinds.find((one) => one.by === "css"));
    if (!needsKey) {
      if (role && PART_ROLES.has(role) && !RECORD_ROLES.has(role))
        yield* this.#names(part)
          .slice(0, 1)
          .map((one) => [one]);
      if (kind && !RECORD_ROLES.has(role ?? "")) yield [kind];
    }
    if (kind) for (const text of this.#keysOf(part)) yield [kind, { by: "holding", text }];
  }

  #inScope(finders: Finder[], parts: Element[], needsKey: boolean): Finder[] | undefined {
    for (const part of parts) {
      // What is not unique within the part cannot become so by naming the part.
      const possible = finders.filter((finder) => this.#unique([finder], [], [part]));
      for (const scope of possible.length > 0 ? this.#scopes(part, needsKey) : []) {
        const found = this.#unique(possible, scope, this.#matches(scope));
        if (found) return found;
      }
    }
    return undefined;
  }

  /** For a part that has no role and no class: from one of its texts outwards. */
  #besideWords(finders: Finder[], parts: Element[]): Finder[] | undefined {
    for (const part of parts.slice(0, HIGHEST_PLAIN_PART))
      for (const text of this.#keysOf(part)) {
        const [holder, second] = this.#matches([{ by: "text", text }]);
        const levels = holder && !second ? lineageOf(holder, DEEPEST_SCOPE).indexOf(part) : -1;
        const scope: Finder[] = [{ by: "text", text }, ...(levels > 0 ? [{ by: "up" as const, levels }] : [])];
        const found = levels >= 0 && this.#unique(finders, scope, [part]);
        if (found) return found;
      }
    return undefined;
  }

  #byPlace([finder]: Finder[]): Finder[] | undefined {
    const found = finder ? this.#matches([finder]) : [];
    const index = finder ? found.findIndex((one) => this.#isIt(finder, one)) : -1;
    return finder && index >= 0 ? [finder, { by: "nth", index, of: found.length }] : undefined;
  }

  locator(): Finder[] | undefined {
    const element = this.#element;
    const names = this.#names(element);
    const around = lineageOf(parentOf(element), DEEPEST_SCOPE);
    const namesItself =
      /^(link|option|menuitem|tab|treeitem)$/.test(roleOf(element)) &&
      !GENERIC_ACTION.test(collapse(element.textContent ?? ""));
    // The only Delete of today may be another record's tomorrow.
    const record =
      namesItself || element.matches("input:read-write, textarea, select")
        ? undefined
        : around.find((part) => RECORD_ROLES.has(roleOf(part)));
    const ofRecord = record && this.#inScope([...names, ...this.#kinds(element)], [record], true);
    const named = ofRecord ?? this.#unique(names) ?? this.#inScope(names, around, false);
    if (named) return named;
    const kinds = this.#kinds(element);
    const telling = kinds.slice(0, -1);
    return (
      this.#unique(telling) ??
      this.#inScope(kinds, around, false) ??
      this.#unique(kinds.slice(-1)) ??
      this.#besideWords([...names, ...kinds], around) ??
      this.#byPlace(names) ??
      this.#byPlace(kinds.slice(-1))
    );
  }
}

export function locatorOf(element: Element, isAtPosition: boolean): Finder[] | undefined {
  return new Search(element, isAtPosition).locator();
}
