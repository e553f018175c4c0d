import { flushSink, markHardStop, resetSink } from "ego-native";
import { Reporter } from "ego-native/reporter";
import { describe, expect, test, vi } from "vitest";

function outputOf(options, use) {
  let text = "";
  use(new Reporter({ out: { write: (piece) => (text += piece) }, ...options }));
  return text.replace(/\(\d+ms\)\n$/, "(TIME)\n").replace(/~\d+s/g, "~Ns");
}
vi.stubEnv("FORCE_COLOR", undefined);

const ON = { streaming: true, showTokens: true, debug: true, plain: false };
const MODES = {
  normal: ON,
  plain: { ...ON, plain: true },
  compact: { ...ON, compact: true },
  verbose: { ...ON, verbose: true },
  quiet: { ...ON, quiet: true, verbose: true },
  json: { ...ON, json: true, verbose: true },
  tui: { ...ON, tui: true, verbose: true },
  unasked: { plain: false },
};
const READ = { name: "file_read", args: { path: "foo.rs" }, result: { content: "a\nb\n" }, ok: true, ms: 1500 };
const all = (text) => ({ normal: text, plain: text, compact: text });
const bare = (text) => ({ plain: text, compact: text, quiet: text, json: text });

// `verbose` and `unasked` are as `normal` unless given; any other mode that is left out drops the message.
const MESSAGES = {
  step: [
    (r) => r.step(2, "edit files"),
    { normal: "📝 Step 2: edit files...\n", plain: "Step 2: edit files...\n", compact: "[2] edit files\n" },
  ],
  toolCall: [
    (r) => r.toolCall(READ),
    {
      ...all("✓ Read foo.rs (2 lines) (1.5s)\n"),
      plain: "+ Read foo.rs (2 lines) (1.5s)\n",
      verbose: '✓ Read foo.rs (2 lines) (1.5s)\n  args: {"path":"foo.rs"}\n  result: {"content":"a\\nb\\n"}\n',
    },
  ],
  thinking: [(r) => r.thinking("a\nb"), { normal: "a\nb\n", plain: "a\nb\n", verbose: "💭 a\nb\n" }],
  token: [(r) => r.token("He"), { ...all("He"), unasked: "" }],
  "a string answer": [
    (r) => r.finalAnswer("a\nb"),
    { normal: "Final answer: a\nb\n", ...bare("a\nb\n"), json: '"a\\nb"\n' },
  ],
  "an answer that is JSON": [
    (r) => r.finalAnswer('{"a":1}'),
    { normal: 'Final answer: {"a":1}\n', ...bare('{"a":1}\n') },
  ],
  "a value answer": [(r) => r.finalAnswer({ a: [1] }), { normal: 'Final answer: {"a":[1]}\n', ...bare('{"a":[1]}\n') }],
  emit: [(r) => r.emit(["\u009b", 1n]), { normal: '["\\u009b","1n"]\n', ...bare('["\\u009b","1n"]\n') }],
  recordTokens: [(r) => r.recordTokens(1, 2), { normal: "" }],
  tokenUsage: [
    (r) => r.tokenUsage(1200, 380),
    {
      normal: "📊 Tokens: 1200 prompt + 380 completion = 1580 total\n",
      plain: "Tokens: 1200 prompt + 380 completion = 1580 total\n",
      compact: "[1580 tokens]\n",
      unasked: "",
    },
  ],
  diff: [(r) => r.diff("f", "a\nb\n", "a\nc\n"), { ...all("f (+1 -1)\n@@ -1 +1 @@\n a\n-b\n+c\n"), compact: "" }],
  progress: [
    (r) => r.progress(["write", "test"]).updatePhase(0.5),
    {
      normal: "[█████░░░░░░░░░░░░░░░] 25% ● write ○ test ETA:~Ns\n",
      plain: "[#####---------------] 25% * write o test ETA:~Ns\n",
      compact: "[25% write ETA:~Ns]\n",
    },
  ],
  transition: [
    (r) => r.transition("Executing", "ErrorRecovery"),
    { normal: "", verbose: "🔄 Executing → ErrorRecovery\n" },
  ],
  autoAction: [
    (r) => r.autoAction("file_read", { path: "a" }),
    { normal: '↪ Auto: file_read {"path":"a"}\n', plain: 'Auto: file_read {"path":"a"}\n' },
  ],
  "a pass": [
    (r) => r.verification({ ok: true, report: "all 3" }),
    { normal: "✓ Verification passed\n", plain: "+ Verification passed\n", verbose: "✓ Verification passed\nall 3\n" },
  ],
  debug: [(r) => r.debug("turns", "text"), { ...all("=== DEBUG ===\n[turns] text\n=== DEBUG ===\n"), unasked: "" }],
  blocked: [(r) => r.blocked("rm -rf /"), { ...all("🚫 blocked: rm -rf /\n"), plain: "blocked: rm -rf /\n" }],
  "completed, twice": [
    (r) => [r.completed(), r.completed()],
    {
      normal: "✅ Task completed successfully!\n",
      plain: "Task completed successfully!\n",
      verbose: "✅ Task completed successfully! (TIME)\n",
    },
  ],
};

test.each(Object.entries(MESSAGES))("%s in every mode, and to a listener in each", (_, [send, texts]) => {
  for (const [mode, options] of Object.entries(MODES)) {
    const listener = vi.fn();
    const expected = texts[mode] ?? (mode === "verbose" || mode === "unasked" ? texts.normal : "");
    expect([mode, outputOf(options, send)]).toEqual([mode, expected]);
    outputOf(options, (report) => [report.on(listener), send(report)]);
    expect(listener).toHaveBeenCalledWith(expect.objectContaining({ type: expect.any(String) }));
  }
});

test.each(["normal", "compact", "verbose", "quiet", "unasked"])(
  "a failed verification is shown in full in %s",
  (mode) => {
    expect(outputOf(MODES[mode], (r) => r.verification({ ok: false, report: "a\nb" }))).toBe(
      "✗ Verification failed\na\nb\n",
    );
  },
);

test("withTui hands the screen back, with any failure, however it ends", async () => {
  const pieces = [];
  const report = new Reporter({ out: { write: (piece) => pieces.push(piece) } });
  expect(() => report.withTui(() => JSON.parse("{"))).toThrow(SyntaxError);
  const rejected = report.withTui(async () => {
    await report.withTui(async () => report.verification({ ok: false, report: "why" }));
    expect([pieces, report.state().modes.tui]).toEqual([[], true]);
    throw new Error("boom");
  });
  await expect(rejected).rejects.toThrow("boom");
  expect([pieces, report.state().modes.tui]).toEqual([["x Verification failed\nwhy\n"], false]);
});

test.each([
  [["4", "2"], {}, "42\n"],
  [["14", "2"], {}, "142\n42\n"],
  [["4", "2"], { quiet: true }, "42\n"],
  [[], {}, "42\n"],
])("an answer is skipped only when it was streamed: %j %j", (tokens, modes, expected) => {
  expect(
    outputOf({ streaming: true, ...modes }, (r) => [tokens.map((token) => r.token(token)), r.finalAnswer("42")]),
  ).toBe(expected);
});

test("tokens add up until they are reset", () => {
  const text = outputOf({ compact: true, showTokens: true }, (report) => {
    report.recordTokens(1, 2);
    report.recordTokens(3, 4);
    report.tokenUsage();
    expect(report.state().tokens).toMatchObject({ total: 10, turns: [{ prompt: 1 }, { total: 7 }] });
    report.resetTokens();
    expect(report.tokens()).toEqual({ prompt: 0, completion: 0, total: 0 });
  });
  expect(text).toBe("[10 tokens]\n");
});

test("progress writes one line for each change, with no early ETA, and nothing without phases", () => {
  const text = outputOf({}, (report) => {
    report.progress([]).completePhase();
    const progress = report.progress(["a", "b"]);
    for (const fraction of [0.1, 0.101]) progress.updatePhase(fraction);
    progress.completePhase();
    progress.failPhase();
    expect(report.state().phases.map(({ status }) => status)).toEqual(["done", "failed"]);
  });
  expect(text).toBe(
    "[#-------------------] 5% * a o b\n[##########----------] 50% + a o b ETA:~Ns\n[##########----------] 50% + a x b\n",
  );
});

describe("a diff", () => {
  test.each([
    ["a\n", "a\r\n", "f (+1 -1)\n@@ -1 +1 @@\n-a\n+a\\r\n"],
    ["a\n", "a", "f (+1 -1)\n@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file\n"],
    ["a", "a", "f (no changes)\n"],
    ["", "1\n2\n3\n4\n5\n", "f (+5 -0)\n@@ -1 +1 @@\n+1\n+2\n... 3 more changes\n"],
  ])("of %j and %j", (before, after, expected) =>
    expect(outputOf({ maxDiffLines: 2 }, (r) => r.diff("f", before, after))).toBe(expected),
  );

  test("of two unrelated 10 MB texts ends, capped", () => {
    const text = (step) => Array.from({ length: 1e6 }, (_, n) => `line ${((n * step) % 9973) + 1000}\n`).join("");
    const lines = outputOf({}, (r) => r.diff("f", text(7), text(11)))
      .trimEnd()
      .split("\n");
    expect([lines.filter((line) => /^[+-]/.test(line)).length, lines.at(-1)]).toEqual([
      50,
      expect.stringMatching(/^\.\.\. \d+ more changes$/),
    ]);
  });
});

test.each([
  [{ name: "grep_search", args: { pattern: "todo" }, result: { matches: Array(12) } }, "Searched 'todo' (12 matches)"],
  [{ name: "shell_exec", args: { command: "ls\n-l" }, result: { exit_code: 0 } }, "Ran ls -l (exit 0)"],
  [{ name: "git_commit", args: { message: "Fix\n\nWhy" } }, "Committed 'Fix'"],
  [
    { name: "http_request", args: { url: "https://u:p@a.test/x?key=1" }, result: { status: 200 } },
    "GET a.test/x (200)",
  ],
  [{ name: "page.goto", args: { url: "https://example.com/cart" } }, "Opened example.com/cart"],
  [{ name: "locator.click", args: ["button#save"] }, "Clicked button#save"],
  [{ name: "fill", args: { selector: "#pw", value: "hunter2" } }, "Filled #pw with [7 characters]"],
  [
    { name: "browser_type", args: { text: "hunter2" }, ok: false, result: new Error("hunter2 is wrong") },
    "browser_type failed: [7 characters] is wrong",
  ],
  [{ name: "file_read", args: { path: "a" }, ok: false, result: { error: "ENOENT" } }, "file_read a failed: ENOENT"],
  [{ name: "file_read", args: null }, "Ran file_read"],
  [{ name: "constructor" }, "Ran constructor"],
  [{ name: "" }, "Ran a tool"],
  [{ name: "mine", args: 2 }, "Did 2"],
  [{ name: "file_edit", args: { path: "語".repeat(200) } }, `Edited ${"語".repeat(75)}...`],
])("summary %#", (call, phrase) => {
  expect(new Reporter({ out: "sink", summaries: { mine: (n) => `Did ${n}` } }).summarize(call)).toBe(phrase);
});

test("a typed value reaches no output, listener or state", () => {
  const seen = [];
  const text = outputOf({ verbose: true }, (report) => {
    report.on((record) => seen.push(record));
    report.toolCall({ name: "locator.fill", args: ["#pw", "hunter2"], result: { echoed: "hunter2" } });
    report.autoAction("keyboard.type", { fields: [{ text: "hunter2" }] });
    seen.push(report.state());
  });
  expect(text + JSON.stringify(seen)).not.toContain("hunter2");
  expect(seen[0].args).toEqual(["#pw", "[7 characters]"]);
});

test("no text can move the cursor", () => {
  const title = "a\u001b[2J\u001b]0;x\u0007\r\b\u009b1A\u202e";
  const text = outputOf({ verbose: true, streaming: true }, (r) => {
    for (const method of ["thinking", "token", "finalAnswer", "emit", "blocked"]) r[method](`${title}${method}`);
    for (const method of ["transition", "autoAction", "debug"]) r[method](title, title);
    r.step(1, title);
    r.diff(title, title, "");
    r.progress([title]).startPhase();
    r.toolCall({ name: title, args: title, result: title });
    r.verification({ ok: false, report: title });
  });
  expect(text.replaceAll("\n", "")).toMatch(/^a\\x1b\[2J[ -~]+$/);
});

test("the histories keep the latest 100 of a million calls", () => {
  const report = new Reporter({ out: "sink", quiet: true });
  for (let n = 1; n <= 1e6; n++) {
    report.step(n, "a");
    report.transition("a", "b");
    report.toolCall(READ);
    report.recordTokens(1, 1);
  }
  const { steps, transitions, toolCalls, tokens } = report.state();
  expect([steps, transitions, toolCalls, tokens.turns].map((list) => list.length)).toEqual([100, 100, 100, 100]);
  expect([steps[0].n, steps[99].n, toolCalls[0], tokens.total]).toEqual([999_901, 1e6, READ, 2e6]);
});

test.each([
  [false, "blocked: a\n"],
  [true, "stop\n"],
])("text for the sink is held, and discarded by a hard stop: %s", (stops, expected) => {
  const write = vi.fn();
  resetSink();
  new Reporter({ out: "sink" }).blocked("a");
  if (stops) markHardStop("stop");
  flushSink({ write });
  expect(write.mock.calls).toEqual([[expected]]);
});

test("a stream whose write throws or reports leaves the reporter usable", () => {
  const pieces = [];
  const write = (piece) =>
    piece.includes("throw") ? JSON.parse("{") : pieces.push(piece) === 1 && report.blocked("inner");
  const report = new Reporter({ out: { write } });
  expect(() => report.blocked("throw")).toThrow(SyntaxError);
  report.blocked("outer");
  expect(pieces).toEqual(["blocked: outer\n", "blocked: inner\n"]);
  expect(() => report.setMode({ loud: true })).toThrow('but is "loud"');
});
