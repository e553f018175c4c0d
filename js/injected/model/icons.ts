// An icon that is all that a cell shows, as a tick or a cross is for yes and no.
import { ICON_CLASS, TOOLTIP_ATTRIBUTES } from "../lexicon/classes.js";
import { cached } from "./cache.js";

export function iconNameOf(icon: Element): string {
  const told = TOOLTIP_ATTRIBUTES.map((name) => icon.getAttribute(name)).find(Boolean);
  return told ?? [...icon.classList].findLast((name) => ICON_CLASS.test(name))?.replace(ICON_CLASS, "") ?? "";
}

export const iconAloneIn = cached((cell: Element): Element | undefined => {
  if (
    !cell.firstElementChild ||
    cell.textContent?.trim() ||
    cell.querySelector(
      "a, button, input, select, img[alt], [aria-label], [role]:not([aria-hidden=true], [role=presentation])",
    )
  )
    return undefined;
  const [only, second] = [...cell.querySelectorAll("i, span, svg")].filter(
    (one) => iconNameOf(one) && one.checkVisibility(),
  );
  return second ? undefined : only;
});
