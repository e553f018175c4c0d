import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { useKeeper } from "../support/keeper.js";
import { folderWith, isRunning } from "../support/process.js";
import { openSite } from "../support/site.js";

const keeper = useKeeper();
let site, form;
let writes = [];

beforeAll(async () => {
  site = await openSite();
  site.server.prependListener("request", ({ method, url }) => method !== "GET" && writes.push(`${method} ${url}`));
  form = site.add("<form method=post action=/save><input name=title value=Kept><button>Save</button></form>");
  site.add("Saved", "/save");
  const worker = "fetch('/by-worker', { method: 'PUT' }).finally(() => postMessage(1))";
  site.add((_, response) => response.setHeader("content-type", "text/javascript").end(worker), "/worker.js");
});
afterEach(async () => {
  await keeper.command(["forget"]);
  writes = [];
});
afterAll(() => site.close());

const writeInEveryWay = () => `
  await page.goto("${form}");
  await page.evaluate(async () => {
    navigator.sendBeacon("/by-beacon");
    const request = new XMLHttpRequest();
    request.open("PATCH", "/by-xhr");
    await new Promise((resolve) => (request.onloadend = resolve) && request.send());
    await new Promise((resolve) => (new Worker("/worker.js").onmessage = resolve));
    for (const path of ["/by-fetch", "/search?q=1"]) await fetch(path, { method: "POST" }).catch(() => {});
  });
  await page.request.delete("/by-request").catch(() => {});
  await page.click("button");
  await look();`;

describe("--writes", () => {
  it("has a test in which every write gets through without the guard", async () => {
    await keeper.round(writeInEveryWay());
    expect(writes).toHaveLength(7);
  });

  it("deny lets only the listed patterns through, and keeps the form as it was", async () => {
    const config = `${folderWith({ "c.json": '{ "allowWrites": ["/search"] }' })}/c.json`;
    const { stdout } = await keeper.command(["--writes=deny", `--config=${config}`], { input: writeInEveryWay() });
    expect(writes).toEqual(["POST /search?q=1"]);
    expect(stdout).toMatch(/blocked POST \S*\/save.*read-only/);
    expect(await keeper.ask('return page.inputValue("input")')).toBe("Kept");
  });

  it("deny tells of a form that sends from a new tab, and doctor names it after stop", async () => {
    const url = site.add("<form method=post action=/save target=_blank><button>Save</button></form>");
    const { stdout } = await keeper.command(["--writes=deny", "do", `open ${url}; click Save`]);
    expect([stdout, writes]).toEqual([expect.stringMatching(/^(?![^]*still loading)[^]*blocked POST/), []]);
    await keeper.command(["stop"]);
    expect((await keeper.command(["doctor"])).stdout).toMatch(/guards: writes deny/);
  });

  it("ask holds a write, and the look says so", async () => {
    await keeper.command(["--writes=ask", "open", form]);
    const { stdout, code } = await keeper.command(["click", "button"]);
    expect([code, writes]).toEqual([0, []]);
    expect(stdout).toMatch(/POST \/save is waiting for approval/);
  });

  describe.each(["ask", "deny"])("%s lets nothing out as the browser ends", (mode) => {
    const writeAlways = () => `await page.goto("${form}");
      await page.evaluate(() => {
        for (let count = 0; count < 5; count++) fetch("/held", { method: "POST" }).catch(() => {});
        setInterval(() => fetch("/looped", { method: "POST" }).catch(() => {}), 2);
        onpagehide = () => navigator.sendBeacon("/farewell");
      });
      await page.waitForTimeout(200);
      const [{ id }] = (await cdp("SystemInfo.getProcessInfo", {}, null)).processInfo;
      console.log(id);`;
    const expectNoWrite = async ({ stdout, stderr }) => {
      expect(Number(stdout), stderr).toBeGreaterThan(0);
      await vi.waitUntil(() => !isRunning(Number(stdout)), { timeout: 20_000 });
      await fetch(form);
      expect(writes).toEqual([]);
    };

    it.each(["stop", "SIGKILL", "SIGTERM"])("by %s", async (ending) => {
      const round = await keeper.command([`--writes=${mode}`], { input: writeAlways() });
      if (ending === "stop") await keeper.command(["stop"]);
      else await keeper.killKeeper(ending);
      await expectNoWrite(round);
      expect(await keeper.ask("return page.url()")).toBe(ending === "stop" ? "about:blank" : form);
    });

    it.each(["", "process.exit(0)", 'process.kill(process.pid, "SIGKILL")'])("with --once, and %j", async (ending) => {
      const flags = ["--once", "--stream", `--writes=${mode}`];
      await expectNoWrite(await keeper.command(flags, { input: writeAlways() + ending }));
    });
  });

  it("keeps the agent from approving for itself", async () => {
    await keeper.command(["--writes=ask", "open", form]);
    const url = (await keeper.command(["view"])).stdout.trim();
    for (const address of [url, url.replace("127.0.0.1", "localhost")])
      expect((await keeper.command(["open", address])).stderr).toContain("cannot load the live view");
    const decide = 'await ego[Symbol.for("ego-native.hub")].ask("decide", { approval: 1, approved: true })';
    expect((await keeper.command(["-e", decide])).stderr).toContain("only a person");
  });
});
