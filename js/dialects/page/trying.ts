// A step with `try` before it, which is skipped where its target, its dialog or its page is not there.
import { isObject, printable } from "../../core.js";
import { mayYetMatch, targetOf, wordsIn } from "../../engine/locator/targets.js";
import { awaitSettled, enter } from "../binding.js";
import { expectNoErrorPage } from "./error-page.js";
import type { Outcome, StepContext } from "./step-context.js";

const NO_SUCH_PAGE = [404, 410];

/** Words fail by themselves as soon as the page is still, and a ref that has ended is no absence. */
async function isKnownToLack({ page, binding, step }: StepContext): Promise<boolean> {
  const [target = ""] = step.operands;
  if (/^(accept|dismiss)$/.test(step.name)) return enter(binding, "passive", {}, ({ dialog }) => !dialog);
  const chain = targetOf(target);
  const words = wordsIn(chain);
  if ((words && !mayYetMatch(words)) || chain.steps[0]?.kind === "ref") return false;
  await awaitSettled(binding);
  return (await page.find(target).filter({ visible: true }).count()) === 0;
}

/** After an address that leads nowhere, the tab goes back. */
async function hasReachedPage({ page, binding }: StepContext): Promise<boolean> {
  try {
    await expectNoErrorPage(binding);
    return true;
  } catch (error) {
    if (!isObject(error) || !NO_SUCH_PAGE.includes(error.status as number)) throw error;
    await page.goBack();
    return false;
  }
}

export async function tried(context: StepContext, run: () => Promise<unknown>): Promise<unknown> {
  const { name, operands } = context.step;
  const step = printable([name, ...operands.slice(0, 1)].join(" "));
  const skipped = (remark = ""): Outcome => ({ text: `[skipped: ${step}${remark}]`, isSkipped: true });
  if (name === "open") return run().then(async (outcome) => ((await hasReachedPage(context)) ? outcome : skipped()));
  if (await isKnownToLack(context)) return skipped();
  return run().catch((error: unknown) => {
    // The target may be in one of the rows that were not searched.
    if (!isObject(error) || !error.isAbsent || error.unsearched) throw error;
    return skipped(error.isOutOfReach ? ", which is on the page, but out of reach" : "");
  });
}
