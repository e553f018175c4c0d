// The steps that only read.
import { printable, quote } from "../../core.js";
import { blocksOfPdfFile, isPdfFile, type PageRanges } from "../../documents/pdfs.js";
import { type Place, portionOf, sectionsNamed } from "../../documents/portions.js";
import { CodeEditor, EditorError } from "../../engine/editors/code-editor.js";
import { act, passOn, refuse, type Subject } from "../../engine/locator/act.js";
import { alternativesIn, narrowed, partsIn, targetOf, wordsIn } from "../../engine/locator/targets.js";
import { markdownBlocks } from "../../engine/markdown.js";
import { withoutTyped } from "../../engine/secrets.js";
import { awaitBuilt } from "../../engine/settling.js";
import { showsWords } from "../../engine/texts.js";
import type { Element } from "../../engine/world.js";
import { writeWhole } from "../../files.js";
import { searchFor } from "../../host/snapshot-options.js";
import { StepSyntaxError } from "../../steps/parse.js";
import { awaitSettled, type Binding, enter, enterSettled } from "../binding.js";
import { inTurn, withSubject } from "./element-calls.js";
import type { Outcome, StepContext } from "./step-context.js";

/** What `read --next` goes on with. */
interface Bookmark {
  target?: string;
  pages?: string;
  /** A file has none. */
  address?: string;
  place: Place;
}

const { resolve } = process.getBuiltinModule("node:path");

const READ_TOKENS = 4000;
/** The look that follows says why a page does not answer. */
const PHRASE_MS = 2000;

/** Fails for one of our own files. */
export async function checkedPath({ driver }: Binding, given: string): Promise<string> {
  const path = resolve(given);
  await driver.browser.hub?.ask("checkFile", { path });
  return path;
}

async function textOfEditor(subject: Subject, verb: string, element: Element): Promise<string | undefined> {
  const editor = await CodeEditor.at(subject.page, element, subject.operation);
  return editor?.read().catch((error: unknown) => {
    throw error instanceof EditorError ? refuse(verb, subject, error.message) : error;
  });
}

function valueOf(binding: Binding, target: string): Promise<string> {
  const chain = narrowed(targetOf(target), "value");
  const words = wordsIn(chain)?.parts.at(-1)?.words ?? null;
  return withSubject({ binding, chain, lenient: true }, "action", {}, async (subject) => {
    const check = async (element: Element, operation: Subject["operation"]) => {
      const code = await textOfEditor(subject, "get", element);
      return code === undefined
        ? element.world.call(operation, "readValueNamed", element.serial, words)
        : { value: code };
    };
    return withoutTyped(subject.page, await act(subject, "get", check, passOn), subject.operation);
  });
}

export async function get({ binding }: StepContext, ...targets: string[]): Promise<Outcome> {
  const lines: string[] = [];
  await awaitSettled(binding);
  try {
    for (const target of targets)
      lines.push(`${printable(target.replace(/:$/, ""))}: ${quote(await valueOf(binding, target))}`);
  } catch (error) {
    throw error instanceof Error && lines.length > 0 ? Object.assign(error, { printed: lines.join("\n") }) : error;
  }
  return { text: lines.join("\n") };
}

function allOf(sources: string[]): string {
  return `^${sources.map((source) => `(?=[\\s\\S]*(?:${source}))`).join("")}`;
}

/** For words to search for. `A|B` is either, and `A >> B` is both, anywhere in a row. */
export function patternOf(words: string): RegExp {
  const anyOf = (part: string) => (alternativesIn(part) ?? [part]).map((one) => searchFor(one).source).join("|");
  const [only = "", ...others] = partsIn(words.trim()).map(anyOf);
  return new RegExp(others.length > 0 ? allOf([only, ...others]) : only, "i");
}

/** Words that the page does not show as one phrase may stand apart in a row. */
async function patternOnPage(binding: Binding, text: string): Promise<RegExp> {
  const [phrase, words] = [patternOf(text), text.trim().split(/\s+/)];
  if (words.length === 1 || /\||>>/.test(text)) return phrase;
  const isShown = await enterSettled(binding, "call", {}, (tab, operation) =>
    showsWords(tab, [{ words: text }], false, operation.atMost(PHRASE_MS)).catch(() => false),
  );
  const whole = (word: string) =>
    `${/^\w/.test(word) ? "\\b" : ""}${searchFor(word).source}${/\w$/.test(word) ? "\\b" : ""}`;
  return isShown ? phrase : new RegExp(`${phrase.source}|${allOf(words.map(whole))}`, "i");
}

export async function lookAt({ page, binding, look, step: { flags } }: StepContext, text?: string): Promise<Outcome> {
  const options = { ...look, all: look.all || "all" in flags, urls: look.urls || "urls" in flags };
  if (text !== undefined && /^@\d+$/.test(text))
    return { text: await page.locator(text).look({ ...options, all: true }) };
  return {
    text: await page.look({ ...options, find: text === undefined ? undefined : await patternOnPage(binding, text) }),
  };
}

function rangesIn(pages: string | undefined): PageRanges {
  return pages?.split(",").map((range) => {
    const [, first, dash, last] = /^\s*(\d+)\s*(?:([-–])\s*(\d*))?\s*$/.exec(range) ?? [];
    const ends: [number, number] = [Number(first), dash ? Number(last || Infinity) : Number(first)];
    if (!(ends[0] >= 1 && ends[1] >= ends[0])) throw new StepSyntaxError("--pages must be like 4, 4-5, 4- or 1,4-5");
    return ends;
  });
}

/** A heading's whole name comes first, then a part's, and last a heading that has the words among others. */
async function blocksOfPage(binding: Binding, target: string | undefined, ranges: PageRanges): Promise<string[]> {
  const chain = target === undefined ? undefined : narrowed(targetOf(target), "part");
  const isWords = chain && wordsIn(chain)?.parts.length === 1 && wordsIn(chain)?.parts[0]?.words !== undefined;
  const all = await enterSettled(binding, "call", {}, async (tab, operation) => {
    await awaitBuilt(tab, operation);
    return !chain || isWords ? markdownBlocks(tab, undefined, ranges, operation) : [];
  });
  if (!chain || target === undefined) return all;
  const onlyOf = ([only, ...others]: string[][]) => {
    if (only && others.length > 0)
      throw new Error(
        `${quote(target)} fits ${others.length + 1} headings: ${[only, ...others]
          .slice(0, 8)
          .map(([heading = ""]) => quote(heading))
          .join(", ")}`,
      );
    return only;
  };
  const readPart = (subject: Subject) =>
    act(
      subject,
      "read",
      () => passOn(null),
      async (_, element) => passOn(await markdownBlocks(subject.page, element, ranges, subject.operation)),
    );
  const loosely = () => onlyOf(sectionsNamed(all, target, /nearly|words/));
  const named = sectionsNamed(all, target, /whole/);
  return (
    (named.length > 0 ? named.flat() : undefined) ??
    withSubject({ binding, chain, lenient: true }, "call", {}, inTurn(readPart)).catch(
      (error: Error & { code?: string }) => (error.code === "EGO_NO_ONE_TARGET" && loosely()) || Promise.reject(error),
    )
  );
}

export async function read({ page, binding, step, look }: StepContext, given?: string): Promise<Outcome> {
  const { next, out } = step.flags;
  const [hub, tab] = await enter(binding, "passive", {}, (own) => [own.browser.needHub("read"), own.targetId] as const);
  const last: Bookmark | null =
    next === undefined ? null : JSON.parse((await hub.ask("bookmark", { target: tab })) ?? "null");
  const address = process.getBuiltinModule("node:crypto").hash("sha1", (await page.url()).replace(/#(?![/!]).*/, ""));
  if (next !== undefined && (!last || (last.address ?? address) !== address))
    throw new Error("nothing of this page has been read yet. Begin with read");
  const isFile = given !== undefined && isPdfFile(given);
  const [target, pages] = [isFile ? resolve(given) : (given ?? last?.target), step.flags.pages ?? last?.pages];
  if (last && (target !== last.target || pages !== last.pages))
    throw new Error("the last read was of another part. Leave out --next to begin this one");
  const path = out && (await checkedPath(binding, out));
  const file = isFile || (last && !last.address) ? await checkedPath(binding, target as string) : undefined;
  const blocks = await (file ? blocksOfPdfFile(file, rangesIn(pages)) : blocksOfPage(binding, target, rangesIn(pages)));
  if (path) {
    const code = blocks.length === 1 && !/\.md$/i.test(path) && /^(`{3,})\n([^]*)\n\1$/.exec(blocks[0] as string)?.[2];
    const text = code || `${blocks.join("\n\n")}\n`;
    writeWhole(path, text);
    return { text: `[wrote ${text.trimEnd().split("\n").length} lines to ${printable(path)}]` };
  }
  const { text, end } = portionOf(blocks, look.maxTokens ?? READ_TOKENS, last?.place);
  const bookmark: Bookmark = { target, pages, address: file ? undefined : address, place: end };
  await hub.ask("setBookmark", { target: tab, bookmark: JSON.stringify(bookmark) });
  return { text };
}
