// Messages that a page shows for a moment, kept so that a later look can still tell of them.
import { TOASTS, TOOLTIPS } from "../../lexicon/classes.js";
import { saysBusy } from "../../lexicon/words.js";
import { countOfTypings } from "../../model/input.js";
import { isPlaced } from "../../model/layers.js";
import { collapse } from "../../model/spelling.js";
import { innerTextOf } from "../../model/text.js";
import { isUnseenText, isVisible } from "../../model/visibility.js";
import { setTimer } from "./counts.js";

const NO_TOAST = `input, select, textarea, table, [role=grid], [role=dialog], [role=menu], [role=listbox], ${TOOLTIPS}`;
/** A calendar announces its month. */
const IN_PICKER =
  ":is([role=dialog], [role=tooltip]):has(table, [role=grid]) [aria-live]:not([role=alert], [role=status])";
const LONGEST_TOAST = 200;
const MOST_TOASTS = 8;
/** A toast may fade in. */
const READ_AFTER_MS = [0, 60, 300];
const IN_SIGHT = { opacityProperty: true, visibilityProperty: true };

/** The last text of each, which replaces a "Saving" with its "Saved". */
const seen = new Map<Element, { text: string; typings: number }>();
const candidates = new Set<Element>();
/** Those that a look has told of, and that are still there. They change as they leave, which is no news. */
const told = new Map<Element, string>();

export function forgetHiddenToasts(): void {
  for (const element of told.keys()) if (!element.checkVisibility(IN_SIGHT)) told.delete(element);
}

/** A status that comes in the flow of a whole new part is a badge of that part. */
function toastIn(part: Element): Element | null {
  const inner = part.querySelector(TOASTS);
  const isBadge =
    inner?.role === "status" && part.textContent.length > 4 * inner.textContent.length && !isPlaced(inner);
  return isBadge ? null : inner;
}

/** `element` has been added, or has new text or styles. */
export function noteChange(element: Element, isAdded: boolean): void {
  const isNearTop =
    isAdded && (element.parentElement === document.body || element.parentElement?.parentElement === document.body);
  const holder = element.closest(TOASTS);
  const candidate = holder ? (isAdded ? element : holder) : (isAdded && toastIn(element)) || (isNearTop && element);
  if (!candidate || candidates.has(candidate) || candidates.size >= MOST_TOASTS) return;
  candidates.add(candidate);
  for (const delay of READ_AFTER_MS) setTimer(() => read(candidate), delay);
}

function read(element: Element): void {
  candidates.delete(element);
  if (
    !element.isConnected ||
    (element.textContent?.length ?? 0) > 4 * LONGEST_TOAST ||
    element.matches(NO_TOAST) ||
    element.closest(IN_PICKER) ||
    element.querySelector(NO_TOAST)
  )
    return;
  // While the button is down, what floats is the thing that is dragged.
  const floats = getComputedStyle(element).position === "fixed" && !document.documentElement.matches(":active");
  // A library may make a live region of each whole dialog and popover.
  const region = element.closest(TOASTS);
  const isLayer = region?.matches("[aria-live]:not([role=alert], [role=status])") && region.querySelector(NO_TOAST);
  const isToast = (region !== null && !isLayer) || floats;
  const text =
    isToast &&
    isVisible(element, 4) &&
    !isUnseenText(region ?? element) &&
    element.getBoundingClientRect().height < innerHeight / 2
      ? collapse(innerTextOf(element))
      : "";
  const isOld = [...told].some(
    ([old, said]) => text.startsWith(said) && (old.contains(element) || element.contains(old)),
  );
  if (text && !isOld && (seen.size < MOST_TOASTS || seen.has(element)))
    seen.set(element, { text: text.slice(0, LONGEST_TOAST), typings: countOfTypings() });
}

/** Those that the document before has shown. */
export function inheritToasts(texts: string[]): void {
  for (const text of texts) seen.set(document.createElement("div"), { text, typings: countOfTypings() });
}

/** One that said that the page was at work, and has gone, leaves nothing to tell. */
export function untoldToasts(): string[] {
  const isOver = (element: Element, text: string) => saysBusy(text) && !element.checkVisibility(IN_SIGHT);
  const texts = [...new Set([...seen].flatMap(([element, { text }]) => (isOver(element, text) ? [] : text)))];
  return texts.filter((text) => !texts.some((other) => other !== text && other.includes(text)));
}

export function takeToasts(): string[] {
  const texts = untoldToasts();
  for (const [element, { text }] of seen) told.set(element, text);
  forgetHiddenToasts();
  seen.clear();
  return texts;
}

/** An earlier one is about an earlier form. */
export function toastsSinceTyping(): string[] {
  return [...seen.values()].flatMap(({ text, typings }) => (typings === countOfTypings() ? text : []));
}
