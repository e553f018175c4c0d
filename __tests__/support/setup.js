import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { createRequire } from "node:module";

export default function setup(project) {
  // Short, since socket paths are made under it.
  const folder = realpathSync(mkdtempSync("/tmp/ego-test-"));
  process.env.TMPDIR = process.env.EGO_NATIVE_HOME = folder;
  let browser = null;
  try {
    browser = createRequire(import.meta.url)("ego-native/addon").findBrowser();
  } catch (error) {
    if (process.env.CI) throw error;
    console.warn(`\n!!! THE BROWSER TESTS ARE SKIPPED: ${error.message}\n`);
  }
  project.provide("browser", browser);
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}
