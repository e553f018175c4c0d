// What a command has entered into a form. A page may drop a value later, as when another field resets it, and the
// press that follows would then send the form without it.
import { quote } from "../../core.js";
import { unlessGone } from "../../engine/locator/read-back.js";
import { alternativesIn } from "../../engine/locator/targets.js";
import { countsMore } from "../../engine/widgets/matching.js";
import { holdsValue } from "../../engine/widgets/same-value.js";
import type { Element } from "../../engine/world.js";
import type { EntryReading } from "../../injected/action/entries.js";
import { plainOf } from "../../injected/find/phrases.js";
import { isOtherNumber } from "../../injected/model/spelling.js";
import type { Step } from "../../steps/parse.js";
import { onlyReads } from "../../steps/table.js";
import { type Binding, enter } from "../binding.js";

interface Entry {
  step: Step;
  element: Element;
  /** Right after the step. */
  first: Promise<EntryReading | null>;
  /** A later step has chosen something, perhaps among what the text has found. */
  isBeforeChoice?: boolean;
}

const SETS_A_FIELD = /^(fill|select|check|uncheck)$/;
const TICKS = /^(check|uncheck)$/;
const CHANGES_NO_FIELD = /^(hover|scroll|upload)$/;
const LONGEST_SHOWN = 80;

function maySend({ name, operands }: Step): boolean {
  return name === "click" || (name === "press" && /(^|\+)Enter$/.test(operands.at(-1) ?? ""));
}

function holdsEntry({ name, operands: [, ...values] }: Step, reading: EntryReading): boolean {
  const { shown, contents, isAsLeft, isFilter } = reading;
  if (TICKS.test(name)) return /^(checked|pressed|on)$/.test(shown) === (name === "check");
  const isReformatted = isAsLeft && !isOtherNumber(values[0] ?? "", contents?.text ?? "");
  if (contents && (isReformatted || holdsValue(contents, values[0] ?? ""))) return true;
  if (contents && !isFilter) return false;
  const isShown = (words: string) => plainOf(shown).includes(plainOf(words));
  return countsMore([shown]) || values.every((value) => [value, ...(alternativesIn(value) ?? [])].some(isShown));
}

export class Entries {
  readonly #binding: Binding;
  #entries: Entry[] = [];

  constructor(binding: Binding) {
    this.#binding = binding;
  }

  /** Call after each step of a command. */
  async follow(step: Step, later: Step[]): Promise<void> {
    if (onlyReads(step.name) || CHANGES_NO_FIELD.test(step.name)) return;
    if (!SETS_A_FIELD.test(step.name) || !later.some(maySend)) return void (this.#entries = []);
    // One box may stand for others, and change with them.
    if (TICKS.test(step.name)) this.#entries = this.#entries.filter((entry) => !TICKS.test(entry.step.name));
    if (step.name !== "fill") for (const entry of this.#entries) entry.isBeforeChoice = true;
    await this.add(step);
  }

  /** Call before each step of a command. */
  async expectKept(next: Step): Promise<void> {
    const losses = maySend(next) && (await this.losses());
    if (losses)
      throw new Error(
        `nothing was pressed, since the page has undone an earlier step: ${losses}. Set that again, or go on if it is meant so`,
      );
  }

  /** For the field that `step` has just set. */
  add(step: Step): Promise<void> {
    return enter(this.#binding, "passive", {}, ({ lastTarget: element, dialog }, operation) => {
      this.#entries = this.#entries.filter(
        (entry) => entry.element.world !== element?.world || entry.element.serial !== element.serial,
      );
      if (!element || dialog || step.secret !== undefined) return;
      const first = element.world.call(operation, "beginEntry", element.serial, step.name === "fill").catch(() => null);
      this.#entries.push({ step, element, first });
    });
  }

  /** In words, and empty if there are none. */
  async losses(): Promise<string> {
    if (this.#entries.length === 0) return "";
    const losses = await enter(this.#binding, "passive", {}, ({ dialog }, operation) => {
      const lossOf = async ({ step, element: { world, serial }, first, isBeforeChoice }: Entry) => {
        const before = await first;
        if (!before || !holdsEntry(step, before) || (before.isFilter && isBeforeChoice) || world.isGone) return [];
        const now = await unlessGone(world.call(operation, "readEntry", serial, step.name === "fill"));
        if (!now || holdsEntry(step, now)) return [];
        const target = step.operands.at(TICKS.test(step.name) ? -1 : 0) ?? "";
        return `${quote(target)} is now ${now.shown ? quote(now.shown.slice(0, LONGEST_SHOWN)) : "empty"}`;
      };
      return dialog ? [] : Promise.all(this.#entries.map(lossOf));
    });
    return losses.flat().join(", and ");
  }
}
