// The methods of the global `page` and of every Page.
import { TimeoutError } from "../../cdp/errors.js";
import type { TimeoutOptions } from "../../cdp/operation.js";
import type { Method, Result } from "../../cdp/session.js";
import { type CdpEvent, type EventFilter, expectString, isHardStop } from "../../core.js";
import { type ApiRequest, requestAsPage } from "../../engine/api-requests.js";
import { type Fetched, FetchError, fetchInPage } from "../../engine/fetch.js";
import { targetOf } from "../../engine/locator/targets.js";
import type { LookOptions } from "../../engine/look.js";
import { type Step, stepsInText } from "../../steps/parse.js";
import { makeParent } from "../../files.js";
import { withAdvice } from "../../advice.js";
import { type Binding, enter } from "../binding.js";
import { type Audience, doSteps } from "./doing.js";
import { eventCalls } from "./events.js";
import { keyboardCalls, mouseCalls } from "./input.js";
import { type Finders, finders, type Locator, locatorOn } from "./locator.js";
import { historyCalls, settingCalls } from "./memory.js";
import { navigationCalls } from "./navigation.js";
import { readingCalls } from "./reading.js";
import { selectorCalls } from "./selector-calls.js";
import { waitCalls } from "./waits.js";

export type CdpResult<M extends string> = M extends Method ? Result<M> : Record<string, unknown>;
type FetchOptions = RequestInit &
  TimeoutOptions & {
    /** Writes the body's bytes to this file. */
    saveAs?: string;
  };

export interface PageApi
  extends
    Finders,
    ReturnType<typeof navigationCalls>,
    ReturnType<typeof selectorCalls>,
    ReturnType<typeof waitCalls>,
    ReturnType<typeof eventCalls>,
    ReturnType<typeof readingCalls>,
    ReturnType<typeof historyCalls>,
    ReturnType<typeof settingCalls>,
    ReturnType<typeof tabCalls> {
  /** By a ref, a selector, or the words that a look prints, as in "Acme Tea >> Edit". */
  find(target: string): Locator;
  /** Does steps, as in "fill Town Oslo; click Save", and returns what they have read and a look. */
  do(steps: string, options?: Omit<LookOptions, "find">): Promise<string>;
  keyboard: ReturnType<typeof keyboardCalls>;
  mouse: ReturnType<typeof mouseCalls>;
  request: ReturnType<typeof requestCalls>;
}

const FETCH_MS = 20_000;

function tabCalls(binding: Binding) {
  const { runtime } = binding.driver.connection;
  return {
    /** Takes the buffered DevTools events of every tab. */
    drainEvents: async (filter?: EventFilter): Promise<CdpEvent[]> => runtime.drainBrowserEvents(filter),
    /** Takes those of this tab. */
    events: () =>
      enter(binding, "passive", {}, ({ session }): CdpEvent[] => runtime.drainBrowserEvents({ sessionId: session.id })),
    cdp: <M extends string>(method: M, params?: object, options: TimeoutOptions = {}) =>
      enter(
        binding,
        "call",
        options,
        async ({ session }, { answerTimeout }): Promise<CdpResult<M>> =>
          (await runtime.browserCdp(method, params, session.id, answerTimeout)).result,
      ),
    bringToFront: () =>
      enter(binding, "call", {}, (page, operation) => page.browser.activate(page.targetId, operation)),
    close: () =>
      enter(
        binding,
        "passive",
        {},
        (page, operation) => binding.close?.(page, operation) ?? page.browser.closeTab(page.targetId, operation),
      ),
    fetch: (url: string | URL, options: FetchOptions = {}) =>
      enter(
        binding,
        "call",
        options,
        async (page): Promise<Omit<Fetched, "body"> & { body?: string; savedPath?: string }> => {
          const { timeout = FETCH_MS, saveAs, ...init } = options;
          const file = saveAs === undefined ? undefined : makeParent(expectString("saveAs", saveAs));
          const address = url instanceof URL ? url.href : expectString("url", url);
          const { body, ...response } = await fetchInPage(page, address, init, timeout, file !== undefined).catch(
            (error: unknown) => {
              if (error instanceof TimeoutError && !error.isExplained)
                throw new TimeoutError(`page.fetch timed out after ${timeout}ms`);
              throw error instanceof FetchError
                ? new Error(
                    `${error.message}: page.fetch uses window.fetch and obeys browser CORS. Node's fetch() does not`,
                  )
                : error;
            },
          );
          if (!file) return { ...response, body };
          await process.getBuiltinModule("node:fs").promises.writeFile(file, body, "base64");
          return { ...response, savedPath: file };
        },
      ),
  };
}

function requestCalls(binding: Binding) {
  const by =
    (method?: string) =>
    (url: string, options: ApiRequest & TimeoutOptions = {}) =>
      enter(binding, "call", options, (page, operation) => requestAsPage(page, url, { method, ...options }, operation));
  return withAdvice("page.request", {
    fetch: by(),
    get: by("GET"),
    head: by("HEAD"),
    post: by("POST"),
    put: by("PUT"),
    patch: by("PATCH"),
    delete: by("DELETE"),
  });
}

async function doText(page: PageApi, binding: Binding, text: string, options: LookOptions): Promise<string> {
  const printed: string[] = [];
  let progress = "";
  const audience = { print: (line: string) => printed.push(line), tellProgress: (words: string) => (progress = words) };
  try {
    await doSteps(page, binding, stepsInText(expectString("steps", text)), options, audience);
    return printed.join("\n");
  } catch (error) {
    // The look counts as shown, so it must reach the script.
    if (error instanceof Error && !isHardStop(error)) {
      const { message, stack } = error;
      error.message = [message, progress, ...printed].filter(Boolean).join("\n");
      error.stack = stack?.replace(message, () => error.message);
    }
    throw error;
  }
}

/** For the command, which prints as the steps go. */
export function doStepsOn(binding: Binding, steps: Step[], options: LookOptions, audience: Audience): Promise<void> {
  return doSteps(pageApi(binding), binding, steps, options, audience);
}

export function pageApi(binding: Binding): PageApi {
  const page: PageApi = withAdvice("page", {
    find: (target: string) => locatorOn(binding, targetOf(target)),
    do: (steps: string, options: LookOptions = {}) => doText(page, binding, steps, options),
    ...finders(binding),
    ...navigationCalls(binding),
    ...selectorCalls(binding),
    ...waitCalls(binding),
    ...eventCalls(binding, () => pageApi(binding)),
    ...readingCalls(binding),
    ...historyCalls(binding),
    ...settingCalls(binding),
    ...tabCalls(binding),
    keyboard: keyboardCalls(binding),
    mouse: mouseCalls(binding),
    request: requestCalls(binding),
  });
  return page;
}
