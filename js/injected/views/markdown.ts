// The page's main content as blocks of Markdown.
import { backticksFor } from "../../code-fence.js";
import { isCheckable } from "../model/controls.js";
import { drawnLinesOf, editorOf } from "../model/editors.js";
import { iconAloneIn, iconNameOf } from "../model/icons.js";
import { labelsOfControl } from "../model/labels.js";
import { frontLayer, openDialogs } from "../model/layers.js";
import { serialOf } from "../model/nodes.js";
import { withoutRepeatedField } from "../model/sensitive.js";
import { MOST_COLUMNS } from "../model/spans.js";
import { asShown, collapse, withoutGlyphs } from "../model/spelling.js";
import { layOut, partHeld, rowsIn, TABLES } from "../model/tables.js";
import { contentOf, decorationAround, faceOf, innerTextOf, seenTextOf, tickOf } from "../model/text.js";
import { childrenOf, NOT_TEXT, openModal } from "../model/tree.js";
import { isOnlyForReaders, isRendered, isVisible } from "../model/visibility.js";
import type { Serial } from "../types.js";
import { OWN_MARK } from "./markdown-mark.js";

/** In a row or an entry, a trail of links is its title. */
const NAVIGATION = ":is(nav, [role=navigation]):not(:is(li, thead ~ tbody > tr, [role=row], [role=listitem]) *)";
const ASIDES = `${NAVIGATION}, aside, dialog:not([open]), [role=complementary], [role=search], .headerlink`;
const PAGE_FRAME = "header, footer, [role=banner], [role=contentinfo]";
const WRAPPERS = new Map(Object.entries({ strong: "**", b: "**", em: "*", i: "*" }));
const MODALS = "[aria-modal=true], [role=alertdialog]";
const FRAMES = "iframe, frame, embed, object[data]";
/** One that is styled to stand in a line still begins a section. */
const HEADING_TAGS = "h1, h2, h3, h4, h5, h6";
/** They only steer how a line is drawn, and would be printed as escapes. */
const DIRECTION_MARKS = /[\u200e\u200f]/g;
const DEEPEST_MARKUP = 500;
const LONG_TEXT = 2000;
/** A smaller frame is a button or a tracker. */
const LEAST_FRAME = 40;

export interface Markdown {
  blocks: string[];
  /** The frames and editors whose texts belong where a block has `OWN_MARK`, their index and `OWN_MARK` again. */
  frames: { serial: Serial; title: string; isEditor?: boolean }[];
  isPdf: boolean;
}

/** Of `part`, or without one of the page. */
export function markdownBlocks(part?: Element): Markdown {
  const { body, contentType } = document;
  if (!body || contentType === "application/pdf")
    return { blocks: [], frames: [], isPdf: contentType === "application/pdf" };
  const frames: Markdown["frames"] = [];
  if (part) return { blocks: new Writer(".headerlink", frames).blocksAround(part), frames, isPdf: false };
  const shown = (selector: string) => [...document.querySelectorAll(selector)].filter(isRendered);
  const isModal = (one: Element) => isVisible(one) && (one.matches(MODALS) || frontLayer() !== null);
  const dialog = openModal() ?? openDialogs().findLast(isModal);
  // A library hides the page from assistive technology while its dialog is open.
  const leftOut = `${ASIDES}, [aria-hidden=true]${dialog ? ":not(body > *, main)" : ""}`;
  const inDialog = dialog ? new Writer(leftOut, frames).blocksOf(dialog, 0) : [];
  const [main] = shown("main, [role=main]");
  const root = main && holdsMostText(main, dialog) ? main : body;
  const frame = root === body ? `, :is(${PAGE_FRAME}):not(main *, article *, section *)` : "";
  const page = new Writer(leftOut + frame, frames, dialog).blocksOf(root, 0);
  const whole = page.length + inDialog.length > 0 ? page : new Writer("template", frames).blocksOf(body, 0);
  const blocks =
    inDialog.length > 0 ? [note("a dialog is open"), ...inDialog, note("the page behind it"), ...whole] : whole;
  return { blocks, frames, isPdf: false };
}

function note(words: string): string {
  return `${OWN_MARK}[${words}]`;
}

/** A `<main>` may be empty, or hold only a part of what the page is about. */
function holdsMostText(main: Element, dialog: Element | undefined): boolean {
  const lengthOf = (one: Element): number => {
    if (one === main || one === dialog || one.matches(`${ASIDES}, ${PAGE_FRAME}, script, style`) || !isRendered(one))
      return 0;
    if (!one.contains(main) && !one.querySelector(`${ASIDES}, ${PAGE_FRAME}`)) return innerTextOf(one).trim().length;
    return [...one.children].reduce((sum, child) => sum + lengthOf(child), 0);
  };
  const own = innerTextOf(main).trim().length;
  if (own === 0) return main.querySelector("iframe, img") !== null;
  return own >= LONG_TEXT || lengthOf(document.body) <= Math.max(own * 2, LONG_TEXT / 10);
}

class Writer {
  readonly #leftOut: string;
  readonly #frames: Markdown["frames"];
  /** What has been written already. */
  readonly #done: Element | undefined;

  constructor(leftOut: string, frames: Markdown["frames"], done?: Element) {
    this.#leftOut = leftOut;
    this.#frames = frames;
    this.#done = done;
  }

  blocksAround(part: Element): string[] {
    const whole = editorOf(part)?.root ?? part;
    return isBlock(whole) || whole.localName === "textarea" ? this.#block(whole, 0) : [this.#inline(whole, 0).trim()];
  }

  blocksOf(parent: Element, depth: number): string[] {
    const blocks: string[] = [];
    let paragraph = "";
    const endParagraph = () => {
      // Text must not pass for a heading, a quote or a fence.
      const text = paragraph
        .replace(/ *\n */g, "\n")
        .replace(/ +/g, " ")
        .trim()
        .replace(/^(#|>|```)/gm, "\\$1");
      if (text) blocks.push(text);
      paragraph = "";
    };
    for (const child of this.#contentOf(parent, depth)) {
      if (child instanceof Element && isBlock(child)) {
        endParagraph();
        for (const block of this.#block(child, depth + 1)) blocks.push(block);
      } else {
        paragraph += this.#inline(child, depth + 1);
      }
    }
    endParagraph();
    return blocks;
  }

  /** Texts come as the page spells them. */
  #contentOf(parent: Element, depth: number): (Element | string)[] {
    if (depth > DEEPEST_MARKUP) return [seenTextOf(parent)];
    const style = getComputedStyle(parent);
    const isContent = (child: Element) =>
      !NOT_TEXT.has(child.localName) &&
      child !== this.#done &&
      !isOnlyForReaders(child) &&
      (isRendered(child) || (isCheckable(child) && labelsOfControl(child).some(isRendered))) &&
      !child.matches(this.#leftOut);
    const spell = (text: string) =>
      asShown(withoutRepeatedField(withoutGlyphs(text).replace(DIRECTION_MARKS, "")), style.textTransform, {
        struck: decorationAround(parent).struck,
      });
    return contentOf(parent, style, true).flatMap((part): (Element | string)[] =>
      typeof part === "string" ? [spell(part)] : isContent(part) ? [part] : [],
    );
  }

  #block(element: Element, depth: number): string[] {
    const level = /^h([1-6])$/.exec(element.localName)?.[1];
    if (level) return [`${"#".repeat(Number(level))} ${this.#oneLine(element, depth)}`];
    if (element.matches(FRAMES)) return [this.#frame(element)].filter(Boolean);
    const editor = element.localName === "div" ? editorOf(element) : undefined;
    if (editor?.root === element && drawnLinesOf(editor).length > 0)
      return [
        `${OWN_MARK}${this.#frames.push({ serial: serialOf(element), title: "", isEditor: true }) - 1}${OWN_MARK}`,
      ];
    if (element.matches("[role=table], [role=grid], [role=treegrid]") && !element.querySelector(TABLES))
      return this.#table(element, depth);
    switch (element.localName) {
      case "textarea":
      case "pre": {
        const code = (faceOf(element) ?? innerTextOf(element).replace(/\n$/, "")).replaceAll(OWN_MARK, "");
        const language =
          /(?:language|lang|highlight)-([\w+]+)/.exec(
            `${element.className} ${element.firstElementChild?.className}`,
          )?.[1] ?? "";
        const fence = backticksFor(code, 3);
        return [`${fence}${language}\n${code}\n${fence}`];
      }
      case "hr":
        return ["---"];
      case "blockquote":
        return this.blocksOf(element, depth).map((block) => block.replace(/^/gm, "> "));
      case "ul":
      case "ol":
        return this.#list(element, depth);
      case "table":
        return element.querySelector("table") ? this.blocksOf(element, depth) : this.#table(element, depth);
      default:
        return this.blocksOf(element, depth);
    }
  }

  #frame(owner: Element): string {
    const { width, height } = owner.getBoundingClientRect();
    if (Math.min(width, height) < LEAST_FRAME) return "";
    const title = owner.getAttribute("title") ?? owner.getAttribute("src") ?? owner.getAttribute("data") ?? "";
    return `${OWN_MARK}${this.#frames.push({ serial: serialOf(owner), title }) - 1}${OWN_MARK}`;
  }

  #list(list: Element, depth: number): string[] {
    const items = this.#contentOf(list, depth).filter((child) => child instanceof Element);
    const isOrdered = list instanceof HTMLOListElement;
    const step = isOrdered && list.reversed ? -1 : 1;
    let number = (isOrdered && (step > 0 || list.hasAttribute("start")) ? list.start : items.length) - step;
    const lines = items.flatMap((item) => {
      const given = parseInt(item.getAttribute("value") ?? "");
      if (item.localName === "li") number = Number.isNaN(given) ? number + step : given;
      const text = (item.matches("ul, ol") ? this.#list(item, depth + 1) : this.blocksOf(item, depth + 1)).join("\n");
      const marker = item.matches("ul, ol") ? "  " : isOrdered ? `${number}. ` : "- ";
      return text ? marker + text.replaceAll("\n", `\n${" ".repeat(marker.length)}`) : [];
    });
    return lines.length > 0 ? [lines.join("\n")] : [];
  }

  /** A cell that spans rows is in each of them, so that each row can be read alone. */
  #table(table: Element, depth: number): string[] {
    const { rows, isCut } = layOut(rowsIn(table));
    const texts = new Map<Element, string>();
    const textOf = (cell: Element) => {
      const icon = iconAloneIn(cell);
      if (!texts.has(cell))
        texts.set(cell, (icon ? iconNameOf(icon) : this.#oneLine(cell, depth)).replaceAll("|", "\\|"));
      return texts.get(cell);
    };
    const ordered = [...rows.filter(({ part }) => part !== "foot"), ...rows.filter(({ part }) => part === "foot")];
    const lines = ordered.map(({ cells }) =>
      cells.map((cell, column) => (cell && cell !== cells[column - 1] ? textOf(cell) : "")),
    );
    if (!lines[0]) return table.localName === "table" ? [] : this.blocksOf(table, depth);
    lines.splice(
      1,
      0,
      lines[0].map(() => "---"),
    );
    const caption = table instanceof HTMLTableElement && table.caption;
    const part = partHeld(table);
    return [
      ...(caption ? [this.#oneLine(caption, depth)] : []),
      lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n"),
      ...(isCut ? [note(`columns after the first ${MOST_COLUMNS} are left out`)] : []),
      ...(part ? [note(`the table holds ${part}. The step rows reads all`)] : []),
    ];
  }

  #oneLine(element: Element, depth: number): string {
    return collapse(
      this.#contentOf(element, depth)
        .map((child) => this.#inline(child, depth + 1))
        .join(""),
    );
  }

  #inline(node: Element | string, depth: number): string {
    if (typeof node === "string") return node.replaceAll(OWN_MARK, "").replace(/\s+/g, " ");
    const tag = node.localName;
    if (tag === "br") return "\n";
    if (node.matches(FRAMES)) return this.#frame(node);
    if (isCheckable(node)) return node.type === "radio" ? (node.checked ? "(x) " : "( ) ") : `${tickOf(node)} `;
    if (node instanceof HTMLImageElement)
      return node.alt ? `![${collapse(node.alt)}](${node.src.startsWith("data:") ? "" : addressOf(node.src)})` : "";
    const face = faceOf(node);
    if (face !== undefined) return this.#inline(` ${face} `, depth);
    if (/^(code|kbd|samp)$/.test(tag)) {
      const code = collapse(node.textContent ?? "");
      return code && `${backticksFor(code, 1)}${code}${backticksFor(code, 1)}`;
    }
    const tick = node.matches("[aria-checked]") ? `${tickOf(node)} ` : "";
    const inner =
      tick +
      this.#contentOf(node, depth)
        .map((child) => this.#inline(child, depth + 1))
        .join("");
    const around = (open: string, close = open) => inner.replace(/\S(?:[^]*\S)?/, (words) => open + words + close);
    if (node instanceof HTMLAnchorElement && /^(https?|file|mailto|tel):/.test(node.href))
      return around("[", `](${addressOf(node.href)})`);
    if (tag === "sup" || tag === "sub") return around(tag === "sup" ? "^" : "_", "");
    return isBlock(node) || tag === "text" || tag === "button" ? ` ${inner} ` : around(WRAPPERS.get(tag) ?? "");
  }
}

/** A wrapper such as a custom element counts by what it holds. */
function isBlock(element: Element): boolean {
  const { display } = getComputedStyle(element);
  if (element.localName === "textarea") return faceOf(element)?.includes("\n") ?? false;
  if (element.matches("a, img, svg, svg *, input, select, progress, meter, [role=img], [aria-checked]")) return false;
  if (element.matches(`${FRAMES}, ${HEADING_TAGS}`)) return true;
  if (display !== "inline" && display !== "contents")
    return !display.startsWith("inline") || element.matches(TABLES) || element.querySelector(TABLES) !== null;
  return childrenOf(element).some(
    (child) =>
      child instanceof Element &&
      (child.matches(HEADING_TAGS) || /^(block|flex|grid|table)$/.test(getComputedStyle(child).display)),
  );
}

function addressOf(url: string): string {
  const [page] = location.href.split("#");
  const short = url.startsWith(`${page}#`)
    ? url.slice(page?.length)
    : url.startsWith(`${location.origin}/`)
      ? url.slice(location.origin.length)
      : url;
  return short.replaceAll("(", "%28").replaceAll(")", "%29").replaceAll(" ", "%20");
}
