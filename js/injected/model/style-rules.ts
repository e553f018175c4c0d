// What only the style sheets tell: which elements show under the pointer, and which have generated text.
import { cached } from "./cache.js";
import { closest, lineageOf, parentOf, shadowOf } from "./tree.js";

interface HoverRule {
  /** What is shown, and what the pointer must be over. */
  shown: string;
  hovered: string;
  /** It only moves the element, which may be parked off the screen until then. */
  onlyMoves: boolean;
  /** What it undoes, of the two ways of hiding that no opacity does. */
  undoes: { display: boolean; visibility: boolean };
}

interface Rules {
  hover: HoverRule[];
  /** Selectors. Undefined if a rule cannot be read, or cannot be told to apply by its selector alone. */
  generating: string[] | undefined;
}

const HIGHEST_HIDER = 4;
const MOVING_PROPERTIES = "position left right top max-height height transform clip pointer-events".split(" ");
const PSEUDO = /::(before|after)\b/g;
/** Content that is more than an icon's glyph. */
const WORDS = /(attr|var)\(|"[^"]*[^\s"\p{Private_Use}]/u;

const known = new WeakMap<CSSStyleSheet, { stamp: string; rules: Rules }>();

function collect(list: CSSRuleList, rules: Rules, applies: boolean, isNested: boolean): void {
  for (const rule of list) {
    if (rule instanceof CSSStyleRule) {
      const { selectorText } = rule;
      if (applies && !isNested && selectorText.includes(":hover")) rules.hover.push(...hoverRulesIn(rule));
      if (selectorText.search(PSEUDO) >= 0 && WORDS.test(rule.style.content)) {
        if (isNested) rules.generating = undefined;
        rules.generating?.push(selectorText.replace(/(^|[\s>+~,])(?=::(before|after)\b)/g, "$1*").replace(PSEUDO, ""));
      }
    }
    const inner = rule instanceof CSSImportRule ? rule.styleSheet?.cssRules : (rule as CSSGroupingRule).cssRules;
    if (!inner?.length) continue;
    const isGroup = [CSSImportRule, CSSConditionRule, CSSLayerBlockRule].some((kind) => rule instanceof kind);
    const holds = !(rule instanceof CSSMediaRule) || matchMedia(rule.conditionText).matches;
    collect(inner, rules, applies && holds, isNested || !isGroup);
  }
}

function hoverRulesIn({ selectorText, style }: CSSStyleRule): HoverRule[] {
  const undoes = { display: !/^(none|)$/.test(style.display), visibility: style.visibility === "visible" };
  const shows = undoes.display || undoes.visibility || +style.opacity > 0;
  if (!shows && !MOVING_PROPERTIES.some((name) => style.getPropertyValue(name))) return [];
  return selectorText.split(/,(?![^(]*\))/).flatMap((selector) => {
    const [, hovered] = /^(.*?(?<!\\)):hover[^\s>+~]*[\s>+~]/.exec(selector.trim()) ?? [];
    const shown = selector.replaceAll(/(?<!\\):hover/g, "");
    const isUsable = hovered && !shown.includes("::") && [shown, hovered].every(isSelector);
    return isUsable ? { shown, hovered, onlyMoves: !shows, undoes } : [];
  });
}

function isSelector(source: string): boolean {
  return CSS.supports(`selector(${source})`);
}

/** Read again when the sheet has grown, or the window has another width. */
function rulesOf(sheet: CSSStyleSheet): Rules {
  const rules: Rules = { hover: [], generating: [] };
  try {
    const [stamp, earlier] = [`${sheet.cssRules.length} ${innerWidth}`, known.get(sheet)];
    if (earlier?.stamp === stamp) return earlier.rules;
    collect(sheet.cssRules, rules, true, false);
    known.set(sheet, { stamp, rules });
    return rules;
  } catch {
    // Another origin's sheet cannot be read.
    return { ...rules, generating: undefined };
  }
}

const allRules = cached(() => [...document.styleSheets, ...document.adoptedStyleSheets].map(rulesOf));
const hoverRules = cached(() => allRules().flatMap(({ hover }) => hover));

/** A selector, or nothing. */
export const shownOnHover = cached(() => hoverRules().flatMap(({ shown, onlyMoves }) => (onlyMoves ? [] : shown)).join()); // prettier-ignore

export function showsOnHover(element: Element): boolean {
  return shownOnHover() !== "" && element.matches(shownOnHover());
}

/** A rule that only brightens a row's buttons does not bring out one that is hidden. */
export function isUnhiddenOnHover(element: Element, hiddenBy: "display" | "visibility"): boolean {
  return showsOnHover(element) && hoverRules().some(({ shown, undoes }) => undoes[hiddenBy] && element.matches(shown));
}

/** What to move the pointer over, so that the element shows. */
export function revealerOf(element: Element): Element | undefined {
  for (const hidden of lineageOf(element, HIGHEST_HIDER + 1)) {
    const rule = hoverRules().find(({ shown }) => hidden.matches(shown));
    if (!rule) continue;
    const sibling = hidden.previousElementSibling;
    return (
      closest(parentOf(hidden), (one) => one.matches(rule.hovered)) ??
      (sibling?.matches(rule.hovered) ? sibling : undefined)
    );
  }
  return undefined;
}

const generating = cached(() => {
  if (allRules().some((rules) => !rules.generating)) return undefined;
  const selectors = allRules().flatMap((rules) => rules.generating ?? []);
  return new Set(selectors.length > 0 ? document.querySelectorAll(`:is(${selectors.join()})`) : []);
});

/** Asking each element for its two pseudo-elements would cost as much as all the rest of a reading. */
export function mayGenerateText(element: Element, isBlock: boolean): boolean {
  if (element instanceof SVGElement) return false;
  const found = generating();
  if (found && !shadowOf(element) && !element.assignedSlot && element.getRootNode() === document)
    return found.has(element);
  return isBlock || !element.firstChild || (element.childElementCount === 0 && element.hasAttribute("class"));
}

/** What a style sheet puts before or after an element, or the alternative that it gives for that. */
export function generatedText(element: Element, pseudo: "::before" | "::after"): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
  const tokens = [...content.matchAll(/url\("(?:\\.|[^"\\])*"\)|"((?:\\.|[^"\\])*)"|\//g)];
  const spoken = tokens.slice(tokens.findLastIndex(([token]) => token === "/") + 1).map(([, text = ""]) => text);
  const text = spoken
    .join("")
    .replace(/\\([\da-f]{1,6}) ?|\\(.)/gi, (_, code?: string, sign = "") =>
      code ? String.fromCodePoint(parseInt(code, 16)) : sign,
    );
  return style.display === "inline" ? text : ` ${text} `;
}
