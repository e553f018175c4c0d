// On a very large page, a look reads what is near the viewport, its budget's worth, the headings and whatever has
// changed. It leaves the other blocks unread, and they are folded. What has been read once is always read again.
import { cached } from "../../model/cache.js";
import { isVeryLarge, parentOf } from "../../model/tree.js";
import { LONGEST_CARD } from "./layout.js";

const TOP_HEADINGS = "h1, h2, h3";
const LINES = "p, li, dt, tr, pre, h4, h5, h6, br";
/** In screens above and below the viewport. */
const NEAR = 1;
const PROBES_ACROSS = 8;
/** A change to an attribute of something larger, such as a theme's class, says nothing about what it holds. */
const LARGEST_RESTYLED = 300;

/** The outermost blocks that the looks have left unread, with their lines. Undefined before a document's first look. */
let unread: WeakMap<Element, number> | undefined;
/** Those at which a folded part may begin or end. */
const anchors = new WeakSet<Element>();
/** A search or a look at a part has shown some of the rest, which must not seem to vanish. */
let mustReadAll = false;
let observer: MutationObserver | undefined;
let changed = new WeakSet<Node>();
let holdersOfChanged = new WeakSet<Node>();
let hasGained = false;
let signsAtLastSearch = "";

/** It is read whole. Its lines would be joined once the rest was read, and seem new. */
const mayBeCard = cached(
  (element: Element) =>
    !element.getElementsByTagName("*").item(LONGEST_CARD) && element.textContent.length <= LONGEST_CARD,
);

function addWithAncestors(holders: WeakSet<Node>, node: Node | null): void {
  for (let at = node; at && !holders.has(at); at = parentOf(at)) holders.add(at);
}

function noteChanges(records: MutationRecord[]): void {
  for (const { type, target, addedNodes } of records) {
    const isRestyled = type === "attributes";
    if (isRestyled && (target as Element).getElementsByTagName("*").length > LARGEST_RESTYLED) continue;
    for (const node of type === "childList" ? addedNodes : [target]) {
      const holder = node instanceof Element ? node : node.parentElement;
      if (holder && (node === holder || node.nodeValue?.trim())) changed.add(holder);
      hasGained ||= type === "childList" && node === holder;
      addWithAncestors(holdersOfChanged, holder);
    }
  }
}

/** No mutation tells of a new shadow root on an old element, but its definition or the room that it takes does. */
function signsOfRoots(): string {
  return [document.querySelectorAll(":not(:defined)").length, document.scrollingElement?.scrollHeight].join();
}

/** Since this was last asked. Finding listeners and closed roots takes all of the page, so it needs a reason. */
export function mayHaveGrown(): boolean {
  if (!observer) return true;
  noteChanges(observer.takeRecords());
  const signs = signsOfRoots();
  const mayHave = hasGained || signs !== signsAtLastSearch;
  hasGained = false;
  signsAtLastSearch = signs;
  return mayHave;
}

export function isAnchor(element: Element): boolean {
  return anchors.has(element);
}

export function readAllFromNowOn(): void {
  mustReadAll = true;
}

export function forgetReading(): void {
  observer?.disconnect();
  [unread, observer, mustReadAll] = [undefined, undefined, false];
}

/** One look at the whole document. */
export class PartialReading {
  /** All of the document is unread so far. */
  readonly isFirst = unread === undefined;
  readonly #unread = (unread ??= new WeakMap());
  /** What holds a heading, or something that is drawn in the viewport wherever its own box is. */
  readonly #holders = new WeakSet<Node>();
  readonly #screenHeight = innerHeight;
  /** In characters, for what has not been read before. */
  #allowance: number;

  /** Undefined where all is simply read. */
  static begin(firstAllowance: number, laterAllowance: number): PartialReading | undefined {
    if (!unread && (mustReadAll || window !== window.top || !isVeryLarge())) return void (mustReadAll = true);
    return new PartialReading(unread ? laterAllowance : firstAllowance);
  }

  constructor(allowance: number) {
    this.#allowance = mustReadAll ? Infinity : allowance;
    if (observer) noteChanges(observer.takeRecords());
    observer ??= new MutationObserver(noteChanges);
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    for (const heading of document.querySelectorAll(TOP_HEADINGS)) addWithAncestors(this.#holders, heading);
    const steps = Array.from({ length: PROBES_ACROSS }, (_, at) => (at + 0.5) / PROBES_ACROSS);
    const edges = [0.01, ...steps, 0.99];
    for (const [across, down] of edges.flatMap(
      (one) =>
        [
          [one, 0.99],
          [0.98, one],
          [one, one],
        ] as const,
    ))
      addWithAncestors(this.#holders, document.elementFromPoint(across * innerWidth, down * innerHeight));
  }

  /** Whether the element was on the page at the last look, which did not read it. */
  wasUnread(element: Element, isInUnread: boolean): boolean {
    return (this.#unread.delete(element) || isInUnread) && !changed.has(element);
  }

  /** For a block that the last look has left unread. Returns about how many lines it has, if this one does too. */
  staysUnread(element: Element): number | undefined {
    const lineCount = this.#unread.get(element);
    return lineCount && this.#mayLeave(element) ? lineCount : undefined;
  }

  /** The same for a block inside one that was unread. */
  leave(element: Element): number | undefined {
    if (!this.#mayLeave(element) || mayBeCard(element.parentElement ?? element)) return undefined;
    const lineCount = 1 + element.querySelectorAll(LINES).length;
    this.#unread.set(element, lineCount);
    anchors.add(element);
    return lineCount;
  }

  #mayLeave(element: Element): boolean {
    if (this.#allowance === Infinity || this.#holders.has(element) || holdersOfChanged.has(element)) return false;
    const { top, bottom, height } = element.getBoundingClientRect();
    const isAbove = bottom < -NEAR * this.#screenHeight;
    const isFar = height > 0 && (isAbove || top > (1 + NEAR) * this.#screenHeight);
    return isFar && (this.#allowance <= 0 || (isAbove && this.isFirst));
  }

  spend(characters: number): void {
    this.#allowance -= characters;
  }

  end(): void {
    changed = new WeakSet();
    holdersOfChanged = new WeakSet();
    if (this.isFirst) signsAtLastSearch = signsOfRoots();
  }
}
