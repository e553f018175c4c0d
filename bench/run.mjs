// Runs every benchmark, or those of the named cases, and prints one table.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "./measure.mjs";
import { BENCHMARKS } from "./rows.mjs";
import { recordTrace } from "./trace.mjs";

const [here, wanted] = [import.meta.dirname, process.argv.slice(2)];
const chosen = BENCHMARKS.filter(({ file }) => wanted.length === 0 || wanted.includes(file));
if (chosen.length === 0)
  throw new Error(`the cases are: ${[...new Set(BENCHMARKS.map(({ file }) => file))].join(", ")}`);
if (!existsSync(join(here, "peers/node_modules"))) {
  execFileSync(
    "npm",
    ["install", "--no-package-lock", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"],
    {
      cwd: join(here, "peers"),
      stdio: ["ignore", 2, 2],
    },
  );
}

const folder = mkdtempSync(join(tmpdir(), "ego-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const env = { ...process.env, TRACE: join(folder, "trace.json"), EGO_NATIVE_HOME: folder };

/** The case's stdout is a real pipe, whose reader counts lines. */
function measure({ file, size = 0 }, subject) {
  const command = [process.execPath, join(here, "cases", `${file}.mjs`), subject, String(size)];
  const began = performance.now();
  const { output } = spawnSync("sh", ["-c", '"$@" | wc -l', "sh", ...command], {
    env,
    stdio: ["ignore", "pipe", 2, "pipe"],
  });
  const wallMs = performance.now() - began;
  if (output[3].length === 0) throw new Error(`${file} failed for ${subject}`);
  if (file === "log" && subject !== "no output" && Number(output[1]) !== size)
    throw new Error(`${subject} wrote ${Number(output[1])} of ${size} lines`);
  return { ...JSON.parse(output[3]), wallMs };
}

const show = (value) =>
  Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString("en", { maximumFractionDigits: 4 });
const spread = (values, unit) =>
  `${show(median(values))}${unit}${values.length > 1 ? ` (${show(Math.min(...values))}–${show(Math.max(...values))})` : ""}`;

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}, ${process.platform}.`);
if (chosen.some(({ file }) => file === "events")) {
  const trace = await recordTrace(2000);
  writeFileSync(env.TRACE, JSON.stringify(trace));
  console.log(
    `The trace has ${trace.length} events of ${Math.round(trace.join("").length / trace.length)} bytes on average.`,
  );
}
console.log("\n| Work | ego-native | The peer's figure over ours |\n|---|---|---|");
for (const benchmark of chosen) {
  const { subjects, rows, rounds: usual = 3 } = benchmark;
  const rounds = Number(process.env.ROUNDS ?? usual);
  // The subjects take turns, so that each ratio compares neighbours in time.
  const runs = Array.from({ length: rounds }, () => subjects.map((subject) => measure(benchmark, subject)));
  for (const [work, figure, unit] of rows) {
    const [ours, ...theirs] = subjects.map((_, index) => runs.map((run) => run[index][figure]));
    const ratios = theirs.map(
      (values, index) =>
        `${subjects[index + 1]} ${spread(
          values.map((value, run) => value / ours[run]),
          "×",
        )}`,
    );
    console.log(
      `| ${work} | ${spread(ours, ` ${unit}`)} | ${ratios.filter((_, index) => median(theirs[index]) > 0).join("; ")} |`,
    );
  }
}
