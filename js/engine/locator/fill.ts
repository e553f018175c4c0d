// `fill` and `pressSequentially`: put text into a field, and end by reading it.
import { type Operation, sleep } from "../../cdp/operation.js";
import { expectString, notify, quote } from "../../core.js";
import { ISO_DATE } from "../../injected/model/spelling.js";
import type { Contents, OpenField } from "../../injected/types.js";
import type { Move } from "../../record/replay.js";
import { fillCodeEditor } from "../editors/passages.js";
import { editCell } from "../grids/cell-editing.js";
import { gesture } from "../input/gesture.js";
import { chordOf, keyFor } from "../input/keyboard.js";
import { expectNoMask, noteFields, Secret, typeSecret } from "../secrets.js";
import { pickDate } from "../widgets/calendar.js";
import { Hands } from "../widgets/hands.js";
import { setRange } from "../widgets/range.js";
import { hasGained, holdsValue, isSameValue } from "../widgets/same-value.js";
import { setSegments, typeIntoParts } from "../widgets/segments.js";
import type { Element, World } from "../world.js";
import { act, actionablePoint, type Check, passOn, refuse, type Shortcut, type Subject } from "./act.js";
import { type FieldOptions, type KeyOptions, needsOfKeys, whenUsable, withKeyboard } from "./keys.js";
import { DEAF, type Hearing, hearingOfFocused } from "./listeners.js";
import { didNotTake, readPatiently, unlessGone, verifies } from "./read-back.js";

export type FillOptions = FieldOptions & {
  /** False adds to the text that is there. */
  clearFirst?: boolean;
};

/** How a library that knows only native fields does the same. */
const KEY_BY_KEY: Move[] = [{ call: "clear" }, { call: "pressSequentially", takesValue: true }];
const INTO_CODE_EDITOR: Move[] = [
  { call: "click" },
  { call: "keyboard.press", args: ["ControlOrMeta+a"] },
  { call: "keyboard.insertText", takesValue: true },
];
const LONGEST_SHOWN = 80;
/** A line break or a tab, as a key, would submit or leave the field. */
const MASKABLE = /^[^\p{Cc}]{1,64}$/u;
const DATE = /^\d{1,4}[-/.]\d{1,2}\b(?!\d).*\d\d|^\d{4}-\d\d$|\b\p{L}{3,9} \d{1,2}, \d{4}$/u;
/** A mask moves the caret a moment after the focus has come. */
const CARET_MS = 30;

function wordsFor({ text, isSecret, boxes = [] }: Contents): string {
  const all = [...(text + boxes.join(""))];
  if (all.length === 0) return "nothing";
  if (isSecret) return `${all.length} characters`;
  const start = quote([text, ...boxes].join(" ").trimEnd().slice(0, LONGEST_SHOWN));
  return all.length > LONGEST_SHOWN ? `${all.length} characters that begin with ${start}` : start;
}

async function fillSecret(subject: Subject, secret: Secret, options: FieldOptions): Promise<void> {
  const { page, operation, lenient } = subject;
  const isVerified = verifies(options);
  const open: Check<OpenField> = ({ world, serial }, bounded) =>
    world.call(bounded, "openField", serial, "0", true, lenient);
  await act(subject, "fill", whenUsable(subject, options, open), async ({ serial, way, isEditor }, { world }) => {
    if (way !== "type" || isEditor) throw refuse("fill", subject, "a secret goes only into an input or a textarea");
    const read = (bounded: Operation) => world.call(bounded, "keepsSecret", serial);
    const work = async (bounded: Operation) => {
      await world.call(bounded, "watchSecret", serial);
      await typeSecret(page, world, secret, bounded);
    };
    const isKept = await gesture(page, operation, { ...options, world }, work, async (bounded) => {
      await world.call(bounded, "closeField", serial);
      await world.awaitFrames(1, bounded);
      return read(bounded);
    });
    if (isVerified && isKept === false && (await readPatiently(subject, read, Boolean)) === false)
      throw didNotTake("fill", subject, `the page has dropped or changed the text of ${secret.toJSON()}`);
    return passOn(undefined);
  });
}

export async function fill(subject: Subject, value: string | Secret, options: FillOptions): Promise<void> {
  if (value instanceof Secret) return fillSecret(subject, value, options);
  await expectNoMask(subject.page, expectString("value", value), subject.operation);
  verifies(options);
  const opening = [value, options.clearFirst !== false, subject.lenient] as const;
  const open: Check<OpenField> = ({ world, serial }, bounded) => world.call(bounded, "openField", serial, ...opening);
  const shortcut: Shortcut<OpenField> = (world, search, bounded) =>
    world.call(bounded, "findAndOpen", search, needsOfKeys(subject, options), ...opening);
  const perform = async (field: OpenField, element: Element) => {
    const { way, serial } = field;
    const { world } = element;
    if (serial !== element.serial) await subject.step?.noteTarget({ world, serial });
    if (way === "calendar") return pickDate(new Hands(subject, world, options), serial, value, "it is not editable");
    if (way === "codeEditor")
      for (const move of INTO_CODE_EDITOR) subject.step?.byHand(move, move.call === "click" ? "target" : undefined);
    if (way === "range" || way === "approach") subject.step?.byHand({ call: "slideTo", takesValue: true }, "target");
    if (way === "range") await setRange(new Hands({ ...subject, step: undefined }, world, options), serial, value);
    else if (way === "segments") await setSegments(new Hands(subject, world, options), serial, value);
    else if (way === "codeEditor")
      await fillCodeEditor(subject, { world, serial }, value, options.clearFirst !== false);
    else if (way === "cell")
      await editCell(subject, element, value, async (editor) => {
        const opened = await open(editor, subject.operation);
        if (!("value" in opened)) throw refuse("fill", subject, "refusal" in opened ? opened.refusal : opened.waiting);
        await new Filling({ ...subject, step: undefined }, world, opened.value, value, options).run(open);
      });
    else await new Filling(subject, world, field, value, options).run(open);
    return passOn(undefined);
  };
  await act(subject, "fill", whenUsable(subject, options, open), perform, shortcut);
}

/** One text on its way into a field that is open. */
class Filling {
  readonly #subject: Subject;
  readonly #element: Element;
  readonly #field: OpenField;
  readonly #value: string;
  readonly #options: FillOptions;
  readonly #clearsFirst: boolean;
  /** It is an input or a textarea that takes typed text. */
  readonly #isTyped: boolean;
  /** Asked while the text goes in, so that a plain field does not wait for it. */
  readonly #hearing: Promise<Hearing>;
  #hasHadKeys = false;
  #hasLeftCalendar = false;
  #before: Contents | null = null;
  /** Null once the field has left the page. */
  #held: Contents | null = null;

  constructor(subject: Subject, world: World, field: OpenField, value: string, options: FillOptions) {
    this.#subject = subject;
    this.#element = { world, serial: field.serial };
    this.#field = field;
    this.#value = field.respelled ?? value;
    this.#options = options;
    this.#clearsFirst = options.clearFirst !== false;
    this.#isTyped = field.way === "type" && !field.isEditor;
    // Where the page has gone or the time is up, the input itself says so.
    this.#hearing = this.#isTyped
      ? hearingOfFocused(world, subject.operation).catch(() => DEAF)
      : Promise.resolve(DEAF);
  }

  readonly #read = (operation: Operation) => this.#element.world.call(operation, "readContents", this.#element.serial);

  readonly #isRight = (held: Contents | null): boolean => {
    if (!held) return true;
    return this.#before && !this.#clearsFirst
      ? hasGained(this.#before, held, this.#value)
      : holdsValue(held, this.#value);
  };

  async run(open: Check<OpenField>): Promise<void> {
    const subject = this.#subject;
    const { isEditor, way } = this.#field;
    if (isEditor || !this.#clearsFirst) this.#before = await this.#read(subject.operation);
    await this.#enter();
    await (isEditor ? this.#retryAfterClick(open) : this.#retryByKeys());
    // Some editors copy their text to the form only when a key comes up.
    if (isEditor && way === "type" && this.#held)
      await this.#send((bounded) => subject.page.keyboard.press(chordOf("Shift"), 0, bounded));
    if ((await this.#leave()) && (await this.#retryByKeys())) await this.#leave();
    await this.#retryByCalendar();
    if (this.#held?.isSecret) noteFields(subject.page, [["", this.#value]]);
    if (!this.#held || this.#isRight(this.#held)) return;
    const held = verifies(this.#options) ? await readPatiently(subject, this.#read, this.#isRight) : undefined;
    if (held && this.#isRight(held)) return this.#send(async () => {});
    // Text that was cut stays cut, though the page has gone on with it.
    if (held === null || (held === undefined && verifies(this.#options) && this.#held.text === "")) return;
    const words = `holds ${wordsFor(held ?? this.#held)}, which is not the text that was given. The field may have a length limit or a mask`;
    if (verifies(this.#options)) throw didNotTake("fill", subject, `it ${words}`);
    notify(`after fill, ${subject.chain.name} ${words}`);
  }

  async #lacksKeys(): Promise<boolean> {
    return !this.#hasHadKeys && MASKABLE.test(this.#value) && (await this.#hearing).needsKeys;
  }

  /** Gives input, and reads the field once the page has reacted. A page gets no `change` for wrong text, which it might send. */
  async #send(work: (operation: Operation) => Promise<unknown>): Promise<void> {
    const { page, operation } = this.#subject;
    const { world, serial } = this.#element;
    this.#held = null;
    await gesture(page, operation, { ...this.#options, world }, work, async (bounded) => {
      this.#held = await this.#read(bounded);
      if (!this.#held || this.#held.isReused || (await this.#lacksKeys())) return;
      const isClosed = this.#field.way !== "type" || this.#isRight(this.#held) || !verifies(this.#options);
      // The page takes its calls in order.
      await Promise.all([
        isClosed && this.#field.way === "type" && world.call(bounded, "closeField", serial),
        this.#field.isEditor ? world.awaitFrames(1, bounded) : world.awaitReaction(1, bounded),
      ]);
      this.#held = await this.#read(bounded);
      if (!isClosed && this.#isRight(this.#held)) await world.call(bounded, "closeField", serial);
    });
  }

  #enter(): Promise<void> {
    const { world, serial } = this.#element;
    const { way, breaks } = this.#field;
    const { keyboard } = this.#subject.page;
    return this.#send(async (bounded) => {
      if (!this.#clearsFirst && (await this.#lacksKeys())) {
        this.#hasHadKeys = true;
        return this.#subject.page.keyboard.type(this.#value, 0, bounded);
      }
      if (way === "set") return world.call(bounded, "setValue", serial, this.#value);
      if (way === "approach") return slideByLastStep(this.#subject, this.#element, this.#value, bounded);
      const hasLines = way === "type" && /\S\s*\n\s*\S/.test(this.#value);
      if (hasLines && breaks === "paste") return keyboard.paste(this.#value, null, bounded);
      if (hasLines && breaks === "keys") return keyboard.insertLines(this.#value.split(/\r?\n/), bounded);
      await typeInto(this.#subject, world, way, this.#value, this.#clearsFirst, bounded);
      return this.#releaseLastKey(bounded);
    });
  }

  /** A search may start only when a key comes up. */
  async #releaseLastKey(operation: Operation): Promise<void> {
    const last = /[^\p{C}]$/u.exec(this.#value)?.[0];
    const { needsKeys, mayHearRelease } = await this.#hearing;
    if (last && mayHearRelease && !needsKeys) await this.#subject.page.keyboard.set(keyFor(last), false, operation);
  }

  async #retryAfterClick(open: Check<OpenField>): Promise<void> {
    const isUnchanged = () => this.#held?.text === this.#before?.text && !this.#isRight(this.#held);
    if (!isUnchanged()) return;
    await activate(this.#subject, this.#element);
    if ("value" in (await open(this.#element, this.#subject.operation))) await this.#enter();
    if (isUnchanged())
      throw refuse("fill", this.#subject, "the editor did not accept the text. Click it, and use the keyboard");
  }

  /** For a mask that takes one key at a time, and for a code with a box for each part. False if it cannot help. */
  async #retryByKeys(): Promise<boolean> {
    const { page, step } = this.#subject;
    const { world, serial } = this.#element;
    const [held, value] = [this.#held, this.#value];
    const mayHelp = (held?.mayWantKeys || held?.hasAdvanced) && this.#field.way === "type" && this.#clearsFirst;
    if (!held || held.isReused || page.dialog || this.#hasHadKeys || !MASKABLE.test(value)) return false;
    if (!(await this.#lacksKeys()) && (!mayHelp || this.#isRight(held))) return false;
    this.#hasHadKeys = true;
    for (const move of KEY_BY_KEY) step?.byHand(move, "target");
    await this.#send(async (bounded) => {
      await world.call(bounded, "selectText", serial);
      await page.keyboard.press(chordOf("Backspace"), 0, bounded);
      await world.call(bounded, "caretToFirstGap", serial);
      if (!held.hasAdvanced) return page.keyboard.type(value, 0, bounded);
      await world.call(bounded, "selectText", serial);
      for (const character of value) {
        // What is left over must not go into the field after the last box.
        if (!(await this.#read(bounded))?.isInBoxes) return;
        await page.keyboard.type(character, 0, bounded);
        await world.awaitFrames(1, bounded);
      }
    });
    const [start = 0, end = 0] = this.#held?.selection ?? [];
    if (DATE.test(value) && end > start && !this.#isRight(this.#held) && !this.#isRight(held))
      await this.#send((bounded) => typeIntoParts(page, this.#element, value, bounded));
    // A picker that rewrites its field after each key takes only the whole text.
    if (this.#isRight(held) && !this.#isRight(this.#held))
      await this.#send(async (bounded) => {
        await world.call(bounded, "selectText", serial);
        await page.keyboard.insert(value, bounded);
        await page.keyboard.press(chordOf("End"), 0, bounded);
      });
    return true;
  }

  /** A picker that wants Enter puts its old date back when it is left, and Enter might send the form. */
  async #retryByCalendar(): Promise<void> {
    const [subject, { world, serial }] = [this.#subject, this.#element];
    const mayHelp = this.#hasLeftCalendar && subject.lenient && verifies(this.#options) && ISO_DATE.test(this.#value);
    if (!mayHelp || this.#isRight(this.#held)) return;
    await pickDate(new Hands(subject, world, this.#options), serial, this.#value, "it drops a typed date");
    this.#held = await this.#read(subject.operation);
  }

  /** A page may decide only when the field is left. Returns whether it was left, and has the focus again. */
  async #leave(): Promise<boolean> {
    const { page, operation } = this.#subject;
    const { world, serial } = this.#element;
    const [held, value] = [this.#held, this.#value];
    if (!held || held.isReused || !this.#isTyped || page.dialog || world.isGone) return false;
    const { hearsLeaving, hearsTyping, mayHearLeaving } = await this.#hearing;
    const isDate = DATE.test(value);
    const isChecked =
      (hearsLeaving || (held.isNumber === true && mayHearLeaving)) && verifies(this.#options) && this.#isRight(held);
    if (!isDate && !isChecked) return false;
    // A script that hears the typing may be about to suggest something, unless it formats a number.
    const isFormatted =
      held.isNumber || (/^\P{L}+$/u.test(value) && held.text !== value && isSameValue(held.text, value));
    let outcome = "stayed";
    const leave = async (bounded: Operation) => {
      if (isDate) await world.awaitFrames(3, bounded);
      outcome = await world.call(bounded, "leaveField", serial, isDate, isChecked && (!hearsTyping || isFormatted));
      if (outcome !== "needsTab") return;
      await page.keyboard.press(chordOf("Tab"), 0, bounded);
      outcome = "forNow";
    };
    await gesture(
      page,
      operation,
      { ...this.#options, world },
      (bounded) => unlessGone(leave(bounded)),
      async (bounded) => {
        if (outcome !== "stayed") await world.awaitFrames(2, bounded);
        if (outcome === "forNow") await world.call(bounded, "returnToField", serial);
        this.#held = await this.#read(bounded);
      },
    );
    this.#hasLeftCalendar ||= isDate && outcome !== "stayed";
    return outcome === "forNow";
  }
}

export function pressSequentially(subject: Subject, text: string | Secret, options: KeyOptions): Promise<void> {
  if (text instanceof Secret) return fillSecret(subject, text, options);
  const { page, operation } = subject;
  const isVerified = verifies(options);
  // Enter may send the text and Tab leaves it, so each run of text is read before the key that ends it.
  const runs = expectString("text", text).split(/([\r\n\t]+)/);
  return withKeyboard(subject, options, async (world) => {
    let typed: { serial: number; before: Contents; text: string } | undefined;
    const read = async (bounded: Operation) => (typed ? world.call(bounded, "readContents", typed.serial) : null);
    const isRight = (held: Contents | null) => !typed || !held || hasGained(typed.before, held, typed.text);
    const expectTaken = async (held: Contents | null | undefined, more = "") => {
      const last = held && !isRight(held) ? await readPatiently(subject, read, isRight) : undefined;
      if (last && !isRight(last))
        throw didNotTake(
          "type into",
          subject,
          `it holds ${wordsFor(last)}, which is not what was typed${more}. If it has a mask, fill() may work`,
        );
    };
    const readLater = async (bounded: Operation) => {
      await (typed ? world.awaitFrames(1, bounded) : world.call(bounded, "isPresent"));
      return read(bounded);
    };
    const work = async (bounded: Operation) => {
      for (const [at, run] of runs.entries()) {
        if (run === "") continue;
        const isText = at % 2 === 0;
        if (!isText && typed) await expectTaken(await unlessGone(readLater(bounded)), ", so no later key was pressed");
        const focused = isText ? await unlessGone(world.call(bounded, "readFocused")) : null;
        // Only a field that holds something can be a mask with empty places.
        if (at === 0 && focused?.before.text && MASKABLE.test(run)) await sleep(CARET_MS);
        typed = focused && isVerified ? { ...focused, text: run } : undefined;
        await page.keyboard.type(run, options.delay ?? 0, bounded);
      }
    };
    await expectTaken(await gesture(page, operation, { ...options, world }, work, readLater));
  });
}

async function slideByLastStep(subject: Subject, { world, serial }: Element, value: string, operation: Operation) {
  const key = await world.call(operation, "approachValue", serial, value);
  if (!key) return;
  await world.awaitFrames(2, operation);
  await subject.page.keyboard.press(chordOf(key), 0, operation);
  await world.awaitFrames(2, operation);
  // An app that has not followed the input goes on from its own value.
  const { now } = await world.call(operation, "readRange", serial);
  if (now !== Number(value)) await setRange(new Hands({ ...subject, step: undefined }, world, {}), serial, value);
}

async function typeInto(
  { page }: Subject,
  world: World,
  way: OpenField["way"],
  value: string,
  clearFirst: boolean,
  operation: Operation,
): Promise<void> {
  const { keyboard } = page;
  if (way !== "type") {
    // An editor takes in its new focus and selection a moment later.
    await world.awaitFrames(2, operation);
    if (clearFirst) await keyboard.press(chordOf("ControlOrMeta+a"), 0, operation);
  }
  if (clearFirst && (value === "" || way === "richEditor"))
    await keyboard.press(chordOf(way === "type" ? "Delete" : "Backspace"), 0, operation);
  if (value !== "") await keyboard.insert(value, operation);
  if (way !== "type") await world.awaitFrames(2, operation);
}

/** Some editors take text only after a press of the mouse. */
async function activate(subject: Subject, editor: Element): Promise<void> {
  const { page, operation } = subject;
  const point = await actionablePoint(editor, { still: true, uncovered: true }, operation);
  if (!("value" in point) || !(await editor.world.call(operation, "isSafeToActivate", editor.serial)))
    throw refuse(
      "fill",
      subject,
      "it takes no text until it is clicked, and fill cannot safely activate it. Click it, and use the keyboard",
    );
  await gesture(page, operation, {}, (bounded) => page.mouse.click(point.value, {}, bounded));
}
