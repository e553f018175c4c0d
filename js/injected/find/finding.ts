// Finds a locator's elements in this document, and says where else the engine may have to look.
import { GRIDS } from "../model/grids.js";
import { DIALOGS } from "../model/layers.js";
import { elementOf, serialOf } from "../model/nodes.js";
import { descendants, isVeryLarge } from "../model/tree.js";
import type { Found, Query, Serial } from "../types.js";
import { forgetReach } from "../views/identity/refs.js";
import { runQueries } from "./query.js";
import { InvalidSelector } from "./selectors.js";
import { WordSearch } from "./words.js";

const REVEAL_EVERY_MS = 1000;

let revealedAt = 0;

/** The hub is searching for closed shadow roots. */
export function noteReveal(): void {
  revealedAt = Date.now();
}

export function select(query: Query): Element[] {
  return runQueries([document], [query]);
}

/** In the scopes, or without any in the whole document. */
export function find(queries: Query[], scopes: Serial[] | null): Found | { invalid: string } {
  try {
    const within = scopes?.map(elementOf) ?? [document];
    const [first, second] = queries;
    const named =
      first?.kind === "words" && !second ? new WordSearch(select).find(first.parts, first.wanted) : undefined;
    const found = named?.map(({ element }) => element) ?? runQueries(within, queries);
    if (queries[0]?.kind !== "ref" && queries[0]?.kind !== "usable") found.forEach(forgetReach);
    const serials = found.map(serialOf);
    const rank = named?.[0]?.rank;
    // No frame is in front of a dialog that does not hold it.
    const mayBeInFrame = rank
      ? !found.some((one) => one.closest(DIALOGS)?.querySelector("iframe") === null)
      : serials.length === 0;
    const hasFrames =
      mayBeInFrame && (window.length > 0 || descendants(document).some((one) => one.localName === "iframe"));
    const mayHideMore = !isVeryLarge() || (serials.length === 0 && Date.now() - revealedAt > REVEAL_EVERY_MS);
    return { serials, hasFrames, mayHideMore, rank, isInGrid: Boolean(rank && found[0]?.closest(GRIDS)) };
  } catch (error) {
    if (error instanceof InvalidSelector) return { invalid: error.message };
    const invalid = /'.*' is not a valid (selector|XPath expression)/s.exec(String(error));
    if (!invalid) throw error;
    return { invalid: invalid[0] };
  }
}
