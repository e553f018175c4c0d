// Generated from src/host/protocol by `UPDATE=1 cargo test --no-default-features`.
import type { Protocol } from "../cdp/protocol.js";

export interface Calls {
  /** A standby waits for its script, and wants no events until `wake`. */
  sleep: { arguments: object; reply: null };
  wake: { arguments: object; reply: null };
  /** A standby has done a step, and is a new client from now on. Null if it has to join again for that. */
  renew: { arguments: object; reply: Ready | null };
  /** The active tab of the space that was used last, if an agent has it and is at work in it. */
  latestTab: { arguments: object; reply: TargetId | null };
  /** Returns once the keeper's saved work is up to date. */
  save: { arguments: object; reply: null };
  /** This client is a command, or works for the one in that process. So its default space is its caller's. */
  beginCommand: { arguments: { onBehalfOf?: number | null }; reply: null };
  /** The name of the space in which this client works if it names none. */
  defaultSpace: { arguments: object; reply: string };
  /** A script has selected this space. Whoever has started it asks for that by `key`. */
  noteSelection: { arguments: { key: string; space: number }; reply: null };
  /** The name of that space. */
  takeSelection: { arguments: { key: string }; reply: string | null };
  /** From now on, this client is stopped if it sleeps through a person's time in control. */
  beginScript: { arguments: { msLeft?: number | null }; reply: null };
  /** The script has ended, with this error if it has failed. */
  endRound: { arguments: { space?: number | null; error?: string | null }; reply: null };
  /** The script knows that a person has, or has had, control. */
  awaitControl: { arguments: { space: number }; reply: null };
  /** `step` is the client's own number for it, and `sought` the selector of its element. */
  beginStep: { arguments: { step: number; target: TargetId; name: string; label?: string | null; sought?: string | null }; reply: null };
  /** It has found its element. */
  aimStep: { arguments: { step: number; target: TargetId; words: string; point?: [number, number] | null }; reply: null };
  recordWrite: { arguments: { space?: number | null; target?: TargetId | null; sent: SentWrite }; reply: null };
  /** The steps of a space from the time `since` on, with what `target` has shown since. The reply also has the time now. */
  recentSteps: { arguments: { space: number; target?: TargetId | null; since: number }; reply: [Array<Step>, number] };
  /** Whether this is the first time that the tab is asked about `key`. */
  isFirst: { arguments: { target: TargetId; key: string }; reply: boolean };
  /** For one that has failed, it returns once the page's picture is taken. */
  endStep: { arguments: { step: number; outcome: Outcome }; reply: null };
  /** With `is_final`, it first waits for the last round's picture. */
  readRecord: { arguments: { space: number; isFinal: boolean }; reply: Record };
  /** A JPEG in base64. */
  readPicture: { arguments: { space: number; step: number }; reply: string | null };
  forgetRecord: { arguments: { space: number }; reply: null };
  getBrowserVersion: { arguments: object; reply: BrowserVersion };
  /** Our in-page code, if `ready` says that the hub lacks it. */
  setLibrary: { arguments: { source: string }; reply: null };
  listProfiles: { arguments: object; reply: Profiles };
  /** `page` is the view's HTML. The reply is its URL. */
  openView: { arguments: { port?: number | null; page: string }; reply: string };
  closeView: { arguments: object; reply: boolean };
  /** Each download for this client goes into a new folder inside `folder`. */
  receiveDownloads: { arguments: { folder: string }; reply: null };
  /** From now on, this client is held to what `--confine` allows. */
  confine: { arguments: { confinement: Confinement }; reply: null };
  /** The browser's own folders. */
  privatePaths: { arguments: object; reply: Array<string> };
  /** Hides the secrets in `file` from every client. */
  useSecrets: { arguments: { file: string }; reply: null };
  /** Into the field that has the focus in `frame`, if that is of the secret's origin. */
  typeSecret: { arguments: { target: TargetId; frame: TargetId; file: string; name: string }; reply: null };
  /** The name and the value of sensitive fields in a tab. */
  noteFields: { arguments: { target: TargetId; fields: Array<[string, string]> }; reply: null };
  /** The same JSON, without what such fields have held. */
  hideTyped: { arguments: { target: TargetId; json: string; isThorough: boolean }; reply: string };
  /** Whether a text has a mask that a client was given in the place of something hidden. */
  holdsMask: { arguments: { text: string }; reply: boolean };
  /** Fails unless the guards let a script send this. The reply is the way that it must take. */
  clearRequest: { arguments: { space?: number | null; target?: TargetId | null; write: Write; waitMs: number }; reply: Passage };
  /** These are our own files too, which no step and no page may read. */
  closeFiles: { arguments: { paths: Array<string> }; reply: null };
  /** Fails for one of our own files. */
  checkFile: { arguments: { path: string }; reply: null };
  /** Why the tab's last navigation was stopped, if a guard did that. */
  refusal: { arguments: { target: TargetId }; reply: string | null };
  /** The reply says whether the write still waited. */
  decide: { arguments: { approval: number; approved: boolean }; reply: boolean };
  allowHost: { arguments: { space: number; host: string }; reply: null };
  listTaskSpaces: { arguments: object; reply: TaskSpaces };
  /** With the age and the tabs of each. */
  describeTaskSpaces: { arguments: object; reply: DetailedSpaces };
  createTaskSpace: { arguments: { name: string; profileId?: string | null; isolated: boolean }; reply: SpaceIdentity };
  /** `isolated` counts only if the space is new. */
  useOrCreateTaskSpace: { arguments: { name: string; isolated: boolean }; reply: FoundSpace };
  /** Loads a restored space's tabs, whoever has control of it. */
  openTaskSpace: { arguments: { space: number }; reply: null };
  claimTaskSpace: { arguments: { space: number; name?: string | null }; reply: SpaceIdentity };
  handOffTaskSpace: { arguments: { space?: number | null; reason?: string | null }; reply: string };
  takeOverTaskSpace: { arguments: { space?: number | null }; reply: string };
  completeTaskSpace: { arguments: { space?: number | null }; reply: string };
  closeTaskSpace: { arguments: { space?: number | null }; reply: string };
  setAgentTaskState: { arguments: { space?: number | null; text: string }; reply: string };
  animationHighlightMouseToPosition: { arguments: { space?: number | null; x: number; y: number }; reply: string };
  describeStorage: { arguments: { space?: number | null }; reply: SpaceStorage };
  /** Evaluates each job in an empty page of its origin, without a request to any server. */
  runAtOrigins: { arguments: { space?: number | null; jobs: Array<OriginJob> }; reply: Array<JsonValue> };
  /** The same in the space's active tab, whose session storage they can reach. It is blank afterwards. */
  runInActiveTab: { arguments: { space?: number | null; jobs: Array<OriginJob> }; reply: null };
  listTabs: { arguments: { space?: number | null }; reply: Tabs };
  createTab: { arguments: { space?: number | null; url: string }; reply: CreatedTab };
  /** Unlike `listTabs`, it needs no answer from the browser. */
  activeTab: { arguments: { space?: number | null }; reply: PageRecord };
  listPages: { arguments: { space?: number | null }; reply: Array<PageRecord> };
  newPage: { arguments: { space?: number | null; budget: number }; reply: PageRecord };
  findPage: { arguments: { space?: number | null; label: string }; reply: PageRecord };
  adoptPage: { arguments: { space?: number | null; target: TargetId; label?: string | null; budget: number }; reply: PageRecord };
  releasePage: { arguments: { space?: number | null; label: string }; reply: PageRecord };
  /** Of the space's active tab, unless `target` names one. */
  snapshot: { arguments: { space?: number | null; target?: TargetId | null; options: SnapshotRequest }; reply: Snapshot };
  /** Makes a tab its space's active one, without raising a window. */
  activate: { arguments: { target: TargetId }; reply: null };
  describePage: { arguments: { target: TargetId }; reply: PageRecord };
  /** Tells once of an error page that has arrived since the last action began. */
  takeFailedLoad: { arguments: { target: TargetId }; reply: FailedLoad | null };
  /** Why a tab may not be answering. */
  diagnose: { arguments: { target: TargetId }; reply: string };
  /** For a ref that the tab's documents do not know. */
  traceRef: { arguments: { target: TargetId; number: number }; reply: RefTrace };
  /** Numbers for the refs that an error names. The script tells the documents what each stands for. */
  newRefs: { arguments: { target: TargetId; count: number }; reply: Array<number> };
  /** Waits until no other client gives input to the tab. The reply is false if one still does after `wait_ms`. */
  takeTurn: { arguments: { target: TargetId; waitMs: number }; reply: boolean };
  endTurn: { arguments: { target: TargetId }; reply: null };
  /** Input is about to go to a frame. */
  beginAction: { arguments: { target: TargetId; frame: TargetId }; reply: null };
  endAction: { arguments: { target: TargetId }; reply: null };
  /** Waits for what the last action or navigation has started. The reply is what is still going on after `wait_ms`. */
  settle: { arguments: { target: TargetId; waitMs: number }; reply: string | null };
  /** A request of an action that has no answer yet. */
  unanswered: { arguments: { target: TargetId }; reply: string | null };
  look: { arguments: { target: TargetId; options: LookRequest }; reply: string };
  /** The PDF that a frame shows, with its bytes. Its viewer is turned to `page`. */
  readPdf: { arguments: { target: TargetId; frame: TargetId; page?: number | null }; reply: ShownPdf };
  /** Where the last `read` of a tab has ended. */
  bookmark: { arguments: { target: TargetId }; reply: string | null };
  setBookmark: { arguments: { target: TargetId; bookmark: string }; reply: null };
  /** Lets the in-page code of a frame see into closed shadow roots. Answers whether the frame has any. */
  revealShadowRoots: { arguments: { target: TargetId; frame: TargetId }; reply: boolean };
  /** Tells the in-page code of the top frame which elements listen for the pointer, as a look does. */
  revealListeners: { arguments: { target: TargetId }; reply: null };
  history: { arguments: { target: TargetId; topics: Array<Topic>; all: boolean }; reply: Recorded };
  openRequests: { arguments: { target: TargetId }; reply: Array<OpenRequest> };
  /** Gives one of the client's sessions the network events that the hub gets anyway. */
  shareNetwork: { arguments: { target: TargetId; session: SessionId }; reply: null };
  /** Each replaces the setting of its kind, and leaves the others. */
  configure: { arguments: { target: TargetId; settings: Array<Setting> }; reply: null };
  route: { arguments: { target: TargetId; route: Route }; reply: null };
  unroute: { arguments: { target: TargetId; pattern?: Pattern | null; handler?: number | null }; reply: null };
  /** Without an `answer`, the request goes on to the next route. */
  answerRequest: { arguments: { target: TargetId; requestId: RequestId; answer?: RequestAnswer | null; changes?: Changes | null }; reply: null };
}

export type Approval = { id: number,
/**
 * None for a worker that no tab is known to hold.
 */
target: TargetId | null, write: Write,
/**
 * What the agent has typed or chosen there lately.
 */
typed: Array<string>, };

export type BlockedHost = { host: string,
/**
 * A page or a frame was to be loaded from it.
 */
isPage: boolean, };

export type BrowserVersion = { currentVersion: string, updateAvailable: boolean, };

export type Changes = { url: string | null, method: string | null, headers: Array<Header> | null, body: string | null, };

export type Confinement = {
/**
 * The files and folders that it may upload from and download to, with links resolved.
 */
paths: Array<string>,
/**
 * The folders that it may only upload from.
 */
readable: Array<string>,
/**
 * What our own engine evaluates in pages. Any other source is the script's code.
 */
engineSources: Array<string>, };

/**
 * A set of cookies and storage.
 */
export type ContextId = string;

export type CreatedTab = { targetId: TargetId, };

export type DetailedSpaces = { taskSpaces: Array<SpaceDetails>, approvals: Array<Approval>,
/**
 * Also of spaces that have closed.
 */
records: Array<RecordSummary>, };

export type Effect = {
/**
 * As a look tells it.
 */
told: string, fact: Fact, };

export type Fact = { "kind": "request", method: string, url: string, status: number | null, isDirect: boolean, } | { "kind": "page", url: string, } | { "kind": "popup", tab: TargetId, } | { "kind": "held", request: string, } | { "kind": "refused" } | { "kind": "closed" } | { "kind": "download", name: string, } | { "kind": "dialog", accepted: boolean, } | { "kind": "text", text: string, isMessage?: boolean, } | { "kind": "other" };

/**
 * Without either, the cause is not known.
 */
export type FailedLoad = { status: number | null,
/**
 * The browser's own name for it.
 */
error: string | null, };

export type Failure = { error: string, error_code: string, };

export type FoundSpace = { space: TaskSpace, isNew: boolean, isolated: boolean, };

export type Geolocation = { latitude: number, longitude: number, accuracy: number, };

export type Header = { name: string, value: string, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * What a command's last step says of the look that it needs.
 */
export type LookOccasion = "scroll" | "press" | "answer" | "search" | "ambiguity" | "arrival";

export type LookRequest = { root?: Root, all: boolean, find?: Pattern, urls: boolean, maxTokens: number,
/**
 * What is far out of view is folded even where there is room.
 */
isSparing: boolean,
/**
 * With nothing to tell, it is empty.
 */
isBrief: boolean, occasion?: LookOccasion,
/**
 * Words of the command's steps. Where not all fits, the rows that have them come first.
 */
mentions?: Array<string>,
/**
 * What the caller has found in the parts that the page does not draw, or has not searched.
 */
undrawn?: Array<string>,
/**
 * What the caller's own wait has left unfinished.
 */
stillLoading?: string,
/**
 * How long to wait for what the last action has started.
 */
waitMs: number,
/**
 * How long reading the page may take after that.
 */
timeout: number, };

/**
 * A text that has appeared on a page.
 */
export type News = { text: string,
/**
 * It tells of an outcome, as "Saved" does.
 */
isMessage: boolean, };

export type Note = { "note": "ready" } & Ready | { "note": "reply", id: number, value: unknown, } | { "note": "failed", id: number, failure: Failure, } | { "note": "tab", target: TargetId, event: TabEvent, } | { "note": "refused", id: number, failure: Failure, } | { "note": "notice", text: string, } | { "note": "closed", failure: Failure, };

export type OpenRequest = { requestId: RequestId, loaderId: RequestId | null, frameId: TargetId | null, type: string | null, };

export type OpenedBy = "agent" | "unknown";

export type OriginJob = { origin: string, expression: string, };

/**
 * What a script knows once a call has ended.
 */
export type Outcome = { target: string | null, value: string | null,
/**
 * The value went into a password field.
 */
isPassword: boolean, error: string | null, replay: JsonValue,
/**
 * The texts that had appeared in the tab since the step before.
 */
earlierNews: Array<News>, };

export type Owner = "agent" | "agentDelegatedToUser" | "user";

/**
 * What our in-page code has seen since the first action that has not been waited for.
 */
export type PageActivity = { now: number,
/**
 * When its document began, which tells that from the next.
 */
beganAt: number,
/**
 * Those that no look has told of.
 */
toasts: Array<string>,
/**
 * Null while the document is being parsed.
 */
parsedAt: number | null,
/**
 * When the handlers of its `load` event began.
 */
loadedAt: number | null, timers: Array<PageTimer>, hasUnseenTimers: boolean, animations: Array<PageAnimation>,
/**
 * From when to when a task kept the page busy.
 */
longTasks: Array<[number, number]>,
/**
 * From when to when it had tasks waiting, as in a rendering in slices, or drew frame after frame.
 */
stretches: Array<[number, number]>,
/**
 * From when to when it was given a frame, because an answer had come.
 */
answerFrames: Array<[number, number]>,
/**
 * When elements or text were added.
 */
growth: Array<number>,
/**
 * When its document last changed.
 */
changedAt: number | null,
/**
 * When a link asked for a download. Until its server answers, the browser tells nothing of that.
 */
downloadAskedAt: number | null,
/**
 * How the page says that it is at work.
 */
busy: string | null,
/**
 * It has scripts, and shows nothing yet.
 */
isBlank: boolean,
/**
 * It has drawn a frame since the last input, has no task left, and has begun no work outside itself.
 */
isAtRest: boolean,
/**
 * The same holds for a frame that it drew after this time, and it has set no timer unseen.
 */
calmSince: number | null, };

export type PageAnimation = { startedAt: number, endsAt: number,
/**
 * It changes only colours.
 */
isCosmetic: boolean, };

export type PageRecord = { targetId: TargetId, spaceId: number, label: string | null, openedBy: OpenedBy, opener: TargetId | null, url: string, title: string, crashed: boolean, active: boolean,
/**
 * The `WWW-Authenticate` header with which its document was refused.
 */
challenge?: string,
/**
 * The document is the answer to a form, which a reload would send again.
 */
wasPosted?: boolean, };

export type PageTimer = { setAt: number, delay: number, repeats: boolean,
/**
 * When it first ran, or would have if it had not been cleared.
 */
ranAt: number | null, clearedAt: number | null,
/**
 * It was set while an input event was being handled.
 */
isByInput: boolean,
/**
 * Its delay and the start of its code.
 */
source: string, };

export type Passage = {
/**
 * The user agent, the language and the extra headers. The names are in lower case.
 */
headers: { [key in string]: string }, ignoresHttpsErrors: boolean, proxy: PassageProxy | null, };

export type PassageProxy = { scheme: ProxyScheme, host: string, port: number, authorization: string | null, };

export type Pattern = { source: string, flags: string, };

export type PdfState = "loading" | "ready" | "encrypted" | "broken" | "tooLarge";

/**
 * Of the agent's last step.
 */
export type Pointer = { target: TargetId, point: [number, number] | null, label: string | null, };

export type Profile = { id: string, name: string, isDefault: boolean, };

export type Profiles = { profiles: Array<Profile>, };

export type Progress = "working" | "idle" | "failed" | "waiting";

export type ProxyScheme = "http" | "https" | "socks4" | "socks5";

export type Ready = {
/**
 * Only a browser that we launched has one. Any other may be unable to see our files.
 */
pid: number | null,
/**
 * Of the process that holds the hub.
 */
holder: number,
/**
 * Of the browser.
 */
version: string, headless: boolean,
/**
 * Of the browser, which may run on another machine.
 */
isMac: boolean, history: boolean,
/**
 * By a keeper, which alone has a record and a live view.
 */
isKept: boolean, hasLibrary: boolean,
/**
 * The name of the isolated world that holds our in-page code.
 */
world: string,
/**
 * Those in force, in words.
 */
guards: Array<string>, };

export type Record = { space: number, name: string,
/**
 * How many of the first steps have made way for later ones.
 */
dropped: number, steps: Array<Step>,
/**
 * How many different passwords the steps stand in for.
 */
passwords: number, };

export type RecordSummary = { space: number, name: string,
/**
 * It changes whenever the record does.
 */
revision: number, lastAt: number, };

export type Recorded = {
/**
 * How many entries have made way for newer ones.
 */
dropped: number, events: Array<RecordedEvent>, };

export type RecordedEvent = { method: string, params: unknown, };

export type RefTrace = "printed" | "beforeRestore" | { "otherSpace": string | null } | "mayBeNodeId" | "neverPrinted";

/**
 * Bodies are in base64.
 */
export type RequestAnswer = { "fulfill": { status: number, phrase: string, headers: Array<Header>, body: string, } } | { "abort": { reason: string, } } | { "continue": Changes };

export type RequestId = string;

/**
 * The element, or the folded part, that a snapshot is limited to.
 */
export type Root = { frame: TargetId, serial: number, };

export type Route = { pattern: Pattern, answer: RouteAnswer, };

export type RouteAnswer = { "fixed": RequestAnswer } | { "handler": number };

export type Scope = "full_page" | "only_within_viewport";

export type Screen = { scale: number, isMobile: boolean, };

/**
 * With its status, or with why it has none.
 */
export type SentWrite = { method: string, url: string, status: number | null, error: string | null, };

export type SessionId = string;

/**
 * A null restores the browser's own way.
 */
export type Setting = { "viewport": Size | null } | { "screen": Screen | null } | { "colorScheme": string | null } | { "reducedMotion": string | null } | { "media": string | null } | { "forcedColors": string | null } | { "contrast": string | null } | { "locale": string | null } | { "userAgent": string | null } | { "timezone": string | null } | { "geolocation": Geolocation | null } | { "offline": boolean } | { "slowNetwork": boolean } | { "throttled": boolean } | { "headers": { [key in string]: string } } | { "initScript": { source: string, copies: number, } };

export type ShownPdf = { state: PdfState, title: string | null, pages: number | null,
/**
 * In base64.
 */
bytes: string | null, };

export type Size = { width: number, height: number, };

export type Snapshot = { content: string, refs: Array<SnapshotRef>, };

export type SnapshotRef = { backendNodeId: number, role: string, name: string, loc?: string, frameId?: TargetId, refId?: number, };

export type SnapshotRequest = { scope: Scope, root?: Root, interactiveOnly: boolean, includeActionMarks?: boolean, includeStableLocator?: boolean, compact: boolean, urls: boolean, find?: Pattern, changes: boolean, maxTokens?: number, maxResultLength: number, timeout?: number,
/**
 * Refs are numbers that the space never gives again, not node ids.
 */
lastingRefs: boolean,
/**
 * Nodes in other processes get refs too.
 */
frameRefs: boolean,
/**
 * Each ref in a frame says which, also in the top page's process.
 */
frameIds: boolean,
/**
 * A link shows a `loc` beside its URL.
 */
linkLocators: boolean,
/**
 * The caller wants only the text.
 */
omitRefs: boolean,
/**
 * The next `changes` does not count from this snapshot.
 */
keepsBaseline: boolean, };

export type SpaceDetails = { isolated: boolean,
/**
 * It was restored, and its tabs are not loaded yet. Its pages then have no target.
 */
dormant: boolean, ageMs: number, idleMs: number, pages: Array<PageRecord>, blockedHosts: Array<BlockedHost>, progress: Progress,
/**
 * Why the agent has handed off.
 */
reason: string | null,
/**
 * How its last round ended, if it failed.
 */
failure: string | null, pointer: Pointer | null, createdBy: "agent" | "user", ownership: Owner, recentTabTitles: Array<string>,
/**
 * The last text given to `setAgentTaskState`.
 */
state?: string, id: number, name: string, taskId: string, };

export type SpaceIdentity = { id: number, name: string, taskId: string, };

export type SpaceStorage = { context: ContextId | null,
/**
 * Those of the documents that the space has shown, which may have stored something.
 */
origins: Array<string>, };

export type Stage = "seeking" | "running" | "futile" | "ended";

export type Step = { number: number,
/**
 * In milliseconds since 1970.
 */
at: number,
/**
 * Such as `click`, `look` or `handOff`.
 */
call: string, tab: TargetId,
/**
 * The label of its Page.
 */
page: string | null,
/**
 * Where the tab was before.
 */
url: string,
/**
 * What it acted on, in words.
 */
target: string | null,
/**
 * What it typed, chose or opened.
 */
value: string | null, label: string | null, caused: Array<Effect>, error: string | null, hasPicture: boolean,
/**
 * How a test would do the same. Only the SDK reads it.
 */
replay: JsonValue, stage?: Stage, };

export type TabEvent = { "kind": "popup", page: PageRecord, } | { "kind": "requestPaused", handler: number, paused: Protocol.Fetch.RequestPausedEvent, changes: Changes, } | { "kind": "navigationHeld" } | { "kind": "step" } | { "kind": "download", name: string, id: string | null, error: string | null, } | { "kind": "pointer", x: number, y: number, pressed: boolean, };

export type TabRecord = { index: number, targetId: TargetId, url: string, title: string, active: boolean, };

export type Tabs = { tabs: Array<TabRecord>, };

/**
 * A tab, worker or frame. A tab's top frame has the id of the tab.
 */
export type TargetId = string;

export type TaskSpace = { createdBy: "agent" | "user", ownership: Owner, recentTabTitles: Array<string>,
/**
 * The last text given to `setAgentTaskState`.
 */
state?: string, id: number, name: string, taskId: string, };

export type TaskSpaces = { taskSpaces: Array<TaskSpace>, };

/**
 * Each has a ring of its own, so that a flood of one kind leaves the others.
 */
export type Topic = "console" | "errors" | "network" | "frames";

export type Write = { method: string, url: string, contentType: string, body: string,
/**
 * The body has more than this, beside what is left out of long values.
 */
isCut: boolean, };
