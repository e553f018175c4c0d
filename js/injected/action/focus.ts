// Where keys go that a step gives without a target.
import { focusedElement } from "../model/tree.js";
import { focusForKeys } from "./fields.js";
import { presentFormOf } from "./redrawn.js";

const PRESSED_BY_KEYS =
  ":is(a[href], button, [type=submit], [type=checkbox]):not([role], [aria-haspopup], [aria-expanded])";

/** A page that draws a field anew may leave the focus nowhere. */
export function refocusRedrawn(field: Element): void {
  const successor = field.isConnected || !isFocusNowhere() ? undefined : presentFormOf(field);
  if (successor) focusForKeys(successor, false);
}

function isFocusNowhere(): boolean {
  return (focusedElement() ?? document.body) === document.body;
}

/** Keys would be the page's shortcuts, or press what has the focus. */
export function takesNoText(): boolean {
  const focused = (focusedElement() ?? document.body) as HTMLElement;
  return !focused.isContentEditable && (isFocusNowhere() || focused.matches(PRESSED_BY_KEYS));
}
