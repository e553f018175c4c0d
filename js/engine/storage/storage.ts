// A space's cookies, web storage and permissions.
import type { Operation } from "../../cdp/operation.js";
import { type Method, type Params, type Result, unlessRefused } from "../../cdp/session.js";
import { expectOptions, isBrowserRefusal, notify, printable } from "../../core.js";
import type { OriginJob } from "../../host/protocol.js";
import { readDatabases, type SavedDatabases, writeDatabases } from "../../injected/databases.js";
import { sessionItems } from "../../injected/page.js";
import type { Browser } from "../browser.js";
import { forgetGrants, grantOf } from "../permissions.js";
import { literal } from "../source.js";
import { runAlone } from "../world.js";
import {
  type Cookie,
  type CookieFilter,
  cookieOf,
  isSentTo,
  mended,
  nameOf,
  type NewCookie,
  paramsOf,
} from "./cookies.js";
import type { Items, OriginState, StorageState } from "./state-file.js";

export interface Stores {
  indexedDB?: boolean;
  /** Of the tabs that are open. */
  sessionStorage?: boolean;
}

function writing(store: "localStorage" | "sessionStorage", items: Items): string {
  return `${literal(items)}.forEach(({ name, value }) => ${store}.setItem(name, value))`;
}

const KEPT_TO_OWN_SITES =
  "this browser is a person's own, so cookies(), clearCookies() and storageState() keep to the sites that this space has opened or the call names";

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

  async #allCookies(operation: Operation): Promise<Cookie[]> {
    const { browserContextId } = await this.#describe(operation);
    return (await this.#send("Storage.getCookies", { browserContextId }, operation)).cookies.map(cookieOf);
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
    const cookies = paramsOf(given).map(mended);
    const { browserContextId } = await this.#describe(operation);
    for (const { domain, url } of cookies)
      this.#namedHosts.add(domain?.replace(/^\./, "") ?? new URL(url as string).hostname);
    const set = (some: typeof cookies) =>
      this.#send("Storage.setCookies", { cookies: some, browserContextId }, operation);
    await set(cookies).catch(async (error: unknown) => {
      if (!isBrowserRefusal(error)) throw error;
      // The browser does not say which.
      for (const cookie of cookies)
        if (!(await set([cookie]).catch(unlessRefused)))
          throw new Error(`the browser refuses ${nameOf(cookie)}. Check its prefix, domain, path, size and secure`);
    });
    const lasting = cookies.filter(({ expires = Infinity }) => expires > Date.now() / 1000);
    const kept = new Set(
      (lasting.length > 0 ? await this.#allCookies(operation) : []).map(({ name, value }) => `${name}=${value}`),
    );
    for (const cookie of lasting.filter(({ name, value }) => !kept.has(`${name}=${value}`)))
      notify(`the browser did not keep ${nameOf(cookie)}`);
  }

  async grant(names: string[], origin: string | undefined, operation: Operation): Promise<void> {
    const { browserContextId } = await this.#describe(operation);
    await this.#send("Browser.grantPermissions", grantOf(names, origin, browserContextId), operation);
  }

  async clearPermissions(operation: Operation): Promise<void> {
    const { browserContextId } = await this.#describe(operation);
    forgetGrants(browserContextId);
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
    const read = async ({ targetId }: (typeof tabs)[number]) => {
      const page = this.#browser.page(targetId);
      await page.attach(operation);
      return runAlone(page.frames.top, sessionItems, operation.atMost(0));
    };
    const shown = tabs
      .filter(({ url }) => url.startsWith("http"))
      .toSorted((a, b) => Number(a.active) - Number(b.active));
    const outcomes = await Promise.allSettled(shown.map(read));
    return new Map(
      outcomes.flatMap((one) => (one.status === "fulfilled" && one.value[1].length > 0 ? [one.value] : [])),
    );
  }

  async state(stores: Stores, operation: Operation): Promise<StorageState> {
    const { origins } = await this.#describe(operation);
    const items = "Object.keys(localStorage).map((name) => ({ name, value: localStorage.getItem(name) }))";
    const expression = `Promise.all([${items}, (${readDatabases})(${Boolean(stores.indexedDB)})])`;
    const stored = (await this.#atOrigins(
      origins.map((origin) => ({ origin, expression })),
      operation,
    )) as [Items, SavedDatabases][];
    const sessions = await this.#sessionStorage(operation);
    const leftOut = (store: keyof Stores, where: string[]) =>
      !stores[store] &&
      where.length > 0 &&
      notify(
        `storageState() has left out the ${store} of ${where.join(", ")}. If a login is kept there, pass { ${store}: true }`,
      );
    leftOut(
      "indexedDB",
      origins.filter((_, at) => stored[at]?.[1].hasAny),
    );
    leftOut("sessionStorage", [...sessions.keys()]);
    const all = stored.map(([localStorage, { databases, unsaved }], at): OriginState => {
      const origin = origins[at] as string;
      if (unsaved.length > 0)
        notify(`storageState() cannot save the ${printable(unsaved.join(", "))} in the IndexedDB of ${origin}`);
      return {
        origin,
        localStorage,
        ...(stores.indexedDB && { indexedDB: databases }),
        ...(stores.sessionStorage && sessions.has(origin) && { sessionStorage: sessions.get(origin) }),
      };
    });
    return {
      cookies: await this.cookies([], operation),
      origins: all.filter(
        ({ localStorage, indexedDB, sessionStorage }) => localStorage.length > 0 || indexedDB?.length || sessionStorage,
      ),
    };
  }

  async load({ cookies, origins }: StorageState, operation: Operation): Promise<void> {
    await this.addCookies(cookies, operation);
    const expired = paramsOf(cookies).filter(({ expires = Infinity }) => expires <= Date.now() / 1000);
    if (expired.length > 0)
      notify(`these have expired, and were not loaded: ${expired.slice(0, 10).map(nameOf).join(", ")}`);
    const lasting = origins.map(({ origin, localStorage, indexedDB = [] }) => ({
      origin,
      expression: `${writing("localStorage", localStorage)}; (${writeDatabases})(JSON.parse(${JSON.stringify(JSON.stringify(indexedDB))}))`,
    }));
    await this.#atOrigins(lasting, operation);
    const jobs = origins.flatMap(({ origin, sessionStorage }) =>
      sessionStorage ? { origin, expression: writing("sessionStorage", sessionStorage) } : [],
    );
    if (jobs.length > 0)
      await this.#browser.needHub("a space's storage").ask("runInActiveTab", { space: this.#spaceId, jobs }, operation);
  }

  #atOrigins(jobs: OriginJob[], operation: Operation): Promise<unknown[]> {
    return this.#browser.needHub("a space's storage").ask("runAtOrigins", { space: this.#spaceId, jobs }, operation);
  }
}
