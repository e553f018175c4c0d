import { chmodSync, mkdirSync, readFileSync } from "node:fs";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith, isRunning, runScript } from "../support/process.js";

const { home, begin, command, round } = useKeeper();
const folderIn = (base) => join(base, `ego-native-${process.getuid()}`);
const keeperPid = () => Number(/process (\d+)/.exec(readFileSync(join(folderIn(home), "default.log"), "utf8"))[1]);

test("a folder that others can enter is refused", async () => {
  const base = folderWith();
  mkdirSync(folderIn(base));
  chmodSync(folderIn(base), 0o755);
  expect(await command([], { input: "1", env: { EGO_NATIVE_HOME: base } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("mode 0700"),
  });
});

test("a keeper of another version is named, with the command that stops it", async () => {
  const base = folderWith();
  mkdirSync(folderIn(base), { mode: 0o700 });
  const old = createServer((socket) => socket.end('{"version":"0.0.1"}\0'));
  await once(old.listen(join(folderIn(base), "default.sock")), "listening");
  const { stderr } = await command([], { input: "1", env: { EGO_NATIVE_HOME: base } });
  old.close();
  expect(stderr).toMatch(/is version 0\.0\.1.*ego-native stop --keeper default/);
});

test("with no keeper, the user's commands start none", async () => {
  expect([(await command(["spaces"])).stdout, (await command(["stop"])).stdout]).toEqual([
    "There are no task spaces.\n",
    "No keeper is running.\n",
  ]);
  expect(await command(["take", "x"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("task space not found: x"),
  });
});

describeInBrowser("the keeper", () => {
  const site = useSite();

  test("eight scripts that start together share it, and see only their own tabs and events", async () => {
    const arrived = folderWith();
    const script = (n) => `await taskSpaces.useOrCreate("space ${n}");
      await cdp("Target.setDiscoverTargets", { discover: true }); await cdp("Runtime.enable");
      await page.goto("${site.add(`<title>mark-${n}</title><script>console.log("mark-${n}")</script>`)}", { timeout: 80000 });
      require("fs").writeFileSync("${arrived}/${n}", "");
      while (require("fs").readdirSync("${arrived}").length < 8) await wait(0.02);
      const seen = JSON.stringify([await browser.listTabs(), await cdp("Target.getTargets"), await page.drainEvents()]);
      console.log(ego.pid, [...new Set(seen.match(/mark-\\d/g))].join());
      await taskSpaces.complete("space ${n}", { keep: false });`;
    const outputs = await Promise.all(Array.from({ length: 8 }, (_, n) => round(script(n))));
    expect(outputs).toEqual(Array.from({ length: 8 }, (_, n) => `${parseInt(outputs[0])} mark-${n}\n`));
  });

  test("a task goes on over many rounds", async () => {
    const frame = site.addElsewhere(
      `<input aria-label=Card id=card><button onclick="this.innerText = 'Paid ' + card.value">Pay</button>`,
    );
    const popup = site.add(`<title>Checkout</title><iframe src="${frame}"></iframe><input type=file aria-label=Proof>
      <a href="${site.addFile("bill.txt", "total 7")}">Bill</a><button onclick="document.title = confirm('Finish?')">Finish</button>`);
    const orders = site.add(
      `<table><tr><th>Tea<th>Tins<tr><td>Assam<td>2</table><a target=_blank href="${popup}">Checkout</a>`,
    );
    const login = site.add(
      `<form action="${orders}"><input aria-label=User><input type=password aria-label=Password><button>Log in</button></form>`,
    );
    const cwd = folderWith({ "proof.txt": "proof" });
    const next = (code) => round(`await taskSpaces.useOrCreate("shop"); ${code}`, { cwd });
    const refIn = (snapshot, name) => `@${new RegExp(`"${name}" \\[ref=(\\d+)`).exec(snapshot)[1]}`;

    const form = await next(`await page.goto("${login}"); console.log(await page.snapshot())`);
    const table =
      await next(`await page.locator("${refIn(form, "Password")}").fill("x"); await page.locator("${refIn(form, "Log in")}").click();
      console.log(await page.snapshot())`);
    expect(table).toContain('cell "Assam"');
    const checkout =
      await next(`await page.getByText("Checkout").click(); await browser.switchTab((await browser.listTabs()).at(-1));
      await page.waitForLoadState(); console.log(await page.snapshot())`);
    const paid =
      await next(`await page.locator("${refIn(checkout, "Card")}").fill("42"); await page.locator("${refIn(checkout, "Pay")}").click();
      await page.getByLabel("Proof").setInputFiles("proof.txt");
      const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Bill").click()]);
      await download.saveAs("bill.txt"); console.log(await page.snapshot()); await page.getByText("Finish").click()`);
    expect([paid, readFileSync(join(cwd, "bill.txt"), "utf8")]).toEqual([
      expect.stringMatching(/Paid 42[^]*proof\.txt/),
      "total 7",
    ]);
    await expect(next(`await page.evaluate("1")`)).rejects.toThrow(/confirm dialog is open.*Finish\?/);
    await next(`await cdp("Page.handleJavaScriptDialog", { accept: true }); await taskSpaces.handOff()`);
    expect((await command(["spaces"])).stdout).toMatch(
      /"shop" {2}id: \d+ {2}owner: user \(handed off\)\n {2}tab "true"/,
    );
    expect(await round(`await taskSpaces.takeOver("shop"); console.log(await page.title())`)).toBe("true\n");
  });

  test.each([
    ["swallows", ".catch(() => {})", 0],
    ["throws", "", 1],
  ])("`take` stops a script that %s, and its guidance works", async (_, handling, code) => {
    const input = `await taskSpaces.useOrCreate("taken"); console.log("before"); console.error("ready");
      for (let failures = 0; failures < 3; await page.waitForTimeout(20)) if (!(await page.url()${handling})) failures++;`;
    const run = begin([], { input });
    await run.heard("ready");
    expect((await command(["take", "taken"])).code).toBe(0);
    const result = await run.done;
    const said = result.stdout + result.stderr;
    expect([result.code, said.match(/The user has control/g).length, said.includes("before")]).toEqual([
      code,
      1,
      false,
    ]);
    const remedy = /`(await .*)`/.exec(said)[1];
    expect(await round(`const space = "taken"; ${remedy}; console.log(await page.url())`)).toBe("about:blank\n");
  });

  test("`give` returns a space, and `doctor` finds all well", async () => {
    await command(["take", "taken"]);
    await command(["give", "taken"]);
    expect(
      JSON.parse((await command(["spaces", "--json"])).stdout).find(({ name }) => name === "taken").ownership,
    ).toBe("agent");
    expect(await command(["doctor"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^(ok .*\n){3}ok +keeper: running/),
      stderr: expect.stringContaining("100%"),
    });
  });

  test("other launch options are refused", async () => {
    expect((await command(["--headed"], { input: "1" })).stderr).toMatch(/headless = true, not false.*ego-native stop/);
  });

  test("a script that stops reading or is killed costs the others nothing", async () => {
    const input = `await taskSpaces.useOrCreate("stuck"); await page.goto("${site.add("<title>Kept</title>")}"); await cdp("Runtime.enable");
      await page.evaluate("void setTimeout(() => { for (let n = 0; n < 3000; n++) console.log('x'.repeat(9000)) })"); console.error("ready"); for (;;);`;
    const run = begin([], { input });
    await run.heard("ready");
    expect(await round("console.log(await page.evaluate('1'))")).toBe("1\n");
    run.child.kill("SIGKILL");
    expect(await round(`await taskSpaces.switch("stuck"); console.log(await page.title())`)).toBe("Kept\n");
  });

  test.each([
    ["browser", /"lost" was restored.*browser has ended/],
    ["keeper", /"lost" was restored.*keeper was killed/],
  ])("after the %s is killed, the next command works and says that its space was restored", async (victim, notice) => {
    await round(`await taskSpaces.useOrCreate("lost")`);
    const run = begin([], {
      input: `await taskSpaces.useOrCreate("lost"); console.log("kept"); console.error(ego.pid, "ready"); await page.waitForSelector("none", { timeout: 80000 })`,
    });
    const [browser, keeper] = [parseInt(await run.heard("ready")), keeperPid()];
    process.kill(victim === "browser" ? browser : keeper, "SIGKILL");
    expect(await run.done).toMatchObject({
      code: 1,
      stdout: "kept\n",
      stderr: expect.stringContaining(`the ${victim} has ended`),
    });
    await expect.poll(() => isRunning(browser) || isRunning(keeper)).toBe(false);
    expect(
      await command([], { input: `await taskSpaces.switch("lost"); console.log(await page.url())` }),
    ).toMatchObject({
      stdout: "about:blank\n",
      stderr: expect.stringMatching(notice),
    });
  });

  test("it ends when it is idle, and with `stop`", async () => {
    const { stdout } = await runScript(
      `import { attach } from "ego-native/chromium"; console.log((await attach({ name: "idle", idleMs: 100 })).pid)`,
    );
    await expect.poll(() => isRunning(parseInt(stdout))).toBe(false);
    const browser = parseInt(await round("console.log(ego.pid)"));
    expect([(await command(["stop"])).stdout, isRunning(browser)]).toEqual(["The keeper has stopped.\n", false]);
    expect((await command([], { input: "1" })).stderr).toBe("");
  });
});
