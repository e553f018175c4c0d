import { badArgument, buildError, expectBoolean, expectDelay, expectOptions, isFailure, isHardStop } from "../core.js";
import type { TaskSpace } from "../host/types.js";
import { Deadline, sleep } from "./deadline.js";
import { askHost, retarget, runtime } from "./host.js";

type NameOrId = string | number;
type Outcome = { done: true } | { done: false; skipped: "user-owned" };
export type SelectedSpace = TaskSpace & { switch(to?: NameOrId): Promise<SelectedSpace> };

const OWNERS_BY_PREFERENCE = ["agent", "agentDelegatedToUser", "user"];

let selectedId: unknown;

/** The host does not say which space is selected. */
export function noteSelection(id: unknown): void {
  selectedId = id;
}

/** A name wins over an id, and of several spaces with one name, the agent's does. */
export function pickSpace(spaces: TaskSpace[], wanted: NameOrId): TaskSpace | undefined {
  const isName = typeof wanted === "string" && wanted !== "";
  if (!isName && !Number.isSafeInteger(wanted)) throw badArgument("the task space", "a name or a numeric id", wanted);
  const rank = (space: TaskSpace) => OWNERS_BY_PREFERENCE.indexOf(space.ownership);
  const [named] = spaces.filter((space) => space.name === wanted).toSorted((a, b) => rank(a) - rank(b));
  return named ?? spaces.find((space) => String(space.id) === String(wanted));
}

async function list(): Promise<TaskSpace[]> {
  return (await askHost("listTaskSpaces")).taskSpaces;
}

async function find(wanted: NameOrId): Promise<TaskSpace> {
  const space = pickSpace(await list(), wanted);
  if (!space) throw new Error(`task space not found: ${wanted}`);
  return space;
}

async function select(space: TaskSpace): Promise<SelectedSpace> {
  await askHost("useTaskSpace", space.id);
  noteSelection(space.id);
  retarget();
  const value = (to: NameOrId = space.id) => switchTo(to);
  return Object.defineProperty({ ...space }, "switch", { value }) as SelectedSpace;
}

async function create(name: string): Promise<SelectedSpace> {
  const made = await askHost("createTaskSpace", name);
  return select({ ...made, createdBy: "agent", ownership: "agent", recentTabTitles: [] });
}

async function useOrCreate(wanted: NameOrId): Promise<SelectedSpace> {
  const space = pickSpace(await list(), wanted);
  if (!space && typeof wanted === "string") return create(wanted);
  return select(space ?? (await find(wanted)));
}

async function switchTo(wanted: NameOrId): Promise<SelectedSpace> {
  const space = await find(wanted);
  if (space.ownership !== "user") return select(space);
  throw new Error(
    `the task space ${JSON.stringify(space.name)} belongs to the user. If they agree, use taskSpaces.claim()`,
  );
}

async function claim(wanted: NameOrId): Promise<SelectedSpace> {
  const space = await find(wanted);
  return select({ ...space, ...(await askHost("claimTaskSpace", space.id, space.name)), ownership: "agent" });
}

async function complete(wanted: NameOrId, options: { keep: boolean }): Promise<Outcome> {
  const keep = expectBoolean("keep", options?.keep);
  const space = await find(wanted);
  if (space.ownership === "user" && keep) return { done: false, skipped: "user-owned" };
  await (space.ownership === "user" ? claim(space.id) : select(space));
  await askHost(keep ? "completeTaskSpace" : "closeTaskSpace");
  retarget();
  return { done: true };
}

async function handOff(wanted?: NameOrId): Promise<Outcome> {
  const isSelected = (one: TaskSpace) => (selectedId === undefined ? one.name === "default" : one.id === selectedId);
  const space = wanted === undefined ? (await list()).find(isSelected) : await find(wanted);
  if (space?.ownership === "user") return { done: false, skipped: "user-owned" };
  if (space && wanted !== undefined) await select(space);
  await askHost("handOffTaskSpace");
  return { done: true };
}

async function takeOver(wanted?: NameOrId): Promise<void> {
  if (wanted !== undefined) await select(await find(wanted));
  await askHost("takeOverTaskSpace");
  // The user may have left another tab in front.
  retarget();
}

/** `interval` and `timeout` are in seconds. */
async function waitForAgentControl(
  wanted: NameOrId,
  options: { interval?: number; timeout?: number } = {},
): Promise<void> {
  expectOptions("options", options);
  const [interval, timeout] = [
    expectDelay("interval", options.interval ?? 20),
    expectDelay("timeout", options.timeout ?? 600),
  ];
  const deadline = new Deadline({ timeout: timeout * 1000 });
  await select(await find(wanted));
  for (;;) {
    // Not through `askHost`, which would mark the hard stop.
    const probe: unknown = await runtime.browserEgo().listTabs();
    if (!isFailure(probe)) return;
    if (!isHardStop(probe)) throw buildError(probe);
    if (deadline.left === 0) throw new Error(`taskSpaces.waitForAgentControl timed out after ${timeout} s`);
    await sleep(Math.min(interval * 1000, deadline.left));
  }
}

export const taskSpaces = {
  list,
  new: create,
  useOrCreate,
  switch: switchTo,
  claim,
  complete,
  handOff,
  takeOver,
  waitForAgentControl,
};
