// Rows as the text of a file.
import { stringify } from "csv-stringify/sync";
import { columnsOf } from "../engine/rows/column-order.js";
import type { Row } from "../engine/rows/rows.js";

const LIKE_A_FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
const SIGNED_NUMBER = /^(-\p{Sc}?\d[\d.,'\u00a0 ]*(e[-+]?\d+)?|\+\d[\d.,]*) ?[%\p{Sc}]?$/iu;

/** A spreadsheet takes a cell for text after an apostrophe. */
function asCell(text = ""): string {
  return LIKE_A_FORMULA.test(text) && !SIGNED_NUMBER.test(text) && text !== "-" ? `'${text}` : text;
}

export function csvOf(rows: Row[]): string {
  const names = columnsOf(rows);
  const records = [names, ...rows.map((row) => names.map((name) => (Object.hasOwn(row, name) ? row[name] : "")))];
  // Without the mark, Excel does not read UTF-8.
  return stringify(
    records.map((cells) => cells.map(asCell)),
    { bom: true, record_delimiter: "windows", quoted_match: /[;\t\n\r]/ },
  );
}
