// What the command may be asked while a config file says `"confine": true`. All that is not listed here is refused.
import { chosenConfigPath } from "../../config/config-file.js";
import { type Options, UsageError } from "../options.js";
import { isOwnPath, realPathOf } from "./grants.js";

const fs = process.getBuiltinModule("node:fs");

const SAFE_FLAGS = new Set([
  "eval", "steps", "secret", "space", "once", "headed", "no-scripts",
  "look", "all", "urls", "max-tokens", "timeout", "max-output", "stream",
  "verbose", "compact", "quiet", "json", "show-tokens", "debug",
  "allow-host", "writes", "confine", "each", "resume", "retry", "again", "new-rows", "keep-going",
]); // prettier-ignore
/** The flags that a person can write into the config instead, with their keys. */
const KEYS: Record<string, string> = {
  executable: "executable", "browser-arg": "args", profile: "profile", proxy: "proxy", connect: "connect",
  header: "headers", keeper: "name", "ignore-https-errors": "ignoreHttpsErrors", "no-history": "history",
}; // prettier-ignore

type Objection = (operands: string[]) => string | false;
const none: Objection = () => false;

/** Each says what about its operands is not safe. */
const SAFE_COMMANDS: Partial<Record<Options["command"], Objection>> = {
  // A syntax error would show a line of any file.
  run: ([script = "-"]) =>
    Boolean(fs.statSync(script, { throwIfNoEntry: false })?.isFile()) &&
    !/\.[cm]?[jt]s$/.test(realPathOf(script)) &&
    !isOwnPath(script) &&
    "running a file that is neither JavaScript nor in the current folder",
  export: ([, file = ""]) =>
    !isOwnPath(file) && "an export outside the current folder, through a link, or from the home folder",
  skill: (operands) => operands.length > 0 && "`skill install`",
  spaces: none,
  log: none,
  learn: none,
  routines: none,
  take: none,
  close: none,
  stop: none,
  doctor: none,
  mcp: none,
};

export function refusalUnder(config: string, what: string, key?: string): Error {
  const instead = key ? `set "${key}" in that file` : 'take "confine" out of that file, do it, and put it back';
  return new UsageError(`${what} is refused, since ${config} says "confine": true. A person can ${instead}`);
}

/** `config` is the file that confines. */
export function expectSafe({ command, operands, flagNames }: Options, config: string): void {
  if (chosenConfigPath() !== config) throw refusalUnder(config, "another config (--config or EGO_NATIVE_CONFIG)");
  const objection = SAFE_COMMANDS[command]?.(operands) ?? `\`${command}\``;
  if (objection) throw refusalUnder(config, objection);
  const flag = flagNames.find((name) => name !== "config" && !SAFE_FLAGS.has(name));
  if (flag) throw refusalUnder(config, `--${flag}`, KEYS[flag]);
}
