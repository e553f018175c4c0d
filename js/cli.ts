#!/usr/bin/env node
import { doctor } from "./cli/doctor.js";
import { listSpaces, stopKeeper, transfer } from "./cli/keeper-commands.js";
import { type Options, parseOptions, USAGE, UsageError } from "./cli/options.js";
import { die, runScript } from "./cli/run.js";
import { addon, isObject, messageOf, notify } from "./core.js";

const COMMANDS: Record<Options["command"], (options: Options) => Promise<string | void>> = {
  run: runScript,
  help: async () => USAGE.trimEnd(),
  version: async () => addon().version(),
  spaces: listSpaces,
  take: transfer,
  give: transfer,
  stop: stopKeeper,
  doctor,
};

async function main(): Promise<void> {
  const options = parseOptions(process.argv.slice(2));
  const answer = await COMMANDS[options.command](options);
  if (answer) process.stdout.write(`${answer}\n`);
}

main().catch((error: unknown) => {
  const code = isObject(error) ? String(error.error_code ?? error.code) : "";
  const isFromSetUp = !("ego" in globalThis) && /^(EGO_|InvalidArg)/.test(code);
  if (!(error instanceof UsageError) && !isFromSetUp) die(error);
  const isUsage = error instanceof UsageError || /INVALID_ARGUMENT|InvalidArg/.test(code);
  notify(messageOf(error) + (isUsage ? "\nSee `ego-native --help`." : ""));
  process.exit(isUsage ? 2 : 1);
});
