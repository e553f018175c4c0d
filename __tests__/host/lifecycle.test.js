import { chmodSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { once } from "node:events";
import { join } from "node:path";
import { connect, launch } from "ego-native/chromium";
import { describe, expect, test } from "vitest";
import { describeInBrowser, drive, startWithPort, useSite } from "../support/browser.js";
import { folderWith, isRunning, runScript, startScript } from "../support/process.js";

const IMPORTS = `import { launch } from "ego-native/chromium";`;

/** What `launch` says in a process of its own, and what is left in that process's temp folder. */
async function failure(options, env) {
  const TMPDIR = folderWith();
  const code = `${IMPORTS} await launch(${JSON.stringify(options)}).catch((error) => console.log(error.error_code, error.message))`;
  const { stdout } = await runScript(code, { env: { TMPDIR, ...env } });
  expect([stdout.split(" ")[0], readdirSync(TMPDIR)]).toEqual(["EGO_BROWSER_UNAVAILABLE", []]);
  return stdout;
}

function program(body) {
  const executable = join(folderWith({ browser: `#!/bin/sh\n${body}` }), "browser");
  chmodSync(executable, 0o755);
  return executable;
}

describe("a start that fails names the cause and leaves nothing", () => {
  test("no browser", async () => {
    expect(await failure({}, { PATH: "/missing", EGO_NATIVE_CHROMIUM: "nothing" })).toMatch(
      /no browser was found.*apt install chromium/,
    );
  });

  test("a browser that exits", async () => {
    expect(await failure({ executable: program("echo missing library >&2; exit 3") })).toMatch(
      /ended at start.*3[^]*missing library/,
    );
  });

  test("a browser that stays silent", async () => {
    const said = await failure({ executable: program("echo pid $$ >&2; exec sleep 60"), timeoutMs: 2000 });
    expect(said).toContain("did not answer in 2000 ms");
    expect(isRunning(/pid (\d+)/.exec(said)[1])).toBe(false);
  });

  test("a wrong endpoint", async () => {
    const silent = createServer();
    await once(silent.listen(0, "127.0.0.1"), "listening");
    const { port } = silent.address();
    await expect(connect(port, { timeoutMs: 200 })).rejects.toThrow(/200 ms/);
    silent.close();
    await expect(connect(`ws://127.0.0.1:${port}/x`)).rejects.toThrow(/refused/i);
    await expect(connect("not an endpoint")).rejects.toThrow(/ws:\/\//);
  });
});

describeInBrowser("a real browser", () => {
  const site = useSite();

  test("a locked profile is named, and a profile keeps its cookies", async () => {
    const [profile, url] = [folderWith(), site.add("page")];
    const first = drive(await launch({ profile }));
    await first.open(url);
    await first.evaluate(`document.cookie = "kept=1; max-age=999"`);
    expect(await failure({ profile })).toContain("profile is in use");
    await first.host.close();
    const second = drive(await launch({ profile }));
    await second.open(url);
    expect(await second.evaluate("document.cookie")).toBe("kept=1");
    await second.host[Symbol.asyncDispose]();
    expect(isRunning(second.host.pid)).toBe(false);
  });

  test.each(["pipe", "WebSocket"])("killed behind a %s, it fails everything at once", async (transport) => {
    const theirs = transport === "WebSocket" && (await startWithPort());
    const { host, evaluate, waitForBrowserEvent, ensureSession } = drive(
      await (theirs ? connect(theirs.port) : launch()),
    );
    await ensureSession();
    const pending = Promise.allSettled([
      evaluate("new Promise(() => {})"),
      waitForBrowserEvent({ method: "Never.comes" }, 60_000),
    ]);
    if (theirs) theirs.kill();
    else process.kill(host.pid, "SIGKILL");
    for (const { reason } of await pending) expect(reason.message).toMatch(/browser/);
    expect(await host.closed).toMatch(/browser/);
    expect(await host.listTabs()).toMatchObject({ error_code: "EGO_BROWSER_UNAVAILABLE" });
    expect(() => host.sendCDPMessage('{"id":1,"method":"a"}')).toThrow(
      expect.objectContaining({ error_code: "EGO_CDP_CHANNEL_UNAVAILABLE" }),
    );
    await Promise.all([host.close(), host.close()]);
  });

  test("one that we connected to outlives us, and its tabs are the user's", async () => {
    const theirs = await startWithPort();
    try {
      await (await connect(`http://127.0.0.1:${theirs.port}`)).close();
      const host = await connect(String(theirs.port));
      await expect
        .poll(async () => (await host.listTaskSpaces()).taskSpaces)
        .toMatchObject([{ ownership: "user", recentTabTitles: ["Theirs"] }]);
      await host.close();
    } finally {
      theirs.kill();
    }
  });

  test("after SIGKILL of Node it is gone, and the next launch sweeps its profile", async () => {
    const env = { TMPDIR: folderWith() };
    const run = startScript(`${IMPORTS} console.error((await launch()).pid); ready(); setInterval(() => {}, 1000)`, {
      env,
    });
    const pid = parseInt(await run.heard("ready"));
    run.child.kill("SIGKILL");
    await expect.poll(() => isRunning(pid)).toBe(false);
    expect(readdirSync(env.TMPDIR)).toHaveLength(1);
    await runScript(`${IMPORTS} await (await launch()).close()`, { env });
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  test("a script waits for its calls, but not for a subscription", async () => {
    const { stdout, code } = await runScript(`${IMPORTS}
      const host = (globalThis.ego = await launch());
      ego.subscribeBrowserEvent("Page.*", undefined, () => {});
      await ego.browserCdp("Page.enable");
      host.onCDPMessage = (text) => text.includes('"id":7') && console.log("answered");
      host.sendCDPMessage('{"id":7,"method":"Browser.getVersion"}');`);
    expect([stdout, code]).toEqual(["answered\n", 0]);
  });

  test("a worker that is terminated takes its browser with it", async () => {
    const worker = `${IMPORTS} import { parentPort } from "node:worker_threads"; parentPort.postMessage((await launch()).pid); for (;;);`;
    const run = startScript(
      `import { Worker } from "node:worker_threads";
       const worker = new Worker("./worker.mjs").on("message", async (pid) => { await worker.terminate(); console.error(pid); ready(); });
       setInterval(() => {}, 1000);`,
      { files: { "worker.mjs": worker } },
    );
    const pid = parseInt(await run.heard("ready"));
    await expect.poll(() => isRunning(pid)).toBe(false);
    run.child.kill();
    expect((await run.done).signal).toBe("SIGTERM");
  });

  test("after a hand-off, a script that swallows errors prints the guidance alone", async () => {
    const { stdout, code } = await runScript(`${IMPORTS}
      const host = (globalThis.ego = await launch());
      ego.captureConsole(); ego.installLifecycleFlush();
      for (let round = 0; round < 5; round++) {
        if (round === 2) await host.handOffTaskSpace();
        await ego.browserCdp("Runtime.evaluate", { expression: "1" }).then(console.log, console.log);
      }
      await host.close();`);
    expect([stdout, code]).toEqual([
      expect.stringMatching(/^The user has control.*\n.*takeOver.*\n.*name or id\.\n$/),
      0,
    ]);
  });
});
