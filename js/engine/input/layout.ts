// The keys of a US keyboard, by name, character and code.

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  /** 1 on the left, 2 on the right, 3 on the number pad. */
  location?: number;
  shifted?: Key;
}

const NAMED = {
  Backspace: 8, Tab: 9, Pause: 19, CapsLock: 20, Escape: 27, PageUp: 33, PageDown: 34, End: 35, Home: 36,
  ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, PrintScreen: 44, Insert: 45, Delete: 46,
  ContextMenu: 93, NumLock: 144, ScrollLock: 145,
}; // prettier-ignore
const MODIFIERS = { Shift: 16, Control: 17, Alt: 18, Meta: 91 };
const PUNCTUATION = {
  Semicolon: [186, ";:"], Equal: [187, "=+"], Comma: [188, ",<"], Minus: [189, "-_"], Period: [190, ".>"],
  Slash: [191, "/?"], Backquote: [192, "`~"], BracketLeft: [219, "[{"], Backslash: [220, "\\|"],
  BracketRight: [221, "]}"], Quote: [222, "'\""],
} as const; // prettier-ignore
const NUMPAD = {
  Multiply: [106, "*"],
  Add: [107, "+"],
  Subtract: [109, "-"],
  Decimal: [110, "."],
  Divide: [111, "/"],
} as const;

let keys: Map<string, Key> | undefined;

export function keyNamed(name: string): Key | undefined {
  const all = (keys ??= layOut());
  // A name counts in any case, but a character does not.
  return (
    all.get(name) ??
    (name.length > 1 ? [...all].find(([known]) => known.toLowerCase() === name.toLowerCase())?.[1] : undefined)
  );
}

function layOut(): Map<string, Key> {
  const all = new Map<string, Key>();
  const add = (key: Key, ...names: string[]) => names.forEach((name) => all.set(name, key));
  const addPair = (code: string, keyCode: number, [plain = "", upper = ""]: string) => {
    const shifted = { key: upper, code, keyCode, text: upper };
    add(shifted, upper);
    add({ key: plain, code, keyCode, text: plain, shifted }, plain, code);
  };
  const addToPad = (name: string, keyCode: number, text: string) =>
    add({ key: text, code: `Numpad${name}`, keyCode, text, location: 3 }, `Numpad${name}`);

  for (const [name, keyCode] of Object.entries(NAMED)) add({ key: name, code: name, keyCode }, name);
  for (let n = 1; n <= 12; n++) add({ key: `F${n}`, code: `F${n}`, keyCode: 111 + n }, `F${n}`);
  for (const [key, keyCode] of Object.entries(MODIFIERS)) {
    add({ key, code: `${key}Left`, keyCode, location: 1 }, key, `${key}Left`);
    add({ key, code: `${key}Right`, keyCode, location: 2 }, `${key}Right`);
  }
  for (let keyCode = 65; keyCode <= 90; keyCode++) {
    const letter = String.fromCharCode(keyCode);
    addPair(`Key${letter}`, keyCode, letter.toLowerCase() + letter);
  }
  for (let digit = 0; digit <= 9; digit++) {
    addPair(`Digit${digit}`, 48 + digit, `${digit}${")!@#$%^&*("[digit]}`);
    addToPad(String(digit), 96 + digit, String(digit));
  }
  for (const [code, [keyCode, pair]] of Object.entries(PUNCTUATION)) addPair(code, keyCode, pair);
  for (const [name, [keyCode, text]] of Object.entries(NUMPAD)) addToPad(name, keyCode, text);
  add({ key: " ", code: "Space", keyCode: 32, text: " " }, " ", "Space");
  add({ key: "Enter", code: "Enter", keyCode: 13, text: "\r" }, "Enter", "\n", "\r");
  add({ key: "Enter", code: "NumpadEnter", keyCode: 13, text: "\r", location: 3 }, "NumpadEnter");
  add(all.get(process.platform === "darwin" ? "Meta" : "Control") as Key, "ControlOrMeta");
  return all;
}

export const MODIFIER_BITS: Record<string, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
