// The page can change between our look and the press, and between press and release. What would then reach
// something else is swallowed. If the element has only slipped away, a second press gives it the rest.
import { descriptionOf, isTextField } from "../model/controls.js";
import { hitAt } from "../model/layers.js";
import { recordOf } from "../model/records.js";
import { closest, focusedElement, isInside, parentOf } from "../model/tree.js";
import type { Needs, Point, Verdict } from "../types.js";
import { watchTypedText } from "./leaving.js";
import { RowWatch } from "./reuse.js";
import { watchSlipping } from "./slipping.js";

/** Whether a ref or a selector still stands for the element. It has `moved` if it stands for another instead. */
export interface Hold {
  check(): "holds" | "lapsed" | "moved";
}

/** `heard` has the events that the page got before the element slipped away. */
export type PressVerdict = Verdict<null> | { waiting: string; heard: string[] };

const PRESSES = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"];
/** The browser seeks the target of these anew. */
const AIMED_ANEW = /^(pointerdown|pointerup|contextmenu)$/;
/** What a page changes as it handles these or the presses is its answer to us, as when a label changes on hover. */
const ANSWERED =
  "pointerover pointerenter pointerout pointerleave pointermove mouseover mouseenter mouseout mouseleave mousemove focus focusin blur focusout change".split(
    " ",
  );
/** The script may never come back, and the user's own clicks must get through. */
const GUARD_LIFE_MS = 2000;
/** How far up an element's own text is sought, where it is in no row. */
const NEAR_LEVELS = 4;
const TRIAL_EVENT = "ego-native-trial";
const FRAMES = "iframe, frame, object, embed, fencedframe";
const EVERYTHING = { subtree: true, childList: true, characterData: true, attributes: true };

const UNHEARD =
  "the page did not get the press. The browser holds back all input while a prompt of its own is open, as when a request of the page has been answered with 401 and needs a login. Send that with page.setExtraHTTPHeaders({ authorization }), and load the page again";

let guard: { stop: AbortController; verdict: PressVerdict; isUnheard: () => boolean; repeats: string[] } | undefined;

function surroundingsOf(element: Element): Element {
  let level = 0;
  const isFarEnough = (one: Element) => ++level > NEAR_LEVELS || parentOf(one) === document.body;
  return recordOf(element) ?? closest(element, isFarEnough) ?? element;
}

/** Follows the changes that the page makes by itself. The result tells whether they have given the element another meaning. */
function watchHold(element: Element, hold: Hold, signal: AbortSignal): () => boolean {
  const near = surroundingsOf(element);
  let input: Event | undefined;
  let change: "none" | "some" | "text" = "none";
  const observer = new MutationObserver((records) => {
    // An observer runs right after each listener, while its event is still under way.
    if (input?.eventPhase || change === "text") return;
    change = records.some(({ type, target }) => type !== "attributes" && isInside(target, near)) ? "text" : "some";
  });
  for (const root of new Set([document, near.getRootNode(), element.getRootNode()])) observer.observe(root, EVERYTHING);
  signal.addEventListener("abort", () => observer.disconnect());
  for (const type of [...ANSWERED, ...PRESSES])
    addEventListener(type, (event) => (input = input?.eventPhase ? input : event), { capture: true, signal });
  return () => {
    const outcome = change === "none" ? "holds" : hold.check();
    const hasChanged = outcome === "moved" || (outcome === "lapsed" && change === "text");
    change = "none";
    return hasChanged;
  };
}

/** The result tells whether the page should have heard the pointer, and has not. */
function listenForPointer(element: Element, point: Point, signal: AbortSignal): () => boolean {
  let [canHear, hasHeard] = [false, false];
  const root = document.documentElement;
  for (const type of ["pointermove", "mousemove", ...PRESSES])
    addEventListener(type, () => (hasHeard = true), { capture: true, signal });
  // No listener runs where scripts are disabled, and a frame takes a press for itself.
  addEventListener(TRIAL_EVENT, () => (canHear = !hitAt(element, point)?.matches(FRAMES)), { signal });
  dispatchEvent(new Event(TRIAL_EVENT));
  // New content ends all listeners.
  return () => canHear && !hasHeard && root === document.documentElement && element.isConnected;
}

/** `miss` says what else would take the press. */
export function guardPress(
  element: Element,
  point: Point,
  hold: Hold,
  miss: () => string | null,
  { force: isForced, ownPart }: Needs,
): void {
  endGuard();
  const stop = new AbortController();
  const { signal } = stop;
  const isUnheard = isForced ? () => false : listenForPointer(element, point, signal);
  const own: NonNullable<typeof guard> = { stop, verdict: { value: null }, isUnheard, repeats: [] };
  const expiry = performance.now() + GUARD_LIFE_MS;
  const hasChanged = watchHold(element, hold, signal);
  // A field that is left hands in its text, by which its list may sort.
  const focused = focusedElement();
  const row = focused && focused !== element && isTextField(focused) ? new RowWatch(element) : undefined;
  const hasSlipped = isForced ? () => false : watchSlipping(element, point, signal);
  const lossOfText = ownPart && !isForced ? watchTypedText(element) : undefined;
  const heard: string[] = [];
  let stage: "ahead" | "down" | "over" = "ahead";
  const judge = ({ type }: Event): Verdict<null> => {
    // The field is left only after the page has heard of the mousedown.
    const loss = stage === "down" && type !== "mousedown" && lossOfText?.();
    if (loss) return { refusal: loss };
    const changed = element.isConnected && (hasChanged() || row?.isReused) ? "was given to something else" : null;
    const reason = stage === "ahead" ? (changed ?? miss()) : changed;
    if (!reason) return { value: null };
    if (stage === "ahead") return { waiting: `${descriptionOf(element)} ${reason}` };
    // A second try would repeat what the page does on the press alone.
    return { refusal: `${descriptionOf(element)} ${reason} while the button was down, so it was not clicked` };
  };
  const watch = (event: Event) => {
    const { clientX, clientY, isTrusted } = event as MouseEvent;
    if (event.type === "pointerdown" && performance.now() > expiry) return own.stop.abort();
    if (!isTrusted || Math.hypot(clientX - point.x, clientY - point.y) > 2) return;
    if (stage !== "over" && "value" in own.verdict) own.verdict = judge(event);
    if (stage !== "ahead" && "value" in own.verdict && AIMED_ANEW.test(event.type) && hasSlipped(event))
      own.verdict = { waiting: `${descriptionOf(element)} keeps slipping from under the pointer`, heard };
    stage = stage === "over" || event.type === "pointerup" ? "over" : "down";
    if ("value" in own.verdict) {
      heard.push(event.type);
      if (own.repeats[0] !== event.type) return;
      own.repeats.shift();
    }
    // The browser sends no mouse events after a cancelled pointerdown.
    if (!("value" in own.verdict) || event.type !== "pointerdown") event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of PRESSES) addEventListener(type, watch, { capture: true, signal });
  guard = own;
}

/** Keeps from the page what it has heard of an earlier try, so that it gets each event of the press once. */
export function resumePress(heard: string[]): void {
  if (guard) guard.repeats = heard;
}

/** Says why the press was swallowed, if it was. */
export function endGuard(): PressVerdict {
  const ended = guard;
  guard = undefined;
  ended?.stop.abort();
  return ended?.isUnheard() ? { refusal: UNHEARD } : (ended?.verdict ?? { value: null });
}
