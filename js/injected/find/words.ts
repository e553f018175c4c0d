// Finds what a step's words name. All that fit equally well are returned, so that the caller never has to guess.
import { cached } from "../model/cache.js";
import { FIELDS, isGroupOfChoices, RADIOS } from "../model/controls.js";
import { isEditableCell } from "../model/grids.js";
import { elementOf } from "../model/nodes.js";
import { boxOf } from "../model/field-box.js";
import { gridRowsOf, isRowUnderHeader, plainCellsOf } from "../model/plain-columns.js";
import { RECORDS } from "../model/records.js";
import { columnHeaderOf, isColumnHeader, pieceBeside, plainCellsUnder, ROWS } from "../model/tables.js";
import { closest, isInside, lineageOf } from "../model/tree.js";
import { isVisible } from "../model/visibility.js";
import type { Query, TargetPart, Wanted } from "../types.js";
import { headerText, namesOfHeader } from "../views/rows/cells.js";
import { isFreeFor } from "./labelling.js";
import { mainLists } from "./main-list.js";
import { bestOf, GROUNDS, LOOSE, type Match, matchOn, MOST_RIVALS, narrowedByStep, STEP } from "./matches.js";
import { fitsAsAsked, namedByAny, selectedBy } from "./naming.js";
import { columnHeaderAbove, labelledBy, ownedBy } from "./owning.js";
import { isWholeName, plainOf } from "./phrases.js";
import { isAtHand, isInPopup, rowOf, SERVES, type Thing, thingsByElement, thingsOnPage } from "./things.js";

const HIGHEST_ROW = 8;

const uncoveredThings = cached(() => thingsOnPage().filter(({ isCovered }) => !isCovered));

/** A grid may keep the boxes that select its rows in a table of their own. */
function boxesBeside(texts: Element[], boxes: Thing[]): Match[] {
  const pieces = texts.slice(0, MOST_RIVALS).flatMap((text) => {
    const row = text.closest(ROWS);
    return (row && pieceBeside(row)) ?? [];
  });
  const isBeside = ({ element }: Thing) => pieces.some((piece) => isInside(element, piece));
  return boxes.filter(isBeside).map(({ element }) => matchOn("text", element));
}

export class WordSearch {
  readonly #select: (query: Query) => Element[];
  readonly #things: () => Thing[];
  /** An explanation asks for the same words with many others. */
  readonly #named = cached((request: string) => {
    const [part, wanted] = JSON.parse(request) as [TargetPart, Wanted];
    return namedByAny(part, wanted, this.things).filter((match) => fitsAsAsked(match, part));
  });
  readonly #headers = cached(() =>
    this.things.filter(
      ({ line, element }) => line.role === "columnheader" || (line.role === "cell" && isColumnHeader(element)),
    ),
  );

  /** `select` runs a selector. What is behind a modal is out, unless `withCovered`. */
  constructor(select: (query: Query) => Element[], withCovered = false) {
    this.#select = select;
    this.#things = withCovered ? thingsOnPage : uncoveredThings;
  }

  get things(): Thing[] {
    return this.#things();
  }

  find(parts: TargetPart[], wanted: Wanted): Match[] {
    if (wanted === "passage") return this.#holdersOfPassage(parts);
    if (parts.length === 0) return bestOf(mainLists(this.things, wanted));
    const [last, owners] = [parts.at(-1) as TargetPart, this.ownersOf(parts.slice(0, -1))];
    const found = this.#fitting(last, wanted, owners, true);
    const fallback = found.length === 0 || (found[0]?.rank ?? 0) >= LOOSE;
    const byOwner =
      fallback && last.words !== undefined ? this.#ofNamedRow(last, wanted, owners, found.length > 0) : [];
    const inFront = ({ element, rank }: Match) => ({ element, rank: rank + Number(rank > 0 && !isInPopup(element)) });
    const all = byOwner.length > 0 ? byOwner : found;
    const ranked =
      all.length > 1 && all.length < 500
        ? all.map(inFront)
        : all.map(({ element, rank }) => ({ element, rank: rank + Number(rank > 0) }));
    return narrowedByStep(bestOf(ranked), wanted);
  }

  /** A field, or else a text. A row that repeats the text is as likely as the text itself, though it can be pressed. */
  #holdersOfPassage(parts: TargetPart[]): Match[] {
    const fields = this.find(parts, "field");
    if (fields.length > 0) return fields;
    const texts = this.#fitting(parts.at(-1) as TargetPart, "text", this.ownersOf(parts.slice(0, -1)), true);
    return bestOf(
      texts
        .filter(({ element }) => !element.matches(FIELDS))
        .map(({ element, rank }) => ({ element, rank: rank === 0 ? 0 : rank < LOOSE ? LOOSE - 1 : LOOSE })),
    );
  }

  /** Undefined without any parts. */
  ownersOf(parts: TargetPart[]): Match[] | undefined {
    const narrow = (owners: Match[] | undefined, part: TargetPart) => [
      ...this.#naming(part, owners),
      ...this.#popupsNamedByRole(part, owners),
    ];
    return parts.reduce(narrow, undefined);
  }

  /** As in `dialog >> Save`. By itself such a word is no text of the page. */
  #popupsNamedByRole({ words = "", alternatives = [] }: TargetPart, owners: Match[] | undefined): Match[] {
    const roles = [words, ...alternatives].map(plainOf).filter((one) => /^(dialog|menu)$/.test(one));
    const popups = roles.flatMap((role) => this.things.filter((one) => one.line.role.endsWith(role) && isAtHand(one)));
    const matches = popups.map(({ element }) => matchOn("tag", element));
    return owners && matches.length > 0 ? ownedBy(owners, matches) : matches;
  }

  /** A row may have its name only in a field. */
  #naming(part: TargetPart, owners: Match[] | undefined): Match[] {
    const texts = this.#fitting(part, "text", owners, false);
    if (texts.length > 0 || part.words === undefined || part.fit) return texts;
    const holdsIt = ({ line }: Thing) =>
      /^(textbox|combobox)$/.test(line.role) && plainOf(line.value ?? "") === plainOf(part.words ?? "");
    const fields = this.things.filter(holdsIt).map(({ element }) => matchOn("text", element));
    return owners ? ownedBy(owners, fields) : fields;
  }

  #fitting(part: TargetPart, wanted: Wanted, owners: Match[] | undefined, isLast: boolean): Match[] {
    const selected = selectedBy(part, isLast && !owners, this.#select);
    const needsWords = part.words !== undefined && selected[0]?.rank !== 0;
    const matches = needsWords ? [...selected, ...this.#named(JSON.stringify([part, wanted]))] : selected;
    if (!owners) return matches.toSorted((a, b) => a.rank - b.rank);
    const words = plainOf(part.words ?? "");
    const inColumn = needsWords
      ? [...this.#inColumn(words, wanted), ...this.#inPlainColumn(words, wanted, owners)]
      : [];
    return ownedBy(owners, [...matches, ...inColumn]);
  }

  /** `Ada >> Town` is also the cell of that column, or the field in it. */
  #inColumn(words: string, wanted: Wanted): Match[] {
    const isHeader = ({ line, name }: Thing) =>
      [name, ...namesOfHeader(elementOf(line.serial)).map(plainOf)].some((one) => isWholeName(one, words));
    const headers = new Set(
      this.#headers()
        .filter(isHeader)
        .map(({ element }) => element),
    );
    const isWanted = (thing: Thing) =>
      /^(control|anything|text|value)$/.test(wanted)
        ? /cell|rowheader/.test(thing.line.role) || (wanted === "control" && thing.line.actionable)
        : SERVES[wanted](thing) || (wanted === "field" && isEditableCell(thing.element));
    const headerOf = (one: Element) =>
      (one.matches(`thead :is(${FIELDS})`) && columnHeaderAbove(one)) || columnHeaderOf(one);
    const inColumn =
      headers.size > 0
        ? this.things.filter((thing) => isWanted(thing) && headers.has(headerOf(thing.element) as Element))
        : [];
    const plainCells = wanted === "value" ? [...headers].flatMap(plainCellsUnder) : [];
    return [...inColumn.map(({ element }) => element), ...plainCells].map((one) => matchOn("another name", one));
  }

  /** The same in a table of plain boxes. */
  #inPlainColumn(words: string, wanted: Wanted, owners: Match[]): Match[] {
    const isNamed = (header?: Element) => header && isWholeName(plainOf(headerText(header)), words);
    const rows = new Set(owners.flatMap(({ element }) => lineageOf(element, HIGHEST_ROW).find(isRowUnderHeader) ?? []));
    const cells = [...rows].flatMap((row) => plainCellsOf(row)?.find(({ header }) => isNamed(header))?.cell ?? []);
    const inside = (cell: Element) =>
      this.things
        .filter((thing) => isInside(thing.element, cell) && SERVES[wanted](thing))
        .map(({ element }) => element);
    const found = cells.flatMap((cell) => {
      if (/^(anything|text|value)$/.test(wanted)) return cell;
      const held = inside(cell);
      return wanted === "control" && held.length === 0 ? cell : held;
    });
    return found.map((one) => matchOn("another name", one));
  }

  /** `check Ada` means the box in Ada's row, and `fill Town` the field that stands with that text. */
  #ofNamedRow(part: TargetPart, wanted: Wanted, owners: Match[] | undefined, hasLooseName: boolean): Match[] {
    if (/^(control|anything|text|value|part)$/.test(wanted)) return [];
    const named = wanted === "box" ? this.#naming(part, owners) : this.#fitting(part, "text", owners, false);
    const whole = named.filter(({ rank }) => rank < GROUNDS.indexOf("tag") * STEP);
    const texts = hasLooseName ? whole : named;
    const serving = this.things.filter((thing) => SERVES[wanted](thing) && isAtHand(thing));
    const inside = serving.filter(
      ({ element }) => wanted === "list" && texts.some((text) => isInside(text.element, element)),
    );
    const holders = texts.map(({ element }) => element);
    // A button that stays pressed goes only by its own name.
    const isFree = (thing: Thing) =>
      wanted === "list" || (isFreeFor(holders, thing, wanted) && !thing.element.hasAttribute("aria-pressed"));
    const owned = ownedBy(
      texts,
      serving.filter(isFree).map(({ element }) => matchOn("text", element)),
    );
    const frozen = wanted === "box" ? boxesBeside(holders, serving) : [];
    const near = [...labelledBy(texts, owned, wanted), ...frozen];
    if (near.length > 0 || inside.length > 0)
      return near.length > 0 ? near : inside.map(({ element }) => matchOn("words of a text", element));
    if (hasLooseName) return [];
    if (wanted === "list")
      return holders.flatMap(({ nextElementSibling: next }) => (next && gridRowsOf(next) ? matchOn("text", next) : []));
    // What names a row of dropdowns, such as the link that removes a filter, is no dropdown itself.
    const inRow = ({ element }: Thing) =>
      holders.some((text) => text.closest(RECORDS)?.contains(element) && rowOf(text) === rowOf(element));
    const ofRow = wanted === "choice" ? serving.filter(inRow) : [];
    if (ofRow.length > 1) return ofRow.map(({ element }) => matchOn("words of a line", element));
    // A dropdown or a drop zone that a script draws may be any control.
    return /^(choice|file)$/.test(wanted) ? this.#drawnControlFor(part, owners, texts) : [];
  }

  #drawnControlFor(part: TargetPart, owners: Match[] | undefined, texts: Match[]): Match[] {
    const isControl = (element: Element) =>
      Boolean(thingsByElement().get(element)?.line.actionable) &&
      !element.matches("a[href]:not([href^='#'], [href^='javascript:'])");
    const named = this.#fitting(part, "control", owners, true).filter(({ element }) => isControl(element));
    const following = texts.flatMap(({ element }) => {
      const label = element.closest("label");
      const next = label && (label.nextElementSibling ?? fieldAfterBoxOf(label));
      return next && isVisible(next) ? matchOn("text", next) : [];
    });
    const showing = texts.flatMap(({ element }) => {
      const control = closest(element, isControl);
      return control ? matchOn("text", control) : [];
    });
    const groups = texts.flatMap(({ element }) => {
      const group = element.closest("legend")?.parentElement ?? element;
      const next = thingsByElement().get(element)?.line.actionable ? null : element.nextElementSibling;
      // A question may be a row, with a radio button under each answer.
      const row = element.closest("tr");
      const question = row && row.querySelectorAll(RADIOS).length > 1 && !element.closest("label") ? row : undefined;
      const found = [group, next].find((one) => one && isGroupOfChoices(one)) ?? question;
      return found ? matchOn("text", found) : [];
    });
    return [groups, named, following].find((found) => found.length > 0) ?? showing;
  }
}

/** A form may give each label a box of its own. A dropdown's input may have no size, and so no line. */
function fieldAfterBoxOf({ parentElement: box }: Element): Element | undefined {
  const part = box?.childElementCount === 1 ? box.nextElementSibling : null;
  if (!part || part.querySelector(RADIOS)) return part ?? undefined;
  const [input, second] = part.querySelectorAll("input");
  return input?.type === "text" && !second && !isVisible(input) ? boxOf(input) : undefined;
}
