// Turns selectors and `getBy…` arguments into steps.
import { badArgument, expectString } from "../../core.js";
import type { Pattern, Query, RoleStates } from "../../injected/types.js";

export interface RoleOptions extends RoleStates {
  name?: string | RegExp;
  exact?: boolean;
}

/** A `frame` step goes on inside the frame that the element holds. */
export type Step = Query | { kind: "frame" };

export interface SelectorChain {
  steps: Step[];
  /** How errors and reports name it. */
  name: string;
}

export function chainOf(selector: string, ignoreCase: boolean): SelectorChain {
  return {
    steps: partsOf(expectString("selector", selector)).flatMap((part) => parsePart(part, ignoreCase)),
    name: selector,
  };
}

/** Playwright chains selectors with ` >> `. Unquoted text may hold those signs itself, as a link to the next page does. */
function partsOf(selector: string): string[] {
  const unquoted = selector.replace(/"(\\[^]|[^"\\])*"|'(\\[^]|[^'\\])*'/g, (quoted) => "_".repeat(quoted.length));
  const joint = /^\s*text=(?!["'])/.test(selector)
    ? / >> (?=nth=-?\d+\s*$)/.exec(unquoted)
    : / >> (?=\s*\S)/.exec(unquoted);
  return joint
    ? [selector.slice(0, joint.index), ...partsOf(selector.slice(joint.index + joint[0].length))]
    : [selector];
}

/** Playwright's `:has-text()` and `:visible`, at the end of CSS. */
function parsePart(part: string, ignoreCase: boolean): Query[] {
  const query = parseSelector(part, ignoreCase);
  const [, css, quoted] =
    (query.kind === "css" && /^([^,]*[^\s,]):(?:has-text\((".*"|'.*')\)|visible)$/.exec(query.source)) || [];
  const text = quoted && unquote(quoted);
  if (!css || (quoted && text === undefined)) return [query];
  const filter: Query =
    text === undefined
      ? { kind: "visible", wanted: true }
      : { kind: "hasText", pattern: { text, exact: false, ignoreCase: true }, wanted: true };
  return [...parsePart(css, ignoreCase), filter];
}

function parseSelector(selector: string, ignoreCase: boolean): Query {
  const text = selector.trim();
  if (text === "") throw badArgument("selector", "some text", selector);
  const ref = /^(?:@|ref=)(\d{1,15})$/.exec(text);
  if (ref) return { kind: "ref", number: Number(ref[1]) };
  if (/^nth=-?\d+$/.test(text)) return { kind: "nth", index: Number(text.slice("nth=".length)) };
  if (/^(@|ref=)/.test(text)) throw badArgument("a ref", "a snapshot's number, as in @31", selector);
  if (/^(\(*\/|\.\.|\.\/)/.test(text)) return { kind: "xpath", source: text };

  const [, prefix, source = text] =
    /^(xpath=|text=|css=|role=|(?:loc=)?(?:css|href|role):|loc=)([^]*)$/.exec(text) ?? [];
  switch (prefix?.replace(/^loc=(?=.)/, "")) {
    case "xpath=":
      return { kind: "xpath", source };
    case "text=": {
      const quoted = unquote(source);
      return {
        kind: "text",
        pattern: {
          text: quoted ?? source,
          exact: quoted !== undefined,
          ignoreCase: ignoreCase && quoted === undefined,
        },
      };
    }
    case "href:":
      return { kind: "href", source };
    case "role=":
    case "role:":
      return parseRole(source);
    case "loc=":
      throw badArgument("a loc= selector", "loc=css:…, loc=href:… or loc=role:…", selector);
    default:
      return { kind: "css", source };
  }
}

function parseRole(source: string): Query {
  const [, role, name] = /^([\w-]+)(?:\[name=([^]*)\])?$/.exec(source) ?? [];
  if (!role) throw badArgument("a role selector", 'like role:button[name="Save"]', source);
  return { kind: "role", role, name: name ? { text: unquote(name) ?? name, exact: true } : undefined, states: {} };
}

function unquote(text: string): string | undefined {
  if (!/^("(\\[^]|[^"\\])*"|'(\\[^]|[^'\\])*')$/.test(text)) return undefined;
  try {
    return JSON.parse(text) as string;
  } catch {
    return text.slice(1, -1).replace(/\\([^])/g, "$1");
  }
}

export function patternOf(
  name: string,
  text: string | RegExp,
  exact: boolean | undefined,
  ignoreCase: boolean,
): Pattern {
  if (text instanceof RegExp) return { source: text.source, flags: text.flags };
  if (typeof text !== "string") throw badArgument(name, "a string or a RegExp", text);
  return { text, exact: Boolean(exact), ignoreCase: ignoreCase && !exact };
}
