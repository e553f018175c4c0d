import { messageOf } from "../arguments.js";

const DEEPEST = 200;
const PROMISE = "[Promise: is an await missing?]";

/** What `console.log(...values)` prints once captured. Never throws. */
export function formatLine(values: unknown[]): string {
  let line = values.length > 0 ? formatValue(values[0]) : "";
  for (let index = 1; index < values.length; index++) line += ` ${formatValue(values[index])}`;
  return `${line}\n`;
}

function formatValue(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value !== "object") return describePrimitive(value);
  return value instanceof Promise ? PROMISE : toJson(value, 2);
}

/** JSON that shows what `JSON.stringify` would drop or throw on. */
export function toJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(toPlain(value, new Set()), null, indent) ?? "null";
  } catch (error) {
    return JSON.stringify(unreadable(error));
  }
}

function describePrimitive(value: unknown): string {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "function") return String(value);
  return `[Function ${attempt(() => String(value.name || "anonymous"))}]`;
}

function unreadable(error: unknown): string {
  return `[Unreadable: ${messageOf(error)}]`;
}

function attempt<T>(read: () => T): T | string {
  try {
    return read();
  } catch (error) {
    return unreadable(error);
  }
}

function toPlain(value: unknown, ancestors: Set<object>): unknown {
  if (typeof value === "bigint" || typeof value === "symbol") return describePrimitive(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (typeof value === "function") return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (ancestors.has(value)) return "[Circular]";
  if (ancestors.size >= DEEPEST) return "[Too deep]";
  ancestors.add(value);
  const plain = attempt(() => objectToPlain(value, (inner) => toPlain(inner, ancestors)));
  ancestors.delete(value);
  return plain;
}

function objectToPlain(value: object, convert: (inner: unknown) => unknown): unknown {
  const { types } = process.getBuiltinModule("node:util");
  const record = value as Record<string, unknown>;
  const pick = (keys: string[]) => Object.fromEntries(keys.map((key) => [key, attempt(() => convert(record[key]))]));

  if (Array.isArray(value) || types.isSet(value)) return Array.from(value, convert);
  if (types.isPromise(value)) return PROMISE;
  if (types.isDate(value)) return Number.isNaN(value.getTime()) ? "Invalid Date" : value.toISOString();
  if (types.isRegExp(value) || value instanceof URLSearchParams) return String(value);
  if (types.isNativeError(value) || value instanceof Error) {
    return pick(["name", "message", "stack", "error_code", "cause", "errors"]);
  }
  if (types.isMap(value)) {
    const entries = [...value];
    if (!entries.every(([key]) => typeof key === "string")) return entries.map(convert);
    return Object.fromEntries(entries.map(([key, inner]) => [key, convert(inner)]));
  }
  if (types.isTypedArray(value)) return Array.from(value as Iterable<unknown>, convert);
  if (types.isAnyArrayBuffer(value)) return Array.from(new Uint8Array(value));
  if (types.isBoxedPrimitive(value)) return convert(value.valueOf());
  if (typeof record.toJSON === "function") {
    const replacement: unknown = record.toJSON();
    if (replacement !== value) return convert(replacement);
  }
  return pick(Object.keys(value));
}
