// Pairs owners with matches from the inside out, so that no row of a long list is compared with all the others.
import { cached } from "../model/cache.js";
import { groupBy } from "../../grouping.js";
import { isOneOfSeveral } from "../model/records.js";
import { childCountOf, DEEPEST, lineageOf } from "../model/tree.js";
import type { Match } from "./matches.js";
import { rowOf } from "./things.js";

/** A match, with the part of the page that it shares with an owner. */
export interface Pair {
  match: Match;
  part: Element;
  isOnLine: boolean;
}

/** Up to this many pairs of an owner and a match, each may be tried. */
const FEW_PAIRS = 2000;
const SHORT_LIST = 20;

/** From the element itself to the body. */
function holdersOf(element: Element): Element[] {
  return [...lineageOf(element, DEEPEST), document.body];
}

function isInLongList(part: Element): boolean {
  return childCountOf(part.parentElement) > SHORT_LIST && isOneOfSeveral(part);
}

/** The matches in one element, by the child that holds them. */
class Branches {
  readonly #byChild = new Map<Element | undefined, Match[]>();
  readonly #byLine = cached(() => groupBy([...this.#byChild.values()].flat(), ({ element }) => [rowOf(element)]));
  readonly #outsideOfRecords = cached(() =>
    [...this.#byChild].flatMap(([child, matches]) => (child && isOneOfSeveral(child) ? [] : matches)),
  );

  /** Without a child, the match is the element itself. */
  add(child: Element | undefined, match: Match): void {
    (this.#byChild.get(child) ?? this.#byChild.set(child, []).get(child))?.push(match);
  }

  besides(child: Element | undefined): Match[] {
    return [...this.#byChild].flatMap(([other, matches]) => (child && other === child ? [] : matches));
  }

  /** Of other records, only the next ones can hold what is the owner's: its details, or the rows that its cell spans. */
  near(record: Element, owner: Element): Match[] {
    const near = [...this.#outsideOfRecords(), ...(this.#byLine().get(rowOf(owner)) ?? [])];
    let left = owner.closest<HTMLTableCellElement>("td, th")?.rowSpan ?? 1;
    for (let next = record.nextElementSibling; next && left > 0; next = next.nextElementSibling, left--)
      near.push(...(this.#byChild.get(next) ?? []));
    const own = new Set(this.#byChild.get(record));
    return [...new Set(near)].filter((match) => !own.has(match));
  }
}

/** The pairs whose part holds no other pair's. `partOf` gives none for a match that is not the owner's. */
export function inSmallestParts(
  owners: Match[],
  matches: Match[],
  partOf: (owner: Element, match: Match) => Element | undefined,
): Pair[] {
  const branchesIn = new Map<Element, Branches>();
  for (const match of matches) {
    const holders = holdersOf(match.element);
    for (const [at, holder] of holders.entries())
      (branchesIn.get(holder) ?? branchesIn.set(holder, new Branches()).get(holder))?.add(holders[at - 1], match);
  }
  const areMany = owners.length > 1 && owners.length * matches.length > FEW_PAIRS;
  const pairs: Pair[] = [];
  const tooLarge = new Set<Element>();
  for (const { element: owner } of owners) {
    const holders = holdersOf(owner);
    const own: Pair[] = [];
    for (const [at, holder] of holders.entries()) {
      if (tooLarge.has(holder) || own.length > 0) break;
      const [branches, child] = [branchesIn.get(holder), holders[at - 1]];
      // A grid may draw a row in several pieces.
      const isRecord = areMany && child && isInLongList(child) && !owner.closest("[aria-rowindex], thead");
      for (const match of (isRecord ? branches?.near(child, owner) : branches?.besides(child)) ?? []) {
        const part = partOf(owner, match);
        if (part) own.push({ match, part, isOnLine: rowOf(owner) === rowOf(match.element) });
      }
    }
    for (const part of new Set(own.map((pair) => pair.part)))
      for (const holder of holdersOf(part)) if (holder !== part) tooLarge.add(holder);
    for (const pair of own) pairs.push(pair);
  }
  return pairs.filter(({ part }) => !tooLarge.has(part));
}
