// A TaskSpace: a script's handle on one space, its Pages and its logins.
import { TimeoutError } from "../../cdp/errors.js";
import { Operation, type TimeoutOptions } from "../../cdp/operation.js";
import {
  badArgument,
  defaults,
  expectDelay,
  expectOptions,
  expectString,
  isBrowserCommand,
  isObject,
  notify,
  quote,
} from "../../core.js";
import { currentBrowser, usualOperation } from "../../engine/browser.js";
import { writePrivately } from "../../engine/files.js";
import { type NameOrId, pickSpace } from "../../engine/spaces.js";
import { type CookieFilter, type NewCookie, readState, Storage, type StorageState } from "../../engine/storage.js";
import type { PageRecord } from "../../host/hub.js";
import type { Profile, TaskSpace as SpaceRecord } from "../../host/types.js";
import { instrument } from "../../sdk/wrap.js";
import type { CdpResult } from "../page/page.js";
import { hub, makeCurrent, makePage, type Page, pageBudget, unhandledPages } from "./page.js";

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

const spaces = () => currentBrowser().spaces;

function pageCalls(space: SpaceRecord, usersTab: PageRecord | undefined) {
  const managed = (record: PageRecord) => makePage(space, record.label as string, record);
  const pageOf = (record: PageRecord): Page | UnmanagedPage =>
    record.label === null
      ? Object.freeze({ spaceId: record.spaceId, targetId: record.targetId, openedBy: record.openedBy })
      : managed(record);
  const list = () => usualOperation().race(hub().ask("listPages", {}, space.id));
  return {
    page: (label: string) => makePage(space, expectString("label", label)),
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
      const record = await usualOperation().race(hub().ask("newPage", { budget: pageBudget() }, space.id));
      makeCurrent(record);
      return managed(record);
    },
    async adopt(page: UnmanagedPage, options: { as?: string } = {}): Promise<Page> {
      expectOptions("options", options);
      if (!isObject(page) || typeof page.targetId !== "string")
        throw badArgument("page", "the page of an entry of task.tabs()", page);
      const label = options.as === undefined ? undefined : expectString("as", options.as);
      return managed(await hub().ask("adoptPage", { target: page.targetId, label, budget: pageBudget() }, space.id));
    },
    release: async (label: string) =>
      pageOf(await hub().ask("releasePage", { label: expectString("label", label) }, space.id)) as UnmanagedPage,
  };
}

function controlCalls({ id }: SpaceRecord) {
  const end = async (method: string) => {
    await spaces().askIn(id, method);
    currentBrowser().setCurrent();
    unhandledPages().forgetSpace(id);
  };
  return {
    handOff: async () => void (await spaces().askIn(id, "handOffTaskSpace")),
    async waitForControl(options: TimeoutOptions & { interval?: number } = {}): Promise<void> {
      expectOptions("options", options);
      const operation = new Operation(options.timeout ?? 600_000);
      const hasControl = await spaces().waitForControl(id, expectDelay("interval", options.interval ?? 500), operation);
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
      const send = () => defaults.runtime.browserCdp(method, params, undefined, options.timeout);
      return (await spaces().within(id, send)).result;
    },
  };
}

function storageCalls({ id }: SpaceRecord) {
  const storage = () => new Storage(currentBrowser(), id);
  return {
    cookies: async (urls: string | string[] = []) => storage().cookies([urls].flat(), usualOperation()),
    addCookies: async (cookies: NewCookie[]) => storage().addCookies(cookies, usualOperation()),
    clearCookies: async (filter: CookieFilter = {}) => storage().clearCookies(filter, usualOperation()),
    async storageState(options: { path?: string } = {}): Promise<StorageState> {
      expectOptions("options", options);
      const state = await storage().state(usualOperation());
      if (options.path !== undefined)
        writePrivately(expectString("path", options.path), JSON.stringify(state, null, 2));
      return state;
    },
  };
}

/** It prints as the space's data alone. */
export function handleOf(space: SpaceRecord, usersTab?: PageRecord): TaskSpace {
  const methods = instrument(
    { ...pageCalls(space, usersTab), ...controlCalls(space), ...storageCalls(space) },
    "TaskSpace",
  );
  return Object.assign(Object.create(methods), space, { spaceId: space.id });
}

async function taskSpace(wanted: NameOrId, options: SpaceOptions = {}): Promise<TaskSpace> {
  expectOptions("options", options);
  const { profileId, storageState, isolated = storageState !== undefined } = options;
  if (profileId === undefined && !isolated && storageState === undefined)
    return handleOf(await spaces().useOrCreate(wanted));
  if (typeof wanted !== "string") throw badArgument("with these options, the space", "a new task-space name", wanted);
  if (!isolated && storageState !== undefined)
    throw new TypeError("a storageState goes into an isolated space, so isolated cannot be false");
  const existing = pickSpace(await spaces().list(), wanted);
  if (existing) return reuse(existing, options);
  const state = storageState === undefined ? undefined : readState(storageState);
  const task = handleOf(
    await spaces().create(wanted, {
      profileId: profileId === undefined ? undefined : expectString("profileId", profileId),
      isolated,
    }),
  );
  try {
    if (state) await new Storage(currentBrowser(), task.id).load(state, usualOperation());
  } catch (error) {
    await task.close();
    throw error;
  }
  return task;
}

/** Each round may start with the same line. */
async function reuse(space: SpaceRecord, { profileId, storageState }: SpaceOptions): Promise<TaskSpace> {
  const exists = `the task space ${quote(space.name)} already exists`;
  if (profileId !== undefined) throw new Error(`${exists}, and a profileId is only for a new one`);
  const { taskSpaces } = await hub().ask("describeTaskSpaces", {});
  if (!taskSpaces.find(({ id }) => id === space.id)?.isolated)
    throw new Error(`${exists}, and is not isolated. Close it, or use another name`);
  if (storageState !== undefined)
    notify(`${exists}, so it keeps its own logins, and the storageState was not loaded again`);
  return handleOf(await spaces().select(space));
}

async function withUsersTab(space: SpaceRecord): Promise<TaskSpace> {
  const tabs = (await currentBrowser().hub?.ask("listPages", {}, space.id)) ?? [];
  return handleOf(
    space,
    tabs.find((tab) => tab.active),
  );
}

export const v2Helpers = {
  taskSpace,
  profiles: async () => (await currentBrowser().ask<{ profiles: Profile[] }>("listProfiles")).profiles,
  claimTaskSpace: async (wanted: NameOrId) => withUsersTab(await spaces().claim(wanted)),
  /** Without an argument, the selected space. */
  async takeOverTaskSpace(wanted?: NameOrId): Promise<TaskSpace> {
    const space = await spaces().takeOver(wanted);
    return (space && withUsersTab(space)) as Promise<TaskSpace>;
  },
};
