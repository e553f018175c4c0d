// `ego-native forget`: erases what a keeper, or one of its spaces, has stored.
import { quote } from "../core.js";
import { Connection, toError } from "../host/connection.js";
import { keeperPlan } from "../host/plans.js";
import type { AttachOptions } from "../host/types.js";
import { chooseKeeper, endSpace, joinKeeper, spacesOf } from "./keeper-commands.js";
import type { Options } from "./options.js";
import { recordsOf } from "./records.js";

const counted = (count: number, what: string) => count > 0 && `${count} ${what}${count > 1 ? "s" : ""}`;

async function forgetSpace(wanted: string, browser: AttachOptions): Promise<string> {
  const ego = await joinKeeper(browser);
  const open = await spacesOf(ego);
  const before = await recordsOf(ego, browser);
  const named = [...open, ...before.all.map(({ space, name }) => ({ id: space, name }))];
  const byName = named.filter(({ name }) => name === wanted);
  const meant = byName.length > 0 ? byName : named.filter(({ id }) => String(id) === wanted);
  if (meant.length === 0) {
    const known = [...new Set(named.map(({ name }) => quote(name)))].join(", ") || "none";
    const error = `task space not found: ${quote(wanted)}, so nothing was erased. The spaces are: ${known}`;
    throw toError({ error, error_code: "EGO_TASK_SPACE_NOT_FOUND" });
  }
  const ids = new Set(meant.map(({ id }) => id));
  const spaces = open.filter(({ id }) => ids.has(id));
  for (const space of spaces) if (ego) await endSpace(ego, space);
  for (const id of ids) await before.forget(id);
  const hasOwnLogins = spaces.some(({ isolated }) => isolated);
  const gone = [
    hasOwnLogins && "its logins",
    counted(spaces.flatMap(({ pages }) => pages).length, "tab"),
    counted(before.all.filter(({ space }) => ids.has(space)).length, "record"),
  ];
  const shared = hasOwnLogins ? "" : "\nThe logins that spaces share stay. `ego-native forget` erases them.";
  return `Erased ${quote(meant[0]?.name ?? wanted)}: ${gone.filter(Boolean).join(", ") || "it was empty"}.${shared}`;
}

export async function forget({ operands: [wanted], browser }: Options): Promise<string> {
  if (wanted !== undefined) return forgetSpace(wanted, browser);
  const connection = new Connection(keeperPlan("forget", chooseKeeper(browser)));
  await connection.ready;
  await connection.close();
  const runs = counted((await import("../routines/ledger.js")).forgetStoppedRuns(), "stopped run");
  return [await connection.closed, runs && `Erased the values of ${runs} of a routine.`].filter(Boolean).join("\n");
}
