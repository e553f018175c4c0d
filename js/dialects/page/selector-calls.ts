// `page.click(selector)` and its like.
import type { TimeoutOptions } from "../../cdp/operation.js";
import { isObject } from "../../core.js";
import { pointOn } from "../../engine/locator/pointer-actions.js";
import { chainOf } from "../../engine/locator/selector.js";
import type { Binding } from "../binding.js";
import { type Receipt, receiptOf } from "./acting.js";
import { withSubject, drag, type DragOptions, elementActions, elementReadings, type Named } from "./element-calls.js";
import { waitForState, type WaitOptions } from "./locator.js";

type Calls = ReturnType<typeof elementActions<Receipt>> & ReturnType<typeof elementReadings>;
export type SelectorCalls = {
  [Name in keyof Calls]: (selector: string, ...args: Parameters<Calls[Name]>) => ReturnType<Calls[Name]>;
};

function isStrict(argument: unknown): boolean {
  return isObject(argument) && argument.strict === true;
}

export function selectorCalls(binding: Binding) {
  const { lenient } = binding.style;
  const name = (selector: string): Named => ({ binding, chain: chainOf(selector, lenient), lenient });
  const callsOn = (named: Named): Calls => ({ ...elementActions(named, receiptOf), ...elementReadings(named) });
  const withSelector =
    (method: string) =>
    async (selector: string, ...args: unknown[]): Promise<unknown> =>
      Reflect.apply(
        callsOn({ ...name(selector), lenient: lenient && !args.some(isStrict) })[method as keyof Calls],
        undefined,
        args,
      );
  const methods = Object.keys(callsOn(name("*")));
  return {
    ...(Object.fromEntries(methods.map((method) => [method, withSelector(method)])) as SelectorCalls),
    dragAndDrop: async (source: string, destination: string, options: DragOptions = {}) =>
      receiptOf(await drag(name(source), name(destination).chain, options)),
    waitForSelector: async (selector: string, options: WaitOptions & { strict?: boolean } = {}) =>
      waitForState(name(selector), `page.waitForSelector(${selector})`, options, Boolean(options?.strict)),
    elementCenter: async (selector: string, options: TimeoutOptions = {}) =>
      withSubject(name(selector), "action", options, (subject) => pointOn(subject, "measure", { force: true })),
  };
}
