// Settings that the hub keeps for a tab, and gives to its frames and popups before their first request.
import type { Operation } from "../cdp/operation.js";
import {
  badArgument,
  expectBoolean,
  expectCount,
  expectNumber,
  expectOneOf,
  expectOptions,
  expectString,
} from "../core.js";
import type { Setting } from "../host/hub.js";
import { deviceNamed } from "./devices.js";
import type { Page } from "./page.js";
import { entriesOf } from "./routes.js";

export interface Size {
  width: number;
  height: number;
}

/** What is left out stays as it is, and `null` restores it. */
export interface Emulation {
  device?: string | null;
  colorScheme?: "light" | "dark" | "no-preference" | null;
  reducedMotion?: "reduce" | "no-preference" | null;
  locale?: string | null;
  timezoneId?: string | null;
  geolocation?: { latitude: number; longitude: number; accuracy?: number } | null;
  offline?: boolean | null;
  userAgent?: string | null;
}

type Kept = Record<string, Record<string, unknown> | undefined>;

const EMULATED = [
  "device",
  "colorScheme",
  "reducedMotion",
  "locale",
  "timezoneId",
  "geolocation",
  "offline",
  "userAgent",
] as const;
const METRICS = "Emulation.setDeviceMetricsOverride";
const USER_AGENT = "Emulation.setUserAgentOverride";
const MEDIA = "Emulation.setEmulatedMedia";
const LARGEST_SIDE = 16_384;

/** A later one with the same method replaces it. */
function setting(method: string, params: object, resets = false): Setting {
  return { key: method, method, params, resets };
}

function metrics(params: object | null): Setting {
  return params
    ? setting(METRICS, params)
    : { key: METRICS, method: "Emulation.clearDeviceMetricsOverride", params: {}, resets: true };
}

function keptBy(page: Page, feature: string, operation: Operation): Promise<Kept> {
  return page.browser.needHub(feature).askTab(page.targetId, "settings", {}, operation);
}

async function configure(page: Page, feature: string, settings: Setting[], operation: Operation): Promise<void> {
  const hub = page.browser.needHub(feature);
  // Without history, the hub has no other reason to follow the network.
  const needsNetwork = !hub.ready.history && settings.some(({ method }) => method.startsWith("Network."));
  await hub.askTab(
    page.targetId,
    "configure",
    { settings: needsNetwork ? [setting("Network.enable", {}), ...settings] : settings },
    operation,
  );
}

export async function setViewportSize(page: Page, size: Size | null, operation: Operation): Promise<void> {
  const side = (name: keyof Size) => {
    if (expectCount(name, size?.[name], 1) > LARGEST_SIDE)
      throw badArgument(name, `at most ${LARGEST_SIDE}`, size?.[name]);
    return size?.[name];
  };
  const wanted =
    size === null
      ? null
      : { width: side("width"), height: side("height"), screenWidth: side("width"), screenHeight: side("height") };
  const kept = (await keptBy(page, "page.setViewportSize", operation))[METRICS];
  await configure(
    page,
    "page.setViewportSize",
    [metrics(wanted && { deviceScaleFactor: 0, mobile: false, ...kept, ...wanted })],
    operation,
  );
}

export async function emulate(page: Page, given: Emulation | null, operation: Operation): Promise<void> {
  const wanted: Emulation = given === null ? Object.fromEntries(EMULATED.map((name) => [name, null])) : given;
  expectOptions("the emulation", wanted);
  for (const name of Object.keys(wanted)) expectOneOf("each member of the emulation", name, EMULATED);
  const { browser } = page;
  const [kept, version] = await Promise.all([
    keptBy(page, "page.emulate", operation),
    browser.session.send("Browser.getVersion", {}, operation),
  ]);
  const { locale, timezoneId, geolocation, offline } = wanted;
  const device =
    wanted.device == null ? wanted.device : deviceNamed(wanted.device, version.product.split("/")[1] ?? "");
  const settings = mediaSettings(wanted, kept);
  if (device !== undefined) {
    const { width, height, deviceScaleFactor, isMobile = false } = device ?? {};
    settings.push(
      metrics(
        device && { width, height, deviceScaleFactor, mobile: isMobile, screenWidth: width, screenHeight: height },
      ),
    );
    settings.push(setting("Emulation.setTouchEmulationEnabled", { enabled: isMobile }, !isMobile));
  }
  if (locale != null) checkLocale(locale);
  if (locale !== undefined)
    settings.push(setting("Emulation.setLocaleOverride", { locale: locale ?? undefined }, locale === null));
  const agent = wanted.userAgent !== undefined ? wanted.userAgent : device && device.userAgent;
  if (agent !== undefined || locale !== undefined) {
    const userAgent = expectString(
      "userAgent",
      (agent === undefined ? kept[USER_AGENT]?.userAgent : agent) ?? version.userAgent,
    );
    const acceptLanguage = (locale === undefined ? kept[USER_AGENT]?.acceptLanguage : locale) ?? undefined;
    const isUsual = userAgent === version.userAgent && acceptLanguage === undefined;
    settings.push(setting(USER_AGENT, { userAgent: isUsual ? "" : userAgent, acceptLanguage }, isUsual));
  }
  if (timezoneId != null) checkTimezone(timezoneId);
  if (timezoneId !== undefined)
    settings.push(setting("Emulation.setTimezoneOverride", { timezoneId: timezoneId ?? "" }, timezoneId === null));
  if (offline !== undefined) {
    const conditions = {
      offline: expectBoolean("offline", offline ?? false),
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput: -1,
    };
    settings.push(setting("Network.emulateNetworkConditions", conditions, !offline));
  }
  if (geolocation !== undefined) settings.push(...(await placeSettings(page, geolocation, operation)));
  await configure(page, "page.emulate", settings, operation);
}

function mediaSettings({ colorScheme, reducedMotion }: Emulation, kept: Kept): Setting[] {
  if (colorScheme === undefined && reducedMotion === undefined) return [];
  const values = new Map(
    ((kept[MEDIA]?.features ?? []) as { name: string; value: string }[]).map(({ name, value }) => [name, value]),
  );
  if (colorScheme !== undefined)
    values.set(
      "prefers-color-scheme",
      colorScheme === null ? "" : expectOneOf("colorScheme", colorScheme, ["light", "dark", "no-preference"]),
    );
  if (reducedMotion !== undefined)
    values.set(
      "prefers-reduced-motion",
      reducedMotion === null ? "" : expectOneOf("reducedMotion", reducedMotion, ["reduce", "no-preference"]),
    );
  return [setting(MEDIA, { features: [...values].map(([name, value]) => ({ name, value })) })];
}

function checkLocale(locale: string): void {
  try {
    Intl.getCanonicalLocales(expectString("locale", locale));
  } catch {
    throw badArgument("locale", "a language tag, such as de-DE", locale);
  }
}

function checkTimezone(timeZone: string): void {
  try {
    Intl.DateTimeFormat("en", { timeZone });
  } catch {
    throw badArgument("timezoneId", "a time zone's name, such as Europe/Berlin", timeZone);
  }
}

/** The permission is for a whole browser context, so in a person's own browser it is left for them to give. */
async function placeSettings(page: Page, place: Emulation["geolocation"], operation: Operation): Promise<Setting[]> {
  const key = "Emulation.setGeolocationOverride";
  if (!place) return [{ key, method: "Emulation.clearGeolocationOverride", params: {}, resets: true }];
  const within = (name: "latitude" | "longitude", limit: number) => {
    if (Math.abs(expectNumber(name, place[name])) > limit)
      throw badArgument(name, `from -${limit} to ${limit}`, place[name]);
    return place[name];
  };
  const params = {
    latitude: within("latitude", 90),
    longitude: within("longitude", 180),
    accuracy: expectNumber("accuracy", place.accuracy ?? 0),
  };
  const { session, hub } = page.browser;
  const { targetInfo } = await session.send("Target.getTargetInfo", { targetId: page.targetId }, operation);
  const { browserContextIds } = await session.send("Target.getBrowserContexts", {}, operation);
  const browserContextId = browserContextIds.find((id) => id === targetInfo.browserContextId);
  const grant = {
    permission: { name: "geolocation" },
    setting: "granted" as const,
    browserContextId,
    egoNativeLasting: true,
  };
  if (browserContextId || hub?.ready.pid !== null) await session.send("Browser.setPermission", grant, operation);
  return [setting(key, params)];
}

export function addInitScript(page: Page, source: string, operation: Operation): Promise<void> {
  return configure(
    page,
    "page.addInitScript",
    [{ method: "Page.addScriptToEvaluateOnNewDocument", params: { source } }],
    operation,
  );
}

export function setExtraHTTPHeaders(page: Page, given: Record<string, string>, operation: Operation): Promise<void> {
  expectOptions("headers", given);
  const headers = Object.fromEntries(entriesOf(given).map(({ name, value }) => [name, value]));
  return configure(page, "page.setExtraHTTPHeaders", [setting("Network.setExtraHTTPHeaders", { headers })], operation);
}
