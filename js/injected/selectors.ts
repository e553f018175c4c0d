// CSS, through shadow roots, and XPath.
import { descendants } from "./dom.js";

export type Scope = Element | Document;

export function byXpath(scope: Scope, source: string): Element[] {
  const path = scope instanceof Element ? source.replace(/^(\(*)\//, "$1./") : source;
  const result = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index));
  return nodes.filter((node) => node instanceof Element);
}

export function byCss(scope: Scope, source: string): Element[] {
  const css = /^\s*[>+~]/.test(source) ? `:scope ${source}` : source;
  const light = new Set(scope.querySelectorAll(css));
  const all = descendants(scope);
  const root = scope.getRootNode();
  if (all.length === scope.querySelectorAll("*").length) return [...light];
  const chains = splitCss(css);
  const matchesDeep = (element: Element) =>
    chains.some((chain) => matchesChain(element, chain, chain.length - 1, scope));
  return all.filter((element) => (element.getRootNode() === root ? light.has(element) : matchesDeep(element)));
}

/** For each selector of a list, its compounds with the combinators between them. */
function splitCss(css: string): string[][] {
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
function matchesChain(element: Element, chain: string[], at: number, scope: Scope): boolean {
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
