const fs = process.getBuiltinModule("node:fs");
const { dirname, join, resolve } = process.getBuiltinModule("node:path");

/** A new private folder, which outlives the script: the next round may want what is in it. */
export function temporaryFolder(purpose: string): string {
  return fs.mkdtempSync(join(process.getBuiltinModule("node:os").tmpdir(), `ego-${purpose}-`));
}

/** Returns the absolute path. */
export function makeParent(path: string): string {
  fs.mkdirSync(dirname(resolve(path)), { recursive: true });
  return resolve(path);
}
