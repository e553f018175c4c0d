// `spaces`, `take`, `give` and `stop`: the user's side of the keeper.
import { isObject, toJson } from "../core.js";
import { Connection, succeed, toError } from "../host/connection.js";
import { openHost } from "../host/ego.js";
import { keeperPlan } from "../host/plans.js";
import type { AttachOptions, ChromiumHost, TaskSpace } from "../host/types.js";
import { pickSpace } from "../sdk/task-spaces.js";
import type { Options } from "./options.js";

const OWNERS = { agent: "agent", agentDelegatedToUser: "user (handed off)", user: "user" };

function unlessAbsent(error: unknown): undefined {
  if (isObject(error) && error.error_code === "EGO_TASK_HOST_DISCONNECTED") return undefined;
  throw error;
}

/** Undefined when no keeper runs. */
export function joinKeeper(options: AttachOptions): Promise<ChromiumHost | undefined> {
  return openHost(new Connection(keeperPlan("join", options))).catch(unlessAbsent);
}

export async function spacesOf(ego: ChromiumHost | undefined): Promise<TaskSpace[]> {
  return (ego && (await succeed(ego.listTaskSpaces())).taskSpaces) ?? [];
}

/** Names and titles come from agents and pages, so they are quoted and escaped. */
function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (odd) => `\\u${odd.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export async function listSpaces({ browser, modes }: Options): Promise<string> {
  const spaces = await spacesOf(await joinKeeper(browser));
  if (modes.json) return toJson(spaces);
  const described = spaces.map(({ id, name, ownership, state, recentTabTitles }) => {
    const head = `${quote(name)}  id: ${id}  owner: ${OWNERS[ownership]}${state ? `  state: ${quote(state)}` : ""}`;
    return [head, ...recentTabTitles.map((title) => `  tab ${quote(title)}`)].join("\n");
  });
  return described.join("\n") || "There are no task spaces.";
}

export async function transfer({ command, operand = "", browser }: Options): Promise<string> {
  const ego = await joinKeeper(browser);
  const spaces = await spacesOf(ego);
  const space = pickSpace(spaces, operand);
  if (!ego || !space) {
    const known = spaces.map(({ name }) => quote(name)).join(", ") || "none";
    throw toError({
      error: `task space not found: ${operand}. The spaces are: ${known}`,
      error_code: "EGO_TASK_SPACE_NOT_FOUND",
    });
  }
  ego.useTaskSpace(space.id);
  if (command === "give") await succeed(ego.takeOverTaskSpace());
  else if (space.ownership === "agent") await succeed(ego.handOffTaskSpace());
  return `${command === "give" ? "The agent has" : "You have"} control of ${quote(space.name)}.`;
}

export async function stopKeeper({ browser }: Options): Promise<string> {
  const stopped = await new Connection(keeperPlan("stop", browser)).ready.catch(unlessAbsent);
  return stopped ? "The keeper has stopped." : "No keeper is running.";
}
