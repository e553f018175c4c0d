// What the viewport shows, so that the keeper can cover what is sensitive in the record's picture.
import { serialOf } from "../../model/nodes.js";
import { fieldRepeatedBy, holdsSecret, isSensitive, shownValueOf } from "../../model/sensitive.js";
import { descendants } from "../../model/tree.js";
import { isInViewport } from "../../model/visibility.js";
import type { Box, Serial } from "../../types.js";

const MOST_ELEMENTS = 10_000;

function boxInView(element: Element): Box | undefined {
  const { x, y, width, height } = element.getBoundingClientRect();
  return width * height > 0 && isInViewport(element) ? { x, y, width, height } : undefined;
}

/** `withTexts` if the page may repeat something that only the keeper knows. */
export function survey(withTexts: boolean) {
  const found = { width: innerWidth, fields: [] as Box[], texts: [] as [string, Box][], frames: [] as [Serial, Box][] };
  for (const [at, element] of descendants(document).entries()) {
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    const isFrame = /^i?frame$/.test(element.localName);
    const mayRepeat =
      at < MOST_ELEMENTS && (withTexts || (!element.firstElementChild && fieldRepeatedBy(element.textContent ?? "")));
    const mayCount = isField || isFrame || element === document.activeElement || mayRepeat;
    const box = mayCount && boxInView(element);
    if (!box) continue;
    const own = [...element.childNodes].map((node) => (node instanceof Text ? node.data : ""));
    const text = isField ? element.value : own.join("").trim();
    if (isFrame) found.frames.push([serialOf(element), box]);
    else if (
      ((text || element === document.activeElement) && isSensitive(element)) ||
      (!isField && fieldRepeatedBy(text))
    )
      found.fields.push(box);
    else if (text && withTexts) found.texts.push([text, box]);
  }
  return found;
}

/** Each element's own text with its box. A card's preview of a field says what a script may know of that. */
export function placedTexts(): [string, Box][] {
  return descendants(document.body ?? document).flatMap((element): [string, Box][] => {
    const field = element.childElementCount < 8 && fieldRepeatedBy(element.textContent ?? "");
    const own = [...element.childNodes].map((node) => (node instanceof Text ? node.data : "")).join("");
    const isFilled = element.matches("input:not([type=password]), textarea") && !holdsSecret(element);
    const text = field ? shownValueOf(field) : isFilled ? (element as HTMLInputElement).value : own.trim();
    const box = text ? element.getBoundingClientRect() : undefined;
    return box?.width ? [[text, box.toJSON()]] : [];
  });
}
