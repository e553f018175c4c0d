// How a diagnosis names an element. It is a bundle of its own, so serials come from the library in the same world.
import { collapse } from "../model/spelling.js";
import type { Serial } from "../types.js";

declare const egoNative: { serialOf(node: Node): Serial; nodesOf(serials: Serial[]): Element[] };

/** Each `{}` in its words stands for one of its elements. */
export interface Finding {
  words: string;
  elements: { words: string; serial: Serial }[];
}

const LONGEST_TEXT = 40;

export function elementWith(serial: Serial): Element {
  return egoNative.nodesOf([serial])[0] as Element;
}

/** As a developer would search the source for it. */
function wordsFor(element: Element): string {
  const classes = [...element.classList].slice(0, 2).map((name) => `.${name.slice(0, LONGEST_TEXT)}`);
  const isField = element.matches("input, textarea, select");
  const own = isField
    ? element.getAttribute("name")
    : (element.getAttribute("src")?.split("/").at(-1) ?? ((element as HTMLElement).innerText || element.textContent));
  const text = element.matches("html, body")
    ? ""
    : collapse(own?.slice(0, 400) ?? "")
        .slice(0, LONGEST_TEXT)
        .toWellFormed();
  return `${element.localName}${element.id ? `#${element.id.slice(0, LONGEST_TEXT)}` : classes.join("")}${text && ` ${JSON.stringify(text)}`}`;
}

export function finding(words: string, ...elements: Element[]): Finding {
  return {
    words,
    elements: elements.map((element) => ({ words: wordsFor(element), serial: egoNative.serialOf(element) })),
  };
}
