// The order in which a grid is walked: row by row, whichever containers hold the pieces of each.
import { columnIndexOf, wholeRowsOf } from "../../model/tables.js";

export class GridOrder {
  readonly #cells = new Map<Element, Element[]>();
  readonly #pieces = new Set<Element>();
  readonly #visited = new Set<Element>();

  /** `drawn` are the element's own children. */
  childrenOf(element: Element, drawn: Node[]): Node[] {
    if (!element.hasAttribute("role")) return this.#cells.get(element) ?? drawn;
    const rows = /^(grid|treegrid|table)$/.test(element.role ?? "") ? wholeRowsOf(element) : [];
    // A grid keeps the cell with the focus when its column has been scrolled away, where it would pass for another's.
    const headed = new Set(rows.findLast(({ isHeading }) => isHeading)?.cells.map(columnIndexOf));
    const isStray = (cell: Element, { cells, isHeading }: (typeof rows)[number]) =>
      !isHeading && headed.size > 1 && cells.length > headed.size && !headed.has(columnIndexOf(cell));
    if (!rows.some((row) => row.pieces.length > 1 || row.cells.some((cell) => isStray(cell, row))))
      return this.#cells.get(element) ?? drawn;
    for (const row of rows) {
      this.#cells.set(
        row.element,
        row.cells.filter((cell) => !isStray(cell, row)),
      );
      for (const piece of row.pieces) this.#pieces.add(piece);
    }
    return [...rows.map((row) => row.element), ...drawn];
  }

  /** Whether it is a piece of a row that has had its turn. */
  isRepeat(element: Element): boolean {
    if (this.#pieces.size === 0 || !this.#pieces.has(element)) return false;
    const isFirst = this.#cells.has(element) && !this.#visited.has(element);
    this.#visited.add(element);
    return !isFirst;
  }
}
