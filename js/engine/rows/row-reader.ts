// Pages through one list, and collects its rows.
import { Operation, sleep } from "../../cdp/operation.js";
import { quote } from "../../core.js";
import { LEADS_ON, SUM_OF_PAGE } from "../../injected/lexicon/words.js";
import type { Fields } from "../../injected/views/rows/names.js";
import type { DrawnRow } from "../../injected/views/rows/reading.js";
import { refuse } from "../locator/act.js";
import { click } from "../locator/pointer-actions.js";
import { resolve } from "../locator/resolve.js";
import type { SelectorChain } from "../locator/selector.js";
import { wordsIn } from "../locator/targets.js";
import { type DrawnList, REACTION_MS, VERB } from "./drawn-list.js";
import { Failures } from "./failures.js";
import { ListScroller } from "./list-scroller.js";
import { addedRows, Recurrences, restatesAll, signature, textOf } from "./merging.js";
import { NextWords } from "./next-words.js";
import { type Pager, turnToFirstPage, turnToPage } from "./turning.js";

/** `index` is that of the usable match, and `state` tells one page from the next. It is empty without a match. */
interface NextButton {
  index: number;
  state: string;
}

/** A locator that names only some rows may find none on this many pages in a row. */
const MOST_EMPTY_PAGES = 50;

export class RowReader {
  hasFoundNext = false;
  /** Its pages have given more rows than the last of them states. */
  isPastTotal = false;
  readonly #list: DrawnList;
  readonly #scroller: ListScroller;
  readonly #seeksNext: boolean;
  /** Undefined until the first page has been read. */
  #rows: DrawnRow[] | undefined;
  /** The index of each page's first row. */
  readonly #pageStarts = [0];
  /** The row of sums that each page has ended with, by that page's rows. The page's count leaves them out. */
  readonly #sums = new Map<string, Fields>();
  /** Its button adds rows under the earlier ones. */
  #isFeed = false;

  constructor(list: DrawnList, next: SelectorChain | true | undefined) {
    this.#list = list;
    this.#scroller = new ListScroller(list);
    this.#seeksNext = next === true;
    list.next = next === true ? undefined : next;
  }

  /** All that have been read so far. */
  get rows(): DrawnRow[] {
    return this.#rows ?? this.#scroller.soFar;
  }

  /** With `rewinds`, a list that is read through its pages is first turned back to the first. */
  async readAll(rewinds: boolean): Promise<void> {
    const list = this.#list;
    const { page } = list.subject;
    const turnsPages = list.next !== undefined || this.#seeksNext;
    if (!list.scrolls && !turnsPages) {
      this.#rows = await this.#readPage();
      const request = this.#rows.length === 0 && (await page.browser.hub?.ask("unanswered", { target: page.targetId }));
      if (request) list.breakdown = `it is empty, and ${request} is still out`;
      return;
    }
    await list.takeTurn();
    if (rewinds && turnsPages) await this.#rewind();
    list.failures = new Failures(page);
    try {
      this.#rows = await this.#readPage();
      const more = (this.#seeksNext || (await this.#isOnlyGuessed())) && list.latest.paging?.more;
      if (more) list.next = { name: quote(more), steps: [{ kind: "pager", to: "on" }] };
      await (list.next ? this.#readLaterPages(list.next) : this.#scroller.scrollBack());
    } finally {
      list.failures.stop();
    }
  }

  /** From 1. All rows of a list that grows are on one page. */
  pageOf(row: number): number {
    return this.#isFeed ? 1 : this.#pageStarts.findLastIndex((start) => start <= row) + 1;
  }

  /** Once all has been read. Returns the page that is shown then. */
  async show(page: number): Promise<number> {
    if (this.#isFeed || this.#pageStarts.length === 1) return 1;
    await this.#list.read(undefined, true);
    return turnToPage(this.#pager, page, this.#pager.read().page ?? this.#pageStarts.length);
  }

  get #pager(): Pager {
    const list = this.#list;
    return {
      read: () => ({ ...list.latest.paging, page: list.latest.paging?.page ?? this.#pageByFirstRow() }),
      turn: async (to) => {
        const hasTurned = await this.#turnPage({ name: "its pager", steps: [{ kind: "pager", to }] }, 0);
        return hasTurned ? signature(await list.readLoaded(undefined, true)) : undefined;
      },
    };
  }

  /** An arrow may lead to the first page as well as to the one before. */
  #pageByFirstRow(): number | undefined {
    const drawn = signature(this.#list.latest.rows.slice(0, 1));
    const begins = (start: number) => signature(this.rows.slice(start, start + 1)) === drawn;
    const [only, second] = this.#rows ? this.#pageStarts.filter(begins) : [];
    return only === undefined || second !== undefined ? undefined : this.pageOf(only);
  }

  async #rewind(): Promise<void> {
    await this.#list.readLoaded();
    await turnToFirstPage(this.#pager);
    this.#list.firstPaging = undefined;
  }

  /** "Next" is a fair guess for a pager that shows an arrow. */
  async #isOnlyGuessed(): Promise<boolean> {
    const { next } = this.#list;
    const [part, second] = (next && wordsIn(next)?.parts) || [];
    const isGuess = !second && [part?.words, ...(part?.alternatives ?? [])].some((one) => one && LEADS_ON().test(one));
    return Boolean(next && isGuess) && (await this.#findNext(next as SelectorChain, undefined)).state === "";
  }

  /** A total that every page repeats is given once. Two pages' own sums may be equal by chance. */
  get sums(): Fields[] {
    const sums = [...this.#sums.values()];
    const isOfPage = sums[0]?.some(([, text]) => SUM_OF_PAGE.test(text));
    return !isOfPage && new Set(sums.map((fields) => JSON.stringify(fields))).size === 1 ? sums.slice(0, 1) : sums;
  }

  /** Where scrolling has brought nothing so far, only the last page is scrolled: its button may show just at the end. */
  async #readTurnedPage(next: SelectorChain, words: NextWords | undefined): Promise<[DrawnRow[], NextButton]> {
    if (this.#scroller.drawsAll) {
      const [drawn, pager] = [await this.#list.readLoaded(undefined, true), await this.#findNext(next, words)];
      const { isVirtual, scrollsSideways } = this.#list.latest;
      if (pager.index >= 0 && !isVirtual && !scrollsSideways) return [this.#withoutSum(drawn), pager];
    }
    return [await this.#readPage(true), await this.#findNext(next, words)];
  }

  async #readPage(mayBeGone = false): Promise<DrawnRow[]> {
    return this.#withoutSum(await this.#scroller.readPage(mayBeGone));
  }

  #withoutSum(all: DrawnRow[]): DrawnRow[] {
    const last = all.at(-1);
    // A grid that numbers the row counts it too.
    if (!last?.isSum || last.index !== undefined || all.length === 1) return all;
    if (this.#isFeed) this.#sums.clear();
    this.#sums.set(signature(all), last.fields);
    return all.slice(0, -1);
  }

  /** Of a pager above the list and one under it, the first that can be used. */
  #findNext(next: SelectorChain, words: NextWords | undefined): Promise<NextButton> {
    const { page, operation } = this.#list.step;
    return page.read(operation, async (bounded) => {
      const buttons = await resolve(page, next.steps, bounded);
      const pagers = await Promise.all(buttons.map(({ world, serial }) => world.call(bounded, "readPager", serial)));
      if (words && !words.hasAccepted && pagers[0] && pagers.every(({ isForeign }) => isForeign)) {
        const { more } = this.#list.latest.paging ?? {};
        const hint = more ? `This one's is ${quote(more)}` : "If it turns this one too, give its ref";
        throw refuse(VERB, this.#list.subject, `${next.name} is the button of another table. ${hint}`);
      }
      const own = pagers.filter((pager) => !words || (!pager.isForeign && words.accepts(pager)));
      if (pagers[0] && words && !words.hasAccepted)
        throw refuse(
          VERB,
          this.#list.subject,
          `${next.name} fits only ${quote(pagers[0].name)}, which may be no pager. If it is one, give its whole name`,
        );
      const index = pagers.findIndex((pager) => pager.isUsable && own.includes(pager));
      return { index, state: own.map(({ state }) => state).join() };
    });
  }

  async #turnPage(next: SelectorChain, index: number): Promise<boolean> {
    const before = signature(await this.#list.read(undefined, true));
    await click({ ...this.#list.step, chain: { name: next.name, steps: [...next.steps, { kind: "nth", index }] } }, {});
    await this.#list.settle();
    // The pager may move on before the rows do.
    for (const wait = new Operation(2 * REACTION_MS); wait.left > 0; await sleep(25))
      if (signature(await this.#list.read(undefined, true)) !== before) return true;
    return false;
  }

  async #readLaterPages(next: SelectorChain): Promise<void> {
    const failures = this.#list.failures as Failures;
    const part = wordsIn(next)?.parts.at(-1);
    const words = part?.words === undefined ? undefined : new NextWords(part);
    let present = [...this.rows];
    let pager = await this.#findNext(next, words);
    this.hasFoundNext = pager.state !== "";
    this.#isFeed = /more/i.test(this.#list.latest.paging?.more ?? "");
    const seen = new Set([signature(present)]);
    const states = new Set([pager.state]);
    const recurrences = new Recurrences();
    recurrences.add(present);
    for (let empty = 0; pager.index >= 0 && this.rows.length <= this.#list.limit && !this.#list.breakdown;) {
      this.#list.subject.operation.expectTimeLeft(() => `only ${this.rows.length} rows were read`);
      const { page = 0, pages, isLast } = this.#list.latest.paging ?? {};
      const previous = present;
      await this.#turnPage(next, pager.index);
      [present, pager] = await this.#readTurnedPage(next, words);
      const isRestated = restatesAll(this.rows, previous, present);
      const reached = this.#list.latest.paging?.page ?? 0;
      if (page > 0 && reached > page + 1 && !isRestated) {
        this.#list.breakdown = `${next.name} led from page ${page} to page ${reached}, past the rows between`;
        return;
      }
      const added = isRestated ? present.slice(this.rows.length) : addedRows(previous, present);
      if (isRestated && added.length === 0 && !failures.latest) return;
      this.#isFeed ||= added.length < present.length;
      const hasMovedOn = !states.has(pager.state);
      states.add(pager.state);
      // Rows that are all alike may well be those of another page.
      const mayRecur =
        hasMovedOn && new Set(added.map(textOf)).size === 1 && this.rows.length < (this.#list.latest.total ?? Infinity);
      const isRepeat = signature(present) === signature(previous) || seen.has(signature(added));
      const { latest: failure } = failures;
      // One new row may be the words of an error.
      const hasFailed = failure && (failure.isNavigation || isRepeat || added.length <= 1);
      if (!hasFailed && added.length > 0 && (!isRepeat || mayRecur)) {
        const { total } = this.#list.latest;
        if (recurrences.areIn(added, total)) {
          this.#list.breakdown = `${next.name} led to a page that holds rows again which earlier pages gave`;
          // With new rows left out, a count that agrees is a coincidence.
          if (total === this.rows.length && recurrences.lacksAny(added)) this.#list.latest.total = undefined;
          return;
        }
        recurrences.add(added);
        this.isPastTotal = recurrences.exceeds(total);
        seen.add(signature(added));
        this.#pageStarts.push(this.rows.length);
        for (const row of added) this.rows.push(row);
        failures.forgetAll();
        empty = 0;
        // A button for more is disabled while its rows are on their way.
        if (pager.index < 0 && added.length <= 1) this.#list.breakdown ??= this.#list.trouble();
        continue;
      }
      const mayGoOn = this.#list.latest.isPart && added.length === 0 && hasMovedOn && pager.state !== "" && !failure;
      if (mayGoOn && ++empty < MOST_EMPTY_PAGES) continue;
      // The button of the last page may do nothing, or lead back to the first.
      if (isLast || (page === pages && !failure)) this.#list.latest.paging = {};
      else this.#list.breakdown ??= this.#list.trouble() ?? this.#deadEnd(next, added, pager, mayGoOn);
      return;
    }
  }

  /** Why a click that has brought no new rows is not the end of the list. Undefined if it is. */
  #deadEnd(
    { name }: SelectorChain,
    added: DrawnRow[],
    { index, state }: NextButton,
    isEndless = false,
  ): string | undefined {
    if (isEndless) return `${MOST_EMPTY_PAGES} pages in a row had no matching row`;
    if (added.length === 0)
      return this.#list.isGone && state === "" ? `${name} led to a page without the list` : undefined;
    // A button for more goes once it has found that there are none.
    if (index < 0 && this.#isFeed && added.length === this.rows.length) return undefined;
    return `${name} was enabled, but led to rows that had been read already, and nothing shows that those were the last`;
  }
}
