import { expectString } from "../../core.js";
import { gesture } from "../input/gesture.js";
import { chordOf } from "../input/keyboard.js";
import { checkUploads, putFiles, type Upload } from "../uploads.js";
import { act, passOn, type Check, type Subject } from "./act.js";
import { type KeyOptions, whenUsable, withKeyboard } from "./keys.js";

export { fill, type FillOptions, pressSequentially } from "./fill.js";
export type { FieldOptions, KeyOptions } from "./keys.js";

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

export function press(subject: Subject, chord: string, options: KeyOptions): Promise<void> {
  const keys = chordOf(chord);
  const { page, operation } = subject;
  return withKeyboard(subject, options, (world) =>
    gesture(page, operation, { ...options, world }, (bounded) =>
      page.keyboard.press(keys, options.delay ?? 0, bounded),
    ),
  );
}

/** A file input is often hidden, so it only has to exist. */
export function setInputFiles(subject: Subject, given: Upload | Upload[]): Promise<void> {
  const { page, operation, lenient } = subject;
  const uploads = checkUploads([given].flat());
  const check: Check<number> = ({ world, serial }, bounded) =>
    world.call(bounded, "findFileInput", serial, uploads.length, lenient);
  return act(subject, "set the files of", check, async (serial, element) => {
    const input = { ...element, serial };
    if (serial !== element.serial) await subject.step?.noteTarget(input);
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
