// A page's main content as Markdown, with that of its frames, its editors and its PDFs.
import type { Operation } from "../cdp/operation.js";
import { backticksFor } from "../code-fence.js";
import { addon, expectCount, messageOf, quote } from "../core.js";
import { asPageText } from "../documents/page-text.js";
import { blocksOfShownPdf, type PageRanges, PdfError } from "../documents/pdfs.js";
import { LEAST_TOKENS } from "../host/snapshot-options.js";
import { OWN_MARK } from "../injected/views/markdown-mark.js";
import { CodeEditor, EditorError } from "./editors/code-editor.js";
import { FRAME_TIMEOUT_MS, unlessUnreachable } from "./frames.js";
import { hasLazyTable } from "./grids/lazy-tables.js";
import type { Page } from "./page.js";
import { withoutTyped } from "./secrets.js";
import type { Element, World } from "./world.js";

const FRAME_MARK = new RegExp(`${OWN_MARK}(\\d+)${OWN_MARK}`, "g");
const MOST_FRAMES = 20;
const DEEPEST_FRAME = 3;

class Reading {
  /** The blocks of each PDF that it has met. */
  readonly pdfs: string[][] = [];
  readonly #page: Page;
  readonly #operation: Operation;
  readonly #ranges: PageRanges;

  constructor(page: Page, operation: Operation, ranges: PageRanges) {
    this.#page = page;
    this.#operation = operation;
    this.#ranges = ranges;
  }

  async blocksIn(world: World, part: number | null, depth: number, operation = this.#operation): Promise<string[]> {
    const { blocks, frames, isPdf } = await world.call(operation, "markdownBlocks", part);
    if (isPdf) {
      this.pdfs.push(await blocksOfShownPdf(this.#page, world.frame.id, this.#ranges, this.#operation));
      return this.pdfs.at(-1) as string[];
    }
    const inner = await Promise.all(
      frames.map(({ serial, title, isEditor }, index) =>
        isEditor ? [] : this.#inFrame({ world, serial }, title, index < MOST_FRAMES && depth < DEEPEST_FRAME, depth),
      ),
    );
    // Only one can have the focus.
    for (const [index, { serial, isEditor }] of frames.entries())
      if (isEditor) inner[index] = await this.#inEditor({ world, serial });
    const isPartial = part === null && (await this.#drawsOnlySomeRows(world, blocks, operation));
    const notes = isPartial ? ["[a list here has rows that are not drawn. The step rows reads all]"] : [];
    return notes.concat(
      blocks.flatMap((block) => {
        const whole = new RegExp(`^${FRAME_MARK.source}$`).exec(block)?.[1];
        if (whole !== undefined) return inner[Number(whole)] ?? [];
        const filled = asPageText(block).replace(FRAME_MARK, (_, index: string) => {
          const text = inner[Number(index)]?.join(" ") ?? "";
          return frames[Number(index)]?.isEditor ? `\n${text}\n` : text.replaceAll("\n", " ");
        });
        return filled.replaceAll(OWN_MARK, "");
      }),
    );
  }

  /** A table that states its size has a note of its own. */
  async #drawsOnlySomeRows(world: World, blocks: string[], operation: Operation): Promise<boolean> {
    if (blocks.some((block) => block.includes(OWN_MARK) && block.includes("the table holds"))) return false;
    return (await world.call(operation, "longLists", null)).length > 0 || hasLazyTable(world, operation);
  }

  async #inFrame(owner: Element, title: string, isRead: boolean, depth: number): Promise<string[]> {
    const name = quote(title.slice(0, 200));
    const read = async (brief: Operation) => {
      const frame = await this.#page.frames.inside(owner, brief);
      return frame && this.blocksIn(await frame.world(brief), null, depth + 1, brief);
    };
    const unlessUnread = (error: unknown) =>
      error instanceof PdfError && !this.#ranges ? [`[the frame ${name}: ${error.message}]`] : unlessUnreachable(error);
    const inside = isRead && (await read(this.#operation.atMost(2 * FRAME_TIMEOUT_MS)).catch(unlessUnread));
    return inside || [`[the frame ${name} is left out]`];
  }

  async #inEditor(element: Element): Promise<string[]> {
    const editor = await CodeEditor.at(this.#page, element, this.#operation);
    const fenced = (code: string) => asPageText(`${backticksFor(code, 3)}\n${code}\n${backticksFor(code, 3)}`);
    try {
      return editor ? [fenced(await editor.read())] : [];
    } catch (error) {
      if (!(error instanceof EditorError) || !editor) throw error;
      return [
        `[these are the lines that an editor draws, which may not be all: ${messageOf(error)}]`,
        fenced(editor.view.drawn.join("\n")),
      ];
    }
  }
}

/** Of `part`, or without one of the page. With `ranges`, it is those pages of the one PDF there. */
export async function markdownBlocks(
  page: Page,
  part: Element | undefined,
  ranges: PageRanges,
  operation: Operation,
): Promise<string[]> {
  const read = async (bounded: Operation) => {
    const reading = new Reading(page, bounded, ranges);
    const blocks = await reading.blocksIn(
      part?.world ?? (await page.frames.top.world(bounded)),
      part?.serial ?? null,
      0,
    );
    const [only, second] = reading.pdfs;
    if (ranges && (!only || second))
      throw new Error(
        `--pages is for one PDF, and there ${only ? "are several. Name the part that has it" : "is none"}`,
      );
    return (ranges && only) || blocks;
  };
  return withoutTyped(page, await (part ? read(operation) : page.read(operation, read)), operation);
}

export async function markdown(page: Page, maxTokens: number | undefined, operation: Operation): Promise<string> {
  if (maxTokens !== undefined) expectCount("maxTokens", maxTokens, LEAST_TOKENS);
  const blocks = await markdownBlocks(page, undefined, undefined, operation);
  return maxTokens === undefined ? blocks.join("\n\n") : addon().fitMarkdown(blocks, maxTokens);
}
