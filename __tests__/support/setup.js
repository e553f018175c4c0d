import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { builtRelease, hasCommit } from "../../scripts/earlier-release.mjs";
import { installComponents } from "./components.js";

/** The last one that kept its work in the temp folder. */
const RELEASE = "e27ba55";

export default function setup(project) {
  // Without a browser this throws, and says what to install.
  project.provide("browser", createRequire(import.meta.url)("ego-native/addon").findBrowser());
  project.provide("release", hasCommit(RELEASE) ? builtRelease(RELEASE) : null);
  installComponents();
  // Short, since socket paths are made under it.
  const folder = realpathSync(mkdtempSync("/tmp/ego-test-"));
  process.env.TMPDIR = process.env.EGO_NATIVE_HOME = folder;
  process.env.XDG_CONFIG_HOME = `${folder}/config`;
  process.env.XDG_STATE_HOME = `${folder}/state`;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
}
