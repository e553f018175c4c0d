// A step runs none of the user's code, so the standby does it for the command and lives on.
import { addon, flushSink, hasMarkedHardStop, isHardStop, printable, redirectNotices } from "../core.js";
import type { Helpers } from "../sdk/context.js";
import { withConfig } from "./configured.js";
import { refusalOf } from "./main.js";
import { type Options, parseOptions } from "./options.js";
import { Round } from "./round.js";
import { adopt, type Host, isServedBy, prepareToRun } from "./run.js";
import { describeError } from "./script.js";

/** Undefined for a command that needs a process of its own, if only to say what is wrong with it. */
export function plainStepIn(args: string[], host: Host): Options | undefined {
  try {
    const given = parseOptions(args);
    if (given.command !== "run" || !given.steps || given.stepsFile || given.config) return undefined;
    const options = withConfig(given);
    const needsSink =
      Object.values({ ...options.sink, ...options.modes }).some(Boolean) ||
      Object.values(addon().sinkVariables()).some((name) => process.env[name]);
    return !needsSink && !options.confine && isServedBy(host, options) ? options : undefined;
  } catch {
    return undefined;
  }
}

/** Returns the exit code. */
export async function serveStep(
  options: Options,
  { ego, connection }: Host,
  write: (fd: 1 | 2, text: string) => void,
): Promise<number> {
  const undo = redirectNotices((line) => write(2, line));
  let failure: { error: unknown } | undefined;
  const round = new Round(connection, options);
  try {
    adopt(ego);
    await round.begin();
    await round.perform(
      undefined,
      () => prepareToRun() as unknown as Helpers,
      // At once, since this process ends with a command that is signalled.
      (text) => write(1, `${text}\n`),
    );
  } catch (error) {
    failure = { error };
  }
  round.end(failure);
  await round.save();
  try {
    if (hasMarkedHardStop()) flushSink({ write: (text) => write(1, text) }, isHardStop(failure?.error));
  } catch (error) {
    failure ??= { error };
  }
  const refusal = failure && refusalOf(failure.error);
  if (failure)
    write(2, `${refusal ? `ego-native: ${printable(refusal.message, true)}` : describeError(failure.error)}\n`);
  const code = failure ? (refusal?.code ?? 1) : Number(process.exitCode ?? 0);
  undo();
  process.exitCode = undefined;
  Reflect.deleteProperty(globalThis, "ego");
  return code;
}
