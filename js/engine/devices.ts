// Common devices, by the size of their viewport in CSS pixels.
import { badArgument } from "../core.js";

export interface Device {
  width: number;
  height: number;
  deviceScaleFactor: number;
  isMobile: boolean;
  userAgent: string;
}

/** The build takes them from Playwright: see scripts/lists.mjs. */
declare const DEVICES_JSON: string;

/** Scripts rely on these, which Playwright has otherwise or not at all. */
const OUR_OWN: Record<string, [like: string, width: number, height: number]> = {
  "iPhone SE": ["iPhone SE", 375, 667],
  "iPhone 16": ["iPhone 15", 393, 659],
};

export function deviceNamed(given: unknown, browserVersion: string): Device {
  const devices = JSON.parse(DEVICES_JSON) as Record<string, Device>;
  const names = [...new Set([...Object.keys(OUR_OWN), ...Object.keys(devices)])];
  const name = names.find((one) => one.toLowerCase() === String(given).toLowerCase()) ?? "";
  const [like = name, width, height] = OUR_OWN[name] ?? [];
  const device = devices[like];
  if (!device)
    throw badArgument("device", `one of ${names.filter((one) => !one.endsWith("landscape")).join(", ")}`, given);
  return {
    ...device,
    ...(width && height && { width, height }),
    userAgent: device.userAgent.replace(/(?<=Chrome\/)[\d.]+/, browserVersion),
  };
}
