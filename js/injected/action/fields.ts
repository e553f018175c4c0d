// Gives the focus to fields, and puts text in them.
import { RICH_EDITORS } from "../lexicon/classes.js";
import { controlOf, descriptionOf, isEditable, isEnabled, isTextField, SUGGESTING } from "../model/controls.js";
import { editorAt, editorOf } from "../model/editors.js";
import { isEditableCell } from "../model/grids.js";
import { labelsOfControl } from "../model/labels.js";
import { hitOnMiddle } from "../model/layers.js";
import { serialOf } from "../model/nodes.js";
import { isFocusable } from "../model/roles.js";
import { shownValueOf } from "../model/sensitive.js";
import { ISO_DATE } from "../model/spelling.js";
import { closest, descendants, focusedElement, shadowOf } from "../model/tree.js";
import { isInSight, isVisible } from "../model/visibility.js";
import type { OpenField, Verdict } from "../types.js";
import { noteKeptValue } from "./kept-values.js";
import { noteIfResting } from "./leaving.js";
import { drawnRangesIn, segmentsOf } from "./range.js";
import { follow } from "./redrawn.js";

const FORMATS = new Map(Object.entries({
  date: "YYYY-MM-DD", time: "HH:MM", "datetime-local": "YYYY-MM-DDTHH:MM", month: "YYYY-MM", week: "YYYY-Www",
  color: "#rrggbb", number: "a number such as 1.5", range: "a number within its min, max and step",
})); // prettier-ignore

/** Before three digits, a comma may set off thousands. */
const DECIMAL_COMMA = /^-?\d+,(\d{1,2}|\d{4,})$/;

function editingHost(element: Element): Element {
  let host = element;
  while (host.parentElement?.isContentEditable) host = host.parentElement;
  return host;
}

function fieldsIn(wrapper: Element): Element[] {
  return descendants(wrapper).filter((one) => isTextField(one) && editingHost(one) === one && isVisible(one));
}

/** A widget for tags may hide the form's field, and draw one of its own right beside that. */
function widgetFieldFor(field: Element): Element | undefined {
  if (!field.matches("input, textarea") || !isTextField(field) || isInSight(field, 2)) return undefined;
  const widgets = [field.previousElementSibling, field.nextElementSibling];
  const [only, second] = widgets.flatMap((widget) => (widget && widget.localName !== "label" ? fieldsIn(widget) : []));
  const isFree = only && !second && !only.hasAttribute("name") && labelsOfControl(only).length === 0;
  return isFree && only.matches(`${SUGGESTING}, [aria-multiline=false]`) ? only : undefined;
}

/** A code editor's input is hidden behind its lines, and a date's behind its parts. */
export function shownPartOf(element: Element): Element {
  if (element.matches("input[aria-hidden=true]") && segmentsOf(element).length > 0)
    return element.parentElement ?? element;
  const editor = element.matches("textarea, [role=textbox]") ? editorOf(element) : undefined;
  return editor && editor.input !== editor.lines ? editor.root : (widgetFieldFor(element) ?? element);
}

/** With `lenient`, a wrapper passes the focus to the control around it, or to the one field in it. */
export function takeFocus(element: Element, lenient = false): Verdict<null> {
  let control = editorOf(element)?.input ?? widgetFieldFor(element) ?? editingHost(controlOf(element));
  if (lenient && !isFocusable(control)) {
    const [only, second] = fieldsIn(control);
    control = (!second && only) || closest(control, isFocusable) || control;
  }
  (control as HTMLElement).focus();
  const hasFocus = (control.getRootNode() as Document).activeElement === control;
  return hasFocus ? { value: null } : { waiting: `${descriptionOf(control)} does not take the focus` };
}

/** A field that gains the focus takes new text at its end. Keys for the body go to the page as a whole. */
export function focusForKeys(element: Element, lenient: boolean): Verdict<null> {
  const focusedBefore = focusedElement();
  if (element === document.body && !document.body.isContentEditable) {
    (focusedBefore as HTMLElement | null)?.blur();
    return { value: null };
  }
  // The caret goes to the end before the focus comes, since a mask then moves it to its first free place.
  const field = controlOf(element) as HTMLInputElement;
  const hasCaretSet = field !== focusedBefore && field.matches("input, textarea") && field.selectionStart !== null;
  if (hasCaretSet) field.setSelectionRange(field.value.length, field.value.length);
  const focus = takeFocus(element, lenient);
  const focused = focusedElement();
  if (focused !== focusedBefore && focused?.matches(":read-write") && !editorOf(focused) && !hasCaretSet)
    getSelection()?.modify("move", "forward", "documentboundary");
  return focus;
}

/** Gives the field the focus, and selects what `value` is to replace. */
export function openField(element: Element, value: string, clearFirst: boolean, lenient: boolean): Verdict<OpenField> {
  const editor = editorAt(element)?.root;
  if (editor) return { value: { serial: serialOf(editor), way: "codeEditor" } };
  if (lenient && clearFirst && isEditableCell(element)) return { value: { serial: serialOf(element), way: "cell" } };
  if (element.matches("[role=gridcell][aria-readonly=true]")) return { refusal: "that cell is read-only" };
  const control = controlOf(element);
  let field = (widgetFieldFor(control) ?? control) as HTMLInputElement;
  const drawn = drawnFieldOf(field);
  if (drawn) return drawn;
  if (!isTextField(field)) {
    // A custom element stands for the field in its shadow root, and a slider for the input behind it.
    const isOwn = (one: Element) => one.getRootNode() === shadowOf(field) || one.matches("input[type=range]");
    const inside = fieldsIn(field).filter((one) => lenient || one.matches(RICH_EDITORS) || isOwn(one));
    if (inside.length > 1)
      return { refusal: `${descriptionOf(field)} holds multiple fillable targets. Name one of them` };
    if (field.localName === "select")
      return { refusal: `${descriptionOf(field)} is not a text field. Choose in it with select, or selectOption()` };
    if (!inside[0])
      return {
        refusal: `${descriptionOf(field)} is not a text field. To type there anyway, click it and use the keyboard`,
      };
    field = inside[0] as HTMLInputElement;
  }
  if (lenient) field = editingHost(field) as HTMLInputElement;
  const mayPick = field.readOnly && field.type === "text" && isEnabled(field);
  if (mayPick && lenient && ISO_DATE.test(value)) return { value: { serial: serialOf(field), way: "calendar" } };
  const hint = mayPick ? ". If it has a calendar, give the date as YYYY-MM-DD" : "";
  if (!isEditable(field)) return { waiting: `${descriptionOf(field)} is not editable${hint}` };
  const format = FORMATS.get(field.type);
  const respelled = field.type === "number" && DECIMAL_COMMA.test(value) ? value.replace(",", ".") : undefined;
  if (format && !accepts(field, respelled ?? value))
    return { refusal: `${descriptionOf(field)} does not accept that value. It takes ${format}` };

  follow(field);
  noteIfResting(field);
  noteKeptValue(field);
  const isPicker = format !== undefined && field.type !== "number";
  const isBehindSlider = field.type === "range" && !isInSight(field);
  const twins = hiddenTwinsOf(field);
  const focus = clearFirst ? takeFocus(field) : focusForKeys(field, false);
  const standIn = field.checkVisibility() ? undefined : twins.find((twin) => twin.checkVisibility());
  if (standIn) {
    const opened = openField(standIn, value, clearFirst, lenient);
    // Only a blur of the stand-in brings the field back.
    if (!("value" in opened)) for (const move of ["focus", "blur"] as const) standIn[move]();
    return opened;
  }
  if (!("value" in focus)) return focus;
  if (clearFirst && field.matches("input, textarea")) field.select();
  else if (clearFirst) getSelection()?.selectAllChildren(field);
  return {
    value: {
      serial: serialOf(field),
      way: isBehindSlider ? "approach" : isPicker ? "set" : field.matches(RICH_EDITORS) ? "richEditor" : "type",
      isEditor: !field.matches("input, textarea"),
      breaks: breaksOf(field),
      respelled,
    },
  };
}

/** A field that shows a formatted number may give way to a plain one beside it, once it has the focus. */
function hiddenTwinsOf(field: Element): HTMLElement[] {
  const beside = [field.previousElementSibling, field.nextElementSibling];
  return beside.filter((one): one is HTMLElement => one !== null && isTextField(one) && !one.checkVisibility());
}

function breaksOf(field: Element): OpenField["breaks"] {
  if (field.getAttribute("contenteditable") === "plaintext-only") return "paste";
  const isOneParagraph = !field.matches(`input, textarea, ${RICH_EDITORS}`) && !field.querySelector("p, div, li");
  return isOneParagraph ? "keys" : undefined;
}

function drawnFieldOf(element: Element): Verdict<OpenField> | undefined {
  if (segmentsOf(element).length > 0) return { value: { serial: serialOf(element), way: "segments" } };
  const [range, second] = isTextField(element) ? [] : drawnRangesIn(element);
  if (second) return { refusal: `${descriptionOf(element)} holds several sliders. Name one of them` };
  if (!range) return undefined;
  return isEnabled(range) && range.ariaReadOnly !== "true"
    ? { value: { serial: serialOf(range), way: "range" } }
    : { waiting: `${descriptionOf(range)} is not editable` };
}

export function selectAll(element: Element): void {
  if (element.matches("input, textarea")) return selectText(element);
  (element as HTMLElement).focus();
  getSelection()?.selectAllChildren(element);
}

export function selectText(field: Element): void {
  (field as HTMLInputElement).focus();
  (field as HTMLInputElement).select();
}

/** A mask that has been emptied may leave its caret anywhere among the placeholders. */
export function caretToFirstGap(element: Element): void {
  const field = element as HTMLInputElement;
  const gap = field.value.indexOf("_");
  if (gap >= 0 && field.selectionStart !== null) field.setSelectionRange(gap, gap);
}

function accepts(field: HTMLInputElement, value: string): boolean {
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = value;
  // A date and time has several spellings, and the browser empties the field for any other text.
  if (field.type === "datetime-local" && trial.value !== "") return true;
  return trial.value.toLowerCase() === value.toLowerCase();
}

export function announce(control: Element): void {
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Our world does not see the setter with which a framework hides changes from itself. */
export function setValue(field: Element, value: string): void {
  (field as HTMLInputElement).value = value;
  announce(field);
}

/**
 * A slider with an unseen input behind it may hand its value to the app only after a drag or a key. So this stops one
 * step short, and returns the key for that step.
 */
export function approachValue(element: Element, value: string): string | null {
  const field = element as HTMLInputElement;
  field.value = value;
  const wanted = field.valueAsNumber;
  if (field.step !== "any") field[wanted > Number(field.min) ? "stepDown" : "stepUp"]();
  const now = field.valueAsNumber;
  announce(field);
  return now === wanted ? null : now < wanted ? "ArrowUp" : "ArrowDown";
}

/** Sends `change` now, as no blur may follow. */
export function closeField(field: Element): void {
  if (!field.matches("input, textarea") || focusedElement() !== field) return;
  field.dispatchEvent(new Event("change", { bubbles: true }));
  swallowRepeatedChange(field as HTMLInputElement);
}

/** The browser sends its own `change` when the field loses the focus. */
function swallowRepeatedChange(field: HTMLInputElement): void {
  const stop = new AbortController();
  const options = { capture: true, signal: stop.signal };
  const swallow = (event: Event) => event.isTrusted && event.target === field && event.stopImmediatePropagation();
  field.getRootNode().addEventListener("change", swallow, options);
  for (const type of ["input", "blur"]) field.addEventListener(type, () => stop.abort(), options);
}

/** Whether a click on an editor's middle would do no more than put the caret there. */
export function isSafeToActivate(editor: Element): boolean {
  return !hitOnMiddle(editor)?.closest("a[href], button, input, [role=button], [role=link]");
}

export function readValue(element: Element): Verdict<string> {
  const field = controlOf(element) as HTMLInputElement;
  return field.matches("input, textarea, select")
    ? { value: shownValueOf(field) }
    : { refusal: `${descriptionOf(field)} is not a form field` };
}

/** Offers the content to the page as a paste would. `plain` leaves it to the caller to type the text. */
export function paste(text: string, html: string | null): "elsewhere" | "done" | "plain" {
  const target = focusedElement() ?? document.body;
  if (target.matches("iframe, frame") || (window.parent !== window && !document.hasFocus())) return "elsewhere";
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  if (html !== null) clipboardData.setData("text/html", html);
  if (
    !target.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
    )
  )
    return "done";
  const takesMarkup =
    html !== null &&
    (target as HTMLElement).isContentEditable &&
    target.getAttribute("contenteditable") !== "plaintext-only";
  return takesMarkup && document.execCommand("insertHTML", false, withoutScripts(html)) ? "done" : "plain";
}

/** As the browser cleans what is pasted. */
function withoutScripts(html: string): string {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const element of body.querySelectorAll("*")) {
    if (element.matches("script, iframe, object, embed")) element.remove();
    for (const { name, value } of [...element.attributes])
      if (/^on/i.test(name) || /^\s*javascript:/i.test(value)) element.removeAttribute(name);
  }
  return body.innerHTML;
}
