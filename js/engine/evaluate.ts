// Runs a script's own code in the page's own world.
import { type Operation, sleep } from "../cdp/operation.js";
import type { Protocol } from "../cdp/protocol.js";
import type { Session } from "../cdp/session.js";
import type { Attempt } from "../injected/types.js";
import type { Page } from "./page.js";
import { compiles, functionSource, literal } from "./source.js";
import { decode, encode } from "./values.js";
import { unwrap } from "./world.js";

const ARROW_FUNCTION = /^\s*(async\b\s*)?(\([^()]*\)|[\w$]+)\s*=>/;
const DECLARATION = /^\s*((async\s+)?function|class)\b/;

export function isFunctionText(code: string, arg: unknown): boolean {
  return ARROW_FUNCTION.test(code) || (arg !== undefined && /^\s*(async\s+)?function\b/.test(code));
}

/** Text is a script, a function, or a function's body. It starts on the first line, so errors keep theirs. */
export function sourceFor(code: unknown, arg: unknown): string {
  if (typeof code !== "string" || isFunctionText(code, arg)) return `${functionSource("fn", code)}(${literal(arg)})`;
  const shapes = [code, `(async () => (${code}\n))()`, `(async () => {${code}\n})()`];
  // As a script, `{ a: 1 }` would be a block.
  if (/^\s*\{/.test(code)) shapes.unshift(`(${code}\n)`);
  return shapes.find(compiles) ?? code;
}

function asExpression(source: string): string | undefined {
  const expression = `(${source.replace(/;\s*$/, "")}\n)`;
  return !DECLARATION.test(source) && compiles(source) && compiles(expression) ? expression : undefined;
}

export async function evaluateIn(session: Session, source: string, operation: Operation): Promise<unknown> {
  const run = async (expression: string, returnByValue: boolean) =>
    unwrap(await session.send("Runtime.evaluate", { expression, returnByValue, awaitPromise: true }, operation));
  const expression = asExpression(source);
  // In one command where that can be, since the code may make the page leave. The code comes first, to keep its lines.
  if (expression)
    return decode((await run(`((value, encode) => encode(value))(${expression}, ${encode})`, true)).value);
  const result = await run(source, false);
  if (!result.objectId || result.type === "symbol") return primitiveOf(result);
  try {
    return await callOn(session, result.objectId, "(value) => value", [], operation);
  } finally {
    session.tell("Runtime.releaseObject", { objectId: result.objectId });
  }
}

/** The value of `fn(object, ...others)`. `fn` is source text. */
export async function callOn(
  session: Session,
  objectId: string,
  fn: string,
  others: string[],
  operation: Operation,
): Promise<unknown> {
  const functionDeclaration = `function (...others) { const value = (${fn})(this, ...others); return (${encode})(value) }`;
  const params = {
    objectId,
    functionDeclaration,
    arguments: others.map((id) => ({ objectId: id })),
    returnByValue: true,
    awaitPromise: true,
  };
  return decode(unwrap(await session.send("Runtime.callFunctionOn", params, operation)).value);
}

function primitiveOf({ value, unserializableValue }: Protocol.Runtime.RemoteObject): unknown {
  if (unserializableValue === undefined) return value ?? null;
  return unserializableValue.endsWith("n") ? BigInt(unserializableValue.slice(0, -1)) : Number(unserializableValue);
}

export function evaluate(page: Page, source: string, operation: Operation): Promise<unknown> {
  return page.once(operation, (session) => evaluateIn(session, source, operation));
}

/** The first truthy value, or undefined at the deadline. */
export function waitForFunction(
  page: Page,
  source: string,
  pause: number,
  operation: Operation,
): Promise<{ value: unknown } | undefined> {
  const condition = asExpression(source) ?? `(0, eval)(${literal(source)})`;
  const test = `(async (pending) => { const value = await pending; return value === window || value?.nodeType > 0 || value })(${condition})`;
  return page.poll(operation, async (bounded): Promise<Attempt<unknown>> => {
    const value = await evaluateIn(page.session, test, bounded);
    if (!value && pause > 0) await sleep(Math.min(pause, operation.left));
    return value ? { value } : { waiting: "the function's value is still falsy" };
  });
}
