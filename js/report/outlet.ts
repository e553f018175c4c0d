import { bufferOutput, descriptorOf, expectOutput, makeBlocking, type Output, underlyingDescriptor } from "../core.js";

/** Where a reporter's text goes. */
export class Outlet {
  readonly #out: Output | "sink";

  constructor(out: Output | "sink") {
    if (out !== "sink") {
      expectOutput("out", out);
      makeBlocking(underlyingDescriptor(out));
    }
    this.#out = out;
  }

  /** What the native probe cannot find out by itself. */
  probe(): object {
    const out = this.#out;
    if (out === "sink") return {};
    const { isTTY, columns } = out as { isTTY?: unknown; columns?: unknown };
    const { TERM, NO_COLOR, NODE_DISABLE_COLORS, FORCE_COLOR } = process.env;
    return {
      fd: underlyingDescriptor(out),
      isTerminal: isTTY === true,
      columns: Number.isSafeInteger(columns) && (columns as number) > 0 ? columns : undefined,
      term: TERM,
      noColor: Boolean(NO_COLOR || NODE_DISABLE_COLORS),
      forceColor: FORCE_COLOR,
    };
  }

  /** `render` writes to the descriptor if there is one, and returns the text otherwise. */
  write(render: (fd: number | undefined) => string): void {
    const out = this.#out;
    const text = render(out === "sink" ? undefined : descriptorOf(out));
    if (text === "") return;
    if (out === "sink") bufferOutput(text);
    else (out as Exclude<Output, number>).write(text);
  }
}
