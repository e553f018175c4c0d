// `ego-native learn` and `ego-native routines`.
import { messageOf, notify, printable, quote } from "../core.js";
import { keepCopy, writePrivately } from "../files.js";
import { learn } from "../routines/learn.js";
import { RoutineError, routineIn } from "../routines/routine.js";
import { callOf, isRoutineName, loadRoutine, pathOfRoutine, routineNames, textOfRoutine } from "../routines/store.js";
import { joinKeeper } from "./keeper-commands.js";
import { type Options, UsageError, valuesIn } from "./options.js";
import { findRecord } from "./record-commands.js";
import { recordsOf } from "./records.js";

const fs = process.getBuiltinModule("node:fs");

function rangesIn(text: string): [number, number][] {
  return text.split(",").map((part) => {
    const [, first, dash, last] = /^(\d+)(-(\d+)?)?$/.exec(part.trim()) ?? [];
    if (!first || Number(last) < Number(first))
      throw new UsageError("for learn, --steps takes the numbers of `log`, as in 3-9,12 or 5-");
    return [Number(first), dash ? Number(last ?? Infinity) : Number(first)];
  });
}

export async function learnRoutine({
  operands: [space = "", name = "", ...given],
  browser,
  range,
}: Options): Promise<string> {
  if (!isRoutineName(name))
    throw new UsageError(`${quote(name)} is no name for a routine. Use letters, digits and dashes`);
  const values = valuesIn(given);
  const texts = Object.values(values);
  if (texts.includes("")) throw new UsageError("give each parameter the value that the task was done with");
  const twice = texts.find((text, at) => texts.indexOf(text) !== at);
  if (twice)
    throw new RoutineError(
      `two parameters are ${quote(twice)}, so nothing tells them apart. Do the task with values that differ`,
    );
  const ranges = range === undefined ? undefined : rangesIn(range);
  const ego = await joinKeeper(browser, "inspect");
  const record = await findRecord(ego, await recordsOf(ego, browser), space);
  if (!record) throw new RoutineError(`nothing has been recorded in ${quote(space)}`);
  if (Math.min(...(ranges ?? [[1]]).map(([first]) => first)) <= record.dropped)
    throw new RoutineError(
      `the first ${record.dropped} steps are no longer in the record. Give a later range, with --steps`,
    );
  const steps = record.steps.filter(
    ({ number }) => ranges?.some(([first, last]) => number >= first && number <= last) ?? true,
  );
  const { text, secrets } = learn(steps, values);
  const path = pathOfRoutine(name);
  const { site } = routineIn(text, path);
  if (fs.existsSync(path) && textOfRoutine(name) !== text)
    notify(`the routine that had this name is kept as ${keepCopy(path)}`);
  writePrivately(path, text);
  const needs = secrets.map(
    (secret) => `It needs a secret, which the user stores with: ego-native secret set ${secret} --origin ${site}`,
  );
  return printable([text, `Saved as ${path}`, ...needs].join("\n"), true);
}

function lineOf(name: string): string {
  try {
    const stored = loadRoutine(name);
    return `${callOf(stored)}  ${stored.routine.site}`;
  } catch (error) {
    return `${name}  ${messageOf(error)}`;
  }
}

export async function routinesCommand({ operands }: Options): Promise<string> {
  const [verb = "list", name] =
    operands.length === 1 && !/^(list|show|remove)$/.test(operands[0] ?? "") ? ["show", ...operands] : operands;
  if (verb === "list" && name === undefined)
    return printable(routineNames().map(lineOf).join("\n"), true) || "There are no routines.";
  if (!/^(show|remove)$/.test(verb) || !name || !isRoutineName(name))
    throw new UsageError("it must be routines, routines show NAME or routines remove NAME");
  const text = textOfRoutine(name);
  if (verb === "show") return printable(text.trimEnd(), true);
  fs.rmSync(pathOfRoutine(name));
  return `Removed ${name}.`;
}
