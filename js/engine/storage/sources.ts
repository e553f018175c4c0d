// Which storage states an isolated space has loaded or saved.
//
// Their digests are in a cookie of a domain that cannot exist. So they are sent nowhere, and are saved, restored and
// ended with the logins that they describe.
import type { Protocol } from "../../cdp/protocol.js";
import type { Cookie } from "./cookies.js";
import { readState, type StorageState } from "./state-file.js";

const DOMAIN = "ego-native.invalid";
const MOST_SOURCES = 200;

function digestOf(value: unknown): string {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  return hash.update(JSON.stringify(value)).digest("hex").slice(0, 16);
}

function digestOfPath(path: string): string {
  return digestOf(process.getBuiltinModule("node:path").resolve(path));
}

export function sourcesOf(state: StorageState, path: unknown): string[] {
  return [digestOf(state), ...(typeof path === "string" ? [digestOfPath(path)] : [])];
}

/** A file that has been deleted since is known by its path. */
export function sourceOf(given: string | Partial<StorageState>): string {
  const isGone = typeof given === "string" && !process.getBuiltinModule("node:fs").existsSync(given);
  return isGone ? digestOfPath(given) : digestOf(readState(given));
}

export function isSourcesCookie({ domain }: Cookie): boolean {
  return domain === DOMAIN;
}

export function sourcesIn(cookies: Cookie[]): string[] {
  return cookies.find(isSourcesCookie)?.value.split(".") ?? [];
}

/** The first stays, since it is what the space began with. */
export function sourcesCookie(known: string[], added: string[]): Protocol.Network.CookieParam {
  const [first, ...later] = new Set([...known, ...added]);
  const value = [first, ...later.slice(-MOST_SOURCES)].join(".");
  return { name: "sources", value, domain: DOMAIN, path: "/", secure: true, httpOnly: true };
}
