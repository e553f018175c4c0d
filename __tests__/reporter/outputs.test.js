import { expect, test } from "vitest";
import { runScript } from "../support/process.js";

const IMPORT = `import { Reporter } from "ego-native/reporter";`;
const visible = (text) => text.replaceAll("\u001b", "^");
const run = async (code, options) =>
  visible((await runScript(`${IMPORT} const report = new Reporter(); ${code}`, options)).stdout);

test.each([
  ["terminal", {}, "🚫 ^[31mblocked:^[0m a\n"],
  ["terminal", { NO_COLOR: "1" }, "🚫 blocked: a\n"],
  ["terminal", { FORCE_COLOR: "0" }, "🚫 blocked: a\n"],
  ["terminal", { TERM: "dumb" }, "blocked: a\n"],
  ["pipe", {}, "blocked: a\n"],
  ["pipe", { FORCE_COLOR: "1" }, "🚫 ^[31mblocked:^[0m a\n"],
])("on a %s with %j", async (stdout, env, expected) => {
  expect(await run(`report.blocked("a")`, { stdout, env })).toBe(expected);
});

test("on a terminal, thinking is dim and returns the carriage, and a diff is red and green", async () => {
  const text = await run(`report.thinking("a\\nb"); report.diff("f", "a\\n", "b\\n")`, { stdout: "terminal" });
  expect(text).toBe("^[2ma\r\nb^[0m\r\n^[1mf^[0m (+1 -1)\n^[36m@@ -1 +1 @@^[0m\n^[31m-a^[0m\n^[32m+b^[0m\n");
});

test("progress is redrawn in place, below other messages, and clipped by display width", async () => {
  const code = `const bar = report.progress(["語".repeat(20)]); bar.startPhase(); report.blocked("a"); bar.completePhase()`;
  const text = await run(code, { stdout: "terminal", columns: 12, env: { NO_COLOR: "1" } });
  expect(text).toBe("\r^[K[0% 語語語…\r\r^[K🚫 blocked: a\n[0% 語語語…\r\r^[K[100% done]\n");
});

test("under json every line parses, and a failure goes to stderr", async () => {
  const { stdout, stderr } = await runScript(`${IMPORT} const r = new Reporter({ json: true, verbose: true });
    r.step(1, "a"); r.emit(undefined); r.verification({ ok: false, report: "why" }); r.finalAnswer("a\\nb"); r.finalAnswer("[\\n1]");`);
  expect([
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
    stderr,
  ]).toEqual([[null, "a\nb", [1]], "x Verification failed\nwhy\n"]);
});

test("a failure is shown at exit if the screen is never handed back", async () => {
  expect(await run(`report.setMode({ tui: true }); report.verification({ ok: false }); process.exit()`)).toBe(
    "x Verification failed\n",
  );
});

test("live text keeps its order with the script's own writes", async () => {
  const text = await run(`process.stdout.write("w".repeat(1e6)); report.emit(1); console.log(2); report.emit(3)`, {
    stdout: "pipe",
    reader: "late",
  });
  expect([text.length, text.slice(-7)]).toEqual([1e6 + 6, "w1\n2\n3\n"]);
});

test("eight workers never tear each other's lines", async () => {
  const worker = `${IMPORT} import { workerData } from "node:worker_threads"; const report = new Reporter();
    for (let n = 0; n < 20; n++) report.finalAnswer(workerData.repeat(100_000));`;
  const code = `import { Worker } from "node:worker_threads"; for (const workerData of "abcdefgh") new Worker("./worker.mjs", { workerData });`;
  const lines = (await run(code, { stdout: "pipe", files: { "worker.mjs": worker } })).trimEnd().split("\n");
  expect([lines.length, lines.every((line) => line === line[0].repeat(100_000))]).toEqual([160, true]);
});
