// Turns the text of `do`, or lists of words, into steps. All are checked before the first one runs.
import { isObject, messageOf, quote } from "../core.js";
import { flagsOf, isStepName, MAY_BE_TRIED, STEPS, type StepName, usageOf } from "./table.js";

export interface Step {
  name: StepName;
  operands: string[];
  /** A switch has an empty value. */
  flags: Record<string, string | undefined>;
  /** The name of the secret that `fill` types. */
  secret?: string;
  /** It is skipped where its target, its dialog or its page is not there. */
  isOptional?: true;
}

export class StepSyntaxError extends Error {}

type Word = string | { secret: string };

const MOST_STEPS = 500;
/** A word is made of quoted parts and bare ones. An apostrophe within a word, as in Ada's, opens no quote. */
const TOKEN =
  /([;\n])|((?:"(?:\\[^]|[^"\\])*"|(?<![\p{L}\p{N}])'[^']*'|\\[^]|(?<=[\p{L}\p{N}])'|[^\s;"'\\])+)|[^\S\n]+|([^])/guy;
const QUOTED_PART = /"((?:\\[^]|[^"\\])*)"|(?<![\p{L}\p{N}])'([^']*)'|\\([^])/gu;
const ESCAPES: Record<string, string> = { n: "\n", '"': '"', "\\": "\\", $: "$", "`": "`", "\n": "" };
export const PARAMETER_NAME = /^\p{L}[\p{L}\p{N}_-]{0,39}$/u;
export const WAYS = ["down", "up", "left", "right", "top", "bottom"] as const;

/** Quotes within a bare address or an attribute selector are part of it, as in `?city='Oslo'` and `a[title="Log in"]`. */
function unquoted(word: string): string {
  const isAddress = /^(\w+:\/)?\//.test(word);
  return word.replace(QUOTED_PART, (part, double: string | undefined, single: string | undefined, escaped, at) => {
    if (escaped !== undefined) return escaped === "\n" ? "" : escaped;
    if (isAddress ? !/[\s;]/.test(part) : /^(?!["']).*\[[\w-]+[~|^$*]?=$/.test(word.slice(0, at))) return part;
    return single ?? (double ?? "").replace(/\\([^])/g, (whole, sign: string) => ESCAPES[sign] ?? whole);
  });
}

/** Steps are split by a semicolon or a line break, and quoted as in a shell. Nothing is expanded. */
export function stepsInText(text: string): Step[] {
  const lists: Word[][] = [[]];
  let before = "";
  for (const [, end, word, stray] of text
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n")
    .matchAll(TOKEN)) {
    const words = lists.at(-1) as Word[];
    if (stray)
      throw refusalOf(lists.filter(({ length }) => length > 0).length - 1, `its quote ${stray} is never closed`);
    if (end) lists.push([]);
    if (word === undefined || word === "\\\n") continue;
    if (before === "--secret") words.splice(-1, 1, { secret: unquoted(word) });
    else if (words.length > (words[0] === "try" ? 2 : 1) && (word === ">>" || before === ">>"))
      words.push(`${String(words.pop())} ${unquoted(word)}`);
    else
      words.push(word.startsWith("--secret=") ? { secret: unquoted(word.slice("--secret=".length)) } : unquoted(word));
    before = word;
  }
  const given = lists.filter(({ length }) => length > 0);
  if (given.length === 0) throw new StepSyntaxError('there is no step. Give some, as in "fill Name Ada; click Save"');
  return stepsInLists(given);
}

function refusalOf(index: number, reason: string): Error {
  return new StepSyntaxError(`nothing was done, because of step ${Math.max(index, 0) + 1}: ${reason}`);
}

/** Each step is a list of its words. `{ "secret": NAME }` can stand for the text of `fill`. */
export function stepsInLists(lists: unknown[][]): Step[] {
  if (lists.length > MOST_STEPS) throw new StepSyntaxError(`a command takes at most ${MOST_STEPS} steps`);
  return lists.map((list, at) => {
    const isOptional = list[0] === "try" && list.length > 1;
    const [name, ...words] = list.slice(Number(isOptional));
    const last = words.at(-1);
    const secret = name === "fill" && isObject(last) && typeof last.secret === "string" ? last.secret : undefined;
    const operands = secret === undefined ? words : words.slice(0, -1);
    try {
      if (!isStepName(name))
        throw new Error(
          `${quote(String(name))} is no step. It must begin with one of ${Object.keys(STEPS).join(", ")}`,
        );
      if (!operands.every((word) => typeof word === "string" || typeof word === "number"))
        throw new Error("its arguments must be texts");
      if (name === "handoff" && at < lists.length - 1) throw new Error("no step can follow handoff");
      if (name === "resume" && at > 0) throw new Error("resume must come first");
      const step = stepOf(name, operands.map(String), secret);
      return isOptional ? asOptional(step) : step;
    } catch (error) {
      throw refusalOf(at, messageOf(error));
    }
  });
}

function asOptional(step: Step): Step {
  if (!MAY_BE_TRIED.includes(step.name)) throw new Error(`try goes only before ${MAY_BE_TRIED.join(", ")}`);
  if (STEPS[step.name].operands === "TARGET…" && step.operands.length > 1) throw new Error("try takes one target");
  return { ...step, isOptional: true };
}

/** Where a step takes only one text, its words need no quotes. */
function joined(name: StepName, given: string[]): string[] {
  const { operands } = STEPS[name];
  const joinUpTo = (end: number) => [...(end > 0 ? [given.slice(0, end).join(" ")] : []), ...given.slice(end)];
  if (/^\[?(TARGET|TEXT|TAB|REASON)\]?$/.test(operands)) return joinUpTo(given.length);
  if (operands.endsWith("[gone]")) return joinUpTo(given.length - Number(given.length > 1 && given.at(-1) === "gone"));
  if (name === "scroll") return joinUpTo(given.length - Number(WAYS.some((way) => way === given.at(-1))));
  if (name === "rows") return joinUpTo(given.at(-2) === "next" ? given.length - 2 : given.length);
  return given;
}

/** Takes a step's flags out of its words. */
function withoutFlags(name: StepName, given: string[], usage: string): Pick<Step, "operands" | "flags"> {
  const known = flagsOf(name);
  const step: Pick<Step, "operands" | "flags"> = { operands: [], flags: {} };
  for (const rest = [...given]; rest.length > 0;) {
    const word = rest.shift() as string;
    const [, flag, inline] = (Object.keys(known).length > 0 && /^--([a-z]+)(?:=([^]*))?$/.exec(word)) || [];
    if (flag === undefined) step.operands.push(word);
    else if (!Object.hasOwn(known, flag)) throw new StepSyntaxError(`${name} has no flag --${flag}. ${usage}`);
    else if (!(step.flags[flag] = known[flag] && (inline ?? rest.shift())) && known[flag])
      throw new StepSyntaxError(`--${flag} needs a value. ${usage}`);
  }
  return step;
}

export function stepOf(name: StepName, given: string[], secret?: string): Step {
  const form = secret === undefined ? STEPS[name].operands : STEPS[name].operands.replace(/ TEXT$/, "");
  const wanted = form.split(" ").filter(Boolean);
  const usage =
    `Usage: ego-native ${name} ${usageOf({ operands: form, flags: flagsOf(name) })}${secret === undefined ? "" : " --secret NAME"}`.trimEnd();
  const { operands: words, flags } = withoutFlags(name, given, usage);
  const operands = joined(name, words);
  if (operands.length < wanted.filter((word) => !/[[\]]/.test(word)).length)
    throw new StepSyntaxError(`an argument is missing. ${usage}`);
  if (operands.length > wanted.length && !/…]?$/.test(form))
    throw new StepSyntaxError(
      `unexpected argument: ${operands[wanted.length]}. Quote a text that has spaces. ${usage}`,
    );
  if (form.startsWith("TARGET") && operands[0]?.trim() === "")
    throw new StepSyntaxError(`the target is empty. ${usage}`);
  return { name, operands, flags, secret };
}
