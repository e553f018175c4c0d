// Whether the page has come to rest after input: it has drawn a frame, run out of tasks, and awaits nothing else.
import { framesOfPage, requestFrame, timersOfPage } from "./counts.js";
import { PROBE_EVENTS } from "./timer-probe.js";

/** By themselves, these move nothing on the page. */
const INPUT_OF_VALUES = ["input", "change", "focusin", "focusout"];
const INPUT = [
  ..."pointermove pointerdown pointerup click dblclick keydown keyup wheel".split(" "),
  ...INPUT_OF_VALUES,
];

type Scope = { scheduler: { postTask(task: () => void, options: object): unknown }; navigation?: EventTarget };

/** From when to when the page was at work. One that goes on has no end yet. */
type Stretch = { from: number; to?: number };

/** A page that asks for frames this often does so by itself. */
const AMBIENT_FRAME_MS = 100;
const LEAST_BACKLOG_MS = 10;
/** Our first message is sent before the page's, and two channels keep no strict order. */
const ECHOES = 3;

let stretches = new Set<Stretch>();
/** Since when a task of ours has waited behind the page's. */
let backlog: Stretch | undefined;
let drawing: Stretch | undefined;
/** Since when the page has posted itself message after message, and how many are waiting. */
let slicing: Stretch | undefined;
let waitingSlices = 0;
let echo: MessageChannel | undefined;
let frameCount = { frames: 0, at: 0 };
let drawsByItself = false;
/** Resolves after the first frame since the latest input, with whether the page has asked for a further one. */
let nextIdle: Promise<boolean> | undefined;
let isFrameDue = false;
let hasNavigated = false;
let download: { event: Event; at: number } | undefined;
/** Work that is done outside the page, and that no timer or request tells of. */
let hasBegunWork = false;
let mutations = 0;
/** What the page had done when it last got a whole frame for all of that. */
let drawnDoings = "0 0 0";
/** The kinds of input since the last wait. */
const inputs = new Set<string>();

export async function awaitFrames(count: number): Promise<void> {
  for (let left = count; left > 0; left--) await new Promise<void>(requestFrame);
}

/** It runs only when no other task waits, so also after the last slice of a long rendering. */
function whenIdle(task: () => void): void {
  (globalThis as unknown as Scope).scheduler.postTask(task, { priority: "background" });
}

function watchBacklog(): void {
  if (backlog) return;
  const stretch: Stretch = (backlog = { from: Date.now() });
  whenIdle(() => {
    stretch.to = Date.now();
    backlog = undefined;
  });
}

function isInViewTransition(): boolean {
  return document.documentElement?.matches(":is(:active-view-transition)");
}

/** Follows a page that asks for frame after frame, as an animation by script does. */
async function followDrawing(from: number): Promise<void> {
  if (drawing || drawsByItself) return;
  const stretch: Stretch = (drawing = { from });
  stretches.add(stretch);
  // Our callback comes after the page's, so a next frame has been asked for by then.
  for (let before = -1; before < framesOfPage() || isInViewTransition();) {
    before = framesOfPage();
    await awaitFrames(1);
    if (drawing !== stretch) return;
  }
  stretch.to = Date.now();
  drawing = undefined;
  frameCount = { frames: framesOfPage(), at: performance.now() };
}

/** `asked` is how many frames the page has asked for, where its callbacks run before ours. */
function awaitIdle(asked?: number): void {
  if (isFrameDue) return;
  watchBacklog();
  isFrameDue = true;
  const began = Date.now();
  nextIdle = new Promise((resolve) =>
    requestFrame(() => {
      isFrameDue = false;
      const before = asked ?? framesOfPage();
      whenIdle(() => {
        const wantsFrame = framesOfPage() > before;
        if (nextIdle && (wantsFrame || isInViewTransition())) void followDrawing(began);
        resolve(wantsFrame);
      });
    }),
  );
}

function noteInput({ type }: Event): void {
  inputs.add(type);
  awaitIdle();
}

export function noteStir(): void {
  mutations++;
}

/** On a busy machine the page runs out of tasks between two slices. So each of its messages is followed by ours. */
function noteSlice(): void {
  slicing ??= { from: Date.now() };
  waitingSlices++;
  if (!echo) {
    echo = new MessageChannel();
    echo.port1.addEventListener("message", endSlice);
    echo.port1.start();
  }
  echo.port2.postMessage(ECHOES);
}

function endSlice({ data: echoesLeft }: MessageEvent<number>): void {
  if (echoesLeft > 1) return echo?.port2.postMessage(echoesLeft - 1);
  if (--waitingSlices > 0 || !slicing) return;
  slicing.to = Date.now();
  if (slicing.to - slicing.from >= LEAST_BACKLOG_MS) stretches.add(slicing);
  slicing = undefined;
}

function noteWork(): void {
  hasBegunWork = true;
}

function noteNavigation(event: Event): void {
  hasNavigated = true;
  if ((event as Event & { downloadRequest: string | null }).downloadRequest !== null)
    download = { event, at: Date.now() };
}

export function timeOfAskedDownload(): number | null {
  return download && !download.event.defaultPrevented ? download.at : null;
}

/** Call before each action. The frame is awaited from the input on, and so may be over by the time that the hub asks. */
export function watchRest(): void {
  nextIdle = undefined;
  isFrameDue = false;
  const now = { frames: framesOfPage(), at: performance.now() };
  const asked = now.frames - frameCount.frames;
  drawsByItself = asked > Math.max(2, (now.at - frameCount.at) / AMBIENT_FRAME_MS);
  frameCount = now;
  for (const type of INPUT) addEventListener(type, noteInput, { capture: true, passive: true });
  document.addEventListener(PROBE_EVENTS.work, noteWork);
  document.addEventListener(PROBE_EVENTS.slice, noteSlice);
  (globalThis as unknown as Scope).navigation?.addEventListener("navigate", noteNavigation);
}

export function endWatchOfRest(): void {
  for (const type of INPUT) removeEventListener(type, noteInput, true);
  inputs.clear();
  nextIdle = undefined;
  isFrameDue = false;
  hasBegunWork = hasNavigated = false;
  drawing = slicing = download = undefined;
  stretches = new Set();
}

export function awaitsOutsideWork(): boolean {
  return hasBegunWork;
}

/** Call it again and again: a backlog of tasks is known only by being there at a later call. */
export function stretchesOfWork(): [number, number][] {
  if (backlog && Date.now() - backlog.from >= LEAST_BACKLOG_MS) stretches.add(backlog);
  if (slicing) stretches.add(slicing);
  watchBacklog();
  return [...stretches].map(({ from, to }) => [from, to ?? Date.now()]);
}

/** Another frame may answer a message, which nothing here would see. */
function mayAwaitOthers(): boolean {
  return hasBegunWork || hasNavigated || window.length > 0 || isInViewTransition();
}

function doingsOfPage(): string {
  return `${framesOfPage()} ${timersOfPage()} ${mutations}`;
}

/** Whether the page runs out of tasks, before `drawn` if that is sooner, and has done nothing that a frame could bring out. */
async function staysUnstirred(drawn: Promise<unknown> | undefined): Promise<boolean> {
  const isUnstirred = () => doingsOfPage() === drawnDoings && !slicing && !mayAwaitOthers();
  return isUnstirred() && (await Promise.race([drawn, new Promise<void>(whenIdle)]).then(isUnstirred));
}

/** Gives the page its chance to take a value back. */
export async function awaitReaction(frames: number): Promise<void> {
  const doings = doingsOfPage();
  const drawn = awaitFrames(frames).then(() => (drawnDoings = doings));
  if (!(await staysUnstirred(drawn))) await drawn;
}

/** With `isAfresh`, the frame since the last input does not count. */
export async function comesToRest(isAfresh = false): Promise<boolean> {
  if (!nextIdle || isAfresh) awaitIdle(isAfresh ? framesOfPage() : undefined);
  if (mayAwaitOthers()) return false;
  const isOnlyValues = !isAfresh && inputs.size > 0 && [...inputs].every((type) => INPUT_OF_VALUES.includes(type));
  if (isOnlyValues && (await staysUnstirred(nextIdle))) return true;
  const wantsFrame = await nextIdle;
  return !wantsFrame && !isFrameDue && !slicing && !mayAwaitOthers();
}
