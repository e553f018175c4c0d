import { addon, isObject, messageOf, notify } from "../core.js";
import { stepsInText, StepSyntaxError } from "../steps/parse.js";
import { withConfig, withoutConfig } from "./configured.js";
import { takeBounds } from "./confine/inside.js";
import { type Options, parseOptions, USAGE, UsageError } from "./options.js";
import { die, runScript } from "./run.js";
import { readSource } from "./script.js";

/** Running a script loads none of the other commands. */
async function answer(given: Options): Promise<string | void> {
  const { command, config } = given;
  if (command === "help") return USAGE.trimEnd();
  if (command === "version") return addon().version();
  if (config) process.env.EGO_NATIVE_CONFIG = process.getBuiltinModule("node:path").resolve(config);
  const options = configured(given);
  if (options.confinedBy) (await import("./confine/safe-commands.js")).expectSafe(options, options.confinedBy);
  if (command !== "run") return (await import("./commands.js")).COMMANDS[command](options);
  if (options.stepsFile) options.steps = stepsInText(await readSource(options.stepsFile));
  return options.confine ? (await import("./confine/outside.js")).runConfined(options) : runScript(options);
}

function configured(options: Options): Options {
  try {
    return withConfig(options);
  } catch (error) {
    // A broken file must not keep a person from ending the browser, and `doctor` reports it.
    if (["stop", "forget", "doctor"].includes(options.command)) return withoutConfig(options);
    throw error;
  }
}

/** For an error that needs no stack: bad usage, or a browser that could not be had. */
export function refusalOf(error: unknown): { message: string; code: number } | undefined {
  if (isObject(error) && error.needsNoStack) return { message: messageOf(error), code: 1 };
  const code = isObject(error) ? String(error.error_code ?? error.code) : "";
  const isFromSetUp = !("ego" in globalThis) && /^(EGO_|InvalidArg)/.test(code);
  const isMisuse = error instanceof UsageError || error instanceof StepSyntaxError;
  if (!isMisuse && !isFromSetUp) return undefined;
  const isUsage = isMisuse || /INVALID_ARGUMENT|InvalidArg/.test(code);
  return { message: messageOf(error) + (isUsage ? "\nSee `ego-native --help`." : ""), code: isUsage ? 2 : 1 };
}

function fail(error: unknown): never {
  const { message, code } = refusalOf(error) ?? die(error);
  notify(message);
  process.exit(code);
}

export function main(args: string[]): void {
  const run = async () => {
    const bounds = takeBounds();
    const text = await (bounds ? runScript(bounds.options, bounds) : answer(parseOptions(args)));
    if (text) process.stdout.write(`${text}\n`);
  };
  run().catch(fail);
}
