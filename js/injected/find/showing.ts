// Whether the page shows some words, for `expect` and `wait`.
import { toastsSinceTyping } from "../action/activity/toasts.js";
import { mayMeanBusy } from "../lexicon/words.js";
import { closest } from "../model/tree.js";
import { isRendered, isUnseenText } from "../model/visibility.js";
import type { TargetPart } from "../types.js";
import { select } from "./finding.js";
import { fitOf, plainOf } from "./phrases.js";
import { isHiddenPlaceholder, isOnlyHinted } from "./things.js";
import { WordSearch } from "./words.js";

const LIVE_REGIONS = "[aria-live], [role=status], [role=alert]";

/** What a screen reader was last told stays in the page, as "Ada was deleted" does. A word of work under way ends with it. */
function isPastAnnouncement(element: Element): boolean {
  const region = closest(element, (one) => one.matches(LIVE_REGIONS));
  return region !== null && closest(region, isUnseenText) !== null && !mayMeanBusy(element.textContent.trim());
}

/** Also behind a dialog. `withPast` adds a toast that has gone, and what was only announced. */
export function showsText(parts: TargetPart[], withPast: boolean): boolean {
  const words = parts.at(-1)?.words ?? "";
  const shows = (element: Element) =>
    isRendered(element) &&
    !isOnlyHinted(element) &&
    !isHiddenPlaceholder(element, words) &&
    (withPast || !isPastAnnouncement(element));
  return (
    new WordSearch(select, true).find(parts, "text").some(({ element }) => shows(element)) ||
    (withPast && toastsSinceTyping().some((toast) => fitOf(plainOf(toast), plainOf(words))))
  );
}
