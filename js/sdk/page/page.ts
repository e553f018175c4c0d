import { type EventFilter, expectDelay } from "../../core.js";
import { sleep } from "../deadline.js";
import { runtime, state } from "../host.js";
import { keyboard } from "../input/keyboard.js";
import { mouse } from "../input/mouse.js";
import { finders, selectorTarget } from "../locator/locator.js";
import { waitFor, type WaitOptions } from "../locator/reads.js";
import { waitForEvent } from "./downloads.js";
import { evaluate, waitForFunction } from "./evaluate.js";
import { info, title, url } from "./info.js";
import { waitForLoadState, waitForURL } from "./load-waits.js";
import { goto, reload } from "./navigation.js";
import { waitForRequest, waitForResponse } from "./network.js";
import { screenshot } from "./screenshot.js";
import { snapshot, snapshotRaw } from "./snapshot.js";

/** The current tab. */
export const page = {
  ...finders(),
  goto,
  reload,
  url,
  title,
  info,
  evaluate,
  snapshot,
  snapshotRaw,
  screenshot,
  keyboard,
  mouse,
  waitForEvent,
  waitForFunction,
  waitForLoadState,
  waitForRequest,
  waitForResponse,
  waitForURL,
  /** False on timeout. */
  waitForSelector: async (selector: string, options: WaitOptions = {}) => waitFor(selectorTarget(selector), options),
  waitForTimeout: async (ms: number) => sleep(expectDelay("ms", ms)),
  drainEvents: async (filter?: EventFilter) => runtime.drainBrowserEvents(filter),
  setDefaultTimeout(ms: number): void {
    state().defaultTimeout = expectDelay("ms", ms);
  },
};
