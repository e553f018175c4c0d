// Which files a confined script's process may read and write.
import { addonPath } from "../../core.js";
import { configPaths } from "../../config/secrets-file.js";
import { keeperFolders } from "../../host/plans.js";
import { ROOTS_VARIABLE } from "../../mcp/variables.js";
import { UsageError } from "../options.js";

const fs = process.getBuiltinModule("node:fs");
const { dirname, join, resolve, sep } = process.getBuiltinModule("node:path");

/** What Node opens by name as it starts: the loader's cache, time zones, and Debian's parts of Node itself. */
const OF_THE_SYSTEM = ["/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/usr/share/nodejs"];

export function isWithin(path: string, folder: string): boolean {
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

/** The config, the secrets and the keepers' files. */
export function privatePaths(): string[] {
  const { state, sockets, earlier } = keeperFolders();
  return [...configPaths(), state, sockets, ...(earlier ? [earlier] : [])];
}

/** They hold a script to its bounds, so it must not change them. */
export function packagePaths(): string[] {
  return [process.execPath, dirname(import.meta.dirname), dirname(addonPath())];
}

/** Keys, and the files that a shell runs, are in there. */
function holdsHome(folder: string): boolean {
  const os = process.getBuiltinModule("node:os");
  const homes = ["/"];
  try {
    homes.push(os.homedir());
    homes.push(os.userInfo().homedir);
  } catch {
    // A container's user may have no entry in the system's list.
  }
  return homes.some((home) => home && isWithin(realPathOf(home), folder));
}

/** The roots of an MCP client, else the current folder. A script runs in the first. */
export function workFolders(): [string, ...string[]] {
  const current = fs.realpathSync(process.cwd());
  const named: string[] = JSON.parse(process.env[ROOTS_VARIABLE] ?? "[]");
  const roots = named.filter((root) => fs.statSync(root, { throwIfNoEntry: false })?.isDirectory()).map(realPathOf);
  const usable = roots.filter((root) => !holdsHome(root));
  const first = usable.some((root) => isWithin(current, root)) ? current : (usable[0] ?? roots[0] ?? current);
  return [first, ...usable.filter((root) => root !== first)];
}

/** What is granted of `folder`, and a notice if that is not all. */
export function ownPaths(folder: string, closed: string[], programs: string[]): { paths: string[]; notice?: string } {
  const hidden = closed.map(realPathOf);
  const around = hidden.find((path) => isWithin(folder, path));
  if (around) throw new UsageError(`--confine cannot run in ${around}, which is private. Change to another folder`);
  const advice = "Run it in a folder of its own";
  if (holdsHome(folder))
    return {
      paths: [],
      notice: `${folder} is or holds the home folder, so the confined script can use no file in it. ${advice}`,
    };
  const paths = without(folder, [...hidden, ...programs.map(realPathOf)]);
  if (paths[0] === folder) return { paths };
  const notice = `${folder} holds ego-native's own files, so the confined script can use only what else is there already. ${advice}`;
  return { paths, notice };
}

/** Whether `path` is in the current folder, as a confined script has that, and is no link to elsewhere. */
export function isOwnPath(path: string): boolean {
  const [folder, real] = [fs.realpathSync(process.cwd()), realPathOf(path)];
  const file = fs.lstatSync(path, { throwIfNoEntry: false });
  const isLink = file && (file.isSymbolicLink() || file.nlink > 1);
  const isClosed = [...privatePaths(), ...packagePaths()].some((closed) => isWithin(real, realPathOf(closed)));
  return isWithin(real, folder) && !holdsHome(folder) && !isLink && !isClosed;
}

/** Our package, Node, and the libraries that this process has loaded. */
export function programPaths(dist: string): string[] {
  const maps = fs.readFileSync("/proc/self/maps", "utf8");
  const libraries = [...maps.matchAll(/ (\/.*\.so[.\d]*)$/gm)].map(([, path]) => path as string);
  // The loader asks for a library by a name that is a link beside it, which needs no grant of its own.
  const all = [process.execPath, dist, addonPath(), join(dist, "../package.json"), ...libraries, ...OF_THE_SYSTEM];
  return [...new Set(all)].filter((path) => fs.existsSync(path));
}
