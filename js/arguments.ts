/** The longest delay that Node's timers can count. */
const LONGEST_DELAY = 2_147_483_647;

export function badArgument(name: string, expected: string, value: unknown): TypeError {
  const error = new TypeError(`${name} must be ${expected}, but is ${describe(value)}`);
  return Object.assign(error, { error_code: "EGO_INVALID_ARGUMENT" });
}

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 80));
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return isObject(value) && typeof value.then === "function";
}

export function expectString(name: string, value: unknown): string {
  if (typeof value !== "string") throw badArgument(name, "a string", value);
  return value;
}

export function expectNumber(name: string, value: unknown): number {
  if (typeof value !== "number" || !Number.isFinite(value)) throw badArgument(name, "a finite number", value);
  return value;
}

export function expectBoolean(name: string, value: unknown): boolean {
  if (typeof value !== "boolean") throw badArgument(name, "true or false", value);
  return value;
}

export function expectFunction(name: string, value: unknown): void {
  if (typeof value !== "function") throw badArgument(name, "a function", value);
}

export function expectOptions(name: string, value: unknown): void {
  if (!isObject(value) || Array.isArray(value)) throw badArgument(name, "an object", value);
}

export function expectOneOf<const T extends string>(name: string, value: unknown, choices: readonly T[]): T {
  if (!choices.includes(value as T)) throw badArgument(name, `one of ${choices.join(", ")}`, value);
  return value as T;
}

export function expectCount(name: string, value: unknown, least: number): number {
  if (Number.isSafeInteger(value) && (value as number) >= least) return value as number;
  throw badArgument(name, `a whole number from ${least} up`, value);
}

/** A time that `setTimeout` takes as meant: a longer one would fire at once. */
export function expectDelay(name: string, value: unknown): number {
  if (typeof value !== "number" || Number.isNaN(value)) throw badArgument(name, "a number", value);
  return Math.min(Math.max(value, 0), LONGEST_DELAY);
}

export function messageOf(error: unknown): string {
  try {
    return isObject(error) && typeof error.message === "string" ? error.message : String(error);
  } catch {
    return "an unprintable value";
  }
}

/** Puts words that scripts look for before an error's own. */
export function withPreface(preface: string, error: Error): Error {
  return Object.assign(new TypeError(`${preface}: ${error.message}`), error);
}
