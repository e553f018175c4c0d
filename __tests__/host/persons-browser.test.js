import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { describeInBrowser, startWithPort, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith, isRunning } from "../support/process.js";

describeInBrowser("--connect to a person's browser", () => {
  const site = useSite();
  const { command } = useKeeper();
  const downloads = folderWith();
  const profile = folderWith({ "Default/Preferences": JSON.stringify({ download: { default_directory: downloads } }) });
  const run = (script) => command(["--connect", profile, "-e", script]);
  let theirs;
  const openTab = (url) => fetch(`http://127.0.0.1:${theirs.port}/json/new?${url}`, { method: "PUT" });
  beforeAll(async () => void (theirs = await startWithPort(profile)));
  afterAll(async () => {
    await command(["stop", "--connect", profile]);
    theirs.kill();
  });

  test("leaves their hidden tabs hidden", async () => {
    const states = [];
    const beacon = site.add((request, response) => response.end(void states.push(request.url.split("?")[1])));
    await openTab(site.add(`<script>setInterval(() => fetch("${beacon}?" + document.visibilityState), 50)</script>`));
    await openTab(site.add("in front"));
    await expect.poll(() => states.at(-1)).toBe("hidden");
    states.length = 0;
    expect((await run(`await page.goto("${site.add("ours")}"); await wait(1.5)`)).code).toBe(0);
    expect(new Set(states)).toEqual(new Set(["hidden"]));
  });

  test("remembers a hand-off in the next command", async () => {
    await run(`await (await taskSpace("held")).handOff()`);
    expect((await run(`await taskSpace("held"); await page.title()`)).stderr).toContain("The user has control");
  });

  test("neither lists nor clears their logins to sites that the space has not opened", async () => {
    const sent = [];
    const bank = site.addElsewhere(({ headers }, response) =>
      response.setHeader("set-cookie", sent.push(headers.cookie) > 1 ? [] : "bank=theirs").end(),
    );
    await openTab(bank);
    await expect.poll(() => sent).toHaveLength(1);
    const { stdout, stderr } =
      await run(`const task = await taskSpace("cookies"); await page.goto("${site.add("<script>document.cookie = 'shop=ours'</script>")}");
      const names = (cookies) => cookies.map(({ name }) => name).join();
      console.log(names(await task.cookies()), names((await task.storageState()).cookies));
      await task.clearCookies();
      console.log(names(await task.cookies("${bank}")))`);
    expect([stdout, stderr]).toEqual(["shop shop\nbank\n", expect.stringContaining("ego-native:")]);
  });

  test("keeps their downloads in their folder, and their browser running", async () => {
    const link = site.add(`<a href="${site.addFile("ours.txt", "ours")}">Get</a>`);
    const script = `await page.goto("${link}"); const coming = page.waitForEvent("download"); await page.click("a"); console.log(require("fs").readFileSync(await (await coming).path(), "utf8"))`;
    expect((await run(script)).stdout).toBe("ours\n");
    await openTab(site.addFile("during.txt", "1"));
    await expect.poll(() => readdirSync(downloads)).toContain("during.txt");
    await command(["stop", "--connect", profile]);
    await openTab(site.addFile("after.txt", "2"));
    await expect.poll(() => readdirSync(downloads)).toEqual(expect.arrayContaining(["after.txt", "during.txt"]));
    expect(isRunning(theirs.pid)).toBe(true);
  });

  test("a folder without a port says how to get one", async () => {
    expect((await command(["--connect", folderWith(), "-e", "0"])).stderr).toContain("chrome://inspect");
  });
});

describeInBrowser("--profile", () => {
  const site = useSite();
  const { command } = useKeeper();

  test("keeps its logins, and is refused untouched once a keyring has encrypted one", async () => {
    const profile = folderWith();
    const run = (code) =>
      command([
        "--once",
        "--profile",
        profile,
        "-e",
        `await page.goto("${site.add("x")}"); console.log(await page.evaluate("${code}"))`,
      ]);
    await run("document.cookie = 'user=ada; max-age=9999'");
    expect((await run("document.cookie")).stdout).toBe("user=ada\n");

    const store = ["Default/Cookies", "Default/Network/Cookies"].map((name) => join(profile, name)).find(existsSync);
    const encrypt = `import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute("update cookies set encrypted_value = ?", [b"v11" + bytes(48)]); db.commit()`;
    execFileSync("python3", ["-c", encrypt, store]);
    const before = readFileSync(store);
    expect(await run("0")).toMatchObject({ code: 1, stderr: expect.stringMatching(/keyring.*--connect/s) });
    expect(readFileSync(store).equals(before)).toBe(true);
  });
});
