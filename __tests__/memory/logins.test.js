import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { BROWSER, describeInBrowser, useSite } from "../support/browser.js";
import { useKeeper } from "../support/keeper.js";
import { folderWith } from "../support/process.js";

describeInBrowser("logins", () => {
  const site = useSite();
  const { ask, round, command } = useKeeper();
  const signIn = (name) =>
    site.add((_, response) =>
      response
        .writeHead(200, { "content-type": "text/html", "set-cookie": `user=${name}; HttpOnly` })
        .end(`<script>localStorage.token = "${name}"</script>`),
    );
  const whoAmI = () =>
    site.add((request, response) =>
      response
        .setHeader("content-type", "text/html")
        .end(`<script>document.title = "${request.headers.cookie} " + localStorage.token</script>`),
    );
  const titleIn = (space, options = "{}") =>
    ask(`await taskSpace("${space}", ${options}); await page.goto("${whoAmI()}"); return page.title()`);

  test("two isolated spaces are two users, and the others are nobody", async () => {
    for (const name of ["a", "b"])
      await round(`await taskSpace("${name}", { isolated: true }); await page.goto("${signIn(name)}")`);
    expect([await titleIn("a"), await titleIn("b"), await titleIn("plain")]).toEqual([
      "user=a a",
      "user=b b",
      "undefined undefined",
    ]);
    await round(
      `const task = await taskSpace("a"); await task.clearCookies(); await task.addCookies([{ name: "x", value: "1", url: "${site.origin}" }])`,
    );
    expect(await ask(`return (await taskSpace("a")).cookies()`)).toMatchObject([
      { name: "x", value: "1", expires: -1 },
    ]);
    expect(await titleIn("b")).toBe("user=b b");
  });

  test("spaces lists them, and close ends one", async () => {
    await round(`await (await taskSpace("listed")).newPage()`);
    const listed = async () =>
      JSON.parse((await command(["spaces", "--json"])).stdout).find(({ name }) => name === "listed");
    expect(await listed()).toMatchObject({
      ageMs: expect.any(Number),
      idleMs: expect.any(Number),
      pages: [{}, { label: "p1" }],
    });
    await command(["close", "listed"]);
    expect(await listed()).toBeUndefined();
  });

  test("a saved state outlives the keeper, and goes both ways with Playwright", async () => {
    const [ours, theirs] = ["ours", "theirs"].map((name) => join(folderWith(), `${name}.json`));
    await round(
      `const task = await taskSpace("saving", { isolated: true }); await page.goto("${signIn("ada")}"); await page.goto("about:blank"); await task.storageState({ path: "${ours}" })`,
    );
    expect(statSync(ours).mode & 0o777).toBe(0o600);
    await command(["forget"]);
    expect(await titleIn("again", `{ storageState: "${ours}" }`)).toBe("user=ada ada");

    const playwright = await chromium.launch({ executablePath: BROWSER });
    onTestFinished(() => playwright.close());
    const tab = await playwright.newPage({ storageState: ours });
    await tab.goto(whoAmI());
    expect(await tab.title()).toBe("user=ada ada");
    await tab.goto(signIn("bo"));
    // As an editor on Windows would save it.
    writeFileSync(
      theirs,
      `\ufeff${JSON.stringify(await tab.context().storageState(), null, 2).replaceAll("\n", "\r\n")}`,
    );
    expect(await titleIn("theirs", `{ storageState: "${theirs}" }`)).toBe("user=bo bo");
  });

  test.each(["{ broken", '{ "cookies": [{ "name": "a" }] }', "[]"])(
    "the state %s is refused, and leaves no space",
    async (content) => {
      const cwd = folderWith({ "state.json": content });
      await expect(round(`await taskSpace("bad", { storageState: "state.json" })`, { cwd })).rejects.toThrow(
        /state\.json|cookie/,
      );
      expect((await command(["spaces"])).stdout).not.toContain('"bad"');
    },
  );
});
