// Whether the page has come to rest after input: it has drawn a frame, run out of tasks, and awaits nothing else.
import { PROBE_EVENTS } from "./timer-probe.js";

const INPUT = "pointermove pointerdown pointerup click dblclick keydown keyup input change focusin focusout wheel";

type Scope = { scheduler: { postTask(task: () => void, options: object): unknown }; navigation?: EventTarget };

/** Resolves after the first frame since the latest input, with whether the page has asked for a further one. */
let nextIdle: Promise<boolean> | undefined;
let isFrameDue = false;
let ownFrames = 0;
/** A navigation, or work that is done outside the page, and that no timer or request tells of. */
let hasBegunWork = false;

function requestFrame(callback: () => void): number {
  ownFrames++;
  return requestAnimationFrame(callback);
}

export async function awaitFrames(count: number): Promise<void> {
  for (let left = count; left > 0; left--) await new Promise<void>(requestFrame);
}

/** The ids are shared between worlds, so those that are not ours are the page's. */
function framesOfPage(): number {
  const id = requestFrame(() => {});
  cancelAnimationFrame(id);
  return id - ownFrames;
}

function awaitIdle(): void {
  if (isFrameDue) return;
  isFrameDue = true;
  nextIdle = new Promise((resolve) =>
    requestFrame(() => {
      isFrameDue = false;
      const before = framesOfPage();
      // It runs only when no other task waits, so also after each slice of a long rendering.
      (globalThis as unknown as Scope).scheduler.postTask(() => resolve(framesOfPage() > before), {
        priority: "background",
      });
    }),
  );
}

function noteWork(): void {
  hasBegunWork = true;
}

/** Call before each action. The frame is awaited from the input on, and so may be over by the time that the hub asks. */
export function watchRest(): void {
  nextIdle = undefined;
  isFrameDue = false;
  for (const type of INPUT.split(" ")) addEventListener(type, awaitIdle, { capture: true, passive: true });
  document.addEventListener(PROBE_EVENTS.work, noteWork);
  (globalThis as unknown as Scope).navigation?.addEventListener("navigate", noteWork);
}

export function endWatchOfRest(): void {
  for (const type of INPUT.split(" ")) removeEventListener(type, awaitIdle, true);
  nextIdle = undefined;
  isFrameDue = false;
  hasBegunWork = false;
}

/** Another frame may answer a message, which nothing here would see. */
function mayAwaitOthers(): boolean {
  return hasBegunWork || window.length > 0 || document.documentElement?.matches(":is(:active-view-transition)");
}

export async function comesToRest(): Promise<boolean> {
  if (mayAwaitOthers()) return false;
  if (!nextIdle) awaitIdle();
  const wantsFrame = await nextIdle;
  return !wantsFrame && !isFrameDue && !mayAwaitOthers();
}
