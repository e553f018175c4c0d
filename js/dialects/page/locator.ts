import type { TimeoutOptions } from "../../cdp/operation.js";
import { badArgument, expectOneOf, expectOptions, expectString, isObject } from "../../core.js";
import { readAll } from "../../engine/locator/act.js";
import { selectText } from "../../engine/locator/field-actions.js";
import * as reads from "../../engine/locator/reads.js";
import {
  chainOf,
  combined,
  patternOf,
  type RoleOptions,
  type SelectorChain,
  type Step,
} from "../../engine/locator/selector.js";
import { narrowed } from "../../engine/locator/targets.js";
import { lookAtPart, type LookOptions } from "../../engine/look.js";
import { rows, type RowsOptions } from "../../engine/rows/rows.js";
import type { ScreenshotOptions as EngineScreenshotOptions } from "../../engine/screenshot.js";
import type { SettleOptions } from "../../engine/settling.js";
import { snapshotOfPart } from "../../engine/snapshot.js";
import type { SnapshotOptions } from "../../host/types.js";
import type { Query } from "../../injected/types.js";
import { withAdvice } from "../../advice.js";
import type { Binding } from "../binding.js";
import {
  withSubject,
  drag,
  type DragOptions,
  elementActions,
  elementReadings,
  type Named,
  passageActions,
  readAtOnce,
  inTurn,
  readSettled,
} from "./element-calls.js";
import { settleWait } from "./waits.js";

type Text = string | RegExp;
type ByText = (text: Text, options?: { exact?: boolean }) => Locator;
export type WaitOptions = TimeoutOptions & { state?: reads.ElementState };

export interface Filter {
  hasText?: Text;
  hasNotText?: Text;
  has?: Locator;
  hasNot?: Locator;
  visible?: boolean;
}

export interface Finders {
  /** CSS, `xpath=…`, `text=…`, a snapshot's `@31`, or `loc=…`. */
  locator(selector: string | Locator, filter?: Filter): Locator;
  frameLocator(selector: string): FrameLocator;
  getByRole(role: string, options?: RoleOptions): Locator;
  getByText: ByText;
  getByLabel: ByText;
  getByPlaceholder: ByText;
  getByAltText: ByText;
  getByTitle: ByText;
  getByTestId(id: Text): Locator;
}

interface Indexed<T> {
  first(): T;
  last(): T;
  /** A negative index counts from the end. */
  nth(index: number): T;
}

export interface FrameLocator extends Finders, Indexed<FrameLocator> {
  owner(): Locator;
}

/** Finds its element anew at each call. */
export interface Locator
  extends
    Finders,
    Indexed<Locator>,
    ReturnType<typeof elementActions<void>>,
    ReturnType<typeof elementReadings>,
    ReturnType<typeof passageActions>,
    ReturnType<typeof ownCalls> {
  filter(filter: Filter): Locator;
  or(other: Locator): Locator;
  and(other: Locator): Locator;
  visible(): Locator;
  /** Errors name it so. */
  describe(name: string): Locator;
  contentFrame(): FrameLocator;
  all(): Promise<Locator[]>;
  dragTo(destination: Locator | string, options?: DragOptions): Promise<void>;
}

const NAMED = Symbol("named");

export function namedIn(value: unknown): Named | undefined {
  return isObject(value) ? (value as { [NAMED]?: Named })[NAMED] : undefined;
}

export function chainIn(value: unknown): SelectorChain | undefined {
  return namedIn(value)?.chain;
}

function expectLocator(name: string, value: unknown): SelectorChain {
  const chain = chainIn(value);
  if (!chain) throw badArgument(name, "a locator", value);
  return chain;
}

export type ScreenshotOptions = Omit<EngineScreenshotOptions, "mask"> & { mask?: object[] };

export function withMaskChains(options: ScreenshotOptions): EngineScreenshotOptions {
  const { mask = [] } = options;
  if (!Array.isArray(mask)) throw badArgument("mask", "an array of locators", mask);
  return { ...options, mask: mask.map((one) => expectLocator("each mask", one)) };
}

function show(value: unknown): string {
  if (value instanceof RegExp || !isObject(value))
    return typeof value === "string" ? JSON.stringify(value) : String(value);
  return (
    chainIn(value)?.name ??
    `{ ${Object.entries(value)
      .map(([key, inner]) => `${key}: ${show(inner)}`)
      .join(", ")} }`
  );
}

function extend(outer: SelectorChain | undefined, steps: Step[], name: string): SelectorChain {
  return outer ? { steps: [...outer.steps, ...steps], name: `${outer.name} >> ${name}` } : { steps, name };
}

export function finders(binding: Binding, outer?: SelectorChain): Finders {
  const { lenient } = binding.style;
  const by = (method: string, step: Step, ...args: unknown[]) =>
    makeLocator(
      binding,
      extend(
        outer,
        [step],
        `${method}(${args
          .filter((arg) => arg !== undefined)
          .map(show)
          .join(", ")})`,
      ),
    );
  const byText =
    (method: string, kind: "text" | "label"): ByText =>
    (text, options) =>
      by(method, { kind, pattern: patternOf("text", text, options?.exact, lenient) }, text, options);
  const byAttribute =
    (method: string, name: string): ByText =>
    (text, options) =>
      by(method, { kind: "attribute", name, pattern: patternOf("text", text, options?.exact, lenient) }, text, options);
  const select = (selector: string) => extend(outer, chainOf(selector, lenient).steps, selector);
  return {
    locator(selector, filter) {
      const inner = chainIn(selector);
      const found = makeLocator(binding, inner ? extend(outer, inner.steps, inner.name) : select(selector as string));
      return filter ? found.filter(filter) : found;
    },
    frameLocator: (selector) => makeFrameLocator(binding, select(selector)),
    getByRole(role, options) {
      expectOptions("options", options ?? {});
      const { name, description, exact, ...states } = options ?? {};
      const pattern = (what: string, text?: Text) =>
        text === undefined ? undefined : patternOf(what, text, exact, lenient);
      const named = pattern("name", name);
      // ego-lite 1 wants the whole name.
      if (named && "text" in named && !named.ignoreCase) named.exact = true;
      const step = {
        role: expectString("role", role),
        name: named,
        description: pattern("description", description ?? undefined),
        states,
      };
      return by("getByRole", { kind: "role", ...step }, role, options);
    },
    getByText: byText("getByText", "text"),
    getByLabel: byText("getByLabel", "label"),
    getByPlaceholder: byAttribute("getByPlaceholder", "placeholder"),
    getByAltText: byAttribute("getByAltText", "alt"),
    getByTitle: byAttribute("getByTitle", "title"),
    getByTestId: (id) =>
      by("getByTestId", { kind: "attribute", name: "data-testid", pattern: patternOf("id", id, true, false) }, id),
  };
}

function filterSteps(filter: Filter, ignoreCase: boolean): Step[] {
  expectOptions("filter", filter);
  return Object.entries(filter).flatMap(([name, value]): Step[] => {
    const wanted = !name.includes("Not");
    if (value === undefined) return [];
    if (name === "hasText" || name === "hasNotText")
      return [{ kind: "hasText", pattern: patternOf(name, value, undefined, ignoreCase), wanted }];
    if (name === "visible") return [{ kind: "visible", wanted: Boolean(value) }];
    if (name !== "has" && name !== "hasNot")
      throw badArgument("a filter", "hasText, hasNotText, has, hasNot or visible", name);
    const { steps } = expectLocator(name, value);
    if (steps.some(({ kind }) => kind === "frame")) throw badArgument(name, "a locator within one frame", value);
    return [{ kind: "has", inner: steps as Query[], wanted }];
  });
}

export function waitForState(named: Named, what: string, options: WaitOptions, isStrict: boolean): Promise<boolean> {
  return withSubject(named, "wait", options, async (subject) => {
    const state = expectOneOf("state", options.state ?? named.binding.style.awaitedState, reads.ELEMENT_STATES);
    return settleWait(
      named.binding,
      subject.page,
      subject.operation,
      what,
      await reads.waitFor(subject, state, isStrict),
    );
  });
}

function ownCalls(named: Named) {
  const texts = (what: "innerText" | "textContent") => () =>
    readAtOnce(named, "wait", {}, (subject) =>
      reads.readMatches(subject, (elements, operation) => readAll(elements, what, operation)),
    );
  return {
    count: () => readAtOnce(named, "wait", {}, (subject) => reads.readMatches(subject, (elements) => elements.length)),
    allInnerTexts: texts("innerText"),
    allTextContents: texts("textContent"),
    boundingBox: (options: TimeoutOptions = {}) => withSubject(named, "action", options, reads.boundingBox),
    scrollIntoViewIfNeeded: (options: TimeoutOptions = {}) =>
      withSubject(named, "action", options, inTurn(reads.scrollIntoViewIfNeeded)),
    screenshot: (options: SettleOptions & Omit<ScreenshotOptions, "fullPage" | "clip"> = {}) =>
      readSettled(
        named,
        options,
        inTurn((subject) => reads.screenshot(subject, withMaskChains(options))),
      ),
    selectText: (options: TimeoutOptions = {}) => withSubject(named, "action", options, inTurn(selectText)),
    look: (options: LookOptions = {}) => withSubject(named, "wait", options, (subject) => lookAtPart(subject, options)),
    snapshot: (options: SnapshotOptions & SettleOptions = {}) =>
      readSettled(named, options, (subject) => snapshotOfPart(subject, options)),
    rows: (options: SettleOptions & Omit<RowsOptions, "next"> & { next?: string | object | true } = {}) =>
      readSettled(
        { ...named, chain: narrowed(named.chain, "list"), lenient: false },
        options,
        inTurn((subject) => {
          const { next } = options;
          const button =
            typeof next === "string"
              ? chainOf(next, named.binding.style.lenient)
              : next === true || (next && expectLocator("next", next));
          return rows(subject, { ...options, next: button });
        }),
      ),
    waitFor: (options: WaitOptions = {}) => waitForState(named, `the wait for ${named.chain.name}`, options, false),
    evaluate: <R, Arg = undefined, E = HTMLElement>(
      fn: string | ((element: E, arg: Arg) => R),
      arg?: Arg,
      options: TimeoutOptions = {},
    ) => withSubject(named, "wait", options, (subject) => reads.evaluate(subject, fn, arg)) as Promise<Awaited<R>>,
    evaluateAll: <R, Arg = undefined, E = HTMLElement>(fn: string | ((elements: E[], arg: Arg) => R), arg?: Arg) =>
      withSubject(named, "call", {}, (subject) => reads.evaluateAll(subject, fn, arg)) as Promise<Awaited<R>>,
  };
}

function indexed<T>(chain: SelectorChain, make: (chain: SelectorChain) => T): Indexed<T> {
  const nth = (index: number) => {
    if (!Number.isSafeInteger(index)) throw badArgument("index", "a whole number", index);
    return make(extend(chain, [{ kind: "nth", index }], `nth(${index})`));
  };
  return { nth, first: () => nth(0), last: () => nth(-1) };
}

function makeFrameLocator(binding: Binding, owner: SelectorChain): FrameLocator {
  return {
    ...finders(binding, extend(owner, [{ kind: "frame" }], "frame")),
    ...indexed(owner, (chain) => makeFrameLocator(binding, chain)),
    owner: () => makeLocator(binding, owner),
  };
}

/** For a step's target. As for `page.click(selector)`, the usable match counts, and a wrapper stands for its control. */
export function locatorOn(binding: Binding, chain: SelectorChain): Locator {
  return makeLocator(binding, chain, true);
}

function makeLocator(binding: Binding, chain: SelectorChain, isTarget = false): Locator {
  const named = { binding, chain, lenient: isTarget };
  const { lenient } = binding.style;
  const combine = (kind: "or" | "and") => (given: Locator) => {
    const other = expectLocator("other", given);
    return makeLocator(binding, {
      steps: combined(kind, chain.steps, other.steps),
      name: `${chain.name}.${kind}(${other.name})`,
    });
  };
  const locator: Locator = {
    ...finders(binding, chain),
    ...indexed(chain, (one) => makeLocator(binding, one)),
    ...elementActions(named, () => {}),
    ...elementReadings(named),
    ...passageActions(named),
    ...ownCalls(named),
    filter: (filter) => makeLocator(binding, extend(chain, filterSteps(filter, lenient), `filter(${show(filter)})`)),
    or: combine("or"),
    and: combine("and"),
    visible: () => locator.filter({ visible: true }),
    describe: (name) => makeLocator(binding, { steps: chain.steps, name: expectString("name", name) }),
    contentFrame: () => makeFrameLocator(binding, chain),
    all: async () => Array.from({ length: await locator.count() }, (_, index) => locator.nth(index)),
    dragTo: async (to, options = {}) =>
      void (await drag(
        named,
        typeof to === "string" ? chainOf(to, lenient) : expectLocator("destination", to),
        options,
      )),
  };
  return withAdvice(
    "locator",
    Object.defineProperties(locator, { [NAMED]: { value: named }, toString: { value: () => chain.name } }),
  );
}
