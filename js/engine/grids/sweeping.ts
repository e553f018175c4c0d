// Scrolls through a grid or a long list for the rows that it does not draw.
import { Operation } from "../../cdp/operation.js";
import { quote } from "../../core.js";
import type { LongList, UndrawnRow, Wording } from "../../injected/find/undrawn.js";
import type { Query } from "../../injected/types.js";
import { resolve } from "../locator/resolve.js";
import type { Page } from "../page.js";
import type { Element, World } from "../world.js";
import { missedRows } from "./lazy-tables.js";

interface Search {
  wording: Wording;
  time: Operation;
  /** Once a row fits, for seeing whether another does. */
  timeToCount?: Operation;
  /** Otherwise a list need load no more once a row fits, as a table need not turn its pages. */
  needsEveryHit?: boolean;
}

interface Sweep {
  list: LongList;
  hits: UndrawnRow[];
  /** About how many rows it had no time for, or that did not load. */
  unsearched: number;
  /** All rows were searched in columns that have a hit. */
  hasCountedHits: boolean;
}

/** `cell` is the target itself. Without one, its row is drawn now. */
export type Sought = { cell?: Element; problem?: string; note?: string };

/** A word that is merely misspelt must still fail soon. */
const WORDS_MS = 1000;
const ROW_MS = 8000;
const COUNT_MS = 20_000;
const DRAWING_MS = 1000;
const LOADING_MS = 4000;
const GROWTH_MS = 1500;
const QUIET_MS = 250;
/** Rows are drawn a while after their answer. On a busy machine, frames are as slow as that. */
const FRAMES_TO_GROW = 10;
/** For all the rows that a list loads while it is searched. */
const GROWN_MS = 5000;
const LEAST_FRAMES_OF_A_WAIT = 8;
/** A longer list cannot be scrolled through while a step waits. */
const MOST_COUNTED_ROWS = 5000;
const MOST_EXPECTED_ROWS = 1000;
const MOST_ROWS_OF_A_SHORT_LIST = 300;
const MOST_LISTED = 8;
const MOST_ON_A_SCREEN = 200;
export const MOST_TRIES_FOR_START = 3;
const MOST_DRIFT = 20;
const LONGEST_ROW = 300;

function isSameRow(one: UndrawnRow, other: UndrawnRow): boolean {
  return one.isMeasured && Math.abs(one.key - other.key) <= MOST_DRIFT && one.texts.join() === other.texts.join();
}

export function describeRow({ texts }: UndrawnRow): string {
  // An empty cell between two others keeps its place.
  const shown = texts.slice(texts.findIndex(Boolean), texts.findLastIndex(Boolean) + 1);
  return quote(shown.join(" | ").slice(0, LONGEST_ROW).toWellFormed());
}

export function describeUnsearched({ unsearched, list }: Sweep): string {
  return `about ${unsearched} of a list's ${list.rows} rows were not searched`;
}

/** Lists for which a wait has been in vain, since their rows never stand still. */
const restless = new WeakSet<LongList>();

/** False if rows on the screen have not come. */
async function awaitDrawing(world: World, list: LongList): Promise<boolean> {
  const [operation, drawing, loading] = [new Operation(ROW_MS), new Operation(DRAWING_MS), new Operation(LOADING_MS)];
  for (let frames = 1; ; frames++) {
    await world.awaitFrames(1, operation);
    const state = await world.call(operation, "drawingOfList", list.serial);
    const isOver = (wait: Operation) => frames > LEAST_FRAMES_OF_A_WAIT && wait.left <= 0;
    if (state === "unloaded" && isOver(loading)) return false;
    if (state === "unsteady" && isOver(drawing)) restless.add(list);
    if (frames > 1 && (state === "drawn" || (state === "unsteady" && restless.has(list)))) return true;
  }
}

async function scrollTo(world: World, list: LongList, top: number, left: number): Promise<boolean> {
  await world.call(new Operation(ROW_MS), "scrollList", list.serial, top, left);
  return awaitDrawing(world, list);
}

/** A list that has just changed may hold on to its place. False if it does so for good, or its rows have not come. */
async function scrollToStart(world: World, list: LongList): Promise<boolean> {
  for (let tries = 0; tries < MOST_TRIES_FOR_START; tries++) {
    const isLoaded = await scrollTo(world, list, 0, 0);
    if ((await world.call(new Operation(ROW_MS), "placeInList", list.serial)).top < 1) return isLoaded;
  }
  return false;
}

/** At its end, a list may load more rows. If it does, it is scrolled on to them. */
async function grows(page: Page, world: World, list: LongList): Promise<boolean> {
  await page.network.becomesIdle(new Operation(GROWTH_MS), QUIET_MS);
  await world.awaitFrames(FRAMES_TO_GROW, new Operation(ROW_MS));
  return world.call(new Operation(ROW_MS), "advanceList", list.serial, "down");
}

async function asItIsNow(world: World, list: LongList): Promise<LongList> {
  return (
    (await world.call(new Operation(ROW_MS), "longLists", null)).find(({ serial }) => serial === list.serial) ?? list
  );
}

/** The list is left where it was. */
export async function sweep(page: Page, world: World, list: LongList, search: Search): Promise<Sweep> {
  const { wording, time, timeToCount = time, needsEveryHit } = search;
  const { serial } = list;
  const ask = () => new Operation(ROW_MS);
  const before = await world.call(ask(), "placeInList", serial);
  const hits = new Map<number, UndrawnRow>();
  const searched = new Set<number>();
  const drawn = (await world.call(ask(), "searchScreen", serial, wording)).hits;
  let [isWhole, hasCountedHits, hasGrown, mayGrow] = [false, false, false, true];
  const isCounting = () => drawn.length + hits.size > 0 && !hasCountedHits && list.rows <= MOST_COUNTED_ROWS;
  // How much of a short list is searched must not depend on how busy the machine is.
  let timeToSearch = list.rows <= MOST_ROWS_OF_A_SHORT_LIST ? new Operation(COUNT_MS) : time;
  let isLoaded = await scrollToStart(world, list);
  while (isLoaded && !isWhole && Math.max(timeToSearch.left, isCounting() ? timeToCount.left : 0) > 0) {
    const screen = await world.call(ask(), "searchScreen", serial, wording);
    for (const key of screen.keys) searched.add(key);
    const earlier = [...hits.values()].slice(-MOST_ON_A_SCREEN);
    for (const hit of screen.hits) {
      const same = earlier.findIndex((known) => isSameRow(known, hit));
      if (same >= 0) earlier.splice(same, 1);
      else if (!hits.get(hit.key)?.isWhole) hits.set(hit.key, hit);
    }
    const isAtEnd = !(await world.call(ask(), "advanceList", serial, "down"));
    if (isAtEnd && mayGrow && (needsEveryHit || hits.size === 0) && (await grows(page, world, list))) {
      // A feed may have no end.
      if (!hasGrown) timeToSearch = new Operation(Math.max(time.left, GROWN_MS));
      hasGrown = true;
    } else if (isAtEnd) {
      [hasCountedHits, mayGrow] = [hits.size > 0, false];
      isWhole = !(await world.call(ask(), "advanceList", serial, "right"));
      if (!isWhole) searched.clear();
      await world.call(ask(), "scrollList", serial, 0, (await world.call(ask(), "placeInList", serial)).left);
    }
    if (!isWhole) isLoaded = await awaitDrawing(world, list);
  }
  await scrollTo(world, list, before.top, before.left);
  const now = hasGrown ? await asItIsNow(world, list) : list;
  const unsearched = isWhole ? 0 : Math.max(now.rows - searched.size, 1);
  return { list: now, hits: hits.size > 0 ? [...hits.values()] : drawn, unsearched, hasCountedHits };
}

async function cellOf(
  world: World,
  list: LongList,
  row: UndrawnRow,
  words: string,
  column: string,
): Promise<Element | undefined> {
  const ask = () => new Operation(ROW_MS);
  await scrollTo(world, list, row.top, row.left);
  const { hits } = await world.call(ask(), "searchScreen", list.serial, { words });
  const key = hits.find((hit) => hit.texts.join() === row.texts.join())?.key;
  if (key === undefined) return undefined;
  if (row.left !== 0) await scrollTo(world, list, row.top, 0);
  return cellInRow(world, list, key, column);
}

/** From where the list is, to the right. */
async function cellInRow(world: World, list: LongList, key: number, column: string): Promise<Element | undefined> {
  const ask = () => new Operation(ROW_MS);
  for (let goesOn = true; goesOn; await world.awaitFrames(3, ask())) {
    if ((await world.call(ask(), "cellUnder", list.serial, key, column)) !== null) {
      // It has been scrolled to the middle, for which the grid may draw it anew.
      await world.awaitFrames(3, ask());
      const serial = await world.call(ask(), "cellUnder", list.serial, key, column);
      return serial === null ? undefined : { world, serial };
    }
    goesOn = await world.call(ask(), "advanceList", list.serial, "right");
  }
  return undefined;
}

/** Whether a row that is not drawn has the words. `note` tells of rows that there was no time for. */
export async function searchUndrawn(
  page: Page,
  words: string,
  needsAllRows: boolean,
): Promise<{ isThere: boolean; hasUnsearchedPages: boolean; note: string }> {
  const operation = new Operation(needsAllRows ? COUNT_MS : ROW_MS);
  const mostRows = needsAllRows ? MOST_COUNTED_ROWS : MOST_EXPECTED_ROWS;
  const world = await page.frames.top.world(operation);
  const sweeps: Sweep[] = [];
  for (const list of await world.call(operation, "longLists", null)) {
    const time = list.rows <= mostRows ? operation : new Operation(WORDS_MS);
    sweeps.push(await sweep(page, world, list, { wording: { words }, time }));
  }
  const hasUnsearchedPages = needsAllRows && (await world.call(operation.atLeast(WORDS_MS), "hasPagedTable"));
  const missed = needsAllRows && !hasUnsearchedPages && sweeps.length === 0 && (await missedRows(world, operation));
  return { isThere: sweeps.some(({ hits }) => hits.length > 0), hasUnsearchedPages, note: missed || noteOn(sweeps) };
}

function noteOn(sweeps: Sweep[]): string {
  return sweeps
    .filter(({ unsearched }) => unsearched > 0)
    .map(describeUnsearched)
    .join(", ");
}

/** For a ref in a row, and a column that is not drawn. */
async function seekColumn(page: Page, ref: Query, column: string, operation: Operation): Promise<Sought | undefined> {
  const [owner] = await resolve(page, [ref], operation);
  const [list] = owner ? await owner.world.call(operation, "longLists", owner.serial) : [];
  if (!owner || !list) return undefined;
  const { world, serial } = owner;
  const key = await world.call(operation, "keyOfRowWith", list.serial, serial);
  if (key === null) return undefined;
  await scrollTo(world, list, (await world.call(operation, "placeInList", list.serial)).top, 0);
  return { cell: await cellInRow(world, list, key, column) };
}

/** Brings the one row that the first words name into view. `drawn` is what the words have found as the page is. */
export async function seekRow(
  page: Page,
  { parts }: Query & { kind: "words" },
  drawn: Element | undefined,
  operation: Operation,
): Promise<Sought | undefined> {
  const [words, column] = [parts[0]?.words, parts.length === 2 ? parts[1]?.words : undefined];
  const ref = parts[0]?.selector;
  if (ref?.kind === "ref" && column !== undefined && !drawn) return seekColumn(page, ref, column, operation);
  const world = drawn?.world ?? (await page.frames.top.world(operation));
  const lists = words === undefined ? [] : await world.call(operation, "longLists", drawn?.serial ?? null);
  if (words === undefined || lists.length === 0) return undefined;
  const time = new Operation(parts.length > 1 && !drawn ? ROW_MS : WORDS_MS);
  const sweeps: Sweep[] = [];
  for (const list of lists)
    sweeps.push(await sweep(page, world, list, { wording: { words }, time, timeToCount: new Operation(COUNT_MS) }));
  const all = sweeps.flatMap(({ list, hits, hasCountedHits }) => hits.map((hit) => ({ list, hit, hasCountedHits })));
  const best = all.some(({ hit }) => hit.isWhole) ? all.filter(({ hit }) => hit.isWhole) : all;
  const [only, second] = best;
  if (second) {
    const listed = best.slice(0, MOST_LISTED).map(({ hit }) => `\n  ${describeRow(hit)}`);
    return {
      problem: `${quote(words)} fits ${best.length} rows, of which not all are drawn. Give more of one's words, or its ref:${listed.join("")}`,
    };
  }
  const note = noteOn(sweeps);
  if (!only) return { note };
  if (!only.hasCountedHits && note) {
    await scrollTo(world, only.list, only.hit.top, only.hit.left);
    return {
      problem: `${quote(words)} may fit several rows, since ${note}. This one is on the screen, so use its ref:\n  ${describeRow(only.hit)}`,
    };
  }
  const cell = column === undefined ? undefined : await cellOf(world, only.list, only.hit, words, column);
  if (!cell) await scrollTo(world, only.list, only.hit.top, only.hit.left);
  return { cell };
}
