// How a session follows frames and opens a world in one, for the engine and the live view alike.
import type { Protocol } from "./protocol.js";

/** For `Target.setAutoAttach`: the frames that another process draws. */
export const FOLLOW_FRAMES = {
  autoAttach: true,
  waitForDebuggerOnStart: false,
  flatten: true,
  filter: [{ type: "iframe" }],
};

/** Parents first. */
export function framesIn({ frame, childFrames = [] }: Protocol.Page.FrameTree): Protocol.Page.Frame[] {
  return [frame, ...childFrames.flatMap(framesIn)];
}

/** For `Page.createIsolatedWorld`. Each frame has a world of its own, by the name that the hub uses too. */
export function worldIn(frameId: string, name: string): Protocol.Page.CreateIsolatedWorldRequest {
  return { frameId, worldName: `${name}-${frameId}` };
}
