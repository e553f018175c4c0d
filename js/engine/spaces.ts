import { type Operation, sleep } from "../cdp/operation.js";
import {
  badArgument,
  buildError,
  deferHardStop,
  expectOptions,
  expectString,
  isFailure,
  isHardStop,
  quote,
  withPreface,
} from "../core.js";
import { expectName } from "../host/ego.js";
import type { TaskSpace, TaskSpaceIdentity } from "../host/types.js";
import type { Browser } from "./browser.js";
import { hasListeners } from "./listening.js";

export type NameOrId = string | number;
export interface HandOffOptions {
  /** With a reason: the caller gives the user the address of the live view, so no notice has to tell of that. */
  givesView?: boolean;
  /** What the person is asked to do. The live view shows it. */
  reason?: string;
}
export type Outcome = { done: true } | { done: false; skipped: "user-owned" };

const NONE = Symbol("none");
const OWNERS_BY_PREFERENCE = ["agent", "agentDelegatedToUser", "user"];

/** A name wins over an id, and of several spaces with one name, the agent's does. */
export function pickSpace<Space extends TaskSpace>(spaces: Space[], wanted: NameOrId): Space | undefined {
  const isName = typeof wanted === "string" && wanted !== "";
  if (!isName && !Number.isSafeInteger(wanted))
    throw withPreface(
      "this call requires a task space name or id",
      badArgument("the task space", "a name or a numeric id", wanted),
    );
  const rank = (space: TaskSpace) => OWNERS_BY_PREFERENCE.indexOf(space.ownership);
  const [named] = spaces.filter((space) => space.name === wanted).toSorted((a, b) => rank(a) - rank(b));
  return named ?? spaces.find((space) => String(space.id) === String(wanted));
}

/** A host's task spaces. */
export class Spaces {
  readonly #browser: Browser;
  /** Another host does not say which space is selected. */
  #selectedOnOtherHost: unknown;
  /** What a take-over means if it names no space. */
  #lastHandedOff: number | undefined;
  /** The space that this script has closed or given to the user last, until it takes one up again. */
  #left: unknown = NONE;
  onSelection: ((id: unknown) => void) | undefined;

  constructor(browser: Browser) {
    this.#browser = browser;
  }

  get selectedId(): unknown {
    return this.#browser.hub ? this.#browser.hub.selectedSpace : this.#selectedOnOtherHost;
  }

  get hasLeftSelected(): boolean {
    return this.#left !== NONE && (this.selectedId === undefined || this.#left === this.selectedId);
  }

  /** The host's `useTaskSpace` has been called. */
  noteSelection(id: unknown): void {
    this.#selectedOnOtherHost = id;
    this.#lastHandedOff = undefined;
    this.#browser.setCurrent();
    this.onSelection?.(id);
  }

  async list(): Promise<TaskSpace[]> {
    return (await this.#browser.ask<{ taskSpaces: TaskSpace[] }>("listTaskSpaces")).taskSpaces;
  }

  async find(wanted: NameOrId): Promise<TaskSpace> {
    const space = pickSpace(await this.list(), wanted);
    if (!space) throw new Error(`task space not found: ${wanted}`);
    return space;
  }

  async selected(): Promise<TaskSpace | undefined> {
    const id = this.selectedId;
    if (id !== undefined) return (await this.list()).find((space) => space.id === id);
    const name = (await this.#browser.hub?.ask("defaultSpace", {})) ?? "default";
    return (await this.list()).find((space) => space.name === name);
  }

  async select<Space extends { id: number }>(space: Space): Promise<Space> {
    const selecting = this.#browser.ask("useTaskSpace", space.id);
    this.noteSelection(space.id);
    await selecting;
    return space;
  }

  /** Sends one request to one space, and leaves the selection as it is. Only another host has to change it meanwhile. */
  async within<T>(id: number, send: () => Promise<T>): Promise<T> {
    const { hub } = this.#browser;
    const before = this.selectedId;
    if (hub || before === id) return hub ? hub.inSpace(id, send) : send();
    try {
      return (await Promise.all([this.select({ id }), send()]))[1];
    } finally {
      if (typeof before === "number") await this.select({ id: before });
    }
  }

  /** A script that has not begun to work anywhere goes on in the first space that it names. */
  async #selectIfUndecided(id: number): Promise<void> {
    if (this.selectedId === undefined && !this.#browser.hasCurrentPage) await this.select({ id });
  }

  askIn<T>(id: number, method: string): Promise<T> {
    return this.within(id, () => this.#browser.ask<T>(method));
  }

  async create(
    name: string,
    { profileId, isolated }: { profileId?: string; isolated?: boolean } = {},
  ): Promise<TaskSpace> {
    expectName(name);
    const made = isolated
      ? await this.#browser.needHub("an isolated space").ask("createTaskSpace", { name, profileId, isolated })
      : await this.#browser.ask<TaskSpaceIdentity>(
          "createTaskSpace",
          name,
          ...(profileId === undefined ? [] : [profileId]),
        );
    return this.select<TaskSpace>({ ...made, createdBy: "agent", ownership: "agent", recentTabTitles: [] });
  }

  async useOrCreate(wanted: NameOrId): Promise<TaskSpace> {
    const { hub } = this.#browser;
    if (hub && typeof wanted === "string" && wanted !== "")
      return this.select((await hub.ask("useOrCreateTaskSpace", { name: wanted, isolated: false })).space);
    const space = pickSpace(await this.list(), wanted);
    if (!space && typeof wanted === "string") return this.create(wanted);
    return this.select(space ?? (await this.find(wanted)));
  }

  async switchTo(wanted: NameOrId): Promise<TaskSpace> {
    const space = await this.find(wanted);
    if (space.ownership !== "user") return this.select(space);
    throw new Error(`the task space ${quote(space.name)} belongs to the user. If they agree, use taskSpaces.claim()`);
  }

  async claim(wanted: NameOrId): Promise<TaskSpace> {
    const space = await this.find(wanted);
    const claimed = await this.#browser.ask<TaskSpaceIdentity>("claimTaskSpace", space.id, space.name);
    return this.select<TaskSpace>({ ...space, ...claimed, ownership: "agent" });
  }

  /** Without a name, the selected one. */
  async complete(wanted: NameOrId | undefined, keep: boolean): Promise<Outcome> {
    const space = wanted === undefined ? await this.selected() : await this.find(wanted);
    if (space?.ownership === "user" && keep) return { done: false, skipped: "user-owned" };
    if (space?.ownership === "user") await this.#browser.ask("claimTaskSpace", space.id, space.name);
    const method = keep ? "completeTaskSpace" : "closeTaskSpace";
    await (space ? this.end(space.id, method) : this.#browser.ask(method));
    return { done: true };
  }

  async end(id: number, method: "completeTaskSpace" | "closeTaskSpace"): Promise<void> {
    await this.askIn(id, method);
    this.#left = id;
    this.#browser.setCurrent();
  }

  async handOff(wanted?: NameOrId, options: HandOffOptions = {}): Promise<Outcome> {
    const space = wanted === undefined ? await this.selected() : await this.find(wanted);
    if (space?.ownership === "user") return { done: false, skipped: "user-owned" };
    await (space
      ? this.handOffById(space.id, options)
      : this.#browser.ask("handOffTaskSpace", ...this.#reasonIn(options)));
    return { done: true };
  }

  /** Only our own host takes one. */
  #reasonIn(options: HandOffOptions): [reason?: string, givesView?: boolean] {
    expectOptions("options", options);
    const { reason, givesView } = options;
    return reason !== undefined && this.#browser.hub ? [expectString("reason", reason), givesView] : [];
  }

  async handOffById(id: number, options: HandOffOptions = {}): Promise<void> {
    const reason = this.#reasonIn(options);
    await this.#selectIfUndecided(id);
    await this.within(id, () => this.#browser.ask("handOffTaskSpace", ...reason));
    // A listener may be refused before the script has begun to wait.
    if (hasListeners()) deferHardStop();
    this.#lastHandedOff = this.#left = id;
  }

  /** The script goes on in the space that it takes over. */
  async takeOver(wanted: NameOrId | undefined = this.#lastHandedOff): Promise<TaskSpace | undefined> {
    const named = wanted === undefined ? undefined : await this.select(await this.find(wanted));
    await (named ? this.askIn(named.id, "takeOverTaskSpace") : this.#browser.ask("takeOverTaskSpace"));
    this.#left = NONE;
    // The user may have left another tab in front.
    this.#browser.setCurrent();
    return named ? { ...named, ownership: "agent" } : this.selected();
  }

  /** False when the time has run out. */
  async waitForControl(wanted: NameOrId, interval: number, operation: Operation): Promise<boolean> {
    const endDeferral = deferHardStop();
    const isBack = await this.#awaitControl(wanted, interval, operation).catch((error: unknown) => {
      endDeferral(false);
      throw error;
    });
    endDeferral(isBack);
    if (isBack) this.#left = NONE;
    return isBack;
  }

  async #awaitControl(wanted: NameOrId, interval: number, operation: Operation): Promise<boolean> {
    const { id } = await this.find(wanted);
    await this.#selectIfUndecided(id);
    if (this.selectedId === id) this.#browser.setCurrent();
    for (;;) {
      this.#browser.hub?.tell("awaitControl", { space: id });
      // Not through `ask`, which would mark the hard stop.
      const probe: unknown = await this.within(id, async () => this.#browser.host.listTabs());
      if (!isFailure(probe)) return true;
      if (!isHardStop(probe)) throw buildError(probe);
      if (operation.left === 0) return false;
      await sleep(Math.min(interval, operation.left));
    }
  }
}
