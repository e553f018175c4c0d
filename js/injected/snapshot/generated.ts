// Which elements may have text from a style sheet. Asking each one for its two pseudo-elements takes far longer.
import { shadowOf } from "../model/tree.js";

const PSEUDO = /::(before|after)\b/;

/** False if a rule cannot be read, or cannot be told to apply by its selector alone. */
function collect(rules: CSSRuleList, selectors: string[], isNested: boolean): boolean {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule && PSEUDO.test(rule.selectorText) && rule.style.content !== "") {
      if (isNested) return false;
      selectors.push(
        rule.selectorText.replace(/(^|[\s>+~,])::(before|after)\b/g, "$1*").replace(/::(before|after)\b/g, ""),
      );
    }
    const inner = rule instanceof CSSImportRule ? rule.styleSheet?.cssRules : (rule as CSSGroupingRule).cssRules;
    const isConditional =
      rule instanceof CSSImportRule || rule instanceof CSSConditionRule || rule instanceof CSSLayerBlockRule;
    if (inner?.length && !collect(inner, selectors, isNested || !isConditional)) return false;
  }
  return true;
}

/** For one reading of the page. */
export function findGenerating(): (element: Element) => boolean {
  try {
    const selectors: string[] = [];
    const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
    if (!sheets.every((sheet) => collect(sheet.cssRules, selectors, false))) return () => true;
    const found = new Set(selectors.length > 0 ? document.querySelectorAll(selectors.join()) : []);
    return (element) =>
      found.has(element) ||
      shadowOf(element) !== undefined ||
      element.assignedSlot !== null ||
      element.getRootNode() !== document;
  } catch {
    // Another origin's sheet cannot be read.
    return () => true;
  }
}
