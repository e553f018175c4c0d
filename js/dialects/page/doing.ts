// Does several steps in a row. Each waits for what the one before has started, and one look tells of all.
import { isHardStop, isObject } from "../../core.js";
import { look, type LookOptions } from "../../engine/look.js";
import { settle, waitMsOf } from "../../engine/settling.js";
import type { LookOccasion } from "../../host/protocol.js";
import { LEAST_TOKENS } from "../../host/snapshot-options.js";
import { loadPart } from "../../on-first-use.js";
import type { Step } from "../../steps/parse.js";
import { onlyReads } from "../../steps/table.js";
import { type Binding, enter, enterOutlasting } from "../binding.js";
import { Entries } from "./entries.js";
import { expectNoErrorPage } from "./error-page.js";
import type { PageApi } from "./page.js";
import type { Outcome, StepContext } from "./step-context.js";
import { RUNS } from "./steps.js";
import { tried } from "./trying.js";
import { expectNotDropped } from "./typing-steps.js";

export interface Audience {
  print(text: string): unknown;
  /** Gets the words that say which steps were done, before the failure is thrown. */
  tellProgress(words: string): unknown;
}

const MOST_ENTERED = 5;
const WORKS_A_FIELD = /^(fill|type|select|replace|check|uncheck|upload)$/;
const PRESSES = /^(click|dblclick|press|accept)$/;
const LEAVES = /^(open|back|reload)$/;
/** Who asks these knows the page, and wants its answer alone. */
const DIAGNOSES = /^(problems|requests|inspect|audit)$/;

/** Nothing else would tell of it, once the tab has left the page. */
async function expectNoRefusedForm(binding: Binding): Promise<void> {
  const isRefused = await enter(binding, "passive", {}, ({ frames, dialog }, operation) =>
    dialog ? false : frames.top.openWorld?.call(operation, "isFormRefused").catch(() => false),
  );
  if (isRefused) throw new Error("the browser has refused the form, so nothing was sent, and the tab stays on it");
}

/** A profile ends with its document's process, so it begins after the last step that opens a page. */
function isToBeProfiled({ step, later }: StepContext): boolean {
  const audit = later.findIndex(({ name, operands }) => name === "audit" && operands[0] === "speed");
  const opens = ({ name }: Step) => /^(open|reload|back|tab)$/.test(name);
  return audit >= 0 && !onlyReads(step.name) && ![step, ...later.slice(0, audit)].some(opens);
}

/** The words by which the steps name things, and the texts that they type. */
function wordsOf(steps: Step[]): string[] {
  const operands = steps.filter(({ name }) => !/^(open|press)$/.test(name)).flatMap((step) => step.operands);
  return operands.flatMap((operand) => operand.toWellFormed().split(/\s+>>\s+|\|/));
}

/** The values that steps have given to fields, but for an earlier sign-in or search. A save is proved by the lines that have these. */
function enteredBy(steps: Step[]): string[] {
  const end = steps.findLastIndex(({ name }) => WORKS_A_FIELD.test(name)) + 1;
  const sends = ({ name, operands }: Step) => LEAVES.test(name) || (name === "press" && operands.at(-1) === "Enter");
  const start = steps.slice(0, end).findLastIndex(sends) + 1;
  const values = steps.slice(start, end).flatMap(({ name, operands, secret }) => {
    if (name === "select") return operands.slice(1).flatMap((option) => option.split("|"));
    return /^(fill|type|replace)$/.test(name) && secret === undefined ? operands.slice(-1) : [];
  });
  return values.slice(-MOST_ENTERED).map((text) => text.toWellFormed());
}

/** What the look at the end of a command is for. */
function purposeOf(steps: Step[]): { occasion?: LookOccasion; mentions?: string[] } {
  const last = steps.at(-1) as Step;
  if (last.name === "scroll") return { occasion: "scroll" };
  if (LEAVES.test(last.name)) return { occasion: "arrival" };
  if (last.name === "get") return { occasion: "answer", mentions: wordsOf([last]) };
  if (last.name === "expect") return { occasion: "answer", mentions: [...wordsOf([last]), ...enteredBy(steps)] };
  if (onlyReads(last.name)) return { occasion: last.name === "look" ? "search" : "answer" };
  return { occasion: PRESSES.test(last.name) ? "press" : undefined, mentions: enteredBy(steps) };
}

function occasionOf(error: unknown): LookOccasion | undefined {
  if (!isObject(error)) return undefined;
  return error.isAmbiguous ? "ambiguity" : error.isAbsent ? "arrival" : error.printed ? "answer" : undefined;
}

async function run(context: StepContext): Promise<NonNullable<Outcome> & object> {
  if (isToBeProfiled(context)) await (await loadPart("diagnosis")).profile(context.binding);
  const { name, operands, isOptional } = context.step;
  const work = () => RUNS[name](context, ...(operands as [string]));
  const outcome = await (isOptional ? tried(context, work) : work());
  return isObject(outcome) ? outcome : {};
}

/** Without a look. It ends once the page has done what the step has started. */
export async function doOneStep(page: PageApi, binding: Binding, step: Step, later: Step[]) {
  const outcome = await run({ page, binding, look: {}, step, later, isOfRoutine: true });
  if (step.name === "handoff") return outcome;
  if (!outcome.isSkipped) await expectNotDropped(binding, step, later);
  await enterOutlasting(binding, {}, (tab) => settle(tab, waitMsOf({})));
  await expectNoErrorPage(binding);
  return outcome;
}

export async function doSteps(
  page: PageApi,
  binding: Binding,
  steps: Step[],
  options: LookOptions,
  audience: Audience,
): Promise<void> {
  const lookNow = (more: Parameters<typeof look>[1]) => enterOutlasting(binding, {}, (tab) => look(tab, more));
  /** Whether an action has come since the last look. */
  let hasNews = false;
  const entries = new Entries(binding);
  for (let at = 0; at < steps.length; at++) {
    const step = steps[at] as Step;
    let hasLooked = false;
    try {
      if (hasNews && LEAVES.test(step.name)) await expectNoRefusedForm(binding);
      await entries.expectKept(step);
      const later = steps.slice(at + 1);
      const { text, hasAccepted, isSkipped } = await run({ page, binding, look: options, step, later });
      if (!isSkipped) {
        // The entry is read first, before the page has had time to undo it.
        await entries.follow(step, later);
        await expectNotDropped(binding, step, later);
      }
      if (hasAccepted) at++;
      if (text !== undefined) audience.print(text);
      const isLast = at >= steps.length - 1;
      if (step.name === "handoff" || (step.name === "tab" && text !== undefined)) continue;
      if (onlyReads(step.name)) {
        hasNews &&= step.name !== "look" || step.operands.length > 0;
        const needsNews = isLast && (hasNews || step.name === "read");
        const brief = DIAGNOSES.test(step.name) ? { maxTokens: LEAST_TOKENS } : purposeOf(steps);
        const news = needsNews && (await lookNow(options.all ? options : { ...brief, isBrief: true }));
        if (news) audience.print(step.name === "read" ? `\n${news}` : news);
        continue;
      }
      hasNews = true;
      // A popup that closes meanwhile leaves the next step to its opener.
      if (!isLast) await enterOutlasting(binding, {}, (tab) => settle(tab, waitMsOf({})));
      else audience.print(await lookNow({ ...options, ...purposeOf(steps) }));
      hasLooked = isLast;
      await expectNoErrorPage(binding);
    } catch (error) {
      if (isObject(error) && typeof error.printed === "string") audience.print(error.printed);
      const done =
        at === 0 ? "No later step was run" : at === 1 ? "Only step 1 was done" : `Only steps 1 to ${at} were done`;
      if (steps.length > 1) audience.tellProgress(`step ${at + 1} of ${steps.length} failed. ${done}`);
      if (!hasLooked && !isHardStop(error))
        await lookNow({
          maxTokens: options.maxTokens,
          occasion: occasionOf(error),
          mentions: wordsOf(steps.slice(at)),
          isBrief: !hasNews && steps.length > 1,
        }).then(
          (text) => text && audience.print(text),
          () => {},
        );
      throw error;
    }
  }
}
