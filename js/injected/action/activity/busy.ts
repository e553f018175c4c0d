// Whether the page says that it is at work.
import { collapse, isVeryLarge, isVisible } from "../../model/tree.js";
import { overlaps, viewport } from "../../views/outline/clipping.js";

const DECLARED = "[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])";
const SUSPECTS =
  "[class*=spin i], [class*=loading i], [class*=loader i], [class*=skeleton i], [class*=shimmer i], [data-testid*=skeleton i], [data-testid*=running i]";
const BUSY_WORDS =
  /^(loading|saving|processing|searching|submitting|sending|uploading|fetching|connecting|working|running|updating|deleting|generating|please wait)\b[\w ]{0,24}(\.{2,}|…)$|^(loading|please wait)\W*$/i;
const BUSY_STATES = /^(busy|connecting|loading|running)$/i;
const DEEPEST_SHELL = 4;
const MOST_SHELLS = 40;
const MOST_TEXTS = 400;

/** These were busy for a whole wait, and so are part of the page. */
const permanent = new WeakSet<Element>();
let latest: Element[] = [];

function isSeen(element: Element): boolean {
  if (permanent.has(element) || !isVisible(element) || !element.checkVisibility({ opacityProperty: true }))
    return false;
  return overlaps(element.getBoundingClientRect(), viewport());
}

function spins(element: Element): boolean {
  return element
    .getAnimations({ subtree: true })
    .some(
      (animation) => animation.playState === "running" && animation.effect?.getComputedTiming().iterations === Infinity,
    );
}

function busyIn(scope: Element): Element[] {
  const matching = (selector: string) => [
    ...(scope.matches(selector) ? [scope] : []),
    ...scope.querySelectorAll(selector),
  ];
  const isSign = (one: Element) => (one.textContent?.trim().length ?? 0) < 40 && spins(one);
  // Matching classes is slow on a large page, and most have nothing that spins.
  const suspects = spins(scope) ? matching(SUSPECTS).slice(0, 50) : [];
  const found = [...matching(DECLARED), ...suspects.filter(isSign)];
  const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let count = 0, node = texts.nextNode(); node && count < MOST_TEXTS; count++, node = texts.nextNode())
    if (node.parentElement && BUSY_WORDS.test(node.nodeValue?.trim() ?? "")) found.push(node.parentElement);
  return found.filter(isSeen);
}

/** An application may keep its state in an attribute of its outermost elements. */
function busyShells(): Element[] {
  const saysSo = ({ name, value }: Attr) => /^data-.*(state|status)$/.test(name) && BUSY_STATES.test(value);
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

/** In words, for the first sign in any of `scopes`. */
export function busySign(scopes: Iterable<Element>): string | undefined {
  latest = [...scopes]
    .filter((scope) => scope.isConnected)
    .flatMap(busyIn)
    .concat(busyShells());
  const text = latest.map((one) => collapse(one.textContent ?? "")).find((words) => BUSY_WORDS.test(words));
  return latest.length === 0
    ? undefined
    : text
      ? `the page says ${JSON.stringify(text)}`
      : "the page shows that it is busy";
}

export function acceptBusySigns(): void {
  for (const element of latest) permanent.add(element);
}
