import { expectDelay, isObject, type Loose } from "../../core.js";
import { Deadline, sleep, type TimeoutOptions } from "../deadline.js";
import { nextFrame } from "../in-page/dom.js";
import type { Attempt } from "../in-page/types.js";
import { poll } from "../poll.js";
import { evaluateIn } from "../remote.js";
import { onUnblockedPage } from "../session.js";
import { compiles, functionSource, literal } from "../source.js";

export type PageCode<R> = string | ((arg: Loose) => R);
export type PollOptions = TimeoutOptions & {
  /** Milliseconds between tries. By default, every frame. */
  polling?: number | "raf";
};

const ARROW_FUNCTION = /^\s*(async\b\s*)?(\([^()]*\)|[\w$]+)\s*=>/;

export function run(expression: string): Promise<Loose> {
  return onUnblockedPage((page) => evaluateIn(page, expression));
}

/** Text is a script, a function, or a function's body. It starts on the first line, so errors keep theirs. */
function expressionFor(code: unknown, arg: unknown): string {
  const isFunctionText =
    typeof code === "string" &&
    (ARROW_FUNCTION.test(code) || (arg !== undefined && /^\s*(async\s+)?function\b/.test(code)));
  if (typeof code !== "string" || isFunctionText) return `${functionSource("fn", code)}(${literal(arg)})`;
  const shapes = [code, `(async () => (${code}\n))()`, `(async () => {${code}\n})()`];
  // As a script, `{ a: 1 }` would be a block.
  if (/^\s*\{/.test(code)) shapes.unshift(`(${code}\n)`);
  return shapes.find(compiles) ?? code;
}

export async function evaluate<R = Loose>(code: PageCode<R>, arg?: unknown): Promise<Awaited<R>> {
  return run(expressionFor(code, arg));
}

/** Resolves with the first truthy value, or with false on timeout. */
export async function waitForFunction<R = Loose>(
  code: PageCode<R>,
  arg?: unknown,
  options?: PollOptions,
): Promise<Awaited<R> | false> {
  const keys = isObject(arg) && options === undefined ? Object.keys(arg) : [];
  if (keys.length > 0 && keys.every((key) => key === "timeout" || key === "polling"))
    return waitForFunction(code, undefined, arg as PollOptions);
  const deadline = new Deadline(options ?? {});
  const { polling = "raf" } = options ?? {};
  const pause = polling === "raf" ? 0 : expectDelay("polling", polling);
  const condition = expressionFor(code, arg);
  const asExpression = compiles(`(${condition}\n)`) ? `(${condition}\n)` : `(0, eval)(${literal(condition)})`;
  const expression = `Promise.resolve(${asExpression}).then((value) =>
    value ? (value instanceof Node || value === window || value) : (${nextFrame})().then(() => false))`;
  const outcome = await poll(deadline, async (page): Promise<Attempt<Loose>> => {
    const value: unknown = await evaluateIn(page, expression);
    if (!value && pause > 0) await sleep(Math.min(pause, deadline.left));
    return value ? { value } : { waiting: "it is falsy" };
  });
  return "value" in outcome && outcome.value;
}
