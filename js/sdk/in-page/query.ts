// The selector engine.
import { collapse, isInside, isVisible, parentOf } from "./dom.js";
import type { Pattern, Query } from "./types.js";

type Scope = Element | Document;
type Texts = Map<Node, string>;

export function runQueries(scope: Scope, queries: Query[], given: Node[] = [], texts: Texts = new Map()): Element[] {
  let found = [scope] as Element[];
  for (const query of queries) {
    const keep = (test: (element: Element) => boolean, wanted: boolean) => found.filter((one) => test(one) === wanted);
    if (query.kind === "nth") found = found.slice(query.index, query.index + 1 || undefined);
    else if (query.kind === "visible") found = keep(isVisible, query.wanted);
    else if (query.kind === "hasText") found = keep((one) => fits(textOf(one, texts), query.pattern), query.wanted);
    else if (query.kind === "has")
      found = keep((one) => runQueries(one, query.inner, given, texts).length > 0, query.wanted);
    else found = [...new Set(found.flatMap((outer) => search(outer, query, given, texts)))];
  }
  return found;
}

export function search(scope: Scope, query: Query, given: Node[], texts: Texts): Element[] {
  switch (query.kind) {
    case "css":
      return byCss(scope, query.source);
    case "xpath":
      return byXpath(scope, query.source);
    case "given": {
      const isWithin = (node: Node) => (query.isRoot ? node.isConnected : isInside(parentOf(node), scope));
      return given.slice(query.from, query.to).filter((node) => node instanceof Element && isWithin(node)) as Element[];
    }
    case "href":
      return descendants(scope).filter((element) => {
        if (!(element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement)) return false;
        return (
          element.href !== "" && [element.href, element.pathname + element.search + element.hash].includes(query.source)
        );
      });
    case "attribute":
      return descendants(scope).filter((element) => fits(element.getAttribute(query.name), query.pattern));
    case "label":
      return descendants(scope).filter((element) =>
        labelsOf(element, texts).some((label) => fits(label, query.pattern)),
      );
    case "text": {
      const says = (element: Element) =>
        !element.closest("head, script, style, noscript") && fits(textOf(element, texts), query.pattern);
      const candidates = scope instanceof Element ? [scope, ...descendants(scope)] : descendants(scope);
      return candidates.filter((element) => says(element) && !childrenOf(element).some(says));
    }
    default:
      return [];
  }
}

export function fits(text: string | null, pattern: Pattern): boolean {
  if (text === null) return false;
  if (pattern instanceof RegExp) return collapse(text).search(pattern) >= 0;
  return pattern.exact ? collapse(text) === collapse(pattern.text) : collapse(text).includes(collapse(pattern.text));
}

export function childrenOf(scope: Scope): Element[] {
  return [...((scope as Element).shadowRoot?.children ?? []), ...scope.children];
}

/** In document order, through open shadow roots. */
export function descendants(scope: Scope | ShadowRoot, found: Element[] = []): Element[] {
  if (scope instanceof Element && scope.shadowRoot) descendants(scope.shadowRoot, found);
  for (const element of scope.querySelectorAll("*")) {
    found.push(element);
    if (element.shadowRoot) descendants(element.shadowRoot, found);
  }
  return found;
}

export function textOf(node: Node, texts: Texts): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches("head, script, style, noscript")) return "";
  if (node.matches("input:is([type=button], [type=submit], [type=reset])")) return (node as HTMLInputElement).value;
  let text = texts.get(node);
  if (text === undefined) {
    text = node.localName === "br" ? " " : "";
    for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) text += textOf(child, texts);
    texts.set(node, text);
  }
  return text;
}

export function labelsOf(element: Element, texts: Texts): (string | null)[] {
  const root = element.getRootNode() as Document;
  const sources = element
    .getAttribute("aria-labelledby")
    ?.split(/\s+/)
    .map((id) => root.getElementById(id));
  const labels = [...((element as HTMLInputElement).labels ?? [])];
  // A control's own text, such as a select's options, is no part of the label around it.
  const without = (label: Node) =>
    textOf(label, texts).replace(label.contains(element) ? textOf(element, texts) : "", "");
  const joined = sources?.map((source) => (source ? textOf(source, texts) : "")).join(" ");
  return [joined ?? null, element.getAttribute("aria-label"), ...labels.map(without)];
}

export function byXpath(scope: Scope, source: string): Element[] {
  const path = scope instanceof Element ? source.replace(/^(\(*)\//, "$1./") : source;
  const result = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  return nodes.filter((node) => node instanceof Element);
}

export function byCss(scope: Scope, source: string): Element[] {
  const css = /^\s*[>+~]/.test(source) ? `:scope ${source}` : source;
  const light = new Set(scope.querySelectorAll(css));
  const [all, root] = [descendants(scope), scope.getRootNode()];
  if (all.every((element) => element.getRootNode() === root)) return [...light];
  const chains = splitCss(css);
  const matchesDeep = (element: Element) =>
    chains.some((chain) => matchesChain(element, chain, chain.length - 1, scope));
  return all.filter((element) => (element.getRootNode() === root ? light.has(element) : matchesDeep(element)));
}

/** For each selector of a list, its compounds with the combinators between them. */
export function splitCss(css: string): string[][] {
  const chains = [[""]];
  let depth = 0;
  const tokens = /\\[\da-f]{1,6} ?|\\[^]|"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'|\s*[,>+~]\s*|\s+|[^]/gi;
  for (const [token] of css.trim().matchAll(tokens)) {
    const [chain, mark] = [chains.at(-1) as string[], token.trim()];
    if (mark === "(" || mark === "[") depth++;
    if (mark === ")" || mark === "]") depth--;
    if (depth === 0 && mark === ",") chains.push([""]);
    else if (depth === 0 && ["", ">", "+", "~"].includes(mark)) chain.push(mark, "");
    else chain[chain.length - 1] += token;
  }
  return chains;
}

/** Like `matches`, but a combinator may cross a shadow boundary. */
export function matchesChain(element: Element, chain: string[], at: number, scope: Scope): boolean {
  const [compound, combinator] = [chain[at] as string, chain[at - 1]];
  if (compound === ":scope" ? element !== scope : !element.matches(compound)) return false;
  if (combinator === undefined) return true;
  const step = (from: Element) =>
    combinator === "+" || combinator === "~"
      ? from.previousElementSibling
      : (from.parentElement ?? (from.parentNode as ShadowRoot).host);
  for (let other = step(element); other; other = step(other)) {
    if (matchesChain(other, chain, at - 2, scope)) return true;
    if (combinator === ">" || combinator === "+") break;
  }
  return false;
}

/** The first argument only chooses the frame that this runs in. */
export function findAll(_anchor: Node | null, queries: Query[], given?: Node[]): Element[] {
  return runQueries(document, queries, given);
}
