// @ts-check
// Names this platform in package.json while a tarball is packed, so that an install on another is refused with the cause.
import { readFileSync, writeFileSync } from "node:fs";

const path = new URL("../package.json", import.meta.url);
const manifest = JSON.parse(readFileSync(path, "utf8"));
const isNaming = process.argv[2] === "name";
manifest.os = isNaming ? [process.platform] : undefined;
const isGlibc = Object.hasOwn(Reflect.get(process.report.getReport(), "header"), "glibcVersionRuntime");
manifest.libc = isNaming && process.platform === "linux" ? [isGlibc ? "glibc" : "musl"] : undefined;
manifest.cpu = isNaming ? [process.arch] : undefined;
writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
