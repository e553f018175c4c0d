// Runs every stress part, or the named ones. A part throws on a find, and otherwise says what it did.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PARTS = ["signals", "commands", "fuzz", "rounds", "crashes", "events", "limits", "refs"];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
const unknown = chosen.find((part) => !PARTS.includes(part));
if (unknown) throw new Error(`${unknown} is none of the parts: ${PARTS.join(", ")}`);

const seed = Number(process.env.SEED ?? Date.now() % 1e9);
const folder = mkdtempSync(join(tmpdir(), "ego-stress-"));
process.env.TMPDIR = process.env.EGO_NATIVE_HOME = folder;
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

console.log(`SEED=${seed}, Node ${process.version}`);
for (const part of chosen) {
  const { run } = await import(`./${part}.mjs`);
  console.log(`${part}: ${await run(seed)}`);
}
