// The box that a person takes for one field: its control, and the placeholder, tags and icons that are drawn with it.
import { PLACEHOLDERS } from "../lexicon/classes.js";
import { isPlaced } from "./layers.js";
import { closest, descendants, isInside, lineageOf, parentOf, precedes } from "./tree.js";
import { drawnHolderOf, isVisible } from "./visibility.js";

const FIELDS =
  "input:not([type=hidden], [aria-hidden=true]), textarea, select:not([aria-hidden=true]), [role=combobox]";
const PRESSABLE = "a[href], button, input, select, textarea, [role=button], [role=link], [role=option]";
const HIGHEST_BOX = 6;
const TALLEST_BOX = 200;

function hasEdge(style: CSSStyleDeclaration): boolean {
  const hasBorder = style.borderBottomWidth !== "0px" && style.borderBottomStyle !== "none";
  return hasBorder || style.boxShadow.includes("inset");
}

/** The edge may be that of a part that lies over the whole element. */
function isOutlined(element: Element): boolean {
  const { width } = element.getBoundingClientRect();
  const overlays = [...element.children]
    .filter((child) => child.getBoundingClientRect().width >= width - 2)
    .map((child) => getComputedStyle(child));
  const before = getComputedStyle(element, "::before");
  return (
    hasEdge(getComputedStyle(element)) ||
    [...overlays, ...(before.content === "none" ? [] : [before])].some(
      (one) => one.position === "absolute" && hasEdge(one),
    )
  );
}

/** A dropdown's filter and its chips may be drawn on top of it. */
function liesOn(part: Element, control: Element): boolean {
  const [inner, outer] = [part.getBoundingClientRect(), control.getBoundingClientRect()];
  return (
    inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom
  );
}

function holdsOtherField(holder: Element, control: Element): boolean {
  return descendants(holder).some(
    (one) =>
      one.matches(FIELDS) &&
      !isInside(control, one) &&
      !isInside(one, control) &&
      isVisible(one, 2) &&
      !drawnHolderOf(one) &&
      !(control.role === "combobox" && liesOn(one, control)) &&
      getComputedStyle(one).opacity !== "0",
  );
}

/** The nearest element with an edge that holds no other field. Without one, the control itself. */
export function boxOf(control: Element): Element {
  for (const at of lineageOf(drawnHolderOf(control) ?? control, HIGHEST_BOX + 1)) {
    if (at !== control && (at.getBoundingClientRect().height > TALLEST_BOX || holdsOtherField(at, control))) break;
    if (isVisible(at) && isOutlined(at)) return at;
  }
  return closest(control, isVisible) ?? control;
}

/** Whether what covers a field is its own placeholder, or the value that it shows. */
export function isOwnFace(cover: Element, field: Element): boolean {
  if (!field.matches(FIELDS) || closest(cover, (one) => one.matches(PRESSABLE) && !isInside(field, one))) return false;
  const isPlaceholder = closest(cover, (one) => one.matches(PLACEHOLDERS)) !== null;
  if (!isPlaceholder && !field.matches("[role=combobox], [aria-haspopup], [aria-autocomplete]")) return false;
  const box = boxOf(field);
  const holder = box === field ? parentOf(field) : box;
  if (!holder || holder === document.body || !isInside(cover, holder)) return false;
  return (
    holder === box || (holder.getBoundingClientRect().height <= TALLEST_BOX / 2 && !holdsOtherField(holder, field))
  );
}

/** A list that stands before a field in its box, lies on it, or is in it and has only chosen options, offers nothing. */
export function isListOfChips(list: Element, field: Element): boolean {
  if (list.role !== "listbox" || isPlaced(list) || isInside(field, list)) return false;
  if (!isInside(list, field)) return precedes(list, field) || (isVisible(list) && liesOn(list, field));
  const isInFlow = closest(list, (one) => one === field || isPlaced(one)) === field;
  return isInFlow && !list.querySelector("[role=option]:not([aria-selected=true])");
}
