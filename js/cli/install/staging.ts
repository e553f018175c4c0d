// A folder for work in progress, which never outlasts its process for long.
import { isRunning } from "../../is-running.js";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function remove(folder: string): void {
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Those that killed processes have left in `parent`. */
export function removeAbandonedFolders(parent: string): void {
  for (const name of fs.existsSync(parent) ? fs.readdirSync(parent) : []) {
    const owner = /^partial-(\d+)-/.exec(name)?.[1];
    if (owner && !isRunning(Number(owner))) remove(join(parent, name));
  }
}

export async function withStagingFolder<T>(parent: string, work: (folder: string) => Promise<T>): Promise<T> {
  fs.mkdirSync(parent, { recursive: true });
  const folder = fs.mkdtempSync(join(parent, `partial-${process.pid}-`));
  function cleanUp(signal?: NodeJS.Signals): void {
    remove(folder);
    for (const one of SIGNALS) process.off(one, cleanUp);
    if (signal) process.kill(process.pid, signal);
  }
  for (const signal of SIGNALS) process.on(signal, cleanUp);
  try {
    return await work(folder);
  } finally {
    cleanUp();
  }
}
