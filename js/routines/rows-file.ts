// The rows of `repeat --each`, from a file as a spreadsheet or a program has saved it. All are checked here.
import { parse } from "csv-parse/sync";
import { messageOf, quote } from "../core.js";
import { parseWithDigits } from "../exact-json.js";
import { type Routine, RoutineError, type Values } from "./routine.js";

const fs = process.getBuiltinModule("node:fs");

export interface Row {
  /** As a spreadsheet numbers it, or its place in a JSON list. */
  number: number;
  values: Values;
}

type Cells = { number: number; cells: Record<string, unknown> };

const LARGEST_MB = 20;
const DELIMITERS = [",", ";", "\t", "|"];
const TOTAL = /^\s*((grand |sub)?totals?|sum|summe|gesamt|totale|totaal|合计|合計):?\s*$/i;
const MOST_TITLE_ROWS = 20;

const plain = (name: string) =>
  name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "");

function tableIn(bytes: Buffer, delimiter: string, to?: number): string[][] {
  const lineEnds = ["\r\n", "\n", "\r"];
  return parse(bytes, {
    bom: true,
    delimiter,
    to,
    relax_column_count: true,
    relax_quotes: true,
    record_delimiter: lineEnds,
  });
}

/** The header is the first row that names all that is wanted, under the delimiter that gives it the most cells. */
function headerIn(bytes: Buffer, wanted: string[]): { delimiter: string; at: number; names: string[] } {
  const starts = DELIMITERS.flatMap((delimiter) => {
    try {
      return tableIn(bytes, delimiter, MOST_TITLE_ROWS).map((names, at) => ({ delimiter, at, names }));
    } catch {
      return [];
    }
  });
  const lacking = ({ names }: { names: string[] }) => wanted.filter((name) => !names.map(plain).includes(plain(name)));
  const [best] = starts.toSorted(
    (a, b) => lacking(a).length - lacking(b).length || a.at - b.at || b.names.length - a.names.length,
  );
  if (best && lacking(best).length === 0) return best;
  tableIn(bytes, ",");
  throw new Error(
    `no header names ${lacking(best ?? { names: [] }).join(" and ")}. It has: ${quote(best?.names.join(", ").slice(0, 200) ?? "")}`,
  );
}

function cellsInCsv(bytes: Buffer, wanted: string[]): Cells[] {
  const { delimiter, at, names } = headerIn(bytes, wanted);
  const twice = wanted.find((name) => names.filter((one) => plain(one) === plain(name)).length > 1);
  if (twice) throw new Error(`two columns are called ${twice}`);
  // A single column has no delimiter, so a comma there is a part of the value.
  return tableIn(bytes, names.length === 1 ? "\u001f" : delimiter).flatMap((texts, index) => {
    const isHeader = texts.map(plain).join() === names.map(plain).join();
    if (index <= at || isHeader || texts.every((text) => text.trim() === "")) return [];
    if (texts.slice(names.length).some((text) => text.trim() !== ""))
      throw new Error(
        `row ${index + 1} has more cells than the header. Quote a value that has ${quote(delimiter)} in it`,
      );
    const cellOf = (column: number) => (names[column]?.startsWith(" ") ? texts[column]?.trimStart() : texts[column]);
    return { number: index + 1, cells: Object.fromEntries(names.map((name, column) => [name, cellOf(column)])) };
  });
}

function cellsInJson(bytes: Buffer): Cells[] {
  const list = parseWithDigits(new TextDecoder().decode(bytes));
  if (!Array.isArray(list) || !list.every((row) => typeof row === "object" && row && !Array.isArray(row)))
    throw new Error('it must be a list of objects, as in [{"sku": "TEA-7"}]');
  return list.map((cells, at) => ({ number: at + 1, cells }));
}

function valuesOf({ number, cells }: Cells, wanted: string[], optional: string[], given: Values): Values {
  const byName = new Map(Object.entries(cells).map(([name, cell]) => [plain(name), cell]));
  const both = Object.keys(given).find((name) => byName.has(plain(name)));
  if (both) throw new Error(`${both} is both one of its columns and given in the command`);
  const valueOf = (name: string) => {
    const cell = byName.get(plain(name)) ?? "";
    if (typeof cell === "object") throw new Error(`in row ${number}, ${name} is no text`);
    const text = String(cell);
    if (text.trim() === "" && !optional.includes(name))
      throw new Error(
        `row ${number} has no ${name}. If it may be empty, write ${name}? among the routine's parameters`,
      );
    if (text.includes("\uFFFD")) throw new Error(`row ${number} is not in UTF-8. Save the file as "CSV UTF-8"`);
    return text;
  };
  return { ...given, ...Object.fromEntries(wanted.map((name) => [name, valueOf(name)])) };
}

/** `given` holds for every row. */
export function rowsInFile(path: string, { parameters, optional }: Routine, given: Values): Row[] {
  const wanted = parameters.filter((name) => !Object.hasOwn(given, name));
  try {
    if (wanted.length === 0) throw new Error("the routine has no parameter left for it to give");
    if (fs.statSync(path).size > LARGEST_MB << 20) throw new Error(`it is larger than ${LARGEST_MB} MB`);
    if (/\.(xlsx?|ods|numbers)$/i.test(path)) throw new Error('it is a workbook. Save it as "CSV UTF-8"');
    const bytes = fs.readFileSync(path);
    const rows = /\.json$/i.test(path) ? cellsInJson(bytes) : cellsInCsv(bytes, wanted);
    const last = rows.at(-1);
    if (!last) throw new Error("it has no rows");
    if (rows.length > 1 && TOTAL.test(String(Object.values(last.cells).find(Boolean))))
      throw new Error(
        `row ${last.number} looks like a total. Take it out, or if it is a row like the others, move it up`,
      );
    return rows.map((row) => ({ number: row.number, values: valuesOf(row, wanted, optional, given) }));
  } catch (error) {
    throw new RoutineError(`nothing was done, because of ${path}: ${messageOf(error)}`);
  }
}
