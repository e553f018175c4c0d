import { TimeoutError } from "../cdp/errors.js";
import { ABANDONED, type Operation, settledWithin } from "../cdp/operation.js";
import { type Event, type Session, unlessRefused } from "../cdp/session.js";
import { expectOneOf, isBrowserRefusal, quote } from "../core.js";
import { pageStatus } from "../injected/page.js";
import type { Page } from "./page.js";
import { runAlone } from "./world.js";

export const LOAD_STATES = ["load", "domcontentloaded", "networkidle"] as const;
export type LoadState = (typeof LOAD_STATES)[number];
export type WaitUntil = LoadState | "commit";

export interface Navigation {
  frameId?: string;
  loaderId?: string;
  errorText?: string;
  /** The answer was a file to save, so the tab stays where it was. */
  isDownload?: boolean;
}

export interface Arrival {
  navigation: Navigation;
  committed: boolean;
  loaded: boolean;
  /** Of the last document's HTTP response. */
  status?: number;
  /** Whether the page had asked to stay. */
  wasPrompted: boolean;
}

export interface Journey {
  until: WaitUntil;
  /** How to answer a page that asks to stay, because it has unsaved changes. */
  discardsDraft: boolean;
}

type Start = (session: Session, operation: Operation) => Promise<Navigation | void>;

const FOLLOWED = [
  "Page.frameNavigated", "Page.navigatedWithinDocument", "Page.javascriptDialogOpening", "Page.loadEventFired",
  "Page.domContentEventFired", "Page.frameStoppedLoading", "Network.responseReceived",
] as const; // prettier-ignore
/** How long a page has to answer before its load is stopped, and then before its script is. */
const STOP_LOADING_AFTER_MS = 150;
const INTERRUPT_AFTER_MS = 1500;
const INTERRUPT_EVERY_MS = 100;
const RESPONSE_EVENT_MS = 200;

export function expectWaitUntil(value: unknown = "load"): WaitUntil {
  return expectOneOf("waitUntil", value, [...LOAD_STATES, "commit"]);
}

export async function goto(
  page: Page,
  url: string,
  referrer: string | undefined,
  journey: Journey,
  operation: Operation,
): Promise<Arrival> {
  const params = { url, referrer, referrerPolicy: referrer === undefined ? undefined : ("unsafeUrl" as const) };
  try {
    return await navigate(
      page,
      (session, bounded) => session.send("Page.navigate", params, bounded),
      journey,
      operation,
    );
  } catch (error) {
    if (!isBrowserRefusal(error) || URL.canParse(url)) throw error;
    throw new Error(`cannot open ${quote(url)}: it is not a whole URL, such as https://example.com/`, { cause: error });
  }
}

export function reload(page: Page, ignoreCache: boolean, journey: Journey, operation: Operation): Promise<Arrival> {
  return navigate(
    page,
    async (session, bounded) => void (await session.send("Page.reload", { ignoreCache }, bounded)),
    journey,
    operation,
  );
}

/** Null when the history has no such entry. */
export async function goInHistory(
  page: Page,
  step: -1 | 1,
  journey: Journey,
  operation: Operation,
): Promise<Arrival | null> {
  const { entries, currentIndex } = await (
    await page.attach(operation)
  ).send("Page.getNavigationHistory", {}, operation);
  const entry = entries[currentIndex + step];
  if (!entry) return null;
  return navigate(
    page,
    async (session, bounded) =>
      void (await session.send("Page.navigateToHistoryEntry", { entryId: entry.id }, bounded)),
    journey,
    operation,
  );
}

async function navigate(page: Page, start: Start, journey: Journey, operation: Operation): Promise<Arrival> {
  const { until } = journey;
  const session = await page.attach(operation);
  page.awaitedUrl = undefined;
  const stopInterrupting = await recover(page, operation);
  page.network.enable();
  const load = new Load(page, journey, stopInterrupting);
  const stop = session.on(FOLLOWED, (event) => load.follow(event));
  let navigation: Navigation | void = undefined;
  let loaded = false;
  try {
    navigation = await start(session, operation);
    const isWithinDocument = navigation !== undefined && !navigation.errorText && !navigation.loaderId;
    if (isWithinDocument) load.arrive();
    if (navigation?.errorText) await load.awaitStatus(navigation.errorText, operation);
    else loaded = (await load.finishes(navigation?.loaderId, operation)) && until !== "commit";
    // Otherwise a look would still tell of the prompt as open.
    if (load.wasPrompted && !journey.discardsDraft && page.dialog)
      await session.waitFor(["Page.javascriptDialogClosed"], () => !page.dialog, operation.atMost(RESPONSE_EVENT_MS));
    loaded &&= until !== "networkidle" || (await page.network.becomesIdle(operation));
  } catch (error) {
    if (!(error instanceof TimeoutError)) throw error;
  } finally {
    stop();
    stopInterrupting();
  }
  const { status, wasPrompted, committed } = load;
  return { navigation: navigation ?? {}, committed, loaded, status, wasPrompted };
}

/** Frees a tab from a prompt, a silent server or an endless loop. Returns what to call once it has been left. */
async function recover(page: Page, operation: Operation): Promise<() => void> {
  const { session } = page;
  if (page.dialog) await page.answerDialog(false, undefined, operation).catch(unlessRefused);
  const abandoned = new AbortController();
  const answer = session
    .send("Runtime.evaluate", { expression: "0" }, operation.until(abandoned.signal))
    .catch(() => {});
  let interrupting: NodeJS.Timeout | undefined;
  const answersWithin = (ms: number) =>
    settledWithin(
      page.untilDialog(operation, () => answer),
      ms,
    );
  if (!(await answersWithin(STOP_LOADING_AFTER_MS))) {
    session.tell("Page.stopLoading", {});
    if (!page.dialog && !(await answersWithin(Math.min(INTERRUPT_AFTER_MS, operation.left / 3)))) {
      // Again and again, since a timer may start the loop anew.
      interrupting = setInterval(() => session.tell("Runtime.terminateExecution", {}), INTERRUPT_EVERY_MS);
      await answersWithin(operation.left / 2);
    }
  }
  abandoned.abort(ABANDONED);
  return () => clearInterval(interrupting);
}

/** Follows the top frame through redirects: only the last document's load counts. */
class Load {
  status: number | undefined;
  committed = false;
  wasPrompted = false;
  readonly #loaders = new Set<string>();
  readonly #page: Page;
  readonly #journey: Journey;
  readonly #onLeaving: () => void;
  #isLoaded = false;
  #hasResponse = false;

  constructor(page: Page, journey: Journey, onLeaving: () => void) {
    this.#page = page;
    this.#journey = journey;
    this.#onLeaving = onLeaving;
  }

  follow({ method, params }: Event<(typeof FOLLOWED)[number]>): void {
    const top = this.#page.targetId;
    if (method === "Page.frameNavigated" && !params.frame.parentId) {
      this.#onLeaving();
      this.#loaders.add(params.frame.loaderId);
      this.committed = true;
      this.#hasResponse = /^https?:/.test(params.frame.url);
      this.#isLoaded = this.#journey.until === "commit" || params.type === "BackForwardCacheRestore";
    } else if (method === "Page.navigatedWithinDocument" && params.frameId === top && this.#loaders.size === 0) {
      this.arrive();
    } else if (method === "Network.responseReceived" && params.type === "Document" && params.frameId === top) {
      this.status = /^https?:/.test(params.response.url) ? params.response.status : undefined;
    } else if (method === "Page.javascriptDialogOpening" && params.type === "beforeunload") {
      this.wasPrompted = true;
      this.#page.session.tell("Page.handleJavaScriptDialog", { accept: this.#journey.discardsDraft });
    } else if (
      method === "Page.loadEventFired" ||
      (method === "Page.domContentEventFired" && this.#journey.until === "domcontentloaded") ||
      (method === "Page.frameStoppedLoading" && params.frameId === top)
    ) {
      this.#isLoaded = true;
    }
  }

  arrive(): void {
    this.committed = this.#isLoaded = true;
  }

  /** Without a `loaderId`, any arrival will do. False too when a dialog holds the load up. */
  async finishes(loaderId: string | undefined, operation: Operation): Promise<boolean> {
    const page = this.#page;
    const staysPut = () => this.wasPrompted && !this.#journey.discardsDraft;
    const isDone = () => staysPut() || (this.#isLoaded && (loaderId ? this.#loaders.has(loaderId) : this.committed));
    while (!isDone()) {
      const isStuck = page.dialog
        ? await page.lastingDialog()
        : !(await page.session.waitFor(FOLLOWED, () => isDone() || page.dialog, operation));
      if (isStuck) return false;
    }
    if (this.#hasResponse) await this.awaitStatus(undefined, operation);
    return !staysPut();
  }

  /** The response's event comes by another session, and may be a little behind. */
  async awaitStatus(errorText: string | undefined, operation: Operation): Promise<void> {
    if (this.status !== undefined || (errorText && !errorText.includes("HTTP_RESPONSE_CODE"))) return;
    await this.#page.session.waitFor(
      ["Network.responseReceived"],
      () => this.status,
      operation.atMost(RESPONSE_EVENT_MS),
    );
  }
}

/** Waits until the page is at an accepted URL, and then until it has loaded that far. */
export async function reach(
  page: Page,
  until: WaitUntil,
  operation: Operation,
  accepts: (url: string) => unknown = () => true,
  idleMs?: number,
): Promise<boolean> {
  let isThere = false;
  const outcome = await page.poll(operation, async (bounded) => {
    page.network.enable();
    const { url, parsed, loaded } = await runAlone(page.frames.top, pageStatus, bounded);
    // A new tab shows a blank page, fully loaded, until its own arrives.
    if (url === "about:blank" && page.awaitedUrl !== undefined) return { waiting: "its first page has not arrived" };
    page.awaitedUrl = undefined;
    isThere ||= Boolean(await accepts(url));
    if (!isThere) return { waiting: `the page is at ${quote(url)}` };
    return until === "commit" || (until === "domcontentloaded" ? parsed : loaded)
      ? { value: null }
      : { waiting: "the page is still loading" };
  });
  return outcome !== undefined && (until !== "networkidle" || page.network.becomesIdle(operation, idleMs));
}
