// `.ci/wine` runs these. Their names keep them out of `npm test`, which needs no Wine.
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["__tests__/windows/*.wine.js"],
    globalSetup: "__tests__/windows/support/setup.js",
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
