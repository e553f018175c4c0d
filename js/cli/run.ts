// Runs one script to its end.
import {
  addon,
  captureConsole,
  captureUnusedStreams,
  configureSink,
  type EgoHost,
  installLifecycleFlush,
  isHardStop,
  messageOf,
  notify,
  type SinkOptions,
} from "../core.js";
import { secretsPath } from "../config/secrets-file.js";
import { workspace } from "../dialects/site/manifests.js";
import { setScriptRunning } from "../engine/listening.js";
import { Connection, succeed } from "../host/connection.js";
import { openHost } from "../host/ego.js";
import { hubOf } from "../host/hub.js";
import { keeperPlan, launchPlan } from "../host/plans.js";
import type { ChromiumHost } from "../host/types.js";
import { importFile } from "../import-file.js";
import type { Helpers } from "../sdk/context.js";
import { adoptHost, defineHelper, defineHelpers, prepareHelpers } from "../sdk/install.js";
import { runReporter } from "../sdk/wrap.js";
import { type Bounds, closeBounds } from "./confine/inside.js";
import { type Options, UsageError } from "./options.js";
import { describeError, loadScript } from "./script.js";
import { runStep } from "./verbs.js";

const { existsSync } = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

const FLAG_OF: Record<string, string> = { deadlineMs: "--timeout", maxBytes: "--max-output", journal: "--journal" };

interface Host {
  /** Of the keeper. */
  name?: string;
  connection: Connection;
  ego: ChromiumHost;
}

let helpers: Record<string, unknown> | undefined;
let areDefined = false;
let offered: Host | undefined;

/** A connection to the keeper that the script's command has reached. */
export function offerHost(host: Host): void {
  offered = host;
}

async function hostFor({ once, browser, sdkPath, guards }: Options, isConfined: boolean): Promise<Host> {
  // Any other option has to be checked against the keeper's.
  const asksForNothing = Object.entries(browser).every(([name, value]) => name === "name" || value === undefined);
  if (offered && asksForNothing && guards.length === 0 && !once && offered.name === (browser.name ?? "default"))
    return offered;
  void offered?.ego.close();
  const connection = new Connection(
    once ? launchPlan(browser) : keeperPlan(isConfined ? "join" : "start", browser, standbyCommand()),
  );
  // While the keeper answers.
  if (!sdkPath) prepareToRun();
  return { connection, ego: await openHost(connection) };
}

/** The part of a run that depends on nothing of the caller's, and so can be done before there is one. */
export function prepareToRun(): Record<string, unknown> {
  return (helpers ??= prepareHelpers({}));
}

/** Only Linux can tell whether a standby has the rights of its caller. */
export function standbyCommand(): string[] {
  return process.platform === "linux" ? [process.execPath, join(import.meta.dirname, "standby.js")] : [];
}

export async function runScript(options: Options, bounds?: Bounds): Promise<void> {
  const { sdkPath, once } = options;
  if (sdkPath && !existsSync(sdkPath)) throw new UsageError(`--sdk-path names ${sdkPath}, which does not exist`);
  applySinkOptions(options);
  const script = options.step ? undefined : await loadScript(options.operands[0], options.source);

  const { connection, ego } = await hostFor(options, bounds !== undefined);
  if (bounds) await closeBounds(connection, bounds);
  else if (existsSync(secretsPath())) await succeed(connection.call("useSecrets", { file: secretsPath() }));
  Object.assign(globalThis, { ego });
  if (!sdkPath) void connection.call("beginScript", {});
  const sentBefore = connection.sent;
  /** The command must not end before a crash would leave this round's work standing. */
  const save = async () => {
    const outcome = once || connection.sent === sentBefore ? null : await connection.call("save", {});
    if (outcome?.error_code === "EGO_OPERATION_FAILED") notify(outcome.error);
  };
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
    await (sdkPath ? importSdk(sdkPath, ego) : installOwnSdk(ego));
    await addAgentHelpers(ego.helpers);
    setScriptRunning(true);
    void ego.closed.then(() => setScriptRunning(false));
    await perform(script, options).finally(() => setScriptRunning(false));
    isSettled = true;
    await save();
    connection.stopAwaitingCommands();
  } catch (error) {
    // What the script left running must not fail in turn while the browser closes.
    for (const event of ["uncaughtException", "unhandledRejection"]) process.on(event, () => {});
    if (connection.sent > sentBefore && !isHardStop(error))
      void connection.call("failScript", { space: connection.selectedSpace, error: messageOf(error) });
    await (once ? ego.close() : save());
    process.removeAllListeners("uncaughtException");
    throw error;
  }
}

/** The script or the step, in its space, and the look after it. */
async function perform(
  script: (() => Promise<unknown>) | undefined,
  { step, space, look, sdkPath }: Options,
): Promise<void> {
  const own = () => prepareToRun() as unknown as Helpers;
  if (space !== undefined && !sdkPath) await own().taskSpaces.useOrCreate(space);
  try {
    if (step) return console.log(await runStep(step, look ?? {}, own()));
    await script?.();
  } catch (error) {
    // The script's own error is the one to tell.
    if (look)
      await own()
        .look({ maxTokens: look.maxTokens })
        .catch(() => {});
    throw error;
  }
  if (look) await own().look(look);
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

export function defineOwnHelpers(): void {
  if (!areDefined) defineHelpers(globalThis, prepareToRun());
  areDefined = true;
}

function installOwnSdk(ego: EgoHost): void {
  captureConsole();
  defineOwnHelpers();
  adoptHost(ego, globalThis, prepareToRun());
}

/** ego-lite's SDK installs itself when it is imported; one like ours has to be asked. */
async function importSdk(path: string, ego: EgoHost): Promise<void> {
  // In its own app a script is the child of the browser host, and it tells one host from the next by that.
  Object.defineProperty(process, "ppid", { get: () => hubOf(ego)?.ready.holder });
  const sdk = await importFile(path);
  if (!ego.helpers && !("page" in globalThis)) await sdk.installEgoSdk?.();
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
