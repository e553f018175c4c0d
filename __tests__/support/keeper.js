import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, vi } from "vitest";
import { CLI, folderWith, isRunning, start } from "./process.js";

/** Commands on a keeper of this file's own. `round` runs a script that must succeed, and gives its output. */
export function useKeeper() {
  const home = folderWith();
  const begin = (args, options) =>
    start([CLI, ...args], { ...options, env: { EGO_NATIVE_HOME: home, ...options?.env } });
  const pathOf = (name) => join(home, `ego-native-${process.getuid()}`, name);
  const keeperPid = () =>
    existsSync(pathOf("default.log")) && /process (\d+)/.exec(readFileSync(pathOf("default.log"), "utf8"))?.[1];
  const isSettled = () => existsSync(pathOf("default.next")) || !keeperPid() || !isRunning(keeperPid());
  /** Until a standby is ready, if a keeper runs. */
  const standby = () => vi.waitUntil(isSettled, { timeout: 60_000, interval: 20 });
  async function command(args, options) {
    if (process.env.TEST_COMMAND_VIA === "standby") await standby();
    return begin(args, options).done;
  }
  async function round(input, options) {
    const { stdout, stderr, code } = await command([], { input, ...options });
    if (code !== 0) throw new Error(`the round ended with ${code}: ${stdout}${stderr}`);
    return stdout;
  }
  /** A command that came at once could still reach the dying keeper. */
  async function killKeeper(signal = "SIGKILL") {
    const pid = Number(keeperPid());
    process.kill(pid, signal);
    await vi.waitUntil(() => !isRunning(pid), { timeout: 60_000, interval: 20 });
  }
  afterAll(() => command(["stop"]));
  /** What a script returns, as JSON. */
  const ask = async (body, options) =>
    JSON.parse(await round(`console.log(JSON.stringify(await (async () => { ${body} })()))`, options));
  return { home, begin, command, round, ask, standby, keeperPid, killKeeper };
}
