import { isObject } from "../../core.js";

const CODE = "EGO_PAGE_DIALOG_OPENED";

/** A dialog is open, so the command cannot finish until someone answers it. */
export class PageDialogOpenedError extends Error {
  override readonly name = "PageDialogOpenedError";
  readonly code = CODE;
  readonly method: string;
  readonly sessionId: string;
  readonly dialog: Record<string, unknown>;

  constructor(method: string, sessionId: string, dialog: Record<string, unknown>) {
    super(`${method} is blocked by an open JavaScript dialog; handle the dialog first`);
    this.method = method;
    this.sessionId = sessionId;
    this.dialog = { ...dialog };
  }
}

export function isPageDialogOpenedError(error: unknown): error is PageDialogOpenedError {
  return isObject(error) && error.code === CODE;
}

export function isBlockedByDialogs(method: string): boolean {
  return /^(Input\.|Runtime\.|DOM\.setFileInputFiles$|Page\.navigate$)/.test(method);
}
