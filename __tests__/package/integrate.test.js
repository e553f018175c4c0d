import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, folderWith, ROOT, start } from "../support/process.js";

const RUN = `import { flushSink, resetSink } from "./output-sink.js";\nasync function execute(code: string, stdout: Stream) {\n  resetSink();\n}\n`;
const checkout = (sinkExport, run = RUN) =>
  folderWith({
    "src/output-sink.ts": `export function ${sinkExport}() {}\n`,
    "src/browser-runtime.ts": "export async function browserCdp() {}\n",
    "src/run.ts": run,
  });
const integrate = (...args) => start([CLI, "integrate", ...args]).done;
const filesOf = (root) =>
  Object.fromEntries(
    readdirSync(root, { recursive: true })
      .filter((name) => name.includes(".ts"))
      .map((name) => [name, readFileSync(join(root, name), "utf8")]),
  );

test.each([
  ["ego-lite", "setNoticeTrailer", RUN],
  ["ego-lite-2", "createRoundConsole", RUN.replaceAll("\n", "\r\n")],
])("%s is swapped once, and put back as it was", async (flavour, sinkExport, run) => {
  const root = checkout(sinkExport, run);
  const before = filesOf(root);
  expect((await integrate(root)).stdout).toMatch(/output-sink\.ts[^]*browser-runtime\.ts[^]*run\.ts/);
  const swapped = filesOf(root);
  expect(swapped["src/output-sink.ts"]).toBe(
    readFileSync(join(ROOT, "integrations", flavour, "output-sink.ts"), "utf8"),
  );
  expect(swapped["src/run.ts"]).toContain("installLifecycleFlush(stdout)");
  expect([(await integrate(root)).stdout, filesOf(root)]).toEqual([expect.stringContaining("already"), swapped]);
  await integrate(root, "--undo");
  expect(filesOf(root)).toEqual(before);
});

test.each([[[]], [["--undo"]]])("an edit of our file survives %j", async (flags) => {
  const root = checkout("setNoticeTrailer");
  await integrate(root);
  appendFileSync(join(root, "src/output-sink.ts"), "// mine\n");
  await integrate(root, ...flags);
  expect(Object.values(filesOf(root)).join()).toContain("// mine");
});

test.each([
  ["another project", () => folderWith({ "src/run.ts": RUN })],
  ["an unknown sink", () => checkout("somethingElse")],
  ["an export that ours lacks", () => checkout("setNoticeTrailer() {}\nexport function novel")],
  ["an unknown run.ts", () => checkout("setNoticeTrailer", "export {};\n")],
])("%s is refused, and unchanged", async (_, make) => {
  const root = make();
  const before = filesOf(root);
  expect([await integrate(root), filesOf(root)]).toMatchObject([
    { code: 1, stderr: expect.stringContaining("Nothing was changed") },
    before,
  ]);
});

test("bytes that are not UTF-8 are kept", async () => {
  const run = Buffer.from(`// caf\xe9\n${RUN}`, "latin1");
  const root = checkout("setNoticeTrailer", run);
  await integrate(root);
  expect(readFileSync(join(root, "src/run.ts"), "latin1")).toMatch(/caf\xe9[^]*installLifecycleFlush/);
  await integrate(root, "--undo");
  expect(readFileSync(join(root, "src/run.ts"))).toEqual(run);
});
