import { defaults, expectOptions } from "../core.js";
import { EGO_LITE_STYLE, GLOBAL_STYLE, type Style } from "../dialects/binding.js";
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
import { runReporter } from "../dialects/wrap.js";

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

/** In ego-lite's, the global `page` answers a failure with a value, and minds the case of a text. */
export const DIALECTS = ["ego-native", "ego-lite"] as const;
export type Dialect = (typeof DIALECTS)[number];

/** The engine on `globalThis.ego`. */
export const globalDriver = new Driver(defaults);
const globalDialects = dialectsOn(globalDriver);

/** The methods of the global `page`, held to one tab. */
export const { pageOn } = globalDialects;

/** On the global `page`. */
export const { currentPage, doSteps } = globalDialects.globals["ego-native"];

/** A context has these helpers, but does not list them. */
export const UNLISTED_NAMES = Object.keys(globalDialects.unlisted);

function dialectsOn(driver: Driver) {
  const inStyle = (style: Style) => ({ ...makeGlobals(driver, style), browser: makeBrowserApi(driver, style) });
  const [own, egoLite] = [inStyle(GLOBAL_STYLE), inStyle(EGO_LITE_STYLE)];
  const flatHelpers = makeFlatHelpers(driver, egoLite, egoLite.browser);
  return {
    pageOn: own.pageOn,
    globals: { "ego-native": own, "ego-lite": egoLite },
    unlisted: { ...flatHelpers, ...makeSpaceHelpers(driver), look: own.look, expect, secret },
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

export function contextOn(driver: Driver, extra: object = {}, dialect: Dialect = "ego-native"): Helpers {
  const { globals, unlisted } = driver === globalDriver ? globalDialects : dialectsOn(driver);
  const { page, browser, taskSpaces, fetchHelper, cdp } = globals[dialect];
  const site = makeSite(page, () => installed.get(context) ?? context);
  const context: object = { page, browser, taskSpaces, site, fetch: fetchHelper, cdp, help, ...extra };
  for (const [name, value] of Object.entries(unlisted)) {
    if (!(name in context)) Object.defineProperty(context, name, { value, writable: true, configurable: true });
  }
  if (!("report" in context)) Object.defineProperty(context, "report", { get: runReporter });
  return context as Helpers;
}
