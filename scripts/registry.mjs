// @ts-check
// Lays out what a registry gets, from a finished build: the main package, and the package for this platform.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NATIVE_FILES } from "./native-files.mjs";

const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"];
const root = join(import.meta.dirname, "..");
const out = process.argv[2] ?? join(root, "release");
const {
  scripts: _,
  devDependencies: __,
  prettier: ___,
  ...manifest
} = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** @param {{ name: string } & Record<string, unknown>} own @param {string[]} files */
function layOut(own, files) {
  const folder = join(out, own.name);
  rmSync(folder, { recursive: true, force: true });
  for (const name of [...files, "LICENSE"].filter((file) => existsSync(join(root, file))))
    cpSync(join(root, name), join(folder, name), { recursive: true });
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(own, null, 2)}\n`);
  console.log(folder);
  return folder;
}

const { version, license } = manifest;
const optionalDependencies = Object.fromEntries(PLATFORMS.map((platform) => [`ego-native-${platform}`, version]));
const main = layOut({ ...manifest, bin: { "ego-native": "dist/command.sh" }, optionalDependencies }, [
  ...manifest.files,
  "README.md",
]);
for (const name of NATIVE_FILES) rmSync(join(main, name), { force: true });
cpSync(join(root, "scripts/command.sh"), join(main, "dist/command.sh"));

const { platform, arch } = process;
layOut(
  {
    name: `ego-native-${platform}-${arch}`,
    version,
    description: `The addon and the executables of ego-native for ${platform} on ${arch}`,
    license,
    os: [platform],
    cpu: [arch],
    libc: platform === "linux" ? ["glibc"] : undefined,
    main: "ego-native.node",
    // pnpm makes only these executable.
    publishConfig: { executableFiles: NATIVE_FILES.slice(1) },
    preferUnplugged: true,
  },
  NATIVE_FILES,
);
