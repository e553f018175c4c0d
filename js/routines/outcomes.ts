// What a step of a routine must cause: learnt from the record, and checked against it.
import { quote } from "../core.js";
import type { Fact, Step } from "../host/protocol.js";
import { FAILURE_WORDS } from "../injected/lexicon/failures.js";
import { factsOf, type Planned, PLUMBING } from "../record/export/plan.js";
import { escapeForPattern, isStable, stableParts } from "../record/volatile.js";
import type { Outcome, Values, Write } from "./routine.js";

type Request = Extract<Fact, { kind: "request" }>;

const MOST_WRITES = 3;
const NUMBER = /(?<![\p{L}\d])\d+(?:[.,]\d+)*(?![\p{L}\d])/gu;

const pathOf = (url: string) => (URL.canParse(url) ? new URL(url).pathname : "");

function isWrite(fact: Fact): fact is Request {
  return fact.kind === "request" && !/^(GET|HEAD|OPTIONS)$/.test(fact.method) && !PLUMBING.test(pathOf(fact.url));
}

export function writesIn(steps: Step[]): Request[] {
  return steps.flatMap(({ caused }) => caused.map(({ fact }) => fact)).filter(isWrite);
}

function freePath(url: string, values: string[]): string {
  const spelled = values.flatMap((value) =>
    [encodeURIComponent(value), value.replaceAll(" ", "-")].map((one) => one.toLowerCase()),
  );
  const parts = pathOf(url).split("/");
  // A key in base64 may look like a word, but no other part of its path has a capital.
  const isKey = (part: string) =>
    /[A-Z=]/.test(part) && parts.indexOf(part) > 1 && parts.filter((one) => /[A-Z]/.test(one)).length === 1;
  const isFree = (part: string) =>
    /^\d+$|\[/.test(part) || !isStable(part) || isKey(part) || spelled.includes(part.toLowerCase());
  return pathOf(url).replace(/[^/]+/g, (part) => (isFree(part) ? "*" : part));
}

function withoutValues(text: string, values: string[]): string {
  const any = values
    .filter(Boolean)
    .toSorted((one, other) => other.length - one.length)
    .map((value) => escapeForPattern(value.replace(/\s+/g, " ").trim()));
  return any.length > 0
    ? text.replace(new RegExp(`(?<![\\p{L}\\d])(${any.join("|")})(?![\\p{L}\\d])`, "giu"), "*")
    : text;
}

function freeText(text: string, values: string[]): string {
  return stableParts(withoutValues(text, values).replace(/\[(password \d+|secret \S+|hidden)\]|…$/g, "*"))
    .join("*")
    .replace(NUMBER, "*")
    .replace(/\*([\s,:./-]*\*)+/g, "*");
}

/** What a page does or shows whatever is done to it. */
export interface Background {
  texts: Set<string>;
  /** Addresses that it writes to by itself. */
  polls: Set<string>;
}

/** Those that follow several steps, and none of them directly. */
export function pollsIn(plan: Planned[]): Set<string> {
  const paths = plan.flatMap(({ facts }) => [
    ...new Set(facts.filter(isWrite).flatMap(({ url, isDirect }) => (isDirect ? [] : pathOf(url)))),
  ]);
  return new Set(paths.filter((path, at) => paths.indexOf(path) !== at));
}

export function outcomeOf(planned: Planned, given: Values, { texts: standing, polls }: Background): Outcome {
  const values = Object.values(given);
  const { call, url } = planned.step;
  const answered = planned.facts.filter(isWrite).filter(({ status }) => status !== null && call !== "goto");
  const direct = answered.filter(({ isDirect }) => isDirect);
  // A write that leaves only after an animation, or by a timer, is the step's too.
  const writes = direct.length > 0 ? direct : answered.filter((write) => !polls.has(pathOf(write.url)));
  const all = writes.map(({ method, url: address, status }): Write => ({
    method,
    path: freePath(address, values),
    status: `${String(status)[0]}xx`,
  }));
  const sends = [...new Map(all.map((write) => [write.method + write.path, write])).values()].slice(0, MOST_WRITES);
  if (sends.length === 0) return { sends, shows: [] };
  const page = factsOf(planned, "page").at(-1);
  const reaches = page && freePath(page.url, values);
  const texts = factsOf(planned, "text").filter(({ text }) => !standing.has(text));
  const messages = texts.filter(({ isMessage }) => isMessage).map(({ text }) => freeText(text, values));
  const shows = [...new Set(messages.filter((text) => /\p{L}{2}/u.test(text)))];
  // A page that stays and says nothing shows by the value itself that it has taken it. A list may have it on any page.
  const isMute = shows.length === 0 && (reaches === undefined || reaches === freePath(url, values));
  const repeats = isMute
    ? Object.keys(given).find((name) => texts.some(({ text }) => text === given[name]))
    : undefined;
  return { sends, shows, reaches, repeats };
}

/** Whatever markup or spacing the page has made of it. */
export function holdsValue(lines: string[], value: string): boolean {
  const bare = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  return bare(lines.join("")).includes(bare(value));
}

export function fitsPath(pattern: string, url: string): boolean {
  return new RegExp(`^${pattern.split("*").map(escapeForPattern).join("[^/]*")}$`).test(pathOf(url));
}

export function fitsWrite({ method, path }: Write, sent: { method?: string; url?: string }): boolean {
  return sent.method === method && fitsPath(path, sent.url ?? "");
}

/** Each part in its turn, so that no text can make it slow. A plural's ending does not count. */
function fitsWords(pattern: string, text: string): boolean {
  const plain = (words: string) =>
    words
      .toLowerCase()
      .replace(/\s+/g, " ")
      .replace(/(?<=\p{L}{2})s\b/gu, "");
  const [first = "", ...rest] = plain(pattern).split("*");
  const [whole, last] = [plain(text).trim(), rest.pop()];
  if (last === undefined) return whole === first;
  let at = whole.startsWith(first) ? first.length : -1;
  for (const part of rest) at = at < 0 || !whole.includes(part, at) ? -1 : whole.indexOf(part, at) + part.length;
  return at >= 0 && whole.slice(at).endsWith(last);
}

function complaintsIn(text: string, values: string[]): number {
  return withoutValues(text, values).match(FAILURE_WORDS)?.length ?? 0;
}

/** "Order * saved" is not what "Order could not be saved" says. */
export function fitsText(pattern: string, text: string, values: string[]): boolean {
  return fitsWords(pattern, text) && complaintsIn(text, values) <= complaintsIn(pattern, []);
}

/** For a write that has no message of its own to wait for. */
export function newComplaint(before: string[], after: string[], values: string[]): string | undefined {
  const known = new Set(before);
  const line = after.find((one) => !known.has(one) && complaintsIn(one, values) > 0);
  return line && `it was not taken. The page says ${quote(line.slice(0, 200).toWellFormed())}`;
}

/** `isFinal` unless the page may yet do what is missing. */
export interface Shortfall {
  words: string;
  isFinal: boolean;
  /** The page has said something else, which `words` quote. */
  hasOtherMessage?: boolean;
  /** The text that has not appeared. */
  unshown?: string;
}

/** `steps` are those of the record since the step began, and `url` is where its tab is now. */
export function shortfallOf(
  { sends, reaches, shows }: Outcome,
  steps: Step[],
  url: string,
  values: string[],
): Shortfall | undefined {
  const effects = steps.flatMap(({ caused }) => caused);
  const writes = writesIn(steps);
  const texts = effects.flatMap(({ fact }) => (fact.kind === "text" ? fact : []));
  const others = texts.filter(({ text }) => !shows.some((pattern) => fitsText(pattern, text, values)));
  const complaint = others.find(({ text, isMessage }) => isMessage && complaintsIn(text, values) > 0);
  const said = complaint ?? others.find(({ isMessage }) => isMessage) ?? (writes.length > 0 ? others[0] : undefined);
  const lacks = (words: string, isFinal: boolean): Shortfall => ({
    words: said ? `${words}. The page says ${quote(said.text)}` : words,
    isFinal: isFinal || complaint !== undefined,
    hasOtherMessage: said !== undefined,
  });
  for (const expected of sends) {
    const { method, path, status } = expected;
    const sent = writes.filter((write) => fitsWrite(expected, write));
    const wrong = sent.find((write) => !String(write.status).startsWith(status.replaceAll("x", "")));
    if (wrong)
      return lacks(
        `${method} ${pathOf(wrong.url)} ${wrong.status ? `answered ${wrong.status}` : "got no answer"}, and not ${status}`,
        true,
      );
    const other = writes.findLast(({ isDirect }) => isDirect);
    if (sent.length === 0)
      return lacks(
        `${method} ${path} was not sent${other ? `, but ${other.method} ${pathOf(other.url)} was` : ""}`,
        false,
      );
  }
  const refused = writes.find(
    ({ isDirect, status, url: to }) =>
      isDirect && (status ?? 0) >= 400 && !sends.some(({ path }) => fitsPath(path, to)),
  );
  if (refused && sends.length === 0)
    return lacks(`${refused.method} ${pathOf(refused.url)} answered ${refused.status}`, true);
  if (complaint && writes.length > 0) return lacks("it was not taken", true);
  if (reaches !== undefined && !fitsPath(reaches, url))
    return lacks(`it led to ${pathOf(url)}, and not to ${reaches}`, false);
  const unshown = shows.find((pattern) => !texts.some(({ text }) => fitsText(pattern, text, values)));
  return unshown === undefined ? undefined : { ...lacks(`${quote(unshown)} did not appear`, false), unshown };
}
