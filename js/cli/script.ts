// Reads a script, and describes its errors.
import { hintFor } from "../advice.js";
import { messageOf, toJson } from "../core.js";
import { sleep } from "../cdp/operation.js";
import { decodeText } from "../text-file.js";
import { compileScript } from "./compile.js";
import { UsageError } from "./options.js";

const fs = process.getBuiltinModule("node:fs");

const LARGEST_SCRIPT = 64 << 20;
const STDIN_NAME = "[stdin]";

let isWarningSilenced = false;

/** From `text`, or else from the file at `path`. */
export async function loadScript(
  path = "-",
  text: string | undefined,
  onRefusal?: (error: unknown, source: string) => Promise<void>,
): Promise<() => Promise<unknown>> {
  const filename = process.getBuiltinModule("node:path").resolve(path === "-" ? STDIN_NAME : path);
  const source = text === undefined ? await readSource(path) : decodeText(Buffer.from(text));
  if (source.replace(/^#!.*/, "").trim() === "") throw new UsageError("the script is empty");
  silenceLoaderWarning();
  try {
    return await compileScript(source, filename);
  } catch (error) {
    // Without a keeper there is no record, and the script's own error is the one to tell.
    await onRefusal?.(error, source).catch(() => {});
    throw error;
  }
}

/** A dash is stdin. */
export async function readSource(path: string): Promise<string> {
  if (path === "-" && fs.fstatSync(0).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(0))
    throw new UsageError("give a script on stdin, or the path of one");
  const [chunks, piece] = [[] as Buffer[], Buffer.allocUnsafe(64 << 10)];
  try {
    const fd = path === "-" ? 0 : fs.openSync(path, "r");
    for (let [size, count] = [0, await readSome(fd, piece)]; count > 0; count = await readSome(fd, piece)) {
      if ((size += count) > LARGEST_SCRIPT) throw new Error("it is larger than 64 MiB");
      chunks.push(Buffer.from(piece.subarray(0, count)));
    }
    if (fd !== 0) fs.closeSync(fd);
  } catch (error) {
    throw new UsageError(`cannot read the script: ${messageOf(error)}`);
  }
  return decodeText(Buffer.concat(chunks));
}

/** Reads without a stream, which takes longer to set up than a script takes to read. */
async function readSome(fd: number, piece: Buffer): Promise<number> {
  for (;;) {
    try {
      return fs.readSync(fd, piece);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // That is how a pipe may end on Windows.
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      await sleep(5);
    }
  }
}

/** Node calls the only way to give a compiled script `import()` experimental, and says so at its first use. */
function silenceLoaderWarning(): void {
  if (isWarningSilenced) return;
  isWarningSilenced = true;
  const emit = process.emitWarning as (...args: unknown[]) => void;
  process.emitWarning = (...args: unknown[]) => {
    if (!String(args[0]).includes("USE_MAIN_CONTEXT_DEFAULT_LOADER")) emit.apply(process, args);
  };
}

/** The error with the script's frames, and without ours or Node's. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return `Uncaught ${typeof error === "string" ? error : toJson(error)}`;
  const ours = new URL(".", import.meta.url).href;
  const isNoise = (line: string) =>
    /^\s+at /.test(line) && (line.includes(ours) || /[( ]node:|\((<anonymous>|index \d+)\)/.test(line));
  const stack = error.stack?.includes(error.message)
    ? error.stack
    : `${error.name}: ${error.message}\n${error.stack ?? ""}`;
  const lines = stack.split("\n").filter((line) => !isNoise(line));
  const hint = hintFor(error);
  const cause =
    error.cause instanceof Error && !("error_code" in error)
      ? [`Caused by ${error.cause.name}: ${error.cause.message}`]
      : [];
  return [...lines, ...cause, ...(hint ? [hint] : [])]
    .join("\n")
    .replaceAll(process.getBuiltinModule("node:path").resolve(STDIN_NAME), STDIN_NAME);
}
