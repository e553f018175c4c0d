// Walks the document as it is drawn, and describes each node that may be worth a line. The hub makes the text.
import { EDITOR_GUTTERS, RESIZERS, RIPPLES } from "../../lexicon/classes.js";
import { appearanceOf, dotColorOf } from "../../model/appearance.js";
import {
  type Affordance,
  delegatesOf,
  hasActionAttribute,
  hiddenControlOf,
  isNativelyActionable,
  isWorthARef,
  moreToScroll,
  moreToWheel,
} from "../../model/clickable.js";
import { isCheckable, isPermalink } from "../../model/controls.js";
import { drawnLinesOf, type Editor, editorName, editorWithRoot, linesInAll } from "../../model/editors.js";
import { reachOf, reachOfCell } from "../../model/grids.js";
import { iconAloneIn, iconNameOf, starsIn } from "../../model/icons.js";
import { listenersAmong } from "../../model/listeners.js";
import { type Name, nameOf } from "../../model/names.js";
import { serialOf } from "../../model/nodes.js";
import { NAMED_BY_CONTENTS, roleOf, seenRoleOf } from "../../model/roles.js";
import { hintFor, isCodeName, seenNameOf } from "../../model/seen-names.js";
import { withoutRepeatedField } from "../../model/sensitive.js";
import { asShown, collapse, type Decoration, decorationOf, isLigature, withoutGlyphs } from "../../model/spelling.js";
import { rangeOf } from "../../model/states.js";
import {
  generatedText,
  isUnhiddenOnHover,
  mayGenerateText,
  shownOnHover,
  showsOnHover,
} from "../../model/style-rules.js";
import { isLayoutTable, partHeld, shiftOf } from "../../model/tables.js";
import { closest, DEEPEST, NOT_TEXT, shadowOf } from "../../model/tree.js";
import {
  contentBoxOf,
  drawnChildrenOf,
  drawnElementOf,
  hasArea,
  isFadedOut,
  isLargeCanvas,
  isOnlyForReaders,
  isOnlyForTheEye,
  isShutAway,
  isVisible,
  overlaps,
} from "../../model/visibility.js";
import { areaFor, type Clip, clipInside, findHoldersOfPlaced, isFarFromView } from "./clipping.js";
import { GridOrder } from "./grid-order.js";
import { Layout } from "./layout.js";
import { addRefs, addStates, type Line, markUnique } from "./lines.js";
import { isAnchor, PartialReading } from "./unread.js";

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
  /** A look leaves them out, but words find them. */
  withPermalinks?: boolean;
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
  /** Inside something that is on the screen, but takes no input. */
  isInert: boolean;
  /** Inside a block that the looks have not read so far. */
  isUnread: boolean;
  /** Only when positions matter. */
  clip: Clip | undefined;
  /** Inside a block that is far from the viewport, where only what is placed apart from the flow is measured. */
  isFar: boolean;
  /** The cell that it is in, and what reaches from there across others. */
  cell?: Element;
  reach?: { words?: string };
  editor?: Editor;
}

/** Text runs on through these, and without a name the others are only wrappers. */
const UNSAID_ROLES =
  /^(|none|generic|caption|code|deletion|emphasis|group|image|insertion|paragraph|rowgroup|strong|subscript|superscript|time)$/;
const LEAVES = /^(input|textarea|img|iframe|frame|video|audio|progress|meter|option|object|embed)$/;
const STYLING_TAGS = /^(span|b|strong|em|code)$/;
const POINTING_CURSORS = /^(pointer|grab|move)$/;
const WHOLE_BLOCKS = /^(block|flex|grid|flow-root|list-item|table|table-row)$/;
const LONGEST_OWN_NAME = 100;
const LIST_ROLES = /^(table|grid|treegrid|list|listbox|feed|tree|menu)$/;
const HOLDER_ROLES = /^(main|region|document|toolbar|tabpanel|tooltip|table|status|alert)$/;
const CONTROLS = "a[href], button, [role=button], [role=menuitem], [onclick]";
const TITLES = "h1, h2, h3, h4, h5, h6, dt, caption, figcaption";
const LABEL_HEIGHT = 40;
const TALLEST_HEADER = 100;
/** More would be a whole menu, which a hover opens. */
const MOST_SHOWN_ON_HOVER = 8;

export class Walk {
  readonly content: Element[] = [];
  readonly #lines: Line[] = [];
  readonly #controls = new Map<Element, Line>();
  readonly #delegates = new Set<Element>();
  readonly #names = new Map<Element, string>();
  readonly #grids = new GridOrder();
  readonly #forLook: boolean;
  readonly #withLocators: boolean;
  readonly #skipsPermalinks: boolean;
  /** What is left to do, the next thing last. A deep page would overflow the call stack. */
  readonly #agenda: (() => void)[] = [];
  readonly #listens: (element: Element) => boolean;
  readonly #viewportOnly: boolean;
  readonly #seen: boolean;
  readonly #layout: Layout | undefined;
  readonly #holdersOfPlaced: Set<Element> | undefined;
  readonly #reading: PartialReading | undefined;
  #isInUnread = false;
  /** The line that the next text goes on in. */
  #run: Line | undefined;
  readonly #preformatted = new Set<Line>();
  /** How much text there has been outside of any control, and how many controls. */
  #looseText = 0;
  #controlCount = 0;

  constructor(
    { viewportOnly, asSeen, withRows, forLook, withLocators, withPermalinks, listeners }: WalkOptions,
    root: Element | null,
    reading?: PartialReading,
  ) {
    this.#reading = reading;
    this.#holdersOfPlaced = viewportOnly && root ? findHoldersOfPlaced(root) : undefined;
    this.#viewportOnly = viewportOnly;
    this.#seen = asSeen;
    this.#layout = withRows ? new Layout(this.#lines) : undefined;
    this.#forLook = forLook;
    this.#withLocators = withLocators;
    this.#skipsPermalinks = forLook && !withPermalinks;
    this.#listens = listenersAmong(listeners);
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
      isInert: false,
      isFar: false,
      isUnread,
    };
    this.#visit(root, { depth: 0, decoration: {}, cursor: "", isVisible: true, block: root, clip, ...flags }, 0);
    for (let next = this.#agenda.pop(); next; next = this.#agenda.pop()) next();
    for (const line of this.#lines) {
      if (line.role === "text")
        line.name = this.#preformatted.has(line)
          ? line.name?.replace(/^\n+|\s+$/g, "")
          : withoutRepeatedField(collapse(line.name ?? ""));
    }
    this.#layout?.finish();
  }

  #visit(element: Element, outer: Context, nesting: number): void {
    const tag = element.localName;
    if (NOT_TEXT.has(tag) || nesting > DEEPEST) return;
    if (tag === "a" && this.#skipsPermalinks && isPermalink(element) && element.parentElement?.matches(TITLES)) return;
    const unread = this.#reading?.staysUnread(element);
    if (unread) return this.#addUnread(element, unread, outer.depth);
    const style = getComputedStyle(element);
    const { visibility } = style;
    // An area has no box, and shows wherever its picture does.
    const display =
      tag === "area" && drawnElementOf(element) !== element && isVisible(element) ? "inline" : style.display;
    if (display === "inline" && visibility === "visible" && this.#isMereText(element, tag, style, outer)) {
      const [text, decoration] = [element.firstChild as Text, decorationOf(element, style, outer.decoration)];
      return this.#addText(text, text.data, style, decoration === outer.decoration ? outer : { ...outer, decoration });
    }
    const own = { style, display, isVisible: visibility === "visible" };
    const hiddenBy = display === "none" ? "display" : visibility === "hidden" && "visibility";
    if (this.#seen && !outer.inControl && hiddenBy && isUnhiddenOnHover(element, hiddenBy))
      return this.#addHoverControls(element, outer);
    if (display === "none" || (this.#forLook && isOnlyForReaders(element))) return;
    if (this.#seen && (this.#grids.isRepeat(element) || isEditorsOwn(element, outer.editor))) return;
    if (tag === "br") return this.#breakLine(style);
    const first = this.#lines.length;
    const breaksFlow = !display.startsWith("inline") && display !== "contents";
    if (breaksFlow) this.#layout?.breakFlow();
    if (breaksFlow && !this.#reading && isAnchor(element)) this.#add(element, { depth: outer.depth, role: "" });
    if (display !== "inline" && this.#layout) this.#agenda.push(() => this.#closeBlock(element, first, breaksFlow));
    if (this.#reading) this.#describeOrLeave(this.#reading, element, own, outer, nesting);
    else this.#describe(element, own, outer, nesting);
  }

  /** Most elements of a long text only style some words, and need none of the questions that others are asked. */
  #isMereText(element: Element, tag: string, style: CSSStyleDeclaration, outer: Context): boolean {
    const text = element.firstChild;
    if (!STYLING_TAGS.test(tag) || !(text instanceof Text) || text.nextSibling || text.data.trim() === "") return false;
    const [attribute = "class", second] = element.getAttributeNames();
    return (
      attribute === "class" &&
      !second &&
      outer.isVisible &&
      !outer.editor &&
      !outer.isUnread &&
      !this.#viewportOnly &&
      (!outer.isFar || style.position === "static") &&
      (outer.inControl ||
        (style.cursor === outer.cursor && !this.#listens(element) && !this.#delegates.has(element))) &&
      !shadowOf(element) &&
      !mayGenerateText(element, false)
    );
  }

  #closeBlock(element: Element, first: number, breaksFlow: boolean): void {
    if (breaksFlow) this.#layout?.breakFlow();
    this.#layout?.close(element, first);
  }

  #describeOrLeave(reading: PartialReading, element: Element, own: Drawn, outer: Context, nesting: number): void {
    const isUnread = reading.wasUnread(element, outer.isUnread);
    const mayLeave =
      isUnread && !outer.inControl && WHOLE_BLOCKS.test(own.display) && !element.parentElement?.closest("tr");
    const lineCount = mayLeave ? reading.leave(element) : undefined;
    if (lineCount) return this.#addUnread(element, lineCount, outer.depth);
    const wasInUnread = this.#isInUnread;
    if (isUnread !== wasInUnread) this.#agenda.push(() => (this.#isInUnread = wasInUnread));
    this.#isInUnread = isUnread;
    this.#describe(element, own, isUnread === outer.isUnread ? outer : { ...outer, isUnread }, nesting);
  }

  #addUnread(element: Element, lineCount: number, depth: number): void {
    const last = this.#lines.at(-1);
    if (last?.unread) last.unread += lineCount;
    else this.#add(element, { depth, role: "unread", name: "unread", unread: lineCount });
    this.#layout?.breakFlow();
  }

  #describe(element: Element, { style, display, isVisible: isPainted }: Drawn, outer: Context, nesting: number): void {
    const tag = element.localName;
    const staysFar = outer.isFar && style.position === "static";
    const box =
      outer.clip && !staysFar && display !== "contents" && !/^opt(ion|group)$/.test(tag)
        ? drawnElementOf(element).getBoundingClientRect()
        : undefined;
    if (box && this.#holdersOfPlaced?.has(element) === false && isFarFromView(element, box))
      return void (this.#run = undefined);
    if (box && this.#forLook && isShutAway(element, style, box) && !showsOnHover(element)) return;
    // A field's line also stands for the label above it.
    const above = !this.#viewportOnly && /^(input|select|textarea)$/.test(tag) ? LABEL_HEIGHT : 0;
    const reach = box && above > 0 ? new DOMRect(box.x, box.y - above, box.width, box.height + above) : box;
    const inView = outer.clip && !staysFar && (!reach || overlaps(reach, areaFor(style, outer.clip)));
    const isShown = isPainted && (inView || !this.#viewportOnly);
    const context = {
      ...outer,
      isVisible: isPainted,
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
    let role = holdsDocument(element, tag) ? "iframe" : (this.#seen ? seenRoleOf : roleOf)(control ?? element);
    if (context.inLayoutTable && /^(table|tr|td)$/.test(tag) && !element.hasAttribute("role")) role = "";
    const isNative = control !== undefined || isNativelyActionable(element, role);
    const startsPointer = context.cursor !== outer.cursor && POINTING_CURSORS.test(context.cursor);
    if (element.hasAttribute("inert")) {
      if (!this.#seen || !isOnlyForTheEye(element)) return;
      context.isOnlySeen = context.isInert = true;
    }
    const affordance =
      isNative || outer.inControl || context.isInert
        ? undefined
        : this.#affordanceOf(element, style, startsPointer, display !== "inline");
    if (this.#seen && isLargeCanvas(element) && !element.firstElementChild)
      return this.#addCanvas(element, outer.depth, inView);
    const editor = (context.editor = (isBlock && tag === "div" && editorWithRoot(element)) || outer.editor);
    if (editor?.lines === element) return this.#addEditor(editor, role, outer.depth, inView);
    if (this.#seen && editor && element.contains(editor.lines))
      return this.#visitChildren(element, style, context, nesting, isBlock);
    const icons = this.#seen && !isNative && !affordance ? this.#iconsAt(element, context) : undefined;
    if (icons !== undefined)
      return void this.#add(element, { depth: outer.depth, role: "image", name: icons, inView, isOnlySeen: true });
    if (this.#seen && /cell$/.test(role)) [context.cell, context.reach] = [element, { words: reachOfCell(element) }];
    else if (context.cell && isBlock && style.position !== "static" && element.textContent?.trim())
      context.reach = { words: reachOf(element, context.cell) ?? context.reach?.words };
    if (this.#seen && this.#isOnlyDecoration(element, style, context, Boolean(affordance || isNative))) return;
    if (element.ariaHidden === "true") {
      if (affordance && affordance !== "scrolls" && !(this.#seen && element.querySelector(CONTROLS)))
        return this.#addHiddenIcon(element, outer.depth, inView);
      if (!this.#seen || outer.inControl || !isOnlyForTheEye(element)) return;
      context.isOnlySeen = true;
    }
    if (this.#seen && !outer.inControl && !context.needsHover)
      context.needsHover = this.#showsOnHover(element, style, isBlock || isNative);

    const mayBeNamed =
      !UNSAID_ROLES.test(role) || role === "image" || role === "group" || element.hasAttribute("aria-label");
    const withContents = isNative && NAMED_BY_CONTENTS.has(role);
    const name = isNative || mayBeNamed || affordance ? nameOf(control ?? element, role, { withContents }) : undefined;
    if (!isNative && !affordance && UNSAID_ROLES.test(role) && !name?.text)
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
    if (this.#seen && name) describeAsSeen(line, element, name);
    addStates(line, control ?? element, isNative, context.decoration);
    if (this.#forLook && /^t[dh]$/.test(tag)) line.column = shiftOf(element) || undefined;
    if (context.isInert && isNative) line.looks = ["inert"];
    if ((line.name && line.nameFrom === "contents") || context.cell === element) addReach(line, context);
    const opening = { first: this.#lines.length, looseText: this.#looseText, controls: this.#controlCount };
    const offer = { isNative: isNative && !context.isInert, affordance, isLabel: control !== undefined };
    this.#agenda.push(() => this.#closeLine(line, element, style, role, offer, opening, context.needsHover));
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
  }

  /** Stars that take a press are controls. */
  #iconsAt(element: Element, { cell, inControl, cursor }: Context): string | undefined {
    if (inControl) return undefined;
    if (cell && iconAloneIn(cell) === element) return iconNameOf(element);
    const stars = starsIn(element);
    const takesPress = (star: Element) => this.#listens(star) || getComputedStyle(star).cursor !== cursor;
    return stars && !this.#listens(element) && ![...element.children].some(takesPress) ? stars : undefined;
  }

  /** Only what an element holds tells whether it is a control itself. */
  #closeLine(
    line: Line,
    element: Element,
    style: CSSStyleDeclaration,
    role: string,
    { isNative, affordance, isLabel }: { isNative: boolean; affordance?: Affordance; isLabel: boolean },
    { first, looseText: textBefore, controls }: { first: number; looseText: number; controls: number },
    needsHover: boolean,
  ): void {
    const holdsControls = this.#controlCount > controls;
    const hasOwnText = this.#looseText > textBefore;
    // A `tabindex` alone also marks the guards and wrappers by which a widget steers the focus.
    const isOnlyFocusable = isNative && role === "" && !element.matches("[contenteditable], video, audio");
    const isIdle =
      isOnlyFocusable &&
      moreToScroll(element, style).length === 0 &&
      (holdsControls ? !hasOwnText : !line.name && !hasOwnText && !hasArea(element));
    const isEmpty = this.#lines.length === first && role === "region";
    const isLandingSpot =
      this.#forLook && (holdsControls || isEmpty || role === "status") && isFocusTarget(element, role, style);
    if (
      (isNative && !isIdle && !isLandingSpot) ||
      (affordance && isWorthARef(element, affordance, holdsControls, hasOwnText))
    ) {
      // Its name would only repeat the lines inside it.
      if (
        holdsControls &&
        line.nameFrom === "contents" &&
        (role === "row" || (/cell|header/.test(role) && !hasOwnText))
      )
        line.name = "";
      if (role === "" && (element as HTMLElement).isContentEditable) (line.states ??= []).push("editable");
      this.#makeActionable(line, element, affordance, style, first);
      if (this.#seen)
        line.looks = [
          ...(line.looks ?? []),
          ...(isLabel || affordance === "scrolls" ? [] : appearanceOf(element, line.states ?? [])),
          ...(needsHover ? ["on hover"] : []),
        ];
      this.#looseText = textBefore;
    } else if (UNSAID_ROLES.test(role) && (!line.name || (holdsControls && line.name === this.#lines[first]?.name))) {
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
        !element.contains(box) &&
        !element.textContent?.trim() &&
        !element.querySelector(CONTROLS) &&
        (label || hasArea(box) || (box.role === "switch" && box.checkVisibility()))
      )
        return true;
    }
    if (!element.firstChild && element.matches(RIPPLES) && element.parentElement?.role === "slider") return true;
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
    if ((!mayHide && element.childElementCount === 0) || !shownOnHover()) return false;
    return (
      (style.opacity === "0" ||
        element.parentElement?.closest(":hover") === element.parentElement ||
        element.matches("tr:hover *, li:hover *")) &&
      showsOnHover(element)
    );
  }

  #addHoverControls(hidden: Element, { depth, clip, block }: Context): void {
    const staysHidden = (one: Element) =>
      getComputedStyle(one).display === "none" && !isUnhiddenOnHover(one, "display");
    const appears = (control: Element) => closest(control, (one) => one === hidden || staysHidden(one)) === hidden;
    const controls = hidden.matches(CONTROLS) ? [hidden] : [...hidden.querySelectorAll(CONTROLS)].filter(appears);
    const inView = clip && overlaps(block.getBoundingClientRect(), clip.flow);
    if (controls.length > MOST_SHOWN_ON_HOVER || (this.#viewportOnly && !inView)) return;
    for (const control of controls) {
      const role = roleOf(control);
      const name =
        seenNameOf(control, role, nameOf(control, role, { evenIfHidden: true })).text ||
        collapse(control.textContent ?? "");
      const line = this.#add(
        control,
        { depth, role: role || "clickable", name, inView, isOnlySeen: true, looks: ["on hover"] },
        block,
      );
      addStates(line, control, true, {});
      this.#makeActionable(line, control, undefined, getComputedStyle(control), this.#lines.length);
    }
  }

  #affordanceOf(
    element: Element,
    style: CSSStyleDeclaration,
    startsPointer: boolean,
    mayScroll: boolean,
  ): Affordance | undefined {
    const listens = this.#listens(element);
    const items = listens ? delegatesOf(element) : [];
    for (const item of items) this.#delegates.add(item);
    // A label's control has the ref.
    if (element instanceof HTMLLabelElement && element.control) return undefined;
    if (element.localName === "body" || element.localName === "html") return undefined;
    if (
      mayScroll &&
      (moreToScroll(element, style).length > 0 || (this.#seen && moreToWheel(element, style).length > 0))
    )
      return "scrolls";
    if (items.length > 0) return undefined;
    // An edge that changes a column's width is no control.
    if (listens && isEdgeOfColumn(element, style)) return undefined;
    if (element.getAttribute("draggable") === "true") return "drags";
    if (startsPointer || this.#delegates.has(element)) return "points";
    return listens || hasActionAttribute(element) ? "listens" : undefined;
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
    const drawn = drawnChildrenOf(element, style);
    const children = this.#seen ? this.#grids.childrenOf(element, drawn) : drawn;
    const mayGenerate = !context.inControl && mayGenerateText(element, isBlock);
    if (mayGenerate) this.#addText(element, generatedText(element, "::before"), style, context);
    let at = 0;
    const goOn = () => {
      while (at < children.length) {
        const child = children[at++];
        if (child instanceof Text) this.#addText(child, child.data, style, context);
        if (!(child instanceof Element)) continue;
        this.#agenda.push(goOn);
        return this.#visit(child, context, nesting + 1);
      }
      if (mayGenerate) this.#addText(element, generatedText(element, "::after"), style, context);
      if (isBlock) this.#run = undefined;
    };
    this.#agenda.push(goOn);
  }

  #addText(node: Text | Element, text: string, style: CSSStyleDeclaration, context: Context): void {
    const { depth, decoration, clip, block, isOnlySeen, isVisible: isPainted, isFar } = context;
    const isBlank = text.trim() === "";
    if (text === "" || (isBlank && !this.#run) || !isPainted) return;
    if (this.#seen && isLigature(text, style)) return;
    if (this.#forLook && !isBlank && style.pointerEvents === "none" && isFadedText(node, context)) return;
    // Pages hide separators and other signs from assistive technology.
    if (isOnlySeen && !isBlank && !/[\p{L}\p{N}\p{So}]/u.test(text)) return;
    const inView =
      clip && !isFar && overlaps(node instanceof Text ? contentBoxOf(node) : node.getBoundingClientRect(), clip.flow);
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
    if (!isBlank) addReach(run, context);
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

  #addEditor(editor: Editor, role: string, depth: number, inView: boolean | undefined): void {
    const { lines } = editor;
    const [drawn, inAll] = [drawnLinesOf(editor), linesInAll(editor)];
    const line = this.#add(lines, {
      depth,
      role: this.#forLook ? "editor" : role === "textbox" ? role : "code",
      name: this.#seen ? editorName(editor) : nameOf(lines, role).text,
      value: drawn.join("\n"),
      states: inAll === undefined ? undefined : [`${drawn.length} lines, and about ${inAll - drawn.length} not drawn`],
      inView,
    });
    this.#makeActionable(line, lines, undefined, getComputedStyle(lines), this.#lines.length);
  }

  /** The browser's viewer is no part of the page. The hub asks it for the title and the pages. */
  startAtPdf(root: Element): void {
    this.#add(root, { depth: 0, role: "pdf", inView: true, row: 1 });
  }

  /** Its layers are one picture. */
  #addCanvas(canvas: HTMLCanvasElement, depth: number, inView: boolean | undefined): void {
    if (this.#lines.at(-1)?.role === "canvas" && canvas.previousElementSibling?.localName === "canvas") return;
    const name = nameOf(canvas, "image", { withContents: true }).text || `${canvas.clientWidth}×${canvas.clientHeight}`;
    const line = this.#add(canvas, { depth, role: "canvas", name, inView, isOnlySeen: true });
    this.#makeActionable(line, canvas, undefined, getComputedStyle(canvas), this.#lines.length);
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
  #makeActionable(
    line: Line,
    element: Element,
    affordance: Affordance | undefined,
    style: CSSStyleDeclaration,
    first: number,
  ): void {
    line.actionable = true;
    this.#controlCount++;
    this.#controls.set(element, line);
    const more = [...moreToScroll(element, style), ...(affordance === "scrolls" ? moreToWheel(element, style) : [])];
    if (more.length > 0) (line.states ??= []).push(`more ${more.join(" and ")}`);
    if (affordance === "drags") (line.states ??= []).push("draggable");
    if (affordance && UNSAID_ROLES.test(line.role) && line.role !== "image")
      line.role = affordance === "scrolls" ? "scrollable" : "clickable";
    if (withoutGlyphs(line.name ?? "").trim()) return;

    const inside = this.#lines.slice(first, first + 40);
    const text = collapse(
      withoutGlyphs(inside.map((inner) => (inner.actionable && affordance ? "" : (inner.name ?? ""))).join(" ")),
    );
    const isOnlyText = inside.length < 40 && inside.every((inner) => inner.role === "text" || inner.role === "");
    if (!text && this.#seen && /cell|header|^row$/.test(line.role)) return;
    // For a look, what only takes the focus is as good as clickable.
    if (!text && this.#forLook && line.role === "generic") line.role = "clickable";
    if (!text && (affordance || /^(button|link|clickable)$/.test(line.role))) {
      line.name = hintFor(element);
      if (this.#forLook && isCodeName(line.name)) line.nameFrom = "markup";
    } else if (line.role === "clickable" && isOnlyText && text.length <= LONGEST_OWN_NAME) line.name = text;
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

  /** With their refs. */
  finish(): Line[] {
    if (this.#withLocators) markUnique(this.#controls);
    addRefs(this.#controls, this.#names, this.#forLook);
    return this.#lines;
  }
}

/** What a look would print of `root`, without refs. */
export function walkAsSeen(root: Element): Walk {
  const walk = new Walk(
    { viewportOnly: false, asSeen: true, withRows: true, forLook: true, withLocators: false, withPermalinks: true },
    root,
  );
  walk.start(root, undefined);
  return walk;
}

function holdsDocument(element: Element, tag: string): boolean {
  if (tag === "object") return (element as HTMLObjectElement).contentWindow !== null;
  return (
    tag === "embed" &&
    !/^(image|video|audio)|\.(png|jpe?g|gif|webp|mp[34]|webm)\b/i.test(
      (element as HTMLEmbedElement).type || (element as HTMLEmbedElement).src,
    )
  );
}

/** One between two panes is as tall as they are. */
function isEdgeOfColumn(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.firstChild || !element.matches(RESIZERS)) return false;
  const isOfHeader = /^(col|ew)-resize$/.test(style.cursor) && element.clientHeight < TALLEST_HEADER;
  return isOfHeader || element.closest("[role=row], tr") !== null;
}

/** Its hidden field and its line numbers, which the line of the editor stands for. */
function isEditorsOwn(element: Element, editor: Editor | undefined): boolean {
  if (!editor || element.contains(editor.lines)) return false;
  return element === editor.input || element.matches(`textarea[aria-hidden], ${EDITOR_GUTTERS}`);
}

/** As a "Loading" is that has been faded out. A control's text stays, since the pointer may bring it back. */
function isFadedText(node: Text | Element, { inControl, needsHover }: Context): boolean {
  const holder = node instanceof Element ? node : node.parentElement;
  return !inControl && !needsHover && holder !== null && holder.checkVisibility() && isFadedOut(holder);
}

/** It is said once, after the first words of what reaches that far. */
function addReach(line: Line, { reach }: Context): void {
  if (!reach?.words) return;
  (line.looks ??= []).push(reach.words);
  reach.words = undefined;
}

function describeAsSeen(line: Line, element: Element, name: Name): void {
  const { text, from } = seenNameOf(element, line.role, name);
  Object.assign(line, { name: text, nameFrom: from });
  const part = LIST_ROLES.test(line.role) ? partHeld(element) : undefined;
  if (part) line.looks = [part];
  const { min, max } = /^(slider|spinbutton)$/.test(line.role) ? rangeOf(element) : {};
  const range = [min === undefined ? [] : `min=${min}`, max === undefined ? [] : `max=${max}`].flat();
  if (range.length > 0) line.looks = range;
}

/** A part that takes the focus only so that a script can move it there, or so that keys reach what it holds. */
function isFocusTarget(element: Element, role: string, style: CSSStyleDeclaration): boolean {
  const isLarge = role === "" && element.getAttribute("tabindex") === "-1" && element.clientHeight > innerHeight / 4;
  return (isLarge || HOLDER_ROLES.test(role)) && moreToScroll(element, style).length === 0;
}
