// What the cases share. Each case is a process that measures one subject, and reports on descriptor 3.
import { existsSync, readFileSync, writeSync } from "node:fs";
import { createRequire } from "node:module";

export const [subject, size] = [process.argv[2], Number(process.argv[3])];
export const peer = createRequire(new URL("peers/", import.meta.url));

export function finish(figures) {
  writeSync(3, JSON.stringify({ ...figures, peakMB: peakMemory() }));
}

/** Linux carries the parent's peak into `maxRSS`, so its own figure is read where there is one. */
function peakMemory() {
  const status = existsSync("/proc/self/status") && readFileSync("/proc/self/status", "utf8");
  return (status ? Number(/VmHWM:\s*(\d+)/.exec(status)[1]) : process.resourceUsage().maxRSS) / 1024;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median milliseconds of `work`, after one run to warm up. */
export async function timeOf(runs, work, before = () => {}) {
  const times = [];
  for (let run = 0; run <= runs; run++) {
    await before();
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return median(times.slice(1));
}

/** The milliseconds that the JS thread has run, or without Linux's count, has not been idle. */
export function threadTime() {
  const path = "/proc/thread-self/schedstat";
  return existsSync(path) ? parseInt(readFileSync(path, "utf8")) / 1e6 : performance.eventLoopUtilization().active;
}

export function check(holds, what) {
  if (!holds) throw new Error(`${subject} did not do the work: ${what}`);
}
