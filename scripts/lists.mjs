// @ts-check
// The devices and the keys that Playwright knows. It keeps them up to date, so the build takes them from there.
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";

export async function devices() {
  const { devices: all } = await import("playwright-core");
  const entries = Object.entries(all).map(([name, { viewport, deviceScaleFactor, isMobile, userAgent }]) => [
    name,
    { ...viewport, deviceScaleFactor, isMobile, userAgent },
  ]);
  return Object.fromEntries(entries);
}

/** The package does not export this table. */
export function keys() {
  const source = readFileSync("node_modules/playwright-core/lib/coreBundle.js", "utf8");
  const table = /USKeyboardLayout = (\{[^]*?\n\s*\});/.exec(source)?.[1];
  if (!table) throw new Error("playwright-core has moved its USKeyboardLayout");
  return runInNewContext(`(${table})`);
}
