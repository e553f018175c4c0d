// Takes over what the process writes to its standard streams, whichever of Node's ways it uses.
import type { Writable } from "node:stream";
import { addon } from "../native/load.js";
import { appendBytes, captureConsole, installLifecycleFlush } from "./default-sink.js";
import { delivery } from "./output-sink.js";

type Write = (bytes: Uint8Array) => void;
type Undo = () => void;
type FileCall = (...args: unknown[]) => unknown;

const STDOUT_NAMES = new Set<unknown>([1, "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]);

function bytesOf(data: unknown, encoding?: unknown): Uint8Array {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return Buffer.from(data as string, typeof encoding === "string" ? (encoding as BufferEncoding) : "utf8");
}

/** Below `write`, so that a stream keeps its ways, and whoever holds it already is covered too. */
function divert(stream: Writable, write: Write): Undo {
  const own = { _write: stream._write, _writev: stream._writev };
  // A child that shares the descriptor expects it to block.
  (stream as { _handle?: { setBlocking?(on: boolean): void } })._handle?.setBlocking?.(true);
  const diverted: Pick<Writable, "_write" | "_writev"> = {
    _writev: undefined,
    _write(chunk, encoding, done) {
      if (delivery.depth > 0) return own._write.call(stream, chunk, encoding, done);
      write(bytesOf(chunk, encoding));
      done();
    },
  };
  Object.assign(stream, diverted);
  return () => void Object.assign(stream, own);
}

/** Making a standard stream takes Node longer than many a script takes to run. */
function divertOnFirstUse(name: "stdout" | "stderr", write: Write): void {
  const descriptor = Object.getOwnPropertyDescriptor(process, name) as PropertyDescriptor;
  const get = () => {
    Object.defineProperty(process, name, descriptor);
    divert(process[name], write);
    return process[name];
  };
  Object.defineProperty(process, name, { ...descriptor, get });
}

/** The part of its data that a call of `fs.write` or `fs.writev` means. */
function meantBytes([data, second, third]: unknown[]): Uint8Array {
  if (typeof data === "string") return bytesOf(data, third);
  if (Array.isArray(data)) return Buffer.concat(data.map((part) => bytesOf(part)));
  const { offset, length } = (
    typeof second === "object" && second ? second : { offset: second, length: third }
  ) as Record<string, unknown>;
  const start = typeof offset === "number" ? offset : 0;
  return bytesOf(data).subarray(start, typeof length === "number" ? start + length : undefined);
}

function divertFileCalls(write: Write): Undo {
  const fs = process.getBuiltinModule("node:fs");
  const { syncBuiltinESMExports } = process.getBuiltinModule("node:module");
  const undos: Undo[] = [];
  const replace = (holder: object, names: string, onStdout: (args: unknown[], original: FileCall) => unknown) => {
    for (const name of names.split(" ")) {
      const original: FileCall = Reflect.get(holder, name);
      const apply = (_: FileCall, self: unknown, args: unknown[]) =>
        STDOUT_NAMES.has(args[0]) && delivery.depth === 0
          ? onStdout(args.slice(1), original)
          : Reflect.apply(original, self, args);
      Reflect.set(holder, name, new Proxy(original, { apply }));
      undos.push(() => Reflect.set(holder, name, original));
    }
  };
  const writePart = (args: unknown[]) => {
    const bytes = meantBytes(args);
    write(bytes);
    return bytes.length;
  };
  const writeWhole = ([data, options]: unknown[]) =>
    write(bytesOf(data, (options as { encoding?: unknown } | undefined)?.encoding ?? options));
  const callBack = (args: unknown[], ...results: unknown[]) =>
    process.nextTick(args.at(-1) as FileCall, null, ...results);
  replace(fs, "writeSync writevSync", writePart);
  replace(fs, "write writev", (args) => callBack(args, writePart(args), args[0]));
  replace(fs, "writeFileSync appendFileSync", writeWhole);
  replace(fs, "writeFile appendFile", (args) => callBack(args, writeWhole(args)));
  replace(fs.promises, "writeFile appendFile", async (args) => writeWhole(args));
  replace(fs, "createWriteStream", (_, original) => original("", { fd: 1, autoClose: false }));
  syncBuiltinESMExports();
  return () => {
    for (const undo of undos) undo();
    syncBuiltinESMExports();
  };
}

/** Nothing queues, so nothing is lost at the end. A reader that has left is no reason to fail. */
function writeToStderr(bytes: Uint8Array): void {
  try {
    addon().writeFully(2, bytes);
  } catch {
    // There is nowhere left to say so.
  }
}

/** Sends all that this process writes to stdout through the sink, in order and byte for byte. Returns the undo. */
export function captureStdout(): () => void {
  installLifecycleFlush(1);
  const undos = [
    captureConsole(),
    divert(process.stdout, appendBytes),
    divert(process.stderr, writeToStderr),
    divertFileCalls(appendBytes),
  ];
  return () => undos.forEach((undo) => undo());
}

/** The same, for a process that has not used its streams yet, and for good. `console.log` is the SDK's to take. */
export function captureUnusedStreams(): void {
  delivery.isCaptured = true;
  divertOnFirstUse("stdout", appendBytes);
  divertOnFirstUse("stderr", writeToStderr);
  divertFileCalls(appendBytes);
}
