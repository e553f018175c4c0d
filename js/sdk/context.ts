import { defaults, expectOptions } from "../core.js";
import { expect } from "../dialects/expect/expect.js";
import { type Globals, makeGlobals } from "../dialects/globals.js";
import { help } from "../dialects/help.js";
import { makeSite } from "../dialects/site/site.js";
import { type BrowserApi, makeBrowserApi } from "../dialects/tabs.js";
import { makeSpaceHelpers } from "../dialects/task-space/task-space.js";
import { makeFlatHelpers } from "../ego-lite/v1/flat-helpers.js";
import { Driver } from "../engine/driver.js";
import { secret } from "../engine/secrets.js";
import type { Reporter } from "../report/reporter.js";
import { runReporter } from "./wrap.js";

export interface Helpers
  extends Readonly<ReturnType<typeof makeFlatHelpers>>, Readonly<ReturnType<typeof makeSpaceHelpers>> {
  page: Globals["page"];
  look: Globals["look"];
  expect: typeof expect;
  secret: typeof secret;
  browser: BrowserApi;
  taskSpaces: Globals["taskSpaces"];
  site: ReturnType<typeof makeSite>;
  fetch: Globals["fetchHelper"];
  cdp: Globals["cdp"];
  help: typeof help;
  report: Reporter;
}

/** What the install layer made of a context: site tools get that, like the script. */
const installed = new WeakMap<object, object>();

/** The engine on `globalThis.ego`. */
export const globalDriver = new Driver(defaults);
const globalDialects = dialectsOn(globalDriver);

/** The methods of the global `page`, held to one tab. */
export const { pageOn } = globalDialects;

/** A context has these helpers, but does not list them. */
export const UNLISTED_NAMES = Object.keys(globalDialects.unlisted);

function dialectsOn(driver: Driver) {
  const globals = makeGlobals(driver);
  const browser = makeBrowserApi(driver);
  const { page, taskSpaces, fetchHelper, cdp, look } = globals;
  return {
    pageOn: globals.pageOn,
    listed: { page, browser, taskSpaces, fetch: fetchHelper, cdp },
    unlisted: { ...makeFlatHelpers(driver, globals, browser), ...makeSpaceHelpers(driver), look, expect, secret },
  };
}

export function noteInstalled(context: object, helpers: object): void {
  installed.set(context, helpers);
}

/** The helpers, without installing them. */
export function helperContext<Extra extends object = object>(extra: Extra = {} as Extra): Helpers & Extra {
  expectOptions("extra", extra);
  return contextOn(globalDriver, extra) as Helpers & Extra;
}

export function contextOn(driver: Driver, extra: object = {}): Helpers {
  const { listed, unlisted } = driver === globalDriver ? globalDialects : dialectsOn(driver);
  const { page, browser, taskSpaces, ...others } = listed;
  const site = makeSite(page, () => installed.get(context) ?? context);
  const context: object = { page, browser, taskSpaces, site, ...others, help, ...extra };
  for (const [name, value] of Object.entries(unlisted)) {
    if (!(name in context)) Object.defineProperty(context, name, { value, writable: true, configurable: true });
  }
  if (!("report" in context)) Object.defineProperty(context, "report", { get: runReporter });
  return context as Helpers;
}
