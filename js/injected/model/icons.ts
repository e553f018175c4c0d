// An icon that is all that a cell shows, as a tick or a cross is for yes and no.
import { ICON_CLASS, TOOLTIP_ATTRIBUTES } from "../lexicon/classes.js";
import { cached } from "./cache.js";

export function iconNameOf(icon: Element): string {
  const told = [...TOOLTIP_ATTRIBUTES, "aria-label"].map((name) => icon.getAttribute(name)).find(Boolean);
  const classes = [...icon.classList];
  // Any icon font has a class for itself, and a longer one for each sign, as in "pi pi-check".
  const font = icon.localName === "i" ? classes.find((one) => classes.some((name) => name.startsWith(`${one}-`))) : "";
  const ofFont = font && classes.find((name) => name.startsWith(`${font}-`) && name[font.length + 1] !== "-");
  const known = classes.findLast((name) => ICON_CLASS.test(name))?.replace(ICON_CLASS, "");
  return told ?? known ?? (ofFont ? ofFont.slice(font.length + 1) : "");
}

export const iconAloneIn = cached((cell: Element): Element | undefined => {
  if (
    !cell.firstElementChild ||
    cell.textContent?.trim() ||
    cell.querySelector(
      "a, button, input, select, img[alt], [aria-label]:not([aria-hidden=true]), [role]:not([aria-hidden=true], [role=presentation])",
    )
  )
    return undefined;
  const [only, second] = [...cell.querySelectorAll("i, span, svg")].filter(
    (one) => iconNameOf(one) && one.checkVisibility(),
  );
  return second ? undefined : only;
});
