// `locator.rows()`: a table or a list as objects, scrolled and paged to its end.
import { Operation, sleep } from "../../cdp/operation.js";
import { expectBoolean, expectCount, notify } from "../../core.js";
import type { DrawnRow, Fields, RowsReading } from "../../injected/rows/reading.js";
import type { Attempt } from "../../injected/types.js";
import { gesture } from "../input/gesture.js";
import { act, passOn, refuse, type Subject } from "../locator/act.js";
import { click, pointOn } from "../locator/pointer-actions.js";
import { boundingBox } from "../locator/reads.js";
import { resolve } from "../locator/resolve.js";
import type { SelectorChain } from "../locator/selector.js";
import { settle } from "../settling.js";
import type { World } from "../world.js";
import { addedRows, Collected, textOf } from "./merging.js";

export interface RowsOptions {
  /** Scrolls a virtual or an endless list from its start to its end. */
  scroll?: boolean;
  /** The button that leads to the next page, or loads more. */
  next?: SelectorChain;
  limit?: number;
}

export type Row = Record<string, string>;

const VERB = "read the rows of";
const USUAL_LIMIT = 10_000;
const LOADING_MS = 10_000;
/** How long a list gets to change, when nothing shows that the page is at work. */
const REACTION_MS = 400;
const PLACEHOLDER = /^(loading\W*|\W*)$/i;
/** How long rows that say that they are loading get, when nothing else shows that the page is at work. */
const PLACEHOLDER_MS = 2000;

function isPlaceholder({ fields }: DrawnRow): boolean {
  return fields.every(([, text]) => PLACEHOLDER.test(text));
}

function saysLoading(row: DrawnRow): boolean {
  return isPlaceholder(row) && row.fields.some(([, text]) => /loading/i.test(text));
}

export async function rows(
  subject: Subject,
  { scroll = false, next, limit = USUAL_LIMIT }: RowsOptions,
): Promise<Row[]> {
  const reader = new RowReader(subject, expectBoolean("scroll", scroll), expectCount("limit", limit, 1));
  if (scroll || next) await reader.takeTurn();
  const all = await (next ? reader.readPages(next) : reader.readPage());
  const { total = 0, footers, lacksColumns } = reader.latest;
  const { name } = subject.chain;
  const count = Math.min(all.length, limit);
  if (all.length > limit)
    notify(
      `rows() of ${name} stopped at its limit of ${limit}${total > limit ? `, and the page states ${total}` : ", and there are more"}`,
    );
  else if (total > count)
    notify(
      `rows() of ${name} has ${count} of the ${total} rows that the page states${scroll || next ? "" : ". For all, pass { scroll: true } or { next: selector }"}`,
    );
  else if (reader.hasStalled && total < count)
    notify(
      `rows() of ${name} may lack rows: it stopped where ${next?.name} was enabled, but changed nothing. If that was not the last page, page.problems() may tell why`,
    );
  else if (reader.unfinished)
    notify(`rows() of ${name} may lack rows, since the page is still loading: ${reader.unfinished}`);
  const placeholders = all.filter(saysLoading).length;
  if (placeholders > 0) notify(`rows() of ${name} has ${placeholders} rows that only say that they are loading`);
  if (lacksColumns)
    notify(`rows() of ${name} lacks columns that the page does not draw. A wider viewport may show them`);
  const fields: Fields[] = [...all.map((row) => row.fields), ...footers];
  return fields.slice(0, limit).map((row) => Object.fromEntries(row));
}

class RowReader {
  latest: RowsReading = { rows: [], footers: [] };
  /** What the last wait for the page has left open. */
  unfinished: string | null = null;
  /** The button for the next page was there to be pressed, and did nothing. */
  hasStalled = false;
  readonly #subject: Subject;
  readonly #scrolls: boolean;
  readonly #limit: number;
  #world: World | undefined;
  #hasTurn = false;
  #keepsPlaceholders = false;

  constructor(subject: Subject, scrolls: boolean, limit: number) {
    this.#subject = subject;
    this.#scrolls = scrolls;
    this.#limit = limit;
  }

  /** A default timeout is for each step, and one that was given is for all of them. */
  get #step(): Subject {
    const { operation } = this.#subject;
    return { ...this.#subject, operation: operation.atLeast(operation.timeout) };
  }

  async #read(from?: number, mayBeGone = false): Promise<DrawnRow[]> {
    const step = this.#step;
    const { page, chain, operation } = step;
    const look = async (bounded: Operation): Promise<Attempt<RowsReading>> => {
      const matches = await resolve(page, chain.steps, bounded);
      const world = matches[0]?.world;
      if (!world) return mayBeGone ? { value: { ...this.latest, rows: [] } } : { waiting: "no element matches" };
      if (matches.some((match) => match.world !== world))
        throw refuse(VERB, step, "its matches are in several frames. Name one with frameLocator()");
      const request = {
        from,
        shape: this.latest.shape,
        most: 2 * this.#limit + 1,
        scrolls: this.#scrolls && this.#hasTurn,
      };
      const verdict = await world.call(
        bounded,
        "readRows",
        matches.map(({ serial }) => serial),
        request,
      );
      if ("refusal" in verdict && mayBeGone) return { value: { ...this.latest, rows: [] } };
      if ("refusal" in verdict) throw refuse(VERB, step, verdict.refusal);
      this.#world = world;
      return verdict;
    };
    const outcome = await page.poll(operation, look);
    // This fails too, and names the nearest matches.
    if (!outcome) await act(step, VERB, () => passOn(null), passOn);
    if (!outcome) throw await page.timeoutError(operation, `cannot ${VERB} ${chain.name}:`);
    this.latest = { ...outcome.value, total: outcome.value.total ?? this.latest.total };
    return outcome.value.rows;
  }

  /** Only once the list is there, since another action may have to bring it. */
  async takeTurn(): Promise<void> {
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
      if (!reading.some(saysLoading)) return reading;
      if (wait.left > 0) continue;
      this.#keepsPlaceholders = true;
      return reading;
    }
  }

  async #settle(): Promise<void> {
    this.unfinished = await settle(this.#subject.page, Math.ceil(this.#step.operation.atMost(LOADING_MS).left));
  }

  async #scroll(to: "start" | "on" | "end"): Promise<boolean> {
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

  async readPage(mayBeGone = false): Promise<DrawnRow[]> {
    let reading = await this.#readLoaded(undefined, mayBeGone);
    if (!this.#scrolls || !this.#world) return reading;
    if (await this.#scroll("start")) {
      await this.#settle();
      reading = await this.#readLoaded();
    }
    const collected = new Collected();
    collected.add(reading);
    const gathers = async (isPatient: boolean) => {
      let more = isPatient ? [] : await this.#read(collected.from);
      if (isPatient || more.some(isPlaceholder) || more.length === 0) {
        await this.#settle();
        more = await this.#readLoaded(collected.from);
      }
      return collected.add(more) > 0;
    };
    while (collected.rows.length <= this.#limit) {
      this.#subject.operation.expectTimeLeft(() => `only ${collected.rows.length} rows were read`);
      const hasMoved = await this.#scroll("on");
      if ((await gathers(false)) || (await gathers(true))) continue;
      // A page may load more only when its very end is in view.
      if (hasMoved || (await this.#scroll("end"))) continue;
      await this.#turnWheel();
      if (await gathers(true)) continue;
      if (collected.rows.length >= (this.latest.total ?? Infinity)) break;
      await sleep(REACTION_MS);
      if (!(await gathers(true))) break;
    }
    return collected.rows;
  }

  /** Of a pager above the list and one under it, the first that can be used. */
  #findNext(next: SelectorChain): Promise<{ index: number; state: string }> {
    const { page, operation } = this.#step;
    return page.read(operation, async (bounded) => {
      const buttons = await resolve(page, next.steps, bounded);
      const pagers = await Promise.all(buttons.map(({ world, serial }) => world.call(bounded, "readPager", serial)));
      return { index: pagers.findIndex(({ isUsable }) => isUsable), state: pagers.map(({ state }) => state).join() };
    });
  }

  async readPages(next: SelectorChain): Promise<DrawnRow[]> {
    let present = await this.readPage();
    const all = [...present];
    let pager = await this.#findNext(next);
    if (pager.state === "" && this.latest.total === undefined)
      notify(`${next.name} matches nothing, so rows() has read one page`);
    const signature = (some: DrawnRow[]) => some.map(textOf).join();
    const seen = new Set([signature(present) + pager.state]);
    while (pager.index >= 0 && all.length <= this.#limit) {
      this.#subject.operation.expectTimeLeft(() => `only ${all.length} rows were read`);
      const before = signature(await this.#read(undefined, true));
      await click(
        { ...this.#step, chain: { name: next.name, steps: [...next.steps, { kind: "nth", index: pager.index }] } },
        {},
      );
      await this.#settle();
      // The pager may move on before the rows do.
      for (
        const wait = new Operation(2 * REACTION_MS);
        wait.left > 0 && signature(await this.#read(undefined, true)) === before;
      )
        await sleep(25);
      const previous = present;
      const earlierState = pager.state;
      present = await this.readPage(true);
      pager = await this.#findNext(next);
      const texts = signature(present);
      const hasSameRows = texts === signature(previous);
      this.hasStalled = hasSameRows && pager.state === earlierState;
      // The last page's button may do nothing, or lead back to the first.
      if (present.length === 0 || seen.has(texts + pager.state)) break;
      if (hasSameRows && all.length >= (this.latest.total ?? Infinity)) break;
      seen.add(texts + pager.state);
      for (const row of addedRows(previous, present)) all.push(row);
    }
    return all;
  }
}
