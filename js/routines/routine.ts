// A routine and its text. This is a stored format, which people also write by hand.
import { messageOf, quote } from "../core.js";
import { PARAMETER_NAME, type Step, stepsInText } from "../steps/parse.js";

export interface Write {
  method: string;
  /** With `*` for a part that differs from run to run. */
  path: string;
  /** Such as "201", or "2xx" for any of its class. */
  status: string;
}

/** What a step must cause. */
export interface Outcome {
  sends: Write[];
  /** The path of the page that it leads to. */
  reaches?: string;
  /** The parameter whose value must then be on the page. */
  repeats?: string;
  /** Whole texts, with `*` for what differs. */
  shows: string[];
}

export interface RoutineStep extends Outcome {
  /** As it is written, with `{name}` for each parameter. */
  line: string;
  step: Step;
}

export interface Routine {
  site: string;
  parameters: string[];
  /** Those that may be empty in a file of rows. */
  optional: string[];
  steps: RoutineStep[];
}

export type Values = Record<string, string>;

export class RoutineError extends Error {
  readonly needsNoStack = true;
}

const VERSION = 1;
const MOST_STEPS = 500;
const PLACEHOLDER = /\{\{|\}\}|\{(?!#\})([^{}]*)\}/g;
export const ANY_NUMBER = "{#}";
const BARE_WORD = /^[\p{L}\p{N}{}_./:@?=&%+#*-]+$/u;

export function parametersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? []);
}

export function filled(template: string, valueOf: (name: string) => string): string {
  return template.replace(PLACEHOLDER, (whole, name?: string) => (name === undefined ? whole.slice(1) : valueOf(name)));
}

export function withoutPlaceholders(text: string): string {
  return text.replace(/[{}]/g, "$&$&");
}

export function asWord(text: string): string {
  return BARE_WORD.test(text) && !text.startsWith("--")
    ? text
    : `"${text.replace(/["\\]/g, "\\$&").replace(/\r\n?|\n/g, "\\n")}"`;
}

export function textOf({
  site,
  parameters,
  steps,
}: Omit<Routine, "steps" | "optional"> & { steps: (Outcome & { line: string })[] }): string {
  const lines = steps.flatMap(({ line, sends, reaches, repeats, shows }) => [
    line,
    ...sends.map(({ method, path, status }) => `  sends ${method} ${path} ${status}`),
    ...(reaches === undefined ? [] : [`  reaches ${reaches}`]),
    ...(repeats === undefined ? [] : [`  repeats {${repeats}}`]),
    ...shows.map((text) => `  shows ${JSON.stringify(text)}`),
  ]);
  const head = [`ego-native routine ${VERSION}`, `site ${site}`, ["parameters", ...parameters].join(" ")];
  return `${[...head, "", ...lines].join("\n")}\n`;
}

function addOutcome(outcome: RoutineStep | undefined, kind: string, rest: string): void {
  if (!outcome) throw new Error(`${kind} must follow a step`);
  if (outcome.step.isOptional) throw new Error(`a step with try may be skipped, so ${kind} cannot follow it`);
  if (rest === "") throw new Error(`nothing follows ${kind}`);
  if (kind === "reaches") outcome.reaches = rest;
  else if (kind === "repeats") outcome.repeats = rest.replace(/^\{(.*)\}$/, "$1");
  else if (kind === "shows") outcome.shows.push(rest.startsWith('"') ? JSON.parse(rest) : rest);
  else {
    const [, method, path, status] = /^([A-Z]+)\s+(\/\S*)\s+([1-5](?:xx|\d\d))$/.exec(rest) ?? [];
    if (!method || !path || !status) throw new Error("it must be like: sends POST /orders/* 2xx");
    outcome.sends.push({ method, path, status });
  }
}

function addLine(routine: Routine, line: string): void {
  const [, kind = "", rest = ""] = /^(\S+)\s*(.*)$/s.exec(line) ?? [];
  if (kind === "site") {
    if (!/^https?:/.test(rest) || !URL.canParse(rest)) throw new Error("the site must be like https://shop.example");
    routine.site = new URL(rest).origin;
  } else if (kind === "parameters") {
    for (const word of rest.split(/[\s,]+/).filter(Boolean)) {
      const name = word.replace(/\?$/, "");
      if (!PARAMETER_NAME.test(name)) throw new Error(`${quote(word)} is no name for a parameter`);
      routine.parameters.push(name);
      if (name !== word) routine.optional.push(name);
    }
  } else if (/^(sends|shows|reaches|repeats)$/.test(kind)) addOutcome(routine.steps.at(-1), kind, rest);
  else {
    const [step, second] = stepsInText(line);
    if (!step || second) throw new Error("a line holds one step");
    const unknown = step.operands.flatMap(parametersIn).find((name) => !routine.parameters.includes(name));
    if (unknown !== undefined) throw new Error(`{${unknown}} is not among the parameters. For a brace, write two`);
    if (step.name !== "fill" && step.operands.some((operand) => /(^|>> )@\d+($| >>)/.test(operand)))
      throw new Error("a ref means nothing in another run. Name the target in words");
    routine.steps.push({ line, step, sends: [], shows: [] });
  }
}

/** `where` names the file in errors. */
export function routineIn(text: string, where: string): Routine {
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, at) => ({ line: line.trim(), number: at + 1 }))
    .filter(({ line }) => line !== "" && !line.startsWith("#"));
  const version = /^ego-native routine (\d+)$/.exec(lines.shift()?.line ?? "")?.[1];
  if (!version) throw new RoutineError(`${where} is no routine: it must begin with "ego-native routine ${VERSION}"`);
  if (Number(version) !== VERSION)
    throw new RoutineError(`${where} is a routine of version ${version}, which needs a later ego-native`);
  const routine: Routine = { site: "", parameters: [], optional: [], steps: [] };
  for (const { line, number } of lines) {
    try {
      addLine(routine, line);
    } catch (error) {
      throw new RoutineError(`${where}, line ${number}: ${messageOf(error).replace(/^nothing was done.*?: /, "")}`);
    }
  }
  if (!routine.site) throw new RoutineError(`${where} names no site. Add a line like: site https://shop.example`);
  if (routine.steps.length === 0 || routine.steps.length > MOST_STEPS)
    throw new RoutineError(`${where} must have 1 to ${MOST_STEPS} steps`);
  return routine;
}
