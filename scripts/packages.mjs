// @ts-check
// The system's package manager, and what it calls the programs that we need.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * `names` has the packages that are not named as their program is.
 * @type {{ install: string[], refresh?: string[], browser: string[], names: Record<string, string> }[]}
 */
const MANAGERS = [
  {
    install: ["apt-get", "install", "-y", "-qq", "--no-install-recommends"],
    refresh: ["apt-get", "update", "-qq"],
    browser: ["chromium", "fonts-dejavu-core"],
    names: { ps: "procps" },
  },
  {
    install: ["dnf", "install", "-y"],
    browser: ["chromium", "dejavu-sans-fonts"],
    names: { ps: "procps-ng", ffmpeg: "ffmpeg-free" },
  },
  {
    install: ["pacman", "-S", "--needed", "--noconfirm"],
    browser: ["chromium", "ttf-dejavu"],
    names: { ps: "procps-ng", python3: "python" },
  },
  {
    install: ["zypper", "--non-interactive", "install"],
    browser: ["chromium", "dejavu-fonts"],
    names: { ps: "procps" },
  },
  { install: ["brew", "install"], browser: process.platform === "darwin" ? ["google-chrome"] : [], names: {} },
];
/** @type {Record<string, string>} */
const USUAL_NAMES = { bwrap: "bubblewrap", rg: "ripgrep" };

/** @param {string} program */
export function isOnPath(program) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

const manager = MANAGERS.find(({ install: [program = ""] }) => isOnPath(program));
const needsSudo = process.getuid?.() !== 0 && manager?.install[0] !== "brew";

/** Ubuntu's Chromium is a snap, which runs in no container. */
export function browserPackages() {
  const isUbuntu = existsSync("/etc/os-release") && /^ID="?ubuntu/m.test(readFileSync("/etc/os-release", "utf8"));
  return isUbuntu ? [] : (manager?.browser ?? []);
}

/** @param {string} program */
export function packageOf(program) {
  return manager?.names[program] ?? USUAL_NAMES[program] ?? program;
}

/** @param {string[]} packages */
export function installCommand(packages) {
  return manager && [...manager.install, ...packages];
}

/** @param {string[]} command */
function withRefresh(command) {
  return manager?.refresh ? [manager.refresh, command] : [command];
}

/** What a person types to run a command of the package manager. @param {string[]} command */
export function asTyped(command) {
  const quote = (/** @type {string} */ word) => (/^[\w.+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return withRefresh(command)
    .map((words) => [...(needsSudo ? ["sudo"] : []), ...words.map(quote)].join(" "))
    .join(" && ");
}

/** Runs a command of the package manager, if that needs no password. Returns whether it succeeded.
 * @param {string} purpose @param {string[]} command */
export function runManager(purpose, command) {
  if (needsSudo && spawnSync("sudo", ["-n", "true"]).status !== 0) return false;
  console.error(`ego-native: installing ${purpose}: ${asTyped(command)}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  const prefix = needsSudo ? ["sudo", "-n", "env", "DEBIAN_FRONTEND=noninteractive"] : [];
  // One source that cannot be refreshed does not keep the others' packages away.
  const statuses = withRefresh(command).map((words) => {
    const [program = "", ...args] = [...prefix, ...words];
    return spawnSync(program, args, { stdio: ["ignore", 2, 2], env }).status;
  });
  return statuses.at(-1) === 0;
}
