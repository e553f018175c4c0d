import { statSync } from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";
import { openSite } from "../support/site.js";

const keeper = useKeeper();
let site;
beforeAll(async () => (site = await openSite()));
afterEach(() => keeper.command(["forget"]));
afterAll(() => site.close());

const userWith = (text) => ({ XDG_CONFIG_HOME: folderWith({ "ego-native/config.json": text }) });
const guardsUnder = async (args, options) =>
  JSON.parse((await keeper.command(["doctor", "--json", ...args], options)).stdout).find(
    ({ check }) => check === "guards",
  ).detail;

describe("the config file", () => {
  it.each([
    ['{\n  "writes": "deny",\n}', /config\.json: not valid JSON: .*line 3/],
    ['{\n  "allowHost": ["a"]\n}', /config\.json, line 2: unknown key "allowHost"/],
    ['{ "writes": "never" }', /line 1: writes must be "allow", "ask" or "deny"/],
    ['{ "allowHosts": "a.test" }', /allowHosts must be a list/],
    ['{ "allowHosts": ["a.test/path"] }', /line 1: allowHosts: an allowed host must be/],
    ['{ "version": 2 }', /version must be 1/],
    ['{ "__proto__": {} }', /unknown key/],
    ["[]", /one JSON object/],
  ])("runs nothing with %j", async (text, problem) => {
    const { code, stdout, stderr } = await keeper.command(["-e", 'console.log("ran")'], { env: userWith(text) });
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(problem);
  });

  it("must exist if it is named, and is never taken from the current folder", async () => {
    expect((await keeper.command(["--config=none.json", "-e", "1"])).stderr).toContain("no such config file");
    const cwd = folderWith({ "config.json": "broken", "ego-native/config.json": "broken" });
    expect((await keeper.command(["spaces"], { cwd, env: { XDG_CONFIG_HOME: "." } })).code).toBe(0);
  });

  it("gives browser options, with paths from its own folder, also with a BOM and CRLF", async () => {
    const folder = folderWith({ "c.json": '\ufeff{\r\n"profile": "p", "args": ["--user-agent=from-config"]\r\n}\r\n' });
    const script = "console.log(await page.evaluate(() => navigator.userAgent))";
    const { stdout } = await keeper.command(["--once", `--config=${folder}/c.json`, "-e", script]);
    expect(stdout).toBe("from-config\n");
    expect(statSync(`${folder}/p`).isDirectory()).toBe(true);
  });

  it("keeps the user's guards, whatever a flag or another file says", async () => {
    const posts = [];
    site.add((request, response) => response.end(String(posts.push(request.method))), "/save");
    const loose = folderWith({ "c.json": '{ "allowHosts": ["localhost"], "writes": "allow", "allowWrites": ["**"] }' });
    const env = userWith('{ "allowHosts": ["127.0.0.1"], "writes": "deny" }');
    const elsewhere = await keeper.command(["--once", "--allow-host=localhost", "open", site.addElsewhere("x")], {
      env,
    });
    expect(elsewhere.stderr).toContain("blocked localhost");
    const named = { ...env, EGO_NATIVE_CONFIG: `${loose}/c.json` };
    expect((await keeper.command(["--once", "open", site.addElsewhere("x")], { env: named })).code).toBe(1);
    const input = `await page.goto("${site.add("x")}"); await page.evaluate(() => fetch("/save", { method: "POST" }).catch(() => {}))`;
    expect((await keeper.command(["--writes=allow"], { env, input })).code).toBe(0);
    expect(posts).toEqual([]);
    expect(await guardsUnder([], { env })).toMatch(/^only the hosts 127\.0\.0\.1; writes deny \(config at /);
  });
});
