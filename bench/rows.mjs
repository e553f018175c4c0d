// The benchmarks. In a row, `[work, figure, unit, target]`, each peer's figure is divided by ours.
const BUFFERS = ["native", "ego-lite", "lazy ring"];
const LIBRARIES = ["playwright", "puppeteer", "CRI"];

/** A target says what it asks, and whether the medians by subject meet it. */
const times = (factor, ...peers) => [
  `${factor.toFixed(2).replace(/\.?0+$/, "")}× ${peers.length > 1 ? "the best" : peers[0]}`,
  (all) => peers.every((name) => all[name] / all.native >= factor),
];
const under = (limit) => [`under ${limit}`, (all) => all.native < limit];

const events = (size, note, targets = []) => ({
  file: "events",
  size,
  subjects: BUFFERS,
  rows: [
    [`An event into a full buffer${note}`, "full", "ns", targets[0]],
    [`Ingest, then drain everything${note}`, "drain", "ns", targets[1]],
    [`Ingest, then take 1% by filter${note}`, "filter", "ns", targets[2]],
    [`Memory of those three${note}`, "peakMB", "MB"],
  ],
});
const logMemory = (size, name) => ({
  file: "log",
  size,
  subjects: ["native", "no output"],
  rows: [[`Memory for ${name} lines`, "peakMB", "MB", under(150)]],
});
const blocked = (size, name) => ({
  file: "storm",
  size,
  rounds: 1,
  subjects: ["native, JS blocked"],
  rows: [[`Growth while JS is blocked, ${name} events`, "blockedMB", "MB"]],
});
const snapshot = (size, name) => ({
  file: "snapshot",
  size,
  rounds: 3,
  subjects: ["native"],
  rows: [[`Snapshot of ${name} nodes, each`, "us", "µs"]],
});
const dropped = (kind) => ({
  file: "calls",
  size: 1e6,
  subjects: [kind, "empty native call"],
  rows: [
    [
      `A dropped \`${kind}\` message`,
      "ns",
      "ns",
      ["0.1× the call", (all) => all[kind] < 10 * all["empty native call"]],
    ],
  ],
});

export const BENCHMARKS = [
  events(10_000, "", [times(20, "ego-lite"), times(1 / 1.3, "ego-lite"), times(5, "ego-lite")]),
  { ...events(100_000, " (10× the events)"), rounds: 3 },
  {
    file: "frames",
    size: 10_000,
    rounds: 3,
    subjects: BUFFERS,
    rows: [["Memory for 10,000 frames of 150 KB", "peakMB", "MB", under(400)]],
  },
  {
    file: "log",
    size: 300_000,
    rounds: 11,
    subjects: ["native", "ego-lite", "pino", "console.log", "no output"],
    rows: [["Log 300,000 lines to a pipe, whole process", "wallMs", "ms", times(3, "ego-lite")]],
  },
  { file: "log", size: 3e6, rounds: 3, subjects: ["native"], rows: [["Log 3 million lines", "wallMs", "ms"]] },
  logMemory(1e6, "a million"),
  logMemory(1e7, "ten million"),
  {
    file: "calls",
    size: 200_000,
    subjects: ["bufferOutput", "array push"],
    rows: [["One `bufferOutput` call", "ns", "ns"]],
  },
  ...["thinking", "step", "toolCall"].map(dropped),
  { file: "diff", size: 1e7, rounds: 3, subjects: ["native"], rows: [["A diff of two 10 MB texts", "ms", "ms"]] },
  {
    file: "storm",
    size: 100_000,
    subjects: ["native", "JS host", ...LIBRARIES],
    rows: [["JS-thread time for 100,000 unobserved events", "ms", "ms", times(5, "JS host", ...LIBRARIES)]],
  },
  blocked(30_000, "30,000"),
  blocked(300_000, "300,000"),
  {
    file: "commands",
    size: 2000,
    subjects: ["native", ...LIBRARIES],
    rows: [
      ["A command, one at a time", "single", "µs", times(1 / 1.1, ...LIBRARIES)],
      ["A command, 100 at once", "hundred", "µs", times(1 / 1.1, ...LIBRARIES)],
    ],
  },
  {
    file: "task",
    size: 15,
    subjects: ["native", "playwright", "puppeteer"],
    rows: [
      ["Open, fill, click, read", "task", "ms", times(1, "playwright", "puppeteer")],
      ["`goto`", "goto", "ms", times(1, "playwright")],
      ["`click`", "click", "ms", times(1, "playwright")],
    ],
  },
  snapshot(10_000, "10,000"),
  snapshot(100_000, "100,000"),
  {
    file: "round",
    size: 15,
    subjects: ["native", "node -e 0"],
    rows: [
      [
        "A warm round that prints the title",
        "ms",
        "ms",
        ["twice that plus 30 ms", (all) => all.native <= 2 * all["node -e 0"] + 30],
      ],
    ],
  },
  {
    file: "import",
    rounds: 21,
    subjects: ["native", "empty module"],
    rows: [['`import "ego-native"`', "ms", "ms", ["5 ms more", (all) => all.native - all["empty module"] <= 5]]],
  },
];
