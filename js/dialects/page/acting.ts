import type { Dialog } from "../../cdp/errors.js";
import type { Operation, TimeoutOptions } from "../../cdp/operation.js";
import { notify } from "../../core.js";
import { Turn } from "../../engine/input/turn.js";
import type { Page } from "../../engine/page.js";
import { type Effects, observe } from "../../engine/receipts.js";
import { type Binding, enter, showLabel } from "../binding.js";
import { type StepCall, recorded, type StepRecorder } from "../../engine/recording.js";

export interface ActionOptions extends TimeoutOptions {
  /** Says what the agent is doing, in the list of task spaces and in the live view. */
  label?: string;
}

/** What an action has set off at once. */
export interface Receipt {
  popups?: { label: string | null; targetId: string }[];
  dialog?: Dialog;
}

const STRAY_CHOOSER =
  "the action opened a file chooser that nothing was waiting for. Start page.waitForFileChooser() before it, or use setInputFiles() or the step upload";

/** Only a `press` can open a file chooser. */
export function acting<T>(
  binding: Binding,
  kind: "press" | "other",
  stepCall: StepCall,
  options: ActionOptions,
  work: (page: Page, operation: Operation, step: StepRecorder | undefined, turn: Turn) => Promise<T>,
): Promise<Effects<T>> {
  const { throws } = binding.style;
  return enter(binding, "action", options, async (page, operation) => {
    await showLabel(page.browser, options);
    page.hasHadInput = true;
    const effects = await recorded(page, { ...stepCall, label: options.label }, (step) =>
      Turn.around(page, (turn) =>
        observe(page, operation, throws && kind === "press", () => work(page, operation, step, turn)),
      ),
    );
    if (effects.strayChooser && throws)
      throw Object.assign(new Error(STRAY_CHOOSER), { code: "EGO_FILE_CHOOSER_OPENED" });
    if (effects.strayChooser) notify(STRAY_CHOOSER);
    return effects;
  });
}

export function receiptOf({ popups, dialog }: Effects<unknown>): Receipt {
  return {
    ...(popups.length > 0 && { popups: popups.map(({ label, targetId }) => ({ label, targetId })) }),
    ...(dialog && { dialog }),
  };
}
