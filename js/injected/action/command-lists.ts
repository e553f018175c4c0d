// A `<select>` such as "Add filter…" goes back to its prompt on purpose, and the page shows the choice in another place.
import { collapse } from "../model/spelling.js";
import { innerTextOf } from "../model/text.js";
import { closest } from "../model/tree.js";
import { isInSight } from "../model/visibility.js";

/** Actions take turns, so only the latest choice is needed. */
let latest: { label: string; before: number } | undefined;

function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}

/** How many parts of the page say the label and nothing else. A sentence that has it may be a refusal. */
function countOfPartsSaying(label: string): number {
  const isPart = (one: Element) => one.matches("label") || getComputedStyle(one).display !== "inline";
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  let count = 0;
  while (texts.nextNode()) {
    const { parentElement: holder, nodeValue: text } = texts.currentNode;
    if (!holder || holder.localName === "option" || !collapse(text ?? "").startsWith(label)) continue;
    const part = closest(holder, isPart) ?? holder;
    if (isInSight(holder) && lettersOf(innerTextOf(part)) === lettersOf(label)) count++;
  }
  return count;
}

/** Call before the options are chosen. */
export function watchCommand(select: HTMLSelectElement, [index = 0, second]: number[]): void {
  const label = select.selectedIndex <= 0 && index > 0 && second === undefined ? select.options[index]?.label : "";
  latest = label ? { label, before: countOfPartsSaying(label) } : undefined;
}

export function hasTakenAsCommand(): boolean {
  return latest !== undefined && countOfPartsSaying(latest.label) > latest.before;
}
