// Joins the readings of a grid that draws only the columns in view.
import { COLUMN_MARK, numbered } from "../../injected/views/rows/names.js";
import type { DrawnRow } from "../../injected/views/rows/reading.js";

/** Each pass has read all rows, in other columns. Undefined if they are not of the same rows. */
export function joinColumns(passes: DrawnRow[][]): DrawnRow[] | undefined {
  const [first = []] = passes;
  if (passes.some(({ length }) => length !== first.length)) return undefined;
  const seen = [...new Set(passes.flatMap((rows) => rows.flatMap(({ fields }) => fields.map(([name]) => name))))];
  const indexOf = (name: string) => Number(name.split(COLUMN_MARK)[1]);
  const columns = seen.every(indexOf) ? seen.toSorted((one, other) => indexOf(one) - indexOf(other)) : seen;
  const names = numbered(columns.map((column) => [column.split(COLUMN_MARK)[0] as string, column]));
  let isSame = true;
  const rows = first.map((row, at) => {
    const pieces = passes.map((pass) => pass[at] as DrawnRow);
    isSame &&= pieces.every(({ index }) => index === row.index);
    const texts = new Map(pieces.flatMap(({ fields }) => fields));
    return { ...row, fields: names.map(([name, column]): [string, string] => [name, texts.get(column) ?? ""]) };
  });
  return isSame ? rows : undefined;
}
