// Replaces what a tool types into a field by its length, before anything else sees it.
import { isObject, messageOf } from "../core.js";

/** `locator.fill`, `browser_type`, `keyboard.insertText` and their like. */
const TYPING =
  /(?:^|[._-])(?:fill|type|press|keyboard\.(?:down|up)|insert_?text|input_?(?:value|text))(?:_?(?:text|input|form|key|sequentially))?$/i;
const PRESSES_A_KEY = /(?:press|down|up|key)$/i;
const READS_A_VALUE = /value$/i;
/** "Enter" is no secret, but a password can be pressed key by key. */
const NAMED_KEY = /^(\w+\+)*(?!Key|Digit|Numpad)[A-Z]\w+$|^(Control|Meta|Alt)/;
/** Members that say where, not what. */
const PLACES = new Set(["selector", "locator", "ref", "target", "element", "label", "timeout", "delay"]);
const DEEPEST = 8;
const NAMES_REMEMBERED = 1000;

const typesByName = new Map<string, boolean>();

export function typesText(name: string): boolean {
  let types = typesByName.get(name);
  if (types === undefined) {
    types = TYPING.test(name);
    if (typesByName.size < NAMES_REMEMBERED) typesByName.set(name, types);
  }
  return types;
}

export function redact(name: string, args: unknown, result?: unknown): { args: unknown; result: unknown } {
  const secrets: string[] = [];
  const hide = (text: string) => {
    if (PRESSES_A_KEY.test(name) && NAMED_KEY.test(text)) return text;
    secrets.push(text);
    return lengthOf(text);
  };
  const scrub = (text: string) =>
    secrets.reduce((rest, secret) => (secret.length > 1 ? rest.replaceAll(secret, lengthOf(secret)) : rest), text);

  const readsValue = READS_A_VALUE.test(name);
  // In `[selector, value]` the first is a place.
  const hasPlace = Array.isArray(args) && args.length > 1 && typeof args[0] === "string" && !isObject(args[1]);
  const hidden = () =>
    hasPlace && args[1] != null ? [args[0], ...args.slice(1).map((arg) => mapText(arg, hide))] : mapText(args, hide);
  const safeArgs = readsValue ? args : hidden();
  if (result instanceof Error) return { args: safeArgs, result: scrub(messageOf(result)) };
  return { args: safeArgs, result: mapText(result, readsValue ? lengthOf : scrub) };
}

function lengthOf(text: string): string {
  const count = [...text].length;
  return `[${count} ${count === 1 ? "character" : "characters"}]`;
}

function mapText(value: unknown, change: (text: string) => string, depth = 0): unknown {
  if (typeof value === "string" || typeof value === "number") {
    const changed = change(String(value));
    return changed === String(value) ? value : changed;
  }
  if (!isObject(value)) return value;
  if (depth === DEEPEST) return "[Too deep]";
  const inside = (inner: unknown) => mapText(inner, change, depth + 1);
  if (Array.isArray(value)) return value.map(inside);
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, PLACES.has(key) ? inner : inside(inner)]),
  );
}
