// A small agent loop with a fixed plan. Name modes to see them: node examples/agent-loop.mjs compact showTokens
import { Reporter } from "ego-native/reporter";

const report = new Reporter(Object.fromEntries(process.argv.slice(2).map((mode) => [mode, true])));
const files = { "greeting.txt": "Helo\nworld\n" };
const tools = {
  file_read: ({ path }) => ({ content: files[path] }),
  file_edit({ path, from, to }) {
    const before = files[path];
    files[path] = before.replace(from, to);
    report.diff(path, before, files[path]);
  },
};
const plan = [
  { step: "read", thought: "The typo is probably in the greeting.", name: "file_read", args: { path: "greeting.txt" } },
  {
    step: "fix",
    thought: "An l is missing.",
    name: "file_edit",
    args: { path: "greeting.txt", from: "Helo", to: "Hello" },
  },
];

report.transition("Planning", "Executing");
for (const [index, { step, thought, name, args }] of plan.entries()) {
  report.step(index + 1, step);
  report.thinking(thought);
  report.toolCall({ name, args, result: tools[name](args) });
  report.recordTokens(600, 190);
}
report.verification({ ok: files["greeting.txt"].startsWith("Hello"), report: "greeting.txt starts with Hello" });
report.tokenUsage();
report.finalAnswer({ fixed: "greeting.txt" });
report.completed();
