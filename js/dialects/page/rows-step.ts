// The step `rows`: a table or a list, printed or written to a file.
import { printable, quote } from "../../core.js";
import { counted } from "../../counted.js";
import { alternativesIn, MAIN_LIST, narrowed, partsIn, targetOf } from "../../engine/locator/targets.js";
import { columnsOf } from "../../engine/rows/column-order.js";
import type { Pages, Row } from "../../engine/rows/rows.js";
import { isTitleOfGroup } from "../../engine/rows/shortfall.js";
import { withoutTyped } from "../../engine/secrets.js";
import { writeWhole } from "../../files.js";
import { groupBy } from "../../grouping.js";
import { fitOf, plainOf } from "../../injected/find/phrases.js";
import { loadPart } from "../../on-first-use.js";
import { StepSyntaxError } from "../../steps/parse.js";
import { enter } from "../binding.js";
import { locatorOn } from "./locator.js";
import { checkedPath, patternOf } from "./reading-steps.js";
import type { Outcome, StepContext } from "./step-context.js";

const MOST_ROWS = 1_000_000;
const ROWS_SHOWN_OF_A_FILE = 3;
const FEWEST_ROWS_TO_SHORTEN = 10;
const FEWEST_SPANNED = 3;
const LONGEST_REPEATED = 15;
const MOST_PAGES_LISTED = 6;
const NEXT = "add: next BUTTON";
const ADVICE = { pager: NEXT, fromLaterPage: NEXT, scrollOrPager: NEXT, limit: "add: --out FILE" };

function cellOf(text = ""): string {
  return /[|"[\p{C}]|^ego-native:/u.test(text) ? quote(text) : text;
}

/** Equal numbers, or two equal words, may well be a record. */
function spansAll(row: Row, names: string[]): boolean {
  const texts = names.map((name) => row[name]);
  return texts.length >= FEWEST_SPANNED && /\p{L}/u.test(texts[0] ?? "") && isTitleOfGroup(texts);
}

/** A cell that spans the last columns gives each of them its text, which is said once. */
function lineOfRow(texts: (string | undefined)[]): string {
  const last = texts.at(-1) ?? "";
  const start = texts.findLastIndex((text) => text !== last) + 1;
  const isSpan = texts.length - start >= FEWEST_SPANNED && last.length > LONGEST_REPEATED;
  return isSpan ? `${lineOf(texts.slice(0, start + 1))} [in the last ${texts.length - start} columns]` : lineOf(texts);
}

function lineOf(texts: (string | undefined)[]): string {
  return `| ${texts.map((text) => cellOf(text)).join(" | ")}`;
}

/** One line for the names and one for each row. What all of many rows have in a column is said once. */
function tableOf(rows: Row[], note: string): string {
  const [first = {}, all] = [rows[0], columnsOf(rows)];
  const isSame = (name: string) => rows.every((row) => (row[name] ?? "") === (first[name] ?? ""));
  const same = rows.length >= FEWEST_ROWS_TO_SHORTEN && !all.every(isSame) ? all.filter(isSame) : [];
  const names = all.filter((name) => !same.includes(name));
  const shared = same.map((name) => `${cellOf(name)} ${quote(first[name] ?? "")}`).join(" · ");
  const titles = new Set(rows.filter((row) => spansAll(row, all)));
  const body = rows.map((row) =>
    titles.has(row) ? `${lineOf([row[all[0] as string]])} [in all columns]` : lineOfRow(names.map((name) => row[name])),
  );
  const spanning = titles.size > 0 ? `, ${titles.size} with one text in all columns` : "";
  const lines = [lineOf(names), ...body];
  return [`[${note}${spanning}${shared && `. Each also has: ${shared}`}]`, ...(rows.length > 0 ? lines : [])].join(
    "\n",
  );
}

function textOf(row: Row): string {
  return Object.values(row).join(" ");
}

function rowsWithPhrase(words: string, rows: Row[]): Row[] {
  const pattern = patternOf(words);
  return rows.filter((row) => pattern.test(textOf(row)));
}

/** Whole words beat a part of one: "Paid" is not "Unpaid". Words that no row has as one phrase may be those of several cells. */
function rowsWith(words: string | undefined, rows: Row[]): Row[] {
  if (words === undefined) return rows;
  const withPhrase = rowsWithPhrase(words, rows);
  const hasWhole = (row: Row) =>
    partsIn(words).every((part) =>
      (alternativesIn(part) ?? [part]).some((one) => fitOf(plainOf(textOf(row)), plainOf(one))),
    );
  const withWhole = withPhrase.filter(hasWhole);
  if (withWhole.length > 0) return withWhole;
  if (withPhrase.length > 0 || /\||>>/.test(words)) return withPhrase;
  const each = words.trim().split(/\s+/).map(plainOf);
  return rows.filter((row) => {
    const text = plainOf(textOf(row));
    return each.every((word) => fitOf(text, word));
  });
}

/** The next step may act on a row that was found, so the table is left at its page. Says where the others are. */
async function showFirstOf(kept: Set<Row>, read: Row[], pages: Pages): Promise<string> {
  const numbers = read.flatMap((row, at) => (kept.has(row) ? pages.pageOf(at) : []));
  const shown = await pages.show(numbers[0] ?? 1);
  if (numbers.every((number) => number === shown)) return "";
  const counts = [...groupBy(numbers, (number) => [number])].map(
    ([number, { length }]) => `${length} on page ${number}`,
  );
  const listed = counts.length > MOST_PAGES_LISTED ? [...counts.slice(0, MOST_PAGES_LISTED), "…"] : counts;
  return `\n[${listed.join(", ")}. Page ${shown} is shown]`;
}

export async function readRows({ binding, step }: StepContext, ...operands: string[]): Promise<Outcome> {
  const { out, with: words } = step.flags;
  if (out && !/\.(csv|json)$/i.test(out)) throw new StepSyntaxError("the file of rows must end in .csv or .json");
  const path = out && (await checkedPath(binding, out));
  const isPaged = operands.at(-2) === "next";
  const [target] = isPaged ? operands.slice(0, -2) : operands;
  const list = locatorOn(binding, target === undefined ? MAIN_LIST : narrowed(targetOf(target), "list"));
  const next = isPaged ? locatorOn(binding, narrowed(targetOf(operands.at(-1) as string), "control")) : undefined;
  const forAll = path || words ? { scroll: true, next: next ?? (true as const), limit: MOST_ROWS + 1 } : {};
  const countOf = (kept: Row[], read: Row[]) => {
    if (!words) return counted(read.length, "row");
    const inPart = rowsWithPhrase(words, read).length - kept.length;
    const rest = inPart > 0 ? `, without ${inPart} where it is only part of a word` : "";
    return `${kept.length} of ${counted(read.length, "row")}${rest}`;
  };
  let places = "";
  const printed = (read: Row[]) => {
    const kept = rowsWith(words, read);
    return tableOf(kept, countOf(kept, read)) + places;
  };
  const afterPaging = async (read: Row[], pages: Pages) => {
    if (words) places = await showFirstOf(new Set(rowsWith(words, read)), read, pages);
  };
  const options = { scroll: !isPaged, next, advice: ADVICE, afterPaging, ...forAll };
  const read = await list.rows(options).catch((error: Error & { rows?: Row[] }) => {
    if (!error.rows) throw error;
    if (path)
      throw new Error(
        `${error.message}\n${printable(path)} was not written, since only ${error.rows.length} rows were read`,
      );
    throw Object.assign(new Error(error.message), { printed: printed(error.rows) });
  });
  if (read.length > MOST_ROWS)
    throw new Error(`it has more than ${MOST_ROWS} rows${path ? ", so no file was written" : ""}`);
  if (!path)
    return {
      text: await enter(binding, "passive", {}, (tab, operation) => withoutTyped(tab, printed(read), operation)),
    };
  const rows = rowsWith(words, read);
  const isJson = /json$/i.test(path);
  writeWhole(path, isJson ? `${JSON.stringify(rows, null, 1)}\n` : (await loadPart("table-file")).csvOf(rows));
  return { text: tableOf(rows.slice(0, ROWS_SHOWN_OF_A_FILE), `wrote ${countOf(rows, read)} to ${printable(path)}`) };
}
