// One list as its page draws it now, and what the readings so far have told of it.
import { type Operation, sleep } from "../../cdp/operation.js";
import type { Attempt } from "../../injected/types.js";
import type { Paging } from "../../injected/views/rows/pager.js";
import type { DrawnRow, RowsReading } from "../../injected/views/rows/reading.js";
import { act, passOn, refuse, type Subject, toTopPage } from "../locator/act.js";
import { explainWords } from "../locator/hints.js";
import { resolve } from "../locator/resolve.js";
import type { SelectorChain } from "../locator/selector.js";
import { wordsIn } from "../locator/targets.js";
import { settle } from "../settling.js";
import type { World } from "../world.js";
import type { Failures } from "./failures.js";
import { isLoading, saysLoading } from "./shortfall.js";

export const VERB = "read the rows of";
/** How long a list gets to change, when nothing shows that the page is at work. */
export const REACTION_MS = 400;
const IN_SEVERAL_FRAMES = "its matches are in several frames. Name one with frameLocator()";
const LOADING_MS = 10_000;
/** How long rows that say that they are loading get, when nothing else shows that the page is at work. */
const PLACEHOLDER_MS = 2000;

export class DrawnList {
  readonly subject: Subject;
  readonly scrolls: boolean;
  /** Reading ends with more rows than this. */
  readonly limit: number;
  latest: RowsReading = { rows: [], footers: [] };
  firstPaging: Paging | undefined;
  /** Why paging or scrolling has ended, unless it was at a plain end. */
  breakdown: string | undefined;
  failures: Failures | undefined;
  world: World | undefined;
  isGone = false;
  /** The button that leads to its next page. */
  next: SelectorChain | undefined;
  /** It is being scrolled sideways. */
  isAcross = false;
  /** What the last wait for the page has left open. */
  #unfinished: string | null = null;
  #hasTurn = false;
  #keepsPlaceholders = false;

  constructor(subject: Subject, scrolls: boolean, limit: number) {
    this.subject = subject;
    this.scrolls = scrolls;
    this.limit = limit;
  }

  /** A default timeout is for each step, and one that was given is for all of them. */
  get step(): Subject {
    const { operation } = this.subject;
    return { ...this.subject, operation: operation.atLeast(operation.timeout) };
  }

  /** Words that name no list fail as soon as the page is still. Several matches may be its rows. */
  async #expectNamed(): Promise<void> {
    await act({ ...this.step, turn: undefined }, VERB, () => passOn(null), passOn).catch(
      (error: Error & { isAmbiguous?: true }) => error.isAmbiguous || Promise.reject(error),
    );
  }

  async read(from?: number, mayBeGone = false): Promise<DrawnRow[]> {
    const step = this.step;
    const { page, chain, operation } = step;
    const gone = () => {
      this.isGone = true;
      return { value: { rows: [], footers: this.latest.footers, shape: this.latest.shape } };
    };
    const look = async (bounded: Operation): Promise<Attempt<RowsReading>> => {
      this.isGone = false;
      const matches = await resolve(page, chain.steps, bounded);
      const world = matches[0]?.world;
      if (!world && !mayBeGone && !this.world && wordsIn(chain)) await this.#expectNamed();
      if (!world) return mayBeGone ? gone() : { waiting: "no element matches" };
      const words = matches.length > 1 && wordsIn(chain);
      if (matches.some((match) => match.world !== world))
        throw refuse(VERB, step, words ? (await explainWords(page, words, matches)).reason : IN_SEVERAL_FRAMES);
      const request = {
        from,
        shape: this.latest.shape,
        most: 2 * this.limit + 2,
        isLong: this.scrolls || this.next !== undefined,
        scrolls: this.scrolls && this.#hasTurn,
        isAcross: this.isAcross,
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
      this.world = world;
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
  async takeTurn(): Promise<void> {
    // From past its end, so that no row's text is read twice.
    await this.read(Number.MAX_SAFE_INTEGER);
    const { turn, operation, chain } = this.step;
    await turn?.keep(operation, `cannot ${VERB} ${chain.name}:`);
    this.#hasTurn = true;
  }

  /** Reads again while rows say that they are loading, as long as that has helped so far. */
  async readLoaded(from?: number, mayBeGone = false): Promise<DrawnRow[]> {
    const wait = this.step.operation.atMost(this.#keepsPlaceholders ? 0 : PLACEHOLDER_MS);
    for (; ; await sleep(25)) {
      const reading = await this.read(from, mayBeGone);
      if (!reading.some(saysLoading) && !isLoading(this.latest)) return reading;
      if (wait.left > 0) continue;
      this.#keepsPlaceholders = true;
      return reading;
    }
  }

  async settle(): Promise<void> {
    this.#unfinished = await settle(this.subject.page, Math.ceil(this.step.operation.atMost(LOADING_MS).left));
  }

  /** What may have kept rows from coming. */
  trouble(): string | undefined {
    const loading = this.#unfinished ? `the page is still loading: ${this.#unfinished}` : undefined;
    return this.failures?.latest?.words ?? loading;
  }
}
