import { badArgument } from "../../core.js";

/** In a glob, `*` stays within a path segment, `**` does not, and `{a,b}` is either. */
export function urlMatcher(pattern: unknown): (url: string) => boolean {
  if (pattern instanceof RegExp) return (url) => url.search(pattern) >= 0;
  if (typeof pattern !== "string") throw badArgument("the URL to wait for", "a glob, a RegExp or a function", pattern);
  const glob = new RegExp(`^${pattern.replace(/\*{2,}|\{[^{}]*,[^{}]*\}|[^\w/]/g, translate)}$`);
  const normalized = URL.canParse(pattern) ? new URL(pattern).href : pattern;
  return (url) => url === pattern || url === normalized || glob.test(url);
}

function translate(token: string): string {
  if (token.startsWith("*")) return token.length > 1 ? ".*" : "[^/]*";
  if (token.length === 1) return `\\${token}`;
  const choices = token.slice(1, -1).split(",");
  return `(?:${choices.map((choice) => choice.replace(/\*{2,}|[^\w/]/g, translate)).join("|")})`;
}
