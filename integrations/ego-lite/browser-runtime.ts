import { createBrowserRuntime } from "ego-native";
import { buildEgoError } from "./ego-errors.js";
import { state } from "./state.js";

export const {
  isBrowserRuntime,
  browserEgo,
  browserCdp,
  ensureSession,
  invalidateSession,
  setPreferredTarget,
  clearPreferredTarget,
  drainBrowserEvents,
  waitForBrowserEvent,
  subscribeBrowserEvent,
  pendingDialog,
  browserSnapshotRefsToRefMap,
} = createBrowserRuntime({ state: () => state, buildError: buildEgoError });
