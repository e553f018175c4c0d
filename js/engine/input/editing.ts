// On macOS the system, not the browser, turns chords into edits, so each has to be sent with its key.

const ANYWHERE: Record<string, string> = {
  KeyA: "selectAll", KeyC: "copy", KeyV: "paste", KeyX: "cut", KeyZ: "undo", "Shift+KeyZ": "redo", KeyY: "redo",
  KeyB: "toggleBold", KeyI: "toggleItalic", KeyU: "toggleUnderline",
}; // prettier-ignore
const MOVES: Record<string, string> = {
  "Alt+ArrowLeft": "moveWordLeft", "Alt+ArrowRight": "moveWordRight",
  "Alt+ArrowUp": "moveToBeginningOfParagraph", "Alt+ArrowDown": "moveToEndOfParagraph",
  "Meta+ArrowLeft": "moveToBeginningOfLine", "Meta+ArrowRight": "moveToEndOfLine",
  "Meta+ArrowUp": "moveToBeginningOfDocument", "Meta+ArrowDown": "moveToEndOfDocument",
  "Control+ArrowLeft": "moveWordLeft", "Control+ArrowRight": "moveWordRight",
  "Control+ArrowUp": "moveParagraphBackward", "Control+ArrowDown": "moveParagraphForward",
  "Control+Home": "moveToBeginningOfDocument", "Control+End": "moveToEndOfDocument",
  PageUp: "movePageUp", PageDown: "movePageDown",
}; // prettier-ignore
const DELETIONS: Record<string, string> = {
  "Alt+Backspace": "deleteWordBackward", "Alt+Delete": "deleteWordForward",
  "Control+Backspace": "deleteWordBackward", "Control+Delete": "deleteWordForward",
  "Meta+Backspace": "deleteToBeginningOfLine", "Meta+Delete": "deleteToEndOfLine", "Control+KeyK": "deleteToEndOfParagraph",
}; // prettier-ignore

/** Scripts are written for one system and run on another, so Meta edits everywhere, and Control on macOS too. */
export function editingCommand(modifiers: ReadonlySet<string>, code: string, isMac: boolean): string | undefined {
  const [modifier, second] = [...modifiers].filter((name) => name !== "Shift");
  if (second || (modifier !== "Meta" && !isMac)) return undefined;
  const shifted = modifiers.has("Shift");
  const chord = modifier ? `${modifier}+${code}` : code;
  if (MOVES[chord]) return MOVES[chord] + (shifted ? "AndModifySelection" : "");
  return DELETIONS[chord] ?? (!modifier || modifier === "Alt" ? undefined : ANYWHERE[shifted ? `Shift+${code}` : code]);
}
