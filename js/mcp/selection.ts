// How a round tells the MCP server which task space its script has selected: by a marked line on stderr.

export const SELECTION_VARIABLE = "EGO_NATIVE_TELL_SELECTION";

const MARK = "\u001eselected ";

export function selectionLine(id: unknown): string {
  return `${MARK}${String(id)}\n`;
}

/** The last id, and the text without those lines. */
export function takeSelection(stderr: string): { selected: string | undefined; rest: string } {
  const lines = new RegExp(`${MARK}(\\d+)\\n`, "g");
  return { selected: [...stderr.matchAll(lines)].at(-1)?.[1], rest: stderr.replace(lines, "") };
}

/** For a confined command: the client's roots, as a JSON list of paths. */
export const ROOTS_VARIABLE = "EGO_NATIVE_ROOTS";
