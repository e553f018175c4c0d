import { addon } from "../core.js";
import { main } from "./main.js";
import { parseOptions } from "./options.js";
import { prepareToRun } from "./run.js";
import { compileScript } from "./compile.js";

/** Blocks until a command hands its script over. Nothing may touch a standard stream before: they are not yet the caller's. */
export async function standBy(socket: string, program: string): Promise<void> {
  prepareToRun();
  warmUp();
  const job = addon().awaitJob(socket, program);
  if (!job) process.exit(0);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, job.environment);
  // Node remembers its folder until it is told to change it.
  process.chdir(".");
  process.argv.splice(1, Infinity, program, ...job.arguments);
  reportExit();
  main(job.arguments);
}

/** Node loads these parts of itself at their first use. */
function warmUp(): void {
  for (const name of ["tty", "net", "os", "util", "stream"]) process.getBuiltinModule(`node:${name}`);
  parseOptions(["-e", "0"]);
  compileScript(new TextDecoder().decode(Buffer.from("0")), "/");
  const controller = new AbortController();
  AbortSignal.any([controller.signal]).addEventListener("abort", () => performance.now());
  controller.abort(null);
  clearTimeout(setTimeout(() => {}, 0));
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
      if (args[0] === "exit" && args[1] === 0) addon().reportExit(Number(process.exitCode ?? 0));
      return wasHeard;
    },
    reallyExit(code: number) {
      addon().reportExit(code);
      reallyExit.call(process, code);
    },
  });
}
