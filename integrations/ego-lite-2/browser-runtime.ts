import { createTargetRuntime } from "ego-native/ego-lite-2";
import { buildEgoError } from "./ego-errors.js";
import { state } from "./state.js";

export { isPageDialogOpenedError, PageDialogOpenedError } from "ego-native/ego-lite-2";
export type { FileChooserInterception, FileChooserOpenedEvent } from "ego-native/ego-lite-2";

export const {
  isBrowserRuntime,
  browserEgo,
  browserCdp,
  releaseRuntimeCallbacks,
  disposeBrowserRuntime,
  subscribeBrowserEvents,
  ensureSession,
  ensureFrameSessions,
  invalidateSession,
  setPreferredTarget,
  clearPreferredTarget,
  drainBrowserEvents,
  drainPageEvents,
  pendingDialog,
  isNetworkDomainEnabled,
  prepareFileChooser,
  browserSnapshotRefsToRefMap,
} = createTargetRuntime({ state: () => state, buildError: buildEgoError });
