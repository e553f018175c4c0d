// Playwright's `expect`. What it is told of a locator or a page, it tries again until that holds.
import { Operation, sleep } from "../../cdp/operation.js";
import { isObject, isThenable, notify, printable } from "../../core.js";
import { expectAtMostOne } from "../../engine/locator/act.js";
import { resolve } from "../../engine/locator/resolve.js";
import { quietly } from "../../engine/settling.js";
import { urlMatcher } from "../../url-match.js";
import type { Observed } from "../../injected/views/inspection.js";
import { type Named, withSubject } from "../page/element-calls.js";
import { type Locator, namedIn } from "../page/locator.js";
import type { PageApi } from "../page/page.js";
import { type Expectation, fitsText, LOCATOR_MATCHERS, type Retrying } from "./elements.js";
import { throws, VALUE_MATCHERS, WILDCARDS } from "./values.js";

type Text = string | RegExp;
type Rest<Matcher> = Matcher extends (value: unknown, ...args: infer Args) => unknown ? Args : never;
type OfValues<Result> = {
  [Name in keyof typeof VALUE_MATCHERS]: (...args: Rest<(typeof VALUE_MATCHERS)[Name]>) => Result;
};
type Negatable<Matchers> = Matchers & { not: Matchers };
type Retried = {
  [Name in keyof typeof LOCATOR_MATCHERS]: (...args: Parameters<(typeof LOCATOR_MATCHERS)[Name]>) => Promise<void>;
} & {
  toHaveJSProperty(name: string, wanted: unknown, options?: Retrying): Promise<void>;
  toHaveTitle(wanted: Text, options?: Retrying): Promise<void>;
  toHaveURL(wanted: Text | ((url: URL) => unknown), options?: Retrying & { ignoreCase?: boolean }): Promise<void>;
  toPass(options?: Retrying): Promise<void>;
};
export type Assertions = Negatable<OfValues<void> & Retried> &
  Record<"resolves" | "rejects", Negatable<OfValues<Promise<void>>>>;

/** Whether it holds, and what was found. Undefined holds neither way. */
type Finding = [holds: boolean | undefined, found: unknown];
type Judge = (name: string, args: unknown[], isNot: boolean) => Finding | Promise<Finding>;

const USUAL_MS = 5000;
const PAUSE_MS = 50;

export class AssertionError extends Error {
  override name = "AssertionError";
}

function shown(value: unknown): string {
  return printable(
    process
      .getBuiltinModule("node:util")
      .inspect(value, { breakLength: Infinity, maxStringLength: 500, maxArrayLength: 30 }),
  );
}

function judgeValue(value: unknown, name: string, args: unknown[]): Finding {
  if (!Object.hasOwn(VALUE_MATCHERS, name))
    throw new TypeError(
      `expect().${name}() does not exist here${Object.hasOwn(LOCATOR_MATCHERS, name) ? " for a value. Give it a locator" : `. Use one of help("expect")`}`,
    );
  if (isThenable(value))
    throw new TypeError("expect() was given a promise. Write expect(await …), as in expect(await page.url())");
  return [Reflect.apply(VALUE_MATCHERS[name as keyof typeof VALUE_MATCHERS], undefined, [value, ...args]), value];
}

async function retrying(
  find: () => Promise<Finding>,
  isNot: boolean,
  { timeout = USUAL_MS }: Retrying = {},
): Promise<Finding> {
  for (const operation = new Operation(timeout); ; await sleep(Math.min(PAUSE_MS, operation.left))) {
    const finding = await find();
    if (finding[0] === !isNot || operation.left === 0) return finding;
  }
}

function judgeLocator(
  named: Named,
  { aspect, name = "", isPlural, accepts, options }: Expectation,
  isNot: boolean,
): Promise<Finding> {
  const read = () =>
    withSubject(named, "wait", {}, (subject) =>
      subject.page.read(subject.operation, async (operation): Promise<Observed[]> => {
        const elements = await resolve(subject.page, subject.chain.steps, operation);
        if (!isPlural) await expectAtMostOne(subject, "expect anything of", elements, operation);
        return (
          await Promise.all(
            elements.map(({ world, serial }) => world.call(operation, "inspect", [serial], aspect, name)),
          )
        ).flat();
      }),
    );
  const find = async (): Promise<Finding> => {
    const readings = await read();
    const all = aspect === "attached" ? readings.length : readings;
    return [accepts(readings), isPlural ? all : readings.length > 0 ? readings[0] : NO_ELEMENT];
  };
  return retrying(find, isNot, options);
}

const NO_ELEMENT = { [Symbol.for("nodejs.util.inspect.custom")]: () => "no element" };

function judge(actual: unknown, name: string, args: unknown[], isNot: boolean): Finding | Promise<Finding> {
  const named = namedIn(actual);
  const [wanted, second, third] = args;
  if (named && Object.hasOwn(LOCATOR_MATCHERS, name))
    return judgeLocator(
      named,
      Reflect.apply(LOCATOR_MATCHERS[name as keyof typeof LOCATOR_MATCHERS], undefined, args),
      isNot,
    );
  if (named && name === "toHaveJSProperty") {
    const read = (element: HTMLElement, path: string) =>
      path.split(".").reduce<unknown>((outer, key) => Reflect.get(Object(outer), key), element);
    return retrying(
      async () => judgeValue(await (actual as Locator).evaluate(read, String(wanted)), "toEqual", [second]),
      isNot,
      third as Retrying,
    );
  }
  if ((name === "toHaveTitle" || name === "toHaveURL") && isObject(actual) && "goto" in actual) {
    const { ignoreCase } = (second ?? {}) as { ignoreCase?: boolean };
    const isRight = (found: string) => {
      if (name === "toHaveTitle") return fitsText(found, wanted as Text, "whole");
      if (typeof wanted === "function") return Boolean(wanted(new URL(found)));
      const whole = typeof wanted === "string" && URL.canParse(wanted, found) ? new URL(wanted, found).href : wanted;
      return (
        fitsText(found, whole as Text, "same", ignoreCase) ||
        (typeof wanted === "string" && wanted.includes("*") && urlMatcher(wanted)(found))
      );
    };
    const find = async (): Promise<Finding> => {
      const found = await (actual as unknown as PageApi)[name === "toHaveTitle" ? "title" : "url"]();
      return [isRight(found), found];
    };
    return retrying(() => quietly(find), isNot, second as Retrying);
  }
  if (name !== "toPass") return judgeValue(actual, name, args);
  const attempt = async (): Promise<Finding> => [true, await (actual as () => unknown)()];
  return retrying(() => attempt().catch((error: Error): Finding => [false, error.message]), isNot, wanted as Retrying);
}

/** Each of its members is a matcher, which `judging` decides. */
function matchers(
  subject: string,
  judging: Judge,
  fail: (error: Error) => void,
  message?: string,
  isNot = false,
): object {
  const matcher =
    (name: string) =>
    (...args: unknown[]) => {
      // Made now, so that it has the script's line.
      const error = new AssertionError();
      const conclude = ([holds, found]: Finding) => {
        if (holds === !isNot) return;
        const text = `${message ? `${message}: ` : ""}expect(${subject})${isNot ? ".not" : ""}.${name}(${args.map(shown).join(", ")}) failed. Found: ${shown(found)}`;
        fail(
          Object.assign(error, { message: text, stack: error.stack?.replace(/^.*/, () => `AssertionError: ${text}`) }),
        );
      };
      const finding = judging(name, args, isNot);
      return finding instanceof Promise ? finding.then(conclude) : conclude(finding);
    };
  const get = (own: object, name: string | symbol) => {
    if (typeof name !== "string" || name === "then" || name in own) return Reflect.get(own, name);
    return name === "not" ? matchers(subject, judging, fail, message, !isNot) : matcher(name);
  };
  return new Proxy({}, { get });
}

function expecting(fail: (error: Error) => void) {
  return (actual: unknown, message?: string): Assertions => {
    const settled =
      (isRejection: boolean): Judge =>
      async (name, args) => {
        const [outcome] = await Promise.allSettled([typeof actual === "function" ? actual() : actual]);
        const value: unknown = outcome.status === "fulfilled" ? outcome.value : outcome.reason;
        if ((outcome.status === "rejected") !== isRejection) return [undefined, value];
        return name === "toThrow" ? [throws(value, args[0] as string), value] : judgeValue(value, name, args);
      };
    const subject = namedIn(actual)?.chain.name ?? "…";
    return Object.assign(
      matchers(subject, (...args) => judge(actual, ...args), fail, message),
      {
        resolves: matchers(subject, settled(false), fail, message),
        rejects: matchers(subject, settled(true), fail, message),
      },
    ) as Assertions;
  };
}

function raise(error: Error): never {
  throw error;
}

/** The first, for the record. */
export const softFailures: Error[] = [];

export const expect = Object.assign(expecting(raise), WILDCARDS, {
  /** The script goes on, and fails at its end. */
  soft: expecting((error) => {
    notify(error.message);
    softFailures[0] ??= error;
    process.exitCode = 1;
  }),
  poll(read: () => unknown, options: Retrying & { message?: string } = {}) {
    const judging: Judge = (name, args, isNot) =>
      retrying(async () => judgeValue(await read(), name, args), isNot, options);
    return matchers("…", judging, raise, options.message) as Negatable<OfValues<Promise<void>>>;
  },
});
