// Which files a confined script's process may read and write.
import { addonPath, notify } from "../../core.js";
import { UsageError } from "../options.js";

const fs = process.getBuiltinModule("node:fs");
const { dirname, join, resolve, sep } = process.getBuiltinModule("node:path");

/** What Node opens by name as it starts: the loader's cache, time zones, and Debian's parts of Node itself. */
const OF_THE_SYSTEM = ["/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/usr/share/nodejs"];

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** With the links resolved as far as it exists. */
export function realPathOf(given: string): string {
  const path = resolve(given);
  return fs.existsSync(path)
    ? fs.realpathSync(path)
    : join(realPathOf(dirname(path)), path.slice(dirname(path).length));
}

/** The kernel grants a folder with all that is in it, so one that holds something private is granted entry by entry. */
export function without(folder: string, hidden: string[]): string[] {
  if (hidden.some((path) => isWithin(folder, path))) return [];
  if (!hidden.some((path) => isWithin(path, folder))) return [folder];
  const entries = fs.readdirSync(folder, { withFileTypes: true });
  return entries.filter((entry) => !entry.isSymbolicLink()).flatMap(({ name }) => without(join(folder, name), hidden));
}

/** The current folder, less what is private and less the programs that hold the script to its bounds. */
export function ownPaths(privatePaths: string[], programs: string[]): string[] {
  const folder = fs.realpathSync(process.cwd());
  const hidden = privatePaths.map(realPathOf);
  const around = hidden.find((path) => isWithin(folder, path));
  if (around) throw new UsageError(`--confine cannot run in ${around}, which is private. Change to another folder`);
  const granted = without(folder, [...hidden, ...programs.map(realPathOf)]);
  if (granted[0] !== folder && folder !== "/")
    notify(
      `${folder} holds ego-native's own files, so the confined script can use only what else is there already. ` +
        "Run it in a folder of its own",
    );
  return folder === "/" ? [] : granted;
}

/** Our package, Node, and the libraries that this process has loaded. */
export function programPaths(dist: string): string[] {
  const maps = fs.readFileSync("/proc/self/maps", "utf8");
  const libraries = [...maps.matchAll(/ (\/.*\.so[.\d]*)$/gm)].map(([, path]) => path as string);
  // The loader asks for a library by a name that is a link beside it, which needs no grant of its own.
  const all = [process.execPath, dist, addonPath(), join(dist, "../package.json"), ...libraries, ...OF_THE_SYSTEM];
  return [...new Set(all)].filter((path) => fs.existsSync(path));
}
