import { badArgument } from "./core.js";

/** In a glob, `*` stays within a path segment, `**` does not, and `{a,b}` is either. */
export function urlPattern(pattern: unknown): RegExp {
  if (pattern instanceof RegExp) return pattern;
  if (typeof pattern !== "string") throw badArgument("the URL", "a glob, a RegExp or a function", pattern);
  const exact = [pattern, URL.canParse(pattern) ? new URL(pattern).href : pattern].map((url) =>
    url.replace(/[^\w/]/g, "\\$&"),
  );
  return new RegExp(
    `^(?:${[pattern.replace(/(?<=\/)\*{2,}\/|\*{2,}|\{[^{}]*,[^{}]*\}|[^\w/]/g, translate), ...exact].join("|")})$`,
  );
}

export function urlMatcher(pattern: unknown): (url: string) => boolean {
  const expression = urlPattern(pattern);
  return (url) => url.search(expression) >= 0;
}

function translate(token: string): string {
  if (/^\*+\/$/.test(token)) return "(?:.*/)?";
  if (token.startsWith("*")) return token.length > 1 ? ".*" : "[^/]*";
  if (token.length === 1) return `\\${token}`;
  const choices = token.slice(1, -1).split(",");
  return `(?:${choices.map((choice) => choice.replace(/\*{2,}|[^\w/]/g, translate)).join("|")})`;
}
