// `selectOption`: sets a `<select>`, or works the widget that stands for one.
import type { Operation } from "../../cdp/operation.js";
import { badArgument, isObject, notify, quote } from "../../core.js";
import type { ChosenOption } from "../../injected/action/choices.js";
import type { OptionChoice } from "../../injected/types.js";
import type { DropdownKind } from "../../injected/action/dropdown-kind.js";
import { labelIn } from "../../injected/find/namesakes.js";
import { gesture } from "../input/gesture.js";
import { chooseInWidget, type Lack } from "../widgets/choosing.js";
import { REACTION_MS } from "../widgets/dropdown.js";
import { Hands } from "../widgets/hands.js";
import { fullLabelOf, isAmong, matchesOf, severalFit, wordsFor } from "../widgets/matching.js";
import type { Element, World } from "../world.js";
import { act, actionablePoint, type Check, passOn, refuse, type Subject } from "./act.js";
import { fill } from "./fill.js";
import type { FieldOptions } from "./keys.js";
import { setChecked } from "./pointer-actions.js";
import { didNotTake, lastingChoice, unlessGone, verifies } from "./read-back.js";
import type { Step } from "./selector.js";
import { alternativesIn } from "./targets.js";

export type Choice = string | { value?: string; label?: string; index?: number };

export interface SelectOptions extends FieldOptions {
  /** A text that is no option stands for the only one that it begins or is a part of, as in the step `select`. */
  byWords?: boolean;
}

type Plan = DropdownKind & { chosen?: ChosenOption[] };

const VERB = "select in";

function choicesOf(given: Choice | Choice[] | null): OptionChoice[] {
  return (given === null ? [] : [given].flat()).map((choice) => {
    if (typeof choice === "string") return { valueOrLabel: choice };
    if (isObject(choice) && (choice.value ?? choice.label ?? choice.index) !== undefined) return choice;
    throw badArgument("an option", "a string, or an object with value, label or index", choice);
  });
}

function isPath({ valueOrLabel = "" }: OptionChoice): boolean {
  return labelIn(valueOrLabel) !== valueOrLabel;
}

/** Puts the option's whole label in the place of a choice, if it stands for one. The record must find it again. */
function complete({ step }: Subject, choices: OptionChoice[], { choice, offered }: Lack): boolean {
  const words = choice.valueOrLabel;
  const label = words && choices.includes(choice) ? fullLabelOf(words, offered) : undefined;
  if (!words || label === undefined) return false;
  // An entry that offers to create what was typed is gone when a letter less is.
  choices[choices.indexOf(choice)] = {
    label,
    search: alternativesIn(words) ? undefined : words.slice(0, -1) || undefined,
  };
  step?.restate(choices.map((one) => one.valueOrLabel ?? one.label));
  const isAsGiven = [words, ...(alternativesIn(words) ?? [])].some((one) => one.toLowerCase() === label.toLowerCase());
  if (!isAsGiven) notify(`${quote(words)} fits only the option ${quote(label)}`);
  return true;
}

export function selectOption(
  subject: Subject,
  given: Choice | Choice[] | null,
  options: SelectOptions,
): Promise<string[]> {
  const choices = choicesOf(given);
  verifies(options);
  const force = Boolean(options.force);
  const check: Check<Plan> = async ({ world, serial }, operation) => {
    const kind = await world.call(operation, "dropdownKindOf", serial);
    if (!("value" in kind)) return kind;
    const { select, widget } = kind.value;
    const needs = {
      enabled: true,
      force,
      ...(widget ? { notUnder: "layer" as const } : { uncovered: !subject.passesLayers }),
    };
    const usable = await actionablePoint({ world, serial: widget ?? select ?? serial }, needs, operation);
    if (!("value" in usable)) return usable;
    let chosen = select === undefined ? undefined : await world.call(operation, "findOptions", select, choices);
    if (select !== undefined && chosen && "waiting" in chosen && options.byWords && !widget) {
      const offered = await world.call(operation, "optionsOf", select);
      const lacking = choices.filter(({ valueOrLabel }) =>
        offered.every(({ label, value }) => label !== valueOrLabel && value !== valueOrLabel),
      );
      const labels = offered.map(({ label }) => label);
      if (lacking.filter((choice) => complete(subject, choices, { choice, offered: labels })).length > 0)
        chosen = await world.call(operation, "findOptions", select, choices);
    }
    if (chosen && "value" in chosen) return { value: { ...kind.value, chosen: chosen.value } };
    // A widget may load options that its `<select>` lacks.
    return chosen && (!widget || "refusal" in chosen) ? chosen : kind;
  };
  return act(subject, VERB, check, async (plan, { world, serial }) => {
    const { select, chosen, widget } = plan;
    if (select !== undefined && chosen) {
      // The `<select>` behind a widget is hidden.
      const args = [chosen.map(({ value }) => ({ value })), { force: true }];
      // An exported test cannot name an option by its group.
      if (choices.some(isPath)) subject.step?.restate(chosen.map(({ value }) => ({ value })));
      if (widget !== undefined || select !== serial)
        await new Hands(subject, world, options).note("selectOption", select, ...args);
      const element = { world, serial: select };
      const values = await (widget === undefined || !verifies(options)
        ? setSelect(subject, element, chosen, options)
        : setBehindWidget(subject, element, widget, chosen, options));
      if (values) return passOn(values);
    }
    if (plan.hasChoices) return passOn(await checkChoice(subject, { world, serial }, plan, choices, options));
    if (widget === undefined) {
      const filled = await fillFromList(subject, plan, choices, options);
      subject.step?.byHand({ call: "fill", args: [filled[0] ?? ""] }, "target");
      return passOn(filled);
    }
    return passOn(await workWidget(subject, world, widget, plan, choices, options));
  });
}

async function setSelect(
  subject: Subject,
  { world, serial }: Element,
  chosen: ChosenOption[],
  options: FieldOptions,
): Promise<string[]> {
  const { page, operation } = subject;
  const indexes = chosen.map(({ index }) => index);
  await gesture(page, operation, { ...options, world }, (bounded) =>
    world.call(bounded, "chooseOptions", serial, indexes),
  );
  const valuesOf = (some: ChosenOption[]) => JSON.stringify([...new Set(some.map(({ value }) => value))].toSorted());
  // A select for one option goes back to its prompt when it is emptied.
  const isRight = (held: ChosenOption[]) =>
    valuesOf(held) === valuesOf(chosen) || (chosen.length === 0 && held.every(({ value }) => value === ""));
  const read = async (bounded: Operation) => {
    const now = await world.call(bounded, "heldOptions", serial);
    return now && !isRight(now) && (await world.call(bounded, "hasTakenAsCommand")) ? chosen : now;
  };
  const held = verifies(options) ? await lastingChoice(subject, world, read, isRight) : undefined;
  if (held && !isRight(held)) {
    const labels = JSON.stringify(held.map(({ label }) => label));
    throw didNotTake(
      VERB,
      subject,
      `the page has changed the choice, and it holds ${labels}. The page did get the choice, and a list of commands sets itself back on purpose`,
    );
  }
  return chosen.map(({ value }) => value);
}

/** Undefined, with the `<select>` as it was, if the widget does not follow it. */
async function setBehindWidget(
  subject: Subject,
  select: Element,
  widget: number,
  chosen: ChosenOption[],
  options: FieldOptions,
): Promise<string[] | undefined> {
  const { world, serial } = select;
  const hands = new Hands(subject, world, options);
  const former = (await world.call(hands.operation, "heldOptions", serial)) ?? [];
  const before = await world.call(hands.operation, "watchDropdown", widget);
  const values = await setSelect(subject, select, chosen, options);
  const indexesOf = (some: ChosenOption[]) => some.map(({ index }) => index).toSorted();
  const showsChoices = before.declaresOpen || before.search || former.some((one) => isAmong(one, before.shown));
  if (!showsChoices || indexesOf(former).join() === indexesOf(chosen).join()) return values;
  const hasFollowed = async () => {
    if (subject.page.dialog) return true;
    const view = await unlessGone(world.call(hands.operation, "viewDropdown", widget));
    return !view || view.isGone || view.shown.join() !== before.shown.join();
  };
  if (await hands.watch(hasFollowed, Boolean, REACTION_MS)) return values;
  await hands.do((bounded) => world.call(bounded, "chooseOptions", serial, indexesOf(former)));
  return undefined;
}

/** For what takes one option at most. */
function onlyMatchOf(subject: Subject, { offered = [] }: Plan, choices: OptionChoice[], byWords = false) {
  const [choice, second] = choices;
  if (second) throw refuse(VERB, subject, "it takes only one option");
  if (!choice) return undefined;
  const labels = offered.map(({ label }) => label);
  if (byWords && matchesOf(choice, offered).length === 0) complete(subject, choices, { choice, offered: labels });
  const matches = matchesOf(choices[0] as OptionChoice, offered);
  if (matches.length > 1) throw refuse(VERB, subject, severalFit(choice, matches));
  if (matches[0]) return matches[0];
  throw refuse(VERB, subject, `there is no option ${wordsFor(choice)} among ${JSON.stringify(labels.slice(0, 30))}`);
}

/** The browser draws a `<datalist>` outside the page. Choosing from it only fills the field. */
async function fillFromList(subject: Subject, plan: Plan, choices: OptionChoice[], options: FieldOptions) {
  const match = onlyMatchOf(subject, plan, choices);
  await fill(subject, match?.value ?? "", options);
  return match ? [match.value] : [];
}

async function checkChoice(
  subject: Subject,
  group: Element,
  plan: Plan,
  choices: OptionChoice[],
  options: SelectOptions,
) {
  const { offered = [] } = plan;
  const match = onlyMatchOf(subject, plan, choices, options.byWords);
  if (!match) throw refuse(VERB, subject, "radio buttons cannot be emptied");
  const inside: Step[] = [{ kind: "choices" }, { kind: "nth", index: offered.indexOf(match) }];
  const radio = {
    ...subject,
    chain: { ...subject.chain, steps: [...subject.chain.steps, ...inside] },
    step: undefined,
  };
  const element = await act(radio, VERB, passOn, passOn);
  await new Hands(subject, element.world, options).note("check", element.serial);
  await setChecked(radio, true, { force: options.force });
  if (
    !subject.page.dialog &&
    (await unlessGone(group.world.call(subject.operation, "hasSeveralPressed", group.serial)))
  )
    throw refuse(
      VERB,
      subject,
      `${quote(match.label)} was pressed, and so is another still. Set each with check or uncheck`,
    );
  return [match.value || match.label];
}

/** A widget knows its options by their labels, and the `<select>` behind it also by their values. */
async function workWidget(
  subject: Subject,
  world: World,
  widget: number,
  plan: Plan,
  choices: OptionChoice[],
  options: SelectOptions,
): Promise<string[]> {
  const { offered = [], behind } = plan;
  const byLabel = choices.map((choice) => {
    const matches = matchesOf(choice, offered);
    const [match, second] = matches;
    if (second) throw refuse(VERB, subject, severalFit(choice, matches));
    if (!match) return choice;
    const hasNamesake = matchesOf({ label: match.label }, offered).length > 1;
    if (!hasNamesake) return { label: match.label };
    return match.group ? { valueOrLabel: `${match.group} >> ${match.label}` } : choice;
  });
  try {
    const chosen = await chooseInWidget(new Hands(subject, world, options), widget, byLabel, behind);
    // The choice may have made the page leave, or ask something.
    void world.call(subject.operation, "noteChoice", widget, chosen.at(-1)?.label ?? "").catch(() => {});
    return chosen.map(
      ({ label, value }, at) =>
        [choices[at] ?? { label }, { label }].flatMap((one) => matchesOf(one, offered))[0]?.value ?? value ?? label,
    );
  } catch (error) {
    const { lack } = error as { lack?: Lack };
    if (!lack || !options.byWords || !complete(subject, choices, lack)) throw error;
    return workWidget(subject, world, widget, plan, choices, options);
  }
}
