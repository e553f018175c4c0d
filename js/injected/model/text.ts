// Text in two spellings: as the source has it, and as the page shows it.
import { childrenOf, closest, collapse, parentOf, shadowOf } from "./tree.js";
import type { Pattern } from "../types.js";

export const NOT_TEXT = new Set(["head", "script", "style", "noscript", "template"]);

/** How text is set apart without a word for it: raised, lowered or struck out. */
export interface Decoration {
  script?: "^" | "_";
  struck?: boolean;
}

export function decorationOf(element: Element, style: CSSStyleDeclaration, outer: Decoration): Decoration {
  const script = element.localName === "sup" ? "^" : element.localName === "sub" ? "_" : outer.script;
  const struck = outer.struck || style.textDecorationLine.includes("line-through");
  return script === outer.script && struck === Boolean(outer.struck) ? outer : { script, struck };
}

export function asShown(text: string, transform: string, { script, struck }: Decoration): string {
  if (transform === "uppercase") text = text.toUpperCase();
  else if (transform === "lowercase") text = text.toLowerCase();
  else if (transform === "capitalize")
    text = text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (first) => first.toUpperCase());
  if (!script && !struck) return text;
  return text.replace(/\S(?:[^]*\S)?/, (words) => {
    const raised = script ? script + (/^(\S{1,2}|[\p{L}\p{N}]+)$/u.test(words) ? words : `(${words})`) : words;
    return struck ? `~~${raised}~~` : raised;
  });
}

/** The text of each element, made once for a whole search. */
export class Texts {
  readonly #source = new Map<Node, string>();
  readonly #shown = new Map<Node, string>();

  of(node: Node, shown = false): string {
    if (node instanceof Text) return shown ? shownText(node) : node.data;
    if (!(node instanceof Element) || NOT_TEXT.has(node.localName)) return "";
    if (node instanceof HTMLInputElement && ["button", "submit", "reset"].includes(node.type))
      return shown ? asShown(node.value, getComputedStyle(node).textTransform, {}) : node.value;
    const cache = shown ? this.#shown : this.#source;
    let text = cache.get(node);
    if (text === undefined) {
      text = node.localName === "br" ? " " : "";
      for (const child of [...(shadowOf(node)?.childNodes ?? []), ...node.childNodes]) text += this.of(child, shown);
      cache.set(node, text);
    }
    return text;
  }
}

function shownText(node: Text): string {
  const parent = parentOf(node);
  if (!parent) return node.data;
  let decoration: Decoration = {};
  closest(parent, (element) => {
    decoration = decorationOf(element, getComputedStyle(element), decoration);
    return false;
  });
  return asShown(node.data, getComputedStyle(parent).textTransform, decoration);
}

export function fits(text: string | null, pattern: Pattern): boolean {
  if (text === null) return false;
  if ("source" in pattern) {
    const expression = new RegExp(pattern.source, pattern.flags);
    return plain(text).search(expression) >= 0 || text.search(expression) >= 0;
  }
  const [found, wanted] = [plain(text), plain(pattern.text)];
  const spell = (some: string) => (pattern.ignoreCase ? some.toLowerCase() : some);
  return pattern.exact ? spell(found) === spell(wanted) : spell(found).includes(spell(wanted));
}

/** Without soft hyphens and spaces of no width, which nobody sees. */
function plain(text: string): string {
  return collapse(text.replace(/[\u00ad\u200b]/g, ""));
}

/** The shown spelling takes styles to find, so it is tried only where it can match. */
export function fitsEitherSpelling(spell: (shown: boolean) => string, pattern: Pattern): boolean {
  const source = spell(false);
  if (fits(source, pattern)) return true;
  const bare = (text: string) => text.replace(/[\^_~()]/g, "");
  const mayFit =
    "source" in pattern
      ? fits(source, { source: pattern.source, flags: `${pattern.flags.replace("i", "")}i` })
      : fits(bare(source).toUpperCase(), { text: bare(pattern.text).toUpperCase(), exact: pattern.exact });
  return mayFit && fits(spell(true), pattern);
}

/** Like `innerText`, which leaves out shadow roots and what is slotted. */
export function innerTextOf(element: Element): string {
  const isComposed = (one: Element) => one instanceof HTMLSlotElement || shadowOf(one) !== undefined;
  if (!isComposed(element) && ![...element.querySelectorAll("*")].some(isComposed))
    return (element as HTMLElement).innerText ?? element.textContent;
  return composedText(element)
    .replace(/ *\n\s*/g, "\n")
    .replace(/ +/g, " ")
    .trim();
}

function composedText(element: Element): string {
  const { display, visibility, textTransform } = getComputedStyle(element);
  if (display === "none") return "";
  const parts = childrenOf(element).map((child) => {
    if (child instanceof Element) return composedText(child);
    return child instanceof Text && visibility === "visible"
      ? asShown(child.data.replace(/\s+/g, " "), textTransform, {})
      : "";
  });
  const gap = element.localName === "br" || !/^(inline|contents)/.test(display) ? "\n" : "";
  return gap + parts.join("") + gap;
}
