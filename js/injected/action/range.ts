// Sliders and spin buttons that a script draws, and dates whose parts are spin buttons.
import { nameOf } from "../model/names.js";
import { serialOf } from "../model/nodes.js";
import { rangeOf } from "../model/states.js";
import { closest, descendants, parentOf } from "../model/tree.js";
import { isVisible } from "../model/visibility.js";
import type { Serial } from "../types.js";

export interface RangeReading {
  now: number;
  min?: number;
  max?: number;
  /** For a slider: how far the pointer goes from the least value to the greatest, as far as can be told. */
  track?: { x: number; y: number };
}

export interface Segment {
  serial: Serial;
  /** Such as "month", in the page's language. */
  name: string;
  max?: number;
  text: string;
  now: number;
}

const DRAWN_RANGES = ":is([role=slider], [role=spinbutton]):not(input)";

/** The element itself, or those in it. */
export function drawnRangesIn(element: Element): Element[] {
  const all = element.matches(DRAWN_RANGES) ? [element] : descendants(element);
  return all.filter((one) => one.matches(DRAWN_RANGES) && isVisible(one));
}

/** A date of several parts may keep a hidden input beside them, which its label is for. */
export function segmentsOf(element: Element): Element[] {
  const holder = element.matches("input[aria-hidden=true]") ? parentOf(element) : element;
  const parts = holder ? drawnRangesIn(holder) : [];
  return parts.length > 1 && parts.every((part) => part.role === "spinbutton") ? parts : [];
}

export function readSegments(element: Element): Segment[] {
  return segmentsOf(element).map((part) => ({
    serial: serialOf(part),
    name: `${part.getAttribute("data-type") ?? ""} ${nameOf(part, "spinbutton").text}`.toLowerCase(),
    max: rangeOf(part).max,
    text: part.textContent?.replace(/\p{Cf}/gu, "").trim() ?? "",
    now: parseFloat(part.ariaValueNow ?? ""),
  }));
}

export function readRange(element: Element): RangeReading {
  const declared = element instanceof HTMLInputElement ? element.value : (element.ariaValueNow ?? element.textContent);
  // A library may round the number, and keep the exact value in the text.
  const exact = Number(element.ariaValueText || NaN);
  const isRounded = Math.abs(exact - parseFloat(declared)) <= 0.51 / 10 ** (declared.split(".")[1]?.length ?? 0);
  const reading = { now: isRounded ? exact : parseFloat(declared), ...rangeOf(element) };
  if (element.role !== "slider") return reading;
  const isUpright = element.ariaOrientation === "vertical";
  const lengthOf = (one: Element) => one.getBoundingClientRect()[isUpright ? "height" : "width"];
  const length = lengthOf(closest(element, (one) => lengthOf(one) > 60) ?? element);
  return { ...reading, track: isUpright ? { x: 0, y: -length } : { x: length, y: 0 } };
}
