// The command and the keeper in node.exe, with a stand-in for Chrome that leads to a Linux Chromium.
import * as fs from "node:fs";
import { userInfo } from "node:os";
import { afterEach, beforeAll, expect, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useBridge } from "./support/bridge.js";
import { command, COMMAND, nodeWithPipes, onLinux, PROJECT, script, wine, writeInProject } from "./support/wine.js";

const APP_DATA = `C:\\users\\${userInfo().username}\\AppData`;
const STATE = `${APP_DATA}\\Local\\ego-native-state`;
const bridge = useBridge();
const site = useSite();
const orders = [];

beforeAll(() => {
  site.add(
    `<label>Name <input></label>
    <button onclick="document.cookie = 'user=' + encodeURIComponent(document.querySelector('input').value); location = '/shop'">Sign in</button>`,
    "/login",
  );
  const userOf = (request) => decodeURIComponent(request.headers.cookie?.split("=")[1] ?? "nobody");
  const html = (response, text) => response.setHeader("content-type", "text/html; charset=utf-8").end(text);
  site.add((request, response) => {
    html(
      response,
      `<h1>Hello ${userOf(request)}</h1><form method=post action=/order><button>Order tea</button></form>`,
    );
  }, "/shop");
  site.add((request, response) => {
    orders.push(`${request.method} ${userOf(request)}`);
    html(response, "<h1>Ordered</h1>");
  }, "/order");
});

afterEach(async () => {
  await succeeds(["forget"]);
  orders.length = 0;
});

async function succeeds(args) {
  const { code, stdout, stderr } = await command(args);
  expect(code, stdout + stderr).toBe(0);
  return stdout + stderr;
}

async function fails(args) {
  const { code, stdout, stderr } = await command(args);
  expect(code, stdout + stderr).not.toBe(0);
  return stdout + stderr;
}

const steps = (...list) => ["--steps", JSON.stringify(list)];
const keeperProcess = () => Number(/process (\d+)/.exec(fs.readFileSync(onLinux(`${STATE}\\default.log`), "utf8"))[1]);
const kill = async (pid) => expect((await script(`process.kill(${pid})`)).code).toBe(0);

test("a task takes three commands and one browser, which is Chrome where Windows installs it", async () => {
  const before = bridge.launches.length;
  expect(await succeeds(["open", `${site.origin}/login`])).toContain("Sign in");
  const signedIn = await nodeWithPipes([COMMAND, "do", "-"], 'fill Name "Åsa 李"\r\nclick "Sign in"\r\n');
  expect(signedIn).toMatchObject({ code: 0, stdout: expect.stringContaining("Hello Åsa 李") });
  expect(await succeeds(["do", "--file", writeInProject("my steps.txt", 'click "Order tea"')])).toContain("Ordered");
  expect(orders).toEqual(["POST Åsa 李"]);
  const [launch, ...others] = bridge.launches.slice(before);
  expect([launch.program, others]).toEqual(["C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe", []]);
  expect(launch.args).toContain(`--user-data-dir=${STATE}\\default.profile`);
  expect(await succeeds(["log"])).toContain("Order tea");
  await succeeds(["stop"]);
  await expect.poll(() => launch.hasEnded).toBe(true);
});

test.each([
  ["keeper", keeperProcess],
  ["browser", () => bridge.launches.at(-1).pid],
])("after the %s is killed, the browser is gone, and the next command has the tab and the login", async (_, victim) => {
  await succeeds(["do", `open ${site.origin}/login; fill Name Ann; click "Sign in"; expect "Hello Ann"`]);
  const launch = bridge.launches.at(-1);
  await kill(victim());
  await expect.poll(() => launch.hasEnded).toBe(true);
  expect(await succeeds(["look"])).toMatch(/^(?=[^]*restored)(?=[^]*Hello Ann)/);
  await succeeds(["click", "Order tea"]);
  expect(orders).toEqual(["POST Ann"]);
});

test("npm's shim runs the command in cmd, with its exit code", async () => {
  const path = "node_modules\\.bin\\ego-native.cmd";
  // Wine's cmd leaves a batch at a failed goto, with which the shim only avoids a prompt after Ctrl-C.
  const written = fs.readFileSync(onLinux(`${PROJECT}\\${path}`), "utf8");
  writeInProject(path, written.replace(/goto #_undefined_# .*? & /, ""));
  const shim = (...args) => wine(["cmd", "/c", path, ...args]);
  expect(await shim("open", `${site.origin}/shop`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Hello"),
  });
  expect(await shim("--no-such-option")).toMatchObject({ code: 2 });
});

test("the keeper holds no pipe of the command that starts it, and serves several commands at once", async () => {
  const { stdout, stderr } =
    await script(`import { execFile } from "node:child_process"; import { promisify } from "node:util";
    const run = (n) => promisify(execFile)(process.execPath, [${JSON.stringify(COMMAND)}, "--space", "s" + n, "-e",
      "console.log((await page.evaluate((text) => text + text, '" + n + "'.repeat(1e6))).length + " + n + ")"]);
    for (const { stdout } of await Promise.all([1, 2, 3].map(run))) console.log(stdout.trim());`);
  expect(stdout, stderr).toBe("2000001\n2000002\n2000003\n");
});

test("a script's failure is in the record", async () => {
  await fails(["-e", `await page.goto("${site.origin}/shop"); throw new Error("out of " + "tea")`]);
  expect(await succeeds(["log"])).toContain("out of tea");
});

test("--once leaves no browser and no folder, and arguments reach the browser as they are", async () => {
  const flag = '--unknown=a "b\\" ü\\';
  await succeeds(["--once", `--browser-arg=${flag}`, "open", `${site.origin}/shop`]);
  const launch = bridge.launches.at(-1);
  expect(launch.args).toContain(flag);
  await expect.poll(() => launch.hasEnded).toBe(true);
  const profile = launch.args.find((one) => one.startsWith("--user-data-dir=")).split("=")[1];
  expect(profile).toMatch(/^C:\\.*\\ego-native-\w+\\profile$/);
  expect(fs.existsSync(onLinux(profile))).toBe(false);
});

test.each([
  ["CON", "_CON"],
  ["nul.tar.gz", "_nul.tar.gz"],
  ["a:b", "a_b"],
])("a download named %s is kept as %s", async (name, kept) => {
  const file = site.add((_, response) => {
    const headers = {
      "content-type": "application/octet-stream",
      "content-disposition": `attachment; filename="${name}"`,
    };
    response.writeHead(200, headers).end("content");
  });
  const said = await succeeds(steps(["open", site.add(`<a href="${file}">Fetch</a>`)], ["click", "Fetch"]));
  const downloads = onLinux(`${STATE}\\downloads`);
  const found = () => fs.readdirSync(downloads, { recursive: true }).find((path) => path.endsWith(`/${kept}`));
  await expect.poll(found, { message: said }).toBeDefined();
  expect(fs.readFileSync(`${downloads}/${found()}`, "utf8")).toBe("content");
});

test("a file is uploaded, opened and written by a path with a drive, spaces and other scripts", async () => {
  const file = writeInProject("Brief ü 資.txt", "Dear reader");
  const form = site.add(
    `<label>File <input type=file onchange="this.files[0].text().then((text) => document.body.append(text))"></label>`,
  );
  const picture = `${PROJECT}\\new folder\\画.png`;
  await succeeds(steps(["open", form], ["upload", "File", file], ["expect", "Dear reader"]));
  expect(await succeeds(["open", `file:///${file.replaceAll("\\", "/")}`])).toContain("Dear reader");
  await succeeds(["screenshot", "--out", picture]);
  expect(fs.readFileSync(onLinux(picture), "latin1").slice(1, 4)).toBe("PNG");
});

test("our own files are closed to steps, however they are spelt", async () => {
  const form = site.add("<label>File <input type=file></label>");
  await succeeds(["open", form]);
  const log = `${STATE}\\default.log`;
  fs.linkSync(onLinux(log), onLinux(`${PROJECT}\\link.txt`));
  const url = log.replaceAll("\\", "/");
  const attempts = [
    ...[log.toUpperCase(), `\\\\?\\${log}`, "link.txt"].map((path) => ["upload", "File", path]),
    ...[`file:///${url}`, `file:${url.replace(":", "|")}`, `file://localhost/${url.replace("log", "%6cog")}`].map(
      (one) => ["open", one],
    ),
    ["open", `file:///${url.replace("C:", "localhost/C$")}`],
  ];
  for (const attempt of attempts) expect(await fails(steps(attempt))).toContain("ego-native's own files");
  const leading = writeInProject("leading.html", `<a href="file:///${url}">Log</a>`);
  const { stdout, stderr } = await command(steps(["open", `file:///${leading}`], ["click", "Log"]));
  expect(stdout + stderr).toContain("ego-native's own files");
});

test("guards hold", async () => {
  const guards = ["--writes", "deny", "--allow-host", "127.0.0.1"];
  await command([...guards, "do", `open ${site.origin}/shop; click "Order tea"`]);
  expect(await succeeds(["log"])).toContain("Order tea");
  expect(await fails(["open", site.addElsewhere("Elsewhere")])).toContain("blocked");
  const launch = bridge.launches.at(-1);
  await kill(keeperProcess());
  await expect.poll(() => launch.hasEnded).toBe(true);
  expect(orders).toEqual([]);
});

test("the state folder is private, and is refused once others could read it", async () => {
  await succeeds(["spaces"]);
  // Wine keeps a folder's rights as its mode, and counts the group as the user's own.
  expect(fs.statSync(onLinux(STATE)).mode & 0o007).toBe(0);
  fs.chmodSync(onLinux(STATE), 0o755);
  const said = await fails(["spaces"]).finally(() => fs.chmodSync(onLinux(STATE), 0o700));
  expect(said).toContain("only you have rights to");
});

test("each keeper has a pipe of its own, whose name nobody can take beforehand", async () => {
  await succeeds(["open", `${site.origin}/shop`]);
  const pipe = () => fs.readFileSync(onLinux(`${STATE}\\default.sock`), "utf8");
  const first = pipe();
  expect(first).toMatch(/^\\\\\.\\pipe\\ego-native-[\da-f]{32}$/);
  await kill(keeperProcess());
  await succeeds(["look"]);
  expect(pipe()).not.toBe(first);
});

test("a secret is stored in the roaming folder, typed, and masked", async () => {
  await nodeWithPipes([COMMAND, "secret", "set", "name", "--origin", site.origin], "Rumpelstiltskin");
  expect(fs.existsSync(onLinux(`${APP_DATA}\\Roaming\\ego-native\\secrets.json`))).toBe(true);
  const said = await succeeds(["do", `open ${site.origin}/login; fill Name --secret name; click "Sign in"`]);
  expect(said).toContain("Hello [secret name]");
});

test("MCP does steps", async () => {
  const call = { name: "act", arguments: { steps: `open ${site.origin}/shop` } };
  const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: call });
  const { stdout, stderr } = await script(`import { spawn } from "node:child_process";
    const server = spawn(process.execPath, [${JSON.stringify(COMMAND)}, "mcp"]);
    server.stdin.write(${JSON.stringify(`${request}\n`)});
    server.stdout.once("data", (answer) => { console.log(String(answer)); server.stdin.end(); });`);
  expect(stdout, stderr).toContain("Hello nobody");
});

test("what is missing says so, and doctor finds the rest in order", async () => {
  expect(await fails(["--confine", "-e", "0"])).toContain("--confine needs Linux");
  expect(await fails(["install"])).toContain("fetches no browser on Windows");
  expect(await succeeds(["doctor"])).toMatch(/^ok +browser: version \d+.* at C:\\Program Files\\Google/m);
});
