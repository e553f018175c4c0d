import type { Operation } from "../../cdp/operation.js";
import { badArgument, expectString, isObject, notify, quote } from "../../core.js";
import type { OpenField, OptionChoice } from "../../injected/types.js";
import { gesture, type GestureOptions } from "../input/gesture.js";
import { chordOf } from "../input/keyboard.js";
import { checkUploads, putFiles, type Upload } from "../uploads.js";
import type { Element, World } from "../world.js";
import { act, actionablePoint, type Check, passOn, refuse, type Subject } from "./act.js";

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
export type Choice = string | { value?: string; label?: string; index?: number };

type Contents = { text: string; isSecret: boolean } | null;

const LONGEST_SHOWN = 80;

/** Keys need no checkActionability, so the element may be moving. A lenient dialect also types into what is covered. */
function whenUsable<T>({ lenient }: Subject, options: FieldOptions, next: Check<T>): Check<T> {
  return async (element, operation) => {
    const usable = await actionablePoint(
      element,
      { enabled: true, uncovered: !lenient, force: Boolean(options.force) },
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

export async function fill(subject: Subject, value: string, options: FillOptions): Promise<void> {
  const { page, operation, lenient, chain } = subject;
  const clearFirst = options.clearFirst !== false;
  expectString("value", value);
  const open: Check<OpenField> = ({ world, serial }, bounded) =>
    world.call(bounded, "openField", serial, value, clearFirst, lenient);
  const enter = ({ serial, way }: OpenField, world: World) => {
    const work = (bounded: Operation) =>
      way === "set"
        ? world.call(bounded, "setValue", serial, value)
        : typeInto(subject, world, way, value, clearFirst, bounded);
    return gesture<Contents>(page, operation, { ...options, world }, work, (bounded) =>
      world.call(bounded, "closeField", serial, way === "type"),
    );
  };
  const contents = await act(subject, "fill", whenUsable(subject, options, open), async (field, { world }) => {
    const before = field.isEditor && (await world.call(operation, "closeField", field.serial, false));
    const after = await enter(field, world);
    if (!before || !after || after.text !== before.text || holdsText(after.text, value, clearFirst))
      return passOn(after);
    await activate(subject, { world, serial: field.serial });
    const reopened = await open({ world, serial: field.serial }, operation);
    const last = "value" in reopened ? await enter(reopened.value, world) : after;
    if (last?.text === before.text)
      throw refuse("fill", subject, "the editor did not accept the text. Click it, and use the keyboard");
    return passOn(last);
  });
  if (!contents || holdsText(contents.text, value, clearFirst)) return;
  const shown = contents.isSecret
    ? `${[...contents.text].length} characters`
    : quote(contents.text.slice(0, LONGEST_SHOWN));
  notify(
    `after fill, ${chain.name} holds ${shown}, which is not the text that was given. The field may have a length limit or a mask`,
  );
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
  keys: (operation: Operation) => Promise<void>,
): Promise<void> {
  const { page, operation, lenient } = subject;
  const check = whenUsable(subject, options, ({ world, serial }, bounded) =>
    world.call(bounded, "focusForKeys", serial, lenient),
  );
  await act(subject, "type into", check, async (_, { world }) =>
    passOn(await gesture(page, operation, { ...options, world }, keys)),
  );
}

export function press(subject: Subject, chord: string, options: KeyOptions): Promise<void> {
  const keys = chordOf(chord);
  return sendKeys(subject, options, (operation) => subject.page.keyboard.press(keys, options.delay ?? 0, operation));
}

export function pressSequentially(subject: Subject, text: string, options: KeyOptions): Promise<void> {
  expectString("text", text);
  return sendKeys(subject, options, (operation) => subject.page.keyboard.type(text, options.delay ?? 0, operation));
}

export function selectOption(
  subject: Subject,
  given: Choice | Choice[] | null,
  options: FieldOptions,
): Promise<string[]> {
  const { page, operation, chain } = subject;
  const choices = (given === null ? [] : [given].flat()).map((choice): OptionChoice => {
    if (typeof choice === "string") return { valueOrLabel: choice };
    if (isObject(choice) && (choice.value ?? choice.label ?? choice.index) !== undefined) return choice;
    throw badArgument("an option", "a string, or an object with value, label or index", choice);
  });
  const check = whenUsable(subject, options, ({ world, serial }, bounded) =>
    world.call(bounded, "findOptions", serial, choices),
  );
  return act(subject, "select in", check, async (chosen, { world, serial }) => {
    await gesture(page, operation, { ...options, world }, (bounded) =>
      world.call(
        bounded,
        "chooseOptions",
        serial,
        chosen.map(({ index }) => index),
      ),
    );
    for (const { value, mixedUp } of chosen) {
      if (mixedUp)
        notify(
          `in ${chain.name}, ${quote(value)} chose the option ${quote(mixedUp[0])} by its value. Another option has that label: for it, pass { label: ${quote(mixedUp[1])} }`,
        );
    }
    return passOn(chosen.map(({ value }) => value));
  });
}

/** A file input is often hidden, so it only has to exist. */
export function setInputFiles(subject: Subject, given: Upload | Upload[]): Promise<void> {
  const { page, operation, lenient } = subject;
  const uploads = checkUploads([given].flat());
  const check: Check<number> = ({ world, serial }, bounded) =>
    world.call(bounded, "findFileInput", serial, uploads.length, lenient);
  return act(subject, "set the files of", check, async (serial, { world }) =>
    passOn(await putFiles(page, { world, serial }, uploads, operation)),
  );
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
