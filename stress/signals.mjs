// A signal at a random moment, while a script appends, spills or flushes.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { digest, numbered, startScript } from "../__tests__/support/process.js";

const [RUNS, LINES, HANG_MS] = [1000, 60_000, 20_000];
const EVERYTHING = numbered(LINES);

const PLAN = fc.record({
  phase: fc.constantFrom("append", "spill", "flush"),
  signal: fc.constantFrom("SIGTERM", "SIGINT", "SIGHUP"),
  stdout: fc.constantFrom("pipe", "socket", "file"),
  journal: fc.boolean(),
  delayMs: fc.nat(25),
});

/** It tells stderr how far it is, and never ends by itself. */
const script = (phase) => `
  ego.installLifecycleFlush();
  ${phase === "flush" ? "" : "ready();"}
  for (let n = 0; n < ${LINES}; n++) {
    ego.bufferOutput(n + " é" + "x".repeat(90) + "\\n");
    if (n % 500 === 499) fs.writeSync(2, n + 1 + "\\n");
  }
  ${phase === "flush" ? "ready(); ego.flushSink(1);" : ""}
  for (;;);`;

/** Returns whether the signal caught the script in the middle of its work. */
async function interrupt({ phase, signal, stdout, journal, delayMs }) {
  const env = { EGO_NATIVE_MEMORY_LIMIT: phase === "spill" ? "4k" : "", EGO_NATIVE_JOURNAL: journal ? "journal" : "" };
  // A slow reader makes the flush outlast the delay.
  const output = phase === "flush" ? { stdout: stdout === "file" ? "pipe" : stdout, reader: "slow" } : { stdout };
  const { child, cwd, done, heard } = startScript(script(phase), { env, ...output });
  const watchdog = setTimeout(() => child.kill("SIGKILL"), HANG_MS);
  await heard("ready");
  await sleep(delayMs);
  child.kill(signal);
  const result = await done;
  clearTimeout(watchdog);

  const lines = result.stdout.split("\n").length - 1;
  assert.equal(result.signal, signal);
  assert.match(result.stderr, /^(ready\n|\d+\n)*$/);
  assert.ok(EVERYTHING.startsWith(result.stdout) && /(^|\n)$/.test(result.stdout), "a line is doubled or torn");
  assert.ok(lines >= Number(result.stderr.match(/\d+/g)?.at(-1) ?? 0), "a line is lost");
  if (journal) assert.equal(digest(result.stdout), digest(readFileSync(join(cwd, "journal"), "utf8")));
  rmSync(cwd, { recursive: true });
  return phase === "flush" || lines < LINES;
}

export async function run(seed) {
  const caught = { append: 0, spill: 0, flush: 0 };
  for (const plan of fc.sample(PLAN, { seed, numRuns: RUNS, unbiased: true })) {
    const isCaught = await interrupt(plan).catch((cause) => Promise.reject(new Error(JSON.stringify(plan), { cause })));
    if (isCaught) caught[plan.phase]++;
  }
  assert.ok(Math.min(...Object.values(caught)) > RUNS / 10, "too few signals came while the script was at work");
  return `${RUNS} runs are whole; caught at work: ${JSON.stringify(caught)}`;
}
