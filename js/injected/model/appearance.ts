// State that only styling shows. Only words from this file, and the names of colours, reach a line's marks.
import { isVisible } from "./tree.js";
import { isLike } from "./records.js";
import { Sight } from "../widgets/sight.js";

const STATE_CLASSES: [RegExp, string][] = [
  [/(?:^|[\s_-])(?:is|has)?(?:checked|ticked)(?:$|\s)/i, "checked"],
  [/(?:^|[\s_-])(?:is)?(?:active|selected|current|chosen)(?:$|[\s_])/i, "selected"],
  [/(?:^|[\s_-])(?:on|starred|liked|favou?rited)(?:$|\s)/, "on"],
  [/(?:^|[\s_-])(?:is)?disabled(?:$|\s)/i, "disabled"],
];
const DECLARED = /^(checked|selected|pressed|current|expanded)/;
const TICK = /(?:^|[\s#_:-])(?:check|checkmark|tick|done)(?:$|[\s_-](?!box|out))/i;
/** Such a button stands out because it is the main one, not because it is chosen. */
const MAIN_ACTION =
  /^\W*(add|apply|comment|confirm|continue|create|delete|done|log ?in|new|ok|publish|save|send|sign|submit|update)\b/i;
const MOST_PEERS = 40;
const HUES: [upTo: number, name: string][] = [[18, "red"], [42, "orange"], [68, "yellow"], [170, "green"], [255, "blue"], [300, "purple"], [340, "pink"], [360, "red"]]; // prettier-ignore

/** For one reading of the page, so that each group of like controls is compared once. */
export class Appearances {
  readonly #standouts = new Map<Element, Element | undefined>();

  /** What a control shows beyond the `declared` states. */
  statesOf(control: Element, declared: string[]): string[] {
    if (control.matches("input, select, textarea, option") || declared.some((state) => DECLARED.test(state))) return [];
    if (control.matches("[aria-checked], [aria-pressed], [aria-selected]")) return [];
    const side = toggleSide(control);
    if (side) return [side];
    const item = outermostWrapper(control);
    const states = classStates(control, item).filter((state) => !declared.includes(state));
    if (states.length === 0 && showsTick(control, item)) return ["checked"];
    const standsOut = states.length === 0 && this.#standoutBeside(item) === item;
    const text = standsOut ? control.textContent?.trim() : "";
    return text && !MAIN_ACTION.test(text) ? ["highlighted"] : states;
  }

  #standoutBeside(item: Element): Element | undefined {
    const group = item.parentElement;
    if (!group || group.childElementCount < 2 || group.childElementCount > MOST_PEERS) return undefined;
    if (!this.#standouts.has(group))
      this.#standouts.set(group, standoutOf([...group.children].filter((one) => one.localName === item.localName)));
    return this.#standouts.get(group);
  }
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

function classStates(control: Element, item: Element): string[] {
  const wordsOf = (one: Element) =>
    // A class with a colon only says how the element would look in that state.
    [...one.classList, one.getAttribute("data-state") ?? ""]
      .filter((name) => !/[:[]|^(bg|text|border)-|(not|un|in)-?(active|selected|checked)/.test(name))
      .join(" ");
  const words = [...new Set([control, control.parentElement as Element, item])]
    .filter((one) => item.contains(one))
    .map(wordsOf)
    .join(" ");
  const states = STATE_CLASSES.filter(([pattern]) => pattern.test(words)).map(([, state]) => state);
  return states.includes("checked") ? ["checked"] : states;
}

/** A tick that its neighbours lack. On a lone button it is only a picture. */
function showsTick(control: Element, item: Element): boolean {
  const hasTick = (holder: Element) =>
    [...holder.querySelectorAll("svg, i, use, [class*=icon]")].slice(0, 4).some((icon) => {
      const names = ["class", "href", "data-icon", "data-testid"].map((name) => icon.getAttribute(name)).join(" ");
      return TICK.test(names) && isVisible(icon) && getComputedStyle(icon).opacity !== "0";
    });
  if (control.childElementCount === 0 || control.localName === "button" || !hasTick(control)) return false;
  return (
    [item.previousElementSibling, item.nextElementSibling].some((other) => isLike(item, other)) ||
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
  if (Math.abs(second.getBoundingClientRect().left - first.getBoundingClientRect().right) > 2) return undefined;
  const weightOf = (one: Element) => {
    const { backgroundColor, fontWeight } = getComputedStyle(one);
    const [red = 0, green = 0, blue = 0, alpha = 1] = channelsOf(backgroundColor);
    return alpha * (800 - red - green - blue) + Number(fontWeight);
  };
  return weightOf(first) > weightOf(second) ? first : second;
}

/** "on" or "off" for a pill with a knob in it. */
export function toggleSide(element: Element): string | undefined {
  if (element.childElementCount > 3 || (element.textContent?.trim().length ?? 0) > 6) return undefined;
  const track = element.getBoundingClientRect();
  if (track.height < 12 || track.height > 44 || track.width < track.height * 1.5 || track.width > track.height * 3)
    return undefined;
  const isKnob = (width: number, height: number) =>
    Math.abs(width - height) < 3 && height > track.height * 0.5 && height <= track.height * 1.5;
  const sideAt = (middle: number) =>
    Math.abs(middle - track.width / 2) < 3 ? undefined : middle > track.width / 2 ? "on" : "off";
  for (const part of element.querySelectorAll("*")) {
    const { left, width, height } = part.getBoundingClientRect();
    if (isKnob(width, height) && getComputedStyle(part).borderTopLeftRadius !== "0px")
      return sideAt(left + width / 2 - track.left);
  }
  for (const pseudo of ["::before", "::after"]) {
    const { content, left, width, height, transform } = getComputedStyle(element, pseudo);
    if (content !== "none" && isKnob(parseFloat(width), parseFloat(height)))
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
  return element.parentElement && toggleSide(element.parentElement) ? undefined : colorName(style.backgroundColor);
}

let pen: OffscreenCanvasRenderingContext2D | null | undefined;

/** Red, green and blue up to 255, and alpha up to 1, whatever the colour's notation. */
function channelsOf(color: string): number[] {
  pen ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!pen) return [];
  pen.clearRect(0, 0, 1, 1);
  pen.fillStyle = color;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data].map((value, index) => (index === 3 ? value / 255 : value));
}

function colorName(color: string): string | undefined {
  const [red = 0, green = 0, blue = 0, alpha = 0] = channelsOf(color);
  const highest = Math.max(red, green, blue);
  const range = highest - Math.min(red, green, blue);
  if (alpha < 0.3 || (range < 40 && highest > 240)) return undefined;
  if (range < 40) return "grey";
  const sixths =
    highest === red
      ? (green - blue) / range + 6
      : highest === green
        ? (blue - red) / range + 2
        : (red - green) / range + 4;
  return HUES.find(([upTo]) => (sixths % 6) * 60 <= upTo)?.[1];
}

/** An icon font draws this word as a picture. */
export function isLigature(text: string, style: CSSStyleDeclaration): boolean {
  return (
    /^\s*[a-z][a-z\d_]+\s*$/.test(text) &&
    /material (icons|symbols)|icon|symbols/i.test(style.fontFamily.split(",")[0] ?? "")
  );
}

/** The icon's word stays only where it is all that names the control. */
export function withoutLigatures(name: string, control: Element): string {
  const icons = [control, ...control.querySelectorAll("i, span, mat-icon, md-icon")].slice(0, 6);
  const words = icons.filter(
    (icon) => !icon.firstElementChild && isLigature(icon.textContent ?? "", getComputedStyle(icon)),
  );
  const rest = words.reduce((text, icon) => text.replace(icon.textContent?.trim() ?? "", ""), name).trim();
  return words.length === 0 ? name : rest || name.replaceAll("_", " ");
}

/** For a list that says that it holds only some of its entries. */
export function partHeld(list: Element): string | undefined {
  const entries = list.querySelectorAll(list.hasAttribute("aria-rowcount") ? "[role=row], tr" : "[aria-setsize]");
  const total = Number(list.ariaRowCount ?? entries[0]?.ariaSetSize);
  const held = new Set([...entries].map((entry) => entry.ariaRowIndex ?? entry)).size;
  return total > held ? `${held} of ${total} rows` : total === -1 ? `${held} rows of more` : undefined;
}

/** A skip link or a log of announcements that nobody sees. */
export function isOnlyForReaders(element: Element): boolean {
  const isSkipLink =
    element.localName === "a" &&
    element.getAttribute("href")?.startsWith("#") &&
    /^\s*(skip|jump) to/i.test(element.textContent ?? "");
  if (!isSkipLink && element.role !== "log") return false;
  const { bottom, right } = element.getBoundingClientRect();
  return !new Sight().has(element) || (Boolean(isSkipLink) && Math.min(bottom + scrollY, right + scrollX) <= 0);
}
