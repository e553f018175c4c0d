import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, startWithPort, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith, ROOT } from "../support/process.js";

const { command, round } = useKeeper();

test.each([
  [["--nope"], "1", "Unknown option '--nope'"],
  [["--timeout", "soon"], "1", "--timeout must be a time"],
  [["--max-output=0"], "1", "--max-output must be a size"],
  [["--once", "--connect", "1"], "1", "does not go with"],
  [["--keeper", "../x"], "1", "a keeper's name must be"],
  [["--sdk-path", "/missing.js"], "1", "does not exist"],
  [["/missing.js"], "", "cannot read the script"],
  [["/dev/zero"], "", "larger than 64 MiB"],
  [["a.js", "b.js"], "", "unexpected argument: b.js"],
  [["take"], "", "needs a task space"],
  [[], "\ufeff \r\n", "the script is empty"],
])("%j is bad usage", async (args, input, message) => {
  expect(await command(args, { input })).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test.each([
  ["let a;\n  a = = 1", "SyntaxError: Unexpected token '='\n    at [stdin]:2:7\n  a = = 1\n      ^\n"],
  ["if (a) {", "SyntaxError: Unexpected end of the script\n    at [stdin]:1:9\nif (a) {\n        ^\n"],
  ["if (a) {\n}}\n\nb()", "SyntaxError: Unexpected token '}'\n    at [stdin]:2:2\n}}\n ^\n"],
  ["a(() => {\n});\n});\nb()", "SyntaxError: Unexpected token '}'\n    at [stdin]:3:1\n});\n^\n"],
])("a syntax error shows its place: %j", async (input, stderr) => {
  expect(await command([], { input })).toMatchObject({ code: 1, stdout: "", stderr });
});

test("--help, --version, and doctor without an addon or a browser", async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect([(await command(["--help"])).stdout, (await command(["--version"])).stdout]).toEqual([
    expect.stringMatching(/^Usage/),
    `${version}\n`,
  ]);
  for (const [env, problem] of [
    [{ EGO_NATIVE_PATH: "/missing" }, /PROBLEM addon.*unset it/],
    [{ EGO_NATIVE_CHROMIUM: "/missing" }, /PROBLEM browser.*apt install/],
  ]) {
    expect(await command(["doctor"], { env })).toMatchObject({ code: 1, stdout: expect.stringMatching(problem) });
  }
});

describeInBrowser("a script", () => {
  const site = useSite();

  test("may await, return and import, and what it started may finish", async () => {
    const cwd = folderWith({
      "in/script.js": `const { a } = await import("./near.mjs"), page = require("node:path").sep;
        setTimeout(() => console.log("late"), 100); console.log(a, page, helper()); return; console.log("never")`,
      "in/near.mjs": "export const a = 1",
      "package.json": '{ "type": "module" }',
      "agent_helpers.js": "export const helper = () => typeof browser",
    });
    expect(await command(["nodejs", "in/script.js"], { cwd })).toMatchObject({
      stdout: "1 / object\nlate\n",
      stderr: "",
      code: 0,
    });
    expect(await round(`console.log((await import("./in/near.mjs")).a)`, { cwd })).toBe("1\n");
  });

  test.each([
    [`import path from "node:path"; console.log(path.basename("a/b"))`, "b\n"],
    [`import one, {\n  two as second, // why\n} from "./near.mjs"\nconsole.log(one, second)`, "1 2\n"],
    [`import * as all from './near.mjs'; console.log(all.default, all.two)`, "1 2\n"],
    [`import "./loud.mjs"; console.log("after")`, "loaded\nafter\n"],
    [`import data from "./data.json" with { type: "json" }; console.log(data.n)`, "3\n"],
    [`console.log('import a from "b"', two); import { two } from "./near.mjs"`, 'import a from "b" 2\n'],
  ])("may import statically: %j", async (input, stdout) => {
    const cwd = folderWith({
      "near.mjs": "export default 1; export const two = 2",
      "loud.mjs": "console.log('loaded')",
      "data.json": '{ "n": 3 }',
    });
    expect(await round(input, { cwd })).toBe(stdout);
  });

  test("that imports a missing export is told which", async () => {
    expect(await command([], { input: `import { nope } from "node:path"; console.log("never")` })).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("the module node:path has no export named nope"),
    });
  });

  test("may stand in a Markdown fence, and keeps its line numbers", async () => {
    const input = "Here it is:\n```js\nimport 'node:os'; console.log(1)\n  throw new Error('boom')\n```\nDone.";
    expect(await command([], { input })).toMatchObject({ stdout: "1\n", stderr: "Error: boom\n    at [stdin]:4:9\n" });
  });

  const clean = "console.log(`é\n`.length)\n  throw new Error('boom')\n";
  test.each([
    ["clean", clean, 3],
    ["BOM and CRLF", `\ufeff${clean.replaceAll("\n", "\r\n")}`, 3],
    ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le"), 3],
    ["a shebang", `\ufeff#!/usr/bin/env ego-native\r\n${clean}`, 4],
  ])("saved as %s gives its output, and its own line and column", async (_, input, line) => {
    expect(await command([], { input })).toMatchObject({
      stdout: "2\n",
      stderr: `Error: boom\n    at [stdin]:${line}:9\n`,
      code: 1,
    });
  });

  test("sees the line of a helper that fails, and an await that cannot end", async () => {
    expect((await command([], { input: "\nawait cdp('No.such')" })).stderr).toMatch(
      /wasn't found\n {4}at \[stdin\]:2:\d+\n$/,
    );
    expect(await command([], { input: "console.log(1); await new Promise(() => {})" })).toMatchObject({
      code: 1,
      stdout: "1\n",
    });
  });

  test("is held to --timeout and --max-output, and copied to --journal", async () => {
    await round("1");
    const journal = join(folderWith(), "journal");
    const result = await command(["--timeout", "3s", "--max-output", "8", "--journal", journal], {
      input: "for (const n of '123456') console.log(n); for (;;);",
    });
    expect(result).toMatchObject({ code: 124, stdout: "1\n2\n[ego-native: 4 bytes of output left out]\n5\n6\n" });
    expect(readFileSync(journal, "utf8")).toBe("1\n2\n3\n4\n5\n6\n");
  });

  test("under --verbose reports each helper in a line, with no password and no escape code", async () => {
    const url = site.add("<title>\u001b[2J\u009b1A</title><input type=password>");
    const input = `await page.goto("${url}?token=hunter2"); const field = page.locator("input");
      await field.fill("hunter2"); await field.pressSequentially("hunter2"); await page.keyboard.type("hunter2"); await field.inputValue();
      await field.press("h"); await field.press("Tab"); await page.locator("a").fill("hunter2", { timeout: 0 }).catch(() => {});
      report.step(1, await page.title());
      console.log(JSON.stringify(report.state().toolCalls.slice(1)).includes("hunter2"), (await page.snapshot()).includes("hunter2"));`;
    const { stdout, stderr } = await command(["--verbose"], { input });
    expect(stdout).toBe("false false\n");
    expect(stderr.replace(/ \([\d.]+m?s\)/g, "").split("\n")).toEqual([
      `+ Opened ${url.slice("http://".length)}`,
      "+ Filled input with [7 characters]",
      "+ Typed [7 characters] into input",
      "+ Typed [7 characters]",
      "+ Read the value of input",
      "+ Pressed [1 character] in input",
      "+ Pressed Tab in input",
      "x locator.fill a failed: cannot fill a: timed out after 0 ms, because no element matches",
      "+ Read the title",
      expect.stringMatching(/^Step 1: [ -~]*\[2J\\x9b1A\.\.\.$/),
      "+ Took a snapshot (1 line)",
      "",
    ]);
  });

  test.each([
    [[], "Step 1: a...\n2\n"],
    [["--compact", "--show-tokens"], "[1] a\n[3 tokens]\n2\n"],
    [["--quiet", "--verbose"], "2\n"],
    [["--json"], "2\n"],
    [["--debug=turns,x"], "Step 1: a...\n=== DEBUG ===\n[turns] t\n=== DEBUG ===\n2\n"],
  ])("gets `report` in the mode of %j", async (args, stderr) => {
    const input = `await page.url(); report.step(1, "a"); report.tokenUsage(1, 2); report.debug("turns", "t"); report.debug("other", "o"); report.emit(2)`;
    expect(await command(args, { input })).toMatchObject({ stdout: "", stderr });
  });

  test.each([
    ["", 0],
    ["throw 1", 1],
  ])("with --once leaves nothing behind: %j", async (ending, code) => {
    const env = { TMPDIR: folderWith() };
    expect(await command(["--once"], { input: `console.log(await page.url()); ${ending}`, env })).toMatchObject({
      stdout: "about:blank\n",
      code,
    });
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  test("with --connect can claim the user's tabs", async () => {
    const theirs = await startWithPort();
    const input = `await taskSpaces.claim("user"); await page.waitForURL(/^data/); console.log(await page.title())`;
    expect(await command(["--connect", String(theirs.port)], { input }).finally(theirs.kill)).toMatchObject({
      stdout: "Theirs\n",
      code: 0,
    });
  });

  test("runs on a foreign SDK that uses only `ego`, and on ours by its path", async () => {
    const cwd = folderWith({
      "sdk.mjs": `const waiting = new Map();
        ego.onCDPMessage = (text) => waiting.get(JSON.parse(text).id)?.(JSON.parse(text).result);
        const send = (method, params, sessionId) => new Promise((resolve) => {
          ego.sendCDPMessage(JSON.stringify({ id: waiting.set(waiting.size + 1, resolve).size, method, params, sessionId }));
        });
        globalThis.page = { async evaluate(expression) {
          const { targetId } = await ego.createTab("about:blank");
          const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
          return (await send("Runtime.evaluate", { expression }, sessionId)).result.value;
        } };`,
    });
    const input = `console.log("%d", await page.evaluate("6 * 7"), typeof browser, process.env.EGO_NATIVE_MAX_BYTES)`;
    const outputOn = async (sdk) =>
      (await command(["nodejs", "--sdk-path", sdk, "--max-output", "1k"], { input, cwd })).stdout;
    expect([await outputOn("sdk.mjs"), await outputOn(join(ROOT, "dist/sdk.js"))]).toEqual([
      "42 undefined 1k\n",
      "%d 42 object 1k\n",
    ]);
  });
});

describeInBrowser("a script that would never end", () => {
  test("at its deadline the call and the line are named", async () => {
    const { stderr } = await command(["--timeout", "4s"], {
      input: `1;\nawait page.locator("#late").click({ timeout: 60000 })`,
    });
    expect(stderr).toMatch(/deadline of 4000 ms, in locator\.click of #late at \S+:2\b/);
  });

  test("a route that was removed does not keep it waiting", async () => {
    const input = `await page.route("**/a", () => {}); await page.unroute("**/a"); await new Promise(() => {})`;
    const { stderr } = await command(["--timeout", "60s"], { input });
    expect(stderr).not.toContain("deadline");
  });
});
