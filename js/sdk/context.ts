import { expectOptions, type Loose } from "../core.js";
import { Reporter } from "../report/reporter.js";
import { browser } from "./browser.js";
import { fetchHelper } from "./fetch.js";
import { help } from "./help.js";
import { runtime } from "./host.js";
import { page } from "./page/page.js";
import { prepared } from "./session.js";
import { makeSite } from "./site/site.js";
import { taskSpaces } from "./task-spaces.js";

export interface Helpers {
  page: typeof page;
  browser: typeof browser;
  taskSpaces: typeof taskSpaces;
  site: ReturnType<typeof makeSite>;
  fetch: typeof fetchHelper;
  cdp: typeof cdp;
  help: typeof help;
  report: Reporter;
}

let reporter: Reporter | undefined;
/** What the install layer made of a context: site tools get that, like the script. */
const installed = new WeakMap<object, object>();

/** stdout carries the script's output alone. */
export function runReporter(): Reporter {
  return (reporter ??= new Reporter({ out: process.stderr }));
}

export function noteInstalled(context: object, helpers: object): void {
  installed.set(context, helpers);
}

/** Sends a command, to the current tab unless it is the browser's, and returns its result. */
async function cdp(method: string, params?: object, sessionId?: string): Promise<Loose> {
  const pending = prepared();
  if (pending) await pending;
  return (await runtime.browserCdp(method, params, sessionId)).result;
}

/** The helpers, without installing them. */
export function helperContext<Extra extends object = object>(extra: Extra = {} as Extra): Helpers & Extra {
  expectOptions("extra", extra);
  const site = makeSite(() => installed.get(context) ?? context);
  const context: object = { page, browser, taskSpaces, site, fetch: fetchHelper, cdp, help, ...extra };
  // Made on first use, since it probes the terminal.
  if (!("report" in context)) Object.defineProperty(context, "report", { get: runReporter });
  return context as Helpers & Extra;
}
