// Signs that a list has more rows than it draws: a pager beside it, or room that is kept for other rows.
import { CURRENT_PARTS, NEXT_PAGE_CLASS, PAGERS, STATE_CLASSES } from "../../lexicon/classes.js";
import { LEADS_ON, PAGE_OF } from "../../lexicon/words.js";
import { isEnabled } from "../../model/controls.js";
import { hintFor } from "../../model/seen-names.js";
import { collapse } from "../../model/spelling.js";
import { CELLS } from "../../model/tables.js";
import { closest, descendants, lineageOf, parentOf } from "../../model/tree.js";
import { isVisible } from "../../model/visibility.js";
import { belongsTo, holdersOf } from "./total.js";

export interface Paging {
  /** The name of a usable control that leads to more rows. */
  more?: string;
  /** The number of the present page, and the highest number that the pager shows. */
  page?: number;
  pages?: number;
  /** It says in words that this page is the last. A run of numbers may be only the first few. */
  isLast?: boolean;
}

const CONTROLS = "a, button, [role=button], [role=link], input[type=button], input[type=submit], li[title]";
const ARROW = /^[›»>→]$/;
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

function nameIfLeadsOn(control: Element): string | undefined {
  const label = control.ariaLabel ?? control.getAttribute("title") ?? "";
  const names = [label, textOf(control)].filter(Boolean);
  const words = names.map((name) => name.replace(/[^\p{L}\d ]/gu, "").trim());
  // A form's own Next leads to its next step.
  const { form, type } = control as HTMLButtonElement;
  const isStep = type === "submit" && form?.method === "post" && !words.some((one) => /page/i.test(one));
  const leadsOn =
    control.matches("[rel~=next]") ||
    words.some((one) => LEADS_ON().test(one)) ||
    (!label && ARROW.test(textOf(control))) ||
    (names.length === 0 &&
      NEXT_PAGE_CLASS.test(`${control.parentElement?.className} ${control.getAttribute("class")}`));
  // A manual's Next leads to another chapter.
  const isElsewhere =
    control instanceof HTMLAnchorElement &&
    /^https?:/.test(control.href) &&
    control.pathname !== location.pathname &&
    !control.search &&
    !/\d\/?(\.\w+)?$/.test(control.pathname);
  const isInert = control.matches("a:not([href], [onclick], [role], [tabindex], [class])");
  return leadsOn && !isStep && !isElsewhere && !isInert && isUsableControl(control)
    ? (names[0] ?? (hintFor(control) || "next")).slice(0, LONGEST_LABEL)
    : undefined;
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
function numbersOf(around: Element[]): Paging & { following?: Element } {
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
  const following = run?.closest(PAGERS) ? parts[numbers.indexOf(page + 1)] : undefined;
  return { page, pages: numbers.at(-1), following: following?.querySelector(CONTROLS) ?? following };
}

function outside(holder: Element, skipped: Set<Element>, found: Element[] = []): Element[] {
  for (const child of [...(holder.shadowRoot?.children ?? []), ...holder.children]) {
    if (skipped.has(child) || child.matches("thead, script, style, aside, [aria-roledescription=carousel]")) continue;
    found.push(child);
    outside(child, skipped, found);
  }
  return found;
}

let onward: Element | undefined;

/** The control that the latest `pagingOf` has named. */
export function onwardControl(): Element[] {
  return onward?.isConnected ? [onward] : [];
}

/** What the nearest pager says. A control inside a row is that row's own. */
export function pagingOf(list: Element, items: Element[]): Paging {
  const skipped = new Set(items);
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
    const { following, ...numbers }: ReturnType<typeof numbersOf> = statement
      ? { page: Number(page), pages: Number(pages), isLast: page === pages }
      : numbersOf(around);
    const byAddress = () => controls.find((one) => statement && leadsToPage(one, Number(page) + 1));
    onward = controls.find(nameIfLeadsOn) ?? following ?? byAddress();
    const more = onward && (nameIfLeadsOn(onward) ?? (textOf(onward) || hintFor(onward) || "next"));
    if (more || numbers.page) return { more, ...numbers };
  }
  return {};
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
