// Finds out whether a table has rows that no search of the page can see.
import type { Operation } from "../../cdp/operation.js";
import type { World } from "../world.js";

const FRAMES_TO_LOAD = 10;

/** Each is scrolled to its end and back. */
export async function hasLazyTable(world: World, operation: Operation): Promise<boolean> {
  for (const scroller of await world.call(operation, "tableScrollers")) {
    const { top, left } = await world.call(operation, "placeInList", scroller);
    const before = await world.call(operation, "endOfTable", scroller);
    await world.call(operation, "scrollList", scroller, 1e9, left);
    await world.awaitFrames(FRAMES_TO_LOAD, operation);
    const after = await world.call(operation, "endOfTable", scroller);
    await world.call(operation, "scrollList", scroller, top, left);
    if (after !== before) return true;
  }
  return false;
}

/** For a page without pagers and virtual lists: which rows a search has missed, in words. */
export async function missedRows(world: World, operation: Operation): Promise<string | undefined> {
  if (await world.call(operation, "hasPartlyHeldTable"))
    return "a table has more rows than it shows, which were not searched";
  return (await hasLazyTable(world, operation))
    ? "a table loads more rows as it is scrolled, which were not searched"
    : undefined;
}
