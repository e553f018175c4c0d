// What the viewport shows, so that the keeper can cover what is sensitive in the record's picture.
import { serialOf } from "../../model/nodes.js";
import { fieldRepeatedBy, holdsSecret, isSensitive } from "../../model/sensitive.js";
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

/** Where the page repeats a stored secret in its own text. */
export function boxesOfSecrets(): Box[] {
  if (!document.querySelector("[style*=--ego-native-secret]")) return [];
  const repeats = (element: Element) => {
    const field = element.childElementCount < 8 && fieldRepeatedBy(element.textContent ?? "");
    return field && holdsSecret(field);
  };
  return descendants(document.body)
    .filter(repeats)
    .map((element) => element.getBoundingClientRect().toJSON());
}
