import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { configureSink } from "ego-native";
import { describe, expect, test } from "vitest";
import { digest, folderWith, logNumbered, numbered, runScript } from "../support/process.js";

const VARIABLES = {
  journal: "EGO_NATIVE_JOURNAL",
  memoryLimit: "EGO_NATIVE_MEMORY_LIMIT",
  maxBytes: "EGO_NATIVE_MAX_BYTES",
  deadlineMs: "EGO_NATIVE_DEADLINE_MS",
};
const HOOKED = "ego.installLifecycleFlush();";
const STATS = "console.error(JSON.stringify(ego.sinkStats()));";

describe.each(["code", "the environment"])("from %s", (source) => {
  function runWith(name, value, code) {
    if (source === "code")
      return runScript(`ego.configureSink(${JSON.stringify({ [name]: value })}); ${HOOKED + code}`);
    return runScript(HOOKED + code, { env: { [VARIABLES[name]]: String(value) } });
  }

  test("the journal is private, current, and gets the hard stop", async () => {
    const path = join(folderWith(), "journal");
    const { stderr } = await runWith(
      "journal",
      path,
      `ego.bufferOutput("a\\n"); console.error(fs.readFileSync("${path}", "utf8")); ego.markHardStop("stop")`,
    );
    expect([stderr, readFileSync(path, "utf8"), statSync(path).mode & 0o777]).toEqual(["a\n\n", "a\nstop\n", 0o600]);
  });

  test("past memoryLimit, text spills and comes back whole", async () => {
    const { stdout, stderr } = await runWith("memoryLimit", "64KB", logNumbered(30_000) + STATS);
    const { bytes, spilledBytes } = JSON.parse(stderr);
    expect(bytes - spilledBytes).toBeLessThanOrEqual(65_536);
    expect(digest(stdout)).toBe(digest(numbered(30_000)));
  });

  test("maxBytes keeps whole lines from the start and the end", async () => {
    const { stdout, stderr } = await runWith(
      "maxBytes",
      20,
      `for (let n = 100; n < 200; n++) ego.bufferOutput(n + "\\n"); ${STATS}`,
    );
    expect(stdout).toBe("100\n101\n[ego-native: 384 bytes of output left out]\n198\n199\n");
    expect(JSON.parse(stderr)).toMatchObject({ bytes: 16, omittedBytes: 384 });
  });

  test("the deadline ends a stuck run with its output", async () => {
    const { stdout, stderr, code } = await runWith("deadlineMs", 1500, `${logNumbered(3)} for (;;);`);
    expect([stdout, code, stderr]).toEqual([
      numbered(3),
      124,
      "ego-native: the run was stopped at its deadline of 1500 ms\n",
    ]);
  });

  test("the deadline keeps no finished run alive", async () => {
    expect(await runWith("deadlineMs", "1h", logNumbered(1))).toMatchObject({ stdout: numbered(1), code: 0 });
  });

  test.each(["memoryLimit", "maxBytes", "deadlineMs"])("a bad %s is named, with what it accepts", async (name) => {
    const { stderr, code } = await runWith(name, "lots", "");
    expect(code).toBe(1);
    expect(stderr).toMatch(
      new RegExp(`${source === "code" ? name : VARIABLES[name]} must be a (size|time) .* but is "lots"`),
    );
  });
});

describe("faults", () => {
  const hasFullDisk = existsSync("/dev/full");

  test("an unknown option and a journal that cannot be opened are errors", () => {
    expect(() => configureSink({ maxbytes: 1 })).toThrow(/journal, memoryLimit, maxBytes or deadlineMs/);
    expect(() => configureSink({ journal: "/missing/journal" })).toThrow("cannot open the journal /missing/journal");
  });

  test("a bad variable costs no line", async () => {
    const code = `try { ego.bufferOutput("a") } catch { ego.bufferOutput("b") } ego.flushSink(1)`;
    expect((await runScript(code, { env: { EGO_NATIVE_MAX_BYTES: "-1" } })).stdout).toBe("ab");
  });

  test.runIf(hasFullDisk).each(["", "process.exit(0)"])(
    "a full disk is one line and a failing exit code: %s",
    async (ending) => {
      const { stderr, code } = await runScript(HOOKED + logNumbered(3) + ending, { stdout: "/dev/full" });
      expect([code, stderr]).toEqual([
        1,
        expect.stringMatching(/^ego-native: cannot write the output.*No space left.*\n$/),
      ]);
    },
  );

  test.each([
    ["a journal that cannot be opened", { EGO_NATIVE_JOURNAL: "/missing/journal" }, "journal"],
    ["a missing temp folder", { EGO_NATIVE_MEMORY_LIMIT: "1k", TMPDIR: "/missing" }, "stays in memory"],
    ...(hasFullDisk ? [["a journal on a full disk", { EGO_NATIVE_JOURNAL: "/dev/full" }, "No space left"]] : []),
  ])("%s warns once and costs nothing", async (_, env, cause) => {
    const { stdout, stderr, code } = await runScript(HOOKED + logNumbered(1000), { env });
    expect([digest(stdout), code]).toEqual([digest(numbered(1000)), 0]);
    expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(cause)]);
  });

  test.each(["pipe", "socket"])("a reader that leaves a %s changes nothing", async (stdout) => {
    const result = await runScript(`${HOOKED + logNumbered(50_000)} process.exitCode = 4`, {
      stdout,
      reader: "leaves",
    });
    expect(result).toMatchObject({ code: 4, stderr: "" });
  });
});
