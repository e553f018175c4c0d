// Input past each limit gets a clear refusal, under a cap on memory and time.
import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { CLI, folderWith, start } from "../__tests__/support/process.js";
import { statusOf } from "./resources.mjs";

const [MOST_MB, MOST_MS] = [1024, 30_000];
const nested = `let deep = {}; for (let n = 0; n < 1000; n++) deep = { deep };`;
const FLOOD = `
  await cdp("Runtime.addBinding", { name: "emit" });
  await page.evaluate(() => void setTimeout(() => { for (let n = 0; n < 200; n++) emit("x".repeat(1 << 20)) }));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15_000);
  await page.title();`;

const cases = (cwd) => ({
  "an endless script": [/64 MiB/, { args: ["/dev/zero"] }],
  "a large manifest": [/1 MiB/, { input: `await site.runTool("large", "any")` }],
  "a large command": [/100 MiB/, { input: `await cdp("Runtime.evaluate", { expression: " ".repeat(101 << 20) })` }],
  "a deep command": [/300/, { input: `${nested} await cdp("Runtime.evaluate", deep)` }],
  "a deep argument": [/200 levels/, { input: `${nested} await page.evaluate(() => 1, deep)` }],
  "an endless message": [/over the limit/, { args: ["--once"], env: { EGO_NATIVE_CHROMIUM: join(cwd, "babbler") } }],
  "a long keeper name": [/1 to 32/, { args: ["--keeper", "k".repeat(33)] }],
  "a long socket path": [/too long/, { env: { EGO_NATIVE_HOME: join(cwd, "h".repeat(104)) } }],
  "a client that stops reading": [/stopped reading/, { input: FLOOD }],
});

async function refusalOf({ args = [], input = "await page.title()", ...options }) {
  const [began, { child, done }] = [performance.now(), start([CLI, ...args], { input, ...options })];
  let peakMB = 0;
  const watch = setInterval(() => {
    peakMB = statusOf(child.pid, "VmHWM") / 1024 || peakMB;
    if (peakMB > MOST_MB || performance.now() - began > MOST_MS) child.kill("SIGKILL");
  }, 10);
  child.on("exit", () => clearInterval(watch));
  return { ...(await done), cost: `${Math.round(performance.now() - began)} ms, ${Math.round(peakMB)} MB` };
}

export async function run() {
  const cwd = folderWith({
    babbler: "#!/bin/sh\nexec yes >&4\n",
    "learnings/large/manifest.json": `{${" ".repeat(2 << 20)}}`,
  });
  chmodSync(join(cwd, "babbler"), 0o755);
  const lines = [`each is refused within ${MOST_MS} ms and ${MOST_MB} MB`];
  try {
    for (const [name, [message, options]] of Object.entries(cases(cwd))) {
      const { code, stderr, cost } = await refusalOf({ cwd, ...options });
      assert.ok([1, 2].includes(code) && message.test(stderr), `${name} ended with ${code} after ${cost}: ${stderr}`);
      lines.push(`  ${name}: ${cost}`);
    }
    return lines.join("\n");
  } finally {
    await start([CLI, "forget"]).done;
  }
}
