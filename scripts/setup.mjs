// @ts-check
// Installs a browser if there is none, and with `--tests` the programs that the tests run. It follows the build.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { asTyped, browserPackages, installCommand, isOnPath, packageOf, runManager } from "./packages.mjs";

const COMMAND = join(import.meta.dirname, "../dist/ego-native");
const TEST_TOOLS = [
  "python3",
  "ps",
  "ffmpeg",
  "openssl",
  ...(process.platform === "linux" ? ["bwrap", "socat", "rg"] : []),
];

/** @param {string} message @returns {never} */
function stop(message) {
  console.error(`ego-native: ${message}`);
  process.exit(1);
}

/** One that is found may still not run: Ubuntu's is a stub without snap, and a downloaded one may lack a library. */
function hasBrowser() {
  try {
    return spawnSync(createRequire(import.meta.url)("ego-native/addon").findBrowser(), ["--version"]).status === 0;
  } catch {
    return false;
  }
}

/** @param {string} lack @param {string[] | undefined} command @returns {never} */
function giveUp(lack, command) {
  stop(command ? `${lack}. Run this, and try again:\n  ${asTyped(command)}` : `${lack}. Install that, and try again.`);
}

/** `otherwise` is what to ask for if the download fails too. @param {string[] | undefined} otherwise */
function fetchBrowser(otherwise) {
  console.error("ego-native: installing Chrome for Testing into your cache: ego-native install");
  const { status, stdout } = spawnSync(COMMAND, ["install"], { stdio: ["ignore", "pipe", 2], encoding: "utf8" });
  if (status === 0) return console.error(stdout.trimEnd());
  if (!stdout) giveUp("a browser is missing, such as Chromium or Chrome", otherwise);
  // It is there, but lacks system libraries.
  const { missingLibrary, remedy } = JSON.parse(spawnSync(COMMAND, ["install", "--json"], { encoding: "utf8" }).stdout);
  if (!remedy || !runManager("the browser's system libraries", remedy))
    giveUp(`the browser lacks the system library ${missingLibrary}`, remedy ?? otherwise);
}

const lacksBrowser = !hasBrowser();
if (lacksBrowser && process.env.EGO_NATIVE_CHROMIUM)
  stop(`EGO_NATIVE_CHROMIUM names ${process.env.EGO_NATIVE_CHROMIUM}, which does not run. Correct it, or unset it.`);
const forBrowser = lacksBrowser ? browserPackages() : [];

const tools = process.argv.includes("--tests") ? TEST_TOOLS.filter((tool) => !isOnPath(tool)) : [];
if (tools.length > 0) {
  const packages = tools.map(packageOf);
  const command = installCommand(packages);
  if (!command || !runManager("what the tests run", command))
    giveUp(`the tests need ${tools.join(", ")}`, installCommand([...packages, ...forBrowser]));
}

if (lacksBrowser) {
  const command = forBrowser.length > 0 ? installCommand(forBrowser) : undefined;
  if (!(command && runManager("a browser", command) && hasBrowser())) fetchBrowser(command);
  if (!hasBrowser()) stop(`the browser still does not run. \`${COMMAND} doctor\` says why.`);
}
