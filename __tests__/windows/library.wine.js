// The sink's endings and the event buffer, in node.exe.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { digest, logNumbered, numbered } from "../support/process.js";
import { nodeWithPipes, onLinux, PROJECT, script, writeInProject } from "./support/wine.js";

const HOOKED = `ego.installLifecycleFlush(); ego.setNoticeTrailer("trailer");`;
const LINES = 20_000;
const WHOLE = digest(`${numbered(LINES)}trailer\n`);

const throughPipe = (source) =>
  nodeWithPipes([writeInProject("child.mjs", `import * as ego from "ego-native"; ${source}`)]);

describe.each([
  ["a file", script],
  ["a pipe", throughPipe],
])("all output reaches %s", (_, run) => {
  test.each([
    ["the loop drains", "", 0],
    ["process.exit", "process.exit(7)", 7],
    ["an uncaught error", "setTimeout(() => { throw new Error('boom') })", 1],
    ["an unhandled rejection", "Promise.reject(new Error('boom'))", 1],
    ["an unsettled await", "await new Promise(() => {})", 13],
    ["an exit that skips our listener", "process.prependListener('exit', () => process.exit(5))", 5],
    ["the deadline, while JS spins", "ego.configureSink({ deadlineMs: 300 }); for (;;);", 124],
  ])("after %s", async (_name, ending, expected) => {
    const { stdout, stderr, code } = await run(HOOKED + logNumbered(LINES) + ending);
    expect([digest(stdout), code], stderr).toEqual([WHOLE, expected]);
  });
});

test("a hard stop leaves only its guidance", async () => {
  const { stdout } = await script(`${HOOKED + logNumbered(5)} ego.markHardStop("Halt, 止まれ");`);
  expect(stdout).toBe("Halt, 止まれ\ntrailer\n");
});

test("the journal holds every line of a process that is killed", async () => {
  const journal = `${PROJECT}\\journal ü.txt`;
  const { stdout } = await script(`${HOOKED} ego.configureSink({ journal: ${JSON.stringify(journal)} });
    ${logNumbered(100)} process.kill(process.pid, "SIGKILL");`);
  expect([stdout, readFileSync(onLinux(journal), "utf8")]).toEqual(["", numbered(100)]);
});

test("the event buffer keeps the newest events, whole and in order", async () => {
  const { stdout, stderr } = await script(`const buffer = new ego.EventBuffer({ maxEvents: 3 });
    for (let n = 0; n < 5; n++) buffer.push(JSON.stringify({ method: "Page.seen", params: { n, text: "資\\ud800" } }));
    const { dropped } = buffer.stats();
    console.log(JSON.stringify({ dropped, events: buffer.drain(), left: buffer.drain() }));`);
  const events = [2, 3, 4].map((n) => ({ method: "Page.seen", params: { n, text: "資\ud800" } }));
  expect(JSON.parse(stdout || "null"), stderr).toEqual({ dropped: 2, events, left: [] });
});
