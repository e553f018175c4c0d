// @ts-check
// Packs a tarball for Windows on x64, on another system. The JS is that of a finished build.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { NATIVE_FILES, WINDOWS_COMMAND } from "./native-files.mjs";

const TARGET = "x86_64-pc-windows-gnu";
const LINKER = "x86_64-w64-mingw32-gcc";
const destination = resolve(process.argv[2] ?? join(import.meta.dirname, "../release"));
process.chdir(join(import.meta.dirname, ".."));
const work = resolve("target/windows");

/** @param {string} command @param {string[]} args @param {string} remedy */
function run(command, args, remedy) {
  if (spawnSync(command, args, { stdio: ["ignore", 2, 2] }).status === 0) return;
  console.error(`ego-native: \`${[command, ...args].join(" ")}\` failed. ${remedy}`);
  process.exit(1);
}

// napi's build asks for this library, though the addon finds Node's functions as it loads.
mkdirSync(work, { recursive: true });
process.env.LIBNODE_PATH = work;
const mingw = "Install MinGW-w64, which Debian has as gcc-mingw-w64-x86-64-win32.";
run(LINKER, ["-shared", "-x", "c", "/dev/null", "-o", join(work, "libnode.dll")], mingw);
// A Rust without rustup may have the target already.
spawnSync("rustup", ["target", "add", TARGET], { stdio: ["ignore", 2, 2] });
run("cargo", ["build", "--release", "--target", TARGET, "--target-dir", work], `It needs Rust's target ${TARGET}.`);

const { scripts: _, devDependencies: __, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));
const [built, folder] = [join(work, TARGET, "release"), join(work, "package")];
rmSync(folder, { recursive: true, force: true });
for (const name of [...manifest.files, "README.md", "LICENSE"].filter((file) => !file.includes("*")))
  cpSync(name, join(folder, name), { recursive: true, filter: (path) => !NATIVE_FILES.includes(path) });
cpSync(join(built, "ego_native.dll"), join(folder, "ego-native.node"));
cpSync(join(built, "ego-native-keeper.exe"), join(folder, "dist/ego-native-keeper.exe"));
writeFileSync(join(folder, "dist/ego-native"), WINDOWS_COMMAND);
writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, os: ["win32"], cpu: ["x64"] }, null, 2));

mkdirSync(destination, { recursive: true });
run("npm", ["pack", folder, "--loglevel=warn", "--pack-destination", work], "");
const tarball = join(destination, `ego-native-${manifest.version}-win32-x64.tgz`);
cpSync(join(work, `ego-native-${manifest.version}.tgz`), tarball);
console.log(tarball);
