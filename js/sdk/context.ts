import { expectOptions } from "../core.js";
import { flatHelpers } from "../dialects/flat.js";
import { cdp, fetchHelper, page, taskSpaces } from "../dialects/globals.js";
import { help } from "../dialects/help.js";
import { makeSite } from "../dialects/site/site.js";
import { browser } from "../dialects/tabs.js";
import { v2Helpers } from "../dialects/v2/task-space.js";
import type { Reporter } from "../report/reporter.js";
import { runReporter } from "./wrap.js";

export interface Helpers extends Readonly<typeof flatHelpers>, Readonly<typeof v2Helpers> {
  page: typeof page;
  browser: typeof browser;
  taskSpaces: typeof taskSpaces;
  site: ReturnType<typeof makeSite>;
  fetch: typeof fetchHelper;
  cdp: typeof cdp;
  help: typeof help;
  report: Reporter;
}

/** What the install layer made of a context: site tools get that, like the script. */
const installed = new WeakMap<object, object>();

/** A context has these, but does not list them. */
export const UNLISTED_HELPERS = { ...flatHelpers, ...v2Helpers };

export function noteInstalled(context: object, helpers: object): void {
  installed.set(context, helpers);
}

/** The helpers, without installing them. */
export function helperContext<Extra extends object = object>(extra: Extra = {} as Extra): Helpers & Extra {
  expectOptions("extra", extra);
  const site = makeSite(() => installed.get(context) ?? context);
  const context: object = { page, browser, taskSpaces, site, fetch: fetchHelper, cdp, help, ...extra };
  for (const [name, value] of Object.entries(UNLISTED_HELPERS)) {
    if (!(name in context)) Object.defineProperty(context, name, { value, writable: true, configurable: true });
  }
  if (!("report" in context)) Object.defineProperty(context, "report", { get: runReporter });
  return context as Helpers & Extra;
}
