// The globals `page`, `taskSpaces`, `fetch` and `cdp`.
import { TimeoutError } from "../cdp/errors.js";
import { Operation } from "../cdp/operation.js";
import {
  badArgument,
  expectDelay,
  expectOptions,
  isObject,
  expectString,
  isBrowserCommand,
  withPreface,
} from "../core.js";
import type { Driver } from "../engine/driver.js";
import { builtInFetch, type Fetched, FetchError, fetchInNode, fetchInPage } from "../engine/fetch.js";
import type { LookOptions } from "../engine/look.js";
import type { HandOffOptions, NameOrId } from "../engine/spaces.js";
import type { TaskSpace } from "../host/types.js";
import { instrument } from "./wrap.js";
import { type Binding, enter, type Style } from "./binding.js";
import type { Step } from "../steps/parse.js";
import type { Audience } from "./page/doing.js";
import { type CdpResult, doStepsOn, type PageApi, pageApi } from "./page/page.js";

export type SelectedSpace = TaskSpace & { switch(to?: NameOrId): Promise<SelectedSpace> };
export type FetchOptions = RequestInit & {
  /** In seconds. 20 by default. */
  timeout?: number;
};

function fetcher(send: (url: string, init: RequestInit, ms: number) => Promise<Fetched>) {
  return async (url: string | URL, options: FetchOptions = {}): Promise<string> => {
    expectOptions("options", options);
    const { timeout = 20, ...init } = options;
    const address = url instanceof URL ? url.href : expectString("url", url);
    const failed = (problem: string) => new Error(`${init.method ?? "GET"} ${address} failed: ${problem}`);
    const ms = Math.ceil(expectDelay("timeout", expectDelay("timeout", timeout) * 1000));
    const { ok, status, body } = await send(address, init, ms).catch((error: unknown) => {
      if (error instanceof TimeoutError && !error.isExplained) throw failed(`timed out after ${ms / 1000} s`);
      throw error instanceof FetchError ? failed(error.message) : error;
    });
    if (!ok) throw failed(`HTTP ${status} ${JSON.stringify(body.slice(0, 200))}`);
    return body;
  };
}

export type Globals = ReturnType<typeof makeGlobals>;

export function makeGlobals(driver: Driver, style: Style) {
  /** The global `page` asks which tab is current at each call. A popup of it keeps its ways, but is one tab. */
  const currentTab: Binding = {
    driver,
    style,
    timeouts: driver.connection.state(),
    page: (operation) => driver.browser.currentPage(operation),
    followsCurrentTab: true,
    popup: ({ targetId }) => pageOn(targetId),
  };

  function pageOn(targetId: string): PageApi {
    const tab = driver.browser.page(targetId);
    const binding = {
      ...currentTab,
      followsCurrentTab: false,
      page: (operation: Operation) => tab.attach(operation).then(() => tab),
    };
    return instrument(Object.assign(pageApi(binding), { targetId }), "page");
  }

  const page = pageApi(currentTab);

  const spaces = () => driver.browser.spaces;

  function selected(space: TaskSpace): SelectedSpace {
    const value = async (to: NameOrId = space.id) => selected(await spaces().switchTo(to));
    return Object.defineProperty({ ...space }, "switch", { value }) as SelectedSpace;
  }

  const taskSpaces = {
    list: async () => spaces().list(),
    new: async (name: string) => selected(await spaces().create(name)),
    useOrCreate: async (wanted: NameOrId) => selected(await spaces().useOrCreate(wanted)),
    switch: async (wanted: NameOrId) => selected(await spaces().switchTo(wanted)),
    claim: async (wanted: NameOrId) => selected(await spaces().claim(wanted)),
    async complete(wanted: NameOrId, options: { keep: boolean }) {
      const keep = options?.keep;
      if (typeof keep !== "boolean")
        throw withPreface(
          "completing a task space requires { keep: boolean }",
          badArgument("keep", "true or false", keep),
        );
      return spaces().complete((await spaces().find(wanted)).id, keep);
    },
    handOff: async (wanted?: NameOrId | HandOffOptions, options?: HandOffOptions) =>
      isObject(wanted) && !("id" in wanted)
        ? spaces().handOff(undefined, wanted)
        : spaces().handOff(wanted as NameOrId | undefined, options),
    takeOver: async (wanted?: NameOrId) => void (await spaces().takeOver(wanted)),
    /** `interval` and `timeout` are in seconds. */
    async waitForAgentControl(wanted: NameOrId, options: { interval?: number; timeout?: number } = {}): Promise<void> {
      expectOptions("options", options);
      const interval = expectDelay("interval", options.interval ?? 20) * 1000;
      const operation = new Operation(expectDelay("timeout", options.timeout ?? 600) * 1000);
      if (!(await spaces().waitForControl(wanted, interval, operation)))
        throw new TimeoutError(`taskSpaces.waitForAgentControl timed out after ${operation.timeout / 1000} s`);
    },
  };

  /** `fetch.server` opens no tab, and works without a browser too. */
  function tabIfAny() {
    const hub = driver.connection.runtime.isBrowserRuntime() ? driver.browser.hub : undefined;
    return { hub, target: driver.connection.state().preferredTargetId ?? undefined };
  }

  /** Still the standard `fetch`, with two helpers that return the body's text. */
  const fetchHelper = Object.assign((...args: Parameters<typeof fetch>) => builtInFetch(...args), {
    server: fetcher((url, init, ms) => fetchInNode(tabIfAny(), url, init, ms)),
    browser: fetcher((url, init, ms) => enter(currentTab, "call", {}, (tab) => fetchInPage(tab, url, init, ms))),
  });

  /** Sends a command, to the current tab unless it is the browser's, and returns its result. */
  async function cdp<M extends string>(method: M, params?: object, sessionId?: string): Promise<CdpResult<M>> {
    const { prepared } = driver.browser;
    if (prepared) await prepared;
    if (sessionId === undefined && !isBrowserCommand(expectString("method", method)))
      await driver.browser.currentPage(driver.browser.usualOperation());
    const { result } = await driver.connection.runtime.browserCdp(method, params, sessionId);
    // Like switching tabs, this says which tab the script means.
    if (method === "Target.activateTarget") driver.browser.setCurrent((params as { targetId: string }).targetId);
    return result;
  }

  async function look(options?: LookOptions): Promise<void> {
    console.log(await page.look(options));
  }

  const doSteps = (steps: Step[], options: LookOptions, audience: Audience) =>
    doStepsOn(currentTab, steps, options, audience);

  const currentPage = () => ({ page: pageApi(currentTab), binding: currentTab });

  return { currentTab, currentPage, doSteps, page, pageOn, look, taskSpaces, fetchHelper, cdp };
}
