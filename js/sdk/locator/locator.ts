import { badArgument, expectOptions, expectString, isObject, type Loose } from "../../core.js";
import type { TimeoutOptions } from "../deadline.js";
import { isEditable, isEnabled } from "../in-page/dom.js";
import { readChecked, readValue } from "../in-page/fields.js";
import type { Box } from "../in-page/types.js";
import type { KeyOptions } from "../input/keyboard.js";
import * as field from "./field-actions.js";
import * as pointer from "./pointer-actions.js";
import * as reads from "./reads.js";
import { parseSelector, patternOf, type RoleOptions, type Step, type Target } from "./selector.js";

type Text = string | RegExp;
type ByText = (text: Text, options?: { exact?: boolean }) => Locator;

export interface Filter {
  hasText?: Text;
  hasNotText?: Text;
  has?: Locator;
  hasNot?: Locator;
  visible?: boolean;
}

export interface Finders {
  /** CSS, `xpath=…`, `text=…`, a snapshot's `@31`, or `loc=…`. */
  locator(selector: string, filter?: Filter): Locator;
  getByRole(role: string, options?: RoleOptions): Locator;
  getByText: ByText;
  getByLabel: ByText;
  getByPlaceholder: ByText;
  getByAltText: ByText;
  getByTitle: ByText;
  getByTestId(id: Text): Locator;
}

/** Finds its element anew at each call. */
export interface Locator extends Finders, ReturnType<typeof actions>, ReturnType<typeof readings> {
  first(): Locator;
  last(): Locator;
  /** A negative index counts from the end. */
  nth(index: number): Locator;
  filter(filter: Filter): Locator;
  dragTo(destination: Locator | string, options?: pointer.DragOptions): Promise<void>;
}

const TARGET = Symbol("target");

export function targetOf(value: unknown): Target | undefined {
  return isObject(value) ? (value as { [TARGET]?: Target })[TARGET] : undefined;
}

export function selectorTarget(selector: string): Target {
  return { steps: [parseSelector(selector)], name: selector };
}

function expectLocator(name: string, value: unknown): Target {
  const target = targetOf(value);
  if (!target) throw badArgument(name, "a locator", value);
  return target;
}

function show(value: unknown): string {
  if (value instanceof RegExp || !isObject(value))
    return typeof value === "string" ? JSON.stringify(value) : String(value);
  return (
    targetOf(value)?.name ??
    `{ ${Object.entries(value)
      .map(([key, inner]) => `${key}: ${show(inner)}`)
      .join(", ")} }`
  );
}

function extend(outer: Target | undefined, steps: Step[], name: string): Locator {
  return makeLocator(outer ? { steps: [...outer.steps, ...steps], name: `${outer.name} >> ${name}` } : { steps, name });
}

export function finders(outer?: Target): Finders {
  const by = (method: string, step: Step, ...args: unknown[]) =>
    extend(
      outer,
      [step],
      `${method}(${args
        .filter((arg) => arg !== undefined)
        .map(show)
        .join(", ")})`,
    );
  const byText =
    (method: string, kind: "text" | "label"): ByText =>
    (text, options) =>
      by(method, { kind, pattern: patternOf("text", text, options?.exact) }, text, options);
  const byAttribute =
    (method: string, name: string): ByText =>
    (text, options) =>
      by(method, { kind: "attribute", name, pattern: patternOf("text", text, options?.exact) }, text, options);
  return {
    locator(selector, filter) {
      const found = extend(outer, [parseSelector(selector)], selector);
      return filter ? found.filter(filter) : found;
    },
    getByRole(role, options) {
      expectOptions("options", options ?? {});
      if (options?.name !== undefined) patternOf("name", options.name);
      return by(
        "getByRole",
        { kind: "role", role: expectString("role", role), options: { ...options } },
        role,
        options,
      );
    },
    getByText: byText("getByText", "text"),
    getByLabel: byText("getByLabel", "label"),
    getByPlaceholder: byAttribute("getByPlaceholder", "placeholder"),
    getByAltText: byAttribute("getByAltText", "alt"),
    getByTitle: byAttribute("getByTitle", "title"),
    getByTestId: (id) =>
      by("getByTestId", { kind: "attribute", name: "data-testid", pattern: patternOf("id", id, true) }, id),
  };
}

function filterSteps(filter: Filter): Step[] {
  expectOptions("filter", filter);
  return Object.entries(filter).flatMap(([name, value]): Step[] => {
    const wanted = !name.includes("Not");
    if (value === undefined) return [];
    if (name === "hasText" || name === "hasNotText")
      return [{ kind: "hasText", pattern: patternOf(name, value), wanted }];
    if (name === "has" || name === "hasNot") return [{ kind: "has", inner: expectLocator(name, value).steps, wanted }];
    if (name === "visible") return [{ kind: "visible", wanted: Boolean(value) }];
    throw badArgument("a filter", "hasText, hasNotText, has, hasNot or visible", name);
  });
}

function actions(target: Target) {
  return {
    click: (options: pointer.ClickOptions = {}) => pointer.click(target, options),
    dblclick: (options: pointer.ClickOptions = {}) => pointer.click(target, { ...options, clickCount: 2 }),
    hover: (options: pointer.PointerOptions = {}) => pointer.hover(target, options),
    check: (options: pointer.PointerOptions = {}) => pointer.setChecked(target, true, options),
    uncheck: (options: pointer.PointerOptions = {}) => pointer.setChecked(target, false, options),
    setChecked: (checked: boolean, options: pointer.PointerOptions = {}) =>
      pointer.setChecked(target, checked, options),
    focus: (options: TimeoutOptions = {}) => field.focus(target, options),
    fill: (value: string, options: field.FieldOptions = {}) => field.fill(target, value, options),
    clear: (options: field.FieldOptions = {}) => field.fill(target, "", options),
    press: (key: string, options: field.FieldOptions & KeyOptions = {}) => field.press(target, key, options),
    pressSequentially: (text: string, options: field.FieldOptions & KeyOptions = {}) =>
      field.pressSequentially(target, text, options),
    selectOption: (choices: field.Choice | field.Choice[] | null, options: field.FieldOptions = {}) =>
      field.selectOption(target, choices, options),
    setInputFiles: (files: field.Upload | field.Upload[], options: field.FieldOptions = {}) =>
      field.setInputFiles(target, files, options),
    scrollIntoViewIfNeeded: (options: TimeoutOptions = {}) => reads.scrollIntoViewIfNeeded(target, options),
    screenshot: (options: TimeoutOptions & { path?: string } = {}) => reads.screenshot(target, options),
    /** False on timeout. `state` is `attached` by default. */
    waitFor: (options: reads.WaitOptions = {}) => reads.waitFor(target, options),
  };
}

function readings(target: Target) {
  const reading =
    <T>(reader: Parameters<typeof reads.read<[], T>>[2]) =>
    (options: TimeoutOptions = {}) =>
      reads.read(target, options, reader);
  return {
    count: () => reads.readAll(target, (all) => all.length),
    allInnerTexts: () => reads.readAll(target, (all) => all.map((one) => one.innerText ?? one.textContent)),
    allTextContents: () => reads.readAll(target, (all) => all.map((one) => one.textContent ?? "")),
    textContent: reading((element) => ({ value: element.textContent })),
    innerText: reading((element) => ({ value: (element as HTMLElement).innerText ?? element.textContent })),
    innerHTML: reading((element) => ({ value: element.innerHTML })),
    inputValue: reading(readValue),
    isChecked: reading(readChecked),
    isEnabled: reading((element) => ({ value: isEnabled(element) })),
    isDisabled: reading((element) => ({ value: !isEnabled(element) })),
    isEditable: reading((element) => ({ value: isEditable(element) })),
    isVisible: () => reads.isShown(target),
    isHidden: async () => !(await reads.isShown(target)),
    getAttribute: async (name: string, options: TimeoutOptions = {}) =>
      reads.read(
        target,
        options,
        (element, key: string) => ({ value: element.getAttribute(key) }),
        expectString("name", name),
      ),
    boundingBox: (options: TimeoutOptions = {}): Promise<Box | null> => reads.boundingBox(target, options),
    evaluate: async <R = Loose>(
      fn: string | ((element: Loose, arg: Loose) => R),
      arg?: unknown,
      options: TimeoutOptions = {},
    ): Promise<Awaited<R>> => reads.evaluate(target, fn, arg, options),
    evaluateAll: async <R = Loose>(
      fn: string | ((elements: Loose[], arg: Loose) => R),
      arg?: unknown,
    ): Promise<Awaited<R>> => reads.evaluateAll(target, fn, arg),
  };
}

function makeLocator(target: Target): Locator {
  const nth = (index: number) => {
    if (!Number.isSafeInteger(index)) throw badArgument("index", "a whole number", index);
    return extend(target, [{ kind: "nth", index }], `nth(${index})`);
  };
  const locator: Locator = {
    ...finders(target),
    ...actions(target),
    ...readings(target),
    nth,
    first: () => nth(0),
    last: () => nth(-1),
    filter: (filter) => extend(target, filterSteps(filter), `filter(${show(filter)})`),
    dragTo: async (to, options = {}) =>
      pointer.dragTo(target, typeof to === "string" ? selectorTarget(to) : expectLocator("destination", to), options),
  };
  return Object.defineProperty(locator, TARGET, { value: target });
}
