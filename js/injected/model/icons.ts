// Icons that are a value: a tick or a cross that is all that a cell shows, or the stars of a rating.
import { ICON_CLASS, OUTLINE_ICONS, STATE_CLASSES, TOOLTIP_ATTRIBUTES } from "../lexicon/classes.js";
import { cached } from "./cache.js";
import { channelsOf, colorName } from "./colors.js";

const LIGHTEST_BLACK = 90;
const [FEWEST_STARS, MOST_STARS] = [3, 10];
/** These say or do something by themselves. */
const TOLD = "[aria-label], [title], [role], [tabindex], a, button, input";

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

/** A rating that only its icons tell, as in "4 × star, 1 × star-empty". Where their names do not tell, their colours do. */
export function starsIn(holder: Element): string | undefined {
  const { firstElementChild: first, childElementCount: count } = holder;
  const kind = count < FEWEST_STARS || count > MOST_STARS ? "" : (first?.getAttribute("class") ?? "");
  if (!/star|rating-item/.test(kind)) return undefined;
  const stars = [...holder.children];
  const lit = stars.filter((one) => STATE_CLASSES.selected.test(one.getAttribute("class") ?? ""));
  if (!kind.includes("star"))
    return lit.length > 0 && !holder.querySelector(TOLD) ? `${lit.length} of ${count}` : undefined;
  const isMute = (one: Element) => !one.matches(TOLD) && !one.querySelector(TOLD);
  const names = stars.map(iconNameOf);
  if (holder.textContent.trim() || !isMute(holder) || !names.every((name) => /(^|-)star(-|$)/.test(name)))
    return undefined;
  const described = stars.map((star, at) => `${lookOfStar(star)} ${names[at]}`);
  const kinds = new Set(names).size;
  const looks = kinds > 1 && kinds === new Set(described).size ? names : described;
  return [...new Set(looks)].map((look) => `${looks.filter((one) => one === look).length} × ${look}`).join(", ");
}

function lookOfStar(star: Element): string {
  const { color, fill } = getComputedStyle(star);
  const isDrawn = star instanceof SVGElement;
  if (isDrawn ? fill === "none" : star.matches(OUTLINE_ICONS)) return "empty";
  const paint = isDrawn ? fill : color;
  const isBlack = colorName(paint) === "grey" && (channelsOf(paint)[0] ?? 0) < LIGHTEST_BLACK;
  return isBlack ? "black" : (colorName(paint) ?? "pale");
}
