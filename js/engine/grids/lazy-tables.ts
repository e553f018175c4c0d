// Finds out whether a table loads more rows as it is scrolled, which nothing on the page says.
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
