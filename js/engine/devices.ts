// Common devices, by the size of their viewport in CSS pixels.
import { badArgument } from "../core.js";

export interface Device {
  width: number;
  height: number;
  deviceScaleFactor: number;
  isMobile: boolean;
  userAgent: string;
}

const WEBKIT = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1";
const blink = (system: string, mobile: string) =>
  `Mozilla/5.0 (${system}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/VERSION ${mobile}Safari/537.36`;
const SYSTEMS = {
  iPhone: `Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) ${WEBKIT}`,
  iPad: `Mozilla/5.0 (iPad; CPU OS 17_5 like Mac OS X) ${WEBKIT}`,
  android: blink("Linux; Android 14; K", "Mobile "),
  desktop: blink("Windows NT 10.0; Win64; x64", ""),
};
const DEVICES: Record<string, [width: number, height: number, scale: number, system: keyof typeof SYSTEMS]> = {
  "iPhone SE": [375, 667, 2, "iPhone"],
  "iPhone 12": [390, 664, 3, "iPhone"],
  "iPhone 13": [390, 664, 3, "iPhone"],
  "iPhone 14": [390, 664, 3, "iPhone"],
  "iPhone 14 Pro": [393, 660, 3, "iPhone"],
  "iPhone 15": [393, 659, 3, "iPhone"],
  "iPhone 15 Pro": [393, 659, 3, "iPhone"],
  "iPhone 15 Pro Max": [430, 739, 3, "iPhone"],
  "iPhone 16": [393, 659, 3, "iPhone"],
  "iPad Mini": [768, 1024, 2, "iPad"],
  "iPad Pro 11": [834, 1194, 2, "iPad"],
  "Pixel 5": [393, 727, 2.75, "android"],
  "Pixel 7": [412, 839, 2.625, "android"],
  "Galaxy S24": [360, 780, 3, "android"],
  "Desktop Chrome": [1280, 720, 1, "desktop"],
};

export function deviceNamed(given: unknown, browserVersion: string): Device {
  const found = Object.entries(DEVICES).find(([name]) => name.toLowerCase() === String(given).toLowerCase());
  if (!found) throw badArgument("device", `one of ${Object.keys(DEVICES).join(", ")}`, given);
  const [width, height, deviceScaleFactor, system] = found[1];
  return {
    width,
    height,
    deviceScaleFactor,
    isMobile: system !== "desktop",
    userAgent: SYSTEMS[system].replace("VERSION", browserVersion),
  };
}
