// The one loop behind every wait. An attempt that fails waits in the page until something changes there.
import { isBrowserRefusal, isSessionGone, messageOf } from "../core.js";
import { type Deadline, sleep } from "./deadline.js";
import type { Attempt } from "./in-page/types.js";
import { currentSession, forgetSession, type Session } from "./session.js";

const DOCUMENT_GONE =
  /context was destroyed|Cannot find (default execution )?context|navigated or closed|find object with given id|Promise was collected|same JavaScript world/i;
const SESSION_DROPPED = /session was detached|the tab was closed/;
const BETWEEN_DOCUMENTS_MS = 5;

export function isTimeout(error: unknown): boolean {
  return messageOf(error).startsWith("CDP request timed out");
}

export function isDocumentGone(error: unknown): boolean {
  return isBrowserRefusal(error) && DOCUMENT_GONE.test(error.message);
}

export function isSessionLost(error: unknown): boolean {
  return isSessionGone(error) || SESSION_DROPPED.test(messageOf(error));
}

/** Returns the first success, or at the deadline the last reason. `attempt` must be safe to repeat. */
export async function poll<T>(
  deadline: Deadline,
  attempt: (page: Session) => Promise<Attempt<T>>,
): Promise<Attempt<T>> {
  let page = await currentSession();
  let last: Attempt<T> = { waiting: "the page did not answer" };
  do {
    try {
      await page.expectNoDialog();
      last = await attempt(page.within(deadline));
      if (!("waiting" in last)) break;
    } catch (error) {
      if (isDocumentGone(error)) await sleep(BETWEEN_DOCUMENTS_MS);
      else if (isSessionLost(error)) page = await reattach(page);
      else if (isTimeout(error)) await page.expectNoDialog();
      else throw error;
    }
  } while (deadline.left > 0);
  return last;
}

async function reattach(lost: Session): Promise<Session> {
  forgetSession(lost);
  const page = await currentSession();
  if (page.targetId !== lost.targetId) throw new Error("the tab was closed");
  return page;
}
