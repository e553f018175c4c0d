// Controls that a style sheet shows only while the pointer is over something around them.
import { closest, parentOf } from "./tree.js";

interface Rule {
  /** What is shown, and what the pointer must be over. */
  shown: string;
  hovered: string;
  /** It only moves the element, which may be parked off the screen until then. */
  onlyMoves: boolean;
}

const HIGHEST_HIDER = 4;
const MOVING_PROPERTIES = [
  "position",
  "left",
  "right",
  "top",
  "max-height",
  "height",
  "transform",
  "clip",
  "pointer-events",
];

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
      const shows = (display && display !== "none") || visibility === "visible" || Number(opacity) > 0;
      if (shows || MOVING_PROPERTIES.some((name) => rule.style.getPropertyValue(name)))
        addRule(rule.selectorText, !shows, found);
    } else if (
      rule instanceof CSSMediaRule ? matchMedia(rule.conditionText).matches : rule instanceof CSSLayerBlockRule
    ) {
      collect((rule as CSSGroupingRule).cssRules, found);
    }
  }
}

function addRule(selectors: string, onlyMoves: boolean, found: Rule[]): void {
  for (const selector of selectors.split(/,(?![^(]*\))/)) {
    const [, hovered] = /^(.*?(?<!\\)):hover[^\s>+~]*[\s>+~]/.exec(selector.trim()) ?? [];
    const shown = selector.replaceAll(/(?<!\\):hover/g, "");
    if (hovered && !shown.includes("::") && CSS.supports(`selector(${shown})`) && CSS.supports(`selector(${hovered})`))
      found.push({ shown, hovered, onlyMoves });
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
      known = { stamp, rules, anyShown: rules.flatMap(({ shown, onlyMoves }) => (onlyMoves ? [] : shown)).join() };
    }
    this.#rules = known.rules;
    this.#anyShown = known.anyShown;
  }

  get hasRules(): boolean {
    return this.#anyShown !== "";
  }

  shows(element: Element): boolean {
    return this.hasRules && element.matches(this.#anyShown);
  }

  /** What to move the pointer over, so that the element shows. */
  revealerOf(element: Element): Element | undefined {
    for (let at: Element | null = element, level = 0; at && level <= HIGHEST_HIDER; at = parentOf(at), level++) {
      const hidden = at;
      const rule = this.#rules.find(({ shown }) => hidden.matches(shown));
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
