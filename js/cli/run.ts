// Runs one script to its end.
import {
  addon,
  captureConsole,
  captureUnusedStreams,
  configureSink,
  type EgoHost,
  installLifecycleFlush,
  messageOf,
  notify,
  type SinkOptions,
} from "../core.js";
import { workspace } from "../dialects/site/manifests.js";
import { setScriptRunning } from "../engine/listening.js";
import { Connection } from "../host/connection.js";
import { openHost } from "../host/ego.js";
import { hubOf } from "../host/hub.js";
import { keeperPlan, launchPlan } from "../host/plans.js";
import type { ChromiumHost } from "../host/types.js";
import { importFile } from "../import-file.js";
import type { Dialect, Helpers } from "../sdk/context.js";
import { adoptHost, defineHelper, defineHelpers, prepareHelpers } from "../sdk/install.js";
import { runReporter } from "../dialects/wrap.js";
import { type Bounds, closeBounds } from "./confine/inside.js";
import { type Options, UsageError } from "./options.js";
import { Round } from "./round.js";
import { describeError, loadScript } from "./script.js";
import { describeGuard } from "../config/guards.js";

const { existsSync } = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

const FLAG_OF: Record<string, string> = { deadlineMs: "--timeout", maxBytes: "--max-output", journal: "--journal" };

export interface Host {
  /** Of the keeper. */
  name?: string;
  connection: Connection;
  ego: ChromiumHost;
}

/** The executable that has started this Node says by what it was chosen. */
const nodeChoice = process.env.EGO_NATIVE_NODE_CHOICE ?? "";
delete process.env.EGO_NATIVE_NODE_CHOICE;

const helpers: Partial<Record<Dialect, Record<string, unknown>>> = {};
let definedDialect: Dialect | undefined;
let offered: Host | undefined;
/** Only a standby works for another process. */
let commandProcess: number | undefined;

/** A connection to the keeper that the script's command has reached. */
export function offerHost(host: Host, command: number | undefined): void {
  offered = host;
  commandProcess = command;
}

/** Whether a connection that exists will do for this command. Only a new one checks options against the keeper's. */
export function isServedBy({ name, ego }: Host, { once, browser, guards }: Options): boolean {
  const { name: wanted = "default", allowHosts: _, writes: __, ...others } = browser;
  const held = hubOf(ego)?.ready.guards ?? [];
  return (
    !once &&
    name === wanted &&
    Object.values(others).every((value) => value === undefined) &&
    guards.every((guard) => held.includes(describeGuard(guard)))
  );
}

async function hostFor(options: Options, isConfined: boolean): Promise<Host> {
  const { once, browser, sdkPath, dialect } = options;
  if (offered && isServedBy(offered, options)) return offered;
  void offered?.ego.close();
  const connection = new Connection(
    once ? launchPlan(browser) : keeperPlan(isConfined ? "join" : "start", browser, standbyCommand()),
  );
  // While the keeper answers.
  if (!sdkPath) prepareToRun(dialect);
  const ego = await openHost(connection);
  void connection.call("beginCommand", { onBehalfOf: commandProcess });
  return { connection, ego };
}

/** The part of a run that depends on nothing of the caller's, and so can be done before there is one. */
export function prepareToRun(dialect: Dialect = "ego-native"): Record<string, unknown> {
  return (helpers[dialect] ??= prepareHelpers({ dialect }));
}

/** Only Linux can tell whether a standby has the rights of its caller. */
export function standbyCommand(): string[] {
  return process.platform === "linux" ? [process.execPath, join(import.meta.dirname, "standby.js"), nodeChoice] : [];
}

const print = (text: string) => console.log(text);

/** A script that does not compile has failed in the space that it names, if that exists. It starts no keeper. */
async function recordRefusal(
  { once, browser, space, sdkPath }: Options,
  error: unknown,
  source: string,
): Promise<void> {
  if (once || sdkPath) return;
  const connection = new Connection(keeperPlan("join", browser));
  const hub = hubOf(await openHost(connection));
  await hub?.ask("beginCommand", { onBehalfOf: commandProcess });
  const name = /taskSpace\(["'`](.*?)["'`]/.exec(source)?.[1] ?? space;
  const named = (await hub?.ask("listTaskSpaces", {}))?.taskSpaces.find((one) => one.name === name);
  if (named || name === undefined) await hub?.ask("endRound", { space: named?.id, error: messageOf(error) });
}

export async function runScript(options: Options, bounds?: Bounds): Promise<void> {
  const { sdkPath, once, dialect, repetition } = options;
  if (sdkPath && !existsSync(sdkPath)) throw new UsageError(`--sdk-path names ${sdkPath}, which does not exist`);
  applySinkOptions(options);
  const repeat =
    repetition && (await (await import("../routines/repeat.js")).prepareRepetition(repetition, options.space ?? ""));
  const script =
    options.steps || repeat
      ? undefined
      : await loadScript(options.operands[0], options.source, (error, source) => recordRefusal(options, error, source));

  const { connection, ego } = await hostFor(options, bounds !== undefined);
  if (bounds) await closeBounds(connection, bounds);
  const round = new Round(connection, options);
  await round.begin();
  if (!sdkPath) round.endWithProcess();
  Object.assign(globalThis, { ego });
  let isSettled = false;
  process.once("beforeExit", () => {
    if (!isSettled) {
      notify("the script awaits something that can never happen");
      process.exitCode = 1;
    }
    // A browser of our own has files to remove, or a profile to save.
    if (once) void ego.close();
  });
  try {
    await (sdkPath ? importSdk(sdkPath, ego, dialect) : installOwnSdk(ego, dialect));
    if (script) await addAgentHelpers(ego.helpers);
    setScriptRunning(true);
    void ego.closed.then(() => setScriptRunning(false));
    const own = () => prepareToRun(dialect) as unknown as Helpers;
    await round.perform(repeat ? () => repeat(print) : script, own, print).finally(() => setScriptRunning(false));
    isSettled = true;
    await round.save();
    connection.stopAwaitingCommands();
  } catch (error) {
    // What the script left running must not fail in turn while the browser closes.
    for (const event of ["uncaughtException", "unhandledRejection"]) process.on(event, () => {});
    round.end({ error });
    await (once ? ego.close() : round.save());
    process.removeAllListeners("uncaughtException");
    throw error;
  }
}

/** Ends the run as an uncaught error would, so that any sink knows what the error has shown. */
export function die(error: unknown): never {
  process.emit("uncaughtExceptionMonitor", error as Error);
  process.on("exit", () => {
    process.stderr.write(`${describeError(error)}\n`);
  });
  process.exit(1);
}

/** Another SDK has its own sink, which only variables reach. The deadline holds either way. */
function applySinkOptions({ sink, sdkPath, modes }: Options): void {
  const variables = addon().sinkVariables();
  for (const [name, value] of Object.entries(sink) as [keyof SinkOptions, string | boolean | undefined][]) {
    if (value === undefined) continue;
    try {
      configureSink({ [name]: value });
    } catch (error) {
      throw new UsageError(messageOf(error).replace(new RegExp(`^${name}`), FLAG_OF[name] ?? name));
    }
    if (sdkPath) process.env[variables[name] as string] = String(value);
  }
  if (process.platform !== "win32") addon().endChildrenAtDeadline();
  captureUnusedStreams();
  installLifecycleFlush(1);
  if (Object.values(modes).some(Boolean)) runReporter().setMode(modes);
}

export function defineOwnHelpers(dialect: Dialect = "ego-native"): void {
  if (definedDialect !== dialect) defineHelpers(globalThis, prepareToRun(dialect));
  definedDialect = dialect;
}

function installOwnSdk(ego: EgoHost, dialect: Dialect): void {
  captureConsole();
  defineOwnHelpers(dialect);
  adoptHost(ego, globalThis, prepareToRun(dialect));
}

/** Puts the helpers on this host, and none of its methods among the globals. */
export function adopt(ego: EgoHost): void {
  Object.assign(globalThis, { ego });
  adoptHost(ego, {}, prepareToRun());
}

/** ego-lite's SDK installs itself when it is imported; one like ours has to be asked. */
async function importSdk(path: string, ego: EgoHost, dialect: Dialect): Promise<void> {
  // In its own app a script is the child of the browser host, and it tells one host from the next by that.
  Object.defineProperty(process, "ppid", { get: () => hubOf(ego)?.ready.holder });
  const sdk = await importFile(path);
  if (!ego.helpers && !("page" in globalThis)) await sdk.installEgoSdk?.(globalThis, { dialect });
  if (!("report" in globalThis)) defineHelper(globalThis, "report", runReporter());
}

async function addAgentHelpers(installed: Record<string, unknown> = {}): Promise<void> {
  const path = join(workspace(), "agent_helpers.js");
  if (!existsSync(path)) return;
  try {
    const { default: whole, "module.exports": _, ...named } = await importFile(path);
    for (const [name, helper] of Object.entries({ ...(typeof whole === "object" && whole), ...named })) {
      defineHelper(globalThis, name, (installed[name] = helper));
    }
  } catch (cause) {
    throw new Error(`${path} did not load`, { cause });
  }
}
