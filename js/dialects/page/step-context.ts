// What each step is given, and what it gives back.
import type { LookOptions } from "../../engine/look.js";
import type { Step } from "../../steps/parse.js";
import type { Binding } from "../binding.js";
import type { PageApi } from "./page.js";

export interface StepContext {
  page: PageApi;
  binding: Binding;
  look: LookOptions;
  step: Step;
  /** Those that follow it. */
  later: Step[];
  /** Its values are data from a file or a parameter, and must fit as they are. */
  isOfRoutine?: boolean;
}

/** `text` is that of a step that reads. `hasAccepted` if it has answered the prompt that the next step was to answer. */
export type Outcome = { text?: string; hasAccepted?: boolean; isSkipped?: boolean } | void;
