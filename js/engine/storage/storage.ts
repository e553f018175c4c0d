// A space's cookies, web storage and permissions.
import type { Operation } from "../../cdp/operation.js";
import type { Protocol } from "../../cdp/protocol.js";
import { type Method, type Params, type Result, unlessRefused } from "../../cdp/session.js";
import { expectOptions, isBrowserRefusal, messageOf, notify, printable } from "../../core.js";
import type { OriginJob } from "../../host/protocol.js";
import { readDatabases, type SavedDatabases, writeDatabases } from "../../injected/databases.js";
import { sessionItems } from "../../injected/page.js";
import type { Browser } from "../browser.js";
import { evaluate } from "../evaluate.js";
import { grantOf } from "../permissions.js";
import { literal } from "../source.js";
import { runAlone } from "../world.js";
import {
  type Cookie,
  type CookieFilter,
  cookieOf,
  hasExpired,
  hostOf,
  isInsecureForAllSites,
  isSentTo,
  mended,
  nameOf,
  type NewCookie,
  notKept,
  paramsOf,
} from "./cookies.js";
import { isSourcesCookie, sourcesCookie, sourcesIn } from "./sources.js";
import type { Items, OriginState, StorageState } from "./state-file.js";

/** Each is saved unless it is false. */
export interface Stores {
  indexedDB?: boolean;
  /** Of the tabs that are open. */
  sessionStorage?: boolean;
}

function writing(store: "localStorage" | "sessionStorage", items: Items): string {
  return `${literal(items)}.forEach(({ name, value }) => ${store}.setItem(name, value))`;
}

const MOST_NAMED = 10;
const KEPT_TO_OWN_SITES =
  "this browser is a person's own, so cookies(), clearCookies() and storageState() keep to the sites that this space has opened or the call names";

function namesOf(cookies: Protocol.Network.CookieParam[]): string {
  return (
    cookies.slice(0, MOST_NAMED).map(nameOf).join(", ") +
    (cookies.length > MOST_NAMED ? ` and ${cookies.length - MOST_NAMED} more` : "")
  );
}

function isOfSite({ domain }: Cookie, host: string): boolean {
  return domain.startsWith(".") ? `.${host}`.endsWith(domain) : domain === host;
}

export class Storage {
  readonly #browser: Browser;
  readonly #spaceId: number;
  /** Those that this script has given cookies to. */
  readonly #namedHosts = new Set<string>();

  constructor(browser: Browser, spaceId: number) {
    this.#browser = browser;
    this.#spaceId = spaceId;
  }

  async #describe(operation: Operation) {
    const { context, origins } = await operation.race(
      this.#browser.needHub("a space's storage").ask("describeStorage", { space: this.#spaceId }),
    );
    return { browserContextId: context ?? undefined, origins };
  }

  /** In this space, whichever the script has selected. */
  #send<M extends Method>(method: M, params: Params<M>, operation: Operation): Promise<Result<M>> {
    return this.#browser.spaces.within(this.#spaceId, () => this.#browser.session.send(method, params, operation));
  }

  async #heldCookies(operation: Operation): Promise<Cookie[]> {
    const { browserContextId } = await this.#describe(operation);
    return (await this.#send("Storage.getCookies", { browserContextId }, operation)).cookies.map(cookieOf);
  }

  async #allCookies(operation: Operation): Promise<Cookie[]> {
    return (await this.#heldCookies(operation)).filter((cookie) => !isSourcesCookie(cookie));
  }

  async hasSource(source: string, operation: Operation): Promise<boolean> {
    return sourcesIn(await this.#heldCookies(operation)).includes(source);
  }

  /** Only an isolated space remembers them. */
  async noteSources(sources: string[], operation: Operation): Promise<void> {
    const { browserContextId } = await this.#describe(operation);
    if (browserContextId === undefined) return;
    const cookies = [sourcesCookie(sourcesIn(await this.#heldCookies(operation)), sources)];
    await this.#send("Storage.setCookies", { cookies, browserContextId }, operation);
  }

  /** In a browser that we only connected to, the other sites' cookies are a person's logins. */
  async #ownCookies(cookies: Cookie[], operation: Operation): Promise<Cookie[]> {
    const { browserContextId, origins } = await this.#describe(operation);
    if (browserContextId !== undefined || this.#browser.hub?.ready.pid !== null) return cookies;
    const hosts = [...origins.map((origin) => new URL(origin).hostname), ...this.#namedHosts];
    const own = cookies.filter((cookie) => hosts.some((host) => isOfSite(cookie, host)));
    if (own.length < cookies.length) notify(KEPT_TO_OWN_SITES);
    return own;
  }

  async cookies(urls: string[], operation: Operation): Promise<Cookie[]> {
    const places = urls.map((url) => new URL(url));
    const all = await this.#allCookies(operation);
    if (places.length === 0) return this.#ownCookies(all, operation);
    return all.filter((cookie) => places.some((place) => isSentTo(cookie, place)));
  }

  async addCookies(given: NewCookie[], operation: Operation): Promise<void> {
    const cookies = paramsOf(given);
    const insecure = cookies.find(isInsecureForAllSites);
    if (insecure)
      throw new Error(
        `no cookie was set: ${nameOf(insecure)} has sameSite "None" without secure, which the browser does not keep. Add secure: true, or leave out sameSite`,
      );
    await this.#setCookies(cookies, operation);
  }

  async #setCookies(cookies: Protocol.Network.CookieParam[], operation: Operation): Promise<void> {
    const { browserContextId } = await this.#describe(operation);
    for (const cookie of cookies) this.#namedHosts.add(hostOf(cookie));
    const set = (some: typeof cookies) =>
      this.#send("Storage.setCookies", { cookies: some, browserContextId }, operation);
    await set(cookies).catch(async (error: unknown) => {
      if (!isBrowserRefusal(error)) throw error;
      // The browser does not say which.
      for (const cookie of cookies)
        if (!(await set([cookie]).catch(unlessRefused)))
          throw new Error(`the browser refuses ${nameOf(cookie)}. Check its prefix, domain, path, size and secure`);
    });
    const lost = cookies.every(hasExpired) ? [] : notKept(cookies, await this.#allCookies(operation));
    if (lost.length > 0)
      throw new Error(
        `the browser did not keep ${namesOf(lost)}. Check the domain, secure and partitionKey, and that a site has at most 180. Any other cookie was set`,
      );
  }

  async grant(names: string[], origin: string | undefined, operation: Operation): Promise<void> {
    const { browserContextId } = await this.#describe(operation);
    await this.#send("Browser.grantPermissions", grantOf(names, origin, browserContextId), operation);
  }

  async clearPermissions(operation: Operation): Promise<void> {
    const { browserContextId } = await this.#describe(operation);
    await this.#send("Browser.resetPermissions", { browserContextId }, operation);
  }

  async clearCookies(filter: CookieFilter, operation: Operation): Promise<void> {
    expectOptions("filter", filter);
    const fits = (cookie: Cookie, member: keyof CookieFilter, wanted = filter[member]) =>
      wanted instanceof RegExp ? cookie[member].search(wanted) >= 0 : (wanted ?? cookie[member]) === cookie[member];
    const fitting = (await this.#allCookies(operation)).filter(
      (cookie) => fits(cookie, "name") && fits(cookie, "domain") && fits(cookie, "path"),
    );
    // A pattern could fit every site, and so names none.
    const meant = typeof filter.domain === "string" ? fitting : await this.#ownCookies(fitting, operation);
    await this.addCookies(
      meant.map((cookie) => Object.assign(cookie, { expires: 1 })),
      operation,
    );
  }

  /** By origin. Where two tabs are at one, the active one counts. */
  async #sessionStorage(operation: Operation): Promise<Map<string, Items>> {
    const tabs = await this.#browser.needHub("a space's storage").ask("listPages", { space: this.#spaceId }, operation);
    const read = async ({ targetId, url }: (typeof tabs)[number]) => {
      try {
        const page = this.#browser.page(targetId);
        await page.attach(operation);
        return [await page.read(operation, (bounded) => runAlone(page.frames.top, sessionItems, bounded))];
      } catch (cause) {
        // A sandboxed document has no storage.
        if (messageOf(cause).includes("SecurityError")) return [];
        throw new Error(
          `cannot read the sessionStorage of a tab at ${new URL(url).origin}: ${messageOf(cause)}. To save the rest, pass { sessionStorage: false }`,
          { cause },
        );
      }
    };
    const shown = tabs
      .filter(({ url }) => url.startsWith("http"))
      .toSorted((a, b) => Number(a.active) - Number(b.active));
    return new Map((await Promise.all(shown.map(read))).flat().filter(([, items]) => items.length > 0));
  }

  async state({ indexedDB = true, sessionStorage = true }: Stores, operation: Operation): Promise<StorageState> {
    const { origins } = await this.#describe(operation);
    const items = "Object.keys(localStorage).map((name) => ({ name, value: localStorage.getItem(name) }))";
    const expression = `Promise.all([${items}, (${readDatabases})(${Boolean(indexedDB)})])`;
    const stored = (await this.#atOrigins(
      origins.map((origin) => ({ origin, expression })),
      operation,
    )) as [Items, SavedDatabases][];
    const sessions = sessionStorage ? await this.#sessionStorage(operation) : undefined;
    const all = stored.map(([localStorage, { databases, unsaved }], at): OriginState => {
      const origin = origins[at] as string;
      if (unsaved.length > 0)
        throw new Error(
          `a storage state cannot hold the ${printable(unsaved.join(", "))} in the IndexedDB of ${origin}. If no login is kept there, pass { indexedDB: false }. Otherwise use --profile`,
        );
      return {
        origin,
        localStorage,
        ...(databases.length > 0 && { indexedDB: databases }),
        ...(sessions?.has(origin) && { sessionStorage: sessions.get(origin) }),
      };
    });
    return {
      cookies: await this.cookies([], operation),
      origins: all.filter((one) => one.localStorage.length > 0 || one.indexedDB || one.sessionStorage),
    };
  }

  async load({ cookies, origins }: StorageState, operation: Operation): Promise<void> {
    const writeSessions = await this.#sessionWriter(origins, operation);
    // Setting one that has expired would delete the space's own of that name.
    const given = paramsOf(cookies);
    await this.#setCookies(given.filter((cookie) => !hasExpired(cookie)).map(mended), operation);
    const expired = given.filter(hasExpired);
    if (expired.length > 0) notify(`these have expired, and were not loaded: ${namesOf(expired)}`);
    const lasting = origins.map(({ origin, localStorage, indexedDB = [] }) => ({
      origin,
      expression: `${writing("localStorage", localStorage)}; (${writeDatabases})(JSON.parse(${JSON.stringify(JSON.stringify(indexedDB))}))`,
    }));
    await this.#atOrigins(lasting, operation);
    await writeSessions?.();
  }

  /** Session storage belongs to a tab, which must go to each origin. Only a blank one has nothing to lose by that. */
  async #sessionWriter(origins: OriginState[], operation: Operation): Promise<(() => Promise<unknown>) | undefined> {
    const jobs = origins.flatMap(({ origin, sessionStorage }) =>
      sessionStorage?.length ? { origin, expression: writing("sessionStorage", sessionStorage) } : [],
    );
    if (jobs.length === 0) return undefined;
    const [hub, space] = [this.#browser.needHub("a space's storage"), this.#spaceId];
    const { url, targetId } = await hub.ask("activeTab", { space }, operation);
    if (url === "" || url === "about:blank") return () => hub.ask("runInActiveTab", { space, jobs }, operation);
    const elsewhere = jobs.find(({ origin }) => new URL(origin).origin !== new URL(url).origin);
    if (elsewhere)
      throw new Error(
        `nothing was loaded: the tab would have to leave its page for the sessionStorage of ${elsewhere.origin}. Load the state in a blank tab, as from task.newPage()`,
      );
    return async () => {
      const page = this.#browser.page(targetId);
      await page.attach(operation);
      // The tab may have moved on since, and another site must not get the items.
      const writes = jobs.map(({ expression }) => expression).join(";");
      const source = `(() => { if (location.origin !== ${literal(new URL(url).origin)}) throw new Error("the tab has left its site"); ${writes} })()`;
      return evaluate(page, source, operation);
    };
  }

  #atOrigins(jobs: OriginJob[], operation: Operation): Promise<unknown[]> {
    return this.#browser.needHub("a space's storage").ask("runAtOrigins", { space: this.#spaceId, jobs }, operation);
  }
}
