// Walks the document as it is drawn, and describes each node that may be worth a line. The hub makes the text.
import { labelBeside } from "../../beside.js";
import { childrenOf, collapse, isCheckable, isVeryLarge } from "../../model/tree.js";
import { HoverRules } from "../../model/style-rules.js";
import { generatedText, nameEvenIfHidden, nameOf } from "../../model/names.js";
import { serialOf } from "../../model/nodes.js";
import { ACTIONABLE_ROLES, FIELD_ROLES, isFocusable, NAMED_BY_CONTENTS, roleOf } from "../../model/roles.js";
import { rangeOf } from "../../model/states.js";
import { asShown, type Decoration, decorationOf, NOT_TEXT } from "../../model/text.js";
import {
  Appearances,
  dotColorOf,
  isLigature,
  isOnlyForReaders,
  partHeld,
  withoutLigatures,
} from "../../model/appearance.js";
import {
  type Cue,
  cueOf,
  delegatesOf,
  hasArea,
  hiddenControlOf,
  hintFor,
  isWorthARef,
  moreToScroll,
  moreToWheel,
} from "../../model/clickable.js";
import { findGenerating } from "../../snapshot/generated.js";
import { Layout } from "./layout.js";
import { addRefs, describe, type Line, markUnique } from "./lines.js";
import { listenersAmong } from "../../model/listeners.js";
import { isAnchor, type Reading } from "./unread.js";
import {
  areaFor,
  type Clip,
  clipInside,
  drawnChildren,
  findHoldersOfPlaced,
  isFarFromView,
  isLayoutTable,
  overlaps,
  textBox,
} from "./clipping.js";

export interface WalkOptions {
  viewportOnly: boolean;
  /** It also tells what only the eye can: styles, labels beside fields, and what is hidden from assistive technology. */
  asSeen: boolean;
  /** It also tells which nodes stand on one line. */
  withRows: boolean;
  /** It gives each control's meaning. */
  forLook: boolean;
  /** It tells whether a role and a name find only their control. */
  withLocators: boolean;
  /** The node ids of the elements that listen for the pointer. */
  listeners?: number[];
}

/** Each read of a style takes time, so those that all need are read once. */
interface Drawn {
  style: CSSStyleDeclaration;
  display: string;
  isVisible: boolean;
}

interface Context {
  depth: number;
  decoration: Decoration;
  cursor: string;
  /** Of the element that holds the text. */
  isVisible: boolean;
  /** Inside a link, button or the like, whose parts need no refs of their own. */
  inControl: boolean;
  inLayoutTable: boolean;
  /** The nearest block. */
  block: Element;
  /** Inside something that is hidden from assistive technology, or that shows only under the pointer. */
  isOnlySeen: boolean;
  needsHover: boolean;
  /** Inside a block that the looks have not read so far. */
  isUnread: boolean;
  /** Only when positions matter. */
  clip: Clip | undefined;
  /** Inside a block that is far from the viewport, where only what is placed apart from the flow is measured. */
  isFar: boolean;
}

/** Text runs on through these, and without a name the others are only wrappers. */
const UNSAID_ROLES =
  /^(|none|generic|caption|code|deletion|emphasis|group|image|insertion|paragraph|rowgroup|strong|subscript|superscript|time)$/;
const LEAVES = /^(input|textarea|img|iframe|frame|video|audio|progress|meter|option|object|embed)$/;
/** Code editors hide their lines from assistive technology, which is meant to read their hidden input. */
const CODE_LINES = ".view-lines, .ace_text-layer, .CodeMirror-code, .cm-content";
const POINTING_CURSORS = /^(pointer|grab|move)$/;
const WHOLE_BLOCKS = /^(block|flex|grid|flow-root|list-item|table|table-row)$/;
const LONGEST_OWN_NAME = 100;
const DEEPEST = 1200;
const LIST_ROLES = /^(table|grid|treegrid|list|listbox|feed|tree|menu)$/;
const CONTROLS = "a[href], button, [role=button], [role=menuitem], [onclick]";
/** More would be a whole menu, which a hover opens. */
const MOST_SHOWN_ON_HOVER = 8;

export class Walk {
  readonly content: Element[] = [];
  readonly #lines: Line[] = [];
  readonly #controls = new Map<Element, Line>();
  readonly #delegates = new Set<Element>();
  readonly #names = new Map<Element, string>();
  readonly #forLook: boolean;
  readonly #withLocators: boolean;
  readonly #mayGenerate: (element: Element) => boolean;
  readonly #listens: (element: Element) => boolean;
  readonly #viewportOnly: boolean;
  readonly #seen: { appearances: Appearances; hover: HoverRules } | undefined;
  readonly #layout: Layout | undefined;
  readonly #holdersOfPlaced: Set<Element> | undefined;
  readonly #reading: Reading | undefined;
  #isInUnread = false;
  /** The line that the next text goes on in. */
  #run: Line | undefined;
  readonly #preformatted = new Set<Line>();
  /** How much text there has been outside of any control, and how many controls. */
  #looseText = 0;
  #controlCount = 0;

  constructor(
    { viewportOnly, asSeen, withRows, forLook, withLocators, listeners }: WalkOptions,
    root: Element | null,
    reading?: Reading,
  ) {
    this.#reading = reading;
    this.#holdersOfPlaced = viewportOnly && root ? findHoldersOfPlaced(root) : undefined;
    this.#viewportOnly = viewportOnly;
    this.#seen = asSeen ? { appearances: new Appearances(), hover: new HoverRules() } : undefined;
    this.#layout = withRows ? new Layout(this.#lines) : undefined;
    this.#forLook = forLook;
    this.#withLocators = withLocators;
    this.#listens = listenersAmong(listeners);
    this.#mayGenerate = root === document.documentElement && !reading && isVeryLarge() ? findGenerating() : () => true;
  }

  /** As they are so far, without refs. */
  get lines(): readonly Line[] {
    return this.#lines;
  }

  start(root: Element, clip: Clip | undefined): void {
    const isUnread = this.#reading?.isFirst ?? false;
    const flags = {
      inControl: false,
      inLayoutTable: false,
      isOnlySeen: false,
      needsHover: false,
      isFar: false,
      isUnread,
    };
    this.#visit(root, { depth: 0, decoration: {}, cursor: "", isVisible: true, block: root, clip, ...flags }, 0);
  }

  #visit(element: Element, outer: Context, nesting: number): void {
    const tag = element.localName;
    if (NOT_TEXT.has(tag) || nesting > DEEPEST || element.hasAttribute("inert")) return;
    const unread = this.#reading?.staysUnread(element);
    if (unread) return this.#addUnread(element, unread, outer.depth);
    const style = getComputedStyle(element);
    const { display, visibility } = style;
    const own = { style, display, isVisible: visibility === "visible" };
    if (
      this.#seen &&
      !outer.inControl &&
      (display === "none" || visibility === "hidden") &&
      this.#seen.hover.shows(element)
    )
      return this.#addHoverControls(element, outer);
    if (display === "none" || (this.#forLook && isOnlyForReaders(element))) return;
    if (tag === "br") return this.#breakLine(style);
    const first = this.#lines.length;
    const breaksFlow = !display.startsWith("inline") && display !== "contents";
    if (breaksFlow) this.#layout?.breakFlow();
    if (breaksFlow && !this.#reading && isAnchor(element)) this.#add(element, { depth: outer.depth, role: "" });
    if (this.#reading) this.#describeOrLeave(this.#reading, element, own, outer, nesting);
    else this.#describe(element, own, outer, nesting);
    if (breaksFlow) this.#layout?.breakFlow();
    if (display !== "inline") this.#layout?.close(element, first);
  }

  #describeOrLeave(reading: Reading, element: Element, own: Drawn, outer: Context, nesting: number): void {
    const isUnread = reading.wasUnread(element, outer.isUnread);
    const mayLeave =
      isUnread && !outer.inControl && WHOLE_BLOCKS.test(own.display) && !element.parentElement?.closest("tr");
    const lineCount = mayLeave ? reading.leave(element) : undefined;
    if (lineCount) return this.#addUnread(element, lineCount, outer.depth);
    const wasInUnread = this.#isInUnread;
    this.#isInUnread = isUnread;
    this.#describe(element, own, isUnread === outer.isUnread ? outer : { ...outer, isUnread }, nesting);
    this.#isInUnread = wasInUnread;
  }

  #addUnread(element: Element, lineCount: number, depth: number): void {
    const last = this.#lines.at(-1);
    if (last?.unread) last.unread += lineCount;
    else this.#add(element, { depth, role: "unread", name: "unread", unread: lineCount });
    this.#layout?.breakFlow();
  }

  #describe(element: Element, { style, display, isVisible }: Drawn, outer: Context, nesting: number): void {
    const tag = element.localName;
    const staysFar = outer.isFar && style.position === "static";
    const box =
      outer.clip && !staysFar && display !== "contents" && !/^opt(ion|group)$/.test(tag)
        ? element.getBoundingClientRect()
        : undefined;
    if (box && this.#holdersOfPlaced?.has(element) === false && isFarFromView(element, box))
      return void (this.#run = undefined);
    const inView = outer.clip && !staysFar && (!box || overlaps(box, areaFor(style, outer.clip)));
    const isShown = isVisible && (inView || !this.#viewportOnly);
    const context = {
      ...outer,
      isVisible,
      clip: box && outer.clip && display !== "inline" ? clipInside(element, style, box, outer.clip) : outer.clip,
    };
    const isBlock = display !== "inline" && display !== "contents";
    if (isBlock) context.block = element;
    context.isFar = staysFar || Boolean(box && isBlock && !this.#viewportOnly && isFarFromView(element, box));
    if (!isShown) return this.#visitChildren(element, style, context, nesting, isBlock);

    context.cursor = style.cursor;
    context.decoration = decorationOf(element, style, outer.decoration);
    if (tag === "table") context.inLayoutTable = isLayoutTable(element as HTMLTableElement);
    const control = hiddenControlOf(element);
    let role = roleOf(control ?? element);
    if (context.inLayoutTable && /^(table|tr|td)$/.test(tag) && !element.hasAttribute("role")) role = "";
    const isNative = control !== undefined || isNativelyActionable(element, role);
    const startsPointer = context.cursor !== outer.cursor && POINTING_CURSORS.test(context.cursor);
    const cue =
      isNative || outer.inControl ? undefined : this.#cueOf(element, style, startsPointer, display !== "inline");
    if (isBlock && element.matches(CODE_LINES)) return this.#addCode(element, role, outer.depth, inView);
    if (this.#seen && this.#isOnlyDecoration(element, style, context, Boolean(cue || isNative))) return;
    if (element.ariaHidden === "true") {
      if (cue && cue !== "scrolls" && !(this.#seen && element.querySelector(CONTROLS)))
        return this.#addHiddenIcon(element, outer.depth, inView);
      if (!this.#seen || outer.inControl || !isPlainlyVisible(element, style)) return;
      context.isOnlySeen = true;
    }
    if (this.#seen && !outer.inControl && !context.needsHover)
      context.needsHover = this.#showsOnHover(element, style, isBlock || isNative);

    const mayBeNamed =
      !UNSAID_ROLES.test(role) || role === "image" || role === "group" || element.hasAttribute("aria-label");
    const name =
      isNative || mayBeNamed || cue
        ? nameOf(control ?? element, role, true, isNative && NAMED_BY_CONTENTS.has(role))
        : undefined;
    if (!isNative && !cue && UNSAID_ROLES.test(role) && !name?.text)
      return this.#visitChildren(element, style, context, nesting, isBlock);

    const line = this.#add(element, {
      depth: outer.depth,
      role: role || "generic",
      name: name?.text,
      nameFrom: name?.from,
      inView,
      isOnlySeen: context.isOnlySeen || undefined,
    });
    if (
      name?.text &&
      !control &&
      /^(link|button|checkbox|radio|tab|menuitem|textbox)$/.test(role) &&
      !(element as HTMLElement).isContentEditable
    )
      this.#names.set(element, name.text);
    if (this.#seen) nameAsSeen(line, element);
    describe(line, control ?? element, isNative, context.decoration);
    const first = this.#lines.length;
    const textBefore = this.#looseText;
    const controlsBefore = this.#controlCount;
    const inControl =
      outer.inControl ||
      (isNative && NAMED_BY_CONTENTS.has(role) && !/^(treeitem|row|gridcell|cell|columnheader|option)$/.test(role));
    this.#visitChildren(
      element,
      style,
      { ...context, depth: outer.depth + 1, decoration: {}, inControl },
      nesting,
      true,
    );
    const holdsControls = this.#controlCount > controlsBefore;
    const hasOwnText = this.#looseText > textBefore;
    // A `tabindex` alone also marks the guards and wrappers by which a widget steers the focus.
    const isOnlyFocusable = isNative && role === "" && !element.matches("[contenteditable], video, audio");
    const isIdle =
      isOnlyFocusable &&
      moreToScroll(element, style).length === 0 &&
      (holdsControls ? !hasOwnText : !line.name && !hasOwnText && !hasArea(element));
    const isLandingSpot = this.#forLook && holdsControls && isFocusTarget(element, role, style);
    if ((isNative && !isIdle && !isLandingSpot) || (cue && isWorthARef(element, cue, holdsControls, hasOwnText))) {
      // Its name would only repeat the lines inside it.
      if (
        holdsControls &&
        line.nameFrom === "contents" &&
        (role === "row" || (/cell|header/.test(role) && !hasOwnText))
      )
        line.name = "";
      if (role === "" && (element as HTMLElement).isContentEditable) (line.states ??= []).push("editable");
      this.#makeActionable(line, element, cue, style, first);
      if (this.#seen)
        line.looks = [
          ...(line.looks ?? []),
          ...(control || cue === "scrolls" ? [] : this.#seen.appearances.statesOf(element, line.states ?? [])),
          ...(context.needsHover ? ["on hover"] : []),
        ];
      this.#looseText = textBefore;
    } else if (UNSAID_ROLES.test(role) && !line.name) {
      line.role = "";
    } else if (!line.name && NAMED_BY_CONTENTS.has(role) && this.#lines.length > first + 1) {
      this.#joinTexts(line, first);
    }
  }

  /** A status dot gets its line here. A checkbox's own slider, and the knob in it, need none. */
  #isOnlyDecoration(
    element: Element,
    style: CSSStyleDeclaration,
    { depth, isOnlySeen, clip }: Context,
    isControl: boolean,
  ): boolean {
    if (isControl && !element.hasAttribute("role") && element.matches("span, div, i")) {
      const label = element.closest("label");
      const box =
        label?.control ?? [element.previousElementSibling, element.nextElementSibling].find(isCheckable) ?? null;
      if (
        isCheckable(box) &&
        !element.textContent?.trim() &&
        !element.querySelector(CONTROLS) &&
        (label || hasArea(box) || (box.role === "switch" && box.checkVisibility()))
      )
        return true;
    }
    const color =
      isControl || isOnlySeen || element.hasAttribute("aria-label") ? undefined : dotColorOf(element, style);
    if (color)
      this.#add(element, {
        depth,
        role: "dot",
        name: element.getAttribute("title") ?? color,
        isOnlySeen: true,
        inView: Boolean(clip),
      });
    return color !== undefined;
  }

  /** One that the pointer is over just now counts too, so that moving the pointer is no change. */
  #showsOnHover(element: Element, style: CSSStyleDeclaration, mayHide: boolean): boolean {
    if ((!mayHide && element.childElementCount === 0) || !this.#seen?.hover.hasRules) return false;
    return (
      (style.opacity === "0" ||
        element.parentElement?.closest(":hover") === element.parentElement ||
        element.matches("tr:hover *, li:hover *")) &&
      this.#seen?.hover.shows(element) === true
    );
  }

  #addHoverControls(hidden: Element, { depth, clip, block }: Context): void {
    const controls = hidden.matches(CONTROLS) ? [hidden] : [...hidden.querySelectorAll(CONTROLS)];
    const inView = clip && overlaps(block.getBoundingClientRect(), clip.flow);
    if (controls.length > MOST_SHOWN_ON_HOVER || (this.#viewportOnly && !inView)) return;
    for (const control of controls) {
      const role = roleOf(control);
      const name = nameEvenIfHidden(control, role) || collapse(control.textContent ?? "");
      const line = this.#add(
        control,
        { depth, role: role || "clickable", name, inView, isOnlySeen: true, looks: ["on hover"] },
        block,
      );
      describe(line, control, true, {});
      this.#makeActionable(line, control, undefined, getComputedStyle(control), this.#lines.length);
    }
  }

  #cueOf(element: Element, style: CSSStyleDeclaration, startsPointer: boolean, mayScroll: boolean): Cue | undefined {
    const listens = this.#listens(element);
    const items = listens ? delegatesOf(element) : [];
    for (const item of items) this.#delegates.add(item);
    // A label's control has the ref.
    if (element instanceof HTMLLabelElement && element.control) return undefined;
    const cue = cueOf(
      element,
      mayScroll && moreToScroll(element, style).length > 0,
      startsPointer,
      this.#delegates.has(element),
      listens,
    );
    if (this.#seen && mayScroll && moreToWheel(element, style).length > 0) return "scrolls";
    return items.length > 0 && cue !== "scrolls" ? undefined : cue;
  }

  #visitChildren(
    element: Element,
    style: CSSStyleDeclaration,
    context: Context,
    nesting: number,
    isBlock: boolean,
  ): void {
    if (isBlock) this.#run = undefined;
    if (LEAVES.test(element.localName)) return;
    const children = isBlock || element.localName === "details" ? drawnChildren(element, style) : childrenOf(element);
    // Looking for generated text costs as much as all the rest, so it is left out inside running text.
    const mayGenerate =
      (isBlock || children.length === 0) &&
      !context.inControl &&
      !(element instanceof SVGElement) &&
      this.#mayGenerate(element);
    if (mayGenerate) this.#addText(element, generatedText(element, "::before"), style, context);
    for (const child of children) {
      if (child instanceof Element) this.#visit(child, context, nesting + 1);
      else if (child instanceof Text && !(element instanceof SVGElement && !element.matches("text, tspan, textPath")))
        this.#addText(child, child.data, style, context);
    }
    if (mayGenerate) this.#addText(element, generatedText(element, "::after"), style, context);
    if (isBlock) this.#run = undefined;
  }

  #addText(
    node: Text | Element,
    text: string,
    style: CSSStyleDeclaration,
    { depth, decoration, clip, block, isOnlySeen, isVisible, isFar }: Context,
  ): void {
    const isBlank = text.trim() === "";
    if (text === "" || (isBlank && !this.#run) || !isVisible) return;
    if (this.#seen && text.length < 40 && isLigature(text, style)) return;
    // Pages hide separators and other signs from assistive technology.
    if (isOnlySeen && !isBlank && !/[\p{L}\p{N}\p{So}]/u.test(text)) return;
    const inView =
      clip && !isFar && overlaps(node instanceof Text ? textBox(node) : node.getBoundingClientRect(), clip.flow);
    if (this.#viewportOnly && !inView && !isBlank) return;
    const keepsBreaks = /\n| {2}/.test(text) && /^(pre|break-spaces)/.test(style.whiteSpace);
    const shown = asShown(
      keepsBreaks ? text : text.replace(/\s+/g, " "),
      isBlank ? "" : style.textTransform,
      decoration,
    );
    const run =
      this.#run ??
      this.#add(node, { depth, role: "text", name: "", inView, isOnlySeen: isOnlySeen || undefined }, block);
    run.name += shown;
    if (this.#isInUnread) this.#reading?.spend(shown.length);
    run.inView ||= inView;
    if (keepsBreaks) this.#preformatted.add(run);
    if (!isBlank) this.#looseText++;
    this.#run = run;
  }

  #breakLine(style: CSSStyleDeclaration): void {
    if (this.#run && style.whiteSpace === "pre") {
      this.#run.name += "\n";
      this.#preformatted.add(this.#run);
    } else {
      this.#run = undefined;
      this.#layout?.breakFlow();
    }
  }

  #add(node: Node, described: Omit<Line, "serial">, box = node as Element): Line {
    const line = described as Line;
    line.serial = serialOf(node);
    this.#lines.push(line);
    if (this.#isInUnread && !line.unread) {
      line.isNewlyRead = true;
      this.#reading?.spend(line.name?.length ?? 0);
    }
    this.#layout?.place(box);
    this.#run = undefined;
    const holder = node instanceof Element ? node : node.parentElement;
    if (holder && (line.role === "text" || line.name)) this.content.push(holder);
    return line;
  }

  #addCode(lines: Element, role: string, depth: number, inView: boolean | undefined): void {
    const rows = [...lines.children].toSorted((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
    const value = rows
      .map((row) =>
        (row.querySelector(".CodeMirror-line") ?? row).textContent?.replace(/\u00a0/g, " ").replace(/\u200b/g, ""),
      )
      .join("\n");
    const line = this.#add(lines, {
      depth,
      role: role === "textbox" ? role : "code",
      name: nameOf(lines, role).text,
      value,
      inView,
    });
    this.#makeActionable(line, lines, undefined, getComputedStyle(lines), this.#lines.length);
  }

  #addHiddenIcon(icon: Element, depth: number, inView: boolean | undefined): void {
    if (icon.querySelector("a, button, input") || !hasArea(icon)) return;
    const line = this.#add(icon, {
      depth,
      role: "generic",
      name: collapse(icon.textContent ?? "").slice(0, LONGEST_OWN_NAME),
      inView,
    });
    this.#makeActionable(line, icon, "points", getComputedStyle(icon), this.#lines.length);
  }

  /** `first` is the index of its first child's line. */
  #makeActionable(line: Line, element: Element, cue: Cue | undefined, style: CSSStyleDeclaration, first: number): void {
    line.actionable = true;
    this.#controlCount++;
    this.#controls.set(element, line);
    const more = [...moreToScroll(element, style), ...(cue === "scrolls" ? moreToWheel(element, style) : [])];
    if (more.length > 0) (line.states ??= []).push(`more ${more.join(" and ")}`);
    if (cue === "drags") (line.states ??= []).push("draggable");
    if (cue && UNSAID_ROLES.test(line.role) && line.role !== "image")
      line.role = cue === "scrolls" ? "scrollable" : "clickable";
    if (line.name?.replace(/\p{Private_Use}/gu, "").trim()) return;

    const inside = this.#lines.slice(first, first + 40);
    const text = collapse(
      inside
        .map((inner) => (inner.actionable && cue ? "" : (inner.name ?? "")))
        .join(" ")
        .replace(/\p{Private_Use}/gu, ""),
    );
    const isOnlyText = inside.length < 40 && inside.every((inner) => inner.role === "text" || inner.role === "");
    if (!text && this.#seen && /cell|header|^row$/.test(line.role)) return;
    if (!text && (cue || line.role === "button" || line.role === "link")) line.name = hintFor(element);
    else if (line.role === "clickable" && isOnlyText && text.length <= LONGEST_OWN_NAME) line.name = text;
    else
      line.summary = text.length > LONGEST_OWN_NAME ? `${text.slice(0, LONGEST_OWN_NAME)}…` : text || hintFor(element);
  }

  /** A heading or cell that is only broken into lines is named by all of them. */
  #joinTexts(line: Line, first: number): void {
    const inside = this.#lines.slice(first, first + 20);
    if (
      first + inside.length < this.#lines.length ||
      inside.some((inner) => inner.role !== "text" || this.#preformatted.has(inner))
    )
      return;
    line.name = collapse(inside.map((inner) => inner.name).join(" "));
    this.#lines.length = first;
  }

  finish(): Line[] {
    for (const line of this.#lines) {
      if (line.role === "text")
        line.name = this.#preformatted.has(line) ? line.name?.replace(/^\n+|\s+$/g, "") : collapse(line.name ?? "");
    }
    if (this.#withLocators) markUnique(this.#controls);
    addRefs(this.#controls, this.#names, this.#forLook);
    this.#layout?.finish();
    return this.#lines;
  }
}

function nameAsSeen(line: Line, element: Element): void {
  if (line.name && line.nameFrom === "contents" && /(^| )[a-z]/.test(line.name) && line.name.length < LONGEST_OWN_NAME)
    line.name = withoutLigatures(line.name, element);
  const isPlaceholder = line.name === element.getAttribute("placeholder");
  const label = FIELD_ROLES.test(line.role) && (!line.name || isPlaceholder) ? labelBeside(element) : undefined;
  if (label && (!line.name || label.isDeclared)) Object.assign(line, { name: label.text, nameFrom: "label" });
  const part = LIST_ROLES.test(line.role) ? partHeld(element) : undefined;
  if (part) line.looks = [part];
  const { min, max } = /^(slider|spinbutton)$/.test(line.role) ? rangeOf(element) : {};
  const range = [min === undefined ? [] : `min=${min}`, max === undefined ? [] : `max=${max}`].flat();
  if (range.length > 0) line.looks = range;
}

/** Not a picture, nor what is parked off the screen or faded out. */
function isPlainlyVisible(element: Element, style: CSSStyleDeclaration): boolean {
  if (element instanceof SVGElement || style.opacity === "0" || !element.textContent?.trim()) return false;
  const { left, right, width, height } = element.getBoundingClientRect();
  return (
    Math.min(width, height) > 2 &&
    right > 0 &&
    left < innerWidth &&
    !element.matches(".katex-html, [class*=gutter], [class*=measure]")
  );
}

/** A large part that takes the focus only so that a script can move it there. */
function isFocusTarget(element: Element, role: string, style: CSSStyleDeclaration): boolean {
  return (
    /^(|main)$/.test(role) &&
    element.getAttribute("tabindex") === "-1" &&
    element.clientHeight > innerHeight / 4 &&
    moreToScroll(element, style).length === 0
  );
}

function isNativelyActionable(element: Element, role: string): boolean {
  if (ACTIONABLE_ROLES.has(role)) return true;
  return (
    !/^(iframe|dialog|alertdialog)$/.test(role) &&
    !element.matches("html, body:not([contenteditable])") &&
    isFocusable(element)
  );
}
