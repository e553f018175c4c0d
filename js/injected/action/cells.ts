// A grid's cell that is being edited. The grid may draw it anew, so it is known by its place.
import { isTextField } from "../model/controls.js";
import { serialOf } from "../model/nodes.js";
import { columnHeaderOf, ROWS, tableOf, wholeRowsOf } from "../model/tables.js";
import { focusedElement } from "../model/tree.js";
import { isInSight, overlaps } from "../model/visibility.js";
import type { Serial } from "../types.js";
import { cellText, headerText } from "../views/rows/cells.js";

let edited: {
  cell: Element;
  grid: Element | null;
  row: string | null | undefined;
  column: string;
  box: DOMRect;
  others: string[];
};

function columnOf(cell: Element): string {
  const header = columnHeaderOf(cell);
  return header ? headerText(header) : (cell.ariaColIndex ?? "");
}

export function beginCell(cell: Element): void {
  const grid = tableOf(cell);
  const own = (grid ? wholeRowsOf(grid) : []).find(({ cells }) => cells.includes(cell))?.cells ?? [];
  const others = own.filter((one) => one !== cell).map(cellText);
  edited = {
    cell,
    grid,
    row: cell.closest(ROWS)?.ariaRowIndex,
    column: columnOf(cell),
    box: cell.getBoundingClientRect(),
    others,
  };
}

/** The field that the grid has opened on the cell. A grid also keeps the focus in a field that nobody sees. */
export function editorOfCell(): Serial | null {
  const field = focusedElement();
  if (!field || !isTextField(field) || !isInSight(field, 4)) return null;
  const box = edited.cell.isConnected ? edited.cell.getBoundingClientRect() : edited.box;
  return overlaps(field.getBoundingClientRect(), box) ? serialOf(field) : null;
}

/** What the cell says now, also where a new order has moved its row. Null if that row is no longer drawn. */
export function readCell(): string | null {
  const { cell, grid, row, column, others } = edited;
  const rows = (grid?.isConnected ? wholeRowsOf(grid) : []).filter(({ isHeading }) => !isHeading);
  const likeness = rows.map(
    ({ cells }) => cells.filter((one) => columnOf(one) !== column && others.includes(cellText(one))).length,
  );
  const most = Math.max(...likeness);
  const likest = rows.filter((_, at) => likeness[at] === most && most * 2 >= others.length);
  const own =
    likest.find(({ element, cells }) => (row ? element.ariaRowIndex === row : cells.includes(cell))) ?? likest[0];
  const present = own?.cells.find((one) => (column ? columnOf(one) === column : one === cell));
  return present ? cellText(present) : null;
}
