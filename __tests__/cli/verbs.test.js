import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";

const FORM = `<title>Order</title><form action=/ordered><p><label>Name <input name=name></label>
  <p><label>Tea <select name=tea><option>Assam<option>Sencha</select></label>
  <p><label><input type=checkbox name=gift> Gift</label><p><input type=file name=note><p><button>Order</button></form>`;

describeInBrowser("verbs", () => {
  const site = useSite();
  const { command, ask } = useKeeper();
  async function step(...args) {
    const { stdout, stderr, code } = await command(args);
    expect({ stderr, code }).toEqual({ stderr: "", code: 0 });
    return stdout.trimEnd();
  }

  test("each takes one step, and ends with a look", async () => {
    site.add((request, response) => response.setHeader("content-type", "text/html").end(`<h1>Thanks</h1>`), "/ordered");
    const [name, tea, gift, note] = (await step("open", site.add(FORM))).match(/@\d+/g);
    expect(await step("fill", name, "Ada")).toBe(`~ textbox Name ${name} value="Ada"`);
    expect(await step("select", tea, "Sencha")).toContain('value="Sencha"');
    expect(await step("check", gift)).toContain("[checked]");
    expect(await step("uncheck", gift)).toBe(`~ checkbox Gift ${gift}`);
    expect(await step("upload", note, join(folderWith({ "note.txt": "hello" }), "note.txt"))).toContain("note.txt");
    expect(await step("hover", name)).toBe("[no changes]");
    expect(await step("look", "tea")).toMatch(/^combobox Tea/);
    expect(await step("press", name, "Enter")).toContain("page /ordered?name=Ada&tea=Sencha");
    expect(await step("read")).toBe("# Thanks");
    expect(await step("back")).toContain("button Order");
  });

  test.each(["-5", "--no-such-flag", "`${process.exit(3)}`", `"); throw 1; ("`])(
    "%s is text to fill in",
    async (text) => {
      await step("open", site.add(FORM));
      await step("fill", "[name=name]", text);
      expect(await ask('return page.inputValue("[name=name]")')).toBe(text);
    },
  );

  test("a step that fails says why, and exits with 1", async () => {
    await step("open", site.add(FORM));
    const { stderr, code } = await command(["click", "@999"]);
    expect(code).toBe(1);
    expect(stderr).toContain("never printed");
    expect((await command(["fill", "@1"])).stderr).toContain("Usage: ego-native fill TARGET TEXT");
  });

  test("--steps does several with one look, and stops at the first that fails", async () => {
    const steps = (...list) => command(["--steps", JSON.stringify(list)]);
    await step("open", site.add(FORM));
    expect((await steps(["fill", "[name=name]", "-Ada"], ["check", "[name=gift]"])).stdout).toMatch(
      /^~ .*"-Ada"\n~ .*checked]\n$/,
    );
    const failed = await steps(["fill", "[name=name]", "Grace"], ["click", "@999"], ["uncheck", "[name=gift]"]);
    expect(failed).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("Grace"),
      stderr: expect.stringContaining("step 2 of 3"),
    });
    expect(await steps(["uncheck", "[name=gift]"], ["clik", "a"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("step 2"),
    });
    expect(await ask('return page.isChecked("[name=gift]")')).toBe(true);
  });

  test("open runs no code", async () => {
    expect(await command(["open", "javascript:alert(1)"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no code"),
    });
  });

  test.each(["taskSpaces.handOff()", "taskSpaces.complete('left early', { keep: false })"])(
    "--look is left out after %s",
    async (ending) => {
      expect(
        await command(["--space=left early", "--look", "-e", `await ${ending}; console.log("done")`]),
      ).toMatchObject({ code: 0, stdout: "done\n" });
      await command(["close", "left early"]);
    },
  );

  test("a script file named like a verb still runs", async () => {
    const { stdout } = await command(["back"], { cwd: folderWith({ back: 'console.log("the file")' }) });
    expect(stdout).toBe("the file\n");
  });

  test("--look looks after a script, also one that threw", async () => {
    const { stdout, stderr, code } = await command([
      "--look",
      "-e",
      `await page.goto("${site.add("<p>Seen")}"); throw new Error("no")`,
    ]);
    expect([code, stdout.split("\n")[1]]).toEqual([1, "Seen"]);
    expect(stderr).toContain("Error: no");
  });

  test("--space and its variable select the space", async () => {
    await step("--space", "left", "open", site.add("<p>Left"));
    await step("--space", "right", "open", site.add("<p>Right"));
    expect((await command(["read"], { env: { EGO_NATIVE_SPACE: "left" } })).stdout).toBe("Left\n");
  });

  test("a look waits for what an earlier command started", async () => {
    const late = site.addLate("Arrived", 700);
    await step(
      "open",
      site.add(
        `<button onclick="fetch('${late}').then((r) => r.text()).then((t) => document.body.append(t))">Go</button>`,
      ),
    );
    await step("-e", 'await page.click("button")');
    expect(await step("look")).toContain("Arrived");
  });
});
