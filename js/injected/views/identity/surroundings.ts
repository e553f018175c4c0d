// Reads what stands around a control: its headings, the texts beside it, and the part of the page that it is in.
import { cached } from "../../model/cache.js";
import { DIALOGS, isPinned } from "../../model/layers.js";
import { areAlike, PAGE_PARTS, RECORDS } from "../../model/records.js";
import { HEADINGS, roleOf } from "../../model/roles.js";
import { collapse } from "../../model/spelling.js";
import { childCountOf, lineageOf, NOT_TEXT, parentOf } from "../../model/tree.js";
import { contentBoxOf, isRendered } from "../../model/visibility.js";

const NAVIGATION = "nav, search, [role=navigation], [role=menubar], [role=tablist], [role=search]";
/** What these say is about the page's state, or names a control. */
const NO_LEAD = "[role=status], [role=alert], [aria-live], output, button, label, select, textarea, [role=button]";
const OTHER_PARTS = `table, ul, ol, form, input, select, button, ${RECORDS}, ${NAVIGATION}`;
const FINDERS =
  "[type=search], [role=combobox], [role=searchbox], [aria-autocomplete], [list], :is(search, [role=search]) *";
const CONTROLS = "input:not([type=hidden]), textarea, select, button, a[href]";
const FARTHEST_SIBLING = 30;
const HIGHEST_LEAD = 4;
const MOST_LEADS = 6;
const LONGEST_TEXT = 100;
/** A title gains one while its form has changes. */
const UNSAVED_MARK = /^[*•●] ?(?=[^*•●])|(?<=[^ *•●]) ?[*•●]$/g;
const TALLEST_BAR = 120;

export function shortTextOf(node: Node): string {
  const text = collapse(node.textContent?.slice(0, 4 * LONGEST_TEXT) ?? "");
  return text.replace(UNSAVED_MARK, "").slice(0, LONGEST_TEXT);
}

interface Region {
  titles: string[];
  depth: number;
  /** In a site's menu, in its bars and side columns, or in its content. */
  part: "menu" | "frame" | "content";
}

const TOP: Region = { titles: [], depth: 0, part: "content" };

/** From the outside in, so that a deep page needs no deep stack. */
export function regionOf(element: Element): Region {
  const regions = knownRegions();
  const unread: Element[] = [];
  let at: Element | null = element;
  for (; at && at !== document.body && !regions.has(at); at = parentOf(at)) unread.push(at);
  let region = (at && regions.get(at)) || TOP;
  for (const one of unread.toReversed()) regions.set(one, (region = regionInside(region, one)));
  return region;
}

const knownRegions = cached(() => new Map<Element, Region>());

function regionInside(outer: Region, element: Element): Region {
  const depth = outer.depth + 1;
  if (element.matches(DIALOGS)) return { titles: [element.ariaLabel ?? "dialog"], depth, part: "content" };
  if (outer.part !== "menu" && element.matches(NAVIGATION)) return { titles: [], depth, part: "menu" };
  if (outer.part === "content" && outer.titles.length === 0 && isSiteFrame(element))
    return { titles: [], depth, part: "frame" };
  const heading = headingBefore(element);
  return { titles: heading ? [...outer.titles, heading] : outer.titles, depth, part: outer.part };
}

/** A landmark, a tall and narrow column at an edge, or a bar across the top. */
function isSiteFrame(element: Element): boolean {
  if (/^(banner|contentinfo|complementary)$/.test(roleOf(element))) return true;
  if (element.childElementCount === 0 || !element.nextElementSibling) return false;
  const { left, right, top, width, height } = element.getBoundingClientRect();
  const isColumn = width < innerWidth / 3 && height > innerHeight * 0.6 && (left < 2 || right > innerWidth - 20);
  const isBar = width > innerWidth * 0.7 && height < TALLEST_BAR && Math.abs(top) < 1 && isPinned(element);
  return isColumn || isBar;
}

/** A heading is only that of its own record, and of what follows it. */
function headingBefore(element: Element): string | undefined {
  const parent = element.parentElement;
  return parent && childCountOf(parent) > 1 ? headingsIn(parent).get(element) : undefined;
}

const headingsIn = cached((parent: Element) => {
  const headings = new Map<Element, string>();
  if (!parent.querySelector(HEADINGS)) return headings;
  let latest: string | undefined;
  for (const child of parent.children) {
    if (latest) headings.set(child, latest);
    const isHeader = child.childElementCount < 4 && !child.querySelector("table, ul, form, p + p");
    const heading = child.matches(HEADINGS) ? child : isHeader ? child.querySelector(HEADINGS) : null;
    const isOneOfLikeParts = [child.previousElementSibling, child.nextElementSibling].some(
      (other) => areAlike(child, other) && (child.className !== "" || other.querySelector(HEADINGS)),
    );
    const isOfOtherPart = heading !== child && (isOneOfLikeParts || child.matches(`aside, ${NAVIGATION}, ${RECORDS}`));
    if (heading && !isOfOtherPart && isRendered(heading)) latest = shortTextOf(heading);
  }
  return headings;
});

/** The first few texts of a node, unless it is a part of the page with a life of its own. */
const leadsIn = cached((node: Node): string[] => {
  if (!(node instanceof Element))
    return node instanceof Text && /[\p{L}\p{N}]/u.test(node.data) ? [shortTextOf(node)] : [];
  if (NOT_TEXT.has(node.localName) || node.matches(`${NO_LEAD}, ${OTHER_PARTS}, ${HEADINGS}`)) return [];
  if (node.querySelector(OTHER_PARTS) || !node.checkVisibility()) return [];
  const texts: string[] = [];
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  while (texts.length <= MOST_LEADS && walker.nextNode()) {
    const own = leadsIn(walker.currentNode);
    if (own.length > 0 && !walker.currentNode.parentElement?.closest(NO_LEAD)) texts.push(...own);
  }
  return texts.length > MOST_LEADS ? [] : texts;
});

const wholeTextOf = cached((element: Element) => element.textContent);

const leadsBefore = cached((element: Element): string[] => {
  const isTwin = (node: Node) =>
    node instanceof Element && node.localName === element.localName && wholeTextOf(node) === wholeTextOf(element);
  const before: string[] = [];
  let [node, left] = [element.previousSibling, FARTHEST_SIBLING];
  for (; node && left > 0 && !isTwin(node); node = node.previousSibling, left--) before.unshift(...leadsIn(node));
  // Of many texts, such as a chat's, only the first stay where they are.
  return left === 0 ? [] : before.length > MOST_LEADS ? before.slice(0, 2) : before;
});

/** What stands before the element, back to the last one like it, and with `withLine` also after it on its line. */
export function leadsOf(element: Element, withLine: boolean): string[] {
  const leads: string[] = [];
  for (const at of lineageOf(element, HIGHEST_LEAD)) {
    if (at.matches(PAGE_PARTS) || at.matches(NAVIGATION) || (leads.length > 0 && at.parentElement?.matches(PAGE_PARTS)))
      break;
    leads.unshift(...leadsBefore(at));
    if (withLine) leads.push(...restOfLine(at, element));
  }
  return leads;
}

/** The texts that follow a field in a wrapper of its own. What stands under a search or a picker names what was found. */
export const captionsOf = cached((field: Element): string[] => {
  if (!field.matches("input, textarea") || field.matches(FINDERS)) return [];
  const isOwn = (wrapper: Element) => !wrapper.matches("form") && wrapper.querySelectorAll(CONTROLS).length === 1;
  const wrapped = lineageOf(field, HIGHEST_LEAD).filter(({ parentElement }) => parentElement && isOwn(parentElement));
  return wrapped.flatMap(({ nextElementSibling: next }) => (next ? leadsIn(next) : []));
});

function restOfLine(holder: Element, control: Element): string[] {
  const texts: string[] = [];
  let node = holder.nextSibling;
  for (let left = MOST_LEADS * 2; node && left > 0; node = node.nextSibling, left--) {
    if (leadsIn(node).length === 0) continue;
    const [own, other] = [control.getBoundingClientRect(), contentBoxOf(node)];
    if (other.top >= own.bottom || other.bottom <= own.top || other.height > TALLEST_BAR) break;
    texts.push(...leadsIn(node));
  }
  return texts;
}
