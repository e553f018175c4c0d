// What a keeper saves, and what the next one makes of it.
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { describeInBrowser, startWithPort, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith, isRunning, runScript } from "../support/process.js";

describeInBrowser("a keeper's work", () => {
  const site = useSite();
  const { home, command, round, ask, keeperPid } = useKeeper();
  const folder = join(home, `ego-native-${process.getuid()}`);
  const savedFile = join(folder, "default.saved");
  afterEach(() => command(["forget"]));

  async function kill(victim, signal = "SIGKILL") {
    const keeper = keeperPid();
    process.kill(victim === "keeper" ? keeper : await ask("return ego.pid"), signal);
    await expect.poll(() => isRunning(keeper)).toBe(false);
  }

  test.each([
    ["browser", "SIGKILL"],
    ["browser", "SIGTERM"],
    ["keeper", "SIGKILL"],
  ])("outlives its %s after %s, and no form is sent twice", async (victim, signal) => {
    const methods = [];
    const account = site.add((request, response) => {
      methods.push(request.method);
      if (request.method === "POST") response.setHeader("set-cookie", `user=${request.url.split("?")[1]}; HttpOnly`);
      response.setHeader("content-type", "text/html").end(`<button>Delete</button><p>${request.headers.cookie}</p>`);
    });
    const signIn = (
      user,
    ) => `await tab.goto("${site.add(`<form method=post action="${account}?${user}"><button>In</button></form>`)}");
      await tab.click("button"); await tab.evaluate(() => { localStorage.token = "${user}"; sessionStorage.step = "2" });`;
    const oldRef = await ask(`const tab = await (await taskSpace("shared")).newPage(); ${signIn("ada")}
      await tab.emulate({ colorScheme: "dark" }); await tab.route("**/mock", { body: "mocked" });
      return /@\\d+/.exec(await tab.snapshot({ compact: true }))[0]`);
    await round(
      `const task = await taskSpace("apart", { isolated: true }); const tab = page; ${signIn("bob")} await task.handOff()`,
    );
    await kill(victim, signal);

    const listed = JSON.parse((await command(["spaces", "--json"])).stdout);
    expect(listed.map(({ name, ownership, isolated }) => [name, ownership, isolated])).toEqual([
      ["shared", "agent", false],
      ["apart", "agentDelegatedToUser", true],
    ]);
    const FACTS = `console.log(await page.innerText("p"), await page.evaluate("[localStorage.token, sessionStorage.step, history.length].join()"))`;
    const first = await command([], { input: `await (await taskSpace("shared")).page("p1").bringToFront(); ${FACTS}` });
    expect([first.stdout, first.stderr.match(/restored/g)]).toEqual(["user=ada ada,2,1\n", ["restored"]]);
    const second = await command([], {
      input: `await taskSpace("shared"); await page.snapshot();
        console.log(await page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches"), (await page.fetch("/mock")).body);
        await page.click("${oldRef}").catch(() => console.log("refused"))`,
    });
    expect([second.stdout, second.stderr]).toEqual(["true mocked\nrefused\n", ""]);
    expect(await command([], { input: `await takeOverTaskSpace("apart"); ${FACTS}` })).toMatchObject({
      stdout: "user=bob bob,2,1\n",
      stderr: expect.stringContaining('"apart" was restored'),
    });
    expect(methods).toEqual(["POST", "POST", "GET", "GET"]);
  });

  test("outlives an idle keeper, with its profile", async () => {
    const [profile, url] = [folderWith(), site.add("page")];
    await runScript(
      `import { attach } from "ego-native/chromium"; import { helpersFor } from "ego-native/sdk";
      const { page } = helpersFor(await attach({ idleMs: 100, profile: "${profile}" }));
      await page.goto("${url}"); await page.evaluate("document.cookie = 'a=1'; document.cookie = 'b=2; max-age=999'; localStorage.c = 3")`,
      { env: { EGO_NATIVE_HOME: home } },
    );
    await expect.poll(() => isRunning(keeperPid())).toBe(false);
    expect(await ask(`return page.evaluate("[...document.cookie.split('; ').sort(), localStorage.c]")`)).toEqual([
      "a=1",
      "b=2",
      "3",
    ]);
  });

  test("is private, does not expire, and loses its tabs by `stop` with no keeper running", async () => {
    await round(`await taskSpace("old")`);
    await kill("keeper");
    expect([fs.statSync(savedFile).mode & 0o777, JSON.parse(fs.readFileSync(savedFile)).version]).toEqual([0o600, 1]);
    fs.utimesSync(savedFile, 0, 0);
    expect(await ask("return taskSpaces.list()")).toMatchObject([{ name: "old" }]);
    await kill("keeper");
    await command(["stop"]);
    expect(await ask("return taskSpaces.list()")).toEqual([]);
  });

  test("that is damaged is named and set aside", async () => {
    await round(`await taskSpace("old")`);
    await kill("keeper");
    fs.truncateSync(savedFile, 40);
    expect(await command(["-e", "0"])).toMatchObject({ code: 0, stderr: expect.stringContaining(savedFile) });
    expect(fs.statSync(`${savedFile}.damaged`).size).toBe(40);
  });

  test("never gets into another profile", async () => {
    const open = `await page.goto("${site.add("page")}");`;
    await round(`${open} await page.evaluate("document.cookie = 'user=ada'")`);
    await kill("keeper");
    expect(
      await command(["--profile", folderWith(), "-e", `${open} console.log(await page.evaluate("document.cookie"))`]),
    ).toMatchObject({
      stdout: "\n",
      stderr: expect.stringContaining("another profile"),
    });
  });

  test("goes on through its proxy, whose password is asked for again", async () => {
    const proxy = createServer((request, response) =>
      response
        .writeHead(request.headers["proxy-authorization"] ? 200 : 407, { "proxy-authenticate": "Basic" })
        .end("proxied"),
    );
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close().closeAllConnections());
    const flags = ["--proxy", `http://ada:s3cret@127.0.0.1:${proxy.address().port}`];
    await command([...flags, "-e", `await page.goto("${site.add("direct")}")`]);
    await kill("browser");
    expect(fs.readFileSync(savedFile, "utf8")).not.toContain("s3cret");
    const read = ["-e", `console.log(await page.innerText("body"))`];
    expect(await command(read)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/password.*--proxy/),
    });
    expect((await command([...flags, ...read])).stdout).toBe("proxied\n");
  });

  test("in a person's browser holds nothing of theirs, and finds its tabs again", async () => {
    const theirs = await startWithPort();
    onTestFinished(theirs.kill);
    const url = site.add(
      "<title>Signed in</title><input><script>document.cookie = localStorage.key = 'user=person'</script>",
    );
    await command([
      "--keeper",
      "default",
      "--connect",
      String(theirs.port),
      "-e",
      `await taskSpace("work"); await page.goto("${url}"); await page.fill("input", "typed")`,
    ]);
    await kill("keeper");
    expect(fs.readFileSync(savedFile, "utf8")).not.toMatch(new RegExp(`person|Theirs|Signed in|${url}`));
    expect(await ask(`await taskSpace("work"); return [ego.pid ?? null, await page.inputValue("input")]`)).toEqual([
      null,
      "typed",
    ]);
  });

  test("`stop` ends a keeper that does not answer", async () => {
    await round("0");
    process.kill(keeperPid(), "SIGSTOP");
    expect([(await command(["stop"])).stdout, isRunning(keeperPid())]).toEqual(["The keeper has stopped.\n", false]);
  });

  test("outputs that were given no path are swept after a week", async () => {
    const env = { TMPDIR: folderWith() };
    const [old, recent] = await ask("return [await page.screenshot(), await page.har()]", { env });
    await command(["stop"]);
    fs.utimesSync(join(old, ".."), 0, 0);
    await round("0", { env });
    expect([old, recent].map(fs.existsSync)).toEqual([false, true]);
  });
});
