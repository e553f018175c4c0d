// What a person would see as broken.
import { closest, descendants, isInside, lineageOf, openModal, parentOf } from "../model/tree.js";
import {
  clippersOf,
  common,
  coverOn,
  type DrawnText,
  drawnTexts,
  isShown,
  seenPartOf,
  SLACK_PX,
  withScrollKept,
} from "./boxes.js";
import { type Finding, finding } from "./findings.js";
import { spilling, underTheScreen, underTopBar } from "./reach.js";

const CONTROLS =
  "a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=tab], [role=checkbox]";
const MOST_CONTROLS = 400;
const MOST_NEIGHBOURS = 60;
const DEEPEST_LAYER = 30;
/** A line's box is higher than its letters, so it may lose or share this much unseen. */
const SPARE_HEIGHT = 0.35;

function tooWide(texts: DrawnText[]): Finding[] {
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth <= clientWidth + 1) return [];
  const beyond = ({ left, right, width }: DOMRect) =>
    width > 0 ? Math.max(right + scrollX - clientWidth, document.dir === "rtl" ? -left - scrollX : 0) : 0;
  const isFixed = (element: Element) => closest(element, (one) => getComputedStyle(one).position === "fixed") !== null;
  const sticksOut = (element: Element, box: DOMRect) =>
    beyond(box) > 1 && beyond(seenPartOf(box, clippersOf(element))) > 1 && !isFixed(element);
  const wide = new Set(descendants(document.body).filter((one) => sticksOut(one, one.getBoundingClientRect())));
  const outer = [...wide].filter((one) => !wide.has(parentOf(one) as Element));
  const long = texts.filter(({ holder, boxes }) => !wide.has(holder) && boxes.some((box) => sticksOut(holder, box)));
  const page = `the page is ${scrollWidth} px wide on a screen of ${clientWidth}`;
  const findings = [
    ...outer.map((one) => {
      const box = one.getBoundingClientRect();
      return finding(
        `${page}: {} is ${Math.round(box.width)} px wide, and ${Math.round(beyond(box))} px too far out`,
        one,
      );
    }),
    ...long.map(({ holder }) => finding(`${page}: the text of {} does not wrap`, holder)),
  ];
  return findings.length > 0 ? findings : [finding(page)];
}

/** Text that ends in an ellipsis, that scrolls, or that is wholly out of sight is so by design. */
function cutOff({ holder, boxes }: DrawnText): Finding[] {
  const [clipper] = clippersOf(holder);
  if (!clipper) return [];
  const { overflowX, overflowY, textOverflow, webkitLineClamp } = getComputedStyle(clipper);
  const frame = clipper.getBoundingClientRect();
  const seen = boxes.map((box) => common(box, frame));
  if (frame.height <= SLACK_PX || !seen.some(({ width, height }) => width > SLACK_PX && height > SLACK_PX)) return [];
  const isCut = boxes.some(
    (box, at) =>
      (/hidden|clip/.test(overflowX) &&
        textOverflow === "clip" &&
        (seen[at] as DOMRect).width < box.width - SLACK_PX) ||
      (/hidden|clip/.test(overflowY) &&
        webkitLineClamp === "none" &&
        (seen[at] as DOMRect).height < box.height * (1 - SPARE_HEIGHT)),
  );
  if (!isCut) return [];
  const size = `${Math.round(frame.width)}×${Math.round(frame.height)}`;
  return [
    clipper === holder
      ? finding(`the text of {} is cut off at ${size}`, holder)
      : finding(`the text of {} is cut off by {} at ${size}`, holder, clipper),
  ];
}

/** A menu or a sticky bar lies over other text, and hides it. */
function isOnOwnGround(element: Element, other: Element): boolean {
  return lineageOf(element, DEEPEST_LAYER).some((one) => {
    const { backgroundColor, position } = getComputedStyle(one);
    return (
      !isInside(other, one) &&
      backgroundColor !== "rgba(0, 0, 0, 0)" &&
      closest(
        one,
        (layer) =>
          (!isInside(other, layer) && /fixed|sticky/.test(getComputedStyle(layer).position)) ||
          (position === "absolute" && layer.matches("[role], [popover], dialog")),
      ) !== null
    );
  });
}

function overlapping(texts: DrawnText[]): Finding[] {
  const lines = texts
    .flatMap(({ holder, boxes }) => {
      const clippers = clippersOf(holder);
      return boxes.map((box) => ({ holder, box: seenPartOf(box, clippers) }));
    })
    .filter(({ box }) => box.width > SLACK_PX && box.height > SLACK_PX)
    .toSorted((one, other) => one.box.top - other.box.top);
  const told = new Set<Element>();
  return lines.flatMap(({ holder, box }, at) => {
    const under = lines.slice(at + 1, at + MOST_NEIGHBOURS).find((other) => {
      const { width, height } = common(box, other.box);
      const collides = width > 2 * SLACK_PX && height > Math.max(box.height, other.box.height) * SPARE_HEIGHT;
      return (
        collides &&
        other.holder.textContent !== holder.textContent &&
        !isOnOwnGround(holder, other.holder) &&
        !isOnOwnGround(other.holder, holder)
      );
    });
    if (!under || told.has(holder) || told.has(under.holder)) return [];
    told.add(holder);
    return finding("the texts of {} and {} overlap", holder, under.holder);
  });
}

function covered(all: Element[]): Finding[] {
  const isMeant = (one: Element) => {
    const { width, height } = seenPartOf(one.getBoundingClientRect(), clippersOf(one));
    return (
      Math.min(width, height) > 2 * SLACK_PX &&
      isShown(one) &&
      !one.matches(":disabled, [tabindex='-1'], [aria-hidden=true] *, [inert] *")
    );
  };
  const controls = all.filter((one) => one.matches(CONTROLS) && isMeant(one)).slice(0, MOST_CONTROLS);
  const byCover = new Map<Element, Element[]>();
  withScrollKept(() => {
    for (const control of controls) {
      const cover = coverOn(control);
      if (cover) byCover.set(cover, [...(byCover.get(cover) ?? []), control]);
    }
  });
  return [...byCover].map(([cover, [first, ...more]]) =>
    finding(
      `{}${more.length > 0 ? ` and ${more.length} more controls are` : " is"} covered by {}`,
      first as Element,
      cover,
    ),
  );
}

/** A drawer or a slide is out of sight as a whole, or has been moved there. */
function outOfReach(all: Element[], texts: DrawnText[]): Finding[] {
  const { clientWidth, scrollWidth } = document.documentElement;
  const isRootCut = [document.documentElement, document.body].some((one) =>
    /hidden|clip/.test(getComputedStyle(one).overflowX),
  );
  const frameOf = (element: Element): { left: number; right: number } => {
    const clipper = clippersOf(parentOf(element) ?? element)[0];
    if (clipper)
      return /hidden|clip/.test(getComputedStyle(clipper).overflowX)
        ? clipper.getBoundingClientRect()
        : { left: -Infinity, right: Infinity };
    const isFixed = closest(element, (one) => getComputedStyle(one).position === "fixed") !== null;
    return { left: -scrollX, right: isRootCut || isFixed ? clientWidth : scrollWidth };
  };
  const isMoved = (one: Element) => {
    const { transform, translate, position } = getComputedStyle(one);
    return (
      transform !== "none" ||
      translate !== "none" ||
      position === "absolute" ||
      one.matches("[aria-hidden=true], [inert]")
    );
  };
  const isLost = (control: Element) => {
    const [box, row, frame] = [
      control.getBoundingClientRect(),
      parentOf(control)?.getBoundingClientRect(),
      frameOf(control),
    ];
    const isRowShown = row && row.left < frame.right - SLACK_PX && row.right > frame.left + SLACK_PX;
    return (
      box.width > 0 &&
      box.left + box.width / 2 > frame.right &&
      isRowShown &&
      isShown(control) &&
      !closest(control, isMoved)
    );
  };
  const crossesLeft = ({ holder, boxes }: DrawnText) =>
    document.dir !== "rtl" &&
    boxes.some(({ left, right }) => left + scrollX < -SLACK_PX && right + scrollX > 0) &&
    clippersOf(holder).length === 0;
  return [
    ...all
      .filter((one) => one.matches(CONTROLS))
      .slice(0, MOST_CONTROLS)
      .filter(isLost)
      .map((one) => finding("{} is beyond the right edge, and cannot be scrolled to", one)),
    ...texts.filter(crossesLeft).map(({ holder }) => finding("the text of {} is cut off by the left edge", holder)),
  ];
}

export function auditLayout(): Finding[] {
  const scope = openModal() ?? document.querySelector("[aria-modal=true]:not([hidden])");
  const root = scope && isShown(scope) ? scope : document.body;
  const [texts, all] = [drawnTexts(root), descendants(root)];
  const isBroken = (one: Element) =>
    one instanceof HTMLImageElement && one.currentSrc !== "" && one.complete && one.naturalWidth === 0 && isShown(one);
  const hasCutLabel = (one: Element) =>
    one.matches("input:is([type=submit], [type=button], [type=reset])") && one.scrollWidth > one.clientWidth + SLACK_PX;
  return [
    ...tooWide(texts),
    ...texts.flatMap(cutOff),
    ...all.filter(hasCutLabel).map((one) => finding("the text of {} is cut off", one)),
    ...outOfReach(all, texts),
    ...underTheScreen(all.filter((one) => one.matches(CONTROLS)).slice(0, MOST_CONTROLS)),
    ...texts.flatMap(spilling),
    ...underTopBar(texts),
    ...overlapping(texts),
    ...covered(all),
    ...all.filter(isBroken).map((one) => finding("the picture {} is broken", one)),
  ];
}
