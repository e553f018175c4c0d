// Where the page's scripts have spent their time during a command's actions.
import type { Operation } from "../cdp/operation.js";
import type { Protocol } from "../cdp/protocol.js";
import type { Page } from "../engine/page.js";
import { describePlace, Scripts, type StackFrame } from "./scripts.js";

const LEAST_MS = 50;
const MOST_SPOTS = 2;

const profiled = new WeakSet<Page>();

export async function beginProfile(page: Page, operation: Operation): Promise<void> {
  if (profiled.has(page)) return;
  profiled.add(page);
  await page.session.send("Profiler.enable", undefined as never, operation);
  await page.session.send("Profiler.start", undefined as never, operation);
}

/** Each function that has a place, with its callers, and the samples of itself and of the browser's functions that it calls. */
function spotsIn({ nodes }: Protocol.Profiler.Profile): { frames: StackFrame[]; samples: number }[] {
  const parents = new Map(nodes.flatMap((node) => (node.children ?? []).map((child) => [child, node] as const)));
  const spots = new Map<string, { frames: StackFrame[]; samples: number }>();
  for (const node of nodes.filter(({ hitCount }) => hitCount)) {
    const frames: StackFrame[] = [];
    for (let at: typeof node | undefined = node; at; at = parents.get(at.id))
      if (at.callFrame.url) frames.push(at.callFrame);
    const key = JSON.stringify(frames[0]);
    if (key) spots.set(key, { frames, samples: (spots.get(key)?.samples ?? 0) + (node.hitCount ?? 0) });
  }
  return [...spots.values()].toSorted((one, other) => other.samples - one.samples);
}

/** Undefined if no profile was begun. */
export async function endProfile(page: Page, operation: Operation): Promise<string[] | undefined> {
  if (!profiled.delete(page)) return undefined;
  const { profile } = await page.session.send("Profiler.stop", undefined as never, operation);
  page.session.tell("Profiler.disable", undefined as never);
  const msOfSample = (profile.endTime - profile.startTime) / 1000 / (profile.samples?.length ?? Infinity);
  const spots = spotsIn(profile).filter(({ samples }) => samples * msOfSample >= LEAST_MS);
  return Scripts.during(page, page.session, operation, async (scripts) => {
    const lines: string[] = [];
    for (const { frames, samples } of spots.slice(0, MOST_SPOTS)) {
      const place = await scripts.ownPlaceIn(frames);
      if (place)
        lines.push(`about ${Math.round(samples * msOfSample)} ms are spent in the function at ${describePlace(place)}`);
    }
    return lines;
  });
}
