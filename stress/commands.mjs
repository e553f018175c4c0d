// A signal at a random moment of a whole command, with and without a standby.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { LAUNCHER, numbered } from "../__tests__/support/process.js";

const [RUNS, LINES, HANG_MS] = [1000, 20_000, 20_000];
const EVERYTHING = numbered(LINES);
const SCRIPT = `for (let n = 0; n < ${LINES}; n++) {
    console.log(n + " é" + "x".repeat(90));
    if (n % 200 === 199) require("fs").writeSync(2, n + 1 + "\\n");
  }
  for (;;);`;

const PLAN = fc.record({
  signal: fc.constantFrom("SIGKILL", "SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"),
  toGroup: fc.boolean(),
  onStandby: fc.boolean(),
  /** Of the time from the command's start until a little after its last line. */
  moment: fc.nat(100),
});

const ego = (...args) => execFileSync(LAUNCHER, args, { stdio: "ignore" });
const nodes = () =>
  execFileSync("ps", ["-axo", "stat=,args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => !line.startsWith("Z") && line.includes(`${LAUNCHER.replace(/ego-native$/, "")}`));

async function eventually(holds, what) {
  for (const end = Date.now() + HANG_MS; !holds(); await sleep(5)) assert.ok(Date.now() < end, what);
}

/** Returns whether the signal caught the script with lines in hand. */
async function interrupt({ signal, toGroup, onStandby, moment }) {
  const socket = `${process.env.EGO_NATIVE_HOME}/ego-native-${process.getuid()}/default.next`;
  await eventually(() => existsSync(socket), "no standby has come");
  const child = spawn(LAUNCHER, ["-e", SCRIPT], {
    env: { ...process.env, EGO_NATIVE_STANDBY: onStandby ? "1" : "0" },
    detached: true,
  });
  const ending = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  await sleep(moment * (onStandby ? 0.6 : 2));
  process.kill(toGroup ? -child.pid : child.pid, signal);
  const hang = sleep(HANG_MS, undefined, { ref: false }).then(() => assert.fail("its output never ended"));
  const [stdout, stderr, [, killedBy]] = await Promise.race([ending, hang]);

  assert.equal(killedBy, signal);
  assert.ok(EVERYTHING.startsWith(stdout) && /(^|\n)$/.test(stdout), "a line is doubled or torn");
  assert.ok(stdout.split("\n").length - 1 >= Number(stderr.match(/^\d+$/gm)?.at(-1) ?? 0), "a line is lost");
  return stdout.length > 0;
}

export async function run(seed) {
  const before = nodes().length;
  let caught = 0;
  ego("-e", "0");
  try {
    for (const plan of fc.sample(PLAN, { seed, numRuns: RUNS, unbiased: true }))
      caught += await interrupt(plan).catch((cause) => Promise.reject(new Error(JSON.stringify(plan), { cause })));
  } finally {
    ego("forget");
  }
  await eventually(() => nodes().length <= before, "a process is left");
  assert.ok(caught > RUNS / 4, "too few signals came after the script had printed");
  return `${RUNS} commands are whole, and left no process; ${caught} had printed by then`;
}
