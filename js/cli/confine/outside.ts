// `--confine`, before the bounds: reaches the keeper with all the user's rights, then starts a process that has few.
import { configPaths, secretsPath } from "../../config/secrets-file.js";
import { addonPath, launcherPath, notify } from "../../core.js";
import { Connection } from "../../host/connection.js";
import { openHost } from "../../host/ego.js";
import { type HubClient, hubOf } from "../../host/hub.js";
import { keeperFolders, keeperPlan, routinesFolder } from "../../host/plans.js";
import { type Options, UsageError } from "../options.js";
import { standbyCommand } from "../run.js";
import { isWithin, ownPaths, packagePaths, privatePaths, programPaths, realPathOf, workFolders } from "./grants.js";
import { BOUNDS_VARIABLE, type Bounds } from "./inside.js";

const fs = process.getBuiltinModule("node:fs");
const { join, resolve } = process.getBuiltinModule("node:path");

/** Any other variable may hold a key or a token. */
const PASSED_ON = /^(EGO_|LC_)|^(PATH|HOME|XDG_STATE_HOME|LANG|TZ|TERM|NO_COLOR|FORCE_COLOR|COLUMNS|LD_LIBRARY_PATH)$/;
const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** A keeper for `--once` ends this soon after its command, even one that was killed. */
const ONCE_IDLE_MS = 1000;

function nodeFlags(writable: string[]): string[] {
  const permission = process.allowedNodeEnvironmentFlags.has("--permission")
    ? "--permission"
    : "--experimental-permission";
  // Reads are left to the kernel: Node's own check refuses to look at the folders above a module.
  const writes = writable.map((path) => `--allow-fs-write=${path}${fs.statSync(path).isDirectory() ? "/*" : ""}`);
  return [permission, "--allow-addons", "--allow-fs-read=*", "--no-warnings", ...writes];
}

async function runWithin(
  bounds: Bounds,
  reads: string[],
  outputs: string,
  cwd: string,
): Promise<[number | null, string | null]> {
  const dist = import.meta.dirname;
  const { journal } = bounds.options.sink;
  const write = [...bounds.paths, ...(journal ? [journal] : [])];
  const child = process
    .getBuiltinModule("node:child_process")
    .spawn(launcherPath(), [process.execPath, ...nodeFlags(write), join(dist, "cli.js")], {
      stdio: ["inherit", "inherit", "inherit", "pipe"],
      detached: true,
      cwd,
      env: {
        ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
        TMPDIR: outputs,
        OPENSSL_CONF: "/dev/null",
        NODE_DISABLE_COMPILE_CACHE: "1",
        EGO_NATIVE_PATH: addonPath(),
        EGO_NATIVE_LIFELINE: "3",
        EGO_NATIVE_GRANTS: JSON.stringify({ read: [...reads, ...bounds.readable, "/dev/null"], write }),
        [BOUNDS_VARIABLE]: JSON.stringify(bounds),
      },
    });
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
  return (await process.getBuiltinModule("node:events").once(child, "exit")) as [number | null, string | null];
}

export async function runConfined(options: Options): Promise<void> {
  const dist = import.meta.dirname;
  if (process.platform !== "linux" || !fs.existsSync(launcherPath()))
    throw new UsageError("--confine needs Linux's Landlock and seccomp, and this package's launcher. Nothing was run");
  if (options.sdkPath) throw new UsageError("--confine does not go with --sdk-path");
  const browser = options.once
    ? { ...options.browser, name: `once-${process.pid}`, idleMs: ONCE_IDLE_MS }
    : options.browser;
  const keepers = keeperFolders().state;
  const programs = programPaths(dist);
  const hidden = [...privatePaths(), ...(browser.profile ? [browser.profile] : [])];
  const plan = keeperPlan("start", browser, options.once ? [] : standbyCommand());
  const ego = await openHost(new Connection(plan));
  let ending: [number | null, string | null];
  try {
    const hub = hubOf(ego) as HubClient;
    await hub.ask("useSecrets", { file: secretsPath() });
    await hub.ask("closeFiles", { paths: configPaths() });
    const [outputs, downloads] = [join(realPathOf(keepers), "outputs"), join(realPathOf(keepers), "downloads")];
    for (const folder of [outputs, downloads]) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const routines = fs.existsSync(routinesFolder()) ? [routinesFolder()] : [];
    hidden.push(...(await hub.ask("privatePaths", {})));
    const folders = workFolders();
    const grants = folders.map((folder) => ownPaths(folder, hidden, [...programs, ...packagePaths()]));
    for (const { notice } of grants) if (notice && !options.steps && !options.repetition) notify(notice);
    const [script = "-"] = options.operands;
    const { journal } = options.sink;
    if (journal) {
      await hub.ask("checkFile", { path: resolve(journal) });
      fs.closeSync(fs.openSync(journal, "a", 0o600));
    }
    const bounds: Bounds = {
      options: { ...options, once: false, browser: { name: plan.name }, browserFlags: [], guards: [] },
      paths: [...grants.flatMap(({ paths }) => paths), outputs],
      readable: [downloads, ...routines],
      secretsFile: secretsPath(),
    };
    const isPrivate = hidden.some((path) => isWithin(realPathOf(script), realPathOf(path)));
    const scripts =
      script !== "-" && !isPrivate && fs.statSync(script, { throwIfNoEntry: false })?.isFile() ? [script] : [];
    ending = await runWithin(bounds, [...programs, ...scripts], outputs, folders[0]);
  } finally {
    if (options.once) await new Connection(keeperPlan("forget", browser)).ready.catch(() => {});
  }
  const [code, signal] = ending;
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  process.exit(code ?? 1);
}
