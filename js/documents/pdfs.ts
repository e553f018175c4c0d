// A PDF as blocks of Markdown, whether a tab shows it or it is a file.
import type { Operation } from "../cdp/operation.js";
import { messageOf, quote } from "../core.js";
import type { Page } from "../engine/page.js";
import type { PdfState } from "../host/protocol.js";
import { asPageText } from "./page-text.js";
import type { PdfRequest, PdfText } from "./pdf-text.js";

export type PageRanges = PdfRequest["ranges"];

const fs = process.getBuiltinModule("node:fs");

const LARGEST_MB = 50;
const LONGEST_MS = 60_000;
const MOST_MEMORY_MB = 1024;
const ONLY_ITS_NUMBER = /^(#+ )?(\p{L}{1,6}\.? )?[-– ]*\d{1,4}( ?(\/|\p{L}{2,3}) ?\d{1,4})?[-– ]*$/u;
const PROBLEMS: Record<Exclude<PdfState, "ready">, string> = {
  loading: "it is still loading",
  encrypted: "it is encrypted, and needs a password",
  broken: "it is broken, or no PDF",
  tooLarge: `it is larger than ${LARGEST_MB} MB`,
};

export class PdfError extends Error {
  constructor(problem: string) {
    super(`cannot read the PDF: ${problem}`);
  }
}

function inWorker(reader: URL, pdf: PdfRequest): Promise<PdfText> {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const before = process.memoryUsage.rss();
  const worker = new Worker(reader, { workerData: { pdf }, execArgv: [], stdout: true, stderr: true });
  const began = performance.now();
  let watch: NodeJS.Timeout;
  return new Promise<PdfText>((resolve, reject) => {
    // A thread's own limit would not count what a stream unpacks to.
    watch = setInterval(() => {
      if (process.memoryUsage.rss() - before > MOST_MEMORY_MB << 20)
        reject(new RangeError(`it needs more than ${MOST_MEMORY_MB} MB of memory`));
      if (performance.now() - began > LONGEST_MS)
        reject(new RangeError(`it takes more than ${LONGEST_MS / 1000} s. Give --pages`));
    }, 50);
    worker
      .once("error", reject)
      .once("message", (answer) => (answer.failure ? reject(answer.failure) : resolve(answer)));
  }).finally(() => {
    clearInterval(watch);
    return worker.terminate();
  });
}

async function blocksOf(request: PdfRequest, howToSee: (page: number) => string): Promise<string[]> {
  const reader = new URL("pdf-text.js", import.meta.url);
  // A confined script may start no thread.
  const reading: Promise<PdfText> = process.permission
    ? import(reader.href).then(({ textOfPdf }) => textOfPdf(request))
    : inWorker(reader, request);
  const { count, pages } = await reading.catch((error: Error) => {
    const problem = error.name === "RangeError" ? error.message : `${PROBLEMS.broken} (${error.message})`;
    throw new PdfError(error.name === "PasswordException" ? PROBLEMS.encrypted : problem);
  });
  const [first] = pages;
  if (first && pages.length > 1 && pages.every(({ blocks }) => blocks.length === 0))
    return [
      `[these ${pages.length} pages have no text, as in a scan. For a picture of one: ${howToSee(first.number)}]`,
    ];
  return pages.flatMap(({ number, blocks }) =>
    blocks.length === 0
      ? `[page ${number} of ${count} has no text, as in a scan. For a picture: ${howToSee(number)}]`
      : ONLY_ITS_NUMBER.test(blocks.join())
        ? `[page ${number} of ${count} has no text but ${quote(blocks.join())}, as in a scan. For a picture: ${howToSee(number)}]`
        : [`[page ${number} of ${count}]`, ...blocks.map(asPageText)],
  );
}

export async function blocksOfShownPdf(
  page: Page,
  frame: string,
  ranges: PageRanges,
  operation: Operation,
): Promise<string[]> {
  const asked = { target: page.targetId, frame, page: ranges?.[0]?.[0] };
  const { state, bytes } = await page.browser
    .needHub("a PDF's text")
    .ask("readPdf", asked, operation.atLeast(LONGEST_MS));
  if (state !== "ready") throw new PdfError(PROBLEMS[state]);
  const request = { bytes: new Uint8Array(Buffer.from(bytes ?? "", "base64")), ranges };
  return blocksOf(request, (number) => `do 'read --pages ${number}; screenshot'`);
}

export function isPdfFile(path: string): boolean {
  if (!/[/\\]|\.pdf$/i.test(path) || !fs.existsSync(path) || !fs.statSync(path).isFile()) return false;
  const [start, file] = [Buffer.alloc(1024), fs.openSync(path, "r")];
  fs.readSync(file, start);
  fs.closeSync(file);
  return start.includes("%PDF-") || /\.pdf$/i.test(path);
}

export async function blocksOfPdfFile(path: string, ranges: PageRanges): Promise<string[]> {
  if (fs.statSync(path).size > LARGEST_MB << 20) throw new PdfError(PROBLEMS.tooLarge);
  const bytes = await fs.promises
    .readFile(path)
    .catch((error: unknown) => Promise.reject(new PdfError(messageOf(error))));
  const { href } = process.getBuiltinModule("node:url").pathToFileURL(path);
  return blocksOf({ bytes: new Uint8Array(bytes), ranges }, (number) => `do 'open ${href}#page=${number}; screenshot'`);
}
