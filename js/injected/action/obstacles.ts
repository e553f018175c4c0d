// What stands between the pointer and an element, and what may take it away.
import { HOVER_CARDS, TOASTS } from "../lexicon/classes.js";
import { lastTypedField } from "../model/input.js";
import { frontLayer, isPlaced, openDialogs } from "../model/layers.js";
import { nameOf } from "../model/names.js";
import { serialOf } from "../model/nodes.js";
import { RECORDS } from "../model/records.js";
import { roleOf } from "../model/roles.js";
import { revealerOf } from "../model/style-rules.js";
import { closest, descendants, focusedElement, isInside, openModal, parentOf } from "../model/tree.js";
import { isVisible, overlaps } from "../model/visibility.js";
import type { Mention, Obstacle, Serial } from "../types.js";

const MOST_WAYS_OUT = 4;
const GAP_TO_SUGGESTIONS = 24;

export function obstacleOf(element: Element, cover: Element | undefined): Obstacle {
  // A script may show a row's controls too, which no style sheet tells.
  const row = () => closest(parentOf(element), (one) => one.matches(`${RECORDS}, [role=menuitem]`) && isVisible(one));
  const revealer = revealerOf(element) ?? (cover ? null : row());
  return {
    revealer: revealer && !revealer.matches(":hover") ? serialOf(revealer) : undefined,
    cover: cover && serialOf(cover),
    isTooltip: cover && isTooltip(cover, element),
    isToast: cover && closest(cover, (one) => one.matches(TOASTS) && !isInside(element, one)) !== null,
    field: cover && fieldAbove(cover, element),
  };
}

/** The field that has just been typed in, if the cover is its list of suggestions. The press would leave it too. */
function fieldAbove(cover: Element, target: Element): Serial | undefined {
  const [field, layer] = [lastTypedField(), closest(cover, isPlaced)];
  if (!field || !layer || field !== focusedElement() || [field, target].some((one) => isInside(one, layer))) return;
  const { x, y, width, height } = field.getBoundingClientRect();
  const around = new DOMRect(x, y - GAP_TO_SUGGESTIONS, width, height + 2 * GAP_TO_SUGGESTIONS);
  const box = layer.getBoundingClientRect();
  return overlaps(box, around) && !overlaps(box, new DOMRect(x, y + height / 2, width, 1))
    ? serialOf(field)
    : undefined;
}

function isTooltip(cover: Element, target: Element): boolean {
  const layer = closest(cover, isPlaced);
  if (!layer || isInside(target, layer)) return false;
  if (closest(cover, (one) => one.matches(HOVER_CARDS))) return true;
  // Leaving would also close a menu that the pointer holds open, and that the target is in.
  if (closest(target, isPlaced)?.matches(":hover")) return false;
  const { width, height } = layer.getBoundingClientRect();
  return width * height < (innerWidth * innerHeight) / 3;
}

/** The buttons of a banner or dialog that covers something. */
export function waysOutOf(cover: Element): Mention[] {
  const dialog = openModal() ?? openDialogs().findLast((one) => isVisible(one));
  const layer = closest(cover, isPlaced);
  const holder = layer && (layer !== frontLayer() || !dialog) ? layer : dialog;
  return (holder ? descendants(holder) : [])
    .filter((one) => roleOf(one) === "button" && isVisible(one))
    .slice(0, MOST_WAYS_OUT)
    .map((button) => ({
      serial: serialOf(button),
      words: JSON.stringify(nameOf(button, "button").text.slice(0, 40)),
    }));
}
