import type * as Binding from "./binding.js";

export type Addon = typeof Binding;

// Set only when a bundler has turned this file into CommonJS.
declare const __filename: string;

let loaded: { addon: Addon; path: string } | undefined;

/** The addon, loaded on first use. */
export function addon(): Addon {
  return (loaded ??= load()).addon;
}

export function addonPath(): string {
  return (loaded ??= load()).path;
}

/** False where the addon cannot load. Never throws. */
export function isNativeAvailable(): boolean {
  try {
    addon();
    return true;
  } catch {
    return false;
  }
}

/** The command's executable, which is beside the addon unless that has been moved. */
export function launcherPath(): string {
  return process.getBuiltinModule("node:path").join(addonPath(), "../dist/ego-native");
}

/** A tarball holds its addon. From a registry it comes in a package for the platform. */
function findAddon(require: NodeRequire): string {
  try {
    return require.resolve("ego-native/addon");
  } catch (missing) {
    const manifest = require.resolve("ego-native/package.json");
    const name = `ego-native-${process.platform}-${process.arch}`;
    if (!require(manifest).optionalDependencies) throw missing;
    try {
      return process.getBuiltinModule("node:module").createRequire(manifest).resolve(name);
    } catch {
      throw Object.assign(new Error(name), { code: "NO_PLATFORM_PACKAGE" });
    }
  }
}

function load(): { addon: Addon; path: string } {
  const here = import.meta.url ?? __filename;
  const require = process.getBuiltinModule("node:module").createRequire(here);
  const override = process.env.EGO_NATIVE_PATH;
  try {
    // By the package's own name, so that it is still found from inside a bundle.
    const path = override ? process.getBuiltinModule("node:path").resolve(override) : findAddon(require);
    const module = { exports: {} as Addon };
    process.dlopen(module, path);
    if (typeof module.exports.EventBuffer !== "function") throw new Error("it is some other addon");
    return { addon: module.exports, path };
  } catch (cause) {
    const error = new Error(`ego-native cannot load its addon. ${explain(cause as Error, override)}`, { cause });
    throw Object.assign(error, { code: "EGO_NATIVE_UNAVAILABLE" });
  }
}

const REBUILD =
  "With Rust (https://rustup.rs) on this machine, run `npm run build` in a checkout of ego-native, and install that.";

function explain(cause: NodeJS.ErrnoException, override: string | undefined): string {
  const reason = cause.message.split("\n")[0];
  if (/code signature|Team IDs|library validation/i.test(cause.message)) {
    return (
      `This app refuses addons that its maker has not signed (${reason}). ` +
      "Have the maker sign the addon, or run the script with the `ego-native` command."
    );
  }
  if (cause.code === "NO_PLATFORM_PACKAGE") {
    return (
      `The package ${reason} is not installed. Install again with optional dependencies. ` +
      `It exists for macOS, Windows and Linux with glibc, and so not for Alpine. Or else: ${REBUILD}`
    );
  }
  if (cause.code === "ERR_DLOPEN_DISABLED") return `Node runs with addons turned off (${reason}). Allow them.`;
  if (/ELF|mach-o|architecture|Exec format|GLIBC|Win32|ld-linux|libc\./i.test(cause.message)) {
    return `It was built for another platform than ${process.platform}-${process.arch} (${reason}). ${REBUILD}`;
  }
  if (override) return `EGO_NATIVE_PATH names ${override}, which did not load (${reason}). Correct it or unset it.`;
  if (cause.code === "MODULE_NOT_FOUND" && !reason?.includes(".node")) {
    return "The package is not installed beside this bundle. Install it there, or set EGO_NATIVE_PATH to ego-native.node.";
  }
  if (cause.code === "MODULE_NOT_FOUND") return `It has not been built. ${REBUILD}`;
  return `It is damaged or was built for another platform (${reason}). ${REBUILD}`;
}
