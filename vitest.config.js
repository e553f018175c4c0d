import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["__tests__/**/*.test.js"],
    globalSetup: "__tests__/support/setup.js",
    // Real processes and browsers on a busy machine. No test measures time.
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    // The package is tested as Node loads it, untransformed.
    server: { deps: { external: [/\/dist\//] } },
  },
});
