// Opens, searches and closes a dropdown that a script draws.
import { OutOfTimeError } from "../../cdp/errors.js";
import type { OptionChoice, Serial } from "../../injected/types.js";
import type { DropdownOption, DropdownView } from "../../injected/action/dropdown.js";
import { labelIn } from "../../injected/find/namesakes.js";
import { chordOf } from "../input/keyboard.js";
import { refuse } from "../locator/act.js";
import { settle } from "../settling.js";
import type { Hands } from "./hands.js";
import { matchesOf, severalFit, wordsFor } from "./matching.js";

/** How long a widget gets to react, when nothing shows that it is at work. */
export const REACTION_MS = 400;
const LOADING_MS = 5000;
/** A list that loads as it is scrolled begins with at least this many. */
const LEAST_LOADED = 8;

export class Dropdown {
  /** As it was before we touched it, and as it was last seen. */
  readonly initial: DropdownView;
  view: DropdownView;
  /** The labels of all options that have been seen, in order. */
  readonly labels = new Set<string>();
  /** Those that it has offered for a text that was none of them. One may only repeat that text. */
  readonly filtered = new Set<string>();
  readonly #hands: Hands;
  readonly #serial: Serial;
  /** What the search field held before we typed into it. */
  #untyped: string | undefined;

  constructor(hands: Hands, serial: Serial, initial: DropdownView) {
    this.#hands = hands;
    this.#serial = serial;
    this.initial = this.view = initial;
  }

  refusal(reason: string): Error {
    return refuse("select in", this.#hands.subject, reason);
  }

  async look(): Promise<DropdownView> {
    const { world, operation, subject } = this.#hands;
    await subject.page.expectNoDialog();
    this.view = await world.call(operation, "viewDropdown", this.#serial);
    if (this.#untyped === undefined) for (const { label } of this.view.options) this.labels.add(label);
    return this.view;
  }

  async comesTo(isAwaited: (view: DropdownView) => unknown, ms = REACTION_MS): Promise<boolean> {
    return Boolean(isAwaited(await this.#hands.watch(() => this.look(), isAwaited, ms)));
  }

  /** Also waits for the requests and timers that our last step has started. */
  async settlesTo(isAwaited: (view: DropdownView) => unknown): Promise<boolean> {
    if (await this.comesTo(isAwaited, REACTION_MS / 4)) return true;
    const { subject, operation } = this.#hands;
    await settle(subject.page, Math.ceil(Math.min(operation.left / 2, LOADING_MS)));
    return this.comesTo(isAwaited, subject.page.browser.hub ? REACTION_MS / 2 : 3 * REACTION_MS);
  }

  async #pressBox(): Promise<string | undefined> {
    const { world, operation } = this.#hands;
    const spot = await world.call(operation, "spotOnDropdown", this.#serial);
    return this.#hands.click(this.view.box, spot ?? undefined);
  }

  async #focus(): Promise<void> {
    await this.#hands.note("focus", this.view.search?.serial ?? this.view.box);
    await this.#hands.world.call(this.#hands.operation, "focusDropdown", this.#serial);
  }

  /** An autocomplete may have nothing to show until something is typed. */
  async open(): Promise<void> {
    const hasOpened = ({ options, isOpen, declaresOpen }: DropdownView) =>
      options.length > 0 && (isOpen || !declaresOpen);
    const { isAlwaysOpen, isOpen, options } = await this.look();
    if (isAlwaysOpen || (isOpen && options.length > 0)) return;
    // A list that is still fading out may take the new one along.
    await this.comesTo((view) => view.options.length === 0);
    const obstacle = await this.#pressBox();
    if (obstacle) throw this.refusal(obstacle);
    const isTypable = () => this.view.search !== undefined;
    if ((await this.comesTo(hasOpened, isTypable() ? REACTION_MS / 2 : REACTION_MS)) || isTypable()) return;
    if ((await this.settlesTo(hasOpened)) || isTypable()) return;
    if (this.view.isGone) throw this.refusal("it is no dropdown: it was pressed, and has left the page");
    // It may have been open, so that the press has closed it.
    if (!this.view.isOpen && !(await this.#pressBox()) && (await this.comesTo(hasOpened))) return;
    if (this.view.isOpen) return;
    await this.#focus();
    await this.#hands.key("ArrowDown");
    if (!(await this.comesTo(hasOpened)))
      throw this.refusal("it is not a <select>, and neither a click nor ArrowDown opened a list of options");
  }

  #matchIn({ options }: DropdownView, choice: OptionChoice, firstIndex = 0): DropdownOption | undefined {
    const matches = matchesOf(choice, options, firstIndex);
    if (matches.length > 1) throw this.refusal(severalFit(choice, matches));
    return matches[0];
  }

  /** Brings the option into sight: as the list is, by its filter, or by scrolling. */
  async find(choice: OptionChoice, prefersFilter = false): Promise<DropdownOption | undefined> {
    await this.open();
    const match = () => this.#matchIn(this.view, choice);
    if (choice.index !== undefined) return this.#scrollTo(choice);
    const text = choice.search ?? choice.label ?? labelIn(choice.valueOrLabel ?? "");
    if (match() && !(prefersFilter && this.view.search && text)) return match();
    if (this.view.search && text) {
      await this.#type(text);
      if (await this.settlesTo(match)) return match();
      for (const { label } of this.view.options) this.filtered.add(label);
      await this.#type("");
      this.#mayList();
      await this.open();
    }
    return (await this.settlesTo(match)) ? match() : this.#scrollTo(choice);
  }

  /** The list is whole again, so what it shows counts as its options. */
  #mayList(): void {
    if (this.#untyped === "") this.#untyped = undefined;
  }

  async #scrollTo(choice: OptionChoice): Promise<DropdownOption | undefined> {
    const { world, operation } = this.#hands;
    const passed = new Set<string>();
    const scroll = async (to: "start" | "on") => {
      const labelsIn = ({ options }: DropdownView) => options.map(({ label }) => label).join();
      const before = labelsIn(this.view);
      const move = await world.call(operation, "scrollDropdown", this.#serial, to);
      if (!move) return false;
      await world.awaitFrames(2, operation);
      await this.look();
      // A virtual list may draw only once scrolling has paused.
      if (move.isUndrawn) await this.settlesTo((view) => labelsIn(view) !== before);
      return true;
    };
    await scroll("start");
    for (;;) {
      for (const { label } of this.view.options) {
        passed.add(label);
        this.labels.add(label);
      }
      const match = this.#matchIn(this.view, choice, [...passed].indexOf(this.view.options[0]?.label ?? ""));
      if (match) return match;
      if (operation.left === 0)
        throw new OutOfTimeError(`${wordsFor(choice)} was not among the first ${passed.size} options`);
      const hasMore = ({ options }: DropdownView) => options.some(({ label }) => !passed.has(label));
      if (await scroll("on")) continue;
      // At its end a list may load more.
      if (passed.size < LEAST_LOADED || !(await this.settlesTo(hasMore))) return undefined;
    }
  }

  async #type(text: string): Promise<void> {
    const { search } = this.view;
    if (!search) return;
    this.#untyped ??= this.initial.search?.serial === search.serial ? this.initial.search.text : "";
    const { world, subject } = this.#hands;
    const { keyboard } = subject.page;
    const characters = [...text];
    await this.#hands.note("fill", search.serial, characters.slice(0, -1).join(""));
    if (text !== "") subject.step?.byHand({ call: "keyboard.type", args: [characters.at(-1)] });
    await this.#hands.do(async (operation) => {
      await world.call(operation, "selectText", search.serial);
      // Backspace in an empty field would take out the last tag.
      if (text === "") return search.text === "" ? undefined : keyboard.press(chordOf("Delete"), 0, operation);
      if (characters.length > 1) await keyboard.insert(characters.slice(0, -1).join(""), operation);
      // Some widgets listen only for keys.
      return keyboard.type(characters.at(-1) ?? "", 0, operation);
    });
    await this.look();
  }

  /** Clicks an option that `find` has given. Returns why it could not, if it could not. */
  async click({ serial }: DropdownOption): Promise<string | undefined> {
    const obstacle = await this.#hands.click(serial);
    if (!obstacle) this.#untyped = undefined;
    return obstacle;
  }

  /** Backspace in the empty filter takes out the last chip. A first press may only mark it. */
  async dropLastChip(): Promise<boolean> {
    await this.untype();
    const { search, shown } = this.view;
    if (search?.text) return false;
    await this.#hands.do(() => this.#focus());
    const isOut = (view: DropdownView) => view.shown.join() !== shown.join();
    for (let left = 2; left > 0; left--) {
      await this.#hands.key("Backspace");
      if (await this.comesTo(isOut)) return true;
    }
    return false;
  }

  /** Takes back what was typed and has not led to a choice. */
  async untype(): Promise<void> {
    await this.look();
    if (this.#untyped !== undefined && this.view.search?.text !== this.#untyped) await this.#type(this.#untyped);
    this.#untyped = undefined;
  }

  /** A dialog must not hear Escape, or it would close too. A list that nothing else closes stays open. */
  async close(): Promise<void> {
    const { world, operation } = this.#hands;
    const isClosed = ({ isOpen, isAlwaysOpen, isGone }: DropdownView) => !isOpen || isAlwaysOpen || isGone;
    const escape = () => this.#hands.key("Escape");
    const blur = () => this.#hands.do((bounded) => world.call(bounded, "blurDropdown", this.#serial));
    const toggle = async () => (await world.call(operation, "isUncovered", this.view.box)) && this.#pressBox();
    if (await this.comesTo(isClosed, this.view.isMultiple ? 0 : REACTION_MS / 4)) return;
    // A click on an option may have taken the focus out of the widget, which then hears no key.
    const escapeInside = () => this.#focus().then(escape);
    const confinedEscape = async () => {
      await this.#focus();
      if (await world.call(operation, "confineEscape", this.#serial)) await escape();
    };
    const pressBeside = () => this.#hands.do((bounded) => world.call(bounded, "pressBesideDropdown", this.#serial));
    const inDialog = [blur, toggle, confinedEscape, pressBeside];
    for (const step of this.view.isInDialog ? inDialog : [escape, blur, toggle, escapeInside]) {
      await step();
      if (await this.comesTo(isClosed)) return;
    }
  }
}
