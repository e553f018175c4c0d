// Tells what `selectOption` has been pointed at.
import { REMOVAL } from "../lexicon/words.js";
import { controlOf, descriptionOf, isCheckable, radiosIn } from "../model/controls.js";
import { labelsOfControl } from "../model/labels.js";
import { serialOf } from "../model/nodes.js";
import { DECLARED_DROPDOWNS, isReplaced, labelOfOption, selectBehind, widgetFor } from "../model/replaced-selects.js";
import { seenNameOf } from "../model/seen-names.js";
import { descendants } from "../model/tree.js";
import { drawnHolderOf, isFadedOut, isVisible } from "../model/visibility.js";
import type { Serial, Verdict } from "../types.js";

export interface DropdownKind {
  /** A `<select>` that can be set as it is. */
  select?: Serial;
  /** What a script draws, perhaps for that `<select>`. */
  widget?: Serial;
  /** The values and labels that the `<select>` behind a widget, or an input's `<datalist>`, offers. */
  offered?: { value: string; label: string }[];
  hasDatalist?: boolean;
  /** It is a group of radio buttons, which are `offered` in their order. */
  hasRadios?: boolean;
  /** The hidden `<select>` that the widget stands for. */
  behind?: { serial: Serial; isMultiple: boolean; offered: { value: string; label: string }[] };
}

/** A click on these would do something else than open a list. */
function isOtherControl(control: Element): boolean {
  if (control.matches(DECLARED_DROPDOWNS)) return false;
  const { type, form } = control as HTMLInputElement;
  const words = `${control.getAttribute("class")} ${control.ariaLabel}`.split(/[^a-z]+/i).filter(Boolean);
  return (
    isCheckable(control) ||
    (control.matches("a, button") && words.some((word) => REMOVAL.exec(word)?.[0] === word)) ||
    control.matches("textarea, html, body, form, a[href]:not([href^='#'], [href^='javascript:'])") ||
    (control.localName === "input" && !/^(text|search|button|email)$/.test(type)) ||
    (type === "submit" && Boolean(form))
  );
}

function offersOf(options: Iterable<HTMLOptionElement>): { value: string; label: string }[] {
  return [...options].map((option) => ({ value: option.value, label: labelOfOption(option) || option.value }));
}

function describeBehind(select: HTMLSelectElement | undefined): DropdownKind["behind"] {
  return select && { serial: serialOf(select), isMultiple: select.multiple, offered: offersOf(select.options) };
}

export function dropdownKindOf(element: Element): Verdict<DropdownKind> {
  const control = controlOf(element);
  const [inner, second] = descendants(control).filter((one) => one instanceof HTMLSelectElement);
  if (second) return { refusal: `${descriptionOf(control)} holds several <select> elements. Name one of them` };
  const select = control.closest("select") ?? inner;
  if (select) {
    const widget = isReplaced(select) ? (select === inner ? control : widgetFor(select)) : undefined;
    if (!widget) return { value: { select: serialOf(select) } };
    const canBeSet = select !== inner && isVisible(select) && !isFadedOut(select) && !drawnHolderOf(select);
    return {
      value: {
        select: canBeSet ? serialOf(select) : undefined,
        widget: serialOf(widget),
        offered: offersOf(select.options),
        behind: describeBehind(select),
      },
    };
  }
  if (control instanceof HTMLInputElement && control.list)
    return { value: { hasDatalist: true, offered: offersOf(control.list.options) } };
  const radios = control.matches(DECLARED_DROPDOWNS) ? [] : radiosIn(control);
  if (radios.length > 1 && !control.querySelector(DECLARED_DROPDOWNS) && !control.matches("html, body, form")) {
    const offered = radios.map((one) => ({
      label: seenNameOf(one, "radio").text,
      value: one.getAttribute("value") ?? "",
    }));
    if (new Set(radios.map((one) => one.getAttribute("name"))).size > 1)
      return { refusal: `${descriptionOf(control)} holds several groups of radio buttons. Name one of them` };
    if (radios.some((one) => isVisible(one) || labelsOfControl(one).some((label) => isVisible(label))))
      return { value: { hasRadios: true, offered } };
  }
  if (isOtherControl(control)) return { refusal: `${descriptionOf(control)} is not a <select>, nor a dropdown` };
  const behind = selectBehind(control);
  // The label may be tied to an input that only holds the focus, out of sight.
  const drawn = behind && control.localName === "input" && !isVisible(control, 2) ? widgetFor(behind) : undefined;
  return { value: { widget: serialOf(drawn ?? control), behind: describeBehind(behind) } };
}
