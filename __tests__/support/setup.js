import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { createRequire } from "node:module";

export default function setup(project) {
  // Without a browser this throws, and says what to install.
  project.provide("browser", createRequire(import.meta.url)("ego-native/addon").findBrowser());
  // Short, since socket paths are made under it.
  const folder = realpathSync(mkdtempSync("/tmp/ego-test-"));
  process.env.TMPDIR = process.env.EGO_NATIVE_HOME = folder;
  process.env.XDG_CONFIG_HOME = `${folder}/config`;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}
