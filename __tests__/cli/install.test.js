import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { BROWSER } from "../support/browser.js";
import { ARCHIVE, archiveWith, openMirror, PLATFORM, VERSION } from "../support/chrome-mirror.js";
import { folderWith, LAUNCHER, ROOT, start } from "../support/process.js";

const NO_LIBRARY = `[ -e "$HOME/libraries" ] || { echo "chrome: error while loading shared libraries: libnss3.so: no" >&2; exit 127; }`;

/** A machine with a home of its own, whose PATH has only Node and `programs`, which are shell scripts. */
async function machine(archive, programs = {}) {
  const { site, env: mirrored } = await openMirror(archive);
  const [HOME, PATH] = [folderWith(), folderWith()];
  symlinkSync(process.execPath, join(PATH, "node"));
  for (const [name, script] of Object.entries(programs)) {
    writeFileSync(join(PATH, name), `#!/bin/sh\n${script}\n`);
    chmodSync(join(PATH, name), 0o755);
  }
  const env = { ...mirrored, HOME, PATH };
  const cache = join(HOME, ".cache/ego-native");
  return {
    site,
    env,
    chrome: join(cache, `browsers/chrome-${VERSION}-${PLATFORM}/chrome`),
    cached: () => (existsSync(cache) ? readdirSync(cache) : []),
    begin: (args, more) => start(args, { node: LAUNCHER, env: { ...env, ...more } }),
    setUp: (...args) => start([join(ROOT, "scripts/setup.mjs"), ...args], { env }).done,
  };
}

describe.runIf(process.platform === "linux")("install", () => {
  test("gives a machine a browser, which doctor then finds and starts", async () => {
    const real = `PATH='${process.env.PATH}' exec '${BROWSER}' "$@"`;
    const { begin, chrome, cached } = await machine(await archiveWith(real, { alias: ["chrome", 0o120777] }));
    expect((await begin(["doctor"]).done).stdout).toMatch(/PROBLEM browser.*`ego-native install`/);
    const { stdout, stderr, code } = await begin(["install"]).done;
    expect([code, stdout]).toEqual([0, `Chrome for Testing ${VERSION} is now at ${chrome}\n`]);
    expect(stderr).toMatch(/fetching Chrome for Testing[^]*download[^]*unpack/);
    expect([cached(), readlinkSync(join(chrome, "../alias"))]).toEqual([["browsers"], "chrome"]);
    expect((await begin(["doctor"]).done).stdout).toContain(` at ${chrome}\n`);
    expect(JSON.parse((await begin(["install", VERSION, "--json"]).done).stdout)).toMatchObject({ isNew: false });
  });

  const cutOff = (bytes) => (_, response) =>
    response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, 99), () => response.destroy());
  test.each([
    ["is missing", () => (_, response) => response.writeHead(404).end(), /HTTP 404/],
    ["is cut off", cutOff, /cannot fetch/],
    ["is a page", () => Buffer.from("<h1>Sign in to this network</h1>"), /cannot unpack/],
    [
      "has a changed byte",
      (bytes) => bytes.fill("X", bytes.indexOf("libgbm1"), bytes.indexOf("libgbm1") + 1),
      /cannot unpack/,
    ],
    ["links out of its folder", () => archiveWith("", { out: ["../..", 0o120777] }), /leads out/],
    ["does not run", () => archiveWith("exit 3"), /does not run here/],
  ])("an archive that %s installs nothing", async (_, spoil, cause) => {
    const { begin, cached } = await machine(await spoil(await archiveWith("")));
    const { stderr, code } = await begin(["install"]).done;
    expect([code, stderr, cached()]).toEqual([1, expect.stringMatching(cause), []]);
  });

  test.each(["SIGINT", "SIGKILL"])("a download that %s ends leaves nothing behind", async (signal) => {
    const bytes = await archiveWith("");
    let isAsked = false;
    const { begin, cached, site } = await machine((_, response) => (isAsked = response.write(bytes.subarray(0, 99))));
    const { child, done } = begin(["install"]);
    await expect.poll(() => isAsked).toBe(true);
    child.kill(signal);
    await done;
    expect(cached().filter((name) => signal === "SIGINT" || !name.startsWith("partial"))).toEqual([]);
    site.add((_, response) => response.end(bytes), ARCHIVE);
    await expect.poll(async () => [(await begin(["install"]).done).code, cached()]).toEqual([0, ["browsers"]]);
  });

  test("goes through the proxy", async () => {
    const { begin, site } = await machine(await archiveWith(""));
    const asked = [];
    const proxy = createServer().on("connect", ({ url }, socket) => {
      asked.push(url);
      socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(connect(site.server.address().port, "127.0.0.1").on("error", () => {})).pipe(socket);
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    const { code } = await begin(["install"], { HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` }).done;
    expect([code, asked[0]]).toEqual([0, new URL(site.origin).host]);
  });

  test("names the command for a missing system library", async () => {
    const { begin } = await machine(await archiveWith(NO_LIBRARY), { "apt-get": "" });
    const { stdout, code } = await begin(["install"]).done;
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/libnss3.so[^]*apt-get satisfy .*'libnss3 \(>= 2:3.35\)' libgbm1/),
    ]);
  });
});

describe.runIf(process.platform === "linux")("the set-up of npm start and npm test", () => {
  const sudo = 'shift; [ "$1" = env ] && shift 2; "$@"';

  test("has the package manager install what is missing, once", async () => {
    const installs = `[ "$1" = install ] || exit 0
      for name in chromium python3 ps ffmpeg openssl bwrap socat rg; do /bin/ln -sf /bin/true "$PATH/$name"; done`;
    const { setUp, cached } = await machine(Buffer.alloc(0), { "apt-get": installs, sudo, openssl: "" });
    const { stderr, code } = await setUp("--tests");
    expect([code, cached()]).toEqual([0, []]);
    expect(stderr).toMatch(/installing .*apt-get install .* python3 procps ffmpeg bubblewrap socat ripgrep\n/);
    expect(await setUp("--tests")).toMatchObject({ code: 0, stderr: "" });
  });

  test("fetches the browser that the package manager cannot give, and then its libraries", async () => {
    const onlyLibraries = '[ "$1" != install ] && { [ "$1" != satisfy ] || : > "$HOME/libraries"; }';
    const { setUp, chrome } = await machine(await archiveWith(NO_LIBRARY), { "apt-get": onlyLibraries, sudo });
    const { stderr, code } = await setUp();
    expect([code, existsSync(chrome)]).toEqual([0, true]);
    expect(stderr).toMatch(/installing Chrome for Testing[^]*installing the browser's system libraries/);
  });

  test("needs no package manager for a browser", async () => {
    const { setUp, chrome } = await machine(await archiveWith(""));
    expect([(await setUp()).code, existsSync(chrome)]).toEqual([0, true]);
  });

  test("fails with the one command to run", async () => {
    const { setUp } = await machine(Buffer.alloc(0), { "apt-get": "exit 100", sudo: "exit 1" });
    const { stderr, code } = await setUp("--tests");
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/Run this, and try again:\n.*apt-get install .*ffmpeg.*\n$/),
    ]);
  });
});
