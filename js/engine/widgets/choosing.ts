// Makes a dropdown hold exactly the given options, and checks that it says so itself.
import { DocumentGoneError, SessionLostError } from "../../cdp/errors.js";
import { notify, quote } from "../../core.js";
import type { OptionChoice, Serial } from "../../injected/types.js";
import type { DropdownOption, DropdownView } from "../../injected/action/dropdown.js";
import { Dropdown, REACTION_MS } from "./dropdown.js";
import { BEING_REPLACED, type Hands } from "./hands.js";
import { type Behind, Holdings } from "./holdings.js";
import { type Candidate, countsMore, isAmong, matchesOf, wordsFor } from "./matching.js";

const MOST_LISTED = 30;
const MOST_CLICKS = 3;

/** On the error for a choice that is none of a widget's options. */
export interface Lack {
  choice: OptionChoice;
  offered: string[];
}

/** Returns the options that it holds afterwards. */
export async function chooseInWidget(
  hands: Hands,
  serial: Serial,
  choices: OptionChoice[],
  behind: Behind,
): Promise<Candidate[]> {
  const initial = await hands.world.call(hands.operation, "watchDropdown", serial);
  const choosing = new Choosing(hands, new Dropdown(hands, serial, initial), behind);
  try {
    await choosing.run(choices);
  } catch (error) {
    // The last pick may make the page leave, or ask something.
    const hasLeft =
      error instanceof DocumentGoneError || error instanceof SessionLostError || hands.subject.page.dialog;
    if (hasLeft && choosing.clicks > 0 && choosing.chosen.length === choices.length) return choosing.chosen;
    await choosing.tidyUp().catch(() => {});
    throw error;
  }
  return choosing.chosen;
}

/** Whether a mark can be believed without the box showing the option. */
function isChosen(option: DropdownOption, view: DropdownView): boolean {
  if (option.mark === "ticked") return true;
  return option.mark === "selected" && (view.isAlwaysOpen || countsMore(view.shown) || isAmong(option, view.shown));
}

function isMeant(choice: OptionChoice, one: Candidate): boolean {
  return choice.index === undefined && matchesOf(choice, [one]).length > 0;
}

class Choosing {
  readonly chosen: Candidate[] = [];
  clicks = 0;
  readonly #hands: Hands;
  readonly #dropdown: Dropdown;
  readonly #holdings: Holdings;
  /** Those of a widget for several values, as they were last read. */
  #chips: Candidate[] = [];
  #hasUnticked = false;

  constructor(hands: Hands, dropdown: Dropdown, behind: Behind) {
    this.#holdings = new Holdings(hands, dropdown, behind);
    this.#hands = hands;
    this.#dropdown = dropdown;
  }

  async run(choices: OptionChoice[]): Promise<void> {
    const holdings = this.#holdings;
    const [former, chips] = [await holdings.inSelect(), await holdings.chips()];
    const isMultiple = holdings.isMultiple ?? (chips.length > 1 || choices.length > 1);
    if (isMultiple) this.#chips = chips;
    const isUnasked = (one: Candidate) => choices.every((choice) => !isMeant(choice, one));
    // Room is made first, since a widget that is full offers nothing.
    const isAllOffered = isMultiple && choices.every((choice) => holdings.offers(choice) && choice.index === undefined);
    if (isAllOffered) await this.#dropTags(isUnasked);
    else if (choices.length > 1 || this.#chips.some(isUnasked)) await this.#expectAllListed(choices);
    if (isMultiple && chips.length > (holdings.isMultiple ? 0 : 1) && !this.#dropdown.view.isMultiple)
      await this.#dropChips(isUnasked);
    for (const choice of choices) {
      if (this.#dropdown.view.isReused)
        throw this.#dropdown.refusal("its row has moved or gone after the first option");
      await this.#choose(choice);
    }
    if (this.#dropdown.view.isReused) return;
    await this.#dropOthers();
    // Only now may it show that a pick is added to the old one, and does not replace it.
    const isOld = (one: Candidate) => !this.#isWanted(one) && chips.some(({ label }) => label === one.label);
    const isOldFace = (one: Candidate) => !this.#isWanted(one) && isAmong(one, this.#dropdown.initial.shown);
    const now = await holdings.chips();
    const hasPick = now.some((one) => this.#isWanted(one));
    if (now.length > choices.length && now.some(hasPick ? isOldFace : isOld)) {
      await this.#dropChips(hasPick ? isOldFace : isOld);
      this.chosen.length = 0;
      for (const choice of choices) await this.#choose(choice);
    }
    await this.#finish();
    await this.#expectAllKept();
    await this.#expectSelectAgrees(former);
  }

  /** A list that stays open may drop its ticks unless its own button closes it. */
  async #finish(): Promise<void> {
    const dropdown = this.#dropdown;
    const { confirmer, isOpen, isAlwaysOpen, options } = await dropdown.look();
    const ticked = options.filter((one) => one.mark === "ticked" && this.#isWanted(one));
    if (isOpen && confirmer !== undefined && (this.clicks > 0 || this.#hasUnticked)) {
      const obstacle = await this.#hands.click(confirmer);
      if (obstacle) throw dropdown.refusal(obstacle);
      await dropdown.settlesTo((view) => !view.isOpen);
      return this.tidyUp();
    }
    await this.tidyUp();
    if (isOpen && !isAlwaysOpen && this.clicks > 0 && ticked.length > 0) await this.#expectTicksKept(ticked);
  }

  /** Where the closed box shows no change, only its list can tell. */
  async #expectTicksKept(ticked: DropdownOption[]): Promise<void> {
    const dropdown = this.#dropdown;
    const showsChange = ({ shown, isGone }: DropdownView) => isGone || shown.join() !== dropdown.initial.shown.join();
    if (await dropdown.comesTo(showsChange)) return;
    for (const { label } of ticked)
      if ((await dropdown.find({ label }))?.mark === undefined)
        throw dropdown.refusal(
          `it dropped ${quote(label)} when it closed. Click it, the option, and then the button that confirms`,
        );
    await this.tidyUp();
  }

  /** Nothing is changed until all of them are known to be there. */
  async #expectAllListed(choices: OptionChoice[]): Promise<void> {
    for (const choice of choices) if (!this.#tagFor(choice)) await this.#find(choice);
  }

  async tidyUp(): Promise<void> {
    await this.#dropdown.untype();
    await this.#dropdown.close();
  }

  /** A widget may leave what is chosen out of its list. */
  #tagFor(choice: OptionChoice): Candidate | undefined {
    return choice.index === undefined ? matchesOf(choice, [...this.#dropdown.view.tags, ...this.#chips])[0] : undefined;
  }

  async #find(choice: OptionChoice, prefersFilter = false): Promise<DropdownOption> {
    const dropdown = this.#dropdown;
    const option = await dropdown.find(choice, prefersFilter);
    if (option?.isDisabled && !isChosen(option, dropdown.view))
      throw dropdown.refusal(`the option ${wordsFor(choice)} is not enabled`);
    if (option) return option;
    const labels = [...dropdown.labels];
    const isListed = choice.index === undefined && labels.some((label) => isMeant(choice, { label }));
    if (isListed || this.#holdings.offers(choice))
      throw dropdown.refusal(
        `it has the option ${wordsFor(choice)}, but does not offer it while it holds ${await this.#holdings.inWords()}. It may take no more options`,
      );
    const more = labels.length > MOST_LISTED ? ` and ${labels.length - MOST_LISTED} more` : "";
    const reason =
      labels.length === 0
        ? `it is not a <select>, and it offers no option for ${wordsFor(choice)}`
        : `there is no option ${wordsFor(choice)} among ${JSON.stringify(labels.slice(0, MOST_LISTED))}${more}`;
    const lack: Lack = { choice, offered: [...labels, ...dropdown.filtered] };
    throw Object.defineProperty(dropdown.refusal(reason), "lack", { value: lack });
  }

  async #choose(choice: OptionChoice): Promise<void> {
    const dropdown = this.#dropdown;
    const tag = this.#tagFor(choice);
    if (tag) return void this.chosen.push(tag);
    const place = this.chosen.length;
    let failure = "";
    let obstacle: string | undefined;
    for (let left = MOST_CLICKS; left > 0; left--) {
      // A list may scroll back to its marked option each time that it is moved.
      const option = await this.#find(choice, obstacle !== undefined);
      const before = dropdown.view;
      // What we have typed is no sign of a choice.
      const shownBefore =
        place === 0 ? dropdown.initial.shown : before.shown.filter((text) => text !== before.search?.text);
      this.chosen[place] = option;
      if (isChosen(option, { ...before, shown: shownBefore })) return;
      this.clicks++;
      obstacle = await dropdown.click(option);
      failure = obstacle ?? "";
      // A list may show its old options until its server has answered.
      if (obstacle?.includes(BEING_REPLACED)) {
        await dropdown.settlesTo(() => false);
        obstacle = undefined;
        continue;
      }
      if (obstacle) continue;
      if (await this.#takes(option, before, shownBefore)) return;
      // A button that shows another of its items is a picker, which has not taken this one.
      const showsAnother = before.options.some((other) => isAmong(other, dropdown.view.shown));
      if (option.isCommand && !dropdown.view.isOpen && !showsAnother)
        return notify(
          `${quote(option.label)} was clicked in the menu of ${this.#hands.subject.chain.name}, which does not show a choice`,
        );
      failure = `the option ${quote(option.label)} was clicked, but it shows ${JSON.stringify(dropdown.view.shown)}`;
      // Only an option that was chosen already has been switched off by the click.
      if (!isAmong(option, shownBefore)) break;
    }
    this.chosen.length = place;
    throw dropdown.refusal(failure);
  }

  async #takes(option: DropdownOption, before: DropdownView, shownBefore: string[]): Promise<boolean> {
    const dropdown = this.#dropdown;
    const showsIt = (view: DropdownView) => {
      const now = view.options.find(({ label }) => label === option.label);
      const isStillTyped = view.isOpen && view.search?.text === before.search?.text;
      const shown = view.shown.filter((text) => !isStillTyped || text !== view.search?.text);
      const others = before.options.filter(({ label }) => label !== option.label && !isAmong({ label }, shownBefore));
      // It may show a short form, such as a code, or only a count.
      const showsNew = shown.some((text) => !shownBefore.includes(text) && !before.shown.includes(text));
      const isShortForm = showsNew && !isAmong(option, shownBefore) && !others.some((other) => isAmong(other, shown));
      return view.isGone || isAmong(option, shown) || (now && isChosen(now, view)) || isShortForm;
    };
    // A click that switches an option off takes a moment to show.
    if (isAmong(option, shownBefore)) await this.#hands.world.awaitFrames(3, this.#hands.operation);
    if (await dropdown.settlesTo(showsIt)) return true;
    // Some widgets apply a choice when they close, and show it beside themselves.
    await dropdown.close();
    return dropdown.settlesTo((view) => showsIt(view) || isAmong(option, view.beside));
  }

  #isWanted({ label, value }: Candidate): boolean {
    return this.chosen.some((one) => isAmong(one, [label]) || (value !== undefined && one.value === value));
  }

  async #dropTags(isLeftOver: (one: Candidate) => boolean): Promise<void> {
    const dropdown = this.#dropdown;
    for (const { label } of dropdown.initial.tags.filter(isLeftOver)) {
      const tag = (await dropdown.look()).tags.find((one) => one.label === label);
      if (!tag || countsMore([label])) continue;
      const isOut = ({ tags }: DropdownView) => tags.every((one) => one.label !== label);
      // An open list may cover the page, and so the tag.
      if (!(await this.#hands.world.call(this.#hands.operation, "isUncovered", tag.remover))) await this.tidyUp();
      const obstacle = await this.#hands.click(tag.remover);
      if (!(await dropdown.comesTo(isOut))) throw dropdown.refusal(obstacle ?? `it keeps ${quote(label)}`);
    }
  }

  /** Chips go from the end, so wanted ones may go too, and have to be picked again. */
  async #dropChips(isLeftOver: (one: Candidate) => boolean): Promise<void> {
    const dropdown = this.#dropdown;
    for (;;) {
      this.#chips = await this.#holdings.chips();
      const kept = this.#chips.find(isLeftOver);
      if (!kept) return;
      this.#hands.operation.expectTimeLeft(() => `it still holds ${quote(kept.label)}`);
      if (await dropdown.dropLastChip()) continue;
      // Its list may switch the option off.
      await dropdown.open();
      const option = dropdown.view.options.find((one) => isAmong(kept, [one.label]) && isChosen(one, dropdown.view));
      if (option && !(await dropdown.click(option)) && (await dropdown.comesTo(({ shown }) => !isAmong(kept, shown))))
        continue;
      throw dropdown.refusal(
        `it keeps ${quote(kept.label)}, which neither a button nor Backspace takes out. It holds ${await this.#holdings.inWords()}`,
      );
    }
  }

  /** A `<select>` that has not moved may be one that the page fills only when the form is sent. */
  async #expectSelectAgrees(former: Candidate[]): Promise<void> {
    const holdings = this.#holdings;
    if (!this.chosen.every(({ label }) => holdings.offers({ label }))) return;
    const { initial, view } = this.#dropdown;
    const wasTakenOut = (one: Candidate) => isAmong(one, initial.shown) && !isAmong(one, view.shown);
    const isUnmoved = (held: Candidate[]) => JSON.stringify(held) === JSON.stringify(former);
    const isRight = (held: Candidate[]) =>
      (isUnmoved(held) && (!holdings.isMultiple || held.every((one) => this.#isWanted(one) || wasTakenOut(one)))) ||
      (held.every((one) => this.#isWanted(one)) &&
        this.chosen.every(
          (one) => one.value === "" || held.length === 0 || held.some(({ label }) => isAmong(one, [label])),
        ));
    if (!isRight(await this.#hands.watch(() => holdings.inSelect(), isRight, REACTION_MS)))
      throw this.#dropdown.refusal(`the <select> behind it holds ${await holdings.inWords()}`);
  }

  /** As with a `<select multiple>`, what was not given is no longer chosen. */
  async #dropOthers(): Promise<void> {
    const dropdown = this.#dropdown;
    const { initial } = dropdown;
    const isLeftOver = (one: Candidate) => !this.#isWanted(one);
    await this.#dropTags(isLeftOver);
    if (this.chosen.length === 0 && initial.tags.length === 0) await dropdown.open();
    const { shown, isOpen, isMultiple } = await dropdown.look();
    const isStillShown = (one: Candidate, now = shown) => isAmong(one, initial.shown) && isAmong(one, now);
    const keepsOld = [...dropdown.labels].some((label) => isLeftOver({ label }) && isStillShown({ label }));
    // A list that stays open after a pick takes several, though it may mark none.
    const isHeld = (one: DropdownOption, view: DropdownView) =>
      isChosen(one, view) || (isOpen && this.clicks > 0 && !initial.isAlwaysOpen && isStillShown(one, view.shown));
    if (!keepsOld && !countsMore(shown) && !(isMultiple && (isOpen || initial.isAlwaysOpen))) return;
    await dropdown.untype();
    await dropdown.open();
    for (const { label } of dropdown.view.options.filter((one) => isLeftOver(one) && isHeld(one, dropdown.view))) {
      const option = await dropdown.find({ label });
      const isOff = (view: DropdownView) => !view.options.some((one) => one.label === label && isHeld(one, view));
      if (!option || isOff(dropdown.view)) continue;
      this.#hasUnticked = true;
      const obstacle = await dropdown.click(option);
      if (!(await dropdown.comesTo(isOff))) throw dropdown.refusal(obstacle ?? `it keeps ${quote(label)}`);
    }
  }

  /** A widget for one value has let each pick replace the one before. */
  async #expectAllKept(): Promise<void> {
    const dropdown = this.#dropdown;
    const last = this.chosen.at(-1);
    const isKept = (one: Candidate, view: DropdownView) =>
      isAmong(one, [...view.shown, ...view.beside]) ||
      view.options.some((option) => option.label === one.label && isChosen(option, view));
    if (this.chosen.length < 2 || !last || countsMore(dropdown.view.shown) || !isKept(last, dropdown.view)) return;
    if (await dropdown.comesTo((view) => this.chosen.every((one) => isKept(one, view)), REACTION_MS)) return;
    const former = [...dropdown.labels].find((label) => isAmong({ label }, dropdown.initial.shown));
    this.chosen.length = 0;
    if (former && former !== last.label) await this.#choose({ label: former });
    throw dropdown.refusal(`it takes only one option, and now holds ${quote(former ?? last.label)}`);
  }
}
