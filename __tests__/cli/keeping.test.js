// Logins, guards, records and downloads last until the user erases them.
import * as fs from "node:fs";
import { join } from "node:path";
import { sample, shuffledSubarray } from "fast-check";
import { describe, expect, inject, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { folderWith, isRunning } from "../support/process.js";
import { loginScripts, newUser } from "../support/user.js";

const RELEASE = inject("release") && join(inject("release"), "ego-native");
const pathIn = ({ stdout }) => JSON.parse(/^download (".*")$/m.exec(stdout)[1]);

describeInBrowser("what is kept", () => {
  const site = useSite();
  const scripts = () => loginScripts(site.add("<p>Account"));
  const WRITE = `console.log(await page.evaluate(() => fetch("/", { method: "POST" }).then(() => "sent", () => "blocked")))`;

  test(
    "rounds, crashes, stop, an emptied temp folder and an upgrade lose no login, guard or download",
    { timeout: 300_000 },
    async () => {
      const [user, { signIn, who, signedInAs }] = [newUser(), scripts()];
      const link = site.add(`<a href="${site.addFile("bill.txt", "total 7")}">Bill</a>`);
      const downloads = [];
      let name = "ada";
      await user.begin(["--writes", "deny", "-e", signIn(name)], RELEASE ?? undefined).done;
      const EVENTS = {
        round: () => user.run("-e", signIn((name += "x"))),
        download: async () =>
          downloads.push(
            pathIn(
              await user.run(
                "--steps",
                JSON.stringify([
                  ["open", link],
                  ["click", "a"],
                ]),
              ),
            ),
          ),
        browser: () => user.kill("browser"),
        keeper: () => user.kill("keeper"),
        stop: () => user.run("stop"),
        cleaner: user.emptyTemp,
      };
      const names = Object.keys(EVENTS);
      const orders = sample(shuffledSubarray(names, { minLength: names.length }), {
        seed: Number(process.env.SEED ?? 1),
        numRuns: 2,
      });
      for (const event of ["download", ...orders.flat()]) {
        await EVENTS[event]();
        const { stdout } = await user.run("-e", `${who}; ${WRITE}`);
        expect([event, stdout]).toEqual([event, `${signedInAs(name)}blocked\n`]);
        expect(downloads.map((path) => fs.readFileSync(path, "utf8"))).toEqual(downloads.map(() => "total 7"));
      }
    },
  );

  const DOWNLOADS = {
    "is under way": ["", (response) => response.write("a".repeat(2000))],
    "is yet to be answered": ["download", () => {}],
  };
  const linkToSlow = (attribute, begin) => {
    const slow = site.add((_, response) => {
      begin(response.setHeader("content-disposition", "attachment; filename=slow.txt"));
      setTimeout(() => response.end("aend"), 1500);
    });
    return site.add(`<a ${attribute} href="${slow}">Get</a>`);
  };

  test.each(Object.keys(DOWNLOADS))("a download is kept when --once ends while it %s", async (stage) => {
    const { run, state: home } = newUser();
    const ended = await run(
      "--once",
      "-e",
      `await page.goto("${linkToSlow(...DOWNLOADS[stage])}"); await page.click("a")`,
    );
    expect(ended).toMatchObject({ code: 0, stderr: "" });
    const [kept] = fs.readdirSync(home, { recursive: true }).filter((path) => path.endsWith("slow.txt"));
    expect(fs.readFileSync(join(home, kept), "utf8")).toMatch(/aend$/);
  });

  test("a look waits for the server of a link that downloads", async () => {
    const link = linkToSlow(...DOWNLOADS["is yet to be answered"]);
    expect(fs.readFileSync(pathIn(await newUser().run("--once", "do", `open ${link}; click Get`)), "utf8")).toBe(
      "aend",
    );
  });

  test("a download that a crash has cut off is named at the restore", async () => {
    const user = newUser();
    const endless = site.add((_, response) =>
      response.writeHead(200, { "content-disposition": "attachment; filename=big.zip" }).write("a".repeat(2000)),
    );
    const link = site.add(`<a href="${endless}">Get</a>`);
    await user.run(
      "-e",
      `await page.goto("${link}"); await Promise.all([page.waitForEvent("download"), page.click("a")])`,
    );
    await user.kill("keeper");
    expect((await user.run("look")).stderr).toContain('The download of "big.zip" was under way');
  });

  test("a token that the page renews or drops between two commands is as the page left it", async () => {
    const user = newUser();
    let release;
    const renew = site.add(
      (_, response) => (release = () => response.setHeader("set-cookie", ["token=new", "old=; max-age=0"]).end()),
    );
    const blank = site.add("");
    await user.run(
      "-e",
      `await page.goto("${blank}"); await page.evaluate(() => { document.cookie = "old=1; max-age=9999" })`,
    );
    await user.run("stop");
    const browser = Number(
      (
        await user.run(
          "-e",
          `await page.goto("${blank}"); await page.evaluate(() => void fetch("${renew}")); console.log(ego.pid)`,
        )
      ).stdout,
    );
    await expect.poll(() => release).toBeDefined();
    release();
    await expect.poll(() => fs.readFileSync(join(user.state, "default.saved"), "utf8")).toContain('"new"');
    process.kill(browser, "SIGKILL");
    await expect.poll(() => isRunning(user.keeperPid())).toBe(false);
    expect((await user.run("-e", "console.log(await page.evaluate('document.cookie'))")).stdout).toBe("token=new\n");
  });

  test("a keeper whose socket or folder has gone puts it back, also where the path is too long for a socket", async () => {
    const user = newUser("a".repeat(80));
    await user.run("--writes", "deny", "open", site.add("<title>Here</title>"));
    const keeper = user.keeperPid();
    // The keeper would refill a folder that is being emptied, so it goes in one step.
    fs.renameSync(user.state, `${user.state}.gone`);
    await expect.poll(() => fs.existsSync(join(user.state, "default.saved"))).toBe(true);
    expect([(await user.run("-e", `console.log(await page.title()); ${WRITE}`)).stdout, user.keeperPid()]).toEqual([
      "Here\nblocked\n",
      keeper,
    ]);
    const other = newUser();
    await other.run("open", site.add("<title>There</title>"));
    fs.rmSync(join(other.state, "default.sock"));
    expect(await other.run("-e", "console.log(await page.title())")).toMatchObject({ stdout: "There\n", stderr: "" });
  });

  test("stop names the guards that stay, and only a word drops or replaces them", async () => {
    const user = newUser();
    const write = async (...flags) => user.run(...flags, "-e", `await page.goto("${site.add("")}"); ${WRITE}`);
    await write("--writes", "deny", "--allow-host", "shop.test");
    expect((await user.run("stop")).stderr).toMatch(/hold for the next keeper.*shop\.test; writes deny/);
    expect(await write("--allow-host", "127.0.0.1")).toMatchObject({
      stdout: "blocked\n",
      stderr: expect.stringMatching(/replace.*shop\.test/),
    });
    expect((await user.run("stop", "--drop-guards")).stderr).toMatch(/dropped.*writes deny/);
    expect((await write()).stdout).toBe("sent\n");
  });

  test("each browser keeps its own logins, and forget leaves a profile alone", async () => {
    const [user, { signIn, who, signedInAs }, profile] = [newUser(), scripts(), folderWith()];
    await user.run("-e", signIn("ada"));
    await user.run("stop");
    expect((await user.run("--profile", profile, "-e", `${who}; ${signIn("bob")}`)).stdout).toBe("\nin\n");
    await user.run("stop");
    expect(await user.run("-e", who)).toMatchObject({ stdout: signedInAs("ada"), stderr: "" });
    expect((await user.run("forget")).stdout).toMatch(/^Erased the keeper's logins, 1 space, 1 tab, 3 records\./);
    expect(fs.readdirSync(user.state)).toEqual(["default.log"]);
    expect((await user.run("--profile", profile, "-e", who)).stdout).toBe("bob,bob,bob\n");
    expect((await user.run("forget")).stdout).toContain(`${profile} is untouched`);
    expect((await user.run("-e", who)).stdout).toBe("\n");
  });

  test("forget SPACE erases one space, also after stop", async () => {
    const [user, { signIn, who, signedInAs }] = [newUser(), scripts()];
    const apart = (name) => `await taskSpace("${name}", { isolated: true });`;
    await user.run(
      "-e",
      `${apart("one")} ${signIn("ada")}; ${apart("two")} ${signIn("bob")}; await taskSpace("shared"); ${signIn("cy")}`,
    );
    await user.run("stop");
    expect((await user.run("forget", "one")).stdout).toBe('Erased "one": its logins, 1 record.\n');
    expect((await user.run("forget", "shared")).stdout).toMatch(/1 record\.\nThe logins that spaces share stay/);
    expect(await user.run("forget", "none")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('The spaces are: "two"'),
    });
    expect((await user.run("log", "one")).stderr).toContain("not found");
    const { stdout } = await user.run("-e", `${who}; ${apart("one")} ${who}; ${apart("two")} ${who}`);
    expect(stdout).toBe(`${signedInAs("cy")}\nbob,bob,bob\n`);
  });

  test("a download outlasts --once and forget, under a name that fits", async () => {
    const user = newUser();
    const link = site.add(`<a download="${"資料".repeat(80)}.txt" href="data:,tea">Get</a>`);
    const stepped = pathIn(
      await user.run(
        "--once",
        "--steps",
        JSON.stringify([
          ["open", link],
          ["click", "a"],
        ]),
      ),
    );
    const script = `await page.goto("${link}"); const [file] = await Promise.all([page.waitForEvent("download"), page.click("a")]); console.log(await file.path())`;
    const awaited = (await user.run("--once", "-e", script)).stdout.trim();
    await user.run("forget");
    user.emptyTemp();
    for (const path of [stepped, awaited])
      expect([path.slice(-6), fs.readFileSync(path, "utf8")]).toEqual([expect.stringMatching(/[資料]\.txt$/), "tea"]);
  });

  test("the profile keeps no trail of addresses or of what was typed", async () => {
    const user = newUser();
    const done = site.add(
      "<link rel=icon href='data:image/svg+xml,<svg xmlns=%22http://www.w3.org/2000/svg%22/>'><title>Done</title>",
    );
    await user.run(
      "--no-history",
      "--steps",
      JSON.stringify([
        ["open", site.add(`<form action="${done}"><input name=town><button>Go</button>`)],
        ["fill", "input", "Marktown"],
        ["click", "button"],
      ]),
    );
    await user.run("stop");
    const files = fs
      .readdirSync(user.state, { recursive: true })
      .filter((name) => fs.lstatSync(join(user.state, name)).isFile());
    const holdsIt = (name) =>
      ["utf8", "utf16le"].some((encoding) => fs.readFileSync(join(user.state, name)).includes("Marktown", 0, encoding));
    expect([files.length > 10, files.filter(holdsIt)]).toEqual([true, []]);
  });

  test("a keeper gives way to another version only while nobody needs it", async () => {
    const user = newUser();
    const retire = async () => {
      const socket = process.getBuiltinModule("node:net").connect(join(user.state, "default.sock"));
      socket.write("retire\0");
      let said = "";
      for await (const piece of socket) if ((said += piece).split("\0").length > 2) break;
      return said.split("\0")[1];
    };
    const script = user.begin([
      "-e",
      `await page.goto("${site.add("<title>Kept</title>")}"); console.error("ready"); await page.waitForTimeout(60000)`,
    ]);
    await script.heard("ready");
    expect(await retire()).toContain("script is running");
    script.child.kill();
    await user.run("take", "default");
    expect(await retire()).toContain("a person");
    await user.run("give", "default");
    await expect.poll(retire).toBe("retiring");
    expect(await user.run("-e", "console.log(await page.title())")).toMatchObject({
      stdout: "Kept\n",
      stderr: expect.stringContaining("another version"),
    });
  });

  describe.runIf(RELEASE)("of release 0.3", () => {
    async function earlierWork() {
      const [user, logins] = [newUser(), scripts()];
      const earlier = (...args) => user.begin(args, RELEASE).done;
      await earlier("--writes", "deny", "--space", "shop", "-e", logins.signIn("ada"));
      const log = (await earlier("log", "shop", "--json")).stdout;
      return {
        user,
        ...logins,
        earlier,
        log,
        keeper: user.keeperPid(join(user.temp, `ego-native-${process.getuid()}`)),
      };
    }

    test("is moved whole after its keeper was killed", async () => {
      const { user, who, log, keeper } = await earlierWork();
      process.kill(keeper, "SIGKILL");
      await expect.poll(() => isRunning(keeper)).toBe(false);
      expect((await user.run("log", "shop", "--json")).stdout).toBe(log);
      user.emptyTemp();
      expect(
        (await user.run("--space", "shop", "-e", `console.log(await page.innerText("p")); ${who}; ${WRITE}`)).stdout,
      ).toBe("Account\nada,ada,ada\nblocked\n");
    });

    test("stays in a keeper that is busy or in a person's hands, and stop keeps its logins", async () => {
      const { user, who, signedInAs, earlier, keeper } = await earlierWork();
      const script = user.begin(
        ["--space", "shop", "-e", `await page.title(); console.error("ready"); await page.waitForTimeout(60000)`],
        RELEASE,
      );
      await script.heard("ready");
      expect(await user.run("look")).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/version 0\.3\.0.*a script is running/),
      });
      script.child.kill();
      await earlier("take", "shop");
      expect([(await user.run("look")).stderr, isRunning(keeper)]).toEqual([expect.stringContaining("a person"), true]);
      expect([(await user.run("stop")).stdout, isRunning(keeper)]).toEqual(["The keeper has stopped.\n", false]);
      expect((await user.run("-e", who)).stdout).toBe(signedInAs("ada"));
    });
  });
});
