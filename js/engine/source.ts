// Turns functions and values into source text for the page. A value stays data, whatever is in it.
import { badArgument } from "../core.js";

const DEEPEST = 200;

export function compiles(code: string): boolean {
  try {
    return Boolean(new (process.getBuiltinModule("node:vm").Script)(code));
  } catch {
    return false;
  }
}

/** An expression for a caller's function, which may be a method or be given as text. */
export function functionSource(name: string, code: unknown): string {
  if (typeof code === "string") return `(${code}\n)`;
  if (typeof code !== "function") throw badArgument(name, "a function or its text", code);
  const source = [`(${code})`, `Object.values({ ${code} })[0]`].find(compiles);
  if (!source) throw badArgument(name, "a function with source text, not a bound or built-in one", code);
  return source;
}

export function literal(value: unknown, depth = 0): string {
  if (depth > DEEPEST)
    throw new TypeError(`an argument for the page is circular, or nests deeper than ${DEEPEST} levels`);
  if (typeof value === "function" || typeof value === "symbol")
    throw badArgument("an argument for the page", "data", value);
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);

  const inside = (inner: unknown) => literal(inner, depth + 1);
  if (Array.isArray(value)) return `[${Array.from(value, inside).join()}]`;
  if (value instanceof Date) return `new Date(${value.getTime()})`;
  if (value instanceof RegExp) return `new RegExp(${inside(value.source)},${inside(value.flags)})`;
  if (value instanceof Map) return `new Map(${inside([...value])})`;
  if (value instanceof Set) return `new Set(${inside([...value])})`;
  if (value instanceof Uint8Array) return `new Uint8Array([${value.join()}])`;
  if (value instanceof URL) return inside(value.href);
  // A computed key, since a plain "__proto__" would set the prototype.
  return `{${Object.entries(value)
    .map(([key, inner]) => `[${inside(key)}]:${inside(inner)}`)
    .join()}}`;
}
