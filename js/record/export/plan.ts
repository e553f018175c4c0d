// Chooses the steps that a test repeats, and what it expects of each.
import type { Fact, Step } from "../../host/protocol.js";
import type { Replay } from "../replay.js";
import { escapeForPattern, isStable, stableParts } from "../volatile.js";
import { kindOfCall } from "../words.js";

type FactOf<Kind> = Extract<Fact, { kind: Kind }>;

export interface Planned {
  step: Step;
  /** Null where a person had control. */
  replay: Replay | null;
  facts: Fact[];
  /** The answers to the dialogs that it opens. */
  dialogs: Step[];
  /** The answer to the file chooser that it opens. */
  chooser?: Step;
}

export interface ExpectedText {
  /** Those between what changes. */
  parts: string[];
  /** Nothing may stand before them, as "Not" might before "saved". */
  isFromStart: boolean;
}

export interface Expectations {
  writes: { method: string; path: string | { source: string }; status: number }[];
  /** The source of a pattern. */
  address: string | undefined;
  texts: ExpectedText[];
}

const MOST_WRITES = 3;
const MOST_PARAMETERS = 3;
const SHORTEST_TEXT = 4;
const PLAIN_WORD = /^[A-Za-z][a-z_-]{0,15}$/;
/** A transport's own traffic, whose order is not the same twice. */
export const PLUMBING = /socket\.io|sockjs|signalr|\/negotiate$/;

export function factsOf<Kind extends Fact["kind"]>({ facts }: Planned, kind: Kind): FactOf<Kind>[] {
  return facts.filter((fact): fact is FactOf<Kind> => fact.kind === kind);
}

export function planOf(steps: Step[]): Planned[] {
  const plan: Planned[] = [];
  for (const step of steps) {
    const facts = step.caused.map(({ fact }) => fact);
    const opener = plan.findLast((one) => one.step.tab === step.tab);
    const changesPage = facts.some(({ kind }) => kind === "request" || kind === "page");
    if (step.call === "giveBack") plan.push({ step, replay: null, facts: [], dialogs: [] });
    else if (step.error !== null) continue;
    else if (/Dialog$|^setFiles$/.test(step.call)) {
      if (step.call === "setFiles" && opener) opener.chooser = step;
      else opener?.dialogs.push(step);
      opener?.facts.push(...facts);
    } else if (kindOfCall(step) === "action" || (step.call === "evaluate" && changesPage)) {
      const obstacle =
        step.call === "evaluate"
          ? "the agent ran code that changed the page, and code is not recorded"
          : step.call === "request"
            ? "the script sent this request itself, and its body is not recorded"
            : "it was too large to record";
      const replay = step.replay as Replay | null;
      const isWhole = replay && step.call !== "evaluate" && !(replay.takesValue && step.value === null);
      plan.push({ step, replay: isWhole ? replay : { call: step.call, obstacle }, facts, dialogs: [] });
    } else opener?.facts.push(...facts);
  }
  return plan;
}

/** An id in a path is any number, or anything that looks made up. */
function pathSource(path: string, typed: string[]): string {
  const isId = (part: string) =>
    /^\d+$/.test(part) ? !typed.includes(part) : !isStable(part, typed) || part.includes("[");
  return path
    .split("/")
    .map((part) => (isId(part) ? "[^/]+" : escapeForPattern(part)))
    .join("\\/");
}

function addressSource(address: string, typed: string[], isBare = false): string | undefined {
  if (!address.startsWith("http") || !URL.canParse(address)) return undefined;
  const { pathname, hash } = new URL(address);
  const route = /^#[/!]/.test(hash) ? `(\\?[^#]*)?${pathSource(hash.split("?")[0] as string, typed)}` : "";
  return `\\/\\/[^/]+${pathSource(pathname, typed)}${route}(${isBare ? "#" : "[?#]"}|$)`;
}

/** For the parameters that a step has added, if they are plain words or were typed. Empty without any. */
function querySource(before: string, reached: string, typed: string[]): string {
  const pairsOf = (address: string) => (URL.canParse(address) ? new URL(address).search.slice(1).split("&") : []);
  const isLasting = (pair: string) => {
    const [[name, value] = ["", ""]] = new URLSearchParams(pair);
    return typed.includes(value) || PLAIN_WORD.test(value) || (name === "page" && /^\d+$/.test(value));
  };
  const added = pairsOf(reached).filter((pair) => !pairsOf(before).includes(pair) && isLasting(pair));
  return added
    .slice(0, MOST_PARAMETERS)
    .map((pair) => `(?=.*[?&]${escapeForPattern(pair)}([&#]|$))`)
    .join("");
}

/** What was `typed` will be the same again, and any other number may not. */
function stableText(text: string, typed: string[]): string[] | undefined {
  const withoutNumbers = (part: string) => part.split(/(?<![\p{L}\d])\d+(?:[.,]\d+)*(?![\p{L}\d])/u);
  const isTyped = (part: string) => typed.some((value) => /\d/.test(value) && value.length > 2 && part.includes(value));
  const parts = text
    .split(/\[(?:password \d+|secret \S+|hidden)\]|…$/)
    .flatMap((part) => stableParts(part, typed))
    .flatMap((part) => (isTyped(part) ? part : withoutNumbers(part)))
    .map((part) => part.trim())
    .filter((part) => /[\p{L}\p{N}]/u.test(part));
  return parts.join("").length >= SHORTEST_TEXT && /\p{L}{2}/u.test(parts.join()) ? parts : undefined;
}

/** `typed` is all that the test types up to here. */
export function expectationsOf(planned: Planned, typed: string[]): Expectations {
  const { call, url, value } = planned.step;
  const writes = new Map<string, Expectations["writes"][number]>();
  for (const { method, url: address, status, isDirect } of factsOf(planned, "request")) {
    const path = URL.canParse(address) ? new URL(address).pathname : "";
    if (!isDirect || status === null || /^(GET|HEAD|OPTIONS)$/.test(method) || call === "goto" || PLUMBING.test(path))
      continue;
    const source = pathSource(path, typed);
    const key = `${method} ${source}`;
    if (!writes.has(key))
      writes.set(key, { method, status, path: source.includes("[^/]+") ? { source: `^${source}$` } : path });
  }
  const expectedWrites = [...writes.values()].slice(0, MOST_WRITES);
  if (factsOf(planned, "closed").length > 0) return { writes: expectedWrites, address: undefined, texts: [] };
  const reached = factsOf(planned, "page").at(-1)?.url;
  // A form that is refused often comes back with a query that says so.
  const staysBare = writes.size > 0 && reached !== undefined && !reached.includes("?");
  const address = reached && addressSource(reached, typed, staysBare);
  const query = reached && call !== "goto" ? querySource(url, reached, typed) : "";
  const isNews = query !== "" || address !== addressSource(call === "goto" ? (value ?? "") : url, typed);
  // What shows while a field is typed in, or under the pointer, is no result.
  const hasResult =
    writes.size > 0 ||
    !/^(fill|pressSequentially|hover|focus|mouse\.(move|wheel)|keyboard\.(type|insertText))$/.test(call);
  const shown = hasResult ? factsOf(planned, "text") : [];
  // After a write, the message and the values that were saved are all part of the outcome.
  const isOutcome = ({ text, isMessage }: FactOf<"text">) => isMessage || typed.some((one) => text.includes(one));
  const expected = ({ text, isMessage }: FactOf<"text">): ExpectedText[] => {
    const parts = stableText(text, typed);
    return parts ? [{ parts, isFromStart: isMessage === true && text.startsWith(parts[0] as string) }] : [];
  };
  const outcomes = writes.size > 0 ? shown.filter(isOutcome).flatMap(expected) : [];
  return {
    writes: expectedWrites,
    address: isNews && address ? query + address : undefined,
    texts: outcomes.length > 0 ? outcomes : shown.flatMap(expected).slice(0, 1),
  };
}
