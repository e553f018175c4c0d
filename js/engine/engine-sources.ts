// All the code that the engine itself evaluates in pages. The keeper takes any other for the script's own.
import { addressOfPage, info, pageStatus, sessionItems, titleOfPage } from "../injected/page.js";
import { LIBRARY } from "../injected/source.js";
import { pickerSource } from "./file-choosers.js";
import { FOCUSED_LISTENERS } from "./locator/listeners.js";
import { PROBE } from "./settling.js";
import { LIBRARY_CALLS } from "./world.js";

export function engineSources(): string[] {
  const alone = [addressOfPage, titleOfPage, info, pageStatus, sessionItems];
  return [
    "0",
    LIBRARY,
    PROBE,
    pickerSource(true),
    pickerSource(false),
    FOCUSED_LISTENERS,
    ...LIBRARY_CALLS,
    ...alone.flatMap((work) => [String(work), `(${work})()`]),
  ];
}
