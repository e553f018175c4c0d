import { defineConfig } from "vitest/config";

const OF_THE_COMMAND = ["scripts", "keeper", "output", "endings"].map((name) => `__tests__/cli/${name}.test.js`);
const project = (name, include, env) => ({ extends: true, test: { name, include, env } });

export default defineConfig({
  test: {
    projects: [
      project("all", ["__tests__/**/*.test.js"], {}),
      project("launcher", OF_THE_COMMAND, { TEST_COMMAND_VIA: "launcher", EGO_NATIVE_STANDBY: "0" }),
      ...(process.platform === "linux" ? [project("standby", OF_THE_COMMAND, { TEST_COMMAND_VIA: "standby" })] : []),
    ],
    globalSetup: "__tests__/support/setup.js",
    // Real processes and browsers on a busy machine. No test measures time.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    // The package is tested as Node loads it, untransformed.
    server: { deps: { external: [/\/dist\//] } },
  },
});
