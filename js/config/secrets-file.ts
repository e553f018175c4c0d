// The file of secrets beside the config. Only `ego-native secret` and the keeper read it.
import { badArgument } from "../core.js";
import { writePrivately } from "../files.js";
import { badFile, chosenConfigPath, isTable, readJsonFile, userConfigPath } from "./config-file.js";

const { dirname, join } = process.getBuiltinModule("node:path");

export interface StoredSecret {
  origin: string;
  /** With `totp`, the key in base32. */
  value: string;
  totp?: { algorithm: string; digits: number; period: number };
}

const FORMAT_VERSION = 1;
/** A shorter one would be found, and replaced, all over ordinary text. */
const SHORTEST = 4;
export const LONGEST_SECRET = 4096;

export function secretsPath(): string {
  return join(dirname(chosenConfigPath()), "secrets.json");
}

/** What the user has set up, which is closed to steps, pages and confined scripts. Each file may be a link to elsewhere. */
export function configPaths(): string[] {
  const folder = dirname(userConfigPath());
  return [folder, userConfigPath(), join(folder, "secrets.json"), chosenConfigPath(), secretsPath()];
}

export function expectSecretName(name: unknown): string {
  if (typeof name !== "string" || !/^[A-Za-z\d][\w.-]{0,63}$/.test(name))
    throw badArgument("a secret's name", "up to 64 letters, digits, dots, dashes and underscores", name);
  return name;
}

export function readSecrets(): Map<string, StoredSecret> {
  const path = secretsPath();
  const { version, secrets } = readJsonFile(path)?.table ?? { version: FORMAT_VERSION, secrets: {} };
  if (version !== FORMAT_VERSION || !isTable(secrets)) throw badFile(path, "it is not a file of secrets in format 1");
  return new Map(Object.entries(secrets as Record<string, StoredSecret>));
}

export function writeSecrets(secrets: Map<string, StoredSecret>): void {
  process.getBuiltinModule("node:fs").mkdirSync(dirname(secretsPath()), { recursive: true, mode: 0o700 });
  const content = { version: FORMAT_VERSION, secrets: Object.fromEntries(secrets) };
  writePrivately(secretsPath(), `${JSON.stringify(content, null, 2)}\n`);
}

export function originOf(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.host.includes("*"))
    throw badArgument("--origin", "a URL such as https://shop.example", url?.password ? "another" : given);
  return url.origin;
}

/** No error shows the value. */
export function secretOf(origin: string, value: string, isTotp: boolean): StoredSecret {
  if (value.length < SHORTEST || value.length > LONGEST_SECRET)
    throw badArgument("a secret's length", `from ${SHORTEST} to ${LONGEST_SECRET}`, value.length);
  return isTotp ? { origin, ...totpOf(value.trim()) } : { origin, value };
}

function totpOf(given: string): Omit<StoredSecret, "origin"> {
  const refuse = (problem: string) =>
    badArgument("with --totp, the value", "the site's key in base32, or its otpauth://totp/ link", problem);
  const link = /^otpauth[\w-]*:(?:\/\/)?([^/?]*)[^?]*\??([^#]*)/i.exec(given);
  if (link && link[1]?.toLowerCase() !== "totp") throw refuse("a link of another kind");
  const query = new URLSearchParams(link?.[2]?.replaceAll("&amp;", "&").toLowerCase());
  if (link && !query.get("secret")) throw refuse("a link without secret=");
  const key = (query.get("secret") ?? given)
    .replace(/[\s\p{Pd}\p{Cf}]/gu, "")
    .replace(/=+$/, "")
    .toUpperCase();
  const stray = key.search(/[^A-Z2-7]/);
  if (stray >= 0) throw refuse(`a key whose character ${stray + 1} is not A-Z or 2-7`);
  if (key.length < 8 || [1, 3, 6].includes(key.length % 8)) throw refuse(`a cut key of ${key.length} characters`);
  const totp = {
    algorithm: (query.get("algorithm")?.trim() || "SHA1").replace("-", "").toUpperCase(),
    digits: Number(query.get("digits") || 6),
    period: Number(query.get("period") || 30),
  };
  if (!/^SHA(1|256|512)$/.test(totp.algorithm)) throw refuse("algorithm is not SHA1, SHA256 or SHA512");
  if (![6, 7, 8].includes(totp.digits)) throw refuse("digits is not 6, 7 or 8");
  if (!Number.isInteger(totp.period) || totp.period < 1) throw refuse("period is not a number of seconds");
  return { value: key, totp };
}
