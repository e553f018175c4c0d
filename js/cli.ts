#!/usr/bin/env node
// Compiling the SDK takes longer than most scripts. Node 22.8 and later can keep the result.
const { enableCompileCache } = process.getBuiltinModule("node:module") as { enableCompileCache?(): unknown };
// The cache is a folder in TMPDIR, and --once leaves nothing behind.
if (!process.argv.includes("--once")) enableCompileCache?.();

await import("./cli/start.js");

export {};
