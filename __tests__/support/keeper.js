import { afterAll } from "vitest";
import { CLI, folderWith, start } from "./process.js";

/** Commands on a keeper of this file's own. `round` runs a script that must succeed, and gives its output. */
export function useKeeper() {
  const home = folderWith();
  const begin = (args, options) =>
    start([CLI, ...args], { ...options, env: { EGO_NATIVE_HOME: home, ...options?.env } });
  const command = (args, options) => begin(args, options).done;
  async function round(input, options) {
    const { stdout, stderr, code } = await command([], { input, ...options });
    if (code !== 0) throw new Error(`the round ended with ${code}: ${stdout}${stderr}`);
    return stdout;
  }
  afterAll(() => command(["stop"]));
  return { home, begin, command, round };
}
