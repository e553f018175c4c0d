// What replaces the output sink and the browser runtime of ego-lite 2.0. It has names of the main entry, with other meanings.
export { isPageDialogOpenedError, PageDialogOpenedError } from "./seam/dialog-error.js";
export type { FileChooserInterception, FileChooserOpenedEvent } from "./seam/file-chooser.js";
export { createRoundSink, type RoundConsole, type RoundSinkOptions } from "./seam/round-sink.js";
export { createTargetRuntime, type TargetRuntimeOptions } from "./seam/target-runtime.js";
