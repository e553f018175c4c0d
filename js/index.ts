import { defaults } from "./core.js";

export {
  bufferOutput,
  captureConsole,
  captureStdout,
  configureSink,
  createBrowserRuntime,
  EventBuffer,
  flushSink,
  installLifecycleFlush,
  isNativeAvailable,
  markHardStop,
  OutputSink,
  resetSink,
  setNoticeTrailer,
  sinkStats,
} from "./core.js";
export type {
  BrowserRuntime,
  CdpEvent,
  CdpResponse,
  EgoHost,
  EventFilter,
  EventLimits,
  EventMatch,
  HostFailure,
  Output,
  RuntimeOptions,
  RuntimeState,
  SinkOptions,
} from "./core.js";
export type { EventStats, SinkStats } from "./native/binding.js";

export const {
  handleMessage,
  drainBrowserEvents,
  subscribeBrowserEvent,
  waitForBrowserEvent,
  eventStats,
  rawCdp,
  browserCdp,
  ensureSession,
  invalidateSession,
  setPreferredTarget,
  clearPreferredTarget,
  pendingDialog,
  isHardStop,
  isBrowserRuntime,
  browserEgo,
  browserSnapshotRefsToRefMap,
} = defaults.runtime;
