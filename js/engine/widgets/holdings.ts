// What a dropdown holds, by its chips and by the hidden `<select>` that it stands for.
import type { OptionChoice } from "../../injected/types.js";
import type { DropdownKind } from "../../injected/action/dropdown-kind.js";
import type { Dropdown } from "./dropdown.js";
import type { Hands } from "./hands.js";
import { type Candidate, countsMore, isAmong, matchesOf } from "./matching.js";

export type Behind = DropdownKind["behind"];

export class Holdings {
  readonly #hands: Hands;
  readonly #dropdown: Dropdown;
  readonly #behind: Behind;
  /** The last chip has none like it beside it, and is a chip all the same. */
  #lastSeen: Candidate[] = [];

  constructor(hands: Hands, dropdown: Dropdown, behind: Behind) {
    this.#hands = hands;
    this.#dropdown = dropdown;
    this.#behind = behind;
  }

  /** Undefined without a `<select>`. */
  get isMultiple(): boolean | undefined {
    return this.#behind?.isMultiple;
  }

  offers(choice: OptionChoice): boolean {
    return matchesOf(choice, this.#behind?.offered ?? []).length > 0;
  }

  /** Without its prompt. */
  async inSelect(): Promise<Candidate[]> {
    const { world, operation } = this.#hands;
    const held = this.#behind && (await world.call(operation, "heldOptions", this.#behind.serial));
    // The options of a <select> that nobody sees may have no text.
    return (held ?? []).filter(({ value }) => value !== "").map((one) => ({ ...one, label: one.label || one.value }));
  }

  /** The chosen values that it shows without a button to take them out. */
  async chips(): Promise<Candidate[]> {
    const { chips: marked, shown, tags, search } = await this.#dropdown.look();
    const isStillShown = ({ label }: Candidate) => label !== search?.text && shown.includes(label);
    const chips = (this.#lastSeen = marked.length > 0 ? marked : this.#lastSeen.filter(isStillShown));
    const known = [...chips, ...tags].map(({ label }) => label);
    const unmarked = (await this.inSelect()).filter((one) => isAmong(one, shown) && !isAmong(one, known));
    return [...chips.filter(({ label }) => !countsMore([label])), ...unmarked];
  }

  /** For an error. */
  async inWords(): Promise<string> {
    const held = this.#behind ? await this.inSelect() : [...(await this.chips()), ...this.#dropdown.view.tags];
    return JSON.stringify(held.map(({ label }) => label));
  }
}
