// What each ref stands for. The table ends with its document, so a ref can never reach a later one by chance.
import { groupBy } from "../../../grouping.js";
import {
  countOfPresses,
  countOfTypings,
  fieldsTypedInSince,
  fieldTextOf,
  followInput,
  forgetEdit,
  hasHadTyping,
  lastTypedField,
  typedSince,
  wasPressedSince,
} from "../../model/input.js";
import { elementOf, serialOf } from "../../model/nodes.js";
import { roleOf } from "../../model/roles.js";
import { childCountOf, descendants, lineageOf, parentOf } from "../../model/tree.js";
import { isRendered } from "../../model/visibility.js";
import type { Mention, Serial } from "../../types.js";
import type { Evidence, Identity, Input } from "./identity.js";
import { IdentityReader, lastingNameOf } from "./reading.js";
import { isSameControl, isUnchanged, type Occurrence, occurrencesOf, successorAmong } from "./same-control.js";
import { textsOf } from "./same-record.js";
import { captionsOf } from "./surroundings.js";
import { withoutDigits } from "./wording.js";

/** A control as a look, a snapshot or an error has printed it. */
interface Printed extends Occurrence {
  /** Its node. It moves on as the ref follows a redraw. */
  serial: Serial;
  /** Its record's node, or that of the control, and the list around that. */
  record: Serial;
  list: Serial;
  /** How many presses there had been, and what those since have reached of nodes that are gone. */
  pressCount: number;
  pressed?: Input["pressed"];
  /** The same for typing, in its record. */
  typingCount: number;
  typedInRecord?: string[];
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
const MOST_OFFERED = 3;
const REACHES = ["control", "record", "list", "page"] as const;

const printed = new Map<number, Printed>();
const folds = new Map<number, Fold>();
/** Node ids that a script has used as refs. They mean their node, whatever it shows. */
const byNodeId = new Map<number, Serial>();
let refs = new WeakMap<Element, number>();
/** The refs of the latest reading. Only these are followed through a change of their record. */
let recent = new Set<number>();
const nodeIds = new WeakMap<Element, number>();
const latest = new WeakMap<Element, Printed>();
/** The ref by which each element was last found. */
const reachedBy = new WeakMap<Element, number>();

export function knownOf(element: Element): { ref?: number; nodeId?: number } {
  return { ref: refs.get(element), nodeId: nodeIds.get(element) };
}

function nodesOf(element: Element, { record }: Identity): Pick<Printed, "serial" | "record" | "list"> {
  const own = (record && lineageOf(element, record.height + 1).at(-1)) || element;
  const list = lineageOf(parentOf(own), 3).find((one) => childCountOf(one) > 1) ?? own;
  return { serial: serialOf(element), record: serialOf(own), list: serialOf(list) };
}

function inputSince(entry: Printed, element: Element): Input {
  const nodes = [entry.serial, entry.record, entry.list].map(elementOf);
  const reaches = [...nodes, document].map(
    (node, at) => wasPressedSince(entry.pressCount, node) || entry.pressed === REACHES[at],
  );
  const field = lastTypedField();
  const typed = field && fieldTextOf(field);
  const form = element.closest("form, dialog, [role=dialog]") ?? lineageOf(element, 3).at(-1);
  return {
    pressed: REACHES[reaches.indexOf(true)],
    typed,
    typedInRecord: [
      ...new Set([...(entry.typedInRecord ?? []), ...typedSince(entry.typingCount, nodes[1] as Element)]),
    ],
    typedInList: typedSince(entry.typingCount, nodes[2] as Element),
    captions: fieldsTypedInSince(entry.typingCount).flatMap((one) => (form?.contains(one) ? captionsOf(one) : [])),
    typedHere: field && form?.contains(field) ? typed : undefined,
  };
}

/** As the page is, and then as it would be without our typing. */
function readers(): IdentityReader[] {
  return hasHadTyping() ? [new IdentityReader(), new IdentityReader(true)] : [new IdentityReader()];
}

function isStill(entry: Printed, element: Element, by: IdentityReader[]): boolean {
  const [role, input] = [roleOf(element), inputSince(entry, element)];
  const name = lastingNameOf(element, role);
  return by.some((reader) => isSameControl(entry, reader.read(element, role, name, entry.identity), input, true));
}

/** A control and its successor have one of these in common, so no search compares all with all. */
function cluesTo({ role, name, record, place }: Identity): string[] {
  const texts = record ? textsOf(record.list[record.index] as Evidence).slice(0, 3) : [];
  return record ? texts.map((text) => `${role} ${place} ${text}`) : [`${role} ${withoutDigits(name)}`];
}

/** Gives each control of a reading the ref that was printed for it, if one was. `names` are the known ones. */
export function matchRefs(controls: Element[], names: Map<Element, string>): Occurrence[] {
  followInput();
  const by = readers();
  const identities = controls.map((control) => (by[0] as IdentityReader).read(control, undefined, names.get(control)));
  const present = occurrencesOf(identities).map((occurrence, at): Printed => ({
    ...occurrence,
    ...nodesOf(controls[at] as Element, occurrence.identity),
    pressCount: countOfPresses(),
    typingCount: countOfTypings(),
  }));
  const [unnumbered, earlier] = [new Set<Printed>(), recent];
  recent = new Set();
  for (const [at, now] of present.entries()) {
    const element = controls[at] as Element;
    const ref = refs.get(element) ?? 0;
    const entry = printed.get(ref);
    latest.set(element, now);
    if (
      entry &&
      (isUnchanged(entry, now) ||
        isSameControl(entry, now.identity, inputSince(entry, element), true) ||
        isStill(entry, element, by))
    ) {
      bind(ref, now);
    } else {
      refs.delete(element);
      unnumbered.add(now);
    }
  }
  if (unnumbered.size > 0 && printed.size > recent.size) followRedrawn(present, unnumbered, earlier);
  controls.forEach(forgetEdit);
  return present;
}

function followRedrawn(present: Printed[], unnumbered: Set<Printed>, earlier: Set<number>): void {
  const byKey = groupBy(present, ({ key }) => [key]);
  const bySerial = new Map(present.map((now) => [now.serial, now]));
  let byClue: Map<string, Printed[]> | undefined;
  for (const [ref, entry] of [...printed].toReversed()) {
    const element = elementOf(entry.serial);
    if (element.isConnected && refs.get(element) === ref) continue;
    let candidates = byKey.get(entry.key);
    if (!candidates && earlier.has(ref)) {
      byClue ??= groupBy(present, ({ identity }) => cluesTo(identity));
      const groups = cluesTo(entry.identity).map((clue) => byClue?.get(clue) ?? []);
      candidates = [...new Set(groups.filter(({ length }) => length <= 2 * MOST_OFFERED).flat())];
    }
    const found =
      candidates &&
      successorAmong(
        entry,
        candidates.map(({ identity }) => identity),
        inputSince(entry, element),
        bySerial.get(entry.serial)?.identity,
      );
    const successor = candidates?.find(({ identity }) => identity === found);
    if (successor && unnumbered.delete(successor)) bind(ref, successor);
    else if (printed.size > MOST_REFS) printed.delete(ref);
  }
}

function bind(ref: number, entry: Printed): void {
  printed.set(ref, entry);
  refs.set(elementOf(entry.serial), ref);
  recent.add(ref);
}

export function bindRefs(bindings: Binding[]): void {
  for (const { serial, ref, nodeId, isFold, until } of bindings) {
    const element = elementOf(serial);
    const entry = latest.get(element);
    if (isFold) folds.set(ref, { from: serial, until });
    else if (entry) bind(ref, entry);
    if (nodeId !== null) nodeIds.set(element, nodeId);
  }
}

/** For elements that an error names. One that has a ref keeps it, and the others take those of `spare`. */
export function giveRefs(serials: Serial[], spare: number[]): number[] {
  followInput();
  const reader = new IdentityReader();
  return serials.map((serial, index) => {
    const element = elementOf(serial);
    const own = refs.get(element);
    if (own !== undefined && elementOfRef(own) === element) return own;
    const identity = reader.read(element);
    const like = likeControls(identity, element.localName, false).filter((one) => one !== element);
    const [occurrence] = occurrencesOf([identity, ...like.map((one) => reader.read(one))]) as [Occurrence];
    // It stands first here, so its place among twins is not known.
    const ordinal = occurrence.twins > 1 ? -1 : 0;
    bind(spare[index] as number, {
      ...occurrence,
      ordinal,
      ...nodesOf(element, identity),
      pressCount: countOfPresses(),
      typingCount: countOfTypings(),
    });
    return spare[index] as number;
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

export function foldOfRef(number: number): Fold | undefined {
  return folds.get(number);
}

function inDocument(serial: Serial | undefined): Element | undefined {
  const element = serial === undefined ? undefined : elementOf(serial);
  return element?.isConnected && element.ownerDocument === document ? element : undefined;
}

/** A control may wait in its row for the pointer. */
function isPresent(element: Element, { record }: Identity): boolean {
  return isRendered(element) || Boolean(record && lineageOf(element, record.height + 1).some(isRendered));
}

/** One that is not drawn cannot be read, and is checked again before any input reaches it. */
function holds(entry: Printed, element: Element): boolean {
  return !isPresent(element, entry.identity) || isStill(entry, element, readers());
}

export function elementOfRef(number: number): Element | undefined {
  const entry = printed.get(number);
  if (!entry) return inDocument(byNodeId.get(number));
  const own = inDocument(entry.serial);
  const element = own && holds(entry, own) ? own : searchFor(entry);
  if (!element) return undefined;
  if (element !== own) {
    const { pressed, typedInRecord } = inputSince(entry, element);
    Object.assign(entry, { pressed, typedInRecord }, nodesOf(element, entry.identity));
  }
  refs.set(element, number);
  reachedBy.set(element, number);
  return element;
}

/** `tag` narrows the search where there is no role. Only a control that we have pressed may have another name. */
function likeControls(identity: Identity, tag: string, mayBeRenamed: boolean): Element[] {
  const { role, name, isUnnamed } = identity;
  const isNamedSo = (one: Element) =>
    withoutDigits(lastingNameOf(one, role)) === (isUnnamed ? "" : withoutDigits(name));
  return descendants(document).filter(
    (one) =>
      (role !== "" || one.localName === tag || tag === "template") &&
      roleOf(one) === role &&
      (mayBeRenamed || /\d/.test(name) || isNamedSo(one)) &&
      isPresent(one, identity),
  );
}

function searchFor(entry: Printed): Element | undefined {
  const former = elementOf(entry.serial);
  const input = inputSince(entry, former);
  const elements = likeControls(entry.identity, former.localName, input.pressed === "control");
  for (const reader of readers()) {
    const identities = elements.map((one) => reader.read(one, entry.identity.role, undefined, entry.identity));
    const found = successorAmong(entry, identities, input, identities[elements.indexOf(former)]);
    if (found) return elements[identities.indexOf(found)];
  }
  return undefined;
}

/** The next search tells anew whether a ref has found the element. */
export function forgetReach(element: Element): void {
  reachedBy.delete(element);
}

/** Whether a ref has found the element, and the page has since given its node to something else. */
export function hasChangedIdentity(element: Element): boolean {
  const entry = printed.get(reachedBy.get(element) ?? 0);
  return entry !== undefined && !holds(entry, element);
}

function inWords({ role, name, record, titles, leads }: Identity): string {
  const texts = record
    ? textsOf(record.list[record.index] as Evidence)
        .filter(Boolean)
        .slice(0, 3)
    : [];
  const quoted = (some: string[]) => JSON.stringify(some.join(" ").slice(0, 100).toWellFormed());
  const places = [
    texts.length > 0 ? ` in ${quoted(texts)}` : leads.length > 0 ? ` beside ${quoted(leads)}` : "",
    titles.length > 0 ? ` under ${quoted(titles.slice(-1))}` : "",
  ];
  return `${role && role !== "none" ? role : "element"}${name && ` ${quoted([name])}`}${places.join("")}`;
}

/** For a ref that finds nothing: what it was printed for, and what stands there now. Null if it is not this document's. */
export function explainRef(number: number): { was: string; now: Mention[] } | null {
  const entry = printed.get(number);
  if (!entry) return null;
  const { identity } = entry;
  const [own, reader] = [inDocument(entry.serial), new IdentityReader()];
  const elements = own ? [own] : likeControls(identity, elementOf(entry.serial).localName, false);
  const present = elements.map((element) => ({ element, now: reader.read(element) }));
  const inPlace = present.filter(
    ({ now }) => now.record?.index === identity.record?.index && now.name === identity.name,
  );
  const mentions = (own ? present : inPlace).slice(0, MOST_OFFERED).map(({ element, now }) => ({
    serial: serialOf(element),
    words: `the ${inWords(now)}${now.address === identity.address ? "" : ` at ${location.pathname}`}`,
  }));
  return { was: `the ${inWords(identity)}`, now: mentions };
}
