import { messageOf, type SinkOptions } from "../core.js";
import type { AttachOptions } from "../host/types.js";
import type { Modes } from "../report/types.js";

export const USAGE = `Usage: ego-native [nodejs] [options] [script.js]
       ego-native spaces | take SPACE | give SPACE | stop | doctor

Runs a script, from stdin by default, in a browser that keeps its tabs between commands.
In a script, console.log(help()) lists the helpers.

Browser
  --once             use a throwaway browser instead of the keeper's
  --connect URL      use a running browser (ws://…, http://127.0.0.1:9222, or a port)
  --headed           show a window
  --profile DIR      keep cookies and storage in DIR
  --keeper NAME      use another keeper
  --sdk-path FILE    import this SDK instead of the built-in one

Output
  --timeout 30s      print what there is and exit with 124 after this long
  --max-output 64k   keep only the start and the end of a longer output
  --journal FILE     also append each line to FILE as it is logged

Modes of \`report\`, which writes to stderr
  --verbose  --compact  --quiet  --json  --show-tokens  --debug[=LABELS]

Commands
  spaces             list the task spaces, with owner, state and tabs
  take SPACE         take a space from the agent: its script stops at the next call
  give SPACE         give it back
  stop               end the keeper and its browser
  doctor             check the addon, Node, the browser and the keeper
`;

export class UsageError extends Error {}

export interface Options {
  command: "run" | "help" | "version" | keyof typeof OPERANDS;
  /** The script's path, or a space's name. */
  operand: string | undefined;
  once: boolean;
  connect: string | undefined;
  sdkPath: string | undefined;
  browser: AttachOptions;
  sink: SinkOptions;
  modes: Partial<Modes>;
}

const OPERANDS = { spaces: 0, take: 1, give: 1, stop: 0, doctor: 0 };
const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
const FLAGS = {
  "sdk-path": text, connect: text, profile: text, keeper: text, timeout: text, "max-output": text, journal: text,
  once: flag, headed: flag, verbose: flag, compact: flag, quiet: flag, json: flag, "show-tokens": flag, debug: flag,
  help: { ...flag, short: "h" }, version: flag,
}; // prettier-ignore

export function parseOptions(argv: string[]): Options {
  // parseArgs knows no flag whose value is optional.
  const labels = argv
    .filter((arg) => arg.startsWith("--debug="))
    .flatMap((arg) => arg.slice("--debug=".length).split(","));
  const { values, positionals } = parse(argv.filter((arg) => !arg.startsWith("--debug=")));
  const [first = ""] = positionals;
  const named = Object.hasOwn(OPERANDS, first) ? (first as keyof typeof OPERANDS) : undefined;
  const operands = positionals.slice(named || first === "nodejs" ? 1 : 0);
  const command = values.help ? "help" : values.version ? "version" : (named ?? "run");

  const refuse = (isWrong: unknown, message: string) => {
    if (isWrong && command !== "help") throw new UsageError(message);
  };
  const most = named ? OPERANDS[named] : 1;
  refuse(operands.length > most, `unexpected argument: ${operands[most]}`);
  refuse(named && operands.length < most, `${named} needs a task space's name or id`);
  for (const [name, value] of Object.entries(values)) refuse(value === "", `--${name} needs a value`);
  const excludes = (what: string, names: (keyof typeof values)[]) => {
    for (const name of names) refuse(values[name], `${what} does not go with --${name}`);
  };
  if (values.connect) excludes("--connect", ["once", "headed", "profile", "keeper"]);
  if (values.once) excludes("--once", ["keeper"]);
  if (named) excludes(named, ["once", "connect", "sdk-path", "timeout", "max-output", "journal"]);

  const { verbose, compact, quiet, json } = values;
  return {
    command,
    operand: operands[0],
    once: Boolean(values.once),
    connect: values.connect,
    sdkPath: values["sdk-path"],
    browser: { name: values.keeper, headless: values.headed ? false : undefined, profile: values.profile },
    sink: { deadlineMs: values.timeout, maxBytes: values["max-output"], journal: values.journal },
    modes: {
      verbose,
      compact,
      quiet,
      json,
      showTokens: values["show-tokens"],
      debug: values.debug ?? (labels.length > 0 && labels),
    },
  };
}

function parse(args: string[]) {
  try {
    return process.getBuiltinModule("node:util").parseArgs({ args, options: FLAGS, allowPositionals: true });
  } catch (error) {
    throw new UsageError(messageOf(error).split(". To specify")[0]);
  }
}
