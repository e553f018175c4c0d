// `install`: fetches Chrome for Testing into the user's cache, where the browser finder looks.
import { messageOf, notify } from "../../core.js";
import { toError } from "../../host/connection.js";
import { runReporter } from "../../dialects/wrap.js";
import { type Options, UsageError } from "../options.js";
import { commandForLibraries, missingLibrary } from "./libraries.js";
import { removeAbandonedFolders, withStagingFolder } from "./staging.js";

const fs = process.getBuiltinModule("node:fs");
const { isAbsolute, join } = process.getBuiltinModule("node:path");

const VERSIONS_AT = "https://googlechromelabs.github.io/chrome-for-testing";
const ARCHIVES_AT = "https://storage.googleapis.com/chrome-for-testing-public";
const VERSION = /^\d+(\.\d+){3}$/;
const PLATFORMS: Record<string, string> = {
  "linux x64": "linux64",
  "linux arm64": "linux-arm64",
  "darwin x64": "mac-x64",
  "darwin arm64": "mac-arm64",
};
const IS_MAC = process.platform === "darwin";
const EXECUTABLE = IS_MAC ? "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing" : "chrome";

function cacheFolder(): string {
  const [home, named = ""] = [process.getBuiltinModule("node:os").homedir(), process.env.XDG_CACHE_HOME];
  return join(IS_MAC ? join(home, "Library/Caches") : isAbsolute(named) ? named : join(home, ".cache"), "ego-native");
}

function mirror(): string | undefined {
  const url = process.env.EGO_NATIVE_DOWNLOAD_URL?.replace(/\/+$/, "") || undefined;
  if (url !== undefined && !/^https?:\/\/[^/@]+(\/|$)/.test(url))
    throw new Error("EGO_NATIVE_DOWNLOAD_URL must be like https://mirror.example/chrome, with no user or password");
  return url;
}

function libraries(): Promise<typeof import("../../install.js")> {
  return import(new URL("./install.js", import.meta.url).href);
}

async function stableVersion(): Promise<string> {
  const url = `${mirror() ?? VERSIONS_AT}/LATEST_RELEASE_STABLE`;
  const version = (await (await libraries()).downloadText(url)).trim();
  if (!VERSION.test(version)) throw new Error(`${url} did not answer with a version`);
  return version;
}

/** `folder` appears whole, by one rename, or not at all. */
async function fetchInto(folder: string, url: string, inner: string, modes: Options["modes"]): Promise<void> {
  const { download, unzip } = await libraries();
  const report = runReporter();
  report.setMode(modes);
  const progress = report.progress(["download", "unpack"]);
  async function phase(work: (onProgress: (fraction: number) => void) => Promise<void>): Promise<void> {
    progress.startPhase();
    await work((fraction) => progress.updatePhase(fraction)).catch((error: unknown) => {
      progress.failPhase();
      throw error;
    });
    progress.completePhase();
  }
  await withStagingFolder(cacheFolder(), async (staging) => {
    const [archive, unpacked] = [join(staging, "chrome.zip"), join(staging, "unpacked")];
    await phase((onProgress) => download(url, archive, onProgress));
    await phase((onProgress) => unzip(archive, unpacked, onProgress)).catch((cause: unknown) => {
      throw new Error(`cannot unpack ${url}: ${messageOf(cause)}`, { cause });
    });
    if (!fs.existsSync(join(unpacked, inner, EXECUTABLE))) throw new Error(`${url} holds no ${inner}/${EXECUTABLE}`);
    missingLibrary(join(unpacked, inner, EXECUTABLE));
    fs.mkdirSync(join(folder, ".."), { recursive: true });
    // Another command may have been quicker.
    if (fs.existsSync(join(folder, EXECUTABLE))) return;
    fs.rmSync(folder, { recursive: true, force: true });
    fs.renameSync(join(unpacked, inner), folder);
  });
}

async function provide(wanted: string | undefined, modes: Options["modes"]) {
  const platform = PLATFORMS[`${process.platform} ${process.arch}`];
  if (!platform) throw new Error(`there is none for ${process.platform} on ${process.arch}`);
  removeAbandonedFolders(cacheFolder());
  const version = wanted ?? (await stableVersion());
  const folder = join(cacheFolder(), "browsers", `chrome-${version}-${platform}`);
  const path = join(folder, EXECUTABLE);
  const isNew = !fs.existsSync(path);
  if (isNew) {
    const url = `${mirror() ?? ARCHIVES_AT}/${version}/${platform}/chrome-${platform}.zip`;
    if (!modes.json && !modes.quiet) notify(`fetching Chrome for Testing ${version} from ${url}`);
    await fetchInto(folder, url, `chrome-${platform}`, modes);
  }
  // The finder takes the browser whose file has changed last.
  fs.chmodSync(path, 0o755);
  return { version, path, isNew, missingLibrary: missingLibrary(path) };
}

export async function install({ operands: [wanted], modes }: Options): Promise<string> {
  if (process.platform === "win32")
    throw new UsageError(
      "`install` fetches no browser on Windows. Edge, which comes with it, and Chrome are both found",
    );
  if (wanted !== undefined && !VERSION.test(wanted))
    throw new UsageError(`the version must be like 140.0.7339.82, not ${JSON.stringify(wanted)}`);
  const found = await provide(wanted, modes).catch((cause: unknown) => {
    const error = `Chrome for Testing was not installed: ${messageOf(cause)}\nTry again, or install your system's Chromium. HTTPS_PROXY names a proxy, and EGO_NATIVE_DOWNLOAD_URL a mirror.`;
    throw toError({ error, error_code: "EGO_OPERATION_FAILED" });
  });
  const remedy = found.missingLibrary ? commandForLibraries(found.path) : undefined;
  if (found.missingLibrary) process.exitCode = 1;
  if (modes.json) return JSON.stringify({ ...found, remedy });
  const told = `Chrome for Testing ${found.version} is ${found.isNew ? "now" : "already"} at ${found.path}`;
  if (!found.missingLibrary) return told;
  const quoted = remedy?.map((word) => (/^[\w.+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`));
  const advice = quoted
    ? `As root, run:\n  ${quoted.join(" ")}`
    : "Install your system's own Chromium, which brings what it needs.";
  return `${told}\nIt cannot start without the system library ${found.missingLibrary}. ${advice}`;
}
