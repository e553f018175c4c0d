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
import type { Geolocation, Setting } from "../host/protocol.js";
import type { Page } from "./page.js";
import { entriesOf } from "./routes.js";
import { deviceNamed } from "./devices.js";

export interface Size {
  width: number;
  height: number;
}

/** What is left out stays as it is, and `null` restores it. */
export interface Emulation {
  device?: string | null;
  colorScheme?: "light" | "dark" | "no-preference" | null;
  reducedMotion?: "reduce" | "no-preference" | null;
  media?: "screen" | "print" | null;
  forcedColors?: "active" | "none" | null;
  contrast?: "more" | "no-preference" | null;
  locale?: string | null;
  timezoneId?: string | null;
  geolocation?: { latitude: number; longitude: number; accuracy?: number } | null;
  offline?: boolean | null;
  slowNetwork?: boolean | null;
  userAgent?: string | null;
}

const EMULATED = [
  "device",
  "colorScheme",
  "reducedMotion",
  "media",
  "forcedColors",
  "contrast",
  "locale",
  "timezoneId",
  "geolocation",
  "offline",
  "slowNetwork",
  "userAgent",
] as const;
const LARGEST_SIDE = 16_384;

export async function configure(page: Page, feature: string, settings: Setting[], operation: Operation): Promise<void> {
  await page.browser.needHub(feature).ask("configure", { target: page.targetId, settings }, operation);
}

export async function setViewportSize(page: Page, size: Size | null, operation: Operation): Promise<void> {
  const side = (name: keyof Size) => {
    const pixels = expectCount(name, size?.[name], 1);
    if (pixels > LARGEST_SIDE) throw badArgument(name, `at most ${LARGEST_SIDE}`, pixels);
    return pixels;
  };
  const settings: Setting[] =
    size === null
      ? [{ viewport: null }, { screen: null }]
      : [{ viewport: { width: side("width"), height: side("height") } }];
  await configure(page, "page.setViewportSize", settings, operation);
}

export async function emulate(page: Page, given: Emulation | null, operation: Operation): Promise<void> {
  const wanted: Emulation = given === null ? Object.fromEntries(EMULATED.map((name) => [name, null])) : given;
  expectOptions("the emulation", wanted);
  for (const name of Object.keys(wanted)) expectOneOf("each member of the emulation", name, EMULATED);
  const { device, colorScheme, reducedMotion, locale, timezoneId, geolocation, offline, userAgent } = wanted;
  const settings =
    device === undefined ? [] : await deviceSettings(device, page.browser.needHub("page.emulate").ready.version);
  if (colorScheme != null) expectOneOf("colorScheme", colorScheme, ["light", "dark", "no-preference"]);
  if (reducedMotion != null) expectOneOf("reducedMotion", reducedMotion, ["reduce", "no-preference"]);
  const { media, forcedColors, contrast } = wanted;
  if (media !== undefined) settings.push({ media: media && expectOneOf("media", media, ["screen", "print"]) });
  if (forcedColors !== undefined)
    settings.push({ forcedColors: forcedColors && expectOneOf("forcedColors", forcedColors, ["active", "none"]) });
  if (contrast !== undefined)
    settings.push({ contrast: contrast && expectOneOf("contrast", contrast, ["more", "no-preference"]) });
  if (locale != null) checkLocale(locale);
  if (timezoneId != null) checkTimezone(timezoneId);
  if (userAgent != null) expectString("userAgent", userAgent);
  if (colorScheme !== undefined) settings.push({ colorScheme });
  if (reducedMotion !== undefined) settings.push({ reducedMotion });
  if (locale !== undefined) settings.push({ locale });
  if (timezoneId !== undefined) settings.push({ timezone: timezoneId });
  if (userAgent !== undefined) settings.push({ userAgent });
  if (offline !== undefined) settings.push({ offline: expectBoolean("offline", offline ?? false) });
  if (wanted.slowNetwork !== undefined)
    settings.push({ slowNetwork: expectBoolean("slowNetwork", wanted.slowNetwork ?? false) });
  if (geolocation !== undefined) settings.push({ geolocation: geolocation && checkPlace(geolocation) });
  await configure(page, "page.emulate", settings, operation);
}

function deviceSettings(name: string | null, browserVersion: string): Setting[] {
  const device = name === null ? null : deviceNamed(name, browserVersion);
  return [
    { viewport: device && { width: device.width, height: device.height } },
    { screen: device && { scale: device.deviceScaleFactor, isMobile: device.isMobile } },
    { userAgent: device && device.userAgent },
  ];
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

function checkPlace(place: NonNullable<Emulation["geolocation"]>): Geolocation {
  const within = (name: "latitude" | "longitude", limit: number) => {
    if (Math.abs(expectNumber(name, place[name])) > limit)
      throw badArgument(name, `from -${limit} to ${limit}`, place[name]);
    return place[name];
  };
  return {
    latitude: within("latitude", 90),
    longitude: within("longitude", 180),
    accuracy: expectNumber("accuracy", place.accuracy ?? 0),
  };
}

export function addInitScript(page: Page, source: string, operation: Operation): Promise<void> {
  const copies = (page.initScripts.get(source) ?? 0) + 1;
  page.initScripts.set(source, copies);
  return configure(page, "page.addInitScript", [{ initScript: { source, copies } }], operation);
}

export function setExtraHTTPHeaders(page: Page, given: Record<string, string>, operation: Operation): Promise<void> {
  expectOptions("headers", given);
  const headers = Object.fromEntries(entriesOf(given).map(({ name, value }) => [name, value]));
  return configure(page, "page.setExtraHTTPHeaders", [{ headers }], operation);
}
