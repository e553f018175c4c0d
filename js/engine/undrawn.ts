// What `look WORDS` finds where the page draws nothing: in PDFs, code editors and long lists.
import { Operation } from "../cdp/operation.js";
import { messageOf, quote } from "../core.js";
import { blocksOfShownPdf, PdfError } from "../documents/pdfs.js";
import type { Pattern } from "../host/protocol.js";
import { CodeEditor, EditorError } from "./editors/code-editor.js";
import { FRAME_TIMEOUT_MS, unlessUnreachable } from "./frames.js";
import { missedRows } from "./grids/lazy-tables.js";
import { describeRow, describeUnsearched, sweep } from "./grids/sweeping.js";
import type { Page } from "./page.js";
import type { World } from "./world.js";

const SWEEP_MS = 5000;
const READ_MS = 15_000;
const MOST_LINES = 30;
const LONGEST_LINE = 200;
const MOST_FRAMES = 10;

function excerptOf(line: string, pattern: RegExp): string {
  const start = Math.max(line.search(pattern) - LONGEST_LINE / 2, 0);
  return quote((line.length > LONGEST_LINE ? line.slice(start, start + LONGEST_LINE) : line).toWellFormed());
}

async function inPdf(page: Page, world: World, pattern: RegExp): Promise<string[]> {
  let place = "";
  return (await blocksOfShownPdf(page, world.frame.id, undefined, new Operation(READ_MS))).flatMap((block) => {
    if (/^\[(page|these) \d/.test(block)) return (place = block).includes("no text") ? block : [];
    const lines = block.split("\n").filter((line) => pattern.test(line));
    // A phrase may run over the end of a line.
    const found = lines.length > 0 ? lines : [block.replaceAll("\n", " ")].filter((text) => pattern.test(text));
    return found.map((line) => `${place} ${excerptOf(line, pattern)}`);
  });
}

function unlessUnread(error: unknown): string[] {
  if (error instanceof PdfError || error instanceof EditorError) return [`[not all was searched: ${messageOf(error)}]`];
  throw error;
}

async function inWorld(page: Page, world: World, wording: Pattern, time: Operation): Promise<string[]> {
  const pattern = new RegExp(wording.source, wording.flags.replace(/[gy]/g, ""));
  const operation = new Operation(READ_MS);
  if (await world.call(operation, "isPdf")) return inPdf(page, world, pattern).catch(unlessUnread);
  const found: string[][] = [];
  for (const { serial, name } of await world.call(operation, "partlyDrawnEditors")) {
    const editor = await CodeEditor.at(page, { world, serial }, operation);
    const where = name ? ` of ${quote(name)}` : " of an editor";
    const matchesIn = (text: string) =>
      text
        .split("\n")
        .flatMap((line, at) => (pattern.test(line) ? `[line ${at + 1}${where}] ${excerptOf(line, pattern)}` : []));
    found.push((await editor?.read().then(matchesIn, unlessUnread)) ?? []);
  }
  const lists = await world.call(operation, "longLists", null);
  const isPaged = await world.call(operation, "hasPagedTable");
  if (isPaged) found.push(["[a table's other pages were not searched. The step rows --with WORDS does]"]);
  const missed = !isPaged && lists.length === 0 && (await missedRows(world, operation));
  if (missed) found.push([`[${missed}. The step rows reads all]`]);
  for (const list of lists) {
    const { keys } = await world.call(operation, "searchScreen", list.serial, wording);
    const swept = await sweep(page, world, list, { wording, time, needsEveryHit: true });
    const hits = swept.hits.filter(({ key, left }) => left > 0 || !keys.includes(key));
    if (swept.unsearched > 0) found.unshift([`[${describeUnsearched(swept)}. The step rows reads all]`]);
    found.push(hits.map((hit) => `[a row that is not drawn] ${describeRow(hit)}`));
  }
  return found.flat();
}

/** Lines for the end of a look. */
export async function findUndrawn(page: Page, wording: Pattern): Promise<string[]> {
  if (page.dialog) return [];
  const [time, brief] = [new Operation(SWEEP_MS), new Operation(FRAME_TIMEOUT_MS)];
  const children = (await page.frames.children(brief).catch(unlessUnreachable)) ?? [];
  const lines: string[] = [];
  for (const frame of [page.frames.top, ...children].slice(0, MOST_FRAMES)) {
    const found = await frame
      .inWorld(new Operation(FRAME_TIMEOUT_MS), (world) => inWorld(page, world, wording, time))
      .catch(unlessUnreachable);
    for (const line of found ?? []) lines.push(line);
  }
  return lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES), `[${lines.length - MOST_LINES} more matches]`]
    : lines;
}
