// Knows which requests are open. It starts with the first navigation or input, since a later
// wait for `networkidle` could not learn of the requests that these began.
import type { CdpEvent } from "../../core.js";
import type { Deadline } from "../deadline.js";
import { runtime, subscribeToEach } from "../host.js";
import type { Session } from "../session.js";

const IDLE_MS = 500;
export const REQUEST_SENT = "Network.requestWillBeSent";
export const REQUEST_ENDINGS = ["Network.loadingFinished", "Network.loadingFailed"];
const FOLLOWED = [REQUEST_SENT, ...REQUEST_ENDINGS, "Page.frameNavigated", "Page.frameDetached"];

const bySession = new Map<string, Traffic>();

export function trafficOf(page: Session): Traffic {
  let traffic = bySession.get(page.id);
  if (!traffic) bySession.set(page.id, (traffic = new Traffic(page.within(undefined))));
  return traffic;
}

class Traffic {
  readonly #page: Session;
  readonly #open = new Map<string, { loaderId: string; frameId: string }>();

  constructor(page: Session) {
    this.#page = page;
    const stopFollowing = subscribeToEach(FOLLOWED, page.id, (event) => this.#follow(event));
    const stopWatching = runtime.subscribeBrowserEvent("Target.detachedFromTarget", undefined, ({ params }) => {
      if (params.sessionId !== page.id) return;
      bySession.delete(page.id);
      stopFollowing();
      stopWatching();
    });
    page.tell("Network.enable");
  }

  async becomesIdle(deadline: Deadline, idleMs = IDLE_MS): Promise<boolean> {
    const isBusy = () => this.#open.size > 0;
    for (;;) {
      if (isBusy() && !(await this.#page.watch(FOLLOWED, () => !isBusy(), deadline))) return false;
      const hasTime = deadline.left >= idleMs;
      if (!isBusy() && !(await this.#page.watch([REQUEST_SENT], isBusy, deadline.atMost(idleMs)))) return hasTime;
    }
  }

  #follow({ method, params }: CdpEvent): void {
    const { requestId, loaderId, frameId, frame, type } = params;
    if (method === REQUEST_SENT) {
      // A stream never ends, and a worker's script ends in another session.
      if (loaderId && type !== "EventSource") this.#open.set(requestId, { loaderId, frameId });
    } else if (requestId) {
      this.#open.delete(requestId);
    } else {
      // The end of a request is not always announced once its document has gone.
      for (const [id, request] of this.#open) {
        if (frame ? !frame.parentId && request.loaderId !== frame.loaderId : request.frameId === frameId)
          this.#open.delete(id);
      }
    }
  }
}
