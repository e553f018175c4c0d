// Tells the hub of each step, for the space's record and the live view. No step fails because of this, and only a failed one waits.
import { Operation, settledWithin } from "../cdp/operation.js";
import { messageOf } from "../core.js";
import type { JsonValue, News } from "../host/protocol.js";
import type { Description } from "../injected/views/step/describe.js";
import type { Point } from "../injected/types.js";
import type { Finder, Move, Replay } from "../record/replay.js";
import type { Page } from "./page.js";
import { noteFields, Secret } from "./secrets.js";
import type { Element, World } from "./world.js";

/** The call that a step records. */
export interface StepCall extends Omit<Move, "on" | "to" | "takesValue"> {
  label?: string;
  /** What it types, chooses or opens. */
  value?: unknown;
  /** The target, in case the call finds no element. */
  selector?: string;
}

export type PendingDescription = Promise<Description | undefined>;

/** A description is asked for before the input, so only a page that hangs makes it this late. */
const DESCRIPTION_WAIT_MS = 250;
const ANSWER_MS = 2000;
const MOST_TYPED = 8;
const TYPES_TEXT = /^(fill|pressSequentially|keyboard\.(type|insertText|paste))$/;
const PRESSES_KEY = /(^|\.)(press|down|up)$/;
const NAMED_KEY = /^(\w+\+)*(?!Key|Digit|Numpad)[A-Z]\w+$|^(Control|Meta|Alt)/;

/** What this script has typed in the document where it last did. The next one may repeat it. */
const typedInTab = new WeakMap<Page, { world: World | undefined; values: string[] }>();
let lastNumber = 0;
let lastCode: { number: number; page: Page } | undefined;

async function withinFrames(world: World, own: Description, operation: Operation): Promise<Description> {
  const owner = await world.frame.owner(operation);
  if (!owner) return own;
  const outer = await withinFrames(owner.world, await owner.world.call(operation, "describe", owner.serial), operation);
  const moved = ({ x, y }: Point) => ({ x: x + outer.corner.x, y: y + outer.corner.y });
  const finders = outer.finders && own.finders && [...outer.finders, { by: "frame" as const }, ...own.finders];
  return { ...own, finders, news: outer.news, corner: moved(own.corner), middle: moved(own.middle) };
}

export class StepRecorder {
  readonly #page: Page;
  readonly #news: News[] = [];
  readonly #onTarget: (target: Description) => void;
  readonly #byHand: { move: Move; on: PendingDescription | undefined }[] = [];
  readonly #hovers = new Map<number, PendingDescription>();
  #target: PendingDescription | undefined;
  #destination: PendingDescription | undefined;
  #error: string | null = null;
  #changes: Partial<Replay> = {};
  #restated: Partial<StepCall> = {};

  constructor(page: Page, onTarget: (target: Description) => void) {
    this.#page = page;
    this.#onTarget = onTarget;
  }

  #aim(target: PendingDescription): PendingDescription {
    void target.then((found) => found && this.#onTarget(found));
    return (this.#target = target);
  }

  async #ask(read: (operation: Operation) => Promise<Description | undefined>): PendingDescription {
    const description = await read(new Operation(ANSWER_MS)).catch(() => undefined);
    this.#news.push(...(description?.news ?? []));
    return description;
  }

  #takeTypedBefore(): string[] {
    const typed = typedInTab.get(this.#page);
    if (!typed || typed.world === this.#page.frames.top.openWorld) return [];
    typedInTab.delete(this.#page);
    return typed.values;
  }

  #noteTyped(value: string): void {
    const values = [...(typedInTab.get(this.#page)?.values ?? []), value].slice(-MOST_TYPED);
    typedInTab.set(this.#page, { world: this.#page.frames.top.openWorld, values });
  }

  /** Call before the input. The page answers in order, so only for a frame does the input have to wait. */
  async describe({ world, serial }: Element, isAtPosition = false): Promise<{ description: PendingDescription }> {
    const typedBefore = this.#takeTypedBefore();
    const description = this.#ask(async (operation) =>
      withinFrames(world, await world.call(operation, "describe", serial, isAtPosition, typedBefore), operation),
    );
    if (world.frame.parent) await settledWithin(description, DESCRIPTION_WAIT_MS);
    return { description };
  }

  async noteTarget(element: Element, { isDestination = false, isAtPosition = false } = {}): Promise<void> {
    const { description } = await this.describe(element, isAtPosition);
    if (isDestination) this.#destination = description;
    else void this.#aim(description);
  }

  /** A click at a point is repeated on the element that is there. */
  async noteTargetAt(call: string, point: Point, options: object): Promise<void> {
    const asking = this.#ask(async (operation) => {
      const found = await (await this.#page.frames.top.world(operation)).call(operation, "describePoint", point);
      const position = { x: Math.round(point.x - found.corner.x), y: Math.round(point.y - found.corner.y) };
      this.#changes = { call, args: [{ ...options, position }] };
      return found;
    });
    await settledWithin(this.#aim(asking), DESCRIPTION_WAIT_MS);
  }

  async noteFocusedTarget(): Promise<void> {
    const { frames } = this.#page;
    const asking = this.#ask(async (operation) => {
      const inTop = await (await frames.top.world(operation)).call(operation, "describeFocus");
      for (const frame of inTop ? [] : await frames.children(operation)) {
        const world = await frame.world(operation);
        const found = await world.call(operation, "describeFocus");
        if (found) return withinFrames(world, found, operation);
      }
      return inTop ?? undefined;
    });
    await settledWithin(this.#aim(asking), DESCRIPTION_WAIT_MS);
  }

  /** For a call that fails without throwing. */
  fail(error: string): void {
    this.#error = error;
  }

  replayAs(changes: Partial<Replay>): void {
    this.#changes = changes;
  }

  /** The call has turned out to mean these options. */
  restate(options: unknown[]): void {
    this.#restated = { value: options, args: [options] };
  }

  /** For a step that is about to leave the document. */
  collectNews(): void {
    const asking = this.#page.frames.top.openWorld?.call(new Operation(ANSWER_MS), "takeNews", this.#takeTypedBefore());
    asking?.then((news) => this.#news.push(...news)).catch(() => {});
  }

  /** One of the plain moves by which a widget has been worked. */
  byHand(move: Move, on?: PendingDescription | "target"): void {
    this.#byHand.push({ move, on: on === "target" ? this.#target : on });
  }

  /** The pointer has to rest on this element for the target to show. */
  async hoverFirst(element: Element): Promise<void> {
    if (this.#hovers.has(element.serial)) return;
    this.#hovers.set(element.serial, (await this.describe(element)).description);
  }

  async outcome(stepCall: StepCall) {
    const { call, value, args, selector } = { ...stepCall, ...this.#restated };
    const error = this.#error;
    const descriptions = [
      this.#target,
      this.#destination,
      ...this.#byHand.map(({ on }) => on),
      ...this.#hovers.values(),
    ];
    const seen: (Description | undefined)[] = [];
    if (descriptions.some(Boolean))
      await settledWithin(
        Promise.all(descriptions.map(async (one, at) => (seen[at] = await one))),
        DESCRIPTION_WAIT_MS,
      );
    const [target, destination, ...handled] = seen;
    const isKey = PRESSES_KEY.test(call) && typeof value === "string";
    const isText = typeof value === "string" && (TYPES_TEXT.test(call) || (isKey && !NAMED_KEY.test(value)));
    const isForKeyboard = call.startsWith("keyboard.");
    const finders = (at: number): Finder[] | undefined => (descriptions[at] ? seen[at]?.finders : []);
    const isLost = descriptions.some((_, at) => !finders(at)) && !isForKeyboard;
    const replay: Replay = {
      call,
      args,
      takesValue: typeof value === "string" || value instanceof Secret || undefined,
      on: isForKeyboard ? undefined : target?.finders,
      to: destination?.finders,
      names: target?.names,
      destinationNames: destination?.names,
      byHand:
        this.#byHand.length > 0
          ? this.#byHand.map(({ move }, at) => ({ ...move, on: handled[at]?.finders }))
          : undefined,
      hovers: this.#hovers.size > 0 ? handled.slice(this.#byHand.length).map((one) => one?.finders ?? []) : undefined,
      obstacle: isLost ? "no locator could be made for its element" : undefined,
      ...this.#changes,
    };
    // Text for an unknown field, or with a tab that leaves the field, may be a password.
    const isPassword =
      isText && (target === undefined || target.isPassword || (call !== "fill" && value.includes("\t")));
    if (isText && !isKey && target?.isPassword) noteFields(this.#page, [["", value.trim()]]);
    if (isText && !isKey && !isPassword && error === null) this.#noteTyped(value);
    const words = [target?.words ?? selector, destination && `to ${destination.words}`].filter(Boolean).join(" ");
    return {
      target: words || null,
      value:
        value === undefined
          ? null
          : value instanceof Secret
            ? value.toJSON()
            : typeof value === "string"
              ? value
              : JSON.stringify(value),
      isPassword,
      error,
      replay: (error === null ? replay : null) as JsonValue,
      earlierNews: this.#news,
    };
  }
}

/** `work` gets no recorder where no record is kept. */
export async function recorded<T>(
  page: Page,
  stepCall: StepCall,
  work: (step: StepRecorder | undefined) => Promise<T>,
): Promise<T> {
  const { hub } = page.browser;
  if (!hub?.ready.isKept) return work(undefined);
  const step = ++lastNumber;
  hub.tell("beginStep", {
    step,
    target: page.targetId,
    name: stepCall.call,
    label: stepCall.label,
    sought: stepCall.selector,
  });
  if (!hub.ready.history) return work(undefined);
  const recorder = new StepRecorder(page, ({ words, middle }) => {
    const point: [number, number] | null = /click|hover|check|drag|^mouse/i.test(stepCall.call)
      ? null
      : [middle.x, middle.y];
    hub.tell("aimStep", { step, target: page.targetId, words, point });
  });
  try {
    return await work(recorder);
  } catch (thrown) {
    recorder.fail(messageOf(thrown));
    throw thrown;
  } finally {
    const outcome = await recorder.outcome(stepCall);
    // The failure's own error is the one to tell.
    if (outcome.error === null) hub.tell("endStep", { step, outcome });
    else await hub.ask("endStep", { step, outcome }).catch(() => {});
  }
}

/** The options that change what a call does, and not how long it waits. */
export function replayedOptions(options: object): object[] {
  const kept = Object.entries(options).filter(
    ([name, value]) =>
      value !== undefined &&
      /^(button|clickCount|modifiers|position|force|delay|steps|(source|target)Position)$/.test(name),
  );
  return kept.length > 0 ? [Object.fromEntries(kept)] : [];
}

/** A run of calls that evaluate code is one step, so a loop of them costs nothing. The code itself is not kept. */
export function recordedCode<T>(page: Page, work: () => Promise<T>): Promise<T> {
  const goesOn = lastCode?.number === lastNumber && lastCode.page === page;
  if (!goesOn) lastCode = { number: lastNumber + 1, page };
  return (goesOn ? work() : recorded(page, { call: "evaluate" }, work)).catch((error: unknown) => {
    lastCode = undefined;
    return goesOn ? recorded(page, { call: "evaluate" }, () => Promise.reject(error)) : Promise.reject(error);
  });
}
