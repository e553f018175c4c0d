// The guards that the config files and a caller's options ask for. A request must pass all of them, so none can loosen another.
import { badArgument, expectOneOf } from "../core.js";
import type { GuardOptions } from "../host/types.js";
import { type Configs, readConfigs } from "./config-file.js";
import { hostRuleOf, writeRuleOf } from "./rules.js";

export type Guard =
  | { guard: "hosts"; allow: string[] }
  | { guard: "writes"; mode: "ask" | "deny"; allow: ReturnType<typeof writeRuleOf>[] };

function listOf(name: string, given: unknown): unknown[] {
  if (!Array.isArray(given)) throw badArgument(name, "an array of strings", given);
  return given;
}

function guardsOf({ allowHosts, writes, allowWrites }: GuardOptions, usualWrites: string[] = []): Guard[] {
  const guards: Guard[] = [];
  if (allowHosts != null) guards.push({ guard: "hosts", allow: listOf("allowHosts", allowHosts).map(hostRuleOf) });
  const mode = expectOneOf("writes", writes ?? "allow", ["allow", "ask", "deny"] as const);
  if (mode !== "allow")
    guards.push({ guard: "writes", mode, allow: listOf("allowWrites", allowWrites ?? usualWrites).map(writeRuleOf) });
  return guards;
}

export function guardsFor(options: GuardOptions, { user, chosen }: Configs = readConfigs()): Guard[] {
  const all = [
    ...guardsOf(user),
    ...guardsOf(chosen, user.allowWrites),
    ...guardsOf(options, chosen.allowWrites ?? user.allowWrites),
  ];
  return [...new Map(all.map((guard) => [JSON.stringify(guard), guard])).values()];
}

/** In the words of `Ready.guards`. */
export function describeGuard(guard: Guard): string {
  if (guard.guard === "hosts") return guard.allow.length > 0 ? `only the hosts ${guard.allow.join(", ")}` : "no hosts";
  return `writes ${guard.mode}${guard.allow.length > 0 ? `, but for ${guard.allow.map(({ glob }) => glob).join(", ")}` : ""}`;
}
