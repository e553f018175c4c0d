import type { Loose } from "./core.js";

/** Imports a user's module by its path, which may be relative to the current folder. */
export function importFile(path: string): Promise<Loose> {
  const absolute = process.getBuiltinModule("node:path").resolve(path);
  return import(process.getBuiltinModule("node:url").pathToFileURL(absolute).href);
}
