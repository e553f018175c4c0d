// Passes the person's keys, input method and clipboard on to the page. A field that nobody sees takes them.
import { editingCommand } from "../engine/input/editing.js";
import { MODIFIER_BITS } from "../engine/input/layout.js";
import { byId } from "./dom.js";
import { ignore } from "./link.js";
import { offerOpenList } from "./prompts.js";
import type { TabSession } from "./tab.js";

const COMPOSING_KEY_CODE = 229;
const DOUBLE_PRESS_MS = 600;
const OPENS_A_LIST = new Set([" ", "Enter", "ArrowDown", "ArrowUp", "F4"]);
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

function isChord(event: KeyboardEvent, letters: string): boolean {
  return heldModifiers(event).includes(IS_MAC ? "Meta" : "Control") && letters.includes(event.key.toLowerCase());
}

function sendKey(tab: TabSession, event: KeyboardEvent): Promise<unknown> {
  const { key, code, keyCode, location, repeat } = event;
  const isDown = event.type === "keydown";
  const text = isDown ? textOf(event) : undefined;
  const command = isDown ? editingCommand(new Set(heldModifiers(event)), code, IS_MAC) : undefined;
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

async function copy(tab: TabSession): Promise<void> {
  const text = await (await tab.focusedFrame())?.call("selectedText");
  if (text) navigator.clipboard.writeText(text).catch(ignore);
}

async function paste(tab: TabSession, text: string, html: string): Promise<void> {
  const outcome = await (await tab.focusedFrame())?.call("paste", text, html || null);
  if (outcome !== "done") await tab.send("Input.insertText", { text });
}

export function passOnKeys(controlled: () => TabSession | undefined): void {
  const field = byId<HTMLTextAreaElement>("keys");
  let escapedAt = -Infinity;
  let clipboardWork: Promise<unknown> = Promise.resolve();

  /** The clipboard takes several round trips, which later keys must not overtake. */
  function inOrder(work: (tab: TabSession) => Promise<unknown>): Promise<unknown> {
    const tab = controlled();
    return clipboardWork.then(() => tab && work(tab)).catch(ignore);
  }

  function insert(text: string): void {
    void inOrder((tab) => tab.send("Input.insertText", { text }));
    field.value = "";
  }

  function passOn(event: KeyboardEvent): void {
    const isForField = event.isComposing || event.keyCode === COMPOSING_KEY_CODE || event.key === "Dead";
    if (isForField || isChord(event, "v") || (event.shiftKey && event.key === "Insert")) return;
    event.preventDefault();
    const isDown = event.type === "keydown";
    if (isDown && isChord(event, "cx")) clipboardWork = inOrder(copy);
    const sent = inOrder((tab) => sendKey(tab, event));
    if (!isDown && OPENS_A_LIST.has(event.key)) void sent.then(() => inOrder(offerOpenList));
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
    const pressed = KEY_OF_EDIT[event.inputType];
    if (event.inputType === "insertText" && event.data) insert(event.data);
    for (const type of pressed ? ["keydown", "keyup"] : [])
      void inOrder((tab) => sendKey(tab, new KeyboardEvent(type, { ...pressed, code: pressed?.key })));
  });
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    const [text = "", html = ""] = ["text/plain", "text/html"].map((type) => event.clipboardData?.getData(type));
    clipboardWork = inOrder((tab) => paste(tab, text, html));
  });
}
