// Readies an element for input. In the commonest case, the call that finds it does that too.
import { find } from "../find/finding.js";
import { runQueries } from "../find/query.js";
import { elementOf } from "../model/nodes.js";
import type { Actionability, Needs, OpenField, Point, Query, Selection, Serial, Verdict } from "../types.js";
import { hasChangedIdentity } from "../views/identity/refs.js";
import { checkActionability, isInPlainView } from "./actionability.js";
import { openField, shownPartOf } from "./fields.js";
import type { Hold } from "./press-guard.js";

/** What finds the element, and what the guard of a press asks again. A ref needs nothing asked. */
export interface Search {
  queries: Query[];
  heldBy?: Query[];
}

/** Without a value, the element is found, and its checks take more than this one call. Null if its finding does. */
export type AtOnce<T> = { serial: Serial; value?: T } | null;

function holdOf(element: Element, foundBy: Selection | undefined): Hold {
  let before: Element[] | undefined;
  return {
    check() {
      if (hasChangedIdentity(element)) return "lapsed";
      if (!foundBy) return "holds";
      const matches = runQueries([document], foundBy.queries);
      const known = new Set((before ??= matches));
      if (matches.includes(elementOf(foundBy.serial))) return "holds";
      return matches.every((match) => known.has(match)) ? "lapsed" : "moved";
    },
  };
}

export function aimAt(element: Element, needs: Needs): Verdict<Actionability> {
  const shown = shownPartOf(element);
  return checkActionability(shown, needs, holdOf(shown, needs.foundBy));
}

export function findAndAim({ queries, heldBy }: Search, needs: Needs): AtOnce<Point> {
  const found = find(queries, null);
  if ("invalid" in found || found.serials.length !== 1 || found.hasFrames || found.isInGrid) return null;
  const serial = found.serials[0] as Serial;
  const element = elementOf(serial);
  // A scroll has to be waited for, and only the call that makes it can tell.
  if (!isInPlainView(shownPartOf(element))) return { serial };
  const verdict = aimAt(element, needs.guard && heldBy ? { ...needs, foundBy: { serial, queries: heldBy } } : needs);
  return { serial, value: "value" in verdict && "x" in verdict.value ? verdict.value : undefined };
}

export function findAndOpen(
  search: Search,
  needs: Needs,
  text: string,
  clearFirst: boolean,
  lenient: boolean,
): AtOnce<OpenField> {
  const aimed = findAndAim(search, needs);
  if (!aimed?.value) return aimed && { serial: aimed.serial };
  const verdict = openField(elementOf(aimed.serial), text, clearFirst, lenient);
  return { serial: aimed.serial, value: "value" in verdict ? verdict.value : undefined };
}
