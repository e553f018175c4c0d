// The view's hold on one tab: its sessions, and calls into its frames.
import { FOLLOW_FRAMES, framesIn, worldIn } from "../cdp/frames.js";
import type { Protocol, ProtocolMapping } from "../cdp/protocol.js";
import { COPY_EVENTS, watchCopies } from "../injected/copy-watch.js";
import type { ViewLibrary } from "../injected/for-view.js";
import { ignore, type Link, type PageEvent } from "./link.js";

// The build bundles `for-view.ts`, and puts its text here.
declare const VIEW_LIBRARY: string;

type Commands = ProtocolMapping.Commands;

/** The browser tells of a challenge only to one who intercepts its request. The keeper lets each request go on. */
const CHALLENGES = { handleAuthRequests: true, patterns: [{ resourceType: "Document" as const }] };

export class Frame {
  readonly #link: Link;
  readonly #sessionId: string;
  readonly #contextId: number;

  constructor(link: Link, sessionId: string, contextId: number) {
    this.#link = link;
    this.#sessionId = sessionId;
    this.#contextId = contextId;
  }

  static async open(link: Link, sessionId: string, frameId: string): Promise<Frame> {
    const world = worldIn(frameId, "ego-native-view");
    const { executionContextId: contextId } = await link.send(sessionId, "Page.createIsolatedWorld", world);
    await link.send(sessionId, "Runtime.callFunctionOn", {
      functionDeclaration: VIEW_LIBRARY,
      executionContextId: contextId,
    });
    return new Frame(link, sessionId, contextId);
  }

  call<Name extends keyof ViewLibrary>(name: Name, ...args: Parameters<ViewLibrary[Name]>) {
    return this.#invoke<ReturnType<ViewLibrary[Name]>>(
      name,
      args.map((value) => ({ value })),
    );
  }

  async #handleOf(backendNodeId: number): Promise<Protocol.Runtime.CallArgument> {
    const node = { backendNodeId, executionContextId: this.#contextId };
    return { objectId: (await this.#link.send(this.#sessionId, "DOM.resolveNode", node)).object.objectId };
  }

  async callOnNode<Name extends "setFiles" | "wantedFiles">(name: Name, backendNodeId: number, ...args: unknown[]) {
    const given = [await this.#handleOf(backendNodeId), ...args.map((value) => ({ value }))];
    return this.#invoke<ReturnType<ViewLibrary[Name]>>(name, given);
  }

  /** Lets the library see into the closed shadow root that has the focus. Returns whether there was one. */
  async revealFocus(): Promise<boolean> {
    const asked = { expression: "egoNative.focusedHost()", contextId: this.#contextId };
    const { objectId } = (await this.#link.send(this.#sessionId, "Runtime.evaluate", asked)).result;
    const described = objectId && (await this.#link.send(this.#sessionId, "DOM.describeNode", { objectId }));
    const root = described
      ? described.node.shadowRoots?.find(({ shadowRootType }) => shadowRootType === "closed")
      : undefined;
    if (root) await this.#invoke("noteShadowNodes", [await this.#handleOf(root.backendNodeId)]);
    return root !== undefined;
  }

  async #invoke<T>(name: keyof ViewLibrary, args: Protocol.Runtime.CallArgument[]): Promise<T> {
    const { result, exceptionDetails } = await this.#link.send(this.#sessionId, "Runtime.callFunctionOn", {
      functionDeclaration: `(...args) => egoNative.${name}(...args)`,
      executionContextId: this.#contextId,
      arguments: args,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error("The page has changed meanwhile.");
    return result.value;
  }
}

export class TabSession {
  readonly link: Link;
  readonly targetId: string;
  readonly sessionId: string;
  readonly hasControl: boolean;
  /** The tab's own, and those of its frames in other processes. */
  readonly #sessions = new Set<string>();

  constructor(link: Link, targetId: string, sessionId: string, hasControl: boolean) {
    this.link = link;
    this.targetId = targetId;
    this.sessionId = sessionId;
    this.hasControl = hasControl;
    this.#adopt(sessionId);
    if (hasControl) this.send("Fetch.enable", CHALLENGES).catch(ignore);
  }

  send<Method extends keyof Commands>(method: Method, params?: Commands[Method]["paramsType"][0]) {
    return this.link.send(this.sessionId, method, params);
  }

  owns({ sessionId }: PageEvent): boolean {
    return this.#sessions.has(sessionId ?? "");
  }

  follow({ method, params }: PageEvent): void {
    if (method === "Target.attachedToTarget") this.#adopt(params.sessionId);
    else if (method === "Target.detachedFromTarget") this.#sessions.delete(params.sessionId);
  }

  async focusedFrame(): Promise<Frame | undefined> {
    for (const sessionId of this.#sessions) {
      const listed = await this.link.send(sessionId, "Page.getFrameTree").catch(ignore);
      for (const { id: frameId } of listed ? framesIn(listed.frameTree) : []) {
        const frame = await Frame.open(this.link, sessionId, frameId).catch(ignore);
        if (await frame?.call("holdsFocus").catch(ignore)) return frame;
      }
    }
    return undefined;
  }

  /** Whatever the view has turned on in the tab ends with its session. */
  detach(): void {
    this.link.send(undefined, "Target.detachFromTarget", { sessionId: this.sessionId }).catch(ignore);
  }

  #adopt(sessionId: string): void {
    const { link } = this;
    this.#sessions.add(sessionId);
    link.send(sessionId, "Page.enable").catch(ignore);
    if (!this.hasControl) return;
    link.send(sessionId, "Target.setAutoAttach", FOLLOW_FRAMES).catch(ignore);
    link.send(sessionId, "Page.setInterceptFileChooserDialog", { enabled: true }).catch(ignore);
    const source = `(${watchCopies})(${JSON.stringify(COPY_EVENTS)})`;
    link.send(sessionId, "Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true }).catch(ignore);
  }
}
