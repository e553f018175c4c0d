// Whether the page says that it is at work.
import { PLACEHOLDERS, SPINNERS } from "../../lexicon/classes.js";
import { BUSY_STATE, ELLIPSIS, mayMeanBusy, saysBusy } from "../../lexicon/words.js";
import { countOfPresses } from "../../model/input.js";
import { collapse } from "../../model/spelling.js";
import { descendants, isVeryLarge, shadowOf } from "../../model/tree.js";
import { isInSight, isInViewport } from "../../model/visibility.js";

const DECLARED = "[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])";
/** There, an ellipsis leads to more. */
const NO_SIGN = "a, button:enabled, label, [role^=menu], [role=option], [role=combobox]";
/** As in "processing | 0.2/0.7s" or "Uploading 45%". On a page that has just loaded, it may be a record's state. */
const PROGRESS = /^.{1,40}\d ?[s%]$/s;
const LONGEST_SIGN = 40;
/** All that a screen says while its application starts. */
const LONGEST_SPLASH = 200;
const DEEPEST_SHELL = 4;
const MOST_SHELLS = 40;
const MOST_TEXTS = 400;
const STARTING_MS = 8000;
const NEW_DOCUMENT_MS = 20_000;

/** These were busy for a whole wait, and so are part of the page. */
const permanent = new WeakSet<Element>();
let latest: Element[] = [];

function isSeen(element: Element): boolean {
  return isInSight(element, 0) && isInViewport(element);
}

function spins(element: Element): boolean {
  return element
    .getAnimations({ subtree: true })
    .some(
      (animation) => animation.playState === "running" && animation.effect?.getComputedTiming().iterations === Infinity,
    );
}

/** In any language, a few words and an ellipsis are all that a part says while its content is on the way. */
function isWaitingText(text: string, holder: Element, scope: Element, hasTimer: boolean): boolean {
  return (
    text.length < LONGEST_SIGN &&
    ELLIPSIS.test(text) &&
    (hasTimer || holder.closest("[role=status], [aria-live]") !== null) &&
    !holder.closest(NO_SIGN) &&
    !holder.matches(PLACEHOLDERS) &&
    (scope as HTMLElement).innerText?.trim().length === text.length
  );
}

function isNearlyEmpty(scope: Element): boolean {
  return !scope.querySelector("input, select, textarea") && (scope as HTMLElement).innerText?.length < LONGEST_SPLASH;
}

function busyIn(scope: Element, hasTimer: boolean): Element[] {
  const matching = (selector: string) => [
    ...(scope.matches(selector) ? [scope] : []),
    ...scope.querySelectorAll(selector),
  ];
  const isSign = (one: Element) => (one.textContent?.trim().length ?? 0) < LONGEST_SIGN && spins(one);
  // Matching classes is slow on a large page, and most have nothing that spins.
  const hasSpinner = spins(scope);
  const suspects = hasSpinner ? matching(SPINNERS).slice(0, 50) : [];
  const found = [...matching(DECLARED), ...suspects.filter(isSign)];
  const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let count = 0, node = texts.nextNode(); node && count < MOST_TEXTS; count++, node = texts.nextNode()) {
    const [holder, text] = [node.parentElement, node.nodeValue?.trim() ?? ""];
    if (!holder || text === "") continue;
    const isLabelOfLoader = holder.matches(SPINNERS) && mayMeanBusy(text);
    const isCounting = mayMeanBusy(text) && PROGRESS.test(holder.textContent.trim()) && !holder.closest(NO_SIGN);
    const isSplash = hasSpinner && ELLIPSIS.test(text) && isNearlyEmpty(scope) && !holder.closest(NO_SIGN);
    if (
      (saysBusy(text) && !holder.closest("label")) ||
      isLabelOfLoader ||
      (isCounting && scope !== document.body) ||
      isSplash ||
      isWaitingText(text, holder, scope, hasTimer)
    )
      found.push(holder);
  }
  return found.filter(isSeen);
}

/** An application may keep its state in an attribute of its outermost elements. */
function busyShells(): Element[] {
  const saysSo = ({ name, value }: Attr) => /^data-.*(state|status)$/.test(name) && BUSY_STATE.test(value);
  const shells: Element[] = [];
  const descend = (outer: Element | null, depth: number) => {
    for (let one = outer?.firstElementChild; one && shells.length < MOST_SHELLS; one = one.nextElementSibling) {
      shells.push(one);
      if (depth < DEEPEST_SHELL) descend(one, depth + 1);
    }
  };
  descend(document.body, 1);
  return shells.filter((one) => [...one.attributes].some(saysSo) && one.clientHeight > innerHeight / 2 && isSeen(one));
}

/** Whether a page that has scripts has yet to draw its content. */
export function isBlank(): boolean {
  const content = document.querySelector<HTMLElement>("main, [role=main]") ?? document.body;
  return (
    document.scripts.length > 0 &&
    content?.childElementCount < 30 &&
    !isVeryLarge() &&
    !content.innerText.trim() &&
    !content.querySelector("input, img, canvas, iframe, svg")
  );
}

function signsIn(scopes: Iterable<Element>, hasTimer: boolean): Element[] {
  return [...scopes]
    .filter((scope) => scope.isConnected)
    .flatMap((scope) => busyIn(scope, hasTimer))
    .concat(busyShells());
}

/** In words, for the first sign in any of `scopes`. */
export function busySign(scopes: Iterable<Element>, hasTimer: boolean): string | undefined {
  latest = signsIn(scopes, hasTimer).filter((one) => !permanent.has(one));
  const text = latest
    .map((one) => collapse(one.textContent ?? ""))
    .find((words) => words.length < LONGEST_SIGN && (saysBusy(words) || ELLIPSIS.test(words)));
  return latest.length === 0
    ? undefined
    : text
      ? `the page says ${JSON.stringify(text)}`
      : "the page shows that it is busy";
}

export function acceptBusySigns(): void {
  for (const element of latest) permanent.add(element);
}

/** A new document whose application has yet to write a word. */
export function isStarting(): boolean {
  return (
    performance.now() < STARTING_MS &&
    countOfPresses() === 0 &&
    document.querySelector("script[src]") !== null &&
    !document.body?.innerText.trim() &&
    !document.querySelector("input, img, canvas, iframe") &&
    !descendants(document).some(shadowOf)
  );
}

/** It changes while a new document fetches and builds its parts, or says that it is busy. Null once the document is no longer new. */
export function stageOfBuilding(): string | null {
  if (performance.now() > NEW_DOCUMENT_MS) return null;
  // A slow server may keep a new document busy for longer than one wait. One that has been pressed is in use.
  const isSign = (one: Element) => countOfPresses() === 0 || !permanent.has(one);
  const isBusy = isStarting() || signsIn(document.body ? [document.body] : [], false).some(isSign);
  const counts = [document.getElementsByTagName("*").length, performance.getEntriesByType("resource").length];
  return isBusy ? String(performance.now()) : counts.join();
}
