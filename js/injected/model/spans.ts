// Puts a table's cells into their columns, whatever they span.

export interface Spanning<T> {
  cell: T;
  columns: number;
  rows: number;
  /** Its column, from 0, where the page says so. */
  start?: number;
}

export interface SpanningRow<T> {
  cells: Spanning<T>[];
  /** No cell spans from one group of rows into the next. */
  group: unknown;
}

export const MOST_COLUMNS = 1000;

interface Placed<T> {
  cell: T;
  start: number;
  end: number;
  lastRow: number;
}

/** A cell is in each place that it covers. A column in which no cell begins is left out, as are those past the limit. */
export function resolveSpans<T>(rows: SpanningRow<T>[]): { grid: (T | undefined)[][]; isCut: boolean } {
  const starts = new Set<number>();
  let above: Placed<T>[] = [];
  const placedRows = rows.map(({ cells, group }, row) => {
    const reaching = group === rows[row - 1]?.group ? above.filter(({ lastRow }) => lastRow >= row) : [];
    const placed = [...reaching];
    let [column, next] = [0, 0];
    for (const { cell, columns, rows: height, start } of cells) {
      for (; (reaching[next]?.start ?? Infinity) <= column; next++) column = Math.max(column, reaching[next]?.end ?? 0);
      column = start ?? column;
      starts.add(column);
      placed.push({ cell, start: column, end: (column += columns), lastRow: row + height - 1 });
    }
    return (above = placed.toSorted((a, b) => a.start - b.start).slice(0, MOST_COLUMNS));
  });
  const columns = [...starts].toSorted((a, b) => a - b).slice(0, MOST_COLUMNS);
  const grid = placedRows.map((placed) => {
    let at = 0;
    return columns.map((column) => {
      while ((placed[at]?.end ?? Infinity) <= column) at++;
      return (placed[at]?.start ?? Infinity) <= column ? placed[at]?.cell : undefined;
    });
  });
  return { grid, isCut: starts.size > MOST_COLUMNS };
}
