// What can be done to an element, whether a locator or a selector names it.
import type { Operation, TimeoutOptions } from "../../cdp/operation.js";
import { expectString, isObject } from "../../core.js";
import { replacePassage, selectPassage } from "../../engine/editors/passages.js";
import { Turn } from "../../engine/input/turn.js";
import type { Subject } from "../../engine/locator/act.js";
import * as field from "../../engine/locator/field-actions.js";
import * as pointer from "../../engine/locator/pointer-actions.js";
import * as reads from "../../engine/locator/reads.js";
import { type Choice, selectOption, type SelectOptions } from "../../engine/locator/select-option.js";
import type { SelectorChain } from "../../engine/locator/selector.js";
import { narrowed } from "../../engine/locator/targets.js";
import type { Page } from "../../engine/page.js";
import type { Effects } from "../../engine/receipts.js";
import { type SettleOptions, warnIfEarly } from "../../engine/settling.js";
import { type Upload, uploadCall } from "../../engine/uploads.js";
import type { Readings } from "../../injected/library.js";
import type { Wanted } from "../../injected/types.js";
import { type Binding, type CallKind, enter, enterSettled } from "../binding.js";
import { acting, type ActionOptions } from "./acting.js";
import type { Secret } from "../../engine/secrets.js";
import { type StepCall, replayedOptions } from "../../engine/recording.js";

/** `x` and `y` are another spelling of `position`. */
export type ClickOptions = pointer.ClickOptions & ActionOptions & { x?: number; y?: number };
export type DragOptions = pointer.DragOptions & ActionOptions;
type FieldOptions = field.FieldOptions & ActionOptions;
type KeyOptions = field.KeyOptions & ActionOptions;

/** What the words of a target must name, for each call. */
const WANTED: Record<string, Wanted> = {
  fill: "field", pressSequentially: "field", check: "box", uncheck: "box", selectOption: "choice",
  replaceText: "field", selectPassage: "passage", setInputFiles: "file", press: "control", focus: "control",
}; // prettier-ignore

export interface Named {
  binding: Binding;
  chain: SelectorChain;
  lenient: boolean;
}

function subjectOf({ binding, chain, lenient }: Named, page: Page, operation: Operation): Subject {
  return { page, chain, operation, lenient, passesLayers: lenient && binding.style.passesLayers };
}

export function withSubject<T>(
  named: Named,
  kind: CallKind,
  options: TimeoutOptions,
  work: (subject: Subject) => Promise<T>,
): Promise<T> {
  return enter(named.binding, kind, options, (page, operation) => work(subjectOf(named, page, operation)));
}

/** For a call that is no action, but scrolls or moves the focus as one does. */
export function inTurn<T>(work: (subject: Subject) => Promise<T>): (subject: Subject) => Promise<T> {
  return (subject) => Turn.around(subject.page, (turn) => work({ ...subject, turn }));
}

export function readSettled<T>(
  named: Named,
  options: SettleOptions,
  work: (subject: Subject) => Promise<T>,
): Promise<T> {
  return enterSettled(named.binding, "wait", options, (page, operation) => work(subjectOf(named, page, operation)));
}

export function readAtOnce<T>(
  named: Named,
  kind: CallKind,
  options: TimeoutOptions,
  work: (subject: Subject) => Promise<T>,
): Promise<T> {
  return withSubject(named, kind, options, async (subject) => warnIfEarly(subject.page, await work(subject)));
}

function positioned(options: ClickOptions): ClickOptions {
  return options?.x === undefined && options?.y === undefined
    ? options
    : { ...options, position: { x: options.x ?? 0, y: options.y ?? 0 } };
}

/** `answer` makes an action's result of its effects. */
export function elementActions<Answer>(named: Named, answer: (effects: Effects<unknown>) => Answer) {
  const run = <T>(
    stepCall: StepCall,
    options: ActionOptions & { trial?: boolean },
    work: (subject: Subject) => Promise<T>,
  ) => {
    const call = options?.trial ? "trial" : stepCall.call;
    const args = stepCall.args ?? (isObject(options) ? replayedOptions(options) : []);
    const isLeftClick = stepCall.call === "click" && (options as ClickOptions)?.button !== "right";
    const chain = narrowed(named.chain, isLeftClick ? "control" : WANTED[stepCall.call]);
    const kind = /click|^press$/.test(stepCall.call) ? "press" : "other";
    return acting(
      named.binding,
      kind,
      { ...stepCall, call, args, selector: named.chain.name },
      options,
      (page, operation, step, turn) => work({ ...subjectOf(named, page, operation), chain, step, turn }),
    );
  };
  const perform = async (stepCall: StepCall, options: ActionOptions, work: (subject: Subject) => Promise<unknown>) =>
    answer(await run(stepCall, options, work));
  const setChecked = (checked: boolean, options: ClickOptions = {}) =>
    perform({ call: checked ? "check" : "uncheck" }, options, (subject) =>
      pointer.setChecked(subject, checked, options),
    );
  const fill = (value: string | Secret, options: FieldOptions & field.FillOptions = {}) =>
    perform({ call: options?.clearFirst === false ? "pressSequentially" : "fill", value }, options, (subject) =>
      field.fill(subject, value, options),
    );
  const type = (value: string | Secret, options: KeyOptions = {}) =>
    perform({ call: "pressSequentially", value }, options, (subject) =>
      field.pressSequentially(subject, value, options),
    );
  return {
    click: (options: ClickOptions = {}) =>
      perform({ call: "click" }, positioned(options), (subject) => pointer.click(subject, positioned(options))),
    dblclick: (options: ClickOptions = {}) =>
      perform({ call: "dblclick" }, positioned(options), (subject) =>
        pointer.click(subject, { ...positioned(options), clickCount: 2 }),
      ),
    hover: (options: ClickOptions = {}) =>
      perform({ call: "hover" }, positioned(options), (subject) => pointer.hover(subject, positioned(options))),
    check: (options?: ClickOptions) => setChecked(true, options),
    uncheck: (options?: ClickOptions) => setChecked(false, options),
    setChecked,
    focus: (options: ActionOptions = {}) => perform({ call: "focus" }, options, field.focus),
    blur: (options: ActionOptions = {}) => perform({ call: "blur" }, options, field.blur),
    fill,
    clear: (options?: FieldOptions) => fill("", options),
    press: (key: string, options: KeyOptions = {}) =>
      perform({ call: "press", value: key }, options, (subject) => field.press(subject, key, options)),
    pressSequentially: type,
    type,
    async selectOption(choices: Choice | Choice[] | null, options: SelectOptions & ActionOptions = {}) {
      const stepCall = { call: "selectOption", value: choices, args: typeof choices === "string" ? [] : [choices] };
      return (await run(stepCall, options, (subject) => selectOption(subject, choices, options))).value;
    },
    setInputFiles: (files: Upload | Upload[], options: ActionOptions = {}) =>
      perform(uploadCall("setInputFiles", files), options, (subject) => field.setInputFiles(subject, files)),
    dispatchEvent: (event: string, init: object = {}, options: ActionOptions = {}) =>
      perform({ call: "dispatchEvent", value: event, args: [init] }, options, (subject) =>
        field.dispatchEvent(subject, event, init),
      ),
  };
}

/** Only a locator has these. */
export function passageActions(named: Named) {
  const run = async (stepCall: StepCall, options: ActionOptions, work: (subject: Subject) => Promise<void>) => {
    const chain = narrowed(named.chain, WANTED[stepCall.call]);
    await acting(
      named.binding,
      "other",
      { ...stepCall, selector: chain.name },
      options,
      (page, operation, step, turn) => {
        step?.replayAs({ obstacle: "Playwright cannot work on a passage" });
        return work({ ...subjectOf(named, page, operation), chain, step, turn });
      },
    );
  };
  return {
    replaceText: (old: string, value: string, options: ActionOptions = {}) =>
      run({ call: "replaceText", value, args: [old] }, options, (subject) => replacePassage(subject, old, value)),
    selectPassage: (value: string, options: ActionOptions = {}) =>
      run({ call: "selectPassage", value }, options, (subject) => selectPassage(subject, value)),
  };
}

export function drag(source: Named, destination: SelectorChain, options: DragOptions): Promise<Effects<void>> {
  const stepCall = {
    call: "dragTo",
    args: isObject(options) ? replayedOptions(options) : [],
    selector: source.chain.name,
  };
  return acting(source.binding, "other", stepCall, options, (page, operation, step, turn) => {
    const subject = { ...subjectOf(source, page, operation), step, turn };
    return pointer.dragTo(subject, { ...subject, chain: destination, isDestination: true }, options);
  });
}

export function elementReadings(named: Named) {
  const reading =
    <What extends keyof Readings>(what: What) =>
    (options: TimeoutOptions = {}) =>
      readAtOnce(named, "action", options, (subject) => reads.read(subject, what));
  const isVisible = () => readAtOnce(named, "wait", {}, reads.isVisible);
  return {
    textContent: reading("textContent"),
    innerText: reading("innerText"),
    innerHTML: reading("innerHTML"),
    isEnabled: reading("isEnabled"),
    isDisabled: async (options?: TimeoutOptions) => !(await reading("isEnabled")(options)),
    isEditable: reading("isEditable"),
    inputValue: (options: TimeoutOptions = {}) =>
      readAtOnce({ ...named, chain: narrowed(named.chain, "field") }, "action", options, reads.inputValue),
    isChecked: (options: TimeoutOptions = {}) =>
      readAtOnce({ ...named, chain: narrowed(named.chain, "box") }, "action", options, reads.isChecked),
    isVisible,
    isHidden: async () => !(await isVisible()),
    getAttribute: (name: string, options: TimeoutOptions = {}) =>
      readAtOnce(named, "action", options, (subject) => reads.getAttribute(subject, expectString("name", name))),
  };
}
