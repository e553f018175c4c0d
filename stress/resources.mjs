// What a process holds, from Linux's /proc.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";

export function statusOf(pid, field) {
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
}

export function resourcesOf(pid) {
  const [MB, descriptors] = [Math.round(statusOf(pid, "VmRSS") / 1024), readdirSync(`/proc/${pid}/fd`).length];
  return { MB, descriptors, threads: statusOf(pid, "Threads") };
}

/** A page counts the sessions that planted this, since a session's scripts go when it detaches. */
export const SESSION_COUNTER = { source: "globalThis.sessions = (globalThis.sessions ?? 0) + 1" };

/** Compares the peak of the last quarter with that of the second. The first is for warming up. */
export function expectFlat(who, samples) {
  const peak = (quarter, figure) =>
    Math.max(...samples.filter((_, at) => Math.floor((4 * at) / samples.length) === quarter).map((all) => all[figure]));
  const changes = Object.keys(samples[0]).map((figure) => {
    const [early, late] = [peak(1, figure), peak(3, figure)];
    assert.ok(late <= early * (figure === "MB" ? 1.1 : 1), `${who}: ${figure} grew from ${early} to ${late}`);
    return `${figure} ${early} → ${late}`;
  });
  return `${who}: ${changes.join(", ")}`;
}
