// Starts the MCP server, which is a bundle of its own, with the protocol's SDK in it.
import { launcherPath } from "../core.js";
import { Connection, succeed } from "../host/connection.js";
import { keeperPlan } from "../host/plans.js";
import { isRunning } from "../is-running.js";
import type { Options } from "./options.js";
import { standbyCommand } from "./run.js";

type Plan = ReturnType<typeof keeperPlan>;

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

async function withKeeper<T>(plan: Plan, work: (connection: Connection) => Promise<T>): Promise<T> {
  const connection = new Connection(plan);
  try {
    await connection.ready;
    return await work(connection);
  } finally {
    await connection.close();
  }
}

/** Where a command of the server's client would work. */
function defaultSpace({ browser }: Options): Promise<string> {
  return withKeeper(keeperPlan("start", browser, standbyCommand()), (connection) => {
    void connection.call("beginCommand", {});
    return succeed(connection.call("defaultSpace", {}));
  });
}

/** A keeper that has gone has taken the space with it. */
function takeSelection({ browser }: Options, key: string): Promise<string | null> {
  const ask = (connection: Connection) => succeed(connection.call("takeSelection", { key }));
  return withKeeper(keeperPlan("join", browser), ask).catch(() => null);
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
    takeSelection: (key) => takeSelection(options, key),
  });
}
