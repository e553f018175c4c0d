import { badArgument, isObject } from "../arguments.js";
import { printable } from "../printable.js";

/** A stream, or a file descriptor. */
export type Output = { write(chunk: string): unknown } | number;

export function expectOutput(name: string, out: unknown): void {
  const isDescriptor = typeof out === "number" && out === (out | 0) && out >= 0;
  if (!isDescriptor && !(isObject(out) && typeof out.write === "function")) {
    throw badArgument(name, "a stream or a file descriptor", out);
  }
}

/** The descriptor behind `out`, whoever owns its `write`. */
export function underlyingDescriptor(out: Output): number | undefined {
  if (typeof out === "number") return out;
  const { Writable } = process.getBuiltinModule("node:stream");
  if (!(out instanceof Writable)) return undefined;
  const { fd } = out as { fd?: unknown };
  // On Windows an addon shares only the standard descriptors with Node.
  if (typeof fd === "number" && fd >= 0) return process.platform === "win32" && fd > 2 ? undefined : fd;
  // A worker's streams pass through the main thread, and lose their queue when the worker ends.
  if (process.getBuiltinModule("node:worker_threads").isMainThread) return undefined;
  return out === process.stdout ? 1 : out === process.stderr ? 2 : undefined;
}

/** The descriptor to write to directly: none when somebody has replaced the stream's `write`. */
export function descriptorOf(out: Output): number | undefined {
  if (typeof out === "number") return out;
  const { Writable } = process.getBuiltinModule("node:stream");
  return out.write === Writable.prototype.write ? underlyingDescriptor(out) : undefined;
}

/** Keeps the script's own writes from queueing in libuv, where they are overtaken or lost at exit. */
export function makeBlocking(fd: number | undefined): void {
  const stream = fd === 1 ? process.stdout : fd === 2 ? process.stderr : undefined;
  (stream as { _handle?: { setBlocking?(on: boolean): void } } | undefined)?._handle?.setBlocking?.(true);
}

let writeNotice = (line: string): unknown => process.stderr.write(line);

/** One line for the person, on stderr. */
export function notify(text: string): void {
  writeNotice(`ego-native: ${printable(text, true)}\n`);
}

/** For a process that works for another. Returns the undo. */
export function redirectNotices(write: (line: string) => void): () => void {
  const before = writeNotice;
  writeNotice = write;
  return () => void (writeNotice = before);
}
