const fs = process.getBuiltinModule("node:fs");
const { dirname, join, resolve, sep } = process.getBuiltinModule("node:path");

/** As opposed to a program's bare name. */
export function isPath(text: string): boolean {
  return text.includes("/") || text.includes(sep);
}

/** A new private folder, which outlives the script: the next round may want what is in it. */
export function temporaryFolder(purpose: string): string {
  return fs.mkdtempSync(join(process.getBuiltinModule("node:os").tmpdir(), `ego-${purpose}-`));
}

/** Returns the absolute path. */
export function makeParent(path: string): string {
  fs.mkdirSync(dirname(resolve(path)), { recursive: true });
  return resolve(path);
}

/** For its owner alone: it may hold logins. */
export function writePrivately(path: string, text: string): string {
  return writeWhole(path, text, 0o600);
}

/** Whole or not at all. Returns the absolute path. */
export function writeWhole(path: string, text: string | Uint8Array, mode?: number): string {
  const file = makeParent(path);
  const draft = `${file}.${crypto.randomUUID()}.tmp`;
  try {
    // Node's permission model has no fsync.
    fs.writeFileSync(draft, text, { mode, flush: !process.permission });
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  return file;
}

/** Returns the copy's path, which no earlier copy has. */
export function keepCopy(file: string): string {
  let copy = `${file}.bak`;
  for (let number = 2; fs.existsSync(copy); number++) copy = `${file}.${number}.bak`;
  fs.copyFileSync(file, copy);
  return copy;
}
