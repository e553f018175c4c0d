// Gives each target a session when one is asked for.
import type { Protocol } from "../../cdp/protocol.js";
import { type EgoHost, FRESH_FOR_MS, pickTarget, type RuntimeState } from "../../core.js";
import type { Channel } from "./channel.js";
import type { Target } from "./targets.js";

interface Context {
  state(): RuntimeState;
  listTabs(): ReturnType<EgoHost["listTabs"]>;
}

export class TargetSessions {
  readonly #channel: Channel;
  readonly #context: Context;
  #lastTargetId: string | undefined;

  constructor(channel: Channel, context: Context) {
    this.#channel = channel;
    this.#context = context;
  }

  /** The target of a call that names none. */
  current(): Target | undefined {
    return this.#channel.targets.find(this.#context.state().preferredTargetId || this.#lastTargetId);
  }

  async ensure(targetId?: string): Promise<string> {
    const { targets } = this.#channel;
    const known = (targetId ? targets.find(targetId) : this.current())?.attachment;
    if (known && Date.now() - known.checkedAt < FRESH_FOR_MS) return known.sessionId;
    const id = targetId || pickTarget(await this.#context.listTabs(), this.#context.state().preferredTargetId);
    const target = targets.obtain(id);
    // A frame must not become the page of later calls.
    if (!target.parentId) this.#lastTargetId = id;
    return (target.attaching ??= this.#attach(target).finally(() => (target.attaching = undefined)));
  }

  /** The session of each frame under a page, by frame id. */
  async ensureForFrames(pageId: string, infos: Protocol.Target.TargetInfo[], tree?: Protocol.Page.FrameTree) {
    const { targets } = this.#channel;
    const sessions = new Map<string, string>();
    const pageSession = await this.ensure(pageId);
    const addLocal = ({ childFrames = [] }: Protocol.Page.FrameTree) => {
      for (const child of childFrames) {
        sessions.set(child.frame.id, pageSession);
        addLocal(child);
      }
    };
    const addRemote = async (parentId: string) => {
      const ids = infos
        .filter((info) => info.type === "iframe" && info.parentId === parentId)
        .map((info) => info.targetId);
      for (const known of targets.childrenOf(targets.obtain(parentId)))
        if (!ids.includes(known.id)) targets.remove(known);
      for (const id of ids) {
        targets.obtain(id).parentId = parentId;
        sessions.set(id, await this.ensure(id));
        await addRemote(id);
      }
    };
    if (tree) addLocal(tree);
    await addRemote(pageId);
    return sessions;
  }

  async #attach(target: Target): Promise<string> {
    const channel = this.#channel;
    let { attachment } = target;
    if (!attachment) {
      const params = { targetId: target.id, flatten: true };
      const response = await channel.send({ method: "Target.attachToTarget", params });
      const sessionId: string | undefined = response.result?.sessionId ?? response.sessionId;
      if (!sessionId) throw new Error(`the browser gave no session for target ${target.id}`);
      attachment = channel.targets.attach(target.id, sessionId);
    }
    // Most commands work without it, and the next check tries again.
    attachment.hasPageEvents ||= await channel.send({ method: "Page.enable", sessionId: attachment.sessionId }).then(
      () => true,
      () => false,
    );
    attachment.checkedAt = Date.now();
    return attachment.sessionId;
  }
}
