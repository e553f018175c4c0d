import { badArgument, expectDelay, expectString } from "../../core.js";
import { sleep } from "../deadline.js";
import { gestureOnPage, type SendInput } from "./gesture.js";
import { type Key, keyNamed } from "./layout.js";

export interface KeyOptions {
  /** The time between a key's press and its release. */
  delay?: number;
}

const MODIFIER_BITS: Record<string, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const SHIFT = 8;
/** On macOS the system, not the browser, turns these chords into edits. */
const EDITS: Record<string, string> = { KeyA: "selectAll", KeyC: "copy", KeyV: "paste", KeyX: "cut", KeyZ: "undo" };

const held = new Map<string, Key>();

export function heldModifiers(): number {
  return [...held.values()].reduce((bits, { key }) => bits | (MODIFIER_BITS[key] ?? 0), 0);
}

export function keyFor(name: string): Key {
  const key = keyNamed(expectString("key", name));
  if (key) return key;
  if ([...name].length === 1) return { key: name, code: "", keyCode: 0, text: name };
  throw badArgument("key", "a character or a key's name, such as Enter, ArrowDown or Control", name);
}

/** The last key of "Control++" is the plus. */
export function chordOf(chord: string): Key[] {
  return expectString("key", chord)
    .split(/(?<=[^+])\+/)
    .map(keyFor);
}

function keyEvent(send: SendInput, given: Key, isDown: boolean): Promise<unknown> {
  const autoRepeat = isDown && held.has(given.code);
  if (isDown) held.set(given.code, given);
  else held.delete(given.code);
  const modifiers = heldModifiers();
  const { key, code, keyCode, location, ...rest } = (modifiers & SHIFT && given.shifted) || given;
  const text = isDown && (modifiers & ~SHIFT) === 0 ? rest.text : undefined;
  const edits =
    modifiers === MODIFIER_BITS.Meta || (modifiers === MODIFIER_BITS.Control && process.platform === "darwin");
  return send("Input.dispatchKeyEvent", {
    type: isDown ? (text ? "keyDown" : "rawKeyDown") : "keyUp",
    modifiers,
    key,
    code,
    windowsVirtualKeyCode: keyCode,
    location,
    isKeypad: location === 3,
    text,
    unmodifiedText: text,
    autoRepeat,
    commands: isDown && edits && EDITS[code] ? [EDITS[code]] : undefined,
  });
}

/** The keys are released whatever happens meanwhile. */
export async function holding(send: SendInput, keys: Key[], meanwhile?: () => Promise<unknown>): Promise<void> {
  const pressed = Promise.all(keys.map((key) => keyEvent(send, key, true)));
  const release = () => Promise.all(keys.toReversed().map((key) => keyEvent(send, key, false)));
  await (meanwhile ? pressed.then(meanwhile).finally(release) : Promise.all([pressed, release()]));
}

export function pressKeys(send: SendInput, keys: Key[], { delay = 0 }: KeyOptions = {}): Promise<void> {
  return holding(send, keys, expectDelay("delay", delay) > 0 ? () => sleep(delay) : undefined);
}

export async function typeText(send: SendInput, text: string, options: KeyOptions): Promise<void> {
  for (const character of text.replaceAll("\r\n", "\n")) {
    const key = keyNamed(character);
    if (key) await pressKeys(send, [key], options);
    else await Promise.all([send("Input.insertText", { text: character }), options.delay && sleep(options.delay)]);
  }
}

export const keyboard = {
  /** Takes a chord too, such as `Control+A`. */
  press: async (key: string, options?: KeyOptions) => gestureOnPage((send) => pressKeys(send, chordOf(key), options)),
  down: async (key: string) => gestureOnPage((send) => keyEvent(send, keyFor(key), true)),
  up: async (key: string) => gestureOnPage((send) => keyEvent(send, keyFor(key), false)),
  type: async (text: string, options: KeyOptions = {}) =>
    gestureOnPage((send) => typeText(send, expectString("text", text), options)),
  /** Inserts text without key events. */
  insertText: async (text: string) =>
    gestureOnPage((send) => send("Input.insertText", { text: expectString("text", text) })),
};
