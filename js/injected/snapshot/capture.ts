// Walks the document as it is drawn, and describes each node that may be worth a line. The hub makes the text.
import { collapse, openModal } from "../dom.js";
import { generatedText, nameOf } from "../names.js";
import { elementOf, serialOf } from "../nodes.js";
import { foldOf, knownOf } from "../refs.js";
import { ACTIONABLE_ROLES, isFocusable, NAMED_BY_CONTENTS, roleOf } from "../roles.js";
import { asShown, type Decoration, decorationOf, NOT_TEXT } from "../text.js";
import {
  type Cue,
  cueOf,
  delegatesOf,
  forgetListeners,
  hasArea,
  hiddenControlOf,
  hintFor,
  isWorthARef,
  moreToScroll,
} from "./clickable.js";
import { describe, type Line, markUnique } from "./lines.js";
import {
  areaFor,
  type Clip,
  clipInside,
  drawnChildren,
  findHoldersOfPlaced,
  findOverlay,
  isFarFromView,
  isLayoutTable,
  overlaps,
  textBox,
  titleOf,
  viewport,
} from "./view.js";

interface Request {
  /** An element's serial, or the negated ref of a folded part. */
  root: number | null;
  viewportOnly: boolean;
  measures: boolean;
}

interface Context {
  depth: number;
  decoration: Decoration;
  cursor: string;
  /** Inside a link, button or the like, whose parts need no refs of their own. */
  inControl: boolean;
  inLayoutTable: boolean;
  /** Only when positions matter. */
  clip: Clip | undefined;
}

/** Text runs on through these, and without a name the others are only wrappers. */
const UNSAID_ROLES =
  /^(|none|generic|caption|code|deletion|emphasis|group|image|insertion|paragraph|rowgroup|strong|subscript|superscript|time)$/;
const LEAVES = /^(input|textarea|img|iframe|frame|video|audio|progress|meter|option|object|embed)$/;
/** Code editors hide their lines from assistive technology, which is meant to read their hidden input. */
const CODE_LINES = ".view-lines, .ace_text-layer, .CodeMirror-code, .cm-content";
const POINTING_CURSORS = /^(pointer|grab|move)$/;
const LONGEST_OWN_NAME = 100;
const DEEPEST = 1200;

const identity = crypto.getRandomValues(new Uint32Array(2)).join();

export function capture(request: Request) {
  const fold = request.root !== null && request.root < 0 ? foldOf(-request.root) : undefined;
  const modal = openModal();
  const root = request.root !== null && !fold ? elementOf(request.root) : (modal ?? document.documentElement);
  const walk = new Walk(request.viewportOnly, root);
  const clip = request.viewportOnly || request.measures ? { flow: viewport(), absolute: viewport() } : undefined;
  if (root) walk.visit(root, { depth: 0, decoration: {}, cursor: "", inControl: false, inLayoutTable: false, clip }, 0);
  forgetListeners();
  const nodes = walk.finish();
  const from = fold ? nodes.findIndex((line) => line.serial === fold.from) : 0;
  const until = fold ? nodes.findIndex((line, index) => index > from && line.serial === fold.until) : -1;
  if (from < 0) throw new Error("that folded part is no longer in the page. Take a new snapshot");
  const coveredBy = request.root !== null ? undefined : modal ? titleOf(modal) : findOverlay(walk.content);
  return {
    identity,
    url: location.href,
    coveredBy,
    nodes: nodes.slice(from, until < 0 ? undefined : until),
  };
}

class Walk {
  readonly content: Element[] = [];
  readonly #lines: Line[] = [];
  readonly #controls = new Map<Element, Line>();
  readonly #delegates = new Set<Element>();
  readonly #viewportOnly: boolean;
  readonly #holdersOfPlaced: Set<Element> | undefined;
  /** The line that the next text goes on in. */
  #run: Line | undefined;
  readonly #preformatted = new Set<Line>();
  /** How much text there has been outside of any control, and how many controls. */
  #looseText = 0;
  #controlCount = 0;

  constructor(viewportOnly: boolean, root: Element | null) {
    this.#holdersOfPlaced = viewportOnly && root ? findHoldersOfPlaced(root) : undefined;
    this.#viewportOnly = viewportOnly;
  }

  visit(element: Element, outer: Context, nesting: number): void {
    const tag = element.localName;
    if (NOT_TEXT.has(tag) || nesting > DEEPEST) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none" || element.hasAttribute("inert")) return;
    if (tag === "br") return this.#breakLine(style);

    const box =
      outer.clip && display !== "contents" && !/^opt(ion|group)$/.test(tag)
        ? element.getBoundingClientRect()
        : undefined;
    if (box && this.#holdersOfPlaced?.has(element) === false && isFarFromView(element, box))
      return void (this.#run = undefined);
    const inView = outer.clip && (!box || overlaps(box, areaFor(style, outer.clip)));
    const isShown = style.visibility === "visible" && (inView || !this.#viewportOnly);
    const context = { ...outer, clip: box && outer.clip ? clipInside(element, style, box, outer.clip) : outer.clip };
    const isBlock = display !== "inline" && display !== "contents";
    if (!isShown) return this.#visitChildren(element, style, context, nesting, isBlock);

    context.cursor = style.cursor;
    context.decoration = decorationOf(element, style, outer.decoration);
    if (tag === "table") context.inLayoutTable = isLayoutTable(element as HTMLTableElement);
    const control = hiddenControlOf(element);
    let role = roleOf(control ?? element);
    if (context.inLayoutTable && /^(table|tr|td)$/.test(tag) && !element.hasAttribute("role")) role = "";
    const isNative = control !== undefined || isNativelyActionable(element, role);
    const startsPointer = context.cursor !== outer.cursor && POINTING_CURSORS.test(context.cursor);
    const cue = isNative || outer.inControl ? undefined : this.#cueOf(element, style, startsPointer);
    if (element.matches(CODE_LINES)) return this.#addCode(element, role, outer.depth, inView);
    if (element.ariaHidden === "true")
      return cue && cue !== "scrolls" ? this.#addHiddenIcon(element, outer.depth, inView) : undefined;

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
    });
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
    if ((isNative && !isIdle) || (cue && isWorthARef(element, cue, holdsControls, hasOwnText))) {
      // Its name would only repeat the lines inside it.
      if (
        holdsControls &&
        line.nameFrom === "contents" &&
        (role === "row" || (/cell|header/.test(role) && !hasOwnText))
      )
        line.name = "";
      if (role === "" && (element as HTMLElement).isContentEditable) (line.states ??= []).push("editable");
      this.#makeActionable(line, element, cue, style, first);
      this.#looseText = textBefore;
    } else if (UNSAID_ROLES.test(role) && !line.name) {
      line.role = "";
    } else if (!line.name && NAMED_BY_CONTENTS.has(role) && this.#lines.length > first + 1) {
      this.#joinTexts(line, first);
    }
  }

  #cueOf(element: Element, style: CSSStyleDeclaration, startsPointer: boolean): Cue | undefined {
    const items = delegatesOf(element);
    for (const item of items) this.#delegates.add(item);
    // A label's control has the ref.
    if (element instanceof HTMLLabelElement && element.control) return undefined;
    const cue = cueOf(element, style, startsPointer, this.#delegates.has(element));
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
    const children = drawnChildren(element, style);
    // Looking for generated text costs as much as all the rest, so it is left out inside running text.
    const mayGenerate = (isBlock || children.length === 0) && !context.inControl && !(element instanceof SVGElement);
    if (mayGenerate) this.#addText(element, generatedText(element, "::before"), style, context);
    for (const child of children) {
      if (child instanceof Element) this.visit(child, context, nesting + 1);
      else if (child instanceof Text && !(element instanceof SVGElement && !element.matches("text, tspan, textPath")))
        this.#addText(child, child.data, style, context);
    }
    if (mayGenerate) this.#addText(element, generatedText(element, "::after"), style, context);
    if (isBlock) this.#run = undefined;
  }

  #addText(node: Text | Element, text: string, style: CSSStyleDeclaration, { depth, decoration, clip }: Context): void {
    const isBlank = text.trim() === "";
    if (text === "" || (isBlank && !this.#run) || style.visibility !== "visible") return;
    const inView = clip && overlaps(node instanceof Text ? textBox(node) : node.getBoundingClientRect(), clip.flow);
    if (this.#viewportOnly && !inView && !isBlank) return;
    const keepsBreaks = /\n| {2}/.test(text) && /^(pre|break-spaces)/.test(style.whiteSpace);
    const shown = asShown(
      keepsBreaks ? text : text.replace(/\s+/g, " "),
      isBlank ? "" : style.textTransform,
      decoration,
    );
    const run = this.#run ?? this.#add(node, { depth, role: "text", name: "", inView });
    run.name += shown;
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
    }
  }

  #add(node: Node, described: Omit<Line, "serial">): Line {
    const line = described as Line;
    line.serial = serialOf(node);
    this.#lines.push(line);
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
    const { ref, nodeId } = knownOf(element);
    Object.assign(line, { actionable: true, ref, nodeId });
    this.#controlCount++;
    this.#controls.set(element, line);
    const more = moreToScroll(element, style);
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
    markUnique(this.#controls);
    return this.#lines;
  }
}

function isNativelyActionable(element: Element, role: string): boolean {
  if (ACTIONABLE_ROLES.has(role)) return true;
  return (
    !/^(iframe|dialog|alertdialog)$/.test(role) &&
    !element.matches("html, body:not([contenteditable])") &&
    isFocusable(element)
  );
}
