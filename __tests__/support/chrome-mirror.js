import { TextReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { onTestFinished } from "vitest";
import { openSite } from "./site.js";

export const VERSION = "150.0.1.2";
export const PLATFORM = process.arch === "arm64" ? "linux-arm64" : "linux64";
export const ARCHIVE = `/${VERSION}/${PLATFORM}/chrome-${PLATFORM}.zip`;

/** Laid out as Chrome for Testing is, with a shell script as the browser. Each of `more` is a text and a mode. */
export async function archiveWith(script, more = {}) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { level: 0, useWebWorkers: false });
  const files = {
    chrome: [`#!/bin/sh\n${script}\n`, 0o100755],
    "deb.deps": ["libnss3 (>= 2:3.35)\nlibgbm1\n", 0o100644],
    ...more,
  };
  for (const [name, [text, unixMode]] of Object.entries(files))
    await writer.add(`chrome-${PLATFORM}/${name}`, new TextReader(text), { unixMode });
  return Buffer.from(await writer.close());
}

/** Serves `archive`, which is bytes or a request handler. `env` sends `ego-native install` there. */
export async function openMirror(archive) {
  const site = await openSite();
  onTestFinished(site.close);
  site.add((_, response) => response.end(VERSION), "/LATEST_RELEASE_STABLE");
  site.add(typeof archive === "function" ? archive : (_, response) => response.end(archive), ARCHIVE);
  const proxies = ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]);
  const unset = [
    ...proxies,
    "XDG_CACHE_HOME",
    "EGO_NATIVE_CHROMIUM",
    "PLAYWRIGHT_BROWSERS_PATH",
    "PUPPETEER_CACHE_DIR",
  ];
  return { site, env: { ...Object.fromEntries(unset.map((name) => [name])), EGO_NATIVE_DOWNLOAD_URL: site.origin } };
}
