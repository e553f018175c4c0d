// What a native client should do, made from the caller's options.
import { addonPath, badArgument, expectBoolean, expectCount, expectOptions, expectString } from "../core.js";
import type { AttachOptions, ConnectOptions, LaunchOptions } from "./types.js";

const { resolve } = process.getBuiltinModule("node:path");

const START_TIMEOUT_MS = 30_000;
const IDLE_MS = 30 * 60_000;
const KEEPER_PROGRAM =
  "process.title = 'ego-native keeper'; const addon = { exports: {} };" +
  "process.dlopen(addon, process.argv[1]); addon.exports.runKeeper(process.argv[2]);";

export function launchPlan(options: LaunchOptions) {
  return { mode: "launch", timeoutMs: timeoutOf(options), launch: browserOf(options) };
}

export function connectPlan(endpoint: string | number, options: ConnectOptions) {
  const text = typeof endpoint === "number" ? String(endpoint) : expectString("endpoint", endpoint);
  return { mode: "connect", timeoutMs: timeoutOf(options), endpoint: text };
}

/** `"join"` and `"stop"` fail when no keeper runs. */
export function keeperPlan(action: "start" | "join" | "stop", options: AttachOptions) {
  const { EGO_NATIVE_HOME, XDG_RUNTIME_DIR } = process.env;
  return {
    ...launchPlan(options),
    mode: action === "stop" ? "stopKeeper" : "attach",
    base: resolve(EGO_NATIVE_HOME || XDG_RUNTIME_DIR || process.getBuiltinModule("node:os").tmpdir()),
    name: expectString("name", options.name ?? "default"),
    idleMs: expectCount("idleMs", options.idleMs ?? IDLE_MS, 1),
    command: action === "start" ? [process.execPath, "-e", KEEPER_PROGRAM, addonPath()] : [],
  };
}

function timeoutOf(options: ConnectOptions): number {
  expectOptions("options", options);
  return expectCount("timeoutMs", options.timeoutMs ?? START_TIMEOUT_MS, 1);
}

/** Paths become absolute, since a keeper runs in another folder. */
function browserOf({ executable, headless, profile, args }: LaunchOptions) {
  if (args != null && !Array.isArray(args)) throw badArgument("args", "an array of strings", args);
  return {
    executable: executable && expectString("executable", executable).includes("/") ? resolve(executable) : executable,
    headless: headless == null ? undefined : expectBoolean("headless", headless),
    profile: profile == null ? undefined : resolve(expectString("profile", profile)),
    args: args?.map((flag) => expectString("each of args", flag)),
  };
}
