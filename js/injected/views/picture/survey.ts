// What the viewport shows, so that the keeper can cover what is sensitive in the record's picture.
import { serialOf } from "../../model/nodes.js";
import { isSensitive } from "../../model/sensitive.js";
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
    const mayCount = isField || isFrame || element === document.activeElement || (withTexts && at < MOST_ELEMENTS);
    const box = mayCount && boxInView(element);
    if (!box) continue;
    const own = [...element.childNodes].map((node) => (node instanceof Text ? node.data : ""));
    const text = isField ? element.value : own.join("").trim();
    if (isFrame) found.frames.push([serialOf(element), box]);
    else if ((text || !isField) && isSensitive(element)) found.fields.push(box);
    else if (text && withTexts) found.texts.push([text, box]);
  }
  return found;
}
