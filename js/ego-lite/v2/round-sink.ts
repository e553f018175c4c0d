// The default sink, with a console for one round and the notices of unhandled pages after its output.
import * as sink from "../../core.js";

export type RoundConsole = Pick<Console, "log" | "info" | "warn" | "error">;

export interface RoundSinkOptions {
  formatValue(value: unknown): string;
  /** The embedder's record of pages that the script has not used. */
  notices: {
    peek(): sink.PageNotice[];
    consume(): sink.PageNotice[];
    subscribe(listener: () => void): () => void;
    reset(): void;
  };
}

interface Stream {
  write(chunk: string): unknown;
  fd?: number;
}

interface Lifecycle {
  on(event: "beforeExit" | "exit", listener: () => void): unknown;
}

const RECHECK_MS = 20;

/** Every function works when destructured. */
export function createRoundSink({ formatValue, notices }: RoundSinkOptions) {
  let recheck: NodeJS.Timeout | undefined;
  let isHooked = false;

  /** A signal runs no JS, so Rust holds the notices too. Nobody says when one is withdrawn, hence the timer. */
  function publish(pending = notices.peek()): void {
    sink.setOutputFooter(sink.describeUnhandled(pending));
    clearTimeout(recheck);
    recheck = pending.length > 0 ? setTimeout(() => publish(), RECHECK_MS).unref() : undefined;
  }

  function bufferOutput(chunk: string): void {
    if (recheck) publish();
    sink.bufferOutput(chunk);
  }

  function flushSink(out: sink.Output, thrown: boolean): void {
    publish(notices.consume());
    sink.flushSink(out, thrown);
    publish();
  }

  notices.subscribe(() => publish());

  return {
    bufferOutput,
    flushSink,
    markHardStop: sink.markHardStop,

    createRoundConsole(writeLine: (line: string) => void = bufferOutput): RoundConsole {
      const printer =
        (prefix: string) =>
        (...values: unknown[]) =>
          writeLine(`${prefix}${values.map((value) => formatValue(value)).join(" ")}\n`);
      return Object.freeze({
        log: printer(""),
        info: printer(""),
        warn: printer("[warn] "),
        error: printer("[error] "),
      });
    },

    resetSink(): void {
      sink.resetSink();
      notices.reset();
      notices.subscribe(() => publish());
      publish();
    },

    installLifecycleFlush(stream: Stream, lifecycle: Lifecycle = process): void {
      if (isHooked) return;
      isHooked = true;
      const out = stream !== process.stdout && Number.isInteger(stream.fd) ? (stream.fd as number) : stream;
      if (lifecycle === process) {
        // Before the sink's own listeners, which write.
        for (const event of ["beforeExit", "exit"]) process.on(event, () => publish());
        sink.installLifecycleFlush(out);
      } else {
        lifecycle.on("beforeExit", () => flushSink(out, false));
        lifecycle.on("exit", () => flushSink(out, true));
      }
    },
  };
}
