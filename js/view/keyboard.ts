// Passes the person's keys, input method and clipboard on to the page. A field that nobody sees takes them.
import { editingCommand } from "../engine/input/editing.js";
import { MODIFIER_BITS } from "../engine/input/layout.js";
import { followCopy, paste } from "./clipboard.js";
import { byId } from "./dom.js";
import { ignore } from "./link.js";
import { offerPicker } from "./pickers.js";
import { closePrompt, noteTyping, openPrompt } from "./prompts.js";
import type { TabSession } from "./tab.js";

const COMPOSING_KEY_CODE = 229;
const DOUBLE_PRESS_MS = 600;
/** These may open a picker, or press a Copy button. */
const ACTIVATING = new Set([" ", "Enter", "ArrowDown", "ArrowUp", "F4"]);
/** What a phone's keyboard reports in place of a key. */
const KEY_OF_EDIT: Record<string, { key: string; keyCode: number } | undefined> = {
  deleteContentBackward: { key: "Backspace", keyCode: 8 },
  insertLineBreak: { key: "Enter", keyCode: 13 },
};
const IS_MAC = navigator.platform.startsWith("Mac");

function heldModifiers(event: KeyboardEvent | MouseEvent): string[] {
  // Windows reports AltGr as Control with Alt.
  const names = event.getModifierState("AltGraph") ? ["Shift"] : Object.keys(MODIFIER_BITS);
  return names.filter((name) => event.getModifierState(name));
}

export function modifiersOf(event: KeyboardEvent | MouseEvent): number {
  return heldModifiers(event).reduce((bits, name) => bits | (MODIFIER_BITS[name] ?? 0), 0);
}

function textOf(event: KeyboardEvent): string | undefined {
  if (heldModifiers(event).some((name) => name !== "Shift" && !(name === "Alt" && IS_MAC))) return undefined;
  return event.key === "Enter" ? "\r" : [...event.key].length === 1 ? event.key : undefined;
}

/** On a layout without Latin letters, a shortcut goes by the key's place. */
function shortcutOf(event: KeyboardEvent): string | undefined {
  if (!heldModifiers(event).includes(IS_MAC ? "Meta" : "Control")) return undefined;
  return (/^[a-z]$/i.test(event.key) ? event.key : /^Key(.)$/.exec(event.code)?.[1])?.toUpperCase();
}

function commandOf(event: KeyboardEvent): string | undefined {
  const [held, letter] = [new Set(heldModifiers(event)), shortcutOf(event)];
  const isForeign = letter !== undefined && !/^[a-z]$/i.test(event.key) && "ACXZY".includes(letter);
  return editingCommand(held, letter ? `Key${letter}` : event.code, IS_MAC || isForeign);
}

function sendKey(tab: TabSession, event: KeyboardEvent): Promise<unknown> {
  const { key, code, keyCode, location, repeat } = event;
  const isDown = event.type === "keydown";
  const text = isDown ? textOf(event) : undefined;
  const command = isDown ? commandOf(event) : undefined;
  return tab.send("Input.dispatchKeyEvent", {
    type: isDown ? (text ? "keyDown" : "rawKeyDown") : "keyUp",
    key,
    code,
    location,
    text,
    windowsVirtualKeyCode: keyCode,
    autoRepeat: repeat,
    modifiers: modifiersOf(event),
    commands: command ? [command] : undefined,
  });
}

function enterSuggestions(): void {
  const list = byId("prompt-field").firstElementChild as HTMLSelectElement;
  list.selectedIndex = 0;
  list.focus();
}

/** Looks for what a press has set off outside the page. */
export async function followPress(tab: TabSession): Promise<void> {
  const frame = await tab.focusedFrame();
  await Promise.all([offerPicker(tab, frame), followCopy(frame)]);
}

/** `controlled` waits while control is on its way to the person. */
export function passOnKeys(controlled: () => Promise<TabSession | undefined>): void {
  const field = byId<HTMLTextAreaElement>("keys");
  /** A release goes to the page only if the press did. */
  const pressed = new Set<string>();
  let queue: Promise<{ done?: unknown }> = Promise.resolve({});
  let escapedAt = -Infinity;
  let clipboardWork: Promise<unknown> = Promise.resolve();

  /** The clipboard takes several round trips, which later keys must not overtake. */
  function inOrder(work: (tab: TabSession) => Promise<unknown>): Promise<unknown> {
    const meant = controlled();
    return (queue = Promise.all([meant, clipboardWork, queue]).then(([tab]) => ({
      done: tab && work(tab).catch(ignore),
    }))).then(({ done }) => done);
  }

  function insert(text: string): void {
    void inOrder((tab) => tab.send("Input.insertText", { text }));
    field.value = "";
  }

  function passOn(event: KeyboardEvent): void {
    const isForField = event.isComposing || event.keyCode === COMPOSING_KEY_CODE || event.key === "Dead";
    const shortcut = shortcutOf(event);
    if (isForField || shortcut === "V" || (event.shiftKey && event.key === "Insert")) return;
    event.preventDefault();
    const isDown = event.type === "keydown";
    const hasSuggestions = openPrompt()?.kind === "suggestions";
    if (isDown && hasSuggestions && event.key === "ArrowDown") return enterSuggestions();
    if (isDown && hasSuggestions && event.key === "Escape") return closePrompt();
    if (isDown) pressed.add(event.code);
    else if (!pressed.delete(event.code)) return;
    if (isDown) noteTyping();
    const sent = inOrder((tab) => sendKey(tab, event));
    if (isDown && (shortcut === "C" || shortcut === "X"))
      void sent.then(() => inOrder(async (tab) => followCopy(await tab.focusedFrame())));
    if (!isDown && (hasSuggestions || ACTIVATING.has(event.key))) void sent.then(() => inOrder(followPress));
    if (isDown && event.key === "Escape") {
      if (event.timeStamp - escapedAt < DOUBLE_PRESS_MS) byId("control").focus();
      escapedAt = event.timeStamp;
    }
  }

  field.addEventListener("keydown", passOn);
  field.addEventListener("keyup", passOn);
  field.addEventListener("compositionupdate", ({ data: text }) => {
    const caret = { selectionStart: text.length, selectionEnd: text.length };
    void inOrder((tab) => tab.send("Input.imeSetComposition", { text, ...caret }));
  });
  field.addEventListener("compositionend", ({ data }) => insert(data));
  field.addEventListener("beforeinput", (event) => {
    if (event.isComposing) return;
    event.preventDefault();
    const edit = KEY_OF_EDIT[event.inputType];
    if (event.inputType === "insertText" && event.data) insert(event.data);
    for (const type of edit ? ["keydown", "keyup"] : [])
      void inOrder((tab) => sendKey(tab, new KeyboardEvent(type, { ...edit, code: edit?.key })));
  });
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    const [text = "", html = ""] = ["text/plain", "text/html"].map((type) => event.clipboardData?.getData(type));
    clipboardWork = inOrder((tab) => paste(tab, { text, html }, event.timeStamp));
  });
}
