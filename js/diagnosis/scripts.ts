// The scripts that a tab has run, as they were then: a dev server may by now serve others under the same address.
import type { Operation } from "../cdp/operation.js";
import type { Protocol } from "../cdp/protocol.js";
import type { Session } from "../cdp/session.js";
import type { Page } from "../engine/page.js";
import { excerptOf, isForeign, type Place, shortFile, SourceMaps } from "./source-maps.js";

export type StackFrame = Pick<Protocol.Runtime.CallFrame, "lineNumber" | "columnNumber"> & {
  url?: string;
  scriptId?: string;
};

const MOST_FRAMES = 20;

export function describePlace({ file, line, column, text, isForeign: isLibrary }: Place): string {
  if (isLibrary) return `${shortFile(file)}:${line}, in a library`;
  return `${shortFile(file)}:${line}:${column}${text ? `\n  > ${text}` : ""}`;
}

export class Scripts {
  readonly #parsed: Protocol.Debugger.ScriptParsedEvent[] = [];
  readonly #session: Session;
  readonly #maps: SourceMaps;
  readonly #operation: Operation;

  private constructor(page: Page, session: Session, operation: Operation) {
    this.#session = session;
    this.#maps = new SourceMaps(page);
    this.#operation = operation;
  }

  /** The debugger is on only for so long, and stops nowhere. Where it cannot be had, no script is known. */
  static async during<T>(
    page: Page,
    session: Session,
    operation: Operation,
    work: (scripts: Scripts) => Promise<T>,
  ): Promise<T> {
    const scripts = new Scripts(page, session, operation);
    const stop = session.on(["Debugger.scriptParsed"], ({ params }) => scripts.#parsed.push(params));
    try {
      const brief = operation.atMost(5000);
      await Promise.allSettled([
        session.send("Debugger.enable", {}, brief),
        session.send("Debugger.setSkipAllPauses", { skip: true }, brief),
      ]);
      return await work(scripts);
    } finally {
      stop();
      session.tell("Debugger.disable", undefined as never);
    }
  }

  #scriptOf({ scriptId, url }: Pick<StackFrame, "scriptId" | "url">) {
    return this.#parsed.findLast((one) =>
      scriptId ? one.scriptId === scriptId && one.url === (url ?? one.url) : one.url === url,
    );
  }

  async #sourceOf(scriptId: string): Promise<string | undefined> {
    return (await this.#session.send("Debugger.getScriptSource", { scriptId }, this.#operation).catch(() => undefined))
      ?.scriptSource;
  }

  async placeOf(frame: StackFrame): Promise<Place | undefined> {
    const script = this.#scriptOf(frame);
    const { lineNumber, columnNumber, url = script?.url } = frame;
    const mapped =
      script &&
      (await this.#maps.placeOf(script.url, script.sourceMapURL, lineNumber - script.startLine, columnNumber));
    if (mapped || !url) return mapped;
    const place = {
      file: url,
      line: lineNumber + 1,
      column: columnNumber + 1,
      isForeign: isForeign(url),
      isMapped: false,
    };
    const isFile = script !== undefined && script.startLine + script.startColumn === 0;
    const isShifted = !isFile && this.#parsed.some((one) => one.url.endsWith("/@vite/client"));
    const source =
      script && (isFile || isShifted) && !place.isForeign ? await this.#sourceOf(script.scriptId) : undefined;
    const text = script && excerptOf(source, place.line - script.startLine, columnNumber);
    // A dev server gives what it has compiled the name of its source, and adds lines to the HTML.
    const isCompiled = isShifted || script?.sourceMapURL || /\.([jt]sx|ts|vue|svelte)($|\?)/.test(url);
    return { ...place, text: isCompiled ? `(compiled) ${text ?? ""}`.trim() : text };
  }

  /** The first frame in the app's own code, or else the first. */
  async ownPlaceIn(frames: StackFrame[]): Promise<Place | undefined> {
    let first: Place | undefined;
    for (const frame of frames.slice(0, MOST_FRAMES)) {
      if (first && isForeign(frame.url ?? "")) continue;
      const place = await this.placeOf(frame);
      if (place && !place.isForeign) return place;
      first ??= place;
    }
    return first;
  }

  /** By the number of characters before it. */
  async placeAt(url: string, position: number): Promise<Place | undefined> {
    const [script, second] = this.#parsed.filter((one) => one.url === url);
    const lines =
      script && !second && position >= 0
        ? (await this.#sourceOf(script.scriptId))?.slice(0, position).split("\n")
        : undefined;
    if (!script || !lines) return undefined;
    return this.placeOf({
      scriptId: script.scriptId,
      lineNumber: script.startLine + lines.length - 1,
      columnNumber: lines.at(-1)?.length ?? 0,
    });
  }
}
