// The chosen space's record, beside the picture.
import type { RecordSummary, Step } from "../host/protocol.js";
import { clockOf, effectsOf, kindOf, shownValue, tabNamesOf, verbOf } from "../record/words.js";
import { byId, make, setText, showKeyed } from "./dom.js";
import { ignore, type Link } from "./link.js";

const MOST_SHOWN = 300;
const NEAR_END_PIXELS = 80;

export class Timeline {
  readonly #link: Link;
  #shown: string | undefined;
  #isReading = false;
  /** Until the person scrolls up. */
  #followsEnd = true;

  constructor(link: Link) {
    this.#link = link;
    const panel = byId("record");
    panel.addEventListener(
      "scroll",
      () => (this.#followsEnd = panel.scrollHeight - panel.scrollTop - panel.clientHeight < NEAR_END_PIXELS),
    );
    new ResizeObserver(() => this.#followsEnd && panel.scrollTo(0, panel.scrollHeight)).observe(byId("timeline"));
  }

  show(summary: RecordSummary | undefined): void {
    const wanted = `${summary?.space} ${summary?.revision} ${this.#link.keepsRecord}`;
    if (wanted === this.#shown || this.#isReading || document.hidden) return;
    if (summary) return void this.#read(summary.space, wanted);
    this.#shown = wanted;
    byId("timeline").replaceChildren();
    setText(
      "record-note",
      this.#link.keepsRecord ? "What the agent does appears here." : "No record is kept (--no-history).",
    );
  }

  async #read(space: number, revision: string): Promise<void> {
    this.#isReading = true;
    const record = await this.#link.call("readRecord", { space, isFinal: false }).catch(ignore);
    this.#isReading = false;
    if (!record) return;
    this.#followsEnd ||= !this.#shown?.startsWith(`${space} `);
    this.#shown = revision;
    const steps = record.steps.slice(-MOST_SHOWN);
    const earlier = record.dropped + record.steps.length - steps.length;
    setText("record-note", earlier > 0 ? `${earlier} earlier steps are not shown.` : "");
    const tabs = tabNamesOf(record.steps);
    showKeyed(
      byId("timeline"),
      steps.map((step) => ({
        key: JSON.stringify([
          space,
          step.number,
          step.target,
          step.value,
          step.error,
          step.hasPicture,
          tabs.get(step.tab),
          effectsOf(step),
        ]),
        build: () => this.#itemFor(space, step, tabs.get(step.tab)),
      })),
    );
  }

  #itemFor(space: number, step: Step, tab: string | undefined): HTMLElement {
    const headline = make(
      "p",
      { className: "headline" },
      make("b", { className: "verb" }, verbOf(step)),
      " ",
      make("bdi", {}, step.target ?? ""),
      " ",
      make("bdi", { className: "value" }, shownValue(step)),
    );
    const story = make(
      "div",
      { className: "story" },
      headline,
      make("p", { className: "label" }, step.label ?? ""),
      make("ul", {}, ...effectsOf(step).map((told) => make("li", { className: "effect" }, told))),
      make("p", { className: "error" }, step.error?.split("\n")[0] ?? ""),
    );
    const item = make(
      "li",
      { className: `step ${kindOf(step)}` },
      make("time", {}, clockOf(step), tab ? ` · ${tab}` : ""),
      story,
    );
    const addPicture = (jpeg: string | null) =>
      jpeg &&
      item.append(make("img", { alt: `The page after step ${step.number}`, src: `data:image/jpeg;base64,${jpeg}` }));
    if (step.hasPicture) this.#link.call("readPicture", { space, step: step.number }).then(addPicture, ignore);
    return item;
  }
}
