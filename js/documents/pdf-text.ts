// Gets the text out of a PDF's bytes, with PDF.js. It is a bundle of its own, which a worker thread runs.
import type { PDFPageProxy } from "pdfjs-dist";
import { readPage } from "./pdf-layout.js";
import type { Column, Piece } from "./pdf-tables.js";

export interface PdfRequest {
  bytes: Uint8Array;
  /** From 1, each with its first and last page. By default, all. */
  ranges?: [number, number][];
}

export interface PdfText {
  count: number;
  pages: { number: number; blocks: string[] }[];
}

const MOST_PAGES = 5000;
/** A table may have had its header so many pages before the first that is asked for. */
const PAGES_BEFORE = 10;

/** The values that were filled into a form are no part of a page's own text. */
async function fieldsOn(page: PDFPageProxy): Promise<Piece[]> {
  const viewport = page.getViewport({ scale: 1 });
  return (await page.getAnnotations()).flatMap(
    ({ fieldValue, checkBox, radioButton, exportValue, buttonValue, rect, hidden, password, options }) => {
      const labelOf = (value: string) =>
        options?.find((option: { exportValue: string }) => option.exportValue === value)?.displayValue ?? value;
      const isBox = checkBox || radioButton;
      const text = isBox
        ? fieldValue === (exportValue ?? buttonValue)
          ? "[x]"
          : "[ ]"
        : [fieldValue ?? []].flat().map(labelOf).join(", ");
      const [x1, y1, x2, y2] = viewport.convertToViewportRectangle(rect) as [number, number, number, number];
      const size = Math.min(Math.abs(y2 - y1), 11);
      const y = Math.min((y1 + y2) / 2 + size / 3, Math.min(y1, y2) + 2 * size);
      return hidden || password ? [] : { text, x: Math.min(x1, x2), y, width: Math.abs(x2 - x1), size };
    },
  );
}

export async function textOfPdf({ bytes, ranges }: PdfRequest): Promise<PdfText> {
  // It makes one as it loads, and needs that only to draw.
  Object.assign(globalThis, { DOMMatrix: globalThis.DOMMatrix ?? Object, ImageData: Object, Path2D: Object });
  const { warn } = console;
  console.warn = () => {};
  Object.assign(globalThis, { pdfjsWorker: await import("pdfjs-dist/legacy/build/pdf.worker.mjs" as string) });
  const { getDocument, Util } = await import("pdfjs-dist/legacy/build/pdf.mjs");
  console.warn = warn;
  const cMapUrl = `${import.meta.dirname}/cmaps/`;
  const pdf = await getDocument({ data: bytes, cMapUrl, isEvalSupported: false, verbosity: 0 }).promise;
  const count = pdf.numPages;
  const missing = ranges?.find(([first]) => first > count);
  if (missing) throw new RangeError(`it has no page ${missing[0]}, only ${count}`);
  const numbers = (ranges ?? [[1, count]]).flatMap(([first, last]) =>
    Array.from({ length: Math.min(last, count) - first + 1 }, (_, at) => first + at),
  );
  if (numbers.length > MOST_PAGES)
    throw new RangeError(`at most ${MOST_PAGES} of its ${count} pages are read at once. Give --pages`);
  const piecesOn = async (page: PDFPageProxy) => {
    const { transform } = page.getViewport({ scale: 1 });
    return (await page.getTextContent()).items.flatMap((item): Piece[] => {
      if (!("str" in item)) return [];
      const [a, b, c, d, x, y] = Util.transform(transform, item.transform);
      const turns = (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + 4) % 4;
      const [along, down] = [[x, y], [y, -x], [-x, -y], [-y, x]][turns] as [number, number]; // prettier-ignore
      const size = Math.round(Math.hypot(c, d) * 10) / 10 || 1;
      return [{ text: item.str, x: along, y: down, width: item.width, size, turns }];
    });
  };
  const pages: PdfText["pages"] = [];
  let [reached, columns]: [number, Column[]] = [0, []];
  for (const wanted of numbers) {
    const first = wanted > reached ? Math.max(reached + 1, wanted - PAGES_BEFORE) : Math.max(wanted - PAGES_BEFORE, 1);
    if (first !== reached + 1) columns = [];
    for (let number = first; number <= wanted; number++) {
      const page = await pdf.getPage(number);
      const read = readPage([...(await piecesOn(page)), ...(await fieldsOn(page))], columns);
      if (number === wanted) pages.push({ number, blocks: read.blocks });
      [reached, columns] = [number, read.columns];
      page.cleanup();
    }
  }
  await pdf.destroy();
  return { count, pages };
}

const { parentPort, workerData } = process.getBuiltinModule("node:worker_threads");
if (workerData?.pdf)
  textOfPdf(workerData.pdf).then(
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port takes no origin
    (text) => parentPort?.postMessage(text),
    ({ name, message }: Error) => parentPort?.postMessage({ failure: { name, message } }, []),
  );
