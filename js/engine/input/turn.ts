// A tab has one focus, pointer and scroll position, so its actions take turns: those of this script, and of others.
import { Operation, settledWithin } from "../../cdp/operation.js";
import type { Page } from "../page.js";

export const NOT_ITS_TURN = "another action in this tab has not ended";
/** The hub gets this long to say that the wait is over. */
const ANSWER_MS = 1000;

/** Resolves when all of this script's turns in the tab, so far, have ended. */
const queues = new WeakMap<Page, Promise<unknown>>();

/** One call's claim on a tab's input. */
export class Turn {
  readonly #page: Page;
  #leaveQueue: (() => void) | undefined;
  #isFirstInQueue = false;
  #isKept = false;

  /** `work` is the whole call, which takes its turn when it needs it. */
  static async around<T>(page: Page, work: (turn: Turn) => Promise<T>): Promise<T> {
    const turn = new Turn(page);
    try {
      return await work(turn);
    } finally {
      turn.#end();
    }
  }

  private constructor(page: Page) {
    this.#page = page;
  }

  /** False if the time runs out first. */
  async take(operation: Operation): Promise<boolean> {
    if (this.#isFirstInQueue) return true;
    const page = this.#page;
    const earlier = queues.get(page) ?? Promise.resolve();
    const own = new Promise<void>((resolve) => (this.#leaveQueue = resolve));
    const ownAndEarlier = earlier.then(() => own);
    queues.set(page, ownAndEarlier);
    this.#isFirstInQueue = (await settledWithin(earlier, operation.answerTimeout)) !== undefined;
    const waitMs = Math.ceil(operation.answerTimeout);
    const askHub = () =>
      page.browser.hub?.ask("takeTurn", { target: page.targetId, waitMs }, new Operation(waitMs + ANSWER_MS)) ?? true;
    const isTaken = this.#isFirstInQueue && (await askHub());
    if (!isTaken) this.#end();
    return isTaken;
  }

  /** For the rest of the call, once it is sure to give input. Fails if the time runs out first. */
  async keep(operation: Operation, what: string): Promise<void> {
    this.#isKept = await this.take(operation);
    if (this.#isKept) return;
    operation.waitingFor = NOT_ITS_TURN;
    throw await this.#page.timeoutError(operation, what);
  }

  /** A call that still waits for its element must let in the action that may bring it. */
  pass(): void {
    if (!this.#isKept) this.#end();
  }

  #end(): void {
    if (this.#isFirstInQueue) this.#page.browser.hub?.tell("endTurn", { target: this.#page.targetId });
    this.#isFirstInQueue = false;
    this.#leaveQueue?.();
  }
}
