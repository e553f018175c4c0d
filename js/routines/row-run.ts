// Takes one set of values through a routine, from wherever its mark says that it has come.
import { isHardStop, messageOf } from "../core.js";
import type { Step } from "../host/protocol.js";
import { kindOfCall } from "../record/words.js";
import { onlyReads } from "../steps/table.js";
import type { Ledger, Mark, Place } from "./ledger.js";
import { newComplaint, writesIn } from "./outcomes.js";
import type { Performer } from "./performer.js";
import type { Routine, RoutineStep, Values } from "./routine.js";

export type Ending =
  | { kind: "done" }
  /** `isOld` if an earlier command has left it so, and this one has done nothing to it. */
  | { kind: "failed" | "in doubt" | "handed off"; step: number; reason: string; isOld: boolean; isByHand?: boolean };

export interface RowContext {
  routine: Routine;
  performer: Performer;
  ledger: Ledger;
  /** The step that failed has been done by hand. */
  resumes: boolean;
  /** Rows that failed or are in doubt begin again, whatever they have sent. */
  retries: boolean;
}

type Start = Pick<Place, "step" | "hasWritten">;

const FROM_THE_TOP: Start = { step: 0, hasWritten: false };
const TYPES = /^(fill|clear|pressSequentially|replaceText|selectOption|keyboard\.(type|insertText|paste))$/;

function leftSo(kind: "failed" | "in doubt", step: number, reason: string) {
  return { kind, step, reason, isOld: true };
}

export class RowRun {
  readonly #context: RowContext;
  readonly #key: string;
  readonly #values: Values;
  /** For a run that has no file to give them again. */
  readonly #keptValues: Values | undefined;

  constructor(context: RowContext, key: string, values: Values, keepsValues = false) {
    this.#context = context;
    this.#key = key;
    this.#values = values;
    this.#keptValues = keepsValues ? values : undefined;
  }

  #fail(place: Place, reason: string, wasSent: boolean): Ending {
    const { step, space, tab, since, hasWritten } = place;
    this.#context.ledger.mark(this.#key, {
      step,
      space,
      tab,
      since,
      hasWritten,
      state: "failed",
      reason,
      wasSent,
      values: this.#keptValues,
    });
    return { kind: "failed", step, reason, isOld: false };
  }

  /** Whether the step that failed has been done since. Words say what is wrong with a write that was sent for it. */
  async #doneByHand(mark: Place, steps: Step[]): Promise<boolean | string> {
    const { performer, routine } = this.#context;
    const {
      sends,
      shows,
      reaches,
      step: { name },
    } = routine.steps[mark.step] as RoutineStep;
    if (name === "handoff") return true;
    const writer = steps.findLast((one) => writesIn([one]).length > 0);
    if (sends.length > 0 && !writer) return false;
    if (sends.length > 0 || shows.length > 0 || reaches !== undefined)
      return (
        (await performer.check({ ...mark, since: Math.floor(writer?.at ?? mark.since) - 1 }, this.#values))?.words ??
        true
      );
    const stands = (one: Step) =>
      /^(fill|type|replace)$/.test(name) ? TYPES.test(one.call) : kindOfCall(one) === "action" && one.call !== "script";
    return steps.some((one) => one.call === "giveBack" || (one.error === null && stands(one)));
  }

  #after({ step, hasWritten }: Place, hasSent: boolean): Start {
    const sends = this.#context.routine.steps[step]?.sends ?? [];
    return { step: step + 1, hasWritten: hasWritten || hasSent || sends.length > 0 };
  }

  /** Where a row goes on whose step has failed, by what the keeper has seen since. */
  async #settleFailed(mark: Mark & { state: "failed" }): Promise<Start | Ending> {
    const { performer, resumes } = this.#context;
    const { step, hasWritten } = mark;
    const { steps } = await performer.seenSince(mark);
    const hasSent = writesIn(steps).length > 0;
    const byHand = resumes && (await this.#doneByHand(mark, steps));
    if (byHand === true) return this.#after(mark, hasSent);
    if (byHand) return { ...leftSo("failed", step, `${byHand}, by what was done by hand since`), isByHand: true };
    if (mark.wasSent || (hasWritten && !resumes)) return leftSo("failed", step, mark.reason);
    if (hasSent)
      return leftSo("in doubt", step, "a write has left since it failed. If that finished its step, add --resume");
    return resumes ? { step, hasWritten } : FROM_THE_TOP;
  }

  /** The same for one whose command was ended during a step. */
  async #settleCutOff(mark: Place): Promise<Start | Ending> {
    const { performer, routine } = this.#context;
    const { step, hasWritten } = mark;
    const { steps, doubt } = await performer.seenSince(mark);
    const hasSent = writesIn(steps).length > 0;
    const mayWrite = mayWriteIn(routine, step);
    if (!mayWrite && !hasWritten && !hasSent) return FROM_THE_TOP;
    const writesLater = routine.steps.some((_, at) => at > step && mayWriteIn(routine, at));
    if (!mayWrite && hasWritten && !writesLater) return { step: routine.steps.length, hasWritten };
    if (doubt) return leftSo("in doubt", step, `its write may have left, and ${doubt}`);
    if (!hasSent) return hasWritten ? { step, hasWritten } : FROM_THE_TOP;
    const shortfall = await performer.check(mark, this.#values);
    return shortfall ? this.#fail(mark, shortfall.words, true) : this.#after(mark, hasSent);
  }

  async run(): Promise<Ending> {
    const { ledger, retries } = this.#context;
    const mark = ledger.markOf(this.#key);
    if (mark?.state === "done") return { kind: "done" };
    if (!mark || retries) return this.#goOn(FROM_THE_TOP);
    const start = await (mark.state === "failed" ? this.#settleFailed(mark) : this.#settleCutOff(mark));
    return "kind" in start ? start : this.#goOn(start);
  }

  async #goOn(start: Start): Promise<Ending> {
    const { routine, performer, ledger } = this.#context;
    let { hasWritten } = start;
    for (let step = start.step; step < routine.steps.length; step++) {
      const own = routine.steps[step] as RoutineStep;
      const place: Place = { ...(await performer.place()), step, hasWritten };
      const mayWrite = mayWriteIn(routine, step);
      if (step === start.step || hasWritten || mayWrite)
        ledger.mark(this.#key, { ...place, state: "begun", values: this.#keptValues });
      const before = (await performer.isMute(own)) ? await performer.lines() : undefined;
      let reason: string | undefined;
      try {
        if (await performer.do(step, this.#values)) step++;
        const isChecked = mayWrite || own.shows.length > 0 || own.reaches !== undefined;
        reason = isChecked ? (await performer.check(place, this.#values))?.words : undefined;
        if (before) reason ??= newComplaint(before, await performer.lines(), Object.values(this.#values));
      } catch (error) {
        if (isHardStop(error)) throw error;
        reason = messageOf(error);
      }
      if (own.step.name === "handoff" && reason === undefined)
        return { ...this.#fail(place, "it waits for the user", false), kind: "handed off" } as Ending;
      if (reason !== undefined) return this.#stop(place, reason);
      hasWritten ||=
        own.sends.length > 0 || (mayWrite && writesIn((await performer.seenSince(place)).steps).length > 0);
    }
    ledger.mark(this.#key, { state: "done" });
    return { kind: "done" };
  }

  /** A write that is still on its way keeps its mark, so that the next command can settle it. */
  async #stop(place: Place, reason: string): Promise<Ending> {
    const { performer, routine } = this.#context;
    const { steps, doubt } = await performer
      .seenSince(place)
      .catch(() => ({ steps: [], doubt: "the keeper has gone" }));
    if (doubt && mayWriteIn(routine, place.step)) return { kind: "in doubt", step: place.step, reason, isOld: false };
    const later = await performer.place().catch(() => ({}));
    return this.#fail({ ...place, ...later }, reason, writesIn(steps).length > 0);
  }
}

/** A routine that says of no step what it sends may write with any. */
function mayWriteIn({ steps }: Routine, at: number): boolean {
  const { sends, step } = steps[at] ?? {};
  if (!sends || !step || onlyReads(step.name) || /^(expect|wait)$/.test(step.name)) return false;
  return sends.length > 0 || (step.name !== "open" && steps.every((one) => one.sends.length === 0));
}
