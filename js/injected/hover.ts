// Controls that a style sheet shows only while the pointer is over something around them.
import { closest, parentOf } from "./dom.js";

interface Rule {
  /** What is shown, and what the pointer must be over. */
  shown: string;
  hovered: string;
}

const HIGHEST_HIDER = 4;

let known: { stamp: string; rules: Rule[]; anyShown: string } | undefined;

function rulesOf(sheet: CSSStyleSheet): CSSRuleList | [] {
  try {
    return sheet.cssRules;
  } catch {
    // Another origin's sheet cannot be read.
    return [];
  }
}

function collect(rules: Iterable<CSSRule>, found: Rule[]): void {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule && rule.selectorText.includes(":hover")) {
      const { display, visibility, opacity } = rule.style;
      if ((display && display !== "none") || visibility === "visible" || Number(opacity) > 0)
        addRule(rule.selectorText, found);
    } else if (
      rule instanceof CSSMediaRule ? matchMedia(rule.conditionText).matches : rule instanceof CSSLayerBlockRule
    ) {
      collect((rule as CSSGroupingRule).cssRules, found);
    }
  }
}

function addRule(selectors: string, found: Rule[]): void {
  for (const selector of selectors.split(/,(?![^(]*\))/)) {
    const [, hovered] = /^(.*?(?<!\\)):hover[^\s>+~]*[\s>+~]/.exec(selector.trim()) ?? [];
    const shown = selector.replaceAll(/(?<!\\):hover/g, "");
    if (hovered && !shown.includes("::") && CSS.supports(`selector(${shown})`) && CSS.supports(`selector(${hovered})`))
      found.push({ shown, hovered });
  }
}

/** Read again when a sheet has come, gone or grown. */
export class HoverRules {
  readonly #rules: Rule[];
  readonly #anyShown: string;

  constructor() {
    const sheets = [...document.styleSheets];
    const stamp = sheets.map((sheet) => rulesOf(sheet).length).join();
    if (known?.stamp !== stamp) {
      const rules: Rule[] = [];
      for (const sheet of sheets) collect(rulesOf(sheet), rules);
      known = { stamp, rules, anyShown: rules.map(({ shown }) => shown).join() };
    }
    this.#rules = known.rules;
    this.#anyShown = known.anyShown;
  }

  shows(element: Element): boolean {
    return this.#anyShown !== "" && element.matches(this.#anyShown);
  }

  /** What to move the pointer over, so that the element shows. */
  revealerOf(element: Element): Element | undefined {
    for (let at: Element | null = element, level = 0; at && level <= HIGHEST_HIDER; at = parentOf(at), level++) {
      const hidden = at;
      const rule = this.shows(hidden) && this.#rules.find(({ shown }) => hidden.matches(shown));
      if (!rule) continue;
      const sibling = hidden.previousElementSibling;
      return (
        closest(parentOf(hidden), (one) => one.matches(rule.hovered)) ??
        (sibling?.matches(rule.hovered) ? sibling : undefined)
      );
    }
    return undefined;
  }
}
