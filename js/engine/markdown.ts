// A page's main content as Markdown, with that of its frames.
import type { Operation } from "../cdp/operation.js";
import { addon, expectCount, printable, quote } from "../core.js";
import { LEAST_TOKENS } from "../host/snapshot-options.js";
import { OWN_MARK } from "../injected/views/markdown-mark.js";
import { FRAME_TIMEOUT_MS, unlessUnreachable } from "./frames.js";
import type { Page } from "./page.js";
import { withoutTyped } from "./secrets.js";
import type { World } from "./world.js";

const FRAME_MARK = new RegExp(`${OWN_MARK}(\\d+)${OWN_MARK}`, "g");
const MOST_FRAMES = 20;
const DEEPEST_FRAME = 3;
const PDF = "[this is a PDF, which has no text here. To save it: await page.fetch(await page.url(), { saveAs: path })]";
/** Our notices begin so, and our notes are whole lines in brackets. In code only the former are escaped. */
const LIKE_A_NOTICE = /^(\s*)(?=ego-native:|\[(?:ego-|…|still ))/gm;
const LIKE_A_NOTE = /^(\s*)(?=\[[^\]\n]{2,}\]\s*$)/gm;

/** Nothing that a page says can move a terminal's cursor, or pass for a line of ours. */
export function asPageText(block: string): string {
  const text = printable(block, true).replace(LIKE_A_NOTICE, "$1\\");
  return block.startsWith("```") ? text : text.replace(LIKE_A_NOTE, "$1\\");
}

async function blocksIn(page: Page, world: World, operation: Operation, depth: number): Promise<string[]> {
  const { blocks, frames, isPdf } = await world.call(operation, "markdownBlocks");
  if (isPdf) return [PDF];
  const framed = await Promise.all(
    frames.map(async ({ serial, title }, index) => {
      const read = async (brief: Operation) => {
        const frame = await page.frames.inside({ world, serial }, brief);
        return frame && blocksIn(page, await frame.world(brief), brief, depth + 1);
      };
      const isRead = index < MOST_FRAMES && depth < DEEPEST_FRAME;
      const inside = isRead ? await read(operation.atMost(2 * FRAME_TIMEOUT_MS)).catch(unlessUnreachable) : undefined;
      const name = quote(title.slice(0, 200));
      if (inside?.[0] === PDF) return [`[the frame ${name} is a PDF. page.fetch(url, { saveAs: path }) saves it]`];
      return inside ?? [`[the frame ${name} is left out]`];
    }),
  );
  return blocks.flatMap((block) => {
    const whole = new RegExp(`^${FRAME_MARK.source}$`).exec(block)?.[1];
    if (whole !== undefined) return framed[Number(whole)] ?? [];
    const filled = asPageText(block).replace(
      FRAME_MARK,
      (_, index: string) => framed[Number(index)]?.join(" ").replaceAll("\n", " ") ?? "",
    );
    return filled.replaceAll(OWN_MARK, "");
  });
}

export async function markdown(page: Page, maxTokens: number | undefined, operation: Operation): Promise<string> {
  if (maxTokens !== undefined) expectCount("maxTokens", maxTokens, LEAST_TOKENS);
  const read = async (bounded: Operation) => blocksIn(page, await page.frames.top.world(bounded), bounded, 0);
  const blocks = await withoutTyped(page, await page.read(operation, read), operation);
  return maxTokens === undefined ? blocks.join("\n\n") : addon().fitMarkdown(blocks, maxTokens);
}
