import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { CLI, folderWith, isRunning, LAUNCHER, ROOT, start } from "../support/process.js";

const works = (command) => spawnSync("sh", ["-c", command]).status === 0;
const UNSHARE = "unshare --user --map-root-user --pid --fork";

describe.skipIf(process.platform !== "linux")("the executable", () => {
  const { home, standby, command, keeperPid } = useKeeper();
  const site = useSite();
  const env = { EGO_NATIVE_HOME: home, LAUNCHER };
  const shell = (line, options) => start(["-c", line], { node: "bash", env, ...options }).done;
  /** The process that stands by is the keeper's child. */
  const ON_STANDBY = `require("fs").readFileSync("/proc/self/cmdline", "utf8").includes("standby.js")`;
  beforeEach(async () => {
    await shell(`"$LAUNCHER" -e 0`);
    await standby();
  });

  test("a script on the standby has the caller's folder, variables, umask and descriptors", async () => {
    const cwd = folderWith({ data: "from five" });
    const input = `console.log(${ON_STANDBY}, process.cwd(), process.env.MARK, process.umask().toString(8), require("fs").readFileSync(5, "utf8"))`;
    expect((await shell(`umask 27; MARK=set "$LAUNCHER" 5<data 200</dev/null`, { cwd, input })).stdout).toBe(
      `true ${cwd} set 27 from five\n`,
    );
  });

  test("each script has a fresh process", async () => {
    const input = `console.log(${ON_STANDBY}, globalThis.left); globalThis.left = 1`;
    await shell(`"$LAUNCHER"`, { input });
    await standby();
    expect((await shell(`"$LAUNCHER"`, { input })).stdout).toBe("true undefined\n");
  });

  test.for([
    "EGO_NATIVE_STANDBY=0",
    "TZ=Asia/Tokyo",
    "NODE_OPTIONS=--no-warnings",
    "ulimit -f 100000;",
    "nice",
    "setpriv --no-new-privs",
    "unshare --user --map-current-user --net",
  ])("with `%s`, the standby is not used", async (prefix, { skip }) => {
    skip(!works(`${prefix} true`), "this machine does not allow it");
    expect(await shell(`${prefix} "$LAUNCHER"`, { input: `console.log(${ON_STANDBY})` })).toMatchObject({
      stdout: "false\n",
      code: 0,
    });
  });

  test("another SDK sees one parent in every round, as in its own app", async () => {
    const cwd = folderWith({ "sdk.mjs": "globalThis.page = { parent: process.ppid }" });
    const parent = async (prefix) =>
      (await shell(`${prefix} "$LAUNCHER" --sdk-path sdk.mjs -e "console.log(page.parent)"`, { cwd })).stdout;
    expect(await parent("")).toMatch(/^\d+\n$/);
    expect(await parent("")).toBe(await parent("EGO_NATIVE_STANDBY=0"));
  });

  test("a standby passes on nothing of what its tab did before the script, but an open dialog", async () => {
    const page = `<script>setInterval(() => (location.hash = Math.random()), 20)</script>`;
    await shell(`"$LAUNCHER"`, { input: `await page.goto(${JSON.stringify(site.add(page))})` });
    await standby();
    await command(["-e", `await page.evaluate(() => void setTimeout(alert, 0, "Late"))`]);
    const input = `console.log(${ON_STANDBY}, (await page.info()).dialog?.message, (await page.drainEvents({ method: "Page.navigatedWithinDocument" })).length); await page.acceptDialog(); await page.goto("about:blank")`;
    await expect
      .poll(async () => (await command(["-e", "console.log((await page.info()).dialog?.message)"])).stdout)
      .toBe("Late\n");
    expect((await shell(`"$LAUNCHER"`, { input })).stdout).toBe("true Late 0\n");
  });

  test("a standby whose tab closes while it warms up opens no space", async () => {
    // The event is the first that a page hears of the warm-up's empty action.
    const url = site.add(`<script>addEventListener("ego-native-extend", () => close())</script>`);
    await command(["stop"]);
    await shell(`"$LAUNCHER" -e 0`);
    await standby();
    await shell(`"$LAUNCHER"`, { input: `await taskSpace("only"); await browser.openOrReuseTab("${url}")` });
    await standby();
    const input = `console.log((await taskSpaces.list()).map(({ name }) => name).join())`;
    expect((await shell(`"$LAUNCHER"`, { input })).stdout).toBe("only\n");
    await command(["stop"]);
  });

  test("steps leave the standby standing, with nothing of theirs for the next command", async () => {
    const standbys = () =>
      spawnSync("pgrep", ["-P", keeperPid(), "-f", "standby.js.*next$"], { encoding: "utf8" }).stdout;
    const before = standbys();
    const cwd = folderWith({ "a.txt": "a" });
    const steps = `"$LAUNCHER" --space=other open ${site.add("<title>Other</title><input type=file>")} && MARK=1 "$LAUNCHER" --space=other upload input a.txt; "$LAUNCHER" --space=other click @9999; echo $?`;
    expect(await shell(steps, { cwd })).toMatchObject({
      stdout: expect.stringMatching(/a\.txt"\n\[no changes]\n1\n$/),
      stderr: expect.stringContaining("@9999"),
    });
    const input = `console.log(process.pid, process.env.MARK, process.exitCode, await page.title())`;
    expect((await shell(`"$LAUNCHER"`, { input })).stdout).toBe(`${before.trim()} undefined undefined \n`);
  });

  test("steps that share the standby's session keep to their own spaces, and see what came in between", async () => {
    const counter = (name) => site.add(`<button onclick="this.textContent += '!'">${name}</button>`);
    const step = async (space, words) => (await shell(`"$LAUNCHER" --space=${space} ${words}`)).stdout;
    await step("left", `open ${counter("Left")}`);
    await step("right", `open ${counter("Right")}`);
    for (const space of ["left", "left", "right", "left", "right"]) await step(space, "click button");
    expect(await step("left", "look --all")).toContain("Left!!! @");
    const leave = `await page.goto("${counter("Moved")}"); await page.evaluate("setTimeout(() => confirm('Stay?'))")`;
    await command(["--space=left", "-e", leave], { env: { ...env, EGO_NATIVE_STANDBY: "0" } });
    expect(await step("left", "look")).toContain("Stay?");
    await step("left", "dismiss");
    expect(await step("left", "click button")).toContain("Moved! @");
    expect(await step("right", "look --all")).toContain("Right!! @");
  });

  test("a step stops when its command is killed, and the next one works", async () => {
    let isAsked = false;
    const child = spawn(LAUNCHER, ["--space=killed", "open", site.add(() => (isAsked = true))], {
      env: { ...process.env, ...env },
    });
    await expect.poll(() => isAsked).toBe(true);
    child.kill("SIGTERM");
    expect((await once(child, "exit"))[1]).toBe("SIGTERM");
    expect((await shell(`"$LAUNCHER" --space=killed open ${site.add("Next")}`)).stdout).toContain("Next");
  });

  test("a step in a space that the user has gets the hard stop, and the next one does not", async () => {
    await command(["-e", 'await (await taskSpace("theirs")).handOff()']);
    const stopped = await shell(`"$LAUNCHER" --space=theirs look`);
    expect([stopped.code, (stopped.stdout + stopped.stderr).match(/The user has control/g)]).toEqual([
      1,
      ["The user has control"],
    ]);
    await standby();
    expect(await shell(`"$LAUNCHER" -e 'console.log("mine")'`)).toMatchObject({ code: 0, stdout: "mine\n" });
  });

  test("after a burst of scripts, the next burst finds spares", async () => {
    const burst = () => shell(`for n in 1 2 3 4 5; do "$LAUNCHER" -e '${`console.log(${ON_STANDBY})`}'; done`);
    const hasAll = () =>
      ["", 1, 2, 3, 4].every((slot) => existsSync(join(home, `ego-native-${process.getuid()}/default.next${slot}`)));
    await expect
      .poll(async () => hasAll() || ((await burst()) && false), { interval: 4000, timeout: 80_000 })
      .toBe(true);
    expect((await burst()).stdout).toBe("true\n".repeat(5));
    await command(["stop"]);
  });

  test("a shim for node gets the standby, but not in a folder that names another version", async () => {
    const shims = folderWith({ node: `#!/bin/sh\nexec "${process.execPath}" "$@"\n` });
    chmodSync(join(shims, "node"), 0o755);
    const isOnStandby = async (cwd) =>
      (await shell(`PATH="${shims}:$PATH" "$LAUNCHER"`, { cwd, input: `console.log(${ON_STANDBY})` })).stdout;
    await command(["stop"]);
    await isOnStandby(shims);
    await standby();
    expect([await isOnStandby(folderWith({ ".tool-versions": "nodejs 22" })), await isOnStandby(folderWith())]).toEqual(
      ["false\n", "true\n"],
    );
  });

  test("a terminal is the script's own", async () => {
    const { stdout } = await start(["-e", `console.log(process.stdout.isTTY, process.stdout.columns)`], {
      node: LAUNCHER,
      env,
      stdout: "terminal",
      columns: 71,
    }).done;
    expect(stdout).toMatch(/^true 71\r?\n$/);
  });

  test.each(["1", "0"])(
    "killing the whole group ends the script and its child, and keeps its lines (standby: %s)",
    async (setting) => {
      const script = `console.log("printed"); console.error(process.pid, require("child_process").spawn("sleep", ["80"]).pid); for (;;);`;
      const child = spawn(LAUNCHER, ["-e", script], {
        env: { ...process.env, ...env, EGO_NATIVE_STANDBY: setting },
        detached: true,
      });
      const [output, [said]] = [text(child.stdout), await once(child.stderr, "data")];
      process.kill(-child.pid, "SIGKILL");
      expect(await output).toBe("printed\n");
      await expect.poll(() => String(said).trim().split(" ").map(isRunning)).toEqual([false, false]);
    },
  );

  test.for([LAUNCHER, `${process.execPath} ${CLI}`])(
    "as the first process of a container, %s ends on SIGTERM",
    async (program, { skip }) => {
      skip(!works(`${UNSHARE} true`), "this machine allows no namespaces");
      const input = `console.log("printed"); process.kill(1, "SIGTERM"); for (;;) console.log("");`;
      const { stdout, code } = await shell(`${UNSHARE} ${program}`, { input });
      expect([stdout.trim(), code]).toEqual(["printed", 143]);
    },
  );

  test.each([
    ["process.exitCode = 7", 7],
    ["throw new Error('no')", 1],
  ])("`%s` sets the exit code also after the keeper has ended", async (ending, code) => {
    const input = `console.log(${ON_STANDBY}); require("child_process").execSync('"$LAUNCHER" stop'); ${ending}`;
    expect(await shell(`"$LAUNCHER"`, { input })).toMatchObject({ stdout: "true\n", code });
  });

  test("a standby whose files were replaced makes way for a new one", async () => {
    const copy = folderWith();
    for (const name of ["dist", "package.json", "ego-native.node"])
      cpSync(join(ROOT, name), join(copy, name), { recursive: true });
    const own = { env: { EGO_NATIVE_HOME: copy, LAUNCHER: join(copy, "dist/ego-native") } };
    const isOnStandby = async () =>
      (await shell(`"$LAUNCHER"`, { ...own, input: `console.log(${ON_STANDBY})` })).stdout;
    onTestFinished(() => shell(`"$LAUNCHER" stop`, own));
    await isOnStandby();
    await expect.poll(() => existsSync(join(copy, `ego-native-${process.getuid()}/default.next`))).toBe(true);
    cpSync(CLI, join(copy, "dist/cli.js"));
    expect(await isOnStandby()).toBe("false\n");
    await expect.poll(isOnStandby).toBe("true\n");
  });

  test("the keeper runs without Node, and takes its standby with it", async () => {
    const keeper = keeperPid();
    const children = spawnSync("pgrep", ["-P", keeper], { encoding: "utf8" }).stdout.trim().split("\n");
    expect([readFileSync(`/proc/${keeper}/cmdline`, "utf8"), children.length >= 2]).toEqual([
      expect.stringContaining("ego-native-keeper"),
      true,
    ]);
    await command(["stop"]);
    await expect.poll(() => [keeper, ...children].filter(isRunning)).toEqual([]);
  });

  test("without Node it says so", async () => {
    expect(await shell(`PATH=/missing "$LAUNCHER" -e 0`)).toMatchObject({
      code: 127,
      stderr: expect.stringContaining("not on PATH"),
    });
  });
});
