// State that only styling shows. Only words from this file, and the names of colours, reach a line's marks.
import { NO_STATE_CLASS, STATE_CLASSES, STATE_FLAGS, TICK_CLASS } from "../lexicon/classes.js";
import { MAIN_ACTION } from "../lexicon/words.js";
import { cached } from "./cache.js";
import { channelsOf, colorName } from "./colors.js";
import { classesOf, isSameKind } from "./records.js";
import { CELLS } from "./tables.js";
import { ownTextOf } from "./text.js";
import { directionOf, isInSight } from "./visibility.js";

const DECLARED = /^(checked|selected|pressed|current|expanded)/;
const MOST_PEERS = 40;

/** What a control shows beyond the `declared` states. */
export function appearanceOf(control: Element, declared: string[]): string[] {
  if (control.matches("input, select, textarea, option") || declared.some((state) => DECLARED.test(state))) return [];
  if (control.matches("[aria-checked], [aria-pressed], [aria-selected]")) return [];
  const position = switchPositionOf(control);
  if (position) return [position];
  const item = outermostWrapper(control);
  const states = classStates(control, item).filter(
    (state) => !declared.includes(state) && (state !== "selected" || mayBeChosen(control, item)),
  );
  if (states.length === 0 && showsTick(control, item)) return ["checked"];
  const text = states.length === 0 && !control.matches(CELLS) && standsOut(item) ? control.textContent?.trim() : "";
  return text && !MAIN_ACTION.test(text) ? ["highlighted"] : states;
}

/** In some menus and toolbars "active" is the opposite of "disabled": it is on a closed menu's button, or on each link. */
function isMerelyEnabled(control: Element, item: Element): boolean {
  if (!control.classList.contains("active")) return false;
  if (control.matches("[aria-haspopup][aria-expanded=false]")) return !control.closest("nav, [role=navigation]");
  const entries = item.localName === "li" && control.localName === "a" ? (item.parentElement?.children ?? []) : [];
  const links = entries.length > MOST_PEERS ? [] : [...entries].flatMap((one) => one.querySelector("a") ?? []);
  const usable = links.filter((link) => !link.matches(".disabled, [aria-disabled=true]") && link.checkVisibility());
  return usable.length > 2 && usable.every((link) => link.classList.contains("active"));
}

/** A link is chosen among others beside it. In a sentence or a row of data, "active" is said of its subject. */
function mayBeChosen(control: Element, item: Element): boolean {
  if (isMerelyEnabled(control, item)) return false;
  // The box of a field is "active" while its label floats.
  if (control.localName !== "a") return !control.querySelector("textarea, input:read-write, input[role=combobox]");
  const beside = (one: Element) => [one.previousElementSibling, one.nextElementSibling];
  // After its label, it is the value of a field.
  const [label, next] = beside(item);
  if (label && !next && !label.matches("a, :has(a, button)") && /:$/.test(label.textContent.trim())) return false;
  if (!item.matches(CELLS))
    return ownTextOf(control.parentElement ?? control) === "" || beside(control).some((one) => one?.localName === "a");
  // The days of a calendar are such links.
  return (
    classStates(item, item).length > 0 || beside(item).some((cell) => isSameKind(item, cell) && cell.querySelector("a"))
  );
}

/** A text between icons is no standout. */
const standoutsIn = cached((group: Element) => {
  const children =
    group.childElementCount > MOST_PEERS ? [] : [...group.children].filter((one) => one.textContent.trim());
  const tags = new Set(children.map(({ localName }) => localName));
  return [...tags].map((tag) => standoutOf(children.filter(({ localName }) => localName === tag)));
});

function standsOut(item: Element): boolean {
  const group = item.parentElement;
  return group !== null && group.childElementCount > 1 && standoutsIn(group).includes(item);
}

/** A menu's entry has its state on the item around the link. */
function outermostWrapper(control: Element): Element {
  let item = control;
  for (let level = 0; level < 2; level++) {
    const outer = item.parentElement;
    const isOwnItem = outer?.localName === "li" && outer.firstElementChild === item;
    if (!outer || outer === document.body || (outer.childElementCount > 1 && !isOwnItem)) break;
    item = outer;
  }
  return item;
}

/** As "col-active" does, which the header has too. */
function namesColumn(cell: Element, name: string): boolean {
  if (!(cell instanceof HTMLTableCellElement)) return false;
  const { rows } = cell.closest("table") ?? {};
  const ends = rows && rows.length > 1 ? [rows[0], rows[rows.length - 1]] : [];
  return ends.length > 0 && ends.every((row) => row?.cells[cell.cellIndex]?.classList.contains(name));
}

function classStates(control: Element, item: Element): string[] {
  const flagsOf = (one: Element) =>
    STATE_FLAGS.filter((name) => /^(true|)$/.test(one.getAttribute(`data-${name}`) ?? "no"));
  const wordsOf = (one: Element) =>
    [...classesOf(one), one.getAttribute("data-state") ?? "", ...flagsOf(one)]
      .filter((name) => !NO_STATE_CLASS.test(name) && !namesColumn(one, name))
      .join(" ");
  const words = [...new Set([control, control.parentElement as Element, item])]
    .filter((one) => item.contains(one))
    .map(wordsOf)
    .join(" ");
  const states = Object.entries(STATE_CLASSES).flatMap(([state, pattern]) => (pattern.test(words) ? state : []));
  return states.includes("checked") ? ["checked"] : states;
}

/** A tick that its neighbours lack. On a button, or as all that a tool shows, it is only a picture. */
function showsTick(control: Element, item: Element): boolean {
  const hasTick = (holder: Element) =>
    [...holder.querySelectorAll("svg, i, use, [class*=icon]")].slice(0, 4).some((icon) => {
      const names = ["class", "href", "data-icon", "data-testid"].map((name) => icon.getAttribute(name)).join(" ");
      return TICK_CLASS.test(names) && isInSight(icon);
    });
  if (control.childElementCount === 0 || control.localName === "button" || !hasTick(control)) return false;
  if (!control.textContent?.trim() && control.hasAttribute("title")) return false;
  return (
    [item.previousElementSibling, item.nextElementSibling].some((other) => isSameKind(item, other)) ||
    control.matches("[role^=menuitem], [role=option]")
  );
}

/** The one of several like controls that is styled apart from the others. */
function standoutOf(items: Element[]): Element | undefined {
  const styled = (item: Element) =>
    item.childElementCount === 1 && item.localName === "li" ? (item.firstElementChild as Element) : item;
  // A difference that no attribute causes comes from the pointer or the focus.
  const markup = items.map((item) =>
    [item, styled(item)].map((one) => `${one.getAttribute("class")} ${one.getAttribute("style")}`).join(),
  );
  if (items.length < 2 || new Set(markup).size < 2) return undefined;
  const usable = items.filter((item) => !styled(item).matches(":disabled, [aria-disabled=true], [class*=disabled]"));
  const looks = usable.map((item) => {
    const { backgroundColor, color, fontWeight, borderBottomColor, borderBottomWidth } = getComputedStyle(styled(item));
    return [backgroundColor, color, fontWeight, borderBottomWidth === "0px" ? "" : borderBottomColor].join();
  });
  const [first, second] = usable;
  if (first && second && usable.length === 2) return looks[0] === looks[1] ? undefined : chosenSegment(first, second);
  const isAlone = (index: number, among: string[]) =>
    among.indexOf(among[index] ?? "") === among.lastIndexOf(among[index] ?? "");
  const odd = usable.filter((item, index) => isAlone(index, looks) && isAlone(items.indexOf(item), markup));
  const explained = odd.length > 1 ? odd.filter((item) => !item.matches(":hover")) : odd;
  return explained.length === 1 && new Set(looks).size <= odd.length + 1 ? explained[0] : undefined;
}

/** Two halves of one control touch, where two buttons keep their distance. */
function chosenSegment(first: Element, second: Element): Element | undefined {
  const [near, far] = [first.getBoundingClientRect(), second.getBoundingClientRect()];
  if (Math.min(Math.abs(far.left - near.right), Math.abs(near.left - far.right)) > 2) return undefined;
  const weightOf = (one: Element) => {
    const { backgroundColor, fontWeight } = getComputedStyle(one);
    const [red = 0, green = 0, blue = 0, alpha = 1] = channelsOf(backgroundColor);
    return alpha * (800 - red - green - blue) + Number(fontWeight);
  };
  return weightOf(first) > weightOf(second) ? first : second;
}

/**
 * For a pill with a knob in it. Not every library mirrors its switch on a right-to-left page, so there the colour
 * has to agree. Where it does not, this says only what is seen.
 */
export function switchPositionOf(element: Element): "on" | "off" | `knob ${string}` | undefined {
  const side = knobSideOf(element);
  if (!side || directionOf(element) > 0) return side && (side === "right" ? "on" : "off");
  const colors = [element, ...element.children].map((part) => colorName(getComputedStyle(part).backgroundColor));
  const isColored = colors.some((color) => color !== undefined && color !== "grey");
  return isColored === (side === "left") ? (isColored ? "on" : "off") : `knob ${side}`;
}

/** The same for a part that holds nothing but one switch. */
export function switchPositionIn(holder: Element): ReturnType<typeof switchPositionOf> {
  for (let part: Element | null = holder; part; part = part.childElementCount === 1 ? part.firstElementChild : null) {
    const { cursor, backgroundColor, borderTopLeftRadius } = getComputedStyle(part);
    const isPill = borderTopLeftRadius !== "0px" && channelsOf(backgroundColor)[3] !== 0;
    const position = isPill && cursor !== "auto" ? switchPositionOf(part) : undefined;
    if (position) return position;
  }
  return undefined;
}

function knobSideOf(element: Element): "left" | "right" | undefined {
  if (element.childElementCount > 3 || (element.textContent?.trim().length ?? 0) > 6) return undefined;
  const track = element.getBoundingClientRect();
  if (track.height < 12 || track.height > 44 || track.width < track.height * 1.5 || track.width > track.height * 3)
    return undefined;
  const isKnob = (width: number, height: number) =>
    Math.abs(width - height) < 3 && height > track.height * 0.5 && height <= track.height * 1.5;
  const sideAt = (middle: number) =>
    Math.abs(middle - track.width / 2) < 3 ? undefined : middle > track.width / 2 ? "right" : "left";
  for (const part of element.querySelectorAll("*")) {
    const { left, width, height } = part.getBoundingClientRect();
    if (isKnob(width, height) && getComputedStyle(part).borderTopLeftRadius !== "0px")
      return sideAt(left + width / 2 - track.left);
  }
  for (const pseudo of ["::before", "::after"]) {
    const style = getComputedStyle(element, pseudo);
    if (style.content === "none") continue;
    const { left, width, height, transform, position, maskImage } = style;
    // An icon after a short text has a knob's size too.
    const isIcon = maskImage.startsWith("url") || (position === "static" && element.textContent.trim() !== "");
    if (!isIcon && isKnob(parseFloat(width), parseFloat(height)))
      return sideAt((parseFloat(left) || 0) + new DOMMatrix(transform).e + parseFloat(width) / 2);
  }
  return undefined;
}

/** The colour of an element that is nothing but a small disc. */
export function dotColorOf(element: Element, style: CSSStyleDeclaration): string | undefined {
  if (element.firstChild || style.borderTopLeftRadius === "0px") return undefined;
  const { width, height } = element.getBoundingClientRect();
  const radius = parseFloat(style.borderTopLeftRadius) * (style.borderTopLeftRadius.endsWith("%") ? width / 100 : 1);
  if (width < 5 || width > 16 || Math.abs(width - height) > 1 || radius < width / 3) return undefined;
  return element.parentElement && knobSideOf(element.parentElement) ? undefined : colorName(style.backgroundColor);
}
