// Which control a ref stands for now, if there is no doubt. Nothing here touches the document.
import { ID_PARAMETER } from "../../lexicon/words.js";
import type { Evidence, Identity, Input } from "./identity.js";
import { compareLists, countOf } from "./same-record.js";
import { withoutAmounts, withoutDigits } from "./wording.js";

/** A control as one reading of the page found it. */
export interface Occurrence {
  identity: Identity;
  /** Equal for two controls that nothing tells apart. */
  key: string;
  /** How many had that key, and which of them it was. */
  twins: number;
  ordinal: number;
  /** How many had the same role and name. */
  namesakes: number;
}

const keysOfRecords = new WeakMap<Evidence[], string[]>();

/** A record that its texts do not tell from the others is known by its place. */
function keyOfRecord({ list, index }: NonNullable<Identity["record"]>): string {
  if (!keysOfRecords.has(list)) {
    const texts = list.map(({ facts }) => facts.map(({ text }) => text).join("\n"));
    const counts = countOf(texts);
    keysOfRecords.set(
      list,
      texts.map((text, at) => (counts.get(text) === 1 ? text : `${text}\n${at}/${list.length}`)),
    );
  }
  return keysOfRecords.get(list)?.[index] ?? "";
}

function keyOf({ role, name, isUnnamed, href, place, record, titles, leads, address, scope }: Identity): string {
  if (href || scope === "pager") return [role, name, href].join("\t");
  const where = record ? [keyOfRecord(record), place, ...Object.values(record.list[record.index]?.keys ?? {})] : leads;
  return [role, name, isUnnamed && place, scope === "content" && address, ...titles, "", ...where].join("\t");
}

export function occurrencesOf(identities: Identity[]): Occurrence[] {
  const keys = identities.map(keyOf);
  const [twins, passed] = [countOf(keys), new Map<string, number>()];
  const namesakes = countOf(identities.map(({ role, name }) => `${role} ${name}`));
  return identities.map((identity, at) => {
    const key = keys[at] as string;
    const ordinal = passed.get(key) ?? 0;
    passed.set(key, ordinal + 1);
    return {
      identity,
      key,
      twins: twins.get(key) ?? 1,
      ordinal,
      namesakes: namesakes.get(`${identity.role} ${identity.name}`) ?? 1,
    };
  });
}

const textsOfLists = new WeakMap<Evidence[], string>();

function textOfList(list: Evidence[]): string | undefined {
  return textsOfLists.get(list) ?? textsOfLists.set(list, JSON.stringify(list)).get(list);
}

/** Nothing that is known of it has changed, which is quick to tell. */
export function isUnchanged(printed: Occurrence, now: Occurrence): boolean {
  if (printed.key !== now.key || printed.twins !== now.twins) return false;
  const [was, is] = [printed.identity, now.identity];
  if (!was.record || !is.record) return !is.record;
  return (
    was.record.index === is.record.index &&
    was.leads.join("\t") === is.leads.join("\t") &&
    textOfList(was.record.list) === textOfList(is.record.list)
  );
}

/** `isOwnNode` if the element is the very one that the ref was printed for. */
export function isSameControl(printed: Occurrence, now: Identity, input: Input, isOwnNode: boolean): boolean {
  const was = printed.identity;
  // A list may give a role only to the entry that has the focus.
  const hasSameRole =
    was.role === now.role || (isOwnNode && was.name === now.name && [was.role, now.role].some(isNoRole));
  if (!hasSameRole || Boolean(was.record) !== Boolean(now.record)) return false;
  const isMenuLink = was.scope !== "content" && was.name === now.name;
  if (was.href || now.href) return was.href === now.href ? isOwnNode || was.name === now.name : isMenuLink;
  if (was.scope === "pager") return was.name === now.name;
  if (!keepsName(was, now, input)) return false;
  return was.record && now.record
    ? keepsRecord(printed, now, input, isOwnNode)
    : keepsSurroundings(printed, now, input, isOwnNode);
}

function isNoRole(role: string): boolean {
  return /^(|none|generic)$/.test(role);
}

/** The very node may have lost the ref by what is around its record. While it says what it said, no other is beyond doubt. */
function isStillAClaimant({ identity: was, twins }: Occurrence, own: Identity): boolean {
  if (!was.record || !own.record || twins > 1 || was.name !== own.name) return false;
  const keysOf = ({ list, index }: NonNullable<Identity["record"]>) => JSON.stringify(list[index]);
  return keysOf(was.record) === keysOf(own.record);
}

/** The one of `candidates` that has the ref's evidence. Its own node, which now reads as `own`, must have been tried before. */
export function successorAmong(
  printed: Occurrence,
  candidates: Identity[],
  input: Input,
  own?: Identity,
): Identity | undefined {
  if (own && isStillAClaimant(printed, own)) return undefined;
  const matches = candidates.filter((one) => isSameControl(printed, one, input, false));
  const inPlace = matches.filter(({ place }) => place === printed.identity.place);
  const best = matches.length > printed.twins && inPlace.length > 0 ? inPlace : matches;
  return best.length === printed.twins ? best[printed.ordinal] : undefined;
}

/** A name may count something. Any other change must be a toggle, by our own press. */
function keepsName(was: Identity, now: Identity, { pressed }: Input): boolean {
  const isInPlace = was.place === now.place;
  if (was.name === now.name) return isInPlace || !was.isUnnamed;
  if (!isInPlace) return false;
  if (was.record) {
    // A cell that closes its editor becomes one more control, and so takes the next one's place.
    const wasBeside = was.record.list[was.record.index]?.facts.some(({ text }) => text === now.name);
    return (pressed === "control" && !wasBeside) || withoutDigits(was.name) === withoutDigits(now.name);
  }
  const { names, index, areStacked } = was.peers;
  const others = names.filter((_, at) => at !== index);
  const [gist, newGist] = [was.name, now.name].map((name) => withoutAmounts(name, was.language));
  const isOneOfASeries = others.some((name) => name === now.name || withoutAmounts(name, was.language) === gist);
  if (isOneOfASeries) return false;
  if (gist === newGist && /\p{L}/u.test(was.name)) return true;
  if (pressed !== "control" || index !== now.peers.index) return false;
  if (String(others) !== String(now.peers.names.filter((_, at) => at !== index))) return false;
  if (was.state !== now.state || was.role === "combobox" || gist === newGist) return true;
  // "Play" becomes "Pause". "Delete Ada" becomes "Delete Bob", and the last entry of a list the one that moves up.
  if (!areStacked && (now.name.startsWith(`${was.name} `) || was.name.startsWith(`${now.name} `))) return true;
  const words = new Set(was.name.split(/[^\p{L}\p{N}]+/u));
  return !areStacked && !now.name.split(/[^\p{L}\p{N}]+/u).some((word) => word !== "" && words.has(word));
}

function keepsRecord(printed: Occurrence, now: Identity, input: Input, isOwnNode: boolean): boolean {
  const { identity: was, twins, namesakes } = printed;
  if (!was.record || !now.record) return false;
  const [before, present] = [was.record.list, now.record.list];
  const lists = compareLists(before, present, was.language);
  const hasToggled = input.pressed === "control" && was.state !== now.state;
  if (!lists.isSameRecord(was.record.index, now.record.index, input, hasToggled)) return false;
  // The same row may be in another list too, where only its neighbours tell the two apart.
  const mayBeOfOtherList =
    twins > 1
      ? !lists.isUnchanged
      : !isOwnNode && namesakes > before.length && !lists.continues && was.titles.length === 0;
  if (mayBeOfOtherList && !lists.isKnownByTyping(was.record.index, now.record.index, input)) return false;
  const tellsOfFilter = (title: string, other: string) =>
    lists.continues &&
    before.length !== present.length &&
    (countsTheList(title, other, before.length, present.length) || Boolean(input.typed && other.includes(input.typed)));
  const isSameTitle = (title: string, at: number) =>
    isSameText(title, now.titles[at] ?? "", was.language) ||
    tellsOfFilter(title, now.titles[at] ?? "") ||
    input.captions?.includes(now.titles[at] ?? "");
  if (was.titles.length !== now.titles.length || !was.titles.every(isSameTitle)) return false;
  if (input.pressed !== undefined && input.pressed !== "page") return true;
  const change = was.scope === "content" ? changeOfAddress(was.address, now.address) : undefined;
  // If the list is the same while what is around it is another, the list is now about something else.
  const hasOtherOwner = change === "view" || change === "number" || isReplaced(was, now, input);
  return change !== "subject" && !(hasOtherOwner && lists.isUnchanged);
}

function keepsSurroundings(printed: Occurrence, now: Identity, input: Input, isOwnNode: boolean): boolean {
  const was = printed.identity;
  if (printed.twins > 1 && isOwnNode && String(was.peers.names) !== String(now.peers.names)) {
    const hasToggled = input.pressed !== undefined && was.peers.names.length === now.peers.names.length;
    if (!hasToggled) return false;
  }
  const gistsOf = (texts: string[]) => texts.map((text) => withoutAmounts(text, was.language)).join("\n");
  const areSame = (one: string[], other: string[]) => String(one) === String(other) || gistsOf(one) === gistsOf(other);
  const mirrorsInput = Boolean(input.typedHere) && now.titles.some((title) => title.includes(input.typedHere ?? ""));
  if (!areSame(was.titles, now.titles) && !mirrorsInput) return false;
  if (printed.namesakes > 1 && !isOwnNode ? !areSame(was.leads, now.leads) : isReplaced(was, now, input)) return false;
  const change = was.scope === "content" ? changeOfAddress(was.address, now.address) : undefined;
  if (change === "subject") return was.peers.areStacked && input.pressed !== undefined && input.pressed !== "page";
  return isOwnNode || (change !== "view" && change !== "deeper");
}

function isSameText(one: string, other: string, language: string): boolean {
  return one === other || withoutAmounts(one, language) === withoutAmounts(other, language);
}

/** A message may come or go before a control. A text in the place of another names something else. */
function isReplaced({ leads, language }: Identity, now: Identity, { typedHere, captions, pressed }: Input): boolean {
  // A button of a counter raises the number beside it.
  const isCounted = (text: string, other: string) =>
    pressed === "control" && text.replace(/(?<=\p{L} )\d\d?$/u, "") === other.replace(/(?<=\p{L} )\d\d?$/u, "");
  // As "Nothing selected" becomes "1 selected".
  const isTally = (...texts: string[]) =>
    texts.some((text) => /^\d{1,3} \p{Ll}+$/u.test(text)) &&
    new Set(texts.map((text) => text.replace(/^\S+/, ""))).size === 1;
  const lacks = (texts: string[]) => (text: string) =>
    !texts.some((other) => isSameText(text, other, language) || isCounted(text, other) || isTally(text, other));
  const isOurDoing = (text: string) => (typedHere && text.includes(typedHere)) || captions?.includes(text);
  const added = now.leads.filter(lacks(leads)).filter((text) => !isOurDoing(text));
  return added.length > 0 && leads.some(lacks(now.leads));
}

/** As "12 Rechnungen" does, in whatever language. */
function countsTheList(title: string, other: string, length: number, newLength: number): boolean {
  const [was = NaN, is = NaN] = [title, other].map((text) => Number(/\d+/.exec(text)?.[0]));
  return (
    withoutDigits(title).slice(0, -2) === withoutDigits(other).slice(0, withoutDigits(title).length - 2) &&
    (is === newLength || is - was === newLength - length)
  );
}

/** Another id is another subject. A last word of the path, or a number in the query, may only be another view. */
function changeOfAddress(before: string, now: string): "subject" | "view" | "number" | "deeper" | undefined {
  if (before === now) return undefined;
  const [was, is] = [before, now].map((address) => {
    const [path = "", ...query] = address.split("?");
    return { parts: path.split(/[/#!]+/).filter(Boolean), query: new URLSearchParams(query.join("&")) };
  }) as [{ parts: string[]; query: URLSearchParams }, { parts: string[]; query: URLSearchParams }];
  const changed = [...was.query].filter(([name, value]) => (is.query.get(name) ?? value) !== value);
  if (changed.some(([name]) => ID_PARAMETER.test(name))) return "subject";
  const at = was.parts.findIndex((part, index) => part !== (is.parts[index] ?? part));
  if (at >= 0) {
    const isLastWord =
      at === Math.max(was.parts.length, is.parts.length) - 1 && !/\d/.test(`${was.parts[at]}${is.parts[at]}`);
    return isLastWord ? "view" : "subject";
  }
  if (was.parts.length !== is.parts.length) return "deeper";
  return changed.some(([, value]) => /^\d+$/.test(value)) ? "number" : undefined;
}
