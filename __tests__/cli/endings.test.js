// How a script may end under the command. The suite runs this in Node, through the executable, and on the standby.
import { beforeAll, beforeEach, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { digest, isRunning, numbered } from "../support/process.js";

const VIA = process.env.TEST_COMMAND_VIA;
const LINES = 5000;
const LOG = `for (let n = 0; n < ${LINES}; n++) console.log(n + " é" + "x".repeat(90));`;

describeInBrowser("a script's output is whole", () => {
  const { begin, round, standby } = useKeeper();
  beforeAll(() => round("0"));
  beforeEach(() => (VIA === "standby" ? standby() : undefined));

  async function expectWhole({ done }, ending) {
    const { stdout, code, signal } = await done;
    expect([digest(stdout), code ?? signal]).toEqual([digest(numbered(LINES)), ending]);
  }

  test.each([
    ["", 0],
    ["process.exitCode = 4", 4],
    ["process.exit(3)", 3],
    ["process.on('exit', () => (process.exitCode = 5))", 5],
    ["throw new Error('no')", 1],
    ["setTimeout(() => Promise.reject(new Error('late')))", 1],
    ["await new Promise(() => {})", 1],
    ["process.kill(process.pid, 'SIGTERM'); for (;;);", "SIGTERM"],
  ])("after `%s`", (ending, status) =>
    expectWhole(begin([], { input: LOG + ending, stdout: "pipe", reader: "slow" }), status),
  );

  test("at the deadline", () => expectWhole(begin(["--timeout", "4s"], { input: `${LOG} for (;;);` }), 124));

  test("at the deadline, though a child holds its pipe", () => {
    const child = `require("child_process").spawn("sh", ["-c", "sleep 200; true"], { stdio: "inherit" });`;
    return expectWhole(begin(["--timeout", "4s"], { input: LOG + child }), 124);
  });

  test.each(["SIGTERM", "SIGINT", "SIGHUP", ...(VIA ? ["SIGKILL"] : [])])("on %s, while it spins", async (signal) => {
    const run = begin([], { input: `${LOG} console.error(process.pid, "ready"); for (;;);`, stdout: "pipe" });
    const pid = parseInt(await run.heard("ready"));
    run.child.kill(signal);
    await expectWhole(run, signal);
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  test("when it handles a signal itself", async () => {
    const run = begin([], {
      input: `process.on("SIGTERM", () => { ${LOG} process.exit(7) }); console.error("ready"); await wait(80)`,
    });
    await run.heard("ready");
    run.child.kill("SIGTERM");
    await expectWhole(run, 7);
  });
});
