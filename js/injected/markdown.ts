// The page's main content as blocks of Markdown.
import { childrenOf, collapse, isRendered } from "./dom.js";
import { innerTextOf, NOT_TEXT } from "./text.js";

const FURNITURE =
  "nav, aside, dialog:not([open]), [role=navigation], [role=complementary], [role=search], [aria-hidden=true], svg, select, .headerlink";
const PAGE_FRAME = "header, footer, [role=banner], [role=contentinfo]";
const WRAPPERS = new Map(Object.entries({ strong: "**", b: "**", em: "*", i: "*", del: "~~", s: "~~" }));
const DEEPEST = 500;

export function markdownBlocks(): string[] {
  const shown = (selector: string) => [...document.querySelectorAll(selector)].filter(isRendered);
  const articles = shown("article");
  const main = shown("main, [role=main]")[0] ?? (articles.length === 1 ? articles[0] : undefined);
  const root = main ?? document.body;
  return root
    ? new Writer(main ? FURNITURE : `${FURNITURE}, :is(${PAGE_FRAME}):not(article *, section *)`).blocksOf(root, 0)
    : [];
}

class Writer {
  readonly #leftOut: string;

  constructor(leftOut: string) {
    this.#leftOut = leftOut;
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

  #contentOf(parent: Element, depth: number): Node[] {
    const isContent = (child: Node) =>
      child instanceof Text ||
      (child instanceof Element &&
        !NOT_TEXT.has(child.localName) &&
        isRendered(child) &&
        !child.matches(this.#leftOut));
    const isClosed = parent instanceof HTMLDetailsElement && !parent.open;
    return depth > DEEPEST
      ? []
      : childrenOf(parent).filter((child) => isContent(child) && !(isClosed && child instanceof Text));
  }

  #block(element: Element, depth: number): string[] {
    const level = /^h([1-6])$/.exec(element.localName)?.[1];
    if (level) return [`${"#".repeat(Number(level))} ${this.#oneLine(element, depth)}`];
    switch (element.localName) {
      case "pre": {
        const code = innerTextOf(element).replace(/\n$/, "");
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
        return element.querySelector("table")
          ? this.blocksOf(element, depth)
          : this.#table(element as HTMLTableElement, depth);
      default:
        return this.blocksOf(element, depth);
    }
  }

  #list(list: Element, depth: number): string[] {
    const items = this.#contentOf(list, depth)
      .filter((child) => child instanceof Element)
      .map((item) => this.blocksOf(item, depth + 1).join("\n"));
    const lines = items.filter(Boolean).map((text, index) => {
      const marker = list instanceof HTMLOListElement ? `${list.start + index}. ` : "- ";
      return marker + text.replaceAll("\n", `\n${" ".repeat(marker.length)}`);
    });
    return lines.length > 0 ? [lines.join("\n")] : [];
  }

  #table(table: HTMLTableElement, depth: number): string[] {
    const cellsOf = (row: HTMLTableRowElement) =>
      [...row.cells]
        .filter(isRendered)
        .flatMap((cell) => [
          this.#oneLine(cell, depth).replaceAll("|", "\\|"),
          ...Array<string>(cell.colSpan - 1).fill(""),
        ]);
    const rows = [...table.rows].filter(isRendered).map(cellsOf);
    const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
    if (width === 0) return [];
    rows.splice(1, 0, Array<string>(width).fill("---"));
    const lines = rows.map(
      (row) => `| ${Array.from({ length: width }, (_, column) => row[column] ?? "").join(" | ")} |`,
    );
    return [...(table.caption ? [this.#oneLine(table.caption, depth)] : []), lines.join("\n")];
  }

  #oneLine(element: Element, depth: number): string {
    return collapse(
      this.#contentOf(element, depth)
        .map((child) => this.#inline(child, depth + 1))
        .join(""),
    );
  }

  #inline(node: Node, depth: number): string {
    if (!(node instanceof Element)) return node.textContent?.replace(/\s+/g, " ") ?? "";
    const tag = node.localName;
    if (tag === "br") return "\n";
    if (node instanceof HTMLImageElement)
      return node.alt ? `![${collapse(node.alt)}](${node.src.startsWith("data:") ? "" : addressOf(node.src)})` : "";
    if (/^(code|kbd|samp)$/.test(tag)) {
      const code = collapse(node.textContent ?? "");
      return code && `${backticksFor(code, 1)}${code}${backticksFor(code, 1)}`;
    }
    const inner = this.#contentOf(node, depth)
      .map((child) => this.#inline(child, depth + 1))
      .join("");
    const around = (open: string, close = open) => inner.replace(/\S(?:[^]*\S)?/, (words) => open + words + close);
    if (node instanceof HTMLAnchorElement && /^(https?|file|mailto|tel):/.test(node.href))
      return around("[", `](${addressOf(node.href)})`);
    if (tag === "sup" || tag === "sub") return around(tag === "sup" ? "^" : "_", "");
    return isBlock(node) ? ` ${inner} ` : around(WRAPPERS.get(tag) ?? "");
  }
}

/** A wrapper such as a custom element counts by what it holds. */
function isBlock(element: Element): boolean {
  const { display } = getComputedStyle(element);
  if (element.localName === "a" || element.localName === "img") return false;
  if (display !== "inline" && display !== "contents") return !display.startsWith("inline");
  return childrenOf(element).some(
    (child) => child instanceof Element && /^(block|flex|grid|table)$/.test(getComputedStyle(child).display),
  );
}

function backticksFor(code: string, least: number): string {
  return "`".repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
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
