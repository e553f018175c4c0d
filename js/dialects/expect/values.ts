// The matchers for plain values.
import { isObject } from "../../core.js";

const { isDeepStrictEqual } = process.getBuiltinModule("node:util");

/** Stands for all values that it accepts, as `expect.any(String)` does. */
export class Wildcard {
  readonly accepts: (value: unknown) => boolean;

  constructor(accepts: (value: unknown) => boolean) {
    this.accepts = accepts;
  }
}

/** Members that are undefined do not count. With `isPart`, neither do those that `wanted` lacks. */
function equals(value: unknown, wanted: unknown, isPart = false): boolean {
  if (wanted instanceof Wildcard) return wanted.accepts(value);
  if (!isObject(value) || !isObject(wanted)) return Object.is(value, wanted);
  if (Array.isArray(value) || Array.isArray(wanted))
    return (
      Array.isArray(value) &&
      Array.isArray(wanted) &&
      value.length === wanted.length &&
      [...wanted].every((one, at) => equals(value[at], one, isPart))
    );
  if ([value, wanted].some((one) => Object.prototype.toString.call(one) !== "[object Object]"))
    return isDeepStrictEqual(value, wanted);
  const names = isPart ? Object.keys(wanted) : [...Object.keys(wanted), ...Object.keys(value)];
  return names.every((name) => equals(value[name], wanted[name], isPart));
}

function matches(text: unknown, pattern: string | RegExp): boolean {
  return typeof text === "string" && (typeof pattern === "string" ? text.includes(pattern) : text.search(pattern) >= 0);
}

function numeric(test: (value: number, limit: number) => boolean) {
  return (value: unknown, limit: number) => {
    if (typeof value !== "number" && typeof value !== "bigint")
      throw new TypeError(`expect() was given ${typeof value}, and no number`);
    return test(value as number, limit);
  };
}

export function throws(error: unknown, wanted?: string | RegExp | Error | ErrorConstructor): boolean {
  if (typeof wanted === "function") return error instanceof wanted;
  const message = error instanceof Error ? error.message : String(error);
  return wanted instanceof Error ? message === wanted.message : wanted === undefined || matches(message, wanted);
}

type Kind = abstract new (...args: never[]) => unknown;

export const VALUE_MATCHERS = {
  toBe: (value: unknown, wanted: unknown) => Object.is(value, wanted),
  toEqual: (value: unknown, wanted: unknown) => equals(value, wanted),
  toStrictEqual: (value: unknown, wanted: unknown) => isDeepStrictEqual(value, wanted),
  toMatchObject: (value: unknown, wanted: object) => equals(value, wanted, true),
  toBeTruthy: (value: unknown) => Boolean(value),
  toBeFalsy: (value: unknown) => !value,
  toBeNull: (value: unknown) => value === null,
  toBeUndefined: (value: unknown) => value === undefined,
  toBeDefined: (value: unknown) => value !== undefined,
  toBeNaN: (value: unknown) => Number.isNaN(value),
  toBeInstanceOf: (value: unknown, kind: Kind) => value instanceof kind,
  toBeGreaterThan: numeric((value, limit) => value > limit),
  toBeGreaterThanOrEqual: numeric((value, limit) => value >= limit),
  toBeLessThan: numeric((value, limit) => value < limit),
  toBeLessThanOrEqual: numeric((value, limit) => value <= limit),
  toBeCloseTo: (value: unknown, wanted: number, digits = 2) =>
    value === wanted || Math.abs((value as number) - wanted) < 10 ** -digits / 2,
  toMatch: matches,
  toContain: (value: unknown, part: unknown) =>
    typeof value === "string" ? value.includes(part as string) : [...(value as Iterable<unknown>)].includes(part),
  toContainEqual: (value: unknown, wanted: unknown) =>
    [...(value as Iterable<unknown>)].some((one) => equals(one, wanted)),
  toHaveLength: (value: unknown, length: number) => (value as string).length === length,
  toHaveProperty(value: unknown, path: string | (string | number)[], ...wanted: [unknown?]) {
    const names = typeof path === "string" ? (path.match(/[^.[\]]+/g) ?? []) : path;
    const member = names.reduce<unknown>(
      (outer, name) => (outer as Record<string, unknown> | undefined)?.[name],
      value,
    );
    return wanted.length > 0 ? equals(member, wanted[0]) : member !== undefined;
  },
  toThrow(run: unknown, wanted?: Parameters<typeof throws>[1]) {
    if (typeof run !== "function")
      throw new TypeError("toThrow() needs a function. For a promise, write await expect(promise).rejects.toThrow()");
    try {
      run();
      return false;
    } catch (error) {
      return throws(error, wanted);
    }
  },
  toBeOK: (response: unknown) => (response as { ok(): boolean }).ok(),
};

export const WILDCARDS = {
  anything: () => new Wildcard((value) => value != null),
  any: (kind: Kind) => new Wildcard((value) => value != null && Object(value) instanceof kind),
  stringContaining: (part: string) => new Wildcard((value) => matches(value, part)),
  stringMatching: (pattern: string | RegExp) => new Wildcard((value) => matches(value, new RegExp(pattern))),
  objectContaining: (part: object) =>
    new Wildcard(
      (value) => isObject(value) && Object.entries(part).every(([name, wanted]) => equals(value[name], wanted)),
    ),
  arrayContaining: (part: unknown[]) =>
    new Wildcard((value) => Array.isArray(value) && part.every((wanted) => value.some((one) => equals(one, wanted)))),
};
