// `locator.rows()`: a table or a list as objects, scrolled and paged to its end.
import { expectBoolean, expectCount, notify, printable } from "../../core.js";
import type { Fields } from "../../injected/views/rows/names.js";
import type { DrawnRow } from "../../injected/views/rows/reading.js";
import { refuse, type Subject } from "../locator/act.js";
import { wordsIn } from "../locator/targets.js";
import type { SelectorChain } from "../locator/selector.js";
import { alignedFields } from "./alignment.js";
import { DrawnList } from "./drawn-list.js";
import { RowReader } from "./row-reader.js";
import { type Advice, ADVICE_FOR_SCRIPTS, shortfallOf } from "./shortfall.js";

export interface RowsOptions {
  /** Scrolls a virtual or an endless list from its start to its end. */
  scroll?: boolean;
  /** The button that leads to the next page, or loads more. With true, it is that of the list's own pager, if there is one. */
  next?: SelectorChain | true;
  limit?: number;
  /** Returns the rows that could be read, where they are not all. */
  partial?: boolean;
  /** For a dialect whose users ask for more in other words. */
  advice?: Advice;
  /** With it, reading begins at the first page. It gets all rows, and may turn to the page that is to stay. */
  afterPaging?: (rows: Row[], pages: Pages) => Promise<void>;
}

export type Pages = Pick<RowReader, "pageOf" | "show">;

export type Row = Record<string, string>;

const USUAL_LIMIT = 10_000;

function objectsOf(all: Fields[]): Row[] {
  return all.map((fields) => Object.fromEntries(fields));
}

/** The rows are not enumerable, or printing the error would print them all. */
function withRows(error: Error, read: DrawnRow[], ending = ""): Error {
  const { message, stack } = error;
  error.message += ending;
  error.stack = stack?.replace(message, () => error.message);
  return Object.defineProperty(error, "rows", { value: objectsOf(alignedFields(read)) });
}

export async function rows(subject: Subject, options: RowsOptions): Promise<Row[]> {
  const { scroll = false, next, limit = USUAL_LIMIT, partial = false, advice = ADVICE_FOR_SCRIPTS } = options;
  expectBoolean("partial", partial);
  const isLimitGiven = options.limit !== undefined;
  const list = new DrawnList(
    subject,
    expectBoolean("scroll", scroll),
    expectCount("limit", limit, 1) - Number(isLimitGiven),
  );
  const reader = new RowReader(list, next);
  try {
    await reader.readAll(options.afterPaging !== undefined);
  } catch (error) {
    const read = reader.rows.slice(0, limit);
    throw error instanceof Error && read.length > 0
      ? withRows(error, read, advice.onPart?.(read.length, false))
      : error;
  }
  const { latest, firstPaging = {}, breakdown } = list;
  const read = reader.rows.slice(0, limit);
  const shortfall = shortfallOf({
    rows: read,
    isCut: reader.rows.length > limit,
    isEnough: isLimitGiven && read.length === limit,
    isPastTotal: reader.isPastTotal,
    latest,
    firstPaging,
    breakdown,
    scrolls: scroll,
    next: list.next && {
      name: list.next.name,
      isFound: reader.hasFoundNext,
      isWords: Boolean(wordsIn(list.next)),
    },
    advice,
  });
  if (shortfall && !partial)
    throw withRows(refuse("read all rows of", subject, shortfall), read, advice.onPart?.(read.length, true));
  if (shortfall && breakdown) notify(`rows() of ${subject.chain.name} may lack rows: ${printable(breakdown)}`);
  const all = objectsOf([...alignedFields(read), ...reader.sums, ...latest.footers].slice(0, limit));
  await options.afterPaging?.(all, reader).catch((error: unknown) => {
    throw error instanceof Error ? withRows(error, read) : error;
  });
  return all;
}
