// What the hub is told of one node.
import { nameOf } from "../../model/names.js";
import { roleOf } from "../../model/roles.js";
import type { Decoration } from "../../model/spelling.js";
import { levelOf, statesOf, valueOf } from "../../model/states.js";
import { descendants } from "../../model/tree.js";
import { isExposed } from "../../model/visibility.js";
import type { Serial } from "../../types.js";
import { knownOf, matchRefs } from "../identity/refs.js";
import type { Occurrence } from "../identity/same-control.js";

export interface Line {
  serial: Serial;
  depth: number;
  /** Empty for a wrapper that turned out to need no line. */
  role: string;
  name?: string;
  nameFrom?: string;
  summary?: string;
  value?: string;
  url?: string;
  level?: number;
  states?: string[];
  actionable?: boolean;
  unique?: boolean;
  uniqueUrl?: boolean;
  inView?: boolean;
  ref?: number;
  nodeId?: number;
  /** States that only styling shows. */
  looks?: string[];
  /** Only a snapshot of the page as it is seen has this line. */
  isOnlySeen?: boolean;
  /** It is a field that takes several lines. */
  isMultiline?: boolean;
  /** For a look: it is part of what the page says of an outcome. */
  isMessage?: boolean;
  /** It is under a modal. */
  isCovered?: boolean;
  /** For a look: the line of the page that it is in, its run of text, and what it means, if nothing else does. */
  row?: number;
  flow?: number;
  /** The row or card that it is in, and the list of those. */
  record?: Serial;
  list?: Serial;
  meaning?: string;
  /** From 0, in a row of plain boxes that has an empty cell. For a cell, how many of earlier rows stand before it. */
  column?: number;
  /** It stands for about this many lines that were left unread. */
  unread?: number;
  /** It was on the page at the last look, which left it unread. */
  isNewlyRead?: boolean;
}

export function addStates(line: Line, element: Element, isNative: boolean, { struck }: Decoration): void {
  const states = statesOf(element, line.role, isNative);
  if (struck) states.push("struck");
  if (states.length > 0) line.states = states;
  line.value = valueOf(element, line.role);
  if (line.role === "textbox" && element.localName !== "input") line.isMultiline = true;
  if (line.role === "heading") line.level = levelOf(element);
  const { href } = element as HTMLAnchorElement | SVGAElement;
  if (line.role === "link") line.url = typeof href === "object" ? href.baseVal : href || undefined;
}

/** Uniqueness is over the whole document, also for a snapshot of a part. */
export function markUnique(controls: Map<Element, Line>): void {
  const roles = new Set([...controls.values()].filter((line) => line.name).map((line) => line.role));
  const holders = new Map<string, Element[]>();
  const count = (key: string, element: Element) => holders.get(key)?.push(element) ?? holders.set(key, [element]);
  for (const element of roles.size > 0 ? descendants(document) : []) {
    const role = roleOf(element);
    if (element instanceof HTMLAnchorElement) count(element.pathname + element.search + element.hash, element);
    if (!roles.has(role)) continue;
    const line = controls.get(element);
    // A hint is no name, and finds nothing.
    const name =
      line?.nameFrom === "contents" ? line.name : line || isExposed(element) ? nameOf(element, role).text : "";
    if (name) count(`${role} ${name}`, element);
  }
  for (const [element, line] of controls) {
    const isOnlyWith = (key: string) => holders.get(key)?.length === 1 && holders.get(key)?.[0] === element;
    line.unique = isOnlyWith(`${line.role} ${line.name}`) || undefined;
    if (element instanceof HTMLAnchorElement)
      line.uniqueUrl = isOnlyWith(element.pathname + element.search + element.hash) || undefined;
  }
}

/** Gives each control the ref that it has had. `names` are the accessible names that are known. */
export function addRefs(controls: Map<Element, Line>, names: Map<Element, string>, withKeys: boolean): void {
  const occurrences = matchRefs([...controls.keys()], names);
  for (const [index, [element, line]] of [...controls].entries()) {
    Object.assign(line, knownOf(element));
    const { key, twins, ordinal, identity } = occurrences[index] as Occurrence;
    // Equal entries of a site's menu keep their order from page to page.
    if (withKeys && (twins === 1 || identity.scope === "navigation")) line.meaning = `${key} ${ordinal}/${twins}`;
  }
}
