import { existsSync, symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { useKeeper } from "../support/keeper.js";
import { folderWith, LAUNCHER } from "../support/process.js";

const keeper = useKeeper();

describe.runIf(process.platform === "linux")('"confine": true', () => {
  const env = { XDG_CONFIG_HOME: folderWith({ "ego-native/config.json": '{ "confine": true }' }) };
  const [cwd, outside] = [folderWith({ "c.json": "{}", "broken.json": "{" }), folderWith({ key: "private words" })];
  const run = (line) => keeper.command(line.split(" "), { env, cwd });

  it("refuses each flag and command that is not listed, and says what a person does", async () => {
    symlinkSync(`${outside}/new.html`, `${cwd}/link.html`);
    const flags = "executable=./x journal=j browser-arg=--a profile=p connect=p proxy=a.test keeper=k config=c.json";
    const lines = [
      ...flags.split(" ").map((flag) => `--${flag} -e 0`),
      ...["forget", "forget --config=broken.json", "stop --drop-guards", "give a", "view", "secret list"],
      ...["install 0", `integrate ${outside}`, `skill install ${outside}`, `${outside}/key`],
      ...[`export default ${outside}/a.html`, "export default link.html"],
    ];
    for (const line of lines) expect((await run(line)).stderr, line).toMatch(/is refused, since .* A person can/);
  });

  it("lets everyday work through", async () => {
    const lines = ["--timeout=30s open data:text/html,Hello", "spaces --json", "log", "export default out/a.html"];
    for (const line of [...lines, "skill", "close default", "stop"])
      expect(await run(line), line).toMatchObject({ code: 0 });
    expect(existsSync(`${cwd}/out/a.html`)).toBe(true);
  });
});

describe.runIf(process.platform === "linux")("the folders of a confined script", () => {
  const HOME = folderWith({ "key.txt": "key", "one/a.txt": "one", "two/a.txt": "two" });
  const script = `console.log(["key.txt", "one/a.txt", "two/a.txt"].flatMap((name) => {
    try { return require("fs").readFileSync("${HOME}/" + name, "utf8") } catch { return [] } }).join() + "|" + process.cwd())`;

  it("are never the home folder", async () => {
    const { stdout, stderr } = await keeper.command(["--confine", "-e", script], { env: { HOME }, cwd: HOME });
    expect(stdout).toBe(`|${HOME}\n`);
    expect(stderr).toContain("home folder");
  });

  it("are the roots of an MCP client, as they change", async () => {
    let roots;
    const client = new Client({ name: "test", version: "1" }, { capabilities: { roots: { listChanged: true } } });
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((name) => ({ uri: pathToFileURL(`${HOME}/${name}`).href })),
    }));
    const env = { ...process.env, HOME, EGO_NATIVE_HOME: keeper.home };
    await client.connect(new StdioClientTransport({ command: LAUNCHER, args: ["mcp", "--confine"], env, cwd: HOME }));
    onTestFinished(() => client.close());
    const readWith = async (...names) => {
      roots = names;
      await client.sendRootsListChanged();
      const { content } = await client.callTool({ name: "run", arguments: { script, look: false } });
      return content[0].text.split("\n")[0];
    };
    expect(await readWith("one")).toBe(`one|${HOME}/one`);
    expect(await readWith("", "two", "one")).toBe(`one,two|${HOME}/two`);
    expect(await readWith("")).toBe(`|${HOME}`);
  });
});
