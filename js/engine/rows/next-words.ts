// Which of the controls that some words fit may be pressed for the next page.
// Once the pager's own has gone, "Next" may fit "Bill next month".
import { fitOf, plainOf } from "../../injected/find/phrases.js";
import type { TargetPart } from "../../injected/types.js";

interface Control {
  name: string;
  /** Its name is one that pagers have. */
  isPager: boolean;
}

export class NextWords {
  readonly #words: string[];
  hasAccepted = false;

  constructor({ words = "", alternatives = [] }: TargetPart) {
    this.#words = [words, ...alternatives].map(plainOf);
  }

  accepts({ name, isPager }: Control): boolean {
    const plain = plainOf(name);
    const fits = this.#words.map((words) => fitOf(plain, words));
    // Words that are no part of its name have found it by a tooltip, or as a selector.
    const isLoose = fits.includes("words") && !fits.includes("whole") && !fits.includes("nearly");
    if (isLoose && !isPager) return false;
    this.hasAccepted = true;
    return true;
  }
}
