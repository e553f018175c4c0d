import { addon, defaults } from "../core.js";
import { Connection } from "../host/connection.js";
import { openHost } from "../host/ego.js";
import { keeperPlan } from "../host/plans.js";
import { main } from "./main.js";
import { rehearse } from "./rehearsal.js";
import { offerHost } from "./run.js";

const { basename, dirname } = process.getBuiltinModule("node:path");

/** Blocks until a command hands its script over. Nothing may touch a standard stream before: they are not yet the caller's. */
export async function standBy(socket: string, program: string): Promise<void> {
  const name = basename(socket, ".next");
  const connection = new Connection({ ...keeperPlan("join", { name }), base: dirname(dirname(socket)) });
  const ego = await openHost(connection);
  await rehearse(ego);
  // Events are on their way until the answer comes.
  await connection.call("sleep", {});
  defaults.runtime.drainBrowserEvents();
  offerHost({ name, connection, ego });

  const job = addon().awaitJob(socket, program);
  if (!job) process.exit(0);
  void connection.call("wake", {});
  for (const variable of Object.keys(process.env)) delete process.env[variable];
  Object.assign(process.env, job.environment);
  // Node remembers its folder until it is told to change it.
  process.chdir(".");
  process.argv.splice(1, Infinity, program, ...job.arguments);
  reportExit();
  main(job.arguments);
}

/** After the last `exit` listener, whenever that was added. */
function reportExit(): void {
  const { emit, reallyExit } = process as unknown as {
    emit(...args: unknown[]): boolean;
    reallyExit(code: number): never;
  };
  Object.assign(process, {
    emit(...args: unknown[]) {
      const wasHeard = emit.apply(process, args);
      // After a failure Node may still have an error to print, so only a success may end early.
      if (args[0] === "exit") addon().reportExit(Number(process.exitCode ?? args[1]) || Number(args[1]));
      return wasHeard;
    },
    reallyExit(code: number) {
      addon().reportExit(code);
      reallyExit.call(process, code);
    },
  });
}
