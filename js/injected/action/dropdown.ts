// Watches one dropdown that a script draws, with or without ARIA: what it shows, and which options it has in sight.
import { CHIP_CLASS, CHOSEN_CLASS, DROPDOWN_PARTS, STATE_CLASSES } from "../lexicon/classes.js";
import { CONFIRMS, REMOVAL } from "../lexicon/words.js";
import { CHECKABLES, isEnabled } from "../model/controls.js";
import { boxOf, isListOfChips } from "../model/field-box.js";
import { DIALOGS, innermostHitAt, isPlaced } from "../model/layers.js";
import { serialOf } from "../model/nodes.js";
import { isSameKind } from "../model/records.js";
import { roleOf } from "../model/roles.js";
import { hintFor, seenNameOf } from "../model/seen-names.js";
import { shownValueOf } from "../model/sensitive.js";
import { collapse, withoutGlyphs } from "../model/spelling.js";
import { innerTextOf, ownTextOf } from "../model/text.js";
import {
  closest,
  descendants,
  drawnDescendants,
  elementWithId,
  focusedElement,
  holds,
  isInside,
  lineageOf,
  NOT_TEXT,
  parentOf,
  precedes,
} from "../model/tree.js";
import { isInSight, isUnseenText, isVisible } from "../model/visibility.js";
import type { Point, Serial } from "../types.js";
import { takeFocusFrom, titleOfDialogAround } from "./leaving.js";
import { RowWatch } from "./reuse.js";

export interface DropdownOption {
  serial: Serial;
  label: string;
  /** The first line, where a description follows it. */
  title: string;
  /** What a look calls it. */
  name: string;
  value?: string;
  /** The text of its list that stands last before it, and is in no option. */
  group?: string;
  /** Some widgets say "selected" of the option that the keys are on, but a tick always means chosen. */
  mark?: "selected" | "ticked";
  isDisabled: boolean;
  /** It does something, and need not be shown afterwards. */
  isCommand: boolean;
}

export interface DropdownView {
  box: Serial;
  options: DropdownOption[];
  /** The texts in the box. */
  shown: string[];
  /** The texts that have appeared just beside it. */
  beside: string[];
  /** The chosen values that have a button to take them out. */
  tags: { label: string; remover: Serial }[];
  /** What looks like a chosen value, and has no such button. */
  chips: { label: string; value?: string }[];
  /** The field that filters the options. */
  search?: { serial: Serial; text: string };
  /** The button of its popup without which no pick counts. */
  confirmer?: Serial;
  isOpen: boolean;
  /** Whether it says so itself. */
  declaresOpen: boolean;
  /** A list box, which has nothing to open or to close. */
  isAlwaysOpen: boolean;
  isMultiple: boolean;
  isInDialog: boolean;
  isGone: boolean;
  /** Its node is now the dropdown of another row. */
  isReused: boolean;
}

const OPTIONS = "[role=option], [role^=menuitem], [role=treeitem]";
const LISTS = "[role=listbox], [role=menu], [role=tree]";
const CONTROLS = "[role=combobox], [aria-haspopup], input:not([type=hidden], [aria-hidden=true])";
const TYPED_FIELDS = ":is(input, textarea[role=searchbox]):read-write";
/** An input of an unknown type reports "text". */
const FILTER_TYPES = /^(text|search|email|textarea)$/;
const TICKABLES = `[aria-checked], ${CHECKABLES}`;
const AVATARS = "[role=img]";
const VALUE_ATTRIBUTES = ["data-value", "value", "data-option-value"];
const FARTHEST_POPUP = 150;
const HIGHEST_OPTION = 5;
const HIGHEST_POPUP = 20;

export class Dropdown {
  readonly #control: Element;
  readonly #box: Element;
  readonly #row: RowWatch;
  readonly #isAlwaysOpen: boolean;
  /** What has been in sight all along, and so is no option. */
  #before: Set<Element>;
  #options: Element[] = [];

  constructor(given: Element) {
    const inside = given.matches(`[role=combobox], input, ${LISTS}`) ? [] : descendants(given);
    const inner =
      inside.find((one) => one.matches("[role=combobox]") && isVisible(one)) ??
      inside.find((one) => one.matches(`${CONTROLS}, ${LISTS}`) && isInSight(one));
    this.#control = inner ?? given;
    const ownOptions = this.#ownOptions();
    const hidesOptions = ownOptions.length > 0 && !ownOptions.some((one) => isVisible(one));
    this.#isAlwaysOpen = this.#control.matches(LISTS) && this.#control.ariaExpanded === null && !hidesOptions;
    const box = this.#isAlwaysOpen || this.#control.matches("button, a") ? this.#control : boxOf(this.#control);
    this.#box = box === inner && !this.#isAlwaysOpen && inner.matches("input") ? given : box;
    this.#row = new RowWatch(this.#box);
    this.#before = new Set(this.#inSight());
  }

  /** A menu that is its own button holds its items beside what it shows. */
  #ownOptions(): Element[] {
    return this.#control.matches(LISTS) ? [...this.#control.querySelectorAll(OPTIONS)] : [];
  }

  #inSight(): Element[] {
    const mayBeOption = (one: Element) =>
      one.matches(OPTIONS) || (!NOT_TEXT.has(one.localName) && ownTextOf(one) !== "");
    return descendants(document.body).filter((one) => mayBeOption(one) && isInSight(one));
  }

  view(): DropdownView {
    const present = this.#inSight();
    // A list that was open at first counts as new when it opens again.
    this.#before = new Set(present.filter((one) => this.#before.has(one)));
    const owned = this.#ownedLists();
    const isOwned = (one: Element) => owned.some((list) => isInside(one, list));
    const faces = this.#isAlwaysOpen ? [] : present.filter((one) => this.#isFace(one) && !isOwned(one));
    const fresh = present.filter((one) => !faces.includes(one) && (!this.#before.has(one) || isOwned(one)));
    const declared = fresh.filter((one) => one.matches(OPTIONS) && !isInside(this.#control, one));
    const popped = declared.length > 0 ? [] : fresh.filter((one) => isOwned(one) || this.#mayBeInPopup(one));
    const plain = withoutHolders(new Map(popped.map((text) => [text, this.#itemAround(text)])));
    this.#options = declared.length > 0 ? declared : plain.options;
    const groups = declared.length > 0 ? groupsOf(declared, fresh) : plain.groups;
    const input = [this.#box, ...drawnDescendants(this.#box)].find((one) => one.matches("input") && isVisible(one));
    const search = this.#searchField();
    const neighbourhood = parentOf(parentOf(this.#box) ?? this.#box) ?? this.#box;
    const expanded = this.#control.ariaExpanded ?? this.#box.ariaExpanded;
    return {
      box: serialOf(this.#box),
      options: withoutWrappers(this.#options)
        .map((one) => ({ ...describeOption(one), group: groups.get(one) }))
        .filter(({ label }) => label !== ""),
      shown: [...faces.map(ownTextOf), collapse((input && shownValueOf(input)) ?? "")].filter(Boolean),
      beside: fresh
        .filter(
          (one) => !one.matches(OPTIONS) && isInside(one, neighbourhood) && !closest(one, isPlacedIn(neighbourhood)),
        )
        .map(ownTextOf)
        // A box without text may show its choice as an icon.
        .concat(faces.length === 0 ? hintFor(this.#box) : []),
      tags: faces.flatMap((face) => this.#tagOf(face, faces)),
      chips: input ? this.#chipsAmong(faces, input) : [],
      search: search && { serial: serialOf(search), text: shownValueOf(search) },
      confirmer: this.#confirmer(),
      isOpen: expanded === "true" || (expanded !== "false" && this.#options.some((one) => this.#isInOverlay(one))),
      declaresOpen: expanded !== null,
      isAlwaysOpen: this.#isAlwaysOpen,
      isMultiple: this.#isMultiple(),
      isInDialog: closest(this.#box, (one) => one.matches(DIALOGS)) !== null,
      isGone: !this.#box.isConnected || this.#row.isReused,
      isReused: this.#row.isReused,
    };
  }

  #ownedLists(): Element[] {
    if (this.#isAlwaysOpen) return [this.#control];
    const items = this.#ownOptions();
    if (items.length > 0) return items;
    const ids = ["aria-controls", "aria-owns"].flatMap((name) => this.#control.getAttribute(name)?.split(/\s+/) ?? []);
    const lists = ids.flatMap((id) => (this.#control.isConnected && elementWithId(id, this.#control)) || []);
    // A filter's button may also say that it controls the results. Those were there before.
    return lists
      .filter((list) => !isInside(list, this.#box) || !this.#isFace(list))
      .filter((list) => list.matches(LISTS) || list.querySelector(LISTS));
  }

  /** A popup may be a child of the box too, but it is drawn outside. */
  #isFace(element: Element): boolean {
    if (!isInside(element, this.#box)) return false;
    const [own, outer] = [element.getBoundingClientRect(), this.#box.getBoundingClientRect()];
    const middle = own.top + own.height / 2;
    const isPopup = (one: Element) => one.matches("[role=listbox], [role=menu]") && !isListOfChips(one, this.#control);
    const list = closest(element, (one) => one === this.#box || isPopup(one));
    return middle >= outer.top && middle <= outer.bottom && list === this.#box && !element.closest("label, legend");
  }

  #isInOverlay(element: Element): boolean {
    const layer = closest(element, isPlaced);
    return element.matches(OPTIONS) || (layer !== null && !isInside(this.#box, layer));
  }

  #mayBeInPopup(element: Element): boolean {
    if (element.closest("[role=alert], [role=status], [role=tooltip]:not(:has(li, [role=option]))")) return false;
    const layer = closest(element, (one) => isPlaced(one) && !isInside(this.#box, one));
    const [own, outer] = [(layer ?? element).getBoundingClientRect(), this.#box.getBoundingClientRect()];
    const isNear = own.left < outer.right + FARTHEST_POPUP && own.right > outer.left - FARTHEST_POPUP;
    return isNear && (layer !== null || isInside(element, parentOf(parentOf(this.#box) ?? this.#box) ?? this.#box));
  }

  /** The one of several like things, each under the other, that a text is in. */
  #itemAround(text: Element): Element {
    let at: Element | null = text;
    let whole = text;
    for (let level = 0; at && level < HIGHEST_OPTION && !isInside(this.#box, at); at = parentOf(at), level++) {
      const item = at;
      const isStacked = (other: Element | null) =>
        isSameKind(item, other) && other.getBoundingClientRect().top !== item.getBoundingClientRect().top;
      if (
        item.matches("li, a, button, label") ||
        [item.nextElementSibling, item.previousElementSibling].some(isStacked)
      ) {
        // A lone option must not be taken for its whole popup, which has like popups beside it.
        return isPlaced(item) && level > 0 && parentOf(item) === document.body ? whole : item;
      }
      if (/^(inline|contents)/.test(getComputedStyle(whole).display)) whole = item;
    }
    return whole;
  }

  #tagOf(face: Element, faces: Element[]): DropdownView["tags"] {
    const isRemover = (one: Element) =>
      isVisible(one) &&
      (REMOVAL.test(
        ["class", "aria-label", "title", "data-testid", "part"].map((name) => one.getAttribute(name)).join(" "),
      ) ||
        /^[×✕✖]$/.test(ownTextOf(one)));
    const isOther = (one: Element) =>
      one !== face && ownTextOf(one) !== "" && !closest(one, isRemover) && !one.closest(AVATARS);
    if (/^[×✕✖]?$/.test(ownTextOf(face)) || face.closest(AVATARS)) return [];
    for (let tag: Element | null = face; tag && tag !== this.#box; tag = parentOf(tag)) {
      const holder = tag;
      if (isInside(this.#control, holder) || faces.some((one) => isInside(one, holder) && isOther(one))) break;
      const remover = descendants(holder).find((one) => isRemover(one) && !isInside(face, one));
      if (remover) return [{ label: ownTextOf(face), remover: serialOf(remover) }];
    }
    return [];
  }

  /** A chip says what it is, or stands before the filter beside others like it. */
  #chipsAmong(faces: Element[], input: Element): DropdownView["chips"] {
    const isChip = (one: Element) =>
      one.hasAttribute("data-value") ||
      CHIP_CLASS.test(one.getAttribute("class") ?? "") ||
      (precedes(one, input) &&
        [one.previousElementSibling, one.nextElementSibling].some(
          (other) => isSameKind(one, other) && !isInside(input, other) && other.textContent?.trim(),
        ));
    const chips = faces
      .filter(
        (face) =>
          /[\p{L}\p{N}]/u.test(ownTextOf(face)) && !face.closest(AVATARS) && this.#tagOf(face, faces).length === 0,
      )
      .flatMap((face) => closest(face, (one) => isInside(input, one) || isChip(one)) ?? [])
      .filter((one) => !isInside(input, one));
    return [...new Set(chips)].map((chip) => ({
      label: collapse(innerTextOf(chip)),
      value: chip.getAttribute("data-value") ?? undefined,
    }));
  }

  #searchField(): HTMLInputElement | undefined {
    const isApart = (one: Element | null) => one !== null && !isInside(this.#box, one);
    const placed = closest(this.#options[0] ?? null, (one) => isPlaced(one) && isApart(one));
    // A popup that opens in the flow of the page is known by the list in it.
    const isNew = (one: Element | null) => one && ![...this.#before].some((old) => isInside(old, one));
    const popup = placed ?? this.#ownedLists().map(parentOf).filter(isApart).find(isNew);
    const focused = focusedElement();
    const isInPopup = focused && closest(focused, (one) => isPlaced(one) && isApart(one));
    const candidates = [
      ...(isInPopup ? [focused] : []),
      ...(popup ? descendants(popup) : []),
      this.#box,
      ...drawnDescendants(this.#box),
    ];
    return (candidates as HTMLInputElement[]).find(
      (one) => one.matches(TYPED_FIELDS) && FILTER_TYPES.test(one.type) && one.checkVisibility(),
    );
  }

  #confirmer(): Serial | undefined {
    const isApart = (one: Element) => !isInside(this.#box, one);
    const around = this.#isAlwaysOpen ? [] : lineageOf(this.#options[0] ?? null, HIGHEST_POPUP).filter(isApart);
    // The layer that holds all of a page's popups may hold a toast with an OK too.
    const isPanel = (one: Element) => isPlaced(one) && one.clientHeight > 0 && one.clientWidth < innerWidth / 2;
    const popup = around.find((one) => one.matches(DIALOGS)) ?? around.findLast(isPanel);
    const confirms = (one: Element) =>
      roleOf(one) === "button" &&
      !one.matches(TICKABLES) &&
      CONFIRMS.test(collapse(innerTextOf(one))) &&
      isInSight(one);
    const buttons = popup ? descendants(popup).filter(confirms) : [];
    // Without boxes to tick, such a button may be an option itself.
    const hasTicks = this.#options.some((one) => one.matches(`${OPTIONS}, ${TICKABLES}`) || holds(one, TICKABLES));
    return hasTicks && buttons[0] && !buttons[1] ? serialOf(buttons[0]) : undefined;
  }

  #isMultiple(): boolean {
    const list = this.#options[0] && closest(this.#options[0], (one) => one.matches(LISTS));
    return (
      list?.ariaMultiSelectable === "true" ||
      this.#options.filter(isActiveEntry).length > 1 ||
      this.#options.some(
        (one) => one.matches("[role=menuitemcheckbox], [role=checkbox]") || one.querySelector("input[type=checkbox]"),
      )
    );
  }

  /** A point that opens it: not on a tag, nor on a button that clears it. From the box's corner. */
  freeSpot(): Point | null {
    const { left, top, width, height } = this.#box.getBoundingClientRect();
    const isFree = ({ x, y }: Point) => {
      const hit = innermostHitAt(this.#box, { x: left + x, y: top + y });
      const isPart = (one: Element) =>
        one.matches(`button, a, svg, i, [role=button], [role=option], ${DROPDOWN_PARTS}`);
      const part = closest(hit ?? null, (one) => one === this.#box || one === this.#control || isPart(one));
      return part === this.#box || part === this.#control;
    };
    const lastLine = Math.max(height / 2, height - 16);
    const spots = [0.5, 0.65, 0.75, 0.35, 0.2].map((share) => ({ x: width * share, y: lastLine }));
    return [...spots, { x: 3, y: height / 2 }].find(isFree) ?? null;
  }

  /** Scrolls the list to its start, or past the options that it holds now. Null when it has not moved. */
  scroll(to: "start" | "on"): { isUndrawn: boolean } | null {
    const isScroller = (one: Element) =>
      one.scrollHeight > one.clientHeight + 2 && one.clientHeight > 0 && getComputedStyle(one).overflowY !== "visible";
    const last = this.#options.at(-1);
    const scroller = last && closest(parentOf(last), isScroller);
    if (!scroller || (isInside(this.#box, scroller) && scroller !== this.#box)) return null;
    const before = scroller.scrollTop;
    const toLast = last.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    scroller.scrollTo({
      top: to === "start" ? 0 : before + Math.max(toLast, scroller.clientHeight / 2),
      behavior: "instant",
    });
    const view = scroller.getBoundingClientRect();
    const [top, bottom] = [(this.#options[0] ?? last).getBoundingClientRect().top, last.getBoundingClientRect().bottom];
    const room = Math.max(top - view.top, view.bottom - bottom);
    return scroller.scrollTop === before ? null : { isUndrawn: room > view.height / 2 };
  }

  focus(): void {
    (this.#searchField() ?? (this.#control as HTMLElement)).focus();
  }

  blur(): void {
    const focused = focusedElement();
    if (focused instanceof HTMLElement) takeFocusFrom(focused);
  }

  /** For one in a dialog. */
  pressBeside(): void {
    const place = titleOfDialogAround(this.#box) ?? this.#box.closest(`:is(${DIALOGS}) form`);
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
      place?.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, composed: true }));
  }

  /** Keeps the next Escape from all that is around it. False if the focus is elsewhere. */
  confineEscape(): boolean {
    const holder = parentOf(this.#box);
    if (!holder || !isInside(focusedElement(), holder)) return false;
    const stop = (event: Event) => (event as KeyboardEvent).key === "Escape" && event.stopPropagation();
    for (const type of ["keydown", "keyup"]) holder.addEventListener(type, stop, { once: true });
    return true;
  }
}

function isPlacedIn(holder: Element): (element: Element) => boolean {
  return (element) => isPlaced(element) && isInside(element, holder) && element !== holder;
}

/** An option may be drawn as one inside another, both with its text. */
function withoutWrappers(options: Element[]): Element[] {
  const isTwinOf = (outer: Element | undefined, inner: Element) =>
    outer !== undefined && isInside(inner, outer) && innerTextOf(outer) === innerTextOf(inner);
  return options.filter((one, at) => !isTwinOf(options[at - 1], one));
}

/** Where an item holds other items, a press on it would reach one of those. Its title stands for it, and names their group. */
function withoutHolders(itemsByText: Map<Element, Element>): { options: Element[]; groups: Map<Element, string> } {
  const titles = new Map([...itemsByText].toReversed().map(([text, item]) => [item, text]));
  const groups = new Map<Element, string>();
  const holders = new Set<Element>();
  for (const [item, text] of titles) {
    const holder = closest(parentOf(item.closest("li") ?? item), (one) => one.matches("li") && titles.has(one));
    const title = holder && titles.get(holder);
    if (!title || !precedes(title, text)) continue;
    holders.add(holder);
    groups.set(item, ownTextOf(title));
  }
  const options = [...new Set(itemsByText.values())].map((item) => (holders.has(item) && titles.get(item)) || item);
  return { options, groups };
}

/** `drawn` has the options and all other texts in sight, in their order. */
function groupsOf(options: Element[], drawn: Element[]): Map<Element, string> {
  const groups = new Map<Element, string>();
  const list = closest(options[0] ?? null, (one) => one.matches(LISTS));
  let title = "";
  for (const part of list ? drawn.filter((one) => isInside(one, list)) : []) {
    if (part.matches(OPTIONS)) groups.set(part, part.closest("[role=group][aria-label]")?.ariaLabel ?? title);
    else if (!closest(part, (one) => one.matches(OPTIONS))) title = ownTextOf(part);
  }
  return groups;
}

/** An option is "active" while the keys are on it. The entry of a plain list is so while it is chosen. */
function isActiveEntry(option: Element): boolean {
  return option.role === "listitem" && STATE_CLASSES.selected.test(option.getAttribute("class") ?? "");
}

function markOf(option: Element): DropdownOption["mark"] {
  if (option.matches("[aria-checked=true], .checked, .is-checked, :has(input:checked, [checked]:not(input))"))
    return "ticked";
  if (isActiveEntry(option)) return "ticked";
  const isDeclared = option.ariaSelected === "true" || option.getAttribute("data-state") === "checked";
  return isDeclared || CHOSEN_CLASS.test(option.getAttribute("class") ?? "") ? "selected" : undefined;
}

function describeOption(option: Element): DropdownOption {
  const isUnseen = (part: Element) => ownTextOf(part) !== "" && isUnseenText(part);
  const whole = innerTextOf(option);
  // A screen reader may be told "Not selected" with each option.
  const seen = descendants(option)
    .filter(isUnseen)
    .reduce((rest, part) => rest.replace(ownTextOf(part), ""), whole);
  const text = (seen.trim() || whole).replace(/[\p{Private_Use}✓✔]/gu, "").trim() || (option.ariaLabel ?? "");
  return {
    serial: serialOf(option),
    label: collapse(text),
    title: collapse(text.split("\n")[0] ?? ""),
    name: collapse(withoutGlyphs(seenNameOf(option, roleOf(option)).text)),
    value: VALUE_ATTRIBUTES.map((name) => option.getAttribute(name)).find((value) => value !== null),
    mark: markOf(option),
    isDisabled: !isEnabled(option) || STATE_CLASSES.disabled.test(option.getAttribute("class") ?? ""),
    isCommand: option.matches("[role=menuitem], a[href]:not([role=option])"),
  };
}

const watched = new WeakMap<Element, Dropdown>();

/** Begins anew: what is in sight now is taken for the rest of the page. */
export function watchDropdown(element: Element): DropdownView {
  watched.set(element, new Dropdown(element));
  return dropdownOf(element).view();
}

export function dropdownOf(element: Element): Dropdown {
  return watched.get(element) ?? new Dropdown(element);
}
