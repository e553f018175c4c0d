// Checkboxes, selects and file inputs.
import { labelIn, listOfPaths, meantBy, withoutRepeats } from "../find/namesakes.js";
import { switchPositionOf } from "../model/appearance.js";
import { boxDrawnBy, controlOf, descriptionOf, isCheckable } from "../model/controls.js";
import { nameOf } from "../model/names.js";
import { serialOf } from "../model/nodes.js";
import { groupOfOption, labelOfOption } from "../model/replaced-selects.js";
import { collapse, withoutGlyphs } from "../model/spelling.js";
import { isMixed, isTicked } from "../model/states.js";
import { descendants, isInside, lineageOf } from "../model/tree.js";
import type { OptionChoice, Serial, Verdict } from "../types.js";
import { watchCommand } from "./command-lists.js";
import { announce } from "./fields.js";
import { follow, presentFormOf } from "./redrawn.js";

export interface ChosenOption {
  index: number;
  value: string;
  label: string;
  group?: string;
}

export interface ArrivedFile {
  name: string;
  size: number;
}

const MOST_LISTED = 20;

/** What each input was given, which its page may take out again. */
const givenFiles = new WeakMap<Element, File[]>();
const fileParts = new Map<string, Uint8Array<ArrayBuffer>[]>();

/** The element that has the state: the control itself, one around it, or the only one in it. */
function toggleOf(element: Element): Element | undefined {
  const control = controlOf(element);
  const own = isCheckable(control) ? control : (control.closest("[aria-checked]") ?? boxDrawnBy(control));
  if (own) return own;
  const inside = descendants(control).filter((one) => isCheckable(one) || one.hasAttribute("aria-checked"));
  const [only, second] = inside.length > 1 ? inside.filter((one) => one.ariaHidden !== "true") : inside;
  if (only) return second ? undefined : only;
  return control.hasAttribute("aria-pressed") || switchPositionOf(control) ? control : undefined;
}

export function readChecked(element: Element): Verdict<boolean> {
  const toggle = toggleOf(element);
  if (!toggle) return { refusal: `${descriptionOf(controlOf(element))} is not a checkbox or a radio button` };
  if (isCheckable(toggle)) return { value: isTicked(toggle) };
  if (toggle.hasAttribute("aria-checked")) return { value: toggle.ariaChecked === "true" };
  if (toggle.hasAttribute("aria-pressed")) return { value: toggle.ariaPressed === "true" };
  const position = switchPositionOf(toggle);
  return position === "on" || position === "off"
    ? { value: position === "on" }
    : { refusal: `${descriptionOf(toggle)} has its ${position}, and nothing tells whether that is on. Use click()` };
}

/** A box over several others is neither on nor off while only some of them are. */
export function readToggle(element: Element): Verdict<boolean | "mixed"> {
  const toggle = toggleOf(element);
  return toggle && isMixed(toggle) ? { value: "mixed" } : readChecked(element);
}

/** Null once it has left the page for good. */
export function isStillChecked(element: Element): boolean | "mixed" | null {
  const present = presentFormOf(element);
  const state = present && readToggle(present);
  return state && "value" in state ? state.value : null;
}

/** What to press, so that the state changes. The middle of a wrapper may be beside its checkbox. */
export function togglerOf(element: Element): Serial {
  follow(element, { isInRow: true });
  const toggle = toggleOf(element);
  // A press on an entry of a tree opens or selects it.
  const box = toggle?.role === "treeitem" ? toggle.querySelector("[role=checkbox], input[type=checkbox]") : null;
  if (box?.closest("[role=treeitem]") === toggle && box) return serialOf(box);
  const isWrapper = toggle && controlOf(element) === element && isInside(toggle, element);
  return serialOf(isWrapper ? toggle : element);
}

function isSameName(printed: string, given: string): boolean {
  return [printed, withoutGlyphs(printed)].map(collapse).includes(collapse(given));
}

/** A page may hide or disable the options that do not go with another field's value. */
function optionsWith({ value, label, index }: OptionChoice, options: HTMLOptionElement[]): ChosenOption[] {
  const all = options.filter(
    (one) =>
      (value ?? one.value) === one.value &&
      (label === undefined || [one.label, nameOf(one, "option").text].some((name) => isSameName(name, label))) &&
      (index ?? one.index) === one.index,
  );
  const isHidden = (one: Element) => one.localName !== "select" && getComputedStyle(one).display === "none";
  const offered = all.filter((one) => !one.matches(":disabled") && !lineageOf(one, 2).some(isHidden));
  return (offered.length > 0 ? offered : all).map(describeOption);
}

function matchesOf(choice: OptionChoice, options: HTMLOptionElement[]): ChosenOption[] {
  const text = choice.valueOrLabel;
  if (text === undefined) return withoutRepeats(optionsWith(choice, options));
  const [literal] = [{ label: text }, { value: text }]
    .map((way) => optionsWith(way, options))
    .filter((some) => some.length > 0);
  if (literal || labelIn(text) === text) return withoutRepeats(literal ?? []);
  return meantBy(text, optionsWith({ label: labelIn(text) }, options));
}

export function findOptions(element: Element, choices: OptionChoice[]): Verdict<ChosenOption[]> {
  const control = controlOf(element);
  const select = control.closest("select");
  if (!select) return { refusal: `${descriptionOf(control)} is not a <select>. Click it, and then click the option` };
  const options = [...select.options];
  if (choices.length > 1 && !select.multiple) {
    // The words of one label arrive as several options when a step does not quote them.
    const label = choices.map(({ valueOrLabel }) => valueOrLabel).join(" ");
    const isOneLabel =
      choices.every(({ valueOrLabel }) => valueOrLabel) && options.some((one) => isSameName(one.label, label));
    return isOneLabel
      ? findOptions(element, [{ label }])
      : { refusal: `${descriptionOf(select)} takes only one option` };
  }
  const chosen: ChosenOption[] = [];
  for (const choice of choices) {
    const { valueOrLabel } = choice;
    const matches = matchesOf(choice, options);
    const option = matches[0] && options[matches[0].index];
    const wanted = JSON.stringify(valueOrLabel ?? choice);
    if (!option) {
      const listed = JSON.stringify(options.slice(0, MOST_LISTED).map((one) => one.label));
      const more = options.length > MOST_LISTED ? ` and ${options.length - MOST_LISTED} more` : "";
      return { waiting: `there is no option ${wanted} among ${listed}${more}` };
    }
    if (matches.length > 1) return { refusal: `${wanted} fits several options. Give one of ${listOfPaths(matches)}` };
    if (option.matches(":disabled")) return { waiting: `the option ${wanted} is not enabled` };
    chosen.push(describeOption(option));
  }
  return { value: chosen };
}

export function chooseOptions(element: Element, indexes: number[]): void {
  const select = controlOf(element).closest("select") as HTMLSelectElement;
  follow(select, { isInRow: true });
  watchCommand(select, indexes);
  select.focus();
  select.selectedIndex = -1;
  for (const option of select.options) if (indexes.includes(option.index)) option.selected = true;
  announce(select);
}

function describeOption(option: HTMLOptionElement): ChosenOption {
  return { index: option.index, value: option.value, label: labelOfOption(option), group: groupOfOption(option) };
}

export function optionsOf(element: Element): ChosenOption[] {
  return [...(controlOf(element).closest("select")?.options ?? [])].map(describeOption);
}

/** Null once it has left the page for good. */
export function heldOptions(element: Element): ChosenOption[] | null {
  const select = presentFormOf(controlOf(element).closest("select") ?? element);
  if (!(select instanceof HTMLSelectElement)) return null;
  return [...select.selectedOptions].map(describeOption);
}

/** With `lenient`, a wrapper stands for the one file input in it. */
export function findFileInput(element: Element, count: number, lenient: boolean): Verdict<Serial> {
  const isFileInput = (one: Element) => one.matches("input[type=file]");
  const control = controlOf(element);
  const [input, second] = isFileInput(control) ? [control] : lenient ? descendants(control).filter(isFileInput) : [];
  if (second) return { refusal: `${descriptionOf(control)} holds multiple file inputs. Name one of them` };
  if (!input)
    return {
      refusal: `${descriptionOf(control)} is not a file input. If a click on it opens a file chooser, start page.waitForFileChooser(), click, and call setFiles() on the chooser`,
    };
  return count > 1 && !input.hasAttribute("multiple")
    ? { refusal: `${descriptionOf(input)} takes only one file` }
    : { value: serialOf(input) };
}

/** Call before files are put into it. Returns whether it takes a folder. */
export function watchFiles(element: Element): boolean {
  const input = element as HTMLInputElement;
  givenFiles.delete(input);
  input.addEventListener("input", () => givenFiles.set(input, [...(input.files ?? [])]), { capture: true, once: true });
  return input.webkitdirectory;
}

function filesGivenTo(input: Element): File[] {
  return givenFiles.get(input) ?? [...((input as HTMLInputElement).files ?? [])];
}

export function arrivedFiles(input: Element): ArrivedFile[] {
  return filesGivenTo(input).map(({ name, size }) => ({ name, size }));
}

/** The browser knows the size of a file that it has no right to read. */
export async function unreadableFiles(input: Element): Promise<string[]> {
  const files = filesGivenTo(input);
  const reads = await Promise.allSettled(files.map((file) => file.slice(0, 1).arrayBuffer()));
  return files.filter((_, at) => reads[at]?.status === "rejected").map(({ name }) => name);
}

/** A large file comes in parts, each small enough for one command. */
export function addFilePart(key: string, base64: string): void {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  fileParts.set(key, [...(fileParts.get(key) ?? []), bytes]);
}

export function setFiles(input: Element, files: { key: string; name: string; type: string }[]): void {
  const transfer = new DataTransfer();
  for (const { key, name, type } of files) {
    transfer.items.add(new File(fileParts.get(key) ?? [], name, { type }));
    fileParts.delete(key);
  }
  (input as HTMLInputElement).files = transfer.files;
  announce(input);
}

/** An input that the page does not know, to learn what the browser makes of a path. */
export function trialFileInput(): Element {
  return Object.assign(document.createElement("input"), { type: "file", multiple: true });
}

export function describeFiles(input: Element): { size: number; lastModified: number; type: string }[] {
  return [...((input as HTMLInputElement).files ?? [])].map(({ size, lastModified, type }) => ({
    size,
    lastModified,
    type,
  }));
}

export function holdsFileInput(element: Element): boolean {
  return [controlOf(element), ...descendants(element)].some((one) => one.matches("input[type=file]"));
}
