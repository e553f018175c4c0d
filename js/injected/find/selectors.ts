// CSS as Playwright reads it: through shadow roots, within its scope, and with pseudo-classes for text. And XPath.
import { isTraversal, parse, type PseudoSelector, type Selector, stringify } from "css-what";
import { collapse } from "../model/spelling.js";
import { sourceTextOf } from "../model/text.js";
import { descendants, shadowOf } from "../model/tree.js";
import { isVisible } from "../model/visibility.js";
import type { Pattern } from "../types.js";
import { fits } from "./patterns.js";

export type Scope = Element | Document;

type Test = (element: Element) => boolean;

/** Only these need more than the browser's own engine. */
const EXTENDED =
  /:(has-text|text|text-is|text-matches|visible|nth-match|scope|near|above|below|left-of|right-of|light)(?![\w-])/;
const STRINGS = /"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'/g;
const BY_LAYOUT = /^(near|above|below|left-of|right-of|light)$/;

export class InvalidSelector extends Error {}

export function byXpath(scope: Scope, source: string): Element[] {
  const path = scope instanceof Element ? source.replace(/^(\(*)\//, "$1./") : source;
  const result = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  return nodes.filter((node) => node instanceof Element);
}

export function byCss(scope: Scope, source: string): Element[] {
  const bare = source.replace(STRINGS, "");
  if (EXTENDED.test(bare) || /(^|,)\s*[>+~]/.test(bare)) return new Matcher(scope).all(parsed(source));
  const light = [...scope.querySelectorAll(source)];
  const isWhole = scope === document || !/[\s>+~]/.test(bare.trim());
  const hasShadows = (scope instanceof Element && shadowOf(scope)) || [...scope.querySelectorAll("*")].some(shadowOf);
  return isWhole && !hasShadows ? light : new Matcher(scope).all(parsed(source));
}

function parsed(source: string): Selector[][] {
  try {
    // The parser counts the brackets in a pseudo-class's text too.
    return parse(
      source.replace(STRINGS, (text) => text.replace(/\\[^]|[()]/g, (one) => (one.length > 1 ? one : `\\${one}`))),
    );
  } catch {
    throw new InvalidSelector(`'${source}' is not a valid selector`);
  }
}

function outerOf(element: Element): Element | null {
  return element.parentElement ?? (element.parentNode instanceof ShadowRoot ? element.parentNode.host : null);
}

function isScope(token: Selector): boolean {
  return token.type === "pseudo" && token.name === "scope";
}

/** The texts of the runs of text that are in the element itself. */
export function runsOf(element: Element): string[] {
  const runs = [""];
  for (const child of element.childNodes) {
    if (child instanceof Text) runs[runs.length - 1] += child.data;
    else if (child instanceof Element) runs.push("");
  }
  return runs.filter((run) => collapse(run) !== "");
}

class Matcher {
  readonly #scope: Scope;

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  get #scopeElement(): Element {
    return this.#scope instanceof Element ? this.#scope : document.documentElement;
  }

  all(list: Selector[][]): Element[] {
    const anchored = list.map((tokens): Selector[] =>
      tokens[0] && isTraversal(tokens[0])
        ? [{ type: "pseudo", name: "scope", data: null } as PseudoSelector, ...tokens]
        : tokens,
    );
    // What is said of the scope itself may be beside it.
    const reachesOut = anchored.some((tokens) => tokens.some(isScope)) && this.#scope instanceof Element;
    const goesAside = anchored.some((tokens) => tokens.some(({ type }) => type === "adjacent" || type === "sibling"));
    const root = (reachesOut && goesAside && outerOf(this.#scopeElement)) || this.#scope;
    const candidates =
      reachesOut && root === this.#scope ? [this.#scopeElement, ...descendants(root)] : descendants(root);
    const tests = anchored.map((tokens) => this.#complex(tokens, tokens.some(isScope) ? null : this.#scope));
    const inside = root === this.#scope ? undefined : new Set(descendants(this.#scope));
    return candidates.filter((element) =>
      tests.some(
        (test, at) =>
          (anchored[at]?.some(isScope) || (element !== this.#scope && (inside?.has(element) ?? true))) && test(element),
      ),
    );
  }

  /** No part of it may match `limit`, or what is around that. */
  #complex(tokens: Selector[], limit: Scope | null): Test {
    const at = tokens.findLastIndex(isTraversal);
    const own = this.#compound(tokens.slice(at + 1));
    if (at < 0) return own;
    const { type } = tokens[at] as Selector;
    const before = this.#complex(tokens.slice(0, at), limit);
    const step = type === "adjacent" || type === "sibling" ? (one: Element) => one.previousElementSibling : outerOf;
    // Each element is asked once, so that the cost stays in step with the page.
    const known = new Map<Element, boolean>();
    const follows = (element: Element): boolean => {
      const passed: Element[] = [];
      let isFound: boolean | undefined;
      for (let other = step(element); other && other !== limit && isFound === undefined; other = step(other)) {
        if (type === "child" || type === "adjacent") return before(other);
        passed.push(other);
        isFound = known.get(other) ?? (before(other) || undefined);
      }
      for (const one of passed) known.set(one, isFound ?? false);
      return isFound ?? false;
    };
    return (element) => own(element) && follows(element);
  }

  #compound(tokens: Selector[]): Test {
    const isOurs = (token: Selector): token is PseudoSelector =>
      token.type === "pseudo" && (token.name === "has" || EXTENDED.test(stringify([[token]]).replace(STRINGS, "")));
    const native = stringify([tokens.filter((token) => !isOurs(token))]) || "*";
    const tests = tokens.filter(isOurs).map((token) => this.#pseudo(token));
    return (element) => element.matches(native) && tests.every((test) => test(element));
  }

  #pseudo({ name, data }: PseudoSelector): Test {
    if (name === "scope") return (element) => element === this.#scopeElement;
    if (name === "visible") return (element) => isVisible(element);
    if (BY_LAYOUT.test(name))
      throw new InvalidSelector(`:${name}() does not exist here. Use locator.filter({ has }), or a ref`);
    if (Array.isArray(data) && name === "has") return (element) => new Matcher(element).all(data).length > 0;
    if (Array.isArray(data)) {
      const tests = data.map((tokens) => this.#complex(tokens, null));
      return (element) => tests.some((test) => test(element)) !== (name === "not");
    }
    const [, inner, place] = (name === "nth-match" && /^([^]+),\s*(\d+)\s*$/.exec(data ?? "")) || [];
    if (!inner) return this.#byText(name, data?.trim() ?? "");
    const match = this.all(parsed(inner))[Number(place) - 1];
    return (element) => element === match;
  }

  #byText(name: string, argument: string): Test {
    const form = name === "text-matches" ? /^(["'])([^]*?)\1(?:\s*,\s*["'](\w*)["'])?$/ : /^(["'])([^]*)\1$/;
    const isBare = name !== "text-matches" && /^[^"']+$/.test(argument);
    const [, , text, flags = ""] = form.exec(isBare ? `"${argument}"` : argument) ?? [];
    if (text === undefined || !name.includes("text"))
      throw new InvalidSelector(`':${name}(${argument})' is not a valid selector`);
    const pattern: Pattern =
      name === "text-matches"
        ? { source: text, flags }
        : { text, exact: name === "text-is", ignoreCase: name !== "text-is" };
    const holds = (element: Element) =>
      !element.closest("head, script, style, noscript") && fits(sourceTextOf(element), pattern);
    if (name === "has-text") return holds;
    if (name === "text-is")
      return (element) =>
        !element.closest("head, script, style") &&
        [...runsOf(element), ...(element.childElementCount === 0 ? [sourceTextOf(element)] : [])].some((run) =>
          fits(run, pattern),
        );
    return (element) => holds(element) && ![...(shadowOf(element)?.children ?? []), ...element.children].some(holds);
  }
}
