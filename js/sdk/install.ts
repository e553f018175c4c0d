import {
  captureConsole,
  defaults,
  type EgoHost,
  expectFunction,
  expectOptions,
  installLifecycleFlush,
  isObject,
  isThenable,
  resetSink,
  setNoticeTrailer,
} from "../core.js";
import { currentBrowser } from "../engine/browser.js";
import { hubOf } from "../host/hub.js";
import { helperContext, noteInstalled, UNLISTED_HELPERS } from "./context.js";
import { checkForUpdate } from "./update-notice.js";
import { gateOn, wrap } from "./wrap.js";

export interface InstallOptions {
  /** The helpers to install. `helperContext()` by default. */
  context?: object;
  /** Calls wait for this. */
  ready?: unknown;
  /** Becomes `console.log`, in place of the sink. */
  cliLog?: (...values: never[]) => unknown;
}

type Helpers = Record<string, unknown>;

const WRAPPED = Symbol.for("egoBrowser.sdkWrapped");
const SPACE_METHODS = ["useTaskSpace", "createTaskSpace", "claimTaskSpace", "closeTaskSpace"];

export function defineHelper(target: object, name: string, value: unknown): void {
  Object.defineProperty(target, name, { value, writable: true, configurable: true, enumerable: false });
}

/** Wrapped, and without a touch of a standard stream. */
export function prepareHelpers({ context = helperContext(), ready, cliLog }: InstallOptions): Helpers {
  const gate = gateOn(ready);
  const helpers = Object.fromEntries(Object.entries(context).map(([name, value]) => [name, wrap(value, name, gate)]));
  for (const name of Object.keys(UNLISTED_HELPERS)) {
    if (name in context && !(name in helpers))
      defineHelper(helpers, name, wrap(Reflect.get(context, name), name, gate));
  }
  if (cliLog && "cliLog" in helpers) helpers.cliLog = cliLog;
  if ("report" in context) {
    const set = function (this: object, value: unknown) {
      defineHelper(this, "report", value);
    };
    Object.defineProperty(helpers, "report", { get: () => context.report, set, configurable: true, enumerable: true });
  }
  noteInstalled(context, helpers);
  return helpers;
}

export function defineHelpers(target: object, helpers: Helpers): void {
  for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(helpers))) {
    Object.defineProperty(target, name, { ...descriptor, enumerable: false });
  }
}

export function adoptHost(ego: EgoHost, target: object, helpers: Helpers, tell = setNoticeTrailer): void {
  Object.assign(ego, { helpers, learnings: helpers.site ?? {} });
  const hub = hubOf(ego);
  if (hub) hub.hasEngine = true;
  followHost(ego);
  exposeHost(ego, target);
  // Our own host never has an update to offer.
  if (!hub) void checkForUpdate(ego, tell);
}

/** Puts the helpers on `target`, and sends `console.log` to the sink. */
export function installEgoSdk<Target = typeof globalThis>(
  target: Target = globalThis as Target,
  options: InstallOptions = {},
): Target {
  if (!isObject(target)) return target;
  expectOptions("options", options);
  const cliLog = options.cliLog as typeof console.log | undefined;
  if (cliLog !== undefined) expectFunction("cliLog", cliLog);
  const helpers = prepareHelpers(options);
  defineHelpers(target, helpers);
  if ("report" in helpers) defineHelper(target, "report", helpers.report);
  if (cliLog) {
    console.log = cliLog;
  } else {
    captureConsole();
    resetSink();
    installLifecycleFlush();
  }
  if (isObject(target.ego)) adoptHost(target.ego as EgoHost, target, helpers, cliLog);
  return target;
}

/** A script may call the host itself, and the session has to follow. */
function followHost(ego: EgoHost): void {
  if (WRAPPED in ego) return;
  Object.defineProperty(ego, WRAPPED, { value: true });
  const ifCurrent = () => (defaults.runtime.isBrowserRuntime() ? currentBrowser() : undefined);
  after(ego, "createTab", (result) => {
    const made = result as { targetId?: string; result?: { targetId?: string } } | undefined;
    const targetId = made?.targetId ?? made?.result?.targetId;
    if (targetId) ifCurrent()?.setCurrent(targetId);
  });
  for (const name of SPACE_METHODS) {
    after(ego, name, (_, [id]) => {
      const browser = ifCurrent();
      if (browser && name === "useTaskSpace") browser.spaces.selectedId = id;
      browser?.setCurrent();
    });
  }
}

/** A synchronous method stays synchronous. */
function after(ego: EgoHost, name: string, then: (result: unknown, args: unknown[]) => void): void {
  const original: unknown = ego[name];
  if (typeof original !== "function") return;
  ego[name] = (...args: unknown[]) => {
    const finish = (result: unknown) => {
      then(result, args);
      return result;
    };
    const outcome: unknown = original.apply(ego, args);
    return isThenable(outcome) ? outcome.then(finish) : finish(outcome);
  };
}

function exposeHost(ego: EgoHost, target: object): void {
  for (const [name, member] of Object.entries(ego)) {
    const isMethod = typeof member === "function" && !/^on[A-Z]/.test(name);
    if (isMethod && !SPACE_METHODS.includes(name) && !(name in target)) defineHelper(target, name, member.bind(ego));
  }
}
