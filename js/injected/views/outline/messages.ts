// Which lines tell of an outcome, by a role, a class or the colour of a warning. No look leaves those out.
import { FIELD_ERRORS, MESSAGES, TOASTS } from "../../lexicon/classes.js";
import { colorName } from "../../model/colors.js";
import { cached } from "../../model/cache.js";
import { elementOf } from "../../model/nodes.js";
import type { Line } from "./lines.js";

/** A class on something longer says nothing of each text in it. */
const LONGEST_MESSAGE = 600;
const MOST_MESSAGES = 10;
/** Where more has that colour, it is the page's style. */
const MOST_WARNINGS = 6;
const WORDS = /\p{L}[ \p{L}]\p{L}/u;

const isWarningColor = cached((color: string) => /^(red|orange)$/.test(colorName(color) ?? ""));

function isWarning({ role, name = "", serial }: Line): boolean {
  if (role !== "text" || name.length > LONGEST_MESSAGE || !WORDS.test(name)) return false;
  const node: Node = elementOf(serial);
  const holder = node instanceof Element ? node : node.parentElement;
  return holder !== null && isWarningColor(getComputedStyle(holder).color) && !holder.closest("a, button, code, pre");
}

function isMessage(element: Element): boolean {
  const text = element.textContent.trim();
  // The rows of a mailbox have the class "message" too.
  return (
    !element.matches("a, button, tr, [role=row]") &&
    text.length < LONGEST_MESSAGE &&
    /\p{L} /u.test(text) &&
    element.checkVisibility()
  );
}

export function markMessages(lines: Line[]): void {
  const marked = document.querySelectorAll(`${MESSAGES}, ${TOASTS}, ${FIELD_ERRORS}`);
  const messages = [...marked].filter(isMessage).slice(0, MOST_MESSAGES);
  for (const line of messages.length > 0 ? lines : [])
    if (messages.some((one) => one.contains(elementOf(line.serial)))) line.isMessage = true;
  const warnings = lines.filter(isWarning);
  for (const line of warnings.length > MOST_WARNINGS ? [] : warnings) line.isMessage = true;
}
