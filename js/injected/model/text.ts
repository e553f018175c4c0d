// What an element's text is: as the source has it, as `innerText` gives it, and as a person sees it.
import { cached } from "./cache.js";
import { isCheckable } from "./controls.js";
import { starsIn } from "./icons.js";
import { nameOf } from "./names.js";
import { roleOf } from "./roles.js";
import { asShown, collapse, type Decoration, decorationOf, isLigature, withoutGlyphs } from "./spelling.js";
import { isTicked, valueOf } from "./states.js";
import { generatedText, mayGenerateText } from "./style-rules.js";
import { CELLS } from "./tables.js";
import { childrenOf, closest, NOT_TEXT, parentOf, shadowOf } from "./tree.js";
import { drawnChildrenOf, isInSight, isRendered, isUnseenText } from "./visibility.js";

const VALUE_FIELDS =
  "select, textarea, progress, meter, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=image])";
const PICTURES = "img, svg, [role=img]";

/** What Playwright's text selectors match: hidden text too. */
export const sourceTextOf = cached((element: Element) => allTextOf(element, false));
/** The same, spelt as the page shows it. */
export const spelledTextOf = cached((element: Element) => allTextOf(element, true));

function allTextOf(element: Element, isSpelled: boolean): string {
  if (NOT_TEXT.has(element.localName)) return "";
  const spell = (text: string) =>
    isSpelled ? asShown(text, getComputedStyle(element).textTransform, decorationAround(element)) : text;
  if (element instanceof HTMLInputElement && ["button", "submit", "reset"].includes(element.type))
    return spell(element.value);
  let text = element.localName === "br" ? " " : "";
  for (const child of [...(shadowOf(element)?.childNodes ?? []), ...element.childNodes]) {
    if (child instanceof Text) text += spell(child.data);
    else if (child instanceof Element) text += isSpelled ? spelledTextOf(child) : sourceTextOf(child);
  }
  return text;
}

export const decorationAround = cached((element: Element | null): Decoration =>
  element ? decorationOf(element, getComputedStyle(element), decorationAround(parentOf(element))) : {},
);

/** The text that is in the element itself, and not in another inside it. */
export function ownTextOf(element: Element): string {
  return collapse(childrenOf(element).reduce((text, child) => text + (child instanceof Text ? child.data : ""), ""));
}

/** Like `innerText`, which leaves out shadow roots, what is slotted, and what is only drawn once it is scrolled to. */
export function innerTextOf(element: Element): string {
  const isComposed = (one: Element) => one instanceof HTMLSlotElement || shadowOf(one) !== undefined;
  const parts = [element, ...element.querySelectorAll("*")];
  if (!parts.some(isComposed)) {
    const text = (element as HTMLElement).innerText ?? element.textContent;
    if (!lacksSkippedText(text, parts)) return text;
  }
  if (getComputedStyle(element).whiteSpace.startsWith("pre")) return preformattedTextOf(element);
  return drawnTextOf(element, null)
    .replace(/ *\n\s*/g, "\n")
    .replace(/ +/g, " ")
    .trim();
}

/** The browser skips what has `content-visibility: auto`, as long as it is far from the view. */
function lacksSkippedText(text: string, parts: Element[]): boolean {
  const [element] = parts as [Element];
  const lengthOf = (some: string) => some.replace(/\s+/g, "").length;
  if (lengthOf(text) >= lengthOf(element.textContent) || !element.checkVisibility()) return false;
  return (
    !element.checkVisibility({ contentVisibilityAuto: true }) ||
    parts.some((one) => getComputedStyle(one).contentVisibility === "auto")
  );
}

function preformattedTextOf(element: Element): string {
  let text = "";
  for (const part of contentOf(element, getComputedStyle(element), false)) {
    const display = typeof part === "string" ? "inline" : getComputedStyle(part).display;
    if (display === "none" || (typeof part !== "string" && NOT_TEXT.has(part.localName))) continue;
    const own = typeof part === "string" ? part : part.localName === "br" ? "\n" : preformattedTextOf(part);
    const isLine = !/^(inline|contents|table-cell)/.test(display);
    if (isLine && text !== "" && !text.endsWith("\n")) text += "\n";
    text += isLine && !own.endsWith("\n") ? `${own}\n` : own;
  }
  return text;
}

/** On one line, with all that a person reads there. */
export function seenTextOf(element: Element): string {
  return seenTextWithout([], element);
}

export function seenTextWithout(parts: Element[], element: Element): string {
  return collapse(withoutGlyphs(drawnTextOf(element, decorationAround(parentOf(element)), parts)));
}

/** Without a decoration, it is the bare text. */
function drawnTextOf(element: Element, outer: Decoration | null, leftOut: Element[] = []): string {
  const style = getComputedStyle(element);
  if (style.display === "none" || NOT_TEXT.has(element.localName) || leftOut.includes(element)) return "";
  const face = outer && faceOf(element);
  if (typeof face === "string") return ` ${face} `;
  const decoration = outer && decorationOf(element, style, outer);
  let text = "";
  for (const part of contentOf(element, style, outer !== null)) {
    if (typeof part === "string") text += asShown(part.replace(/\s+/g, " "), style.textTransform, decoration ?? {});
    else text += drawnTextOf(part, decoration, leftOut);
  }
  return element.localName === "br" || !/^(inline|contents)/.test(style.display) ? `\n${text}\n` : text;
}

/** The elements and the texts that show in an element. `isSeen` adds generated text, and leaves out an icon's word. */
export function contentOf(element: Element, style: CSSStyleDeclaration, isSeen: boolean): (Element | string)[] {
  const isShown = style.visibility === "visible";
  const content = drawnChildrenOf(element, style).flatMap((child): (Element | string)[] => {
    if (child instanceof Element) return [child];
    return child instanceof Text && isShown && !(isSeen && isLigature(child.data, style)) ? [child.data] : [];
  });
  return isSeen && mayGenerateText(element, style.display !== "inline")
    ? [generatedText(element, "::before"), ...content, generatedText(element, "::after")]
    : content;
}

/** What shows in place of text: a field's value, a labelled box's tick, a picture's label, or a rating's stars. */
export function faceOf(element: Element): string | undefined {
  // A widget keeps its value in a field of its own, which nobody sees.
  if (element.matches(VALUE_FIELDS)) return isInSight(element) ? (valueOf(element, roleOf(element)) ?? "") : "";
  // What was last announced to a screen reader may be long past.
  if (element.hasAttribute("aria-live") && isUnseenText(element)) return "";
  // A box beside a name only selects its row. One in a label is what the label says.
  if (isCheckable(element)) return element.closest("label")?.textContent?.trim() ? tickOf(element) : "";
  if (!element.matches(PICTURES) || element.querySelector("text, foreignObject")) return starsIn(element);
  const label = element.ariaHidden === "true" || !isRendered(element) ? "" : nameOf(element, "image").text;
  // An avatar is labelled with the name beside it.
  const holder = closest(parentOf(element), (one) => one.childNodes.length > 1 || one.matches(CELLS));
  const beside = label ? holder?.textContent?.replace(element.textContent ?? "", "") : "";
  return beside?.includes(label) ? "" : label || (element.matches("img, svg") ? "" : undefined);
}

export function tickOf(box: Element): string {
  return (isCheckable(box) ? isTicked(box) : box.ariaChecked === "true") ? "[x]" : "[ ]";
}
