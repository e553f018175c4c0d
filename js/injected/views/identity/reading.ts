// Reads an element's meaning from the page.
import { labelBeside } from "../../beside.js";
import { closest, collapse, isRendered, parentOf } from "../../model/tree.js";
import { nameEvenIfHidden } from "../../model/names.js";
import { ACTIONABLE_ROLES, NAMED_BY_CONTENTS, roleOf } from "../../model/roles.js";
import { formerTextsIn, lastTypedText, wasPressed } from "../../model/input.js";
import { DECISIVE, type Meaning } from "./identity.js";
import { isLike, type RecordOf, RECORDS, Records } from "../../model/records.js";

const HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]";
const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
const FIXTURES =
  "nav, aside, search, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=menubar], [role=tablist], [role=search]";
const FIXTURE_CLASS = /(^|[\s_-])(nav|navbar|menu|tabs|sidebar|pagination|pager)($|\s)/;
const PAGERS =
  /^[\s\d«»‹›<>←→]*((next|prev|previous|back|forward|continue|first|last|older|newer|(load|show) more)( (page|step|slide|month|year))?)?[\s«»‹›<>←→]*$/i;
const LIVE = "[role=status], [role=alert], [aria-live], output, button, a, label, select, script, style, [role=button]";
const FARTHEST_HEADING = 30;
const LONGEST_NAME = 100;
const NO_RECORD: RecordOf = { item: undefined, record: undefined, texts: [], marks: [] };

/** For one reading of the page, so that what many elements share is read once. */
export class MeaningReader {
  readonly #records = new Records();
  readonly #headings = new Map<Element, string>();
  readonly #inFixture = new Map<Element, boolean>();
  readonly #peers = new Map<Element | null, { names: string[]; places: Map<Element, number> }>();
  readonly #path = location.pathname + (/^#!?\/[^?]*/.exec(location.hash)?.[0] ?? "");

  /** `name` is its accessible name, if that is known already. */
  read(element: Element, role = roleOf(element), name = lastingNameOf(element, role)): Meaning {
    const href = hrefOf(element);
    const isPager = name !== "" && PAGERS.test(name) && (/\D/.test(name) || !element.closest("tr, [role=row]"));
    const hasNoRecord = isPager || href !== "" || holdsContent(element);
    const { item, record, texts, marks } = hasNoRecord
      ? NO_RECORD
      : this.#records.of(element, name !== "" && hasOwnText(role));
    const isFixture = isPager || (!DECISIVE.test(name) && this.#isInFixture(element));
    return {
      role,
      name,
      href,
      texts,
      marks,
      formerTexts: record ? formerTextsIn(record, texts) : [],
      peers: item && marks.length === 0 ? this.#peersOf(item) : { names: [], index: -1 },
      subject: isFixture || href ? "" : this.#subjectOf(record ?? element, name),
      path: this.#path,
      query: location.search,
      isFixture,
      isItem: item !== undefined && (item.matches(RECORDS) || getComputedStyle(item).display === "block"),
      wasPressed: wasPressed(element),
      lastTyped: lastTypedText(),
    };
  }

  #isInFixture(element: Element): boolean {
    const passed: Element[] = [];
    const decider = closest(element, (one) => {
      passed.push(one);
      return this.#inFixture.has(one) || isFixtureItself(one);
    });
    const isIn = decider !== null && (this.#inFixture.get(decider) ?? true);
    for (const one of passed) this.#inFixture.set(one, isIn);
    return isIn;
  }

  #peersOf(item: Element): Meaning["peers"] {
    const list = item.parentElement;
    let peers = this.#peers.get(list);
    if (!peers) {
      const items = [...(list?.children ?? [])].filter((one) => isLike(item, one));
      peers = { names: items.map(ownText), places: new Map(items.map((one, index) => [one, index])) };
      this.#peers.set(list, peers);
    }
    return { names: peers.names, index: peers.places.get(item) ?? -1 };
  }

  #subjectOf(element: Element, name: string): string {
    const card = cardAround(element, DECISIVE.test(name));
    return (card && !card.querySelector(HEADINGS) && firstTextIn(card, element)) || this.#headingOver(element);
  }

  #headingOver(element: Element | null): string {
    if (!element || element === document.body) return "";
    let heading = this.#headings.get(element);
    if (heading === undefined) {
      heading = element.matches(DIALOGS)
        ? (element.ariaLabel ?? "")
        : (headingBefore(element) ?? this.#headingOver(parentOf(element)));
      this.#headings.set(element, heading);
    }
    return heading;
  }
}

function hasOwnText(role: string): boolean {
  return NAMED_BY_CONTENTS.has(role) || !ACTIONABLE_ROLES.has(role);
}

function ownText(element: Element): string {
  return collapse(element.textContent?.slice(0, 4 * LONGEST_NAME) ?? "").slice(0, LONGEST_NAME);
}

/** A scrolling container, an editor or a list box stays itself, whatever it holds. */
function holdsContent(element: Element): boolean {
  return (
    element.matches(
      "[role=listbox], [role=grid], [role=tree], [role=menu], [role=tabpanel], .view-lines, .cm-content",
    ) ||
    (element.childElementCount > 0 &&
      element.clientHeight > 0 &&
      element.scrollHeight > element.clientHeight + 8 &&
      !element.matches("a, button"))
  );
}

/** Empty for a row or card that is its own control, since the texts of a record say more. */
export function lastingNameOf(element: Element, role: string): string {
  if (holdsContent(element) || (element as HTMLElement).isContentEditable) return element.ariaLabel ?? "";
  if (role === "row") return "";
  const name = nameEvenIfHidden(element, role);
  if (name) return name;
  if (!hasOwnText(role)) return labelBeside(element)?.text ?? element.getAttribute("name") ?? "";
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT, (node) => (node.nodeValue?.trim() ? 1 : 3));
  return texts.nextNode() && texts.nextNode() ? "" : ownText(element);
}

function hrefOf(element: Element): string {
  if (!(element instanceof HTMLAnchorElement)) return "";
  return /^(#[!/]?|javascript:.*|)$/s.test(element.getAttribute("href")?.trim() ?? "") ? "" : element.href;
}

function isFixtureItself(element: Element): boolean {
  return (
    element.matches(FIXTURES) ||
    (FIXTURE_CLASS.test(element.getAttribute("class") ?? "") &&
      element !== document.body &&
      !element.querySelector("h1, main")) ||
    (element.matches("header, footer") && roleOf(element) !== "")
  );
}

function headingBefore(element: Element): string | undefined {
  let sibling = element.previousElementSibling;
  for (let distance = 0; sibling && distance < FARTHEST_HEADING; distance++, sibling = sibling.previousElementSibling) {
    if (sibling.matches(FIXTURES) || sibling.matches(RECORDS) || (isLike(element, sibling) && element.className))
      continue;
    const isHeader = sibling.childElementCount < 4 && !sibling.querySelector("table, ul, form, p + p");
    const heading = sibling.matches(HEADINGS) ? sibling : isHeader ? sibling.querySelector(HEADINGS) : null;
    if (heading && isRendered(heading)) return ownText(heading);
  }
  return undefined;
}

/** The nearest element with text before the control, if it is drawn as a card, or if much is at stake. */
function cardAround(element: Element, isDecisive: boolean): Element | undefined {
  for (let at = parentOf(element), level = 0; at && level < 4; at = parentOf(at), level++) {
    if (!firstTextIn(at, element)) continue;
    const isCard = at.matches(DIALOGS) || /(^|[\s_-])(card|tile)($|\s)/.test(`${at.id} ${at.getAttribute("class")}`);
    if (isCard || (isDecisive && !at.matches("form"))) return at;
  }
  return undefined;
}

function firstTextIn(card: Element, before: Element): string {
  const texts = document.createTreeWalker(card, NodeFilter.SHOW_TEXT);
  for (let seen = 0, node = texts.nextNode(); node && seen < 40; seen++, node = texts.nextNode()) {
    if (!(before.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_PRECEDING)) break;
    const holder = node.parentElement;
    if (/\p{L}/u.test(node.nodeValue ?? "") && holder && !holder.closest(LIVE))
      return ownText(holder === card ? (node as Element) : holder);
  }
  return "";
}
