// What the browser has measured of this document.
import type { LongFrame } from "../action/activity/ailments.js";
import { type Finding, finding } from "./findings.js";

interface Shift extends PerformanceEntry {
  value: number;
  hadRecentInput: boolean;
  sources: { node: Node | null }[];
}

export interface Speed {
  vitals: Finding[];
  /** The longest first. */
  tasks: LongFrame["scripts"];
  requests: { url: string; bytes: number; ms: number; isBlocking: boolean }[];
}

/** Shifts count together while they are no further apart than this, and for no longer than the second. */
const SHIFT_GAP_MS = 1000;
const SHIFT_WINDOW_MS = 5000;
const LONG_TASK_MS = 50;

function entriesOf<Entry>(type: string): Entry[] {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries as Entry[];
}

function about(words: string, node: Node | null | undefined): Finding {
  const element = node instanceof Text ? node.parentElement : node;
  return element instanceof Element && element.isConnected ? finding(`${words}: {}`, element) : finding(words);
}

function worstShifts(): Finding {
  const windows: Shift[][] = [];
  for (const shift of entriesOf<Shift>("layout-shift").filter(({ hadRecentInput }) => !hadRecentInput)) {
    const open = windows.at(-1);
    const since = (earlier: Shift | undefined) => shift.startTime - (earlier?.startTime ?? -Infinity);
    if (since(open?.at(-1)) < SHIFT_GAP_MS && since(open?.[0]) < SHIFT_WINDOW_MS) open?.push(shift);
    else windows.push([shift]);
  }
  const sumOf = (shifts: Shift[]) => shifts.reduce((sum, { value }) => sum + value, 0);
  const [worst = []] = windows.toSorted((one, other) => sumOf(other) - sumOf(one));
  const [largest] = worst.toSorted((one, other) => other.value - one.value);
  const score = sumOf(worst);
  return about(
    `CLS ${score.toFixed(2)}${score > 0.1 ? " (over 0.1)" : ""}${largest ? `, at ${Math.round(largest.startTime)} ms` : ""}`,
    largest?.sources[0]?.node,
  );
}

export function measureSpeed(): Speed {
  const paint = entriesOf<LargestContentfulPaint>("largest-contentful-paint").at(-1);
  const inputs = entriesOf<PerformanceEventTiming & { interactionId: number }>("event").filter(
    ({ interactionId }) => interactionId,
  );
  const [slowest] = inputs.toSorted(
    (a, b) => b.duration - a.duration || b.processingEnd - b.processingStart - (a.processingEnd - a.processingStart),
  );
  const loads = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
  return {
    vitals: [
      paint
        ? about(`LCP ${Math.round(paint.startTime)} ms${paint.startTime > 2500 ? " (over 2500)" : ""}`, paint.element)
        : finding("LCP was not measured"),
      worstShifts(),
      slowest
        ? about(`slowest interaction ${slowest.duration} ms, a ${slowest.name}`, slowest.target)
        : finding("no interaction took over 100 ms"),
    ],
    tasks: entriesOf<LongFrame>("long-animation-frame")
      .flatMap(({ scripts }) =>
        scripts.map(({ duration, invoker, sourceURL, sourceCharPosition }) => ({
          duration,
          invoker,
          sourceURL,
          sourceCharPosition,
        })),
      )
      .filter(({ duration }) => duration >= LONG_TASK_MS)
      .toSorted((one, other) => other.duration - one.duration),
    requests: (loads as (PerformanceResourceTiming & { renderBlockingStatus: string })[]).map((load) => ({
      url: load.name,
      bytes: load.encodedBodySize,
      ms: Math.round(load.responseEnd - load.startTime),
      isBlocking: load.renderBlockingStatus === "blocking",
    })),
  };
}
