import { badArgument, expectString, isObject } from "../../core.js";
import { controlOf } from "../in-page/dom.js";
import * as fields from "../in-page/fields.js";
import type { OptionWish, Verdict } from "../in-page/types.js";
import { gesture, type GestureOptions, type SendInput } from "../input/gesture.js";
import { chordOf, type KeyOptions, pressKeys, typeText } from "../input/keyboard.js";
import { act, aimAt, type Found, inPage, onOnly, passOn } from "./act.js";
import type { Target } from "./selector.js";

export interface FieldOptions extends GestureOptions {
  /** Do not wait for the element to be enabled and uncovered. */
  force?: boolean;
}
export type Choice = string | { value?: string; label?: string; index?: number };
export type Upload = string | { name: string; mimeType?: string; buffer: Uint8Array };

/** Keys need no aim, so the element may be moving. */
function whenUsable<T>(options: FieldOptions, next: (found: Found) => Promise<Verdict<T>>) {
  return async (found: Found): Promise<Verdict<T>> => {
    const usable = await aimAt(found, { enabled: true, uncovered: true, force: Boolean(options.force) });
    return "value" in usable ? next(found) : usable;
  };
}

/** Changes a control from inside the page. Its handlers may navigate or open a dialog, as after real input. */
async function change<T>({ page }: Found, options: FieldOptions, work: (signal: AbortSignal) => Promise<T>) {
  let result: T | undefined;
  await gesture(page, options, async () => (result = await page.untilDialog(work)));
  return passOn(result);
}

export async function focus(target: Target, options: FieldOptions): Promise<void> {
  await act(target, "focus", options, ({ elements }) => onOnly(elements, fields.takeFocus), passOn);
}

export async function fill(target: Target, value: string, options: FieldOptions): Promise<void> {
  expectString("value", value);
  const check = whenUsable(options, ({ elements }) => onOnly(elements, fields.openField, value));
  const type = (send: SendInput) =>
    value ? send("Input.insertText", { text: value }) : pressKeys(send, chordOf("Delete"));
  await act(target, "fill", options, check, async (way, found) => {
    if (way === "type") return passOn(await gesture(found.page, options, type));
    return change(found, options, (signal) => found.elements.call(inPage(fields.setValue), [value], signal));
  });
}

async function sendKeys(
  target: Target,
  options: FieldOptions,
  keys: (send: SendInput) => Promise<void>,
): Promise<void> {
  const check = whenUsable(options, ({ elements }) => onOnly(elements, fields.focusForKeys));
  await act(target, "type into", options, check, async (_, { page }) => passOn(await gesture(page, options, keys)));
}

export async function press(target: Target, chord: string, options: FieldOptions & KeyOptions): Promise<void> {
  const keys = chordOf(chord);
  await sendKeys(target, options, (send) => pressKeys(send, keys, options));
}

export async function pressSequentially(
  target: Target,
  text: string,
  options: FieldOptions & KeyOptions,
): Promise<void> {
  expectString("text", text);
  await sendKeys(target, options, (send) => typeText(send, text, options));
}

export async function selectOption(
  target: Target,
  choices: Choice | Choice[] | null,
  options: FieldOptions,
): Promise<string[]> {
  const wishes = (choices === null ? [] : [choices].flat()).map((choice): OptionWish => {
    if (typeof choice === "string") return { valueOrLabel: choice };
    if (isObject(choice) && (choice.value ?? choice.label ?? choice.index) !== undefined) return choice;
    throw badArgument("an option", "a string, or an object with value, label or index", choice);
  });
  const check = whenUsable(options, ({ elements }) => onOnly(elements, fields.findOptions, wishes));
  return act(target, "select in", options, check, async (chosen, found) => {
    const indexes = chosen.map(({ index }) => index);
    await change(found, options, (signal) => found.elements.call(inPage(fields.chooseOptions), [indexes], signal));
    return passOn(chosen.map(({ value }) => value));
  });
}

/** A file input is often hidden, so it only has to exist. */
export async function setInputFiles(target: Target, uploads: Upload | Upload[], options: FieldOptions): Promise<void> {
  const all = [uploads].flat();
  const paths = all.filter((upload) => typeof upload === "string").map(existingPath);
  const contents = all.filter((upload) => typeof upload !== "string").map(encode);
  if (paths.length > 0 && contents.length > 0) throw new TypeError("files must be all paths or all contents");
  const put = async ({ elements }: Found, signal: AbortSignal) => {
    if (paths.length === 0) return elements.call(inPage(fields.setFiles), [contents], signal);
    const { objectId, session } = await elements.derive(`([element]) => ${inPage(controlOf)}(element)`);
    return session.send("DOM.setFileInputFiles", { objectId, files: paths }, signal);
  };
  const check = ({ elements }: Found) => onOnly(elements, fields.checkFileInput, all.length);
  await act(target, "set the files of", options, check, (_, found) =>
    change(found, options, (signal) => put(found, signal)),
  );
}

function existingPath(path: string): string {
  const absolute = process.getBuiltinModule("node:path").resolve(path);
  if (!process.getBuiltinModule("node:fs").existsSync(absolute))
    throw new Error(`there is no file to upload at ${absolute}`);
  return absolute;
}

function encode(upload: Exclude<Upload, string>) {
  if (!isObject(upload) || !(upload.buffer instanceof Uint8Array)) {
    throw badArgument("a file", "a path, or an object with name, mimeType and buffer", upload);
  }
  const base64 = Buffer.from(upload.buffer).toString("base64");
  return { name: expectString("name", upload.name), type: upload.mimeType ?? "", base64 };
}
