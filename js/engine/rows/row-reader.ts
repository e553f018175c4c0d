// Scrolls and pages through one list, and collects its rows.
import { Operation, sleep } from "../../cdp/operation.js";
import { quote } from "../../core.js";
import { LEADS_ON } from "../../injected/lexicon/words.js";
import type { Paging } from "../../injected/views/rows/pager.js";
import { SUM_OF_PAGE } from "../../injected/lexicon/words.js";
import type { Fields } from "../../injected/views/rows/names.js";
import type { DrawnRow, RowsReading } from "../../injected/views/rows/reading.js";
import type { Attempt } from "../../injected/types.js";
import { MOST_TRIES_FOR_START } from "../grids/sweeping.js";
import { gesture } from "../input/gesture.js";
import { act, passOn, refuse, type Subject, toTopPage } from "../locator/act.js";
import { click, pointOn } from "../locator/pointer-actions.js";
import { boundingBox } from "../locator/reads.js";
import { explainWords } from "../locator/hints.js";
import { resolve } from "../locator/resolve.js";
import { wordsIn } from "../locator/targets.js";
import type { SelectorChain } from "../locator/selector.js";
import { settle } from "../settling.js";
import type { World } from "../world.js";
import { joinColumns } from "./columns.js";
import { Failures } from "./failures.js";
import { addedRows, beginsEarlier, Collected, Recurrences, restatesAll, textOf } from "./merging.js";
import { NextWords } from "./next-words.js";
import { isLoading, isPlaceholder, saysLoading } from "./shortfall.js";
import { type Pager, turnToFirstPage, turnToPage } from "./turning.js";

/** `index` is that of the usable match, and `state` tells one page from the next. It is empty without a match. */
interface NextButton {
  index: number;
  state: string;
}

const IN_SEVERAL_FRAMES = "its matches are in several frames. Name one with frameLocator()";
const VERB = "read the rows of";
const LOADING_MS = 10_000;
/** How long a list gets to change, when nothing shows that the page is at work. */
const REACTION_MS = 400;
/** How long rows that say that they are loading get, when nothing else shows that the page is at work. */
const PLACEHOLDER_MS = 2000;
/** A locator that names only some rows may find none on this many pages in a row. */
const MOST_EMPTY_PAGES = 50;
const MOST_STEPS_BACK = 8;

function signature(some: DrawnRow[]): string {
  return some.map(textOf).join();
}

export class RowReader {
  /** All that have been read so far. */
  rows: DrawnRow[] = [];
  /** The index of each later page's first row. */
  readonly #pageStarts: number[] = [];
  #turns = 0;
  /** The row of sums that each page has ended with, by that page's rows. The page's count leaves them out. */
  readonly #sums = new Map<string, Fields>();
  latest: RowsReading = { rows: [], footers: [] };
  firstPaging: Paging | undefined;
  /** Why paging or scrolling has ended, unless it was at a plain end. */
  breakdown: string | undefined;
  next: SelectorChain | undefined;
  hasFoundNext = false;
  /** Its pages have given more rows than the last of them states. */
  isPastTotal = false;
  /** What the last wait for the page has left open. */
  #unfinished: string | null = null;
  #failures: Failures | undefined;
  #isGone = false;
  /** Its button adds rows under the earlier ones. */
  #isFeed = false;
  readonly #seeksNext: boolean;
  readonly #subject: Subject;
  readonly #scrolls: boolean;
  /** Reading ends with more rows than this. */
  readonly #limit: number;
  #world: World | undefined;
  /** A list without pages is scrolled back to there, so that a look shows the same rows as before. */
  #placeBefore: number | undefined;
  /** Scrolling has brought the last page nothing that it had not drawn at once. */
  #drawsAll = false;
  #hasTurn = false;
  #keepsPlaceholders = false;
  #isAcross = false;

  constructor(subject: Subject, scrolls: boolean, next: SelectorChain | true | undefined, limit: number) {
    this.#seeksNext = next === true;
    this.next = next === true ? undefined : next;
    this.#subject = subject;
    this.#scrolls = scrolls;
    this.#limit = limit;
  }

  /** With `rewinds`, a list that is read through its pages is first turned back to the first. */
  async readAll(rewinds: boolean): Promise<void> {
    if (!this.#scrolls && !this.next && !this.#seeksNext) {
      this.rows = await this.#readPage();
      const { page } = this.#subject;
      const request = this.rows.length === 0 && (await page.browser.hub?.ask("unanswered", { target: page.targetId }));
      if (request) this.breakdown = `it is empty, and ${request} is still out`;
      return;
    }
    await this.#takeTurn();
    if (rewinds && (this.next || this.#seeksNext)) await this.#rewind();
    this.#failures = new Failures(this.#subject.page);
    try {
      this.rows = await this.#readPage();
      const more = (this.#seeksNext || (await this.#isOnlyGuessed())) && this.latest.paging?.more;
      if (more) this.next = { name: quote(more), steps: [{ kind: "pager", to: "on" }] };
      if (this.next) await this.#readLaterPages(this.next);
      else if (this.#placeBefore !== undefined && (await this.#scroll(this.#placeBefore))) await this.#settle();
    } finally {
      this.#failures.stop();
    }
  }

  get #pager(): Pager {
    return {
      read: () => this.latest.paging ?? {},
      turn: async (to) => {
        const hasTurned = await this.#turnPage({ name: "its pager", steps: [{ kind: "pager", to }] }, 0);
        return hasTurned ? signature(await this.#readLoaded(undefined, true)) : undefined;
      },
    };
  }

  async #rewind(): Promise<void> {
    await this.#readLoaded();
    await turnToFirstPage(this.#pager);
    this.firstPaging = undefined;
  }

  /** From 1. All rows of a list that grows are on one page. */
  pageOf(row: number): number {
    return this.#isFeed ? 1 : this.#pageStarts.findLastIndex((start) => start <= row) + 2;
  }

  /** Once all has been read. Returns the page that is shown then. */
  async show(page: number): Promise<number> {
    if (this.#isFeed || this.#turns === 0) return 1;
    await this.#read(undefined, true);
    return turnToPage(this.#pager, page, this.latest.paging?.page ?? this.#turns + 1);
  }

  /** "Next" is a fair guess for a pager that shows an arrow. */
  async #isOnlyGuessed(): Promise<boolean> {
    const { next } = this;
    const [part, second] = (next && wordsIn(next)?.parts) || [];
    const isGuess = !second && [part?.words, ...(part?.alternatives ?? [])].some((one) => one && LEADS_ON().test(one));
    return Boolean(next && isGuess) && (await this.#findNext(next as SelectorChain, undefined)).state === "";
  }

  /** A default timeout is for each step, and one that was given is for all of them. */
  get #step(): Subject {
    const { operation } = this.#subject;
    return { ...this.#subject, operation: operation.atLeast(operation.timeout) };
  }

  /** Words that name no list fail as soon as the page is still. Several matches may be its rows. */
  async #expectNamed(): Promise<void> {
    await act({ ...this.#step, turn: undefined }, VERB, () => passOn(null), passOn).catch(
      (error: Error & { isAmbiguous?: true }) => error.isAmbiguous || Promise.reject(error),
    );
  }

  async #read(from?: number, mayBeGone = false): Promise<DrawnRow[]> {
    const step = this.#step;
    const { page, chain, operation } = step;
    const gone = () => {
      this.#isGone = true;
      return { value: { rows: [], footers: this.latest.footers, shape: this.latest.shape } };
    };
    const look = async (bounded: Operation): Promise<Attempt<RowsReading>> => {
      this.#isGone = false;
      const matches = await resolve(page, chain.steps, bounded);
      const world = matches[0]?.world;
      if (!world && !mayBeGone && !this.#world && wordsIn(chain)) await this.#expectNamed();
      if (!world) return mayBeGone ? gone() : { waiting: "no element matches" };
      const words = matches.length > 1 && wordsIn(chain);
      if (matches.some((match) => match.world !== world))
        throw refuse(VERB, step, words ? (await explainWords(page, words, matches)).reason : IN_SEVERAL_FRAMES);
      const request = {
        from,
        shape: this.latest.shape,
        most: 2 * this.#limit + 2,
        isLong: this.#scrolls || this.next !== undefined,
        scrolls: this.#scrolls && this.#hasTurn,
        isAcross: this.#isAcross,
      };
      const serials = matches.map(({ serial }) => serial);
      let verdict = await world.call(bounded, "readRows", serials, request);
      const aside = "value" in verdict && this.#hasTurn && !page.mouse.isPressed && verdict.value.placeAside;
      if (aside) {
        const [point = aside] = await toTopPage(world, [aside], bounded);
        await page.mouse.move(point, 1, bounded);
        await world.awaitFrames(1, bounded);
        verdict = await world.call(bounded, "readRows", serials, request);
      }
      if ("refusal" in verdict && mayBeGone) return gone();
      if ("refusal" in verdict)
        throw refuse(VERB, step, words ? (await explainWords(page, words, matches)).reason : verdict.refusal);
      this.#world = world;
      return verdict;
    };
    const outcome = await page.poll(operation, look);
    // This fails too, and names the nearest matches.
    if (!outcome) await act(step, VERB, () => passOn(null), passOn);
    if (!outcome) throw await page.timeoutError(operation, `cannot ${VERB} ${chain.name}:`);
    const { latest } = this;
    const { total, paging = latest.paging, isVirtual, isPart, lacksColumns } = outcome.value;
    this.latest = {
      ...outcome.value,
      paging,
      total: isPart || latest.isPart ? undefined : (total ?? latest.total),
      isVirtual: isVirtual || latest.isVirtual,
      isPart: isPart || latest.isPart,
      lacksColumns: lacksColumns || latest.lacksColumns,
    };
    this.firstPaging ??= paging;
    return outcome.value.rows;
  }

  /** Only once the list is there, since another action may have to bring it. */
  async #takeTurn(): Promise<void> {
    // From past its end, so that no row's text is read twice.
    await this.#read(Number.MAX_SAFE_INTEGER);
    const { turn, operation, chain } = this.#step;
    await turn?.keep(operation, `cannot ${VERB} ${chain.name}:`);
    this.#hasTurn = true;
  }

  /** Reads again while rows say that they are loading, as long as that has helped so far. */
  async #readLoaded(from?: number, mayBeGone = false): Promise<DrawnRow[]> {
    const wait = this.#step.operation.atMost(this.#keepsPlaceholders ? 0 : PLACEHOLDER_MS);
    for (; ; await sleep(25)) {
      const reading = await this.#read(from, mayBeGone);
      if (!reading.some(saysLoading) && !isLoading(this.latest)) return reading;
      if (wait.left > 0) continue;
      this.#keepsPlaceholders = true;
      return reading;
    }
  }

  async #settle(): Promise<void> {
    this.#unfinished = await settle(this.#subject.page, Math.ceil(this.#step.operation.atMost(LOADING_MS).left));
  }

  async #scroll(to: number | "on" | "back" | "end"): Promise<boolean> {
    const { page, operation } = this.#step;
    const world = this.#world as World;
    let hasMoved = false;
    await gesture(page, operation, { world }, async (bounded) => {
      hasMoved = await world.call(bounded, "scrollRows", to);
      if (hasMoved) await world.awaitFrames(2, bounded);
    });
    return hasMoved;
  }

  /** For a list that a script scrolls, or that is drawn on a canvas. */
  async #turnWheel(): Promise<void> {
    const first = {
      ...this.#step,
      chain: { ...this.#subject.chain, steps: [...this.#subject.chain.steps, { kind: "nth" as const, index: 0 }] },
    };
    const { page, operation } = first;
    const height = (await boundingBox(first))?.height;
    if (!height) return;
    const point = await pointOn(first, VERB, { force: true });
    await gesture(page, operation, {}, async (bounded) => {
      await page.mouse.move(point, 1, bounded);
      await page.mouse.wheel(0, Math.min(height, 600) / 2, bounded);
    });
  }

  async #scrollSideways(to: number | "on"): Promise<number | null> {
    const { operation } = this.#step;
    const world = this.#world as World;
    const before = await world.call(operation, "scrollColumns", to);
    if (before !== null) await world.awaitFrames(3, operation);
    return before;
  }

  /** A total that every page repeats is given once. Two pages' own sums may be equal by chance. */
  get sums(): Fields[] {
    const sums = [...this.#sums.values()];
    const isOfPage = sums[0]?.some(([, text]) => SUM_OF_PAGE.test(text));
    return !isOfPage && new Set(sums.map((fields) => JSON.stringify(fields))).size === 1 ? sums.slice(0, 1) : sums;
  }

  /** Where scrolling has brought nothing so far, only the last page is scrolled: its button may show just at the end. */
  async #readTurnedPage(next: SelectorChain, words: NextWords | undefined): Promise<[DrawnRow[], NextButton]> {
    if (this.#drawsAll) {
      const [drawn, pager] = [await this.#readLoaded(undefined, true), await this.#findNext(next, words)];
      const { isVirtual, scrollsSideways } = this.latest;
      if (pager.index >= 0 && !isVirtual && !scrollsSideways) return [this.#withoutSum(drawn), pager];
    }
    return [await this.#readPage(true), await this.#findNext(next, words)];
  }

  async #readPage(mayBeGone = false): Promise<DrawnRow[]> {
    return this.#withoutSum(await this.#readAcross(mayBeGone));
  }

  #withoutSum(all: DrawnRow[]): DrawnRow[] {
    const last = all.at(-1);
    // A grid that numbers the row counts it too.
    if (!last?.isSum || last.index !== undefined || all.length === 1) return all;
    if (this.#isFeed) this.#sums.clear();
    this.#sums.set(signature(all), last.fields);
    return all.slice(0, -1);
  }

  async #readAcross(mayBeGone: boolean): Promise<DrawnRow[]> {
    const reading = await this.#readLoaded(undefined, mayBeGone);
    if (!this.latest.scrollsSideways) return this.#readDown(reading);
    const [before, earlier] = [await this.#scrollSideways(0), this.rows];
    const passes: DrawnRow[][] = [];
    this.#isAcross = true;
    try {
      do passes.push(await this.#readDown(await this.#readLoaded()));
      while ((await this.#scrollSideways("on")) !== null);
    } finally {
      // A pass alone has only some of the columns.
      this.rows = earlier;
      this.#isAcross = false;
    }
    await this.#scrollSideways(before ?? 0);
    this.latest.footers =
      joinColumns([this.latest.footers.map((fields) => ({ fields, top: 0, left: 0 }))])?.map(({ fields }) => fields) ??
      [];
    const joined = joinColumns(passes.map((pass) => pass.slice(0, this.#limit + 1)));
    if (!joined) throw refuse(VERB, this.#subject, "its rows changed while it was scrolled sideways. Try again");
    return joined;
  }

  /** A list that has just changed may hold on to its place, and draw its first rows only at a later try. */
  async #readDown(drawn: DrawnRow[]): Promise<DrawnRow[]> {
    if (!this.#scrolls || !this.#world || this.#isGone) return drawn;
    const place = await this.#world.call(this.#step.operation, "placeOfRows");
    this.#placeBefore ??= place;
    for (let [start, tries] = [await this.#readStart(drawn), 1]; ; tries++) {
      const rows = await this.#collectFrom(start);
      this.#drawsAll = rows.length === drawn.length && signature(rows) === signature(drawn);
      if (place < 1 || !this.latest.isVirtual || rows.length > this.#limit) return rows;
      start = await this.#readStart(rows);
      if (!beginsEarlier(start, rows)) return rows;
      if (tries === MOST_TRIES_FOR_START) throw refuse(VERB, this.#subject, "it does not stay at its start");
    }
  }

  async #readStart(drawn: DrawnRow[]): Promise<DrawnRow[]> {
    if (!(await this.#scroll(0))) return drawn;
    await this.#settle();
    return this.#readLoaded();
  }

  async #collectFrom(start: DrawnRow[]): Promise<DrawnRow[]> {
    const collected = new Collected();
    collected.add(start);
    if (this.rows.length === 0) this.rows = collected.rows;
    const gathers = async (isPatient: boolean) => {
      let more = isPatient ? [] : await this.#read(collected.from);
      if (isPatient || more.some(isPlaceholder) || more.length === 0) {
        await this.#settle();
        more = await this.#readLoaded(collected.from);
      }
      for (let tries = 0; collected.leavesGap(more); tries++) {
        if (tries === MOST_STEPS_BACK) throw refuse(VERB, this.#subject, "it jumps over rows as it is scrolled");
        await this.#scroll("back");
        more = await this.#readLoaded(collected.from);
      }
      const added = collected.add(more);
      // One new row may be the words of an error.
      if (added > 1) this.#failures?.forgetUnrelated();
      return added > 0;
    };
    let farthest = -1;
    // A table that moves its rows by a script may take each scroll back.
    const hasGotFurther = async () => {
      const [before, place] = [farthest, await (this.#world as World).call(this.#step.operation, "placeOfRows")];
      farthest = Math.max(before, place);
      return place >= before + 1;
    };
    while (collected.rows.length <= this.#limit) {
      this.#subject.operation.expectTimeLeft(() => `only ${collected.rows.length} rows were read`);
      const hasMoved = await this.#scroll("on");
      if ((await gathers(false)) || (await gathers(true))) {
        // A list that drops its first rows comes back to places where it has been.
        farthest = -1;
        continue;
      }
      // A page may load more only when its very end is in view.
      if ((hasMoved || (await this.#scroll("end"))) && (await hasGotFurther())) continue;
      // A virtual list may draw only so many rows for each scroll, and so leave its last ones out.
      if (
        this.latest.isVirtual &&
        (await this.#scroll("back")) &&
        (await this.#scroll("end")) &&
        (await gathers(false))
      )
        continue;
      await this.#turnWheel();
      if (await gathers(true)) continue;
      if (collected.rows.length >= (this.latest.total ?? Infinity)) break;
      await sleep(REACTION_MS);
      if (await gathers(true)) continue;
      this.breakdown ??= this.#trouble();
      break;
    }
    // A button for more may show only at the end, and the list's own pager is the one that the latest reading has seen.
    if (!this.next || this.next.steps[0]?.kind === "pager") await this.#read();
    return collected.rows;
  }

  /** What may have kept rows from coming. */
  #trouble(): string | undefined {
    const loading = this.#unfinished ? `the page is still loading: ${this.#unfinished}` : undefined;
    return this.#failures?.latest?.words ?? loading;
  }

  /** Of a pager above the list and one under it, the first that can be used. */
  #findNext(next: SelectorChain, words: NextWords | undefined): Promise<NextButton> {
    const { page, operation } = this.#step;
    return page.read(operation, async (bounded) => {
      const buttons = await resolve(page, next.steps, bounded);
      const pagers = await Promise.all(buttons.map(({ world, serial }) => world.call(bounded, "readPager", serial)));
      if (words && !words.hasAccepted && pagers[0] && pagers.every(({ isForeign }) => isForeign)) {
        const { more } = this.latest.paging ?? {};
        const hint = more ? `This one's is ${quote(more)}` : "If it turns this one too, give its ref";
        throw refuse(VERB, this.#subject, `${next.name} is the button of another table. ${hint}`);
      }
      const own = pagers.filter((pager) => !words || (!pager.isForeign && words.accepts(pager)));
      if (pagers[0] && words && !words.hasAccepted)
        throw refuse(
          VERB,
          this.#subject,
          `${next.name} fits only ${quote(pagers[0].name)}, which may be no pager. If it is one, give its whole name`,
        );
      const index = pagers.findIndex((pager) => pager.isUsable && own.includes(pager));
      return { index, state: own.map(({ state }) => state).join() };
    });
  }

  async #turnPage(next: SelectorChain, index: number): Promise<boolean> {
    const before = signature(await this.#read(undefined, true));
    await click({ ...this.#step, chain: { name: next.name, steps: [...next.steps, { kind: "nth", index }] } }, {});
    await this.#settle();
    // The pager may move on before the rows do.
    for (const wait = new Operation(2 * REACTION_MS); wait.left > 0; await sleep(25))
      if (signature(await this.#read(undefined, true)) !== before) return true;
    return false;
  }

  async #readLaterPages(next: SelectorChain): Promise<void> {
    const failures = this.#failures as Failures;
    const part = wordsIn(next)?.parts.at(-1);
    const words = part?.words === undefined ? undefined : new NextWords(part);
    let present = [...this.rows];
    let pager = await this.#findNext(next, words);
    this.hasFoundNext = pager.state !== "";
    this.#isFeed = /more/i.test(this.latest.paging?.more ?? "");
    const seen = new Set([signature(present)]);
    const states = new Set([pager.state]);
    const recurrences = new Recurrences();
    recurrences.add(present);
    for (let empty = 0; pager.index >= 0 && this.rows.length <= this.#limit && !this.breakdown;) {
      this.#subject.operation.expectTimeLeft(() => `only ${this.rows.length} rows were read`);
      const { page = 0, pages, isLast } = this.latest.paging ?? {};
      const previous = present;
      if (await this.#turnPage(next, pager.index)) this.#turns++;
      [present, pager] = await this.#readTurnedPage(next, words);
      const isRestated = restatesAll(this.rows, previous, present);
      const reached = this.latest.paging?.page ?? 0;
      if (page > 0 && reached > page + 1 && !isRestated) {
        this.breakdown = `${next.name} led from page ${page} to page ${reached}, past the rows between`;
        return;
      }
      const added = isRestated ? present.slice(this.rows.length) : addedRows(previous, present);
      if (isRestated && added.length === 0 && !failures.latest) return;
      this.#isFeed ||= added.length < present.length;
      const hasMovedOn = !states.has(pager.state);
      states.add(pager.state);
      // Rows that are all alike may well be those of another page.
      const mayRecur =
        hasMovedOn && new Set(added.map(textOf)).size === 1 && this.rows.length < (this.latest.total ?? Infinity);
      const isRepeat = signature(present) === signature(previous) || seen.has(signature(added));
      const { latest: failure } = failures;
      // One new row may be the words of an error.
      const hasFailed = failure && (failure.isNavigation || isRepeat || added.length <= 1);
      if (!hasFailed && added.length > 0 && (!isRepeat || mayRecur)) {
        const { total } = this.latest;
        if (recurrences.areIn(added, total)) {
          this.breakdown = `${next.name} led to a page that holds rows again which earlier pages gave`;
          // With new rows left out, a count that agrees is a coincidence.
          if (total === this.rows.length && recurrences.lacksAny(added)) this.latest.total = undefined;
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
        if (pager.index < 0 && added.length <= 1) this.breakdown ??= this.#trouble();
        continue;
      }
      const mayGoOn = this.latest.isPart && added.length === 0 && hasMovedOn && pager.state !== "" && !failure;
      if (mayGoOn && ++empty < MOST_EMPTY_PAGES) continue;
      // The button of the last page may do nothing, or lead back to the first.
      if (isLast || (page === pages && !failure)) this.latest.paging = {};
      else this.breakdown ??= this.#trouble() ?? this.#deadEnd(next, added, pager, mayGoOn);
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
    if (added.length === 0) return this.#isGone && state === "" ? `${name} led to a page without the list` : undefined;
    // A button for more goes once it has found that there are none.
    if (index < 0 && this.#isFeed && added.length === this.rows.length) return undefined;
    return `${name} was enabled, but led to rows that had been read already, and nothing shows that those were the last`;
  }
}
