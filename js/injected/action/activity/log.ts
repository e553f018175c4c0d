// What the page has set going since an action: timers, animations and drawing. The hub decides what to wait for.
import type { PageActivity, PageTimer } from "../../../host/protocol.js";
import { RIPPLES } from "../../lexicon/classes.js";
import { followInput } from "../../model/input.js";
import { descendants, isVeryLarge, shadowOf } from "../../model/tree.js";
import { noteNews } from "../../views/step/news.js";
import { acceptBusySigns, busySign, isBlank } from "./busy.js";
import { setTimer, timersOfPage } from "./counts.js";
import {
  awaitsOutsideWork,
  comesToRest,
  endWatchOfRest,
  noteStir,
  stretchesOfWork,
  timeOfAskedDownload,
  watchRest,
} from "./rest.js";
import { PROBE_EVENTS } from "./timer-probe.js";
import { forgetHiddenToasts, noteChange, untoldToasts } from "./toasts.js";

const MOST_ENTRIES = 300;
const MOST_CHANGED = 60;
/** Text that comes later than this after an action, while nothing waits for it, is the page's own doing. */
const LATEST_NEWS_MS = 2000;
const INPUT_EVENTS =
  /^(pointer|mouse|key|click|dblclick|beforeinput|input|change|submit|focus|blur|wheel|scroll|drop|paste)/;
/** These only decorate a press or a hover. */
const COSMETIC = /color|shadow|outline|background|border|filter|fill|stroke/;

const WATCHED = {
  subtree: true,
  childList: true,
  characterDataOldValue: true,
  attributeFilter: ["class", "style", "hidden", "open", "aria-busy"],
};

const timers = new Map<string, PageTimer>();
/** When text or elements were added. */
let growth: number[] = [];
let answerFrames: PageActivity["answerFrames"] = [];
/** The elements that have changed since the first action that has not been waited for. */
const changed = new Set<Element>();
let changedAt: number | null = null;
/** When elements were last added, whether or not anything was awaited. */
let builtAt = 0;
/** Those that grew while nothing was awaited, as a feed does. */
const feeds = new WeakSet<Node>();
const watchedRoots = new WeakSet<ShadowRoot>();
let isAwaited = false;
let watchedAt = 0;
let probedTimers = 0;
/** How many timers had escaped the probe when the last action began. */
let unseenAtAction = 0;
/** Only those that are set before the first question after an action, or after a load, count as its own. */
let isCensusDue = true;
let hasUnseenTimers = false;
let endedWaits = 0;
let observer: MutationObserver | undefined;

function unseenTimers(): number {
  return timersOfPage() - probedTimers;
}

function noteTimer(event: Event): void {
  const [call = "", frame, id, calledAt, delay, during = "", ...source] = String((event as CustomEvent).detail).split(
    "\n",
  );
  const earlier = timers.get(`${frame} ${id}`);
  if (call.startsWith("clear")) return void (earlier && (earlier.clearedAt ??= Date.now()));
  if (frame === "0") probedTimers++;
  if (timers.size >= MOST_ENTRIES) return;
  const timer: PageTimer = {
    setAt: Date.now() - (performance.now() - Number(calledAt)),
    delay: Number(delay),
    repeats: call === "setInterval",
    ranAt: null,
    clearedAt: null,
    isByInput: INPUT_EVENTS.test(during),
    source: `${delay} ${source.join()}`,
  };
  timers.set(`${frame} ${id}`, timer);
  if (timer.repeats) return;
  // A busy machine runs a timer late. One of ours with the same delay runs right after it, and so tells when.
  setTimer(() => (timer.ranAt = Date.now()), timer.delay);
}

function hasGrown({ type, addedNodes, removedNodes, target, oldValue }: MutationRecord): boolean {
  if (type === "characterData") return (target.nodeValue?.length ?? 0) > (oldValue?.length ?? 0) + 1;
  const lengthOf = (nodes: NodeList) => (nodes.length === 1 && nodes[0] instanceof Text ? nodes[0].length : 0);
  return addedNodes.length > removedNodes.length || lengthOf(addedNodes) > lengthOf(removedNodes) + 1;
}

function noteMutations(records: MutationRecord[]): void {
  if (records.length === 0) return;
  noteStir();
  let grew = false;
  for (const record of records.slice(-MOST_ENTRIES)) {
    if (isAwaited && Date.now() - watchedAt < LATEST_NEWS_MS) noteNews(record);
    const { target, addedNodes, type } = record;
    const element = target instanceof Element ? target : target.parentElement;
    const added = [...addedNodes].filter((node) => node instanceof Element);
    for (const one of added.length > 0 ? added.slice(0, 5) : element ? [element] : []) {
      noteChange(one, added.length > 0);
      const isWhole = type === "attributes" && (one === document.body || one === document.documentElement);
      if (isAwaited && !isWhole && changed.size < MOST_CHANGED) changed.add(one);
    }
    if (!hasGrown(record)) continue;
    if (added.length > 0) builtAt = Date.now();
    if (isAwaited) grew ||= !feeds.has(target);
    else feeds.add(target);
  }
  if (isAwaited) changedAt = Date.now();
  if (grew && growth.length < MOST_ENTRIES) growth.push(Date.now());
}

/** Watching goes on between commands, for the toasts. */
function watch(): void {
  followInput();
  document.addEventListener(PROBE_EVENTS.timer, noteTimer);
  if (observer) noteMutations(observer.takeRecords());
  observer ??= new MutationObserver(noteMutations);
  observer.observe(document, WATCHED);
  isAwaited = true;
  watchedAt = Date.now();
}

/** An observer of the document does not see into them. On a very large page, the search would slow each action. */
function watchShadowRoots(): void {
  for (const element of isVeryLarge() ? [] : descendants(document)) {
    const root = shadowOf(element);
    if (!root || watchedRoots.has(root)) continue;
    watchedRoots.add(root);
    observer?.observe(root, WATCHED);
  }
}

export function beginAction(): void {
  watch();
  watchShadowRoots();
  watchRest();
  forgetHiddenToasts();
  unseenAtAction = unseenTimers();
  isCensusDue = true;
}

/** Zero if none has been added within `ms`. */
export function countOfElementsIfGrowing(ms: number): number {
  return Date.now() - builtAt < ms ? document.getElementsByTagName("*").length : 0;
}

function animations(): PageActivity["animations"] {
  const running = document.getAnimations().filter(({ playState }) => playState === "running");
  return running.slice(0, MOST_ENTRIES).flatMap((animation) => {
    const { endTime, localTime } = animation.effect?.getComputedTiming() ?? {};
    const startedAt = Date.now() - Number(localTime ?? 0);
    const isCosmetic = animation instanceof CSSTransition && COSMETIC.test(animation.transitionProperty);
    const isInvisible = (animation.effect as KeyframeEffect).target?.matches(RIPPLES);
    return Number.isFinite(endTime) && !isInvisible
      ? { startedAt, endsAt: startedAt + Number(endTime), isCosmetic }
      : [];
  });
}

/** What a page starts at the end of a long task follows from what began that task. */
function longTasks(): PageActivity["longTasks"] {
  const reader = new PerformanceObserver(() => {});
  reader.observe({ type: "longtask", buffered: true });
  const tasks = reader.takeRecords();
  reader.disconnect();
  return tasks.map(({ startTime, duration }) => [
    performance.timeOrigin + startTime,
    performance.timeOrigin + startTime + duration,
  ]);
}

/** After a navigation the whole page counts, and after an action only what has changed. */
export function pageActivity({ isLoad }: { isLoad: boolean }): PageActivity {
  watch();
  hasUnseenTimers ||= isCensusDue && unseenTimers() > unseenAtAction;
  isCensusDue = false;
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const { body } = document;
  const hasTimer = hasUnseenTimers || [...timers.values()].some(({ ranAt, clearedAt }) => !ranAt && !clearedAt);
  return {
    now: Date.now(),
    beganAt: performance.timeOrigin,
    toasts: untoldToasts(),
    parsedAt: document.readyState === "loading" ? null : performance.timeOrigin + (timing?.domInteractive ?? 0),
    loadedAt: timing?.loadEventStart ? performance.timeOrigin + timing.loadEventStart : null,
    timers: [...timers.values()],
    // Work that cannot be followed is like a timer of unknown delay, until the page shows something.
    hasUnseenTimers: hasUnseenTimers || (awaitsOutsideWork() && changed.size === 0),
    animations: animations(),
    longTasks: longTasks(),
    stretches: stretchesOfWork(),
    answerFrames,
    growth,
    changedAt,
    downloadAskedAt: timeOfAskedDownload(),
    busy: busySign(isLoad && body ? [body] : changed, hasTimer) ?? null,
    isBlank: isLoad && isBlank(),
    isAtRest: false,
    calmSince: null,
  };
}

/** The same, once the page has had a frame for an action. Null if the hub has stopped waiting by then. */
export async function activityAtRest(): Promise<PageActivity | null> {
  const wait = endedWaits;
  const isAtRest = await comesToRest();
  return wait === endedWaits ? { ...pageActivity({ isLoad: false }), isAtRest } : null;
}

/** The same, once the page has had a further frame, for an answer that has come. */
export async function activityAfterAnswer(): Promise<PageActivity | null> {
  const [wait, began] = [endedWaits, Date.now()];
  const isCalm = (await comesToRest(true)) && unseenTimers() === unseenAtAction;
  if (wait !== endedWaits) return null;
  if (answerFrames.length < MOST_ENTRIES) answerFrames.push([began, Date.now()]);
  return { ...pageActivity({ isLoad: false }), calmSince: isCalm ? began : null };
}

export function endWait({ hasTimedOut }: { hasTimedOut: boolean }): void {
  if (hasTimedOut) acceptBusySigns();
  document.dispatchEvent(new Event(PROBE_EVENTS.stop));
  endWatchOfRest();
  endedWaits++;
  hasUnseenTimers = false;
  timers.clear();
  changed.clear();
  growth = [];
  answerFrames = [];
  changedAt = null;
  isAwaited = false;
}
