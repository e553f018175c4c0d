// A page as text: the hub's snapshot of it or of a part.
import type { Operation } from "../cdp/operation.js";
import { snapshotRequest } from "../host/snapshot-options.js";
import type { SnapshotRequest } from "../host/protocol.js";
import type { Snapshot, SnapshotOptions } from "../host/types.js";
import { unlessUnreachable } from "./frames.js";
import { act, type Check, passOn, type Subject } from "./locator/act.js";
import type { Page } from "./page.js";

/** Options of the hub's that are not a script's to give. */
export type Extras = Partial<Pick<SnapshotRequest, "root" | "linkLocators" | "omitRefs" | "keepsBaseline">>;

export async function snapshot(
  page: Page,
  options: SnapshotOptions,
  extras: Extras,
  operation: Operation,
): Promise<Snapshot> {
  const { browser, targetId } = page;
  if (browser.hub) {
    const request = snapshotRequest(
      { ...options, timeout: operation.left },
      { ...extras, lastingRefs: true, frameRefs: true },
    );
    return browser.hub.ask("snapshot", { target: targetId, ...request });
  }
  for (const name of ["compact", "find", "changes", "maxTokens"] as const)
    if (options[name]) browser.needHub(`a snapshot's ${name}`);
  if (extras.root) browser.needHub("a snapshot of one element");
  // Another host reads only its active tab.
  await browser.session.send("Target.activateTarget", { targetId }, operation);
  const defaults = { scope: "full_page", includeActionMarks: true, includeStableLocator: true, frameRefs: true };
  return operation.race(browser.ask("snapshot", { ...defaults, ...options }));
}

/** The element, or the folded part, that a locator names. */
export async function rootOf(subject: Subject, verb: string): Promise<Extras["root"]> {
  const place: Check<Extras["root"]> = ({ world, serial }) => passOn({ frame: world.frame.id, serial });
  return (await findFold(subject)) ?? act(subject, verb, place, passOn);
}

export async function snapshotOfPart(subject: Subject, options: SnapshotOptions): Promise<string> {
  const root = await rootOf(subject, "take a snapshot of");
  return (await snapshot(subject.page, options, { root, omitRefs: true }, subject.operation)).content;
}

/** The part that a budget has folded, if the locator is its ref. */
async function findFold({ page, chain, operation }: Subject): Promise<Extras["root"]> {
  const [step, second] = chain.steps;
  if (step?.kind !== "ref" || second) return undefined;
  return page.read(operation, async (bounded) => {
    for (const frame of [page.frames.top, ...(await page.frames.children(bounded))]) {
      const world = await frame.world(bounded).catch(unlessUnreachable);
      if (await world?.call(bounded, "hasFold", step.number)) return { frame: frame.id, serial: -step.number };
    }
    return undefined;
  });
}
