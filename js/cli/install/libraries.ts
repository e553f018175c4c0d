// What a downloaded browser needs of a Linux system, and does not bring.
const fs = process.getBuiltinModule("node:fs");
const { spawnSync } = process.getBuiltinModule("node:child_process");
const { dirname, join } = process.getBuiltinModule("node:path");

/** Chrome for Testing lists its needs in a file beside it, in each packaging system's words. */
const PACKAGERS = [
  { list: "deb.deps", command: ["apt-get", "satisfy", "-y", "--no-install-recommends"] },
  { list: "rpm.deps", command: ["dnf", "install", "-y"] },
] as const;

/** The command that installs them, for root to run. */
export function commandForLibraries(executable: string): string[] | undefined {
  for (const { list, command } of PACKAGERS) {
    const file = join(dirname(executable), list);
    if (!fs.existsSync(file) || spawnSync(command[0], ["--version"]).status !== 0) continue;
    const lines = fs.readFileSync(file, "utf8").split("\n");
    // rpm's own features are no packages.
    return [...command, ...lines.map((line) => line.trim()).filter((line) => line && !/^(#|rpmlib\()/.test(line))];
  }
  return undefined;
}

/** The first library for want of which it cannot start. Throws if it cannot for another reason. */
export function missingLibrary(executable: string): string | undefined {
  const { status, signal, stderr, error } = spawnSync(executable, ["--version"], { encoding: "utf8", timeout: 60_000 });
  const library = /error while loading shared libraries: ([^:]+)/.exec(stderr ?? "")?.[1];
  if (status === 0 || library) return library;
  throw new Error(`the browser does not run here: ${error?.message ?? (stderr.trim() || signal || `exit ${status}`)}`);
}
