import { type CdpEvent, isSessionGone, type Loose, messageOf } from "../core.js";
import { Deadline } from "./deadline.js";
import { runtime, sendToPage, state } from "./host.js";

/** Even the last try before a deadline gets this long for its answer. */
const SHORTEST_COMMAND_MS = 1000;
const USUAL_COMMAND_MS = 15_000;
/** Time for a listener of the script's own to answer a dialog. */
const DIALOG_GRACE_MS = 300;
export const DIALOG_OPENING = "Page.javascriptDialogOpening";
const CRASHED = "Inspector.targetCrashed";
const DETACHED = "Target.detachedFromTarget";

/** A CDP session on a tab or a frame. With a deadline, its commands give up then. */
export class Session {
  constructor(
    readonly id: string,
    readonly targetId: string,
    readonly deadline?: Deadline,
  ) {}

  within(deadline: Deadline | undefined): Session {
    return new Session(this.id, this.targetId, deadline);
  }

  async send(method: string, params?: object, signal?: AbortSignal): Promise<Loose> {
    const timeoutMs = this.deadline
      ? Math.max(this.deadline.left, SHORTEST_COMMAND_MS)
      : Math.max(state().defaultTimeout ?? 0, USUAL_COMMAND_MS);
    return (await sendToPage({ method, params, sessionId: this.id, timeoutMs, signal })).result;
  }

  /** Sends without waiting, so that no timer keeps Node alive for the answer. */
  tell(method: string, params?: object): void {
    const answer = new AbortController();
    this.send(method, params, answer.signal).catch(() => {});
    answer.abort(null);
  }

  get dialog(): Record<string, Loose> | null {
    return runtime.pendingDialog(this.id);
  }

  /** Whether `isAwaited` accepts an event in time. Rejects when the tab or the browser goes. */
  watch(methods: string[], isAwaited: (event: CdpEvent) => unknown, deadline: Deadline, signal?: AbortSignal) {
    const predicate = (event: CdpEvent) => {
      if (event.method === DETACHED && event.params.sessionId === this.id) throw new Error("the tab was closed");
      const isOurs = event.sessionId === this.id || event.method.startsWith("Browser.");
      if (isOurs && event.method === CRASHED) throw new Error("the tab has crashed");
      return isOurs && event.method !== DETACHED && isAwaited(event);
    };
    const seen = runtime.waitForBrowserEvent(
      { method: [...methods, CRASHED, DETACHED], signal, predicate },
      deadline.left,
    );
    const outcome = seen.then(
      () => true,
      (error: unknown) => {
        if (signal?.aborted || messageOf(error).startsWith("page.waitForEvent timed out")) return false;
        throw error;
      },
    );
    // The caller may be busy with the command that causes the event.
    outcome.catch(() => {});
    return outcome;
  }

  /** The dialog that blocks the page, if it is still open after a moment. */
  async lastingDialog(signal?: AbortSignal): Promise<Record<string, Loose> | null> {
    if (!this.dialog) return null;
    await this.watch(["Page.javascriptDialogClosed"], () => true, new Deadline({ timeout: DIALOG_GRACE_MS }), signal);
    return this.dialog;
  }

  async expectNoDialog(): Promise<void> {
    const dialog = await this.lastingDialog();
    if (!dialog) return;
    throw new Error(
      `a JavaScript ${dialog.type} dialog is open and blocks the page: ${JSON.stringify(dialog.message)}. ` +
        "Answer it with `await cdp('Page.handleJavaScriptDialog', { accept: true })`.",
    );
  }

  /** Gives up on `work` when a dialog opens: the page answers nothing until that is closed. */
  async untilDialog<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    const blocked = new AbortController();
    const unsubscribe = runtime.subscribeBrowserEvent(DIALOG_OPENING, this.id, () => blocked.abort(null));
    try {
      return await work(blocked.signal);
    } catch (error) {
      if (!blocked.signal.aborted) throw error;
      return undefined;
    } finally {
      unsubscribe();
    }
  }
}

const preparations = new Set<Promise<unknown>>();

/** Holds later helper calls back until a wait is ready, so that it cannot miss what they cause. */
export function prepare<T>(work: (page: Session) => Promise<T>): Promise<T> {
  const done = retryingOnce(attach, work);
  const over: Promise<unknown> = done.catch(() => {}).finally(() => preparations.delete(over));
  preparations.add(over);
  return done;
}

export function prepared(): Promise<unknown> | undefined {
  return preparations.size > 0 ? Promise.all(preparations) : undefined;
}

export async function currentSession(): Promise<Session> {
  await prepared();
  return attach();
}

/** For work that has no effect when its session turns out to be gone: it then runs again on a new one. */
export function onPage<T>(work: (page: Session) => Promise<T>): Promise<T> {
  return retryingOnce(currentSession, work);
}

/** Like `onPage`, but fails at once while a dialog blocks the page. */
export function onUnblockedPage<T>(work: (page: Session) => Promise<T>): Promise<T> {
  return onPage(async (page) => {
    await page.expectNoDialog();
    return work(page);
  });
}

export function forgetSession(page: Session): void {
  if (state().sessionId === page.id) runtime.invalidateSession();
}

async function attach(): Promise<Session> {
  const id = await runtime.ensureSession();
  return new Session(id, state().sessionTargetId ?? "");
}

async function retryingOnce<T>(open: () => Promise<Session>, work: (page: Session) => Promise<T>): Promise<T> {
  const page = await open();
  try {
    return await work(page);
  } catch (error) {
    if (!isSessionGone(error)) throw error;
    forgetSession(page);
    return work(await open());
  }
}
