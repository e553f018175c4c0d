// For a picture beyond the viewport, Chromium hides all scrollbars. The page is laid out wider, and stays so afterwards.
import { Operation } from "../cdp/operation.js";
import { unlessUnreachable } from "./frames.js";
import type { Page } from "./page.js";
import { runAlone } from "./world.js";

/** A frame that is stuck must not keep the picture of its page away. */
const BUSY_FRAME_MS = 1000;

/** On the global object of our isolated world. */
interface Holder {
  heldScrollers?: { element: Element; gutter: Animation | undefined; left: number; top: number }[];
}

/** Runs alone, as source text. It sets styles by animations, which leave the DOM as it is. */
function holdGutters(): void {
  const held = ((globalThis as Holder).heldScrollers ??= []);
  const hold = (element: Element, hasVerticalBar: boolean, left: number, top: number) => {
    const isNeeded = hasVerticalBar && getComputedStyle(element).scrollbarGutter === "auto";
    // It ends by itself if the script is killed.
    const gutter = isNeeded ? element.animate({ scrollbarGutter: ["stable", "stable"] }, 60_000) : undefined;
    held.push({ element, gutter, left, top });
  };
  const scrollers: [Element, boolean][] = [];
  const root = document.documentElement;
  const visit = (tree: Document | ShadowRoot) => {
    for (const element of tree.querySelectorAll("*")) {
      if (element.shadowRoot) visit(element.shadowRoot);
      if (!(element instanceof HTMLElement) || element === root || element.clientWidth === 0) continue;
      const beside = element.offsetWidth - element.clientWidth;
      if (beside === 0 && element.offsetHeight === element.clientHeight) continue;
      const { overflow, borderLeftWidth, borderRightWidth } = getComputedStyle(element);
      const hasVerticalBar = beside - parseFloat(borderLeftWidth) - parseFloat(borderRightWidth) > 1;
      if (/auto|scroll/.test(overflow) && element !== document.scrollingElement)
        scrollers.push([element, hasVerticalBar]);
    }
  };
  visit(document);
  const places = scrollers.map(
    ([element, hasBar]) => [element, hasBar, element.scrollLeft, element.scrollTop] as const,
  );
  if (root) hold(root, innerWidth > (document.scrollingElement ?? root).clientWidth, scrollX, scrollY);
  for (const place of places) hold(...place);
}

/** Runs alone, as source text. A scrollbar comes back only once its style has changed. */
function restoreScrollbars(): void {
  const held = (globalThis as Holder).heldScrollers?.splice(0) ?? [];
  const changes = held.map(({ element }) => element.animate({ scrollbarWidth: ["none", "none"] }, 60_000));
  document.documentElement?.getBoundingClientRect();
  for (const animation of [...changes, ...held.map(({ gutter }) => gutter)]) animation?.cancel();
  for (const { element, left, top } of held) {
    const scroller = element === document.documentElement ? (document.scrollingElement ?? element) : element;
    if (scroller.scrollLeft !== left || scroller.scrollTop !== top)
      scroller.scrollTo({ left, top, behavior: "instant" });
  }
}

/** Keeps the scrollbars' room during `work`, so that nothing moves, and brings them back after it. */
export async function keepingScrollbars<T>(page: Page, work: () => Promise<T>, operation: Operation): Promise<T> {
  const frames = [page.frames.top, ...(await page.frames.children(operation))];
  const inEachFrame = (step: () => void, bounds: Operation) =>
    Promise.all(
      frames.map((frame) =>
        runAlone(frame, step, frame === page.frames.top ? bounds : Operation.strict(BUSY_FRAME_MS)).catch(
          unlessUnreachable,
        ),
      ),
    );
  try {
    await inEachFrame(holdGutters, operation);
    return await work();
  } finally {
    await inEachFrame(restoreScrollbars, page.browser.usualOperation());
  }
}
