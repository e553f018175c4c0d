// Signs that a list has more rows than it draws: a pager beside it, or room that is kept for other rows.
import { CURRENT_PARTS, EARLIER_PAGE_CLASS, NEXT_PAGE_CLASS, PAGERS, STATE_CLASSES } from "../../lexicon/classes.js";
import { LEADS_BACK, LEADS_ON, PAGE_OF, WAY_OUT } from "../../lexicon/words.js";
import { isEnabled } from "../../model/controls.js";
import { hintFor } from "../../model/seen-names.js";
import { collapse } from "../../model/spelling.js";
import { CELLS } from "../../model/tables.js";
import { closest, descendants, lineageOf, parentOf } from "../../model/tree.js";
import { isVisible } from "../../model/visibility.js";
import type { Turn } from "../../types.js";
import { belongsTo, holdersOf } from "./total.js";

export interface Paging {
  /** The name of a usable control that leads to more rows. */
  more?: string;
  /** The same for the page before. */
  earlier?: string;
  /** The other pages that can be reached by their numbers. */
  numbers?: number[];
  /** The number of the present page, and the highest number that the pager shows. */
  page?: number;
  pages?: number;
  /** It says in words that this page is the last. A run of numbers may be only the first few. */
  isLast?: boolean;
}

const CONTROLS = "a, button, [role=button], [role=link], input[type=button], input[type=submit], li[title]";
const SIGNS = {
  on: { name: "next", relation: "[rel~=next]", words: LEADS_ON, arrow: /^[›»>→]$/, className: NEXT_PAGE_CLASS },
  back: { name: "back", relation: "[rel~=prev]", words: LEADS_BACK, arrow: /^[‹«<←]$/, className: EARLIER_PAGE_CLASS },
};
type Way = keyof typeof SIGNS;
const MARKS = ["[aria-current]:not([aria-current=false])", CURRENT_PARTS, ":disabled"];
const LONGEST_LABEL = 60;
/** Less room than this may be a margin. */
const LEAST_ROOM_PX = 200;
const HIGHEST_SIZER = 4;

export function isUsableControl(control: Element): boolean {
  const isOff = (one: Element | null) => STATE_CLASSES.disabled.test(one?.getAttribute("class") ?? "");
  return (
    isVisible(control) &&
    isEnabled(control) &&
    !isOff(control) &&
    !isOff(parentOf(control)) &&
    !control.hasAttribute("disabled")
  );
}

function textOf(element: Element): string {
  return collapse((element instanceof HTMLInputElement ? element.getAttribute("value") : element.textContent) ?? "");
}

function labelOf(control: Element): string {
  return control.ariaLabel ?? control.getAttribute("title") ?? "";
}

function namesOf(control: Element): string[] {
  return [labelOf(control), textOf(control)].filter(Boolean);
}

function saysWay(control: Element, way: Way): boolean {
  const [{ relation, words, arrow, className }, names] = [SIGNS[way], namesOf(control)];
  return (
    control.matches(relation) ||
    names.some((name) => words().test(name.replace(/[^\p{L}\d ]/gu, "").trim())) ||
    (!labelOf(control) && arrow.test(textOf(control))) ||
    (names.length === 0 && className.test(`${control.parentElement?.className} ${control.getAttribute("class")}`))
  );
}

/** Without the name of a usable control that leads that way, it is undefined. */
function nameIfLeads(control: Element, way: Way): string | undefined {
  if (!saysWay(control, way)) return undefined;
  const names = namesOf(control);
  // A form's own Next leads to its next step.
  const { form, type } = control as HTMLButtonElement;
  const isStep = type === "submit" && form?.method === "post" && !names.some((one) => /page/i.test(one));
  // A manual's Next leads to another chapter.
  const isElsewhere =
    control instanceof HTMLAnchorElement &&
    /^https?:/.test(control.href) &&
    control.pathname !== location.pathname &&
    !control.search &&
    !/\d\/?(\.\w+)?$/.test(control.pathname);
  const isInert = control.matches("a:not([href], [onclick], [role], [tabindex], [class])");
  return !isStep && !isElsewhere && !isInert && isUsableControl(control)
    ? (names[0] ?? (hintFor(control) || SIGNS[way].name)).slice(0, LONGEST_LABEL)
    : undefined;
}

/** A lone "Previous" may leave the list, and "Back" is a wizard's. Of two arrows, the inner one goes back by a single page. */
function controlToEarlier(controls: Element[]): Element | undefined {
  const standsWithNext = (control: Element) => {
    const { top, height } = control.getBoundingClientRect();
    return controls.some((one) => saysWay(one, "on") && Math.abs(one.getBoundingClientRect().top - top) < height);
  };
  const isOfPager = (control: Element) =>
    control.closest(PAGERS) !== null ||
    (!namesOf(control).some((name) => WAY_OUT.test(name)) &&
      (standsWithNext(control) ||
        (control instanceof HTMLAnchorElement && control.pathname === location.pathname && control.search !== "")));
  return controls.findLast((one) => nameIfLeads(one, "back") && isOfPager(one));
}

/** A pager's link may be only an icon, with the page's number in its address. */
function leadsToPage(link: Element, page: number): boolean {
  if (!(link instanceof HTMLAnchorElement) || link.pathname !== location.pathname || !link.closest(PAGERS))
    return false;
  const own = new URLSearchParams(location.search);
  const changed = [...new URLSearchParams(link.search)].filter(([name, value]) => own.get(name) !== value);
  return changed.length === 1 && changed[0]?.[1] === String(page) && isUsableControl(link);
}

/** From a run such as "1 2 3 … 9", of which one is marked or is no link. */
function numbersOf(around: Element[]): Paging & { byNumber?: Map<number, Element> } {
  const isNumber = (one: Element) => /^\d{1,6}$/.test(textOf(one)) && isVisible(one);
  const isDrawnControl = (one: Element) =>
    !one.firstElementChild && isNumber(one) && getComputedStyle(one).cursor === "pointer" && !one.closest(CELLS);
  const numbered = around.find((one) => one.matches(CONTROLS) && isNumber(one)) ?? around.find(isDrawnControl);
  const run = numbered && closest(numbered, (one) => textOf(one) !== textOf(numbered));
  const parts = [...(run?.children ?? [])].filter((one) => /^\d{1,6}$/.test(textOf(one)));
  const numbers = parts.map((one) => Number(textOf(one)));
  const isRun =
    numbers.every((one, at) => one > (numbers[at - 1] ?? 0)) && numbers.some((one, at) => one - 1 === numbers[at - 1]);
  if (!isRun) return {};
  const has = (part: Element, selector: string) => part.matches(selector) || part.querySelector(selector) !== null;
  const marked = [
    ...MARKS.map((mark) => parts.filter((one) => has(one, mark))),
    parts.filter((one) => !has(one, CONTROLS)),
  ];
  const current = marked.find(({ length }) => length === 1)?.[0];
  if (!current) return {};
  const page = Number(textOf(current));
  // Numbers may also be the steps of a wizard, so only what is marked as a pager is pressed.
  const others = run?.closest(PAGERS) ? parts.filter((one) => one !== current) : [];
  const byNumber = new Map(others.map((one) => [Number(textOf(one)), one.querySelector(CONTROLS) ?? one]));
  return { page, pages: numbers.at(-1), byNumber };
}

function outside(holder: Element, skipped: Set<Element>, found: Element[] = []): Element[] {
  for (const child of [...(holder.shadowRoot?.children ?? []), ...holder.children]) {
    if (skipped.has(child) || child.matches("thead, script, style, aside, [aria-roledescription=carousel]")) continue;
    found.push(child);
    outside(child, skipped, found);
  }
  return found;
}

let controlsOfPager = new Map<Turn, Element | undefined>();

/** One of the controls that the latest `pagingOf` has named. */
export function pagerControl(to: Turn): Element[] {
  const control = controlsOfPager.get(to);
  return control?.isConnected ? [control] : [];
}

/** What the nearest pager says. A control inside a row is that row's own. */
export function pagingOf(list: Element, items: Element[]): Paging {
  const skipped = new Set(items);
  let backward: Element | undefined;
  const earlier = () => backward && nameIfLeads(backward, "back");
  for (const holder of [list, ...holdersOf(list)]) {
    const around = outside(holder, skipped).filter(holder === list ? () => true : belongsTo(list, holder));
    skipped.add(holder);
    const controls = around.filter((one) => one.matches(CONTROLS));
    const statement = around.findLast(
      (one) =>
        one.childElementCount < 5 &&
        !one.contains(list) &&
        textOf(one).length <= LONGEST_LABEL &&
        PAGE_OF.test(textOf(one)) &&
        isVisible(one),
    );
    const [, page, pages] = PAGE_OF.exec(statement ? textOf(statement) : "") ?? [];
    const { byNumber = new Map<number, Element>(), ...numbers }: ReturnType<typeof numbersOf> = statement
      ? { page: Number(page), pages: Number(pages), isLast: page === pages }
      : numbersOf(around);
    const byAddress = () => controls.find((one) => statement && leadsToPage(one, Number(page) + 1));
    const onward =
      controls.find((one) => nameIfLeads(one, "on")) ?? byNumber.get((numbers.page ?? 0) + 1) ?? byAddress();
    const more = onward && (nameIfLeads(onward, "on") ?? (textOf(onward) || hintFor(onward) || "next"));
    backward ??= controlToEarlier(controls);
    controlsOfPager = new Map<Turn, Element | undefined>([["on", onward], ["back", backward], ...byNumber]);
    if (more || numbers.page) return { more, earlier: earlier(), numbers: [...byNumber.keys()], ...numbers };
  }
  return { earlier: earlier() };
}

/** A virtual list gives its room to the rows that it does not draw by inline styles, on a holder or on an empty spacer. */
export function keepsRoomForMore(items: Element[], scroller: Element): boolean {
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last || scroller.scrollHeight < scroller.clientHeight + LEAST_ROOM_PX / 2) return false;
  const drawn = last.getBoundingClientRect().bottom - first.getBoundingClientRect().top;
  const pixels = (one: Element, ...names: string[]) =>
    Math.max(
      ...names.map((name) =>
        Number(/^([\d.e+]+)px$/.exec((one as HTMLElement).style?.getPropertyValue(name))?.[1] ?? 0),
      ),
    );
  const isSpacer = (one: Element) =>
    !one.matches("img, canvas, iframe, video, svg") &&
    [one, one.firstElementChild].some((part) => part && pixels(part, "height", "min-height") > LEAST_ROOM_PX) &&
    !one.textContent?.trim() &&
    !descendants(one).some((part) => part.matches("img, canvas, iframe, video, svg"));
  const isOwnScroller = scroller !== document.scrollingElement && scroller !== document.body;
  for (const [level, holder] of lineageOf(parentOf(last), HIGHEST_SIZER).entries()) {
    if ((level === 0 || isOwnScroller) && [...holder.children].some(isSpacer)) return true;
    if (holder === scroller) break;
    const height = pixels(holder, "height", "min-height");
    if (height > Math.max(drawn + LEAST_ROOM_PX, scroller.clientHeight)) return true;
    if (pixels(holder, "padding-top", "padding-bottom") > LEAST_ROOM_PX) return true;
  }
  return false;
}
