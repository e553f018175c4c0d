// What each ref stands for. The table ends with its document, so a ref can never reach a later one.
import { descendants } from "./dom.js";
import { nameOf } from "./names.js";
import { elementOf, latestSerial, serialOf } from "./nodes.js";
import { isExposed, roleOf } from "./roles.js";
import type { Serial } from "./types.js";

/** What the latest snapshot said of an element. */
interface Description {
  role: string;
  name: string;
  unique: boolean;
  url: string;
  /** Elements with a higher serial were not there, or not seen. */
  lastSerial: Serial;
}

interface Known {
  ref?: number;
  nodeId?: number;
  description?: Description;
}

interface Binding {
  serial: Serial;
  ref: number;
  nodeId: number | null;
  isFold: boolean;
  until: Serial | null;
}

/** A run of lines that a budget left out. */
export interface Fold {
  from: Serial;
  until: Serial | null;
}

const known = new WeakMap<Element, Known>();
const byNumber = new Map<number, { serial: Serial; known: Known }>();
const folds = new Map<number, Fold>();

export function knownOf(element: Element): Known {
  let entry = known.get(element);
  if (!entry) known.set(element, (entry = {}));
  return entry;
}

export function describeForRef(element: Element, role: string, name: string, unique: boolean): void {
  knownOf(element).description = { role, name, unique, url: location.href, lastSerial: latestSerial() };
}

export function bindRefs(bindings: Binding[]): void {
  for (const { serial, ref, nodeId, isFold, until } of bindings) {
    if (isFold) folds.set(ref, { from: serial, until });
    else
      byNumber.set(ref, {
        serial,
        known: Object.assign(knownOf(elementOf(serial)), { ref, nodeId: nodeId ?? undefined }),
      });
  }
}

/** For a node id that no snapshot has printed. */
export function bindNodeId(number: number, node: Node): void {
  if (node instanceof Element && node.ownerDocument === document)
    byNumber.set(number, { serial: serialOf(node), known: knownOf(node) });
}

export function forgetRefs(): void {
  byNumber.clear();
  folds.clear();
}

export function foldOf(number: number): Fold | undefined {
  return folds.get(number);
}

export function elementOfRef(number: number): Element | undefined {
  const bound = byNumber.get(number);
  if (!bound) return undefined;
  const element = elementOf(bound.serial);
  return element.isConnected && element.ownerDocument === document ? element : replacementFor(bound.known.description);
}

/** A re-render has replaced the element, and there is no doubt by which. */
function replacementFor(description: Description | undefined): Element | undefined {
  if (!description?.unique || description.url !== location.href) return undefined;
  const { role, name, lastSerial } = description;
  const [only, second] = descendants(document).filter(
    (one) => roleOf(one) === role && nameOf(one, role).text === name && isExposed(one),
  );
  return only && !second && serialOf(only) > lastSerial ? only : undefined;
}
