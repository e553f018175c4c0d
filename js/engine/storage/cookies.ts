// Cookies as Playwright writes them, and as the exporters of other tools do.
import type { Protocol } from "../../cdp/protocol.js";
import { badArgument, expectOptions, expectString, isObject, notify, printable } from "../../core.js";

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
/** As DevTools and browser extensions write it. Puppeteer names the site `sourceOrigin`. */
interface Partition {
  topLevelSite?: string;
  sourceOrigin?: string;
  hasCrossSiteAncestor?: boolean;
}
export type NewCookie = Pick<Cookie, "name" | "value"> &
  Partial<Omit<Cookie, "partitionKey">> & { url?: string; partitionKey?: string | Partition };
export type CookieFilter = Partial<Record<"name" | "domain" | "path", string | RegExp>>;

/** The spellings of browser extensions, Selenium and Puppeteer. */
interface Exported {
  expirationDate?: number;
  expiry?: number;
  session?: boolean;
  hostOnly?: boolean;
}

const SAME_SITE = new Map<string, Cookie["sameSite"] | undefined>([
  ["strict", "Strict"], ["lax", "Lax"], ["none", "None"], ["no_restriction", "None"], ["unspecified", undefined], ["", undefined],
]); // prettier-ignore
/** No cookie ends this many seconds after 1970, so a larger time is in milliseconds. */
const LATEST_SECOND = 1e11;

/** Never with its value, which is a secret. */
export function nameOf({ name, domain, url }: { name: string; domain?: string; url?: string }): string {
  return printable(`the cookie ${name} of ${domain ?? url}`);
}

export function cookieOf({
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

function expiryOf(cookie: NewCookie & Exported): number | undefined {
  const given: unknown = cookie.expires ?? cookie.expirationDate ?? cookie.expiry ?? -1;
  const time = typeof given === "string" && Number.isNaN(Number(given)) ? Date.parse(given) / 1000 : Number(given);
  if (cookie.session === true || /^session$/i.test(String(given)) || time <= 0) return undefined;
  if (Number.isNaN(time)) throw badArgument(`the expiry of ${nameOf(cookie)}`, "seconds since 1970, or -1", given);
  return time > LATEST_SECOND ? time / 1000 : time;
}

function partitionOf(cookie: NewCookie): Protocol.Network.CookiePartitionKey | undefined {
  const { partitionKey: key, _crHasCrossSiteAncestor: usual = true } = cookie;
  if (key == null || key === "" || (isObject(key) && Object.keys(key).length === 0)) return undefined;
  const partition: Partition = typeof key === "string" ? { topLevelSite: key } : key;
  const { topLevelSite = partition.sourceOrigin, hasCrossSiteAncestor = usual } = partition;
  if (topLevelSite === "") return undefined;
  if (typeof topLevelSite !== "string" || !URL.canParse(topLevelSite))
    throw badArgument(`the partitionKey of ${nameOf(cookie)}`, "like https://example.com, or { topLevelSite }", key);
  return { topLevelSite, hasCrossSiteAncestor };
}

function paramOf(cookie: NewCookie & Exported): Protocol.Network.CookieParam {
  expectOptions("each cookie", cookie);
  const { name, value, url, domain, path, httpOnly, secure, hostOnly } = cookie;
  if (typeof value !== "string" || !(url ?? domain))
    throw new TypeError(`the cookie ${expectString("a cookie's name", name)} needs a value, and a url or a domain`);
  const spelling = String(cookie.sameSite ?? "").toLowerCase();
  if (!SAME_SITE.has(spelling))
    throw badArgument(`the sameSite of ${nameOf(cookie)}`, "Strict, Lax or None", cookie.sameSite);
  return {
    name: expectString("a cookie's name", name),
    value,
    url,
    domain: hostOnly === undefined ? domain : domain?.replace(/^\.?/, hostOnly ? "" : "."),
    path: path ?? (url ? undefined : "/"),
    expires: expiryOf(cookie),
    httpOnly: httpOnly ?? undefined,
    secure: secure ?? undefined,
    sameSite: SAME_SITE.get(spelling),
    partitionKey: partitionOf(cookie),
  };
}

export function paramsOf(cookies: NewCookie[]): Protocol.Network.CookieParam[] {
  if (!Array.isArray(cookies)) throw badArgument("cookies", "an array", cookies);
  return cookies.map(paramOf);
}

/** The browser drops such a cookie. */
export function isInsecureForAllSites({ sameSite, secure, url }: Protocol.Network.CookieParam): boolean {
  return sameSite === "None" && !secure && !url?.startsWith("https:");
}

/** Other browsers, and some exporters, write "None" for a cookie that was set with no `sameSite` at all. */
export function mended(cookie: Protocol.Network.CookieParam): Protocol.Network.CookieParam {
  if (!isInsecureForAllSites(cookie)) return cookie;
  notify(`${nameOf(cookie)} has sameSite "None" without secure, which the browser refuses. It was set as "Lax"`);
  return { ...cookie, sameSite: undefined };
}

export function hasExpired({ expires = Infinity }: Protocol.Network.CookieParam): boolean {
  return expires <= Date.now() / 1000;
}

export function hostOf({ domain, url }: { domain?: string; url?: string }): string {
  const address = domain ? `http://${domain.replace(/^\./, "")}` : (url ?? "");
  return URL.canParse(address) ? new URL(address).hostname : "";
}

/** Those of `given` that should be among `held`, and are not. Of two for the same place, the later one counts. */
export function notKept(given: Protocol.Network.CookieParam[], held: Cookie[]): Protocol.Network.CookieParam[] {
  const placeOf = (cookie: Cookie | Protocol.Network.CookieParam) => {
    const path = cookie.path?.startsWith("/") ? new URL(`http://host${cookie.path}`).pathname : "/";
    return JSON.stringify([cookie.name, hostOf(cookie), path, Boolean(cookie.partitionKey)]);
  };
  const kept = new Set(held.map((cookie) => placeOf(cookie) + cookie.value));
  const latest = new Map(given.map((cookie) => [placeOf(cookie), cookie]));
  return [...latest].flatMap(([place, cookie]) => (hasExpired(cookie) || kept.has(place + cookie.value) ? [] : cookie));
}

export function isSentTo({ domain, path, secure }: Cookie, { hostname, pathname, protocol }: URL): boolean {
  const isSafe = protocol === "https:" || hostname === "localhost" || hostname === "127.0.0.1";
  return (
    (domain.startsWith(".") ? `.${hostname}`.endsWith(domain) : hostname === domain) &&
    pathname.startsWith(path) &&
    (isSafe || !secure)
  );
}
