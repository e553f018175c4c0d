// What each ref stands for. The table ends with its document, so a ref can never reach a later one by chance.
import { descendants, isRendered } from "../../model/tree.js";
import { elementOf, serialOf } from "../../model/nodes.js";
import { isExposed, roleOf } from "../../model/roles.js";
import type { Serial } from "../../types.js";
import { followInput, forgetPress } from "../../model/input.js";
import { isSame, keyOf, looseKeyOf, type Meaning } from "./identity.js";
import { lastingNameOf, MeaningReader } from "./reading.js";

/** An element as the latest snapshot saw it. */
export interface Sighting {
  serial: Serial;
  meaning: Meaning;
  key: string;
  /** How many had the same key, and which of them it was. */
  twins: number;
  ordinal: number;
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

/** Past this, the oldest refs of elements that have gone are forgotten. */
const MOST_REFS = 50_000;

const printed = new Map<number, Sighting>();
const folds = new Map<number, Fold>();
/** Node ids that a script has used as refs. They mean their node, whatever it shows. */
const byNodeId = new Map<number, Serial>();
let refs = new WeakMap<Element, number>();
const nodeIds = new WeakMap<Element, number>();
const latest = new WeakMap<Element, Sighting>();
/** The ref by which each element was last found. */
const reachedBy = new WeakMap<Element, number>();

export function knownOf(element: Element): { ref?: number; nodeId?: number } {
  return { ref: refs.get(element), nodeId: nodeIds.get(element) };
}

function groupBy<T>(items: T[], key: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(key(item));
    if (group) group.push(item);
    else groups.set(key(item), [item]);
  }
  return groups;
}

function sight(meanings: [Element, Meaning][]): Sighting[] {
  const all = meanings.map(([element, meaning]) => ({
    serial: serialOf(element),
    meaning,
    key: keyOf(meaning),
    twins: 1,
    ordinal: 0,
  }));
  for (const twins of groupBy(all, ({ key }) => key).values())
    twins.forEach((one, ordinal) => Object.assign(one, { twins: twins.length, ordinal }));
  return all;
}

/** Returns what finds the element that a printed one has become, if there is no doubt which. */
function successorsAmong(present: Sighting[]): (earlier: Sighting) => Sighting | undefined {
  const exact = groupBy(present, ({ key }) => key);
  let loose: Map<string, Sighting[]> | undefined;
  return ({ key, meaning, twins, ordinal }) => {
    const equals = exact.get(key);
    if (equals) return equals.length === twins ? equals[ordinal] : undefined;
    const isTellable = twins === 1 && (meaning.marks.length > 0 || meaning.texts.length === 0);
    loose ??= groupBy(present, (one) => looseKeyOf(one.meaning));
    const [only, second] = (isTellable && loose.get(looseKeyOf(meaning))) || [];
    return only && !second && isSame(meaning, only.meaning) ? only : undefined;
  };
}

/** Gives each control of a snapshot the ref that was printed for its meaning, if one was. */
export function matchRefs(controls: [Element, Meaning][]): Sighting[] {
  followInput();
  const present = sight(controls);
  const unnumbered = new Set<Sighting>();
  for (const sighting of present) {
    const element = elementOf(sighting.serial);
    const ref = refs.get(element);
    const earlier = printed.get(ref ?? 0);
    latest.set(element, sighting);
    forgetPress(element);
    if (ref !== undefined && earlier && (earlier.key === sighting.key || isSame(earlier.meaning, sighting.meaning))) {
      printed.set(ref, sighting);
    } else {
      refs.delete(element);
      unnumbered.add(sighting);
    }
  }
  const successorOf = successorsAmong(present);
  for (const [ref, earlier] of unnumbered.size > 0 ? [...printed].toReversed() : []) {
    const element = elementOf(earlier.serial);
    if (element.isConnected && refs.get(element) === ref) continue;
    const successor = successorOf(earlier);
    if (successor && unnumbered.delete(successor)) bind(ref, successor);
    else if (printed.size > MOST_REFS) printed.delete(ref);
  }
  return present;
}

function bind(ref: number, sighting: Sighting): void {
  printed.set(ref, sighting);
  refs.set(elementOf(sighting.serial), ref);
}

export function bindRefs(bindings: Binding[]): void {
  for (const { serial, ref, nodeId, isFold, until } of bindings) {
    const element = elementOf(serial);
    const sighting = latest.get(element);
    if (isFold) folds.set(ref, { from: serial, until });
    else if (sighting) bind(ref, sighting);
    if (nodeId !== null) nodeIds.set(element, nodeId);
  }
}

/** For elements that an error names. One that has a ref keeps it, and the others take those of `spare`. */
export function giveRefs(serials: Serial[], spare: number[]): number[] {
  followInput();
  const reader = new MeaningReader();
  return serials.map((serial, index) => {
    const element = elementOf(serial);
    const own = refs.get(element);
    if (own !== undefined && elementOfRef(own) === element) return own;
    const ref = spare[index] as number;
    bind(ref, sight([[element, reader.read(element)]])[0] as Sighting);
    return ref;
  });
}

/** For a node id that no snapshot has printed. */
export function bindNodeId(number: number, node: Node): void {
  if (node instanceof Element && node.ownerDocument === document) byNodeId.set(number, serialOf(node));
}

export function forgetRefs(): void {
  printed.clear();
  folds.clear();
  byNodeId.clear();
  refs = new WeakMap();
}

export function foldOf(number: number): Fold | undefined {
  return folds.get(number);
}

function inDocument(serial: Serial | undefined): Element | undefined {
  const element = serial === undefined ? undefined : elementOf(serial);
  return element?.isConnected && element.ownerDocument === document ? element : undefined;
}

/** One that is not drawn cannot be read, and is checked again before any input reaches it. */
function stillMeans(element: Element, { meaning }: Sighting): boolean {
  return !isRendered(element) || isSame(meaning, new MeaningReader().read(element));
}

export function elementOfRef(number: number): Element | undefined {
  const sighting = printed.get(number);
  if (!sighting) return inDocument(byNodeId.get(number));
  const own = inDocument(sighting.serial);
  const element = own && refs.get(own) === number && stillMeans(own, sighting) ? own : searchFor(sighting);
  if (element) reachedBy.set(element, number);
  return element;
}

function searchFor(sighting: Sighting): Element | undefined {
  const { role, name } = sighting.meaning;
  const tag = role === "" ? elementOf(sighting.serial).localName : undefined;
  const reader = new MeaningReader();
  const candidates = descendants(document).filter(
    (one) =>
      roleOf(one) === role &&
      (!tag || one.localName === tag || tag === "template") &&
      lastingNameOf(one, role) === name &&
      isExposed(one),
  );
  return inDocument(
    successorsAmong(sight(candidates.map((one) => [one, reader.read(one, role, name)])))(sighting)?.serial,
  );
}

/** The next search tells anew whether a ref has found the element. */
export function forgetReach(element: Element): void {
  reachedBy.delete(element);
}

/** Whether a ref has found the element, and the page has since given its node to something else. */
export function hasChangedMeaning(element: Element): boolean {
  const sighting = printed.get(reachedBy.get(element) ?? 0);
  return sighting !== undefined && !stillMeans(element, sighting);
}

function inWords({ role, name, texts, subject }: Meaning): string {
  const place =
    texts.length > 0
      ? ` in ${JSON.stringify(texts.slice(0, 3).join(" "))}`
      : subject && ` under ${JSON.stringify(subject)}`;
  return `${role || "element"}${name && ` ${JSON.stringify(name)}`}${place}`;
}

/** For a ref that finds nothing: what it was printed for, and what its node shows now. Null if it is not this document's. */
export function explainRef(number: number): string | null {
  const sighting = printed.get(number);
  if (!sighting) return null;
  const element = inDocument(sighting.serial);
  const was = `It was the ${inWords(sighting.meaning)}`;
  if (!element) return was;
  const now = new MeaningReader().read(element);
  const where = now.path === sighting.meaning.path ? "" : ` at ${now.path}`;
  return `${was}. In its place is now the ${inWords(now)}${where}, so nothing was done`;
}
