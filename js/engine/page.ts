import {
  BusyFrameError,
  type Dialog,
  DialogError,
  DocumentGoneError,
  OutOfTimeError,
  SessionLostError,
  TabClosedError,
  TimeoutError,
} from "../cdp/errors.js";
import { ABANDONED, Operation, settledWithin, sleep, TRIES_ONCE } from "../cdp/operation.js";
import { Session } from "../cdp/session.js";
import { isObject, printable } from "../core.js";
import type { Attempt } from "../injected/types.js";
import { isSensitiveName } from "../sensitive.js";
import type { Browser } from "./browser.js";
import { PageEvents } from "./events.js";
import { FileChoosers } from "./file-choosers.js";
import { Frames } from "./frames.js";
import { Keyboard } from "./input/keyboard.js";
import { Mouse } from "./input/mouse.js";
import { Network } from "./network.js";
import { Routes } from "./routes.js";
import type { Recording } from "./screencast.js";
import { recorded } from "./recording.js";
import { noteFields } from "./secrets.js";
import type { Element } from "./world.js";

/** A stuck page never answers `Page.enable`, and must still be reachable by what can recover it. */
const ENABLE_TIMEOUT_MS = 250;
/** Time for a listener of the script's own to answer a dialog. */
const DIALOG_GRACE_MS = 300;
const LISTENER_GRACE_MS = 3000;
const PAUSES_MS = [5, 10, 15, 20, 30, 40, 50];
const SILENT =
  "the page did not answer: it is busy, or still waits for its server. goto() or reload() recovers the tab";

/** One tab, for life, with one session on it. */
export class Page {
  readonly browser: Browser;
  readonly targetId: string;
  readonly keyboard: Keyboard = new Keyboard(this);
  readonly mouse: Mouse = new Mouse(this);
  readonly events: PageEvents = new PageEvents(this);
  readonly network: Network = new Network(this);
  readonly routes: Routes = new Routes(this);
  readonly fileChoosers: FileChoosers = new FileChoosers(this);
  /** How often this script has added each init script. */
  readonly initScripts = new Map<string, number>();
  recording: Recording | undefined;
  /** What it was opened to show, while it may still be blank. */
  awaitedUrl: string | undefined;
  /** This script has given it input, and so knows of what may be unsaved. */
  hasHadInput = false;
  /** What the last locator call has acted on. */
  lastTarget: Element | undefined;
  #frames: Frames | undefined;
  #attaching: Promise<Session> | undefined;
  #isClosed = false;

  constructor(browser: Browser, targetId: string) {
    this.browser = browser;
    this.targetId = targetId;
  }

  get isAttached(): boolean {
    return this.#frames?.top.session.isLost === false;
  }

  get dialog(): Dialog | null {
    return this.#frames ? (this.browser.connection.runtime.pendingDialog(this.session.id) as Dialog | null) : null;
  }

  /** This and `session` are there once `attach` has returned. */
  get frames(): Frames {
    if (!this.#frames) throw new TabClosedError();
    return this.#frames;
  }

  get session(): Session {
    return this.frames.top.session;
  }

  attach(operation: Operation): Promise<Session> {
    if (this.#isClosed) return Promise.reject(new TabClosedError());
    if (this.isAttached && !this.#attaching) return Promise.resolve(this.session);
    return operation.race((this.#attaching ??= this.#open(operation).finally(() => (this.#attaching = undefined))));
  }

  /** Goes on in the session of an earlier command's page, and takes nothing else from that. */
  takeSessionOf(earlier: Page): void {
    this.#follow(new Session(this.browser.connection, earlier.session.id));
    this.frames.top.takeWorldOf(earlier.frames.top);
  }

  #follow(session: Session): void {
    this.#frames = new Frames(session, this.targetId, this.browser.world);
    this.events.follow(session);
  }

  async #open(operation: Operation): Promise<Session> {
    const session = await this.browser.attach(this.targetId, operation).catch((error: unknown) => {
      if (error instanceof TabClosedError) this.markClosed();
      throw error;
    });
    this.#follow(session);
    const abandoned = new AbortController();
    await settledWithin(
      session.send("Page.enable", { enableFileChooserOpenedEvent: true }, operation.until(abandoned.signal)),
      ENABLE_TIMEOUT_MS,
    );
    abandoned.abort(ABANDONED);
    return session;
  }

  /** Asks the hub, since a failure may come before the news that the tab has closed. */
  async hasClosed(): Promise<boolean> {
    await this.browser.hub?.ask("describePage", { target: this.targetId }).catch((error: unknown) => {
      if (isObject(error) && error.error_code === "EGO_WEB_CONTENTS_UNAVAILABLE") this.markClosed();
    });
    return this.#isClosed;
  }

  markClosed(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.browser.forget(this);
    this.routes.forgetHandlers();
    this.events.emit("close", undefined);
  }

  /** The dialog that blocks the page, if it is still open after a moment. */
  async lastingDialog(): Promise<Dialog | null> {
    const grace = new Operation(this.events.has("dialog") ? LISTENER_GRACE_MS : DIALOG_GRACE_MS);
    if (this.dialog) await this.session.waitFor(["Page.javascriptDialogClosed"], () => true, grace);
    return this.dialog;
  }

  async expectNoDialog(): Promise<void> {
    const dialog = this.dialog && (await this.lastingDialog());
    if (dialog) throw new DialogError(dialog);
  }

  async answerDialog(accept: boolean, promptText: string | undefined, operation: Operation): Promise<void> {
    const session = await this.attach(operation);
    if (!this.dialog) throw new Error("no dialog is open in this tab");
    const text = promptText ?? (accept ? this.dialog.defaultPrompt : undefined);
    const isSecret = isSensitiveName(this.dialog.message);
    if (isSecret && promptText) noteFields(this, [["", promptText]]);
    const value = accept && promptText && isSecret ? "[hidden]" : promptText;
    await recorded(this, { call: accept ? "acceptDialog" : "dismissDialog", value }, () =>
      session.send("Page.handleJavaScriptDialog", { accept, promptText: text }, operation),
    );
  }

  /** Gives up on `work` when a dialog opens: the page answers nothing until that is closed. */
  async untilDialog<T>(operation: Operation, work: (operation: Operation) => Promise<T>): Promise<T | undefined> {
    const blocked = new AbortController();
    const stop = this.session.on(["Page.javascriptDialogOpening"], () => blocked.abort(ABANDONED));
    try {
      return await work(operation.until(blocked.signal));
    } catch (error) {
      if (!blocked.signal.aborted) throw error;
      return undefined;
    } finally {
      stop();
    }
  }

  /** Runs `work`, which may have effects, once. Only a command that is known not to have run is sent again. */
  async once<T>(operation: Operation, work: (session: Session) => Promise<T>): Promise<T> {
    const run = async () => {
      const session = await this.attach(operation);
      await this.expectNoDialog();
      return work(session);
    };
    try {
      return await run();
    } catch (error) {
      if (error instanceof SessionLostError && !error.mayHaveRun) return run();
      if (error instanceof OutOfTimeError) throw await this.explain(error, operation, "the call");
      throw error instanceof TimeoutError && !error.isExplained
        ? await this.timeoutError(operation, `${error.message}: it`)
        : error;
    }
  }

  /** The one loop behind every wait: the first success, or undefined at the deadline. `attempt` must be safe to repeat. */
  async poll<T>(
    operation: Operation,
    attempt: (operation: Operation) => Promise<Attempt<T>>,
  ): Promise<{ value: T } | undefined> {
    for (let round = 0; ; round++) {
      let isStale = false;
      try {
        await this.attach(operation);
        await this.expectNoDialog();
        const outcome = await this.untilDialog(operation, attempt);
        if (outcome && "value" in outcome) return outcome;
        operation.waitingFor = outcome?.waiting ?? operation.waitingFor;
        if (!outcome) await this.expectNoDialog();
      } catch (error) {
        isStale = error instanceof DocumentGoneError || error instanceof SessionLostError;
        if (error instanceof BusyFrameError) operation.waitingFor = error.message;
        else if (error instanceof TimeoutError) operation.waitingFor = undefined;
        else if (!isStale) throw error;
      }
      // Finding that a handle was of an earlier document is not yet a try.
      if (isStale && round < 2) continue;
      if (operation.left === 0) return undefined;
      await sleep(Math.min(PAUSES_MS[round] ?? (PAUSES_MS.at(-1) as number), operation.left));
    }
  }

  /** Reads again if the page navigates meanwhile. */
  async read<T>(operation: Operation, read: (operation: Operation) => Promise<T>): Promise<T> {
    const outcome = await this.poll(operation, async (bounded) => ({ value: await read(bounded) }));
    if (!outcome) throw await this.timeoutError(operation, "reading the page");
    return outcome.value;
  }

  /** `what` timed out, with the cause. */
  async timeoutError(operation: Operation, what: string, more = ""): Promise<TimeoutError> {
    const blocked = this.dialog && new DialogError(this.dialog).message;
    const diagnosis = () => this.browser.hub?.ask("diagnose", { target: this.targetId });
    const cause = blocked ?? operation.waitingFor ?? (await diagnosis()) ?? SILENT;
    const earlier = operation.earlierReasons.map((reason) => `\n  ${printable(reason)}`).join("");
    return new TimeoutError(
      `${what} timed out after ${operation.timeout} ms, because ${printable(cause, true)}${more}` +
        (operation.timeout === 0 ? `\n${TRIES_ONCE}` : "") +
        (earlier && `\nEarlier it waited because:${earlier}`),
      true,
    );
  }

  /** For a timeout in the middle of work that has effects. */
  explain(error: TimeoutError, operation: Operation, what: string): Promise<TimeoutError> {
    const isSlow = error instanceof OutOfTimeError;
    operation.waitingFor = isSlow ? error.message : undefined;
    return this.timeoutError(operation, what, isSlow ? "" : ". The action may have taken effect");
  }
}
