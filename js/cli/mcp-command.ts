// Starts the MCP server, which is a bundle of its own, with the protocol's SDK in it.
import { launcherPath } from "../core.js";
import { Connection, succeed } from "../host/connection.js";
import { keeperPlan } from "../host/plans.js";
import type { Options } from "./options.js";
import { standbyCommand } from "./run.js";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Where a command of the server's client would work. */
async function defaultSpace({ browser }: Options): Promise<string> {
  const connection = new Connection(keeperPlan("start", browser, standbyCommand()));
  try {
    await connection.ready;
    void connection.call("beginCommand", {});
    return await succeed(connection.call("defaultSpace", {}));
  } finally {
    await connection.close();
  }
}

/** The first client is number 1. */
function claimNumber({ browser }: Options): number {
  const { folders, name: keeper } = keeperPlan("join", browser);
  const folder = folders.sockets;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (let number = 1; ; number++) {
    const claim = join(folder, `${keeper}.mcp-${number}`);
    // A link holds its owner's id from the moment that it is there.
    if (fs.lstatSync(claim, { throwIfNoEntry: false }) && !isRunning(Number(fs.readlinkSync(claim))))
      fs.rmSync(claim, { force: true });
    try {
      fs.symlinkSync(String(process.pid), claim);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") continue;
      throw error;
    }
    process.once("exit", () => fs.rmSync(claim, { force: true }));
    return number;
  }
}

export async function serveMcp(options: Options): Promise<void> {
  const { serve } = (await import(new URL("mcp.js", import.meta.url).href)) as typeof import("../mcp.js");
  const program = join(import.meta.dirname, "cli.js");
  process.env.EGO_NATIVE_PROGRAM = program;
  let number: number | undefined;
  const claimSpace = async () => ((number ??= claimNumber(options)) === 1 ? defaultSpace(options) : `mcp-${number}`);
  await serve({
    command:
      process.platform !== "win32" && fs.existsSync(launcherPath()) ? [launcherPath()] : [process.execPath, program],
    flags: options.browserFlags,
    allowsScripts: options.allowsScripts,
    isConfined: options.confine,
    claimSpace: async () => options.space ?? claimSpace(),
  });
}
