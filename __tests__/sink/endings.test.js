import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { digest, folderWith, logNumbered, numbered, ROOT, runScript, start, startScript } from "../support/process.js";

const OUTPUTS = ["pipe", "socket", "file", "terminal"];
const HOOKED = `ego.installLifecycleFlush(); ego.setNoticeTrailer("trailer");`;
const ENDINGS = [
  ["the loop drains", "", 0],
  ["process.exit", "process.exit(7)", 7],
  ["an uncaught error", "setTimeout(() => { throw new Error('boom') })", 1],
  ["an unhandled rejection", "Promise.reject(new Error('boom'))", 1],
  ["an unsettled await", "await new Promise(() => {})", 13],
];
const outcome = ({ stdout, code, signal }) => [digest(stdout), signal ?? code];
const whole = (count) => digest(`${numbered(count)}trailer\n`);

describe.each(ENDINGS)("%s", (_, ending, code) => {
  test.each(OUTPUTS)("delivers 10 MB to a slow %s", async (stdout) => {
    const result = await runScript(HOOKED + logNumbered(100_000) + ending, { stdout, reader: "slow" });
    expect(outcome(result)).toEqual([whole(100_000), code]);
  });

  test("prints the guidance after a hard stop", async () => {
    const result = await runScript(`${HOOKED + logNumbered(5)} ego.markHardStop("guidance"); ${ending}`);
    expect(outcome(result)).toEqual(["guidance\ntrailer\n", code]);
  });
});

test("guidance that the fatal error carries is not repeated", async () => {
  const result = await runScript(
    `${HOOKED} const text = "guid" + "ance"; ego.markHardStop(text); throw new Error(text)`,
  );
  expect(outcome(result)).toEqual(["trailer\n", 1]);
  expect(result.stderr).toContain("guidance");
});

test("an earlier exit listener that exits cannot skip the flush", async () => {
  const code = `process.on("exit", () => process.exit(5)); ${HOOKED + logNumbered(100_000)} process.exit(1)`;
  expect(outcome(await runScript(code, { stdout: "pipe", reader: "slow" }))).toEqual([whole(100_000), 5]);
});

test("late lines are written through, and the hooks are installed once", async () => {
  const { stdout } = await runScript(`${HOOKED + HOOKED}
    ego.bufferOutput(process.listenerCount("beforeExit") + " hook\\n");
    process.once("beforeExit", () => setTimeout(() => ego.bufferOutput("timer\\n")));
    process.on("exit", () => ego.bufferOutput("listener\\n"));`);
  expect(stdout).toBe("1 hook\ntimer\ntrailer\nlistener\n");
});

test.each(["pipe", "socket"])("the script's own writes to a %s come first, and whole", async (stdout) => {
  const code = `${HOOKED} ego.bufferOutput("held\\n"); process.stdout.write("w".repeat(2e6)); process.exit(0)`;
  expect(outcome(await runScript(code, { stdout, reader: "late" }))).toEqual([
    digest(`${"w".repeat(2e6)}held\ntrailer\n`),
    0,
  ]);
});

describe("signals", () => {
  async function signalled(code, signals, options) {
    const run = startScript(code, options);
    await run.heard("ready");
    for (const signal of signals) {
      run.child.kill(signal);
      await sleep(signals.length > 1 ? 300 : 0);
    }
    return run.done;
  }

  test.each(["SIGTERM", "SIGINT", "SIGHUP"].flatMap((signal) => OUTPUTS.map((stdout) => [signal, stdout])))(
    "%s flushes to a %s while JS spins",
    async (signal, stdout) => {
      const result = await signalled(`${HOOKED + logNumbered(20_000)} ready(); for (;;);`, [signal], {
        stdout,
        reader: "slow",
      });
      expect(outcome(result)).toEqual([whole(20_000), signal]);
    },
  );

  const listener = `process.on("SIGTERM", () => { ego.bufferOutput("mine\\n"); process.exit(3) });`;
  test.each([
    ["before", listener + HOOKED],
    ["after", HOOKED + listener],
  ])("a listener added %s ours keeps control", async (_, setUp) => {
    const result = await signalled(`${setUp} ready(); setInterval(() => {}, 1000)`, ["SIGTERM"]);
    expect(outcome(result)).toEqual(["mine\ntrailer\n", 3]);
  });

  test("the guard returns when the listener is removed", async () => {
    const code = `${HOOKED + listener + logNumbered(3)} process.removeAllListeners("SIGTERM"); ready(); for (;;);`;
    expect(outcome(await signalled(code, ["SIGTERM"]))).toEqual([whole(3), "SIGTERM"]);
  });

  test.each([[["SIGTERM"]], [["SIGTERM", "SIGINT"]]])(
    "a reader that never reads does not outlast %j",
    async (signals) => {
      const result = await signalled(`${HOOKED + logNumbered(20_000)} ready(); for (;;);`, signals, {
        stdout: "pipe",
        reader: "never",
      });
      expect([result.signal, result.stderr]).toEqual(["SIGTERM", expect.stringContaining("cut short")]);
    },
  );

  test("a signal during the flush itself loses nothing", async () => {
    const code = `${HOOKED + logNumbered(100_000)} ready(); process.exit(0)`;
    let startReading;
    const run = startScript(code, { stdout: "pipe", reader: new Promise((resolve) => (startReading = resolve)) });
    await run.heard("ready");
    await sleep(100);
    run.child.kill("SIGTERM");
    startReading();
    expect(outcome(await run.done)).toEqual([whole(100_000), "SIGTERM"]);
  });

  test("after SIGKILL the journal holds every line", async () => {
    const journal = join(folderWith(), "journal");
    const result = await signalled(`${HOOKED + logNumbered(1000)} ready(); for (;;);`, ["SIGKILL"], {
      env: { EGO_NATIVE_JOURNAL: journal },
    });
    expect([result.signal, digest(readFileSync(journal, "utf8"))]).toEqual(["SIGKILL", digest(numbered(1000))]);
  });

  test("two copies of the package both flush", async () => {
    const copy = folderWith();
    for (const part of ["package.json", "dist", "ego-native.node"])
      cpSync(join(ROOT, part), join(copy, part), { recursive: true });
    const code = `const other = await import("${copy}/dist/index.js");
      for (const [name, one] of Object.entries({ ego, other })) { one.installLifecycleFlush(); one.bufferOutput(name + "\\n") }
      ready(); for (;;);`;
    const { stdout, signal } = await signalled(code, ["SIGTERM"]);
    expect([stdout.split("\n").toSorted(), signal]).toEqual([["", "ego", "other"], "SIGTERM"]);
  });
});

test.each([
  ["process.abort()", "process.abort()"],
  ["heap exhaustion", "for (const kept = []; ; ) kept.push({ text: 'x' + kept.length })"],
])("%s flushes", async (_, ending) => {
  const result = await runScript(HOOKED + logNumbered(20_000) + ending, {
    stdout: "pipe",
    flags: ["--max-old-space-size=32"],
  });
  expect(outcome(result)).toEqual([whole(20_000), "SIGABRT"]);
});

test.each([
  ["ends", "", ""],
  ["is terminated", "for (;;);", "await worker.terminate();"],
])("each of many workers flushes its own sink when it %s", async (_, rest, ending) => {
  const worker = `import * as ego from "ego-native"; import { parentPort } from "node:worker_threads";
      ego.installLifecycleFlush(); ego.bufferOutput("worker\\n"); parentPort.postMessage(0); ${rest}`;
  const code = `import { Worker } from "node:worker_threads"; import { once } from "node:events";
      ${HOOKED} ego.bufferOutput("main\\n");
      await Promise.all(Array.from({ length: 6 }, async () => {
        const worker = new Worker("./worker.mjs"), exited = once(worker, "exit");
        await once(worker, "message"); ${ending} await exited;
      }));`;
  const result = await runScript(code, { files: { "worker.mjs": worker } });
  expect(outcome(result)).toEqual([`${"worker\n".repeat(6)}main\ntrailer\n`, 0]);
});

test.each(["threads", "forks"])("it loads without harm in vitest's %s", async (pool) => {
  const args = ["node_modules/vitest/vitest.mjs", "run", `--pool=${pool}`, "__tests__/sink/flush.test.js"];
  const { code, stdout } = await start(args, { cwd: ROOT, env: { NO_COLOR: "1" } }).done;
  expect([code, stdout]).toEqual([0, expect.stringContaining("1 passed")]);
});

test.runIf(process.platform === "linux")("importing the package starts no thread, hook or handler", async () => {
  const probe = `import * as fs from "node:fs";
    const look = () => JSON.stringify([fs.readdirSync("/proc/self/task").length, process.eventNames(), String(console.log),
      /SigCgt.*/.exec(fs.readFileSync("/proc/self/status", "utf8"))[0]]);
    await fs.promises.readFile("probe.mjs");
    const before = look();
    for (const entry of ["", "/chromium", "/sdk", "/reporter"]) await import("ego-native" + entry);
    const isLoaded = (await import("ego-native")).isNativeAvailable();
    const after = look();
    console.log(isLoaded, before === after || before + after, "page" in globalThis);`;
  const { cwd, done } = startScript("", { files: { "probe.mjs": probe } });
  await done;
  expect((await start(["probe.mjs"], { cwd }).done).stdout).toBe("true true false\n");
});
