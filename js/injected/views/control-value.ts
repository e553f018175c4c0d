// What a control holds, as a person would say it: its text, its choice, its chips or its thumbs.
import { fitOf, plainOf } from "../find/phrases.js";
import { PLACEHOLDERS } from "../lexicon/classes.js";
import { REMOVAL } from "../lexicon/words.js";
import { appearanceOf, switchPositionIn, switchPositionOf } from "../model/appearance.js";
import {
  boxDrawnBy,
  CHOICES,
  controlOf,
  DRAWN_FILTERS,
  isCheckable,
  isGroupOfChoices,
  isTextField,
} from "../model/controls.js";
import { boxOf, isListOfChips } from "../model/field-box.js";
import { labelOfOption, selectBehind } from "../model/replaced-selects.js";
import { roleOf } from "../model/roles.js";
import { seenNameOf } from "../model/seen-names.js";
import { holdsSecret, isSensitive } from "../model/sensitive.js";
import { collapse, isLigature } from "../model/spelling.js";
import { isMixed, valueOf } from "../model/states.js";
import { innerTextOf, ownTextOf, seenTextOf, seenTextWithout, sourceTextOf, tickOf } from "../model/text.js";
import {
  closest,
  descendants,
  drawnDescendants,
  elementWithId,
  lineageOf,
  outermost,
  parentOf,
} from "../model/tree.js";
import { isInSight, isRendered, isUnseenText, isVisible } from "../model/visibility.js";
import { columnNameOf } from "./rows/cells.js";

const HIGHEST_TRACK = 3;
const DROPDOWN_FIELDS = "input:is([role=combobox], [aria-autocomplete], [aria-haspopup])";
const LIST_BOX = "[role=listbox]";
const CHOSEN_TABS = "[role=tab][aria-selected=true]";
const REMOVERS = /[×✕✖]/g;

export function valueOfControl(element: Element): string | undefined {
  const control = boxDrawnBy(element) ?? controlOf(element);
  if (isCheckable(control) || control.hasAttribute("aria-checked"))
    return isMixed(control) ? "partly checked" : tickOf(control) === "[x]" ? "checked" : "not checked";
  if (control.hasAttribute("aria-pressed")) return control.ariaPressed === "true" ? "pressed" : "not pressed";
  if (control.role && isGroupOfChoices(control)) return chosenIn(control);
  if (control.role === "tablist") return [...control.querySelectorAll(CHOSEN_TABS)].map(nameOfChoice).join(", ");
  if (control instanceof HTMLSelectElement) return valueOfSelect(control);
  const beside = control.localName === "input" ? null : control.nextElementSibling;
  const chosen = control.role === "combobox" && (control.querySelector(LIST_BOX) ?? beside?.querySelector(LIST_BOX));
  if (chosen && isListOfChips(chosen, control) && isRendered(chosen))
    return [...chosen.children].map(textWithoutRemovers).join(", ");
  const showsNothing = isTextField(control) && ((control as HTMLInputElement).value === "" || !isVisible(control, 2));
  const behind = showsNothing ? selectBehind(control) : undefined;
  const isUnlabelled = behind && [...behind.options].every(({ label }) => label === "");
  if (behind && !(isUnlabelled && (control as HTMLInputElement).value)) return valueOfSelect(behind);
  if ((control as HTMLElement).isContentEditable) return innerTextOf(control);
  if (isTextField(control) && isSensitive(control) && !holdsSecret(control))
    return (control as HTMLInputElement).value && "[filled]";
  return valueOf(control, roleOf(control)) ?? (isTextField(control) ? "" : switchPositionOf(control));
}

/** A library that draws the dropdown may leave its options without a text, or with markup. */
function valueOfSelect(select: HTMLSelectElement): string {
  const labels = [...select.selectedOptions].map(({ label }) => label);
  const widget = isInSight(select) && select.ariaHidden !== "true" ? null : select.nextElementSibling;
  const isUnshown = [...select.selectedOptions].some(({ label, value }) => value !== "" && /^$|^<[^]*>$/.test(label));
  if (!widget || !isUnshown) return labels.join(", ");
  return labels.length > 1 && !labels.includes("")
    ? [...select.selectedOptions].map(labelOfOption).join(", ")
    : textWithoutRemovers(widget);
}

function textWithoutRemovers(chips: Element): string {
  return collapse(seenTextWithout(descendants(chips).filter(isRemover), chips).replace(REMOVERS, " "));
}

/** A radio button without a label goes by its column. */
export function nameOfChoice(choice: Element): string {
  return seenNameOf(choice, roleOf(choice)).text || columnNameOf(choice);
}

/** Undefined unless the element holds a set of choices, and no other text. */
export function chosenIn(group: Element): string | undefined {
  const choices = outermost(group, CHOICES);
  const names = choices.map(nameOfChoice);
  const rest = names.reduce((text, name) => text.replace(name, ""), seenTextOf(group));
  if (choices.length < 2 || (group.role !== "radiogroup" && /\p{L}/u.test(rest.replaceAll("[x]", ""))))
    return undefined;
  const isChosen = (one: Element) => one.ariaPressed === "true" || tickOf(one) === "[x]";
  const chosen = names.filter((_, at) => isChosen(choices[at] as Element));
  // A rating checks all its stars up to the chosen one, or only that one.
  const areStars = new Set(chosen).size === 1 && (chosen.length > 1 || chosen[0] === "");
  const stars = chosen.length > 1 ? chosen.length : choices.findIndex(isChosen) + 1;
  return areStars ? `${stars} of ${names.length}` : chosen.join(", ");
}

/** What only styling shows: the position of a switch, or which of a row of chips are on. */
export function stateDrawnIn(holder: Element): string | undefined {
  if (!seenTextOf(holder)) return switchPositionIn(holder);
  let row = holder;
  while (row.childElementCount === 1 && !ownTextOf(row)) row = row.firstElementChild as Element;
  if (row.role === "tablist") return valueOfControl(row);
  const chips = ownTextOf(row) ? [] : [...row.children].filter(isRendered);
  const isChip = (one: Element) => getComputedStyle(one).cursor === "pointer" && seenTextOf(one) !== "";
  const isOn = (one: Element) => boxDrawnBy(one)?.checked ?? appearanceOf(one, []).includes("checked");
  if (chips.length < 2 || !chips.every(isChip)) return undefined;
  return chips.some(isOn) || chips.every(boxDrawnBy) ? chips.filter(isOn).map(seenTextOf).join(", ") : undefined;
}

/** What a dropdown without a field shows. Its label may be drawn in it, and is then all that an empty one shows. */
export function faceOfDropdown(control: Element): string | undefined {
  const label = control.matches("[role=combobox]:not(input, select)") && control.ariaLabel;
  const texts = label
    ? drawnDescendants(control)
        .filter((one) => isVisible(one))
        .map(ownTextOf)
    : [];
  if (label && texts.includes(label)) return collapse(texts.filter((text) => text !== label).join(" "));
  const hasRemovers = control.role === "combobox" && descendants(control).some(isRemover);
  return hasRemovers ? textWithoutRemovers(control) : undefined;
}

/** A field for tags is empty, and what it holds stands before it in its list. */
export function chipsBefore(field: Element): string {
  const item =
    field.matches("input") && field.parentElement?.matches("li:last-child") ? field.parentElement : undefined;
  const chips = [...(item?.parentElement?.children ?? [])].filter((one) => one !== item);
  const isChip = (one: Element) =>
    !one.querySelector("input, select, textarea") &&
    (one.role === "option" || one.querySelector("a, button, [role=button]"));
  return chips.every(isChip) && item?.textContent?.trim() === ""
    ? chips.map((one) => collapse(seenTextOf(one).replace(REMOVERS, ""))).join(", ")
    : "";
}

function isRemover(part: Element): boolean {
  return REMOVAL.test(part.localName === "button" ? ownTextOf(part) : (part.role === "img" && part.ariaLabel) || "");
}

/** The same for the filter of a dropdown, whose box shows what is chosen. */
export function chipsInBoxOf(field: Element): string {
  const isFilter =
    field.matches(`${DROPDOWN_FIELDS}, ${DRAWN_FILTERS}`) ||
    (field.matches("input") && getComputedStyle(field).cursor === "pointer");
  const parts = isFilter ? drawnDescendants(boxOf(field)) : [];
  const around = (part: Element, role: string) => closest(part, (one) => one.role === role);
  const isChip = (part: Element) =>
    /[\p{L}\p{N}]/u.test(ownTextOf(part)) &&
    isInSight(part) &&
    !isUnseenText(part) &&
    !isRemover(part) &&
    !isLigature(ownTextOf(part), getComputedStyle(part)) &&
    (!around(part, "option") || isListOfChips(around(part, "listbox") ?? part, field)) &&
    !part.closest(`label:not(:has(input)), legend, [role=img], [aria-live], ${PLACEHOLDERS}`);
  // A chip that only counts those for which there is no room names them in its tooltip.
  const textOf = (chip: Element) =>
    (/^\+?\d+$/.test(ownTextOf(chip)) &&
      lineageOf(chip, 2)
        .map((one) => one.getAttribute("title"))
        .find(Boolean)) ||
    ownTextOf(chip);
  return parts.filter(isChip).map(textOf).join(", ");
}

/** A dropdown for several choices may show only its placeholder or a count, and mark them in its closed list. */
export function unshownChoicesOf(control: Element, shown: string): string | undefined {
  const list = control.role === "combobox" ? elementWithId(control.getAttribute("aria-controls") ?? "", control) : null;
  const options = list?.ariaMultiSelectable === "true" ? outermost(list, "[role=option]") : [];
  const names = options
    .filter((one) => one.ariaSelected === "true" || one.ariaChecked === "true")
    .map((one) => collapse(sourceTextOf(one)));
  return names.length > 0 && !names.some((name) => shown.includes(name)) ? names.join(", ") : undefined;
}

export function thumbsIn(holder: Element): Element[] {
  return descendants(holder).filter((one) => roleOf(one) === "slider");
}

export function valuesOfThumbs(thumbs: Element[]): string {
  return thumbs.map((one) => valueOf(one, "slider")).join(" – ");
}

/** Both values of a slider with two thumbs, unless the words are the name of only one. */
export function endsOfRange(control: Element, words: string): string | undefined {
  const track =
    roleOf(control) === "slider"
      ? lineageOf(parentOf(control), HIGHEST_TRACK).find((one) => thumbsIn(one).length > 1)
      : undefined;
  const thumbs = track && !/\p{L}/u.test(plainOf(seenTextOf(track)).replace(plainOf(words), "")) ? thumbsIn(track) : [];
  const [first, second] = thumbs.map((one) => one.getBoundingClientRect());
  const named = thumbs.filter((one) => fitOf(plainOf(seenNameOf(one, "slider").text), plainOf(words)) === "whole");
  const isOnOneTrack = first && second && (Math.abs(first.top - second.top) < 2 || !thumbs[0]?.matches("input"));
  return thumbs.length === 2 && isOnOneTrack && (named.length !== 1 || !thumbs[0]?.ariaLabel)
    ? valuesOfThumbs(thumbs)
    : undefined;
}
