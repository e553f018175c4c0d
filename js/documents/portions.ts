// Cuts a long text into portions that follow each other, and finds its sections.
import { addon, quote } from "../core.js";
import { fitOf, plainOf } from "../injected/find/phrases.js";

/** Where a portion has ended. It holds no text, which may be private. */
export interface Place {
  index: number;
  /** Hashes of the pieces before it, and of the one after. */
  before: string;
  after: string;
}

interface Piece {
  /** What stands between it and the piece before. */
  joint: string;
  text: string;
  isHeading: boolean;
  /** The fence of the code that is open after it. */
  fence?: string;
}

const LONGEST_PIECE = 160;
const CONTEXT = 3;
const MOST_HEADINGS = 25;
const LONGEST_HEADING = 50;
const HEADING = /^(#{1,6}) (.*)/;
const PART_OF_A_LINE = new RegExp(`[^]{1,${LONGEST_PIECE}}(?:\\s|$)|[^]{1,${LONGEST_PIECE}}`, "gu");

function piecesOf(blocks: string[]): Piece[] {
  return blocks.flatMap((block) => {
    const [lines, fence] = [block.split("\n"), /^`{3,}/.exec(block)?.[0]];
    return lines.flatMap((line, row) =>
      (line.match(PART_OF_A_LINE) ?? [""]).map((text, part) => ({
        joint: part > 0 ? "" : row > 0 ? "\n" : "\n\n",
        text,
        isHeading: row + part === 0 && HEADING.test(text),
        fence: row < lines.length - 1 ? fence : undefined,
      })),
    );
  });
}

function placeAt(pieces: Piece[], index: number): Place {
  const hashOf = (from: number, to: number) =>
    process.getBuiltinModule("node:crypto").hash(
      "sha1",
      pieces
        .slice(Math.max(from, 0), to)
        .map(({ text }) => text)
        .join("\n"),
    );
  return { index, before: hashOf(index - CONTEXT, index), after: hashOf(index, index + 1) };
}

/** The text may have gained or lost lines since. */
function indexOf(pieces: Piece[], place: Place): number {
  const same = placeAt(pieces, place.index);
  if (same.before === place.before && same.after === place.after) return place.index;
  const places = Array.from({ length: pieces.length + 1 }, (_, index) => placeAt(pieces, index));
  const ways = [
    places.filter(({ before, after }) => before === place.before && after === place.after),
    places.filter(({ before }) => before === place.before),
    places.filter(({ after }) => after === place.after),
  ];
  const [only, second] = ways.find(({ length }) => length > 0) ?? [];
  if (!only || second)
    throw new Error("the text has changed where the last read ended. Read it again, or a section by its heading");
  return only.index;
}

function titleOf(heading: string): string {
  return heading
    .replace(HEADING, "$2")
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/[*`¶#]/g, "")
    .trim();
}

function restOf(pieces: Piece[], tokens: number): string {
  const headings = pieces.filter(({ isHeading }) => isHeading).map(({ text }) => text);
  const upTo = (level: number) => headings.filter((text) => text.indexOf(" ") <= level);
  const listed =
    [6, 5, 4, 3, 2, 1].map(upTo).find(({ length }) => length > 0 && length <= MOST_HEADINGS) ??
    headings.slice(0, MOST_HEADINGS);
  const titles = listed.map((text) => quote(titleOf(text).slice(0, LONGEST_HEADING).toWellFormed()));
  const others = headings.length > listed.length ? `, and ${headings.length - listed.length} more` : "";
  const toCome = titles.length > 0 ? `. To come: ${titles.join(", ")}${others}` : "";
  return `[about ${Math.ceil(tokens)} tokens are left: read --next, read HEADING or read --out FILE${toCome}]`;
}

/** At most `budget` tokens from `place` on, with a note of what is left. */
export function portionOf(blocks: string[], budget: number, place?: Place): { text: string; end: Place } {
  const all = piecesOf(blocks);
  const start = place ? indexOf(all, place) : 0;
  const pieces = all.slice(start);
  const costs = addon().countTokens(pieces.map(({ joint, text }) => joint + text));
  const sumFrom = (index: number) => costs.slice(index).reduce((sum, cost) => sum + cost, 0);
  let count = pieces.length;
  if (sumFrom(0) > budget) {
    const [reserved = 0] = addon().countTokens([restOf(pieces, sumFrom(0))]);
    let room = budget - Math.min(reserved, budget / 2);
    count = Math.max(
      costs.findIndex((cost) => (room -= cost) < 0),
      1,
    );
    // A line stays whole, and a heading with its text, where that costs little.
    const isBreak = (at: number) => pieces[at]?.joint !== "" && !pieces[at - 1]?.isHeading;
    const lastBreak = pieces.slice(0, count + 1).findLastIndex((_, at) => isBreak(at));
    if (lastBreak > count / 2) count = lastBreak;
  }
  const shown = pieces.slice(0, count).map(({ joint, text }, at) => (at === 0 ? text : joint + text));
  const [open, stillOpen] = [all[start - 1]?.fence, pieces[count - 1]?.fence];
  const text = [open, shown.join(""), stillOpen].filter(Boolean).join("\n");
  const end = placeAt(all, start + count);
  if (pieces.length === 0) return { text: place ? "[nothing is left]" : "[it has no text]", end };
  return { text: count < pieces.length ? `${text}\n\n${restOf(pieces.slice(count), sumFrom(count))}` : text, end };
}

/** The sections whose headings the words fit, as a whole or else within. Each reaches to the next heading of its level. */
export function sectionsNamed(blocks: string[], words: string, fits: RegExp): string[][] {
  const levels = blocks.map((block) => HEADING.exec(block)?.[1]?.length ?? Infinity);
  const isNamed = (block: string) => {
    const title = plainOf(titleOf(block.split("\n")[0] as string));
    return [title, title.replace(/^[\d.]+ /, "")].some((one) => fits.test(fitOf(one, plainOf(words)) ?? ""));
  };
  return blocks.flatMap((block, start) => {
    const level = levels[start] as number;
    if (level === Infinity || !isNamed(block)) return [];
    const end = levels.findIndex((other, at) => at > start && other <= level);
    return [blocks.slice(start, end < 0 ? undefined : end)];
  });
}
