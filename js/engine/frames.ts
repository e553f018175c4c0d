// A page's frames, also those that another process draws.
import { BusyFrameError, DocumentGoneError, SessionLostError, TimeoutError } from "../cdp/errors.js";
import { FOLLOW_FRAMES, framesIn } from "../cdp/frames.js";
import type { Operation } from "../cdp/operation.js";
import { Session, unlessRefused } from "../cdp/session.js";
import { type Element, World } from "./world.js";

/** A frame that is busy must not hold up the rest of the page. */
export const FRAME_TIMEOUT_MS = 1000;
const MOST_FRAMES = 200;
export const BUSY = Symbol("busy");

export class Frame {
  readonly session: Session;
  readonly id: string;
  readonly worldName: string;
  parent: Frame | undefined;
  #world: World | undefined;
  #loaderId: string | undefined;

  constructor(session: Session, id: string, worldName: string) {
    this.session = session;
    this.id = id;
    this.worldName = worldName;
  }

  /** Our code in the frame's present document. */
  async world(operation: Operation): Promise<World> {
    return (this.#world = this.openWorld ?? (await World.open(this, operation)));
  }

  /** A world may have gone with its document before we hear of it. So `work` runs again, in the new one. */
  async inWorld<T>(operation: Operation, work: (world: World) => Promise<T>): Promise<T> {
    return work(await this.world(operation)).catch(async (error: unknown) => {
      if (!(error instanceof DocumentGoneError)) throw error;
      return work(await this.world(operation));
    });
  }

  /** `earlier` was this frame, on the same session. */
  takeWorldOf(earlier: Frame): void {
    this.#world = earlier.openWorld?.on(this);
  }

  /** Each document has another loader. */
  noteLoader(loaderId: string): void {
    if (this.#loaderId !== loaderId) this.#world = undefined;
    this.#loaderId = loaderId;
  }

  get openWorld(): World | undefined {
    return this.#world?.isGone ? undefined : this.#world;
  }

  /** The element that holds this frame. */
  async owner(operation: Operation): Promise<Element | undefined> {
    if (!this.parent) return undefined;
    const world = await this.parent.world(operation);
    const found = await this.parent.session
      .send("DOM.getFrameOwner", { frameId: this.id }, operation)
      .catch(unlessRefused);
    const element = found && (await world.elementWithId(found.backendNodeId, operation));
    if (!element) throw new DocumentGoneError("the element's frame is no longer part of the page");
    return element;
  }
}

export class Frames {
  readonly top: Frame;
  readonly #sessions = new Set<Session>();
  readonly #sessionListeners = new Set<(session: Session) => void>();
  readonly #attaching = new Set<Promise<unknown>>();
  #known = new Map<string, Frame>();

  constructor(session: Session, targetId: string, worldName: string) {
    this.top = new Frame(session, targetId, worldName);
    session.on(
      ["Page.frameNavigated"],
      ({ params: { frame } }) => frame.id === targetId && this.top.noteLoader(frame.loaderId),
    );
  }

  /** Calls `listener` with the page's session, and with that of each frame in another process, now and later. */
  eachSession(operation: Operation, listener: (session: Session) => void): () => void {
    this.#follow(this.top.session, operation);
    for (const session of this.#sessions) listener(session);
    this.#sessionListeners.add(listener);
    return () => this.#sessionListeners.delete(listener);
  }

  #follow(session: Session, operation: Operation): void {
    if (this.#sessions.has(session)) return;
    this.#sessions.add(session);
    const children: Session[] = [];
    session.onLost(() => {
      this.#sessions.delete(session);
      for (const child of children) child.lose();
    });
    session.on(["Target.attachedToTarget"], ({ params }) => {
      if (params.targetInfo.type !== "iframe") return;
      const child = new Session(session.connection, params.sessionId);
      children.push(child);
      this.#follow(child, operation);
      for (const listener of this.#sessionListeners) listener(child);
    });
    const attaching: Promise<unknown> = session
      .send("Target.setAutoAttach", FOLLOW_FRAMES, operation.atMost(FRAME_TIMEOUT_MS))
      .catch(() => {})
      .finally(() => this.#attaching.delete(attaching));
    this.#attaching.add(attaching);
  }

  /** All but the top one, parents first. One that does not answer is left out. */
  async children(operation: Operation): Promise<Frame[]> {
    return (await this.census(operation)).frames;
  }

  /** The same, and whether one was left out because it is busy. */
  async census(operation: Operation): Promise<{ frames: Frame[]; hasBusy: boolean }> {
    this.#follow(this.top.session, operation);
    while (this.#attaching.size > 0) await Promise.all(this.#attaching);
    const listed = await Promise.all([...this.#sessions].map((session) => this.#listIn(session, operation)));
    const frames = new Map<string, Frame>([[this.top.id, this.top]]);
    for (const { session, id, parentId, loaderId } of listed.flatMap((some) => (some === BUSY ? [] : some))) {
      const parent = frames.get(parentId ?? "");
      if (!parent) continue;
      const known = this.#known.get(id);
      const frame = known?.session === session ? known : new Frame(session, id, this.top.worldName);
      frame.parent = parent;
      frame.noteLoader(loaderId);
      frames.set(id, frame);
    }
    const hasBusy = listed.includes(BUSY);
    this.#known = hasBusy ? new Map([...this.#known, ...frames]) : frames;
    return { frames: [...frames.values()].slice(1, MOST_FRAMES), hasBusy };
  }

  async #listIn(session: Session, operation: Operation) {
    const listing = session.send(
      "Page.getFrameTree",
      {},
      session === this.top.session ? operation : operation.atMost(FRAME_TIMEOUT_MS),
    );
    const listed = await (session === this.top.session ? listing : listing.catch(busyOrGone));
    if (listed === BUSY) return BUSY;
    return listed ? framesIn(listed.frameTree).map((frame) => ({ ...frame, session })) : [];
  }

  /** The frame that an element holds. */
  async inside(element: Element, operation: Operation): Promise<Frame | undefined> {
    const [objectId] = await element.world.handlesOf([element.serial], operation);
    const { node } = await element.world.frame.session.send("DOM.describeNode", { objectId }, operation);
    const { frames, hasBusy } = await this.census(operation);
    const found = frames.find((frame) => frame.id === node.frameId);
    if (!found && hasBusy && node.frameId) throw new BusyFrameError();
    return found;
  }
}

/** For work on a frame that may be busy, or may go at any time. */
export function unlessUnreachable(error: unknown): undefined {
  if (error instanceof TimeoutError || error instanceof SessionLostError || error instanceof DocumentGoneError)
    return undefined;
  return unlessRefused(error);
}

/** The same, for a caller to whom a busy frame is not an empty one. */
export function busyOrGone(error: unknown): typeof BUSY | undefined {
  return error instanceof TimeoutError ? BUSY : unlessUnreachable(error);
}
