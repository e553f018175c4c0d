// Turns selectors and `getBy…` arguments into steps.
import { badArgument, expectString } from "../../core.js";
import type { Pattern, Query, RoleStates } from "../../injected/types.js";

export interface RoleOptions extends RoleStates {
  name?: string | RegExp;
  description?: string | RegExp;
  exact?: boolean;
}

/** A `frame` step goes on inside the frame that the element holds. */
export type Step = Query | { kind: "frame" };

export interface SelectorChain {
  steps: Step[];
  /** How errors and reports name it. */
  name: string;
}

const QUOTED = /"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'/g;
const REGEXP = /^\/([^]+)\/([dgimsuy]*)$/;
const ROLE_ATTRIBUTE =
  /\s*\[\s*([\w-]+)\s*(?:(\*?=)\s*("(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'|\/(?:\\[^]|\[[^\]]*\]|[^/\\])+\/\w*|[^\]]*?)\s*([is])?)?\s*\]/gy;
const ROLE_STATES = ["checked", "disabled", "expanded", "pressed", "selected", "level", "include-hidden"];

export function chainOf(selector: string, ignoreCase: boolean): SelectorChain {
  return { steps: parseChain(expectString("selector", selector), ignoreCase), name: selector };
}

/** Playwright chains selectors with `>>`. */
function parseChain(selector: string, ignoreCase: boolean): Query[] {
  const isBareText = /^\s*text=(?!["'])/.test(selector);
  const outside = isBareText ? selector : selector.replace(QUOTED, (quoted) => "_".repeat(quoted.length));
  const joint = /\s*>>\s*(?=\S)/.exec(outside);
  if (!joint) return [parseSelector(selector, ignoreCase)];
  const first = parseSelector(selector.slice(0, joint.index), ignoreCase);
  const rest = selector.slice(joint.index + joint[0].length);
  if (!isBareText || /^nth=-?\d+\s*$/.test(rest)) return [first, ...parseChain(rest, ignoreCase)];
  // Unquoted text may hold those signs itself, as a link to the next page does.
  const [, whole = selector, index] = /^([^]*) >> (nth=-?\d+)\s*$/.exec(selector) ?? [];
  const last = index ? [parseSelector(index, ignoreCase)] : [];
  const left = [parseSelector(whole, ignoreCase), ...last];
  return [{ kind: "orElse", left, right: [first, ...parseChain(rest, ignoreCase)] }];
}

function parseSelector(selector: string, ignoreCase: boolean): Query {
  const text = selector.trim();
  if (text === "") throw badArgument("selector", "some text", selector);
  const ref = /^(?:@|ref=|aria-ref=)(\d{1,15})$/.exec(text);
  if (ref) return { kind: "ref", number: Number(ref[1]) };
  if (/^nth=-?\d+$/.test(text)) return { kind: "nth", index: Number(text.slice("nth=".length)) };
  if (/^visible=(true|false)$/.test(text)) return { kind: "visible", wanted: text.endsWith("true") };
  if (/^(@|ref=|aria-ref=)/.test(text)) throw badArgument("a ref", "a snapshot's number, as in @31", selector);
  if (/^(\(*\/|\.\.|\.\/)/.test(text)) return { kind: "xpath", source: text };
  if (unquote(text) !== undefined) return parseText(text, ignoreCase);

  const [, prefix, source = text] =
    /^(xpath=|text=|css=|role=|id=|data-test(?:-?id)?=|(?:loc=)?(?:css|href|role):|loc=)([^]*)$/.exec(text) ?? [];
  switch (prefix?.replace(/^loc=(?=.)/, "")) {
    case undefined:
    case "css=":
    case "css:":
      return { kind: "css", source };
    case "xpath=":
      return { kind: "xpath", source };
    case "text=":
      return parseText(source, ignoreCase);
    case "href:":
      return { kind: "href", source };
    case "role=":
    case "role:":
      return parseRole(source);
    case "loc=":
      throw badArgument("a loc= selector", "loc=css:…, loc=href:… or loc=role:…", selector);
    default:
      return {
        kind: "attribute",
        name: prefix?.slice(0, -1) ?? "",
        pattern: { text: unquote(source) ?? source, exact: true },
      };
  }
}

function parseText(source: string, ignoreCase: boolean): Query {
  const quoted = unquote(source);
  if (quoted !== undefined) return { kind: "text", pattern: { text: quoted, exact: true }, ofRuns: true };
  const literal: Query = { kind: "text", pattern: patternOf("text", source, undefined, ignoreCase) };
  const pattern = regExpIn(source);
  // A path has slashes around it too.
  return pattern ? { kind: "orElse", left: [literal], right: [{ kind: "text", pattern }] } : literal;
}

function regExpIn(text: string): Pattern | undefined {
  const [, source, flags = ""] = REGEXP.exec(text) ?? [];
  try {
    return source === undefined ? undefined : { source: new RegExp(source, flags).source, flags };
  } catch {
    return undefined;
  }
}

function parseRole(source: string): Query {
  const [, role, rest = ""] = /^([\w-]+)([^]*)$/.exec(source) ?? [];
  const attributes = [...rest.matchAll(ROLE_ATTRIBUTE)];
  const isKnown = ([, name = ""]: string[]) => name === "name" || name === "description" || ROLE_STATES.includes(name);
  if (role && attributes.map(([whole]) => whole).join("") === rest && attributes.every(isKnown)) {
    const query: Query = { kind: "role", role, states: {} };
    for (const [, name, operator, value = "true", flag = ""] of attributes) {
      const quoted = unquote(value);
      const text = {
        text: quoted ?? value + flag,
        exact: operator === "=",
        ignoreCase: quoted !== undefined && flag === "i",
      };
      if (name === "name" || name === "description") query[name] = regExpIn(value + flag) ?? text;
      else
        Object.assign(query.states, {
          [name === "include-hidden" ? "includeHidden" : String(name)]:
            name === "level" ? Number(value) : value === "true",
        });
    }
    return query;
  }
  // An unquoted name may hold brackets.
  const [, name] = /^\[name=([^]*)\]$/.exec(rest) ?? [];
  if (!role || name === undefined || /^["']/.test(name))
    throw badArgument("a role selector", 'like role:button[name="Save"]', source);
  return { kind: "role", role, name: { text: name, exact: true }, states: {} };
}

function unquote(text: string): string | undefined {
  if (!/^("(\\[^]|[^"\\])*"|'(\\[^]|[^'\\])*')$/.test(text)) return undefined;
  try {
    return JSON.parse(text) as string;
  } catch {
    return text.slice(1, -1).replace(/\\([^])/g, "$1");
  }
}

/** `ignoreCase` is the dialect's way, which holds where `exact` is not given. */
export function patternOf(
  name: string,
  text: string | RegExp,
  exact: boolean | undefined,
  ignoreCase: boolean,
): Pattern {
  if (text instanceof RegExp) return { source: text.source, flags: text.flags };
  if (typeof text !== "string") throw badArgument(name, "a string or a RegExp", text);
  return { text, exact: Boolean(exact), ignoreCase: exact === undefined ? ignoreCase : !exact };
}

/** The steps of a locator that matches what either does, or what both do. */
export function combined(kind: "or" | "and", one: Step[], other: Step[]): Step[] {
  const start = one.findLastIndex((step) => step.kind === "frame") + 1;
  const [frames, left, right] = [one.slice(0, start), one.slice(start), other.slice(start)];
  if (JSON.stringify(frames) !== JSON.stringify(other.slice(0, start)) || right.some((step) => step.kind === "frame"))
    throw new TypeError(`${kind}() takes a locator in the same frame`);
  return [...frames, { kind, left: left as Query[], right: right as Query[] }];
}
