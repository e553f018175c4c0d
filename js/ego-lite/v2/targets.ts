// What is known of each target: its session, its place among the frames, and what is open in it.
import type { EventBuffer } from "../../native/binding.js";
import type { Interception } from "./file-chooser.js";

/** Ends with the session. */
export interface Attachment {
  sessionId: string;
  checkedAt: number;
  hasPageEvents?: boolean;
  hasNetworkEvents?: boolean;
  dialog?: Record<string, unknown>;
  chooser?: Interception;
}

export interface Target {
  readonly id: string;
  parentId?: string;
  attachment?: Attachment;
  attaching?: Promise<string>;
}

export class Targets {
  readonly #byId = new Map<string, Target>();
  readonly #bySession = new Map<string, Target>();
  readonly #buffer: () => EventBuffer;

  constructor(buffer: () => EventBuffer) {
    this.#buffer = buffer;
  }

  find(targetId: string | null | undefined): Target | undefined {
    return targetId ? this.#byId.get(targetId) : undefined;
  }

  ofSession(sessionId: string | null | undefined): Target | undefined {
    return sessionId ? this.#bySession.get(sessionId) : undefined;
  }

  obtain(id: string): Target {
    const target = this.#byId.get(id) ?? { id };
    this.#byId.set(id, target);
    return target;
  }

  all(): Target[] {
    return [...this.#byId.values()];
  }

  childrenOf({ id }: Target): Target[] {
    return this.all().filter(({ parentId }) => parentId === id);
  }

  attach(targetId: string, sessionId: string): Attachment {
    const target = this.obtain(targetId);
    const previous = target.attachment;
    if (previous?.sessionId === sessionId) return previous;
    if (previous) this.#bySession.delete(previous.sessionId);
    this.#bySession.set(sessionId, target);
    this.#buffer().openLane(sessionId, previous?.sessionId);
    target.attachment = { sessionId, checkedAt: Date.now(), chooser: previous?.chooser };
    return target.attachment;
  }

  /** Forgets its session, and its frames. */
  detach(target: Target): void {
    for (const child of this.childrenOf(target)) this.remove(child);
    const { attachment } = target;
    if (!attachment) return;
    target.attachment = undefined;
    attachment.chooser?.abandon(new Error("the page was detached while it waited for a file chooser"));
    this.#bySession.delete(attachment.sessionId);
    this.#buffer().closeLane(attachment.sessionId);
  }

  remove(target: Target): void {
    this.#byId.delete(target.id);
    this.detach(target);
  }
}
