import {
  captureConsole,
  type EgoHost,
  expectFunction,
  expectOptions,
  installLifecycleFlush,
  isObject,
  isThenable,
  type Loose,
  resetSink,
  setNoticeTrailer,
} from "../core.js";
import { helperContext, noteInstalled } from "./context.js";
import { retarget, runtime } from "./host.js";
import { noteSelection } from "./task-spaces.js";
import { checkForUpdate } from "./update-notice.js";
import { gateOn, wrap } from "./wrap.js";

export interface InstallOptions {
  /** The helpers to install. `helperContext()` by default. */
  context?: object;
  /** Calls wait for this. */
  ready?: unknown;
  /** Becomes `console.log`, in place of the sink. */
  cliLog?: (...values: Loose[]) => unknown;
}

const WRAPPED = Symbol.for("egoBrowser.sdkWrapped");
const SPACE_METHODS = ["useTaskSpace", "createTaskSpace", "claimTaskSpace", "closeTaskSpace"];

export function defineHelper(target: object, name: string, value: unknown): void {
  Object.defineProperty(target, name, { value, writable: true, configurable: true, enumerable: false });
}

/** Puts the helpers on `target`, and sends `console.log` to the sink. */
export function installEgoSdk<Target = typeof globalThis>(
  target: Target = globalThis as Target,
  options: InstallOptions = {},
): Target {
  if (!isObject(target)) return target;
  expectOptions("options", options);
  const { context = helperContext(), ready, cliLog } = options;
  if (cliLog !== undefined) expectFunction("cliLog", cliLog);

  const gate = gateOn(ready);
  const helpers = Object.fromEntries(Object.entries(context).map(([name, value]) => [name, wrap(value, name, gate)]));
  if ("report" in context) helpers.report = context.report;
  noteInstalled(context, helpers);
  for (const [name, helper] of Object.entries(helpers)) defineHelper(target, name, helper);

  if (cliLog) {
    console.log = cliLog;
  } else {
    captureConsole();
    resetSink();
    installLifecycleFlush();
  }
  if (isObject(target.ego)) {
    const ego = Object.assign(target.ego as EgoHost, { helpers, learnings: helpers.site ?? {} });
    followHost(ego);
    exposeHost(ego, target);
    void checkForUpdate(ego, cliLog ?? setNoticeTrailer);
  }
  return target;
}

/** A script may call the host itself, and the session has to follow. */
function followHost(ego: EgoHost): void {
  if (WRAPPED in ego) return;
  Object.defineProperty(ego, WRAPPED, { value: true });
  after(ego, "createTab", (result) => {
    const targetId = result?.targetId ?? result?.result?.targetId;
    if (targetId) retarget(targetId);
    else runtime.invalidateSession();
  });
  for (const name of SPACE_METHODS) {
    after(ego, name, (_, [id]) => {
      if (name === "useTaskSpace") noteSelection(id);
      retarget();
    });
  }
}

/** A synchronous method stays synchronous. */
function after(ego: EgoHost, name: string, then: (result: Loose, args: unknown[]) => void): void {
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
