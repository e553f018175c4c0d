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
  return { steps: [parseSelector(selector, ignoreCase)], name: selector };
}

function parseSelector(selector: string, ignoreCase: boolean): Query {
  const text = expectString("selector", selector).trim();
  if (text === "") throw badArgument("selector", "some text", selector);
  const ref = /^(?:@|ref=)(\d{1,15})$/.exec(text);
  if (ref) return { kind: "ref", number: Number(ref[1]) };
  if (/^(@|ref=)/.test(text)) throw badArgument("a ref", "a snapshot's number, as in @31", selector);
  if (/^(\(*\/|\.\.|\.\/)/.test(text)) return { kind: "xpath", source: text };

  const [, prefix, source = text] = /^(xpath=|text=|css=|(?:loc=)?(?:css|href|role):|loc=)([^]*)$/.exec(text) ?? [];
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
