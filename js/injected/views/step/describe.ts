// What the record keeps of the element that a step is about to act on.
import type { News } from "../../../host/protocol.js";
import type { Finder, Names } from "../../../record/replay.js";
import { controlOf } from "../../model/controls.js";
import { editorAt, editorName } from "../../model/editors.js";
import { nameOf } from "../../model/names.js";
import { RECORDS, recordsAround } from "../../model/records.js";
import { roleOf } from "../../model/roles.js";
import { seenNameOf } from "../../model/seen-names.js";
import { isSensitive } from "../../model/sensitive.js";
import { collapse, withoutGlyphs } from "../../model/spelling.js";
import { ROWS } from "../../model/tables.js";
import { ownTextOf } from "../../model/text.js";
import { childCountOf, descendants, focusedElement } from "../../model/tree.js";
import type { Point } from "../../types.js";
import { columnNameOf } from "../rows/cells.js";
import { locatorOf } from "./locator.js";
import { takeNews } from "./news.js";

export interface Description {
  words: string;
  finders: Finder[] | undefined;
  names: Names;
  isPassword: boolean;
  /** Its top left corner and its middle, in its frame. */
  corner: Point;
  middle: Point;
  /** What had appeared since the step before. */
  news: News[];
}

const FIELDS = "select, textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=submit])";
const LONGEST_NAME = 60;
const MOST_ROWS_FOR_COLUMNS = 500;
const MOST_ROW_TEXTS = 10;

function rowOf(element: Element): Pick<Names, "row" | "columns" | "column"> {
  const row = element.closest(RECORDS) ?? recordsAround(element).next().value;
  if (!row || (row.textContent?.length ?? 0) >= 2000) return {};
  // A form is no row, and what was chosen in it does not name its Save.
  if (!row.matches(RECORDS) && row.querySelectorAll(FIELDS).length > 1) return {};
  const isTelling = (one: Element) =>
    !element.contains(one) &&
    !one.closest("button, option, [role=combobox]") &&
    ownTextOf(one) !== "" &&
    ownTextOf(one).length <= LONGEST_NAME;
  const parts = descendants(row).filter(isTelling).slice(0, MOST_ROW_TEXTS);
  // Headers are found by laying out the whole table.
  const hasColumns = row.matches(ROWS) && childCountOf(row.parentElement) <= MOST_ROWS_FOR_COLUMNS;
  return {
    row: parts.map(ownTextOf),
    ...(hasColumns && { columns: parts.map(columnNameOf), column: columnNameOf(element) }),
  };
}

function namesOf(element: Element): Names {
  const role = roleOf(element);
  const isField = element.matches("input, select, textarea, :read-write");
  const withContents = !isField && (element.textContent?.length ?? 0) < 2000;
  const editor = editorAt(element);
  const name = editor ? editorName(editor) : seenNameOf(element, role, nameOf(element, role, { withContents })).text;
  return {
    role,
    name: collapse(withoutGlyphs(name))
      .slice(0, 2 * LONGEST_NAME)
      .toWellFormed(),
    ...rowOf(element),
  };
}

function wordsFor(element: Element, { role, name: shown }: Names): string {
  const cut = shown.length > LONGEST_NAME ? `${shown.slice(0, LONGEST_NAME).toWellFormed()}…` : shown;
  const kind = element.matches("input[type=file]")
    ? "file input"
    : role.toLowerCase() || (cut ? "" : element.localName);
  return `${kind} ${cut && JSON.stringify(cut)}`.trim();
}

export function describe(element: Element, isAtPosition = false, typedBefore: string[] = []): Description {
  const news = window.parent === window ? takeNews(typedBefore) : [];
  const { x, y, width, height } = element.getBoundingClientRect();
  const names = namesOf(element);
  const finders = locatorOf(element, isAtPosition);
  // One of several Deletes is told by its row.
  const [row] = (finders?.length ?? 0) > 1 ? (names.row ?? []) : [];
  return {
    words: wordsFor(element, names) + (row ? ` in ${JSON.stringify(row)}` : ""),
    names,
    finders,
    isPassword: isSensitive(controlOf(element)),
    corner: { x: x + element.clientLeft, y: y + element.clientTop },
    middle: { x: x + width / 2, y: y + height / 2 },
    news,
  };
}

/** Null if the focus is in another frame. */
export function describeFocus(): Description | null {
  const focused = focusedElement() ?? document.documentElement;
  const isHere = !focused.matches("iframe, frame") && (window.parent === window || document.hasFocus());
  return isHere ? { ...describe(focused), ...(focused === document.body && { words: "" }) } : null;
}

export function describePoint({ x, y }: Point): Description {
  const hit = document.elementFromPoint(x, y) ?? document.documentElement;
  return describe(hit.closest("a, button, [role=button], label") ?? hit, true);
}
