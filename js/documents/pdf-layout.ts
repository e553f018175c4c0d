// Puts the pieces of text on a PDF's page into reading order.
import { groupBy } from "../grouping.js";
import { type Column, type Piece, withTables } from "./pdf-tables.js";

/** Its parts have a wide gap between them, as cells and columns do. */
type Line = Piece[];

/** These are in ems. */
const WORD_GAP = 0.15;
const CELL_GAP = 1;
const PARAGRAPH_GAP = 1.7;
const HEADING_SIZE = 1.2;
const SCRIPT_SIZE = 0.9;
const SMALLEST_SCRIPT = 0.45;
const FARTHEST_SCRIPT = 0.7;
const SHORTEST_PROSE = 20;
const BAND_POINTS = 12;
const LEAST_PROSE_LINES = 3;
const MOST_GUTTERS = 6;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

const rightOf = ({ x, width }: Piece) => x + width;

function joined(line: Line): Line {
  const parts: Line = [];
  for (const piece of line.toSorted((one, other) => one.x - other.x)) {
    const last = parts.at(-1);
    const gap = last ? (piece.x - rightOf(last)) / Math.max(piece.size, last.size) : Infinity;
    // Some writers make text bold by drawing it twice.
    if (last?.text === piece.text && Math.abs(piece.x - last.x) < piece.size / 4) continue;
    if (!last || gap > CELL_GAP) {
      parts.push({ ...piece });
      continue;
    }
    const texts = RIGHT_TO_LEFT.test(last.text + piece.text) ? [piece.text, last.text] : [last.text, piece.text];
    last.text = texts.join(gap > WORD_GAP ? " " : "").replace(/ {2,}/g, " ");
    last.width = Math.max(rightOf(piece), rightOf(last)) - last.x;
  }
  return parts;
}

/** A small piece that touches a larger one, above or below its base line, belongs to that line. */
function withScriptsInLine(pieces: Piece[]): Piece[] {
  const bandOf = ({ y }: Piece) => Math.floor(y / BAND_POINTS);
  const bands = groupBy(pieces, (piece) => [bandOf(piece)]);
  const largest = pieces.reduce((most, { size }) => Math.max(most, size), 0);
  return pieces.map((piece) => {
    if (piece.size >= largest * SCRIPT_SIZE) return piece;
    const carries = (other: Piece) =>
      piece.size < other.size * SCRIPT_SIZE &&
      piece.size > other.size * SMALLEST_SCRIPT &&
      Math.abs(piece.y - other.y) < other.size * FARTHEST_SCRIPT &&
      Math.min(Math.abs(piece.x - rightOf(other)), Math.abs(other.x - rightOf(piece))) < other.size / 2;
    const base = [0, 1, -1]
      .flatMap((offset) => bands.get(bandOf(piece) + offset)?.filter(carries) ?? [])
      .toSorted((one, other) => one.x - other.x)[0];
    if (!base) return piece;
    // Else 10⁶ would read as 106.
    const isPower = base.y - piece.y > base.size / 5 && base.x < piece.x && /^[-−+]?\d/.test(piece.text);
    return { ...piece, y: base.y, text: isPower ? `^${piece.text}` : piece.text };
  });
}

function linesOf(pieces: Piece[]): Line[] {
  const lines: Line[] = [];
  let main: Piece | undefined;
  for (const piece of pieces.toSorted((one, other) => one.y - other.y)) {
    const isLevel = main && piece.y - main.y < Math.max(piece.size, main.size) / 2;
    if (isLevel) lines.at(-1)?.push(piece);
    else lines.push([piece]);
    if (!isLevel || piece.size > (main?.size ?? 0)) main = piece;
  }
  return lines.map(joined);
}

/** Most of its lines are long, and run on into the next, which the cells of a table do not. */
function isProse(parts: Piece[]): boolean {
  const widest = Math.max(...parts.map(({ width }) => width));
  const full = parts.filter(({ text, width }) => text.length >= SHORTEST_PROSE && width > widest * 0.75);
  const runOn = parts.filter(({ text }) => /^[^\p{Lu}\p{N}]/u.test(text));
  return full.length >= LEAST_PROSE_LINES && full.length * 2 > parts.length && runOn.length * 4 >= parts.length;
}

/** The places at which most parts begin, other than the first of a line. */
function guttersIn(lines: Line[]): number[] {
  const counts = new Map<number, number>();
  for (const { x } of lines.flat()) counts.set(Math.floor(x), (counts.get(Math.floor(x)) ?? 0) + 1);
  const common = [...counts].filter(([, count]) => count >= LEAST_PROSE_LINES).toSorted((a, b) => b[1] - a[1]);
  return common
    .slice(0, MOST_GUTTERS)
    .map(([x]) => x - 1)
    .toSorted((one, other) => one - other);
}

/** Two columns whose paragraphs all begin side by side are a table, with a row for each pair. */
function asPairs(lines: Line[], gutter: number): Line[] | undefined {
  const gaps = lines.map((line, at) => (line[0] as Piece).y - (lines[at - 1]?.[0]?.y ?? -Infinity));
  const pitch = Math.min(...gaps);
  const starts = gaps.flatMap((gap, at) => (gap > pitch * 1.2 ? at : []));
  const rows = starts.map((start, at) => lines.slice(start, starts[at + 1]));
  const isPair = ([first]: Line[]) => first?.length === 2 && first.every(({ text }) => /^[^\p{Ll}]/u.test(text));
  if (rows.length < LEAST_PROSE_LINES || !rows.every(isPair)) return undefined;
  const cellOf = (parts: Piece[]) => ({ ...(parts[0] as Piece), text: parts.map(({ text }) => text).join(" ") });
  return rows.map((row) => [true, false].map((isLeft) => cellOf(row.flat().filter(({ x }) => x < gutter === isLeft))));
}

/** Columns of prose are read one after the other, and all else line by line. */
function inReadingOrder(lines: Line[]): Line[] {
  for (const gutter of guttersIn(lines)) {
    const crosses = (line: Line) => line.some((part) => part.x < gutter && rightOf(part) > gutter);
    for (let start = 0, end = 0; start < lines.length; start = ++end) {
      while (end < lines.length && !crosses(lines[end] as Line)) end++;
      const parts = lines.slice(start, end).flat();
      const sides = [parts.filter(({ x }) => x < gutter), parts.filter(({ x }) => x >= gutter)];
      if (!sides.every(isProse)) continue;
      const pairs = asPairs(lines.slice(start, end), gutter);
      if (pairs) return [...inReadingOrder(lines.slice(0, start)), ...pairs, ...inReadingOrder(lines.slice(end))];
      if (parts.filter(({ text }) => RIGHT_TO_LEFT.test(text)).length * 2 > parts.length) sides.reverse();
      return [lines.slice(0, start), ...sides.map(linesOf), lines.slice(end)].flatMap(inReadingOrder);
    }
  }
  return lines;
}

function usualSize(pieces: Piece[]): number {
  const letters = new Map<number, number>();
  for (const { size, text } of pieces) letters.set(size, (letters.get(size) ?? 0) + text.length);
  return [...letters].reduce((most, one) => (one[1] > most[1] ? one : most), [0, 0])[0];
}

/** The cells of a line have a bar between them. */
function blocksOf(lines: Line[], usual: number): string[] {
  const blocks: string[] = [];
  let before: Piece | undefined;
  for (const line of lines) {
    const first = line[0] as Piece;
    const cells = line.map(({ text }) => text.trim());
    const text = (cells.every((cell) => !cell || RIGHT_TO_LEFT.test(cell)) ? cells.toReversed() : cells)
      .join(" | ")
      .replace(/ {2,}/g, " ")
      .trim()
      .replace(/^(#|>|```)/, "\\$1");
    const isHeading = line.length === 1 && first.size > usual * HEADING_SIZE;
    const distance = before ? (first.y - before.y) / first.size : Infinity;
    const goesOn = distance > 0 && distance < PARAGRAPH_GAP && Math.abs(first.size - (before?.size ?? 0)) < 0.5;
    if (goesOn) blocks.push(`${blocks.pop()}${isHeading ? " " : "\n"}${text}`);
    else blocks.push(isHeading ? `${first.size > usual * 1.7 ? "#" : "##"} ${text}` : text);
    before = first;
  }
  return blocks;
}

/** Blocks of Markdown, and the columns of the page's last table. `earlier` are those of the page before. */
export function readPage(pieces: Piece[], earlier: Column[]): { blocks: string[]; columns: Column[] } {
  const shown = pieces.filter(({ text }) => text.trim() !== "");
  const usual = usualSize(shown);
  const parts = [0, 1, 2, 3]
    .map((turns) => shown.filter((piece) => (piece.turns ?? 0) === turns))
    .map((some) => withTables(inReadingOrder(linesOf(withScriptsInLine(some))), earlier));
  return {
    blocks: parts.flatMap(({ lines }) => blocksOf(lines, usual)),
    columns: parts.findLast(({ columns }) => columns.length > 0)?.columns ?? [],
  };
}
