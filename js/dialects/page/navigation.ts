import { type Operation, type TimeoutOptions } from "../../cdp/operation.js";
import { expectDelay, expectString, notify, printable, quote } from "../../core.js";
import {
  type Arrival,
  expectWaitUntil,
  goInHistory,
  goto,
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
import { type Deed, recorded } from "../../engine/recording.js";

export interface NavigationOptions extends TimeoutOptions {
  waitUntil?: WaitUntil;
  /** A pause afterwards, in milliseconds. */
  settle?: number;
}

/** A Page throws unless it has loaded, and so leaves out `navigation` and `loaded`. */
export interface Landing extends Receipt {
  navigation: Navigation;
  loaded: boolean;
  /** Of the HTTP response. */
  status?: number;
  /** The page that was left had asked to stay. */
  acceptedBeforeUnload?: true;
}

type Go = (page: Page, until: WaitUntil, operation: Operation) => Promise<Arrival | null>;

const STARTED_DOWNLOAD =
  'started a download, and the tab stays where it was. To save the file, start page.waitForEvent("download") first';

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

export function navigationCalls(binding: Binding) {
  const navigate = (deed: Deed, options: NavigationOptions, go: Go): Promise<Landing | null> =>
    enter(binding, "navigation", options, (page, operation) =>
      recorded(page, deed, async (step) => {
        const what = deed.call === "goto" ? `page.goto(${quote(place(deed.value as string))})` : `page.${deed.call}`;
        step?.collectNews();
        const until = expectWaitUntil(options.waitUntil);
        const settle = expectDelay("settle", options.settle ?? 0);
        const effects = await observe(page, operation, false, () => go(page, until, operation));
        if (!effects.value) return null;
        const { navigation, loaded, committed, status = undefined, acceptedBeforeUnload } = effects.value;
        const refusal = navigation.errorText && (await page.browser.hub?.ask("refusal", { target: page.targetId }));
        if (refusal) throw new Error(`${what} failed: ${refusal}`);
        const isHttpError = status !== undefined && status >= 400;
        const challenge =
          status === 401 || /AUTH_CREDENTIALS/.test(navigation.errorText ?? "") ? await challengeIn(page) : "";
        if (isHttpError) notify(`${what} got HTTP ${status}${challenge}`);
        if (acceptedBeforeUnload) notify(`${what} went through the page's prompt about unsaved changes`);
        const isDownload = !isHttpError && navigation.isDownload;
        if (isDownload && !page.events.has("download")) notify(`${what} ${STARTED_DOWNLOAD}`);
        const failure =
          !isHttpError && !isDownload && navigation.errorText && `${what} failed: ${navigation.errorText}${challenge}`;
        if (failure && binding.style.throws) throw new Error(failure);
        if (failure) notify(failure);
        if (failure) step?.fail(failure);
        if (committed) operation.waitingFor ??= "the page is still loading";
        const hasEnded =
          loaded || (until === "commit" && committed) || navigation.errorText !== undefined || effects.dialog !== null;
        await settleWait(binding, page, operation, `${what}, waiting for ${until},`, hasEnded);
        if (settle > 0) await operation.pause(settle);
        const result = binding.style.throws ? (receiptOf(effects) as Landing) : { navigation, loaded };
        return withStatus({ ...result, ...(acceptedBeforeUnload && { acceptedBeforeUnload }) }, status);
      }),
    );
  return {
    goto: async (url: string, options: NavigationOptions & { referer?: string } = {}) =>
      navigate({ call: "goto", value: expectString("url", url) }, options, (page, until, operation) =>
        goto(page, url, options.referer, until, operation),
      ) as Promise<Landing>,
    /** Whether the page loaded. */
    reload: async (options: NavigationOptions & { ignoreCache?: boolean } = {}) =>
      (
        await navigate({ call: "reload" }, options, (page, until, operation) =>
          reload(page, Boolean(options.ignoreCache), until, operation),
        )
      )?.loaded ?? true,
    /** Null when there is nowhere to go. */
    goBack: (options: NavigationOptions = {}) =>
      navigate({ call: "goBack" }, options, (page, until, operation) => goInHistory(page, -1, until, operation)),
    goForward: (options: NavigationOptions = {}) =>
      navigate({ call: "goForward" }, options, (page, until, operation) => goInHistory(page, 1, until, operation)),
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
