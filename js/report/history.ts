const KEPT = 100;

/** The latest entries, at a constant cost for each. */
export class History<T extends object> {
  readonly #entries: T[] = [];
  #next = 0;

  add(entry: T): void {
    this.#entries[this.#next] = entry;
    this.#next = this.#next === KEPT - 1 ? 0 : this.#next + 1;
  }

  /** Copies, oldest first. */
  list(): T[] {
    const ordered = [...this.#entries.slice(this.#next), ...this.#entries.slice(0, this.#next)];
    return ordered.map((entry) => Object.assign({}, entry));
  }
}
