// Turns selectors and `getBy…` arguments into steps.
import { badArgument, expectString } from "../../core.js";
import type { Pattern, Query } from "../in-page/types.js";

export interface RoleOptions {
  /** The whole accessible name, unless `exact` is false. */
  name?: string | RegExp;
  exact?: boolean;
  checked?: boolean;
  disabled?: boolean;
  expanded?: boolean;
  pressed?: boolean;
  selected?: boolean;
  level?: number;
  includeHidden?: boolean;
}

/** The browser answers `role` and `ref`; the page answers the rest. */
export type Step =
  | Exclude<Query, { kind: "given" | "has" }>
  | { kind: "has"; inner: Step[]; wanted: boolean }
  | { kind: "role"; role: string; options: RoleOptions }
  | { kind: "ref"; id: number };

export interface Target {
  steps: Step[];
  /** How errors and reports name it. */
  name: string;
}

export function parseSelector(selector: string): Step {
  const text = expectString("selector", selector).trim();
  if (text === "") throw badArgument("selector", "some text", selector);
  const ref = /^(?:@|ref=)(\d{1,15})$/.exec(text);
  if (ref) return { kind: "ref", id: Number(ref[1]) };
  if (/^(@|ref=)/.test(text)) throw badArgument("a ref", "a snapshot's number, as in @31", selector);
  if (/^(\(*\/|\.\.|\.\/)/.test(text)) return { kind: "xpath", source: text };

  const [, prefix, source = text] = /^(xpath=|text=|css=|(?:loc=)?(?:css|href|role):|loc=)([^]*)$/.exec(text) ?? [];
  switch (prefix?.replace(/^loc=(?=.)/, "")) {
    case "xpath=":
      return { kind: "xpath", source };
    case "text=": {
      const quoted = unquote(source);
      return { kind: "text", pattern: { text: quoted ?? source, exact: quoted !== undefined } };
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

function parseRole(source: string): Step {
  const [, role, name] = /^([\w-]+)(?:\[name=([^]*)\])?$/.exec(source) ?? [];
  if (!role) throw badArgument("a role selector", 'like role:button[name="Save"]', source);
  return { kind: "role", role, options: { name: name && (unquote(name) ?? name) } };
}

function unquote(text: string): string | undefined {
  if (!/^("(\\[^]|[^"\\])*"|'(\\[^]|[^'\\])*')$/.test(text)) return undefined;
  try {
    return JSON.parse(text) as string;
  } catch {
    return text.slice(1, -1).replace(/\\([^])/g, "$1");
  }
}

export function patternOf(name: string, text: string | RegExp, exact?: boolean): Pattern {
  if (text instanceof RegExp) return text;
  if (typeof text !== "string") throw badArgument(name, "a string or a RegExp", text);
  return { text, exact: Boolean(exact) };
}
