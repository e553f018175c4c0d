// What a look says, in one line each, of a page that a developer would want to mend.
import { DEV_OVERLAY_PARTS, DEV_OVERLAYS } from "../../lexicon/classes.js";
import { collapse } from "../../model/spelling.js";

export interface LongFrame extends PerformanceEntry {
  scripts: {
    duration: number;
    pauseDuration?: number;
    invoker: string;
    sourceURL: string;
    sourceCharPosition: number;
  }[];
}

type Ailment = [kind: "wide" | "blocked" | "overlay", detail: string];

const WIDEST_PHONE = 600;
const LEAST_BLOCKING_MS = 500;
const LONGEST_ERROR = 300;

const told: Partial<Record<Ailment[0], string>> = {};
let observer: PerformanceObserver | undefined;
let longestMs = 0;

function noteFrames(frames: PerformanceEntry[]): void {
  for (const { scripts } of frames as LongFrame[])
    longestMs = Math.max(
      longestMs,
      // A script is paused while its dialog is open.
      scripts.reduce((sum, { duration, pauseDuration = 0 }) => sum + duration - pauseDuration, 0),
    );
}

export function watchBlocking(): void {
  if (observer || !PerformanceObserver.supportedEntryTypes.includes("long-animation-frame")) return;
  observer = new PerformanceObserver((list) => noteFrames(list.getEntries()));
  observer.observe({ type: "long-animation-frame" });
}

export function devServerError(): string | undefined {
  const overlay = document.querySelector(DEV_OVERLAYS);
  const inside = overlay instanceof HTMLIFrameElement ? overlay.contentDocument?.body : overlay?.shadowRoot;
  const parts = [...(inside?.querySelectorAll(DEV_OVERLAY_PARTS) ?? [])].map((part) => part.textContent ?? "");
  const text = parts.join(" ") || (inside && "innerText" in inside ? inside.innerText : "");
  return collapse(text).slice(0, LONGEST_ERROR).toWellFormed() || undefined;
}

function overflow(): string | undefined {
  const { scrollWidth = 0, clientWidth = 0 } = document.documentElement ?? {};
  const overflows = window.parent === window && clientWidth <= WIDEST_PHONE && scrollWidth > clientWidth + 1;
  return overflows ? `${scrollWidth} of ${clientWidth} px` : undefined;
}

/** One that lasts is told once. */
export function takeAilments(): Ailment[] {
  noteFrames(observer?.takeRecords() ?? []);
  // A heavy app blocks at every step, so it is news again only when it is much worse.
  const isNews = longestMs >= Math.max(LEAST_BLOCKING_MS, 2 * Number(told.blocked ?? 0));
  const found: Ailment[] = isNews ? [["blocked", (told.blocked = String(Math.round(longestMs / 10) * 10))]] : [];
  longestMs = 0;
  for (const [kind, detail] of [
    ["wide", overflow()],
    ["overlay", devServerError()],
  ] as const) {
    if (detail && detail !== told[kind]) found.push([kind, detail]);
    told[kind] = detail;
  }
  return found;
}
