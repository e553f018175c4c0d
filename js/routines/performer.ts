// Does a routine's steps in the current tab, and asks the keeper's record what each has caused.
import { Operation, sleep } from "../cdp/operation.js";
import { quote } from "../core.js";
import type { Binding } from "../dialects/binding.js";
import { doOneStep } from "../dialects/page/doing.js";
import type { PageApi } from "../dialects/page/page.js";
import type { Exchange } from "../engine/history/exchanges.js";
import { exchanges } from "../engine/history/history.js";
import type { Page } from "../engine/page.js";
import { isWrite } from "../engine/way-out.js";
import { settle } from "../engine/settling.js";
import type { Step } from "../host/protocol.js";
import { currentPage } from "../sdk/context.js";
import type { Place } from "./ledger.js";
import { fitsPath, fitsText, fitsWrite, holdsValue, type Shortfall, shortfallOf, writesIn } from "./outcomes.js";
import { type Routine, RoutineError, type RoutineStep, type Values } from "./routine.js";
import { stepWith } from "./templates.js";

const ANSWER_MS = 30_000;
/** How long a page that is at rest gets to show what is missing. */
const LATE_MS = 3000;

/** What the keeper has seen since a step began. */
export interface Seen {
  steps: Step[];
  /** Why it may not have seen all. */
  doubt: string | undefined;
}

export class Performer {
  readonly #routine: Routine;
  readonly #print: (text: string) => unknown;
  readonly #page: PageApi;
  readonly #binding: Binding;
  #space: number | undefined;

  constructor(routine: Routine, print: (text: string) => unknown) {
    this.#routine = routine;
    this.#print = print;
    ({ page: this.#page, binding: this.#binding } = currentPage());
    const { isKept, history } = this.#hub.ready;
    if (!isKept || !history)
      throw new RoutineError("repeat checks each step by the record, and there is none under --once or --no-history");
  }

  get #browser() {
    return this.#binding.driver.browser;
  }

  get #hub() {
    return this.#browser.needHub("a routine");
  }

  #tab(): Promise<Page> {
    return this.#browser.currentPage(this.#browser.usualOperation());
  }

  /** Where and when a step that begins now does so. */
  async place(): Promise<Pick<Place, "space" | "tab" | "since">> {
    const { targetId: tab } = await this.#tab();
    this.#space ??= (await this.#browser.spaces.selected())?.id as number;
    const space = this.#space;
    const [, since] = await this.#hub.ask("recentSteps", { space, since: Number.MAX_SAFE_INTEGER });
    return { space, tab, since };
  }

  /** Returns whether it has also done the next step. */
  async do(at: number, values: Values): Promise<boolean> {
    const { steps, site } = this.#routine;
    const [step, ...later] = steps.slice(at, at + 2).map((one) => stepWith(one.step, site, values));
    const { text, hasAccepted } = await doOneStep(this.#page, this.#binding, step as RoutineStep["step"], later);
    if (text !== undefined) this.#print(text);
    return hasAccepted === true;
  }

  async #stepsSince({ space, since }: Place): Promise<Step[]> {
    const { targetId: target } = await this.#tab();
    return (await this.#hub.ask("recentSteps", { space, target, since }))[0];
  }

  /** A wait of the tab's own knows only of the writes that follow directly from an action. */
  async #unfinished({ step }: Place, tab?: string): Promise<string | null> {
    const page = tab === undefined ? await this.#tab() : this.#browser.page(tab);
    const sends = this.#routine.steps[step]?.sends ?? [];
    const isOut = ({ sent: { request }, response, ending }: Exchange) =>
      !response && !ending && sends.some((write) => fitsWrite(write, request));
    for (const time = new Operation(ANSWER_MS); ; await sleep(50)) {
      const cause = await settle(page, ANSWER_MS);
      const isWriting =
        !cause && sends.length > 0 && (await exchanges(page, false, new Operation(ANSWER_MS))).some(isOut);
      if (!isWriting) return cause;
      if (time.left <= 0) return "its write has no answer";
    }
  }

  async #hasOpenWrite(): Promise<boolean> {
    const all = await exchanges(await this.#tab(), false, new Operation(ANSWER_MS));
    return all.some(({ sent, response, ending }) => !response && !ending && isWrite(sent.request.method));
  }

  async seenSince(place: Place): Promise<Seen> {
    const isThere = (await this.#browser.listTabs()).some(({ targetId }) => targetId === place.tab);
    if (!isThere || place.space !== (await this.place()).space) return { steps: [], doubt: "its tab has gone" };
    const unfinished = await this.#unfinished(place, place.tab);
    const steps = await this.#stepsSince(place);
    const hasGap = steps.some(({ call }) => /^(crash|restore|takeOver|handOff|giveBack)$/.test(call));
    return { steps, doubt: unfinished ?? (hasGap ? "the record has a gap since" : undefined) };
  }

  async lines(): Promise<string[]> {
    return (
      await this.#page
        .locator("body")
        .innerText({ timeout: LATE_MS })
        .catch(() => "")
    ).split(/[\n\t]/);
  }

  /** A message that says the same as the one before it is no news. */
  async #isOnPage(pattern: string, values: string[]): Promise<boolean> {
    return (await this.lines()).some((line) => fitsText(pattern, line, values));
  }

  /** Whether the step's write has no message of its own, and leaves the tab where it is. */
  async isMute({ sends, shows, reaches }: RoutineStep): Promise<boolean> {
    return (
      sends.length > 0 && shows.length === 0 && (reaches === undefined || fitsPath(reaches, await this.#page.url()))
    );
  }

  /** What is wrong with the outcome of a step that began at `place`. */
  async check(place: Place, given: Values): Promise<Shortfall | undefined> {
    const { repeats } = this.#routine.steps[place.step] as RoutineStep;
    const shortfall = await this.#checkEffects(place, given);
    return shortfall || repeats === undefined ? shortfall : this.#checkShown(given[repeats] ?? "");
  }

  async #checkShown(value: string): Promise<Shortfall | undefined> {
    for (const late = new Operation(LATE_MS); !holdsValue(await this.lines(), value); await sleep(50))
      if (late.left <= 0) return { words: `${quote(value)} is not on the page after its write`, isFinal: true };
    return undefined;
  }

  async #checkEffects(place: Place, given: Values): Promise<Shortfall | undefined> {
    const outcome = this.#routine.steps[place.step] as RoutineStep;
    const values = Object.values(given);
    const shown: string[] = [];
    for (let late: Operation | undefined; ;) {
      const steps = await this.#stepsSince(place);
      const shows = outcome.shows.filter((text) => !shown.includes(text));
      const url = outcome.reaches === undefined ? "" : await this.#page.url();
      const shortfall = shortfallOf({ ...outcome, shows }, steps, url, values);
      if (shortfall ? shortfall.isFinal : outcome.sends.length > 0) return shortfall;
      const unfinished = await this.#unfinished(place);
      if (unfinished && (shortfall || (await this.#hasOpenWrite())))
        return { words: `its outcome is not known yet: ${unfinished}`, isFinal: false };
      if (!shortfall) return undefined;
      const hasAnswer = (some: Step[]) =>
        writesIn(some).some((sent) => outcome.sends.some((write) => fitsWrite(write, sent)));
      // The answer has come during that wait, and the page gets its time anew.
      if (!hasAnswer(steps) && hasAnswer(await this.#stepsSince(place))) {
        late = undefined;
        continue;
      }
      const isNewPage = steps.some(({ caused }) => caused.some(({ fact }) => fact.kind === "page"));
      late ??= new Operation(LATE_MS);
      const mayBeOld = isNewPage || (late.left <= 0 && !shortfall.hasOtherMessage);
      if (shortfall.unshown !== undefined && mayBeOld && (await this.#isOnPage(shortfall.unshown, values)))
        shown.push(shortfall.unshown);
      else if (late.left <= 0) return shortfall;
      else await sleep(50);
    }
  }

  look(maxTokens?: number): Promise<string> {
    return this.#page.look({ maxTokens }).catch(() => "");
  }
}
