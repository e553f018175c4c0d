// Where routines are kept: in the user's state, for all keepers.
import { messageOf, quote } from "../core.js";
import { routinesFolder } from "../host/plans.js";
import { type Routine, RoutineError, routineIn } from "./routine.js";

const fs = process.getBuiltinModule("node:fs");
const { join, resolve } = process.getBuiltinModule("node:path");

const ENDING = ".routine";
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,59}$/u;
const LARGEST_BYTES = 1 << 20;

export interface Stored {
  name: string;
  path: string;
  routine: Routine;
}

export function isRoutineName(given: string): boolean {
  return NAME.test(given);
}

export function pathOfRoutine(given: string): string {
  return isRoutineName(given) ? join(routinesFolder(), given + ENDING) : resolve(given);
}

export function routineNames(): string[] {
  const files = fs.existsSync(routinesFolder()) ? fs.readdirSync(routinesFolder()) : [];
  return files.flatMap((file) => (file.endsWith(ENDING) ? file.slice(0, -ENDING.length) : [])).toSorted();
}

export function textOfRoutine(given: string): string {
  const path = pathOfRoutine(given);
  if (isRoutineName(given) && !fs.existsSync(path))
    throw new RoutineError(`no routine is called ${quote(given)}. There are: ${routineNames().join(", ") || "none"}`);
  try {
    if (fs.statSync(path).size > LARGEST_BYTES) throw new Error("it is larger than 1 MB");
    return fs.readFileSync(path, "utf8");
  } catch (error) {
    throw new RoutineError(`cannot read the routine ${path}: ${messageOf(error)}`);
  }
}

/** By its name, or by a path. */
export function loadRoutine(given: string): Stored {
  const path = pathOfRoutine(given);
  return { name: given, path, routine: routineIn(textOfRoutine(given), path) };
}

export function callOf({ name, routine }: Stored): string {
  return [name, ...routine.parameters.map((parameter) => `${parameter}=…`)].join(" ");
}

/** One that is broken is told when it is listed or run. */
export function routinesOf(site: string): Stored[] {
  return routineNames().flatMap((name) => {
    try {
      const stored = loadRoutine(name);
      return stored.routine.site === site ? stored : [];
    } catch {
      return [];
    }
  });
}
