// Tells what `selectOption` has been pointed at.
import type { Namesake } from "../find/namesakes.js";
import { REMOVAL } from "../lexicon/words.js";
import { choicesIn, controlOf, descriptionOf, FIELDS, isCheckable, RADIOS } from "../model/controls.js";
import { labelsOfControl } from "../model/labels.js";
import { serialOf } from "../model/nodes.js";
import {
  DECLARED_DROPDOWNS,
  groupOfOption,
  isReplaced,
  labelOfOption,
  selectBehind,
  widgetFor,
} from "../model/replaced-selects.js";
import { seenTextOf } from "../model/text.js";
import { descendants, holds, outermost } from "../model/tree.js";
import { drawnHolderOf, isFadedOut, isVisible } from "../model/visibility.js";
import type { Serial, Verdict } from "../types.js";
import { nameOfChoice } from "../views/control-value.js";

type Offer = Namesake & { value: string };

export interface DropdownKind {
  /** A `<select>` that can be set as it is. */
  select?: Serial;
  /** What a script draws, perhaps for that `<select>`. */
  widget?: Serial;
  /** The values and labels that the `<select>` behind a widget, or an input's `<datalist>`, offers. */
  offered?: Offer[];
  hasDatalist?: boolean;
  /** It is a group of radio buttons, or of buttons that stay pressed, which are `offered` in their order. */
  hasChoices?: boolean;
  /** The hidden `<select>` that the widget stands for. */
  behind?: { serial: Serial; isMultiple: boolean; offered: Offer[] };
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

function offersOf(options: Iterable<HTMLOptionElement>): Offer[] {
  return [...options].map((option) => ({
    value: option.value,
    label: labelOfOption(option) || option.value,
    group: groupOfOption(option),
  }));
}

function describeBehind(select: HTMLSelectElement | undefined): DropdownKind["behind"] {
  return select && { serial: serialOf(select), isMultiple: select.multiple, offered: offersOf(select.options) };
}

/** The buttons of which it is made, side by side. A press on its middle would be one on any of them. */
function buttonsOfBar(control: Element): Element[] {
  const buttons = outermost(control, "button, a[href], [role=button], [role=tab]").filter((one) => isVisible(one));
  const tops = buttons.map((one) => one.getBoundingClientRect().top);
  const named = buttons.filter((one) => /[\p{L}\p{N}]/u.test(seenTextOf(one)) && !REMOVAL.test(one.ariaLabel ?? ""));
  return named.length > 1 && Math.abs((tops[0] ?? 0) - (tops[1] ?? 0)) < 2 && !holds(control, FIELDS) ? named : [];
}

export function hasSeveralPressed(group: Element): boolean {
  return choicesIn(group).filter((one) => one.ariaPressed === "true").length > 1;
}

/** Undefined unless it shows all its choices at once. */
function kindOfGroup(control: Element): Verdict<DropdownKind> | undefined {
  if (control.matches(`${DECLARED_DROPDOWNS}, html, body, form`) || control.querySelector(DECLARED_DROPDOWNS))
    return undefined;
  const choices = choicesIn(control);
  const refusal = (reason: string) => ({ refusal: `${descriptionOf(control)} ${reason}` });
  if (new Set(choices.filter((one) => one.matches(RADIOS)).map((one) => one.getAttribute("name"))).size > 1)
    return refusal("holds several groups of radio buttons. Name one of them");
  if (hasSeveralPressed(control)) return refusal("has several buttons pressed at once. Set each with check or uncheck");
  const isShown = (one: Element) => [one, ...labelsOfControl(one)].some((part) => isVisible(part));
  const offered = choices.map((one) => ({ label: nameOfChoice(one), value: one.getAttribute("value") ?? "" }));
  if (choices.length > 1 && choices.some(isShown)) return { value: { hasChoices: true, offered } };
  const buttons = buttonsOfBar(control).map(seenTextOf);
  return buttons.length > 0
    ? { refusal: `it is a row of buttons, and no dropdown. Click one of ${JSON.stringify(buttons)}` }
    : undefined;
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
  const group = kindOfGroup(control);
  if (group) return group;
  if (isOtherControl(control)) return { refusal: `${descriptionOf(control)} is not a <select>, nor a dropdown` };
  const behind = selectBehind(control);
  // The label may be tied to an input that only holds the focus, out of sight.
  const drawn = behind && control.localName === "input" && !isVisible(control, 2) ? widgetFor(behind) : undefined;
  return { value: { widget: serialOf(drawn ?? control), behind: describeBehind(behind) } };
}
