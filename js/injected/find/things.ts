// All that words can name: the lines that a look would print of the page, with their elements.
import { TOOLTIP_ATTRIBUTES } from "../lexicon/classes.js";
import { switchPositionOf } from "../model/appearance.js";
import { cached } from "../model/cache.js";
import { boxDrawnBy, controlOf, isCheckable, isTextField } from "../model/controls.js";
import { wasJustPressed } from "../model/input.js";
import { labelsOfControl } from "../model/labels.js";
import { DIALOGS, findOverlay } from "../model/layers.js";
import { elementOf } from "../model/nodes.js";
import { isOneOfSeveral } from "../model/records.js";
import { isCopyOfHeader } from "../model/tables.js";
import { closest, isInside, openModal, parentOf } from "../model/tree.js";
import { drawnHolderOf, isFadedOut, isFoldedAway, isVisible } from "../model/visibility.js";
import type { Wanted } from "../types.js";
import { regionOf } from "../views/identity/surroundings.js";
import type { Line } from "../views/outline/lines.js";
import { walkAsSeen } from "../views/outline/walk.js";
import { fitOf, plainOf } from "./phrases.js";

export interface Thing {
  element: Element;
  line: Line;
  /** What a look prints for it, made plain. */
  name: string;
  isCovered: boolean;
}

const MOST_INPUTS_OF_A_SIGN_IN = 20;
const BOX_ROLES = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
const TYPED_ROLES = /^(textbox|searchbox|spinbutton|combobox|slider|code|editor|Date|DateTime|InputTime|ColorWell)$/;
const LIST_ROLES = /^(table|grid|treegrid|list|feed|listbox|tree)$/;
const PART_ROLES =
  /^(editor|textbox|region|article|dialog|group|form|figure|tabpanel|iframe|main|navigation|complementary)$/;

/** What each kind of step can work on. */
export const SERVES: Record<Wanted, (thing: Thing) => boolean> = {
  control: ({ line }) => Boolean(line.actionable),
  anything: () => true,
  text: ({ line }) => line.role !== "option" || !line.actionable || isVisible(elementOf(line.serial)),
  value: () => true,
  passage: (thing) => SERVES.field(thing),
  field: ({ line, element }) =>
    Boolean(line.actionable) && (TYPED_ROLES.test(line.role) || (element as HTMLElement).isContentEditable),
  box: ({ line, element }) =>
    Boolean(line.actionable) &&
    (BOX_ROLES.test(line.role) ||
      element.matches("[aria-checked], [aria-pressed]") ||
      boxDrawnBy(element) !== undefined ||
      switchPositionOf(element) !== undefined),
  choice: ({ line, element }) =>
    Boolean(line.actionable) && (/^(combobox|listbox)$/.test(line.role) || element.matches("[aria-haspopup], [list]")),
  file: ({ element }) => controlOf(element).matches("input[type=file]"),
  part: ({ line }) => PART_ROLES.test(line.role) || LIST_ROLES.test(line.role),
  list: ({ line, element }) => LIST_ROLES.test(line.role) && !(line.role === "table" && isCopyOfHeader(element)),
};

export const thingsOnPage = cached((): Thing[] => {
  const modal = openModal();
  const walk = walkAsSeen(modal ?? document.documentElement);
  const overlay = modal ? undefined : findOverlay(walk.content);
  return walk.lines.flatMap((line) => {
    const node: Node = elementOf(line.serial);
    const element = node instanceof Element ? node : parentOf(node);
    if (!element || line.role === "") return [];
    const isCovered = overlay !== undefined && !overlay.parts.some((part) => isInside(element, part));
    return { element, line, name: plainOf(line.name || (line.summary ?? "")), isCovered };
  });
});

export const thingsByElement = cached(() => {
  const things = thingsOnPage().toSorted((a, b) => Number(a.line.role !== "text") - Number(b.line.role !== "text"));
  return new Map(things.map((thing) => [thing.element, thing]));
});

/** A field without a label goes by its id or its class, which nobody sees. */
export function isOnlyHinted(element: Element): boolean {
  const line = thingsByElement().get(element)?.line;
  return element.matches("input:not([placeholder], [title])") && line !== undefined && !line.name;
}

/** A field that holds a text does not show its placeholder. */
export function isHiddenPlaceholder(element: Element, words: string): boolean {
  const { placeholder, value } = element as HTMLInputElement;
  const has = (text: string) => fitOf(plainOf(text), plainOf(words)) !== undefined;
  const isLabelled = labelsOfControl(element).some((label) => has(label.textContent));
  return element.matches("input, textarea") && value !== "" && has(placeholder) && !has(value) && !isLabelled;
}

/** The line of the page that a look would put the element on. */
export const rowOf = cached((element: Element): number | undefined => {
  const own = closest(element, (one) => thingsByElement().has(one)) ?? element;
  const inner = own === element ? undefined : thingsOnPage().find((thing) => isInside(thing.element, element));
  return (inner ?? thingsByElement().get(own))?.line.row;
});

/** Not in a menu that a style sheet has closed. A checkbox may hide behind its label, and a row's tools wait for the pointer. */
export const isAtHand = cached(({ element, line }: Thing): boolean => {
  if (line.looks?.includes("on hover")) return true;
  const label = labelsOfControl(element).find((one) => isVisible(one, 1));
  const isShown = (one: Element) => !isFoldedAway(one) && !(isFadedOut(one) && !isCheckable(one));
  // A field may be in plain sight while its label is kept for screen readers.
  const drawn = drawnHolderOf(element) ?? element;
  return isShown(label ?? drawn) || (!isCheckable(element) && isShown(drawn));
});

/** What else a person may call it: by its placeholder, its tooltip, or the text that a label replaces. */
export const otherNamesOf = cached(({ element, line }: Thing): string[] => {
  if (!line.actionable) return [];
  const attributes = ["aria-label", "placeholder", "aria-placeholder", "data-placeholder", ...TOOLTIP_ATTRIBUTES];
  const ownText =
    line.nameFrom !== "contents" && !element.matches("select, textarea, :read-write") && element.textContent;
  const tooltip = element.firstElementChild?.getAttribute("title");
  const texts = [...attributes.map((name) => element.getAttribute(name)), tooltip, ownText && ownText.slice(0, 200)];
  return texts.flatMap((text) => (text ? plainOf(text) : []));
});

/** The first of the two fields of a sign-in. */
function isAccountField(field: Element): boolean {
  const inputs = (field as HTMLInputElement).form?.querySelectorAll("input") ?? [];
  const [first, second, third] =
    inputs.length < MOST_INPUTS_OF_A_SIGN_IN ? [...inputs].filter((one) => isTextField(one) && isVisible(one)) : [];
  return first === field && first.type !== "password" && second?.type === "password" && !third;
}

/** What a field is called for the server and the browser, whatever the page's language. */
export function markupNamesOf(field: Element): string[] {
  const kind = field.matches("[type=password], [type=email], [type=search]") ? field.getAttribute("type") : null;
  const purpose = field.closest("search, [role=search], input[name=q], input[name=query]") && "search";
  const names = [field.getAttribute("name"), field.id, field.getAttribute("autocomplete"), kind, purpose];
  if (isAccountField(field)) names.push("username", "user", "login");
  return names.flatMap((name) => (name && !/^(on|off)$/.test(name) ? plainOf(name) : []));
}

/** A menu or a dialog that is open comes before the page. */
export function isInPopup(element: Element): boolean {
  const popup = closest(element, (one) => one.matches(`${DIALOGS}, [role=menu], [role=listbox], :popover-open`));
  if (popup?.matches("[role=menu]") && regionOf(popup).part === "content") return true;
  if (popup?.matches(DIALOGS)) return true;
  const layer = closest(element, (one) => getComputedStyle(one).position === "absolute");
  if (!layer) return false;
  // One without a role hangs from the control that was just pressed.
  return (popup !== null && isInside(layer, popup)) || popup?.contains(element) === true
    ? regionOf(layer).part === "content" || wasJustPressed(layer.previousElementSibling)
    : wasJustPressed(layer.previousElementSibling) && !isOneOfSeveral(layer);
}
