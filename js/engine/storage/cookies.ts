// Cookies as Playwright writes them, and as the exporters of other tools do.
import type { Protocol } from "../../cdp/protocol.js";
import { badArgument, expectOptions, expectString, notify, printable } from "../../core.js";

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

function paramOf(cookie: NewCookie & Exported): Protocol.Network.CookieParam {
  expectOptions("each cookie", cookie);
  const {
    name,
    value,
    url,
    domain,
    path,
    httpOnly,
    secure,
    hostOnly,
    partitionKey,
    _crHasCrossSiteAncestor: hasCrossSiteAncestor = true,
  } = cookie;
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
    partitionKey: typeof partitionKey === "string" ? { topLevelSite: partitionKey, hasCrossSiteAncestor } : undefined,
  };
}

export function paramsOf(cookies: NewCookie[]): Protocol.Network.CookieParam[] {
  if (!Array.isArray(cookies)) throw badArgument("cookies", "an array", cookies);
  return cookies.map(paramOf);
}

/** The browser drops a cookie that is for all sites and not secure. */
export function mended(cookie: Protocol.Network.CookieParam): Protocol.Network.CookieParam {
  if (cookie.sameSite !== "None" || cookie.secure || cookie.url?.startsWith("https:")) return cookie;
  notify(`${nameOf(cookie)} has sameSite "None" without secure, which the browser refuses. It was set as "Lax"`);
  return { ...cookie, sameSite: undefined };
}

export function isSentTo({ domain, path, secure }: Cookie, { hostname, pathname, protocol }: URL): boolean {
  const isSafe = protocol === "https:" || hostname === "localhost" || hostname === "127.0.0.1";
  return (
    (domain.startsWith(".") ? `.${hostname}`.endsWith(domain) : hostname === domain) &&
    pathname.startsWith(path) &&
    (isSafe || !secure)
  );
}
