// The popups of a round's Pages that the script has not used. They are named at the end of its output.
import { describeUnhandled, setOutputFooter } from "../../core.js";
import type { PageRecord } from "../../host/protocol.js";

export class UnhandledPages {
  readonly #pages = new Map<string, { popup: PageRecord; openerLabel: string }>();
  /** Of the Pages that the script has used. */
  readonly #labels = new Map<string, string | null>();

  add(popup: PageRecord, opener: string): void {
    const openerLabel = this.#labels.get(opener);
    if (!openerLabel || !popup.label || this.#labels.has(popup.targetId)) return;
    this.#pages.set(popup.targetId, { popup, openerLabel });
    this.#publish();
  }

  markUsed(targetId: string, label: string | null): void {
    this.#labels.set(targetId, label);
    if (this.#pages.delete(targetId)) this.#publish();
  }

  forgetSpace(spaceId: number): void {
    for (const { popup } of this.#pages.values()) if (popup.spaceId === spaceId) this.markUsed(popup.targetId, null);
  }

  openedBy(spaceId: number, label: string | null): PageRecord[] {
    return [...this.#pages.values()]
      .filter(({ popup, openerLabel }) => popup.spaceId === spaceId && openerLabel === label)
      .map(({ popup }) => popup);
  }

  #publish(): void {
    setOutputFooter(
      describeUnhandled([...this.#pages.values()].map(({ popup, openerLabel }) => ({ ...popup, openerLabel }))),
    );
  }
}
