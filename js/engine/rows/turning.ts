// Goes to one page of a list, by the controls of its own pager.
import type { Turn } from "../../injected/types.js";
import type { Paging } from "../../injected/views/rows/pager.js";

export interface Pager {
  /** What it says now. */
  read(): Paging;
  /** Returns what tells the page that it has led to from any other. Undefined if the rows have stayed. */
  turn(to: Turn): Promise<string | undefined>;
}

const MOST_TURNS = 1000;

/** By the number that is nearest to the goal, and without one that helps, by a single page. */
function turnToward(goal: number, at: number, { numbers = [], earlier, more }: Paging): Turn | undefined {
  const distanceOf = (page: number) => Math.abs(page - goal);
  const [nearest] = numbers.toSorted((one, other) => distanceOf(one) - distanceOf(other));
  if (nearest !== undefined && distanceOf(nearest) < distanceOf(at)) return nearest;
  if (goal < at) return earlier === undefined ? undefined : "back";
  return more === undefined ? undefined : "on";
}

/** Returns the page that is shown in the end. Where the pager gives no numbers, the turns are counted from `start`. */
export async function turnToPage(pager: Pager, goal: number, start: number): Promise<number> {
  const seen = new Set<string>();
  let at = start;
  while (at !== goal && seen.size < MOST_TURNS) {
    const to = turnToward(goal, at, pager.read());
    const reached = to === undefined ? undefined : await pager.turn(to);
    if (reached === undefined) break;
    at = pager.read().page ?? at + (to === "back" ? -1 : 1);
    if (seen.has(reached)) break;
    seen.add(reached);
  }
  return at;
}

export async function turnToFirstPage(pager: Pager): Promise<void> {
  await turnToPage(pager, 1, pager.read().page ?? MOST_TURNS);
}
