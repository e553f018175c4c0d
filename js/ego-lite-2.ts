// What replaces the output sink and the browser runtime of ego-lite 2.0. It has names of the main entry, with other meanings.
export { isPageDialogOpenedError, PageDialogOpenedError } from "./ego-lite/v2/dialog-error.js";
export type { FileChooserInterception, FileChooserOpenedEvent } from "./ego-lite/v2/file-chooser.js";
export { createRoundSink, type RoundConsole, type RoundSinkOptions } from "./ego-lite/v2/round-sink.js";
export { createTargetRuntime, type TargetRuntimeOptions } from "./ego-lite/v2/target-runtime.js";
