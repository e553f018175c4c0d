// Finds and checks the config files. None is ever read from the current folder unless it is named.
import { addon, isObject, messageOf, quote } from "../core.js";
import { isPath } from "../files.js";
import { toError } from "../host/connection.js";
import type { AttachOptions } from "../host/types.js";
import { readText } from "../text-file.js";
import { hostRuleOf, writeRuleOf } from "./rules.js";

const { statSync } = process.getBuiltinModule("node:fs");
const { dirname, isAbsolute, join, resolve } = process.getBuiltinModule("node:path");

export interface Config extends AttachOptions {
  confine?: boolean;
}

export interface Configs {
  /** The file in the user's config folder. Its guards always hold. */
  user: Config;
  /** The file that `--config` or `EGO_NATIVE_CONFIG` names, else the user's. */
  chosen: Config;
}

type Kind = [wanted: string, accepts: (value: unknown) => boolean];

const LARGEST_FILE = 1 << 20;
const isText = (value: unknown) => typeof value === "string" && value !== "";
const TEXT: Kind = ["a text", isText];
const FLAG: Kind = ["true or false", (value) => typeof value === "boolean"];
const TEXTS: Kind = ["a list of texts", (value) => Array.isArray(value) && value.every(isText)];
const COUNT: Kind = ["a whole number from 1", (value) => Number.isSafeInteger(value) && (value as number) >= 1];
const KINDS: Record<keyof Config | "version", Kind> = {
  version: ["1, the only format that this release knows", (value) => value === 1],
  executable: TEXT,
  headless: FLAG,
  profile: TEXT,
  args: TEXTS,
  proxy: TEXT,
  history: FLAG,
  ignoreHttpsErrors: FLAG,
  connect: ["an address or a port", (value) => isText(value) || Number.isInteger(value)],
  headers: ["an object of texts", (value) => isTable(value) && Object.values(value).every(isText)],
  name: TEXT,
  idleMs: COUNT,
  timeoutMs: COUNT,
  allowHosts: TEXTS,
  writes: ['"allow", "ask" or "deny"', (value) => value === "allow" || value === "ask" || value === "deny"],
  allowWrites: TEXTS,
  confine: FLAG,
};

export function isTable(value: unknown): value is Record<string, unknown> {
  return isObject(value) && !Array.isArray(value);
}

function home(): string {
  return process.getBuiltinModule("node:os").homedir();
}

function usualConfigFolder(): string {
  if (process.platform === "win32") return process.env.APPDATA || join(home(), "AppData/Roaming");
  return join(home(), process.platform === "darwin" ? "Library/Application Support" : ".config");
}

export function userConfigPath(): string {
  const { XDG_CONFIG_HOME = "" } = process.env;
  return join(isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : usualConfigFolder(), "ego-native/config.json");
}

export function chosenConfigPath(): string {
  return process.env.EGO_NATIVE_CONFIG ? resolve(process.env.EGO_NATIVE_CONFIG) : userConfigPath();
}

export function badFile(place: string, problem: string): Error {
  return toError({ error: `${place}: ${problem}`, error_code: "EGO_INVALID_ARGUMENT" });
}

/** Undefined if there is no such file. No error quotes the text, which may hold a password. */
export function readJsonFile(path: string): { text: string; table: Record<string, unknown> } | undefined {
  let text: string;
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) return undefined;
    if (!found.isFile() || found.size > LARGEST_FILE) throw new Error("it must be a file of at most 1 MiB");
    text = readText(path);
  } catch (error) {
    throw badFile(path, `cannot be read: ${messageOf(error)}`);
  }
  const problem = addon().jsonProblem(text);
  if (problem) throw badFile(path, `not valid JSON: ${problem}`);
  const table: unknown = JSON.parse(text);
  if (!isTable(table)) throw badFile(path, "it must hold one JSON object");
  return { text, table };
}

export function readConfig(path: string): Config | undefined {
  const file = readJsonFile(path);
  if (!file) return undefined;
  for (const [key, value] of Object.entries(file.table)) {
    const at = Math.max(file.text.indexOf(JSON.stringify(key)), 0);
    const place = `${path}, line ${file.text.slice(0, at).split("\n").length}`;
    if (!Object.hasOwn(KINDS, key))
      throw badFile(place, `unknown key ${quote(key)}. The keys are ${Object.keys(KINDS).join(", ")}`);
    const [wanted, accepts] = KINDS[key as keyof Config];
    if (!accepts(value)) throw badFile(place, `${key} must be ${wanted}`);
    try {
      if (key === "allowHosts") (value as string[]).forEach(hostRuleOf);
      if (key === "allowWrites") (value as string[]).forEach(writeRuleOf);
    } catch (error) {
      throw badFile(place, `${key}: ${messageOf(error)}`);
    }
  }
  const { version: _, ...config } = file.table as Config & { version?: 1 };
  const placed = (given: string) => resolve(dirname(path), given.replace(/^~(?=\/|$)/, home));
  if (config.profile) config.profile = placed(config.profile);
  if (config.executable && isPath(config.executable)) config.executable = placed(config.executable);
  return config;
}

export function readConfigs(): Configs {
  const [userPath, chosenPath] = [userConfigPath(), chosenConfigPath()];
  const user = readConfig(userPath);
  const chosen = chosenPath === userPath ? user : readConfig(chosenPath);
  if (!chosen && process.env.EGO_NATIVE_CONFIG) throw badFile(chosenPath, "there is no such config file");
  return { user: user ?? {}, chosen: chosen ?? {} };
}
