import { type Operation, sleep } from "../../cdp/operation.js";
import { expectString, notify, quote } from "../../core.js";
import type { Contents, OpenField } from "../../injected/types.js";
import { gesture, type GestureOptions } from "../input/gesture.js";
import { chordOf } from "../input/keyboard.js";
import { notePasswords, Secret, typeSecret } from "../secrets.js";
import { checkUploads, putFiles, type Upload } from "../uploads.js";
import { Hands } from "../widgets/hands.js";
import { isReformatOf } from "../widgets/masks.js";
import { setRange } from "../widgets/range.js";
import { setSegments } from "../widgets/segments.js";
import type { Element, World } from "../world.js";
import { act, actionablePoint, type Check, passOn, refuse, type Subject } from "./act.js";
import type { Move } from "../../record/replay.js";

export interface FieldOptions extends GestureOptions {
  /** Do not wait for the element to be enabled and uncovered. */
  force?: boolean;
}
export type FillOptions = FieldOptions & {
  /** False adds to the text that is there. */
  clearFirst?: boolean;
};
export type KeyOptions = FieldOptions & {
  /** The time between a key's press and its release. */
  delay?: number;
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

/** Keys need no line of sight, so the element may be moving, or under a popup. A modal does keep them out. */
function whenUsable<T>({ lenient }: Subject, options: FieldOptions, next: Check<T>): Check<T> {
  return async (element, operation) => {
    const usable = await actionablePoint(
      element,
      { enabled: true, notUnder: lenient ? "dialog" : "layer", force: Boolean(options.force) },
      operation,
    );
    return "value" in usable ? next(element, operation) : usable;
  };
}

export async function focus(subject: Subject): Promise<void> {
  await act(
    subject,
    "focus",
    ({ world, serial }, operation) => world.call(operation, "takeFocus", serial, subject.lenient),
    passOn,
  );
}

export async function selectText(subject: Subject): Promise<void> {
  const check = whenUsable(subject, { force: true }, () => passOn(null));
  await act(subject, "select the text of", check, async (_, { world, serial }) =>
    passOn(await world.call(subject.operation, "selectAll", serial)),
  );
}

async function fillSecret(subject: Subject, secret: Secret, options: FieldOptions): Promise<void> {
  const { page, operation, lenient } = subject;
  const open: Check<OpenField> = ({ world, serial }, bounded) =>
    world.call(bounded, "openField", serial, "0", true, lenient);
  await act(subject, "fill", whenUsable(subject, options, open), async ({ serial, way, isEditor }, { world }) => {
    if (way !== "type" || isEditor) throw refuse("fill", subject, "a secret goes only into an input or a textarea");
    const work = (bounded: Operation) => typeSecret(page, world, secret, bounded);
    const close = (bounded: Operation) => world.call(bounded, "closeField", serial, true);
    return passOn(await gesture(page, operation, { ...options, world }, work, close));
  });
}

export async function fill(subject: Subject, value: string | Secret, options: FillOptions): Promise<void> {
  if (value instanceof Secret) return fillSecret(subject, value, options);
  const { page, operation, lenient, chain } = subject;
  const clearFirst = options.clearFirst !== false;
  expectString("value", value);
  const isRight = ({ text }: Contents) =>
    holdsText(text, value, clearFirst) || (clearFirst && isReformatOf(text, value));
  const open: Check<OpenField> = ({ world, serial }, bounded) =>
    world.call(bounded, "openField", serial, value, clearFirst, lenient);
  const enter = ({ serial, way }: OpenField, world: World) => {
    const work = (bounded: Operation) =>
      way === "set"
        ? world.call(bounded, "setValue", serial, value)
        : way === "approach"
          ? slideByLastStep(subject, { world, serial }, value, bounded)
          : typeInto(subject, world, way, value, clearFirst, bounded);
    return gesture(page, operation, { ...options, world }, work, (bounded) =>
      world.call(bounded, "closeField", serial, way === "type"),
    );
  };
  const fillEditor = async (field: OpenField, world: World) => {
    const before = await world.call(operation, "closeField", field.serial, false);
    const after = await enter(field, world);
    if (!before || !after || after.text !== before.text || holdsText(after.text, value, clearFirst)) return after;
    await activate(subject, { world, serial: field.serial });
    const reopened = await open({ world, serial: field.serial }, operation);
    const last = "value" in reopened ? await enter(reopened.value, world) : after;
    if (last?.text === before.text)
      throw refuse("fill", subject, "the editor did not accept the text. Click it, and use the keyboard");
    return last;
  };
  const fillInput = async (field: OpenField, world: World) => {
    const element = { world, serial: field.serial };
    const first = await enter(field, world);
    const wantsKeys =
      first?.mayWantKeys && field.way === "type" && clearFirst && !isRight(first) && MASKABLE.test(value);
    if (wantsKeys) for (const move of KEY_BY_KEY) subject.step?.byHand(move, "target");
    const last = wantsKeys ? await retypeByKeys(subject, element, value, options) : first;
    if (last && field.way === "type" && DATE.test(value)) await leaveCalendar(subject, element, options);
    return last;
  };
  const contents = await act(subject, "fill", whenUsable(subject, options, open), async (field, element) => {
    const { way, serial, isEditor } = field;
    const { world } = element;
    if (serial !== element.serial) await subject.step?.aim({ world, serial });
    if (way === "codeEditor")
      for (const move of INTO_CODE_EDITOR) subject.step?.byHand(move, move.call === "click" ? "target" : undefined);
    if (way === "range" || way === "approach") subject.step?.byHand({ call: "slideTo", takesValue: true }, "target");
    if (way !== "range" && way !== "segments") return passOn(await (isEditor ? fillEditor : fillInput)(field, world));
    await (way === "range" ? setRange : setSegments)(
      new Hands(way === "range" ? { ...subject, step: undefined } : subject, world, options),
      serial,
      value,
    );
    return passOn(null);
  });
  if (contents?.isSecret) notePasswords(page, [contents.text]);
  if (!contents || isRight(contents)) return;
  const shown = contents.isSecret
    ? `${[...contents.text].length} characters`
    : quote(contents.text.slice(0, LONGEST_SHOWN));
  notify(
    `after fill, ${chain.name} holds ${shown}, which is not the text that was given. The field may have a length limit or a mask`,
  );
}

async function slideByLastStep({ page }: Subject, { world, serial }: Element, value: string, operation: Operation) {
  const key = await world.call(operation, "approachValue", serial, value);
  if (!key) return;
  await world.awaitFrames(2, operation);
  await page.keyboard.press(chordOf(key), 0, operation);
  await world.awaitFrames(2, operation);
}

/** For a mask that takes one key at a time. */
function retypeByKeys({ page, operation }: Subject, { world, serial }: Element, value: string, options: FillOptions) {
  const work = async (bounded: Operation) => {
    await world.call(bounded, "selectText", serial);
    await page.keyboard.press(chordOf("Backspace"), 0, bounded);
    await world.call(bounded, "caretToFirstGap", serial);
    await page.keyboard.type(value, 0, bounded);
  };
  return gesture(page, operation, { ...options, world }, work, (bounded) =>
    world.call(bounded, "closeField", serial, true),
  );
}

function leaveCalendar({ page, operation }: Subject, { world, serial }: Element, options: FillOptions) {
  return gesture(page, operation, { ...options, world }, async (bounded) => {
    await world.awaitFrames(3, bounded);
    await world.call(bounded, "leaveIfCalendarIsOpen", serial);
  });
}

function holdsText(text: string, value: string, isWhole: boolean): boolean {
  const plain = (some: string) => some.replace(/[\s\u200b\ufeff]+/g, " ").trim();
  return isWhole ? plain(text) === plain(value) : plain(text).endsWith(plain(value));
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
    if (clearFirst || way === "codeEditor")
      await keyboard.press(chordOf(clearFirst ? "ControlOrMeta+a" : "ControlOrMeta+End"), 0, operation);
  }
  if (clearFirst && (value === "" || way === "richEditor"))
    await keyboard.press(chordOf(way === "type" ? "Delete" : "Backspace"), 0, operation);
  // Typed code would be indented and get closing brackets.
  if (value !== "")
    await (way === "codeEditor" ? keyboard.paste(value, null, operation) : keyboard.insert(value, operation));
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

async function sendKeys(
  subject: Subject,
  options: FieldOptions,
  keys: (operation: Operation, world: World) => Promise<void>,
): Promise<void> {
  const { page, operation, lenient } = subject;
  const check = whenUsable(subject, options, ({ world, serial }, bounded) =>
    world.call(bounded, "focusForKeys", serial, lenient),
  );
  await act(subject, "type into", check, async (_, { world }) =>
    passOn(await gesture(page, operation, { ...options, world }, (bounded) => keys(bounded, world))),
  );
}

export function press(subject: Subject, chord: string, options: KeyOptions): Promise<void> {
  const keys = chordOf(chord);
  return sendKeys(subject, options, (operation) => subject.page.keyboard.press(keys, options.delay ?? 0, operation));
}

export function pressSequentially(subject: Subject, text: string | Secret, options: KeyOptions): Promise<void> {
  if (text instanceof Secret) return fillSecret(subject, text, options);
  expectString("text", text);
  return sendKeys(subject, options, async (operation, world) => {
    const before = MASKABLE.test(text) ? await world.call(operation, "focusedText") : null;
    // Only a field that holds something can be a mask with empty places.
    if (before && !before.endsWith(" ")) await sleep(CARET_MS);
    await subject.page.keyboard.type(text, options.delay ?? 0, operation);
    if (before && before === (await world.call(operation, "focusedText")))
      notify(`${subject.chain.name} holds what it held before the keys were typed. If it has a mask, fill() may work`);
  });
}

/** A file input is often hidden, so it only has to exist. */
export function setInputFiles(subject: Subject, given: Upload | Upload[]): Promise<void> {
  const { page, operation, lenient } = subject;
  const uploads = checkUploads([given].flat());
  const check: Check<number> = ({ world, serial }, bounded) =>
    world.call(bounded, "findFileInput", serial, uploads.length, lenient);
  return act(subject, "set the files of", check, async (serial, element) => {
    const input = { ...element, serial };
    if (serial !== element.serial) await subject.step?.aim(input);
    return passOn(await putFiles(page, input, uploads, operation));
  });
}

/** Its handlers may navigate or open a dialog, as after real input. */
export async function dispatchEvent(subject: Subject, type: string, init: object): Promise<void> {
  const { page, operation } = subject;
  expectString("type", type);
  await act(
    subject,
    "dispatch an event on",
    () => passOn(null),
    async (_, { world, serial }) =>
      passOn(
        await gesture(page, operation, { world }, (bounded) => world.call(bounded, "dispatch", serial, type, init)),
      ),
  );
}

export async function blur(subject: Subject): Promise<void> {
  const { page, operation } = subject;
  await act(
    subject,
    "blur",
    () => passOn(null),
    async (_, { world, serial }) =>
      passOn(await gesture(page, operation, { world }, (bounded) => world.call(bounded, "blur", serial))),
  );
}
