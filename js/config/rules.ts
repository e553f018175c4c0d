// The one spelling of a host or a URL pattern that the keeper compares.
import { badArgument } from "../core.js";
import { urlPattern } from "../url-match.js";
import type { Pattern } from "../host/protocol.js";

const HOST_RULE = /^(?:(?:https?|wss?):\/\/)?(\*\.)?(\[[\da-f:.]+\]|[^\s*/\\:@?#,;=[\]]+)(?::(\d{1,5}))?\/?$/i;

export function hostRuleOf(given: unknown): string {
  const text = typeof given === "string" ? given.trim() : "";
  if (/^file:\/*$/i.test(text)) return "file:";
  const [, wildcard = "", host = "", port] = HOST_RULE.exec(text) ?? [];
  const isPort = port === undefined || (Number(port) > 0 && Number(port) < 65_536);
  if (!URL.canParse(`http://${host}/`) || !host || !isPort)
    throw badArgument("an allowed host", "like shop.example, *.shop.example, localhost:3000 or file:", given);
  const { hostname } = new URL(`http://${host}/`);
  return wildcard + hostname.replace(/\.$/, "") + (port === undefined ? "" : `:${Number(port)}`);
}

/** A path alone stands for that path on any host. */
export function writeRuleOf(glob: unknown): { glob: string; pattern: Pattern } {
  if (typeof glob !== "string" || !/^(\/|\*|[a-z]+:\/\/)/.test(glob))
    throw badArgument("an allowed write", "a URL pattern like https://shop.example/search* or **/search", glob);
  const { source, flags } = urlPattern(glob.startsWith("/") ? `*://*${glob}` : glob);
  return { glob, pattern: { source, flags } };
}
