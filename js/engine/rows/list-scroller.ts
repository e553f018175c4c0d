// Collects the rows of one page of a list, by scrolling it down and across.
import { sleep } from "../../cdp/operation.js";
import type { DrawnRow } from "../../injected/views/rows/reading.js";
import { MOST_TRIES_FOR_START } from "../grids/sweeping.js";
import { gesture } from "../input/gesture.js";
import { refuse } from "../locator/act.js";
import { pointOn } from "../locator/pointer-actions.js";
import { boundingBox } from "../locator/reads.js";
import type { World } from "../world.js";
import { joinColumns } from "./columns.js";
import { type DrawnList, REACTION_MS, VERB } from "./drawn-list.js";
import { beginsEarlier, Collected, signature } from "./merging.js";
import { isPlaceholder } from "./shortfall.js";

const MOST_STEPS_BACK = 8;

export class ListScroller {
  /** Of the page that is being read, for an error on the way. */
  soFar: DrawnRow[] = [];
  /** Scrolling has brought the last page nothing that it had not drawn at once. */
  drawsAll = false;
  readonly #list: DrawnList;
  #placeBefore: number | undefined;

  constructor(list: DrawnList) {
    this.#list = list;
  }

  async readPage(mayBeGone: boolean): Promise<DrawnRow[]> {
    const reading = await this.#list.readLoaded(undefined, mayBeGone);
    if (!this.#list.latest.scrollsSideways) return this.#readDown(reading);
    const before = await this.#scrollSideways(0);
    const passes: DrawnRow[][] = [];
    this.#list.isAcross = true;
    try {
      do passes.push(await this.#readDown(await this.#list.readLoaded()));
      while ((await this.#scrollSideways("on")) !== null);
    } finally {
      this.#list.isAcross = false;
    }
    await this.#scrollSideways(before ?? 0);
    this.#list.latest.footers =
      joinColumns([this.#list.latest.footers.map((fields) => ({ fields, top: 0, left: 0 }))])?.map(
        ({ fields }) => fields,
      ) ?? [];
    const joined = joinColumns(passes.map((pass) => pass.slice(0, this.#list.limit + 1)));
    if (!joined) throw refuse(VERB, this.#list.subject, "its rows changed while it was scrolled sideways. Try again");
    return joined;
  }

  /** A list without pages is scrolled back, so that a look shows the same rows as before. */
  async scrollBack(): Promise<void> {
    if (this.#placeBefore !== undefined && (await this.#scroll(this.#placeBefore))) await this.#list.settle();
  }

  #place(): Promise<number> {
    return (this.#list.world as World).call(this.#list.step.operation, "placeOfRows");
  }

  async #readDown(drawn: DrawnRow[]): Promise<DrawnRow[]> {
    const list = this.#list;
    if (!list.scrolls || !list.world || list.isGone) return drawn;
    const place = await this.#place();
    this.#placeBefore ??= place;
    let rows = await this.#collectFrom(await this.#readStart(drawn));
    if (place >= 1 && list.latest.isVirtual && rows.length <= list.limit) rows = await this.#withFirstRows(rows);
    this.drawsAll = rows.length === drawn.length && signature(rows) === signature(drawn);
    // A button for more may show only at the end, and the list's own pager is the one that the latest reading has seen.
    if (!list.next || list.next.steps[0]?.kind === "pager") await list.read();
    return rows;
  }

  /** A list that has just changed may hold on to its place, and draw its first rows only at a later try. */
  async #withFirstRows(collected: DrawnRow[]): Promise<DrawnRow[]> {
    for (let [rows, tries] = [collected, 1]; tries <= MOST_TRIES_FOR_START; tries++) {
      const end = await this.#place();
      const start = await this.#readStart(rows);
      if (!beginsEarlier(start, rows)) {
        if (await this.#scroll(end)) await this.#list.settle();
        return rows;
      }
      rows = await this.#collectFrom(start);
    }
    throw refuse(VERB, this.#list.subject, "it does not stay at its start");
  }

  async #readStart(drawn: DrawnRow[]): Promise<DrawnRow[]> {
    if (!(await this.#scroll(0))) return drawn;
    await this.#list.settle();
    return this.#list.readLoaded();
  }

  async #collectFrom(start: DrawnRow[]): Promise<DrawnRow[]> {
    const collected = new Collected();
    collected.add(start);
    // A pass alone has only some of the columns.
    if (!this.#list.isAcross) this.soFar = collected.rows;
    const gathers = async (isPatient: boolean) => {
      let more = isPatient ? [] : await this.#list.read(collected.from);
      if (isPatient || more.some(isPlaceholder) || more.length === 0) {
        await this.#list.settle();
        more = await this.#list.readLoaded(collected.from);
      }
      for (let tries = 0; collected.leavesGap(more); tries++) {
        if (tries === MOST_STEPS_BACK) throw refuse(VERB, this.#list.subject, "it jumps over rows as it is scrolled");
        await this.#scroll("back");
        more = await this.#list.readLoaded(collected.from);
      }
      const added = collected.add(more);
      // One new row may be the words of an error.
      if (added > 1) this.#list.failures?.forgetUnrelated();
      return added > 0;
    };
    let farthest = -1;
    // A table that moves its rows by a script may take each scroll back.
    const hasGotFurther = async () => {
      const [before, place] = [farthest, await this.#place()];
      farthest = Math.max(before, place);
      return place >= before + 1;
    };
    while (collected.rows.length <= this.#list.limit) {
      this.#list.subject.operation.expectTimeLeft(() => `only ${collected.rows.length} rows were read`);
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
        this.#list.latest.isVirtual &&
        (await this.#scroll("back")) &&
        (await this.#scroll("end")) &&
        (await gathers(false))
      )
        continue;
      await this.#turnWheel();
      if (await gathers(true)) continue;
      if (collected.rows.length >= (this.#list.latest.total ?? Infinity)) break;
      await sleep(REACTION_MS);
      if (await gathers(true)) continue;
      this.#list.breakdown ??= this.#list.trouble();
      break;
    }
    return collected.rows;
  }

  async #scroll(to: number | "on" | "back" | "end"): Promise<boolean> {
    const { page, operation } = this.#list.step;
    const world = this.#list.world as World;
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
      ...this.#list.step,
      chain: {
        ...this.#list.subject.chain,
        steps: [...this.#list.subject.chain.steps, { kind: "nth" as const, index: 0 }],
      },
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
    const { operation } = this.#list.step;
    const world = this.#list.world as World;
    const before = await world.call(operation, "scrollColumns", to);
    if (before !== null) await world.awaitFrames(3, operation);
    return before;
  }
}
