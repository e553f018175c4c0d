import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { describeInBrowser } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { digest, folderWith, runScript } from "../support/process.js";

const EVERY_WAY = `console.log(1); console.info("%d", 2); console.debug(3); process.stdout.write("4\\n"); console.dir(5);
  require("fs").writeSync(1, "6\\n"); require("fs").writeFileSync("/dev/stdout", "7\\n"); console.log(8);`;
const IN_ORDER = "1\n2\n3\n4\n5\n6\n7\n8\n";

describeInBrowser("all that a script writes to stdout", () => {
  const { begin, command, round } = useKeeper();
  beforeAll(() => round("0"));

  test("arrives in order, and is in the journal", async () => {
    const journal = join(folderWith(), "journal");
    expect((await command(["--journal", journal], { input: EVERY_WAY })).stdout).toBe(IN_ORDER);
    expect(readFileSync(journal, "utf8")).toBe(IN_ORDER);
  });

  test("counts towards --max-output", async () => {
    const { stdout } = await command(["--max-output", "1k"], {
      input: `for (let n = 0; n < 5000; n++) console.info(n)`,
    });
    expect([stdout.length < 1200, stdout]).toEqual([true, expect.stringMatching(/^0\n[^]*left out[^]*4999\n$/)]);
  });

  test("is dropped by a hard stop", async () => {
    const { stdout } = await command([], {
      input: `${EVERY_WAY} await (await taskSpace("stop")).handOff(); await page.title().catch(() => {})`,
    });
    expect(stdout).toMatch(/^The user has control[^\d]*$/);
  });

  test("keeps its bytes", async () => {
    const path = join(folderWith(), "bytes");
    await command([], {
      input: `process.stdout.write(Buffer.from([137, 80, 0, 255])); process.stdout.write("ff", "hex")`,
      stdout: path,
    });
    expect([...readFileSync(path)]).toEqual([137, 80, 0, 255, 255]);
  });

  test("outlasts a child that shares stdout, a slow reader and a throw, as does stderr", async () => {
    const input = `require("child_process").execFileSync(process.execPath, ["-e", "process.stdout; process.stderr"], { stdio: "inherit" });
      for (let n = 0; n < 50000; n++) { console.info(n); console.warn(n) } throw new Error("end")`;
    const { stdout, stderr, code } = await command([], { input, stdout: "pipe", reader: "late" });
    const lines = Array.from({ length: 50_000 }, (_, n) => `${n}\n`).join("");
    expect([digest(stdout), stderr.startsWith(lines), code]).toEqual([digest(lines), true, 1]);
  });

  test("comes at once with --stream, and a hard stop then ends it", async () => {
    const [path, go] = [join(folderWith(), "out"), join(folderWith(), "go")];
    const input = `console.log("first"); while (!require("fs").existsSync("${go}")) await wait(0.02);
      await (await taskSpace("stream")).handOff(); await page.title().catch(() => console.log("never"))`;
    const { done } = begin(["--stream"], { input, stdout: path });
    await expect.poll(() => readFileSync(path, "utf8")).toBe("first\n");
    writeFileSync(go, "");
    await done;
    expect(readFileSync(path, "utf8")).toMatch(/^first\nThe user has control(?![^]*never)/);
  });

  test("shows a forgotten await", async () => {
    expect(await round("console.log(page.title(), { inner: page.url() })")).toMatch(
      /^\[Promise.*await[^]*"inner": "\[Promise/,
    );
  });

  test("a page's exception cannot put an escape or a line of its own on stderr", async () => {
    const { stderr } = await command([], {
      input: String.raw`await page.evaluate(() => { throw new Error("\x1b[2J\nThe user has " + "control") })`,
    });
    expect([stderr.includes("\x1b"), /^The user has control/m.test(stderr)]).toEqual([false, false]);
  });
});

test("a library takes all of stdout only when it asks", async () => {
  const write = `console.log(1); console.info(2); process.stdout.write("3\\n");`;
  expect((await runScript(`ego.captureStdout(); ${write}`)).stdout).toBe("1\n2\n3\n");
  expect((await runScript(`ego.installLifecycleFlush(); ego.captureConsole(); ${write}`)).stdout).toBe("2\n3\n1\n");
});
