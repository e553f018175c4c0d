// What has happened in a tab, and what is new on its page.
import { Operation } from "../cdp/operation.js";
import { expectBoolean, expectCount } from "../core.js";
import type { LookOccasion, LookRequest } from "../host/protocol.js";
import { LEAST_TOKENS, searchFor } from "../host/snapshot-options.js";
import type { Subject } from "./locator/act.js";
import type { Page } from "./page.js";
import { settle, type SettleOptions, waitMsOf } from "./settling.js";
import { rootOf } from "./snapshot.js";
import { findUndrawn } from "./undrawn.js";

export interface LookOptions extends SettleOptions {
  /** Also what earlier looks have shown. */
  all?: boolean;
  /** Only the lines that match. */
  find?: string | RegExp;
  /** Where links go. */
  urls?: boolean;
  maxTokens?: number;
}

/** What only a step asks of its look. */
interface StepLookOptions extends LookOptions {
  /** With nothing to tell, it is empty. */
  isBrief?: boolean;
  occasion?: LookOccasion;
  /** Where not all fits, the rows that have these words come first. */
  mentions?: string[];
}

const USUAL_TOKENS = 2000;
const READ_MS = 15_000;

function requestFor(options: StepLookOptions): LookRequest {
  const { all, find, urls, maxTokens, isBrief = false, occasion, mentions } = options;
  return {
    isBrief,
    occasion,
    mentions,
    isSparing: maxTokens === undefined,
    all: expectBoolean("all", all ?? false),
    urls: expectBoolean("urls", urls ?? false),
    find: find == null ? undefined : searchFor(find),
    maxTokens: expectCount("maxTokens", maxTokens ?? USUAL_TOKENS, LEAST_TOKENS),
    waitMs: waitMsOf(options),
    timeout: READ_MS,
  };
}

export async function look(page: Page, options: StepLookOptions): Promise<string> {
  const hub = page.browser.needHub("a look");
  const request = requestFor(options);
  if (!request.find) return hub.ask("look", { target: page.targetId, options: request });
  const stillLoading = (await settle(page, request.waitMs)) ?? undefined;
  const undrawn = await findUndrawn(page, request.find);
  return hub.ask("look", { target: page.targetId, options: { ...request, waitMs: 0, stillLoading, undrawn } });
}

export async function lookAtPart(subject: Subject, options: LookOptions): Promise<string> {
  const { page, operation } = subject;
  const hub = page.browser.needHub("a look");
  const request = requestFor(options);
  // The last action may yet draw the element anew.
  const cause = await settle(page, request.waitMs);
  const root = await rootOf({ ...subject, operation: new Operation(operation.timeout) }, "look at");
  return hub.ask("look", {
    target: page.targetId,
    options: { ...request, root, waitMs: 0, stillLoading: cause ?? undefined },
  });
}
