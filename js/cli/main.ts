import { addon, isObject, messageOf, notify } from "../core.js";
import { type Options, parseOptions, USAGE, UsageError } from "./options.js";
import { die, runScript } from "./run.js";

/** Running a script loads none of the other commands. */
async function answer(options: Options): Promise<string | void> {
  if (options.command === "run") return runScript(options);
  if (options.command === "help") return USAGE.trimEnd();
  if (options.command === "version") return addon().version();
  return (await import("./commands.js")).COMMANDS[options.command](options);
}

function fail(error: unknown): never {
  const code = isObject(error) ? String(error.error_code ?? error.code) : "";
  const isFromSetUp = !("ego" in globalThis) && /^(EGO_|InvalidArg)/.test(code);
  if (!(error instanceof UsageError) && !isFromSetUp) die(error);
  const isUsage = error instanceof UsageError || /INVALID_ARGUMENT|InvalidArg/.test(code);
  notify(messageOf(error) + (isUsage ? "\nSee `ego-native --help`." : ""));
  process.exit(isUsage ? 2 : 1);
}

export function main(args: string[]): void {
  const run = async () => {
    const text = await answer(parseOptions(args));
    if (text) process.stdout.write(`${text}\n`);
  };
  run().catch(fail);
}
