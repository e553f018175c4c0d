import { closeSync, createWriteStream, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as ego from "ego-native";
import { beforeEach, describe, expect, test } from "vitest";
import { folderWith } from "../support/process.js";

function flushed(thrown) {
  const pieces = [];
  ego.flushSink({ write: (piece) => pieces.push(piece) }, thrown);
  return pieces;
}

beforeEach(() => ego.resetSink());

describe("what a flush writes", () => {
  test.each([
    [false, false, "ab\0\ntrailer\n"],
    [false, true, "ab\0\ntrailer\n"],
    [true, false, "stop\ntrailer\n"],
    [true, true, "trailer\n"],
  ])("hard stop %s, thrown %s", (stopped, thrown, expected) => {
    ego.bufferOutput("a");
    ego.setNoticeTrailer("earlier");
    if (stopped) for (const message of ["stop", "second"]) ego.markHardStop(message);
    ego.bufferOutput("b\0\n");
    ego.setNoticeTrailer("trailer\n");
    expect(flushed(thrown).join("")).toBe(expected);
  });

  test("an empty hard-stop message still wins", () => {
    ego.bufferOutput("a");
    ego.markHardStop("");
    ego.markHardStop("second");
    expect(flushed()).toEqual(["\n"]);
  });

  test("with nothing to write, write is not called", () => {
    ego.bufferOutput("");
    expect(flushed()).toEqual([]);
  });

  test("it acts once, until a reset forgets the text, the hard stop and the trailer", () => {
    ego.bufferOutput("a");
    expect(flushed()).toEqual(["a"]);
    ego.bufferOutput("b");
    ego.markHardStop("stop");
    ego.setNoticeTrailer("trailer");
    expect(flushed()).toEqual([]);
    ego.resetSink();
    ego.bufferOutput("c");
    expect(flushed()).toEqual(["c"]);
  });

  test("a plain object gets strings of whole characters", () => {
    const text = "a" + "😀".repeat(700_000);
    ego.bufferOutput(text);
    const pieces = flushed();
    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
    expect(pieces.join("") === text).toBe(true);
  });

  test("a lone surrogate becomes U+FFFD", () => {
    ego.bufferOutput("a\ud83d");
    expect(flushed()).toEqual(["a\ufffd"]);
  });

  test("a hard stop frees the text and stores no more", () => {
    ego.bufferOutput("abc");
    expect(ego.sinkStats()).toEqual({ bytes: 3, spilledBytes: 0, omittedBytes: 0, hardStop: false });
    ego.markHardStop("stop");
    ego.bufferOutput("more");
    expect(ego.sinkStats()).toMatchObject({ bytes: 0, hardStop: true });
  });

  test.each([
    ["chunk", () => ego.bufferOutput(Buffer.from("a"))],
    ["message", () => ego.markHardStop()],
    ["line", () => ego.setNoticeTrailer(1)],
    ["out", () => ego.flushSink({})],
  ])("a bad %s is a TypeError that names it", (name, call) => {
    expect(call).toThrow(TypeError);
    expect(call).toThrow(`${name} must be`);
  });
});

describe("reaching the reader", () => {
  test("a stream with a descriptor is written before flushSink returns, unless its write was replaced", () => {
    const path = join(folderWith(), "out");
    const fd = openSync(path, "w");
    const stream = createWriteStream(null, { fd, autoClose: false });
    ego.bufferOutput("direct");
    ego.flushSink(stream);
    const pieces = [];
    stream.write = (piece) => pieces.push(piece);
    ego.resetSink();
    ego.bufferOutput("replaced");
    ego.flushSink(stream);
    closeSync(fd);
    expect([readFileSync(path, "utf8"), pieces]).toEqual(["direct", ["replaced"]]);
  });

  test("instances share nothing", () => {
    const [one, two, pieces] = [new ego.OutputSink(), new ego.OutputSink(), []];
    one.markHardStop("stop");
    two.append("two");
    two.flush({ write: (piece) => pieces.push(piece) });
    expect([pieces, flushed()]).toEqual([["two"], []]);
  });
});

describe("captureConsole", () => {
  function logged(...values) {
    const [{ log, error, warn }, undo] = [{ ...console }, ego.captureConsole()];
    console.log(...values);
    expect([console.error, console.warn]).toEqual([error, warn]);
    undo();
    expect(console.log).toBe(log);
    return flushed().join("");
  }
  const cycle = { name: "a" };
  cycle.self = cycle;
  const shared = [1];
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();

  test.each([
    [["%s", "a", 1n, undefined, null, NaN, Symbol("s")], "%s a 1n undefined null NaN Symbol(s)\n"],
    [[], "\n"],
    [[{ a: [1] }], '{\n  "a": [\n    1\n  ]\n}\n'],
  ])("line %#", (values, expected) => expect(logged(...values)).toBe(expected));

  test.each(
    [
      [
        [new Date(0), new Date(NaN), /a/g, new URL("http://a.test/")],
        ["1970-01-01T00:00:00.000Z", "Invalid Date", "/a/g", "http://a.test/"],
      ],
      [cycle, { name: "a", self: "[Circular]" }],
      [
        [shared, shared],
        [[1], [1]],
      ],
      [
        [new Map([["a", 1]]), new Map([[1, 2]]), new Set([3]), new Uint8Array([4]), Infinity],
        [{ a: 1 }, [[1, 2]], [3], [4], "Infinity"],
      ],
      [
        Object.assign(new Error("outer", { cause: "why" }), { error_code: "CODE" }),
        { name: "Error", message: "outer", stack: expect.stringContaining("outer"), cause: "why", error_code: "CODE" },
      ],
      [
        {
          get bad() {
            throw new Error("no");
          },
          good: 1,
        },
        { bad: "[Unreadable: no]", good: 1 },
      ],
      [[revoked.proxy], [expect.stringContaining("Unreadable")]],
    ].map(([value, expected]) => ({ value: () => value, expected })),
  )("value %#", ({ value, expected }) => {
    expect(JSON.parse(logged(value()))).toEqual(expected);
  });
});
