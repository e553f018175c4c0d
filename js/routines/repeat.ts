// `ego-native repeat`: a routine once, or for each row of a file.
import { notify, printable, quote } from "../core.js";
import { counted } from "../counted.js";
import { digestOf, Ledger } from "./ledger.js";
import { Performer } from "./performer.js";
import { asWord, filled, RoutineError, type Values } from "./routine.js";
import { type Ending, type RowContext, RowRun } from "./row-run.js";
import type { Row } from "./rows-file.js";
import { callOf, loadRoutine, type Stored } from "./store.js";
import { stepWith } from "./templates.js";

export interface Repetition {
  /** A name or a path. */
  routine: string;
  values: Values;
  each?: string;
  resume?: boolean;
  retry?: boolean;
  again?: boolean;
  newRows?: boolean;
  keepGoing?: boolean;
}

type Print = (text: string) => unknown;
type Stop = Exclude<Ending, { kind: "done" }>;

const PROGRESS_MS = 5000;
const LAST_LOOK_TOKENS = 200;
const MOST_LISTED = 30;
const ONLY_ROW = "only";

function expectParameters(stored: Stored, { values, each, resume }: Repetition): void {
  const { parameters } = stored.routine;
  const unknown = Object.keys(values).find((name) => !parameters.includes(name));
  const isGivenElsewhere = each !== undefined || (resume && Object.keys(values).length === 0);
  const missing = isGivenElsewhere ? [] : parameters.filter((name) => !Object.hasOwn(values, name));
  const problem = unknown
    ? `it has no parameter ${unknown}`
    : missing.length > 0 && `it needs ${missing.join(" and ")}`;
  if (problem) throw new RoutineError(`nothing was done: ${problem}. Usage: ego-native repeat ${callOf(stored)}`);
  for (const { step } of stored.routine.steps) stepWith(step, stored.routine.site, {});
}

/** The look, and the steps that remain. Returns the words of the failure. */
async function tellStop({ routine, performer }: RowContext, stop: Stop, values: Values, print: Print): Promise<string> {
  const lines = routine.steps.slice(stop.step).map(({ step: { name, operands, secret } }, at) => {
    const words = operands.map((operand) => asWord(filled(operand, (parameter) => values[parameter] ?? "")));
    return printable(`  ${stop.step + at + 1} ${[name, ...words].join(" ")}${secret ? ` --secret ${secret}` : ""}`);
  });
  const look = stop.kind === "handed off" ? "" : await performer.look();
  print([look, "The steps that remain:", ...lines].filter(Boolean).join("\n"));
  const advice = stop.isByHand
    ? "Check on the site whether that was taken, before you send it again"
    : stop.kind === "failed"
      ? `Do step ${stop.step + 1} by hand, and go on with the same command and --resume`
      : stop.kind === "handed off"
        ? "Once they have given control back, give the same command with --resume"
        : "Nothing is sent again by itself. The same command with --resume settles it, once that can be done";
  return `step ${stop.step + 1} of ${routine.steps.length} ${stop.kind === "in doubt" ? "is in doubt" : stop.kind}: ${stop.reason}\n${advice}`;
}

async function once(context: RowContext, { routine: name, values: given }: Repetition, print: Print): Promise<void> {
  const { ledger, resumes, routine } = context;
  const mark = ledger.markOf(ONLY_ROW);
  const earlier = mark?.state === "done" ? undefined : mark?.values;
  if (resumes && !earlier) throw new RoutineError(`there is nothing to resume: no run of ${name} has stopped`);
  if (resumes && Object.entries(given).some(([parameter, value]) => earlier?.[parameter] !== value))
    throw new RoutineError(`nothing was done: the run that stopped had other values: ${JSON.stringify(earlier)}`);
  if (!resumes) ledger.clear();
  const values = (resumes && earlier) || given;
  const ending = await new RowRun(context, ONLY_ROW, values, true).run();
  if (ending.kind !== "done") throw new RoutineError(await tellStop(context, ending, values, print));
  ledger.clear();
  print(
    [await context.performer.look(), `${name} is done: ${counted(routine.steps.length, "step")}`]
      .filter(Boolean)
      .join("\n"),
  );
}

/** A row is known by its values, so that the file can be mended or sorted between two commands. */
function keysOf(rows: Row[]): string[] {
  const counts = new Map<string, number>();
  return rows.map(({ values }) => {
    const digest = digestOf(Object.entries(values).toSorted());
    return `${digest}.${counts.set(digest, (counts.get(digest) ?? 0) + 1).get(digest)}`;
  });
}

/** Next week's file may well have a row that last week's had, so only the user knows whether it is new. */
function expectNotFinished(ledger: Ledger, keys: string[], { each, again, newRows }: Repetition): void {
  const done = keys.filter((key) => ledger.markOf(key)?.state === "done").length;
  if (again || (ledger.isEnded && done === 0)) return ledger.clear();
  if (!ledger.isEnded || newRows) return;
  throw new RoutineError(
    done === keys.length
      ? `nothing was done: all ${counted(done, "row")} of ${each} have been done already. To do them again, add --again`
      : `nothing was done: ${done} of the ${keys.length} rows of ${each} were done by a run that has finished. Add --new-rows for the others, or --again for all`,
  );
}

async function forEach(context: RowContext, repetition: Repetition, rows: Row[], print: Print): Promise<void> {
  const { ledger } = context;
  const keys = keysOf(rows);
  expectNotFinished(ledger, keys, repetition);
  const countDone = () => keys.filter((key) => ledger.markOf(key)?.state === "done").length;
  const before = countDone();
  const lastStopped = keys.findLastIndex((key) => ![undefined, "done"].includes(ledger.markOf(key)?.state));
  if (context.resumes && lastStopped < 0) notify("no row has stopped, so there is none to resume");
  const problems: string[] = [];
  let told = performance.now();
  let halt: string | undefined;
  // The row that stopped last comes first, while its page is still there.
  for (const at of new Set([...(lastStopped < 0 ? [] : [lastStopped]), ...keys.keys()])) {
    const { number, values } = rows[at] as Row;
    const own = { ...context, resumes: context.resumes && at === lastStopped };
    const ending = await new RowRun(own, keys[at] as string, values).run();
    if (performance.now() - told > PROGRESS_MS) {
      notify(`${countDone()} of ${rows.length} rows are done`);
      told = performance.now();
    }
    if (ending.kind === "done") continue;
    const shown = quote(Object.values(values).join(", ").slice(0, 80).toWellFormed());
    problems.push(
      printable(
        `row ${number} ${shown} ${ending.kind === "in doubt" ? "is in doubt" : ending.kind} at step ${ending.step + 1}: ${ending.reason.replace(/(\. There is:)?\n[^]*/, "")}`,
      ),
    );
    if (ending.isOld || (repetition.keepGoing && ending.kind !== "handed off")) continue;
    halt = `row ${number}: ${await tellStop(context, ending, values, print)}`;
    break;
  }
  // Else the next command's look would tell of this run's writes.
  if (!halt && countDone() > before) print(await context.performer.look(LAST_LOOK_TOKENS));
  const done = countDone();
  const left = rows.length - done - problems.length;
  const counts = [
    `${done} of ${counted(rows.length, "row")} done${before > 0 ? ` (${before} by earlier commands)` : ""}`,
    problems.length > 0 && `${problems.length} failed or in doubt`,
    left > 0 && `${left} not begun`,
  ];
  const more = problems.length > MOST_LISTED ? [`[${problems.length - MOST_LISTED} more]`] : [];
  print([counts.filter(Boolean).join(", "), ...problems.slice(0, MOST_LISTED), ...more].join("\n"));
  if (done === rows.length) return ledger.end();
  throw new RoutineError(
    halt ??
      "not all rows are done. One that has sent something is not sent again by itself: check it on the site, and then take it out of the file or add --retry",
  );
}

/** Checks all that can be checked without a browser, and returns the work. */
export async function prepareRepetition(
  repetition: Repetition,
  space: string,
): Promise<(print: Print) => Promise<void>> {
  const stored = loadRoutine(repetition.routine);
  const { routine, path } = stored;
  expectParameters(stored, repetition);
  const { each, values } = repetition;
  const rows = each === undefined ? undefined : (await import("./rows-file.js")).rowsInFile(each, routine, values);
  const source = each === undefined ? `space ${space}` : process.getBuiltinModule("node:fs").realpathSync(each);
  return async (print) => {
    const performer = new Performer(routine, print);
    const ledger = await Ledger.open(path, source);
    const context = {
      routine,
      performer,
      ledger,
      resumes: Boolean(repetition.resume),
      retries: Boolean(repetition.retry),
    };
    await (rows ? forEach(context, repetition, rows, print) : once(context, repetition, print)).finally(() =>
      ledger.close(),
    );
  };
}
