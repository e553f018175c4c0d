// How a piece of text is spelt in every view: in the case that the page shows, and with raised or struck text marked.
import { ICON_FONT } from "../lexicon/classes.js";

export const ISO_DATE = /^\d{4}-(0[1-9]|1[0-2])-[0-3]\d$/;

/** How text is set apart without a word for it: raised, lowered or struck out. */
export interface Decoration {
  script?: "^" | "_";
  struck?: boolean;
}

export function collapse(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Icon fonts draw their pictures at code points for private use. */
export function withoutGlyphs(text: string): string {
  return text.replace(/\p{Private_Use}/gu, "");
}

/** An icon font draws this word as a picture. */
export function isLigature(text: string, style: CSSStyleDeclaration): boolean {
  return (
    text.length < 40 && /^\s*[a-z][a-z\d_]+\s*$/.test(text) && ICON_FONT.test(style.fontFamily.split(",")[0] ?? "")
  );
}

export function decorationOf(element: Element, style: CSSStyleDeclaration, outer: Decoration): Decoration {
  const script = element.localName === "sup" ? "^" : element.localName === "sub" ? "_" : outer.script;
  // A line does not run on through a box of its own.
  const struck =
    (outer.struck && !style.display.startsWith("inline-")) || style.textDecorationLine.includes("line-through");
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

/** A field may add signs and spaces to what was typed, or change its case. */
export function isSameButForFormat(one: string, other: string): boolean {
  const bare = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  return bare(one) === bare(other);
}

/** As when a field moves a number into its range. A comma or a point before three digits may set off thousands. */
export function isOtherNumber(one: string, other: string): boolean {
  return [one, other].every((text) => /^-?\d+(\.\d\d?)?$/.test(text)) && Number(one) !== Number(other);
}
