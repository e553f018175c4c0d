// The steps `fill` and `type`. The next step tells whether a dropdown is about to drop the text, or keys are to follow.
import { quote } from "../../core.js";
import { unlessGone } from "../../engine/locator/read-back.js";
import { resolve } from "../../engine/locator/resolve.js";
import { narrowed, targetOf } from "../../engine/locator/targets.js";
import { Secret } from "../../engine/secrets.js";
import { beginAction, endAction, settle } from "../../engine/settling.js";
import { holdsValue } from "../../engine/widgets/same-value.js";
import type { Step } from "../../steps/parse.js";
import { type Binding, enter, enterSettled } from "../binding.js";
import type { StepContext } from "./step-context.js";

const GOES_ELSEWHERE = /^(click|fill|select|check|uncheck)$/;
/** A dropdown may open its list by a timer, and drop the text by another once that has closed. */
const REACTION_MS = 2000;

const NOT_TAKEN =
  "it shows the text, but its form would send the value that it had before. Empty it and use type, or choose with select";

/** In words: how a dropdown loses the text once it is left for the next step. */
async function lossOnLeaving(binding: Binding, text: string, next: Step): Promise<string | undefined> {
  const field = await enter(binding, "passive", {}, async (tab, operation) => {
    await settle(tab, REACTION_MS);
    return tab.dialog ? null : tab.frames.top.openWorld?.call(operation, "focusedDropdownField");
  });
  if (typeof field !== "number") return undefined;
  return enterSettled(binding, "call", {}, async (tab, operation) => {
    const world = tab.frames.top.openWorld;
    if (!world || tab.dialog || (await world.call(operation, "focusedDropdownField")) !== field) return undefined;
    const isPress = next.name === "click";
    const steps = isPress ? narrowed(targetOf(next.operands[0] ?? ""), "control").steps : [];
    const [pressed, second] = isPress ? await resolve(tab, steps, operation).catch(() => []) : [];
    if (isPress && (pressed?.world !== world || second)) return undefined;
    await beginAction(tab, world.frame, operation);
    const hasLeft = await world
      .call(operation, "leaveFor", field, pressed?.serial ?? null)
      .finally(() => endAction(tab));
    if (!hasLeft) return undefined;
    await world.awaitFrames(2, operation);
    await settle(tab, REACTION_MS);
    if (await world.call(operation, "keepsOldValue", field)) return NOT_TAKEN;
    const held = await world.call(operation, "readContents", field);
    if (!held || holdsValue(held, text)) return undefined;
    const shown = await world.call(operation, "readValueNamed", field, null);
    // It may complete the text to one of its options.
    if (!("value" in shown) || shown.value.toLowerCase().includes(text.toLowerCase())) return undefined;
    return `it drops the text when it is left, and holds ${shown.value ? quote(shown.value) : "none"}. Choose one of its options with select`;
  });
}

/** Keys without a target are meant for the field that was filled. */
function keepFocus(binding: Binding): Promise<void> {
  return enterSettled(binding, "call", {}, async ({ lastTarget: field, dialog }, operation) => {
    if (field && !dialog && !field.world.isGone) await field.world.call(operation, "refocusRedrawn", field.serial);
  });
}

export async function typeStep({ page, binding }: StepContext, first: string, text?: string): Promise<unknown> {
  if (text !== undefined) return page.find(first).pressSequentially(text);
  const isLost = await enter(binding, "call", {}, ({ frames, dialog }, operation) =>
    dialog ? false : frames.top.inWorld(operation, (world) => world.call(operation, "takesNoText")),
  );
  if (isLost)
    throw new Error(
      "cannot type: no field has the focus. Name one, as in type TARGET TEXT. For the page's own keys, the target is css=body",
    );
  return page.keyboard.type(first);
}

export async function fillStep({ page, binding, step, later }: StepContext, target: string, text = ""): Promise<void> {
  await page.find(target).fill(step.secret === undefined ? text : new Secret(step.secret));
  const [next] = later;
  if (next && /^(press|type)$/.test(next.name) && next.operands.length === 1) await unlessGone(keepFocus(binding));
}

/** Call after each step that has run. */
export async function expectNotDropped(binding: Binding, { name, operands }: Step, [next]: Step[]): Promise<void> {
  const [target = "", text = ""] = operands;
  if (name !== "fill" || !next || !GOES_ELSEWHERE.test(next.name) || text.trim() === "") return;
  const loss = await unlessGone(lossOnLeaving(binding, text, next));
  if (loss) throw new Error(`cannot fill ${quote(target)}: ${loss}`);
}
