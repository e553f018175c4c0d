import { addon, defaults, hasMarkedHardStop } from "../core.js";
import { Connection } from "../host/connection.js";
import { openHost } from "../host/ego.js";
import { keeperPlan } from "../host/plans.js";
import { globalDriver } from "../sdk/context.js";
import { main } from "./main.js";
import { attachToLatestTab, rehearse } from "./rehearsal.js";
import { adopt, type Host, offerHost } from "./run.js";
import { plainStepIn, serveStep } from "./served-step.js";

const { parse } = process.getBuiltinModule("node:path");

/** A fresh process then takes over, so that nothing can pile up. */
const MOST_STEPS = 1000;

async function connectBeside(socket: string): Promise<Host> {
  const { name, dir } = parse(socket);
  const connection = new Connection({ ...keeperPlan("join", { name }), folders: { state: dir, sockets: dir } });
  return { name, connection, ego: await openHost(connection) };
}

async function sleep({ connection }: Host): Promise<void> {
  // Events are on their way until the answer comes.
  await connection.call("sleep", {});
  defaults.runtime.drainBrowserEvents();
}

/** The next command is a client of its own, and so inherits no selection or held key. Only a clean session is kept for it. */
async function nextHost(host: Host, socket: string, hasSucceeded: boolean): Promise<Host> {
  const { connection } = host;
  const isRenewed = hasSucceeded && (await connection.renew());
  if (!isRenewed) await host.ego.close();
  const next = isRenewed ? { ...host, ego: await openHost(connection) } : await connectBeside(socket);
  const attached = globalDriver.release(host.ego);
  adopt(next.ego);
  for (const page of isRenewed ? attached : []) globalDriver.browser.page(page.targetId).takeSessionOf(page);
  return next;
}

function takeVariables(environment: Record<string, string>): void {
  for (const variable of Object.keys(process.env)) if (!(variable in environment)) delete process.env[variable];
  for (const [name, value] of Object.entries(environment)) if (process.env[name] !== value) process.env[name] = value;
}

/** Does steps until a command hands a script over. Nothing may touch a standard stream before: they are not yet the caller's. */
export async function standBy(socket: string, program: string, nodeChoice: string): Promise<void> {
  let host = await connectBeside(socket);
  await rehearse(host.ego);
  await sleep(host);
  const standby = new (addon().Standby)(socket, program, nodeChoice);
  for (let steps = 1; ;) {
    const job = standby.awaitJob();
    if (!job) process.exit(0);
    takeVariables(job.environment);
    // Node remembers its folder until it is told to change it.
    process.chdir(".");
    const step = plainStepIn(job.arguments, host);
    if (!(step ? standby.beginStep() : standby.takePlace())) continue;
    void host.connection.call("wake", {});
    void host.connection.call("beginCommand", { onBehalfOf: job.process });
    if (!step) return runAsCommand(host, job.process, [program, ...job.arguments]);

    const code = await serveStep(step, host, (fd, text) => standby.write(fd, text));
    const goesOn = !hasMarkedHardStop() && !host.connection.hasEnded && steps++ < MOST_STEPS;
    standby.endStep(code, goesOn);
    if (!goesOn) process.exit(0);
    process.chdir("/");
    host = await nextHost(host, socket, code === 0);
    await attachToLatestTab(host.ego);
    await sleep(host);
  }
}

function runAsCommand(host: Host, command: number | undefined, commandLine: string[]): void {
  offerHost(host, command);
  process.argv.splice(1, Infinity, ...commandLine);
  reportExit();
  main(commandLine.slice(1));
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
