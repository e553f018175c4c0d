// The benchmarks. In a row, `[work, figure, unit]`, each peer's figure is divided by ours.

const BUFFERS = ["native", "ego-lite", "lazy ring"];
const LIBRARIES = ["Playwright library", "puppeteer", "CRI"];

const events = (size, note) => ({
  file: "events",
  size,
  subjects: BUFFERS,
  rows: [
    [`An event into a full buffer${note}`, "full", "ns"],
    [`Ingest, then drain everything${note}`, "drain", "ns"],
    [`Ingest, then take 1% by filter${note}`, "filter", "ns"],
    [`Memory of those three${note}`, "peakMB", "MB"],
  ],
});
const logMemory = (size, name) => ({
  file: "log",
  size,
  subjects: ["native", "no output"],
  rows: [[`Memory for ${name} lines`, "peakMB", "MB"]],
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
  rounds: 1,
  subjects: ["native"],
  rows: [
    [`Snapshot of ${name} nodes, time for each`, "us", "µs"],
    [`Snapshot of ${name} nodes, memory for each`, "bytes", "bytes"],
  ],
});
const dropped = (kind) => ({
  file: "calls",
  size: 1e6,
  subjects: [kind, "empty native call"],
  rows: [[`A dropped \`${kind}\` message`, "ns", "ns"]],
});

export const BENCHMARKS = [
  {
    file: "documents",
    rounds: 1,
    subjects: ["native", "a tenth"],
    rows: [
      ["All 100,000 rows of a virtual grid, 4,000 px high", "grid", "s"],
      ["A passage replaced at the end of 10,000 lines, and all read", "editor", "s"],
      ["All 500 pages of a PDF", "pdf", "s"],
    ],
  },
  {
    file: "routine",
    size: 50,
    rounds: 7,
    subjects: ["native", "Playwright library"],
    rows: [["One row of a routine, in four steps", "row", "ms"]],
  },
  {
    file: "routine",
    size: 2000,
    rounds: 1,
    subjects: ["native"],
    rows: [
      ["The run's memory at row 1,000", "halfwayMB", "MB"],
      ["At row 2,000", "endMB", "MB"],
    ],
  },
  {
    file: "look",
    size: 5,
    rounds: 1,
    subjects: ["native", "agent-browser", "Playwright CLI", "Playwright MCP"],
    rows: [
      ["One look after one click is right, of 44 pages", "right", "pages"],
      ["A click, and a look that shows a 300 ms request's result", "request", "ms"],
    ],
  },
  {
    file: "walk",
    size: 11,
    subjects: ["native"],
    rows: [
      ["Time that a look adds after a dead click", "dead", "ms"],
      ["From the end of the page's work to the look's", "afterWork", "ms"],
      ["Tokens of looks over a walk, against compact snapshots", "tokens", "×"],
    ],
  },
  {
    file: "round",
    size: 7,
    rounds: 3,
    subjects: ["native", "agent-browser", "floor"],
    rows: [
      ["A click and what it shows", "stepAndLook", "ms"],
      ["The same with no pause", "unpausedClicks", "ms"],
      ["A look, five with no pause", "unpausedLooks", "ms"],
      ["A click alone, ours as a script", "click", "ms"],
      ["The title, ours as a script", "trivial", "ms"],
      ["The same, five with no pause", "burst", "ms"],
      ["The first such burst", "firstBurst", "ms"],
      ["A snapshot of a small page, ours as a script", "snapshot", "ms"],
      ["A form in six steps, ours as a script", "form", "ms"],
      ["The same as `do`", "formInSteps", "ms"],
      ["A cold start", "cold", "ms"],
      ["The daemon's memory at start", "daemonMB", "MB"],
      ["The standby's memory", "standbyMB", "MB"],
    ],
  },
  {
    file: "steps",
    size: 5000,
    rounds: 1,
    subjects: ["native"],
    rows: [
      ["The keeper's memory in steps 2,000 to 3,000", "keeper3", "MB"],
      ["In steps 4,000 to 5,000", "keeper5", "MB"],
      ["The standby's in steps 2,000 to 3,000", "standby3", "MB"],
      ["In steps 4,000 to 5,000", "standby5", "MB"],
    ],
  },
  {
    file: "pages",
    rounds: 1,
    subjects: ["native", "agent-browser", "Playwright library"],
    rows: [
      ["Eight pages, in each tool's default format", "defaultTokens", "tokens"],
      ["In its most compact format that keeps all text", "tokens", "tokens"],
      ["Only what can be acted on", "interactiveTokens", "tokens"],
      ["The refs in those", "refs", "refs"],
      ["Of those, not on a heading, cell or landmark", "controls", "refs"],
      ["Script-only controls that get a ref", "coverage", "%"],
      ["The large page, first snapshot", "first", "ms"],
      ["The large page, again", "again", "ms"],
    ],
  },
  {
    file: "large",
    size: 5,
    subjects: ["native"],
    rows: [
      ["The first look at the large page", "first", "ms"],
      ["A look again, after a small change", "again", "ms"],
      ["That over the first", "share", "×"],
      ["One `getByRole` on it", "role", "ms"],
      ["The floor of a whole snapshot: each element's style, and the text", "floor", "ms"],
    ],
  },
  {
    file: "parts",
    rounds: 1,
    subjects: ["native"],
    rows: [
      ["Its viewport", "viewport", "ms"],
      ["One section of it", "subtree", "ms"],
      ["Chromium's accessibility tree of it", "tree", "ms"],
      ["`changes` after a click, of the whole", "changes", "%"],
      ["`maxTokens`, the worst miss", "worstMiss", "%"],
      ["Roles and names that agree with Chromium's", "agreement", "%"],
      ["Refs that we name and Chromium does not, counted apart", "unnamed", "%"],
    ],
  },
  snapshot(36_000, "36,000"),
  snapshot(360_000, "360,000"),
  { file: "history", size: 30, subjects: ["native", "no history"], rows: [["`goto` with history", "goto", "ms"]] },
  {
    file: "overhead",
    size: 60,
    subjects: ["native"],
    rows: [
      ["What a list of hosts adds to `goto`", "hosts", "%"],
      ["The same with writes denied", "guards", "%"],
      ["Chromium's interception alone, with no request paused", "interception", "%"],
      ["What history and record add to a round", "record", "%"],
    ],
  },
  {
    file: "keeper",
    size: 1e6,
    rounds: 1,
    subjects: ["native"],
    rows: [
      ["The keeper after 200,000 console messages", "earlyMB", "MB"],
      ["The keeper after a million", "lateMB", "MB"],
    ],
  },
  {
    file: "view",
    size: 20,
    rounds: 3,
    subjects: ["native"],
    rows: [["From a key to the picture, in the live view", "ms", "ms"]],
  },
  events(10_000, ""),
  { ...events(100_000, " (10× the events)"), rounds: 3 },
  {
    file: "frames",
    size: 10_000,
    rounds: 3,
    subjects: BUFFERS,
    rows: [["Memory for 10,000 frames of 150 KB", "peakMB", "MB"]],
  },
  {
    file: "log",
    size: 300_000,
    rounds: 11,
    subjects: ["native", "ego-lite", "pino", "console.log", "no output"],
    rows: [["Log 300,000 lines to a pipe, whole process", "wallMs", "ms"]],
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
    rows: [["JS-thread time for 100,000 unobserved events", "ms", "ms"]],
  },
  blocked(30_000, "30,000"),
  blocked(300_000, "300,000"),
  {
    file: "commands",
    size: 2000,
    subjects: ["native", ...LIBRARIES],
    rows: [
      ["A command, one at a time", "single", "µs"],
      ["A command, 100 at once", "hundred", "µs"],
    ],
  },
  {
    file: "task",
    size: 15,
    subjects: ["native", "Playwright library", "puppeteer"],
    rows: [
      ["Open, fill, click, read", "task", "ms"],
      ["`goto`", "goto", "ms"],
      ["`click`", "click", "ms"],
    ],
  },
  {
    file: "import",
    rounds: 21,
    subjects: ["native", "empty module"],
    rows: [['`import "ego-native"`', "ms", "ms"]],
  },
];
