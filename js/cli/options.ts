import { addon, messageOf, type SinkOptions } from "../core.js";
import type { LookOptions } from "../engine/look.js";
import type { Guard } from "../config/guards.js";
import type { AttachOptions } from "../host/types.js";
import { LEAST_TOKENS } from "../host/snapshot-options.js";
import type { Modes } from "../report/types.js";
import type { Repetition } from "../routines/repeat.js";
import type { Dialect } from "../sdk/context.js";
import { PARAMETER_NAME, type Step, stepOf, stepsInLists, stepsInText, StepSyntaxError } from "../steps/parse.js";
import { flagsOf, formsOfSteps, isStepName } from "../steps/table.js";

export const USAGE = `Usage: ego-native [nodejs] [options] [script.js | -e SCRIPT]
       ego-native [options] do 'STEP; STEP…'
       ego-native [options] STEP
       ego-native [options] repeat ROUTINE [NAME=VALUE…]
       ego-native COMMAND

Runs a script, from stdin by default, in a browser that keeps its tabs between commands.
In a script, console.log(help()) lists the helpers. With nodejs, it is a script for ego-lite.

Steps, which end with one look: what happened, and what is new on the page
  do 'open /customers; click "Acme Tea >> Edit"; fill Town Oslo; click Save; expect Saved'
  A TARGET is the words that a look prints, a ref or a selector. A >> B is the B that belongs to A.
${formsOfSteps()
  .map((form) => `  ${form}`)
  .join("\n")}
  try STEP               within do: skips the step where its target or its dialog is not there
  do -, do --file FILE   the same from stdin or a file, where a shell's quoting is in the way
  --steps JSON           the same as lists, as in [["fill","Town","Oslo"],["click","Save"]]

Routines, which do a task again without a model
  learn SPACE NAME [NAME=VALUE…]   make one of a space's record; --steps 3-9,12 takes only those of \`log\`
  repeat ROUTINE [NAME=VALUE…]     do it, by name or path; --resume goes on after a step that you did by hand
  --each FILE            for each row of a CSV or JSON file, once (--keep-going, --retry, --again, --new-rows)
  routines [show NAME | remove NAME]

Where, and what to show
  --space NAME           work in this task space (also EGO_NATIVE_SPACE)
  --look                 look after the script, also if it throws
  --all                  show also what earlier looks have shown
  --urls                 show where links go
  --max-tokens N         fold what is beyond N tokens (2000)

Browser
  --once                 use a throwaway browser instead of the keeper's
  --headed               show a window
  --profile DIR          keep cookies and storage in DIR
  --executable FILE      start this browser
  --browser-arg FLAG     give it this flag too (repeatable)
  --proxy URL            as in http://user:password@host:3128
  --ignore-https-errors  load pages in spite of a bad certificate
  --no-history           keep no console messages, errors or requests
  --connect TARGET       use a running browser: ws://…, wss://…, http://…, a port, or its profile folder
  --header "NAME: TEXT"  send this when connecting (repeatable)
  --keeper NAME          use another keeper
  --sdk-path FILE        import this SDK instead of the built-in one

Guards, which add to those of your config file
  --config FILE          options and guards (also EGO_NATIVE_CONFIG)
  --allow-host HOST      reach only this host, as in *.shop.example (repeatable)
  --writes deny|ask      stop all requests but GET, HEAD and OPTIONS, or hold them for approval
  --confine              keep the script to the current folder and the browser
  --secret NAME          for fill, in place of TEXT: type this stored secret

Output
  --timeout 30s          print what there is and exit with 124 after this long
  --max-output 64k       keep only the start and the end of a longer output
  --journal FILE         also append each line to FILE as it is logged
  --stream               write each line at once

Modes of \`report\`, which writes to stderr
  --verbose  --compact  --quiet  --json  --show-tokens  --debug[=LABELS]

Commands
  spaces [--json]        list the task spaces, with owner, age and pages
  view [SPACE]           print the URL of a page to watch and take over on (--open, --port N, --stop)
  log [SPACE] [--json]   print what was done in a space, step by step
  export SPACE FILE      write that as a report (.html), a Playwright test (.spec.ts) or a script (.js)
  take SPACE             take a space from the agent: its script stops at the next call
  give SPACE             give it back
  close SPACE            end a space and close its tabs
  secret set NAME --origin URL [--totp]   store a secret from stdin; also secret list, secret remove NAME
  stop [--drop-guards]   end the keeper and close its tabs; logins, guards and the record stay
  forget [SPACE]         erase the keeper's logins, tabs and records, or those of one space
  install [VERSION]      fetch Chrome for Testing into your cache, for a machine with no browser
  doctor                 check the addon, Node, the browser, the keeper and the guards
  skill [install [DIR]]  print the instructions for an agent, or install them
  mcp [--no-scripts]     serve MCP over stdio
  integrate [DIR]        put ego-native into a checkout of ego-lite (--undo)
`;

export class UsageError extends Error {}

export type CommandName = keyof typeof COMMANDS;

export interface Options {
  command: "run" | "help" | "version" | CommandName;
  /** The script's path, or what follows the command's name. */
  operands: string[];
  source: string | undefined;
  /** `nodejs` is how ego-lite's scripts are run. */
  dialect: Dialect;
  /** In place of a script. */
  steps: Step[] | undefined;
  /** The file that has the steps, which are not read yet. A dash is stdin. */
  stepsFile: string | undefined;
  /** Also in place of a script. */
  repetition: Repetition | undefined;
  /** The steps that `learn` takes. */
  range: string | undefined;
  space: string | undefined;
  /** For the look that ends the run, if one does. */
  look: LookOptions | undefined;
  once: boolean;
  sdkPath: string | undefined;
  browser: AttachOptions;
  /** The flags that made `browser`, for a command that starts others. */
  browserFlags: string[];
  /** Names a config file. */
  config: string | undefined;
  /** Those of the flags and the config files, once these have been read. */
  guards: Guard[];
  confine: boolean;
  /** The config file that says `"confine": true`. */
  confinedBy?: string;
  /** Of all the flags that were given. */
  flagNames: string[];
  secret: { origin: string | undefined; totp: boolean };
  sink: SinkOptions;
  modes: Partial<Modes>;
  view: { open?: boolean; port?: string; stop?: boolean };
  undo: boolean;
  dropsGuards: boolean;
  /** For the MCP server. */
  allowsScripts: boolean;
}

/** The least and the most operands of each. */
const COMMANDS = {
  spaces: [0, 0], take: [1, 1], give: [1, 1], close: [1, 1], stop: [0, 0], forget: [0, 1], doctor: [0, 0],
  view: [0, 1], skill: [0, 2], mcp: [0, 0], integrate: [0, 1], secret: [0, 2], log: [0, 1], export: [2, 2],
  install: [0, 1], learn: [2, Infinity], routines: [0, 2],
} as const; // prettier-ignore
const text = { type: "string" } as const;
const texts = { type: "string", multiple: true } as const;
const flag = { type: "boolean" } as const;
const BROWSER_FLAGS = {
  connect: text, header: texts, profile: text, keeper: text, executable: text, "browser-arg": texts, proxy: text,
  headed: flag, "ignore-https-errors": flag, "no-history": flag,
  config: text, "allow-host": texts, writes: text, confine: flag,
}; // prettier-ignore
const FLAGS = {
  ...BROWSER_FLAGS, "sdk-path": text, timeout: text, "max-output": text, journal: text, eval: { ...text, short: "e" },
  space: text, steps: text, look: flag, all: flag, urls: flag, "max-tokens": text,
  once: flag, stream: flag, verbose: flag, compact: flag, quiet: flag, json: flag, "show-tokens": flag, debug: flag,
  open: flag, port: text, stop: flag, undo: flag, help: { ...flag, short: "h" }, version: flag,
  secret: text, origin: text, totp: flag, "no-scripts": flag, "drop-guards": flag,
  file: text, each: text, resume: flag, retry: flag, again: flag, "new-rows": flag, "keep-going": flag,
}; // prettier-ignore
const ROW_FLAGS = ["retry", "again", "new-rows", "keep-going"] as const;
const LOOK_FLAGS = ["all", "urls", "max-tokens"] as const;
/** No argument can hold this, so it marks one that only looks like a flag. */
const AS_DATA = "\0";
/** Their values may begin with a dash, which `parseArgs` takes only after an equals sign. */
const TAKES_ANYTHING = new Map([
  ["--browser-arg", "--browser-arg"],
  ["-e", "--eval"],
  ["--eval", "--eval"],
]);

export function parseOptions(argv: string[]): Options {
  const { args, labels } = respell(argv);
  const { values, positionals } = parse(args);
  const stepsFile = positionals.join(" ") === "do -" ? "-" : positionals.join() === "do" ? values.file : undefined;
  const own = values.help ? undefined : stepsFile ? [] : stepsIn(positionals, values.secret);
  const [first = "", routine, ...assignments] = positionals;
  const steps = own ?? (values.steps && !values.help && first !== "learn" ? stepsInJson(values.steps) : undefined);
  const repeats = first === "repeat" && routine !== undefined;
  const named = Object.hasOwn(COMMANDS, first) ? (first as CommandName) : undefined;
  const operands = own || repeats ? [] : positionals.slice(named || first === "nodejs" ? 1 : 0);
  const command = values.help ? "help" : values.version ? "version" : (named ?? "run");

  const refuse = (isWrong: unknown, message: string) => {
    if (isWrong && command !== "help") throw new UsageError(message);
  };
  const [least, most] = named ? COMMANDS[named] : [0, values.eval === undefined && !steps ? 1 : 0];
  refuse(operands.length > most, `unexpected argument: ${operands[most]}`);
  refuse(
    operands.length < least,
    `${named} needs a task space's name or id${named === "learn" ? ", and a name" : least > 1 ? ", and a file" : ""}`,
  );
  refuse(
    first === "repeat" && !repeats && !process.getBuiltinModule("node:fs").existsSync(first),
    "repeat needs a routine's name or path",
  );
  for (const [name, value] of Object.entries(values)) refuse([value].flat().includes(""), `--${name} needs a value`);
  const excludes = (what: string, names: (keyof typeof values)[]) => {
    for (const name of names) refuse(values[name], `${what} does not go with --${name}`);
  };
  if (values.connect) excludes("--connect", ["once", "headed", "profile", "executable", "browser-arg", "proxy"]);
  if (values.once) excludes("--once", ["keeper"]);
  if (named) excludes(named, ["once", "sdk-path", "timeout", "max-output", "journal", "stream", "eval"]);
  if (named) excludes(named, ["look", ...LOOK_FLAGS]);
  if (named && named !== "mcp") excludes(named, ["space"]);
  if (named !== "mcp") excludes(named ?? "a script", ["no-scripts"]);
  if (steps) excludes(own ? first : "--steps", ["eval", "sdk-path"]);
  if ((own ?? named) && named !== "learn") excludes(first, ["steps"]);
  if (repeats) excludes(first, ["steps", "eval", "sdk-path", "once", "look"]);
  else excludes(named ?? (steps ? "a step" : "a script"), ["each", "resume"]);
  for (const name of ROW_FLAGS) refuse(values[name] && !values.each, `--${name} goes with repeat and --each`);
  if (values["sdk-path"]) excludes("--sdk-path", ["space", "look"]);
  for (const name of LOOK_FLAGS) refuse(values[name] && !steps && !values.look, `--${name} goes with --look or a step`);
  const maxTokens = values["max-tokens"] === undefined ? undefined : Number(values["max-tokens"]);
  refuse(
    maxTokens !== undefined && !(Number.isInteger(maxTokens) && maxTokens >= LEAST_TOKENS),
    `--max-tokens must be a whole number from ${LEAST_TOKENS}`,
  );
  if (named !== "view") excludes(named ?? "a script", ["open", "port", "stop"]);
  if (named !== "secret") excludes(named ?? "a script", ["origin", "totp"]);
  refuse(values.file && stepsFile !== values.file, "--file goes with do, in place of its steps");
  refuse(values.secret && first !== "fill", "--secret goes with fill");
  refuse(values.writes && !/^(allow|ask|deny)$/.test(values.writes), "--writes must be allow, ask or deny");
  if (named !== "stop") excludes(named ?? "a script", ["drop-guards"]);
  if (named !== "integrate") excludes(named ?? "a script", ["undo"]);
  refuse(
    values.header && !values.connect,
    "--header goes with --connect. For a page's requests, use page.setExtraHTTPHeaders()",
  );

  const { verbose, compact, quiet, json, open, port, stop, each, resume, retry, again } = values;
  const given = Object.entries(values).filter(([name]) => name in BROWSER_FLAGS);
  return {
    command,
    operands,
    source: values.eval,
    dialect: first === "nodejs" && !steps ? "ego-lite" : "ego-native",
    steps,
    stepsFile,
    repetition: repeats
      ? {
          routine,
          values: valuesIn(assignments),
          each,
          resume,
          retry,
          again,
          newRows: values["new-rows"],
          keepGoing: values["keep-going"],
        }
      : undefined,
    range: named === "learn" ? values.steps : undefined,
    space: values.space ?? (process.env.EGO_NATIVE_SPACE || undefined),
    look: steps || values.look ? { all: values.all, urls: values.urls, maxTokens } : undefined,
    once: Boolean(values.once),
    sdkPath: values["sdk-path"],
    browser: {
      name: values.keeper,
      headless: values.headed ? false : undefined,
      profile: values.profile,
      executable: values.executable,
      args: values["browser-arg"],
      proxy: values.proxy,
      ignoreHttpsErrors: values["ignore-https-errors"],
      history: values["no-history"] ? false : undefined,
      connect: values.connect,
      headers: values.header && Object.fromEntries(values.header.map(headerOf)),
      allowHosts: values["allow-host"],
      writes: values.writes as AttachOptions["writes"],
    },
    config: values.config,
    guards: [],
    confine: Boolean(values.confine),
    flagNames: Object.keys(values),
    secret: { origin: values.origin, totp: Boolean(values.totp) },
    browserFlags: given.flatMap(([name, value]) =>
      [value].flat().map((one) => (one === true ? `--${name}` : `--${name}=${one}`)),
    ),
    sink: {
      deadlineMs: values.timeout,
      maxBytes: values["max-output"],
      journal: values.journal,
      stream: values.stream,
    },
    modes: {
      verbose,
      compact,
      quiet,
      json,
      showTokens: values["show-tokens"],
      debug: values.debug ?? (labels.length > 0 ? labels : undefined),
    },
    view: { open, port, stop },
    undo: Boolean(values.undo),
    dropsGuards: Boolean(values["drop-guards"]),
    allowsScripts: !values["no-scripts"],
  };
}

export function valuesIn(assignments: string[]): Record<string, string> {
  const values = new Map<string, string>();
  for (const assignment of assignments) {
    const [, name = "", value = ""] = /^([^=]*)=(.*)$/s.exec(assignment) ?? [];
    if (!PARAMETER_NAME.test(name)) throw new UsageError(`${JSON.stringify(assignment)} must be like NAME=VALUE`);
    if (values.has(name)) throw new UsageError(`${name} is given twice`);
    values.set(name, value);
  }
  return Object.fromEntries(values);
}

/** A script file named like a step still runs. */
function stepsIn([name = "", ...given]: string[], secret?: string): Step[] | undefined {
  if (name !== "do" && !isStepName(name)) return undefined;
  if (given.length === 0 && process.getBuiltinModule("node:fs").statSync(name, { throwIfNoEntry: false })?.isFile())
    return undefined;
  const operands = given.map((operand) => operand.replace(AS_DATA, ""));
  if (name !== "do") return [stepOf(name, operands, secret)];
  if (operands.length > 1)
    throw new StepSyntaxError("do takes its steps as one argument. Put single quotes around them all");
  return stepsInText(operands[0] ?? "");
}

function stepsInJson(json: string): Step[] {
  const list: unknown = addon().jsonProblem(json) ? undefined : JSON.parse(json);
  if (!Array.isArray(list) || list.length === 0 || !list.every(Array.isArray))
    throw new UsageError('the steps must be a list like [["fill","Town","Oslo"],["click","Save"]]');
  return stepsInLists(list);
}

/** The text of `fill @3 -5`, or a flag of the step's own. */
function isDataOfStep(arg: string, before: string[]): boolean {
  const [, name = ""] = /^--([^=]*)/.exec(arg) ?? [];
  if (before.some((word) => isStepName(word) && Object.hasOwn(flagsOf(word), name))) return true;
  return (
    arg.startsWith("-") &&
    arg !== "--" &&
    !Object.hasOwn(FLAGS, name) &&
    (/^(fill|select|type|replace|highlight)$/.test(before.at(-2) ?? "") ||
      before.at(-3) === "replace" ||
      (/^(type|click|expect)$/.test(before.at(-1) ?? "") && arg !== "-h"))
  );
}

/** Also takes out `--debug=LABELS`, since `parseArgs` knows no flag whose value is optional. */
function respell(argv: string[]): { args: string[]; labels: string[] } {
  const args: string[] = [];
  const labels: string[] = [];
  for (const rest = [...argv]; rest.length > 0;) {
    const arg = rest.shift() as string;
    if (arg.startsWith("--debug=")) labels.push(...arg.slice("--debug=".length).split(","));
    else if (isDataOfStep(arg, args)) args.push(AS_DATA + arg);
    else args.push(TAKES_ANYTHING.has(arg) && rest.length > 0 ? `${TAKES_ANYTHING.get(arg)}=${rest.shift()}` : arg);
  }
  return { args, labels };
}

/** The value is never shown, since it may be a token. */
function headerOf(line: string): [string, string] {
  const [, name, value = ""] = /^([\w!#$%&'*+.^`|~-]+):\s*(.*?)\s*$/.exec(line) ?? [];
  if (!name) throw new UsageError('--header must be like "Authorization: Bearer TOKEN"');
  return [name, value];
}

function parse(args: string[]) {
  try {
    return process.getBuiltinModule("node:util").parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    const isBrowsers = args.includes("--no-sandbox");
    throw new UsageError(
      isBrowsers
        ? "--no-sandbox is the browser's flag: pass --browser-arg=--no-sandbox"
        : messageOf(error).split(". To specify")[0],
    );
  }
}
