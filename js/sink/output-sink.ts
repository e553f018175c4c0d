import { badArgument, expectOptions, expectString, isObject, messageOf } from "../arguments.js";
import type { OutputSink as NativeSink, SinkStats } from "../native/binding.js";
import { addon } from "../native/load.js";
import { descriptorOf, expectOutput, makeBlocking, type Output, underlyingDescriptor } from "./output.js";

/** Sizes take `65536`, `"64k"` or `"1MiB"`; times take `1500` or `"30s"`. `null` restores a default. */
export interface SinkOptions {
  /** Append each chunk to this file as it is logged. */
  journal?: string | null;
  /** Past this size, older text moves to a temp file. 32 MiB by default. */
  memoryLimit?: number | string | null;
  /** Keep only the start and the end of a longer output. */
  maxBytes?: number | string | null;
  /** Flush and exit with 124 this long from now, even if JS is stuck. */
  deadlineMs?: number | string | null;
  /** Write each chunk at once. A hard stop then ends the output, and cannot take it back. */
  stream?: boolean | null;
}

const GUARDED_SIGNALS = new Set<unknown>(["SIGTERM", "SIGINT", "SIGHUP", "SIGABRT"]);

/** `depth` is above 0 while a sink writes to a stream, which lets that text through even if it `isCaptured`. */
export const delivery = { depth: 0, isCaptured: false };

/** Applies the `EGO_NATIVE_*` variables, which only the default sink follows. */
export let configureFromEnvironment: (sink: OutputSink) => void;

/** Holds text back until it is flushed. Instances share nothing. */
export class OutputSink {
  readonly #native: NativeSink = new (addon().OutputSink)();
  readonly #append = this.#native.appender();
  #hookedTo: Output | undefined;
  /** A piece that a stream refused by throwing. */
  #refused: string | null = null;
  #delivering = false;
  #failed = false;

  static {
    configureFromEnvironment = (sink) => {
      const names = Object.values(addon().sinkVariables());
      sink.#native.configureFromVariables(Object.fromEntries(names.map((name) => [name, process.env[name] ?? ""])));
    };
  }

  constructor(options?: SinkOptions) {
    if (options !== undefined) this.configure(options);
  }

  append(chunk: string): void {
    if (this.#append(expectString("chunk", chunk))) this.#deliver(this.#hookedTo as Output);
  }

  appendBytes(chunk: Uint8Array): void {
    if (this.#native.appendBytes(chunk)) this.#deliver(this.#hookedTo as Output);
  }

  /** Follows the output, and is dropped with it by a hard stop. The last one wins. */
  setFooter(text: string): void {
    this.#native.setFooter(expectString("text", text));
  }

  markHardStop(message: string): void {
    this.#native.markHardStop(expectString("message", message));
    this.#refused = null;
  }

  setNoticeTrailer(line: string): void {
    this.#native.setTrailer(expectString("line", line));
  }

  flush(out: Output, thrown = false): void {
    expectOutput("out", out);
    this.#native.releaseForFlush(Boolean(thrown));
    this.#deliver(out);
  }

  installLifecycleFlush(out: Output = process.stdout): void {
    expectOutput("out", out);
    if (this.#hookedTo !== undefined) return;
    this.#hookedTo = out;
    const fd = underlyingDescriptor(out);
    if (!delivery.isCaptured) makeBlocking(fd);
    this.#native.hook(fd);

    process.on("beforeExit", () => {
      this.#native.releaseAtIdle();
      this.#deliver(out);
    });
    process.on("exit", () => {
      this.#native.releaseAtEnd();
      this.#deliver(out);
    });
    process.on("uncaughtExceptionMonitor", (error) => {
      if (process.listenerCount("uncaughtException") > 0 || process.hasUncaughtExceptionCaptureCallback()) return;
      this.#native.noteFatalError(messageOf(error));
    });
    // libuv restores the default action when a signal's last listener goes.
    process.on("removeListener", (event) => {
      if (GUARDED_SIGNALS.has(event)) this.#native.hook(fd);
    });
  }

  reset(): void {
    this.#native.reset();
    this.#refused = null;
  }

  configure(options: SinkOptions): void {
    expectOptions("options", options);
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    this.#native.configure(
      given.map(([name, value]) => {
        if (value === null) return [name, null];
        if (name === "journal") return [name, expectString(name, value)];
        if (isObject(value)) throw badArgument(name, "a number or a string", value);
        return [name, String(value)];
      }),
    );
  }

  stats(): SinkStats {
    return this.#native.stats();
  }

  #deliver(out: Output): void {
    const fd = descriptorOf(out);
    if (fd === undefined) this.#deliverToStream(out as Exclude<Output, number>);
    else if (!this.#native.writeDue(fd)) this.#failed = true;
    if (this.#failed && !Number(process.exitCode ?? 0)) process.exitCode = 1;
  }

  #deliverToStream(stream: Exclude<Output, number>): void {
    // A `write` that logs lands here again; the running loop picks its text up.
    if (this.#delivering) return;
    this.#delivering = true;
    delivery.depth++;
    try {
      while ((this.#refused ??= this.#native.takeDue()) !== null) {
        stream.write(this.#refused);
        this.#refused = null;
      }
    } finally {
      this.#delivering = false;
      delivery.depth--;
    }
  }
}
