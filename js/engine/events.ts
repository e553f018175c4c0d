// What a script can listen for on a page. A kind of event costs nothing until somebody does.
import { type Dialog, TabClosedError, TimeoutError } from "../cdp/errors.js";
import { ABANDONED, Operation } from "../cdp/operation.js";
import type { Session } from "../cdp/session.js";
import { warnOfThrow } from "../core.js";
import type { PageRecord, TabEvent } from "../host/protocol.js";
import type { Download } from "./downloads.js";
import type { FileChooser } from "./file-choosers.js";
import type { Exchange } from "./history/exchanges.js";
import {
  type ConsoleMessage,
  consoleMessageOf,
  logMessageOf,
  type PageError,
  pageErrorOf,
} from "./history/messages.js";
import { followSockets, type LiveSocket } from "./live-sockets.js";
import type { Page } from "./page.js";

export interface Payloads {
  console: ConsoleMessage;
  pageerror: PageError;
  request: Exchange;
  response: Exchange;
  requestfailed: Exchange;
  requestfinished: Exchange;
  dialog: Dialog;
  popup: PageRecord;
  download: Download;
  filechooser: FileChooser;
  close: undefined;
  load: undefined;
  domcontentloaded: undefined;
  framenavigated: { url: string; name: string; isTop: boolean };
  websocket: LiveSocket;
}

export type EventKind = keyof Payloads;
type Listener = (payload: never) => unknown;
type Stop = () => void;
/** Starts to produce some kinds of event, on a page that is attached. */
type Source = (page: Page) => Stop;

function messages(page: Page): Stop {
  const since = Date.now();
  const stops: Stop[] = [];
  const follow = (session: Session) => {
    // The browser first repeats what was logged before.
    stops.push(
      session.on(["Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded"], ({ method, params }) => {
        if (("entry" in params ? params.entry : params).timestamp < since && replaying.has(session)) return;
        if (method === "Runtime.exceptionThrown") page.events.emit("pageerror", pageErrorOf(params));
        else page.events.emit("console", method === "Log.entryAdded" ? logMessageOf(params) : consoleMessageOf(params));
      }),
    );
    replaying.add(session);
    session.tell("Log.enable", {});
    session
      .send("Runtime.enable", {}, new Operation(0))
      .catch(() => {})
      .finally(() => replaying.delete(session));
  };
  const replaying = new Set<Session>();
  stops.push(page.frames.eachSession(page.browser.usualOperation(), follow));
  return () => stops.forEach((stop) => stop());
}

const requests: Source = (page) => page.network.listen((stage, exchange) => page.events.emit(stage, exchange));

function navigations(page: Page): Stop {
  return page.session.on(["Page.frameNavigated", "Page.navigatedWithinDocument"], ({ params }) => {
    const {
      id,
      url,
      name = "",
      urlFragment = "",
    } = "frame" in params ? params.frame : { id: params.frameId, url: params.url };
    page.events.emit("framenavigated", { url: url + urlFragment, name, isTop: id === page.targetId });
  });
}

const withSockets = new WeakSet<Session>();

function sockets(page: Page): Stop {
  if (!withSockets.has(page.session)) followSockets(page);
  withSockets.add(page.session);
  return () => {};
}

const SOURCES: Record<EventKind, Source> = {
  console: messages,
  pageerror: messages,
  request: requests,
  response: requests,
  requestfailed: requests,
  requestfinished: requests,
  dialog: (page) =>
    page.session.on(["Page.javascriptDialogOpening"], ({ params }) => page.events.emit("dialog", params)),
  download: (page) => page.browser.downloads.listen(page, (download) => page.events.emit("download", download)),
  filechooser: (page) => page.fileChoosers.listen((chooser) => page.events.emit("filechooser", chooser)),
  load: (page) => page.session.on(["Page.loadEventFired"], () => page.events.emit("load", undefined)),
  domcontentloaded: (page) =>
    page.session.on(["Page.domContentEventFired"], () => page.events.emit("domcontentloaded", undefined)),
  framenavigated: navigations,
  websocket: sockets,
  // The hub tells of these unasked.
  popup: () => () => {},
  close: () => () => {},
};

export const EVENT_KINDS = Object.keys(SOURCES) as EventKind[];

export class PageEvents {
  /** The popups that it has opened during this command. */
  readonly popups: PageRecord[] = [];
  /** A form's navigation has begun to wait for a person's approval. */
  onNavigationHeld: (() => void) | undefined;
  readonly #page: Page;
  readonly #listeners = new Map<Listener, EventKind>();
  readonly #running = new Map<Source, Stop>();

  constructor(page: Page) {
    this.#page = page;
  }

  has(kind: EventKind): boolean {
    return [...this.#listeners.values()].includes(kind);
  }

  /** The page must be attached. Returns the function that stops listening. */
  on<Kind extends EventKind>(kind: Kind, listener: (payload: Payloads[Kind]) => unknown): Stop {
    const own = (payload: Payloads[Kind]) => listener(payload);
    this.#listeners.set(own, kind);
    this.#runSources();
    return () => {
      this.#listeners.delete(own);
      this.#runSources();
    };
  }

  emit<Kind extends EventKind>(kind: Kind, payload: Payloads[Kind]): void {
    for (const [listener, wanted] of [...this.#listeners]) {
      const call = async () => listener(payload as never);
      if (wanted === kind) call().catch((error: unknown) => warnOfThrow(`a ${kind} listener`, error));
    }
  }

  /** Each new session needs the sources anew. */
  follow(session: Session): void {
    this.#running.clear();
    this.#runSources();
    // Only trying tells whether the tab has gone too.
    session.onLost(
      () =>
        this.#listeners.size > 0 &&
        this.#page.attach(this.#page.browser.usualOperation()).catch(() => this.#page.markClosed()),
    );
  }

  receive(event: TabEvent): void {
    if (event.kind === "requestPaused") this.#page.routes.receive(event.handler, event.paused, event.changes);
    if (event.kind === "navigationHeld") this.onNavigationHeld?.();
    if (event.kind !== "popup") return;
    const { browser } = this.#page;
    if (event.page.url !== "about:blank") browser.page(event.page.targetId).awaitedUrl = event.page.url;
    this.popups.push(event.page);
    browser.onPopup?.(event.page, this.#page);
    this.emit("popup", event.page);
  }

  /** The first event that `accepts` takes, which may take its time. Rejects when the tab or the browser goes. */
  async next<Kind extends EventKind>(
    kind: Kind,
    operation: Operation,
    what: string,
    accepts: (payload: Payloads[Kind]) => unknown = () => true,
  ): Promise<Payloads[Kind]> {
    const over = new AbortController();
    let stop: Stop | undefined;
    try {
      return await new Promise((resolve, reject) => {
        stop = this.on(kind, (payload) =>
          Promise.resolve()
            .then(() => accepts(payload))
            .then((isIt) => isIt && resolve(payload), reject),
        );
        const timedOut = () =>
          reject(new TimeoutError(`${what} timed out after ${operation.timeout} ms: no ${kind} came`));
        // A session may end though its tab stays. If the tab has gone too, attaching tells the listeners.
        const watch = (): Promise<void> =>
          this.#page.session
            .waitFor([], () => false, operation.until(over.signal))
            .then(timedOut, async (error: unknown) => {
              if (kind !== "close" || !(error instanceof TabClosedError)) throw error;
              await this.#page.attach(operation);
              return watch();
            });
        watch().catch((error: unknown) =>
          kind === "close" && error instanceof TabClosedError ? resolve(undefined as never) : reject(error),
        );
      });
    } finally {
      over.abort(ABANDONED);
      stop?.();
    }
  }

  #runSources(): void {
    const needed = new Set([...this.#listeners.values()].map((kind) => SOURCES[kind]));
    for (const [source, stop] of this.#running) {
      if (needed.has(source)) continue;
      this.#running.delete(source);
      stop();
    }
    for (const source of needed)
      if (!this.#running.has(source) && this.#page.isAttached) this.#running.set(source, source(this.#page));
  }
}
