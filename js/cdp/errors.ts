import { printable, quote } from "../core.js";

/** A deadline has passed. Dialects that answer false on a timeout catch this. */
export class TimeoutError extends Error {
  override name = "TimeoutError";
  /** Whether its message names the cause already. */
  readonly isExplained: boolean;

  constructor(message: string, isExplained = false) {
    super(message);
    this.isExplained = isExplained;
  }
}

/** The page did answer, but the work took longer than its timeout. The message says how far it came. */
export class OutOfTimeError extends TimeoutError {}

/** What a frame holds is unknown, which is not the same as nothing. */
export class BusyFrameError extends TimeoutError {
  constructor() {
    super("a frame of the page is busy, and what it holds is unknown");
  }
}

export class TabClosedError extends Error {
  constructor(options?: ErrorOptions) {
    super("the tab was closed", options);
  }
}

/** The session is gone, though its tab may not be. */
export class SessionLostError extends TabClosedError {
  /** False when the command is known not to have run. */
  readonly mayHaveRun: boolean;

  constructor(mayHaveRun: boolean) {
    super();
    this.mayHaveRun = mayHaveRun;
  }
}

/** The page has navigated, or the frame has gone, since the command was made. */
export class DocumentGoneError extends Error {}

export interface Dialog {
  type: string;
  message: string;
  url?: string;
  defaultPrompt?: string;
}

export class DialogError extends Error {
  readonly code = "EGO_PAGE_DIALOG_OPENED";

  constructor({ type, message }: Dialog) {
    super(
      `a JavaScript ${type} dialog is open and blocks the page: ${quote(message)}. Answer it with ` +
        "`await page.acceptDialog()` or `dismissDialog()`, which send Page.handleJavaScriptDialog.",
    );
  }
}

/** What a page's code threw. Its lines are indented, so that none can pass for one of ours. */
export class PageThrewError extends Error {
  constructor(thrown: string) {
    super(`the page threw ${printable(thrown, true).replace(/\n(?! {4}at )/g, "\n  | ")}`);
  }
}
