// The accessible name of an element, as https://www.w3.org/TR/accname-1.2/ defines it and Chromium computes it.
import { labelsOfControl } from "./labels.js";
import { NAMED_BY_CONTENTS, roleOf } from "./roles.js";
import { isSensitive, shownValueOf } from "./sensitive.js";
import { asShown, collapse, type Decoration, decorationOf } from "./spelling.js";
import { generatedText } from "./style-rules.js";
import { childrenOf, elementWithId, NOT_TEXT } from "./tree.js";
import { isRendered } from "./visibility.js";

export interface Name {
  text: string;
  from: "label" | "attribute" | "contents";
}

interface Traversal {
  /** With `text-transform` applied, and raised or struck text marked. */
  shown: boolean;
  seen: Set<Element>;
  inLabelledBy?: boolean;
  withHidden?: boolean;
}

const CAPTIONS = new Map(Object.entries({ fieldset: "legend", table: "caption", figure: "figcaption" }));
const DEFAULT_LABELS = new Map(Object.entries({ submit: "Submit", reset: "Reset", image: "Submit" }));
/** What these hold is no part of the name of the item around them. */
const CONTAINERS = new Set(["menu", "tree", "listbox", "grid", "dialog", "navigation", "tabpanel", "iframe"]);
const DEEPEST_PART = 500;

export interface Naming {
  /** As the source has it, and not as the page shows it. */
  isSource?: boolean;
  /** By default, if the role is named so. */
  withContents?: boolean;
  /** The name that it has while it shows. */
  evenIfHidden?: boolean;
}

export function nameOf(element: Element, role: string, naming: Naming = {}): Name {
  const { isSource, withContents = NAMED_BY_CONTENTS.has(role), evenIfHidden } = naming;
  const withHidden = evenIfHidden && getComputedStyle(element).visibility !== "visible";
  const walk = { shown: !isSource, seen: new Set([element]), withHidden };
  const { text, from } = alternative(element, walk, withContents, {}, 0);
  return { text: collapse(text), from };
}

function alternative(
  element: Element,
  walk: Traversal,
  withContents: boolean,
  decoration: Decoration,
  depth: number,
): Name {
  const referred = walk.inLabelledBy ? "" : labelledBy(element, walk);
  if (referred.trim()) return { text: referred, from: "label" };
  const given = element.getAttribute("aria-label");
  if (given?.trim()) return { text: given, from: "attribute" };
  const labels = labelsOf(element).map((label) => part(label, { ...walk, withHidden: !isRendered(label) }, {}, depth));
  if (labels.join("").trim()) return { text: labels.join(" "), from: "label" };
  const native = nativeName(element, walk);
  if (native) return { text: native, from: "attribute" };
  const contents = withContents ? contentsOf(element, walk, decoration, depth) : "";
  if (contents.trim()) return { text: contents, from: "contents" };
  const hint = ["title", "placeholder", "aria-placeholder"]
    .map((name) => element.getAttribute(name))
    .find((text) => text?.trim());
  return { text: hint ?? contents, from: "attribute" };
}

/** By ids, or by the references that a script has set in their place. */
export function referredBy(element: Element, relation: "labelledby" | "describedby" | "owns"): Element[] {
  const ids = element.getAttribute(`aria-${relation}`);
  if (ids === null) return [];
  if (ids !== "") return ids.split(/\s+/).flatMap((id) => elementWithId(id, element) ?? []);
  const property = relation === "labelledby" ? "ariaLabelledByElements" : "ariaDescribedByElements";
  return relation === "owns" ? [] : [...(element[property] ?? [])];
}

export function descriptionFor(element: Element, role: string): string {
  const walk = { shown: false, inLabelledBy: true, withHidden: true };
  const referred = referredBy(element, "describedby").map((source) =>
    part(source, { ...walk, seen: new Set() }, {}, 0),
  );
  const title = element.getAttribute("title") ?? "";
  return collapse(
    referred.join(" ") || (element.ariaDescription ?? (title === nameOf(element, role).text ? "" : title)),
  );
}

function labelledBy(element: Element, walk: Traversal): string {
  const sources = referredBy(element, "labelledby");
  const read = (source: Element) =>
    part(source, { shown: walk.shown, seen: new Set(), inLabelledBy: true, withHidden: !isRendered(source) }, {}, 0);
  return sources.map(read).join(" ");
}

function labelsOf(element: Element): Element[] {
  const caption = CAPTIONS.get(element.localName);
  if (caption) return [...element.querySelectorAll(`:scope > ${caption}`)].slice(0, 1);
  return labelsOfControl(element);
}

function nativeName(element: Element, walk: Traversal): string | null | undefined {
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return element.multiple ? "Choose Files" : "Choose File";
    if (!["button", "submit", "reset", "image"].includes(element.type)) return null;
    const text =
      (element.type === "image" && element.alt) || element.value || element.title || DEFAULT_LABELS.get(element.type);
    return text && walk.shown ? asShown(text, getComputedStyle(element).textTransform, {}) : text;
  }
  if (element instanceof HTMLOptionElement || element instanceof HTMLOptGroupElement) return element.label;
  if (element instanceof SVGElement) return element.querySelector(":scope > title")?.textContent;
  return element.matches("img, area") ? element.getAttribute("alt") : null;
}

/** What an element adds to the name of another. */
function part(element: Element, walk: Traversal, decoration: Decoration, depth: number): string {
  if (walk.seen.has(element) || NOT_TEXT.has(element.localName) || depth > DEEPEST_PART) return "";
  walk.seen.add(element);
  const { display, visibility } = getComputedStyle(element);
  if (!walk.withHidden && (display === "none" || visibility !== "visible" || element.ariaHidden === "true")) return "";
  const role = roleOf(element);
  const value = embeddedValue(element, role);
  if (value !== undefined) return ` ${value} `;
  const isContainer =
    depth > 0 && !walk.inLabelledBy && (CONTAINERS.has(role) || (role === "group" && element.hasAttribute("role")));
  const { text, from } = alternative(element, walk, !isContainer, decoration, depth + 1);
  const runsOn =
    (display === "inline" || display === "contents") &&
    (from === "contents" || !text.trim()) &&
    element.localName !== "br";
  return runsOn ? text : ` ${text} `;
}

function embeddedValue(element: Element, role: string): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(" ");
  if (!["textbox", "searchbox", "spinbutton", "slider", "combobox"].includes(role)) return undefined;
  const field = element as HTMLInputElement;
  // To judge a field takes its label, so only one that holds something is judged.
  return field.type === "password" || (field.value && isSensitive(field))
    ? ""
    : (element.ariaValueText ?? element.ariaValueNow ?? shownValueOf(field)) || undefined;
}

function contentsOf(element: Element, walk: Traversal, outer: Decoration, depth: number): string {
  const style = getComputedStyle(element);
  // A line of its own says that the whole is struck out.
  const decoration = walk.shown && depth > 0 ? decorationOf(element, style, outer) : outer;
  const transform = walk.shown ? style.textTransform : "";
  let text = generatedText(element, "::before");
  for (const child of [...childrenOf(element), ...referredBy(element, "owns")]) {
    if (child instanceof Text) text += asShown(child.data, transform, decoration);
    else if (child instanceof Element) text += part(child, walk, decoration, depth + 1);
  }
  return text + generatedText(element, "::after");
}
