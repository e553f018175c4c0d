// Single calls, in nanoseconds.
import { createRequire } from "node:module";
import { bufferOutput, resetSink } from "ego-native";
import { Reporter } from "ego-native/reporter";
import { finish, size, subject, timeOf } from "../measure.mjs";

const { emptyCall } = createRequire(import.meta.url)("ego-native/addon");
const [report, line] = [new Reporter({ quiet: true }), "a line of about the length that a script prints\n"];
const call = { name: "file_read", args: { path: "a" }, result: { content: line }, ok: true, ms: 1 };
const held = [];
const once = {
  "empty native call": () => emptyCall(),
  bufferOutput: () => bufferOutput(line),
  "array push": () => held.push(line),
  thinking: () => report.thinking(line),
  step: (n) => report.step(n, line),
  toolCall: () => report.toolCall(call),
}[subject];

function repeat() {
  for (let n = 0; n < size; n++) once(n);
}
function forget() {
  resetSink();
  held.length = 0;
}
finish({ ns: ((await timeOf(9, repeat, forget)) * 1e6) / size });
