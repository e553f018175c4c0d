import {
  assemble,
  badArgument,
  captureConsole,
  type EgoHost,
  expectFunction,
  expectOneOf,
  expectOptions,
  installLifecycleFlush,
  isObject,
  isThenable,
  resetSink,
  setNoticeTrailer,
} from "../core.js";
import { Driver } from "../engine/driver.js";
import { hubOf } from "../host/hub.js";
import {
  contextOn,
  type Dialect,
  DIALECTS,
  globalDriver,
  type Helpers as AllHelpers,
  noteInstalled,
  UNLISTED_NAMES,
} from "./context.js";
import { checkForUpdate } from "../ego-lite/update-notice.js";
import { gateOn, wrap } from "../dialects/wrap.js";

export interface InstallOptions {
  /** The helpers to install. `helperContext()` by default. */
  context?: object;
  /** `"ego-lite"` gives the global `page` the contract that ego-lite's scripts expect. */
  dialect?: Dialect;
  /** Calls wait for this. */
  ready?: unknown;
  /** Becomes `console.log`, in place of the sink. */
  cliLog?: (...values: never[]) => unknown;
}

type Helpers = Record<string, unknown>;

const WRAPPED = Symbol.for("egoBrowser.sdkWrapped");
const SPACE_METHODS = ["useTaskSpace", "createTaskSpace", "claimTaskSpace", "closeTaskSpace"];

const drivers = new WeakMap<EgoHost, Driver>();

export function defineHelper(target: object, name: string, value: unknown): void {
  Object.defineProperty(target, name, { value, writable: true, configurable: true, enumerable: false });
}

/** Wrapped, and without a touch of a standard stream. */
export function prepareHelpers(options: InstallOptions): Helpers {
  const { dialect, context = contextOn(globalDriver, {}, dialect), ready, cliLog } = options;
  const gate = gateOn(ready);
  const helpers = Object.fromEntries(Object.entries(context).map(([name, value]) => [name, wrap(value, name, gate)]));
  for (const name of UNLISTED_NAMES) {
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
    // A test runner's own stays.
    if (name === "expect" && name in target) continue;
    Object.defineProperty(target, name, { ...descriptor, enumerable: false });
  }
}

export function adoptHost(ego: EgoHost, target: object, helpers: Helpers, tell = setNoticeTrailer): void {
  Object.assign(ego, { helpers, learnings: helpers.site ?? {} });
  followHost(ego, globalDriver);
  exposeHost(ego, target);
  // Our own host never has an update to offer.
  if (!hubOf(ego)) void checkForUpdate(ego, tell);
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
  if (options.dialect !== undefined) expectOneOf("dialect", options.dialect, DIALECTS);
  if (options.dialect && options.context)
    throw new TypeError("dialect does not go with context, whose helpers are installed as they are");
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

/** The helpers on one host, installed nowhere. With them a process can drive several browsers. */
export function helpersFor(host: EgoHost): AllHelpers {
  if (!isObject(host) || typeof host.sendCDPMessage !== "function")
    throw badArgument("host", "what launch(), connect() or attach() resolves with", host);
  // A host has one pair of callbacks, and so one connection.
  const isGlobal = host === Reflect.get(globalThis, "ego");
  const driver = isGlobal ? globalDriver : (drivers.get(host) ?? new Driver(assemble({ host: () => host })));
  if (!isGlobal) drivers.set(host, driver);
  followHost(host, driver);
  return prepareHelpers({ context: contextOn(driver) }) as unknown as AllHelpers;
}

/** A script may call the host itself, and the session has to follow. */
function followHost(ego: EgoHost, driver: Driver): void {
  const hub = hubOf(ego);
  if (hub) hub.hasEngine = true;
  if (WRAPPED in ego) return;
  Object.defineProperty(ego, WRAPPED, { value: true });
  const ifCurrent = () => (driver.connection.runtime.isBrowserRuntime() ? driver.browser : undefined);
  after(ego, "createTab", (result) => {
    const made = result as { targetId?: string; result?: { targetId?: string } } | undefined;
    const targetId = made?.targetId ?? made?.result?.targetId;
    if (targetId) ifCurrent()?.setCurrent(targetId);
  });
  for (const name of SPACE_METHODS) {
    after(ego, name, (_, [id]) => {
      const browser = ifCurrent();
      if (browser && name === "useTaskSpace") browser.spaces.noteSelection(id);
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
