// Places the tags of a screenshot's marks so that none covers another.
import type { Box } from "../../types.js";

export interface Mark extends Box {
  ref: number;
}

const TAG_HEIGHT = 14;
/** How many rows of tags above or below its element a tag may stand. */
const FARTHEST = 12;

function overlaps(one: Box, other: Box): boolean {
  const isBeside = one.x >= other.x + other.width || other.x >= one.x + one.width;
  return !isBeside && one.y < other.y + other.height && other.y < one.y + one.height;
}

/** The nearest first. */
function* placesFor(mark: Mark, width: number): Generator<[x: number, y: number]> {
  for (let row = 0; row < FARTHEST; row++) {
    for (const x of [mark.x, mark.x + mark.width - width, mark.x - width, mark.x + mark.width]) {
      yield [x, mark.y - TAG_HEIGHT * (row + 1) + 2];
      yield [x, mark.y + mark.height + TAG_HEIGHT * row - 2];
    }
  }
}

export function placeTags(marks: Mark[], widthOf: (ref: number) => number, picture: Omit<Box, "x" | "y">): Mark[] {
  /** By their row in the picture, so that a long page does not compare all with all. */
  const placed = new Map<number, Mark[]>();
  const rowOf = ({ y }: Box) => Math.floor(y / TAG_HEIGHT);
  const isFree = (tag: Mark) =>
    ![-1, 0, 1].some((by) => placed.get(rowOf(tag) + by)?.some((one) => overlaps(one, tag)));
  return marks.map((mark) => {
    const width = widthOf(mark.ref);
    const tagAt = ([x, y]: [number, number]) => ({
      ref: mark.ref,
      x: Math.max(0, Math.min(x, picture.width - width)),
      y: Math.max(0, Math.min(y, picture.height - TAG_HEIGHT)),
      width,
      height: TAG_HEIGHT,
    });
    const tag = [...placesFor(mark, width)].map(tagAt).find(isFree) ?? tagAt([mark.x, mark.y]);
    placed.set(rowOf(tag), [...(placed.get(rowOf(tag)) ?? []), tag]);
    return tag;
  });
}
