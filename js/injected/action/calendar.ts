// Reads an open calendar, whatever its markup: which month it shows, its days, and the controls that turn its pages.
import { CONFIRMS, PAGER } from "../lexicon/words.js";
import { serialOf } from "../model/nodes.js";
import { roleOf } from "../model/roles.js";
import { hintFor, seenNameOf } from "../model/seen-names.js";
import { ownTextOf, seenTextOf } from "../model/text.js";
import { descendants, drawnDescendants, isInside, lineageOf, parentOf } from "../model/tree.js";
import { isInSight } from "../model/visibility.js";
import type { Serial } from "../types.js";
import { coverOf } from "./pointing.js";

export interface CalendarPage {
  /** Counted from the year 0. Undefined where nothing tells. */
  month?: number;
  /** The first to the last. */
  days: Serial[];
  next?: Serial;
  previous?: Serial;
  confirmer?: Serial;
}

const HIGHEST_GRID = 6;
const HIGHEST_CALENDAR = 12;
const SHORTEST_MONTH = 28;
/** An element with more in it is a part of the page. */
const LARGEST_CALENDAR = 1500;
const DATE_ATTRIBUTES = ["aria-label", "title", "data-date", "data-day", "data-value", "datetime"];
const ARROWS = { next: /-right($|\s)/, prev: /-left($|\s)/ };
const LEAPS = /year|decade|double|super|today/i;

/** Of the month itself, without the ends of its neighbours. */
function daysIn(grid: Element): Element[] {
  const numbered = drawnDescendants(grid).filter((one) => /^\d\d?$/.test(ownTextOf(one)) && isInSight(one));
  const days: Element[] = [];
  for (const one of numbered) {
    const number = Number(ownTextOf(one));
    if (number === days.length + 1) days.push(one);
    else if (number === 1 && days.length < SHORTEST_MONTH) days.splice(0, days.length, one);
  }
  return days.length >= SHORTEST_MONTH ? days : [];
}

/** A day's number may let the press through to its cell. */
function pressedFor(day: Element): Element {
  return lineageOf(day, 3).find((one) => getComputedStyle(one).pointerEvents !== "none") ?? day;
}

function monthsNamedIn(text: string): number[] {
  const words = new Set(text.toLowerCase().match(/\p{L}+|\d+月/gu));
  const languages = [document.documentElement.lang, navigator.language, "en"].filter((one) =>
    /^[a-z]{2,3}(-|$)/i.test(one),
  );
  const formats = languages.flatMap((language) =>
    (["long", "short"] as const).flatMap((month) =>
      [{ month }, { month, day: "numeric" as const }].map(
        (parts) => new Intl.DateTimeFormat(language.split("-")[0], parts),
      ),
    ),
  );
  const isNamed = (month: number) =>
    formats.some((format) => {
      const name = format.formatToParts(new Date(2000, month, 15)).find(({ type }) => type === "month")?.value ?? "";
      return words.has(name.toLowerCase().replace(/\.$/, "").replace(/^\d+$/, "$&月"));
    });
  return Array.from({ length: 12 }, (_, month) => month).filter(isNamed);
}

/** Undefined unless the text names one month and one year. */
function monthIn(text: string): number | undefined {
  const [, isoYear, isoMonth] = /\b(\d{4})-(\d\d)-15\b/.exec(text) ?? [];
  if (isoYear) return Number(isoYear) * 12 + Number(isoMonth) - 1;
  const [[year, otherYear], [month, otherMonth]] = [new Set(text.match(/(?<!\d)\d{4}(?!\d)/g)), monthsNamedIn(text)];
  return year && !otherYear && month !== undefined && otherMonth === undefined ? Number(year) * 12 + month : undefined;
}

function leadsOn(control: Element, way: "next" | "prev"): boolean {
  const name = seenNameOf(control, roleOf(control)).text || hintFor(control);
  const markup = ["class", "data-action", "data-handler"].map((one) => control.getAttribute(one)).join(" ");
  const isNamed = PAGER().test(name) && new RegExp(`^\\W*${way}`, "i").test(name);
  const isMarked = new RegExp(`(^|[\\s_-])${way}(ious)?([\\s_-]|$)`, "i").test(markup);
  const icon = control.childElementCount === 1 ? control.querySelector(":scope > svg")?.getAttribute("class") : "";
  const isArrow = !control.textContent.trim() && ARROWS[way].test(icon ?? "");
  return (
    (isNamed || isMarked || isArrow) && !LEAPS.test(`${name} ${markup} ${icon}`) && !/\d/.test(control.textContent)
  );
}

function pageOf(grid: Element, days: Element[], field: Element): CalendarPage {
  // The form around the field may have a Next and an OK of its own.
  const isOfCalendar = (one: Element) => !isInside(field, one) && drawnDescendants(one).length < LARGEST_CALENDAR;
  const around = lineageOf(grid, HIGHEST_CALENDAR).filter(isOfCalendar);
  const labels = lineageOf(days[14] as Element, 3).flatMap((one) =>
    DATE_ATTRIBUTES.map((name) => one.getAttribute(name) ?? ""),
  );
  const nearest = (isIt: (control: Element) => boolean) => {
    const found = [...new Set(around.flatMap(drawnDescendants))].find((one) => isInSight(one) && isIt(one));
    return found && serialOf(found);
  };
  return {
    month: [...labels, ...around.map(seenTextOf)].map(monthIn).find((month) => month !== undefined),
    days: days.map(pressedFor).map(serialOf),
    next: nearest((one) => leadsOn(one, "next")),
    previous: nearest((one) => leadsOn(one, "prev")),
    confirmer: nearest((one) => roleOf(one) === "button" && CONFIRMS.test(seenTextOf(one))),
  };
}

/** Each month that is in plain sight. */
export function viewCalendar(field: Element): CalendarPage[] {
  const isMiddle = (one: Element) => ownTextOf(one) === "15" && isInSight(one) && coverOf(pressedFor(one)) === null;
  return descendants(document)
    .filter(isMiddle)
    .flatMap((middle) => {
      const grid = lineageOf(parentOf(middle), HIGHEST_GRID).find((one) => daysIn(one)[14] === middle);
      return grid ? pageOf(grid, daysIn(grid), field) : [];
    });
}
