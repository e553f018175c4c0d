import { TabClosedError } from "../cdp/errors.js";
import { Operation } from "../cdp/operation.js";
import { Session } from "../cdp/session.js";
import { buildError, type CdpConnection, type EgoHost, isFailure, isObject } from "../core.js";
import { type HubClient, hubOf } from "../host/hub.js";
import type { PageRecord } from "../host/protocol.js";
import type { Tab } from "../host/types.js";
import { Downloads } from "./downloads.js";
import { Page } from "./page.js";
import type { Handlers } from "./routes.js";
import { Spaces } from "./spaces.js";

/** For calls that take no timeout of their own. */
const USUAL_TIMEOUT_MS = 15_000;

/** One host's Pages, and which of them is current. */
export class Browser {
  readonly host: EgoHost;
  /** Undefined on a host other than ours. */
  readonly hub: HubClient | undefined;
  readonly connection: CdpConnection;
  readonly session: Session;
  readonly spaces: Spaces = new Spaces(this);
  readonly downloads: Downloads = new Downloads(this);
  readonly routeHandlers: Handlers = new Map();
  /** Hears of each popup of a page that this script has used. */
  onPopup: ((popup: PageRecord, opener: Page) => void) | undefined;
  readonly #pages = new Map<string, Page>();
  readonly #preparations = new Set<Promise<unknown>>();
  #picking: Promise<Page> | undefined;

  constructor(host: EgoHost, connection: CdpConnection) {
    this.connection = connection;
    this.session = new Session(connection);
    this.host = host;
    this.hub = hubOf(host);
    this.hub?.listen((target, event) => this.page(target).events.receive(event));
  }

  usualOperation(): Operation {
    return new Operation(Math.max(this.#state.defaultTimeout ?? 0, USUAL_TIMEOUT_MS));
  }

  get #state() {
    return this.connection.state();
  }

  /** Whether the script has worked in a tab yet. */
  get hasCurrentPage(): boolean {
    return Boolean(this.#state.preferredTargetId);
  }

  /** The isolated world of our in-page code. */
  get world(): string {
    return this.hub?.ready.world ?? "ego-native";
  }

  needHub(feature: string): HubClient {
    if (!this.hub) throw new Error(`${feature} needs ego-native's own host, and this script runs on another`);
    return this.hub;
  }

  /** Calls a host method. Any failure goes through `buildError`, which marks a hard stop. */
  async ask<T>(method: string, ...args: unknown[]): Promise<T> {
    if (typeof this.host[method] !== "function") throw new Error(`this browser host has no ${method}()`);
    let result: unknown;
    try {
      result = await this.host[method](...args);
    } catch (error) {
      if (error instanceof TypeError || !isObject(error) || typeof error.error_code !== "string") throw error;
      throw buildError({ error, error_code: error.error_code });
    }
    if (isFailure(result)) throw buildError(result);
    return result as T;
  }

  page(targetId: string): Page {
    let page = this.#pages.get(targetId);
    if (!page) this.#pages.set(targetId, (page = new Page(this, targetId)));
    return page;
  }

  forget(page: Page): void {
    this.#pages.delete(page.targetId);
  }

  /** Stops listening, for a process that lives on. Returns the pages that were attached. */
  release(): Page[] {
    const attached = [...this.#pages.values()].filter((page) => page.isAttached);
    this.#pages.clear();
    for (const { session } of [...attached, this]) session.lose();
    return attached;
  }

  /** Of the selected space. */
  async listTabs(): Promise<Tab[]> {
    const listed = await this.ask<{ tabs?: Tab[]; targetInfos?: Tab[] }>("listTabs");
    return listed.tabs ?? listed.targetInfos ?? [];
  }

  async currentTab(): Promise<Tab> {
    const tabs = await this.listTabs();
    const current =
      tabs.find((tab) => tab.targetId === this.#state.preferredTargetId) ??
      tabs.find((tab) => tab.active) ??
      tabs.at(-1);
    if (!current) throw new Error("this task space has no tab");
    return current;
  }

  /** At first the space's active tab. It stays until the script itself changes it, or it closes. */
  async currentPage(operation: Operation): Promise<Page> {
    let page = this.#pages.get(this.#state.preferredTargetId ?? "");
    if (!page?.isAttached)
      page = await operation.race((this.#picking ??= this.#pick().finally(() => (this.#picking = undefined))));
    const { id } = await page.attach(operation);
    // The runtime's own functions, such as `pendingDialog()`, mean this session too.
    if (this.isCurrent(page))
      Object.assign(this.#state, { sessionId: id, sessionTargetId: page.targetId, sessionAt: Date.now() });
    return page;
  }

  async #pick(): Promise<Page> {
    const preferred = this.#state.preferredTargetId;
    const { targetId } =
      this.hub && !preferred
        ? await this.hub.ask("activeTab", { space: this.hub.selectedSpace })
        : await this.currentTab();
    if (this.#state.preferredTargetId === preferred) this.setCurrent(targetId);
    return this.page(targetId);
  }

  isCurrent(page: Page): boolean {
    return this.#state.preferredTargetId === page.targetId;
  }

  /** Without a tab, the next call picks the active one. */
  setCurrent(targetId?: string): void {
    this.#picking = undefined;
    if (targetId === undefined || this.#state.sessionTargetId !== targetId)
      Object.assign(this.#state, { sessionId: null, sessionTargetId: null });
    this.connection.runtime.setPreferredTarget(targetId);
  }

  async activate(targetId: string, operation: Operation): Promise<void> {
    await this.session.send("Target.activateTarget", { targetId }, operation);
    this.setCurrent(targetId);
  }

  async closeTab(targetId: string, operation: Operation): Promise<void> {
    await this.session.send("Target.closeTarget", { targetId }, operation);
    this.#pages.get(targetId)?.markClosed();
    if (this.#state.preferredTargetId === targetId) this.setCurrent();
  }

  /** A session on any target, for `work` alone. */
  async visit<T>(targetId: string, operation: Operation, work: (session: Session) => Promise<T>): Promise<T> {
    const session = await this.attach(targetId, operation);
    try {
      return await work(session);
    } finally {
      this.session.tell("Target.detachFromTarget", { sessionId: session.id });
    }
  }

  async attach(targetId: string, operation: Operation): Promise<Session> {
    try {
      return new Session(
        this.connection,
        (await this.session.send("Target.attachToTarget", { targetId, flatten: true }, operation)).sessionId,
      );
    } catch (error) {
      throw error instanceof Error && /No target with given id/.test(error.message) ? new TabClosedError() : error;
    }
  }

  /** Holds later calls back until a wait is ready, so that it cannot miss what they cause. */
  prepare<T>(work: Promise<T>): Promise<T> {
    const over: Promise<unknown> = work.catch(() => {}).finally(() => this.#preparations.delete(over));
    this.#preparations.add(over);
    return work;
  }

  get prepared(): Promise<unknown> | undefined {
    return this.#preparations.size > 0 ? Promise.all(this.#preparations) : undefined;
  }
}
