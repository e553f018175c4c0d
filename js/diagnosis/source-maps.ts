// From a place in a compiled script or style sheet to that in its source.
import { AnyMap, isIgnored, originalPositionFor, sourceContentFor, type TraceMap } from "@jridgewell/trace-mapping";
import { printable } from "../core.js";
import { fetchInNode } from "../engine/fetch.js";
import { shownUrl } from "../engine/history/exchanges.js";
import type { Page } from "../engine/page.js";

export interface Place {
  file: string;
  /** From 1. */
  line: number;
  column: number;
  /** What that line says. */
  text?: string;
  /** It is in a library, or in a tool's own code. */
  isForeign: boolean;
  isMapped: boolean;
}

const LARGEST_MAP = 32 << 20;
const FETCH_MS = 3000;
const LONGEST_LINE = 120;
const FOREIGN = /node_modules|\/@(vite|react-refresh)|webpack\/(runtime|bootstrap)|^(chrome|extensions)/;

export function isForeign(file: string): boolean {
  return FOREIGN.test(file);
}

/** Of a long line, what is around the column. */
export function excerptOf(source: string | null | undefined, line: number, column: number): string | undefined {
  const text = source?.split("\n", line)[line - 1] ?? "";
  const start = text.length > LONGEST_LINE ? Math.max(column - LONGEST_LINE / 2, 0) : 0;
  return (
    printable(
      text
        .slice(start, start + LONGEST_LINE)
        .trim()
        .toWellFormed(),
    ) || undefined
  );
}

/** As it is in the project, without a bundler's scheme or a dev server's query. */
export function shortFile(file: string): string {
  return printable(
    shownUrl(file)
      .replace(/^(https?:\/\/[^/]+(?=\/)|webpack[\w-]*:\/\/[^/]*\/(\.\/)?)/, "")
      .replace(/\?.*/, ""),
  );
}

export class SourceMaps {
  readonly #page: Page;
  readonly #maps = new Map<string, Promise<TraceMap | undefined>>();

  constructor(page: Page) {
    this.#page = page;
  }

  /** A page must not make us ask another site for anything. */
  async #load(address: string, compiled: string): Promise<TraceMap | undefined> {
    const isInline = address.startsWith("data:");
    const url = isInline ? address : new URL(address, compiled).href;
    if (!isInline && new URL(url).origin !== new URL(compiled).origin) return undefined;
    const tab = { hub: this.#page.browser.hub, target: this.#page.targetId };
    const { ok, body } = await fetchInNode(tab, url, { redirect: "error" }, FETCH_MS);
    return ok && body.length <= LARGEST_MAP
      ? AnyMap(body.replace(/^\)]}'.*/, ""), isInline ? compiled : url)
      : undefined;
  }

  /** `line` and `column` are from 0. Undefined without a usable map, and where that has nothing. */
  async placeOf(
    compiled: string,
    address: string | undefined,
    line: number,
    column: number,
  ): Promise<Place | undefined> {
    if (!address) return undefined;
    const key = `${compiled} ${address}`;
    if (!this.#maps.has(key))
      this.#maps.set(
        key,
        this.#load(address, compiled).catch(() => undefined),
      );
    const map = await this.#maps.get(key);
    try {
      const found = map && originalPositionFor(map, { line: line + 1, column });
      if (!map || !found?.source) return undefined;
      return {
        file: found.source,
        line: found.line,
        column: found.column + 1,
        text: excerptOf(sourceContentFor(map, found.source), found.line, found.column),
        isForeign: isForeign(found.source) || isForeign(compiled) || isIgnored(map, found.source),
        isMapped: true,
      };
    } catch {
      // Its mappings are read only now, and may be broken.
      return undefined;
    }
  }
}
