// @ts-check
// Builds an earlier release from git, once, under `target`.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");

/** A shallow clone or a tarball has none. @param {string} commit */
export function hasCommit(commit) {
  return spawnSync("git", ["cat-file", "-e", commit], { cwd: root }).status === 0;
}

/**
 * Returns its `dist` folder. It is not optimised, and so is built in a fraction of the time.
 * @param {string} commit
 */
export function builtRelease(commit) {
  const folder = join(root, "target", commit);
  if (existsSync(join(folder, "dist/types"))) return join(folder, "dist");
  mkdirSync(join(folder, ".cargo"), { recursive: true });
  const archive = execFileSync("git", ["archive", commit], { cwd: root, maxBuffer: 1 << 28 });
  execFileSync("tar", ["-x"], { cwd: folder, input: archive });
  if (!existsSync(join(folder, "node_modules"))) symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  writeFileSync(join(folder, ".cargo/config.toml"), "profile.release.package.ego-native.opt-level = 0\n");
  // The dependencies are built there already.
  const env = { ...process.env, CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? join(root, "target") };
  execFileSync(process.execPath, ["scripts/build.mjs"], { cwd: folder, env, stdio: ["ignore", 2, 2] });
  return join(folder, "dist");
}
