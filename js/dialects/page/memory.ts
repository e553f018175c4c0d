// What the hub keeps for a tab from one command to the next: its history and its settings.
import type { TimeoutOptions } from "../../cdp/operation.js";
import { expectOneOf, expectString, isObject } from "../../core.js";
import { problems } from "../../diagnosis/problems.js";
import * as emulation from "../../engine/emulation.js";
import { temporaryFolder, writePrivately } from "../../files.js";
import { hideTypedIn } from "../../engine/history/typed.js";
import { hasFailed } from "../../engine/history/exchanges.js";
import { requestOf } from "../../engine/history/requests.js";
import { toHar } from "../../engine/history/har.js";
import * as history from "../../engine/history/history.js";
import { grantInPage } from "../../engine/permissions.js";
import type { RouteAnswer, RouteHandler, UrlMatch } from "../../engine/routes.js";
import { withoutTyped } from "../../engine/secrets.js";
import { functionSource, literal } from "../../engine/source.js";
import { urlMatcher } from "../../url-match.js";
import { readText } from "../../text-file.js";
import { type Binding, enter } from "../binding.js";
import { readingOf } from "./events.js";
import { recorded } from "../../engine/recording.js";

export interface HistoryOptions extends TimeoutOptions {
  /** Also what came before the last navigation. */
  all?: boolean;
}

interface SecretOptions {
  /** Shows cookies, authorization headers and passwords. */
  secrets?: boolean;
}

/** Each takes in those before it. */
const LEVELS = ["error", "warning", "info", "debug"] as const;
const LEVEL_OF: Record<string, (typeof LEVELS)[number]> = {
  error: "error",
  assert: "error",
  warning: "warning",
  warn: "warning",
  debug: "debug",
};

export function historyCalls(binding: Binding) {
  return {
    consoleMessages: (options: HistoryOptions & { level?: (typeof LEVELS)[number] | "warn" | "log" } = {}) =>
      enter(binding, "passive", options, async (page, operation) => {
        const rank = (type: string) => LEVELS.indexOf(LEVEL_OF[type] ?? "info");
        const least = rank(expectOneOf("level", options.level ?? "debug", [...LEVELS, "warn", "log"]));
        return (await history.consoleMessages(page, Boolean(options.all), operation)).filter(
          (message) => rank(message.type()) <= least,
        );
      }),
    pageErrors: (options: HistoryOptions = {}) =>
      enter(binding, "passive", options, (page, operation) =>
        history.pageErrors(page, Boolean(options.all), operation),
      ),
    problems: (options: HistoryOptions = {}) =>
      enter(binding, "passive", options, async (page, operation) =>
        withoutTyped(page, await problems(page, Boolean(options.all), operation), operation),
      ),
    /** Text as `url` is a glob, or a part of the URL. */
    requests: (options: HistoryOptions & SecretOptions & { url?: string | RegExp; failed?: boolean } = {}) =>
      enter(binding, "passive", options, async (page, operation) => {
        const { url = "", failed } = options;
        const matches = urlMatcher(url);
        const hasUrl = (address = "") => matches(address) || (typeof url === "string" && address.includes(url));
        const all = await history.exchanges(page, Boolean(options.all), operation);
        const wanted = all.filter(
          (exchange) => hasUrl(exchange.sent.request.url) && (failed === undefined || hasFailed(exchange) === failed),
        );
        for (const exchange of wanted) await history.completePostData(page, exchange, operation);
        if (!options.secrets) await hideTypedIn(page, all, operation);
        // What is on record is told at once, also of a request that never ends.
        const reading = { ...readingOf(binding, page, Boolean(options.secrets)), awaiting: undefined };
        return wanted.map((exchange) => requestOf(exchange, reading));
      }),
    /** Returns the file's path. */
    har: (options: HistoryOptions & SecretOptions & { path?: string; bodies?: boolean } = {}) =>
      enter(binding, "passive", options, async (page, operation) => {
        const path = expectString("path", options.path ?? `${temporaryFolder("har")}/page.har`);
        const exchanges = await history.exchanges(page, Boolean(options.all), operation);
        for (const exchange of exchanges) await history.completePostData(page, exchange, operation);
        if (!options.secrets) await hideTypedIn(page, exchanges, operation);
        const har = await toHar(exchanges, readingOf(binding, page, Boolean(options.secrets)), Boolean(options.bodies));
        const shown = options.secrets ? har : await withoutTyped(page, har, operation, true);
        return writePrivately(path, JSON.stringify(shown, null, 2));
      }),
  };
}

function initSource(script: unknown, arg: unknown): string {
  if (isObject(script))
    return script.path === undefined
      ? expectString("content", script.content)
      : readText(expectString("path", script.path));
  return typeof script === "string" ? script : `${functionSource("script", script)}(${literal(arg)})`;
}

export function settingCalls(binding: Binding) {
  return {
    setViewportSize: (size: emulation.Size | null) =>
      enter(binding, "call", {}, (page, operation) =>
        recorded(page, { call: "setViewportSize", value: size, args: [size] }, () =>
          emulation.setViewportSize(page, size, operation),
        ),
      ),
    emulate: (wanted: emulation.Emulation | null) =>
      enter(binding, "call", {}, (page, operation) => emulation.emulate(page, wanted, operation)),
    addInitScript: <Arg>(script: string | ((arg: Arg) => unknown) | { path?: string; content?: string }, arg?: Arg) =>
      enter(binding, "call", {}, (page, operation) =>
        emulation.addInitScript(page, initSource(script, arg), operation),
      ),
    setExtraHTTPHeaders: (headers: Record<string, string>) =>
      enter(binding, "call", {}, (page, operation) => emulation.setExtraHTTPHeaders(page, headers, operation)),
    route: (url: UrlMatch, answer: RouteAnswer, options: { times?: number } = {}) =>
      enter(binding, "call", {}, (page, operation) => page.routes.add(url, answer, options.times, operation)),
    grantPermissions: (permissions: string[], options: { origin?: string } = {}) =>
      enter(binding, "call", {}, (page, operation) => grantInPage(page, permissions, options.origin, operation)),
    unroute: (url?: UrlMatch, handler?: RouteHandler) =>
      enter(binding, "call", {}, (page, operation) => page.routes.remove(url, handler, operation)),
  };
}
