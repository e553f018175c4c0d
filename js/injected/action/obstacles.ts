// What stands between the pointer and an element, and what may take it away.
import { closest, descendants, isInside, isVisible, openModal, parentOf } from "../model/tree.js";
import { HoverRules } from "../model/style-rules.js";
import { nameOf } from "../model/names.js";
import { serialOf } from "../model/nodes.js";
import { RECORDS } from "../model/records.js";
import { roleOf } from "../model/roles.js";
import { frontLayer, isPlaced } from "../model/layers.js";
import type { Needs, Obstacle, Serial } from "../types.js";

const DIALOGS = "[aria-modal=true], [role=dialog], [role=alertdialog], dialog[open]";
const TOOLTIPS = "[role=tooltip], [class*=tooltip i], [class*=popover i], [class*=hovercard i], [data-tippy-root]";
const MOST_WAYS_OUT = 4;

export function obstacleOf(element: Element, cover: Element | undefined): Obstacle {
  // A script may show a row's controls too, which no style sheet tells.
  const row = () => closest(parentOf(element), (one) => one.matches(`${RECORDS}, [role=menuitem]`) && isVisible(one));
  const revealer = new HoverRules().revealerOf(element) ?? (cover ? null : row());
  return {
    revealer: revealer && !revealer.matches(":hover") ? serialOf(revealer) : undefined,
    cover: cover && serialOf(cover),
    isTooltip: cover && isTooltip(cover, element),
  };
}

function isTooltip(cover: Element, target: Element): boolean {
  const layer = closest(cover, isPlaced);
  if (!layer || isInside(target, layer)) return false;
  if (closest(cover, (one) => one.matches(TOOLTIPS))) return true;
  // Leaving would also close a menu that the pointer holds open, and that the target is in.
  if (closest(target, isPlaced)?.matches(":hover")) return false;
  const { width, height } = layer.getBoundingClientRect();
  return width * height < (innerWidth * innerHeight) / 3;
}

/** Whether a cover keeps a person from the whole page, as a modal does, and not just from a part of it. */
export function blocksPage(cover: Element, target: Element, kind: NonNullable<Needs["notUnder"]>): boolean {
  const modal = openModal();
  if (modal) return !isInside(target, modal);
  const layer = frontLayer();
  if (layer && isInside(target, layer)) return false;
  const dialogs = [...document.querySelectorAll(DIALOGS)].filter((one) => isVisible(one) && !isInside(target, one));
  if (dialogs.some((dialog) => dialog.ariaModal === "true" && (layer || isInside(cover, dialog)))) return true;
  return layer !== null && (kind === "layer" || dialogs.length > 0);
}

/** The buttons of a banner or dialog that covers something. */
export function waysOutOf(cover: Element): { serial: Serial; words: string }[] {
  const dialog = openModal() ?? [...document.querySelectorAll(DIALOGS)].findLast(isVisible);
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
