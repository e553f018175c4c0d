// A TaskSpace: a script's handle on one space, its Pages and its logins.
import { TimeoutError } from "../../cdp/errors.js";
import { Operation, type TimeoutOptions } from "../../cdp/operation.js";
import {
  badArgument,
  expectDelay,
  expectOptions,
  expectString,
  isBrowserCommand,
  isObject,
  quote,
} from "../../core.js";
import type { Driver } from "../../engine/driver.js";
import { writePrivately } from "../../files.js";
import { type NameOrId, pickSpace } from "../../engine/spaces.js";
import type { CookieFilter, NewCookie } from "../../engine/storage/cookies.js";
import { sourceOf, sourcesOf } from "../../engine/storage/sources.js";
import { readState, type StorageState } from "../../engine/storage/state-file.js";
import { Storage, type Stores } from "../../engine/storage/storage.js";
import type { PageRecord } from "../../host/protocol.js";
import type { Profile, TaskSpace as SpaceRecord } from "../../host/types.js";
import { instrument } from "../wrap.js";
import type { CdpResult } from "../page/page.js";
import { hubFor, makeCurrent, makePage, type Page, pageBudget, unhandledPages } from "./page.js";
import type { HandOffOptions } from "../../engine/spaces.js";

/** A tab without a label. It has to be adopted before a script can work in it. */
export type UnmanagedPage = Pick<PageRecord, "spaceId" | "targetId" | "openedBy">;
export type TaskSpace = SpaceRecord & { spaceId: number } & ReturnType<typeof pageCalls> &
  ReturnType<typeof controlCalls> &
  ReturnType<typeof storageCalls>;

export interface SpaceOptions {
  profileId?: string;
  /** It has cookies and storage of its own. */
  isolated?: boolean;
  /** A file of `storageState()`, or its contents. The space is then isolated. */
  storageState?: string | Partial<StorageState>;
}

function pageCalls(driver: Driver, space: SpaceRecord, usersTab: PageRecord | undefined) {
  const managed = (record: PageRecord) => makePage(driver, space, record.label as string, record);
  const pageOf = (record: PageRecord): Page | UnmanagedPage =>
    record.label === null
      ? Object.freeze({ spaceId: record.spaceId, targetId: record.targetId, openedBy: record.openedBy })
      : managed(record);
  const list = () => driver.browser.usualOperation().race(hubFor(driver).ask("listPages", { space: space.id }));
  return {
    page: (label: string) => makePage(driver, space, expectString("label", label)),
    /** The tab that was in front when the space was claimed or taken over. */
    userPage: () => usersTab && pageOf(usersTab),
    pages: async () => (await list()).filter(({ label }) => label !== null).map(managed),
    tabs: async () =>
      (await list()).map((record) => {
        const { label, targetId, title, url, active = false, openedBy } = record;
        return Object.assign(label === null ? ({} as { label?: string }) : { label }, {
          page: pageOf(record),
          targetId,
          title,
          url,
          active,
          openedBy,
        });
      }),
    async newPage(...args: []): Promise<Page> {
      if (args.length > 0)
        throw new TypeError("task.newPage does not accept arguments. Call goto(url) on the new Page");
      const record = await driver.browser
        .usualOperation()
        .race(hubFor(driver).ask("newPage", { budget: pageBudget(), space: space.id }));
      makeCurrent(driver, record);
      return managed(record);
    },
    async adopt(page: UnmanagedPage, options: { as?: string } = {}): Promise<Page> {
      expectOptions("options", options);
      if (!isObject(page) || typeof page.targetId !== "string")
        throw badArgument("page", "the page of an entry of task.tabs()", page);
      const label = options.as === undefined ? undefined : expectString("as", options.as);
      return managed(
        await hubFor(driver).ask("adoptPage", { target: page.targetId, label, budget: pageBudget(), space: space.id }),
      );
    },
    release: async (label: string) =>
      pageOf(
        await hubFor(driver).ask("releasePage", { label: expectString("label", label), space: space.id }),
      ) as UnmanagedPage,
  };
}

function controlCalls(driver: Driver, { id }: SpaceRecord) {
  const end = async (method: "completeTaskSpace" | "closeTaskSpace") => {
    await driver.browser.spaces.end(id, method);
    unhandledPages(driver).forgetSpace(id);
  };
  return {
    handOff: async (options?: HandOffOptions) => driver.browser.spaces.handOffById(id, options),
    async waitForControl(options: TimeoutOptions & { interval?: number } = {}): Promise<void> {
      expectOptions("options", options);
      const operation = new Operation(options.timeout ?? 600_000);
      const hasControl = await driver.browser.spaces.waitForControl(
        id,
        expectDelay("interval", options.interval ?? 500),
        operation,
      );
      if (!hasControl)
        throw new TimeoutError(
          `task.waitForControl timed out after ${operation.timeout} ms: the user still has control`,
        );
    },
    /** Leaves the tabs to the user. */
    finish: () => end("completeTaskSpace"),
    close: () => end("closeTaskSpace"),
    async cdp<M extends string>(method: M, params?: object, options: TimeoutOptions = {}): Promise<CdpResult<M>> {
      if (!isBrowserCommand(expectString("method", method)))
        throw new TypeError("task.cdp only supports Target. and Browser. commands. Use page.cdp() for the rest");
      const send = () => driver.connection.runtime.browserCdp(method, params, undefined, options.timeout);
      return (await driver.browser.spaces.within(id, send)).result;
    },
  };
}

async function loadState(driver: Driver, id: number, state: StorageState, given: unknown): Promise<void> {
  const [storage, operation] = [new Storage(driver.browser, id), driver.browser.usualOperation()];
  await storage.load(state, operation);
  await storage.noteSources(sourcesOf(state, given), operation);
}

function storageCalls(driver: Driver, { id }: SpaceRecord) {
  const storage = () => new Storage(driver.browser, id);
  return {
    cookies: async (urls: string | string[] = []) => storage().cookies([urls].flat(), driver.browser.usualOperation()),
    addCookies: async (cookies: NewCookie[]) => storage().addCookies(cookies, driver.browser.usualOperation()),
    clearCookies: async (filter: CookieFilter = {}) => storage().clearCookies(filter, driver.browser.usualOperation()),
    grantPermissions: async (names: string[], options: { origin?: string } = {}) =>
      storage().grant(names, options.origin, driver.browser.usualOperation()),
    clearPermissions: async () => storage().clearPermissions(driver.browser.usualOperation()),
    /** Adds to what the space has. */
    loadStorageState: async (given: string | Partial<StorageState>) => loadState(driver, id, readState(given), given),
    async storageState(options: Stores & { path?: string } = {}): Promise<StorageState> {
      expectOptions("options", options);
      const state = await storage().state(options, driver.browser.usualOperation());
      if (options.path !== undefined)
        writePrivately(expectString("path", options.path), JSON.stringify(state, null, 2));
      await storage().noteSources(sourcesOf(state, options.path), driver.browser.usualOperation());
      return state;
    },
  };
}

/** It prints as the space's data alone. */
export function handleOf(driver: Driver, space: SpaceRecord, usersTab?: PageRecord): TaskSpace {
  const methods = instrument(
    { ...pageCalls(driver, space, usersTab), ...controlCalls(driver, space), ...storageCalls(driver, space) },
    "TaskSpace",
  );
  return Object.assign(Object.create(methods), space, { spaceId: space.id });
}

async function taskSpace(driver: Driver, wanted: NameOrId, options: SpaceOptions): Promise<TaskSpace> {
  expectOptions("options", options);
  const { spaces } = driver.browser;
  const { profileId, storageState, isolated = storageState !== undefined } = options;
  if (profileId === undefined && !isolated && storageState === undefined)
    return handleOf(driver, await spaces.useOrCreate(wanted));
  if (typeof wanted !== "string") throw badArgument("with these options, the space", "a new task-space name", wanted);
  if (!isolated && storageState !== undefined)
    throw new TypeError("a storageState goes into an isolated space, so isolated cannot be false");
  const exists = `the task space ${quote(wanted)} already exists`;
  const existing = pickSpace(await spaces.list(), wanted);
  if (existing && profileId !== undefined) throw new Error(`${exists}, and a profileId is only for a new one`);
  // A bad state must leave no half-made space, and a later round may no longer have its file.
  const state = existing || storageState === undefined ? undefined : readState(storageState);
  const found =
    profileId === undefined
      ? await driver.browser.needHub("an isolated space").ask("useOrCreateTaskSpace", { name: wanted, isolated })
      : {
          space: await spaces.create(wanted, { profileId: expectString("profileId", profileId), isolated }),
          isNew: true,
          isolated,
        };
  if (found.isolated !== isolated) throw new Error(`${exists}, and is not isolated. Close it, or use another name`);
  // Each round may name the state that the space began with. Another state may be another user's.
  const storage = new Storage(driver.browser, found.space.id);
  if (
    !found.isNew &&
    storageState !== undefined &&
    !(await storage.hasSource(sourceOf(storageState), driver.browser.usualOperation()))
  )
    throw new Error(
      `${exists}, and its logins are not from this storageState. Leave that out to go on with them. To use the state, close the space or use another name`,
    );
  const task = handleOf(driver, await spaces.select(found.space));
  try {
    if (state && found.isNew) await loadState(driver, task.id, state, storageState);
  } catch (error) {
    await task.close();
    throw error;
  }
  return task;
}

async function withUsersTab(driver: Driver, space: SpaceRecord): Promise<TaskSpace> {
  const tabs = (await driver.browser.hub?.ask("listPages", { space: space.id })) ?? [];
  return handleOf(
    driver,
    space,
    tabs.find((tab) => tab.active),
  );
}

export function makeSpaceHelpers(driver: Driver) {
  return {
    taskSpace: async (wanted: NameOrId, options: SpaceOptions = {}) => taskSpace(driver, wanted, options),
    profiles: async () => (await driver.browser.ask<{ profiles: Profile[] }>("listProfiles")).profiles,
    claimTaskSpace: async (wanted: NameOrId) => withUsersTab(driver, await driver.browser.spaces.claim(wanted)),
    /** Without an argument, the selected space. */
    async takeOverTaskSpace(wanted?: NameOrId): Promise<TaskSpace> {
      const space = await driver.browser.spaces.takeOver(wanted);
      return (space && withUsersTab(driver, space)) as Promise<TaskSpace>;
    },
  };
}
