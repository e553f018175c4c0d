// Says why a ref finds nothing.
import type { Operation } from "../../cdp/operation.js";
import { printable, quote } from "../../core.js";
import type { RefTrace } from "../../host/protocol.js";
import { FRAME_TIMEOUT_MS, unlessUnreachable } from "../frames.js";
import type { Page } from "../page.js";
import { withRefs } from "./hints.js";

const ADVICE = "Unknown ref: look() gives the refs that hold now.";

/** Another host does not tell what it has printed. */
export async function traceRef(page: Page, number: number, operation: Operation): Promise<RefTrace> {
  return page.browser.hub?.ask("traceRef", { target: page.targetId, number }, operation) ?? "mayBeNodeId";
}

async function askDocuments(page: Page, number: number, operation: Operation): Promise<string | undefined> {
  const brief = operation.atMost(FRAME_TIMEOUT_MS);
  const frames = [page.frames.top, ...(await page.frames.children(operation))];
  const asking = frames.map(async (frame) => {
    const world = await frame.world(brief);
    const story = await world.call(brief, "explainRef", number);
    if (!story) return undefined;
    const now = await withRefs(page, world, story.now, brief);
    const successors = now.length > 0 ? `. In its place is now ${now.join(", or ")}, so nothing was done` : "";
    return `It was ${printable(story.was)}${successors}`;
  });
  return (await Promise.all(asking.map((answer) => answer.catch(unlessUnreachable)))).find(Boolean) ?? undefined;
}

async function causeOf(page: Page, number: number, operation: Operation): Promise<string> {
  const trace = await traceRef(page, number, operation);
  if (typeof trace === "object") {
    const space =
      trace.otherSpace === null ? "a task space that has ended" : `the task space ${quote(trace.otherSpace)}`;
    return `that ref was printed in ${space}, not in this one`;
  }
  if (trace === "neverPrinted") return "that ref was never printed";
  if (trace === "beforeRestore") return "that ref is from before the browser was restarted";
  const story = await askDocuments(page, number, operation);
  return `that ref is no longer in the page${story ? `. ${story}` : ", or is of another tab"}`;
}

export async function explainLostRef(page: Page, number: number, operation: Operation): Promise<string> {
  return `${await causeOf(page, number, operation)}. Take a new snapshot\n${ADVICE}`;
}
