// Tells the addon which call the script is in, so that a run that is stopped at its deadline can name it.
import { addon } from "../core.js";

/** Most calls are over by then, and cost nothing here but a timer. */
const LONG_CALL_MS = 20;

const longCalls = new Set<{ words: string }>();

function publish(): void {
  addon().setPendingCall([...longCalls].at(-1)?.words ?? null);
}

/** Returns the function to call when the call has ended. */
export function notePending(describe: () => string): () => void {
  const call = { words: "" };
  const timer = setTimeout(() => {
    call.words = describe();
    longCalls.add(call);
    publish();
  }, LONG_CALL_MS).unref();
  return () => {
    clearTimeout(timer);
    if (longCalls.delete(call)) publish();
  };
}
