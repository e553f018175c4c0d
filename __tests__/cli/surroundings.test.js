// Where agents really run: in sandboxes, in containers, and with few variables.
import { spawnSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test } from "vitest";
import { BROWSER, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { CLI, folderWith, LAUNCHER, ROOT, start } from "../support/process.js";

const site = useSite();
const { home, command } = useKeeper();
afterEach(() => command(["forget"]));

const hasBubblewrap =
  spawnSync("bwrap", ["--unshare-net", "--unshare-pid", "--ro-bind", "/", "/", "--proc", "/proc", "true"]).status === 0;

describe.runIf(hasBubblewrap)("under the sandbox runtime", () => {
  function sandboxed(args, network = {}) {
    const settings = {
      network: { allowedDomains: [], deniedDomains: [], ...network },
      filesystem: { denyRead: [], allowWrite: [home], denyWrite: [] },
    };
    const cwd = folderWith({ "settings.json": JSON.stringify(settings) });
    const line = ["env", `TMPDIR=${home}`, `HOME=${home}`, LAUNCHER, ...args].map((word) => `'${word}'`).join(" ");
    return start([join(ROOT, "node_modules/.bin/srt"), "--settings", "settings.json", "-c", line], {
      cwd,
      env: { EGO_NATIVE_HOME: home },
    }).done;
  }

  test.each([[["-e", "await page.title()"]], [["--once", "-e", "0"]], [["spaces"]], [["stop"]], [["doctor"]]])(
    "%j says so with the remedies, also beside a keeper outside",
    async (args) => {
      await command(["open", site.add("<title>Outside</title>")]);
      const { code, stdout, stderr } = await sandboxed(args);
      expect(code).toBe(1);
      expect(stdout + stderr).toMatch(
        /sandbox that forbids Unix sockets.*\n.*excludedCommands.*\n.*prefix_rule.*\n.*mcp --confine/,
      );
      expect((await command(["spaces"])).stdout).toContain("Outside");
    },
  );

  test("where it only ends the keeper, each command goes on signed in, and is told why", async () => {
    const serve = `const server = require("http").createServer((request, response) => response.setHeader("set-cookie", request.url === "/in" ? "user=ada" : []).end("is " + request.headers.cookie)).listen(8123, "127.0.0.1").unref();`;
    const round = (path) =>
      sandboxed(
        [
          "-e",
          `${serve} await page.goto("http://127.0.0.1:8123${path}"); console.log(await page.innerText("body")); server.closeAllConnections()`,
        ],
        { allowAllUnixSockets: true },
      );
    expect(await round("/in")).toMatchObject({ stdout: "is undefined\n", code: 0 });
    expect(await round("/")).toMatchObject({
      stdout: "is user=ada\n",
      stderr: expect.stringContaining("a sandbox ends the keeper with each command"),
    });
  });
});

test("a terminal with XDG_RUNTIME_DIR and TMPDIR finds the keeper of a client without", async () => {
  const terminal = { XDG_RUNTIME_DIR: folderWith(), TMPDIR: folderWith() };
  const usual = { EGO_NATIVE_HOME: undefined, XDG_RUNTIME_DIR: undefined, XDG_STATE_HOME: folderWith() };
  const run = (args, env) => start([CLI, ...args], { env: { ...usual, ...env } }).done;
  onTestFinished(() => run(["stop"]));
  await run(["-e", 'await taskSpace("of the client")']);
  expect((await run(["spaces"], terminal)).stdout).toContain("of the client");
});

test.each([
  ["No usable sandbox! If you want to live dangerously, try --no-sandbox", "--browser-arg=--no-sandbox"],
  ["Missing X server or DISPLAY", "Leave out --headed"],
  ["something new", "--executable"],
])("a start that fails with `%s` gives a remedy in a few lines", async (words, remedy) => {
  const executable = join(folderWith({ browser: `#!/bin/sh\necho '${words}' >&2; seq 200 >&2; exit 1\n` }), "browser");
  chmodSync(executable, 0o755);
  const { stderr } = await command(["--executable", executable, "-e", "0"]);
  expect([stderr.includes(remedy), stderr.split("\n").length < 8]).toEqual([true, true]);
});

test
  .runIf(process.platform === "linux")
  .each([
    ".cache/ms-playwright/chromium-1200/chrome-linux64/chrome",
    ".cache/puppeteer/chrome/linux-140.0.1/chrome-linux64/chrome",
    ".agent-browser/browsers/chrome-140.0.1/chrome",
  ])("with no browser on PATH, ~/%s is found", async (path) => {
  const HOME = folderWith({ [join(dirname(path), "ABOUT")]: "" });
  const env = {
    HOME,
    PATH: "/missing",
    XDG_CACHE_HOME: undefined,
    EGO_NATIVE_CHROMIUM: undefined,
    PLAYWRIGHT_BROWSERS_PATH: undefined,
  };
  const find = () => start(["-p", 'require("ego-native/addon").findBrowser()'], { cwd: ROOT, env }).done;
  expect((await find()).stderr).toMatch(/no browser was found. Install one with `.*chromium`/);
  symlinkSync(BROWSER, join(HOME, path));
  expect((await find()).stdout).toBe(`${join(HOME, path)}\n`);
});

test.runIf(process.platform === "linux" && process.arch === "x64")(
  "a sandbox that refuses only a real socket is named, with the remedies",
  async () => {
    const { code, stderr } = await start([join(ROOT, "__tests__/support/without-bind.py"), LAUNCHER, "look"], {
      node: "python3",
      env: { EGO_NATIVE_HOME: folderWith() },
    }).done;
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/sandbox that forbids Unix sockets.*\n.*excludedCommands/),
    ]);
  },
);
