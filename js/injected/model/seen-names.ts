// What a look calls a control, and so what finds it: its accessible name, mended to what a person would call it.
import { GENERATED_CLASS, GENERATED_ID, ICON_CLASS, TOOLTIP_ATTRIBUTES } from "../lexicon/classes.js";
import { isCheckable } from "./controls.js";
import { labelBeside, labelOfEditor, labelsOfControl, titleOfEditor } from "./labels.js";
import { type Name, nameOf } from "./names.js";
import { ACTIONABLE_ROLES, FIELD_ROLES } from "./roles.js";
import { collapse, isLigature, withoutGlyphs } from "./spelling.js";
import { CELLS } from "./tables.js";
import { innerTextOf, ownTextOf } from "./text.js";

const LONGEST_NAME_WITH_ICON = 100;
/** More are utility classes, which say only how a thing looks. */
const MOST_TELLING_CLASSES = 8;
/** As the "×" or "m" of a button is, which stands for a picture. */
const MERE_SIGN = /^([^\p{L}\p{N}]\uFE0F?|[a-z])$/u;

/** `own` is its accessible name. */
export function seenNameOf(element: Element, role: string, given: Name = nameOf(element, role)): Name {
  const own = given.from === "label" && FIELD_ROLES.test(role) ? withoutButtons(given, element) : given;
  const { text, from } = own;
  // Its `aria-labelledby` may name the chosen option.
  const [tied] = role === "combobox" && !("labels" in element) ? labelsOfControl(element) : [];
  if (tied?.textContent.trim()) return { text: collapse(tied.textContent), from: "label" };
  // A label may say it once to a screen reader, and once more on its button.
  const half = from === "label" && isCheckable(element) ? /^(\S+ .{1,60}) \1$/.exec(text)?.[1] : undefined;
  if (half) return { text: half, from };
  const tooltip =
    from === "contents" && MERE_SIGN.test(text) && element.matches("a, button") && element.getAttribute("title");
  if (tooltip) return { text: collapse(tooltip), from: "attribute" };
  if (from === "contents" && text.length < LONGEST_NAME_WITH_ICON && /(^| )[a-z]/.test(text))
    return { text: withoutLigatures(text, element), from };
  // In a table, what a screen reader is told only adds to the text that is shown.
  const isSpelledOut =
    from !== "contents" && text !== "" && !ACTIONABLE_ROLES.has(role) && element.closest(CELLS) !== null;
  const shown = isSpelledOut ? collapse(withoutGlyphs(innerTextOf(element))) : "";
  if (shown && text.includes(shown)) return { text: shown, from: "contents" };
  if (shown && element.matches(CELLS)) return { text: from === "label" ? "" : text, from };
  // An editor's own name, such as "Rich text area", is that of its library.
  const isEditor =
    from !== "label" && element.hasAttribute("contenteditable") && (element as HTMLElement).isContentEditable;
  const ofEditor = isEditor ? (labelOfEditor(element) ?? (!text && titleOfEditor(element))) : undefined;
  if (ofEditor) return { text: ofEditor, from: "label" };
  const isUnlabelled = FIELD_ROLES.test(role) && (!text || text === element.getAttribute("placeholder"));
  const label = isUnlabelled ? labelBeside(element) : undefined;
  return label && (!text || label.isDeclared) ? { text: label.text, from: "label" } : own;
}

/** A label around a field may hold its buttons too. */
function withoutButtons(name: Name, field: Element): Name {
  const labels = isCheckable(field) ? [] : labelsOfControl(field).filter((label) => label.contains(field));
  const buttons = labels.flatMap((label) => [...label.querySelectorAll("button")]).filter((one) => one !== field);
  const without = (text: string, button: Element) => text.replace(` ${nameOf(button, "button").text} `, " ");
  const text = buttons.reduce(without, ` ${name.text} `).trim();
  return text ? { ...name, text } : { text: collapse(field.getAttribute("placeholder") ?? ""), from: "attribute" };
}

/** The icon's word stays only where it is all that names the control. */
function withoutLigatures(name: string, control: Element): string {
  const icons = [control, ...control.querySelectorAll("i, span, mat-icon, md-icon")].slice(0, 6);
  const words = icons.filter(
    (icon) => !icon.firstElementChild && isLigature(icon.textContent ?? "", getComputedStyle(icon)),
  );
  const rest = words.reduce((text, icon) => text.replace(icon.textContent?.trim() ?? "", ""), name).trim();
  return words.length === 0 ? name : rest || name.replaceAll("_", " ");
}

/** As `ui-flow-port` is: a name from a developer's scheme, which tells a reader little. */
export function isCodeName(hint: string): boolean {
  return hint.split(" ").every((word) => /[_-]/.test(word)) && hint.split(/[ _-]+/).length > 2;
}

/** The best that can be said of an element without text. Further classes than the first may be states. */
export function hintFor(element: Element, mostClasses = 3): string {
  const parts = [element, ...Array.prototype.slice.call(element.querySelectorAll("*"), 0, 5)] as Element[];
  const first = (read: (part: Element) => string | null | undefined) => parts.map(read).find((text) => text?.trim());
  const attribute = (...names: string[]) => first((part) => names.map((name) => part.getAttribute(name)).find(Boolean));
  const fileName = (url: string | null | undefined) =>
    url?.startsWith("data:") ? null : url?.split("?")[0]?.split(/[/#]/).at(-1);
  const sourceOf = (part: Element) =>
    part.localName === "use"
      ? (part.getAttribute("href") ?? part.getAttribute("xlink:href"))
      : part.getAttribute("src");
  const hint =
    attribute("aria-label", "alt", ...TOOLTIP_ATTRIBUTES) ??
    first((part) => (part.localName === "title" ? part.textContent : null)) ??
    first((part) =>
      isLigature(ownTextOf(part), getComputedStyle(part)) ? ownTextOf(part).replaceAll("_", " ") : null,
    ) ??
    first(({ id }) => (GENERATED_ID.test(id) ? null : id)) ??
    attribute("name", "data-testid", "data-action", "data-icon") ??
    first((part) => [...part.classList].find((name) => ICON_CLASS.test(name))?.replace(ICON_CLASS, "")) ??
    first((part) =>
      [...([element, part].some(({ classList }) => classList.length > MOST_TELLING_CLASSES) ? [] : part.classList)]
        .filter((name) => !GENERATED_CLASS.test(name))
        .slice(0, mostClasses)
        .join(" "),
    ) ??
    first((part) => fileName(sourceOf(part))) ??
    (element.parentElement?.childElementCount === 1 ? element.parentElement.getAttribute("data-testid") : null) ??
    fileName(/url\("([^"]*)"/.exec(getComputedStyle(element).backgroundImage)?.[1]);
  // The stars of a rating differ only in that.
  const value = /^\d{1,2}(\.5)?$/.exec(element.getAttribute("data-value") ?? "")?.[0] ?? "";
  return collapse(`${hint ?? (element instanceof SVGElement ? element.localName : "")} ${value}`).slice(0, 60);
}
