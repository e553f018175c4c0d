// Builds an earlier release from git, as a baseline. That takes some minutes, once.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";

export const EARLIER_RELEASE = "7d9e1b9";

/** Returns its `dist` folder. */
export function builtEarlierRelease() {
  const root = join(import.meta.dirname, "..");
  const folder = join(root, "target", EARLIER_RELEASE);
  if (!existsSync(join(folder, "dist/types"))) {
    mkdirSync(folder, { recursive: true });
    const archive = execFileSync("git", ["archive", EARLIER_RELEASE], { cwd: root, maxBuffer: 1 << 28 });
    execFileSync("tar", ["-x"], { cwd: folder, input: archive });
    execFileSync(process.execPath, ["scripts/build.mjs"], { cwd: folder, stdio: ["ignore", 2, 2] });
  }
  return join(folder, "dist");
}
