import type { EgoHost } from "../core.js";
import type {
  Failure,
  Profile,
  Snapshot,
  SnapshotRef,
  SpaceIdentity as TaskSpaceIdentity,
  TabRecord as Tab,
  TaskSpace,
} from "./protocol.js";

export type { Profile, Snapshot, SnapshotRef, Tab, TaskSpace, TaskSpaceIdentity };

/** These add to the guards of the user's config file. */
export interface GuardOptions {
  /** The only hosts that may be reached, as in `shop.example`, `*.shop.example` or `localhost:3000`. */
  allowHosts?: string[];
  /** What becomes of a request that is not GET, HEAD or OPTIONS. */
  writes?: "allow" | "ask" | "deny";
  /** URL patterns of the writes that always pass. */
  allowWrites?: string[];
}

export interface ConnectOptions extends GuardOptions {
  /** How long the browser may take to answer at first. 30,000 by default. */
  timeoutMs?: number;
  /** False keeps no console messages, errors or requests. */
  history?: boolean;
  /** Pages load in spite of a bad certificate. */
  ignoreHttpsErrors?: boolean;
  /** Sent to the endpoint that we connect to. */
  headers?: Record<string, string>;
}

export interface LaunchOptions extends Omit<ConnectOptions, "headers"> {
  /** As in `http://user:password@host:3128` or `socks5://host:1080`. */
  proxy?: string;
  /** A path, or a name on PATH. By default `EGO_NATIVE_CHROMIUM`, else the usual names. */
  executable?: string;
  /** True by default. */
  headless?: boolean;
  /** A folder that keeps cookies and storage. By default a temporary one. */
  profile?: string;
  /** More flags for the browser. */
  args?: string[];
}

export interface AttachOptions extends LaunchOptions, ConnectOptions {
  /** A running browser for the keeper to hold, in place of one that it launches. */
  connect?: string | number;
  /** Which keeper. `"default"` by default. */
  name?: string;
  /** A keeper that this call starts ends after this long without a client. 30 minutes by default. */
  idleMs?: number;
}

export interface SnapshotOptions {
  scope?: "full_page" | "only_within_viewport";
  interactiveOnly?: boolean;
  includeActionMarks?: boolean;
  includeStableLocator?: boolean;
  /** Also give refs to the nodes of cross-process frames. */
  frameRefs?: boolean;
  /** 0 means no limit. */
  maxResultLength?: number;
  /** The format with the fewest tokens. */
  compact?: boolean;
  /** With `compact`, shows the URLs of links. */
  urls?: boolean;
  /** Only the lines with this text, in any case, and what is around them. */
  find?: string | RegExp;
  /** Only what differs from the tab's last snapshot. */
  changes?: boolean;
  /** Folds parts of the page until the rest fits. */
  maxTokens?: number;
  /** In milliseconds. 15,000 by default. */
  timeout?: number;
}

/** A failure resolves too: look at `error` first. */
type Outcome<T> = Promise<(T & { error?: undefined; error_code?: undefined }) | (Failure & Partial<T>)>;
type Status = Promise<string | Failure>;

/** The `ego` object on stock Chromium. Its methods work without `this`. */
export interface ChromiumHost extends EgoHost, AsyncDisposable {
  sendCDPMessage(text: string): void;
  listTabs(): Outcome<{ tabs: Tab[] }>;
  createTab(url: string): Outcome<{ targetId: string }>;
  /** Rejects on failure. */
  snapshot(options?: SnapshotOptions): Promise<Snapshot>;
  listTaskSpaces(): Outcome<{ taskSpaces: TaskSpace[] }>;
  listProfiles(): Outcome<{ profiles: Profile[] }>;
  createTaskSpace(name: string, profileId?: string): Outcome<TaskSpaceIdentity>;
  useTaskSpace(id: number): number;
  claimTaskSpace(id: number, name?: string): Outcome<TaskSpaceIdentity>;
  /** The live view shows the reason. */
  handOffTaskSpace(reason?: string, givesView?: boolean): Status;
  takeOverTaskSpace(): Status;
  completeTaskSpace(): Status;
  closeTaskSpace(): Status;
  setAgentTaskState(text: string): Status;
  animationHighlightMouseToPosition(x: number, y: number): Status;
  getBrowserVersion(): Outcome<{ currentVersion: string; updateAvailable: false }>;
  /** Ends a launched browser; only lets go of any other. Calling it again is harmless. */
  close(): Promise<void>;
  /** Resolves with the reason once the host is gone. */
  readonly closed: Promise<string>;
  /** The browser's process, unless we only connected to it. */
  readonly pid: number | undefined;
}
