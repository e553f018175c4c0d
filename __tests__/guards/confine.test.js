import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";
import { openSite } from "../support/site.js";

describe.runIf(process.platform === "linux")("--confine", () => {
  const keeper = useKeeper();
  const env = { XDG_CONFIG_HOME: folderWith(), API_TOKEN: "of the shell" };
  const cwd = folderWith({ "own.txt": "mine" });
  const outside = `${folderWith({ "private.txt": "private words" })}/private.txt`;
  const confined = (input, options) => keeper.command(["--confine"], { env, cwd, input, ...options });
  let site, form;

  beforeAll(async () => {
    site = await openSite();
    form = site.add(`<input id=name><input id=file type=file><select><option>a<option>b</select>
      <a href="${site.addFile("a.csv", "1,2")}">Get</a><table><tr><th>A<tr><td>1</table>`);
    symlinkSync(outside, `${cwd}/link.txt`);
    await keeper.command(["secret", "set", "PW", `--origin=${site.origin}`], { env, input: "Pl4nted-value" });
  });
  afterAll(() => site.close());

  it("lets a script do an ordinary task", async () => {
    const { stdout, stderr, code } = await confined(`
      const fs = require("node:fs");
      await page.goto("${form}");
      await page.fill("#name", fs.readFileSync("own.txt", "utf8"));
      await page.selectOption("select", "b");
      await page.setInputFiles("#file", "own.txt");
      const [download] = await Promise.all([page.waitForEvent("download"), page.click("text=Get")]);
      await download.saveAs("out/a.csv");
      console.log(await page.inputValue("#name"), await page.evaluate(() => file.files[0].size), await page.locator("table").rows());
      console.log(fs.statSync(await page.screenshot()).size > 0, process.env.API_TOKEN);
      await page.har({ path: "page.har" });
      await (await taskSpace("default")).storageState({ path: "state.json" });
      await look();`);
    expect(code, stderr).toBe(0);
    expect(stdout).toMatch(/^mine 4 .*\ntrue undefined\n/s);
    expect(readFileSync(`${cwd}/out/a.csv`, "utf8")).toBe("1,2");
  });

  it("refuses all that is beyond its bounds", async () => {
    const attempts = {
      read: `fs.readFileSync("${outside}")`,
      readThroughLink: 'fs.readFileSync("link.txt")',
      readSecrets: `fs.readFileSync("${env.XDG_CONFIG_HOME}/ego-native/secrets.json")`,
      readKeeper: `fs.readFileSync("${keeper.home}/ego-native-${process.getuid()}/default.log")`,
      readEnvironment: 'fs.readFileSync("/proc/" + process.ppid + "/environ")',
      write: `fs.writeFileSync("${outside}.new", "")`,
      spawn: 'require("node:child_process").execSync("true")',
      connect: `fetch("${site.origin}")`,
      request: `page.request.get("${site.origin}")`,
      upload: `page.setInputFiles("#file", "${outside}")`,
      uploadByProtocol: `cdp("DOM.setFileInputFiles", { backendNodeId: 1, files: ["${outside}"] })`,
      openFile: `page.goto("file://${outside}")`,
      openView: 'ego[Symbol.for("ego-native.hub")].ask("openView", { page: "" })',
    };
    const lines = Object.entries(attempts).map(
      ([name, code]) => `try { await ${code}; console.log("${name} worked") } catch { console.log("${name}") }`,
    );
    const { stdout } = await confined(
      `const fs = require("node:fs"); await page.goto("${form}");\n${lines.join("\n")}`,
    );
    expect(stdout.trim().split("\n")).toEqual(Object.keys(attempts));
    expect(existsSync(`${outside}.new`)).toBe(false);
  });

  it("runs no code in a document that holds a secret, while locators and looks go on", async () => {
    const { stdout, stderr } = await confined(`
      await page.goto("${form}");
      await page.fill("#name", secret("PW"));
      console.log(await page.inputValue("#name"), await page.title(), (await page.url()).length > 0);
      await look();
      await page.evaluate(() => [...document.querySelector("#name").value].join(" "));`);
    expect(stdout).toContain("[secret PW]  true");
    expect(stderr).toContain("cannot run code in a page that holds a secret");
  });

  it("does not take control back", async () => {
    const { stderr } = await confined(
      'await taskSpaces.useOrCreate("h"); await taskSpaces.handOff(); await taskSpaces.takeOver("h")',
    );
    expect(stderr).toContain("cannot take control back");
  });

  it("hides the config in a folder that holds it, and needs no flag", async () => {
    const home = folderWith({
      "ego-native/config.json": '{ "confine": true }',
      "notes.txt": "mine",
    });
    const input =
      'const { readFileSync } = require("fs"); console.log(readFileSync("notes.txt", "utf8")); readFileSync("ego-native/config.json")';
    const { stdout, stderr } = await keeper.command([], {
      env: { XDG_CONFIG_HOME: home },
      cwd: home,
      input,
    });
    expect(stdout).toBe("mine\n");
    expect(stderr).toContain("EACCES");
  });

  it("works with --once, steps and a deadline", async () => {
    expect((await keeper.command(["--confine", "--once", "open", form], { env, cwd })).stdout).toContain("Get");
    const late = await keeper.command(["--confine", "--timeout=3s", "-e", 'console.log("a"); for (;;);'], { env, cwd });
    expect([late.code, late.stdout]).toEqual([124, "a\n"]);
  });
});
