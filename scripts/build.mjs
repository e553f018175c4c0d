// @ts-check
// Installs the development tools if they are missing, then builds whatever is out of date.
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { NATIVE_FILES, WINDOWS_COMMAND } from "./native-files.mjs";

process.chdir(join(import.meta.dirname, ".."));

/** Tool output goes to stderr: stdout belongs to `npm start` and `npm pack --json`.
 * @param {string} command @param {string[]} args */
function run(command, args) {
  const { status, error } = spawnSync(command, args, { stdio: ["ignore", 2, 2], shell: process.platform === "win32" });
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

/** Node itself needs 2.28. @param {string} path */
function expectOldGlibc(path) {
  const versions = [...readFileSync(path, "latin1").matchAll(/GLIBC_2\.(\d+)/g)].map(([, minor]) => Number(minor));
  if (Math.max(...versions) > 28)
    stop(`${path} needs glibc 2.${Math.max(...versions)}, and a release may need only 2.28`);
}

const isWindows = process.platform === "win32";
const EXECUTABLES = isWindows ? ["ego-native-keeper.exe"] : ["ego-native", "ego-native-keeper"];
const force = process.argv.includes("--force");
const isPortable = process.argv.includes("--portable") && process.platform === "linux";
const addonIsStale =
  force ||
  !existsSync("js/native/binding.d.ts") ||
  EXECUTABLES.some((name) => !existsSync(`dist/${name}`)) ||
  isStale("ego-native.node", ["src", "build.rs", "Cargo.toml", "Cargo.lock"]);

if (addonIsStale && spawnSync("cargo", ["--version"]).status !== 0) {
  stop(
    "building the addon needs Rust 1.91 or later, and `cargo` was not found. Get it at https://rustup.rs and try again.",
  );
}
const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
if (Object.keys(devDependencies).some((name) => !existsSync(`node_modules/${name}`))) {
  console.error("ego-native: installing the development tools into node_modules");
  run("npm", [
    existsSync("package-lock.json") ? "ci" : "install",
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  ]);
}
if (addonIsStale) {
  // Stripping can misalign a library, which macOS 27 then refuses: rust-lang/rust#157750.
  if (process.platform === "darwin") process.env.CARGO_PROFILE_RELEASE_STRIP = "none";
  const target = /^host: (.*)/m.exec(spawnSync("rustc", ["-vV"], { encoding: "utf8" }).stdout)?.[1] ?? "";
  run(join("node_modules/.bin/napi"), [
    "build",
    "--release",
    "--no-js",
    // Zig links against the glibc that is named, whichever this machine has.
    ...(isPortable ? ["--cross-compile", "--target", `${target}.2.28`] : ["--target", target]),
    "--dts",
    "js/native/binding.d.ts",
  ]);
  mkdirSync("dist", { recursive: true });
  for (const name of EXECUTABLES) {
    // A running program cannot be written over.
    rmSync(`dist/${name}`, { force: true });
    cpSync(join(process.env.CARGO_TARGET_DIR ?? "target", target, "release", name), `dist/${name}`);
  }
  if (isWindows) writeFileSync("dist/ego-native", WINDOWS_COMMAND);
  if (isPortable) ["ego-native.node", ...EXECUTABLES.map((name) => `dist/${name}`)].forEach(expectOldGlibc);
  utimesSync("ego-native.node", new Date(), new Date());
}
if (force || isStale("dist/types/native/binding.d.ts", ["js", "tsconfig.json", "scripts"])) {
  for (const name of readdirSync("dist"))
    if (!NATIVE_FILES.includes(`dist/${name}`)) rmSync(`dist/${name}`, { recursive: true });
  await (await import("./bundle.mjs")).bundle();
  // Only on Linux does the addon declare all that the JS may call.
  run(join("node_modules/.bin/tsc"), process.platform === "linux" ? [] : ["--noCheck"]);
  // The package has no dependencies, so the protocol's types go along.
  for (const name of ["types/protocol.d.ts", "types/protocol-mapping.d.ts", "LICENSE"])
    cpSync(`node_modules/devtools-protocol/${name}`, `dist/types/cdp/devtools-protocol/${name}`);
  for (const name of readdirSync("dist/types", { recursive: true, encoding: "utf8" })) {
    const path = join("dist/types", name);
    if (!name.endsWith(".d.ts")) continue;
    const copy = `./${relative(dirname(path), "dist/types/cdp/devtools-protocol").replaceAll("\\", "/")}`;
    const types = readFileSync(path, "utf8").replaceAll('"devtools-protocol"', '"devtools-protocol/types/protocol.js"');
    writeFileSync(path, types.replaceAll('"devtools-protocol/', `"${copy}/`));
  }
  cpSync("js/native/binding.d.ts", "dist/types/native/binding.d.ts");
}
