import { badArgument, expectBoolean, expectCount, expectDelay, expectOneOf, expectOptions } from "../core.js";
import type { Pattern, SnapshotRequest } from "./protocol.js";
import type { SnapshotOptions } from "./types.js";

const FLAGS = [
  "interactiveOnly",
  "includeActionMarks",
  "includeStableLocator",
  "frameRefs",
  "compact",
  "urls",
  "changes",
] as const;
/** Less would not hold one line and the note of what is folded. */
export const LEAST_TOKENS = 50;

/** The hub's `snapshot` call. `defaults` are options of the hub's that a caller may not know of. */
export function snapshotRequest(
  options: SnapshotOptions,
  defaults: Partial<SnapshotRequest>,
): { options: SnapshotRequest } {
  expectOptions("options", options);
  const { scope, maxResultLength, maxTokens, timeout, find } = options;
  const checked = { ...defaults };
  if (scope != null) checked.scope = expectOneOf("scope", scope, ["full_page", "only_within_viewport"]);
  if (maxResultLength != null) checked.maxResultLength = expectCount("maxResultLength", maxResultLength, 0);
  if (maxTokens != null) checked.maxTokens = expectCount("maxTokens", maxTokens, LEAST_TOKENS);
  if (timeout != null) checked.timeout = Math.max(Math.ceil(expectDelay("timeout", timeout)), 1000);
  if (find != null) checked.find = searchFor(find);
  for (const flag of FLAGS) if (options[flag] != null) checked[flag] = expectBoolean(flag, options[flag]);
  return { options: checked as SnapshotRequest };
}

export function searchFor(find: unknown): Pattern {
  if (find instanceof RegExp) return { source: find.source, flags: find.flags };
  if (typeof find !== "string" || find.trim() === "") throw badArgument("find", "some text or a RegExp", find);
  return {
    source: find
      .trim()
      .toWellFormed()
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/\s+/g, "\\s+"),
    flags: "i",
  };
}
