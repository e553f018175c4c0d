// @ts-check
// Installs the development tools if they are missing, then builds whatever is out of date.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";

process.chdir(join(import.meta.dirname, ".."));

/** Tool output goes to stderr: stdout belongs to `npm start` and `npm pack --json`.
 * @param {string} command @param {string[]} args */
function run(command, args) {
  const { status, error } = spawnSync(command, args, { stdio: ["ignore", 2, 2] });
  if (status !== 0) stop(`\`${[command, ...args].join(" ")}\` failed${error ? `: ${error.message}` : ""}`);
}

/** @param {string} message @returns {never} */
function stop(message) {
  console.error(`ego-native: ${message}`);
  process.exit(1);
}

/** @param {string} path @returns {number} */
function newestChange(path) {
  const stats = statSync(path);
  const inside = stats.isDirectory() ? readdirSync(path).map((name) => newestChange(join(path, name))) : [];
  return Math.max(stats.mtimeMs, ...inside);
}

/** @param {string} product @param {string[]} sources */
function isStale(product, sources) {
  return !existsSync(product) || sources.some((source) => newestChange(source) > statSync(product).mtimeMs);
}

const force = process.argv.includes("--force");
const addonIsStale =
  force ||
  !existsSync("js/native/binding.d.ts") ||
  isStale("ego-native.node", ["src", "build.rs", "Cargo.toml", "Cargo.lock"]);

if (addonIsStale && spawnSync("cargo", ["--version"]).status !== 0) {
  stop(
    "building the addon needs Rust 1.90 or later, and `cargo` was not found. Get it at https://rustup.rs and try again.",
  );
}
if (!existsSync("node_modules/@napi-rs/cli")) {
  run("npm", [
    existsSync("package-lock.json") ? "ci" : "install",
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  ]);
}
if (addonIsStale) {
  run("node_modules/.bin/napi", ["build", "--release", "--no-js", "--dts", "js/native/binding.d.ts"]);
  utimesSync("ego-native.node", new Date(), new Date());
}
if (force || isStale("dist/types/native/binding.d.ts", ["js", "tsconfig.json", "scripts/build.mjs"])) {
  const { build } = await import("esbuild");
  rmSync("dist", { recursive: true, force: true });
  // Few files, because each one that Node imports costs every script about half a millisecond.
  await build({
    entryPoints: readdirSync("js")
      .filter((name) => /^(index|chromium|sdk|reporter|cli)\.ts$/.test(name))
      .map((name) => `js/${name}`),
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
  });
  run("node_modules/.bin/tsc", []);
  cpSync("js/native/binding.d.ts", "dist/types/native/binding.d.ts");
}
