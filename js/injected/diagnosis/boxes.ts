// Where texts are drawn, and what clips, hides or covers an element.
import { coverOf } from "../action/pointing.js";
import { childrenOf, closest, descendants, NOT_TEXT, parentOf } from "../model/tree.js";
import { type Finding, finding } from "./findings.js";

export interface DrawnText {
  holder: Element;
  /** One for each line. */
  boxes: DOMRect[];
}

const MOST_TEXTS = 20_000;
export const SLACK_PX = 2;

export function isShown(element: Element): boolean {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true, contentVisibilityAuto: true });
}

export function drawnTexts(scope: Element): DrawnText[] {
  const range = new Range();
  return [scope, ...descendants(scope)]
    .filter((one) => !NOT_TEXT.has(one.localName) && !one.matches("textarea, option, svg *"))
    .flatMap((parent) => {
      const texts = childrenOf(parent).filter((node) => node instanceof Text && node.data.trim());
      // A slot, or any element without a box, draws its text in the box around it.
      const holder = texts.length > 0 && closest(parent, (one) => getComputedStyle(one).display !== "contents");
      if (!holder || !isShown(holder) || getComputedStyle(holder).color === "rgba(0, 0, 0, 0)") return [];
      const boxes = texts.flatMap((text) => (range.selectNodeContents(text), [...range.getClientRects()]));
      return { holder, boxes: boxes.filter(({ width }) => width > SLACK_PX) };
    })
    .slice(0, MOST_TEXTS);
}

export function common(one: DOMRect, other: DOMRect): DOMRect {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)];
  return new DOMRect(
    x,
    y,
    Math.max(Math.min(one.right, other.right) - x, 0),
    Math.max(Math.min(one.bottom, other.bottom) - y, 0),
  );
}

/** Those that cut off or scroll what `element` draws, the nearest first. One that is placed freely escapes some. */
export function clippersOf(element: Element): Element[] {
  const clippers: Element[] = [];
  let escapes = "";
  for (let one: Element | null = element; one && !one.matches("html, body"); one = parentOf(one)) {
    const { overflow, position, transform, display, clip, clipPath } = getComputedStyle(one);
    if (escapes && transform === "none" && (escapes === "fixed" || position === "static")) continue;
    if ((overflow !== "visible" && !/^(inline|contents)$/.test(display)) || clip !== "auto" || clipPath !== "none")
      clippers.push(one);
    escapes = /absolute|fixed/.test(position) ? position : "";
  }
  return clippers;
}

export function seenPartOf(box: DOMRect, clippers: Element[]): DOMRect {
  return clippers.reduce((left, clipper) => common(left, clipper.getBoundingClientRect()), box);
}

/** What lies on a control where it would be pressed. The page is scrolled for that, and not back. */
export function coverOn(element: Element): Element | undefined {
  if (
    coverOf(element) === null &&
    element.getBoundingClientRect().bottom <= innerHeight &&
    element.getBoundingClientRect().top >= 0
  )
    return undefined;
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  const { x, y, width, height } = element.getClientRects()[0] ?? new DOMRect();
  const [top] =
    coverOf(element) === null
      ? []
      : (element.getRootNode() as Document).elementsFromPoint(x + width / 2, y + height / 2);
  return top && !top.contains(element) && !element.contains(top) ? top : undefined;
}

export function withScrollKept<T>(work: () => T): T {
  const scrollers = descendants(document).filter(
    (one) => one.scrollHeight > one.clientHeight || one.scrollWidth > one.clientWidth,
  );
  const places = scrollers.map(({ scrollTop: top, scrollLeft: left }) => ({ top, left, behavior: "instant" as const }));
  try {
    return work();
  } finally {
    for (const [at, scroller] of scrollers.entries()) scroller.scrollTo(places[at]);
  }
}

const HIDING: [string, string][] = [
  ["display", "none"],
  ["opacity", "0"],
  ["visibility", "hidden"],
  ["content-visibility", "hidden"],
];

/** `hider` has the property that hides it. */
export function standingOf(element: Element): { findings: Finding[]; hider?: { serial: number; property: string } } {
  const box = element.getBoundingClientRect();
  const place = [box.x + scrollX, box.y + scrollY].map(Math.round).join(",");
  const findings = [finding(`{} ${Math.round(box.width)}×${Math.round(box.height)} at ${place}`, element)];
  for (const [property, value] of isShown(element) ? [] : HIDING) {
    const has = (one: Element | null) => one !== null && getComputedStyle(one).getPropertyValue(property) === value;
    const hider = closest(element, (one) => has(one) && !(property === "visibility" && has(parentOf(one))));
    if (!hider) continue;
    const hidden = finding(
      hider === element ? `hidden by its own ${property}` : `hidden by the ${property} of {}`,
      hider,
    );
    return { findings: [...findings, hidden], hider: { serial: hidden.elements[0]?.serial as number, property } };
  }
  const cuts = (one: Element) => {
    const seen = common(box, one.getBoundingClientRect());
    return (
      /hidden|clip/.test(getComputedStyle(one).overflow) &&
      (seen.width < box.width - SLACK_PX || seen.height < box.height - SLACK_PX)
    );
  };
  const clipper = clippersOf(element).find(cuts);
  const cover = !clipper && withScrollKept(() => coverOn(element));
  if (cover) findings.push(finding(`covered by {}, with z-index ${getComputedStyle(cover).zIndex}`, cover));
  if (getComputedStyle(element).pointerEvents === "none")
    findings.push(finding("takes no clicks, for pointer-events: none"));
  if (!clipper) return { findings };
  const clipped = finding("clipped by the overflow of {}", clipper);
  return {
    findings: [...findings, clipped],
    hider: { serial: clipped.elements[0]?.serial as number, property: "overflow" },
  };
}
