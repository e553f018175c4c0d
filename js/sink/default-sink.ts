import type { SinkStats } from "../native/binding.js";
import { formatLine } from "./format.js";
import { configureFromEnvironment, OutputSink, type SinkOptions } from "./output-sink.js";
import type { Output } from "./output.js";

let sink: OutputSink | undefined;

/** A bad variable throws from the first call, but only once that call has taken effect. */
function use<T>(action: (sink: OutputSink) => T): T {
  if (sink) return action(sink);
  sink = new OutputSink();
  try {
    configureFromEnvironment(sink);
  } catch (error) {
    action(sink);
    throw error;
  }
  return action(sink);
}

/** Holds `chunk` until the sink is flushed. */
export function bufferOutput(chunk: string): void {
  if (sink) sink.append(chunk);
  else use((opened) => opened.append(chunk));
}

export function appendBytes(chunk: Uint8Array): void {
  use((opened) => opened.appendBytes(chunk));
}

export function setOutputFooter(text: string): void {
  use((opened) => opened.setFooter(text));
}

/** Replaces the run's output with `message`. The first message wins. */
export function markHardStop(message: string): void {
  use((opened) => opened.markHardStop(message));
}

/** This opens no sink. */
export function hasMarkedHardStop(): boolean {
  return sink?.stats().hardStop ?? false;
}

/** Sets the line that follows the output. The last one wins. */
export function setNoticeTrailer(line: string): void {
  use((opened) => opened.setNoticeTrailer(line));
}

/** Writes the output, once. Pass `thrown` when a propagating error already shows the hard stop. */
export function flushSink(out: Output, thrown = false): void {
  use((opened) => opened.flush(out, thrown));
}

/** Flushes to `out` however the run ends. */
export function installLifecycleFlush(out?: Output): void {
  use((opened) => opened.installLifecycleFlush(out));
}

/** Forgets the text, the hard stop and the trailer. Hooks and options stay. */
export function resetSink(): void {
  use((opened) => opened.reset());
}

export function configureSink(options: SinkOptions): void {
  use((opened) => opened.configure(options));
}

export function sinkStats(): SinkStats {
  return use((opened) => opened.stats());
}

/** Sends `console.log` to the sink. Returns the undo. */
export function captureConsole(): () => void {
  const original = console.log;
  const captured = (...values: unknown[]) => bufferOutput(formatLine(values));
  console.log = captured;
  return () => {
    if (console.log === captured) console.log = original;
  };
}
