import { expectOptions } from "../../core.js";
import type { Snapshot, SnapshotOptions, SnapshotRef } from "../../host/types.js";
import { askHost, state } from "../host.js";
import { prepared } from "../session.js";

/** The framed refs of the latest snapshot, and the tab that they are from. */
let framed: { targetId: unknown; refs: SnapshotRef[] } | undefined;

export async function snapshotRaw(options: SnapshotOptions = {}): Promise<Snapshot> {
  expectOptions("options", options);
  await prepared();
  const defaults = { scope: "full_page", includeActionMarks: true, includeStableLocator: true, frameRefs: true };
  const taken: Snapshot = await askHost("snapshot", { ...defaults, ...options });
  framed = { targetId: state().sessionTargetId, refs: taken.refs?.filter((ref) => ref.frameId) ?? [] };
  return taken;
}

export async function snapshot(options?: SnapshotOptions): Promise<string> {
  return (await snapshotRaw(options)).content;
}

/** A ref may come from an earlier process, so an unknown one is looked up in a new snapshot. */
export async function framedRef(targetId: string, refId: number): Promise<SnapshotRef | undefined> {
  const isIt = (ref: SnapshotRef) => ref.refId === refId;
  const known = framed?.targetId === targetId ? framed.refs.find(isIt) : undefined;
  return known ?? (await snapshotRaw({ interactiveOnly: true })).refs.find(isIt);
}
