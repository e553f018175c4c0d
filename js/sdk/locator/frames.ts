// Reaches into frames, also those that another process draws.
import { isBrowserRefusal, type Loose } from "../../core.js";
import { runtime } from "../host.js";
import type { Handle, Handles } from "../remote.js";
import { Session } from "../session.js";

const sessions = new Map<string, Promise<string>>();

export async function frameSession(page: Session, frameId: string): Promise<Session> {
  let attached = sessions.get(frameId);
  if (!attached) sessions.set(frameId, (attached = attach(frameId)));
  return new Session(await attached, frameId, page.deadline);
}

async function attach(frameId: string): Promise<string> {
  const forget = () => {
    sessions.delete(frameId);
    unsubscribe();
  };
  const unsubscribe = runtime.subscribeBrowserEvent("Target.detachedFromTarget", undefined, ({ params }) => {
    if (params.targetId === frameId) forget();
  });
  try {
    return (await runtime.browserCdp("Target.attachToTarget", { targetId: frameId, flatten: true })).result.sessionId;
  } catch (error) {
    forget();
    throw error;
  }
}

/** The element that holds the frame of the first of `elements`, as a list of one. */
export async function frameOwner(page: Session, elements: Handle, handles: Handles): Promise<Handle> {
  const root = await elements.derive(([element]: Element[]) => element?.ownerDocument.documentElement);
  const { frameId } = (await root.session.send("DOM.describeNode", { objectId: root.objectId })).node;
  const ownerIn = async (session: Session) => {
    const found = await session.send("DOM.getFrameOwner", { frameId }).catch(unlessRefused);
    return found && (await handles.node(session, found.backendNodeId)).derive((owner: Element) => [owner]);
  };
  let owner: Handle | undefined = (await ownerIn(elements.session)) ?? (await ownerIn(page));
  if (owner) return owner;
  const targets: Loose[] = (await runtime.browserCdp("Target.getTargets")).result.targetInfos;
  for (const { targetId } of targets.filter((target) => target.type === "iframe")) {
    owner ??= await ownerIn(await frameSession(page, targetId));
  }
  if (!owner) throw new Error("the element's frame is no longer part of the page");
  return owner;
}

export function unlessRefused(error: unknown): undefined {
  if (!isBrowserRefusal(error)) throw error;
  return undefined;
}
