// What a native client should do, made from the caller's options.
import { guardsFor } from "../config/guards.js";
import { addon, addonPath, badArgument, expectBoolean, expectCount, expectOptions, expectString } from "../core.js";
import { isPath } from "../files.js";
import type { KeeperFolders } from "../native/binding.js";
import type { AttachOptions, ConnectOptions, LaunchOptions } from "./types.js";

const { existsSync } = process.getBuiltinModule("node:fs");
const { dirname, join, resolve } = process.getBuiltinModule("node:path");

const START_TIMEOUT_MS = 30_000;
const IDLE_MS = 30 * 60_000;
/** For an addon that has been moved away from the package's executables. */
const KEEPER_IN_NODE =
  "process.title = 'ego-native keeper'; const addon = { exports: {} };" +
  "process.dlopen(addon, process.argv[1]); addon.exports.runKeeper();";
export const CONNECTED_KEEPER_PREFIX = "connect-";

export function launchPlan(options: LaunchOptions, isGuarded = true) {
  const timeoutMs = timeoutOf(options);
  return { mode: "own", timeoutMs, launch: { ...browserOf(options), guards: isGuarded ? guardsFor(options) : [] } };
}

export function connectPlan(endpoint: string | number, options: ConnectOptions) {
  return { ...launchPlan(options), remote: remoteOf(endpoint, options) };
}

/** Only `start` always gets a keeper. `resume` starts one if there is saved work, and `inspect` and `join` never do. */
const KEEPER_MODES = {
  start: "attach",
  resume: "resume",
  inspect: "resume",
  join: "attach",
  stop: "stopKeeper",
  forget: "forgetKeeper",
};
export type KeeperAction = keyof typeof KEEPER_MODES;

/** All but `join` replace an idle keeper of another version. `standby` is the command that starts a Node process to stand by. */
export function keeperPlan(action: KeeperAction, options: AttachOptions, standby: string[] = []) {
  const mayStart = action === "start" || action === "resume";
  const plan = launchPlan(options, mayStart);
  const remote = options.connect === undefined ? undefined : remoteOf(options.connect, options);
  const connection =
    remote && process.getBuiltinModule("node:crypto").hash("sha256", JSON.stringify(remote)).slice(0, 12);
  return {
    ...plan,
    mode: KEEPER_MODES[action],
    replaces: action !== "join",
    launch: { ...plan.launch, connection },
    remote,
    folders: keeperFolders(),
    name: expectString("name", options.name ?? (connection ? CONNECTED_KEEPER_PREFIX + connection : "default")),
    idleMs: expectCount("idleMs", options.idleMs ?? IDLE_MS, 1),
    command: mayStart ? keeperCommand() : [],
    standby,
  };
}

export function keeperFolders(): KeeperFolders {
  return addon().keeperFolders();
}

function keeperCommand(): string[] {
  const executable = join(dirname(addonPath()), `dist/ego-native-keeper${process.platform === "win32" ? ".exe" : ""}`);
  return existsSync(executable) ? [executable, addonPath()] : [process.execPath, "-e", KEEPER_IN_NODE, addonPath()];
}

function timeoutOf(options: ConnectOptions): number {
  expectOptions("options", options);
  return expectCount("timeoutMs", options.timeoutMs ?? START_TIMEOUT_MS, 1);
}

/** One browser has one spelling, so that it gets one keeper. */
function remoteOf(given: string | number, { headers = {} }: ConnectOptions) {
  const text = typeof given === "number" ? String(given) : expectString("endpoint", given).trim();
  expectOptions("headers", headers);
  const pairs = Object.entries(headers).map(([name, value]) => [name, expectString(`the header ${name}`, value)]);
  const url = /^(https?|wss?):/.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (url?.username) pairs.push(["authorization", `Basic ${btoa(unescape(`${url.username}:${url.password}`))}`]);
  const endpoint = /^\d+$/.test(text)
    ? `http://127.0.0.1:${text}/`
    : (url?.href ?? (existsSync(text) ? resolve(text) : text));
  return { endpoint, headers: pairs };
}

/** Paths become absolute, since a keeper runs in another folder. */
function browserOf({ executable, headless, profile, args, proxy, history, ignoreHttpsErrors }: LaunchOptions) {
  if (args != null && !Array.isArray(args)) throw badArgument("args", "an array of strings", args);
  const flag = (name: string, value: unknown) => (value == null ? undefined : expectBoolean(name, value));
  return {
    executable: executable && isPath(expectString("executable", executable)) ? resolve(executable) : executable,
    headless: flag("headless", headless),
    history: flag("history", history),
    ignoreHttpsErrors: flag("ignoreHttpsErrors", ignoreHttpsErrors),
    profile: profile == null ? undefined : resolve(expectString("profile", profile)),
    args: args?.map((one) => expectString("each of args", one)),
    ...(proxy != null && proxyOf(expectString("proxy", proxy))),
  };
}

function proxyOf(given: string) {
  const whole = given.includes("://") ? given : `http://${given}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  // The value is never shown, since it may hold a password.
  if (!url?.host || !/^(https?|socks[45]):$/.test(url.protocol))
    throw badArgument("proxy", "like http://user:password@host:3128", "something else");
  if (url.username && url.protocol.startsWith("socks"))
    throw badArgument("a SOCKS proxy", "without credentials, which Chromium cannot send", "one with them");
  const [username, password] = [url.username, url.password].map((part) =>
    process.getBuiltinModule("node:querystring").unescape(part),
  );
  return { proxy: `${url.protocol}//${url.host}`, proxyCredentials: username ? { username, password } : undefined };
}

export function routinesFolder(): string {
  return process.getBuiltinModule("node:path").join(keeperFolders().state, "routines");
}
