// Whether the rows that were read are all of a list, and if not, why.
import { quote } from "../../core.js";
import { FAILURE, saysBusy } from "../../injected/lexicon/words.js";
import type { Paging } from "../../injected/views/rows/pager.js";
import type { DrawnRow, RowsReading } from "../../injected/views/rows/reading.js";

export interface Outcome {
  /** No more than the limit. */
  rows: DrawnRow[];
  /** The list has more rows than the limit. */
  isCut: boolean;
  /** The caller's own limit is reached. */
  isEnough: boolean;
  /** The stated total is about all pages, and they have given more rows. */
  isPastTotal: boolean;
  latest: RowsReading;
  /** What the pager said before any page was turned. */
  firstPaging: Paging;
  /** Why paging or scrolling ended, unless it was at a plain end. */
  breakdown?: string;
  scrolls: boolean;
  /** The selector of the pager's button, and whether it has matched anything. */
  next?: { name: string; isFound: boolean; isWords: boolean };
  advice: Advice;
}

/** How the caller asks for more, in its own dialect. */
export interface Advice {
  pager: string;
  fromLaterPage: string;
  scrollOrPager: string;
  limit: string;
  /** What the error says of the rows that were read. */
  onPart?: (count: number, mayTakePart: boolean) => string;
}

export const ADVICE_FOR_SCRIPTS: Advice = {
  pager: "pass { next: selector } with the pager's button",
  fromLaterPage: "go to the first, and pass { next: selector } with the pager's button",
  scrollOrPager: "pass { scroll: true } or { next: selector }",
  limit: "pass a higher { limit }",
  onPart: (count, mayTakePart) =>
    `\nerror.rows has the ${count === 1 ? "1 row" : `${count} rows`} read so far${mayTakePart ? ". To take only what can be read, pass { partial: true }" : ""}`,
};

export function isPlaceholder({ fields }: DrawnRow): boolean {
  return fields.every(([, text]) => saysBusy(text) || !/[\p{L}\p{N}]/u.test(text));
}

export function saysLoading(row: DrawnRow): boolean {
  const texts = row.fields.map(([, text]) => text);
  // In a row of data, "Running…" is a status.
  return texts.some((text) => /^loading(…|\.{3})$/i.test(text)) || (isPlaceholder(row) && texts.some(saysBusy));
}

export function isLoading({ message = "", isBusy }: RowsReading): boolean {
  return Boolean(isBusy) || saysBusy(message);
}

/** One cell across the table, which the page's count may leave out. */
export function isTitleOfGroup(texts: (string | undefined)[]): boolean {
  return texts.length > 1 && texts.every((text) => text === texts[0]);
}

function pagerShortfall({ latest, firstPaging, next, advice }: Outcome): string | undefined {
  const { more, page = 1, pages = 1, isLast } = latest.paging ?? {};
  const sign =
    page < pages ? `this is page ${page} of ${pages}` : !isLast && more && `there is a pager, with ${quote(more)}`;
  if (next && !next.isFound && sign) return `${next.name} matches nothing, but ${sign}`;
  if (next && page < pages) return `${next.name} leads no further, but ${sign}`;
  if (!next && sign) return `${sign}. For all pages, ${advice.pager}`;
  const first = firstPaging.page ?? 1;
  if (first > 1) return `it began at page ${first}. For all pages, ${advice.fromLaterPage}`;
  // A pager may leave its buttons enabled at its ends, so with `next` this says nothing.
  const earlier = !next && firstPaging.page === undefined && firstPaging.earlier;
  return earlier ? `there is a pager, with ${quote(earlier)}. For all pages, ${advice.fromLaterPage}` : undefined;
}

export function shortfallOf(outcome: Outcome): string | undefined {
  const { rows, isCut, isEnough, isPastTotal, latest, breakdown, scrolls, next, advice } = outcome;
  const { total, lacksColumns, message = "" } = latest;
  const waiting = rows.filter(saysLoading).length;
  if (waiting > 0) return `${waiting} of its rows still say that they are loading`;
  if (lacksColumns)
    return "it has columns that the page does not draw, or draws apart from it. A wider viewport may show them";
  if (isEnough) return undefined;
  if (isCut) return `it has more rows than the default limit of ${rows.length}. For more, ${advice.limit}`;
  const records = rows.filter(({ fields }) => !isTitleOfGroup(fields.map(([, text]) => text))).length;
  if (total === records && !isLoading(latest)) return undefined;
  const stated = total !== undefined && total > rows.length ? `the page states ${total} rows` : undefined;
  const cause =
    breakdown ??
    (isLoading(latest) ? "it is still loading" : FAILURE().test(message) ? `it says ${quote(message)}` : undefined);
  if (cause) return stated ? `${cause}, and ${stated}` : cause;
  if (isPastTotal && total !== undefined && records > total)
    return `its pages gave ${records} rows, but the page states ${total}. Some may be of another list`;
  const paged = pagerShortfall(outcome);
  if (paged) return stated ? `${stated}, and ${paged}` : paged;
  if (stated && next && !next.isFound) return `${stated}, and ${next.name} matches nothing`;
  if (stated) return next ? stated : `${stated}. For all, ${scrolls ? advice.pager : advice.scrollOrPager}`;
  // Words for a pager that we do not know may be a wrong guess.
  if (next?.isWords && !next.isFound && total === undefined)
    return `${next.name} matches nothing, so only this page was read. If the list has no other, leave out next`;
  return latest.isVirtual && !scrolls ? "it draws only the rows in view. For all, pass { scroll: true }" : undefined;
}
