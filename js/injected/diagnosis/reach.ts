// What a person cannot scroll to, or read, although nothing clips it.
import { closest, isInside } from "../model/tree.js";
import { clippersOf, type DrawnText, isShown, withScrollKept } from "./boxes.js";
import { type Finding, finding } from "./findings.js";

const CLEAR = "rgba(0, 0, 0, 0)";
const LEAST_SPILL_PX = 8;

const isFixed = (element: Element) => getComputedStyle(element).position === "fixed";

/** The fixed layer, or the page whose scrolling is locked, that holds a control under the screen. */
function jailOf(control: Element): Element | undefined {
  const { body, documentElement: root } = document;
  const layer = closest(control, isFixed);
  const ofPage = getComputedStyle(getComputedStyle(root).overflowY === "visible" ? body : root).overflowY;
  const isLocked = /hidden|clip/.test(ofPage) && !/auto|scroll/.test(getComputedStyle(body).overflowY);
  // Slides are moved into view by a script, and a sheet that peeks in is pulled up.
  const isMoved = closest(control, (one) => getComputedStyle(one).transform !== "none") !== null;
  const jail = layer ?? (isLocked && !isMoved ? body : undefined);
  if (!jail || jail.getBoundingClientRect().top > innerHeight / 2) return undefined;
  const isOwnPart = clippersOf(control).some((one) => one !== body && one !== root && isInside(one, jail));
  return control.getBoundingClientRect().top > innerHeight && !isOwnPart && isShown(control) ? jail : undefined;
}

export function underTheScreen(controls: Element[]): Finding[] {
  const firsts = new Map(controls.toReversed().map((control) => [jailOf(control), control]));
  return [...firsts].flatMap(([jail, control]) =>
    jail ? finding("{} is below the screen, in {}, which does not scroll", control, jail) : [],
  );
}

/** At the page's top, no scrolling brings a text out from under a bar. */
export function underTopBar(texts: DrawnText[]): Finding[] {
  const scrolled = scrollY;
  return withScrollKept(() => {
    scrollTo({ top: 0, behavior: "instant" });
    for (const { holder, boxes } of texts) {
      const [box] = boxes;
      const y = box ? box.top + scrolled + box.height / 2 : Infinity;
      if (!box || y > innerHeight / 3 || closest(holder, isFixed) || clippersOf(holder).length > 0) continue;
      const bar = closest(document.elementFromPoint(box.left + box.width / 2, y), isFixed);
      const { top = 1, bottom = 0 } = bar?.getBoundingClientRect() ?? {};
      if (bar && top <= 0 && bottom < innerHeight / 3 && getComputedStyle(bar).backgroundColor !== CLEAR)
        return [finding("the text of {} lies under {}, also at the top of the page", holder, bar)];
    }
    return [];
  });
}

export function spilling({ holder, boxes }: DrawnText): Finding[] {
  const { backgroundColor, display, overflowX } = getComputedStyle(holder);
  if (backgroundColor === CLEAR || display === "inline" || overflowX !== "visible" || holder === document.body)
    return [];
  const { left, right } = holder.getBoundingClientRect();
  const spills = (box: DOMRect) =>
    box.left < right && box.right > left && Math.max(box.right - right, left - box.left) > LEAST_SPILL_PX;
  return boxes.some(spills) ? [finding("the text of {} runs out of its box", holder)] : [];
}
