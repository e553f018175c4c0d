// A space's cookies and local storage, in Playwright's format.
import type { Operation } from "../cdp/operation.js";
import type { Protocol } from "../cdp/protocol.js";
import type { Method, Params, Result } from "../cdp/session.js";
import { badArgument, expectOptions, expectString, messageOf } from "../core.js";
import type { OriginJob } from "../host/protocol.js";
import { readText } from "../text-file.js";
import type { Browser } from "./browser.js";
import { literal } from "./source.js";

export interface Cookie {
  name: string;
  value: string;
  domain: string;
  path: string;
  /** In seconds since 1970. -1 for a session cookie. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite: "Strict" | "Lax" | "None";
  partitionKey?: string;
  _crHasCrossSiteAncestor?: boolean;
}
export type NewCookie = Pick<Cookie, "name" | "value"> & Partial<Cookie> & { url?: string };
export type CookieFilter = Partial<Record<"name" | "domain" | "path", string | RegExp>>;

export interface StorageState {
  cookies: Cookie[];
  origins: { origin: string; localStorage: { name: string; value: string }[] }[];
}

const LARGEST_STATE = 256 << 20;

export class Storage {
  readonly #browser: Browser;
  readonly #spaceId: number;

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

  async cookies(urls: string[], operation: Operation): Promise<Cookie[]> {
    const places = urls.map((url) => new URL(url));
    const { browserContextId } = await this.#describe(operation);
    const { cookies } = await this.#send("Storage.getCookies", { browserContextId }, operation);
    return cookies
      .map(cookieOf)
      .filter((cookie) => places.length === 0 || places.some((place) => isSentTo(cookie, place)));
  }

  async addCookies(given: NewCookie[], operation: Operation): Promise<void> {
    const cookies = paramsOf(given);
    const { browserContextId } = await this.#describe(operation);
    await this.#send("Storage.setCookies", { cookies, browserContextId }, operation);
  }

  async clearCookies(filter: CookieFilter, operation: Operation): Promise<void> {
    expectOptions("filter", filter);
    const fits = (cookie: Cookie, member: keyof CookieFilter, wanted = filter[member]) =>
      wanted instanceof RegExp ? cookie[member].search(wanted) >= 0 : (wanted ?? cookie[member]) === cookie[member];
    const meant = (await this.cookies([], operation)).filter(
      (cookie) => fits(cookie, "name") && fits(cookie, "domain") && fits(cookie, "path"),
    );
    await this.addCookies(
      meant.map((cookie) => Object.assign(cookie, { expires: 1 })),
      operation,
    );
  }

  async state(operation: Operation): Promise<StorageState> {
    const { origins } = await this.#describe(operation);
    const read = "Object.keys(localStorage).map((name) => ({ name, value: localStorage.getItem(name) }))";
    const stored = await this.#atOrigins(
      origins.map((origin) => ({ origin, expression: read })),
      operation,
    );
    const all = origins.map((origin, index) => ({
      origin,
      localStorage: stored[index] as { name: string; value: string }[],
    }));
    return {
      cookies: await this.cookies([], operation),
      origins: all.filter(({ localStorage }) => localStorage.length > 0),
    };
  }

  async load({ cookies, origins }: StorageState, operation: Operation): Promise<void> {
    await this.addCookies(cookies, operation);
    const write = (items: object) =>
      `${literal(items)}.forEach(({ name, value }) => localStorage.setItem(name, value))`;
    await this.#atOrigins(
      origins.map(({ origin, localStorage }) => ({ origin, expression: write(localStorage) })),
      operation,
    );
  }

  #atOrigins(jobs: OriginJob[], operation: Operation): Promise<unknown[]> {
    return this.#browser.needHub("a space's storage").ask("runAtOrigins", { space: this.#spaceId, jobs }, operation);
  }
}

function cookieOf({
  name,
  value,
  domain,
  path,
  expires,
  httpOnly,
  secure,
  sameSite = "Lax",
  partitionKey,
}: Protocol.Network.Cookie): Cookie {
  const partition = partitionKey && {
    partitionKey: partitionKey.topLevelSite,
    _crHasCrossSiteAncestor: partitionKey.hasCrossSiteAncestor,
  };
  return { name, value, domain, path, expires, httpOnly, secure, sameSite, ...partition };
}

function paramsOf(cookies: NewCookie[]): Protocol.Network.CookieParam[] {
  if (!Array.isArray(cookies)) throw badArgument("cookies", "an array", cookies);
  return cookies.map((cookie) => {
    expectOptions("each cookie", cookie);
    const {
      name,
      value,
      url,
      domain,
      path,
      expires,
      httpOnly,
      secure,
      sameSite,
      partitionKey,
      _crHasCrossSiteAncestor: hasCrossSiteAncestor = true,
    } = cookie;
    // Never with its value, which is a secret.
    if (typeof value !== "string" || !(url ?? domain))
      throw new TypeError(`the cookie ${expectString("a cookie's name", name)} needs a value, and a url or a domain`);
    const partition = partitionKey ? { topLevelSite: partitionKey, hasCrossSiteAncestor } : undefined;
    return {
      name,
      value,
      url,
      domain,
      path: path ?? (url ? undefined : "/"),
      expires: expires === -1 ? undefined : expires,
      httpOnly,
      secure,
      sameSite,
      partitionKey: partition,
    };
  });
}

function isSentTo({ domain, path, secure }: Cookie, { hostname, pathname, protocol }: URL): boolean {
  const isSafe = protocol === "https:" || hostname === "localhost" || hostname === "127.0.0.1";
  return (
    (domain.startsWith(".") ? `.${hostname}`.endsWith(domain) : hostname === domain) &&
    pathname.startsWith(path) &&
    (isSafe || !secure)
  );
}

/** From a file's path, or as it is. Checked in full, so that a bad one leaves no half-made space. */
export function readState(given: string | Partial<StorageState>): StorageState {
  try {
    if (typeof given === "string" && process.getBuiltinModule("node:fs").statSync(given).size > LARGEST_STATE)
      throw new Error("it is larger than 256 MiB");
    const state = typeof given === "string" ? parseSecret(readText(given)) : given;
    expectOptions("it", state);
    const { cookies = [], origins = [] } = state;
    if (!state.cookies && !state.origins) throw new Error("it has neither cookies nor origins");
    paramsOf(cookies);
    if (!Array.isArray(origins)) throw badArgument("origins", "an array", origins);
    for (const { origin, localStorage } of origins) {
      if (!/^https?:\/\//.test(origin) || !URL.canParse(origin))
        throw badArgument("each origin", "like https://example.com", origin);
      if (!Array.isArray(localStorage)) throw badArgument(`the localStorage of ${origin}`, "an array", localStorage);
    }
    return { cookies, origins };
  } catch (error) {
    throw new Error(
      `cannot load the storage state${typeof given === "string" ? ` in ${given}` : ""}: ${messageOf(error)}`,
      { cause: error },
    );
  }
}

/** The parser's own message would quote the file. */
function parseSecret(text: string): Partial<StorageState> {
  try {
    return JSON.parse(text) as Partial<StorageState>;
  } catch {
    throw new Error("it is not valid JSON");
  }
}
