import { type CdpEvent, expectDelay, expectOneOf, expectString, isBrowserRefusal, type Loose } from "../../core.js";
import { Deadline, sleep, type TimeoutOptions } from "../deadline.js";
import { runtime } from "../host.js";
import { isTimeout } from "../poll.js";
import { DIALOG_OPENING, onPage, type Session } from "../session.js";
import { trafficOf } from "./traffic.js";

export const LOAD_STATES = ["load", "domcontentloaded", "networkidle"] as const;
export type WaitUntil = (typeof LOAD_STATES)[number] | "commit";

export interface NavigationOptions extends TimeoutOptions {
  waitUntil?: WaitUntil;
  /** A pause afterwards, in milliseconds. */
  settle?: number;
}

export interface Navigation {
  frameId?: string;
  loaderId?: string;
  errorText?: string;
}

export const NAVIGATION_TIMEOUT_MS = 20_000;

export function expectWaitUntil(value: unknown = "load"): WaitUntil {
  return expectOneOf("waitUntil", value, [...LOAD_STATES, "commit"]);
}

export async function goto(
  url: string,
  options: NavigationOptions = {},
): Promise<{ navigation: Navigation; loaded: boolean }> {
  try {
    return await navigate("Page.navigate", { url: expectString("url", url) }, options);
  } catch (error) {
    if (!isBrowserRefusal(error) || URL.canParse(url)) throw error;
    throw new Error(`cannot open ${JSON.stringify(url)}: it is not a whole URL, such as https://example.com/`, {
      cause: error,
    });
  }
}

export async function reload(options: NavigationOptions & { ignoreCache?: boolean } = {}): Promise<boolean> {
  return (await navigate("Page.reload", { ignoreCache: Boolean(options?.ignoreCache) }, options)).loaded;
}

async function navigate(method: string, params: object, options: NavigationOptions) {
  const deadline = new Deadline(options, NAVIGATION_TIMEOUT_MS);
  const [waitUntil, settle] = [expectWaitUntil(options.waitUntil), expectDelay("settle", options.settle ?? 0)];
  const outcome = await onPage(async (page) => {
    const traffic = trafficOf(page);
    const load = new Load(page, waitUntil);
    const unsubscribe = runtime.subscribeBrowserEvent("Page.*", page.id, (event) => load.follow(event));
    try {
      const navigation: Navigation = await page.within(deadline).send(method, params);
      if (navigation.errorText || waitUntil === "commit") return { navigation, loaded: false };
      const isWithinDocument = method === "Page.navigate" && !navigation.loaderId;
      const loaded = isWithinDocument || (await load.finishes(navigation.loaderId, deadline));
      return { navigation, loaded: loaded && (waitUntil !== "networkidle" || (await traffic.becomesIdle(deadline))) };
    } catch (error) {
      if (isTimeout(error)) return { navigation: {}, loaded: false };
      throw error;
    } finally {
      unsubscribe();
    }
  });
  if (settle > 0) await sleep(settle);
  return outcome;
}

/** Follows the top frame through redirects: only the last document's load counts. */
class Load {
  readonly #committed = new Set<string>();
  readonly #page: Session;
  readonly #endings: string[];
  #isLoaded = false;

  constructor(page: Session, waitUntil: WaitUntil) {
    this.#page = page;
    this.#endings = ["Page.loadEventFired", ...(waitUntil === "domcontentloaded" ? ["Page.domContentEventFired"] : [])];
  }

  follow({ method, params }: CdpEvent<Loose>): void {
    if (method === "Page.frameNavigated" && !params.frame.parentId) {
      this.#committed.add(params.frame.loaderId);
      this.#isLoaded = false;
    } else if (method === DIALOG_OPENING && params.type === "beforeunload") {
      // The script has asked to leave.
      this.#page.tell("Page.handleJavaScriptDialog", { accept: true });
    } else if (
      this.#endings.includes(method) ||
      (method === "Page.frameStoppedLoading" && params.frameId === this.#page.targetId)
    ) {
      this.#isLoaded = true;
    }
  }

  /** Without a `loaderId`, any new document will do. False too when a dialog holds the load up. */
  async finishes(loaderId: string | undefined, deadline: Deadline): Promise<boolean> {
    const page = this.#page;
    const isDone = () => this.#isLoaded && (loaderId ? this.#committed.has(loaderId) : this.#committed.size > 0);
    while (!isDone()) {
      if (
        page.dialog
          ? await page.lastingDialog()
          : !(await page.watch(["Page.*"], () => isDone() || page.dialog, deadline))
      )
        return false;
    }
    return true;
  }
}
