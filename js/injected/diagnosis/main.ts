// What the steps for developers call in a page. It is sent on first use, to the world that the library is in.
import type { AxeResults, RunOptions } from "axe-core";
import { standingOf } from "./boxes.js";
import { comparePictures } from "./difference.js";
import { elementWith, type Finding, finding } from "./findings.js";
import { auditLayout } from "./layout.js";
import { longhandsOf, valueOf } from "./properties.js";
import { measureSpeed } from "./speed.js";

declare const axe: { run(context: Document, options: RunOptions): Promise<AxeResults> };

const STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
const IMPACTS = ["critical", "serious", "moderate", "minor"];
const MOST_NAMED = 3;

async function auditAccess(): Promise<Finding[]> {
  const options: RunOptions = {
    runOnly: STANDARDS,
    resultTypes: ["violations", "incomplete"],
    elementRef: true,
    iframes: false,
    preload: false,
  };
  const { violations, incomplete } = await axe.run(document, options);
  // axe-core leaves it to a person whether text in its ground's very colour is meant to be hidden.
  const unseen = incomplete
    .map((kind) => ({ ...kind, nodes: kind.nodes.filter(({ any }) => any[0]?.data?.messageKey === "equalRatio") }))
    .filter(({ nodes }) => nodes.length > 0);
  return [...violations, ...unseen]
    .toSorted((one, other) => IMPACTS.indexOf(one.impact ?? "") - IMPACTS.indexOf(other.impact ?? ""))
    .map(({ id, help, nodes }) => {
      const named = nodes.slice(0, MOST_NAMED).flatMap(({ element }) => element ?? []);
      const { contrastRatio, fgColor, bgColor } = nodes[0]?.any[0]?.data ?? {};
      const detail = contrastRatio ? ` (${contrastRatio}:1, ${fgColor} on ${bgColor})` : "";
      return finding(`${id} ×${nodes.length}: ${help}${detail}: ${named.map(() => "{}").join(", ")}`, ...named);
    });
}

const functions = {
  auditLayout,
  auditAccess,
  measureSpeed,
  comparePictures,
  /** Vite adds lines to the HTML that it serves. */
  isRewritten: () => document.querySelector('script[src$="/@vite/client"]') !== null,
  standingOf: (serial: number) => standingOf(elementWith(serial)),
  styleOf: (serial: number, name: string) => valueOf(elementWith(serial), name),
  longhandsOf: (serial: number, names: string[]) => longhandsOf(elementWith(serial), names),
  /** Returns where it was. */
  scrollPage(to?: ScrollToOptions) {
    const before = { left: scrollX, top: scrollY };
    if (to) scrollTo({ ...to, behavior: "instant" });
    return before;
  },
  /** A phone widens its viewport to what overflows it. */
  screenSize: () =>
    navigator.maxTouchPoints > 0
      ? {
          width: document.documentElement.clientWidth,
          height: Math.round((innerHeight * document.documentElement.clientWidth) / innerWidth),
        }
      : { width: innerWidth, height: innerHeight },
};

export type Diagnosis = typeof functions;

Object.assign(globalThis, { egoDiagnosis: functions });
