import { isObject } from "../arguments.js";
import { isFailure } from "./errors.js";
import type { Command } from "./requests.js";
import type { CdpEvent, CdpResponse, EgoHost, HostFailure, Loose, RuntimeState } from "./types.js";

export const FRESH_FOR_MS = 2000;

interface TabList {
  tabs?: { targetId: string; active?: boolean }[];
  targetInfos?: TabList["tabs"];
}

/** The tab for a command that names none, of those that the host has `listed`. */
export function pickTarget(listed: TabList | undefined, preferredId: string | null | undefined): string {
  const tabs = listed?.tabs ?? listed?.targetInfos ?? [];
  const preferred = preferredId ? tabs.find((tab) => tab.targetId === preferredId) : undefined;
  const chosen = preferred ?? tabs.find((tab) => tab.active) ?? tabs.at(-1);
  if (!chosen) throw new Error("no active tab to attach session");
  return chosen.targetId;
}

export interface SessionContext {
  state(): RuntimeState;
  host(): EgoHost;
  send(command: Command): Promise<CdpResponse>;
  buildError(failure: HostFailure): Error;
  /** Fails what waits on a session that can no longer answer. */
  lose(sessionId: string, cause: "detached" | "crashed"): void;
}

/** Keeps one page session alive, and knows each session's open dialog. */
export class Sessions {
  static readonly methods = [
    "Target.detachedFromTarget",
    "Target.targetDestroyed",
    "Target.targetCrashed",
    "Inspector.targetCrashed",
    "Page.javascriptDialogOpening",
    "Page.javascriptDialogClosed",
  ];

  /** The SDK sets this, so that a tab has one session whoever asks for it. */
  attacher: ((targetId: string) => Promise<string>) | undefined;
  readonly #context: SessionContext;
  readonly #dialogs = new Map<unknown, object>();
  readonly #pageEnabled = new Set<unknown>();

  constructor(context: SessionContext) {
    this.#context = context;
  }

  follow(event: CdpEvent): void {
    const state = this.#context.state();
    const params: Loose = isObject(event.params) ? event.params : {};
    const targetId = params.targetId || params.targetInfo?.targetId;
    const isCurrent = Boolean(targetId) && targetId === state.sessionTargetId;
    const current = isCurrent ? state.sessionId : undefined;
    const dialogOwner = event.sessionId || state.sessionId;
    switch (event.method) {
      case "Page.javascriptDialogOpening":
        if (dialogOwner) this.#dialogs.set(dialogOwner, { ...params });
        break;
      case "Page.javascriptDialogClosed":
        this.#dialogs.delete(dialogOwner);
        break;
      case "Target.targetCrashed":
        if (current) this.#context.lose(current, "crashed");
        break;
      case "Inspector.targetCrashed":
        if (event.sessionId) this.#context.lose(event.sessionId, "crashed");
        break;
      default: {
        const lost = params.sessionId || current;
        this.#forget(params.sessionId || event.sessionId);
        if (isCurrent) this.invalidate();
        if (lost) this.#context.lose(lost, "detached");
      }
    }
  }

  dialog(sessionId = this.#context.state().sessionId): Loose {
    const dialog = this.#dialogs.get(sessionId);
    return dialog ? { ...dialog } : null;
  }

  invalidate(): void {
    const state = this.#context.state();
    // The SDK goes on using its session, whose dialog is then still open.
    if (!this.attacher) this.#forget(state.sessionId);
    state.sessionId = null;
    state.sessionTargetId = null;
    state.sessionAt = 0;
  }

  async ensure(): Promise<string> {
    const state = this.#context.state();
    if (state.sessionId && Date.now() - (state.sessionAt ?? 0) < FRESH_FOR_MS) return state.sessionId;
    return (state.sessionInflight ??= this.#attach().finally(() => {
      this.#context.state().sessionInflight = null;
    }));
  }

  async #attach(): Promise<string> {
    const { state, send } = this.#context;
    const targetId = await this.#pickTarget();
    let sessionId = state().sessionTargetId === targetId ? state().sessionId : undefined;
    if (!sessionId && this.attacher) {
      sessionId = await this.attacher(targetId);
      this.#pageEnabled.add(sessionId);
      Object.assign(state(), { sessionId, sessionTargetId: targetId });
    } else if (!sessionId) {
      const response = await send({ method: "Target.attachToTarget", params: { targetId, flatten: true } });
      sessionId = (response.result?.sessionId ?? response.sessionId) as string;
      Object.assign(state(), { sessionId, sessionTargetId: targetId });
    }
    if (!this.#pageEnabled.has(sessionId)) {
      try {
        await send({ method: "Page.enable", sessionId });
        this.#pageEnabled.add(sessionId);
      } catch {
        // Most commands work without it, and the next refresh tries again.
      }
    }
    state().sessionAt = Date.now();
    return sessionId;
  }

  async #pickTarget(): Promise<string> {
    const listed = await this.#context.host().listTabs();
    if (isFailure(listed)) throw this.#context.buildError(listed);
    return pickTarget(listed, this.#context.state().preferredTargetId);
  }

  #forget(sessionId: unknown): void {
    this.#dialogs.delete(sessionId);
    this.#pageEnabled.delete(sessionId);
  }
}
