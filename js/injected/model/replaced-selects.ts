// A hidden `<select>`, and the widget that a script draws in its place.
import { DROPDOWNS } from "../lexicon/classes.js";
import { collapse } from "./spelling.js";
import { lineageOf, parentOf } from "./tree.js";
import { drawnHolderOf, isFadedOut, isVisible } from "./visibility.js";

export const DECLARED_DROPDOWNS = "[role=combobox], [role=listbox], [aria-haspopup], [aria-expanded]";
const HIGHEST_WIDGET = 5;

/** A widget may keep the markup that it draws in the options of its hidden `<select>`. */
export function labelOfOption({ label }: HTMLOptionElement): string {
  return /^<\w[^]*>$/.test(label) ? collapse(label.replace(/<[^<>]*>/g, " ")) || label : label;
}

export function groupOfOption(option: HTMLOptionElement): string | undefined {
  return option.closest("optgroup")?.label;
}

export function isReplaced(select: Element): boolean {
  return !isVisible(select, 2) || isFadedOut(select) || drawnHolderOf(select) !== undefined;
}

/** A script that replaces a `<select>` puts its widget beside it, or around it. */
export function widgetFor(select: Element): Element | undefined {
  const isWidget = (one: Element | null): one is Element =>
    one !== null &&
    !one.matches("label, select, form, body") &&
    isVisible(one) &&
    (one.matches(`${DECLARED_DROPDOWNS}, ${DROPDOWNS}`) || one.querySelector("[role=combobox]") !== null) &&
    [...one.querySelectorAll("select")].every((inner) => inner === select);
  const parent = parentOf(select);
  const around = lineageOf(parent, 2).filter((one) =>
    one.matches(one === parent ? `${DECLARED_DROPDOWNS}, .dropdown` : "[role=combobox], [role=listbox]"),
  );
  return (
    drawnHolderOf(select) ??
    [...around, select.nextElementSibling, select.previousElementSibling, parent].find(isWidget)
  );
}

/** For a part of a widget, such as its filter. */
export function selectBehind(part: Element): HTMLSelectElement | undefined {
  for (const at of lineageOf(part, HIGHEST_WIDGET)) {
    const select = [at.previousElementSibling, at.nextElementSibling].find(
      (one): one is HTMLSelectElement => one instanceof HTMLSelectElement && isReplaced(one) && widgetFor(one) === at,
    );
    if (select) return select;
  }
  return undefined;
}
