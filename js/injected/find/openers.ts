// For words that name only what is folded away: the control that the page offers for bringing it out.
import { FIELDS } from "../model/controls.js";
import { nameOf } from "../model/names.js";
import { roleOf } from "../model/roles.js";
import { closest, descendants, parentOf } from "../model/tree.js";
import { isFadedOut, isFoldedAway, isRendered } from "../model/visibility.js";
import type { Wanted } from "../types.js";
import { isWholeName, plainOf } from "./phrases.js";
import { thingsByElement } from "./things.js";

const PRESSED = "a, button, input[type=submit], [role=button], [role^=menuitem], [role=tab]";
const MOST_TRIED = 3000;

function isShown(element: Element): boolean {
  return isRendered(element) && !isFoldedAway(element) && !isFadedOut(element);
}

function isOffered(element: Element | null): element is Element {
  return element !== null && thingsByElement().get(element)?.line.actionable === true && isShown(element);
}

/** Those that name the part, as a tab does its panel, or that the part names. */
function tiedTo(part: Element): Element[] {
  const id = CSS.escape(part.id);
  const naming = `[aria-controls~="${id}"], [href="#${id}"], [data-target="#${id}"], [data-bs-target="#${id}"], [popovertarget="${id}"]`;
  const named = part.matches("[role=dialog]")
    ? null
    : document.getElementById(part.getAttribute("aria-labelledby") ?? "");
  return [...(part.id ? document.querySelectorAll(naming) : []), ...(named ? [named] : [])];
}

function openerOf(hidden: Element): Element | undefined {
  const part = closest(hidden, (one) => isShown(parentOf(one) ?? one)) ?? hidden;
  const tied = tiedTo(part).find(isOffered);
  if (tied) return tied;
  const before = part.parentElement?.querySelector(":scope > summary, :scope > legend") ?? part.previousElementSibling;
  // A control that is merely hidden beside another is not that one's menu.
  if (!before || (part === hidden && !before.matches("summary, legend"))) return undefined;
  const [only, second] = isOffered(before) ? [before] : descendants(before).filter(isOffered);
  return second || only?.matches(`${FIELDS}, a[href]:not([href^='#'], [aria-expanded])`) ? undefined : only;
}

export function openersFor(alternatives: string[], wanted: Wanted): Element[] {
  const selector = /^(field|choice|box|file)$/.test(wanted) ? FIELDS : PRESSED;
  const isCalledSo = (one: Element) => {
    const name = plainOf(nameOf(one, roleOf(one), { evenIfHidden: true }).text || one.textContent);
    return alternatives.some((words) => isWholeName(name, plainOf(words)));
  };
  const hidden = [...document.querySelectorAll(selector)].filter((one) => !isShown(one)).slice(0, MOST_TRIED);
  return [...new Set(hidden.filter(isCalledSo).flatMap((one) => openerOf(one) ?? []))];
}
