import { isObject, messageOf } from "../arguments.js";
import { markHardStop } from "../sink/default-sink.js";
import type { HostFailure } from "./types.js";

const GUIDANCE = new Map([
  [
    "EGO_TASK_SPACE_USER_IN_CONTROL",
    "The user has control of this task space. Stop here and do not retry: tell the user, and wait.\n" +
      "Once they say that you may go on, start your next script with `await taskSpaces.takeOver(space)`,\n" +
      "where `space` is the task space's name or id.",
  ],
  [
    "EGO_TASK_SPACE_INACTIVE",
    "This task space belongs to the user. Stop here and do not retry: tell the user, and wait.\n" +
      "Once they say that you may go on, start your next script with `await taskSpaces.claim(space)`,\n" +
      "where `space` is the task space's name or id.",
  ],
]);

const SLEPT_THROUGH =
  "The user took control of this task space while this script slept, and has given it back.\n" +
  "The page may be another now, so the script was stopped. Look at the page before you go on.";

let deferred: { guidance?: string } | undefined;

function endDeferral(isControlBack: boolean): void {
  const guidance = deferred?.guidance;
  deferred = undefined;
  process.off("exit", markDeferred);
  if (guidance && !isControlBack) markHardStop(guidance);
}

function markDeferred(): void {
  endDeferral(false);
}

/** While a script waits for control, a refusal is marked only if the control never comes back. */
export function deferHardStop(): typeof endDeferral {
  if (!deferred) process.prependOnceListener("exit", markDeferred);
  deferred ??= {};
  return endDeferral;
}

/** Whether the user has taken the browser back, by the error's `error_code`. */
export function isHardStop(error: unknown): boolean {
  return isObject(error) && GUIDANCE.has(error.error_code as string);
}

/** Marks a hard stop as it builds one, so that a script cannot swallow the guidance. */
export function buildError({ error, error_code }: HostFailure): Error {
  const isOver = GUIDANCE.has(error_code ?? "") && messageOf(error).includes("while this script slept");
  const guidance = isOver ? SLEPT_THROUGH : GUIDANCE.get(error_code ?? "");
  if (guidance && deferred) deferred.guidance ??= guidance;
  else if (guidance) markHardStop(guidance);
  const built = guidance ? new Error(guidance, { cause: error }) : new Error(messageOf(error));
  return error_code === undefined ? built : Object.assign(built, { error_code });
}

/** Whether a host's result is its way to fail. */
export function isFailure(result: unknown): result is HostFailure {
  return isObject(result) && result.error != null;
}

export function warnOfThrow(who: string, error: unknown): void {
  process.emitWarning(`${who} threw: ${messageOf(error)}`, "EgoNativeWarning");
}
