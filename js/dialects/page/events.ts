// Listening to a page, and waiting for one event.
import { ABANDONED, Operation, settledWithin, type TimeoutOptions } from "../../cdp/operation.js";
import { expectFunction, expectOneOf, expectString, warnOfThrow } from "../../core.js";
import { EVENT_KINDS, type EventKind, type Payloads } from "../../engine/events.js";
import type { Exchange } from "../../engine/history/exchanges.js";
import { type Request, requestOf, type Response, responseOf } from "../../engine/history/requests.js";
import { countListeners } from "../../engine/listening.js";
import type { Page } from "../../engine/page.js";
import { printingAs } from "../../engine/printing.js";
import { urlMatcher } from "../../url-match.js";
import { instrument } from "../wrap.js";
import { type Binding, enter, operationFor } from "../binding.js";
import type { PageApi } from "./page.js";

export interface OpenDialog {
  type(): string;
  message(): string;
  defaultValue(): string;
  accept(text?: string): Promise<void>;
  dismiss(): Promise<void>;
}

/** What a script gets for each kind of event. */
export interface Events extends Pick<
  Payloads,
  "console" | "pageerror" | "download" | "filechooser" | "close" | "websocket"
> {
  request: Request;
  requestfailed: Request;
  requestfinished: Request;
  response: Response;
  dialog: OpenDialog;
  popup: PageApi;
  load: PageApi;
  domcontentloaded: PageApi;
  framenavigated: NavigatedFrame;
}

export interface NavigatedFrame {
  url(): string;
  name(): string;
  /** Null for the page itself. */
  parentFrame(): object | null;
}

type Listener<Kind extends EventKind> = (event: Events[Kind]) => unknown;
type EventWait<Kind extends EventKind> = Listener<Kind> | (TimeoutOptions & { predicate?: Listener<Kind> });
type Match<T> = string | RegExp | ((candidate: T) => unknown);

/** A stuck page must not hold the script's other calls back for longer. */
const READY_MS = 250;

export function readingOf(binding: Binding, page: Page, showsSecrets: boolean) {
  return {
    showsSecrets,
    body: (exchange: Exchange) => page.network.bodyOf(exchange, operationFor(binding, "wait", {}).timeout),
    awaiting: (exchange: Exchange, part: "response" | "ending") =>
      page.network.awaiting(exchange, part, operationFor(binding, "wait", {}).timeout),
  };
}

function present<Kind extends EventKind>(
  binding: Binding,
  page: Page,
  kind: Kind,
  payload: Payloads[Kind],
  makePage: () => PageApi,
): Events[Kind] {
  const request = (exchange: Exchange) => requestOf(exchange, readingOf(binding, page, true));
  const own = () => instrument(makePage(), "page");
  const presenters: { [Each in EventKind]?: (payload: Payloads[Each]) => Events[Each] } = {
    request,
    requestfailed: request,
    requestfinished: request,
    response: (exchange) => responseOf(exchange, readingOf(binding, page, true)),
    popup: (record) => binding.popup(record),
    load: own,
    domcontentloaded: own,
    framenavigated: ({ url, name, isTop }) =>
      printingAs({ url: () => url, name: () => name, parentFrame: () => (isTop ? null : own()) }, () => ({ url })),
    dialog({ type, message, defaultPrompt = "" }) {
      const answer = (accept: boolean, text?: string) => page.answerDialog(accept, text, page.browser.usualOperation());
      const methods = {
        type: () => type,
        message: () => message,
        defaultValue: () => defaultPrompt,
        accept: (text?: string) => answer(true, text),
        dismiss: () => answer(false),
      };
      return printingAs(methods, () => ({ type, message }));
    },
  };
  return presenters[kind]?.(payload) ?? (payload as unknown as Events[Kind]);
}

/** Later calls wait until `begin` has run and the page has heard of it, so that it cannot miss what they cause. */
function listening<T>(
  binding: Binding,
  kind: EventKind,
  operation: Operation,
  begin: (page: Page) => T,
): Promise<{ begun: T }> {
  const prepare = async () => {
    const page = await binding.page(operation, "wait");
    if (kind === "popup") page.browser.needHub("listening for popups");
    const begun = begin(page);
    const abandoned = new AbortController();
    const heard = page.session.send("Runtime.evaluate", { expression: "0" }, new Operation(READY_MS, abandoned.signal));
    if (!page.dialog)
      await settledWithin(
        heard.catch(() => {}),
        READY_MS,
      );
    heard.catch(() => {});
    abandoned.abort(ABANDONED);
    return { begun };
  };
  return binding.driver.browser.prepare(prepare());
}

/** `makePage` is for the events that hand their listener the page itself. */
export function eventCalls(binding: Binding, makePage: () => PageApi) {
  const listeners = new Set<{ kind: EventKind; listener: unknown; stop?: () => void }>();

  function listen<Kind extends EventKind>(kind: Kind, listener: Listener<Kind>, isOnce: boolean): void {
    expectOneOf("event", kind, EVENT_KINDS);
    expectFunction("listener", listener);
    const entry: { kind: EventKind; listener: unknown; stop?: () => void } = { kind, listener };
    listeners.add(entry);
    countListeners(1);
    const begin = (page: Page) => {
      if (!listeners.has(entry)) return;
      entry.stop = page.events.on(kind, (payload) => {
        if (isOnce) off(kind, listener);
        return listener(present(binding, page, kind, payload, makePage));
      });
    };
    listening(binding, kind, binding.driver.browser.usualOperation(), begin).catch((error: unknown) =>
      warnOfThrow(`page.on("${kind}")`, error),
    );
  }

  function off<Kind extends EventKind>(kind: Kind, listener: Listener<Kind>): void {
    const entry = [...listeners].findLast((one) => one.kind === kind && one.listener === listener);
    if (!entry) return;
    entry.stop?.();
    listeners.delete(entry);
    countListeners(-1);
  }

  async function next<Kind extends EventKind>(
    what: string,
    kind: Kind,
    options: TimeoutOptions,
    accepts: Listener<Kind> = () => true,
  ): Promise<Events[Kind]> {
    const operation = operationFor(binding, "wait", options);
    const { begun } = await listening(binding, kind, operation, (page) => {
      const coming = page.events.next(kind, operation, what, (payload) =>
        accepts(present(binding, page, kind, payload, makePage)),
      );
      const shown = coming.then((payload) => present(binding, page, kind, payload, makePage));
      shown.catch(() => {});
      return shown;
    });
    return begun;
  }

  async function waitForEvent<Kind extends EventKind>(kind: Kind, given: EventWait<Kind> = {}): Promise<Events[Kind]> {
    const options = typeof given === "function" ? { predicate: given } : given;
    expectOneOf("event", kind, EVENT_KINDS);
    const [earlier] = kind === "popup" && !options?.predicate ? (binding.unhandledPopups?.() ?? []) : [];
    const event = earlier
      ? (binding.popup(earlier) as Events[Kind])
      : await next("page.waitForEvent", kind, options, options?.predicate);
    if (kind === "popup") binding.handled?.(event as PageApi);
    return event;
  }

  const matching = <T extends { url(): string }>(match: Match<T>) => {
    if (typeof match === "function") return match;
    const matchesUrl = urlMatcher(match);
    return (candidate: T) => matchesUrl(candidate.url());
  };
  const answer = (accept: boolean, text?: string) =>
    enter(binding, "passive", {}, (page, operation) =>
      page.answerDialog(accept, text === undefined ? text : expectString("text", text), operation),
    );
  return {
    on: <Kind extends EventKind>(kind: Kind, listener: Listener<Kind>) => listen(kind, listener, false),
    once: <Kind extends EventKind>(kind: Kind, listener: Listener<Kind>) => listen(kind, listener, true),
    off,
    waitForEvent,
    waitForFileChooser: (options: TimeoutOptions = {}) => next("page.waitForFileChooser", "filechooser", options),
    waitForRequest: async (match: Match<Request>, options: TimeoutOptions = {}) =>
      next("page.waitForRequest", "request", options, matching(match)),
    waitForResponse: async (match: Match<Response>, options: TimeoutOptions = {}) =>
      next("page.waitForResponse", "response", options, matching(match)),
    acceptDialog: (text?: string) => answer(true, text),
    dismissDialog: () => answer(false),
  };
}
