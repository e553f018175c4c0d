import type { Operation } from "../cdp/operation.js";
import { badArgument, expectString } from "../core.js";
import { makeParent, temporaryFolder } from "../files.js";
import type { Page } from "./page.js";
import { boxesOfSecrets } from "./secrets.js";

/** CSS pixels, or text with px, in, cm or mm. */
type Length = number | string;

export interface PdfOptions {
  /** A temp file by default. */
  path?: string;
  /** Letter by default. */
  format?: string;
  width?: Length;
  height?: Length;
  margin?: Partial<Record<"top" | "right" | "bottom" | "left", Length>>;
  landscape?: boolean;
  scale?: number;
  printBackground?: boolean;
  pageRanges?: string;
  displayHeaderFooter?: boolean;
  headerTemplate?: string;
  footerTemplate?: string;
  preferCSSPageSize?: boolean;
}

const PER_INCH: Record<string, number> = { px: 96, in: 1, cm: 2.54, mm: 25.4 };
const PAPERS: Record<string, [string, string]> = {
  letter: ["8.5in", "11in"], legal: ["8.5in", "14in"], tabloid: ["11in", "17in"], ledger: ["17in", "11in"],
  a0: ["841mm", "1189mm"], a1: ["594mm", "841mm"], a2: ["420mm", "594mm"], a3: ["297mm", "420mm"],
  a4: ["210mm", "297mm"], a5: ["148mm", "210mm"], a6: ["105mm", "148mm"],
}; // prettier-ignore

function inches(length: Length = 0): number {
  const [, amount, unit = "px"] = /^(\d*\.?\d+)\s*(px|in|cm|mm)?$/.exec(String(length)) ?? [];
  if (!amount) throw badArgument("a length", "a number of pixels, or like 2cm", length);
  return Number(amount) / (PER_INCH[unit] as number);
}

/** Returns the file's path. */
export async function printToPdf(page: Page, options: PdfOptions, operation: Operation): Promise<string> {
  const { path, format = "Letter", width, height, margin = {}, ...rest } = options;
  const paper = PAPERS[expectString("format", format).toLowerCase()];
  if (!paper) throw badArgument("format", `one of ${Object.keys(PAPERS).join(", ")}`, format);
  const size = { paperWidth: inches(width ?? paper[0]), paperHeight: inches(height ?? paper[1]) };
  const margins = {
    marginTop: inches(margin.top),
    marginRight: inches(margin.right),
    marginBottom: inches(margin.bottom),
    marginLeft: inches(margin.left),
  };
  if ((await boxesOfSecrets(page, operation)).length > 0)
    throw new Error("the page shows a stored secret, which a PDF would hold. A screenshot covers it");
  const file = makeParent(expectString("path", path ?? `${temporaryFolder("pdf")}/page.pdf`));
  const { data } = await page.once(operation, (session) =>
    session.send("Page.printToPDF", { ...rest, ...size, ...margins }, operation),
  );
  await process.getBuiltinModule("node:fs").promises.writeFile(file, data, "base64");
  return file;
}
