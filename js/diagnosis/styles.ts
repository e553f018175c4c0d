// Which rules give an element a property, which of them wins, and where each is written.
import type { Operation } from "../cdp/operation.js";
import type { Protocol } from "../cdp/protocol.js";
import { printable } from "../core.js";
import type { Page } from "../engine/page.js";
import type { Element } from "../engine/world.js";
import { diagnose } from "./in-page.js";
import { shortFile, SourceMaps } from "./source-maps.js";

interface Declaration {
  property: Protocol.CSS.CSSProperty;
  rule: Protocol.CSS.CSSRule | undefined;
}

type Matched = Pick<Protocol.CSS.GetMatchedStylesForNodeResponse, "inlineStyle" | "matchedCSSRules" | "inherited">;

const INHERITED =
  /^(--|color$|font|line-height|letter-spacing|text-(align|transform|indent|wrap)|white-space|word-|visibility|cursor|direction|pointer-events|list-style|(caret|accent)-color|color-scheme|fill|stroke|text-shadow|overflow-wrap|hyphens|tab-size|border-(collapse|spacing)|writing-mode)/;
const MOST_LOSERS = 3;

/** The strongest first. */
function declarationsIn({ inlineStyle, matchedCSSRules = [] }: Matched): Declaration[] {
  const styles = [
    ...matchedCSSRules.map(({ rule }) => ({ rule, style: rule.style })),
    { rule: undefined, style: inlineStyle },
  ];
  const all = styles.flatMap(({ rule, style }) =>
    (style?.cssProperties ?? [])
      .filter((property) => !property.disabled && (property.range || rule?.origin === "user-agent"))
      .map((property) => ({ property, rule })),
  );
  const layerOf = (rule: Declaration["rule"]) => rule?.layers?.map(({ text }) => text).join(".") ?? "";
  // They come in the order of their layers, which counts the other way round for what is important.
  const layers = [...new Set(all.map(({ rule }) => layerOf(rule)).filter(Boolean))].toReversed();
  const rank = ({ property: { parsedOk, important }, rule }: Declaration) =>
    parsedOk === false ? -1 : !important ? 0 : rule ? 2 + layers.indexOf(layerOf(rule)) : 2 + layers.length;
  return all.toReversed().toSorted((one, other) => rank(other) - rank(one));
}

export class Styles {
  readonly #sheets = new Map<string, Protocol.CSS.CSSStyleSheetHeader>();
  readonly #element: Element;
  readonly #maps: SourceMaps;
  readonly #operation: Operation;

  private constructor(page: Page, element: Element, operation: Operation) {
    this.#element = element;
    this.#maps = new SourceMaps(page);
    this.#operation = operation;
  }

  static async during<T>(
    page: Page,
    element: Element,
    operation: Operation,
    work: (styles: Styles) => Promise<T>,
  ): Promise<T> {
    const styles = new Styles(page, element, operation);
    const { session } = element.world.frame;
    const stop = session.on(["CSS.styleSheetAdded"], ({ params: { header } }) =>
      styles.#sheets.set(header.styleSheetId, header),
    );
    try {
      await session.send("DOM.getDocument", { depth: 0 }, operation);
      await session.send("CSS.enable", undefined as never, operation);
      return await work(styles);
    } finally {
      stop();
      session.tell("CSS.disable", undefined as never);
      session.tell("DOM.disable", undefined as never);
    }
  }

  /** Of that element, or of another in its document. */
  async matched(serial: number): Promise<Matched> {
    const { world } = this.#element;
    const [objectId = ""] = await world.handlesOf([serial], this.#operation);
    const { nodeId } = await world.frame.session.send("DOM.requestNode", { objectId }, this.#operation);
    return world.frame.session.send("CSS.getMatchedStylesForNode", { nodeId }, this.#operation);
  }

  /** A dev server puts a file's text into a `<style>`, and its path into an attribute. */
  async #fileOf({ sourceURL, ownerNode }: Protocol.CSS.CSSStyleSheetHeader): Promise<string> {
    const { session } = this.#element.world.frame;
    const owner =
      !sourceURL && ownerNode
        ? await session.send("DOM.describeNode", { backendNodeId: ownerNode }, this.#operation)
        : undefined;
    return sourceURL || (owner?.node.attributes?.find((text) => /\.\w*css$|\.(less|sass|styl)$/.test(text)) ?? "");
  }

  async #placeOf({ property: { range }, rule }: Declaration): Promise<string> {
    if (!rule) return "its style attribute";
    if (rule.origin === "user-agent") return "the browser";
    const conditions = (rule.media ?? []).map(({ text }) => `@media ${text} `).join("");
    const selector = printable(conditions + rule.selectorList.text).slice(0, 100);
    const sheet = this.#sheets.get(rule.styleSheetId ?? "");
    if (!sheet || !range) return selector;
    const file = await this.#fileOf(sheet);
    const mapped = await this.#maps.placeOf(file, sheet.sourceMapURL, range.startLine, range.startColumn);
    if (mapped) return `${selector}, ${shortFile(mapped.file)}:${mapped.line}`;
    if (!file) return `${selector}, in a style sheet that a script has made`;
    const isShifted = sheet.isInline && (await diagnose(this.#element.world, this.#operation, "isRewritten"));
    const isCompiled = isShifted || sheet.sourceMapURL || /\.(s[ac]ss|less|styl)$|\?/.test(sheet.sourceURL ? "" : file);
    return `${selector}, ${shortFile(file)}:${sheet.startLine + range.startLine + 1}${isCompiled ? " (compiled)" : ""}`;
  }

  /** One line for each rule, the winner's first. Empty where no rule gives it. */
  async explain(matched: Matched, name: string): Promise<string[]> {
    const all = [matched, ...(INHERITED.test(name) ? (matched.inherited ?? []) : [])].map(declarationsIn);
    const names = [...new Set([name, ...all.flat().map(({ property }) => property.name)])];
    const expanded = await diagnose(this.#element.world, this.#operation, "longhandsOf", this.#element.serial, names);
    const [asked = []] = expanded;
    const longhandsOf = ({ property }: Declaration) =>
      property.name === "all" && !name.startsWith("--")
        ? asked
        : asked.filter((one) => expanded[names.indexOf(property.name)]?.includes(one));
    const levels = all.map((some) => some.filter((one) => longhandsOf(one).length > 0));
    const level = levels.findIndex((some) => some.some(({ property }) => property.parsedOk !== false));
    const given = new Set<string>();
    const lines: string[] = [];
    let losers = 0;
    for (const declaration of level > 0 ? [...(levels[level] ?? []), ...(levels[0] ?? [])] : (levels[0] ?? [])) {
      const { name: written, value, parsedOk } = declaration.property;
      const longhands = longhandsOf(declaration);
      const wins = parsedOk !== false && longhands.some((longhand) => !given.has(longhand));
      for (const longhand of longhands) given.add(longhand);
      if (!wins && (declaration.rule?.origin === "user-agent" || ++losers > MOST_LOSERS)) continue;
      const verdict = parsedOk === false ? "invalid" : !wins ? "loses" : level > 0 ? "inherited" : "from";
      lines.push(
        `  ${verdict} ${printable(`${written}: ${value}`).slice(0, 120)} (${await this.#placeOf(declaration)})`,
      );
    }
    return lines;
  }
}

/** Those that the page's own rules give it. */
export function authoredIn(matched: Matched): string[] {
  return declarationsIn(matched).flatMap((one) =>
    one.rule?.origin === "user-agent"
      ? []
      : [one.property, ...(one.property.longhandProperties ?? [])].map(({ name }) => name),
  );
}
