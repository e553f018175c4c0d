// Finds the tables among the lines of a PDF's page, so that an empty cell keeps its place and a wrapped one its row.

/** From the top left corner. `y` is that of its base line. */
export interface Piece {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  /** How many quarter turns its text is from upright. Its place is that on the page turned to read it. */
  turns?: number;
}

type Line = Piece[];

export interface Column {
  left: number;
  right: number;
  /** The lines that have a cell in it. */
  lines: Set<number>;
}

const LEAST_COLUMNS = 3;
/** These are in ems. */
const WIDEST_ROW_GAP = 4;
const WRAP_GAP = 1.5;

const overlaps = (column: Column, { x, width }: Piece) => x < column.right && x + width > column.left;
const yOf = (line: Line | undefined) => line?.[0]?.y ?? Infinity;

/** The columns of the lines from `start`, as far as they keep to them. */
function columnsFrom(lines: Line[], start: number): { columns: Column[]; end: number } {
  const columns: Column[] = [];
  let end = start;
  for (; end < lines.length; end++) {
    const line = lines[end] as Line;
    const gap = end === start ? 1 : (yOf(line) - yOf(lines[end - 1])) / (line[0] as Piece).size;
    const met = line.map((part) => columns.filter((column) => overlaps(column, part)));
    const isInLine = met.every(({ length }) => length < 2) && new Set(met.flat()).size === met.flat().length;
    if (gap <= 0 || gap > WIDEST_ROW_GAP || !isInLine || (end > start && met.flat().length === 0 && line.length < 2))
      break;
    for (const [at, { x, width }] of line.entries()) {
      const column = met[at]?.[0] ?? { left: x, right: x + width, lines: new Set<number>() };
      if (column.lines.size === 0) columns.push(column);
      Object.assign(column, { left: Math.min(column.left, x), right: Math.max(column.right, x + width) });
      column.lines.add(end);
    }
  }
  return { columns: columns.toSorted((one, other) => one.left - other.left), end };
}

/** A header may stand at the left of its column, and the amounts under it at the right. */
function withHeadersJoined(columns: Column[], header: number): Column[] {
  const joined: Column[] = [];
  for (const column of columns) {
    const last = joined.at(-1);
    if (last?.lines.has(header) && last.lines.size === 1 && !column.lines.has(header))
      Object.assign(last, { right: column.right, lines: new Set([header, ...column.lines]) });
    else joined.push(column);
  }
  return joined;
}

function inColumns(line: Line, columns: Column[]): Line {
  return columns.map((column) => line.find((part) => overlaps(column, part)) ?? { ...(line[0] as Piece), text: "" });
}

/** A line with few cells, which is nearer to a full one than rows are to each other, is a part of that row. */
function withWrapsJoined(rows: Line[]): Line[] {
  const counts = rows.map((row) => row.filter(({ text }) => text).length);
  const isFull = (at: number) => (counts[at] ?? 0) * 2 > (rows[0] as Line).length;
  const gapAbove = (at: number) => (rows[at] && rows[at - 1] ? yOf(rows[at]) - yOf(rows[at - 1]) : Infinity);
  const pitch = Math.min(...rows.map((_, at) => (isFull(at) && isFull(at - 1) ? gapAbove(at) : Infinity)));
  const joined: Line[] = [];
  let hasFull = false;
  for (const [at, row] of rows.entries()) {
    const isNear = gapAbove(at) < Math.min(pitch - 1, WRAP_GAP * (row[0] as Piece).size);
    const last: Line | undefined = isNear && !(hasFull && isFull(at)) ? joined.pop() : undefined;
    hasFull = isFull(at) || (last !== undefined && hasFull);
    const join = (cell: Piece, column: number) => ({
      ...cell,
      text: `${last?.[column]?.text ?? ""} ${cell.text}`.trim(),
    });
    joined.push(row.map(join));
  }
  return joined;
}

/** A table that goes on from the page before may have no header here, and nothing in some of its columns. */
function continued(columns: Column[], earlier: Column[]): Column[] | undefined {
  const homes = columns.map(({ left, right }) => earlier.filter((one) => left < one.right && right > one.left));
  if (homes.some(({ length }) => length !== 1) || new Set(homes.flat()).size < columns.length) return undefined;
  return earlier.map((column) => {
    const own = columns[homes.findIndex(([home]) => home === column)] ?? column;
    return { ...own, left: Math.min(own.left, column.left), right: Math.max(own.right, column.right) };
  });
}

/** `earlier` are the columns of the last table on the page before. It also returns this page's. */
export function withTables(lines: Line[], earlier: Column[]): { lines: Line[]; columns: Column[] } {
  const result: Line[] = [];
  let latest: Column[] | undefined;
  for (let start = 0; start < lines.length;) {
    const found = (lines[start] as Line).length >= LEAST_COLUMNS ? columnsFrom(lines, start) : undefined;
    const end = found?.end ?? start + 1;
    const own = lines.slice(start, end);
    const seen = withHeadersJoined(found?.columns ?? [], start);
    const kept = found && !latest ? continued(seen, earlier) : undefined;
    const columns = kept ?? seen;
    const isTable = own.length > 1 || kept !== undefined;
    const rows = isTable ? withWrapsJoined(own.map((line) => inColumns(line, columns))) : own;
    // What has only a first cell is a caption or a note.
    for (const row of rows) result.push(row.slice(1).some(({ text }) => text) ? row : row.slice(0, 1));
    if (isTable) latest = columns;
    start = end;
  }
  return { lines: result, columns: latest ?? [] };
}
