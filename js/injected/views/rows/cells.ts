// The text that `rows()` gives for a cell.
import { childrenOf, collapse, descendants, isCheckable, isRendered, isVisible } from "../../model/tree.js";
import { roleOf } from "../../model/roles.js";
import { isTicked, valueOf } from "../../model/states.js";
import { asShown, type Decoration, decorationOf, innerTextOf, NOT_TEXT } from "../../model/text.js";

const VALUE_FIELDS =
  "select, textarea, input:not([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset], [type=image])";

function markOf(isOn: boolean): string {
  return isOn ? "[x]" : "[ ]";
}

/** A box beside a name only selects its row. One in a label is what the cell says. */
function isLabelledBox(part: Element): part is HTMLInputElement {
  return isCheckable(part) && Boolean(part.closest("label")?.textContent?.trim());
}

/** Whether the bare text would lose a value, or run two into one. */
function needsSpelling(part: Element): boolean {
  return (
    part.matches(`sup, sub, ${VALUE_FIELDS}`) ||
    isLabelledBox(part) ||
    getComputedStyle(part).textDecorationLine.includes("line-through")
  );
}

/** With each field's value in its place, and with raised and struck text marked. */
function spell(element: Element, decoration: Decoration): string {
  if (NOT_TEXT.has(element.localName) || !isRendered(element)) return "";
  if (isLabelledBox(element)) return ` ${markOf(isTicked(element))} `;
  if (element.matches(VALUE_FIELDS)) return isShown(element) ? ` ${valueOf(element, roleOf(element)) ?? ""} ` : "";
  const { display, textTransform } = getComputedStyle(element);
  const parts = childrenOf(element).map((child) => {
    if (child instanceof Element) return spell(child, decorationOf(child, getComputedStyle(child), decoration));
    return child instanceof Text ? asShown(child.data, textTransform, decoration) : "";
  });
  const gap = element.localName === "br" || !/^(inline|contents)/.test(display) ? " " : "";
  return gap + parts.join("") + gap;
}

/** A cell without text may still hold a value, in a field or a picture. */
function valuesIn(parts: Element[]): string {
  const values = parts.filter(isRendered).map((part) => {
    if (isCheckable(part)) return markOf(isTicked(part));
    if (part.hasAttribute("aria-checked")) return markOf(part.ariaChecked === "true");
    if (part.matches("img, [role=img], svg"))
      return part.getAttribute("alt") ?? part.ariaLabel ?? part.getAttribute("title") ?? "";
    return valueOf(part, roleOf(part)) ?? "";
  });
  return collapse(values.join(" "));
}

export function cellText(cell: Element): string {
  const text = collapse(innerTextOf(cell));
  if (cell.childElementCount === 0) return text;
  const parts = descendants(cell);
  if (text === "") return valuesIn(parts);
  return parts.some((part) => needsSpelling(part) && isShown(part)) ? collapse(spell(cell, {})) : text;
}

/** A widget keeps its value in a field of its own, which nobody sees. */
function isShown(part: Element): boolean {
  return isVisible(part) && part.checkVisibility({ opacityProperty: true });
}

/** Without a filter's options, what only a screen reader is told, such as "sorted ascending", or the arrow that says the same. */
export function headerText(cell: Element): string {
  const parts = descendants(cell);
  const unseen = parts.filter((part) => {
    const { width, height } = part.getBoundingClientRect();
    return Math.max(width, height) <= 1 && isVisible(part);
  });
  const without = (some: Element[], whole: string) =>
    collapse(some.reduce((rest, part) => rest.replace(collapse(innerTextOf(part)), ""), whole));
  const filters = parts.filter((part) => part.localName === "select");
  const text = without(filters, collapse(innerTextOf(cell).replace(/[\p{Private_Use}▲▼△▽▴▾↑↓↕⇅]/gu, "")));
  return without(unseen, text) || text;
}
