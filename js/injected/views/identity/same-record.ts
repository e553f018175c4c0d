// Whether a row of a list as it is now is the record that a ref was printed for. Nothing here touches the document.
import { KEY_ATTRIBUTE } from "../../lexicon/classes.js";
import { isSameButForFormat } from "../../model/spelling.js";
import type { Evidence, Fact, Input } from "./identity.js";
import { withoutAmounts, withoutClocks } from "./wording.js";

/** One reading of a list, without what only counts its rows. */
interface Side {
  records: Evidence[];
  /** What stays of each record while clocks tick, amounts change and buttons toggle. */
  gists: string[];
  /** In how many records each text is, and each whole set of texts. */
  counts: Map<string, number>;
  twins: Map<string, number>;
}

/** A number above this is an id, even in a run. */
const HIGHEST_ROW_NUMBER = 999;

const comparisons = new WeakMap<Evidence[], WeakMap<Evidence[], ListComparison>>();

export function textsOf({ facts }: Evidence): string[] {
  const own = facts.filter(({ isControl }) => !isControl);
  return (own.length > 0 ? own : facts).map(({ text }) => text);
}

export function countOf(texts: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

function holdsText({ held }: Fact, text: string): boolean {
  return held !== undefined && isSameButForFormat(held, text);
}

function wholeOf({ facts }: Evidence): string {
  return facts.map(({ text }) => text).join("\n");
}

/** Whether both lists count their rows here, from the same start. Such a number belongs to a place, not to a record. */
function countsRows(before: (string | undefined)[], now: (string | undefined)[]): boolean {
  const [first = ""] = before;
  const start = Number(/\d+/.exec(first)?.[0] ?? NaN);
  const isRun = (text: string | undefined, at: number) => text === first.replace(/\d+/, String(start + at));
  return (
    start <= HIGHEST_ROW_NUMBER && Math.max(before.length, now.length) > 1 && before.every(isRun) && now.every(isRun)
  );
}

export function compareLists(before: Evidence[], now: Evidence[], language: string): ListComparison {
  const withBefore = comparisons.get(before) ?? new WeakMap<Evidence[], ListComparison>();
  const comparison = withBefore.get(now) ?? new ListComparison(before, now, language);
  comparisons.set(before, withBefore.set(now, comparison));
  return comparison;
}

export class ListComparison {
  /** The same records stand in the same order. */
  readonly isUnchanged: boolean;
  /** Most records of the shorter list are in the other. */
  readonly continues: boolean;
  readonly #language: string;
  readonly #before: Side;
  readonly #now: Side;
  readonly #shared: number;
  /** The attributes that tell each record from the others, and keep to it. */
  readonly #keys: string[];
  /** Not even a clock or an amount has changed. */
  readonly #isIdentical: boolean;
  readonly #changedRows: number;
  /** Row numbers are no evidence, but they have not been given out anew either. */
  readonly #keepsNumbers: boolean;

  constructor(before: Evidence[], now: Evidence[], language: string) {
    this.#language = language;
    const isRunOf = (read: (record: Evidence) => string | undefined) => countsRows(before.map(read), now.map(read));
    const numbering = before[0]?.facts.map((_, column) => isRunOf(({ facts }) => facts[column]?.text)) ?? [];
    const sideOf = (list: Evidence[]): Side => {
      const records = list.map(({ facts, keys }) => ({ keys, facts: facts.filter((_, column) => !numbering[column]) }));
      const gistOf = (record: Evidence) =>
        textsOf(record).map((text, at) =>
          at === 0 && /^\W*\d+\W*$/.test(text) ? text : withoutAmounts(text, language),
        );
      return {
        records,
        gists: records.map((record) => gistOf(record).join("\n")),
        counts: countOf(records.flatMap(({ facts }) => [...new Set(facts.map(({ text }) => text))])),
        twins: countOf(records.map(wholeOf)),
      };
    };
    const [old, present] = [(this.#before = sideOf(before)), (this.#now = sideOf(now))];
    const gists = countOf(present.gists);
    this.#shared = [...countOf(old.gists)].reduce(
      (sum, [gist, count]) => sum + Math.min(count, gists.get(gist) ?? 0),
      0,
    );
    this.continues = this.#shared * 2 > Math.min(before.length, now.length);
    this.isUnchanged = before.length === now.length && old.gists.every((gist, at) => gist === present.gists[at]);
    const differs = (record: Evidence, at: number) => String(textsOf(record)) !== String(textsOf(now[at] as Evidence));
    this.#changedRows = this.isUnchanged ? before.filter(differs).length : NaN;
    this.#isIdentical = this.#changedRows === 0;
    this.#keepsNumbers = numbering.includes(true) && before.length === now.length;
    const names = new Set(before.slice(0, 3).flatMap(({ keys }) => Object.keys(keys)));
    this.#keys = [...names].filter((name) => this.#isKey(name) && !isRunOf(({ keys }) => keys[name]));
  }

  #isKey(name: string): boolean {
    const { records } = this.#before;
    const values = records.flatMap(({ keys }) => keys[name] ?? []);
    // Of two rows, one may just be open and the other closed.
    const isTelling = values.length > 2 || KEY_ATTRIBUTE.test(name) || /^href/.test(name) || /\d/.test(values.join());
    if (!isTelling || new Set(values).size < values.length || values.length * 2 < records.length) return false;
    if (KEY_ATTRIBUTE.test(name) || /^(href|value)/.test(name)) return true;
    // A page may make up its other attributes anew at each redraw.
    const present = new Map(this.#now.records.map((record) => [wholeOf(record), record.keys[name]]));
    const kept = records.filter(
      (record) => this.#before.twins.get(wholeOf(record)) === 1 && present.has(wholeOf(record)),
    );
    return kept.length < 2 || kept.some((record) => present.get(wholeOf(record)) === record.keys[name]);
  }

  /** The rows that now hold all that we have typed into the ref's record. */
  #holdersOf({ typedInRecord = [] }: Input): Evidence[] {
    const holds = ({ facts }: Evidence) => typedInRecord.every((text) => facts.some((fact) => holdsText(fact, text)));
    return typedInRecord.length > 0 ? this.#now.records.filter(holds) : [];
  }

  /** Each row is as it was, but for blank fields that now hold what we have typed. */
  #isOnlyFilledIn({ typedInList = [] }: Input): boolean {
    const isFilledIn = ({ facts }: Evidence, row: number) => {
      const before = this.#before.records[row]?.facts ?? [];
      const isTyped = (fact: Fact, at: number) =>
        before[at]?.text === "" && typedInList.some((text) => holdsText(fact, text));
      return (
        before.length === facts.length && facts.every((fact, at) => fact.text === before[at]?.text || isTyped(fact, at))
      );
    };
    return (
      typedInList.length > 0 &&
      this.#before.records.length === this.#now.records.length &&
      this.#now.records.every(isFilledIn)
    );
  }

  /** A row that we are filling in is known by that, as long as it has lost nothing else, and gained nothing of another. */
  isKnownByTyping(index: number, nowIndex: number, input: Input): boolean {
    const [was, is] = [this.#before.records[index], this.#now.records[nowIndex]] as [Evidence, Evidence];
    const [only, second] = this.#holdersOf(input);
    const isExplained = (fact: Fact, at: number) =>
      fact.text === was.facts[at]?.text ||
      input.typedInRecord?.some((text) => holdsText(fact, text)) ||
      (was.facts[at]?.text === "" && !this.#before.counts.has(fact.text));
    if (!only) return index === nowIndex && !input.typedInRecord?.length && this.#isOnlyFilledIn(input);
    return only === is && !second && was.facts.length === is.facts.length && is.facts.every(isExplained);
  }

  /** The row is where it was, among rows that are as they were, and has only gained what we have put into it. */
  #isEditedByUs(index: number, nowIndex: number, { typedInRecord = [] }: Input): boolean {
    const [before, now] = [this.#before.records, this.#now.records];
    if (typedInRecord.length === 0 || index !== nowIndex || before.length !== now.length) return false;
    if (before.some((record, at) => at !== index && wholeOf(record) !== wholeOf(now[at] as Evidence))) return false;
    const [was, is] = [before, now].map((rows) => rows[index]?.facts.map(({ text }) => text)) as [string[], string[]];
    const gained = is.filter((text) => text !== "" && !was.includes(text));
    const lost = new Set(was.filter((text) => text !== "" && !is.includes(text)));
    const isOurs = (text: string) => typedInRecord.some((own) => isSameButForFormat(text, own));
    return gained.length > 0 && gained.every(isOurs) && lost.size <= new Set(gained).size;
  }

  /** `hasToggled` if our press has changed the state of the very control. */
  isSameRecord(index: number, nowIndex: number, input: Input, hasToggled = false): boolean {
    const [was, is] = [this.#before.records[index], this.#now.records[nowIndex]] as [Evidence, Evidence];
    const keys = this.#keys.filter((name) => was.keys[name] !== undefined && is.keys[name] !== undefined);
    if (keys.some((name) => was.keys[name] !== is.keys[name])) return false;
    const hasId = keys.some((name) => name === "id" || KEY_ATTRIBUTE.test(name));
    const isOnlyIn = ({ counts }: Side, { text }: Fact) => counts.get(text) === 1;
    // An initial is no evidence, and nor is what a neighbour says too.
    const evidence = was.facts.filter((fact) => fact.text.length > 1 && isOnlyIn(this.#before, fact));
    if (this.isKnownByTyping(index, nowIndex, input) || this.#isEditedByUs(index, nowIndex, input)) return true;
    const hasOurs = (record: Evidence | undefined) =>
      record?.facts.some(({ text }) => input.typedInRecord?.some((own) => isSameButForFormat(text, own)));
    if (!hasId && hasOurs(this.#now.records[index]) && !hasOurs(is) && !hasOurs(was)) return false;
    // A form adds a blank row as soon as its last one is filled, and the new one looks just as that did.
    const holders = evidence.length === 0 && !hasId ? this.#holdersOf(input) : [];
    if (holders.length > 0 && !holders.includes(is)) return false;
    const isInPlace = index === nowIndex && this.#before.records.length === this.#now.records.length;
    if (wholeOf(was) === wholeOf(is)) {
      const isAlone = [this.#before, this.#now].every(({ twins }) => twins.get(wholeOf(was)) === 1);
      if (hasId || (keys.length > 0 && this.continues)) return true;
      if (isAlone && was.facts.length > 0) return evidence.length > 0 || this.continues;
      return isInPlace && (this.#isIdentical || (this.#keepsNumbers && this.continues));
    }
    const present = new Set(is.facts.map(({ text }) => text));
    const missing = was.facts.filter(({ text }) => !present.has(text));
    if (hasId) return missing.length * 2 <= was.facts.length;
    // From here on the record has changed, so it must stand among the same neighbours, and keep what told it from them.
    if (this.#shared * 2 < Math.min(this.#before.records.length, this.#now.records.length) - 1 || this.#shared === 0)
      return false;
    const isLasting = ({ text }: Fact) =>
      /[\p{L}\d]{2}/u.test(withoutAmounts(text, this.#language)) || text === was.facts[0]?.text;
    const isKept = (fact: Fact) => present.has(fact.text) && isOnlyIn(this.#now, fact) && isLasting(fact);
    if (!evidence.some(isKept))
      return isInPlace && this.#isIdentical && missing.every((fact) => fact.isControl && this.#isCommon(fact));
    const unexplained = missing.filter((fact) => !this.#mayChange(fact, was, is, input));
    return unexplained.length <= Number(hasToggled && isInPlace);
  }

  /** As a status is. */
  #isCommon({ text }: Fact): boolean {
    return (this.#before.counts.get(text) ?? 0) >= Math.max(2, this.#before.records.length / 4);
  }

  #mayChange(fact: Fact, was: Evidence, is: Evidence, { pressed }: Input): boolean {
    const isStillThere = (mask: typeof withoutClocks) =>
      is.facts.some(({ text }) => mask(text, this.#language) === mask(fact.text, this.#language));
    if (fact.text === "" || this.#isCommon(fact) || isStillThere(withoutClocks)) return true;
    const isOwnDoing = pressed === "control" || pressed === "record";
    if (fact.isControl && isOwnDoing) return true;
    const isTicking = pressed === undefined && (this.#changedRows > 1 || fact.text.endsWith("%"));
    // A number that comes first is the record's own.
    return (isOwnDoing || isTicking) && fact !== was.facts[0] && isStillThere(withoutAmounts);
  }
}
