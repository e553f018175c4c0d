// The table or list that `rows` means where it names none.
import { virtualLists } from "../model/grids.js";
import { elementOf } from "../model/nodes.js";
import { isRowUnderHeader } from "../model/plain-columns.js";
import { collapse } from "../model/spelling.js";
import { TABLES } from "../model/tables.js";
import type { Wanted } from "../types.js";
import { regionOf } from "../views/identity/surroundings.js";
import { cardsIn, runsOf, shapeOf } from "../views/rows/cards.js";
import { type Match, matchOn } from "./matches.js";
import { SERVES, type Thing } from "./things.js";

const LEAST_CARDS = 3;
const LONGEST_CARD = 1000;

/** The tables of plain boxes that have a header, or else the page's content, if it is mostly cards. */
function undeclaredLists(things: Thing[]): Element[] {
  const rows = new Set(things.flatMap(({ line }) => (line.record === undefined ? [] : elementOf(line.record))));
  const underHeader = [...rows].filter(isRowUnderHeader);
  if (underHeader.length > 1) return [...new Set(underHeader.flatMap((row) => row.parentElement ?? []))];
  const content = document.querySelector("main, [role=main]") ?? document.body;
  const cards = cardsIn(content, undefined);
  const isRecord = (card: Element) =>
    card.textContent.length < LONGEST_CARD && !card.closest("form") && runsOf(card).length > 1;
  return cards.length >= LEAST_CARDS && shapeOf(cards) && cards.every(isRecord) ? [content] : [];
}

/** Without words: the list that has the most in it. */
export function mainLists(things: Thing[], wanted: Wanted): Match[] {
  const lists = things.filter((thing) => SERVES[wanted](thing) && regionOf(thing.element).part === "content");
  const tables = lists.filter(({ element }) => element.matches(TABLES) && !element.parentElement?.closest(TABLES));
  const declared = (tables.length > 0 ? tables : lists).map(({ element }) => element);
  const isApart = (one: Element) => !declared.some((other) => other.contains(one) || one.contains(other));
  const drawn = tables.length === 0 && wanted === "list" ? virtualLists().filter(isApart) : [];
  const undeclared = declared.length + drawn.length === 0 && wanted === "list" ? undeclaredLists(things) : [];
  const sizes = [...declared, ...drawn, ...undeclared].map((element) => ({
    element,
    size: [...element.querySelectorAll("select")].reduce(
      (size, options) => size - collapse(options.textContent).length,
      collapse(element.textContent).length,
    ),
  }));
  const largest = Math.max(...sizes.map(({ size }) => size));
  return sizes
    .filter(({ size }) => size * 3 > largest || size === largest)
    .map(({ element }) => matchOn("name", element));
}
