// What stands between a script and a helper: the wait for `ready`, the script's place in errors, and the report.
import { isObject, isThenable, printable } from "../core.js";
import { isPlain } from "../advice.js";
import { methods } from "./methods.js";
import { chainIn } from "./page/locator.js";
import { expectKnownOptions } from "../options.js";
import { Reporter, reportHelperCall } from "../report/reporter.js";
import { notePending } from "./pending-calls.js";
import { needingAwait } from "./unawaited.js";

type Helper = (...args: unknown[]) => unknown;
export type Gate = (call: () => unknown) => unknown;

const DEEPEST_HELPER = 4;

let reporter: Reporter | undefined;

/** stdout carries the script's output alone. It is made on first use, since it probes the terminal. */
export function runReporter(): Reporter {
  return (reporter ??= new Reporter({ out: process.stderr }));
}

/** Until `ready` settles, calls queue up. They then start in order, or reject with its error. */
export function gateOn(ready: unknown): Gate {
  let queue: { resolve(outcome: unknown): void; call(): unknown }[] | undefined = ready === undefined ? undefined : [];
  let failure: { error: unknown } | undefined;
  const start = async (call: () => unknown) => (failure ? Promise.reject(failure.error) : call());
  const open = () => {
    for (const { resolve, call } of queue ?? []) resolve(start(call));
    queue = undefined;
  };
  Promise.resolve(ready).then(open, (error: unknown) => {
    failure = { error };
    open();
  });
  return (call) => {
    if (queue) return new Promise((resolve) => queue?.push({ resolve, call }));
    return failure ? start(call) : call();
  };
}

/** For what a helper has returned, and so needs no wait for `ready`. */
export function instrument<Api extends object>(api: Api, path: string): Api {
  return wrap(api, path, (call) => call()) as Api;
}

export function wrap(value: unknown, path: string, gate: Gate, owner?: object): unknown {
  if (typeof value === "function") {
    const helper = (value as Helper).bind(owner);
    // These need no browser.
    const wrapped = /^(fetch|help|expect(\..*)?)$/.test(path)
      ? helper
      : wrapFunction(helper, path, gate, chainIn(owner)?.name);
    return Object.assign(wrapped, members(value, path, gate));
  }
  if (!isObject(value) || !isPlain(value)) return value;
  const wrapped = members(value, path, gate);
  if (Object.entries(wrapped).every(([name, member]) => member === value[name])) return value;
  // It inherits what is not enumerable, such as the steps of a locator.
  return Object.assign(Object.create(value), wrapped);
}

function members(value: object, path: string, gate: Gate): object {
  const entries = Object.entries(value);
  // Data among the helpers may be circular.
  if (entries.length === 0 || path.split(".").length > DEEPEST_HELPER) return {};
  return Object.fromEntries(entries.map(([name, member]) => [name, wrap(member, `${path}.${name}`, gate, value)]));
}

function wrapFunction(helper: Helper, name: string, gate: Gate, selector?: string): Helper {
  const { makes, lists, secret } = methods().get(name) ?? {};
  if (makes === "handle") return helper;
  if (makes) {
    return (...args) => {
      expectKnownOptions(name, args);
      return wrap(helper(...args), "locator", gate);
    };
  }
  return function wrapped(...args) {
    const caller: { stack?: string } = {};
    Error.captureStackTrace(caller, wrapped);
    const answer = gate(() => {
      const began = performance.now();
      const outcome = refusalOfOptions(name, args) ?? helper(...args);
      const report = (ok: boolean, result: unknown) => {
        const shown = secret
          ? { args: [], result: ok ? undefined : result }
          : { args: selector ? [selector, ...args] : args, result };
        // Only a mode that somebody has set makes it say anything.
        if (reporter) reportHelperCall(reporter, { name, ...shown, ok, ms: performance.now() - began });
        return lists && ok ? (result as unknown[]).map((one) => wrap(one, "locator", gate)) : result;
      };
      if (!isThenable(outcome)) return report(true, outcome);
      const end = notePending(() => describeCall(name, secret ? undefined : selector, caller));
      return outcome.then(
        (result) => {
          end();
          return report(true, result);
        },
        (error: unknown) => {
          end();
          return Promise.reject(report(false, withCaller(error, caller)));
        },
      );
    });
    return name === "page.url" && answer instanceof Promise ? needingAwait(answer, name) : answer;
  };
}

/** A call that is awaited fails by its promise. */
function refusalOfOptions(name: string, args: unknown[]): Promise<never> | undefined {
  try {
    return void expectKnownOptions(name, args);
  } catch (error) {
    return Promise.reject(error);
  }
}

function placeOf(caller: { stack?: string }): { place?: string; location?: string } {
  const place = /\n {4}at .*/.exec(caller.stack ?? "")?.[0];
  return { place, location: place && /[^ (]+:\d+(?=:\d+\)?$)/.exec(place)?.[0] };
}

function describeCall(name: string, selector: string | undefined, caller: { stack?: string }): string {
  const { location } = placeOf(caller);
  return printable(`${name}${selector ? ` of ${selector}` : ""}${location ? ` at ${location}` : ""}`);
}

/** An error that a timer or an event made knows nothing of the line that awaited it. */
function withCaller(error: unknown, caller: { stack?: string }): unknown {
  const { place, location } = placeOf(caller);
  if (error instanceof Error && location && !error.stack?.includes(`${location}:`))
    Reflect.set(error, "stack", `${error.stack}${place}`);
  return error;
}
