// The user's side of the keeper: `spaces`, `view`, `take`, `give`, `close` and `stop`.
import { isObject, notify, printable, quote, toJson } from "../core.js";
import { pickSpace } from "../engine/spaces.js";
import { Connection, succeed, toError } from "../host/connection.js";
import { openHost } from "../host/ego.js";
import { type HubClient, hubOf } from "../host/hub.js";
import type { SpaceDetails } from "../host/protocol.js";
import { CONNECTED_KEEPER_PREFIX, type KeeperAction, keeperFolders, keeperPlan } from "../host/plans.js";
import type { AttachOptions, ChromiumHost } from "../host/types.js";
import { place } from "../report/phrases.js";
import { refusalUnder } from "./confine/safe-commands.js";
import { type Options, UsageError } from "./options.js";
import { standbyCommand } from "./run.js";

const fs = process.getBuiltinModule("node:fs");

const OWNERS = { agent: "agent", agentDelegatedToUser: "user (handed off)", user: "user" };

function unlessAbsent(error: unknown): undefined {
  if (isObject(error) && error.error_code === "EGO_TASK_HOST_DISCONNECTED") return undefined;
  throw error;
}

function isOwnFolder(path: string): boolean {
  return fs.lstatSync(path, { throwIfNoEntry: false })?.uid === process.geteuid?.();
}

/** A person does not know how the agent connected. So with no keeper named and no default one, the only connected one is meant. */
export function chooseKeeper(options: AttachOptions): AttachOptions {
  const { state, sockets, earlier = state } = keeperFolders();
  const files = [state, sockets, earlier].flatMap((folder) => (isOwnFolder(folder) ? fs.readdirSync(folder) : []));
  const names = new Set(files.flatMap((file) => /^([\w-]+)\.(?:sock|saved)$/.exec(file)?.[1] ?? []));
  const running = [...names].filter((name) => files.includes(`${name}.sock`));
  const known = running.length > 0 ? running : [...names];
  const [only, second] = known.filter((name) => name.startsWith(CONNECTED_KEEPER_PREFIX));
  const isNamed = options.name !== undefined || options.connect !== undefined || known.includes("default");
  return isNamed || !only || second ? options : { ...options, name: only };
}

/** Undefined when no keeper runs. With `"resume"`, one is started if there is saved work. */
export function joinKeeper(options: AttachOptions, action: KeeperAction = "resume"): Promise<ChromiumHost | undefined> {
  return openHost(new Connection(keeperPlan(action, chooseKeeper(options), standbyCommand()))).catch(unlessAbsent);
}

export async function spacesOf(ego: ChromiumHost | undefined): Promise<SpaceDetails[]> {
  return ego ? (await (hubOf(ego) as HubClient).ask("describeTaskSpaces", {})).taskSpaces : [];
}

async function findSpace(
  ego: ChromiumHost | undefined,
  wanted: string,
): Promise<{ ego: ChromiumHost; space: SpaceDetails }> {
  const spaces = await spacesOf(ego);
  const space = pickSpace(spaces, wanted);
  if (ego && space) return { ego, space };
  const known = spaces.map(({ name }) => quote(name)).join(", ") || "none";
  throw toError({
    error: `task space not found: ${wanted}. The spaces are: ${known}`,
    error_code: "EGO_TASK_SPACE_NOT_FOUND",
  });
}

function duration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return seconds < 120
    ? `${seconds}s`
    : seconds < 7200
      ? `${Math.floor(seconds / 60)}m`
      : `${Math.floor(seconds / 3600)}h`;
}

export async function listSpaces({ browser, modes }: Options): Promise<string> {
  const spaces = await spacesOf(await joinKeeper(browser));
  if (modes.json) return toJson(spaces);
  const described = spaces.map(
    ({ id, name, ownership, state, recentTabTitles, isolated, ageMs, idleMs, pages, reason, progress, failure }) => {
      const waiting =
        progress === "waiting"
          ? [`  Waiting for you${reason === null ? ", to approve a write" : reason && `: ${quote(reason)}`}`]
          : failure
            ? [`  Failed: ${quote(failure)}`]
            : [];
      const head = `${quote(name)}  id: ${id}  owner: ${OWNERS[ownership]}${state ? `  state: ${quote(state)}` : ""}`;
      const times = `  age: ${duration(ageMs)}  idle: ${duration(idleMs)}  pages: ${pages.length}${isolated ? "  isolated" : ""}`;
      const labelled = pages
        .filter(({ label }) => label)
        .map(({ label, url }) => `  page ${label} ${printable(place(url))}`);
      return [head, ...recentTabTitles.map((title) => `  tab ${quote(title)}`), ...labelled, times, ...waiting].join(
        "\n",
      );
    },
  );
  return described.join("\n") || "There are no task spaces.";
}

export async function transfer({ command, operands: [wanted = ""], browser }: Options): Promise<string> {
  const { ego, space } = await findSpace(await joinKeeper(browser), wanted);
  ego.useTaskSpace(space.id);
  if (command === "give") await succeed(ego.takeOverTaskSpace());
  else if (space.ownership === "agent") await (hubOf(ego) as HubClient).ask("handOffTaskSpace", { space: space.id });
  return `${command === "give" ? "The agent has" : "You have"} control of ${quote(space.name)}.`;
}

export async function endSpace(ego: ChromiumHost, space: SpaceDetails): Promise<void> {
  if (space.createdBy === "user")
    throw toError({
      error: `${quote(space.name)} holds your own tabs. Close them in the browser`,
      error_code: "EGO_OPERATION_FAILED",
    });
  if (space.ownership !== "agent") await succeed(ego.claimTaskSpace(space.id));
  ego.useTaskSpace(space.id);
  await succeed(ego.closeTaskSpace());
}

export async function closeSpace({ operands: [wanted = ""], browser, confinedBy }: Options): Promise<string> {
  const { ego, space } = await findSpace(await joinKeeper(browser), wanted);
  if (confinedBy && space.ownership !== "agent") throw refusalUnder(confinedBy, "closing a space that a person has");
  await endSpace(ego, space);
  return `Closed ${quote(space.name)}.`;
}

export async function stopKeeper({ browser, dropsGuards }: Options): Promise<string> {
  const { ready } = new Connection({ ...keeperPlan("stop", chooseKeeper(browser)), dropsGuards });
  return (await ready.catch(unlessAbsent)) ? "The keeper has stopped." : "No keeper is running.";
}

export async function view({ operands: [wanted], browser, view: { open, port, stop } }: Options): Promise<string> {
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 65_536))
    throw new UsageError("--port must be a number up to 65535");
  const running = await joinKeeper(browser, stop ? "join" : "resume");
  if (stop)
    return running && (await (hubOf(running) as HubClient).ask("closeView", {}))
      ? "The view is closed."
      : "No view is open.";
  const anchor = wanted === undefined ? "" : `#${(await findSpace(running, wanted)).space.id}`;
  const ego = running ?? (await openHost(new Connection(keeperPlan("start", browser, standbyCommand()))));
  const page = fs.readFileSync(new URL("view.html", import.meta.url), "utf8");
  const url =
    (await (hubOf(ego) as HubClient).ask("openView", { port: port === undefined ? undefined : Number(port), page })) +
    anchor;
  if (open) openInBrowser(url);
  return url;
}

const OPENERS: Record<string, string> = { darwin: "open", win32: "explorer.exe" };

function openInBrowser(url: string): void {
  const opener = process.env.BROWSER || (OPENERS[process.platform] ?? "xdg-open");
  const child = process
    .getBuiltinModule("node:child_process")
    .spawn(opener, [url], { stdio: "ignore", detached: true });
  child
    .on("error", ({ message }) => notify(`cannot open the URL with ${opener} (${message}). Open it yourself`))
    .unref();
}
