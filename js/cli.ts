#!/usr/bin/env node
// Compiling the SDK takes longer than most scripts. Node 22.8 and later can keep the result.
const { enableCompileCache } = process.getBuiltinModule("node:module") as { enableCompileCache?(): unknown };
enableCompileCache?.();

await import("./cli/start.js");

export {};
