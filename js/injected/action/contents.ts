// What a text field holds after input, with what tells whether its page has put the text elsewhere.
import { isTextField } from "../model/controls.js";
import { editorOf } from "../model/editors.js";
import { serialOf } from "../model/nodes.js";
import { holdsSecret, isSensitive, shownValueOf } from "../model/sensitive.js";
import { innerTextOf } from "../model/text.js";
import { descendants, focusedElement, lineageOf, parentOf } from "../model/tree.js";
import { isVisible } from "../model/visibility.js";
import type { Contents, Serial } from "../types.js";
import { follow, presentFormOf } from "./redrawn.js";

const HIGHEST_WIDGET = 4;
/** An element with more in it is a part of the page, and no widget. */
const LARGEST_WIDGET = 400;
const LONGEST_BOX = 6;
const LONGEST_CHIP = 100;
/** Keys go into the parts of these, and need not show in their value. */
const PICKERS = /^(date|time|datetime-local|month|week|color|range)$/;

const typedSecrets = new WeakMap<Element, string>();

function widgetAround(field: Element): Element[] {
  const isSmall = (one: Element) => !one.getElementsByTagName("*").item(LARGEST_WIDGET);
  const widget = [...lineageOf(parentOf(field), HIGHEST_WIDGET), document.body]
    .slice(0, HIGHEST_WIDGET)
    .findLast(isSmall);
  return widget ? descendants(widget) : [];
}

/** The short inputs that follow a short one, as the boxes of a code do. */
function boxesAfter(field: HTMLInputElement, widget: Element[]): HTMLInputElement[] {
  const isBox = ({ maxLength, value }: HTMLInputElement) =>
    (maxLength > 0 && maxLength <= LONGEST_BOX) || (field.value.length === 1 && value.length === 1);
  if (!isBox(field)) return [];
  const inputs = widget.filter(
    (one): one is HTMLInputElement => one.matches("input") && isTextField(one) && isVisible(one),
  );
  const later = inputs.slice(inputs.indexOf(field) + 1);
  const end = later.findIndex((one) => !isBox(one) || one.type !== field.type);
  return end < 0 ? later : later.slice(0, end);
}

function shortTextsIn(widget: Element[]): string[] {
  return widget
    .filter((one) => !one.matches("label, option, textarea, script, style, [role=option]"))
    .flatMap((one) => [...one.childNodes].filter((node) => node instanceof Text))
    .filter(
      ({ data, parentElement }) =>
        data.trim() !== "" && data.length <= LONGEST_CHIP && parentElement?.checkVisibility(),
    )
    .map(({ data }) => data);
}

function editorContents(editor: Element): Contents {
  const text = innerTextOf(editor);
  const isPlaceholder = editor.querySelector("[contenteditable=false]")?.textContent?.trim() === text.trim();
  return { text: isPlaceholder ? "" : text, isSecret: false, isEditor: true, selected: String(getSelection()) };
}

/** Null once it has left the page for good. */
export function readContents(element: Element): Contents | null {
  const present = presentFormOf(element);
  if (!present) return null;
  if (!present.matches("input, textarea")) return editorContents(present);
  const field = present as HTMLInputElement;
  const text = shownValueOf(field);
  const { selectionStart: start, selectionEnd: end, maxLength } = field;
  const hasCaret = start !== null && end !== null && !holdsSecret(field);
  const widget = widgetAround(field);
  const boxes = boxesAfter(field, widget);
  const focused = focusedElement();
  const hasAdvanced = boxes.some((box) => box === focused);
  return {
    text,
    isSecret: isSensitive(field),
    isNumber: field.matches("[role=spinbutton], [type=number], [inputmode=decimal]"),
    mayWantKeys:
      field === element && field.matches("input") && focused === field && (maxLength < 0 || text.length < maxLength),
    selection: hasCaret ? [start, end] : undefined,
    typedPart: hasCaret && start > 0 && end === text.length ? text.slice(0, start) : undefined,
    boxes: boxes.map(shownValueOf),
    isInBoxes: hasAdvanced || focused === field,
    hasAdvanced,
    isReused: field !== element && element.isConnected,
    beside: shortTextsIn(widget),
  };
}

/** The field that keys are about to go into. Null where they need not show as text. */
export function readFocused(): { serial: Serial; before: Contents } | null {
  const focused = focusedElement();
  if (!focused || !isTextField(focused) || editorOf(focused) || holdsSecret(focused)) return null;
  // A terminal or a canvas takes its keys through a field that nobody sees.
  const isUnseen = !isVisible(focused) || !focused.checkVisibility({ opacityProperty: true });
  // A select's read-only field jumps to the option that is typed.
  const isSelect = focused.matches("[role=combobox]:read-only");
  if (isUnseen || isSelect || PICKERS.test((focused as HTMLInputElement).type)) return null;
  follow(focused);
  return { serial: serialOf(focused), before: readContents(focused) as Contents };
}

/** Notes the text as it comes in, before the page's handlers get it. It never leaves this world. */
export function watchSecret(field: Element): void {
  typedSecrets.delete(field);
  const note = () => typedSecrets.set(field, (field as HTMLInputElement).value);
  field.addEventListener("input", note, { capture: true, once: true });
}

/** Null once the field has left the page for good. */
export function keepsSecret(field: Element): boolean | null {
  const present = presentFormOf(field) as HTMLInputElement | undefined;
  if (!present) return null;
  const bare = (text: string) => text.replace(/[\s-]/g, "").toLowerCase();
  return present.value !== "" && bare(present.value) === bare(typedSecrets.get(field) ?? present.value);
}
