// Waits for a text to be on the page, or to be gone.
import type { Operation } from "../cdp/operation.js";
import { fitOf, plainOf } from "../injected/find/phrases.js";
import type { TargetPart } from "../injected/types.js";
import { unlessUnreachable } from "./frames.js";
import { resolve } from "./locator/resolve.js";
import type { SelectorChain } from "./locator/selector.js";
import { wordsIn } from "./locator/targets.js";
import type { Page } from "./page.js";

export async function showsWords(
  page: Page,
  parts: TargetPart[],
  withPast: boolean,
  operation: Operation,
): Promise<boolean> {
  if (await (await page.frames.top.world(operation)).call(operation, "showsText", parts, withPast)) return true;
  const inFrames = (await page.frames.children(operation)).map((frame) =>
    frame.inWorld(operation, (world) => world.call(operation, "showsText", parts, withPast)).catch(unlessUnreachable),
  );
  return (await Promise.all(inFrames)).includes(true);
}

/** Every text is missing from a page that has yet to draw anything. */
export async function awaitStart(page: Page, operation: Operation): Promise<void> {
  if (page.dialog) return;
  await page.poll(operation, async (bounded) =>
    (await (await page.frames.top.world(bounded)).call(bounded, "isStarting"))
      ? { waiting: "its start" }
      : { value: true },
  );
}

/** False when the time has run out. */
export async function awaitText(
  page: Page,
  chain: SelectorChain,
  isWanted: boolean,
  operation: Operation,
): Promise<boolean> {
  const parts = wordsIn(chain)?.parts;
  // A word such as "table" is meant as a word here.
  const asWords = parts?.map((part) => (/^[\w ]+$/.test(part.words ?? "") ? { words: part.words } : part));
  if (page.dialog)
    return isWanted === (fitOf(plainOf(page.dialog.message), plainOf(parts?.at(-1)?.words ?? "")) !== undefined);
  const outcome = await page.poll(operation, async (bounded) => {
    const isThere = asWords
      ? await showsWords(page, asWords, isWanted, bounded)
      : (await resolve(page, [...chain.steps, { kind: "visible", wanted: true }], bounded)).length > 0;
    return isThere === isWanted ? { value: true } : { waiting: "the text" };
  });
  return outcome !== undefined;
}
