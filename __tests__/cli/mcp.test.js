import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { countTokens } from "gpt-tokenizer";
import { afterAll, beforeAll, expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith, isRunning, LAUNCHER } from "../support/process.js";

describeInBrowser("the MCP server", () => {
  const site = useSite();
  const { home } = useKeeper();
  const client = new Client({ name: "test", version: "1" });
  const call = (name, args, options) => client.callTool({ name, arguments: args }, undefined, options);
  const textOf = async (name, args) => (await call(name, args)).content[0].text;
  beforeAll(() =>
    client.connect(
      new StdioClientTransport({ command: LAUNCHER, args: ["mcp"], env: { ...process.env, EGO_NATIVE_HOME: home } }),
    ),
  );
  afterAll(() => client.close());

  test("has seven small tools", async () => {
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual([
      "run",
      "act",
      "look",
      "routine",
      "hand_off",
      "snapshot",
      "screenshot",
    ]);
    expect(countTokens(JSON.stringify(tools))).toBeLessThan(1000);
    const released = tools.filter(({ name }) => ["run", "snapshot", "screenshot"].includes(name));
    expect(countTokens(JSON.stringify(released))).toBeLessThan(800);
  });

  test.each(["", 'await taskSpace("named");'])("looks at the tab that `%s` and a goto have left", async (select) => {
    await call("run", { script: `${select} await page.goto("${site.add(`<button>Go ${select.length}</button>`)}")` });
    expect(await textOf("snapshot", {})).toMatch(new RegExp(`^button Go ${select.length} @\\d+$`));
    const [{ type, data }] = (await call("screenshot", {})).content;
    expect([type, atob(data).slice(1, 4)]).toEqual(["image", "PNG"]);
  });

  test("gives output, notices and status", async () => {
    const result = await call("run", { script: `console.log("out"); console.warn("note"); process.exit(3)` });
    expect(result).toMatchObject({ isError: true, content: [{ text: "out\n[stderr]\nnote\n[exit status 3]" }] });
  });

  test("bounds time and output", async () => {
    const text = await textOf("run", { script: `console.log("x".repeat(1e6)); for (;;);`, timeout: 3 });
    expect([text.length < 70_000, text]).toEqual([true, expect.stringMatching(/left out[^]*exit status 124/)]);
  });

  test("stops a cancelled script", async () => {
    const [path, cancel] = [join(folderWith(), "pid"), new AbortController()];
    const running = call(
      "run",
      { script: `require("fs").writeFileSync("${path}", "" + process.pid); for (;;);` },
      { signal: cancel.signal },
    );
    await expect.poll(() => existsSync(path) && readFileSync(path, "utf8")).toBeTruthy();
    cancel.abort();
    await expect(running).rejects.toThrow(/abort/i);
    await expect.poll(() => isRunning(readFileSync(path, "utf8"))).toBe(false);
  });

  test("passes a hard stop on", async () => {
    expect(
      await textOf("run", { script: `await (await taskSpace("held")).handOff(); await page.title().catch(() => {})` }),
    ).toContain("The user has control");
  });
});
