import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const ofTheCommand = (...names) => names.map((name) => `__tests__/cli/${name}.test.js`);
const project = (name, include, env) => ({ extends: true, test: { name, include, env } });

export default defineConfig({
  test: {
    projects: [
      project("all", ["__tests__/**/*.test.js"], {}),
      // The executable only starts Node and passes signals on, where the standby also stands in for its start.
      project("launcher", ofTheCommand("output", "endings"), { TEST_COMMAND_VIA: "launcher", EGO_NATIVE_STANDBY: "0" }),
      ...(process.platform === "linux"
        ? [project("standby", ofTheCommand("scripts", "output", "endings", "verbs"), { TEST_COMMAND_VIA: "standby" })]
        : []),
    ],
    // Most tests wait for a browser, and leave the processor idle.
    maxWorkers: Math.max(availableParallelism(), 3),
    globalSetup: "__tests__/support/setup.js",
    // Real processes and browsers on a busy machine. No test measures time.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    // The package is tested as Node loads it, untransformed.
    server: { deps: { external: [/\/dist\//] } },
  },
});
