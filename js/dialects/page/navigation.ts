import { type Operation, type TimeoutOptions } from "../../cdp/operation.js";
import { expectBoolean, expectDelay, expectString, notify, printable, quote } from "../../core.js";
import {
  type Arrival,
  expectWaitUntil,
  goInHistory,
  goto,
  type Journey,
  type Navigation,
  reach,
  reload,
  type WaitUntil,
} from "../../engine/navigation.js";
import type { Page } from "../../engine/page.js";
import { observe } from "../../engine/receipts.js";
import { place } from "../../report/phrases.js";
import { adviceOf } from "../../advice.js";
import { type Binding, enter } from "../binding.js";
import { type Receipt, receiptOf } from "./acting.js";
import { settleWait } from "./waits.js";
import { type StepCall, recorded } from "../../engine/recording.js";

export interface NavigationOptions extends TimeoutOptions {
  waitUntil?: WaitUntil;
  /** A pause afterwards, in milliseconds. */
  settle?: number;
  /** Whether to leave a page that warns of unsaved changes. By default, only if this script has given it input, or its prompt is open. */
  discardDraft?: boolean;
  /** A download in place of the page is no failure, though nothing waits for it. */
  acceptDownload?: boolean;
}

/** A Page leaves out `navigation` and `loaded`. */
export interface Landing extends Receipt {
  navigation: Navigation;
  loaded: boolean;
  /** Of the HTTP response. */
  status?: number;
  /** The page that was left had asked to stay. */
  acceptedBeforeUnload?: true;
}

type Go = (page: Page, journey: Journey, operation: Operation) => Promise<Arrival | null>;

const STARTED_DOWNLOAD =
  'started a download, and the tab stays where it was. To save the file, start page.waitForEvent("download") first';
const KEPT_DRAFT =
  "was stopped: the page warns of unsaved changes, and the tab stays on it. Save them, or pass { discardDraft: true }";

/** Programs compare the whole result, so a status that is no surprise is read and printed, but not listed. */
function withStatus(landing: Landing, status: number | undefined): Landing {
  const ok = () => status === undefined || (status >= 200 && status < 300);
  Object.defineProperties(landing, { ...adviceOf("response of goto"), ok: { value: ok } });
  if (status === undefined || status >= 400) return status === undefined ? landing : Object.assign(landing, { status });
  const whole = () => ({ ...landing, status });
  return Object.defineProperties(landing, {
    status: { value: status },
    toJSON: { value: whole },
    [Symbol.for("nodejs.util.inspect.custom")]: { value: whole },
  });
}

/** What a server asks for with HTTP authentication, in words that follow its status. */
async function challengeIn({ browser, targetId }: Page): Promise<string> {
  const { challenge } = (await browser.hub?.ask("describePage", { target: targetId })) ?? {};
  if (!challenge) return "";
  const realm = /realm="([^"]*)"/i.exec(challenge)?.[1];
  return (
    `: the site asks for a name and a password by HTTP ${printable(challenge.split(" ")[0] ?? "")} authentication` +
    `${realm ? `, for ${quote(realm)}` : ""}. Hand off with a reason, and the user can give them in the live view`
  );
}

/** Why the tab is not where it was to go. An error page that the server has sent is a page, as in Playwright. */
async function failureOf(
  page: Page,
  { navigation, status = 0 }: Arrival,
  options: NavigationOptions,
  what: string,
): Promise<Error | undefined> {
  const challenge =
    status === 401 || /AUTH_CREDENTIALS/.test(navigation.errorText ?? "") ? await challengeIn(page) : "";
  if (status >= 400) return void notify(`${what} got HTTP ${status}${challenge}`);
  const isAwaited = options.acceptDownload || page.events.has("download");
  if (navigation.isDownload) return isAwaited ? undefined : new Error(`${what} ${STARTED_DOWNLOAD}`);
  if (!navigation.errorText) return undefined;
  const cause = status === 204 || status === 205 ? `HTTP ${status}, no content` : navigation.errorText;
  const stays = /ERR_ABORTED/.test(navigation.errorText) ? ". The tab stays where it was" : "";
  return new Error(`${what} failed: ${cause}${challenge}${stays}`);
}

function navigate(binding: Binding, stepCall: StepCall, options: NavigationOptions, go: Go): Promise<Landing | null> {
  const { throws, tellsLoaded } = binding.style;
  return enter(binding, "navigation", options, (page, operation) =>
    recorded(page, stepCall, async (step) => {
      const what =
        stepCall.call === "goto" ? `page.goto(${quote(place(stepCall.value as string))})` : `page.${stepCall.call}`;
      step?.collectNews();
      const until = expectWaitUntil(options.waitUntil);
      const settle = expectDelay("settle", options.settle ?? 0);
      const knowsOfDraft = page.hasHadInput || page.dialog?.type === "beforeunload";
      const discardsDraft = expectBoolean("discardDraft", options.discardDraft ?? (knowsOfDraft || !throws));
      const effects = await observe(page, operation, false, () => go(page, { until, discardsDraft }, operation));
      if (!effects.value) return null;
      const { navigation, loaded, committed, status, wasPrompted } = effects.value;
      if (wasPrompted && !discardsDraft)
        throw Object.assign(new Error(`${what} ${KEPT_DRAFT}`), { code: "EGO_UNSAVED_CHANGES" });
      const refusal = navigation.errorText && (await page.browser.hub?.ask("refusal", { target: page.targetId }));
      if (refusal) throw new Error(`${what} failed: ${refusal}`);
      if (wasPrompted && !options.discardDraft) notify(`${what} went through the page's prompt about unsaved changes`);
      const failure = await failureOf(page, effects.value, options, what);
      if (failure && throws) throw failure;
      if (failure) notify(failure.message);
      if (failure && !navigation.isDownload) step?.fail(failure.message);
      if (committed) operation.waitingFor ??= "the page is still loading";
      const hasEnded =
        loaded || (until === "commit" && committed) || navigation.errorText !== undefined || effects.dialog !== null;
      await settleWait(binding, page, operation, `${what}, waiting for ${until},`, hasEnded);
      if (settle > 0) await operation.pause(settle);
      const landing = {
        ...(tellsLoaded && { navigation, loaded }),
        ...(throws && receiptOf(effects)),
        ...(wasPrompted && { acceptedBeforeUnload: true }),
      };
      return withStatus(landing as Landing, status);
    }),
  );
}

type ReloadOptions = NavigationOptions & { ignoreCache?: boolean };

export function reloadPage(binding: Binding, options: ReloadOptions): Promise<Landing | null> {
  return navigate(binding, { call: "reload" }, options, (page, journey, operation) =>
    reload(page, Boolean(options.ignoreCache), journey, operation),
  );
}

export function navigationCalls(binding: Binding) {
  return {
    goto: async (url: string, options: NavigationOptions & { referer?: string } = {}) =>
      navigate(binding, { call: "goto", value: expectString("url", url) }, options, (page, journey, operation) =>
        goto(page, url, options.referer, journey, operation),
      ) as Promise<Landing>,
    /** Whether the page loaded. */
    reload: async (options: ReloadOptions = {}) => (await reloadPage(binding, options))?.loaded ?? true,
    /** Null when there is nowhere to go. */
    goBack: (options: NavigationOptions = {}) =>
      navigate(binding, { call: "goBack" }, options, (page, journey, operation) =>
        goInHistory(page, -1, journey, operation),
      ),
    goForward: (options: NavigationOptions = {}) =>
      navigate(binding, { call: "goForward" }, options, (page, journey, operation) =>
        goInHistory(page, 1, journey, operation),
      ),
    setContent: (html: string, options: NavigationOptions = {}) =>
      enter(binding, "navigation", options, async (page, operation) => {
        const until = expectWaitUntil(options.waitUntil);
        const params = { frameId: page.targetId, html: expectString("html", html) };
        // The new content keeps the old document, whose refs must not follow into it.
        await page.read(operation, async (bounded) =>
          (await page.frames.top.world(bounded)).call(bounded, "beginNewContent"),
        );
        await page.once(operation, (session) =>
          page.untilDialog(operation, (bounded) => session.send("Page.setDocumentContent", params, bounded)),
        );
        return settleWait(
          binding,
          page,
          operation,
          "page.setContent",
          page.dialog !== null || (await reach(page, until, operation)),
        );
      }),
  };
}
