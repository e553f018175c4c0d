import { type Operation } from "../../cdp/operation.js";
import { badArgument, expectDelay, expectString } from "../../core.js";
import { unlessUnreachable } from "../frames.js";
import type { Page } from "../page.js";
import { expectNoMask } from "../secrets.js";
import { editingCommand } from "./editing.js";
import { type Key, keyNamed, MODIFIER_BITS } from "./layout.js";

export function keyFor(name: string): Key {
  const key = keyNamed(expectString("key", name));
  if (key) return key;
  if ([...name].length === 1) return { key: name, code: "", keyCode: 0, text: name };
  throw badArgument("Unknown key. A key", "a character or a key's name, such as Enter, ArrowDown or Control", name);
}

/** The last key of "Control++" is the plus. */
export function chordOf(chord: string): Key[] {
  return expectString("key", chord)
    .split(/(?<=[^+])\+/)
    .map(keyFor);
}

export class Keyboard {
  readonly #page: Page;
  readonly #held = new Map<string, Key>();

  constructor(page: Page) {
    this.#page = page;
  }

  get #modifierNames(): Set<string> {
    return new Set([...this.#held.values()].map(({ key }) => key).filter((key) => Object.hasOwn(MODIFIER_BITS, key)));
  }

  get modifiers(): number {
    return [...this.#modifierNames].reduce((bits, name) => bits | (MODIFIER_BITS[name] ?? 0), 0);
  }

  set(given: Key, isDown: boolean, operation: Operation): Promise<unknown> {
    const autoRepeat = isDown && this.#held.has(given.code);
    if (isDown) this.#held.set(given.code, given);
    else this.#held.delete(given.code);
    const names = this.#modifierNames;
    const { key, code, keyCode, location, text: typed } = (names.has("Shift") && given.shifted) || given;
    const text = isDown && names.size === Number(names.has("Shift")) ? typed : undefined;
    const isMac = this.#page.browser.hub?.ready.isMac ?? process.platform === "darwin";
    const command = isDown ? editingCommand(names, code, isMac) : undefined;
    const type = isDown ? (text ? "keyDown" : "rawKeyDown") : "keyUp";
    const event = {
      key,
      code,
      windowsVirtualKeyCode: keyCode,
      location,
      isKeypad: location === 3,
      text,
      unmodifiedText: text,
      autoRepeat,
    };
    return this.#page.session.send(
      "Input.dispatchKeyEvent",
      { ...event, type, modifiers: this.modifiers, commands: command ? [command] : undefined },
      operation,
    );
  }

  /** The keys are released whatever happens meanwhile. */
  async holding(keys: Key[], operation: Operation, meanwhile?: () => Promise<unknown>): Promise<void> {
    const pressed = Promise.all(keys.map((key) => this.set(key, true, operation)));
    const release = () => Promise.all(keys.toReversed().map((key) => this.set(key, false, operation)));
    await (meanwhile ? pressed.then(meanwhile).finally(release) : Promise.all([pressed, release()]));
  }

  press(keys: Key[], delay: number, operation: Operation): Promise<void> {
    return this.holding(keys, operation, expectDelay("delay", delay) > 0 ? () => operation.pause(delay) : undefined);
  }

  async insert(text: string, operation: Operation): Promise<unknown> {
    if (text.includes("[")) await expectNoMask(this.#page, text, operation);
    return this.#page.session.send("Input.insertText", { text: text.toWellFormed() }, operation);
  }

  async insertLines(lines: string[], operation: Operation): Promise<void> {
    for (const [at, line] of lines.entries()) {
      // Enter alone may send a message.
      if (at > 0) await this.press(chordOf("Shift+Enter"), 0, operation);
      if (line !== "") await this.insert(line, operation);
    }
  }

  async type(text: string, delay: number, operation: Operation): Promise<void> {
    if (text.includes("[")) await expectNoMask(this.#page, text, operation);
    const characters = [...text.replaceAll("\r\n", "\n")];
    for (const [typed, character] of characters.entries()) {
      if (typed > 0) operation.expectTimeLeft(() => `only ${typed} of ${characters.length} characters were typed`);
      const key = keyNamed(character);
      if (key) await this.press([key], delay, operation);
      else await Promise.all([this.insert(character, operation), delay && operation.pause(delay)]);
    }
  }

  /** The system's clipboard is left alone: it may be a person's, and a headless browser's is shared by all tabs. */
  async paste(text: string, html: string | null, operation: Operation): Promise<void> {
    await expectNoMask(this.#page, text, operation);
    const { frames } = this.#page;
    let outcome = await (await frames.top.world(operation)).call(operation, "paste", text, html);
    for (const frame of outcome === "elsewhere" ? await frames.children(operation) : []) {
      if (outcome !== "elsewhere") break;
      const world = await frame.world(operation).catch(unlessUnreachable);
      outcome = world ? await world.call(operation, "paste", text, html) : outcome;
    }
    if (outcome !== "done") await this.insert(text, operation);
  }
}
