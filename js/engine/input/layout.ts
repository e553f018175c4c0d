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

interface Listed {
  key: string;
  keyCode: number;
  /** For a key that a keyboard has twice. */
  keyCodeWithoutLocation?: number;
  shiftKey?: string;
  shiftKeyCode?: number;
  text?: string;
  location?: number;
}

/** By code. The build takes them from Playwright: see scripts/lists.mjs. */
declare const KEYS_JSON: string;

const NUMBER_PAD = 3;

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
  for (const [code, listed] of Object.entries(JSON.parse(KEYS_JSON) as Record<string, Listed>)) {
    const { shiftKey, shiftKeyCode, location, text } = listed;
    const keyOf = (key: string, keyCode: number): Key => ({
      key,
      code,
      keyCode,
      location,
      text: key.length === 1 ? key : text,
    });
    const plain = keyOf(listed.key, listed.keyCodeWithoutLocation ?? listed.keyCode);
    const shifted = shiftKey === undefined ? undefined : keyOf(shiftKey, shiftKeyCode ?? plain.keyCode);
    // The number pad has Num Lock on.
    if (location === NUMBER_PAD) add(shifted ?? plain, code);
    else add({ ...plain, shifted }, code, ...(all.has(plain.key) ? [] : [plain.key]));
    if (shifted && location !== NUMBER_PAD) add(shifted, shifted.key);
  }
  add(all.get("Enter") as Key, "\n", "\r");
  add(all.get(process.platform === "darwin" ? "Meta" : "Control") as Key, "ControlOrMeta");
  return all;
}

export const MODIFIER_BITS: Record<string, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
