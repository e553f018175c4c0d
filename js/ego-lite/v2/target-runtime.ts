// A browser runtime with a session and an event buffer for each target.
import { type CdpEvent, type CdpResponse, type EgoHost, type EventLimits, type HostFailure } from "../../core.js";
import { buildError as defaultBuildError, DEFAULT_TIMEOUT_MS, drainLane, expectFunction } from "../../core.js";
import { expectLimits, expectOptions, expectString } from "../../core.js";
import { isBrowserCommand, isFailure, isObject, isSessionGone } from "../../core.js";
import { Channel, contain } from "./channel.js";
import { isBlockedByDialogs, PageDialogOpenedError } from "./dialog-error.js";
import { type ChooserOptions, type FileChooserInterception, Interception } from "./file-chooser.js";
import { TargetSessions } from "./sessions.js";

type Params = Record<string, unknown>;

export interface TargetRuntimeOptions extends EventLimits {
  state?(): {
    preferredTargetId?: string | null;
    cdpOverride?: ((method: string, params?: Params, sessionId?: string, timeoutMs?: number) => unknown) | null;
  };
  /** `globalThis.ego` by default, read at every use. */
  host?(): EgoHost | undefined;
  buildError?(failure: HostFailure, call?: string): Error;
}

interface RefMap {
  clear(): unknown;
  addWithFrame(ref: string, nodeId: unknown, role: unknown, name: unknown, nth: undefined, frameId: unknown): unknown;
}

const BROWSER_EVENTS = ["Target.*", "Browser.*"];

/** Every function works when destructured. The limits hold for each target's events apart. */
export function createTargetRuntime(options: TargetRuntimeOptions = {}) {
  expectOptions("options", options);
  expectLimits(options);
  const ownState: ReturnType<NonNullable<TargetRuntimeOptions["state"]>> = {};
  const { state = () => ownState, host = () => (globalThis as { ego?: EgoHost }).ego } = options;
  const buildError: NonNullable<TargetRuntimeOptions["buildError"]> = options.buildError ?? defaultBuildError;
  const channel = new Channel({ ...options, host: browserEgo, buildError });
  const { targets, router } = channel;
  const sessions = new TargetSessions(channel, { state, listTabs });
  const subscriptions = new Set<() => void>();

  function browserEgo(): EgoHost {
    const ego = host();
    if (!ego) throw new Error("browser runtime is not available");
    return ego;
  }

  async function listTabs(): Promise<unknown> {
    let listed: unknown;
    try {
      listed = await browserEgo().listTabs();
    } catch (error) {
      throw buildError(error as HostFailure, "listTabs");
    }
    if (isFailure(listed)) throw buildError(listed, "listTabs");
    return listed;
  }

  function attachmentOf(sessionId: string | null | undefined) {
    return (sessionId ? targets.ofSession(sessionId) : sessions.current())?.attachment;
  }

  async function sendAndFollow(method: string, params: Params, sessionId: string | undefined, timeoutMs: number) {
    const attachment = targets.ofSession(sessionId)?.attachment;
    if (attachment?.dialog && isBlockedByDialogs(method))
      throw new PageDialogOpenedError(method, attachment.sessionId, attachment.dialog);
    const response = await channel.send({ method, params, sessionId, timeoutMs });
    if (method === "Target.attachToTarget" && response.result?.sessionId) {
      targets.attach(String(params.targetId), response.result.sessionId);
    } else if (method === "Target.detachFromTarget") {
      const target = targets.ofSession(String(params.sessionId));
      if (target) targets.detach(target);
    } else if (attachment && (method === "Network.enable" || method === "Network.disable")) {
      attachment.hasNetworkEvents = method === "Network.enable";
    }
    return response;
  }

  async function browserCdp(method: string, params: object = {}, sessionId?: string, timeoutMs = DEFAULT_TIMEOUT_MS) {
    const { cdpOverride } = state();
    if (cdpOverride) return cdpOverride(method, params as Params, sessionId, timeoutMs) as CdpResponse;
    const send = (session?: string) => sendAndFollow(method, params as Params, session, timeoutMs);
    if (sessionId !== undefined || isBrowserCommand(method)) return send(sessionId);
    const attached = await sessions.ensure();
    const target = targets.ofSession(attached);
    try {
      return await send(attached);
    } catch (error) {
      if (!isSessionGone(error)) throw error;
      if (target) targets.detach(target);
      return send(await sessions.ensure(target && targets.find(target.id)?.id));
    }
  }

  function invalidateSession(targetId?: string): void {
    for (const target of targets.all()) if (!targetId || target.id === targetId) targets.remove(target);
    if (targetId) return;
    drainLane(router.buffer);
    channel.refusals.forget();
  }

  function drainPageEvents(sessionId: string | undefined): CdpEvent[] {
    return sessionId ? drainLane(router.buffer, sessionId) : [];
  }

  return {
    browserEgo,
    browserCdp,
    invalidateSession,
    drainPageEvents,
    isBrowserRuntime: () => typeof host()?.sendCDPMessage === "function",
    ensureSession: (targetId?: string) => sessions.ensure(targetId),
    releaseRuntimeCallbacks: (ego?: object) => channel.release(ego as EgoHost | undefined),
    isNetworkDomainEnabled: (sessionId?: string) => Boolean(sessionId && attachmentOf(sessionId)?.hasNetworkEvents),
    setPreferredTarget: (targetId?: string | null) => void (state().preferredTargetId = targetId || null),
    clearPreferredTarget: () => void (state().preferredTargetId = null),

    /** The events of no target, then those of one. */
    drainBrowserEvents(sessionId?: string): CdpEvent[] {
      return drainLane(router.buffer).concat(drainPageEvents(attachmentOf(sessionId)?.sessionId));
    },

    pendingDialog(sessionId?: string | null): Record<string, unknown> | null {
      const dialog = attachmentOf(sessionId)?.dialog;
      return dialog ? { ...dialog } : null;
    },

    async ensureFrameSessions(pageId: string): Promise<Map<string, string>> {
      if (!expectString("targetId", pageId)) throw new TypeError("targetId must not be empty");
      const pageSession = await sessions.ensure(pageId);
      const [listed, framed] = await Promise.all([
        browserCdp("Target.getTargets"),
        browserCdp("Page.getFrameTree", {}, pageSession),
      ]);
      return sessions.ensureForFrames(
        pageId,
        (listed?.result ?? listed)?.targetInfos ?? [],
        (framed?.result ?? framed)?.frameTree,
      );
    },

    /** Hears the Target and Browser domains. Returns the function that unsubscribes. */
    subscribeBrowserEvents(listener: (event: CdpEvent) => unknown): () => void {
      expectFunction("listener", listener);
      const stop = router.subscribe({ method: BROWSER_EVENTS }, (event) =>
        contain("a listener", () => listener(event)),
      );
      subscriptions.add(stop);
      return () => void (subscriptions.delete(stop) && stop());
    },

    prepareFileChooser(sessionId: string, chooserOptions: ChooserOptions): FileChooserInterception {
      const attachment = targets.ofSession(sessionId)?.attachment;
      if (!attachment) throw new Error("a file chooser needs the session of a page");
      if (attachment.chooser?.isOver === false) throw new Error("this Page is already waiting for a file chooser");
      const tab = {
        send: (method: string, params: object) => channel.send({ method, params, sessionId }),
        hasDialog: () => attachment.dialog !== undefined,
      };
      attachment.chooser = new Interception(tab, chooserOptions);
      return attachment.chooser;
    },

    disposeBrowserRuntime(ego?: object): void {
      channel.release(ego as EgoHost | undefined);
      channel.rejectAll(new Error("the browser runtime was disposed"));
      for (const stop of subscriptions) stop();
      subscriptions.clear();
      invalidateSession();
    },

    browserSnapshotRefsToRefMap(refMap: RefMap, refs?: readonly unknown[] | null): void {
      refMap.clear();
      for (const ref of refs ?? []) {
        if (!isObject(ref) || ref.backendNodeId == null) continue;
        const { refId, backendNodeId, role, name, frameId } = ref;
        refMap.addWithFrame(String(refId ?? backendNodeId), backendNodeId, role, name, undefined, frameId);
      }
    },
  };
}
