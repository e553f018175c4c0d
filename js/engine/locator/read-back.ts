// Reads a field after input, since a page may take a moment to accept a value or to undo it.
import { DocumentGoneError, SessionLostError } from "../../cdp/errors.js";
import { Operation, settledWithin, sleep } from "../../cdp/operation.js";
import { expectBoolean } from "../../core.js";
import type { World } from "../world.js";
import { refuse, type Subject } from "./act.js";

export interface VerifyOptions {
  /** False accepts whatever the page makes of the value. */
  verify?: boolean;
}

/** Null says that the field has left the page. */
type Read<T> = (operation: Operation) => Promise<T | null>;

/** A framework may take this long to show a new value. */
const SHOWING_MS = 1000;
const LOOK_EVERY_MS = 20;

export function verifies({ verify = true }: VerifyOptions): boolean {
  return expectBoolean("verify", verify);
}

export function didNotTake(verb: string, subject: Subject, reason: string): Error {
  return refuse(verb, subject, `${reason}. To go on whatever it holds, pass { verify: false } in a script`);
}

/** A page that has left has taken the input. */
export function unlessGone<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (error instanceof DocumentGoneError || error instanceof SessionLostError) return undefined;
    throw error;
  });
}

/** Undefined when the page cannot tell: it has left or is leaving, or a dialog blocks it. */
async function ask<T>({ page }: Subject, read: (operation: Operation) => Promise<T>): Promise<T | undefined> {
  if (page.dialog) return undefined;
  const answer = unlessGone(page.untilDialog(page.browser.usualOperation(), read));
  return (await settledWithin(answer, SHOWING_MS))?.value;
}

/** Reads until the field is right or has had its time, and returns the last reading. */
export async function readPatiently<T>(
  subject: Subject,
  read: Read<T>,
  isRight: (held: T) => boolean,
): Promise<T | null | undefined> {
  for (const wait = new Operation(SHOWING_MS); ; await sleep(LOOK_EVERY_MS)) {
    const held = await ask(subject, read);
    if (held === undefined || held === null || isRight(held) || wait.left === 0) return held;
  }
}

/** What a select or a checkbox holds once the page has had the chance to set it back. */
export async function lastingChoice<T>(
  subject: Subject,
  world: World,
  read: Read<T>,
  isRight: (held: T) => boolean,
): Promise<T | null | undefined> {
  await ask(subject, (operation) => world.awaitReaction(2, operation));
  return readPatiently(subject, read, isRight);
}
